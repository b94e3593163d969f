// One helper for each kind of result. Each makes room for it, calls, and throws or reads.

import type { Status } from "./api.js";
import { bool, type Codec, u32, u64 } from "./codec.js";
import { LockframeError } from "./error.js";
import { allocate, bytes as memory, reserve, scoped } from "./memory.js";
import { borrow, type Class, own, type Resource } from "./resource.js";
import { type Raw, wasm } from "./wasm.js";

type ListCall = (buffer: Raw, capacity: Raw, count: Raw) => Raw;

let statuses: readonly Status[] = [];

/** The generated module imports this one, so it hands over the names. */
export function nameStatuses(names: readonly Status[]): void {
  statuses = names;
}

// A name may begin with U+FEFF, and then keeps it.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function check(status: Raw): void {
  if (status === 0) return;
  const start = Number(wasm.lf_last_error()) >>> 0;
  const message = decoder.decode(memory().subarray(start, memory().indexOf(0, start)));
  throw new LockframeError(statuses[Number(status)] ?? "internal", message);
}

/** WebAssembly cannot unwind, so a panic is a trap. */
function guarded<T>(call: () => T): T {
  return scoped(() => {
    try {
      return call();
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      throw new LockframeError("internal", "lockframe has a bug, or has run out of memory", { cause: error });
    }
  });
}

export function nothing(call: () => Raw): void {
  guarded(() => check(call()));
}

/** For a function that returns a number, and no status. */
export function number(call: () => Raw): Raw {
  return guarded(call);
}

/** For a function that returns a struct, and no status. */
export function struct<T>(codec: Codec<T, never>, call: (result: Raw) => unknown): T {
  return guarded(() => {
    const result = reserve(codec.size);
    call(result);
    return codec.read(result);
  });
}

export function value<T>(codec: Codec<T, never>, call: (result: Raw) => Raw): T {
  return struct(codec, (result) => check(call(result)));
}

export function optional<T>(codec: Codec<T, never>, call: (found: Raw, result: Raw) => Raw): T | undefined {
  return guarded(() => {
    const found = reserve(bool.size);
    const result = reserve(codec.size);
    check(call(found, result));
    return bool.read(found) ? codec.read(result) : undefined;
  });
}

export function object<T extends Resource>(type: Class<T>, call: (result: Raw) => Raw): T {
  const handle = value(u64, call);
  return own(borrow(type, handle), handle);
}

export function noConstructor(name: string): never {
  throw new TypeError(`${name} has no constructor`);
}

/** All lists are written here. No function that gives one runs a rule, so one buffer will do. */
const buffer = { address: 0, size: 0 };

function fill<T>(size: number, call: ListCall, read: (address: number, count: number) => T): T {
  return guarded(() => {
    const count = reserve(u32.size);
    const attempt = () => call(buffer.address, Math.floor(buffer.size / size), count);
    let status = attempt();
    if (statuses[Number(status)] === "bufferTooShort") {
      // With some to spare, since a list that grows a little would otherwise be made twice in each call.
      const needed = Math.ceil(u32.read(count) * size * 1.25);
      const address = allocate(needed);
      if (buffer.size > 0) wasm.lf_wasm_release(buffer.address, buffer.size);
      Object.assign(buffer, { address, size: needed });
      status = attempt();
    }
    check(status);
    return read(buffer.address, u32.read(count));
  });
}

export function list<T>(codec: Codec<T, never>, call: ListCall): T[] {
  return fill(codec.size, call, (address, length) =>
    Array.from({ length }, (_, index) => codec.read(address + index * codec.size)),
  );
}

export function bytes(call: ListCall): Uint8Array<ArrayBuffer> {
  return fill(1, call, (address, count) => memory().slice(address, address + count));
}

export function floats(call: ListCall): Float32Array<ArrayBuffer> {
  const size = Float32Array.BYTES_PER_ELEMENT;
  return fill(size, call, (address, count) => new Float32Array(memory().buffer, address, count).slice());
}

export function text(call: ListCall): string {
  return fill(1, call, (address, count) => decoder.decode(memory().subarray(address, address + count - 1)));
}

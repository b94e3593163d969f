// The module's memory, and the room in it that a call borrows.

import { wasm } from "./wasm.js";

/** Most arguments and results fit into one block, which is used as a stack since a rule makes calls within a call. */
const STACK_BYTES = 1 << 16;
const ALIGNMENT = 8;

/**
 * The module grows its memory by 64 kB at a time, and each time may cost a whole garbage collection. So it is made to grow by
 * half, up to this much at once.
 */
const MAX_HEADROOM_BYTES = 1 << 26;

let bytesOfMemory = new Uint8Array(0);
let viewOfMemory = new DataView(bytesOfMemory.buffer);
let stack = 0;
let used = 0;
const cleanups: (() => void)[] = [];

/** All of the memory. Any call may grow it, so this is not to be kept. */
export function bytes(): Uint8Array<ArrayBuffer> {
  // Growing detaches the old buffer, which empties its views.
  if (bytesOfMemory.length === 0) {
    const headroom = Math.min(wasm.memory.buffer.byteLength / 2, MAX_HEADROOM_BYTES);
    const address = wasm.lf_wasm_allocate(headroom);
    if (address !== 0) wasm.lf_wasm_release(address, headroom);
    bytesOfMemory = new Uint8Array(wasm.memory.buffer);
    viewOfMemory = new DataView(bytesOfMemory.buffer);
  }
  return bytesOfMemory;
}

export function view(): DataView {
  bytes();
  return viewOfMemory;
}

export function allocate(size: number): number {
  const address = size < 2 ** 31 ? Number(wasm.lf_wasm_allocate(size)) >>> 0 : 0;
  if (address === 0) throw new RangeError(`lockframe has no room for ${size} bytes`);
  return address;
}

/** Room that lasts until the present call ends. */
export function reserve(size: number): number {
  if (used + size > STACK_BYTES) {
    const address = allocate(size);
    defer(() => wasm.lf_wasm_release(address, size));
    return address;
  }
  stack ||= allocate(STACK_BYTES);
  const address = stack + used;
  used += Math.ceil(size / ALIGNMENT) * ALIGNMENT;
  return address;
}

/** Has something run when the present call ends. */
export function defer(cleanup: () => void): void {
  cleanups.push(cleanup);
}

/** Runs a call, and takes back what it has reserved. */
export function scoped<T>(call: () => T): T {
  const usedBefore = used;
  const cleanupsBefore = cleanups.length;
  try {
    return call();
  } finally {
    used = usedBefore;
    while (cleanups.length > cleanupsBefore) cleanups.pop()?.();
  }
}

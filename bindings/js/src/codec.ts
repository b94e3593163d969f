// How each type lies in the module's memory, and how it is passed. All that comes from the caller is checked here.

import { bytes, reserve, view } from "./memory.js";
import type { Fx } from "./numbers.js";
import type { Raw } from "./wasm.js";

/** Bytes, as a file, a socket or a literal gives them. Any typed array gives the bytes that it is made of. */
export type Bytes = ArrayBufferView | ArrayBuffer | readonly number[];

/** `name` is what an error calls the value. */
export interface Codec<T, Given = T> {
  readonly size: number;
  read(address: number): T;
  write(address: number, value: Given, name: string): void;
  /** The value as an argument. */
  lower(value: Given, name: string): Raw;
}

function scalar<T, Stored extends Raw>(
  size: number,
  check: (value: unknown, name: string) => Stored,
  read: (address: number) => T,
  write: (address: number, stored: Stored) => void,
): Codec<T> {
  return { size, read, write: (at, value, name) => write(at, check(value, name)), lower: check };
}

function refuse(name: string, expected: string, value: unknown): never {
  const found = typeof value === "number" || typeof value === "string" ? `the ${typeof value} ${value}` : typeof value;
  throw new TypeError(`${name} must be ${expected}, and not ${value === null ? "null" : found}`);
}

function checkNumber(value: unknown, name: string): number {
  return typeof value === "number" ? value : refuse(name, "a number", value);
}

function wholeNumber(bits: number): (value: unknown, name: string) => number {
  const most = 2 ** bits - 1;
  return (value, name) => {
    const number = checkNumber(value, name);
    if (Number.isInteger(number) && number >= 0 && number <= most) return number;
    throw new RangeError(`${name} must be a whole number from 0 to ${most}, and not ${number}`);
  };
}

function bigInteger(expected: string, least: bigint): (value: unknown, name: string) => bigint {
  const most = least + 2n ** 64n - 1n;
  return (value, name) => {
    if (typeof value !== "bigint") refuse(name, expected, value);
    if (value >= least && value <= most) return value;
    throw new RangeError(`${name} must be from ${least} to ${most}, and not ${value}`);
  };
}

const checkBits = wholeNumber(32);
const checkSafeInteger = wholeNumber(53);

export const bool = scalar(
  1,
  (value, name) => (typeof value === "boolean" ? Number(value) : refuse(name, "a boolean", value)),
  (at) => view().getUint8(at) !== 0,
  (at, value) => view().setUint8(at, value),
);
export const u8 = scalar(
  1,
  wholeNumber(8),
  (at) => view().getUint8(at),
  (at, value) => view().setUint8(at, value),
);
export const u16 = scalar(
  2,
  wholeNumber(16),
  (at) => view().getUint16(at, true),
  (at, value) => view().setUint16(at, value, true),
);
export const u32 = scalar(
  4,
  wholeNumber(32),
  (at) => view().getUint32(at, true),
  (at, value) => view().setUint32(at, value, true),
);
/** Flags. JavaScript's bit operators give signed numbers. */
export const bits32 = scalar(
  4,
  (value, name) => checkBits(typeof value === "number" && (value | 0) === value ? value >>> 0 : value, name),
  (at) => u32.read(at),
  (at, value) => view().setUint32(at, value, true),
);
export const f32 = scalar(
  4,
  checkNumber,
  (at) => view().getFloat32(at, true),
  (at, value) => view().setFloat32(at, value, true),
);
export const f64 = scalar(
  8,
  checkNumber,
  (at) => view().getFloat64(at, true),
  (at, value) => view().setFloat64(at, value, true),
);
export const u64 = scalar(
  8,
  bigInteger("a bigint", 0n),
  (at) => view().getBigUint64(at, true),
  (at, value) => view().setBigUint64(at, value, true),
);
/** A `u64` that JavaScript counts with. */
export const u53 = scalar(
  8,
  (value, name) => BigInt(checkSafeInteger(value, name)),
  (at) => Number(view().getBigUint64(at, true)),
  (at, value) => view().setBigUint64(at, value, true),
);
export const fx = scalar(
  8,
  bigInteger("an Fx, as fx() and fx3() give", -(2n ** 63n)),
  (at) => view().getBigInt64(at, true) as Fx,
  (at, value) => view().setBigInt64(at, value, true),
);

export function enumeration<T extends string>(variants: readonly T[]): Codec<T> {
  const check = (value: unknown, name: string) => {
    const index = variants.indexOf(value as T);
    return index >= 0 ? index : refuse(name, `one of ${variants.join(", ")}`, value);
  };
  return scalar(
    4,
    check,
    (at) => variants[u32.read(at)] as T,
    (at, index) => view().setUint32(at, index, true),
  );
}

/** The generated part of a struct's codec. */
type Layout<T, Given> = Omit<Codec<T, Given>, "lower">;

/** A C struct, of which the caller gives every field. */
export function struct<T, Given = T>(layout: Layout<T, Given>): Codec<T, Given> {
  function write(address: number, given: Given, name: string): void {
    if (typeof given !== "object" || given === null) refuse(name, "an object", given);
    layout.write(address, given, name);
  }

  // In WebAssembly's C ABI, a struct is passed as the address of a copy.
  function lower(given: Given, name: string): Raw {
    const address = reserve(layout.size);
    write(address, given, name);
    return address;
  }

  return { ...layout, write, lower };
}

/** One of which the caller may leave fields out. So a misspelt field is an error. */
export function structWithDefaults<T extends object>(
  layout: Layout<T, T>,
  makeDefaults: () => T,
): Codec<T, Partial<T>> {
  let defaults: T | undefined;
  return struct<T, Partial<T>>({
    ...layout,
    write(address, given, name) {
      const whole: T = { ...(defaults ??= makeDefaults()) };
      for (const key in given) {
        if (!(key in whole)) throw new TypeError(`${name} has no field "${key}"`);
        whole[key] = given[key] ?? whole[key];
      }
      layout.write(address, whole, name);
    },
  });
}

/** The address and the length of a copy. */
export function lowerSlice<Given>(
  codec: Codec<unknown, Given>,
  given: ArrayLike<Given> | ArrayBufferView | ArrayBuffer,
  name: string,
): [Raw, Raw] {
  const isBytes = codec.size === 1;
  const values: unknown = isBytes ? viewAsBytes(given) : given;
  if (!isArrayLike(values)) refuse(name, "an array", given);
  const address = reserve(values.length * codec.size);
  if (isBytes && values instanceof Uint8Array) {
    bytes().set(values, address);
  } else {
    for (let index = 0; index < values.length; index++) {
      codec.write(address + index * codec.size, values[index] as Given, `${name}[${index}]`);
    }
  }
  return [address, values.length];
}

function viewAsBytes(given: unknown): unknown {
  if (ArrayBuffer.isView(given)) return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  return given instanceof ArrayBuffer ? new Uint8Array(given) : given;
}

function isArrayLike(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

const encoder = new TextEncoder();

export function lowerText(text: unknown, name: string): Raw {
  if (typeof text !== "string") refuse(name, "a string", text);
  if (text.includes("\0")) throw new RangeError(`${name} must not hold the character U+0000`);
  return lowerSlice(u8, encoder.encode(`${text}\0`), name)[0];
}

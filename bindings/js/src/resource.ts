// Objects that live in the module's memory.

import type { Raw } from "./wasm.js";

const HANDLE = Symbol("handle");
/** @internal */
export const FREE = Symbol("free");

/** A last resort for what was never freed. The collector cannot tell how much memory that holds, so it comes late. */
const forgotten = new FinalizationRegistry<{ free: (handle: Raw) => Raw; handle: bigint }>(({ free, handle }) => {
  free(handle);
});

/** An object to free, by `using` or by {@link Resource.free}. */
export abstract class Resource implements Disposable {
  /** @internal */
  declare [HANDLE]: bigint;
  /** @internal */
  abstract readonly [FREE]: (handle: Raw) => Raw;

  protected constructor(handle: bigint) {
    own(this, handle);
  }

  /** Frees its memory. Any later use is an error, but for freeing it again. */
  free(): void {
    forgotten.unregister(this);
    this[FREE](this[HANDLE]);
  }

  [Symbol.dispose](): void {
    this.free();
  }
}

/** @internal */
export interface Class<T extends Resource> {
  prototype: T;
}

/** @internal */
export function own<T extends Resource>(resource: T, handle: bigint): T {
  resource[HANDLE] = handle;
  forgotten.register(resource, { free: resource[FREE], handle }, resource);
  return resource;
}

/**
 * An object for a handle that is not its to free. No constructor runs, since that would make a new one.
 * @internal
 */
export function borrow<T extends Resource>(type: Class<T>, handle: bigint): T {
  const resource = Object.create(type.prototype) as T;
  resource[HANDLE] = handle;
  return resource;
}

/** @internal */
export function handleOf(resource: unknown, name: string): bigint {
  if (resource instanceof Resource) return resource[HANDLE];
  throw new TypeError(
    `${name} must be an object of lockframe, and not ${resource === null ? "null" : typeof resource}`,
  );
}

// The package, for browsers and bundlers.

/// <reference lib="esnext.disposable" preserve="true" />

import { imports } from "./rules.js";
import { load, type Source } from "./wasm.js";

export * from "./api.js";
export type { Bytes } from "./codec.js";
export { LockframeError } from "./error.js";
export { fx, fx3 } from "./numbers.js";
export type { Rules } from "./rules.js";
export type { Source } from "./wasm.js";

/** Loads the WebAssembly module, by default from beside this file. Await it before any other call. It loads only once. */
export function init(source?: Source | Promise<Source>): Promise<void> {
  return load(() => source ?? fetch(new URL("lockframe.wasm", import.meta.url)), imports);
}

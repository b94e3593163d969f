// The package, for Node, which cannot fetch a file.

import { readFile } from "node:fs/promises";

import { imports } from "./rules.js";
import { load, type Source } from "./wasm.js";

export * from "./index.js";

/** Loads the WebAssembly module, by default from beside this file. Await it before any other call. It loads only once. */
export function init(source?: Source | Promise<Source>): Promise<void> {
  return load(() => source ?? readFile(new URL("lockframe.wasm", import.meta.url)), imports);
}

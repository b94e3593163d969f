// The WebAssembly instance.

import type { Exported } from "./api.js";

/** An argument or a result of one of its functions. */
export type Raw = number | bigint;

/** @internal */
type Helper = "lf_last_error" | "lf_wasm_allocate" | "lf_wasm_release" | "lf_wasm_rules";
/** @internal */
type Exports = Record<Exported | Helper, (...parameters: Raw[]) => Raw> & { memory: WebAssembly.Memory };

/** The bytes of `lockframe.wasm`, that module compiled, or a response that brings it. */
export type Source = BufferSource | WebAssembly.Module | Response;

/**
 * Its exports. Until it is loaded, each use is an error that says so.
 * @internal
 */
export let wasm = new Proxy({} as Exports, {
  get() {
    throw new Error("lockframe is not loaded: `await init()` first");
  },
});

let loading: Promise<void> | undefined;

/** Loads the module once. After a failure it may be tried again. */
export function load(source: () => Source | Promise<Source>, imports: WebAssembly.Imports): Promise<void> {
  loading ??= instantiate(source, imports).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function instantiate(source: () => Source | Promise<Source>, imports: WebAssembly.Imports): Promise<void> {
  let found = await source();
  if ("arrayBuffer" in found) {
    if (!found.ok) throw new Error(`${found.url} gave the status ${found.status}`);
    found = await found.arrayBuffer();
  }
  const module = found instanceof WebAssembly.Module ? found : await WebAssembly.compile(found);
  wasm = (await WebAssembly.instantiate(module, imports)).exports as Exports;
}

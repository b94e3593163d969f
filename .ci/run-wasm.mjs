// Runs a test binary for wasm32-unknown-unknown. It cannot print: a failed assertion is a trap.
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);

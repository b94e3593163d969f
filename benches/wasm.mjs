// Times the step in wasm with SIMD beside the native build, in CPU time and in turns. For Linux.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";

function build(options, RUSTFLAGS) {
  const messages = execFileSync(
    "cargo",
    ["build", "--locked", "--release", "--bench", "wasm", "--message-format=json-render-diagnostics", ...options],
    { env: { ...process.env, RUSTFLAGS }, stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" },
  );
  return messages.trim().split("\n").map((line) => JSON.parse(line)).findLast((message) => message.executable).executable;
}

const module = readFileSync(build(["--target", "wasm32-unknown-unknown"], "-C target-feature=+simd128"));
// All is optimised at the start, so that no compiler thread runs within a turn.
setFlagsFromString("--no-liftoff");
setFlagsFromString("--no-wasm-lazy-compilation");
const { instance } = await WebAssembly.instantiate(module);
const native = spawn(build([], ""), { stdio: ["pipe", "pipe", "inherit"] });

// Microseconds on a processor so far.
const nativeClock = () => parseInt(readFileSync(`/proc/${native.pid}/schedstat`, "utf8")) / 1000;
const wasmClock = () => process.cpuUsage().user + process.cpuUsage().system;

const best = new Map();
let nativeStart = 0;
native.stdin.write("\n");
for await (const line of createInterface(native.stdout)) {
  const [name, ticks, check] = line.split(" ");
  const wasmStart = wasmClock();
  assert.equal(instance.exports.main(0, 0), Number(check), `the builds differ in ${name}`);
  const times = [wasmClock() - wasmStart, nativeClock() - nativeStart];
  nativeStart += times[1];
  if (ticks > 0) best.set(name, times.map((time, side) => Math.min(time / ticks, best.get(name)?.[side] ?? Infinity)));
  native.stdin.write("\n");
}

const whole = (time) => Math.round(time).toLocaleString("en-US");
console.log("| Scene | Step in wasm / native (µs) |\n|---|--:|");
let product = 1;
for (const [name, [wasm, plain]] of best) {
  console.log(`| \`${name}\` | ${whole(wasm)} / ${whole(plain)} = ${(wasm / plain).toFixed(2)} |`);
  product *= wasm / plain;
}
console.log(`| Geometric mean | ${(product ** (1 / best.size)).toFixed(2)} |`);

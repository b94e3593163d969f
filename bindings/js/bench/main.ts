// Times a step, and a frame with one late player, beside Rapier: `npm run bench [SCENE]...`

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { init } from "lockframe";

import { buildOurs } from "./ours.js";
import { buildRapier } from "./rapier.js";
import { SCENES } from "./scenes.js";

const SETTLING_TICKS = 300;
/** Until a timeline's history is full, and the rules are compiled. */
const WARM_FRAMES = 130;
const ROUNDS = 3;

function repeat(count: number, work: () => void): void {
  for (let done = 0; done < count; done++) work();
}

/** The mean microseconds of two kinds of work, which take turns. The best round counts. */
function race(count: number, works: (() => void)[]): number[] {
  const best = works.map(() => Infinity);
  repeat(ROUNDS, () => {
    works.forEach((work, side) => {
      const start = performance.now();
      repeat(count, work);
      best[side] = Math.min(best[side] ?? Infinity, ((performance.now() - start) * 1000) / count);
    });
  });
  return best;
}

function cell([ours = NaN, peer = NaN]: number[], ratios: number[]): string {
  ratios.push(ours / peer);
  const whole = (time: number) => Math.round(time).toLocaleString("en-US");
  return `${whole(ours)} / ${whole(peer)} = ${(ours / peer).toFixed(2)}`;
}

function summary(ratios: number[]): string {
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  return `${mean.toFixed(2)} (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`;
}

await init();
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENES);
const [stepRatios, frameRatios]: [number[], number[]] = [[], []];
console.log("| Scene | Step (µs) | Frame with a late player (µs) |\n|---|--:|--:|");
for (const name of names) {
  const scene = SCENES[name];
  if (!scene) throw new Error(`the scenes are ${Object.keys(SCENES).join(", ")}`);
  const engines = [buildOurs(scene), buildRapier(scene)];
  const ticks = scene.bodies.length < 20 ? 2000 : 100;
  const steps = engines.map((engine) => () => engine.step());
  for (const step of steps) repeat(SETTLING_TICKS, step);
  const stepCell = cell(race(ticks, steps), stepRatios);

  const frames = engines.map((engine) => engine.startMatch());
  for (const frame of frames) repeat(WARM_FRAMES, frame);
  console.log(`| \`${name}\` | ${stepCell} | ${cell(race(ticks / 5, frames), frameRatios)} |`);
}
console.log(`| Geometric mean of all | ${summary(stepRatios)} | ${summary(frameRatios)} |`);
const module = readFileSync(new URL(import.meta.resolve("lockframe/lockframe.wasm")));
console.log(`\nThe module takes ${module.length} bytes, or ${gzipSync(module).length} gzipped.`);

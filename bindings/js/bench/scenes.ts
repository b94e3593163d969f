// The benchmark's scenes, in plain numbers, so that each engine can build them.

export type Vector = readonly [number, number, number];

export type Solid =
  | { kind: "cuboid"; size: Vector }
  | { kind: "sphere"; radius: number }
  | { kind: "capsule" | "cylinder"; radius: number; length: number }
  | { kind: "hull"; points: Vector[] }
  | { kind: "mesh"; vertices: Vector[]; indices: number[] };

export interface Placed {
  solid: Solid;
  position: Vector;
}

export interface Scene {
  statics: Placed[];
  bodies: Placed[];
  /** Each joins two of `bodies`. A hinge turns about Z. */
  joints: { kind: "ball" | "hinge"; bodies: [number, number]; anchor: Vector }[];
  kicksPerTick: number;
}

/** A small generator, from 0 to 1. */
export function random(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x3c6ef372) | 0;
    return (state >>> 0) / 2 ** 32;
  };
}

function direction(next: () => number, length: number): Vector {
  const [height, angle] = [2 * next() - 1, 2 * Math.PI * next()];
  const radius = Math.sqrt(1 - height * height) * length;
  return [radius * Math.cos(angle), height * length, radius * Math.sin(angle)];
}

/** The bodies that get a kick of 2 m/s at a tick, each with its change of velocity. */
export function kicks(scene: Scene, tick: number): [number, Vector][] {
  const next = random(tick);
  return Array.from({ length: scene.kicksPerTick }, () => [
    Math.floor(next() * scene.bodies.length),
    direction(next, 2),
  ]);
}

const range = (length: number) => Array.from({ length }, (_, index) => index);
const block = (size: Vector, position: Vector): Placed => ({ solid: { kind: "cuboid", size }, position });

const CUBE: Solid = { kind: "cuboid", size: [1, 1, 1] };
const MIX: Solid[] = [CUBE, { kind: "sphere", radius: 0.5 }, { kind: "capsule", radius: 0.3, length: 1 }];

function pit(width: number): Placed[] {
  const walls = [-width / 2 - 1, width / 2 + 1].flatMap((side) => [
    block([2, 8, width + 4], [side, 4, 0]),
    block([width + 4, 8, 2], [0, 4, side]),
  ]);
  return [block([width + 4, 2, width + 4], [0, -1, 0]), ...walls];
}

function grid(solids: Solid[], side: number, layers: number, spacing: number, height = 1): Placed[] {
  const next = random(1);
  return range(side * side * layers).map((index) => {
    const [x, y, z] = direction(next, 0.1);
    const along = (cell: number) => ((cell % side) - (side - 1) / 2) * spacing;
    const lift = height + 1.8 * Math.floor(index / side ** 2);
    const position: Vector = [along(index) + x, lift + y, along(Math.floor(index / side)) + z];
    return { solid: solids[index % solids.length] ?? CUBE, position };
  });
}

function bumps(cells: number): Placed {
  const side = cells + 1;
  const vertices = range(side * side).map((index): Vector => {
    const [x, z] = [(index % side) - cells / 2, Math.floor(index / side) - cells / 2];
    return [x, 0.4 * Math.sin(0.7 * x) * Math.sin(0.5 * z), z];
  });
  const indices = range(cells * cells).flatMap((cell) => {
    const first = cell + Math.floor(cell / cells);
    return [first, first + side, first + 1, first + 1, first + side, first + side + 1];
  });
  return { solid: { kind: "mesh", vertices, indices }, position: [0, 0, 0] };
}

function pyramids(): Placed[] {
  const pyramid = (z: number) =>
    range(10).flatMap((level) =>
      range(10 - level).map((column): Placed => ({
        solid: CUBE,
        position: [column + (level - 9) / 2, level + 0.5, z],
      })),
    );
  return range(10).flatMap((index) => pyramid(4 * index - 18));
}

/** Chains of eight links that lie on the ground. */
function chains(count: number, kind: "ball" | "hinge"): Pick<Scene, "bodies" | "joints"> {
  const link: Solid = { kind: "cuboid", size: [0.5, 0.2, 0.2] };
  const place = (index: number, shift: number): Vector => {
    const chain = Math.floor(index / 8);
    return [(chain % 4) * 8 - 14 + (index % 8) * 0.6 + shift, 0.5, Math.floor(chain / 4) * 4 - 14];
  };
  const joined = range(8 * count).filter((index) => index % 8 > 0);
  return {
    bodies: range(8 * count).map((index) => ({ solid: link, position: place(index, 0) })),
    joints: joined.map((index) => ({ kind, bodies: [index - 1, index], anchor: place(index, -0.3) })),
  };
}

function debris(): Solid[] {
  const next = random(2);
  const rock: Solid = { kind: "hull", points: range(16).map(() => direction(next, 0.5)) };
  return [{ kind: "cuboid", size: [0.9, 0.2, 0.5] }, { kind: "cylinder", radius: 0.3, length: 0.8 }, rock];
}

export const SCENES: Record<string, Scene> = {
  field: { statics: pit(100), bodies: grid(MIX, 30, 1, 3), joints: [], kicksPerTick: 28 },
  arena: { statics: pit(40), bodies: grid(MIX, 16, 1, 2.2), joints: [], kicksPerTick: 8 },
  terrain: { statics: [bumps(100)], bodies: grid(MIX, 16, 1, 3, 2), joints: [], kicksPerTick: 8 },
  pyramids: { statics: pit(60), bodies: pyramids(), joints: [], kicksPerTick: 0 },
  chains: { statics: pit(40), ...chains(32, "ball"), kicksPerTick: 8 },
  hinges: { statics: pit(40), ...chains(4, "hinge"), kicksPerTick: 1 },
  debris: { statics: pit(12), bodies: grid(debris(), 8, 4, 1.4), joints: [], kicksPerTick: 8 },
  few: { statics: pit(12), bodies: grid(MIX, 4, 1, 2.2), joints: [], kicksPerTick: 1 },
};

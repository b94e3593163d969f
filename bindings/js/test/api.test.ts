// What JavaScript alone can get wrong: types, memory and exceptions.

import assert from "node:assert/strict";
import { mock, test } from "node:test";

import {
  Assets,
  Frame,
  Fx,
  fx,
  fx3,
  FxVec3,
  init,
  LockframeError,
  type Rules,
  Shape,
  type Status,
  Timeline,
} from "lockframe";

import { buildYard, GAME, PLAYERS } from "./yard.js";

assert.throws(() => new Assets(), /await init\(\)/);
await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
const instantiate = mock.method(WebAssembly, "instantiate");
await init();

const instance = (await instantiate.mock.calls[0]?.result) as WebAssembly.Instance;
const wasm = instance.exports as {
  memory: WebAssembly.Memory;
  lf_wasm_allocate: (size: number) => number;
  lf_wasm_release: (address: number, size: number) => void;
};

function assertRefused(status: Status, call: () => unknown): void {
  assert.throws(call, (error) => error instanceof LockframeError && error.status === status);
}

function startYard(): { timeline: Timeline; rules: Required<Rules> } {
  const { start, rules } = buildYard();
  using frame = start;
  return { timeline: new Timeline(frame, GAME, { players: PLAYERS, inputSize: 2 }), rules };
}

test("fx rounds as the library does, also at ties", () => {
  for (let step = -2000; step <= 2000; step++) {
    for (const value of [step / 4 / 65536, step / 7, step * 1e10 + 0.3]) assert.equal(fx(value), Fx.fromDouble(value));
  }
  for (const value of [NaN, Infinity, 2 ** 47]) assert.throws(() => fx(value), RangeError);
});

test("numbers cross whole, over the full range", () => {
  const most = (2n ** 63n - 1n) as Fx;
  assert.equal(Fx.div(fx(-1), fx(0)), 0n - most);
  assert.equal(Fx.mul(most, fx(0.5)), 2n ** 62n);
  assert.deepEqual(FxVec3.cross(fx3(2, 0, 0), fx3(0, -3, 0)), fx3(0, 0, -6));
  using frame = buildYard().start;
  const tag = 2n ** 64n - 1n;
  assert.equal(frame.body(frame.spawn({ kind: "kinematic", tag })).tag, tag);
});

test("a value of the wrong type is an error that names it", () => {
  using frame = buildYard().start;
  const before = frame.checksum();
  const mistakes: [unknown, RegExp][] = [
    [{ position: { x: 1, y: 2, z: 3 } }, /def\.position\.x must be an Fx/],
    [{ postion: fx3(1, 2, 3) }, /no field "postion"/],
    [{ kind: "fixed" }, /one of dynamic, kinematic, static/],
    [{ layers: 0.5 }, /def\.layers must be a whole number/],
    [{ tag: 2n ** 64n }, /def\.tag must be from 0/],
    [null, /must be an object/],
  ];
  for (const [def, message] of mistakes) assert.throws(() => frame.spawn(def as never), message);
  assert.throws(() => frame.setData("text" as never), TypeError);
  assert.throws(() => frame.setData([256]), RangeError);
  assert.throws(() => frame.copyFrom(null as never), TypeError);
  assert.equal(frame.checksum(), before);
});

test("masks and bytes are taken as JavaScript writes them", () => {
  using frame = buildYard().start;
  assert.equal(frame.body(frame.spawn({ kind: "kinematic", mask: ~2 })).mask, 0xfffffffd);
  frame.setData(Int16Array.of(9, -2, 1).subarray(1));
  assert.deepEqual([...frame.data()], [254, 255, 1, 0]);
});

test("rules that could never work are errors", () => {
  using timeline = startYard().timeline;
  assert.throws(() => timeline.advance({ before_step: () => 0 } as never), /neither beforeStep nor afterStep/);
  assert.throws(() => timeline.advance({ beforeStep: () => Promise.resolve() }), /must not be async/);
});

test("what the library refuses is a LockframeError", () => {
  using frame = buildYard().start;
  using assets = new Assets();
  assertRefused("invalidArgument", () => Shape.sphere(fx(-1)));
  assertRefused("notFound", () => frame.body(12345n));
  assertRefused("invalidData", () => Frame.fromBytes(frame.toBytes(true).subarray(0, 100)));
  assertRefused("invalidHandle", () => frame.copyFrom(assets as never));
  assert.throws(() => assets.collider("größe 🧊"), /größe 🧊/);
});

test("a freed object is an error to use, and harmless to free", () => {
  const frame = buildYard().start;
  using clone = frame.clone();
  frame.free();
  frame.free();
  assertRefused("invalidHandle", () => frame.step());
  clone.step();
  assert.equal(clone.tick(), 1);
});

test("large arguments and results survive the growth of memory", () => {
  using frame = buildYard().start;
  const poses = frame.poses();
  const data = Uint8Array.from({ length: 12 << 20 }, (_, index) => index % 251);
  frame.setData(data);
  assert.equal(Buffer.compare(frame.data(), data), 0);
  assert.deepEqual([...poses.subarray(0, 7)], [0, -1, 0, 0, 0, 0, 1]);
  assert.equal(poses.length, 7 * frame.bodyCount());
});

test("a rule's exception comes out of advance, and the match goes on", () => {
  const { timeline, rules } = startYard();
  let kept: Frame | undefined;
  const faulty: Rules = {
    beforeStep(frame) {
      kept = frame;
      timeline.tick();
    },
  };
  assertRefused("busy", () => timeline.advance(faulty));
  assertRefused("invalidHandle", () => kept?.tick());
  assert.equal(timeline.advance(rules).hasAdvanced, true);
  assert.equal(timeline.tick(), 2);
  timeline.free();
});

test("a rule may advance another timeline", () => {
  const [outer, inner] = [startYard(), startYard()];
  const nesting: Rules = {
    ...outer.rules,
    beforeStep(frame, turn) {
      inner.timeline.advance(inner.rules);
      outer.rules.beforeStep(frame, turn);
    },
  };
  for (let tick = 0; tick < 5; tick++) outer.timeline.advance(nesting);
  using first = outer.timeline.frameAt(5);
  using second = inner.timeline.frameAt(5);
  assert.equal(first.diff(second), "");
});

test("a match of 100,000 ticks does not grow", () => {
  using assets = new Assets();
  using shape = Shape.sphere(fx(0.5));
  const collider = assets.addCollider("ball", shape);
  using start = new Frame(assets);
  const rules: Rules = {
    beforeStep(frame, turn) {
      const [oldest, ...others] = frame.bodies();
      if (oldest !== undefined && others.length > 0) frame.remove(oldest);
      if (turn.input(0)[0] === 0) frame.spawn({ collider, position: fx3(0, frame.randomBelow(9), 0) });
      turn.emit({ kind: turn.tick() % 8 });
    },
  };
  using first = new Timeline(start, "growth");
  using second = new Timeline(start, "growth");
  let rollbacks = 0;
  function play(ticks: number): number {
    for (const end = first.tick() + ticks; first.tick() < end;) {
      const tick = first.tick();
      first.addLocalInput(0, [(tick >> 2) % 5]);
      second.addLocalInput(1, [0], tick % 100 === 0 ? [1, 2, 3] : undefined);
      if (tick % 3 === 0) {
        second.readPacket(0, 1, first.writePacket(0, 1));
        first.readPacket(1, 0, second.writePacket(1, 0));
      }
      first.advance(rules);
      rollbacks += Math.sign(second.advance(rules).rolledBackTicks);
      second.poses({ fraction: 0.5 });
      second.frameAt(tick).free();
    }
    return usedBytes();
  }
  const settled = play(5_000);
  const grown = play(95_000) - settled;
  assert.ok(grown < 1 << 18, `${grown} bytes more`);
  assert.ok(rollbacks > 10_000 && first.desync() === undefined);
});

/** Memory never shrinks, so a leak could hide in what earlier tests have freed. This fills all room, and counts it. */
function usedBytes(): number {
  const block = 1 << 12;
  const size = wasm.memory.buffer.byteLength;
  const taken = [];
  while (wasm.memory.buffer.byteLength === size) taken.push(wasm.lf_wasm_allocate(block));
  for (const address of taken) wasm.lf_wasm_release(address, block);
  return size - taken.length * block;
}

// lockframe as a benchmarked engine.

import { Assets, type BodyId, type ColliderId, Frame, fx, fx3, FxVec3, type Rules, Shape, Timeline } from "lockframe";

import { type Engine, heading, LATENESS, PLAYERS, steered } from "./engine.js";
import { kicks, type Placed, type Scene, type Solid } from "./scenes.js";

function bake(solid: Solid): Shape {
  switch (solid.kind) {
    case "cuboid":
      return Shape.cuboid(fx3(...solid.size));
    case "sphere":
      return Shape.sphere(fx(solid.radius));
    case "capsule":
    case "cylinder":
      return Shape[solid.kind](fx(solid.radius), fx(solid.length));
    case "hull":
      return Shape.hull(solid.points.map((point) => fx3(...point)));
    case "mesh":
      return Shape.mesh(
        solid.vertices.map((vertex) => fx3(...vertex)),
        solid.indices,
      );
  }
}

export function buildOurs(scene: Scene): Engine {
  using assets = new Assets();
  const colliders = new Map<Solid, ColliderId>();
  for (const solid of new Set([...scene.statics, ...scene.bodies].map((placed) => placed.solid))) {
    using shape = bake(solid);
    colliders.set(solid, assets.addCollider(String(colliders.size), shape));
  }
  const start = new Frame(assets, { sleep: false });
  const def = ({ solid, position }: Placed) => ({ collider: colliders.get(solid), position: fx3(...position) });
  for (const placed of scene.statics) start.spawn({ kind: "static", ...def(placed) });
  const ids = scene.bodies.map((placed) => start.spawn(def(placed)));
  const id = (index: number): BodyId => ids[index] ?? 0n;
  for (const { kind, bodies, anchor } of scene.joints) {
    start.join(id(bodies[0]), id(bodies[1]), { kind, anchor: fx3(...anchor), axis: fx3(0, 0, 1) });
  }

  function kick(frame: Frame): void {
    for (const [index, change] of kicks(scene, frame.tick())) {
      frame.setVelocity(id(index), FxVec3.add(frame.body(id(index)).velocity, fx3(...change)));
    }
  }

  const rules: Rules = {
    beforeStep(frame, turn) {
      kick(frame);
      for (let player = 0; player < PLAYERS; player++) {
        const [x = 0, z = 0] = new Int8Array(turn.input(player).buffer);
        const body = id(steered(player, ids.length));
        const { velocity } = frame.body(body);
        frame.setVelocity(body, FxVec3.lerp(velocity, { ...fx3(x / 32, 0, z / 32), y: velocity.y }, fx(1 / 8)));
      }
    },
  };

  function startMatch(): () => void {
    const timeline = new Timeline(start, "bench", { players: PLAYERS, inputSize: 2 });
    const first = timeline.tick();
    return () => {
      for (let player = 0; player < PLAYERS; player++) {
        const tick = timeline.tick() - (player === PLAYERS - 1 ? LATENESS : 0);
        if (tick >= first) timeline.addInput(player, tick, new Int8Array(heading(player, tick)).buffer);
      }
      if (!timeline.advance(rules).hasAdvanced) throw new Error("the match waits");
    };
  }

  return {
    step() {
      kick(start);
      start.step();
    },
    startMatch,
  };
}

// Rapier as a benchmarked engine.

import RAPIER from "@dimforge/rapier3d-deterministic-compat";

import { type Engine, heading, LATENESS, PLAYERS, steered } from "./engine.js";
import { kicks, type Placed, type Scene, type Solid, type Vector } from "./scenes.js";

await RAPIER.init();

function describe(solid: Solid): RAPIER.ColliderDesc {
  switch (solid.kind) {
    case "cuboid":
      return RAPIER.ColliderDesc.cuboid(solid.size[0] / 2, solid.size[1] / 2, solid.size[2] / 2);
    case "sphere":
      return RAPIER.ColliderDesc.ball(solid.radius);
    case "capsule":
    case "cylinder":
      return RAPIER.ColliderDesc[solid.kind](solid.length / 2, solid.radius);
    case "hull":
      return new RAPIER.ColliderDesc(new RAPIER.ConvexPolyhedron(new Float32Array(solid.points.flat())));
    case "mesh":
      return RAPIER.ColliderDesc.trimesh(new Float32Array(solid.vertices.flat()), new Uint32Array(solid.indices));
  }
}

export function buildRapier(scene: Scene): Engine {
  const start = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  function add({ solid, position }: Placed, desc: RAPIER.RigidBodyDesc): RAPIER.RigidBodyHandle {
    const body = start.createRigidBody(desc.setTranslation(...position).setCanSleep(false));
    start.createCollider(describe(solid).setDensity(1000), body);
    return body.handle;
  }
  for (const placed of scene.statics) add(placed, RAPIER.RigidBodyDesc.fixed());
  const handles = scene.bodies.map((placed) => add(placed, RAPIER.RigidBodyDesc.dynamic()));
  const body = (world: RAPIER.World, index: number) => world.getRigidBody(handles[index] ?? NaN);
  for (const { kind, bodies, anchor } of scene.joints) {
    const [first, second] = [body(start, bodies[0]), body(start, bodies[1])];
    const anchors = [offset(anchor, first), offset(anchor, second)] as const;
    const data =
      kind === "ball"
        ? RAPIER.JointData.spherical(...anchors)
        : RAPIER.JointData.revolute(...anchors, { x: 0, y: 0, z: 1 });
    start.createImpulseJoint(data, first, second, true).setContactsEnabled(false);
  }

  function step(world: RAPIER.World, tick: number): void {
    for (const [index, change] of kicks(scene, tick)) {
      const { x, y, z } = body(world, index).linvel();
      body(world, index).setLinvel({ x: x + change[0], y: y + change[1], z: z + change[2] }, true);
    }
    world.step();
  }

  function steer(world: RAPIER.World, tick: number): void {
    for (let player = 0; player < PLAYERS; player++) {
      const own = body(world, steered(player, handles.length));
      const [{ x, y, z }, wanted] = [own.linvel(), heading(player, tick)];
      own.setLinvel({ x: x + (wanted[0] / 32 - x) / 8, y, z: z + (wanted[1] / 32 - z) / 8 }, true);
    }
  }

  let present = 0;
  function startMatch(): () => void {
    let [oldest, tick] = [start.takeSnapshot(), present];
    return () => {
      const world = RAPIER.World.restoreSnapshot(oldest);
      for (let depth = 0; depth <= LATENESS; depth++) {
        steer(world, tick + depth);
        step(world, tick + depth);
        // A game cannot know which tick it will go back to, so it saves each.
        const saved = world.takeSnapshot();
        if (depth === 0) oldest = saved;
      }
      world.free();
      tick++;
    };
  }

  return { step: () => step(start, present++), startMatch };
}

function offset([x, y, z]: Vector, body: RAPIER.RigidBody): RAPIER.Vector {
  const origin = body.translation();
  return { x: x - origin.x, y: y - origin.y, z: z - origin.z };
}

// The game: two balls among crates. It uses no float, no clock, and nothing that the frame does not hold.

import { Assets, type BodyDef, type BodyId, Frame, fx, fx3, FxVec3, type Rules, Shape } from "lockframe";

export const GAME = "crates 1";
export const PLAYERS = 2;

/** The bits of an input. */
export const Button = { left: 1, right: 2, up: 4, down: 8, jump: 16 } as const;

/** What the renderer needs to know of a body. */
export type Look = { kind: "ball"; radius: number; player: number } | { kind: "wall" | "crate"; size: Size };
type Size = readonly [number, number, number];

export interface Level {
  start: Frame;
  balls: BodyId[];
  looks: Map<BodyId, Look>;
}

const WIDTH = 24;
const BALL_RADIUS = 0.7;
const PUSH = fx(900);
const JUMP = fx3(0, 300, 0);

export function buildLevel(): Level {
  using assets = new Assets();
  const defs: [Partial<BodyDef>, Look][] = [];
  function add(look: Look, def: Partial<BodyDef>): void {
    using shape = look.kind === "ball" ? Shape.sphere(fx(look.radius)) : Shape.cuboid(fx3(...look.size));
    defs.push([{ collider: assets.addCollider(`${look.kind} ${defs.length}`, shape), ...def }, look]);
  }

  add({ kind: "wall", size: [WIDTH + 1, 1, WIDTH + 1] }, { kind: "static", position: fx3(0, -0.5, 0) });
  for (const side of [-WIDTH / 2, WIDTH / 2]) {
    add({ kind: "wall", size: [1, 3, WIDTH + 1] }, { kind: "static", position: fx3(side, 1.5, 0) });
    add({ kind: "wall", size: [WIDTH - 1, 3, 1] }, { kind: "static", position: fx3(0, 1.5, side) });
  }
  for (let x = -3; x <= 3; x++) {
    for (let z = -3; z <= 2; z++) {
      for (let level = 0; level <= (x * z + 9) % 3; level++) {
        add({ kind: "crate", size: [1, 1, 1] }, { position: fx3(3 * x, level + 0.5, 3 * z), mass: fx(6) });
      }
    }
  }
  for (let player = 0; player < PLAYERS; player++) {
    const def = { position: fx3(9 * player - 4.5, 1, 8.5), mass: fx(60), linearDamping: fx(0.8) };
    add({ kind: "ball", radius: BALL_RADIUS, player }, def);
  }

  const start = new Frame(assets);
  const looks = new Map(defs.map(([def, look]) => [start.spawn(def), look]));
  return { start, looks, balls: start.bodies().slice(-PLAYERS) };
}

export function rulesOf({ balls }: Level): Required<Pick<Rules, "beforeStep">> {
  return {
    beforeStep(frame, turn) {
      balls.forEach((ball, player) => {
        const [buttons = 0] = turn.input(player);
        const pressed = (button: number) => Math.sign(buttons & button);
        const way = fx3(pressed(Button.right) - pressed(Button.left), 0, pressed(Button.down) - pressed(Button.up));
        frame.applyForce(ball, FxVec3.scale(FxVec3.normalize(way), PUSH));

        const { position, velocity } = frame.body(ball);
        const reach = fx(BALL_RADIUS + 0.05);
        const ground = frame.castRay(position, fx3(0, -1, 0), reach, { excluded: ball });
        if (pressed(Button.jump) && ground && velocity.y < fx(1)) frame.applyImpulse(ball, JUMP);
      });
    },
  };
}

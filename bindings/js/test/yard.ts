// A game for three: a ball, a walker and a car. `yard.rs` and `Yard.cs` are the same game.

import { Assets, type ColliderId, Frame, Fx, fx, fx3, FxQuat, FxVec3, type Rules, Shape, type Turn } from "lockframe";

export const GAME = "yard 1";
export const PLAYERS = 3;

/** Each axis from about −1 to 1. */
function stick(turn: Turn, player: number): [Fx, Fx] {
  const input = new DataView(turn.input(player).buffer);
  return [Fx.div(fx(input.getInt8(0)), fx(127)), Fx.div(fx(input.getInt8(1)), fx(127))];
}

export function buildYard(): { start: Frame; rules: Required<Rules> } {
  using assets = new Assets();
  function add(name: string, shape: Shape): ColliderId {
    using own = shape;
    return assets.addCollider(name, own);
  }
  const ground = add("ground", Shape.cuboid(fx3(200, 2, 200)));
  const cube = add("cube", Shape.cuboid(fx3(1, 1, 1)));
  const shell = add("shell", Shape.cuboid(fx3(2, 1, 4)));
  const sphere = add("sphere", Shape.sphere(fx(0.5)));
  const material = assets.addMaterial("rubber", { restitution: fx(0.7) });

  const start = new Frame(assets);
  const floor = start.spawn({ kind: "static", collider: ground, position: fx3(0, -1, 0) });
  for (let x = -3; x <= 3; x++) start.spawn({ collider: cube, position: fx3(2 * x, 1, -3), mass: fx(10) });
  const door = start.spawn({ collider: cube, position: fx3(-3, 2, 3), mass: fx(10) });
  const hinge = start.join(floor, door, { kind: "hinge", anchor: fx3(-3, 3, 3) });
  start.setJointMotor(hinge, "main", fx(2), fx(500));
  const ball = start.spawn({ collider: sphere, material, position: fx3(0, 1, 0), mass: fx(20) });
  const walker = start.spawnCharacter({ position: fx3(-2, 1, 0) });
  const car = start.spawn({ collider: shell, position: fx3(4, 1, 3), mass: fx(1000) });
  start.addCar(car, { mount: fx3(0.9, -0.3, 1.3) });
  start.setData([0, 0]);

  function beforeStep(frame: Frame, turn: Turn): void {
    const [across, ahead] = stick(turn, 0);
    const heading = FxQuat.fromAxisAngle(fx3(0, 1, 0), across);
    frame.applyForce(ball, FxVec3.scale(FxQuat.rotate(heading, fx3(0, 0, -200)), ahead));
    const [steering, throttle] = stick(turn, 2);
    frame.drive(car, { steering, throttle });
    for (let player = 0; player < PLAYERS; player++) {
      for (let index = 0; index < turn.commandCount(player); index++) {
        const [speed = 0] = turn.command(player, index);
        const velocity = { x: frame.randomRange(fx(-3), fx(3)), y: Fx.sqrt(fx(speed)), z: fx(0) };
        frame.spawn({ collider: sphere, position: FxVec3.add(frame.body(ball).position, fx3(0, 2, 0)), velocity });
      }
    }
  }

  function afterStep(frame: Frame, turn: Turn): void {
    const [x, z] = stick(turn, 1);
    frame.moveCharacter(walker, { x: Fx.mul(x, fx(2.7)), y: fx(0), z: Fx.sin(z) });
    const [contacts = 0, hits = 0] = frame.data();
    const began = frame.events().filter((event) => event.kind === "contactBegan");
    for (const event of began) turn.emit({ position: event.point });
    const hit = frame.castRay(fx3(0, 3, 0), fx3(0, -1, 0), fx(2.5));
    frame.setData(Uint8Array.of(contacts + began.length, hits + (hit ? 1 : 0)));
  }

  return { start, rules: { beforeStep, afterStep } };
}

// One seat of the match in `ffi/tests/api/languages.rs`, which describes the lines that this reads and writes.

import { createInterface } from "node:readline";

import { Checksum, init, Timeline } from "lockframe";

import { buildYard, GAME, PLAYERS } from "./yard.js";

const TICKS = 240;

await init();
const seat = Number(process.argv[2]);
const { start, rules } = buildYard();
using timeline = new Timeline(start, GAME, { players: PLAYERS, inputSize: 2 });

for await (const line of createInterface(process.stdin)) {
  const arrived = line.split(",");
  arrived.forEach((packet, sender) => {
    if (packet) timeline.readPacket(sender, seat, Buffer.from(packet, "hex"));
  });
  const tick = timeline.tick();
  if (tick < TICKS) {
    timeline.addLocalInput(seat, Uint8Array.of((tick >> 3) * 53, (tick >> 4) * 91), tick === 70 ? [25] : undefined);
    timeline.advance(rules);
  } else {
    timeline.correct(rules);
  }
  const write = (receiver: number) => Buffer.from(timeline.writePacket(seat, receiver)).toString("hex");
  const sent = arrived.map((_, receiver) => (receiver === seat ? "" : write(receiver)));
  const checksum = timeline.confirmedTick() === TICKS ? Checksum.toHex(timeline.checksum(TICKS)) : "";
  console.log([...sent, checksum].join(","));
}

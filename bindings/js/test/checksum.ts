// `checksum.ts SNAPSHOT TICKS` loads a snapshot that holds its assets, steps it, and prints the checksum.

import { readFile } from "node:fs/promises";

import { Checksum, Frame, init } from "lockframe";

const [path, ticks = ""] = process.argv.slice(2);
if (path === undefined || !/^\d+$/.test(ticks)) throw new Error("usage: checksum.ts SNAPSHOT TICKS");

await init();
using frame = Frame.fromBytes(await readFile(path));
for (let tick = 0; tick < Number(ticks); tick++) frame.step();
console.log(`tick ${frame.tick()}, checksum ${Checksum.toHex(frame.physicsChecksum())}`);

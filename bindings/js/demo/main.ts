// Two peers in one page.

import { Checksum, init } from "lockframe";

import { buildLevel } from "./game.js";
import { Match, TICK_MILLISECONDS } from "./match.js";
import { download, find, readConditions, showCause, showFigures, showVerdict } from "./page.js";
import { Player } from "./players.js";
import { View } from "./view.js";

/** After a longer pause, as in a hidden tab, the match goes on and does not catch up. */
const MAX_LAG_MILLISECONDS = 200;

addEventListener("error", (event) => showVerdict(event.message, true));
await init();

const level = buildLevel();
const players = [0, 1].map((seat) => new Player(seat, find(`#peer-${seat} .bot`, HTMLInputElement)));
const views = [0, 1].map((seat) => new View(find(`#peer-${seat} canvas`, HTMLCanvasElement), level.looks));
let match = new Match(level);

find("#desync", HTMLButtonElement).onclick = () => match.peers[1].forceDesync();
find("#replay", HTMLButtonElement).onclick = () => download("crates.replay", match.peers[0].timeline.replay());
find("#restart", HTMLButtonElement).onclick = () => {
  match.free();
  match = new Match(level);
  showCause("");
};

function show(fraction: number): void {
  const shared = match.sharedTick();
  const checksums = match.peers.map((peer, seat) => {
    const checksum = Checksum.toHex(peer.timeline.checksum(shared));
    views[seat]?.draw(peer, fraction);
    showFigures(seat, {
      Tick: peer.timeline.tick(),
      Predicted: peer.timeline.tick() - peer.timeline.confirmedTick(),
      Rollbacks: peer.rollbacks,
      "Stepped again": `${peer.steppedAgain.length} of ${level.looks.size}`,
      [`Checksum of tick ${shared}`]: checksum,
    });
    return checksum;
  });
  const agree = checksums[0] === checksums[1];
  showVerdict(agree ? "The checksums agree." : "Desync: the checksums differ.", !agree);
}

let playedUntil = performance.now();
function frame(now: number): void {
  const [conditions, knownCause] = [readConditions(), match.cause];
  playedUntil = Math.max(playedUntil, now - MAX_LAG_MILLISECONDS);
  for (; playedUntil + TICK_MILLISECONDS <= now; playedUntil += TICK_MILLISECONDS) {
    match.play(
      players.map((player) => player.buttons()),
      conditions,
    );
  }
  if (match.cause !== knownCause) showCause(match.cause ?? "");
  show((now - playedUntil) / TICK_MILLISECONDS);
  requestAnimationFrame(frame);
}
requestAnimationFrame(frame);

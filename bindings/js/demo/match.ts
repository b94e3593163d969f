// Both peers, and the network between them.

import { Replay, type Tick } from "lockframe";

import { GAME, type Level } from "./game.js";
import { type Conditions, Link } from "./link.js";
import { Peer } from "./peer.js";

export const TICK_MILLISECONDS = 1000 / 60;

export class Match {
  readonly peers: readonly [Peer, Peer];
  /** The cause of a desync, once both peers have seen it. */
  cause: string | undefined;

  /** By their receivers. */
  private readonly links = [new Link(), new Link()] as const;
  private now = 0;

  constructor(level: Level) {
    this.peers = [new Peer(level, 0), new Peer(level, 1)];
  }

  play(buttons: number[], conditions: Conditions): void {
    this.now += TICK_MILLISECONDS;
    const sent = ([0, 1] as const).map((seat) =>
      this.peers[seat].play(buttons[seat] ?? 0, this.links[seat].receive(this.now)),
    );
    sent.forEach((packet, seat) => this.links[1 - seat]?.send(packet, this.now, conditions));

    if (this.cause === undefined && this.peers.every((peer) => peer.timeline.desync())) {
      // A real game would upload each peer's report, for `lockframe diff`.
      using first = new Replay(this.peers[0].timeline.desyncReport(), GAME);
      using second = new Replay(this.peers[1].timeline.desyncReport(), GAME);
      this.cause = first.diff(second);
    }
  }

  /** The latest tick that both peers have confirmed. */
  sharedTick(): Tick {
    return Math.min(...this.peers.map((peer) => peer.timeline.confirmedTick()));
  }

  free(): void {
    for (const peer of this.peers) peer.timeline.free();
  }
}

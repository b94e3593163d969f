// One peer of the match. A real game has one of these, and a socket for its links.

import { type BodyId, fx, type Rules, type Tick, Timeline } from "lockframe";

import { GAME, type Level, PLAYERS, rulesOf } from "./game.js";

/** Enough for the longest delay of the slider, so that the match never waits. */
const MAX_PREDICTION = 24;

export class Peer {
  readonly timeline: Timeline;
  rollbacks = 0;
  /** Of the last rollback. */
  steppedAgain: BodyId[] = [];
  /** The last tick at which each body was stepped again. */
  readonly steppedAt = new Map<BodyId, Tick>();

  private readonly rules: Rules;
  private faultyTick: Tick | undefined;

  constructor(
    level: Level,
    private readonly seat: number,
  ) {
    this.timeline = new Timeline(level.start, GAME, { players: PLAYERS, maxPrediction: MAX_PREDICTION, records: true });
    const shared = rulesOf(level);
    this.rules = {
      beforeStep: (frame, turn) => {
        shared.beforeStep(frame, turn);
        // The deliberate bug: an edit that depends on something which only this peer knows.
        if (turn.tick() === this.faultyTick) frame.setMass(level.balls[seat] ?? 0n, fx(61));
      },
    };
  }

  /** Runs one tick, and gives the packet for the other peer. */
  play(buttons: number, arrived: Uint8Array[]): Uint8Array {
    const { timeline, seat } = this;
    for (const packet of arrived) timeline.readPacket(1 - seat, seat, packet);
    timeline.addLocalInput(seat, [buttons]);
    if (timeline.advance(this.rules).rolledBackTicks > 0) {
      this.rollbacks++;
      this.steppedAgain = timeline.steppedBodies();
      for (const body of this.steppedAgain) this.steppedAt.set(body, timeline.tick());
    }
    return timeline.writePacket(seat, 1 - seat);
  }

  /** Makes this peer's ball a kilogram heavier in the next tick, and tells nobody. */
  forceDesync(): void {
    this.faultyTick ??= this.timeline.tick();
  }
}

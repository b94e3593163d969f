// What is measured, in the same way for both engines.

/** Of the players, who each steer a body, the last is always so many ticks late and never as predicted. */
export const PLAYERS = 8;
export const LATENESS = 7;

export interface Engine {
  /** Applies this tick's kicks, and steps. */
  step(): void;
  /** Starts a match from the present state, and gives what each of its frames does. */
  startMatch(): () => void;
}

/** The velocity along X and Z that a player wants, in 32nds of m/s. It turns each second, and wavers in each tick. */
export function heading(player: number, tick: number): [number, number] {
  const angle = 2.4 * (player + Math.floor(tick / 60));
  return [Math.round(96 * Math.cos(angle)) + (tick % 2), Math.round(96 * Math.sin(angle))];
}

/** The index of a player's body. */
export function steered(player: number, bodies: number): number {
  return Math.floor((player * bodies) / PLAYERS);
}

// Where inputs come from. They are sent, so they may be as random as they like.

import { Button } from "./game.js";

/** For each player, the keys in the order of their bits in `Button`. */
const KEYS = [
  ["KeyA", "KeyD", "KeyW", "KeyS", "Space"],
  ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter"],
];

export class Player {
  private readonly keys: string[];
  private readonly held = new Set<string>();
  private botButtons: number = Button.up;

  /** A press of one of its keys takes over from the bot. */
  constructor(
    seat: number,
    private readonly isBot: HTMLInputElement,
  ) {
    this.keys = KEYS[seat] ?? [];
    addEventListener("keydown", (event) => {
      if (!this.keys.includes(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.held.add(event.code);
      isBot.checked = false;
    });
    addEventListener("keyup", (event) => this.held.delete(event.code));
    addEventListener("blur", () => this.held.clear());
  }

  /** Call it once a tick. */
  buttons(): number {
    if (!this.isBot.checked) return this.keys.reduce((bits, key, bit) => bits | (Number(this.held.has(key)) << bit), 0);
    if (Math.random() < 1 / 15)
      this.botButtons = Math.floor(Math.random() * 16) | (Math.random() < 0.1 ? Button.jump : 0);
    return this.botButtons;
  }
}

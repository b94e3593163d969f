// Lets the module call a game's rules.

import type { Frame, Turn } from "./api.js";
import { defer, reserve } from "./memory.js";
import { borrow, type Class } from "./resource.js";
import { type Raw, wasm } from "./wasm.js";

/**
 * A game's code. It runs again for each tick that is rolled back, so it may read the frame, the turn and constants, and
 * nothing else. Keep its state in `Frame.setData`. Both objects last until the rule returns.
 *
 * A rule that throws ends there, and its tick goes on. The first such error is thrown again when the call has finished.
 */
export interface Rules {
  /** Runs before each step: the place to apply inputs. */
  beforeStep?(frame: Frame, turn: Turn): unknown;
  /** Runs after each step: the place to read its events, and to move characters. */
  afterStep?(frame: Frame, turn: Turn): unknown;
}

/** The size of `LfRules`: three pointers. */
const RULES_BYTES = 12;

/** Runs a rule of the innermost call. */
let run: ((rule: keyof Rules, frame: bigint, turn: bigint) => void) | undefined;

/** @internal */
export const imports: WebAssembly.Imports = {
  rules: {
    before_step: (_context: number, frame: bigint, turn: bigint) => run?.("beforeStep", frame, turn),
    after_step: (_context: number, frame: bigint, turn: bigint) => run?.("afterStep", frame, turn),
  },
};

/** @internal */
export function lowerRules(rules: Rules, frames: Class<Frame>, turns: Class<Turn>): Raw {
  if (typeof rules !== "object" || (rules as unknown) === null) throw new TypeError("rules must be an object");
  if (!rules.beforeStep && !rules.afterStep && Object.keys(rules).length > 0) {
    throw new TypeError("rules have neither beforeStep nor afterStep");
  }
  const address = reserve(RULES_BYTES);
  wasm.lf_wasm_rules(address);

  const outer = run;
  let failure: { error: unknown } | undefined;
  run = (rule, frame, turn) => {
    // An exception that passed through the module would leave the timeline within a tick.
    try {
      const result = rules[rule]?.(borrow(frames, frame), borrow(turns, turn));
      if (result instanceof Promise) throw new TypeError(`${rule} must not be async`);
    } catch (error) {
      failure ??= { error };
    }
  };
  defer(() => {
    run = outer;
    if (failure) throw failure.error;
  });
  return address;
}

import type { Status } from "./api.js";

/** What the library has refused. A value of the wrong type is a `TypeError` or a `RangeError` instead. */
export class LockframeError extends Error {
  override readonly name = "LockframeError";

  constructor(
    /** The kind of fault. */
    readonly status: Status,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

// Numbers with types of their own.

declare const TYPE: unique symbol;

/** A plain number may be given as one of these, and one of another name may not. */
export type Typed<Plain, Name> = Plain & { readonly [TYPE]?: Name };

/** The bits of a fixed-point number. JavaScript's own operators give a plain `bigint`, which is none. */
export type Fx = bigint & { readonly [TYPE]: "Fx" };

const ONE = 65536;

/**
 * The nearest fixed-point number, for constants and for what is authored. It may be called before `init`.
 *
 * @throws RangeError if the value is not finite, or is beyond ±1.4e14.
 */
export function fx(value: number): Fx {
  if (typeof value !== "number") throw new TypeError(`fx takes a number, and not a ${typeof value}`);
  const scaled = value * ONE;
  if (!(scaled >= -(2 ** 63) && scaled < 2 ** 63)) throw new RangeError(`${value} is no fixed-point number`);
  // `Math.round` takes a tie upwards, and the library takes it to the even neighbour.
  const nearest = Math.round(scaled);
  const isTieToOdd = nearest - scaled === 0.5 && nearest % 2 !== 0;
  return BigInt(isTieToOdd ? nearest - 1 : nearest) as Fx;
}

/** A vector of three constants, each as {@link fx} converts it. */
export function fx3(x: number, y: number, z: number): { x: Fx; y: Fx; z: Fx } {
  return { x: fx(x), y: fx(y), z: fx(z) };
}

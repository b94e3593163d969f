//! Exponentials, logarithms and powers, all by way of base 2.

use super::{Fx, rounding};

/// The fraction bits of a logarithm. Its product with any `Fx` still fits 128 bits.
const BITS: u32 = 56;
const ONE: i128 = 1 << BITS;
const LN_2: i128 = (fixed::consts::LN_2.to_bits() >> (128 - BITS)) as i128;
const LOG2_E: i128 = (fixed::consts::LOG2_E.to_bits() >> (127 - BITS)) as i128;
/// Of the series of eˣ. For x up to ln 2, the next is below 2⁻⁵⁶.
const TERMS: i128 = 16;

/// log₂ of a positive number. Squaring a mantissa doubles its logarithm, which brings up the next bit.
fn log2(value: Fx) -> i128 {
    const MANTISSA_BITS: u32 = 62;
    let top = value.to_bits().ilog2();
    let mut mantissa = i128::from(value.to_bits()) << (MANTISSA_BITS - top);
    let mut logarithm = i128::from(top) - i128::from(Fx::FRAC_NBITS);
    for _ in 0..BITS {
        mantissa = rounding::shift(mantissa * mantissa, MANTISSA_BITS);
        let bit = (mantissa >> (MANTISSA_BITS + 1)).min(1);
        mantissa >>= bit;
        logarithm = 2 * logarithm + bit;
    }
    logarithm
}

/// 2 to the power of `logarithm × factor`.
fn exp2_of_product(logarithm: i128, factor: Fx) -> Fx {
    let exponent = rounding::shift(logarithm * i128::from(factor.to_bits()), Fx::FRAC_NBITS);
    // Beyond these the result rounds to zero, or saturates.
    let exponent = exponent.clamp(-18 * ONE, 47 * ONE);
    let rest = rounding::shift(exponent.rem_euclid(ONE) * LN_2, BITS);
    let series = (1..=TERMS).rev().fold(ONE, |sum, n| ONE + rounding::shift(sum * rest, BITS) / n);
    let scaled = series << (exponent.div_euclid(ONE) + 18);
    Fx::from_bits(rounding::saturate(rounding::shift(scaled, BITS + 18 - Fx::FRAC_NBITS)))
}

/// e to a power, within ½ ulp plus 1e-9 of the result. It saturates above 32.5.
pub fn exp(exponent: Fx) -> Fx {
    exp2_of_product(LOG2_E, exponent)
}

/// The natural logarithm, within 1 ulp. Zero and less give `-Fx::MAX`.
pub fn ln(value: Fx) -> Fx {
    if !value.is_positive() {
        return -Fx::MAX;
    }
    let logarithm = rounding::shift(log2(value) * LN_2, 2 * BITS - Fx::FRAC_NBITS);
    Fx::from_bits(rounding::saturate(logarithm))
}

/// `base` to a power, within ½ ulp plus 1e-9 of the result.
///
/// 0⁰ is 1, and 0 to a negative power saturates. A negative base gives 0 unless the exponent is whole.
///
/// ```
/// use lockframe::{fx, math::pow};
/// assert_eq!([pow(fx!(9), fx!(0.5)), pow(fx!(-2), fx!(3))], [fx!(3), fx!(-8)]);
/// ```
pub fn pow(base: Fx, exponent: Fx) -> Fx {
    if exponent == Fx::ZERO {
        Fx::ONE
    } else if base == Fx::ZERO {
        if exponent.is_negative() { Fx::MAX } else { Fx::ZERO }
    } else if base.is_negative() && exponent.frac() != Fx::ZERO {
        Fx::ZERO
    } else {
        let size = exp2_of_product(log2(base.saturating_abs()), exponent);
        let is_odd = exponent.to_num::<i64>() % 2 != 0;
        if base.is_negative() && is_odd { -size } else { size }
    }
}

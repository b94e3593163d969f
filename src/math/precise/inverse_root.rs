//! Lengths and directions without a division: a table look-up and two Newton steps.

use super::products::high_half;
use super::{Real, Wide};
use crate::math::rounding;

/// 1/√m at the middle of each 1/1024 of ¼ ≤ m < 1, with 15 fraction bits: a relative 2⁻¹⁰.
const ESTIMATES: [u16; 768] = {
    let mut table = [0; 768];
    let mut index = 0;
    while index < table.len() {
        table[index] = ((1u64 << 41) / (2 * (index as u64 + 256) + 1)).isqrt() as u16;
        index += 1;
    }
    table
};

/// A positive square, split as `mantissa / 4^exponent`, with the mantissa's inverse root.
#[derive(Clone, Copy)]
pub(super) struct InverseRoot {
    /// From ¼ to 1, with 64 fraction bits.
    mantissa: u64,
    /// From 1 to 2, with 61 fraction bits.
    inverse: u64,
    exponent: u32,
}

impl InverseRoot {
    #[inline]
    pub fn of(square: Wide) -> Option<Self> {
        let square = u128::try_from(square.0).ok().filter(|&square| square != 0)?;
        let exponent = square.leading_zeros() / 2;
        let mantissa = ((square << (2 * exponent)) >> 64) as u64;
        let mut inverse = u64::from(ESTIMATES[(mantissa >> 54) as usize - 256]) << 46;
        for _ in 0..2 {
            // y ← y·(3 − m·y²)/2 squares the error: 2⁻¹⁰, 2⁻¹⁹, 2⁻³⁸.
            let residual = (3 << 58) - high_half(high_half(mantissa, inverse), inverse);
            inverse = high_half(inverse, residual << 4) << 1;
        }
        Some(Self { mantissa, inverse, exponent })
    }

    /// The root of the square.
    #[inline]
    pub fn root(self) -> Real {
        let root = i128::from(high_half(self.mantissa, self.inverse)) << 4;
        Real::from_bits(rounding::saturate(rounding::shift(root, self.exponent + 1)))
    }

    /// One over the root.
    #[inline]
    pub fn inverse(self) -> Real {
        let scaled = i128::from(self.inverse) << self.exponent;
        Real::from_bits(rounding::saturate(rounding::shift(scaled, 61)))
    }

    /// `value` over the root, where `value²` is no greater than the square.
    #[inline(always)]
    pub fn divide(self, value: Real) -> Real {
        let scaled = (value.to_bits().unsigned_abs()) << self.exponent;
        let size = (high_half(scaled, self.inverse) + (1 << 28)) >> 29;
        Real::from_bits(size as i64).times_sign_of(value)
    }
}

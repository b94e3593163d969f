//! Division by a whole number that stays the same for many divisions.

use core::ops::Div;

use super::Real;

/// A positive divisor with its reciprocal, by the method of Granlund and Montgomery. It gives the very
/// bits of a division by the number itself, for one multiplication.
#[derive(Clone, Copy)]
pub(crate) struct Divisor {
    half: u64,
    /// ⌊2⁶³⁺ˢ / divisor⌋ + 1, where 2ˢ is the least power of two that is not below the divisor.
    reciprocal: u64,
    shift: u32,
}

impl Divisor {
    pub fn new(divisor: i32) -> Self {
        debug_assert!(divisor > 0);
        let divisor = divisor.unsigned_abs();
        let shift = divisor.next_power_of_two().trailing_zeros();
        let reciprocal = (1u128 << (63 + shift)) / u128::from(divisor) + 1;
        Self { half: u64::from(divisor / 2), reciprocal: reciprocal as u64, shift }
    }
}

impl Default for Divisor {
    fn default() -> Self {
        Self::new(1)
    }
}

impl Div<Divisor> for Real {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: Divisor) -> Self {
        let size = self.to_bits().unsigned_abs() + divisor.half;
        let product = u128::from(size) * u128::from(divisor.reciprocal);
        Self::from_bits((((product >> 63) as u64) >> divisor.shift) as i64).times_sign_of(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::FxRng;

    #[test]
    fn a_reciprocal_gives_the_bits_of_a_division() {
        let mut rng = FxRng::new(1);
        for _ in 0..100_000 {
            let divisor = 1 + (rng.below(1 << 20) >> rng.below(21)) as i32;
            let number = Real::from_bits(rng.next_u64() as i64 >> (1 + rng.below(63)));
            assert_eq!(number / Divisor::new(divisor), number / divisor, "{number:?} / {divisor}");
        }
    }
}

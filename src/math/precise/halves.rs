//! Products from 32-bit halves, for WebAssembly, which cannot multiply into 128 bits.
//!
//! The compiler's own routine multiplies 128 bits by 128, through memory. These give the same bits.

use core::ops::{Add, Sub};

use super::Real;

const LOW_HALF: i64 = (1 << 32) - 1;

/// A product, or a short sum of such, that will only be rounded to a [`Real`]. So its top 32 bits are not worked out.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    /// Bits 32 to 95, without the carry from `low`. It may wrap on the way to a sum that fits.
    middle: i64,
    /// The sum of the products' bits 0 to 31.
    low: i64,
}

impl Term {
    /// With a = a₁·2³² + a₀, the product is (a₁·b + a₀·b₁)·2³² + a₀·b₀.
    #[inline(always)]
    pub fn of(a: Real, b: Real) -> Self {
        let (a, b) = (a.to_bits(), b.to_bits());
        let lowest = (a & LOW_HALF) as u64 * (b & LOW_HALF) as u64;
        let upper = (a >> 32).wrapping_mul(b).wrapping_add((a & LOW_HALF) * (b >> 32));
        Self { middle: upper.wrapping_add((lowest >> 32) as i64), low: lowest as i64 & LOW_HALF }
    }

    /// As [`Wide::round`](super::Wide::round).
    #[inline(always)]
    pub fn round(self) -> Real {
        let floor = self.middle.wrapping_add(self.low >> 32);
        let half = (1 << 31) + (floor >> 63);
        Real::from_bits(floor.wrapping_add(((self.low & LOW_HALF) + half) >> 32))
    }
}

impl Add for Term {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { middle: self.middle.wrapping_add(other.middle), low: self.low + other.low }
    }
}

impl Sub for Term {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { middle: self.middle.wrapping_sub(other.middle), low: self.low - other.low }
    }
}

/// The whole product.
pub(super) const fn product(a: i64, b: i64) -> i128 {
    let lowest = (a & LOW_HALF) as u64 * (b & LOW_HALF) as u64;
    let first = (a >> 32) * (b & LOW_HALF) + (lowest >> 32) as i64;
    let second = (a & LOW_HALF) * (b >> 32) + (first & LOW_HALF);
    let high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    (high as i128) << 64 | a.wrapping_mul(b) as u64 as i128
}

/// Bits 64 to 127 of the product.
pub(super) fn high_half(a: u64, b: u64) -> u64 {
    let mask = LOW_HALF as u64;
    let first = (a >> 32) * (b & mask) + (((a & mask) * (b & mask)) >> 32);
    let second = (a & mask) * (b >> 32) + (first & mask);
    (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{FxRng, rounding};

    /// Of any size. Most end in zeros or ones, so that products tie and carries run far.
    fn number(rng: &mut FxRng) -> i64 {
        let ending = (1i64 << rng.below(63)) - 1;
        match (rng.below(8), rng.next_u64() as i64 >> rng.below(64)) {
            (0, _) => [i64::MIN, i64::MAX, -1][rng.below(3) as usize],
            (1 | 2, bits) => bits | ending,
            (3..=5, bits) => bits & !ending,
            (_, bits) => bits,
        }
    }

    #[test]
    fn halves_give_the_bits_of_wide_products() {
        let mut rng = FxRng::new(1);
        for _ in 0..1_000_000 {
            let [a, b, c, d] = [(); 4].map(|()| number(&mut rng));
            let (first, second) = (i128::from(a) * i128::from(b), i128::from(c) * i128::from(d));
            assert_eq!(product(a, b), first);
            let unsigned = u128::from(a as u64) * u128::from(b as u64);
            assert_eq!(high_half(a as u64, b as u64), (unsigned >> 64) as u64);

            let term = |a, b| Term::of(Real::from_bits(a), Real::from_bits(b));
            let sums = [
                (term(a, b) + term(c, d), first.checked_add(second)),
                (term(a, b) - term(c, d), first.checked_sub(second)),
            ];
            for (sum, exact) in sums {
                if let Some(exact) = exact.filter(|exact| exact.unsigned_abs() < 1 << 94) {
                    assert_eq!(i128::from(sum.round().to_bits()), rounding::shift(exact, 32));
                }
            }
        }
    }
}

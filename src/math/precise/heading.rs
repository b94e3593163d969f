//! A unit vector in 32 bits, whose products fit one word: for the many tests that need only a sign.

use core::ops::Neg;

use super::{Real, Vector};
use crate::math::rounding;

const FRACTION_BITS: u32 = 30;

#[derive(Clone, Copy, Default)]
pub(crate) struct Heading([i32; 3]);

impl Heading {
    #[inline(always)]
    pub fn of(unit: Vector) -> Self {
        let bits = |part: Real| (part.to_bits() >> (Real::FRACTION_BITS - FRACTION_BITS)) as i32;
        Self([bits(unit.x), bits(unit.y), bits(unit.z)])
    }

    #[inline(always)]
    fn product(self, i: usize, other: Self, j: usize) -> i64 {
        i64::from(self.0[i]) * i64::from(other.0[j])
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let part = |i: usize, j: usize| {
            let exact = self.product(i, other, j) - self.product(j, other, i);
            rounding::shift_i64(exact, FRACTION_BITS) as i32
        };
        Self([part(1, 2), part(2, 0), part(0, 1)])
    }

    /// Whether the two meet at less than a right angle.
    #[inline(always)]
    pub fn agrees_with(self, other: Self) -> bool {
        self.product(0, other, 0) + self.product(1, other, 1) + self.product(2, other, 2) > 0
    }
}

impl Neg for Heading {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self([-self.0[0], -self.0[1], -self.0[2]])
    }
}

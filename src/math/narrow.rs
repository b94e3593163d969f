//! 32-bit formats: what the contact solver computes with, and what contacts are stored in.

use serde::{Deserialize, Serialize};

use super::precise::{Real, Vector};
use super::rounding;

/// The largest magnitude of any [`Narrow`], in bits. Two always add without overflow, and eight
/// products of two always sum within 64 bits.
pub(super) const LIMIT: i32 = (1 << 30) - 1;

/// A saturating number with `F` fraction bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "i32")]
pub(crate) struct Narrow<const F: u32>(pub(super) i32);

/// Metres a second, up to 1,024. Impulses and spins are scaled to speeds too.
pub(crate) const SPEED: u32 = 20;
/// Pure numbers up to 16: directions, shares and coefficients.
pub(crate) const RATIO: u32 = 26;
/// Metres up to 64: separations, and travel within a tick.
pub(crate) const DISTANCE: u32 = 24;
/// Metres up to 512: lever arms.
pub(crate) const LEVER: u32 = 21;
/// Components of unit vectors that must stay true over kilometres.
pub(crate) const UNIT: u32 = 29;

impl<const F: u32> Narrow<F> {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1 << F);
    pub const MAX: Self = Self(LIMIT);

    #[inline(always)]
    pub const fn new(value: Real) -> Self {
        let limit = (LIMIT as i64) << (Real::FRACTION_BITS - F);
        let bits = value.to_bits();
        if bits.wrapping_add(limit) as u64 > 2 * limit as u64 {
            return Self::beyond(bits);
        }
        Self(rounding::shift_i64(bits, Real::FRACTION_BITS - F) as i32)
    }

    #[cold]
    const fn beyond(bits: i64) -> Self {
        Self(if bits < 0 { -LIMIT } else { LIMIT })
    }

    #[inline(always)]
    pub const fn get(self) -> Real {
        Real::from_bits((self.0 as i64) << (Real::FRACTION_BITS - F))
    }

    #[inline(always)]
    pub fn saturating_add(self, other: Self) -> Self {
        Self((self.0 + other.0).clamp(-LIMIT, LIMIT))
    }
}

impl Narrow<RATIO> {
    /// This share from 0 to 1, moved by at most one bit so that its products hardly ever tie. Lanes
    /// round ties up, and half of an impulse would otherwise tie so often that momentum drifts.
    #[inline(always)]
    pub fn without_ties(self) -> Self {
        if self == Self::ZERO || self == Self::ONE { self } else { Self(self.0 | 1) }
    }
}

impl<const F: u32> TryFrom<i32> for Narrow<F> {
    type Error = &'static str;

    fn try_from(bits: i32) -> Result<Self, Self::Error> {
        (-LIMIT..=LIMIT).contains(&bits).then_some(Self(bits)).ok_or("a number is out of range")
    }
}

/// A vector of [`Narrow`] components.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Narrow3<const F: u32>(pub [Narrow<F>; 3]);

impl<const F: u32> Narrow3<F> {
    #[inline(always)]
    pub fn new(vector: Vector) -> Self {
        Self([Narrow::new(vector.x), Narrow::new(vector.y), Narrow::new(vector.z)])
    }

    #[inline(always)]
    pub fn get(self) -> Vector {
        Vector::new(self.0[0].get(), self.0[1].get(), self.0[2].get())
    }
}

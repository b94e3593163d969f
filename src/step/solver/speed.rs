//! What lets a physical law be written once, for one speed in 64 bits and for eight in lanes.

use core::ops::{Add, Neg};

use crate::math::lanes::{Isa, Lanes, Mask};
use crate::math::narrow::{Narrow, RATIO, SPEED};
use crate::math::precise::Real;

/// One speed or several. Code over this must not branch on a value, and must be inlined: see `math::lanes`.
pub trait Speed: Copy + Add<Output = Self> + Neg<Output = Self> {
    /// The result of a comparison.
    type Mask: Copy;

    /// A constant of this type.
    fn constant(self, value: Narrow<SPEED>) -> Self;
    /// This speed times a `part` from 0 to 1.
    fn scaled(self, part: Narrow<RATIO>) -> Self;
    fn at_least(self, least: Self) -> Self;
    fn at_most(self, most: Self) -> Self;
    fn exceeds(self, other: Self) -> Self::Mask;
    fn select(mask: Self::Mask, set: Self, clear: Self) -> Self;

    #[inline(always)]
    fn is_above_zero(self) -> Self::Mask {
        self.exceeds(self.constant(Narrow::ZERO))
    }
}

impl Speed for Real {
    type Mask = bool;

    #[inline(always)]
    fn constant(self, value: Narrow<SPEED>) -> Self {
        value.get()
    }

    #[inline(always)]
    fn scaled(self, part: Narrow<RATIO>) -> Self {
        self * part.get()
    }

    #[inline(always)]
    fn at_most(self, most: Self) -> Self {
        self.min(most)
    }

    #[inline(always)]
    fn at_least(self, least: Self) -> Self {
        self.max(least)
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> bool {
        self > other
    }

    #[inline(always)]
    fn select(mask: bool, set: Self, clear: Self) -> Self {
        if mask { set } else { clear }
    }
}

impl<I: Isa> Speed for Lanes<I, SPEED> {
    type Mask = Mask<I>;

    #[inline(always)]
    fn constant(self, value: Narrow<SPEED>) -> Self {
        Self::splat(self.isa(), value)
    }

    #[inline(always)]
    fn scaled(self, part: Narrow<RATIO>) -> Self {
        self.fraction(Lanes::splat(self.isa(), part))
    }

    #[inline(always)]
    fn at_most(self, most: Self) -> Self {
        self.min(most)
    }

    #[inline(always)]
    fn at_least(self, least: Self) -> Self {
        self.max(least)
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Mask<I> {
        Lanes::exceeds(self, other)
    }

    #[inline(always)]
    fn select(mask: Mask<I>, set: Self, clear: Self) -> Self {
        mask.select(set, clear)
    }
}

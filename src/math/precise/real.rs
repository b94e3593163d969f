//! The private scalar, and the double-width product of two.

use core::fmt;
use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use fixed::types::I32F32;
use serde::{Deserialize, Serialize};

use super::inverse_root::InverseRoot;
use super::products::{Term, product};
use crate::math::{Fx, rounding};

/// A [`Real`] constant from a decimal literal.
macro_rules! real {
    ($value:literal) => {
        const { $crate::math::precise::Real::lit(stringify!($value)) }
    };
}
pub(crate) use real;

/// A number with 32 integer bits and 32 fraction bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Real(i64);

const GUARD_BITS: u32 = Real::FRACTION_BITS - Fx::FRAC_NBITS;

impl Real {
    pub(in crate::math) const FRACTION_BITS: u32 = 32;
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self::from_int(1);
    pub(super) const CAP: Self = Self(1 << 60);
    pub const PI: Self = Self(I32F32::PI.to_bits());
    pub const FRAC_PI_2: Self = Self(I32F32::FRAC_PI_2.to_bits());

    pub const fn lit(text: &str) -> Self {
        Self(I32F32::lit(text).to_bits())
    }

    pub(in crate::math) const fn from_bits(bits: i64) -> Self {
        Self(bits)
    }

    pub(in crate::math) const fn to_bits(self) -> i64 {
        self.0
    }

    pub const fn from_int(value: i32) -> Self {
        Self((value as i64) << Self::FRACTION_BITS)
    }

    /// Exact within ±2³¹, saturated beyond.
    pub const fn from_fx(value: Fx) -> Self {
        Self(rounding::saturate((value.to_bits() as i128) << GUARD_BITS))
    }

    pub const fn to_fx(self) -> Fx {
        Fx::from_bits(rounding::shift(self.0 as i128, GUARD_BITS) as i64)
    }

    /// Rounds half up, so that a coordinate shows the same fraction wherever the origin lies.
    pub const fn to_fx_coordinate(self) -> Fx {
        Fx::from_bits(self.0.saturating_add(1 << (GUARD_BITS - 1)) >> GUARD_BITS)
    }

    /// The quotient of two integers, saturated.
    pub const fn ratio(numerator: i128, denominator: i128) -> Self {
        // Low bits are dropped from both where the scaled numerator would not fit.
        let spare = numerator.unsigned_abs().leading_zeros();
        let excess = (Self::FRACTION_BITS + 2).saturating_sub(spare);
        let scaled = (numerator >> excess) << Self::FRACTION_BITS;
        Self(rounding::quotient(scaled, denominator >> excess))
    }

    /// The greatest whole number that is not above this.
    #[inline(always)]
    pub const fn floor(self) -> i32 {
        (self.0 >> Self::FRACTION_BITS) as i32
    }

    /// `value / self`, for any `value`. Saturates.
    pub const fn divide_fx(self, value: Fx) -> Self {
        Self::ratio((value.to_bits() as i128) << GUARD_BITS, self.0 as i128)
    }

    #[inline]
    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline]
    pub const fn is_negative(self) -> bool {
        self.0 < 0
    }

    #[inline]
    pub const fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// Negated if `other` is negative.
    #[inline]
    pub fn times_sign_of(self, other: Self) -> Self {
        if other.is_negative() { -self } else { self }
    }

    #[inline]
    pub fn half(self) -> Self {
        Self(self.0 / 2)
    }

    /// A negative number gives 0.
    pub fn sqrt(self) -> Self {
        self.widen().sqrt()
    }

    #[inline(always)]
    pub const fn widen(self) -> Wide {
        Wide((self.0 as i128) << Self::FRACTION_BITS)
    }

    /// The exact product.
    #[inline(always)]
    pub const fn times(self, other: Self) -> Wide {
        Wide(product(self.0, other.0))
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        I32F32::from_bits(self.0).fmt(f)
    }
}

impl Mul for Real {
    type Output = Self;
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn mul(self, other: Self) -> Self {
        Term::of(self, other).round()
    }
}

impl Mul<i32> for Real {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: i32) -> Self {
        Self(self.0 * i64::from(factor))
    }
}

/// Saturates, also for a zero divisor.
impl Div for Real {
    type Output = Self;
    #[inline]
    fn div(self, divisor: Self) -> Self {
        self.widen() / divisor
    }
}

/// For a positive divisor.
impl Div<i32> for Real {
    type Output = Self;
    #[inline]
    fn div(self, divisor: i32) -> Self {
        let divisor = i64::from(divisor);
        Self((self.0 + divisor / 2 * self.0.signum()) / divisor)
    }
}

/// An exact product of two [`Real`]s, or a sum of such: 64 fraction bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wide(pub(super) i128);

impl Wide {
    pub const ZERO: Self = Self(0);

    pub(in crate::math) const fn from_bits(bits: i128) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub fn round(self) -> Real {
        let rounded = rounding::shift(self.0, Real::FRACTION_BITS);
        debug_assert!(i64::try_from(rounded).is_ok(), "a product left the supported range");
        Real(rounded as i64)
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    pub fn saturate(self) -> Real {
        Real(rounding::saturate(rounding::shift(self.0, Real::FRACTION_BITS)))
    }

    pub fn to_fx(self) -> Fx {
        Fx::from_bits(rounding::saturate(rounding::shift(self.0, Real::FRACTION_BITS + GUARD_BITS)))
    }

    /// The product of two numbers that are not negative. It saturates far above any `Fx`, with room
    /// left for sums.
    pub fn scale(self, factor: Real) -> Self {
        let (factor, whole) = (i128::from(factor.0), self.0 >> Real::FRACTION_BITS);
        let rest = (self.0 - (whole << Real::FRACTION_BITS)) * factor;
        let product = whole.saturating_mul(factor).min(1 << 120);
        Self(product + rounding::shift(rest, Real::FRACTION_BITS))
    }

    /// [`scale`](Self::scale), three times over.
    pub fn scale_cubed(self, factor: Real) -> Self {
        self.scale(factor).scale(factor).scale(factor)
    }

    /// The quotient, saturated.
    pub fn over(self, divisor: Self) -> Real {
        Real::ratio(self.0, divisor.0)
    }

    /// The cube root of a number up to 10¹², found bit by bit.
    pub fn cbrt(self) -> Real {
        (0..46).rev().fold(Real::ZERO, |root, bit| {
            let trial = root + Real(1 << bit);
            if trial.times(trial).scale(trial) <= self { trial } else { root }
        })
    }

    /// One over the root. Saturates, and gives 0 for a number that is not positive.
    #[inline]
    pub fn inverse_sqrt(self) -> Real {
        InverseRoot::of(self).map_or(Real::ZERO, InverseRoot::inverse)
    }

    /// Rounded, and held within ±2²⁸, so that a few such can be added and many products summed.
    #[inline(always)]
    pub fn cap(self) -> Real {
        const WHOLE: i64 = Real::CAP.0 >> Real::FRACTION_BITS;
        if (-WHOLE..WHOLE).contains(&((self.0 >> 64) as i64)) {
            self.round()
        } else {
            self.capped()
        }
    }

    #[cold]
    fn capped(self) -> Real {
        if self.is_positive() { Real::CAP } else { -Real::CAP }
    }

    /// The root, to a relative 2⁻³⁷. A negative number gives 0.
    #[inline]
    pub fn sqrt(self) -> Real {
        InverseRoot::of(self).map_or(Real::ZERO, InverseRoot::root)
    }
}

/// Saturates far beyond any `Fx`.
impl Mul<i32> for Wide {
    type Output = Self;
    #[inline]
    fn mul(self, factor: i32) -> Self {
        const MOST: i128 = 1 << 112;
        debug_assert!(factor.unsigned_abs() < 1 << 14);
        Self(self.0.clamp(-MOST, MOST) * i128::from(factor))
    }
}

/// Saturates, also for a zero divisor.
impl Div<Real> for Wide {
    type Output = Real;
    #[inline]
    fn div(self, divisor: Real) -> Real {
        Real(rounding::quotient(self.0, divisor.0.into()))
    }
}

macro_rules! additive {
    ($($Number:ident),*) => {$(
        impl Add for $Number {
            type Output = Self;
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl Sub for $Number {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl Neg for $Number {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl AddAssign for $Number {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl SubAssign for $Number {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                self.0 -= other.0;
            }
        }

        impl Sum for $Number {
            #[inline]
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                terms.fold(Self::ZERO, Add::add)
            }
        }
    )*};
}

additive!(Real, Wide);

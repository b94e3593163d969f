//! The private vector.

use core::iter::Sum;
use core::ops::{Add, AddAssign, Div, Index, Mul, Neg, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::inverse_root::InverseRoot;
use super::products::Term;
use super::{Real, Wide};
use crate::math::{Fx, FxVec3, rounding};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Vector {
    pub x: Real,
    pub y: Real,
    pub z: Real,
}

/// Scales integers by a common power of two until their squares can be summed as [`Wide`].
pub(super) fn fit<const N: usize>(components: [i128; N]) -> [Real; N] {
    let largest = components.iter().fold(0, |bits, c| bits | c.unsigned_abs());
    let excess = (128 - 61u32).saturating_sub(largest.leading_zeros());
    components.map(|c| Real::from_bits((c / (1 << excess)) as i64))
}

impl Vector {
    pub const ZERO: Self = Self::splat(Real::ZERO);
    pub const X: Self = Self::new(Real::ONE, Real::ZERO, Real::ZERO);
    pub const Y: Self = Self::new(Real::ZERO, Real::ONE, Real::ZERO);
    pub const Z: Self = Self::new(Real::ZERO, Real::ZERO, Real::ONE);
    pub const AXES: [Self; 3] = [Self::X, Self::Y, Self::Z];

    #[inline(always)]
    pub const fn new(x: Real, y: Real, z: Real) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub const fn splat(value: Real) -> Self {
        Self::new(value, value, value)
    }

    #[inline(always)]
    pub fn from_fn(mut component: impl FnMut(usize) -> Real) -> Self {
        Self::new(component(0), component(1), component(2))
    }

    /// Exact within ±2³¹, saturated beyond.
    pub const fn from_fx(vector: FxVec3) -> Self {
        Self::new(Real::from_fx(vector.x), Real::from_fx(vector.y), Real::from_fx(vector.z))
    }

    pub fn to_fx(self) -> FxVec3 {
        self.to_array().map(Real::to_fx).into()
    }

    /// As [`Real::to_fx_coordinate`].
    pub fn to_fx_point(self) -> FxVec3 {
        self.to_array().map(Real::to_fx_coordinate).into()
    }

    #[inline(always)]
    pub const fn to_array(self) -> [Real; 3] {
        [self.x, self.y, self.z]
    }

    /// The unit vector along integer components of any size.
    pub fn direction_of_integers(components: [i128; 3]) -> Option<Self> {
        let [x, y, z] = fit(components);
        Self::new(x, y, z).try_normalize()
    }

    /// The unit vector along an API vector of any size.
    pub fn direction_of(vector: FxVec3) -> Option<Self> {
        Self::direction_of_integers(vector.to_array().map(|c| c.to_bits().into()))
    }

    #[inline(always)]
    pub fn map(self, f: impl Fn(Real) -> Real) -> Self {
        Self::new(f(self.x), f(self.y), f(self.z))
    }

    #[inline(always)]
    pub fn zip(self, other: Self, f: impl Fn(Real, Real) -> Real) -> Self {
        Self::new(f(self.x, other.x), f(self.y, other.y), f(self.z, other.z))
    }

    #[inline]
    pub fn abs(self) -> Self {
        self.map(Real::abs)
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, Real::min)
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, Real::max)
    }

    #[inline]
    pub fn min_element(self) -> Real {
        self.x.min(self.y).min(self.z)
    }

    #[inline]
    pub fn max_element(self) -> Real {
        self.x.max(self.y).max(self.z)
    }

    /// Whether no component is larger than `limit`. Safe on any bits.
    #[inline]
    pub fn is_within(self, limit: Real) -> bool {
        self.max_element() <= limit && self.min_element() >= -limit
    }

    /// Half of `self − other`, which fits for any two points of the world.
    pub fn half_way_from(self, other: Self) -> Self {
        self.zip(other, |a, b| Real::from_bits(a.to_bits().midpoint(-b.to_bits())))
    }

    /// The sum, held within the range of [`Wide::cap`].
    #[inline(always)]
    pub fn capped_sum(self, other: Self) -> Self {
        self.zip(other, |a, b| (a + b).clamp(-Real::CAP, Real::CAP))
    }

    /// The product of each pair of components.
    #[inline(always)]
    pub fn scale(self, factors: Self) -> Self {
        self.zip(factors, Real::mul)
    }

    /// The same, held within the range of [`Wide::cap`].
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn capped_scale(self, factors: Self) -> Self {
        self.zip(factors, |a, b| a.times(b).cap())
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn wide_dot(self, other: Self) -> Wide {
        self.x.times(other.x) + self.y.times(other.y) + self.z.times(other.z)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn dot(self, other: Self) -> Real {
        (Term::of(self.x, other.x) + Term::of(self.y, other.y) + Term::of(self.z, other.z)).round()
    }

    /// The dot product with an API vector of any size, for components up to a million. Saturates.
    pub fn dot_fx(self, other: FxVec3) -> Fx {
        let terms = self.to_array().into_iter().zip(other.to_array());
        let sum = terms.map(|(a, b)| i128::from(a.to_bits()) * i128::from(b.to_bits())).sum();
        Fx::from_bits(rounding::saturate(rounding::shift(sum, Real::FRACTION_BITS)))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            (Term::of(self.y, other.z) - Term::of(self.z, other.y)).round(),
            (Term::of(self.z, other.x) - Term::of(self.x, other.z)).round(),
            (Term::of(self.x, other.y) - Term::of(self.y, other.x)).round(),
        )
    }

    /// A multiple of the cross product, of which the largest component is from ½ to 1 unless all are
    /// zero. Its direction keeps all its bits, however long or short the vectors are.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn scaled_cross(self, other: Self) -> Self {
        let x = (self.y.times(other.z) - self.z.times(other.y)).0;
        let y = (self.z.times(other.x) - self.x.times(other.z)).0;
        let z = (self.x.times(other.y) - self.y.times(other.x)).0;
        let size = |component: i128| component ^ (component >> 127);
        let shift = (size(x) | size(y) | size(z) | 1).leading_zeros() - 1;
        let scaled = |component: i128| Real::from_bits(((component << shift) >> 95) as i64);
        Self::new(scaled(x), scaled(y), scaled(z))
    }

    #[inline(always)]
    pub fn length_squared(self) -> Wide {
        self.wide_dot(self)
    }

    #[inline]
    pub fn length(self) -> Real {
        self.length_squared().sqrt()
    }

    /// At least the length and at most 16% more, without a root.
    #[inline]
    pub fn length_bound(self) -> Real {
        let size = self.abs();
        (size.x + size.y + size.z + size.max_element()).half()
    }

    #[inline]
    pub fn is_longer_than(self, length: Real) -> bool {
        self.length_squared() > length.times(length)
    }

    #[inline]
    pub fn direction_and_length(self) -> Option<(Self, Real)> {
        let inverse = InverseRoot::of(self.length_squared())?;
        Some((self.map(|c| inverse.divide(c)), inverse.root()))
    }

    #[inline]
    pub fn try_normalize(self) -> Option<Self> {
        let inverse = InverseRoot::of(self.length_squared())?;
        Some(self.map(|c| inverse.divide(c)))
    }

    /// A unit vector at right angles to this unit vector.
    #[inline]
    pub fn perpendicular(self) -> Self {
        let across = if self.x.abs() > self.z.abs() {
            Self::new(-self.y, self.x, Real::ZERO)
        } else {
            Self::new(Real::ZERO, -self.z, self.y)
        };
        across.try_normalize().unwrap_or(Self::X)
    }

    /// The part at right angles to a unit vector.
    #[inline]
    pub fn reject_from(self, unit: Self) -> Self {
        self - unit * self.dot(unit)
    }
}

impl Index<usize> for Vector {
    type Output = Real;
    #[inline(always)]
    fn index(&self, axis: usize) -> &Real {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl Add for Vector {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Real::add)
    }
}

impl Sub for Vector {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Real::sub)
    }
}

impl Neg for Vector {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.map(Real::neg)
    }
}

impl AddAssign for Vector {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vector {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<Factor: Copy> Mul<Factor> for Vector
where
    Real: Mul<Factor, Output = Real>,
{
    type Output = Self;
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn mul(self, factor: Factor) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<Divisor: Copy> Div<Divisor> for Vector
where
    Real: Div<Divisor, Output = Real>,
{
    type Output = Self;
    #[inline]
    fn div(self, divisor: Divisor) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}

impl Sum for Vector {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

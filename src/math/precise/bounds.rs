//! The private axis-aligned box.

use serde::{Deserialize, Serialize};

use super::{Real, Vector};
use crate::math::FxAabb;

/// An axis-aligned box that includes its boundary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub min: Vector,
    pub max: Vector,
}

#[inline(always)]
fn all_at_most(low: Vector, high: Vector) -> bool {
    (low.x <= high.x) & (low.y <= high.y) & (low.z <= high.z)
}

impl Bounds {
    /// Around the origin alone.
    pub const POINT: Self = Self { min: Vector::ZERO, max: Vector::ZERO };
    /// Holds every collider at every position. It has room left to grow by a thousand kilometres.
    pub const WORLD: Self = Self {
        min: Vector::splat(Real::from_int(-2_000_200_000)),
        max: Vector::splat(Real::from_int(2_000_200_000)),
    };

    /// The point of the box that is nearest to `point`.
    #[inline]
    pub fn clamp(&self, point: Vector) -> Vector {
        point.max(self.min).min(self.max)
    }

    #[inline]
    pub fn around(center: Vector, half_size: Vector) -> Self {
        Self { min: center - half_size, max: center + half_size }
    }

    pub fn from_fx(aabb: FxAabb) -> Self {
        Self { min: Vector::from_fx(aabb.min), max: Vector::from_fx(aabb.max) }
    }

    pub fn to_fx(self) -> FxAabb {
        FxAabb { min: self.min.to_fx_point(), max: self.max.to_fx_point() }
    }

    #[inline]
    pub fn center(&self) -> Vector {
        self.min + self.half_size()
    }

    /// Halved first, since the full size of a box across the world does not fit.
    #[inline]
    pub fn half_size(&self) -> Vector {
        let half = |min: Real, max: Real| (max.to_bits().abs_diff(min.to_bits()) / 2) as i64;
        self.min.zip(self.max, |min, max| Real::from_bits(half(min, max)))
    }

    /// The area of three faces, in a unit that keeps any box in range. The chance that a search meets
    /// the box grows with it, so this is a tree's measure of cost.
    #[inline]
    pub fn area(&self) -> i128 {
        let edge =
            |min: Real, max: Real| i128::from((max.to_bits() >> 16) - (min.to_bits() >> 16) + 1);
        let (x, y, z) = (
            edge(self.min.x, self.max.x),
            edge(self.min.y, self.max.y),
            edge(self.min.z, self.max.z),
        );
        x * y + y * z + z * x
    }

    /// For a positive factor.
    #[inline]
    pub fn scale(&self, factor: Real) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// From a point to the corner that is farthest from it, without signs.
    pub fn farthest_from(&self, point: Vector) -> Vector {
        (self.min - point).abs().max((self.max - point).abs())
    }

    #[inline]
    pub fn expand(&self, margin: Real) -> Self {
        Self { min: self.min - Vector::splat(margin), max: self.max + Vector::splat(margin) }
    }

    /// The box around all places that this one passes when it moves by `travel`.
    #[inline]
    pub fn sweep(&self, travel: Vector) -> Self {
        Self { min: self.min + travel.min(Vector::ZERO), max: self.max + travel.max(Vector::ZERO) }
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        all_at_most(self.min, other.max) & all_at_most(other.min, self.max)
    }

    #[inline(always)]
    pub fn contains(&self, other: &Self) -> bool {
        all_at_most(self.min, other.min) & all_at_most(other.max, self.max)
    }
}

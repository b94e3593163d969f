//! The public axis-aligned box.

use serde::{Deserialize, Serialize};

use super::FxVec3;
use crate::fx;

/// An axis-aligned box that includes its boundary. Its operations are exact unless they say so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FxAabb {
    /// The corner with the least coordinates.
    pub min: FxVec3,
    /// The corner with the greatest coordinates.
    pub max: FxVec3,
}

impl FxAabb {
    /// The box between two opposite corners, given in any order.
    pub fn new(corner: FxVec3, opposite: FxVec3) -> Self {
        Self { min: corner.min(opposite), max: corner.max(opposite) }
    }

    /// The least box around some points, or `None` if there are none.
    pub fn from_points(points: impl IntoIterator<Item = FxVec3>) -> Option<Self> {
        points.into_iter().map(|point| Self::new(point, point)).reduce(Self::union)
    }

    /// The middle, within ½ ulp.
    pub fn center(self) -> FxVec3 {
        self.min.lerp(self.max, fx!(0.5))
    }

    /// The full edge lengths.
    pub fn size(self) -> FxVec3 {
        self.max - self.min
    }

    /// The least box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box that both share, if they overlap or touch.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        (min.min(max) == min).then_some(Self { min, max })
    }

    /// Whether the boxes overlap or touch.
    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    /// The point of the box that is nearest to `point`.
    pub fn closest_point(self, point: FxVec3) -> FxVec3 {
        point.max(self.min).min(self.max)
    }

    /// Whether a point is inside or on the boundary.
    pub fn contains(self, point: FxVec3) -> bool {
        self.closest_point(point) == point
    }
}

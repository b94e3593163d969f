//! The children of compounds, as users describe them.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::Shape;
use crate::codec::asset_id::MaterialId;
use crate::math::{FxPose, FxQuat, FxVec3};

/// The game's own number for a child of a compound, such as an entity's id. It stays the same while
/// other children come and go. Within nested compounds, the outermost child's key is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChildKey(pub u64);

impl From<u64> for ChildKey {
    fn from(key: u64) -> Self {
        Self(key)
    }
}

impl fmt::Display for ChildKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "child {}", self.0)
    }
}

/// One shape within a [compound](Shape::compound).
///
/// ```
/// use lockframe::prelude::*;
/// let handle = Child::new(1, Shape::cylinder(fx!(0.02), fx!(0.6)));
/// let head = Child::new(2, Shape::cuboid(fx3!(0.2, 0.1, 0.1))).position(fx3!(0, 0.35, 0));
/// let hammer = Shape::compound([handle, head]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[must_use]
pub struct Child {
    /// What events call it. No other child of its compound may have the same.
    pub key: ChildKey,
    /// Its shape.
    pub shape: Shape,
    /// Where it lies in the compound.
    pub pose: FxPose,
    /// Its material. Without one, it has that of what it lies in.
    pub material: Option<MaterialId>,
}

impl Child {
    /// A child at the compound's origin.
    pub fn new(key: impl Into<ChildKey>, shape: Shape) -> Self {
        Self { key: key.into(), shape, pose: FxPose::IDENTITY, material: None }
    }

    /// Sets where its origin lies.
    pub fn position(self, position: FxVec3) -> Self {
        Self { pose: FxPose { position, ..self.pose }, ..self }
    }

    /// Sets its orientation. The quaternion may have any length but zero.
    pub fn rotation(self, rotation: FxQuat) -> Self {
        Self { pose: FxPose { rotation, ..self.pose }, ..self }
    }

    /// Sets its material.
    pub fn material(self, material: impl Into<Option<MaterialId>>) -> Self {
        Self { material: material.into(), ..self }
    }
}

//! The public rigid transform.

use core::ops::Mul;

use serde::{Deserialize, Serialize};

use super::{Fx, FxQuat, FxVec3};

/// A place and an orientation: the transform that rotates a local point and then moves it.
///
/// Errors are those of [`FxQuat`]'s operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FxPose {
    /// Where the local origin lies.
    pub position: FxVec3,
    /// How the local axes are turned.
    pub rotation: FxQuat,
}

impl FxPose {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self::new(FxVec3::ZERO, FxQuat::IDENTITY);

    /// A pose from its parts.
    pub const fn new(position: FxVec3, rotation: FxQuat) -> Self {
        Self { position, rotation }
    }

    /// A local point in the outer space.
    pub fn transform_point(self, local: FxVec3) -> FxVec3 {
        self.position + self.rotation * local
    }

    /// A point of the outer space in the local one.
    pub fn inverse_transform_point(self, point: FxVec3) -> FxVec3 {
        self.rotation.inverse() * (point - self.position)
    }

    /// The transform that undoes this one.
    pub fn inverse(self) -> Self {
        Self::new(self.inverse_transform_point(FxVec3::ZERO), self.rotation.inverse())
    }

    /// The pose a fraction `t` of the way to `to`. `t` is clamped to 0..=1.
    pub fn lerp(self, to: Self, t: Fx) -> Self {
        let t = t.clamp(Fx::ZERO, Fx::ONE);
        Self::new(self.position.lerp(to.position, t), self.rotation.slerp(to.rotation, t))
    }
}

/// The transform that applies the right operand first.
impl Mul for FxPose {
    type Output = Self;
    fn mul(self, first: Self) -> Self {
        Self::new(self.transform_point(first.position), self.rotation * first.rotation)
    }
}

//! Vectors, rotations and poses.

#![expect(
    clippy::should_implement_trait,
    reason = "the other languages get methods, and no traits"
)]

use bytemuck::{Pod, Zeroable};
use lockframe::prelude as lf;

use crate::Fx;

/// A vector or a point. Y is up, and the axes are right-handed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct FxVec3 {
    /// To the right.
    pub x: Fx,
    /// Up.
    pub y: Fx,
    /// Towards the viewer.
    pub z: Fx,
}

impl FxVec3 {
    pub(crate) const ZERO: Self = Self { x: Fx::ZERO, y: Fx::ZERO, z: Fx::ZERO };

    /// The sum.
    pub fn add(self, other: Self) -> Self {
        (self.lf() + other.lf()).into()
    }

    /// The difference.
    pub fn sub(self, other: Self) -> Self {
        (self.lf() - other.lf()).into()
    }

    /// The product with a number.
    pub fn scale(self, factor: Fx) -> Self {
        (self.lf() * factor).into()
    }

    /// The dot product, which is rounded once.
    pub fn dot(self, other: Self) -> Fx {
        self.lf().dot(other.lf())
    }

    /// The cross product.
    pub fn cross(self, other: Self) -> Self {
        self.lf().cross(other.lf()).into()
    }

    /// The length.
    pub fn length(self) -> Fx {
        self.lf().length()
    }

    /// The unit vector along it. The zero vector stays.
    pub fn normalize(self) -> Self {
        self.lf().normalize_or_zero().into()
    }

    /// The same direction, at no more than a length.
    pub fn clamp_length(self, max: Fx) -> Self {
        self.lf().clamp_length(max).into()
    }

    /// The point a fraction of the way to another.
    pub fn lerp(self, to: Self, fraction: Fx) -> Self {
        self.lf().lerp(to.lf(), fraction).into()
    }

    pub(crate) fn lf(self) -> lf::FxVec3 {
        lf::FxVec3::new(self.x, self.y, self.z)
    }
}

impl From<lf::FxVec3> for FxVec3 {
    fn from(lf::FxVec3 { x, y, z }: lf::FxVec3) -> Self {
        Self { x, y, z }
    }
}

/// A rotation, as a quaternion of any length but zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct FxQuat {
    /// The axis's X, times the sine of half the angle.
    pub x: Fx,
    /// The axis's Y, times the sine of half the angle.
    pub y: Fx,
    /// The axis's Z, times the sine of half the angle.
    pub z: Fx,
    /// The cosine of half the angle.
    pub w: Fx,
}

impl FxQuat {
    /// No rotation.
    pub fn identity() -> Self {
        lf::FxQuat::IDENTITY.into()
    }

    /// A right-handed turn about an axis of any length.
    pub fn from_axis_angle(axis: FxVec3, radians: Fx) -> Self {
        lf::FxQuat::from_axis_angle(axis.lf(), radians).into()
    }

    /// A roll about Z, then a pitch about X, then a yaw about Y, in radians.
    pub fn from_euler(yaw: Fx, pitch: Fx, roll: Fx) -> Self {
        lf::FxQuat::from_euler(yaw, pitch, roll).into()
    }

    /// The rotation that points −Z from an eye at a target.
    pub fn look_at(eye: FxVec3, target: FxVec3, up: FxVec3) -> Self {
        lf::FxQuat::look_at(eye.lf(), target.lf(), up.lf()).into()
    }

    /// The rotation that applies another one first.
    pub fn mul(self, first: Self) -> Self {
        (self.lf() * first.lf()).into()
    }

    /// The opposite rotation.
    pub fn inverse(self) -> Self {
        self.lf().inverse().into()
    }

    /// A vector, turned.
    pub fn rotate(self, vector: FxVec3) -> FxVec3 {
        (self.lf() * vector.lf()).into()
    }

    /// The rotation a fraction of the shortest way to another, from 0 to 1.
    pub fn slerp(self, to: Self, fraction: Fx) -> Self {
        self.lf().slerp(to.lf(), fraction).into()
    }

    pub(crate) fn lf(self) -> lf::FxQuat {
        lf::FxQuat::from_xyzw(self.x, self.y, self.z, self.w)
    }
}

impl From<lf::FxQuat> for FxQuat {
    fn from(lf::FxQuat { x, y, z, w }: lf::FxQuat) -> Self {
        Self { x, y, z, w }
    }
}

/// A place and an orientation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct FxPose {
    /// Where the local origin lies.
    pub position: FxVec3,
    /// How the local axes are turned.
    pub rotation: FxQuat,
}

impl Default for FxPose {
    /// At the origin, and not turned.
    fn default() -> Self {
        lf::FxPose::IDENTITY.into()
    }
}

impl FxPose {
    pub(crate) fn lf(self) -> lf::FxPose {
        lf::FxPose::new(self.position.lf(), self.rotation.lf())
    }
}

impl From<lf::FxPose> for FxPose {
    fn from(pose: lf::FxPose) -> Self {
        Self { position: pose.position.into(), rotation: pose.rotation.into() }
    }
}

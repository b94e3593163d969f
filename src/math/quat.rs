//! The public rotation.

use core::fmt;
use core::ops::Mul;

use serde::{Deserialize, Serialize};

use super::precise::{Real, Rotation, Vector};
use super::{Fx, FxVec3};

/// A rotation, as a quaternion.
///
/// Only its direction matters: every operation normalises its operands first, so a chain of
/// products never drifts in length, and the zero quaternion acts as the identity. Each component
/// of a resulting quaternion is within 1 ulp.
///
/// ```
/// use lockframe::prelude::*;
/// let quarter_turn = FxQuat::from_axis_angle(FxVec3::Z, Fx::FRAC_PI_2);
/// assert!((quarter_turn * FxVec3::X).distance(FxVec3::Y) < fx!(0.0001));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    pub const IDENTITY: Self = Self::from_xyzw(Fx::ZERO, Fx::ZERO, Fx::ZERO, Fx::ONE);

    /// A quaternion from its components.
    pub const fn from_xyzw(x: Fx, y: Fx, z: Fx, w: Fx) -> Self {
        Self { x, y, z, w }
    }

    /// The components, `w` last.
    pub const fn to_array(self) -> [Fx; 4] {
        [self.x, self.y, self.z, self.w]
    }

    /// A right-handed turn about an axis of any length. A zero axis gives the identity.
    pub fn from_axis_angle(axis: FxVec3, radians: Fx) -> Self {
        Rotation::about(axis, Real::sin_cos_of_half(radians))
            .map_or(Self::IDENTITY, Rotation::to_fx)
    }

    /// The shortest turn from one direction to another. A zero vector gives the identity.
    pub fn from_rotation_arc(from: FxVec3, to: FxVec3) -> Self {
        let (Some(from), Some(to)) = (Vector::direction_of(from), Vector::direction_of(to)) else {
            return Self::IDENTITY;
        };
        // The half-way vector makes half the angle with `from`, which is what a quaternion holds.
        let halfway = (from + to).try_normalize().unwrap_or_else(|| from.perpendicular());
        Rotation { axis: from.cross(halfway), w: from.dot(halfway) }.to_fx()
    }

    /// The unit axis and the angle, from 0 to π, each within 1 ulp. The identity's axis is X.
    pub fn to_axis_angle(self) -> (FxVec3, Fx) {
        let rotation = self.precise().nearest_to(Rotation::IDENTITY);
        let axis = rotation.axis.try_normalize().unwrap_or(Vector::X);
        (axis.to_fx(), (half_angle(rotation) * 2).to_fx())
    }

    /// The unit quaternion of this rotation. Only the zero quaternion gives `None`.
    pub fn try_normalize(self) -> Option<Self> {
        Rotation::from_fx(self).map(Rotation::to_fx)
    }

    /// The opposite rotation. Exact.
    pub fn inverse(self) -> Self {
        let axis = -FxVec3::new(self.x, self.y, self.z);
        Self::from_xyzw(axis.x, axis.y, axis.z, self.w)
    }

    /// The angle of the shortest turn to `other`, from 0 to π, within 1 ulp.
    pub fn angle_between(self, other: Self) -> Fx {
        (half_angle(self.turn_to(other)) * 2).to_fx()
    }

    /// Turns a fraction `t` of the shortest way to `to`, at a steady rate. `t` is clamped to 0..=1.
    pub fn slerp(self, to: Self, t: Fx) -> Self {
        let turn = self.turn_to(to);
        self.turned_by(turn, half_angle(turn) * 2 * Real::from_fx(t.clamp(Fx::ZERO, Fx::ONE)))
    }

    /// Turns by at most `max_radians` of the shortest way to `to`. It arrives at `to` exactly.
    pub fn rotate_towards(self, to: Self, max_radians: Fx) -> Self {
        let (turn, most) = (self.turn_to(to), Real::from_fx(max_radians.clamp(Fx::ZERO, Fx::TAU)));
        if half_angle(turn) * 2 <= most { to } else { self.turned_by(turn, most) }
    }

    /// Turns by an angle about the axis of `turn`.
    fn turned_by(self, turn: Rotation, angle: Real) -> Self {
        let axis = turn.axis.try_normalize().unwrap_or(Vector::X);
        (self.precise() * Rotation::from_scaled_axis(axis * angle)).to_fx()
    }

    fn turn_to(self, other: Self) -> Rotation {
        (self.precise().inverse() * other.precise()).nearest_to(Rotation::IDENTITY)
    }

    pub(crate) fn precise(self) -> Rotation {
        Rotation::from_fx(self).unwrap_or(Rotation::IDENTITY)
    }
}

fn half_angle(rotation: Rotation) -> Real {
    Real::atan2(rotation.axis.length().to_bits(), rotation.w.to_bits())
}

impl Default for FxQuat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl fmt::Display for FxQuat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::vec3::write_list(f, &self.to_array())
    }
}

/// The rotation that applies the right operand first.
impl Mul for FxQuat {
    type Output = Self;
    fn mul(self, first: Self) -> Self {
        (self.precise() * first.precise()).to_fx()
    }
}

/// Rotates a vector. Each component is within 1 ulp plus 2e-9 of the vector's length.
impl Mul<FxVec3> for FxQuat {
    type Output = FxVec3;
    fn mul(self, vector: FxVec3) -> FxVec3 {
        self.precise().to_matrix().apply_fx(vector)
    }
}

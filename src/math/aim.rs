//! Rotations as game code states them: by Euler angles, or by where to look. Forward is −Z.

use super::lattice::Lattice;
use super::precise::{Matrix, Real, Rotation, Vector, real};
use super::{Fx, FxQuat, FxVec3};

/// So near to straight up or down, yaw and roll differ only by rounding.
const AT_POLE: Real = real!(0.00003);

impl FxQuat {
    /// A `roll` about Z, then a `pitch` about X, then a `yaw` about Y, all in radians about the world's axes.
    pub fn from_euler(yaw: Fx, pitch: Fx, roll: Fx) -> Self {
        let about =
            |axis, angle| Rotation::about(axis, Real::sin_cos_of_half(angle)).unwrap_or_default();
        (about(FxVec3::Y, yaw) * about(FxVec3::X, pitch) * about(FxVec3::Z, roll)).to_fx()
    }

    /// The yaw, pitch and roll for [`from_euler`](Self::from_euler), which give this rotation within 8 ulp of
    /// angle. The pitch is within ±π/2, and the others within ±π. Straight up or down, the roll is 0.
    pub fn to_euler(self) -> (Fx, Fx, Fx) {
        let Rotation { axis: Vector { x, y, z }, w } = self.precise();
        let polar = |cos: Real, sin: Real| {
            (Vector::new(cos, sin, Real::ZERO).length(), Real::atan2(sin.to_bits(), cos.to_bits()))
        };
        // The lengths are cos ± sin of half the pitch, and the angles are half of yaw ∓ roll.
        let ((rise, difference), (fall, sum)) = (polar(w + x, y - z), polar(w - x, y + z));
        let pitch = Real::atan2(rise.to_bits(), fall.to_bits()) * 2 - Real::FRAC_PI_2;
        let sum = if fall < AT_POLE { difference } else { sum };
        let difference = if rise < AT_POLE { sum } else { difference };
        let within_a_turn = |angle: Real| angle.turned_towards(Real::ZERO).to_fx();
        (within_a_turn(sum + difference), pitch.to_fx(), within_a_turn(sum - difference))
    }

    /// The rotation that points −Z from `eye` to `target`, with Y as near to `up` as can be.
    ///
    /// If `up` is zero or along that line, it is the shortest such turn. Equal points give the identity.
    pub fn look_at(eye: FxVec3, target: FxVec3, up: FxVec3) -> Self {
        let back = eye - target;
        // The cross product is exact, so that a look almost along `up` keeps its heading.
        let right = Lattice::new(up).cross(Lattice::new(back)).direction();
        match (right, Vector::direction_of(back)) {
            (Some(right), Some(back)) => {
                Rotation::from_matrix(&Matrix::from_columns([right, back.cross(right), back]))
                    .to_fx()
            }
            _ => Self::from_rotation_arc(FxVec3::Z, back),
        }
    }
}

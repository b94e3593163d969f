//! The supported range of a frame's quantities.

use crate::fx;
use crate::math::precise::{Real, Vector, real};
use crate::math::{Fx, Range};

pub(crate) const POSITION: Range = Range::new("a position's coordinate (m)", fx!(-2e9), fx!(2e9));
pub(crate) const MASS: Range = Range::new("the mass (kg)", fx!(0.001), fx!(1e9));
pub(crate) const DENSITY: Range = Range::new("the density (kg/m³)", Fx::DELTA, fx!(1e9));
pub(crate) const DAMPING: Range = Range::new("the damping (1/s)", Fx::ZERO, fx!(1e6));
pub(crate) const SCALE: Range = Range::new("the scale", fx!(0.001), fx!(1000));
pub(crate) const CENTER_OF_MASS: Range =
    Range::new("a coordinate of the centre of mass (m)", fx!(-20000), fx!(20000));
pub(crate) const GYRATION_RADIUS: Range =
    Range::new("a radius of gyration (m)", Fx::DELTA, fx!(350));
pub(crate) const GRAVITY_FACTOR: Range = Range::new("the gravity factor", fx!(-1000), fx!(1000));
pub(crate) const SPEED_CAP: Range = Range::new("the speed cap (m/s)", Fx::ZERO, fx!(500));
pub(crate) const SPIN_CAP: Range =
    Range::new("the angular speed cap (rad/s)", Fx::ZERO, fx!(50000));
pub(crate) const PLANAR_TOLERANCE: Range =
    Range::new("the planar tolerance (m)", Fx::DELTA, POSITION.max);
pub(crate) const SURFACE_VELOCITY: Range =
    Range::new("a component of the surface velocity (m/s)", fx!(-250), fx!(250));
pub(crate) const PARENT_OFFSET: Range =
    Range::new("a coordinate relative to the parent (m)", fx!(-1e6), fx!(1e6));
pub(crate) const ANCHOR: Range =
    Range::new("a coordinate of an anchor, from its body (m)", fx!(-20000), fx!(20000));
pub(crate) const JOINT_TRAVEL: Range = Range { quantity: "a joint's position (m)", ..ANCHOR };
pub(crate) const JOINT_LENGTH: Range = Range::new("a joint's length (m)", Fx::ZERO, ANCHOR.max);
pub(crate) const JOINT_ANGLE: Range =
    Range::new("a joint's angle (rad)", fx!(-3.1416), fx!(3.1416));
pub(crate) const JOINT_TURNS: Range = Range::new("a joint's angle (rad)", fx!(-20000), fx!(20000));
pub(crate) const SWING_LIMIT: Range =
    Range::new("the swing limit (rad)", Fx::ZERO, JOINT_ANGLE.max);
pub(crate) const JOINT_FORCE: Range =
    Range::new("a joint's force or torque (N, N·m)", Fx::ZERO, Fx::MAX);
pub(crate) const MOTOR_VELOCITY: Range =
    Range::new("the motor's velocity (m/s, rad/s)", fx!(-50000), fx!(50000));
pub(crate) const SERVO_SPEED: Range =
    Range::new("the servo's speed (m/s, rad/s)", Fx::ZERO, MOTOR_VELOCITY.max);
pub(crate) const SPRING: [Range; 2] = [
    Range::new("the spring's stiffness", Fx::ZERO, Fx::MAX),
    Range::new("the spring's damping", Fx::ZERO, Fx::MAX),
];
pub(crate) const TUNED_SPRING: [Range; 2] = [
    Range::new("the spring's frequency (Hz)", Fx::ZERO, fx!(1000)),
    Range::new("the spring's damping ratio", Fx::ZERO, fx!(1000)),
];
pub(crate) const GEAR_RATIO: Range = Range::new("the gear's ratio", fx!(-50000), fx!(50000));
pub(crate) const BOUNCE_THRESHOLD: Range =
    Range::new("the bounce threshold (m/s)", Fx::ZERO, SPEED_CAP.max);
pub(crate) const GRAVITY: Range =
    Range::new("a component of gravity (m/s²)", fx!(-10000), fx!(10000));
pub(crate) const TICK_RATE: Range = Range::new("the tick rate (Hz)", fx!(10), fx!(240));
pub(crate) const SUB_STEPS: Range = Range::new("the number of sub-steps", fx!(1), fx!(64));

/// How far a body's origin may lie from the world's along each axis, in metres.
pub(crate) const WORLD_EDGE: Real = Real::from_fx(POSITION.max);
/// Metres a second, of a body and of its farthest point about its centre of mass.
pub(crate) const MAX_SPEED: Real = real!(500);
/// Enough to turn the greatest speed round.
pub(crate) const MAX_SPEED_CHANGE: Real = real!(1000);
/// Metres a second squared: the greatest change of speed within the shortest tick.
pub(crate) const MAX_ACCELERATION: Real = real!(240000);
/// How far from the centre of mass a force or an impulse may act, in metres.
pub(crate) const MAX_LEVER: Real = real!(1000);

/// Clamps vectors, and remembers whether it had to.
#[derive(Default)]
pub(crate) struct Limiter {
    pub has_clamped: bool,
}

impl Limiter {
    /// Shortens a vector of any size to `limit`.
    #[inline]
    pub fn clamp(&mut self, vector: Vector, limit: Real) -> Vector {
        if vector.is_within(limit.half())
            || (vector.is_within(limit) && !vector.is_longer_than(limit))
        {
            return vector;
        }
        let clamped = vector.map(Real::half).try_normalize().unwrap_or_default() * limit;
        // Rounding can leave a clamped vector a hair too long, which is no new excess.
        if vector.is_within(limit * 2) && !(vector - clamped).is_longer_than(limit / 16_000_000) {
            return vector;
        }
        self.has_clamped = true;
        clamped
    }

    /// Clamps an angular velocity, so that a point at `reach` keeps to the speed limit.
    #[inline]
    pub fn clamp_spin(&mut self, angular: Vector, reach: Real) -> Vector {
        // Most checks end here, without a division.
        let is_slow =
            angular.is_within(real!(100000)) && angular.length_bound() * reach <= MAX_SPEED;
        if is_slow { angular } else { self.clamp(angular, MAX_SPEED / reach) }
    }
}

//! Cylinders that rock on a rim. The point of contact then runs along the rim many times faster than
//! the body turns. Taken at the start of the tick it would lag, and so drive the rocking. It is taken
//! with the axis tilted ahead instead.

use super::actors::Actor;
use super::clock::Clock;
use crate::frame::Manifold;
use crate::frame::Pose;
use crate::geometry::Collider;
use crate::math::narrow::{DISTANCE, LEVER, Narrow, Narrow3};
use crate::math::precise::{Real, Rotation, Vector, real};

/// The part of a tick to look ahead. A half would keep a rocking up, and more lets it die down.
const AHEAD: Real = real!(0.75);
/// In radians. A greater tilt could miss the point that is deepest now.
const MAX_TILT: Real = real!(0.02);

/// Whether one point bore all its load.
#[inline]
pub(super) fn may_rock(manifold: &Manifold) -> bool {
    manifold.loaded_points() == 1
}

impl Actor {
    /// The rotation vector by which its contacts are taken ahead. A lopsided body has its `lead` instead.
    #[inline]
    pub fn tilt(&self, collider: &Collider, clock: &Clock) -> Vector {
        if !collider.is_cylinder() || collider.is_lopsided() || self.is_whirling {
            return Vector::ZERO;
        }
        let spin = self.motion.angular_velocity.reject_from(self.rotation.column(1));
        let tilt = spin * (AHEAD / clock.tick_rate);
        if tilt.is_longer_than(MAX_TILT) { tilt * (MAX_TILT / tilt.length()) } else { tilt }
    }

    #[inline]
    pub fn tilted(&self, tilt: Vector) -> Self {
        if tilt == Vector::ZERO {
            return *self;
        }
        let rotation = Rotation::from_scaled_axis(tilt) * self.pose.rotation;
        Self { pose: Pose { rotation, ..self.pose }, rotation: rotation.to_matrix(), ..*self }
    }
}

/// The separation at a lever of a manifold without the subject's and the other's tilts, which the solver will add again.
#[inline]
pub(super) fn gap_before(
    manifold: &Manifold,
    [subject, other]: [Vector; 2],
    lever: Narrow3<LEVER>,
    separation: Narrow<DISTANCE>,
) -> Narrow<DISTANCE> {
    let way = subject.cross(lever.get()) - other.cross(lever.get() + manifold.other_offset.get());
    Narrow::new(separation.get() - manifold.normal.get().dot(way))
}

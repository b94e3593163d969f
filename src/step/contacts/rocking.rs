//! Cylinders that rock on a rim. The point of contact then runs along the rim many times faster than
//! the body turns. Taken at the start of the tick it would lag, and so drive the rocking. It is taken
//! with the axis tilted ahead instead.

use crate::frame::{ChildContact, Manifold, Pose};
use crate::geometry::{Collider, FULL_LEAN};
use crate::math::narrow::Narrow;
use crate::math::precise::{Real, Rotation, Vector};
use crate::step::bodies::StepBody;
use crate::step::clock::Clock;
use crate::step::tuning::{MAX_ROCKING_TILT, ROCKING_LOOKAHEAD};

/// Whether a pair has a cylinder, and one point bore all the load of one of its `old` manifolds.
#[inline]
pub(super) fn may_rock(colliders: [&Collider; 2], old: &[Manifold]) -> bool {
    colliders.iter().any(|collider| collider.is_cylinder())
        && old.iter().any(|manifold| manifold.loaded_points() == 1)
}

/// The rotation vector by which a body's contacts are taken ahead. A lopsided body has its
/// `lever_lead` instead.
#[inline]
pub(super) fn tilt(body: &StepBody, collider: &Collider, clock: &Clock) -> Vector {
    if !collider.is_cylinder() || collider.is_lopsided() || body.rotates_fast {
        return Vector::ZERO;
    }
    let spin = body.motion.angular_velocity.reject_from(body.rotation.column(1));
    let tilt = spin * (ROCKING_LOOKAHEAD / clock.tick_rate);
    if tilt.is_longer_than(MAX_ROCKING_TILT) {
        tilt * (MAX_ROCKING_TILT / tilt.length())
    } else {
        tilt
    }
}

#[inline]
pub(super) fn tilted(body: &StepBody, tilt: Vector) -> StepBody {
    if tilt == Vector::ZERO {
        return *body;
    }
    let rotation = Rotation::from_scaled_axis(tilt) * body.pose.rotation;
    StepBody { pose: Pose { rotation, ..body.pose }, rotation: rotation.to_matrix(), ..*body }
}

/// Takes the subject's and the other body's tilts out of a pair's separations. The solver adds them again.
#[inline]
pub(super) fn untilt(
    manifolds: &mut [Manifold],
    children: &mut [ChildContact],
    [subject, other]: [Vector; 2],
) {
    let opening = |manifold: &Manifold, lever: Vector| {
        let way = subject.cross(lever) - other.cross(lever + manifold.other_offset.get());
        manifold.normal.get().dot(way)
    };
    for manifold in manifolds.iter_mut() {
        for index in 0..manifold.points().len() {
            let point = manifold.points[index];
            let separation = point.separation.get() - opening(manifold, point.lever.get());
            manifold.points[index].separation = Narrow::new(separation);
        }
    }
    for child in children {
        let manifold = &manifolds[usize::from(child.manifold)];
        child.separation =
            Narrow::new(child.separation.get() - opening(manifold, child.lever.get()));
    }
}

/// A small tilt towards the side on which a cap's points bore most load.
pub(super) fn lean(old: &[Manifold]) -> Vector {
    let Some(points) = old.iter().map(Manifold::points).find(|points| points.len() > 2) else {
        return Vector::ZERO;
    };
    let middle = points.iter().map(|point| point.lever.get()).sum::<Vector>() / points.len() as i32;
    let load: Real = points.iter().map(|point| point.impulse.get()).sum();
    let mut lean = Vector::ZERO;
    for point in points {
        let outward = (point.lever.get() - middle).try_normalize().unwrap_or_default();
        lean += outward * (point.impulse.get() / load);
    }
    lean * FULL_LEAN
}

//! The last line of defence against tunnelling. Contacts are found for the motion that a body has
//! at the start of a tick, they take its spin for a straight line, and they are soft. So a body that
//! is struck within the tick, whirled, or crushed by a far heavier one could be driven through a thin
//! wall. Its core, the middle of its thickest part, is stopped short of that.

use alloc::vec::Vec;

use super::actors::Actor;
use super::integrate::Outcome;
use crate::frame::{BodyId, Frame};
use crate::geometry::Collider;
use crate::geometry::contact::{Approach, ContactFinder};
use crate::math::precise::{Bounds, Matrix, Real, Rotation, Transform, Vector};

/// A unit normal, and the room along it.
type Plane = (Vector, Real);

/// Keeps a small ball at a dynamic body's core out of all that stands still.
#[inline]
pub(super) fn contain(
    frame: &Frame,
    finder: &mut ContactFinder,
    actor: &Actor,
    collider: &Collider,
    outcome: &mut Outcome,
) {
    // Any other body must sink deep before its centre is in danger, and then it counts as pressed.
    let (way, is_slender) =
        (outcome.travel[0].length_bound(), collider.reach > collider.inner_radius * 4);
    let is_fast =
        way > if is_slender { collider.inner_radius / 256 } else { collider.inner_radius.half() };
    if !(is_fast || outcome.is_pressed) || collider.is_empty() {
        return;
    }
    // A core beside the centre of mass is carried by the turn too.
    let lever = collider.core - collider.mass.center;
    let (lever, swing) = if lever == Vector::ZERO {
        (lever, lever)
    } else {
        let lever = &actor.rotation * lever;
        (lever, Rotation::from_scaled_axis(outcome.travel[1]).rotate(lever) - lever)
    };
    let core = Core {
        frame,
        id: actor.identity.id,
        center: actor.center() + lever,
        radius: collider.inner_radius / 4,
    };
    let (mut travel, mut velocity) = (outcome.travel[0] + swing, outcome.velocity[0]);
    core.hold_back(finder, &mut travel, &mut velocity);
    // A lock has the last word.
    let [travel, velocity] = [(outcome.travel[0], travel - swing), (outcome.velocity[0], velocity)]
        .map(|(wanted, allowed)| {
            wanted + actor.locks.restrict([allowed - wanted, Vector::ZERO])[0]
        });
    (outcome.travel[0], outcome.velocity[0]) = (travel, velocity);
}

struct Core<'a> {
    frame: &'a Frame,
    id: BodyId,
    center: Vector,
    radius: Real,
}

impl Core<'_> {
    /// Slides along what the ball already touches, and then stops at whatever is still in the way.
    /// A first stop keeps the velocity, for the next tick's contacts to turn into a bounce.
    fn hold_back(&self, finder: &mut ContactFinder, travel: &mut Vector, velocity: &mut Vector) {
        let (wanted, mut planes) = (*travel, self.planes(finder, *travel));
        for &(normal, _) in planes.iter().filter(|plane| plane.1 <= self.radius / 8) {
            *travel -= normal * normal.dot(*travel).min(Real::ZERO);
            *velocity -= normal * normal.dot(*velocity).min(Real::ZERO);
        }
        if *travel != wanted {
            planes = self.planes(finder, *travel);
        }
        let allowed = |&(normal, gap): &Plane| {
            let (room, closing) = (gap.max(Real::ZERO), -normal.dot(*travel));
            if closing > room + self.radius / 1024 { room / closing } else { Real::ONE }
        };
        *travel = *travel * planes.iter().map(allowed).min().unwrap_or(Real::ONE);
    }

    /// What the ball meets on its way, in order of creation.
    fn planes(&self, finder: &mut ContactFinder, travel: Vector) -> Vec<Plane> {
        let (frame, mut walls, mut planes) = (self.frame, Vec::<BodyId>::new(), Vec::new());
        let path = Bounds::around(self.center, Vector::splat(self.radius)).sweep(travel);
        // Whether a one-way body is in the way depends on where the whole body came from.
        let is_wall = |id: BodyId| {
            frame.lets_collide(self.id, id) && frame.state.skins.value(id.slot()).one_way.is_none()
        };
        if let Some(trees) = frame.trees_around(self.id.slot()) {
            trees.still.overlapping(&path, &mut |proxy| {
                walls.extend((!proxy.is_dynamic && is_wall(proxy.id)).then_some(proxy.id))
            });
        }
        walls.sort_unstable();
        for id in walls {
            let wall = frame.identity(id).ok().map(|identity| frame.collider_of(identity));
            let Some((wall, pose)) = wall.zip(frame.state.poses.get(id.slot())) else { continue };
            let transform = pose.transform();
            let placement = Transform {
                rotation: Matrix::IDENTITY,
                translation: transform.unapply(self.center),
            };
            let approach =
                Approach::new(placement, transform.rotation.unrotate(travel), Real::ZERO);
            for patch in finder.find(wall, &Collider::ball(self.radius), &approach) {
                // A centre that is inside already must stay free to leave.
                let outside = patch.points().iter().filter(|point| point.gap > -self.radius);
                planes.extend(outside.map(|point| (&transform.rotation * patch.normal, point.gap)));
            }
        }
        planes
    }
}

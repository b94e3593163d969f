//! The last line of defence against tunnelling. Contacts are found for the motion that a body has
//! at the start of a tick, they are straight, and they are soft. So a body that is struck within the
//! tick, swept round by a paddle, or crushed by a far heavier one could be driven through a thin
//! wall. Its *core*, a small ball in its thickest part, is stopped short of that.

use super::actors::{Actor, ActorId, Cast};
use super::integrate::{Outcome, keep_in_bounds};
use crate::frame::Contacts;
use crate::frame::WORLD_EDGE;
use crate::frame::{BodyId, Frame, Proxy};
use crate::frame::{Identity, Pose};
use crate::geometry::contact::{Approach, ContactFinder};
use crate::geometry::{Collider, Few};
use crate::math::precise::{Bounds, Matrix, Real, Rotation, Transform, Vector, real};

/// A wall's turn is followed in pieces of about this angle, in radians.
const PIECE: Real = real!(0.1);
const MAX_PIECES: i32 = 32;

/// A unit normal, and the room along it.
type Plane = (Vector, Real);

/// What a core may meet.
#[derive(Clone, Copy)]
pub(super) struct Scenery<'a> {
    pub frame: &'a Frame,
    pub cast: &'a Cast,
    pub contacts: &'a Contacts,
}

/// Keeps a dynamic body's core out of all that stands still.
#[inline]
pub(super) fn contain(
    scenery: Scenery<'_>,
    finder: &mut ContactFinder,
    id: ActorId,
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
    let (core, actor) = (Core::of(scenery, id), &scenery.cast[id]);
    let lever = core.center - actor.center();
    let swing = if lever == Vector::ZERO {
        lever
    } else {
        Rotation::from_scaled_axis(outcome.travel[1]).rotate(lever) - lever
    };
    let (mut travel, mut velocity) = (outcome.travel[0] + swing, outcome.velocity[0]);
    core.hold_back(finder, &mut travel, &mut velocity);
    outcome.travel[0] += actor.unlocked(travel - swing - outcome.travel[0]);
    outcome.velocity[0] += actor.unlocked(velocity - outcome.velocity[0]);
}

/// Keeps the cores of `struck` bodies out of those that move or sleep, once all have moved. A body
/// that is held back keeps its velocity, for the next tick's contact to deal with.
pub(super) fn contain_among_movers(
    frame: &mut Frame,
    cast: &Cast,
    contacts: &Contacts,
    finder: &mut ContactFinder,
    struck: &mut [ActorId],
) {
    struck.sort_unstable();
    let corrected: Few<_> = struck
        .iter()
        .filter_map(|&id| {
            Some((
                id,
                Core::of(Scenery { frame, cast, contacts }, id).corrected_pose(finder, struck)?,
            ))
        })
        .collect();
    for (id, pose) in corrected {
        frame.state.poses.set(cast.role(id).id.slot(), pose);
        frame.caches.disturbed.set(cast.role(id).id.slot(), ());
        keep_in_bounds(frame, &cast[id].identity, &pose);
    }
}

impl Actor {
    fn unlocked(&self, change: Vector) -> Vector {
        self.locks.restrict([change, Vector::ZERO])[0]
    }
}

struct Core<'a> {
    frame: &'a Frame,
    cast: &'a Cast,
    contacts: &'a Contacts,
    id: ActorId,
    collider: &'a Collider,
    /// At the start of the tick.
    center: Vector,
    radius: Real,
}

impl<'a> Core<'a> {
    fn of(Scenery { frame, cast, contacts }: Scenery<'a>, id: ActorId) -> Self {
        let (actor, collider) = (&cast[id], frame.collider_at(cast[id].collider));
        let center = if collider.core == collider.mass.center {
            actor.center()
        } else {
            actor.transform().apply(collider.core)
        };
        Self { frame, cast, contacts, id, collider, center, radius: collider.inner_radius / 4 }
    }

    /// The bodies near a straight way that the body collides with, in order of creation.
    fn walls(&self, travel: Vector, are_moving: bool) -> Few<&'a Identity> {
        let (frame, role, mut walls) = (self.frame, self.cast.role(self.id), Few::<BodyId>::new());
        let path = Bounds::around(self.center, Vector::splat(self.radius)).sweep(travel);
        frame.neighbors(role.id.slot(), &path, are_moving, &mut |Proxy { id, is_dynamic }| {
            let is_moving = is_dynamic || (are_moving && frame.state.motions.contains(id.slot()));
            walls.extend((is_moving == are_moving && id != role.id).then_some(id));
        });
        walls.sort_unstable();
        let share_the_map = |wall: &Identity| {
            let is_on_map = |map: Bounds| {
                !role.is_off_map
                    && frame
                        .body(wall.id)
                        .is_ok_and(|wall| map.overlaps(&Bounds::from_fx(wall.aabb())))
            };
            frame.state.surfaces.contains(wall.id.slot()) || self.cast.map.is_none_or(is_on_map)
        };
        // A one-way body is in the way of those that it holds.
        let is_solid = |&id: &BodyId| {
            frame.lets_collide(role.id, id)
                && ([id, role.id]
                    .iter()
                    .all(|id| frame.state.contact_modifiers.value(id.slot()).one_way.is_none())
                    || self.contacts.find(role.id, id).is_some_and(|pair| pair.manifolds > 0))
        };
        walls
            .into_iter()
            .filter(is_solid)
            .filter_map(|id| frame.identity(id).ok())
            .filter(|wall| share_the_map(wall))
            .collect()
    }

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
        let allowed = |&(normal, separation): &Plane| {
            let (room, closing) = (separation.max(Real::ZERO), -normal.dot(*travel));
            if closing > room + self.radius / 1024 { room / closing } else { Real::ONE }
        };
        *travel = *travel * planes.iter().map(allowed).min().unwrap_or(Real::ONE);
    }

    /// What the ball meets of the still bodies on its way.
    fn planes(&self, finder: &mut ContactFinder, travel: Vector) -> Few<Plane> {
        let mut planes = Few::new();
        for identity in self.walls(travel, false) {
            let (wall, transform) = self.frame.placed_near(identity, self.center);
            let approach = Approach::new(
                at(transform.unapply(self.center)),
                transform.rotation.unrotate(travel),
                Real::ZERO,
            );
            for patch in finder.find(wall, &Collider::ball(self.radius), &approach) {
                // A centre that is inside already must stay free to leave.
                let outside = patch.points().iter().filter(|point| point.separation > -self.radius);
                planes.extend(
                    outside.map(|point| (&transform.rotation * patch.normal, point.separation)),
                );
            }
        }
        planes
    }

    /// Where the body must be put, if its core has gone into or through one that moves or sleeps.
    fn corrected_pose(&self, finder: &mut ContactFinder, struck: &[ActorId]) -> Option<Pose> {
        let (frame, actor) = (self.frame, &self.cast[self.id]);
        let pose = frame.state.poses.value(actor.identity.id.slot());
        let wanted = pose.transform().apply(self.collider.core) - self.center;
        // Of two struck bodies the smaller gives way, or they would change places.
        let prevails = |wall: &&Identity| {
            let is_struck =
                self.cast.find(wall.id).is_some_and(|id| struck.binary_search(&id).is_ok());
            !is_struck
                || (frame.collider_of(wall).reach, wall.id)
                    > (self.collider.reach, actor.identity.id)
        };
        let mut walls = self.walls(wanted, true);
        // The heaviest wall has the last word, or a pebble ahead could set the body back through it.
        walls.sort_by_key(|wall| {
            frame
                .derived
                .masses
                .get(wall.id.slot())
                .map_or((true, Real::ZERO), |&mass| (false, mass))
        });
        let mut travel = walls
            .into_iter()
            .filter(prevails)
            .fold(wanted, |travel, wall| self.way_past(finder, wall, travel).unwrap_or(travel));
        if travel == wanted {
            return None;
        }
        self.hold_back(finder, &mut travel, &mut { Vector::ZERO });
        let position = (pose.position + actor.unlocked(travel - wanted))
            .map(|c| c.clamp(-WORLD_EDGE, WORLD_EDGE));
        Some(Pose { position, ..pose })
    }

    /// The way that leaves the core on the side of a wall from which it came, if `travel` does not.
    fn way_past(
        &self,
        finder: &mut ContactFinder,
        identity: &Identity,
        travel: Vector,
    ) -> Option<Vector> {
        let (wall, end) =
            (self.frame.collider_of(identity), self.frame.state.poses.value(identity.id.slot()));
        let start = self.cast.find(identity.id).map_or(end, |id| self.cast[id].pose);
        let [from, to] = [start, end].map(|pose| pose.transform().apply(wall.mass.center));
        let turn = (end.rotation * start.rotation.inverse()).to_scaled_axis();
        let pieces = (1..MAX_PIECES)
            .find(|&pieces| turn.length_bound() <= PIECE * pieces)
            .unwrap_or(MAX_PIECES);
        let as_seen = |piece: i32| {
            let rotation = Rotation::from_scaled_axis(turn * piece / pieces) * start.rotation;
            rotation.inverse().rotate(self.center - from + (travel - (to - from)) * piece / pieces)
                + wall.mass.center
        };
        let (normal, stop) = (0..pieces).find_map(|piece| {
            let (here, there) = (as_seen(piece), as_seen(piece + 1));
            let touches = finder.probe(
                wall,
                &Collider::ball(self.radius),
                &Approach::cast(at(here), there - here, true),
            );
            let first = touches
                .filter(|touch| touch.separation > -self.radius)
                .min_by_key(|touch| touch.time)?;
            Some((first.normal, here + (there - here) * first.time))
        })?;
        let depth = normal.dot(stop - as_seen(pieces));
        depth.is_positive().then(|| travel + end.rotation.rotate(normal) * depth)
    }
}

fn at(translation: Vector) -> Transform {
    Transform { rotation: Matrix::IDENTITY, translation }
}

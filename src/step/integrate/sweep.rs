//! The last line of defence against tunnelling. Contacts are found for the motion that a body has
//! at the start of a tick, they are straight, and they are soft. So a body that is struck within the
//! tick, swept round by a paddle, or crushed by a far heavier one could be driven through a thin
//! wall. Its *core*, a small ball in its thickest part, is swept along its way and stopped short of that.

use crate::frame::{BodyId, Contacts, Frame, Identity, Pose, WORLD_EDGE};
use crate::geometry::contact::{Approach, ContactFinder};
use crate::geometry::{Collider, Few};
use crate::math::precise::{Bounds, Matrix, Real, Rotation, Transform, Vector};
use crate::step::bodies::{BodyIndex, Movement, StepBodies, count_pieces};
use crate::step::trace::{Search, Searches};
use crate::step::tuning::{
    CORE_RADIUS_PER_TOLERANCE, CORE_RADIUS_PER_TOUCH, INNER_RADIUS_PER_CORE,
    INNER_RADIUS_PER_SLENDER_TRAVEL, MAX_SWEEP_PIECES, SLENDER_RATIO, SWEEP_PIECE,
};

/// What a core may meet.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub frame: &'a Frame,
    pub bodies: &'a StepBodies,
    pub contacts: &'a Contacts,
}

/// What one thread needs for its sweeps, and where those have looked.
#[derive(Default)]
pub(super) struct Sweeper {
    finder: ContactFinder,
    pub searches: Searches,
}

/// Keeps a dynamic body's core out of all that stands still.
#[inline]
pub(super) fn against_statics(
    surroundings: Surroundings<'_>,
    sweeper: &mut Sweeper,
    index: BodyIndex,
    collider: &Collider,
    movement: &mut Movement,
) {
    let safe_travel = if collider.reach > collider.inner_radius * SLENDER_RATIO {
        collider.inner_radius / INNER_RADIUS_PER_SLENDER_TRAVEL
    } else {
        collider.inner_radius.half()
    };
    let is_fast = movement.travel[0].length_bound() > safe_travel;
    if !(is_fast || movement.is_pressed) || collider.is_empty() {
        return;
    }
    let (core, body) = (Core::new(surroundings, index), &surroundings.bodies[index]);
    // A core beside the centre of mass is carried by the turn too.
    let lever = core.center - body.center();
    let swing = if lever == Vector::ZERO {
        lever
    } else {
        Rotation::from_scaled_axis(movement.travel[1]).rotate(lever) - lever
    };
    let (travel, velocity) =
        core.hold_back(sweeper, movement.travel[0] + swing, movement.velocity[0]);
    movement.travel[0] += body.unlocked(travel - swing - movement.travel[0]);
    movement.velocity[0] += body.unlocked(velocity - movement.velocity[0]);
}

/// Where a struck body must be put, if its core has gone into or through one that moves or sleeps. Bodies
/// that the map's limits have kept from meeting others do not meet them here instead.
pub(super) fn against_movers(
    surroundings: Surroundings<'_>,
    sweeper: &mut Sweeper,
    index: BodyIndex,
    struck: &[BodyIndex],
) -> Option<Pose> {
    debug_assert!(struck.is_sorted());
    let Surroundings { frame, bodies, .. } = surroundings;
    if bodies.flags(index).is_over_limit {
        return None;
    }
    let (core, body) = (Core::new(surroundings, index), &bodies[index]);
    let pose = frame.state.poses.value(body.slot());
    let wanted = pose.transform().apply(core.collider.core) - core.center;

    let mut walls = core.walls(sweeper, wanted, Walls::Moving);
    walls.retain(|wall| !bodies.find(wall.id).is_some_and(|wall| bodies.flags(wall).is_over_limit));
    // The heaviest wall has the last word, or a pebble ahead could set the body back through it.
    walls.sort_by_key(|wall| {
        let mass = frame.derived.masses.get(wall.id.slot()).copied();
        (mass.is_none(), mass)
    });
    let mut travel = wanted;
    for wall in walls {
        // Of two struck bodies the smaller gives way, or they would change places.
        let is_struck =
            bodies.find(wall.id).is_some_and(|wall| struck.binary_search(&wall).is_ok());
        let is_larger =
            (frame.collider_of(wall).reach, wall.id) > (core.collider.reach, body.identity.id);
        if !is_struck || is_larger {
            travel = core.way_before(sweeper, wall, travel).unwrap_or(travel);
        }
    }
    if travel == wanted {
        return None;
    }
    let (travel, _) = core.hold_back(sweeper, travel, Vector::ZERO);
    let position = pose.position + body.unlocked(travel - wanted);
    Some(Pose { position: position.map(|c| c.clamp(-WORLD_EDGE, WORLD_EDGE)), ..pose })
}

#[derive(Clone, Copy, PartialEq)]
enum Walls {
    Still,
    /// The dynamic bodies, and any others that are awake.
    Moving,
}

struct Plane {
    normal: Vector,
    separation: Real,
}

struct Core<'a> {
    surroundings: Surroundings<'a>,
    index: BodyIndex,
    collider: &'a Collider,
    /// At the start of the tick.
    center: Vector,
    radius: Real,
}

impl<'a> Core<'a> {
    fn new(surroundings: Surroundings<'a>, index: BodyIndex) -> Self {
        let body = &surroundings.bodies[index];
        let collider = surroundings.frame.collider_at(body.collider);
        let center = if collider.core == collider.mass.center {
            body.center()
        } else {
            body.transform().apply(collider.core)
        };
        Self {
            surroundings,
            index,
            collider,
            center,
            radius: collider.inner_radius / INNER_RADIUS_PER_CORE,
        }
    }

    /// The bodies near a straight way that the body collides with, in order of creation.
    fn walls(&self, sweeper: &mut Sweeper, travel: Vector, kind: Walls) -> Few<&'a Identity> {
        let Surroundings { frame, bodies, .. } = self.surroundings;
        let (own, wants_moving) = (bodies.flags(self.index).id, kind == Walls::Moving);
        let path = Bounds::around(self.center, Vector::splat(self.radius)).sweep(travel);
        let Searches { among_still, among_all } = &mut sweeper.searches;
        (if wants_moving { among_all } else { among_still })
            .push(Search { body: own, bounds: path });
        let mut near = Few::<BodyId>::new();
        let proxy = frame.proxy(&bodies[self.index].identity);
        frame.neighbors(&proxy, &path, wants_moving, &mut |other| {
            let (id, is_dynamic) = (other.id, other.is_dynamic());
            let is_moving = is_dynamic || (wants_moving && frame.state.motions.contains(id.slot()));
            if is_moving == wants_moving && id != own {
                near.push(id);
            }
        });
        near.sort_unstable();
        near.retain(|&mut id| self.is_solid(id) && self.shares_the_map_with(id));
        near.into_iter().filter_map(|id| frame.identity(id).ok()).collect()
    }

    /// A one-way body is in the way only of those that it holds.
    fn is_solid(&self, wall: BodyId) -> bool {
        let Surroundings { frame, bodies, contacts } = self.surroundings;
        let own = bodies.flags(self.index).id;
        let is_one_way =
            |id: BodyId| frame.state.contact_modifiers.value(id.slot()).one_way.is_some();
        let is_held = || contacts.find(own, wall).is_some_and(|pair| !pair.manifolds.is_empty());
        frame.lets_collide(own, wall) && (!(is_one_way(wall) || is_one_way(own)) || is_held())
    }

    /// Outside the map, a body meets surfaces alone.
    fn shares_the_map_with(&self, wall: BodyId) -> bool {
        let Surroundings { frame, bodies, .. } = self.surroundings;
        let Some(map) = bodies.map else { return true };
        let is_on_map =
            || frame.body(wall).is_ok_and(|wall| map.overlaps(&Bounds::from_fx(wall.aabb())));
        frame.state.surfaces.contains(wall.slot())
            || (!bodies.flags(self.index).is_off_map && is_on_map())
    }

    /// Slides along the still bodies that the core already touches, and then stops at whatever is in
    /// the way. A first stop keeps the velocity, for the next tick's contacts to turn into a bounce.
    /// Returns the travel and the velocity that are left.
    fn hold_back(
        &self,
        sweeper: &mut Sweeper,
        wanted: Vector,
        mut velocity: Vector,
    ) -> (Vector, Vector) {
        let mut travel = wanted;
        let mut planes = self.planes(sweeper, travel);
        for &Plane { normal, separation } in &planes {
            if separation <= self.radius / CORE_RADIUS_PER_TOUCH {
                travel -= normal * normal.dot(travel).min(Real::ZERO);
                velocity -= normal * normal.dot(velocity).min(Real::ZERO);
            }
        }
        if travel != wanted {
            planes = self.planes(sweeper, travel);
        }
        let mut allowed = Real::ONE;
        for Plane { normal, separation } in planes {
            let (room, closing) = (separation.max(Real::ZERO), -normal.dot(travel));
            if closing > room + self.radius / CORE_RADIUS_PER_TOLERANCE {
                allowed = allowed.min(room / closing);
            }
        }
        (travel * allowed, velocity)
    }

    /// What the core meets of the still bodies on its way.
    fn planes(&self, sweeper: &mut Sweeper, travel: Vector) -> Few<Plane> {
        let mut planes = Few::new();
        for identity in self.walls(sweeper, travel, Walls::Still) {
            let (wall, transform) = self.surroundings.frame.placed_near(identity, self.center);
            let start = translation(transform.unapply(self.center));
            let approach = Approach::new(start, transform.rotation.unrotate(travel), Real::ZERO);
            for patch in sweeper.finder.find([wall, &Collider::ball(self.radius)], &approach, None)
            {
                // A centre that is inside already must stay free to leave.
                for point in patch.points().iter().filter(|point| point.separation > -self.radius) {
                    let normal = &transform.rotation * patch.normal;
                    planes.push(Plane { normal, separation: point.separation });
                }
            }
        }
        planes
    }

    /// The way that leaves the core on the side of a moving wall from which it came, if `travel` does not.
    fn way_before(&self, sweeper: &mut Sweeper, wall: &Identity, travel: Vector) -> Option<Vector> {
        let Surroundings { frame, bodies, .. } = self.surroundings;
        let collider = frame.collider_of(wall);
        let end = frame.state.poses.value(wall.id.slot());
        let start = bodies.find(wall.id).map_or(end, |index| bodies[index].pose);
        let [from, to] = [start, end].map(|pose| pose.transform().apply(collider.mass.center));
        let turn = (end.rotation * start.rotation.inverse()).to_scaled_axis();
        let pieces = count_pieces(turn.length_bound(), SWEEP_PIECE, MAX_SWEEP_PIECES);
        // Where the core is in the wall's axes, after some pieces of the tick.
        let core_after = |done: i32| {
            let rotation = Rotation::from_scaled_axis(turn * done / pieces) * start.rotation;
            let offset = self.center - from + (travel - (to - from)) * done / pieces;
            rotation.inverse().rotate(offset) + collider.mass.center
        };
        for piece in 0..pieces {
            let (here, there) = (core_after(piece), core_after(piece + 1));
            let approach = Approach::cast(translation(here), there - here, true);
            let touches = sweeper.finder.probe(collider, &Collider::ball(self.radius), &approach);
            let outside = touches.filter(|touch| touch.separation > -self.radius);
            if let Some(first) = outside.min_by_key(|touch| touch.time) {
                let stop = here + (there - here) * first.time;
                let depth = first.normal.dot(stop - core_after(pieces));
                return depth
                    .is_positive()
                    .then(|| travel + end.rotation.rotate(first.normal) * depth);
            }
        }
        None
    }
}

fn translation(translation: Vector) -> Transform {
    Transform { rotation: Matrix::IDENTITY, translation }
}

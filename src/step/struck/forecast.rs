//! Follows the impacts of a tick, from one body to the next.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::path::{Impact, Leg};
use super::revisions::Revisions;
use crate::frame::{BodyId, Contacts, Frame, Manifold};
use crate::math::precise::{Bounds, Real};
use crate::step::bodies::{BodyIndex, StepBodies};
use crate::step::clock::Clock;
use crate::step::contacts::{PairCollider, least_detour};
use crate::step::islands::{wake_bodies, wake_touched};
use crate::step::pairs::{may_pair, ordered};
use crate::step::trace::Search;
use crate::step::tuning::{MAX_FORESEEN_IMPACTS, SAME_TIME};

/// What happens at some time. At one time, all impacts come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// A pair's manifold may close.
    Impact([BodyId; 2], usize),
    /// A body has been struck, and may need new contacts.
    Collide(BodyId),
}

/// What is foreseen of a body that has been struck.
#[derive(Clone, Copy)]
struct Course {
    leg: Leg,
    /// The leg that its contacts were made for.
    collided: Leg,
    /// How far it may stray from that.
    tolerance: Real,
    impacts: u8,
}

#[derive(Default)]
pub struct Forecast {
    events: BTreeSet<(Real, Event)>,
    courses: BTreeMap<BodyId, Course>,
    /// The manifolds that have had their impact.
    closed: BTreeSet<([BodyId; 2], usize)>,
    neighbors: Vec<BodyId>,
    collider: PairCollider,
    revisions: Revisions,
    spare: Contacts,
    /// Where bodies were collided again, for the pass's trace.
    pub searches: Vec<Search>,
}

/// The state of the pass that a forecast works on.
struct Pass<'a> {
    frame: &'a mut Frame,
    bodies: &'a mut StepBodies,
    clock: &'a Clock,
    contacts: &'a mut Contacts,
}

impl Forecast {
    /// Revises the contacts of the bodies that the impacts of the `closing` pairs will send elsewhere.
    pub fn revise(
        &mut self,
        frame: &mut Frame,
        bodies: &mut StepBodies,
        clock: &Clock,
        closing: &[[BodyId; 2]],
        contacts: &mut Contacts,
    ) {
        // The map's limits have counted the pairs already.
        if closing.is_empty() || frame.limits().is_some() {
            return;
        }
        let pass = &mut Pass { frame, bodies, clock, contacts };
        for &ids in closing {
            self.schedule(pass, ids, Real::ZERO);
        }
        while let Some((time, event)) = self.events.pop_first() {
            match event {
                Event::Impact(ids, manifold) => self.strike(pass, ids, manifold, time),
                Event::Collide(id) => self.collide_again(pass, id, time),
            }
        }
        self.courses.clear();
        self.closed.clear();
        if self.revisions.apply(pass.contacts, &mut self.spare) {
            wake_touched(pass.frame, pass.bodies, clock, pass.contacts);
        }
    }

    fn leg(&self, bodies: &StepBodies, index: BodyIndex) -> Leg {
        let course = self.courses.get(&bodies.flags(index).id);
        course.map_or_else(|| Leg::first(&bodies[index]), |course| course.leg)
    }

    /// The impact that closes a manifold, if it moves either body enough to matter.
    fn foresee(
        &self,
        pass: &Pass<'_>,
        sides: [BodyIndex; 2],
        manifold: &Manifold,
        now: Real,
    ) -> Option<Impact> {
        let (bodies, legs) =
            (sides.map(|side| &pass.bodies[side]), sides.map(|side| self.leg(pass.bodies, side)));
        let impact = Impact::foresee(pass.frame, pass.clock, manifold, bodies, legs, now)?;
        let matters = |side: usize| {
            impact.changes[side].length_bound() * (Real::ONE - impact.time)
                > least_detour(pass.bodies.flags(sides[side]).inner_radius, manifold)
        };
        (matters(0) || (bodies[1].mass.is_positive() && matters(1))).then_some(impact)
    }

    /// Lists the impacts of a pair's manifolds.
    fn schedule(&mut self, pass: &Pass<'_>, ids: [BodyId; 2], now: Real) {
        let Some(sides) = pass.bodies.sides_of(ids) else { return };
        for (index, manifold) in self.revisions.manifolds(pass.contacts, ids).iter().enumerate() {
            if !self.closed.contains(&(ids, index))
                && let Some(impact) = self.foresee(pass, sides, manifold, now)
            {
                self.events.insert((impact.time, Event::Impact(ids, index)));
            }
        }
    }

    /// Sends the bodies of a manifold on new legs, unless others have struck them since it was listed.
    fn strike(&mut self, pass: &mut Pass<'_>, ids: [BodyId; 2], index: usize, now: Real) {
        let Some(sides) = pass.bodies.sides_of(ids) else { return };
        let manifold = &self.revisions.manifolds(pass.contacts, ids)[index];
        let Some(impact) = self.foresee(pass, sides, manifold, now) else { return };
        let tolerances =
            sides.map(|side| least_detour(pass.bodies.flags(side).inner_radius, manifold));
        if impact.time > now + SAME_TIME {
            self.events.insert((impact.time, Event::Impact(ids, index)));
            return;
        }
        if !self.closed.insert((ids, index)) {
            return;
        }
        wake_bodies(pass.frame, pass.bodies, pass.clock, &ids, pass.contacts);
        let mut detours = [None; 2];
        for (side, change) in impact.changes.into_iter().enumerate() {
            let (flags, first) =
                (pass.bodies.flags(sides[side]), Leg::first(&pass.bodies[sides[side]]));
            if !flags.is_dynamic {
                continue;
            }
            let fresh =
                Course { leg: first, collided: first, tolerance: tolerances[side], impacts: 0 };
            let Course { leg, collided, tolerance, impacts } =
                self.courses.entry(flags.id).or_insert(fresh);
            if *impacts == MAX_FORESEEN_IMPACTS {
                continue;
            }
            *impacts += 1;
            *tolerance = tolerances[side].min(*tolerance);
            *leg = Leg { start_time: now, start: leg.at(now), travel: leg.travel + change };
            if collided.distance_to_end_of(leg) > *tolerance {
                detours[side] = Some(sides[side]);
            }
        }
        for body in detours.into_iter().flatten() {
            let id = pass.bodies.flags(body).id;
            self.events.insert((now, Event::Collide(id)));
            self.find_neighbors(pass, body, now);
            for index in 0..self.neighbors.len() {
                self.schedule(pass, ordered(id, self.neighbors[index]), now);
            }
        }
    }

    /// Lists what a body may meet on the rest of its leg, in order, and returns the box around that way.
    fn find_neighbors(&mut self, pass: &Pass<'_>, index: BodyIndex, now: Real) -> Bounds {
        let (frame, body, leg) = (&*pass.frame, &pass.bodies[index], self.leg(pass.bodies, index));
        let bounds = frame.collider_at(body.collider).bounds(&body.transform().moved(leg.at(now)));
        let bounds = bounds.sweep(leg.travel * (Real::ONE - now));
        let bounds = bounds.expand(Frame::BOUNDS_MARGIN + body.extra_travel);
        let own = frame.proxy(&body.identity);
        self.neighbors.clear();
        frame.neighbors(&own, &bounds, true, &mut |other| {
            if other.id != own.id && may_pair(frame, own, other) {
                self.neighbors.push(other.id);
            }
        });
        self.neighbors.sort_unstable();
        bounds
    }

    /// Collides a body along its new leg, if that has left the one that its contacts were made for.
    fn collide_again(&mut self, pass: &mut Pass<'_>, id: BodyId, now: Real) {
        let (Some(index), Some(course)) = (pass.bodies.find(id), self.courses.get_mut(&id)) else {
            return;
        };
        if course.collided.distance_to_end_of(&course.leg) <= course.tolerance
            || pass.bodies.flags(index).is_off_map
        {
            return;
        }
        course.collided = course.leg;
        let needed = self.find_neighbors(pass, index, now);
        self.searches.push(Search { body: id, bounds: needed });
        if let Some(&bounds) = pass.frame.caches.bounds.get(id.slot())
            && !bounds.contains(&needed)
        {
            pass.frame.set_bounds(&pass.bodies[index].identity, bounds.union(&needed));
            pass.frame.caches.disturbed.set(id.slot(), ());
        }
        for neighbor in 0..self.neighbors.len() {
            let other = self.neighbors[neighbor];
            let other_index = pass.bodies.find_or_add(pass.frame, other);
            let is_surface = pass.frame.state.surfaces.contains(other.slot());
            if other_index.is_some_and(|other| is_surface || !pass.bodies.flags(other).is_off_map)
                && self.collide_pair(pass, ordered(id, other), now)
            {
                // These manifolds are made for a way that the body may not take after all.
                pass.frame.caches.disturbed.set(id.slot(), ());
                self.schedule(pass, ordered(id, other), now);
            }
        }
    }

    /// Revises a pair for the legs that its bodies are on, and tells whether that changed it.
    fn collide_pair(&mut self, pass: &Pass<'_>, ids: [BodyId; 2], now: Real) -> bool {
        let Some(sides) = pass.bodies.sides_of(ids) else { return false };
        let old = self.revisions.manifolds(pass.contacts, ids);
        let has_closed = |index: usize, manifold: &Manifold| {
            manifold.is_touching() || self.closed.contains(&(ids, index))
        };
        let closed = old.iter().enumerate().filter(|&(index, old)| has_closed(index, old)).count();
        // Convex bodies that touch can meet nowhere else.
        let is_convex = |side: BodyIndex| {
            let collider = pass.frame.collider_at(pass.bodies[side].collider);
            !(collider.is_composite() || collider.is_endless())
        };
        if closed > 0 && sides.into_iter().all(is_convex) {
            return false;
        }
        let ways = sides.map(|side| self.leg(pass.bodies, side));
        let ways = ways.map(|leg| [leg.at(now), leg.travel * (Real::ONE - now)]);
        self.collider.collide_later(pass.frame, pass.bodies, pass.clock, sides, ways);
        let PairCollider { manifolds, children, .. } = &self.collider;
        if manifolds.is_empty() && closed == old.len() {
            return false;
        }
        self.revisions.edit(pass.contacts, ids).replace(has_closed, manifolds, children);
        true
    }
}

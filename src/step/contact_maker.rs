//! Makes one pair's manifolds.

use alloc::vec::Vec;

use super::actors::{Actor, ActorId, Cast};
use super::clock::Clock;
use super::manifold::{self, Meeting};
use super::seams::Footing;
use super::{contact_rules, rocking, whirl};
use crate::frame::Frame;
use crate::frame::Pose;
use crate::frame::{ChildContact, Manifold, ManifoldPoint};
use crate::geometry::contact::{Approach, ContactFinder};
use crate::geometry::{Collider, FULL_LEAN};
use crate::math::narrow::{Narrow, Narrow3};
use crate::math::precise::{Real, Vector, real};

/// Contacts start this far before shapes touch, in metres, so that bodies do not meet while they
/// drift between two looks at their pair.
const SPECULATIVE_MARGIN: Real = real!(0.02);

#[derive(Default)]
pub(super) struct ContactMaker {
    pub finder: ContactFinder,
    /// Of the last pair.
    pub manifolds: Vec<Manifold>,
    pub children: Vec<ChildContact>,
    /// Of all pairs of this step.
    pub footings: Vec<Footing>,
    /// For each of the finder's patches, the index of its manifold unless a rule dropped that.
    places: Vec<Option<u8>>,
}

/// A subject and its other body, with their colliders and their last manifolds.
#[derive(Clone, Copy)]
struct Couple<'a> {
    actors: [&'a Actor; 2],
    colliders: [&'a Collider; 2],
    old: &'a [Manifold],
}

impl ContactMaker {
    /// `first_index` is where the first manifold will stand among this step's.
    #[inline]
    pub fn make(
        &mut self,
        frame: &Frame,
        cast: &Cast,
        clock: &Clock,
        sides: [ActorId; 2],
        old: &[Manifold],
        first_index: usize,
    ) {
        let (subject, mut other, other_role) =
            (&cast[sides[0]], &cast[sides[1]], cast.role(sides[1]));
        let colliders = [frame.collider_at(subject.collider), frame.collider_at(other.collider)];
        let anchored;
        if colliders[1].is_endless() {
            let position = colliders[1].anchored(other.transform(), subject.center()).translation;
            anchored = Actor { pose: Pose { position, ..other.pose }, ..*other };
            other = &anchored;
        } else {
            let margin = SPECULATIVE_MARGIN
                + subject.stray
                + other.stray
                + (subject.travel - other.travel).length_bound();
            if (subject.center() - other.center())
                .is_longer_than(colliders[0].reach + colliders[1].reach + margin)
            {
                return;
            }
        }
        let couple = Couple { actors: [subject, other], colliders, old };
        let is_still = !other_role.is_awake && !other_role.is_dynamic;
        // Floors and walls are left to the straight paths, by which their seams are closed.
        let is_wall = || {
            is_still && (colliders[1].is_endless() || colliders[1].reach * 2 > colliders[0].reach)
        };
        let footing = is_still.then_some((sides, first_index));
        if (subject.is_whirling || other.is_whirling) && !is_wall() {
            self.follow_arcs(frame, clock, couple);
        } else if colliders.iter().any(|collider| collider.is_cylinder())
            && old.iter().any(rocking::may_rock)
        {
            self.look_ahead(frame, clock, couple, footing);
        } else {
            self.find(frame, couple, footing);
        }
        manifold::inherit_impulses(&mut self.manifolds, old);
    }

    #[cold]
    fn follow_arcs(&mut self, frame: &Frame, clock: &Clock, couple: Couple<'_>) {
        let Couple { actors, colliders, .. } = couple;
        let impact = whirl::time_of_impact(&mut self.finder, actors, colliders, clock);
        let [subject, other] = [0, 1]
            .map(|side| actors[side].after(colliders[side], impact.unwrap_or_default(), clock));
        self.find(frame, Couple { actors: [&subject, &other], ..couple }, None);
        self.manifolds
            .iter_mut()
            .for_each(|manifold| whirl::retime(manifold, actors, impact, clock));
    }

    #[inline(never)]
    fn look_ahead(
        &mut self,
        frame: &Frame,
        clock: &Clock,
        couple: Couple<'_>,
        footing: Option<([ActorId; 2], usize)>,
    ) {
        let Couple { actors: [subject, other], colliders, .. } = couple;
        let tilts = [subject.tilt(colliders[0], clock), other.tilt(colliders[1], clock)];
        let actors = [&subject.tilted(tilts[0]), &other.tilted(tilts[1])];
        self.find(frame, Couple { actors, ..couple }, footing);
        for manifold in &mut self.manifolds {
            for index in 0..manifold.points().len() {
                let ManifoldPoint { lever, separation, .. } = manifold.points[index];
                manifold.points[index].separation =
                    rocking::gap_before(manifold, tilts, lever, separation);
            }
        }
        for child in &mut self.children {
            let manifold = &self.manifolds[usize::from(child.manifold)];
            child.separation = rocking::gap_before(manifold, tilts, child.lever, child.separation);
        }
    }

    /// `footing` is set if the other body is still.
    fn find(
        &mut self,
        frame: &Frame,
        Couple { actors, colliders, old }: Couple<'_>,
        footing: Option<([ActorId; 2], usize)>,
    ) {
        let meeting = Meeting::new(actors, colliders[0].rank() > colliders[1].rank());
        let (Meeting { first, second, .. }, (placement, travel)) =
            (meeting, meeting.relative_motion());
        let approach = Approach {
            plane: contact_rules::part_in_plane(frame, actors).then(|| first.rotation.rows[2]),
            lean: if colliders.iter().any(|collider| collider.is_cylinder()) {
                first.rotation.unrotate(lean(old))
            } else {
                Vector::ZERO
            },
            ..Approach::new(placement, travel, SPECULATIVE_MARGIN + first.stray + second.stray)
        };
        let [first_collider, second_collider] = meeting.reorder(colliders);
        self.places.clear();
        for patch in self.finder.find(first_collider, second_collider, &approach) {
            let (bearings, index) = (meeting.bearings(patch), self.manifolds.len());
            let coefficients = contact_rules::coefficients(frame, [first, second], patch.materials);
            self.manifolds.push(meeting.manifold(patch, &bearings, coefficients));
            let is_admitted = contact_rules::admit(frame, actors, &mut self.manifolds[index], old);
            self.places.push(is_admitted.then_some(index as u8));
            if !is_admitted {
                self.manifolds.pop();
            } else if let Some((sides, first_index)) = footing {
                self.footings.push(Footing {
                    sides,
                    manifold: first_index + index,
                    slide: meeting.slide(&bearings),
                });
            }
        }
        if first_collider.is_composite() || second_collider.is_composite() {
            self.note_children(&meeting);
        }
    }

    /// Keeps the deepest point of each pair of children.
    fn note_children(&mut self, meeting: &Meeting<'_>) {
        let ids = [meeting.first, meeting.second].map(|actor| actor.identity.id);
        for found in self.finder.child_points() {
            let Some(manifold) = self.places[found.patch] else { continue };
            let point = meeting
                .on_subject(&meeting.bearings(&self.finder.patches()[found.patch]), &found.point);
            let order = if ids[0] < ids[1] { [0, 1] } else { [1, 0] };
            self.children.push(ChildContact {
                bodies: order.map(|side| ids[side]),
                children: order.map(|side| found.keys[side]),
                manifold,
                lever: Narrow3::new(point.position),
                separation: Narrow::new(point.separation),
                is_touching: false,
            });
        }
        self.children.sort_by_key(|child| child.children);
        self.children.dedup_by_key(|child| child.children);
    }
}

/// A small tilt towards the side on which a cap's points bore most load.
fn lean(old: &[Manifold]) -> Vector {
    let Some(points) = old.iter().map(Manifold::points).find(|points| points.len() > 2) else {
        return Vector::ZERO;
    };
    let middle = points.iter().map(|point| point.lever.get()).sum::<Vector>() / points.len() as i32;
    let load: Real = points.iter().map(|point| point.impulse.get()).sum();
    let outward = |point: &ManifoldPoint| {
        (point.lever.get() - middle).try_normalize().unwrap_or_default()
            * (point.impulse.get() / load)
    };
    points.iter().map(outward).sum::<Vector>() * FULL_LEAN
}

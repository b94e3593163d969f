//! Builds this step's list of pairs from the last one and the new pairs, with their manifolds.

use alloc::vec::Vec;

use super::actors::{Actor, ActorId, Cast, drift_tolerance};
use super::manifold::{self, Meeting};
use super::seams::{self, Footing};
use super::{child_events, contact_rules, events};
use crate::frame::contacts::{ChildContact, Contacts, Manifold, Pair};
use crate::frame::{BodyId, Frame, PhysicsEvent};
use crate::geometry::contact::{Approach, ContactFinder};
use crate::math::narrow::{Narrow, Narrow3};
use crate::math::precise::{Real, real};

/// Contacts start this far before shapes touch, in metres, so that bodies do not meet while they
/// drift between two looks at their pair.
const SPECULATIVE_MARGIN: Real = real!(0.02);

#[derive(Default)]
pub(super) struct NarrowPhase {
    fresh: Vec<Manifold>,
    children: Vec<ChildContact>,
    /// For each of the finder's patches, the index of its manifold unless a rule dropped that.
    places: Vec<Option<u8>>,
    footings: Vec<Footing>,
}

/// What becomes of a pair in this tick.
enum Fate {
    Ends,
    KeepsManifolds,
    /// With the subject and the other body.
    NeedsManifolds([ActorId; 2]),
}

impl NarrowPhase {
    /// Fills `contacts`, and reports the end of those that have lost their manifolds.
    pub fn collide(
        &mut self,
        frame: &mut Frame,
        cast: &mut Cast,
        new_pairs: &[[BodyId; 2]],
        finder: &mut ContactFinder,
        contacts: &mut Contacts,
        events: &mut Vec<PhysicsEvent>,
    ) {
        let old = &frame.caches.contacts;
        contacts.clear();
        self.footings.clear();
        contacts.pairs.reserve_exact(old.pairs.len() + new_pairs.len().min(old.pairs.len() / 16));
        contacts.manifolds.reserve_exact(old.manifolds.len() + old.manifolds.len() / 16);

        let mut update = |pair: Pair, manifolds: &[Manifold], is_new: bool| {
            let (fate, children) =
                (fate(frame, cast, pair.bodies, manifolds, is_new), old.children_of(pair.bodies));
            if let Fate::KeepsManifolds = fate {
                return contacts.push(pair, manifolds, children);
            }
            self.fresh.clear();
            self.children.clear();
            if let Fate::NeedsManifolds(sides) = fate {
                self.make_manifolds(
                    frame,
                    cast,
                    finder,
                    sides,
                    manifolds,
                    contacts.manifolds.len(),
                );
            }
            let is_touching =
                pair.is_touching && !self.fresh.is_empty() && self.children.is_empty();
            if pair.is_touching && !is_touching {
                events.extend(events::ending(frame, pair.bodies, manifolds));
            }
            if !children.is_empty() {
                child_events::hand_over(frame, children, manifolds, &mut self.children, events);
            }
            if let Fate::NeedsManifolds(_) = fate {
                contacts.push(
                    Pair { manifolds: self.fresh.len() as u8, is_touching, ..pair },
                    &self.fresh,
                    &self.children,
                );
            }
        };
        let new_pair = |&bodies: &[BodyId; 2]| Pair { bodies, manifolds: 0, is_touching: false };
        let mut new_pairs = new_pairs.iter().peekable();
        for (pair, manifolds) in old.iter() {
            while let Some(bodies) = new_pairs.next_if(|&&bodies| bodies <= pair.bodies) {
                if *bodies != pair.bodies {
                    update(new_pair(bodies), &[], true);
                }
            }
            update(pair, manifolds, false);
        }
        new_pairs.for_each(|bodies| update(new_pair(bodies), &[], true));
        seams::close_seams(frame, cast, &mut self.footings, &mut contacts.manifolds);
        frame.caches.former.clear();
    }

    /// `first_index` is where the first manifold will stand among this step's.
    fn make_manifolds(
        &mut self,
        frame: &Frame,
        cast: &Cast,
        finder: &mut ContactFinder,
        sides: [ActorId; 2],
        old: &[Manifold],
        first_index: usize,
    ) {
        let (actors, other_role) = ([&cast[sides[0]], &cast[sides[1]]], cast.role(sides[1]));
        let colliders =
            [frame.collider_at(actors[0].collider), frame.collider_at(actors[1].collider)];
        let is_subject_first = colliders[0].rank() > colliders[1].rank();
        let [first, second] = if is_subject_first { actors } else { [actors[1], actors[0]] };
        let meeting = Meeting { first, second, is_subject_first };

        let (margin, travel) =
            (SPECULATIVE_MARGIN + first.stray + second.stray, second.travel - first.travel);
        let reach = colliders[0].reach + colliders[1].reach + margin + travel.length_bound();
        if (second.center() - first.center()).is_longer_than(reach) {
            return;
        }
        let approach = Approach {
            placement: first.transform().relate(&second.transform()),
            travel: first.rotation.unrotate(travel),
            margin,
            plane: contact_rules::part_in_plane(frame, actors).then(|| first.rotation.rows[2]),
        };
        let [first_collider, second_collider] = meeting.reorder(colliders);
        self.places.clear();
        for patch in finder.find(first_collider, second_collider, &approach) {
            let bearings = meeting.bearings(patch);
            let mut manifold = meeting.manifold(
                patch,
                &bearings,
                contact_rules::coefficients(frame, [first, second], patch.materials),
            );
            let is_admitted = contact_rules::admit(frame, actors, &mut manifold, old);
            self.places.push(is_admitted.then_some(self.fresh.len() as u8));
            if is_admitted && !other_role.is_awake && !other_role.is_dynamic {
                self.footings.push(Footing {
                    sides,
                    manifold: first_index + self.fresh.len(),
                    slide: meeting.slide(&bearings),
                });
            }
            self.fresh.extend(is_admitted.then_some(manifold));
        }
        manifold::inherit_impulses(&mut self.fresh, old);
        if first_collider.is_composite() {
            self.note_children(finder, &meeting);
        }
    }

    /// Keeps the deepest point of each pair of children.
    fn note_children(&mut self, finder: &ContactFinder, meeting: &Meeting<'_>) {
        let ids = [meeting.first, meeting.second].map(|actor| actor.identity.id);
        for found in finder.child_points() {
            let Some(manifold) = self.places[found.patch] else { continue };
            let point =
                meeting.on_subject(&meeting.bearings(&finder.patches()[found.patch]), &found.point);
            let order = if ids[0] < ids[1] { [0, 1] } else { [1, 0] };
            self.children.push(ChildContact {
                bodies: order.map(|side| ids[side]),
                children: order.map(|side| found.keys[side]),
                manifold,
                lever: Narrow3::new(point.position),
                gap: Narrow::new(point.gap),
                is_touching: false,
            });
        }
        self.children.sort_by_key(|child| child.children);
        self.children.dedup_by_key(|child| child.children);
    }
}

#[inline]
fn fate(
    frame: &Frame,
    cast: &mut Cast,
    bodies: [BodyId; 2],
    old: &[Manifold],
    is_new: bool,
) -> Fate {
    let (Some(older), Some(younger)) =
        (cast.find_or_add(frame, bodies[0]), cast.find_or_add(frame, bodies[1]))
    else {
        return Fate::Ends;
    };
    let (a, b) = (cast.role(older), cast.role(younger));
    if !(is_new || a.has_shifted || b.has_shifted) {
        return Fate::KeepsManifolds;
    }
    // An edit counts as new bounds too.
    if !is_new && (a.has_new_bounds || b.has_new_bounds) {
        let bounds = frame.caches.bounds.get(a.id.slot()).zip(frame.caches.bounds.get(b.id.slot()));
        if !(bounds.is_some_and(|(a, b)| a.overlaps(b))
            && (a.is_dynamic || b.is_dynamic)
            && frame.lets_collide(a.id, b.id))
        {
            return Fate::Ends;
        }
    }
    let sides = cast.sides([older, younger]);
    let may_move_together = a.is_awake && b.is_awake && !a.is_stale && !b.is_stale;
    if may_move_together
        && old
            .first()
            .is_some_and(|manifold| still_fits(manifold, frame, [&cast[sides[0]], &cast[sides[1]]]))
    {
        return Fate::KeepsManifolds;
    }
    Fate::NeedsManifolds(sides)
}

/// Whether two bodies will end this tick much as they lay when the manifold was made.
#[inline]
fn still_fits(manifold: &Manifold, frame: &Frame, [subject, other]: [&Actor; 2]) -> bool {
    let tolerance = |actor: &Actor| drift_tolerance(frame.collider_at(actor.collider));
    let apart = subject.center() - other.center() + subject.travel - other.travel;
    (apart - manifold.apart.get()).length_bound() <= tolerance(subject).min(tolerance(other))
}

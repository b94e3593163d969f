//! Builds this step's list of pairs from the last one and the new pairs, with their manifolds.

use alloc::vec::Vec;

use super::actors::{Actor, ActorId, Cast, drift_tolerance};
use super::seams::{self, Footing};
use super::{events, manifold};
use crate::frame::contacts::{Contacts, Manifold, Pair};
use crate::frame::{BodyId, Frame, PhysicsEvent};
use crate::geometry::contact::{Approach, ContactFinder};
use crate::math::precise::{Real, Transform, Vector, real};

/// Contacts start this far before shapes touch, in metres, so that bodies do not meet while they
/// drift between two looks at their pair.
const SPECULATIVE_MARGIN: Real = real!(0.02);

#[derive(Default)]
pub(super) struct NarrowPhase {
    fresh: Vec<Manifold>,
    footings: Vec<Footing>,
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

        let mut update = |pair: Pair, old: &[Manifold], is_new: bool| {
            let first_footing = self.footings.len();
            let (count, kept) = (
                contacts.manifolds.len(),
                self.manifolds_of(frame, cast, finder, pair.bodies, old, is_new),
            );
            let is_touching = pair.is_touching && kept.is_some_and(|kept| !kept.is_empty());
            if pair.is_touching && !is_touching {
                events.extend(events::ending(frame, pair.bodies, old));
            }
            if let Some(kept) = kept {
                contacts.push(Pair { manifolds: kept.len() as u8, is_touching, ..pair }, kept);
            }
            self.footings[first_footing..].iter_mut().for_each(|footing| footing.manifold += count);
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
        frame.caches.departed.clear();
    }

    /// `None` if the bodies are a pair no longer.
    #[inline]
    fn manifolds_of<'a>(
        &'a mut self,
        frame: &Frame,
        cast: &mut Cast,
        finder: &mut ContactFinder,
        bodies: [BodyId; 2],
        old: &'a [Manifold],
        is_new: bool,
    ) -> Option<&'a [Manifold]> {
        let actors = [cast.find_or_add(frame, bodies[0])?, cast.find_or_add(frame, bodies[1])?];
        let (a, b) = (cast.role(actors[0]), cast.role(actors[1]));
        if !(is_new || a.has_shifted || b.has_shifted) {
            return Some(old);
        }
        if !is_new && (a.has_new_bounds || b.has_new_bounds) {
            let bounds = &frame.caches.bounds;
            bounds.get(a.id.slot())?.overlaps(bounds.get(b.id.slot())?).then_some(())?;
        }
        let sides = cast.sides(actors);
        let may_move_together = a.is_awake && b.is_awake && !a.is_stale && !b.is_stale;
        if may_move_together
            && old.first().is_some_and(|manifold| {
                still_fits(manifold, frame, [&cast[sides[0]], &cast[sides[1]]])
            })
        {
            return Some(old);
        }
        self.make_manifolds(frame, cast, finder, sides, old);
        Some(&self.fresh)
    }

    fn make_manifolds(
        &mut self,
        frame: &Frame,
        cast: &Cast,
        finder: &mut ContactFinder,
        sides: [ActorId; 2],
        old: &[Manifold],
    ) {
        self.fresh.clear();
        let with_collider =
            |side: ActorId| (&cast[side], frame.assets.collider_at(cast[side].collider));
        let (subject, other, other_role) =
            (with_collider(sides[0]), with_collider(sides[1]), cast.role(sides[1]));
        let is_subject_first = subject.1.rank() > other.1.rank();
        let (first, second) = if is_subject_first { (subject, other) } else { (other, subject) };

        let margin = SPECULATIVE_MARGIN + first.0.stray + second.0.stray;
        let travel = second.0.travel - first.0.travel;
        let reach = first.1.reach + second.1.reach + margin + travel.length_bound();
        if (second.0.center() - first.0.center()).is_longer_than(reach) {
            return;
        }
        let into_first = first.0.rotation.transpose();
        let placement = Transform {
            rotation: &into_first * &second.0.rotation,
            translation: &into_first * (second.0.pose.position - first.0.pose.position),
        };
        let approach = Approach { placement, travel: &into_first * travel, margin };
        for patch in finder.find(first.1, second.1, &approach) {
            if !other_role.is_awake && !other_role.is_dynamic {
                let slide = if patch.slide == Vector::ZERO {
                    patch.slide
                } else {
                    &first.0.rotation * patch.slide
                };
                let slide = if is_subject_first { -slide } else { slide };
                self.footings.push(Footing { sides, manifold: self.fresh.len(), slide });
            }
            self.fresh.push(manifold::from_patch(patch, [first.0, second.0], is_subject_first));
        }
        manifold::inherit_impulses(&mut self.fresh, old);
    }
}

/// Whether two bodies will end this tick much as they lay when the manifold was made.
#[inline]
fn still_fits(manifold: &Manifold, frame: &Frame, [subject, other]: [&Actor; 2]) -> bool {
    let tolerance = |actor: &Actor| drift_tolerance(frame.assets.collider_at(actor.collider));
    let apart = subject.center() - other.center() + subject.travel - other.travel;
    (apart - manifold.apart.get()).length_bound() <= tolerance(subject).min(tolerance(other))
}

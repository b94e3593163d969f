//! Builds this pass's list of pairs from the last one and the candidates, with their manifolds.

use alloc::vec::Vec;

use super::collide::PairCollider;
use super::lost::{LostContact, match_children};
use super::seams::close_seams;
use crate::frame::{BodyId, Contacts, Frame, Manifold, Pair};
use crate::step::bodies::{BodyIndex, StepBodies, StepBody, drift_tolerance};
use crate::step::clock::Clock;
use crate::step::pairs::Candidates;
use crate::step::threads::{Threads, at_least};
use crate::step::tuning::PAIRS_PER_FORK;

/// The list is given room to grow by its length over this.
const LENGTH_PER_GROWTH: usize = 16;

/// What the broad phase says of a pair.
#[derive(Clone, Copy, PartialEq)]
enum PairStatus {
    New,
    Known,
    /// The map's limits have no room for the pair.
    Dropped,
}

/// What becomes of a pair in this tick.
#[derive(Clone, Copy, PartialEq)]
enum PairUpdate {
    Remove,
    Keep,
    /// The pair stays without manifolds, since a body of it lies outside the map.
    Clear,
    /// The pair gets new manifolds. These are its subject and its other body.
    Collide([BodyIndex; 2]),
}

/// A place in the three sorted lists that the narrow phase merges.
#[derive(Clone, Copy, Default)]
struct Cursor {
    old_pair: usize,
    old_manifold: usize,
    candidate: usize,
}

/// What one thread makes of a stretch of the pairs.
#[derive(Default)]
struct Worker {
    start: Cursor,
    end: Cursor,
    collider: PairCollider,
    contacts: Contacts,
    lost: Vec<LostContact>,
}

#[derive(Default)]
pub struct NarrowPhase {
    workers: Vec<Worker>,
}

impl NarrowPhase {
    /// Fills `contacts`, and returns the touching contacts that have lost their manifolds.
    pub fn collide(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        bodies: &mut StepBodies,
        clock: &Clock,
        candidates: Candidates<'_>,
        contacts: &mut Contacts,
    ) -> &[LostContact] {
        debug_assert!(candidates.pairs.is_sorted());
        let old = &frame.caches.contacts;
        for pair in old.pairs.iter().map(|pair| &pair.bodies).chain(candidates.pairs) {
            for &id in pair {
                bodies.find_or_add(frame, id);
            }
        }
        let workers = at_least(&mut self.workers, threads.pieces(old.pairs.len(), PAIRS_PER_FORK));
        divide(workers, old, candidates.pairs);
        contacts.clear();
        let more_pairs = candidates.pairs.len().min(old.pairs.len() / LENGTH_PER_GROWTH);
        contacts.pairs.reserve_exact(old.pairs.len() + more_pairs);
        contacts
            .manifolds
            .reserve_exact(old.manifolds.len() + old.manifolds.len() / LENGTH_PER_GROWTH);

        // The first worker writes straight into the result, and the others are appended to that.
        core::mem::swap(&mut workers[0].contacts, contacts);
        threads.for_each(workers, 1, |_, worker| worker.merge(frame, bodies, clock, candidates));
        let [first, others @ ..] = workers else { return &[] };
        core::mem::swap(&mut first.contacts, contacts);
        for other in others {
            for mut support in other.collider.static_contacts.drain(..) {
                support.manifold += contacts.manifolds.len();
                first.collider.static_contacts.push(support);
            }
            contacts.append(&mut other.contacts);
            first.lost.append(&mut other.lost);
        }
        close_seams(frame, bodies, &mut first.collider.static_contacts, &mut contacts.manifolds);
        first.collider.static_contacts.clear();
        &first.lost
    }
}

/// Gives each worker as many of the old pairs, and the candidates that lie among those.
fn divide(workers: &mut [Worker], old: &Contacts, candidates: &[[BodyId; 2]]) {
    let share = old.pairs.len() / workers.len();
    let [others @ .., last] = workers else { return };
    let mut cursor = Cursor::default();
    for worker in others {
        worker.start = cursor;
        for pair in &old.pairs[cursor.old_pair..][..share] {
            cursor.old_manifold += usize::from(pair.manifolds);
        }
        cursor.old_pair += share;
        let next = old.pairs[cursor.old_pair].bodies;
        cursor.candidate = candidates.partition_point(|&pair| pair < next);
        worker.end = cursor;
    }
    last.start = cursor;
    last.end = Cursor {
        old_pair: old.pairs.len(),
        old_manifold: old.manifolds.len(),
        candidate: candidates.len(),
    };
}

impl Worker {
    /// Walks its old pairs and its candidates together, in order.
    fn merge(
        &mut self,
        frame: &Frame,
        bodies: &StepBodies,
        clock: &Clock,
        candidates: Candidates<'_>,
    ) {
        let (old, start, end) = (&frame.caches.contacts, self.start, self.end);
        let mut found = candidates.pairs[start.candidate..end.candidate].iter().copied().peekable();
        let mut old_manifolds = &old.manifolds[start.old_manifold..end.old_manifold];
        let new_pair = |bodies| Pair { bodies, manifolds: 0, is_touching: false };
        self.lost.clear();
        for &pair in &old.pairs[start.old_pair..end.old_pair] {
            while let Some(ids) = found.next_if(|&ids| ids < pair.bodies) {
                self.update(frame, bodies, clock, new_pair(ids), &[], PairStatus::New);
            }
            let is_known = found.next_if_eq(&pair.bodies).is_some() || !candidates.is_complete;
            let status = if is_known { PairStatus::Known } else { PairStatus::Dropped };
            let manifolds = old_manifolds.split_off(..pair.manifolds.into()).unwrap_or_default();
            self.update(frame, bodies, clock, pair, manifolds, status);
        }
        for ids in found {
            self.update(frame, bodies, clock, new_pair(ids), &[], PairStatus::New);
        }
    }

    #[inline]
    fn update(
        &mut self,
        frame: &Frame,
        bodies: &StepBodies,
        clock: &Clock,
        pair: Pair,
        old: &[Manifold],
        status: PairStatus,
    ) {
        let Self { collider, contacts, lost, .. } = self;
        let update = choose_update(frame, bodies, pair.bodies, old, status);
        let old_children = frame.caches.contacts.children_of(pair.bodies);
        if update == PairUpdate::Keep {
            return contacts.push(pair, old, old_children);
        }
        collider.manifolds.clear();
        collider.children.clear();
        if let PairUpdate::Collide(sides) = update {
            collider.collide(frame, bodies, clock, sides, old, contacts.manifolds.len());
        }
        // With a compound the children touch, and not the pair.
        let is_touching =
            pair.is_touching && !collider.manifolds.is_empty() && collider.children.is_empty();
        if pair.is_touching && !is_touching {
            lost.extend(LostContact::of_pair(pair.bodies, old));
        }
        if !old_children.is_empty() {
            match_children(old_children, old, &mut collider.children, lost);
        }
        if update != PairUpdate::Remove {
            debug_assert!(collider.manifolds.len() <= usize::from(u8::MAX));
            let pair = Pair { manifolds: collider.manifolds.len() as u8, is_touching, ..pair };
            contacts.push(pair, &collider.manifolds, &collider.children);
        }
    }
}

#[inline]
fn choose_update(
    frame: &Frame,
    bodies: &StepBodies,
    ids: [BodyId; 2],
    old: &[Manifold],
    status: PairStatus,
) -> PairUpdate {
    let (Some(older), Some(younger)) = (bodies.find(ids[0]), bodies.find(ids[1])) else {
        return PairUpdate::Remove;
    };
    let (a, b) = (bodies.flags(older), bodies.flags(younger));
    let is_tipping = (a.is_cylinder || b.is_cylinder) && old.iter().any(is_about_to_tip);
    let may_collide = || {
        (a.is_dynamic || b.is_dynamic)
            && frame.are_near(a.id, b.id)
            && frame.lets_collide(a.id, b.id)
    };
    match status {
        PairStatus::Dropped => return PairUpdate::Remove,
        PairStatus::Known if !(a.has_shifted || b.has_shifted || is_tipping) => {
            return PairUpdate::Keep;
        }
        // An edit counts as new bounds too.
        PairStatus::Known if (a.has_new_bounds || b.has_new_bounds) && !may_collide() => {
            return PairUpdate::Remove;
        }
        PairStatus::Known | PairStatus::New => {}
    }
    if (a.is_off_map || b.is_off_map)
        && !ids.iter().any(|id| frame.state.surfaces.contains(id.slot()))
    {
        return PairUpdate::Clear;
    }
    let [subject, other] = bodies.sides([older, younger]);
    let may_move_together = a.is_awake && b.is_awake && !(a.is_stale || b.is_stale || is_tipping);
    if may_move_together
        && let Some(manifold) = old.first()
        && still_fits(manifold, frame, [&bodies[subject], &bodies[other]])
    {
        return PairUpdate::Keep;
    }
    PairUpdate::Collide([subject, other])
}

/// Four points stand for a cylinder's cap while it lies flat. Once two or fewer bear its load, it is
/// about to tip, and needs the point of its rim beyond them.
fn is_about_to_tip(manifold: &Manifold) -> bool {
    manifold.point_count > 2 && matches!(manifold.loaded_points(), 1 | 2)
}

/// Whether two bodies will end this tick much as they lay when the manifold was made.
#[inline]
fn still_fits(manifold: &Manifold, frame: &Frame, [subject, other]: [&StepBody; 2]) -> bool {
    let tolerance = |body: &StepBody| drift_tolerance(frame.collider_at(body.collider));
    let apart = subject.center() - other.center() + subject.travel - other.travel;
    (apart - manifold.apart.get()).length_bound() <= tolerance(subject).min(tolerance(other))
}

//! Builds this pass's list of pairs from the last one and the candidates, with their manifolds.

use alloc::vec::Vec;

use super::collide::PairCollider;
use super::lost::{LostContact, match_children};
use super::seams::close_seams;
use crate::frame::{BodyId, ContactPages, Contacts, Frame, Manifold, Pair, PairContacts};
use crate::math::narrow::Narrow;
use crate::math::precise::Real;
use crate::step::bodies::{BodyIndex, StepBodies, StepBody, drift_tolerance};
use crate::step::clock::Clock;
use crate::step::pairs::Candidates;
use crate::step::threads::{Threads, at_least};
use crate::step::tuning::{
    INNER_RADIUS_PER_BOUNCED_DETOUR, INNER_RADIUS_PER_DETOUR, PAIRS_PER_FORK,
};

/// The list is given room to grow by its length over this.
const LENGTH_PER_GROWTH: usize = 16;

/// What the broad phase says of a pair.
#[derive(Clone, Copy, PartialEq)]
enum PairStatus {
    New,
    Known,
    /// The pair is listed, but has not been collided since its bodies ceased to ignore each other.
    Released,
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

/// A place in the two sorted lists that the narrow phase merges.
#[derive(Clone, Copy, Default)]
struct Cursor {
    old_page: usize,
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
    closing: Vec<[BodyId; 2]>,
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
        let known = old.pages().iter().flat_map(|page| page.pairs()).map(|pair| &pair.bodies);
        known.chain(candidates.pairs).flatten().for_each(|&id| _ = bodies.find_or_add(frame, id));
        let (pairs, manifolds) = (old.pair_count(), old.manifold_count());
        let workers = at_least(&mut self.workers, threads.pieces(pairs, PAIRS_PER_FORK));
        divide(workers, old, candidates.pairs);
        contacts.clear();
        contacts.pairs.reserve_exact(pairs + candidates.pairs.len().min(pairs / LENGTH_PER_GROWTH));
        contacts.manifolds.reserve_exact(manifolds + manifolds / LENGTH_PER_GROWTH);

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
            first.closing.append(&mut other.closing);
        }
        close_seams(frame, bodies, &mut first.collider.static_contacts, &mut contacts.manifolds);
        first.collider.static_contacts.clear();
        &first.lost
    }

    /// The pairs of the last call that close fast enough to send a body on a new way.
    pub fn closing(&self) -> &[[BodyId; 2]] {
        self.workers.first().map_or(&[], |first| &first.closing)
    }
}

/// Gives each worker as many pages of the old pairs, and the candidates that lie among those.
fn divide(workers: &mut [Worker], old: &ContactPages, candidates: &[[BodyId; 2]]) {
    let (pages, count) = (old.pages(), workers.len());
    let [others @ .., last] = workers else { return };
    let mut cursor = Cursor::default();
    for (index, worker) in others.iter_mut().enumerate() {
        worker.start = cursor;
        cursor.old_page = pages.len() * (index + 1) / count;
        let next = pages[cursor.old_page].first();
        cursor.candidate = candidates.partition_point(|&pair| pair < next);
        worker.end = cursor;
    }
    last.start = cursor;
    last.end = Cursor { old_page: pages.len(), candidate: candidates.len() };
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
        self.lost.clear();
        self.closing.clear();
        for page in &old.pages()[start.old_page..end.old_page] {
            for old in page.entries() {
                while let Some(ids) = found.next_if(|&ids| ids < old.pair.bodies) {
                    self.update(frame, bodies, clock, PairContacts::new(ids), PairStatus::New);
                }
                let is_found = found.next_if_eq(&old.pair.bodies).is_some();
                let status = if candidates.is_complete && !is_found {
                    PairStatus::Dropped
                } else if old.pair.is_released {
                    PairStatus::Released
                } else {
                    PairStatus::Known
                };
                self.update(frame, bodies, clock, old, status);
            }
        }
        for ids in found {
            self.update(frame, bodies, clock, PairContacts::new(ids), PairStatus::New);
        }
    }

    #[inline]
    fn update(
        &mut self,
        frame: &Frame,
        bodies: &StepBodies,
        clock: &Clock,
        entry: PairContacts<'_>,
        status: PairStatus,
    ) {
        let Self { collider, contacts, lost, closing, .. } = self;
        let PairContacts { pair, manifolds: old, children: old_children } = entry;
        let update = choose_update(frame, bodies, pair.bodies, old, status);
        if update == PairUpdate::Keep {
            return contacts.push(entry);
        }
        collider.manifolds.clear();
        collider.children.clear();
        if let PairUpdate::Collide(sides) = update {
            collider.collide(frame, bodies, clock, sides, old, contacts.manifolds.len());
            if collider.manifolds.iter().any(|manifold| closes_fast(manifold, bodies, sides)) {
                closing.push(pair.bodies);
            }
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
            let PairCollider { manifolds, children, .. } = collider;
            let pair = Pair { is_touching, ..Pair::new(pair.bodies) };
            contacts.push(PairContacts { pair, manifolds, children });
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
    let is_tipping = (a.is_awake || b.is_awake) && old.iter().any(is_about_to_tip);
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
        PairStatus::Known | PairStatus::Released
            if (a.has_new_bounds || b.has_new_bounds) && !may_collide() =>
        {
            return PairUpdate::Remove;
        }
        PairStatus::Known | PairStatus::Released | PairStatus::New => {}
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

/// Four points may stand for a wider outline. Once two or fewer bear the load, the body is about to tip,
/// and needs the outline's point beyond them.
#[inline]
fn is_about_to_tip(manifold: &Manifold) -> bool {
    manifold.is_reduced && matches!(manifold.loaded_points(), 1 | 2)
}

/// Whether an impact at a manifold could move either body far enough to need new contacts.
#[inline]
fn closes_fast(manifold: &Manifold, bodies: &StepBodies, sides: [BodyIndex; 2]) -> bool {
    let [subject, other] = sides.map(|side| &bodies[side]);
    let [own_radius, other_radius] = sides.map(|side| bodies.flags(side).inner_radius);
    let (mut closing, mut radius) = (other.travel - subject.travel, own_radius);
    if other.mass.is_positive() {
        radius = radius.min(other_radius);
    } else if manifold.restitution == Narrow::ZERO && other.extra_travel == Real::ZERO {
        // What stands still only takes speed away.
        closing = other.travel;
    }
    let overshoot = manifold.normal.get().dot(closing) + other.extra_travel + subject.extra_travel
        - manifold.min_separation().get().max(Real::ZERO);
    overshoot * (Real::ONE + manifold.restitution.get()) > least_detour(radius, manifold)
}

/// How far an impact at a manifold must move a body of some inner radius for it to need new contacts.
#[inline]
pub fn least_detour(inner_radius: Real, manifold: &Manifold) -> Real {
    if manifold.restitution > Narrow::ZERO {
        inner_radius / INNER_RADIUS_PER_BOUNCED_DETOUR
    } else {
        inner_radius / INNER_RADIUS_PER_DETOUR
    }
}

/// Whether two bodies will end this tick much as they lay when the manifold was made.
#[inline]
fn still_fits(manifold: &Manifold, frame: &Frame, [subject, other]: [&StepBody; 2]) -> bool {
    let tolerance = |body: &StepBody| drift_tolerance(frame.collider_at(body.collider));
    let apart = subject.center() - other.center() + subject.travel - other.travel;
    (apart - manifold.apart.get()).length_bound() <= tolerance(subject).min(tolerance(other))
}

//! Builds this step's list of pairs from the last one and the new pairs, with their manifolds.

use alloc::vec::Vec;

use super::actors::{Actor, ActorId, Cast, drift_tolerance};
use super::broad_phase::Candidates;
use super::clock::Clock;
use super::contact_maker::ContactMaker;
use super::crew::{Crew, at_least};
use super::seams::Footing;
use super::{child_events, events, seams};
use crate::frame::{BodyId, Frame, PhysicsEvent};
use crate::frame::{Contacts, Manifold, Pair};

/// What becomes of a pair in this tick.
enum Fate {
    Ends,
    KeepsManifolds,
    /// It stays a pair, and a body of it lies outside the map.
    Idles,
    /// With the subject and the other body.
    NeedsManifolds([ActorId; 2]),
}

/// Where a pair stands.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    New,
    Known,
    /// The map's limits have no room for it.
    Dropped,
}

/// Fewer pairs than this are not worth a thread's fork.
const GRAIN: usize = 128;

/// What one thread makes of a stretch of the pairs.
#[derive(Default)]
struct Worker {
    maker: ContactMaker,
    contacts: Contacts,
    events: Vec<PhysicsEvent>,
    /// Where its stretch begins among the old pairs and their manifolds, and among the candidates.
    start: [usize; 3],
    end: [usize; 3],
}

#[derive(Default)]
pub(super) struct NarrowPhase {
    workers: Vec<Worker>,
}

impl NarrowPhase {
    /// Fills `contacts`, and reports the end of those that have lost their manifolds.
    #[allow(clippy::too_many_arguments, reason = "a stage names all that it reads and writes")]
    pub fn collide(
        &mut self,
        crew: Crew,
        frame: &mut Frame,
        cast: &mut Cast,
        clock: &Clock,
        candidates: Candidates<'_>,
        contacts: &mut Contacts,
        events: &mut Vec<PhysicsEvent>,
    ) {
        let old = &frame.caches.contacts;
        for &id in
            old.pairs.iter().flat_map(|pair| &pair.bodies).chain(candidates.pairs.as_flattened())
        {
            cast.find_or_add(frame, id);
        }
        let workers = at_least(&mut self.workers, crew.pieces(old.pairs.len(), GRAIN));
        divide(workers, old, candidates.pairs);
        contacts.clear();
        contacts
            .pairs
            .reserve_exact(old.pairs.len() + candidates.pairs.len().min(old.pairs.len() / 16));
        contacts.manifolds.reserve_exact(old.manifolds.len() + old.manifolds.len() / 16);

        // The first writes straight into the result, and the others are appended to that.
        core::mem::swap(&mut workers[0].contacts, contacts);
        crew.each(workers, 1, |_, worker| worker.collide(frame, cast, clock, candidates));
        let [first, others @ ..] = workers else { return };
        core::mem::swap(&mut first.contacts, contacts);
        events.append(&mut first.events);
        for other in others {
            let offset = contacts.manifolds.len();
            let moved =
                |footing: Footing| Footing { manifold: footing.manifold + offset, ..footing };
            first.maker.footings.extend(other.maker.footings.drain(..).map(moved));
            contacts.append(&mut other.contacts);
            events.append(&mut other.events);
        }
        seams::close_seams(frame, cast, &mut first.maker.footings, &mut contacts.manifolds);
        first.maker.footings.clear();
        frame.caches.former.clear();
    }
}

/// Gives each worker as many of the old pairs, and the candidates that lie among those.
fn divide(workers: &mut [Worker], old: &Contacts, candidates: &[[BodyId; 2]]) {
    let (share, mut start) = (old.pairs.len() / workers.len(), [0; 3]);
    let [others @ .., last] = workers else { return };
    for worker in others {
        let manifolds: usize =
            old.pairs[start[0]..][..share].iter().map(|pair| usize::from(pair.manifolds)).sum();
        let next = old.pairs[start[0] + share].bodies;
        worker.end = [
            start[0] + share,
            start[1] + manifolds,
            candidates.partition_point(|&bodies| bodies < next),
        ];
        worker.start = core::mem::replace(&mut start, worker.end);
    }
    (last.start, last.end) = (start, [old.pairs.len(), old.manifolds.len(), candidates.len()]);
}

impl Worker {
    fn collide(&mut self, frame: &Frame, cast: &Cast, clock: &Clock, candidates: Candidates<'_>) {
        let (old, Self { maker, contacts, events, start, end }) = (&frame.caches.contacts, self);
        let mut update = |pair: Pair, manifolds: &[Manifold], standing: Standing| {
            let (fate, children) =
                (fate(frame, cast, pair.bodies, manifolds, standing), old.children_of(pair.bodies));
            if let Fate::KeepsManifolds = fate {
                return contacts.push(pair, manifolds, children);
            }
            maker.manifolds.clear();
            maker.children.clear();
            if let Fate::NeedsManifolds(sides) = fate {
                maker.make(frame, cast, clock, sides, manifolds, contacts.manifolds.len());
            }
            let is_touching =
                pair.is_touching && !maker.manifolds.is_empty() && maker.children.is_empty();
            if pair.is_touching && !is_touching {
                events.extend(events::ending(frame, pair.bodies, manifolds));
            }
            if !children.is_empty() {
                child_events::hand_over(frame, children, manifolds, &mut maker.children, events);
            }
            if !matches!(fate, Fate::Ends) {
                contacts.push(
                    Pair { manifolds: maker.manifolds.len() as u8, is_touching, ..pair },
                    &maker.manifolds,
                    &maker.children,
                );
            }
        };
        let new_pair = |&bodies: &[BodyId; 2]| Pair { bodies, manifolds: 0, is_touching: false };
        let (mut found, mut manifolds) = (
            candidates.pairs[start[2]..end[2]].iter().peekable(),
            &old.manifolds[start[1]..end[1]],
        );
        for &pair in &old.pairs[start[0]..end[0]] {
            while let Some(bodies) = found.next_if(|&&bodies| bodies < pair.bodies) {
                update(new_pair(bodies), &[], Standing::New);
            }
            let is_known = found.next_if_eq(&&pair.bodies).is_some() || !candidates.is_complete;
            let own = manifolds.split_off(..pair.manifolds.into()).unwrap_or_default();
            update(pair, own, if is_known { Standing::Known } else { Standing::Dropped });
        }
        found.for_each(|bodies| update(new_pair(bodies), &[], Standing::New));
    }
}

#[inline]
fn fate(
    frame: &Frame,
    cast: &Cast,
    bodies: [BodyId; 2],
    old: &[Manifold],
    standing: Standing,
) -> Fate {
    let (Some(older), Some(younger)) = (cast.find(bodies[0]), cast.find(bodies[1])) else {
        return Fate::Ends;
    };
    let (a, b) = (cast.role(older), cast.role(younger));
    let is_tipping = (a.is_cylinder || b.is_cylinder) && old.iter().any(pivots);
    let may_collide = || {
        (a.is_dynamic || b.is_dynamic)
            && frame.are_near(a.id, b.id)
            && frame.lets_collide(a.id, b.id)
    };
    match standing {
        Standing::Dropped => return Fate::Ends,
        Standing::Known if !(a.has_shifted || b.has_shifted || is_tipping) => {
            return Fate::KeepsManifolds;
        }
        // An edit counts as new bounds too.
        Standing::Known if (a.has_new_bounds || b.has_new_bounds) && !may_collide() => {
            return Fate::Ends;
        }
        _ => {}
    }
    if (a.is_off_map || b.is_off_map)
        && !bodies.iter().any(|id| frame.state.surfaces.contains(id.slot()))
    {
        return Fate::Idles;
    }
    let sides = cast.sides([older, younger]);
    let may_move_together = a.is_awake && b.is_awake && !(a.is_stale || b.is_stale || is_tipping);
    if may_move_together
        && old
            .first()
            .is_some_and(|manifold| still_fits(manifold, frame, [&cast[sides[0]], &cast[sides[1]]]))
    {
        return Fate::KeepsManifolds;
    }
    Fate::NeedsManifolds(sides)
}

/// Four points stand for a cylinder's cap while it lies flat. Once two or fewer bear its load, it is
/// about to tip, and needs the point of its rim beyond them.
fn pivots(manifold: &Manifold) -> bool {
    manifold.point_count > 2 && matches!(manifold.loaded_points(), 1 | 2)
}

/// Whether two bodies will end this tick much as they lay when the manifold was made.
#[inline]
fn still_fits(manifold: &Manifold, frame: &Frame, [subject, other]: [&Actor; 2]) -> bool {
    let tolerance = |actor: &Actor| drift_tolerance(frame.collider_at(actor.collider));
    let apart = subject.center() - other.center() + subject.travel - other.travel;
    (apart - manifold.apart.get()).length_bound() <= tolerance(subject).min(tolerance(other))
}

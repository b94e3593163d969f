//! Keeps each body's enlarged box around all that it can reach in this tick, and finds the pairs
//! of the bodies whose box changed.

use alloc::vec::Vec;

use super::filter::{may_pair, ordered};
use super::grid::Grid;
use crate::frame::{BodyId, Frame, Identity, Pose, Slot};
use crate::geometry::Collider;
use crate::math::precise::Bounds;
use crate::step::bodies::{BodyFlags, BodyIndex, StepBodies, StepBody};
use crate::step::clock::Clock;
use crate::step::scope::Scope;
use crate::step::threads::Threads;
use crate::step::tuning::{
    BODIES_PER_CHANGE, BOUNDED_BODIES_PER_FORK, BOUNDS_SLACK, LOOKAHEAD_TICKS, MAX_BOUNDS_EXCESS,
    MAX_LOOKAHEAD, MIN_CHANGES_TO_REBUILD,
};

/// The pairs that the broad phase has found, in order. Some may be known already.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub pairs: &'a [[BodyId; 2]],
    /// Whether known pairs that are not among these must end.
    pub is_complete: bool,
}

/// What one thread finds for a stretch of the bodies.
#[derive(Default)]
struct Worker {
    new_bounds: Vec<(BodyIndex, Bounds)>,
    pairs: Vec<[BodyId; 2]>,
}

#[derive(Default)]
pub struct BroadPhase {
    workers: Vec<Worker>,
    pairs: Vec<[BodyId; 2]>,
    grid: Grid,
}

impl BroadPhase {
    pub fn find_pairs(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        bodies: &mut StepBodies,
        scope: Option<&Scope>,
    ) -> Candidates<'_> {
        let limits = frame.limits();
        self.update_bounds(threads, frame, bodies);
        self.search_trees(threads, frame, bodies, limits.is_some());
        if let Some(limits) = &limits {
            self.grid.find_pairs(frame, bodies, limits, &mut self.pairs);
        }
        if let Some(scope) = scope {
            self.pairs.retain(|&pair| scope.has_pair(pair));
        }
        self.pairs.sort_unstable();
        Candidates { pairs: &self.pairs, is_complete: limits.is_some() }
    }

    fn update_bounds(&mut self, threads: Threads, frame: &mut Frame, bodies: &mut StepBodies) {
        let workers = threads.share_out(
            &mut self.workers,
            bodies.len(),
            BOUNDED_BODIES_PER_FORK,
            |worker, places| {
                worker.new_bounds.clear();
                for index in bodies.indices_in(places) {
                    let flags = bodies.flags(index);
                    if flags.is_awake
                        && flags.has_shifted
                        && let Some(bounds) = new_bounds(frame, &bodies[index])
                    {
                        worker.new_bounds.push((index, bounds));
                    }
                }
            },
        );
        // Under the map's limits, the awake bodies are in no tree until the end of the pass.
        let changes: usize = workers.iter().map(|worker| worker.new_bounds.len()).sum();
        let rebuilds = changes
            >= MIN_CHANGES_TO_REBUILD.max(frame.awake_count() / BODIES_PER_CHANGE)
            && frame.limits().is_none();
        if rebuilds {
            frame.clear_awake_trees();
        }
        for &(index, bounds) in workers.iter().flat_map(|worker| &worker.new_bounds) {
            frame.set_bounds(&bodies[index].identity, bounds);
            bodies.flags_mut(index).has_new_bounds = true;
        }
        if rebuilds {
            frame.rebuild_awake_trees();
        }
    }

    /// Under the map's limits, the grid pairs the awake bodies instead.
    fn search_trees(
        &mut self,
        threads: Threads,
        frame: &Frame,
        bodies: &StepBodies,
        has_limits: bool,
    ) {
        let searches = |flags: &BodyFlags| {
            flags.has_new_bounds && !flags.is_sensor && !(flags.is_awake && has_limits)
        };
        let workers = threads.share_out(
            &mut self.workers,
            bodies.len(),
            BOUNDED_BODIES_PER_FORK,
            |worker, places| {
                worker.pairs.clear();
                for index in
                    bodies.indices_in(places).filter(|&index| searches(&bodies.flags(index)))
                {
                    let own = frame.proxy(&bodies[index].identity);
                    let Some(bounds) = frame.caches.bounds.get(own.id.slot()) else { continue };
                    frame.neighbors(&own, bounds, true, &mut |other| {
                        // Where both bodies search, the younger reports the pair.
                        let reports = other.id < own.id
                            || !bodies
                                .find(other.id)
                                .is_some_and(|index| searches(&bodies.flags(index)));
                        if reports && may_pair(frame, own, other) {
                            worker.pairs.push(ordered(own.id, other.id));
                        }
                    });
                }
            },
        );
        self.pairs.clear();
        self.pairs.extend(workers.iter().flat_map(|worker| &worker.pairs));
    }
}

/// The enlarged box that a body needs, unless its own still serves.
#[inline]
fn new_bounds(frame: &Frame, body: &StepBody) -> Option<Bounds> {
    let collider = frame.collider_at(body.collider);
    let swept = collider.bounds(&body.transform()).sweep(body.travel);
    let needed = swept.expand(Frame::BOUNDS_MARGIN + body.extra_travel);
    let slack = BOUNDS_SLACK.min(collider.reach.half());
    let ahead = (body.travel * LOOKAHEAD_TICKS).map(|c| c.clamp(-MAX_LOOKAHEAD, MAX_LOOKAHEAD));
    let largest = needed.expand((slack + ahead.abs().max_element()) * MAX_BOUNDS_EXCESS);
    let bounds = frame.caches.bounds.get(body.slot());
    let serves = bounds.is_some_and(|bounds| bounds.contains(&needed) && largest.contains(bounds));
    (!serves).then(|| needed.expand(slack).sweep(ahead))
}

/// A box around any that the coming broad phase can leave an enabled body with.
pub fn foresee_bounds(frame: &Frame, clock: &Clock, identity: Identity) -> Option<Bounds> {
    let present = *frame.caches.bounds.get(identity.id.slot())?;
    let next = StepBody::foresee(frame, clock, identity).and_then(|body| new_bounds(frame, &body));
    Some(next.map_or(present, |next| next.union(&present)))
}

/// Whether a body's enlarged box holds it at a pose.
#[inline]
pub fn is_in_bounds(frame: &Frame, slot: Slot, collider: &Collider, pose: &Pose) -> bool {
    frame
        .caches
        .bounds
        .get(slot)
        .is_none_or(|bounds| bounds.contains(&collider.bounds(&pose.transform())))
}

/// Makes sure that a body's box holds it at the end of the tick. The box only grows, so that it holds the
/// body's whole way, for sensors and for a repeated step.
pub fn keep_in_bounds(frame: &mut Frame, identity: &Identity, pose: &Pose) {
    let (slot, collider) = (identity.id.slot(), frame.collider_of(identity));
    if !is_in_bounds(frame, slot, collider, pose) {
        let needed = collider.bounds(&pose.transform()).expand(Frame::BOUNDS_MARGIN);
        frame.set_bounds(identity, needed.union(&frame.caches.bounds.value(slot)));
        frame.caches.disturbed.set(slot, ());
    }
}

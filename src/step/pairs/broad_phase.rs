//! Keeps each body's enlarged box around all that it can reach in this tick, and finds the pairs
//! of the bodies whose box changed.

use alloc::vec::Vec;

use super::filter::{may_pair, ordered};
use super::grid::Grid;
use crate::frame::{BodyId, Frame, Identity, Pose, Proxy};
use crate::step::bodies::{BodyFlags, StepBodies};
use crate::step::tuning::{BOUNDS_SLACK, LOOKAHEAD_TICKS, MAX_BOUNDS_EXCESS, MAX_LOOKAHEAD};

/// The pairs that the broad phase has found, in order. Some may be known already.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub pairs: &'a [[BodyId; 2]],
    /// Whether known pairs that are not among these must end.
    pub is_complete: bool,
}

#[derive(Default)]
pub struct BroadPhase {
    pairs: Vec<[BodyId; 2]>,
    grid: Grid,
}

impl BroadPhase {
    pub fn find_pairs(&mut self, frame: &mut Frame, bodies: &mut StepBodies) -> Candidates<'_> {
        let limits = frame.limits();
        update_bounds(frame, bodies);
        self.pairs.clear();
        // Under the map's limits, the grid pairs the awake bodies.
        let searches = |flags: &BodyFlags| {
            flags.has_new_bounds && !flags.is_sensor && !(flags.is_awake && limits.is_some())
        };
        for flags in bodies.all_flags().iter().filter(|flags| searches(flags)) {
            let own = Proxy { id: flags.id, is_dynamic: flags.is_dynamic };
            let Some(bounds) = frame.caches.bounds.get(own.id.slot()) else { continue };
            frame.neighbors(own.id.slot(), bounds, true, &mut |other| {
                // Where both bodies search, the younger reports the pair.
                let reports = other.id < own.id
                    || !bodies.find(other.id).is_some_and(|index| searches(&bodies.flags(index)));
                if reports && may_pair(frame, own, other) {
                    self.pairs.push(ordered(own.id, other.id));
                }
            });
        }
        if let Some(limits) = &limits {
            self.grid.find_pairs(frame, bodies, limits, &mut self.pairs);
        }
        self.pairs.sort_unstable();
        Candidates { pairs: &self.pairs, is_complete: limits.is_some() }
    }
}

fn update_bounds(frame: &mut Frame, bodies: &mut StepBodies) {
    for index in bodies.indices() {
        let (flags, body) = (bodies.flags(index), &bodies[index]);
        if !(flags.is_awake && flags.has_shifted) {
            continue;
        }
        let collider = frame.collider_at(body.collider);
        let swept = collider.bounds(&body.transform()).sweep(body.travel);
        let needed = swept.expand(Frame::BOUNDS_MARGIN + body.extra_travel);
        let slack = BOUNDS_SLACK.min(collider.reach.half());
        let ahead = (body.travel * LOOKAHEAD_TICKS).map(|c| c.clamp(-MAX_LOOKAHEAD, MAX_LOOKAHEAD));
        let largest = needed.expand((slack + ahead.abs().max_element()) * MAX_BOUNDS_EXCESS);
        let bounds = frame.caches.bounds.get(flags.id.slot());
        if !bounds.is_some_and(|bounds| bounds.contains(&needed) && largest.contains(bounds)) {
            frame.set_bounds(body.identity.proxy(), needed.expand(slack).sweep(ahead));
            bodies.flags_mut(index).has_new_bounds = true;
        }
    }
}

/// Makes sure that a body's box holds it at the end of the tick, for queries on the frame.
pub fn keep_in_bounds(frame: &mut Frame, identity: &Identity, pose: &Pose) {
    let slot = identity.id.slot();
    let tight = frame.collider_of(identity).bounds(&pose.transform());
    if frame.caches.bounds.get(slot).is_some_and(|bounds| !bounds.contains(&tight)) {
        frame.set_bounds(identity.proxy(), tight.expand(Frame::BOUNDS_MARGIN));
        frame.caches.disturbed.set(slot, ());
    }
}

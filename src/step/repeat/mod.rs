//! The repeated step: a tick that was simulated before is simulated again only where it can differ.
//!
//! The bodies that differ are *dirty*, and so are all that they [reach](reach). The usual stages run on
//! those, with their clean neighbours as *guests*. If that shows a link to a clean body, the body becomes
//! dirty and the stages run again. Then the results are [spliced](splice) into the earlier ones. By the law
//! *Local*, that gives the bits of a whole step.

mod reach;
mod record;
mod splice;

use self::reach::{Reach, Runs};
use self::record::Results;
pub use self::record::StepRecord;
use super::pass::Pass;
use super::threads::Threads;
use super::tuning::{AWAKE_BODIES_PER_DIRTY, MAX_REPEAT_ATTEMPTS};
use crate::frame::Frame;

/// Whether a frame's step is one pass that keeps the law *Local*.
pub fn is_possible(frame: &Frame) -> bool {
    frame.settings().time_scale().passes() == 1 && frame.limits().is_none()
}

#[derive(Default)]
pub struct Repeater {
    reach: Reach,
}

impl Repeater {
    /// Takes a step that [can be repeated](is_possible), in part if an earlier run makes that cheaper.
    pub fn advance(
        &mut self,
        pass: &mut Pass,
        frame: &mut Frame,
        earlier: Option<&StepRecord>,
    ) -> StepRecord {
        pass.begin(frame, 1);
        let start = frame.clone();
        let runs = earlier.and_then(|record| {
            let (earlier_start, earlier) = (&record.start, record.results.as_ref()?);
            Some(Runs { start: &start, earlier_start, earlier, clock: pass.clock })
        });
        let dirty = if let Some(stepped) = runs.and_then(|runs| self.step_in_part(pass, runs)) {
            *frame = stepped;
            Some(self.reach.scope.dirty().into())
        } else {
            Threads::scope(pass.wants_threads(frame.awake_count()), |threads| {
                pass.run(threads, frame, &mut |_| {});
            });
            None
        };
        pass.end_tick(frame);
        let results = Results { end: frame.clone(), trace: pass.trace.clone() };
        StepRecord { start, results: Some(results), dirty }
    }

    /// Gives up where a whole pass is cheaper.
    fn step_in_part(&mut self, pass: &mut Pass, runs: Runs<'_>) -> Option<Frame> {
        let limit = runs.start.awake_count() / AWAKE_BODIES_PER_DIRTY;
        if !self.reach.seed(runs, limit) {
            return None;
        }
        for _ in 0..MAX_REPEAT_ATTEMPTS {
            if !self.reach.spread(runs, limit) {
                return None;
            }
            let (mut frame, mut is_closed) = (runs.start.clone(), false);
            Threads::scope(pass.wants_threads(self.reach.scope.dirty().len()), |threads| {
                is_closed = self.attempt(pass, threads, runs, &mut frame);
            });
            if is_closed {
                splice::splice(pass, runs, &self.reach, &mut frame);
                return Some(frame);
            }
            pass.events.discard_pass();
        }
        None
    }

    /// Simulates the dirty bodies. Returns false if they turn out to reach farther.
    fn attempt(
        &mut self,
        pass: &mut Pass,
        threads: Threads,
        runs: Runs<'_>,
        frame: &mut Frame,
    ) -> bool {
        let reach = &mut self.reach;
        let known = frame.caches.contacts.select(|pair| reach.scope.has_dirty(pair));
        let dirty_count = reach.scope.dirty().len();
        for id in known.pairs.iter().flat_map(|pair| pair.bodies) {
            reach.invite(frame, id.slot());
        }
        if reach.scope.dirty().len() > dirty_count {
            return false;
        }
        frame.caches.contacts = known.into();
        reach.scope.sort();
        let size = reach.size();

        pass.collide(threads, frame, Some(&reach.scope), &mut |_| {});
        reach.follow_new_contacts(runs, &pass.contacts);
        if reach.size() == size {
            pass.bodies.dismiss_guests(&reach.scope);
            pass.simulate(threads, frame, &mut |_| {});
            reach.follow_new_bounds(runs, frame);
        }
        reach.follow_new_searches(runs, frame, &pass.trace.searches);
        reach.size() == size
    }
}

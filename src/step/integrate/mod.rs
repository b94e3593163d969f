//! Moves the awake bodies, and writes them back to the frame.

mod descendants;
mod motion;
mod sweep;

use alloc::vec::Vec;

pub use self::descendants::carry_descendants;
use self::motion::MovedBody;
use self::sweep::Surroundings;
use super::bodies::{BodyIndex, StepBodies};
use super::clock::Clock;
use super::pairs::{add_to_count, keep_in_bounds};
use super::solver::Solver;
use super::threads::Threads;
use super::tuning::INTEGRATED_BODIES_PER_FORK;
use crate::frame::{Contacts, Frame};
use crate::geometry::Few;
use crate::geometry::contact::ContactFinder;

/// What one thread makes of a stretch of the bodies.
#[derive(Default)]
struct Worker {
    finder: ContactFinder,
    moved: Vec<MovedBody>,
}

#[derive(Default)]
pub struct Integrator {
    workers: Vec<Worker>,
    /// The bodies whose contacts may not have kept them out of others that move, in order.
    struck: Vec<BodyIndex>,
}

impl Integrator {
    pub fn move_bodies(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        bodies: &StepBodies,
        clock: &Clock,
        solver: &Solver,
        contacts: &Contacts,
    ) {
        let surroundings = Surroundings { frame, bodies, contacts };
        let workers = threads.share_out(
            &mut self.workers,
            bodies.len(),
            INTEGRATED_BODIES_PER_FORK,
            |Worker { finder, moved }, places| {
                moved.clear();
                for index in bodies.indices_in(places) {
                    if bodies.flags(index).is_awake {
                        moved.push(MovedBody::new(surroundings, finder, index, clock, solver));
                    }
                }
            },
        );

        let all_moved = || workers.iter().flat_map(|worker| &worker.moved);
        frame.state.poses.set_each(all_moved().map(|moved| (moved.slot, moved.pose)));
        frame.state.motions.set_each(all_moved().map(|moved| (moved.slot, moved.motion)));
        frame.caches.drifts.set_each(all_moved().map(|moved| (moved.slot, moved.drift)));
        self.struck.clear();
        for moved in all_moved() {
            let diagnostics = &mut frame.state.counters.diagnostics;
            add_to_count(&mut diagnostics.clamped_speeds, moved.is_speed_clamped);
            add_to_count(&mut diagnostics.clamped_positions, moved.is_at_edge);
            if moved.has_left_bounds {
                keep_in_bounds(frame, &bodies[moved.index].identity, &moved.pose);
            }

            if moved.is_struck {
                self.struck.push(moved.index);
            }
        }
    }

    /// Keeps the cores of struck bodies out of the bodies that move or sleep, once all have moved. A
    /// body that is held back keeps its velocity, for the next tick's contact to deal with.
    pub fn sweep_struck(
        &self,
        frame: &mut Frame,
        bodies: &StepBodies,
        contacts: &Contacts,
        finder: &mut ContactFinder,
    ) {
        let surroundings = Surroundings { frame, bodies, contacts };
        let mut corrected = Few::new();
        for &index in &self.struck {
            if let Some(pose) = sweep::against_movers(surroundings, finder, index, &self.struck) {
                corrected.push((&bodies[index], pose));
            }
        }
        for (body, pose) in corrected {
            frame.state.poses.set(body.slot(), pose);
            frame.caches.disturbed.set(body.slot(), ());
            keep_in_bounds(frame, &body.identity, &pose);
        }
    }
}

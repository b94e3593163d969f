//! Moves the awake bodies, and writes them back to the frame.

mod descendants;
mod motion;
mod sweep;

use alloc::vec::Vec;

pub use self::descendants::carry_descendants;
use self::motion::MovedBody;
use self::sweep::{Surroundings, Sweeper};
use super::bodies::{BodyIndex, StepBodies};
use super::clock::Clock;
use super::pairs::keep_in_bounds;
use super::solver::Solver;
use super::threads::Threads;
use super::trace::{Incident, Trace};
use super::tuning::INTEGRATED_BODIES_PER_FORK;
use crate::frame::{BodyId, Contacts, Frame};
use crate::geometry::Few;

/// What one thread makes of a stretch of the bodies.
#[derive(Default)]
struct Worker {
    sweeper: Sweeper,
    moved: Vec<MovedBody>,
}

#[derive(Default)]
pub struct Integrator {
    workers: Vec<Worker>,
    /// The bodies whose contacts may not have kept them out of others that move, in order.
    struck: Vec<BodyIndex>,
    /// What was clamped, for the pass's trace.
    incidents: Vec<(BodyId, Incident)>,
    sweeper: Sweeper,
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
            |Worker { sweeper, moved }, places| {
                moved.clear();
                for index in bodies.indices_in(places) {
                    if bodies.flags(index).is_awake {
                        moved.push(MovedBody::new(surroundings, sweeper, index, clock, solver));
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
            let identity = &bodies[moved.index].identity;
            if moved.is_speed_clamped {
                self.incidents.push((identity.id, Incident::ClampedSpeed));
            }
            if moved.is_at_edge {
                self.incidents.push((identity.id, Incident::ClampedPosition));
            }
            if moved.has_left_bounds {
                keep_in_bounds(frame, identity, &moved.pose);
            }
            if moved.is_struck {
                self.struck.push(moved.index);
            }
        }
    }

    /// Keeps the cores of struck bodies out of the bodies that move or sleep, once all have moved. A
    /// body that is held back keeps its velocity, for the next tick's contact to deal with.
    pub fn sweep_struck(&mut self, frame: &mut Frame, bodies: &StepBodies, contacts: &Contacts) {
        let surroundings = Surroundings { frame, bodies, contacts };
        let mut corrected = Few::new();
        for &index in &self.struck {
            if let Some(pose) =
                sweep::against_movers(surroundings, &mut self.sweeper, index, &self.struck)
            {
                corrected.push((&bodies[index], pose));
            }
        }
        for (body, pose) in corrected {
            frame.state.poses.set(body.slot(), pose);
            frame.caches.disturbed.set(body.slot(), ());
            keep_in_bounds(frame, &body.identity, &pose);
        }
    }

    /// Hands over what was clamped in this pass, and where its sweeps have looked.
    pub fn note(&mut self, trace: &mut Trace) {
        trace.incidents.append(&mut self.incidents);
        trace.searches.append(&mut self.sweeper.searches);
        for worker in &mut self.workers {
            trace.searches.append(&mut worker.sweeper.searches);
        }
    }
}

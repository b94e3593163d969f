//! The list of stages. A pass simulates one tick's time, and a time scale makes a step of several, or of none.

use super::bodies::{self, StepBodies};
use super::clock::Clock;
use super::contacts::{self, NarrowPhase};
use super::events::EventLog;
use super::integrate::{self, Integrator};
use super::islands::{self, Islands, Sleeper};
use super::pairs::{self, BroadPhase};
use super::scope::Scope;
use super::solver::Solver;
use super::stage::Stage;
use super::struck::Forecast;
use super::threads::Threads;
use super::trace::Trace;
use super::tuning::MIN_BODIES_FOR_THREADS;
use crate::frame::{BodyKind, Contacts, Frame};
use crate::geometry::contact::ContactFinder;
use crate::math::InstructionSet;

/// The stages, with their buffers.
#[derive(Default)]
pub struct Pass {
    pub instruction_set: InstructionSet,
    pub is_parallel: bool,
    pub clock: Clock,
    pub bodies: StepBodies,
    /// The list that a pass builds. At its end it changes places with the frame's.
    pub contacts: Contacts,
    pub events: EventLog,
    pub trace: Trace,
    broad_phase: BroadPhase,
    narrow_phase: NarrowPhase,
    forecast: Forecast,
    islands: Islands,
    sleeper: Sleeper,
    solver: Solver,
    integrator: Integrator,
    finder: ContactFinder,
}

impl Pass {
    pub fn wants_threads(&self, bodies: usize) -> bool {
        self.is_parallel && bodies >= MIN_BODIES_FOR_THREADS
    }

    /// Draws the consequences of the game's edits. It costs by those, and not by the awake bodies.
    pub fn begin(&mut self, frame: &mut Frame, passes_left: u32) {
        self.clock = Clock::new(&frame.settings());
        pairs::suspend_awake_trees(frame);
        bodies::steer(frame, passes_left);
        islands::resume_disturbed(frame);
        pairs::release_separated(frame, &mut self.finder);
    }

    /// The rest of a pass, for all bodies.
    pub fn run(&mut self, threads: Threads, frame: &mut Frame, ended: &mut dyn FnMut(Stage)) {
        self.collide(threads, frame, None, ended);
        let has_still_pairs = self.simulate(threads, frame, ended);
        if has_still_pairs {
            islands::retire_pairs(frame, &mut self.contacts);
        }
        frame.caches.contacts.exchange(&mut self.contacts);
        let moved = self.bodies.all_flags().iter().filter(|body| body.is_awake || body.has_shifted);
        self.events.find_sensor_pairs(frame, moved.map(|body| body.id));
        self.finish(frame);
        ended(Stage::Finish);
    }

    /// Finds the contacts of all bodies, or of those in a scope.
    pub fn collide(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        scope: Option<&Scope>,
        ended: &mut dyn FnMut(Stage),
    ) {
        let Self { clock, bodies, contacts, events, trace, .. } = self;
        trace.clear();
        bodies.gather(threads, frame, clock, scope);
        ended(Stage::Gather);

        let candidates = self.broad_phase.find_pairs(threads, frame, bodies, scope);
        ended(Stage::BroadPhase);

        let lost = self.narrow_phase.collide(threads, frame, bodies, clock, candidates, contacts);
        events.report_lost(frame, lost);
        let dropped = contacts::apply_limits(frame, bodies, contacts);
        events.report_lost(frame, &dropped);
        events.report_exits(frame);
        islands::wake_touched(frame, bodies, clock, contacts);
        self.forecast.revise(frame, bodies, clock, self.narrow_phase.closing(), contacts);
        trace.searches.among_all.append(&mut self.forecast.searches);
        contacts::block_returns(frame, bodies, contacts);
        ended(Stage::NarrowPhase);
    }

    /// Moves the awake bodies of the pass, and lets them sleep. Tells whether any pair may be left without an
    /// awake body.
    pub fn simulate(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        ended: &mut dyn FnMut(Stage),
    ) -> bool {
        let Self { clock, bodies, contacts, events, trace, islands, solver, integrator, .. } = self;
        bodies.gather_joints(frame);
        bodies.gather_attached(frame);
        islands.find(bodies, contacts);
        solver.prepare(threads, frame, bodies, clock, islands, contacts);
        solver.note_fallbacks(bodies, trace);
        ended(Stage::Prepare);

        solver.solve(self.instruction_set, threads, contacts);
        ended(Stage::Solve);

        events.report_contacts(frame, bodies, clock, solver, contacts);
        solver.store_contacts(contacts);
        integrator.move_bodies(threads, frame, bodies, clock, solver, contacts);
        integrate::carry_descendants(frame, bodies, BodyKind::Kinematic);
        pairs::resume_awake_trees(frame);
        integrator.sweep_struck(frame, bodies, contacts);
        integrate::carry_descendants(frame, bodies, BodyKind::Dynamic);
        integrator.note(trace);
        ended(Stage::Integrate);

        let has_still_pairs = self.sleeper.put_to_sleep(frame, bodies, clock, islands);
        let broken = solver.store_joints(frame);
        events.break_joints(frame, &broken);
        has_still_pairs
    }

    /// Reports the sensors of the pairs that were chosen, and sums up the pass.
    pub fn finish(&mut self, frame: &mut Frame) {
        self.events.report_sensors(frame, &self.bodies, &self.clock, &mut self.finder);
        self.events.end_pass();
        self.trace.count_incidents(&mut frame.state.counters.diagnostics);
    }

    /// Follows the last pass of a step.
    pub fn end_tick(&mut self, frame: &mut Frame) {
        self.events.publish(frame);
        frame.state.counters.tick = frame.tick().next();
    }
}

//! Advances a frame by one tick. `Stepper::pass` lists the stages, and `docs/architecture.md`
//! explains them.
//!
//! Each module imports only from those before it: `tuning`, `clock`, `threads`, `bodies`, `pairs`,
//! `contacts`, `islands`, `struck`, `solver`, `integrate`, `events`.

mod bodies;
mod clock;
mod contacts;
mod events;
mod integrate;
mod islands;
mod pairs;
mod solver;
mod stage;
mod struck;
mod threads;
mod tuning;

use core::fmt;

use self::bodies::StepBodies;
use self::clock::Clock;
use self::contacts::NarrowPhase;
use self::events::EventLog;
use self::integrate::Integrator;
use self::islands::{Islands, Sleeper};
use self::pairs::BroadPhase;
use self::solver::Solver;
pub use self::stage::Stage;
use self::struck::Forecast;
use self::threads::Threads;
use self::tuning::MIN_BODIES_FOR_THREADS;
use crate::frame::{BodyKind, Contacts, Frame};
use crate::geometry::contact::ContactFinder;
use crate::math::InstructionSet;

/// The frame one tick after `frame`, which stays as it is.
///
/// The result depends on `frame` alone. This never panics, and calls no code of the game's. A
/// [`Stepper`] gives the same result faster.
pub fn step(frame: &Frame) -> Frame {
    Stepper::new().step(frame)
}

/// The fast form of [`step`]. It keeps its buffers from call to call, and remembers nothing, so
/// one stepper serves any frames in any order.
#[derive(Default)]
pub struct Stepper {
    instruction_set: InstructionSet,
    is_parallel: bool,
    bodies: StepBodies,
    broad_phase: BroadPhase,
    narrow_phase: NarrowPhase,
    /// The list that a pass builds. At its end it changes places with the frame's.
    contacts: Contacts,
    forecast: Forecast,
    islands: Islands,
    sleeper: Sleeper,
    solver: Solver,
    integrator: Integrator,
    events: EventLog,
    finder: ContactFinder,
}

impl Stepper {
    /// A stepper that uses the fastest instructions of this processor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the stepper's instructions, to compare or to measure them.
    #[must_use]
    pub fn with_instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// Lets the stepper share large scenes out among the threads of rayon's current pool. The bits stay the same.
    #[cfg(feature = "rayon")]
    #[must_use]
    pub fn parallel(self) -> Self {
        Self { is_parallel: true, ..self }
    }

    /// The frame one tick after `frame`.
    pub fn step(&mut self, frame: &Frame) -> Frame {
        let mut next = frame.clone();
        self.advance(&mut next);
        next
    }

    /// Replaces `frame` by the next. This copies nothing that no snapshot shares.
    pub fn advance(&mut self, frame: &mut Frame) {
        self.advance_in_stages(frame, &mut |_| {});
    }

    /// As [`advance`](Self::advance), and tells a profiler whenever a stage has ended.
    pub fn advance_in_stages(&mut self, frame: &mut Frame, ended: &mut (dyn FnMut(Stage) + Send)) {
        let passes = frame.settings().time_scale().passes();
        let loads = core::mem::take(&mut frame.state.loads);
        let wants_threads = self.is_parallel && frame.awake_count() >= MIN_BODIES_FOR_THREADS;
        Threads::scope(wants_threads, |threads| {
            for passes_left in (1..=passes).rev() {
                frame.state.loads = loads.clone();
                self.pass(threads, frame, passes_left, ended);
            }
        });
        self.events.publish(frame);
        frame.state.counters.tick = frame.tick().next();
    }

    /// Simulates one tick's time. A time scale makes a step of several passes, or of none.
    fn pass(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        passes_left: u32,
        ended: &mut dyn FnMut(Stage),
    ) {
        let Self { bodies, contacts, islands, solver, events, finder, .. } = self;
        let clock = &Clock::new(&frame.settings());

        pairs::suspend_awake_trees(frame);
        bodies::steer(frame, passes_left);
        pairs::release_separated(frame, finder);
        islands::resume_disturbed(frame);
        bodies.gather(threads, frame, clock);
        ended(Stage::Gather);

        let before_limits = frame.diagnostics();
        let candidates = self.broad_phase.find_pairs(threads, frame, bodies);
        ended(Stage::BroadPhase);

        let lost = self.narrow_phase.collide(threads, frame, bodies, clock, candidates, contacts);
        events.report_lost(frame, lost);
        let dropped = contacts::apply_limits(frame, bodies, contacts);
        events.report_lost(frame, &dropped);
        let has_dropped = frame.diagnostics() != before_limits;
        islands::wake_touched(frame, bodies, clock, contacts);
        self.forecast.revise(frame, bodies, clock, self.narrow_phase.closing(), contacts);
        contacts::block_returns(frame, bodies, contacts);
        ended(Stage::NarrowPhase);

        bodies.gather_joints(frame);
        bodies.gather_attached(frame);
        islands.find(bodies, contacts);
        solver.prepare(threads, frame, bodies, clock, islands, contacts);
        ended(Stage::Prepare);

        solver.solve(self.instruction_set, threads, contacts);
        ended(Stage::Solve);

        events.report_contacts(frame, bodies, clock, solver, contacts);
        solver.store_contacts(contacts);
        self.integrator.move_bodies(threads, frame, bodies, clock, solver, contacts);
        integrate::carry_descendants(frame, bodies, BodyKind::Kinematic);
        pairs::resume_awake_trees(frame);
        // Bodies that the map's limits have kept from meeting must not meet in the sweep instead.
        if !has_dropped {
            self.integrator.sweep_struck(frame, bodies, contacts, finder);
        }
        integrate::carry_descendants(frame, bodies, BodyKind::Dynamic);
        ended(Stage::Integrate);

        events.report_sensors(frame, bodies, clock, finder);
        self.sleeper.put_to_sleep(frame, bodies, clock, islands, contacts);
        let broken = solver.store_joints(frame);
        events.break_joints(frame, &broken);
        events.end_pass();
        frame.caches.contacts.exchange(contacts);
        ended(Stage::Finish);
    }
}

impl fmt::Debug for Stepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper")
            .field("instruction_set", &self.instruction_set.name())
            .field("is_parallel", &self.is_parallel)
            .finish_non_exhaustive()
    }
}

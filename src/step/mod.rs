//! Advances a frame by one tick. `docs/architecture.md` tells the whole story.

mod actors;
mod broad_phase;
mod child_events;
mod clock;
mod contact_maker;
mod contact_rules;
mod containment;
mod crew;
mod crowd;
mod events;
mod guidance;
mod integrate;
mod joints;
mod manifold;
mod narrow_phase;
mod restraints;
mod rocking;
mod seams;
mod sensors;
mod sleep;
mod solver;
mod stage;
mod tumble;
mod wake;
mod whirl;

use alloc::vec::Vec;
use core::fmt;

use self::actors::Cast;
use self::broad_phase::BroadPhase;
use self::clock::Clock;
use self::crew::Crew;
use self::integrate::Integrator;
use self::narrow_phase::NarrowPhase;
use self::sleep::Islands;
use self::solver::Solver;
pub use self::stage::Stage;
use crate::frame::Contacts;
use crate::frame::{BodyId, Frame, PhysicsEvent};
use crate::geometry::contact::ContactFinder;
use crate::math::InstructionSet;

/// With fewer awake bodies, waking other threads costs more than they save.
const LEAST_BODIES_FOR_THREADS: usize = 500;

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
    cast: Cast,
    broad_phase: BroadPhase,
    narrow_phase: NarrowPhase,
    solver: Solver,
    integrator: Integrator,
    finder: ContactFinder,
    islands: Islands,
    events: Vec<PhysicsEvent>,
    sensed_pairs: Vec<[BodyId; 2]>,
    spare_contacts: Contacts,
}

impl Stepper {
    /// A stepper that uses the fastest instructions of this processor.
    pub fn new() -> Self {
        Self::default()
    }

    /// Has it use other instructions, to compare or to measure them.
    #[must_use]
    pub fn with_instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// Lets it share large scenes out among the threads of rayon's current pool. The bits stay the same.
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
        let (passes, loads) =
            (frame.settings().time_scale().passes(), core::mem::take(&mut frame.state.loads));
        Crew::muster(self.is_parallel && frame.awake_count() >= LEAST_BODIES_FOR_THREADS, |crew| {
            for passes_left in (1..=passes).rev() {
                frame.state.loads = loads.clone();
                let earlier = self.events.len();
                self.pass(crew, frame, passes_left, ended);
                self.events[earlier..].sort_by_key(PhysicsEvent::order);
            }
        });
        events::publish(frame, &mut self.events);
        frame.state.counters.tick = frame.tick().next();
    }

    fn pass(
        &mut self,
        crew: Crew,
        frame: &mut Frame,
        passes_left: u32,
        ended: &mut dyn FnMut(Stage),
    ) {
        let Self {
            cast,
            broad_phase,
            narrow_phase,
            solver,
            integrator,
            finder,
            islands,
            events,
            ..
        } = self;
        let (clock, limits) = (&Clock::new(&frame.settings()), frame.limits());
        let contacts = &mut self.spare_contacts;

        limits.inspect(|_| frame.clear_awake_trees());
        guidance::steer(frame, passes_left);
        contact_rules::release_separated(frame, finder);
        wake::resume_disturbed(frame);
        cast.gather(crew, frame, clock);
        ended(Stage::Gather);

        let before_limits = frame.diagnostics();
        let candidates = broad_phase.find_pairs(frame, cast, limits.as_ref());
        ended(Stage::BroadPhase);

        narrow_phase.collide(crew, frame, cast, clock, candidates, contacts, events);
        limits.inspect(|limits| crowd::limit_contacts(frame, cast, limits, contacts, events));
        let has_dropped = frame.diagnostics() != before_limits;
        wake::wake_touched(frame, cast, clock, contacts);
        contact_rules::block_returns(frame, cast, contacts);
        ended(Stage::NarrowPhase);

        joints::gather(frame, cast);
        solver.prepare(crew, frame, cast, clock, contacts);
        ended(Stage::Prepare);

        solver.solve(self.instruction_set, crew, frame, cast, clock, contacts);
        ended(Stage::Solve);

        events::report_changes(frame, cast, clock, solver, contacts, events);
        solver.store(contacts);
        integrator.move_bodies(crew, frame, cast, clock, solver, contacts);
        guidance::carry_descendants(frame, cast);
        limits.inspect(|_| frame.rebuild_awake_trees());
        // Bodies that the limits have kept from meeting must not meet by this way instead.
        if !has_dropped {
            containment::contain_among_movers(
                frame,
                cast,
                contacts,
                finder,
                &mut integrator.struck,
            );
        }
        ended(Stage::Integrate);

        sensors::report_changes(frame, cast, clock, finder, &mut self.sensed_pairs, events);
        islands.put_to_sleep(frame, cast, clock, contacts);
        joints::record(frame, clock, solver, events);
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

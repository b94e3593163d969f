//! Advances a frame by one tick. `docs/architecture.md` tells the whole story.

mod actors;
mod broad_phase;
mod child_events;
mod clock;
mod contact_maker;
mod contact_rules;
mod containment;
mod crowd;
mod events;
mod guidance;
mod integrate;
mod joints;
mod manifold;
mod narrow_phase;
mod restraints;
mod seams;
mod sensors;
mod sleep;
mod solver;
mod tumble;
mod wake;
mod whirl;

use alloc::vec::Vec;
use core::fmt;

use self::actors::Cast;
use self::broad_phase::BroadPhase;
use self::clock::Clock;
use self::contact_maker::ContactMaker;
use self::sleep::Islands;
use self::solver::Solver;
use crate::frame::contacts::Contacts;
use crate::frame::storage::Shared;
use crate::frame::{Frame, PhysicsEvent};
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
    cast: Cast,
    broad_phase: BroadPhase,
    maker: ContactMaker,
    solver: Solver,
    islands: Islands,
    events: Vec<PhysicsEvent>,
    spare_contacts: Contacts,
}

impl Stepper {
    /// A stepper that uses the fastest instructions of this processor.
    pub fn new() -> Self {
        Self::default()
    }

    /// A stepper that uses the given instructions, to compare or to measure them.
    pub fn with_instruction_set(instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..Self::default() }
    }

    /// The frame one tick after `frame`.
    pub fn step(&mut self, frame: &Frame) -> Frame {
        let mut next = frame.clone();
        self.advance(&mut next);
        next
    }

    /// Replaces `frame` by the next. This copies nothing that no snapshot shares.
    pub fn advance(&mut self, frame: &mut Frame) {
        let (passes, loads) =
            (frame.settings().time_scale().passes(), core::mem::take(&mut frame.state.loads));
        for passes_left in (1..=passes).rev() {
            frame.state.loads = loads.clone();
            let earlier = self.events.len();
            self.pass(frame, passes_left);
            self.events[earlier..].sort_by_key(PhysicsEvent::order);
        }
        events::publish(frame, &mut self.events);
        frame.state.counters.tick = frame.tick().next();
    }

    fn pass(&mut self, frame: &mut Frame, passes_left: u32) {
        let Self { cast, broad_phase, maker, solver, islands, events, .. } = self;
        let (clock, limits) = (Clock::new(&frame.settings()), frame.limits());
        let mut contacts = core::mem::take(&mut self.spare_contacts);

        limits.inspect(|_| frame.omit_awake());
        guidance::steer(frame, passes_left);
        contact_rules::release_separated(frame, &mut maker.finder);
        wake::resume_disturbed(frame);
        cast.gather(frame, &clock);
        let before_limits = frame.diagnostics();
        let candidates = broad_phase.find_pairs(frame, cast, limits.as_ref());
        narrow_phase::collide(frame, cast, &clock, candidates, maker, &mut contacts, events);
        limits.inspect(|limits| crowd::limit_contacts(frame, cast, limits, &mut contacts, events));
        let has_dropped = frame.diagnostics() != before_limits;
        wake::wake_touched(frame, cast, &clock, &mut contacts);
        contact_rules::block_returns(frame, cast, &contacts);
        joints::gather(frame, cast);
        solver.solve(self.instruction_set, frame, cast, &clock, &contacts);
        events::report_changes(frame, cast, &clock, solver, &mut contacts, events);
        solver.store(&mut contacts);
        let mut struck =
            integrate::move_bodies(frame, cast, &clock, solver, &contacts, &mut maker.finder);
        guidance::carry_descendants(frame, cast);
        limits.inspect(|_| frame.file_awake());
        // Bodies that the limits have kept from meeting must not meet by this way instead.
        if !has_dropped {
            containment::contain_among_movers(
                frame,
                cast,
                &contacts,
                &mut maker.finder,
                &mut struck,
            );
        }
        sensors::report_changes(frame, cast, &clock, &mut maker.finder, events);
        islands.put_to_sleep(frame, cast, &clock, &mut contacts);
        joints::record(frame, solver, events);

        let old = core::mem::replace(&mut frame.caches.contacts, Shared::new(contacts));
        self.spare_contacts = old.into_unique().unwrap_or_default();
    }
}

impl fmt::Debug for Stepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper")
            .field("instruction_set", &self.instruction_set.name())
            .finish_non_exhaustive()
    }
}

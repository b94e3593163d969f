//! The contact solver: sub-stepped soft constraints with warm starting and a relax pass, after
//! Erin Catto's "soft step".
//!
//! Everything is a speed, so that 32 bits serve from a die to a building. A body's spin is held
//! along its principal axes, times each radius of gyration, which makes its mass matrix `m·1`. An
//! impulse is divided by its pair's reduced mass, so it changes each body's six speeds by that
//! body's *share* times the row's Jacobian.

#![allow(
    clippy::needless_range_loop,
    reason = "plain loops are sure to be inlined: see `math::lanes`"
)]

mod batch;
mod blows;
mod bodies;
mod impact;
mod pair;
mod passes;
mod prepare;
mod rates;
mod schedule;

use alloc::vec::Vec;

use self::batch::Batch;
use self::bodies::Bodies;
use self::rates::Rates;
use self::schedule::Schedule;
use super::actors::{Actor, ActorId, Cast};
use super::clock::Clock;
use super::integrate::Outcome;
use crate::frame::Frame;
use crate::frame::contacts::Contacts;
use crate::geometry::Collider;
use crate::math::InstructionSet;
use crate::math::lanes::{Isa, Kernel};
use crate::math::narrow::{Narrow, SPEED};

/// Calls `$pass::<_, POINTS, SIDES>` for each batch, with the constants that it needs. Each choice of
/// them is a function of its own, or an unoptimised build would need megabytes of stack.
macro_rules! for_each_batch {
    ($isa:ident, $batches:expr, $module:ident::$pass:ident $arguments:tt) => {
        for batch in $batches.iter_mut() {
            match (batch.point_count, batch.is_two_sided) {
                (1, false) => for_each_batch!(@call $isa, batch, $module::$pass<1, 1> $arguments),
                (1, true) => for_each_batch!(@call $isa, batch, $module::$pass<1, 2> $arguments),
                (2, false) => for_each_batch!(@call $isa, batch, $module::$pass<2, 1> $arguments),
                (2, true) => for_each_batch!(@call $isa, batch, $module::$pass<2, 2> $arguments),
                (_, false) => for_each_batch!(@call $isa, batch, $module::$pass<4, 1> $arguments),
                (_, true) => for_each_batch!(@call $isa, batch, $module::$pass<4, 2> $arguments),
            }
        }
    };
    (@call $isa:ident, $batch:ident, $module:ident::$pass:ident<$points:literal, $sides:literal> ($($argument:expr),*)) => {
        $isa.run(
            #[inline(always)]
            || $module::$pass::<_, $points, $sides>($isa, $batch, $($argument),*),
        )
    };
}

#[derive(Default)]
pub(super) struct Solver {
    bodies: Bodies,
    schedule: Schedule,
    /// Only the first `batch_count` are in use, so that none is cleared needlessly.
    batches: Vec<Batch>,
    batch_count: usize,
    impulses: Vec<Narrow<SPEED>>,
}

impl Solver {
    pub fn solve(
        &mut self,
        set: InstructionSet,
        frame: &Frame,
        cast: &Cast,
        clock: &Clock,
        contacts: &Contacts,
    ) {
        let Self { bodies, schedule, batches, batch_count, impulses } = self;
        let rates = Rates::new(clock);
        bodies.reset(cast, clock, &rates);
        *batch_count = 0;
        for jobs in schedule.plan(frame, cast, contacts, bodies) {
            if *batch_count == batches.len() {
                batches.push(Batch::default());
            }
            batches[*batch_count].load(jobs, &contacts.manifolds, bodies);
            *batch_count += 1;
        }
        let batches = &mut batches[..*batch_count];
        set.dispatch(SubSteps { batches, bodies, rates, count: clock.sub_steps });

        impulses.clear();
        impulses.resize(contacts.manifolds.len(), Narrow::ZERO);
        for batch in batches {
            batch
                .manifolds()
                .for_each(|(lane, index)| impulses[index] = batch.total_impulse.get(lane));
        }
    }

    /// Each manifold's impulse along its normal, summed over the tick.
    pub fn impulses(&self) -> &[Narrow<SPEED>] {
        &self.impulses
    }

    /// Writes the final gaps and impulses back to the manifolds.
    pub fn store(&self, contacts: &mut Contacts) {
        self.batches[..self.batch_count]
            .iter()
            .for_each(|batch| batch.store(&mut contacts.manifolds));
    }

    /// Replaces those parts of a body's free flight that contacts have changed.
    #[inline]
    pub fn amend(&self, id: ActorId, actor: &Actor, collider: &Collider, outcome: &mut Outcome) {
        self.bodies.amend(id, actor, collider, outcome);
    }
}

struct SubSteps<'a> {
    batches: &'a mut [Batch],
    bodies: &'a mut Bodies,
    rates: Rates,
    count: i32,
}

impl Kernel for SubSteps<'_> {
    fn run<I: Isa>(self, isa: I) {
        let Self { batches, bodies, ref rates, count } = self;
        for_each_batch!(isa, batches, prepare::prepare(bodies));
        let is_bouncy = batches.iter().any(|batch| batch.is_bouncy);
        for _ in 0..count {
            for _ in 0..if is_bouncy { impact::MAX_SWEEPS } else { 0 } {
                let mut has_bounced = false;
                for_each_batch!(isa, batches, impact::sweep(bodies, rates, &mut has_bounced));
                if !has_bounced {
                    break;
                }
            }
            bodies.warm_start(isa);
            for_each_batch!(isa, batches, passes::push(bodies, rates));
            bodies.drift(isa, rates);
            for_each_batch!(isa, batches, passes::relax(bodies));
            bodies.note_change(isa);
            for_each_batch!(isa, batches, blows::forget(bodies));
        }
        for_each_batch!(isa, batches, passes::finish(bodies));
    }
}

//! The contact solver: sub-stepped soft constraints with warm starting and a relax pass, after
//! Erin Catto's "soft step".
//!
//! Everything is a speed, so that 32 bits serve from a die to a building. A body's spin is held
//! along its principal axes, times each radius of gyration, which makes its mass matrix `m·1`. An
//! impulse is divided by its pair's reduced mass, so it changes each body's six speeds by that
//! body's *share* times the row's Jacobian.
//!
//! Joints and direct contacts are solved in [`linkage`], before the lanes in each pass.

#![allow(
    clippy::needless_range_loop,
    reason = "plain loops are sure to be inlined: see `math::lanes`"
)]

mod batch;
mod blows;
mod bodies;
mod impact;
mod linkage;
mod pair;
mod passes;
mod prepare;
mod rates;
mod schedule;

use alloc::vec::Vec;

use self::batch::Batch;
use self::bodies::Bodies;
use self::linkage::Linkage;
pub(super) use self::linkage::Report;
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
    linkage: Linkage,
    /// Only the first `batch_count` are in use, so that none is cleared needlessly.
    batches: Vec<Batch>,
    batch_count: usize,
    impulses: Vec<Narrow<SPEED>>,
}

impl Solver {
    pub fn solve(
        &mut self,
        set: InstructionSet,
        frame: &mut Frame,
        cast: &Cast,
        clock: &Clock,
        contacts: &Contacts,
    ) {
        let Self { bodies, schedule, linkage, batches, batch_count, impulses } = self;
        let fallbacks = linkage.plan(frame, cast, clock, contacts);
        let count = &mut frame.state.counters.diagnostics.direct_fallbacks;
        *count = count.saturating_add(fallbacks);
        let rates = Rates::new(clock);
        bodies.reset(cast, clock, &rates);
        *batch_count = 0;
        for jobs in schedule.plan(frame, cast, contacts, linkage, bodies) {
            if *batch_count == batches.len() {
                batches.push(Batch::default());
            }
            batches[*batch_count].load(jobs, &contacts.manifolds, bodies);
            *batch_count += 1;
        }
        let batches = &mut batches[..*batch_count];
        linkage.prepare(frame, cast, bodies);
        set.dispatch(SubSteps { batches, bodies, linkage, rates, count: clock.sub_steps });

        impulses.clear();
        impulses.resize(contacts.manifolds.len(), Narrow::ZERO);
        linkage.finish(bodies, impulses);
        for batch in batches {
            batch
                .manifolds()
                .for_each(|(lane, index)| impulses[index] = batch.total_impulse.get(lane));
        }
        linkage.resist_rolling(cast, contacts, impulses);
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
        self.linkage.store(&mut contacts.manifolds);
    }

    /// What has become of each joint.
    pub fn reports(&self) -> impl Iterator<Item = Report> {
        self.linkage.reports()
    }

    /// Replaces those parts of a body's free flight that contacts and joints have changed.
    #[inline]
    pub fn amend(&self, id: ActorId, actor: &Actor, collider: &Collider, outcome: &mut Outcome) {
        self.bodies.amend(id, actor, collider, outcome);
        self.linkage.amend(id, actor, collider, outcome);
    }
}

struct SubSteps<'a> {
    batches: &'a mut [Batch],
    bodies: &'a mut Bodies,
    linkage: &'a mut Linkage,
    rates: Rates,
    count: i32,
}

impl Kernel for SubSteps<'_> {
    fn run<I: Isa>(self, isa: I) {
        let Self { batches, bodies, linkage, ref rates, count } = self;
        for_each_batch!(isa, batches, prepare::prepare(bodies));
        let is_bouncy = batches.iter().any(|batch| batch.is_bouncy);
        bodies.may_kick = is_bouncy;
        for _ in 0..count {
            for _ in 0..if is_bouncy { impact::MAX_SWEEPS } else { 0 } {
                let mut has_bounced = false;
                for_each_batch!(isa, batches, impact::sweep(bodies, rates, &mut has_bounced));
                if !has_bounced {
                    break;
                }
            }
            bodies.warm_start(isa);
            linkage.push(bodies);
            for_each_batch!(isa, batches, passes::push(bodies, rates));
            linkage.answer(bodies);
            bodies.drift(isa, rates);
            linkage.relax(bodies);
            for_each_batch!(isa, batches, passes::relax(bodies));
            linkage.answer(bodies);
            linkage.bear_loads(bodies);
            bodies.note_change(isa);
            for_each_batch!(isa, batches, blows::forget(bodies));
        }
        for_each_batch!(isa, batches, passes::finish(bodies));
    }
}

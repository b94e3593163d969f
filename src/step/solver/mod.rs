//! The contact solver: sub-stepped soft constraints with warm starting and a relax pass, after
//! Erin Catto's "soft step".
//!
//! Everything is a speed, so that 32 bits serve from a die to a building. A body's spin is held
//! along its principal axes, times each radius of gyration, which makes its mass matrix `m·1`. An
//! impulse is divided by its pair's reduced mass, so it changes each body's six speeds by that
//! body's *share* times the row's Jacobian.
//!
//! In each pass the [`linkage`] comes first, with direct contacts and most kinds of joints. Then come the
//! [`pivots`], and last the contacts in lanes.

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
mod pivots;
mod prepare;
mod rates;
mod rolling;
mod schedule;
mod sweeps;

use alloc::vec::Vec;

use self::bodies::Bodies;
use self::linkage::Linkage;
pub(super) use self::linkage::Report;
use self::pivots::Pivots;
use self::rates::Rates;
use self::rolling::Rolling;
use self::schedule::{Job, Schedule};
use self::sweeps::{Sweeps, Target};
use super::actors::{Actor, ActorId, Cast};
use super::clock::Clock;
use super::crew::Crew;
use super::integrate::Outcome;
use crate::frame::Contacts;
use crate::frame::Frame;
use crate::geometry::Collider;
use crate::math::InstructionSet;
use crate::math::lanes::{Isa, Kernel};
use crate::math::narrow::{Narrow, SPEED};

/// Calls `$pass::<_, POINTS, SIDES>` on a batch, with the constants that it needs. Each choice of them is
/// a function of its own, or an unoptimised build would need megabytes of stack.
macro_rules! on_batch {
    ($module:ident::$pass:ident($isa:ident, $batch:ident $(, $argument:expr)*)) => {
        on_batch!(@cases $module::$pass, $isa, $batch, ($($argument),*),
            (1, false) => 1 1, (1, true) => 1 2, (2, false) => 2 1, (2, true) => 2 2, (_, false) => 4 1, (_, true) => 4 2)
    };
    (@cases $module:ident::$pass:ident, $isa:ident, $batch:ident, $arguments:tt, $($case:pat => $points:literal $sides:literal),*) => {
        match ($batch.point_count, $batch.is_two_sided) {
            $($case => on_batch!(@call $module::$pass<$points, $sides>, $isa, $batch, $arguments),)*
        }
    };
    (@call $module:ident::$pass:ident<$points:literal, $sides:literal>, $isa:ident, $batch:ident, ($($argument:expr),*)) => {
        $isa.run(
            #[inline(always)]
            || $module::$pass::<_, $points, $sides>($isa, $batch, $($argument),*),
        )
    };
}

/// Fewer batches than this are not worth loading on another thread.
const GRAIN: usize = 16;

#[derive(Default)]
pub(super) struct Solver {
    bodies: Bodies,
    schedule: Schedule,
    sweeps: Sweeps,
    pivots: Pivots,
    linkage: Linkage,
    rolling: Rolling,
    impulses: Vec<Narrow<SPEED>>,
}

impl Solver {
    pub fn prepare(
        &mut self,
        crew: Crew,
        frame: &mut Frame,
        cast: &Cast,
        clock: &Clock,
        contacts: &Contacts,
    ) {
        self.bodies.reset(cast, clock, &Rates::new(clock));
        self.pivots.plan(frame, cast, clock, &mut self.bodies);
        let fallbacks = self.linkage.plan(frame, cast, clock, &self.pivots.others, contacts);
        let count = &mut frame.state.counters.diagnostics.direct_fallbacks;
        *count = count.saturating_add(fallbacks);
        self.schedule_manifolds(frame, cast, contacts);

        let Self { bodies, schedule, sweeps, linkage, .. } = self;
        sweeps.arrange(schedule.colors());
        crew.each(sweeps.batches_mut(), GRAIN, |index, batch| {
            batch.load(schedule.batch(index), &contacts.manifolds, bodies)
        });
        linkage.prepare(frame, cast, bodies);
    }

    fn schedule_manifolds(&mut self, frame: &Frame, cast: &Cast, contacts: &Contacts) {
        let Self { bodies, schedule, linkage, .. } = self;
        schedule.reset(cast);
        let mut end = 0;
        for pair in contacts.pairs.iter().filter(|pair| pair.manifolds > 0) {
            let manifolds = end..end + u32::from(pair.manifolds);
            end = manifolds.end;
            let Some(sides) = cast
                .sides_of(pair.bodies)
                .filter(|_| !linkage.has_manifold(manifolds.start as usize))
            else {
                continue;
            };
            let indices = [
                bodies.find_or_add(frame, cast, sides[0]),
                bodies.find_or_add(frame, cast, sides[1]),
            ];
            let other_yields = cast.role(sides[1]).is_dynamic;
            bodies.note_meeting(indices);
            for index in manifolds {
                let manifold = &contacts.manifolds[index as usize];
                let is_deep =
                    bodies.note_overlap(indices, other_yields, -manifold.min_separation().get());
                let size = usize::from(manifold.point_count).saturating_sub(1);
                schedule.add(Job { index, bodies: indices, other_yields, is_deep }, sides, size);
            }
        }
        schedule.arrange();
    }

    pub fn solve(
        &mut self,
        set: InstructionSet,
        crew: Crew,
        frame: &Frame,
        cast: &Cast,
        clock: &Clock,
        contacts: &Contacts,
    ) {
        set.dispatch(SubSteps { solver: self, crew, clock });
        let Self { bodies, sweeps, linkage, impulses, .. } = self;
        impulses.clear();
        impulses.resize(contacts.manifolds.len(), Narrow::ZERO);
        linkage.finish(bodies, impulses);
        for batch in sweeps.batches() {
            batch
                .manifolds()
                .for_each(|(lane, index)| impulses[index] = batch.total_impulse.get(lane));
        }
        self.rolling.gauge(frame, cast, clock, contacts, impulses);
    }

    /// Each manifold's impulse along its normal, summed over the tick.
    pub fn impulses(&self) -> &[Narrow<SPEED>] {
        &self.impulses
    }

    /// Writes the final gaps and impulses back to the manifolds.
    pub fn store(&self, contacts: &mut Contacts) {
        self.sweeps.batches().iter().for_each(|batch| batch.store(&mut contacts.manifolds));
        self.linkage.store(&mut contacts.manifolds);
    }

    /// What has become of each joint.
    pub fn reports(&self, clock: &Clock) -> impl Iterator<Item = Report> {
        self.pivots.reports(clock).chain(self.linkage.reports())
    }

    /// Replaces those parts of a body's free flight that contacts and joints have changed.
    #[inline]
    pub fn amend(&self, id: ActorId, actor: &Actor, collider: &Collider, outcome: &mut Outcome) {
        self.bodies.amend(id, actor, collider, outcome);
        self.linkage.amend(id, actor, collider, outcome);
        self.rolling.amend(id, actor, collider, outcome);
    }
}

struct SubSteps<'a> {
    solver: &'a mut Solver,
    crew: Crew,
    clock: &'a Clock,
}

impl Kernel for SubSteps<'_> {
    fn run<I: Isa>(self, isa: I) {
        let Self { solver: Solver { bodies, sweeps, pivots, linkage, .. }, crew, clock } = self;
        let rates = &Rates::new(clock);
        let [speeds, changes]: [Target; 2] =
            [|bodies| &mut bodies.speeds, |bodies| &mut bodies.changes];
        sweeps.run(crew, bodies, changes, &|batch, bodies, out| {
            on_batch!(prepare::prepare(isa, batch, bodies, out))
        });
        pivots.prepare(isa);
        bodies.may_kick = sweeps.batches().iter().any(|batch| batch.is_bouncy);
        for _ in 0..clock.sub_steps {
            for _ in 0..if bodies.may_kick { impact::MAX_SWEEPS } else { 0 } {
                let mut has_bounced = false;
                for batch in sweeps.batches_mut() {
                    on_batch!(impact::sweep(isa, batch, bodies, rates, &mut has_bounced));
                }
                if !has_bounced {
                    break;
                }
            }
            bodies.warm_start(isa);
            pivots.warm_start(isa, bodies);
            linkage.push(bodies);
            pivots.push(isa, bodies, rates);
            sweeps.run(crew, bodies, speeds, &|batch, bodies, out| {
                on_batch!(passes::push(isa, batch, bodies, out, rates))
            });
            linkage.answer(bodies);
            bodies.drift(isa, rates);
            linkage.relax(bodies);
            pivots.relax(isa, bodies, rates);
            sweeps.run(crew, bodies, speeds, &|batch, bodies, out| {
                on_batch!(passes::relax(isa, batch, bodies, out))
            });
            linkage.answer(bodies);
            linkage.bear_loads(bodies);
            bodies.note_change(isa);
            // Blows are rare, and not worth a fork.
            sweeps.run(Crew::ALONE, bodies, changes, &|batch, bodies, out| {
                batch.has_blow && on_batch!(blows::forget(isa, batch, bodies, out))
            });
        }
        crew.each(sweeps.batches_mut(), GRAIN, |_, batch| {
            on_batch!(passes::finish(isa, batch, bodies))
        });
    }
}

//! Contacts in lanes.
//!
//! A manifold has the normal n, from the other body to the subject. Each row has levers r₁ on the
//! subject and r₂ on the other body, and a Jacobian over (v₁, ω₁, v₂, ω₂):
//!
//! | Row | Constraint | J |
//! |---|---|---|
//! | A point | C = separation ≥ 0, λ ≥ 0 | (n, r₁×n, −n, −r₂×n) |
//! | A tangent t, at the centre of friction | J·v = 0, ‖λ‖ ≤ μ·Σλₙ for both together | (t, r₁×t, −t, −r₂×t) |
//! | Twist, at the friction radius ρ | J·v = 0, ‖λ‖ ≤ μ·Σλₙ | (0, ρ·n, 0, −ρ·n) |
//!
//! In the solver's units the effective mass of a point is `1 / (1 + s₁·‖a₁‖² + s₂·‖a₂‖²)`, where the
//! *arm* a is r×n along the body's principal axes, over each radius of gyration.

mod apply;
mod batch;
mod bounce;
mod impacts;
mod passes;
mod prepare;

use alloc::vec::Vec;

use self::batch::Batch;
use super::bodies::WideBodies;
use super::body_pairs::NewSpeeds;
use super::coloring::{Coloring, Edge};
use super::sub_step::SubStep;
use crate::frame::{Contacts, Frame, Manifold};
use crate::math::lanes::{Isa, Row};
use crate::math::narrow::{Narrow, SPEED};
use crate::step::bodies::StepBodies;
use crate::step::threads::{Threads, at_least};
use crate::step::tuning::{LOADED_BATCHES_PER_FORK, MAX_BOUNCE_SWEEPS, SOLVED_BATCHES_PER_FORK};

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

/// Works on one batch, and tells whether it has written new speeds for the batch's bodies.
type Pass<'a> = &'a (dyn Fn(&mut Batch, &WideBodies, &mut NewSpeeds) -> bool + Sync);

/// Where a pass's new speeds go.
#[derive(Clone, Copy)]
enum Target {
    Speeds,
    WarmStart,
}

impl Target {
    fn of(self, bodies: &mut WideBodies) -> &mut [Row<SPEED>] {
        match self {
            Self::Speeds => &mut bodies.speeds,
            Self::WarmStart => &mut bodies.changes,
        }
    }
}

#[derive(Default)]
pub struct WideContacts {
    coloring: Coloring,
    /// Only the first `coloring.batch_count()` are in use, so that none is cleared needlessly.
    batches: Vec<Batch>,
    /// What each batch of a colour has written, while threads work on that.
    results: Vec<(NewSpeeds, bool)>,
}

impl WideContacts {
    /// Takes in all manifolds but those that are `solved_elsewhere`, and adds their bodies to `bodies`.
    pub fn load(
        &mut self,
        threads: Threads,
        frame: &Frame,
        step_bodies: &StepBodies,
        contacts: &Contacts,
        bodies: &mut WideBodies,
        solved_elsewhere: impl Fn(usize) -> bool,
    ) {
        let coloring = &mut self.coloring;
        coloring.reset(step_bodies.len());
        let mut end = 0;
        for pair in contacts.pairs.iter().filter(|pair| pair.manifolds > 0) {
            let start = end;
            end += u32::from(pair.manifolds);
            let Some(sides) = step_bodies.sides_of(pair.bodies) else { continue };
            if solved_elsewhere(start as usize) {
                continue;
            }
            let indices = [
                bodies.find_or_add(frame, step_bodies, sides[0]),
                bodies.find_or_add(frame, step_bodies, sides[1]),
            ];
            let other_yields = step_bodies.flags(sides[1]).is_dynamic;
            bodies.note_fast_rotation(indices);
            for index in start..end {
                let manifold = &contacts.manifolds[index as usize];
                let is_deep =
                    bodies.note_overlap(indices, other_yields, -manifold.min_separation().get());
                let size = usize::from(manifold.point_count).saturating_sub(1);
                let edge = Edge { index, bodies: indices, other_yields, is_deep };
                coloring.add(edge, [sides[0].get(), sides[1].get()], size);
            }
        }
        coloring.arrange();
        let batches = at_least(&mut self.batches, coloring.batch_count());
        threads.for_each(batches, LOADED_BATCHES_PER_FORK, |index, batch| {
            batch.load(coloring.batch(index), &contacts.manifolds, bodies);
        });
    }

    fn batches(&self) -> &[Batch] {
        &self.batches[..self.coloring.batch_count()]
    }

    fn batches_mut(&mut self) -> &mut [Batch] {
        &mut self.batches[..self.coloring.batch_count()]
    }

    /// Works out the rows, and the first warm start.
    pub fn prepare<I: Isa>(&mut self, isa: I, threads: Threads, bodies: &mut WideBodies) {
        self.run(threads, bodies, Target::WarmStart, &|batch, bodies, out| {
            on_batch!(prepare::prepare(isa, batch, bodies, out))
        });
        bodies.may_bounce = self.batches().iter().any(|batch| batch.is_bouncy);
    }

    /// Bounces the manifolds that will close within the coming sub-step, until none does.
    pub fn bounce<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies, sub_step: &SubStep) {
        if !bodies.may_bounce {
            return;
        }
        for _ in 0..MAX_BOUNCE_SWEEPS {
            let mut has_bounced = false;
            for batch in self.batches_mut() {
                on_batch!(bounce::sweep(isa, batch, bodies, sub_step, &mut has_bounced));
            }
            if !has_bounced {
                break;
            }
        }
    }

    pub fn push<I: Isa>(
        &mut self,
        isa: I,
        threads: Threads,
        bodies: &mut WideBodies,
        sub_step: &SubStep,
    ) {
        self.run(threads, bodies, Target::Speeds, &|batch, bodies, out| {
            on_batch!(passes::push(isa, batch, bodies, out, sub_step))
        });
    }

    pub fn relax<I: Isa>(&mut self, isa: I, threads: Threads, bodies: &mut WideBodies) {
        self.run(threads, bodies, Target::Speeds, &|batch, bodies, out| {
            on_batch!(passes::relax(isa, batch, bodies, out))
        });
    }

    /// Takes this sub-step's impacts out of the warm start. They are rare, and not worth a fork.
    pub fn forget_impacts<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies) {
        self.run(Threads::ONE, bodies, Target::WarmStart, &|batch, bodies, out| {
            batch.has_impact && on_batch!(impacts::forget(isa, batch, bodies, out))
        });
    }

    /// Moves the separations on to the end of the tick.
    pub fn finish<I: Isa>(&mut self, isa: I, threads: Threads, bodies: &WideBodies) {
        threads.for_each(self.batches_mut(), LOADED_BATCHES_PER_FORK, |_, batch| {
            on_batch!(passes::finish(isa, batch, bodies));
        });
    }

    /// Writes each manifold's normal impulse, summed over the tick.
    pub fn total_impulses(&self, impulses: &mut [Narrow<SPEED>]) {
        for batch in self.batches() {
            for (lane, index) in batch.manifolds() {
                impulses[index] = batch.total_impulse.get(lane);
            }
        }
    }

    pub fn store(&self, manifolds: &mut [Manifold]) {
        for batch in self.batches() {
            batch.store(manifolds);
        }
    }

    /// Runs a pass over all batches, colour by colour. No dynamic body stands twice within a colour, so
    /// it is all one whether its batches deliver their speeds one by one, or all at the end.
    fn run(&mut self, threads: Threads, bodies: &mut WideBodies, target: Target, pass: Pass<'_>) {
        let mut new_speeds = NewSpeeds::default();
        for color in self.coloring.colors() {
            let batches = &mut self.batches[color.clone()];
            if threads.pieces(batches.len(), SOLVED_BATCHES_PER_FORK) == 1 {
                for batch in batches {
                    if pass(batch, bodies, &mut new_speeds) {
                        new_speeds.deliver(target.of(bodies), batch.moving_sides());
                    }
                }
                continue;
            }
            let results = at_least(&mut self.results, batches.len());
            threads.for_each_zipped(batches, results, SOLVED_BATCHES_PER_FORK, |batch, result| {
                result.1 = pass(batch, bodies, &mut result.0);
            });
            for (batch, (new_speeds, is_written)) in batches.iter().zip(&*results) {
                if *is_written {
                    new_speeds.deliver(target.of(bodies), batch.moving_sides());
                }
            }
        }
    }
}

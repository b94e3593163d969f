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
//! | Rolling about a tangent t, at the radius R | J·v = 0, ‖λ‖ ≤ c·Σλₙ for both together | (0, R·t, 0, −R·t) |
//! | Spinning | J·v = 0, ‖λ‖ ≤ c·Σλₙ | (0, R·n, 0, −R·n) |
//!
//! In the solver's units the effective mass of a point is `1 / (1 + s₁·‖a₁‖² + s₂·‖a₂‖²)`, where the
//! *arm* a is r×n along the body's principal axes, over each radius of gyration.

mod apply;
mod batch;
mod bounce;
mod friction;
mod impacts;
mod passes;
mod prepare;

use alloc::vec::Vec;

use self::batch::Batch;
use self::bounce::Bounces;
use super::bodies::WideBodies;
use super::body_pairs::NewSpeeds;
use super::coloring::{Coloring, Edge};
use super::sub_step::SubStep;
use crate::frame::{Manifold, ManifoldPoint};
use crate::geometry::contact::MAX_POINTS;
use crate::math::lanes::{Isa, Row, WIDTH};
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::Real;
use crate::step::clock::Clock;
use crate::step::islands::ContactLink;
use crate::step::solver::input::Input;
use crate::step::threads::{Threads, at_least};
use crate::step::tuning::{LOADED_BATCHES_PER_FORK, MAX_BOUNCE_SWEEPS};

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
type Pass<'a> = &'a dyn Fn(&mut Batch, &WideBodies, &mut NewSpeeds) -> bool;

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
    /// Only the first `batch_count` are in use, so that none is cleared needlessly. Those of the colours
    /// come first, and then those of `bounce_only`.
    batches: Vec<Batch>,
    batch_count: usize,
    /// The manifolds that are solved directly and can bounce. They are here for their bounces alone.
    bounce_only: Vec<Edge>,
    bounces: Bounces,
}

impl WideContacts {
    /// Takes in the manifolds of some pairs, each with whether it is solved directly, and adds their
    /// bodies to `bodies`.
    pub fn load(
        &mut self,
        threads: Threads,
        Input { frame, bodies: step_bodies, manifolds, clock }: Input<'_>,
        links: impl Iterator<Item = (ContactLink, bool)>,
        bodies: &mut WideBodies,
    ) {
        let Self { coloring, bounce_only, .. } = self;
        coloring.clear();
        bounce_only.clear();
        for (link, is_direct) in links {
            let is_bouncy = |manifold: &Manifold| manifold.restitution > Narrow::ZERO;
            if is_direct && !manifolds[link.manifolds()].iter().any(is_bouncy) {
                continue;
            }
            let indices = [
                bodies.find_or_add(frame, step_bodies, link.sides[0]),
                bodies.find_or_add(frame, step_bodies, link.sides[1]),
            ];
            let other_yields = step_bodies.flags(link.sides[1]).is_dynamic;
            bodies.note_fast_rotation(indices);
            for index in link.manifolds() {
                let manifold = &manifolds[index];
                if manifold.points.iter().any(ManifoldPoint::is_curving) {
                    for (index, side) in indices.into_iter().zip(link.sides) {
                        bodies.take_ahead(index, &step_bodies[side], clock);
                    }
                }
                let is_deep =
                    bodies.note_overlap(indices, other_yields, -manifold.min_separation().get());
                let edge = Edge { index: index as u32, bodies: indices, other_yields, is_deep };
                if is_direct {
                    bounce_only.push(edge);
                } else {
                    coloring.add(
                        edge,
                        indices,
                        usize::from(manifold.point_count).saturating_sub(1),
                    );
                }
            }
        }
        coloring.arrange();
        self.batch_count = coloring.batch_count() + bounce_only.len().div_ceil(WIDTH);
        let batches = at_least(&mut self.batches, self.batch_count);
        let (colored, uncolored) = batches.split_at_mut(coloring.batch_count());
        threads.for_each(colored, LOADED_BATCHES_PER_FORK, |index, batch| {
            batch.load(coloring.batch(index), manifolds, bodies, clock);
        });
        for (batch, edges) in uncolored.iter_mut().zip(bounce_only.chunks(WIDTH)) {
            batch.load(edges, manifolds, bodies, clock);
        }
    }

    /// The batches that are solved here.
    fn solved(&mut self) -> &mut [Batch] {
        &mut self.batches[..self.coloring.batch_count()]
    }

    /// Works out the rows, and the first warm start.
    pub fn prepare<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies) {
        let pass: Pass<'_> =
            &|batch, bodies, out| on_batch!(prepare::prepare(isa, batch, bodies, out));
        self.run(bodies, Target::WarmStart, pass);
        for batch in &mut self.batches[self.coloring.batch_count()..self.batch_count] {
            pass(batch, bodies, &mut NewSpeeds::default());
        }
        bodies.may_bounce = self.batches[..self.batch_count].iter().any(|batch| batch.is_bouncy);
    }

    /// Bounces the manifolds that will close within the coming sub-step, until none does.
    pub fn bounce<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies, sub_step: &SubStep) {
        if !bodies.may_bounce {
            return;
        }
        let batches = &mut self.batches[..self.batch_count];
        for round in 0..=MAX_BOUNCE_SWEEPS {
            let strikes = &mut self.bounces.strikes;
            strikes.clear();
            for (index, batch) in
                batches.iter_mut().enumerate().filter(|(_, batch)| batch.is_bouncy)
            {
                on_batch!(bounce::spot(isa, batch, index, bodies, sub_step, strikes));
            }
            if strikes.is_empty() || round == MAX_BOUNCE_SWEEPS {
                break;
            }
            self.bounces.resolve(batches, bodies, sub_step, round == 0);
        }
    }

    /// Reports each direct manifold that has just bounced: its index, the impulse, and each point's rebound.
    pub fn take_direct_bounces(&mut self, mut report: impl FnMut(usize, Real, [Real; MAX_POINTS])) {
        for batch in &mut self.batches[self.coloring.batch_count()..self.batch_count] {
            let impulses = core::mem::take(&mut batch.bounce_impulse);
            let rebounds = batch.points.each_mut().map(|point| core::mem::take(&mut point.rebound));
            for (lane, index) in
                batch.manifolds().filter(|&(lane, _)| impulses.get(lane) > Narrow::ZERO)
            {
                report(index, impulses.get(lane).get(), rebounds.map(|row| row.get(lane).get()));
            }
        }
    }

    pub fn push<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies, sub_step: &SubStep) {
        self.run(bodies, Target::Speeds, &|batch, bodies, out| {
            on_batch!(passes::push(isa, batch, bodies, out, sub_step))
        });
    }

    pub fn relax<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies, sub_step: &SubStep) {
        self.run(bodies, Target::Speeds, &|batch, bodies, out| {
            on_batch!(passes::relax(isa, batch, bodies, out, sub_step))
        });
    }

    /// Takes this sub-step's impacts out of the warm start.
    pub fn forget_impacts<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies) {
        self.run(bodies, Target::WarmStart, &|batch, bodies, out| {
            batch.has_impact && on_batch!(impacts::forget(isa, batch, bodies, out))
        });
    }

    /// Moves the separations on to the end of the tick.
    pub fn finish<I: Isa>(&mut self, isa: I, bodies: &WideBodies) {
        for batch in self.solved() {
            on_batch!(passes::finish(isa, batch, bodies));
        }
    }

    /// Writes each manifold's normal impulse, summed over the tick.
    pub fn total_impulses(&self, impulses: &mut [Narrow<SPEED>]) {
        for batch in &self.batches[..self.coloring.batch_count()] {
            for (lane, index) in batch.manifolds() {
                impulses[index] = batch.total_impulse.get(lane);
            }
        }
    }

    pub fn store(&mut self, manifolds: &mut [Manifold], clock: &Clock) {
        for batch in self.solved() {
            batch.store(manifolds, clock);
        }
    }

    /// Runs a pass over all batches, colour by colour. It takes one thread, since passing the bodies'
    /// speeds between cores for each colour costs more than sharing the batches saves.
    fn run(&mut self, bodies: &mut WideBodies, target: Target, pass: Pass<'_>) {
        let mut new_speeds = NewSpeeds::default();
        for batch in self.solved() {
            if pass(batch, bodies, &mut new_speeds) {
                new_speeds.deliver(target.of(bodies), batch.moving_sides());
            }
        }
    }
}

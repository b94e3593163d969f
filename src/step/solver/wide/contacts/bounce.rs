//! Restitution. Before each sub-step, manifolds that will close within it bounce one after another,
//! until none does. So an impact travels down a row of balls, where solving all contacts at once
//! would share it out.
//!
//! Bounces are rare, so lanes only spot them. Each is then worked out alone, with guard bits.

use super::batch::Batch;
use super::passes::{normal_velocities, separations};
use crate::geometry::contact::MAX_POINTS;
use crate::math::lanes::{Isa, Lanes, Row, WIDTH};
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, Vector, Wide};
use crate::step::solver::restitution::{self, Bounce, time_of_impact};
use crate::step::solver::wide::bodies::WideBodies;
use crate::step::solver::wide::body_pairs::BodyPairs;
use crate::step::solver::wide::sub_step::SubStep;
use crate::step::tuning::{BOUNCE_ROUNDS, SIMULTANEOUS_SEPARATION};

/// Sweeps over batches that do not bounce change nothing, so islands do not affect each other.
#[inline(always)]
pub fn sweep<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &mut WideBodies,
    sub_step: &SubStep,
    has_bounced: &mut bool,
) {
    if !batch.is_bouncy {
        return;
    }
    let separations = separations::<I, POINTS, SIDES>(isa, batch, bodies);
    let speeds = normal_velocities::<I, POINTS, SIDES>(
        isa,
        batch,
        &BodyPairs::gather(isa, &bodies.speeds, &batch.bodies),
    );
    let (pull, zero) = (batch.pull.load(isa), Lanes::zero(isa));
    let mut rows = [[Row::ZERO; 2]; MAX_POINTS];
    let mut strikes = 0;
    for i in 0..POINTS {
        let point = &mut batch.points[i];
        let closing: Lanes<I, SPEED> = (separations[i] * Lanes::splat(isa, sub_step.rate)).round();
        let approach = -speeds[i] - pull.min(zero);
        strikes |= restitution::strikes(approach, closing).bits()
            & (-speeds[i]).is_positive().bits()
            & point.mass.load(isa).is_positive().bits();
        // What a later bounce has taken away is no longer owed.
        point.rebound = point.rebound.load(isa).min(speeds[i].max(zero)).store();
        rows[i] = [closing.store(), speeds[i].store()];
    }
    strikes &= batch.restitution.load(isa).is_positive().bits();
    for lane in (0..WIDTH).filter(|lane| strikes >> lane & 1 == 1) {
        *has_bounced |= bounce(batch, lane, &rows[..POINTS], bodies, sub_step);
    }
}

/// Bounces one lane, from each point's separation as a speed, and its normal velocity. Tells whether it
/// did anything.
#[inline(never)]
fn bounce(
    batch: &mut Batch,
    lane: usize,
    rows: &[[Row<SPEED>; 2]],
    bodies: &mut WideBodies,
    sub_step: &SubStep,
) -> bool {
    let (restitution, pull) = (batch.restitution.get(lane).get(), batch.pull.get(lane).get());
    let used = || (0..rows.len()).filter(|&i| batch.points[i].mass.get(lane) > Narrow::ZERO);
    let (separation, approach) =
        (|i: usize| rows[i][0].get(lane).get(), |i: usize| -rows[i][1].get(lane).get());
    let is_closing = |&i: &usize| approach(i).is_positive();
    let times = used().filter(is_closing).map(|i| time_of_impact(approach(i), separation(i)));
    let Some(time) = times.min() else { return false };

    let bounce = Bounce::new(restitution, -pull, time);
    let together = SIMULTANEOUS_SEPARATION * sub_step.rate.get();
    let mut is_touching = [false; MAX_POINTS];
    for i in used() {
        is_touching[i] = separation(i) - approach(i) * time <= together;
    }

    // Poisson's law: find the impulses that stop the points, and apply e times as much again.
    let touching = used().filter(|&i| is_touching[i]);
    let stopping =
        Impact::of(batch, lane, touching, |i| bounce.impact_speed(approach(i))).stopping_impulses();
    let impulses = stopping.map(|impulse| impulse + impulse * restitution);
    let total: Real = impulses.into_iter().sum();
    if !total.is_positive() {
        return false;
    }

    for i in (0..rows.len()).filter(|&i| impulses[i].is_positive()) {
        let rebound = bounce.rebound_speed(approach(i)).max(Real::ZERO);
        batch.points[i].rebound.set(lane, Narrow::new(rebound));
    }
    let so_far = batch.bounce_impulse.get(lane);
    batch.bounce_impulse.set(lane, so_far.saturating_add(Narrow::new(total)));
    let share = batch.share.get(lane).get();
    for (side, part) in [(0, share), (1, share - Real::ONE)] {
        if part != Real::ZERO {
            let spin: Vector =
                (0..rows.len()).map(|i| batch.points[i].arms[side].get(lane) * impulses[i]).sum();
            let change = [batch.normal.get(lane) * (total * part), spin * part];
            bodies.apply_bounce(batch.bodies[side][lane], change, time);
        }
    }
    true
}

/// The points of one manifold that strike together. All others are zero throughout.
#[derive(Default)]
struct Impact {
    approach: [Real; MAX_POINTS],
    mass: [Real; MAX_POINTS],
    /// The speed at each point from a unit of impulse at each.
    response: [[Real; MAX_POINTS]; MAX_POINTS],
}

type Impulses = [Real; MAX_POINTS];

impl Impact {
    fn of(
        batch: &Batch,
        lane: usize,
        points: impl Iterator<Item = usize> + Clone,
        approach: impl Fn(usize) -> Real,
    ) -> Self {
        let share = batch.share.get(lane).get();
        let sides =
            [share, Real::ONE - share].into_iter().enumerate().filter(|side| side.1.is_positive());
        let arm = |point: usize, side: usize| batch.points[point].arms[side].get(lane);
        let (mut impact, mut linear) = (Self::default(), Real::ONE);
        if batch.is_locked {
            let normal = batch.normal.get(lane);
            linear -= sides
                .clone()
                .map(|(side, share)| share * normal.scale(batch.locks[side].get(lane)).dot(normal))
                .sum();
        }
        for i in points.clone() {
            impact.approach[i] = approach(i);
            impact.mass[i] = batch.points[i].mass.get(lane).get();
            for j in points.clone() {
                let by_spin =
                    sides.clone().map(|(side, share)| share * arm(i, side).dot(arm(j, side)));
                impact.response[i][j] = linear + by_spin.sum();
            }
        }
        impact
    }

    /// Gauss-Seidel from an even spread, which is already the answer to a square landing.
    fn stopping_impulses(&self) -> Impulses {
        let mut impulses =
            self.rescale(self.mass.map(|mass| if mass.is_positive() { Real::ONE } else { mass }));
        for _ in 0..BOUNCE_ROUNDS {
            let before = impulses;
            for i in 0..MAX_POINTS {
                let left = self.approach[i] - dot(&self.response[i], &impulses).round();
                impulses[i] = bounded(impulses[i] + self.mass[i] * left);
            }
            if impulses == before {
                break;
            }
        }
        self.rescale(impulses)
    }

    /// Scales impulses so that they take out the most energy. Twice as much then puts none in,
    /// however far from converged they are.
    fn rescale(&self, impulses: Impulses) -> Impulses {
        let largest = impulses.into_iter().max().unwrap_or_default();
        let unit = impulses.map(|impulse| impulse / largest);
        let effect = self.response.map(|row| dot(&row, &unit).round());
        let scale = bounded(dot(&unit, &self.approach) / dot(&unit, &effect).round());
        unit.map(|part| part * scale)
    }
}

fn dot(a: &Impulses, b: &Impulses) -> Wide {
    a.iter().zip(b).map(|(a, &b)| a.times(b)).sum()
}

/// Not negative, and within the solver's range and precision.
fn bounded(impulse: Real) -> Real {
    Narrow::<SPEED>::new(impulse.max(Real::ZERO)).get()
}

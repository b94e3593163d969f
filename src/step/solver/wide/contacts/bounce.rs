//! Bounces. Before each sub-step, the manifolds that will close within it bounce in the order of their
//! times, until none does. So an impact travels down a row of balls, where solving all contacts at once
//! would share it out.
//!
//! Bounces are rare, so lanes only spot them. They are then worked out with guard bits.

use alloc::vec::Vec;

use super::batch::Batch;
use super::passes::{normal_velocities, separations};
use crate::geometry::contact::MAX_POINTS;
use crate::math::lanes::{Isa, Lanes, Row, WIDTH};
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, Vector};
use crate::step::islands::DisjointSets;
use crate::step::solver::restitution::{self, Bounce, Impact, ImpactPoint, time_of_impact};
use crate::step::solver::wide::bodies::WideBodies;
use crate::step::solver::wide::body_pairs::BodyPairs;
use crate::step::solver::wide::sub_step::SubStep;
use crate::step::tuning::SIMULTANEOUS_SEPARATION;

/// A manifold that will close within the sub-step.
pub struct Strike {
    batch: usize,
    lane: usize,
    bodies: [usize; 2],
    /// Each point's separation as a speed, and its approach. Unused points never close.
    closing: [Real; MAX_POINTS],
    approach: [Real; MAX_POINTS],
    /// The part of the sub-step after which the first point touches.
    time: Real,
}

impl Strike {
    /// The points that touch by the strike's time.
    fn touching(&self, sub_step: &SubStep) -> impl Iterator<Item = usize> {
        let margin = SIMULTANEOUS_SEPARATION * sub_step.rate.get();
        (0..MAX_POINTS).filter(move |&i| self.closing[i] - self.approach[i] * self.time <= margin)
    }

    fn yielding_bodies(&self, bodies: &WideBodies) -> impl Iterator<Item = usize> {
        self.bodies.into_iter().filter(|&body| bodies.constants[body].mass.is_positive())
    }
}

/// Lists the lanes of a batch that will bounce. This changes nothing where none does, so islands do
/// not affect each other.
#[inline(always)]
pub fn spot<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    index: usize,
    bodies: &WideBodies,
    sub_step: &SubStep,
    strikes: &mut Vec<Strike>,
) {
    let separations = separations::<I, POINTS, SIDES>(isa, batch, bodies);
    let speeds = BodyPairs::gather(isa, &bodies.speeds, &batch.bodies);
    let speeds = normal_velocities::<I, POINTS, SIDES>(isa, batch, &speeds);
    let (pull, threshold) = (batch.pull.load(isa), Lanes::splat(isa, sub_step.bounce_threshold));
    let mut rows = [[Row::ZERO; 2]; POINTS];
    let mut lanes = 0;
    for i in 0..POINTS {
        let point = &mut batch.points[i];
        let closing: Lanes<I, SPEED> = (separations[i] * Lanes::splat(isa, sub_step.rate)).round();
        lanes |= restitution::strikes(-speeds[i], pull, closing, threshold).bits()
            & point.mass.load(isa).is_positive().bits();
        // What a later bounce has taken away is no longer owed.
        point.rebound = point.rebound.load(isa).min(speeds[i].max(Lanes::zero(isa))).store();
        rows[i] = [closing.store(), (-speeds[i]).store()];
    }
    lanes &= batch.restitution.load(isa).is_positive().bits();
    if lanes != 0 {
        list(batch, index, lanes, &rows, strikes);
    }
}

#[inline(never)]
fn list(
    batch: &Batch,
    index: usize,
    lanes: u8,
    rows: &[[Row<SPEED>; 2]],
    strikes: &mut Vec<Strike>,
) {
    for lane in (0..WIDTH).filter(|lane| lanes >> lane & 1 == 1) {
        let mut strike = Strike {
            batch: index,
            lane,
            bodies: batch.bodies.map(|side| side[lane] as usize),
            closing: [Narrow::<SPEED>::MAX.get(); MAX_POINTS],
            approach: [Real::ZERO; MAX_POINTS],
            time: Real::ONE,
        };
        for (i, [closing, approach]) in rows.iter().enumerate() {
            if batch.points[i].mass.get(lane) > Narrow::ZERO {
                let (closing, approach) = (closing.get(lane).get(), approach.get(lane).get());
                (strike.closing[i], strike.approach[i]) = (closing, approach);
                if approach.is_positive() {
                    strike.time = strike.time.min(time_of_impact(approach, closing));
                }
            }
        }
        strikes.push(strike);
    }
}

#[derive(Default)]
pub struct Bounces {
    pub strikes: Vec<Strike>,
    /// For each body, the time of its earliest strike, and the first strike that is due.
    earliest: Vec<Real>,
    first_strikes: Vec<Option<usize>>,
    sets: DisjointSets,
    /// Each strike with the root of its set, sorted.
    order: Vec<(usize, usize)>,
    impact: Impact,
    /// The strike and the point of each of the impact's points, and then their impulses.
    places: Vec<(usize, usize)>,
    impulses: Vec<Real>,
}

impl Bounces {
    /// Bounces the strikes that are due, and leaves the later ones to be spotted again. Only a
    /// sub-step's first round is owed its rebounds. A later one's speeds are those of a light body that
    /// rattles between heavy ones, and must not be forced on those.
    pub fn resolve(
        &mut self,
        batches: &mut [Batch],
        bodies: &mut WideBodies,
        sub_step: &SubStep,
        is_first_round: bool,
    ) {
        self.keep_earliest(bodies, sub_step);
        self.group(bodies);
        let order = core::mem::take(&mut self.order);
        for group in order.chunk_by(|a, b| a.0 == b.0) {
            self.impact.points.clear();
            self.places.clear();
            for &(_, index) in group {
                let strike = &self.strikes[index];
                for i in strike.touching(sub_step) {
                    self.impact.points.push(impact_point(
                        &batches[strike.batch],
                        strike,
                        i,
                        bodies,
                    ));
                    self.places.push((index, i));
                }
            }
            self.apply_impact(batches, bodies, is_first_round);
        }
        self.order = order;
    }

    /// Drops the strikes that come after another of one of their bodies, and gives the others its time.
    fn keep_earliest(&mut self, bodies: &WideBodies, sub_step: &SubStep) {
        self.earliest.resize(bodies.constants.len(), Real::ONE);
        for body in self.strikes.iter().flat_map(|strike| strike.bodies) {
            self.earliest[body] = Real::ONE;
        }
        for strike in &self.strikes {
            for body in strike.yielding_bodies(bodies) {
                self.earliest[body] = self.earliest[body].min(strike.time);
            }
        }
        self.strikes.retain_mut(|strike| {
            strike.time = self.earliest[strike.bodies[0]].min(self.earliest[strike.bodies[1]]);
            strike.touching(sub_step).any(|i| strike.approach[i].is_positive())
        });
    }

    /// Fills `order` with the strikes, so that those which dynamic bodies connect stand together.
    fn group(&mut self, bodies: &WideBodies) {
        self.first_strikes.resize(bodies.constants.len(), None);
        for body in self.strikes.iter().flat_map(|strike| strike.bodies) {
            self.first_strikes[body] = None;
        }
        self.sets.reset(self.strikes.len());
        for (index, strike) in self.strikes.iter().enumerate() {
            for body in strike.yielding_bodies(bodies) {
                self.sets.unite(index, *self.first_strikes[body].get_or_insert(index));
            }
        }
        self.sets.flatten();
        self.order.clear();
        self.order.extend((0..self.strikes.len()).map(|index| (self.sets.root(index), index)));
        self.order.sort_unstable();
    }

    fn apply_impact(&mut self, batches: &mut [Batch], bodies: &mut WideBodies, is_owed: bool) {
        self.impulses.clear();
        self.impulses.extend(self.impact.resolve());
        let mut points = self.impact.points.iter().zip(&self.impulses);
        for of_strike in self.places.chunk_by(|a, b| a.0 == b.0) {
            let strike = &self.strikes[of_strike[0].0];
            let (batch, lane) = (&mut batches[strike.batch], strike.lane);
            let (mut total, mut changes) = (Real::ZERO, [[Vector::ZERO; 2]; 2]);
            for (&(_, i), (point, &impulse)) in of_strike.iter().zip(&mut points) {
                total += impulse;
                for (side, change) in changes.iter_mut().enumerate() {
                    let [linear, spin] = point.effect(side, impulse);
                    *change = [change[0] + linear, change[1] + spin];
                }
                if is_owed && impulse.is_positive() {
                    let rebound = bounce(batch, strike).rebound_speed(strike.approach[i]);
                    batch.points[i].rebound.set(lane, Narrow::new(rebound.max(Real::ZERO)));
                }
            }
            let so_far = batch.bounce_impulse.get(lane);
            batch.bounce_impulse.set(lane, so_far.saturating_add(Narrow::new(total)));
            for (body, change) in strike.bodies.into_iter().zip(changes) {
                if change != [Vector::ZERO; 2] {
                    bodies.apply_bounce(body as u32, change, strike.time);
                }
            }
        }
    }
}

fn bounce(batch: &Batch, strike: &Strike) -> Bounce {
    let lane = strike.lane;
    Bounce::new(batch.restitution.get(lane).get(), batch.pull.get(lane).get(), strike.time)
}

fn impact_point(batch: &Batch, strike: &Strike, i: usize, bodies: &WideBodies) -> ImpactPoint {
    let (lane, constants) = (strike.lane, strike.bodies.map(|body| &bodies.constants[body]));
    let share = batch.share.get(lane).get();
    let shares = [share, Real::ONE - share];
    let lighter = usize::from(shares[1] > shares[0]);
    let jacobian = [(0, 1), (1, -1)].map(|(side, sign)| {
        let [normal, _] = constants[side].locks.restrict([batch.normal.get(lane), Vector::ZERO]);
        let arm = batch.points[i].arms[side].get(lane);
        if shares[side].is_positive() { [normal * sign, arm * sign] } else { [Vector::ZERO; 2] }
    });
    ImpactPoint {
        bodies: strike.bodies,
        jacobian,
        shares,
        unit: constants[lighter].mass * shares[lighter],
        approach: bounce(batch, strike).impact_speed(strike.approach[i]),
        restitution: batch.restitution.get(lane).get(),
    }
}

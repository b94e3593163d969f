//! A batch's Jacobians, which follow the levers, and the L·D·Lᵀ factors of each joint's J·M⁻¹·Jᵀ.

use super::batch::{Batch, COUPLING, MAX_ROWS};
use crate::math::lanes::{Isa, Lanes, Lanes3, Mask};
use crate::math::narrow::{DISTANCE, Narrow, RATIO, SPEED};
use crate::math::precise::{Real, real};
use crate::step::solver::wide::bodies::WideBodies;
use crate::step::solver::wide::body_pairs::BodyPairs;

#[inline(always)]
pub fn constant<I: Isa, const F: u32>(isa: I, value: Real) -> Lanes<I, F> {
    Lanes::splat(isa, Narrow::new(value))
}

/// Builds the rows for the start of the tick, and returns the levers.
#[inline(always)]
pub fn build_rows<I: Isa>(isa: I, batch: &mut Batch) -> [Lanes3<I, DISTANCE>; 2] {
    for row in 3..batch.row_count {
        let moment = batch.moments[row - 3].load(isa);
        for side in 0..2 {
            let [x, y, z] = &batch.spin_axes[side];
            batch.rows[row].arms[side] = Lanes3([
                x.load(isa).dot(moment).round(),
                y.load(isa).dot(moment).round(),
                z.load(isa).dot(moment).round(),
            ])
            .store();
        }
    }
    let levers = [batch.levers[0].load(isa), batch.levers[1].load(isa)];
    build_linear_rows(isa, batch, levers);
    levers
}

#[inline(always)]
fn build_linear_rows<I: Isa>(isa: I, batch: &mut Batch, levers: [Lanes3<I, DISTANCE>; 2]) {
    for side in 0..2 {
        let mut arms = [Lanes3([Lanes::zero(isa); 3]); 3];
        for principal in 0..3 {
            let along: Lanes3<I, RATIO> =
                batch.spin_axes[side][principal].load(isa).cross_into(levers[side]);
            for axis in 0..3 {
                arms[axis].0[principal] = along.0[axis];
            }
        }
        for axis in 0..3 {
            batch.rows[axis].arms[side] = arms[axis].store();
        }
    }
}

/// Finds how far the rows have moved, and makes them fit the levers as they now are. Returns those.
#[inline(always)]
pub fn follow<I: Isa>(isa: I, batch: &mut Batch, bodies: &WideBodies) -> [Lanes3<I, DISTANCE>; 2] {
    let travels = BodyPairs::<I, DISTANCE, 2>::gather(isa, &bodies.travels, &batch.bodies);
    let mut levers = [batch.levers[0].load(isa), batch.levers[1].load(isa)];
    let mut ways = [travels.sides[0].linear, travels.sides[1].linear];
    for side in 0..2 {
        let turn = in_world(isa, batch, side, travels.sides[side].angular);
        let swing = swing(isa, turn, levers[side]);
        (levers[side], ways[side]) = (levers[side] + swing, ways[side] + swing);
    }
    let parted = ways[0] - ways[1];
    for (index, row) in batch.rows[..batch.row_count].iter_mut().enumerate() {
        let moved = if index < 3 { parted.0[index] } else { travels.about(&row.arms).round() };
        row.state.moved = moved.store();
    }
    build_linear_rows(isa, batch, levers);
    levers
}

/// The lanes whose levers have moved too far for their factors. A joint at rest is factorised once a
/// tick, and only a lively one in each sub-step.
#[inline(always)]
pub fn stale_lanes<I: Isa>(isa: I, batch: &Batch, levers: [Lanes3<I, DISTANCE>; 2]) -> Mask<I> {
    let mut excess = Lanes::zero(isa);
    for side in 0..2 {
        let Lanes3([x, y, z]) = levers[side] - batch.factored_levers[side].load(isa);
        excess =
            excess.max(x.abs().max(y.abs()).max(z.abs()) - batch.lever_tolerances[side].load(isa));
    }
    excess.is_positive()
}

/// Factorises anew in some `lanes`, whose rows have these levers.
#[inline(always)]
pub fn factorise<I: Isa>(
    isa: I,
    batch: &mut Batch,
    levers: [Lanes3<I, DISTANCE>; 2],
    lanes: Mask<I>,
) {
    let share = batch.share.load(isa);
    let shares = [share, constant(isa, Real::ONE) - share];
    for side in 0..2 {
        let mut factored = batch.factored_levers[side].load(isa);
        for axis in 0..3 {
            factored.0[axis] = lanes.select(levers[side].0[axis], factored.0[axis]);
        }
        batch.factored_levers[side] = factored.store();
    }
    // Each row's effective mass, and its coupling with each later row if it is a lock.
    let mut masses = [Lanes::<I, COUPLING>::zero(isa); MAX_ROWS];
    let mut eliminated = [masses; MAX_ROWS];
    for i in 0..batch.row_count {
        let mut own = [batch.rows[i].arms[0].load(isa), batch.rows[i].arms[1].load(isa)];
        for side in 0..2 {
            for axis in 0..3 {
                own[side].0[axis] = own[side].0[axis].fraction(shares[side]);
            }
        }
        let mut responses = [Lanes::<I, SPEED>::zero(isa); MAX_ROWS];
        for j in 0..=i {
            let row = &mut batch.rows[j];
            let mut response: Lanes<I, SPEED> =
                (own[0].dot(row.arms[0].load(isa)) + own[1].dot(row.arms[1].load(isa))).round();
            if i == j && i < 3 {
                response = response + constant(isa, Real::ONE);
            }
            if j > 0 {
                let mut taken = eliminated[0][j] * responses[0];
                for k in 1..j {
                    taken = taken + eliminated[k][j] * responses[k];
                }
                response = response - taken.round();
            }
            responses[j] = response;
            if j < i {
                let coupling = (masses[j] * response).round();
                row.coupling[i] = lanes.select(coupling, row.coupling[i].load(isa)).store();
                eliminated[j][i] = if j < 3 {
                    coupling
                } else {
                    row.state.is_lock.load(isa).is_positive().select(coupling, Lanes::zero(isa))
                };
            } else {
                masses[i] = response.reciprocal().widen::<2>().round();
                row.mass = lanes.select(masses[i], row.mass.load(isa)).store();
                row.response = lanes.select(response, row.response.load(isa)).store();
            }
        }
    }
}

/// How far a lever's end has moved, by Cayley's formula: that is a rotation however large the turn.
#[inline(always)]
fn swing<I: Isa>(
    isa: I,
    turn: Lanes3<I, RATIO>,
    lever: Lanes3<I, DISTANCE>,
) -> Lanes3<I, DISTANCE> {
    // tan(θ/2) ≈ θ·(1/2 + θ²/24)
    let square: Lanes<I, SPEED> = turn.dot(turn).round();
    let factor: Lanes<I, RATIO> =
        constant(isa, real!(0.5)) + (constant::<I, RATIO>(isa, real!(0.0416667)) * square).round();
    let tangent = turn.scale(factor);
    let half = (tangent.dot(tangent).round::<SPEED>() + constant(isa, Real::ONE)).reciprocal();
    let across: Lanes3<I, DISTANCE> = tangent.cross_into(lever);
    let (Lanes3([x, y, z]), whole) = (across + tangent.cross_into(across), half + half);
    Lanes3([(x * whole).round(), (y * whole).round(), (z * whole).round()])
}

/// One side's spin speeds or turns, in radians about the world's axes.
#[inline(always)]
pub fn in_world<I: Isa, const F: u32, const G: u32>(
    isa: I,
    batch: &Batch,
    side: usize,
    Lanes3([u, v, w]): Lanes3<I, F>,
) -> Lanes3<I, G> {
    let [x, y, z] = &batch.spin_axes[side];
    let (x, y, z) = (x.load(isa), y.load(isa), z.load(isa));
    let mut turn = Lanes3([Lanes::zero(isa); 3]);
    for axis in 0..3 {
        turn.0[axis] = (x.0[axis] * u + y.0[axis] * v + z.0[axis] * w).round();
    }
    turn
}

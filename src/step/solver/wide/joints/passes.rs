//! The work on a batch of joints. Each one's locks are solved exactly as a block, by L·D·Lᵀ, and its
//! limits by one sweep over what the locks leave free.

use super::batch::{Batch, COUPLING, MAX_ROWS};
use crate::math::lanes::{Isa, Lanes, Lanes3};
use crate::math::narrow::{DISTANCE, Narrow, RATIO, SPEED};
use crate::math::precise::{Real, real};
use crate::step::solver::wide::bodies::WideBodies;
use crate::step::solver::wide::body_pairs::{BodyPairs, NewSpeeds};
use crate::step::solver::wide::sub_step::SubStep;
use crate::step::tuning::{JOINT_BIAS_RATE, JOINT_CORRECTION_SPEED, JOINT_IMPULSE_SCALE};

type Impulses<I> = [Lanes<I, SPEED>; MAX_ROWS];

#[inline(always)]
fn constant<I: Isa, const F: u32>(isa: I, value: Real) -> Lanes<I, F> {
    Lanes::splat(isa, Narrow::new(value))
}

#[inline(always)]
pub fn prepare<I: Isa>(isa: I, batch: &mut Batch) {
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
    factorise(isa, batch, [batch.levers[0].load(isa), batch.levers[1].load(isa)]);
}

/// Builds the linear rows for these levers, and factorises J·M⁻¹·Jᵀ.
#[inline(always)]
fn factorise<I: Isa>(isa: I, batch: &mut Batch, levers: [Lanes3<I, DISTANCE>; 2]) {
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

    let (share, zero) = (batch.share.load(isa), Lanes::zero(isa));
    let shares = [share, constant(isa, Real::ONE) - share];
    // Each row's coupling with each later one if it is a lock.
    let mut eliminated = [[Lanes::<I, COUPLING>::zero(isa); MAX_ROWS]; MAX_ROWS];
    for i in 0..batch.row_count {
        let own = [
            batch.rows[i].arms[0].load(isa).scale(shares[0]),
            batch.rows[i].arms[1].load(isa).scale(shares[1]),
        ];
        let mut responses: Impulses<I> = [zero; MAX_ROWS];
        for j in 0..=i {
            let theirs = &batch.rows[j].arms;
            let mut response: Lanes<I, SPEED> =
                (own[0].dot(theirs[0].load(isa)) + own[1].dot(theirs[1].load(isa))).round();
            if i == j && i < 3 {
                response = response + constant(isa, Real::ONE);
            }
            if j > 0 {
                let mut left = response.widen();
                for k in 0..j {
                    left = left - eliminated[k][j] * responses[k];
                }
                response = left.round();
            }
            responses[j] = response;
            let row = &mut batch.rows[j];
            if j < i {
                let coupling = (row.mass.load(isa) * response).round();
                row.coupling[i] = coupling.store();
                eliminated[j][i] =
                    row.is_lock.load(isa).is_positive().select(coupling, Lanes::zero(isa));
            } else {
                row.mass = response.reciprocal().widen::<2>().round().store();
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

/// Finds how far the rows have moved, and makes them fit the levers as they now are.
#[inline(always)]
fn follow<I: Isa>(isa: I, batch: &mut Batch, bodies: &WideBodies) {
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
        row.moved =
            if index < 3 { parted.0[index] } else { travels.about(&row.arms).round() }.store();
    }
    factorise(isa, batch, levers);
}

/// The mean velocity at which the anchors will part within a sub-step, because their paths are arcs.
#[inline(always)]
fn arc_velocity<I: Isa>(
    isa: I,
    batch: &Batch,
    speeds: &BodyPairs<I, SPEED, 2>,
    sub_step: &SubStep,
) -> Lanes3<I, SPEED> {
    let mut inward = [Lanes3([Lanes::zero(isa); 3]); 2];
    for side in 0..2 {
        let (spin, mut way) = (speeds.sides[side].angular, inward[side]);
        for axis in 0..3 {
            way.0[axis] = batch.rows[axis].arms[side].load(isa).dot(spin).round();
        }
        let angular_velocity: Lanes3<I, SPEED> = in_world(isa, batch, side, spin);
        inward[side] = angular_velocity.cross(way);
    }
    let (Lanes3([x, y, z]), time) = (inward[0] - inward[1], Lanes::splat(isa, sub_step.half_time));
    Lanes3([(x * time).round(), (y * time).round(), (z * time).round()])
}

/// One side's spin speeds or turns, in radians about the world's axes.
#[inline(always)]
fn in_world<I: Isa, const F: u32, const G: u32>(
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

/// The speeds at which a row would reach its lower and its upper limit within a sub-step.
#[inline(always)]
fn closing<I: Isa>(isa: I, batch: &Batch, row: usize, sub_step: &SubStep) -> [Lanes<I, SPEED>; 2] {
    let (row, rate) = (&batch.rows[row], Lanes::splat(isa, sub_step.rate));
    let moved = row.moved.load(isa);
    [
        ((row.rooms[0].load(isa) + moved) * rate).round(),
        ((row.rooms[1].load(isa) - moved) * rate).round(),
    ]
}

/// The changes of impulse that bring each row's speed within its `ranges`, which for a lock is one speed.
#[inline(always)]
fn solve<I: Isa>(
    isa: I,
    batch: &Batch,
    speeds: &BodyPairs<I, SPEED, 2>,
    ranges: &[[Lanes<I, SPEED>; 2]; MAX_ROWS],
) -> Impulses<I> {
    let (zero, relative) = (Lanes::zero(isa), speeds.sides[0].linear - speeds.sides[1].linear);
    let (mut actual, mut excesses) = ([zero; MAX_ROWS], [zero; MAX_ROWS]);
    for i in 0..batch.row_count {
        let spin: Lanes<I, SPEED> = speeds.about(&batch.rows[i].arms).round();
        actual[i] = if i < 3 { spin + relative.0[i] } else { spin };
        if i > 0 {
            let mut left = actual[i].widen();
            for j in 0..i {
                left = left - batch.rows[j].coupling[i].load(isa) * excesses[j];
            }
            actual[i] = left.round();
        }
        excesses[i] =
            batch.rows[i].is_lock.load(isa).is_positive().select(actual[i] - ranges[i][0], zero);
    }
    let mut changes = [zero; MAX_ROWS];
    for i in (0..batch.row_count).rev() {
        let (row, [least, most]) = (&batch.rows[i], ranges[i]);
        let (before, mass) = (row.impulse.load(isa), row.mass.load(isa));
        let mut kept = before.widen();
        for j in i + 1..batch.row_count {
            kept = kept - row.coupling[j].load(isa) * changes[j];
        }
        let mut impulse = (kept + mass * (least - actual[i])).round();
        if i >= 3 {
            impulse = impulse.max(zero) + (kept + mass * (most - actual[i])).round().min(zero);
        }
        changes[i] = impulse - before;
    }
    changes
}

#[inline(always)]
fn apply<I: Isa>(
    isa: I,
    batch: &Batch,
    mut speeds: BodyPairs<I, SPEED, 2>,
    impulses: &Impulses<I>,
    bodies: &mut WideBodies,
) {
    let mut parts = [*impulses; 2];
    for i in 0..batch.row_count {
        parts[0][i] = (batch.share.load(isa) * impulses[i]).round();
        parts[1][i] = parts[0][i] - impulses[i];
    }
    for side in 0..2 {
        let twist = &mut speeds.sides[side];
        for axis in 0..3 {
            let mut spin = twist.angular.0[axis].widen();
            for i in 0..batch.row_count {
                spin = spin + batch.rows[i].arms[side].load(isa).0[axis] * parts[side][i];
            }
            twist.angular.0[axis] = spin.round();
            twist.linear.0[axis] = twist.linear.0[axis] + parts[side][axis];
        }
    }
    let mut new_speeds = NewSpeeds::default();
    speeds.scatter(&mut new_speeds);
    new_speeds.deliver(&mut bodies.speeds, &batch.bodies);
}

#[inline(always)]
pub fn warm_start<I: Isa>(isa: I, batch: &Batch, bodies: &mut WideBodies) {
    let mut impulses = [Lanes::zero(isa); MAX_ROWS];
    for i in 0..batch.row_count {
        impulses[i] = batch.rows[i].impulse.load(isa);
    }
    apply(isa, batch, BodyPairs::gather(isa, &bodies.speeds, &batch.bodies), &impulses, bodies);
}

/// Open room may be used up within the sub-step. An error is undone gently, by a soft row.
#[inline(always)]
pub fn push<I: Isa>(isa: I, batch: &mut Batch, bodies: &mut WideBodies, sub_step: &SubStep) {
    let (zero, fastest) = (Lanes::zero(isa), constant(isa, JOINT_CORRECTION_SPEED));
    let (mut ranges, mut impulse_scales) =
        ([[zero; 2]; MAX_ROWS], [Lanes::<I, RATIO>::zero(isa); MAX_ROWS]);
    for i in 0..batch.row_count {
        let ([below, above], is_lock) =
            (closing(isa, batch, i, sub_step), batch.rows[i].is_lock.load(isa).is_positive());
        let error = is_lock.select(-below, (-below).max(zero) + above.min(zero));
        let bias =
            (constant::<I, RATIO>(isa, JOINT_BIAS_RATE) * error).round().min(fastest).max(-fastest);
        ranges[i] = [
            is_lock.select(bias, below.is_positive().select(-below, bias)),
            is_lock.select(bias, above.is_positive().select(above, bias)),
        ];
        impulse_scales[i] = below
            .min(above)
            .is_positive()
            .select(impulse_scales[i], constant(isa, JOINT_IMPULSE_SCALE));
    }
    let speeds = BodyPairs::gather(isa, &bodies.speeds, &batch.bodies);
    let arc_velocity = arc_velocity(isa, batch, &speeds, sub_step);
    for axis in 0..3 {
        ranges[axis] = [ranges[axis][0] - arc_velocity.0[axis]; 2];
    }
    let mut changes = solve(isa, batch, &speeds, &ranges);
    for i in 0..batch.row_count {
        let before = batch.rows[i].impulse.load(isa);
        changes[i] = changes[i] - (impulse_scales[i] * (before + changes[i])).round();
        batch.rows[i].impulse = (before + changes[i]).store();
    }
    apply(isa, batch, speeds, &changes, bodies);
}

/// A row that bears a load must not move on, and any other may use up its room.
#[inline(always)]
pub fn relax<I: Isa>(isa: I, batch: &mut Batch, bodies: &mut WideBodies, sub_step: &SubStep) {
    follow(isa, batch, bodies);
    let zero = Lanes::zero(isa);
    let mut ranges = [[zero; 2]; MAX_ROWS];
    for i in 3..batch.row_count {
        let ([below, above], row) = (closing(isa, batch, i, sub_step), &batch.rows[i]);
        let (impulse, is_lock) = (row.impulse.load(isa), row.is_lock.load(isa).is_positive());
        ranges[i] = [
            is_lock.select(zero, impulse.is_positive().select(zero, -below.max(zero))),
            is_lock.select(zero, (-impulse).is_positive().select(zero, above.max(zero))),
        ];
    }
    let speeds = BodyPairs::gather(isa, &bodies.speeds, &batch.bodies);
    let changes = solve(isa, batch, &speeds, &ranges);
    for (row, &change) in batch.rows[..batch.row_count].iter_mut().zip(&changes) {
        let impulse = row.impulse.load(isa) + change;
        row.impulse = impulse.store();
        row.total_impulse = (row.total_impulse.load(isa) + impulse).store();
    }
    apply(isa, batch, speeds, &changes, bodies);
}

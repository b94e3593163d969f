//! The passes over a batch of joints. Each one's locks are solved exactly as a block, and its other rows
//! by one sweep over what the locks leave free.

use super::batch::{Batch, MAX_ROWS};
use super::factor::{constant, in_world};
use crate::math::lanes::{Isa, Lanes, Lanes3};
use crate::math::narrow::{RATIO, SPEED};
use crate::step::solver::wide::bodies::WideBodies;
use crate::step::solver::wide::body_pairs::{BodyPairs, NewSpeeds};
use crate::step::solver::wide::sub_step::SubStep;
use crate::step::tuning::{JOINT_BIAS_RATE, JOINT_CORRECTION_SPEED};

type Impulses<I> = [Lanes<I, SPEED>; MAX_ROWS];

/// What a pass asks of each row.
struct Goals<I: Isa> {
    /// The least and the greatest speed. A lock has only the first.
    ranges: [[Lanes<I, SPEED>; 2]; MAX_ROWS],
    /// The part of its lock's or its limit's impulse that a row lets go, in a soft pass.
    impulse_scales: Option<[Lanes<I, RATIO>; MAX_ROWS]>,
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

/// The speed at which a row would reach its lower limit within a sub-step, or with a side of 1 its upper.
#[inline(always)]
fn closing<I: Isa>(
    isa: I,
    batch: &Batch,
    row: usize,
    side: usize,
    sub_step: &SubStep,
) -> Lanes<I, SPEED> {
    let state = &batch.rows[row].state;
    let (room, moved) = (state.rooms[side].load(isa), state.moved.load(isa));
    ((if side == 0 { room + moved } else { room - moved }) * Lanes::splat(isa, sub_step.rate))
        .round()
}

/// The speed at which to undo an error, which is given as a speed too.
#[inline(always)]
fn correction<I: Isa>(isa: I, error: Lanes<I, SPEED>) -> Lanes<I, SPEED> {
    let fastest = constant(isa, JOINT_CORRECTION_SPEED);
    error.fraction(constant(isa, JOINT_BIAS_RATE)).clamp(-fastest, fastest)
}

/// Finds the impulses that meet the goals, and returns their changes.
#[inline(always)]
fn solve<I: Isa>(
    isa: I,
    batch: &mut Batch,
    speeds: &BodyPairs<I, SPEED, 2>,
    goals: &Goals<I>,
) -> Impulses<I> {
    let (zero, relative) = (Lanes::zero(isa), speeds.sides[0].linear - speeds.sides[1].linear);
    // Forwards: each row's speed once the locks before it have been met.
    let (mut actual, mut excesses) = ([zero; MAX_ROWS], [zero; MAX_ROWS]);
    for i in 0..batch.row_count {
        let spin: Lanes<I, SPEED> = speeds.about(&batch.rows[i].arms).round();
        actual[i] = if i < 3 { spin + relative.0[i] } else { spin };
        if i > 0 {
            let mut taken = batch.rows[0].coupling[i].load(isa) * excesses[0];
            for j in 1..i {
                taken = taken + batch.rows[j].coupling[i].load(isa) * excesses[j];
            }
            actual[i] = actual[i] - taken.round();
        }
        excesses[i] = actual[i] - goals.ranges[i][0];
        if i >= batch.lock_count {
            excesses[i] =
                batch.rows[i].state.is_lock.load(isa).is_positive().select(excesses[i], zero);
        }
    }
    // Backwards: each row's impulse, given the changes of those after it.
    let mut changes = [zero; MAX_ROWS];
    let mut driven = [zero; MAX_ROWS];
    for i in (0..batch.row_count).rev() {
        let (row, [least, most]) = (&batch.rows[i], goals.ranges[i]);
        let (before, mass) = (row.state.impulse.load(isa), row.mass.load(isa));
        let mut excess = mass * if i < batch.lock_count { excesses[i] } else { actual[i] };
        for j in i + 1..batch.row_count {
            excess = excess + row.coupling[j].load(isa) * changes[j];
        }
        if i < batch.lock_count {
            changes[i] = -excess.round();
            continue;
        }
        let drives = &mut batch.drives[i - 3];
        if !drives.is_empty() {
            let held = before - drives.impulse(isa);
            driven[i] = drives.solve(isa, row, before - excess.round() - held);
        }
        let unheld = before - driven[i];
        let (lower, upper) =
            (unheld + (mass * least - excess).round(), unheld + (mass * most - excess).round());
        changes[i] = lower.max(zero) + upper.min(zero) - unheld;
    }
    for i in 0..batch.row_count {
        let state = &mut batch.rows[i].state;
        let before = state.impulse.load(isa);
        if let Some(scales) = &goals.impulse_scales {
            changes[i] = changes[i] - (before + changes[i] - driven[i]).fraction(scales[i]);
        }
        state.impulse = (before + changes[i]).store();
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
        parts[0][i] = impulses[i].fraction(batch.share.load(isa));
        parts[1][i] = parts[0][i] - impulses[i];
    }
    for side in 0..2 {
        let arms = batch.rows[0].arms[side].load(isa).0;
        let mut spins =
            [arms[0] * parts[side][0], arms[1] * parts[side][0], arms[2] * parts[side][0]];
        for i in 1..batch.row_count {
            let arms = batch.rows[i].arms[side].load(isa).0;
            for axis in 0..3 {
                spins[axis] = spins[axis] + arms[axis] * parts[side][i];
            }
        }
        let twist = &mut speeds.sides[side];
        for axis in 0..3 {
            twist.angular.0[axis] = twist.angular.0[axis] + spins[axis].round();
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
        impulses[i] = batch.rows[i].state.impulse.load(isa);
    }
    apply(isa, batch, BodyPairs::gather(isa, &bodies.speeds, &batch.bodies), &impulses, bodies);
}

/// Open room may be used up within the sub-step. An error is undone gently, by a soft row.
#[inline(always)]
pub fn push<I: Isa>(isa: I, batch: &mut Batch, bodies: &mut WideBodies, sub_step: &SubStep) {
    let (zero, impulse_scale) = (Lanes::zero(isa), batch.impulse_scale.load(isa));
    let speeds = BodyPairs::gather(isa, &bodies.speeds, &batch.bodies);
    let arc_velocity = arc_velocity(isa, batch, &speeds, sub_step);
    let (mut ranges, mut scales) = ([[zero; 2]; MAX_ROWS], [impulse_scale; MAX_ROWS]);
    for i in 0..batch.row_count {
        let below = closing(isa, batch, i, 0, sub_step);
        if i < batch.lock_count {
            let arc = if i < 3 { arc_velocity.0[i] } else { zero };
            ranges[i][0] = correction(isa, -below) - arc;
            continue;
        }
        let (row, above) = (&batch.rows[i], closing(isa, batch, i, 1, sub_step));
        let is_lock = row.state.is_lock.load(isa).is_positive();
        let bias = correction(isa, is_lock.select(-below, (-below).max(zero) + above.min(zero)));
        ranges[i] = [
            is_lock.select(bias, below.is_positive().select(-below, bias)),
            is_lock.select(bias, above.is_positive().select(above, bias)),
        ];
        scales[i] = below.min(above).is_positive().select(Lanes::zero(isa), impulse_scale);
        batch.drives[i - 3].aim(isa, row, ranges[i], impulse_scale, sub_step);
    }
    let changes = solve(isa, batch, &speeds, &Goals { ranges, impulse_scales: Some(scales) });
    apply(isa, batch, speeds, &changes, bodies);
}

/// A limit that bears a load must not move on, and any other may use up its room.
#[inline(always)]
pub fn relax<I: Isa>(isa: I, batch: &mut Batch, bodies: &mut WideBodies, sub_step: &SubStep) {
    let zero = Lanes::zero(isa);
    let mut ranges = [[zero; 2]; MAX_ROWS];
    for i in batch.lock_count..batch.row_count {
        let (below, above) =
            (closing(isa, batch, i, 0, sub_step), closing(isa, batch, i, 1, sub_step));
        let state = &batch.rows[i].state;
        let held = state.impulse.load(isa) - batch.drives[i - 3].impulse(isa);
        let is_lock = state.is_lock.load(isa).is_positive();
        ranges[i] = [
            is_lock.select(zero, held.is_positive().select(zero, -below.max(zero))),
            is_lock.select(zero, (-held).is_positive().select(zero, above.max(zero))),
        ];
    }
    let speeds = BodyPairs::gather(isa, &bodies.speeds, &batch.bodies);
    let changes = solve(isa, batch, &speeds, &Goals { ranges, impulse_scales: None });
    for row in &mut batch.rows[..batch.row_count] {
        row.state.total_impulse =
            (row.state.total_impulse.load(isa) + row.state.impulse.load(isa)).store();
    }
    apply(isa, batch, speeds, &changes, bodies);
}

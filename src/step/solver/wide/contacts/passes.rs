//! The two passes of each sub-step. *Push* lets separations close and presses overlap apart, softly, and
//! the bodies then move. *Relax* takes the speed of that pressing back out, and applies friction.

use super::batch::Batch;
use crate::math::lanes::{Isa, Lanes, Row};
use crate::math::narrow::{DISTANCE, Narrow, RATIO, SPEED};
use crate::step::solver::softness::contact_bias;
use crate::step::solver::wide::bodies::WideBodies;
use crate::step::solver::wide::body_pairs::{BodyPairs, NewSpeeds};
use crate::step::solver::wide::sub_step::SubStep;
use crate::step::tuning::{IMPACT_IMPULSE, IMPACT_POINT_ROUNDS, POINT_ROUNDS};

/// Positive in the lanes where `load` is an impact: an impulse that has come from nothing.
#[inline(always)]
fn impact<I: Isa>(isa: I, batch: &Batch, load: Lanes<I, SPEED>) -> Lanes<I, SPEED> {
    let was_loaded = batch.load_before.load(isa).is_positive();
    was_loaded.select(Lanes::zero(isa), load - Lanes::splat(isa, IMPACT_IMPULSE))
}

/// The impulse of all points together.
#[inline(always)]
pub fn load<I: Isa, const POINTS: usize>(isa: I, batch: &Batch) -> Lanes<I, SPEED> {
    let mut load = batch.points[0].impulse.load(isa);
    for point in 1..POINTS {
        load = load + batch.points[point].impulse.load(isa);
    }
    load
}

/// Each point's separation, from how far the bodies have come.
#[inline(always)]
pub fn separations<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &Batch,
    bodies: &WideBodies,
) -> [Lanes<I, DISTANCE>; POINTS] {
    let mut separations = [Lanes::zero(isa); POINTS];
    for point in 0..POINTS {
        separations[point] = batch.points[point].separation.load(isa);
    }
    if bodies.have_moved {
        let travels = BodyPairs::<I, DISTANCE, SIDES>::gather(isa, &bodies.travels, &batch.bodies);
        let linear = travels.along(&batch.normal);
        for point in 0..POINTS {
            separations[point] =
                separations[point] + (linear + travels.about(&batch.points[point].arms)).round();
        }
    }
    separations
}

/// J·v of each point: the speed at which it parts.
#[inline(always)]
pub fn normal_velocities<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &Batch,
    speeds: &BodyPairs<I, SPEED, SIDES>,
) -> [Lanes<I, SPEED>; POINTS] {
    let linear = speeds.along(&batch.normal);
    let mut normal_velocities = [Lanes::zero(isa); POINTS];
    for point in 0..POINTS {
        normal_velocities[point] = (linear + speeds.about(&batch.points[point].arms)).round();
    }
    normal_velocities
}

/// One round of Gauss-Seidel over a manifold's points, from the changes of impulse so far. The bodies
/// are not touched in between: the couplings tell each point what the others did.
#[inline(always)]
fn iterate<I: Isa, const POINTS: usize>(
    isa: I,
    batch: &Batch,
    residuals: &[Lanes<I, SPEED>; POINTS],
    mass_scale: &Option<[Lanes<I, RATIO>; POINTS]>,
    mut changes: [Lanes<I, SPEED>; POINTS],
) -> [Lanes<I, SPEED>; POINTS] {
    for i in 0..POINTS {
        let point = &batch.points[i];
        let before = point.impulse.load(isa);
        let mut rigid = before.widen() - point.mass.load(isa) * residuals[i];
        for j in 0..POINTS {
            if j != i {
                rigid = rigid - point.coupling[j].load(isa) * changes[j];
            }
        }
        let mut impulse = rigid.round().max(Lanes::zero(isa));
        if let Some(mass_scale) = mass_scale {
            impulse = (mass_scale[i] * impulse).round();
        }
        changes[i] = impulse - before;
    }
    changes
}

/// Solves and applies the impulses along the normal. A residual is J·v + bias: how much faster than
/// needed a point parts.
#[inline(always)]
fn solve_points<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    speeds: &mut BodyPairs<I, SPEED, SIDES>,
    residuals: [Lanes<I, SPEED>; POINTS],
    mass_scale: Option<[Lanes<I, RATIO>; POINTS]>,
) {
    let mut changes = [Lanes::zero(isa); POINTS];
    let rounds = if POINTS > 1 { POINT_ROUNDS } else { 1 };
    for _ in 0..rounds {
        changes = iterate(isa, batch, &residuals, &mass_scale, changes);
    }
    if POINTS > 1 {
        let mut load = load::<I, POINTS>(isa, batch);
        for change in changes {
            load = load + change;
        }
        let is_impact = impact(isa, batch, load).is_positive();
        let more_rounds = if is_impact.bits() == 0 { 0 } else { IMPACT_POINT_ROUNDS };
        for _ in 0..more_rounds {
            let refined = iterate(isa, batch, &residuals, &mass_scale, changes);
            for i in 0..POINTS {
                changes[i] = is_impact.select(refined[i], changes[i]);
            }
        }
    }
    for i in 0..POINTS {
        batch.points[i].impulse = (batch.points[i].impulse.load(isa) + changes[i]).store();
    }
    speeds.apply_normal(batch, &changes);
}

#[inline(always)]
pub fn push<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &WideBodies,
    out: &mut NewSpeeds,
    sub_step: &SubStep,
) -> bool {
    let separations = separations::<I, POINTS, SIDES>(isa, batch, bodies);
    let mut speeds = BodyPairs::<I, SPEED, SIDES>::gather(isa, &bodies.speeds, &batch.bodies);
    let mut residuals = normal_velocities::<I, POINTS, SIDES>(isa, batch, &speeds);
    let (softness, zero) = (sub_step.softness[usize::from(batch.other_yields)], Lanes::zero(isa));
    let mut mass_scale = [Lanes::splat(isa, Narrow::ONE); POINTS];
    let mut allowances = [zero; POINTS];
    for i in 0..POINTS {
        let closing: Lanes<I, SPEED> = (separations[i] * Lanes::splat(isa, sub_step.rate)).round();
        let mut allowed = contact_bias(closing, softness.bias_rate, batch.max_push.load(isa));
        // An open separation closes rigidly, and only an overlap is soft.
        mass_scale[i] =
            closing.is_positive().select(mass_scale[i], Lanes::splat(isa, softness.mass_scale));
        allowances[i] = closing.max(zero);
        if batch.is_bouncy {
            allowed = keep_rebound(isa, batch, i, allowed);
        }
        residuals[i] = residuals[i] + allowed;
    }
    batch.load_before = load::<I, POINTS>(isa, batch).store();
    solve_points(isa, batch, &mut speeds, residuals, Some(mass_scale));
    speeds.scatter(out);
    for i in 0..POINTS {
        // A point that had to be held back has arrived.
        let point = &mut batch.points[i];
        point.allowance = point.impulse.load(isa).is_positive().select(zero, allowances[i]).store();
    }
    true
}

/// A point that has just bounced keeps parting, also if what it struck is stopped by its support.
#[inline(always)]
fn keep_rebound<I: Isa>(
    isa: I,
    batch: &Batch,
    point: usize,
    allowed: Lanes<I, SPEED>,
) -> Lanes<I, SPEED> {
    let rebound = batch.points[point].rebound.load(isa);
    let needed = rebound + batch.pull.load(isa).min(Lanes::zero(isa));
    rebound.is_positive().select(allowed.min(-needed), allowed)
}

#[inline(always)]
pub fn relax<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &WideBodies,
    out: &mut NewSpeeds,
) -> bool {
    let mut speeds = BodyPairs::<I, SPEED, SIDES>::gather(isa, &bodies.speeds, &batch.bodies);
    let mut residuals = normal_velocities::<I, POINTS, SIDES>(isa, batch, &speeds);
    for i in 0..POINTS {
        let mut allowed = batch.points[i].allowance.load(isa);
        if batch.is_bouncy {
            allowed = keep_rebound(isa, batch, i, allowed);
            batch.points[i].rebound = Row::ZERO;
        }
        residuals[i] = residuals[i] + allowed;
    }
    solve_points(isa, batch, &mut speeds, residuals, None);

    let mut load = load::<I, POINTS>(isa, batch);
    if batch.is_bouncy {
        load = load + core::mem::take(&mut batch.bounce_impulse).load(isa);
    }
    let impact = impact(isa, batch, load);
    batch.impact = impact.store();
    batch.has_impact = impact.is_positive().bits() != 0;
    batch.total_impulse = (batch.total_impulse.load(isa) + load).store();
    solve_friction::<I, POINTS, SIDES>(isa, batch, &mut speeds, load);
    speeds.scatter(out);
    true
}

/// Solves both tangents together, within the cone ‖λ‖ ≤ μ·load, and then the twist.
#[inline(always)]
fn solve_friction<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    speeds: &mut BodyPairs<I, SPEED, SIDES>,
    load: Lanes<I, SPEED>,
) {
    let rows = &batch.friction;
    let limit: Lanes<I, SPEED> = (rows.coefficient.load(isa) * load).round();
    let before =
        [rows.impulses[0].load(isa), rows.impulses[1].load(isa), rows.impulses[2].load(isa)];
    let mut after = before;
    for row in 0..2 {
        after[row] =
            (before[row].widen() - rows.slide_mass.load(isa) * speeds.slip(batch, row)).round();
    }
    let [u, v, _] = after;
    let slips = (u * u + v * v - limit * limit).is_positive();
    if slips.bits() != 0 {
        let direction = u.direction(v);
        after[0] = slips.select((direction[0] * limit).round(), u);
        after[1] = slips.select((direction[1] * limit).round(), v);
    }
    let mut changes = [after[0] - before[0], after[1] - before[1], Lanes::zero(isa)];
    if POINTS > 1 {
        let slip: Lanes<I, SPEED> = speeds.about(&rows.arms[2]).round();
        let coupled = rows.twist_coupling[0].load(isa) * changes[0]
            + rows.twist_coupling[1].load(isa) * changes[1];
        after[2] = (before[2].widen() - rows.twist_mass.load(isa) * slip - coupled)
            .round()
            .min(limit)
            .max(-limit);
        changes[2] = after[2] - before[2];
    }
    batch.friction.impulses = [after[0].store(), after[1].store(), after[2].store()];
    speeds.apply_friction::<POINTS>(batch, changes);
}

#[inline(always)]
pub fn add_to_warm_start<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &Batch,
    bodies: &WideBodies,
    out: &mut NewSpeeds,
    normal: &[Lanes<I, SPEED>; POINTS],
    friction: [Lanes<I, SPEED>; 3],
) {
    let mut changes = BodyPairs::<I, SPEED, SIDES>::gather(isa, &bodies.changes, &batch.bodies);
    changes.apply_normal(batch, normal);
    changes.apply_friction::<POINTS>(batch, friction);
    changes.scatter(out);
}

/// Moves each point's separation on to the end of the tick.
#[inline(always)]
pub fn finish<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &WideBodies,
) {
    let separations = separations::<I, POINTS, SIDES>(isa, batch, bodies);
    for i in 0..POINTS {
        batch.points[i].separation = separations[i].store();
    }
}

//! The two passes of each sub-step. *Push* lets separations close and presses overlap apart, softly, and
//! the bodies then move. *Relax* takes the speed of that pressing back out, and applies friction.

use super::batch::Batch;
use super::friction::{solve_friction, solve_rolling};
use crate::math::lanes::{Isa, Lanes, Mask};
use crate::math::narrow::{DISTANCE, Narrow, RATIO, SPEED};
use crate::step::solver::restitution::keep_rebound;
use crate::step::solver::softness::contact_bias;
use crate::step::solver::wide::bodies::WideBodies;
use crate::step::solver::wide::body_pairs::{BodyPairs, NewSpeeds};
use crate::step::solver::wide::sub_step::SubStep;
use crate::step::tuning::{IMPACT_IMPULSE, IMPACT_POINT_ROUNDS};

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

/// Ċ of each point: the speed at which it parts.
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
        if batch.is_curved {
            normal_velocities[point] =
                normal_velocities[point] + batch.points[point].curve_speed.load(isa);
        }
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
    is_first: bool,
) -> [Lanes<I, SPEED>; POINTS] {
    for i in 0..POINTS {
        let point = &batch.points[i];
        let before = point.impulse.load(isa);
        let mut excess = point.mass.load(isa) * residuals[i];
        for j in 0..POINTS {
            // In the first round, the later points have not changed yet.
            if j < i || (j > i && !is_first) {
                excess = excess + point.coupling[j].load(isa) * changes[j];
            }
        }
        let mut impulse = (before - excess.round()).max(Lanes::zero(isa));
        if let Some(mass_scale) = mass_scale {
            impulse = impulse.fraction(mass_scale[i]);
        }
        changes[i] = impulse - before;
    }
    changes
}

/// Solves and applies the impulses along the normal, in all lanes or in `only` some.
/// A residual is J·v + bias: how much faster than
/// needed a point parts.
#[inline(always)]
fn solve_points<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    speeds: &mut BodyPairs<I, SPEED, SIDES>,
    residuals: [Lanes<I, SPEED>; POINTS],
    mass_scale: Option<[Lanes<I, RATIO>; POINTS]>,
    only: Option<Mask<I>>,
) {
    let mut changes =
        iterate(isa, batch, &residuals, &mass_scale, [Lanes::zero(isa); POINTS], true);
    if POINTS > 1 {
        // A second round costs little, and stops boxes from walking.
        changes = iterate(isa, batch, &residuals, &mass_scale, changes, false);
        let mut load = load::<I, POINTS>(isa, batch);
        for change in changes {
            load = load + change;
        }
        let is_impact = impact(isa, batch, load).is_positive();
        let more_rounds = if is_impact.bits() == 0 { 0 } else { IMPACT_POINT_ROUNDS };
        for _ in 0..more_rounds {
            let refined = iterate(isa, batch, &residuals, &mass_scale, changes, false);
            for i in 0..POINTS {
                changes[i] = is_impact.select(refined[i], changes[i]);
            }
        }
    }
    for i in 0..POINTS {
        if let Some(lanes) = only {
            changes[i] = lanes.select(changes[i], Lanes::zero(isa));
        }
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
            allowed =
                keep_rebound(allowed, batch.points[i].rebound.load(isa), batch.pull.load(isa));
        }
        residuals[i] = residuals[i] + allowed;
    }
    batch.load_before = load::<I, POINTS>(isa, batch).store();
    solve_points(isa, batch, &mut speeds, residuals, Some(mass_scale), None);
    speeds.scatter(out);
    for i in 0..POINTS {
        // A point that had to be held back has arrived.
        let point = &mut batch.points[i];
        point.allowance = point.impulse.load(isa).is_positive().select(zero, allowances[i]).store();
    }
    true
}

#[inline(always)]
pub fn relax<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &WideBodies,
    out: &mut NewSpeeds,
    sub_step: &SubStep,
) -> bool {
    let mut speeds = BodyPairs::<I, SPEED, SIDES>::gather(isa, &bodies.speeds, &batch.bodies);
    let (mut allowed, mut bounces) = ([Lanes::zero(isa); POINTS], Lanes::zero(isa));
    for i in 0..POINTS {
        allowed[i] = batch.points[i].allowance.load(isa);
    }
    if batch.is_bouncy {
        for i in 0..POINTS {
            let rebound = core::mem::take(&mut batch.points[i].rebound).load(isa);
            allowed[i] = keep_rebound(allowed[i], rebound, batch.pull.load(isa));
        }
        bounces = core::mem::take(&mut batch.bounce_impulse).load(isa);
    }
    let mut only = None;
    let load = loop {
        let mut residuals = normal_velocities::<I, POINTS, SIDES>(isa, batch, &speeds);
        for i in 0..POINTS {
            residuals[i] = residuals[i] + allowed[i];
        }
        solve_points(isa, batch, &mut speeds, residuals, None, only);
        let load = load::<I, POINTS>(isa, batch) + bounces;
        let unsettled = solve_friction::<I, POINTS, SIDES>(isa, batch, &mut speeds, load, only);
        if POINTS == 1 || only.is_some() || unsettled.bits() == 0 {
            break load;
        }
        // A lone point in a batch of more gets no second round either.
        only =
            Some(unsettled.select(batch.points[1].mass.load(isa), Lanes::zero(isa)).is_positive());
    };
    let impact = impact(isa, batch, load);
    batch.impact = impact.store();
    batch.has_impact = impact.is_positive().bits() != 0;
    batch.total_impulse = (batch.total_impulse.load(isa) + load).store();
    if batch.resists_rolling {
        solve_rolling(isa, batch, &mut speeds, load);
    }
    if batch.is_curved {
        follow_curves::<I, POINTS>(isa, batch, sub_step);
    }
    speeds.scatter(out);
    true
}

/// Moves each point on along its curve, by one sub-step.
#[inline(always)]
fn follow_curves<I: Isa, const POINTS: usize>(isa: I, batch: &mut Batch, sub_step: &SubStep) {
    for point in &mut batch.points[..POINTS] {
        let speed = point.curve_speed.load(isa);
        let way: Lanes<I, DISTANCE> =
            ((speed + speed) * Lanes::splat(isa, sub_step.half_time)).round();
        point.separation = (point.separation.load(isa) + way).store();
        point.curve_speed = (speed + point.curve_gain.load(isa)).store();
    }
}

#[inline(always)]
pub fn add_to_warm_start<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &Batch,
    bodies: &WideBodies,
    out: &mut NewSpeeds,
    normal: &[Lanes<I, SPEED>; POINTS],
    [friction, rolling]: [[Lanes<I, SPEED>; 3]; 2],
) {
    let mut changes = BodyPairs::<I, SPEED, SIDES>::gather(isa, &bodies.changes, &batch.bodies);
    changes.apply_normal(batch, normal);
    changes.apply_friction::<POINTS>(batch, friction);
    if batch.resists_rolling {
        changes.apply_rolling(batch, rolling);
    }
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

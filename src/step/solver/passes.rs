//! The two passes of each sub-step. *Push* lets gaps close and presses overlap apart, softly, and
//! the bodies then move. *Relax* takes the speed of that pressing back out, and applies friction.

use super::batch::Batch;
use super::blows::blow;
use super::bodies::Bodies;
use super::pair::{Pair, Records};
use super::rates::Rates;
use crate::math::lanes::{Isa, Lanes, Row};
use crate::math::narrow::{DISTANCE, Narrow, RATIO, SPEED};

/// A second round over a manifold's points costs little, and stops boxes from walking.
const ROUNDS: usize = 2;
/// A blow gets this many more, since what is left of it would tip the body up.
const ROUNDS_OF_A_BLOW: usize = 6;

/// The impulse of all points together.
#[inline(always)]
pub(super) fn load<I: Isa, const POINTS: usize>(isa: I, batch: &Batch) -> Lanes<I, SPEED> {
    let mut load = batch.points[0].impulse.load(isa);
    for point in 1..POINTS {
        load = load + batch.points[point].impulse.load(isa);
    }
    load
}

/// Each point's separation, from how far the bodies have come.
#[inline(always)]
pub(super) fn gaps<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &Batch,
    bodies: &Bodies,
) -> [Lanes<I, DISTANCE>; POINTS] {
    let mut gaps = [Lanes::zero(isa); POINTS];
    for point in 0..POINTS {
        gaps[point] = batch.points[point].separation.load(isa);
    }
    if bodies.have_moved {
        let travels = Pair::<I, DISTANCE, SIDES>::gather(isa, &bodies.travels, &batch.bodies);
        let linear = travels.along(&batch.normal);
        for point in 0..POINTS {
            gaps[point] = gaps[point] + (linear + travels.about(&batch.points[point].arms)).round();
        }
    }
    gaps
}

/// The speed at which each point parts.
#[inline(always)]
pub(super) fn parting<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &Batch,
    speeds: &Pair<I, SPEED, SIDES>,
) -> [Lanes<I, SPEED>; POINTS] {
    let linear = speeds.along(&batch.normal);
    let mut parting = [Lanes::zero(isa); POINTS];
    for point in 0..POINTS {
        parting[point] = (linear + speeds.about(&batch.points[point].arms)).round();
    }
    parting
}

/// One round of Gauss-Seidel over a manifold's points, from the changes of impulse so far. The bodies
/// are not touched in between: the couplings tell each point what the others did.
#[inline(always)]
fn iterate<I: Isa, const POINTS: usize>(
    isa: I,
    batch: &Batch,
    slack: &[Lanes<I, SPEED>; POINTS],
    firmness: &Option<[Lanes<I, RATIO>; POINTS]>,
    mut changes: [Lanes<I, SPEED>; POINTS],
) -> [Lanes<I, SPEED>; POINTS] {
    for i in 0..POINTS {
        let point = &batch.points[i];
        let before = point.impulse.load(isa);
        let mut rigid = before.widen() - point.mass.load(isa) * slack[i];
        for j in 0..POINTS {
            if j != i {
                rigid = rigid - point.coupling[j].load(isa) * changes[j];
            }
        }
        let mut impulse = rigid.round().max(Lanes::zero(isa));
        if let Some(firmness) = firmness {
            impulse = (firmness[i] * impulse).round();
        }
        changes[i] = impulse - before;
    }
    changes
}

/// Solves and applies the impulses along the normal. `slack` is how much faster than needed each
/// point parts.
#[inline(always)]
fn solve_points<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    speeds: &mut Pair<I, SPEED, SIDES>,
    slack: [Lanes<I, SPEED>; POINTS],
    firmness: Option<[Lanes<I, RATIO>; POINTS]>,
) {
    let mut changes = [Lanes::zero(isa); POINTS];
    for _ in 0..if POINTS > 1 { ROUNDS } else { 1 } {
        changes = iterate(isa, batch, &slack, &firmness, changes);
    }
    if POINTS > 1 {
        let mut load = load::<I, POINTS>(isa, batch);
        for change in changes {
            load = load + change;
        }
        let is_blow = blow(isa, batch, load).is_positive();
        for _ in 0..if is_blow.bits() == 0 { 0 } else { ROUNDS_OF_A_BLOW } {
            let refined = iterate(isa, batch, &slack, &firmness, changes);
            for i in 0..POINTS {
                changes[i] = is_blow.select(refined[i], changes[i]);
            }
        }
    }
    for i in 0..POINTS {
        batch.points[i].impulse = (batch.points[i].impulse.load(isa) + changes[i]).store();
    }
    speeds.push(batch, &changes);
}

#[inline(always)]
pub(super) fn push<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &Bodies,
    records: &mut Records,
    rates: &Rates,
) -> bool {
    let gaps = gaps::<I, POINTS, SIDES>(isa, batch, bodies);
    let mut speeds = Pair::<I, SPEED, SIDES>::gather(isa, &bodies.speeds, &batch.bodies);
    let mut slack = parting::<I, POINTS, SIDES>(isa, batch, &speeds);
    let (softness, zero) = (rates.softness[usize::from(batch.other_yields)], Lanes::zero(isa));
    let mut firmness = [Lanes::splat(isa, Narrow::ONE); POINTS];
    let mut allowances = [zero; POINTS];
    for i in 0..POINTS {
        // An open separation may close within this sub-step, rigidly. An overlap opens like a spring.
        let closing: Lanes<I, SPEED> = (gaps[i] * Lanes::splat(isa, rates.per_sub_step)).round();
        let recovering =
            (Lanes::splat(isa, softness.recovery) * closing).round().max(-batch.max_push.load(isa));
        let is_open = closing.is_positive();
        let mut allowed = is_open.select(closing, recovering);
        firmness[i] = is_open.select(firmness[i], Lanes::splat(isa, softness.firmness));
        allowances[i] = closing.max(zero);
        if batch.is_bouncy {
            allowed = keep_rebound(isa, batch, i, allowed);
        }
        slack[i] = slack[i] + allowed;
    }
    batch.load_before = load::<I, POINTS>(isa, batch).store();
    solve_points(isa, batch, &mut speeds, slack, Some(firmness));
    speeds.scatter(records);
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
pub(super) fn relax<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &Bodies,
    records: &mut Records,
) -> bool {
    let mut speeds = Pair::<I, SPEED, SIDES>::gather(isa, &bodies.speeds, &batch.bodies);
    let mut slack = parting::<I, POINTS, SIDES>(isa, batch, &speeds);
    for i in 0..POINTS {
        let mut allowed = batch.points[i].allowance.load(isa);
        if batch.is_bouncy {
            allowed = keep_rebound(isa, batch, i, allowed);
            batch.points[i].rebound = Row::ZERO;
        }
        slack[i] = slack[i] + allowed;
    }
    solve_points(isa, batch, &mut speeds, slack, None);

    let mut load = load::<I, POINTS>(isa, batch);
    if batch.is_bouncy {
        load = load + core::mem::take(&mut batch.bounce_impulse).load(isa);
    }
    let blow = blow(isa, batch, load);
    (batch.blow, batch.has_blow) = (blow.store(), blow.is_positive().bits() != 0);
    batch.total_impulse = (batch.total_impulse.load(isa) + load).store();
    solve_friction::<I, POINTS, SIDES>(isa, batch, &mut speeds, load);
    speeds.scatter(records);
    true
}

#[inline(always)]
fn solve_friction<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    speeds: &mut Pair<I, SPEED, SIDES>,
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
    speeds.rub::<POINTS>(batch, changes);
}

#[inline(always)]
pub(super) fn add_to_warm_start<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &Batch,
    bodies: &Bodies,
    records: &mut Records,
    normal: &[Lanes<I, SPEED>; POINTS],
    friction: [Lanes<I, SPEED>; 3],
) {
    let mut changes = Pair::<I, SPEED, SIDES>::gather(isa, &bodies.changes, &batch.bodies);
    changes.push(batch, normal);
    changes.rub::<POINTS>(batch, friction);
    changes.scatter(records);
}

/// Moves each point's separation on to the end of the tick.
#[inline(always)]
pub(super) fn finish<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    bodies: &Bodies,
) {
    let gaps = gaps::<I, POINTS, SIDES>(isa, batch, bodies);
    for i in 0..POINTS {
        batch.points[i].separation = gaps[i].store();
    }
}

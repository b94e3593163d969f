//! Friction, and the resistance to rolling and spinning. Each is bounded by a manifold's load.

use super::batch::Batch;
use crate::math::lanes::{Isa, Lanes, Mask};
use crate::math::narrow::SPEED;
use crate::step::solver::wide::body_pairs::BodyPairs;
use crate::step::tuning::SETTLED_FRICTION;

/// Shortens a pair of impulses to the cone ‖λ‖ ≤ limit, and tells in which lanes they slip.
#[inline(always)]
fn within_cone<I: Isa>(
    [u, v]: [Lanes<I, SPEED>; 2],
    limit: Lanes<I, SPEED>,
) -> ([Lanes<I, SPEED>; 2], Mask<I>) {
    let slips = (u * u + v * v - limit * limit).is_positive();
    if slips.bits() == 0 {
        return ([u, v], slips);
    }
    let direction = u.direction(v);
    let shortened = [(direction[0] * limit).round(), (direction[1] * limit).round()];
    ([slips.select(shortened[0], u), slips.select(shortened[1], v)], slips)
}

/// Solves both tangents together, and then the twist, in all lanes or in `only` some. Returns those that slip
/// and have not settled.
#[inline(always)]
pub fn solve_friction<I: Isa, const POINTS: usize, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    speeds: &mut BodyPairs<I, SPEED, SIDES>,
    load: Lanes<I, SPEED>,
    only: Option<Mask<I>>,
) -> Mask<I> {
    let rows = &batch.friction;
    let limit: Lanes<I, SPEED> = (rows.coefficient.load(isa) * load).round();
    let before =
        [rows.impulses[0].load(isa), rows.impulses[1].load(isa), rows.impulses[2].load(isa)];
    let mut after = before;
    for row in 0..2 {
        after[row] = before[row] - (rows.slide_mass.load(isa) * speeds.slip(batch, row)).round();
    }
    let slips;
    ([after[0], after[1]], slips) = within_cone([after[0], after[1]], limit);
    let mut changes = [after[0] - before[0], after[1] - before[1], Lanes::zero(isa)];
    if POINTS > 1 {
        let slip: Lanes<I, SPEED> = speeds.about(&rows.arms[2]).round();
        let excess = rows.twist_mass.load(isa) * slip
            + rows.twist_coupling[0].load(isa) * changes[0]
            + rows.twist_coupling[1].load(isa) * changes[1];
        after[2] = (before[2] - excess.round()).clamp(-limit, limit);
        changes[2] = after[2] - before[2];
    }
    if let Some(lanes) = only {
        for row in 0..3 {
            after[row] = lanes.select(after[row], before[row]);
            changes[row] = after[row] - before[row];
        }
    }
    batch.friction.impulses = [after[0].store(), after[1].store(), after[2].store()];
    speeds.apply_friction::<POINTS>(batch, changes);
    let change = slips.select(changes[0].abs().max(changes[1].abs()), Lanes::zero(isa));
    change.exceeds(load.fraction(Lanes::splat(isa, SETTLED_FRICTION)))
}

#[inline(always)]
pub fn solve_rolling<I: Isa, const SIDES: usize>(
    isa: I,
    batch: &mut Batch,
    speeds: &mut BodyPairs<I, SPEED, SIDES>,
    load: Lanes<I, SPEED>,
) {
    let rows = &mut batch.rolling;
    let mut wanted = [Lanes::zero(isa); 3];
    for row in 0..3 {
        let turning: Lanes<I, SPEED> = speeds.about(&rows.arms[row]).round();
        wanted[row] =
            rows.impulses[row].load(isa) - (rows.masses[row / 2].load(isa) * turning).round();
    }
    let ([u, v], _) =
        within_cone([wanted[0], wanted[1]], load.fraction(rows.coefficients[0].load(isa)));
    let spin_limit = load.fraction(rows.coefficients[1].load(isa));
    let after = [u, v, wanted[2].clamp(-spin_limit, spin_limit)];
    let mut changes = after;
    for row in 0..3 {
        changes[row] = after[row] - rows.impulses[row].load(isa);
        rows.impulses[row] = after[row].store();
    }
    speeds.apply_rolling(batch, changes);
}

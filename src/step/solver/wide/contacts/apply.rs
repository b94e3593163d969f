//! Applies the impulses of a batch of manifolds to their bodies: v += s·Jᵀ·λ.

use super::batch::Batch;
use crate::math::lanes::{Isa, Lanes, Lanes3, Twist};
use crate::math::narrow::{RATIO, SPEED};
use crate::step::solver::wide::body_pairs::BodyPairs;

impl<I: Isa, const SIDES: usize> BodyPairs<I, SPEED, SIDES> {
    /// Each side's signed part of an impulse. The parts add up exactly, which keeps momentum.
    #[inline(always)]
    fn split(&self, impulse: Lanes<I, SPEED>, batch: &Batch) -> [Lanes<I, SPEED>; 2] {
        let own = if SIDES == 2 { impulse.fraction(batch.share.load(self.isa)) } else { impulse };
        [own, own - impulse]
    }

    /// How fast the surfaces slip along one of the two tangents.
    #[inline(always)]
    pub fn slip(&self, batch: &Batch, row: usize) -> Lanes<I, SPEED> {
        let tangent = &batch.friction.tangents[row];
        let mut slip = self.along(tangent) + self.about(&batch.friction.arms[row]);
        if batch.is_conveyed {
            slip = slip + tangent.load(self.isa).dot(batch.surface_velocity.load(self.isa));
        }
        slip.round()
    }

    /// Applies an impulse at each of the batch's points.
    #[inline(always)]
    pub fn apply_normal<const POINTS: usize>(
        &mut self,
        batch: &Batch,
        impulses: &[Lanes<I, SPEED>; POINTS],
    ) {
        let isa = self.isa;
        let mut parts = [self.split(impulses[0], batch); POINTS];
        for point in 1..POINTS {
            parts[point] = self.split(impulses[point], batch);
        }
        for side in 0..SIDES {
            let mut total = parts[0][side];
            let mut arms = [(batch.points[0].arms[side].load(isa), total); POINTS];
            for point in 1..POINTS {
                total = total + parts[point][side];
                arms[point] = (batch.points[point].arms[side].load(isa), parts[point][side]);
            }
            let Twist { linear, angular } = &mut self.sides[side];
            *linear = unless_locked(
                isa,
                batch,
                side,
                *linear,
                add_scaled(*linear, [(batch.normal.load(isa), total)]),
            );
            *angular = add_scaled(*angular, arms);
        }
    }

    /// Applies impulses along both tangents, and of twist. One point has no twist.
    #[inline(always)]
    pub fn apply_friction<const POINTS: usize>(
        &mut self,
        batch: &Batch,
        [u, v, twist]: [Lanes<I, SPEED>; 3],
    ) {
        let (isa, rows) = (self.isa, &batch.friction);
        let (u, v, twist) = (self.split(u, batch), self.split(v, batch), self.split(twist, batch));
        for side in 0..SIDES {
            let Twist { linear, angular } = &mut self.sides[side];
            let changed = add_scaled(
                *linear,
                [(rows.tangents[0].load(isa), u[side]), (rows.tangents[1].load(isa), v[side])],
            );
            *linear = unless_locked(isa, batch, side, *linear, changed);
            let (by_u, by_v) =
                ((rows.arms[0][side].load(isa), u[side]), (rows.arms[1][side].load(isa), v[side]));
            *angular = if POINTS == 1 {
                add_scaled(*angular, [by_u, by_v])
            } else {
                add_scaled(*angular, [by_u, by_v, (rows.arms[2][side].load(isa), twist[side])])
            };
        }
    }

    /// Applies impulses of rolling about both tangents, and of spinning.
    #[inline(always)]
    pub fn apply_rolling(&mut self, batch: &Batch, impulses: [Lanes<I, SPEED>; 3]) {
        for (arms, impulse) in batch.rolling.arms.iter().zip(impulses) {
            let parts = self.split(impulse, batch);
            for side in 0..SIDES {
                let angular = &mut self.sides[side].angular;
                *angular = add_scaled(*angular, [(arms[side].load(self.isa), parts[side])]);
            }
        }
    }
}

/// One side's new velocities, but the old ones along its locked axes.
#[inline(always)]
fn unless_locked<I: Isa>(
    isa: I,
    batch: &Batch,
    side: usize,
    old: Lanes3<I, SPEED>,
    mut new: Lanes3<I, SPEED>,
) -> Lanes3<I, SPEED> {
    if batch.is_locked {
        let locks = batch.locks[side].load(isa);
        for axis in 0..3 {
            new.0[axis] = locks.0[axis].is_positive().select(old.0[axis], new.0[axis]);
        }
    }
    new
}

/// `speeds + Σ direction·amount`, with the sum rounded once.
#[inline(always)]
fn add_scaled<I: Isa, const TERMS: usize>(
    mut speeds: Lanes3<I, SPEED>,
    terms: [(Lanes3<I, RATIO>, Lanes<I, SPEED>); TERMS],
) -> Lanes3<I, SPEED> {
    for axis in 0..3 {
        let mut sum = terms[0].0.0[axis] * terms[0].1;
        for (direction, amount) in &terms[1..] {
            sum = sum + direction.0[axis] * *amount;
        }
        speeds.0[axis] = speeds.0[axis] + sum.round();
    }
    speeds
}

//! Solves the rows of some constraints at once: one joint of the iterative solver, or all the direct
//! joints and contacts of a group. The free rows solve (J·M⁻¹·Jᵀ + compliance)·Δλ = −residual.
//!
//! It is an active-set method. The free rows are solved exactly. Rows that would leave their bounds
//! are held there and the rest solved again, until none does, and then held rows that pull the wrong
//! way are freed. It stops only where the free rows are in balance, since between a heavy and a light
//! body any imbalance would throw the light one.

use alloc::vec::Vec;
use core::ops::Range;

use super::body::BlockBody;
use super::constraint::{Constraint, ImpulseSum, MAX_IMPULSE, Row};
use super::factor::Factor;
use crate::math::precise::{Real, Wide, real};
use crate::step::tuning::{
    ACTIVE_SET_BUDGET, ACTIVE_SET_TOLERANCE, FALLBACK_ROUNDS, FRICTION_LIMIT_PER_TOLERANCE,
    JOINT_IMPULSE_SCALE, MAX_FACTORISATIONS, MIN_FACTORISATIONS,
};

/// A change of impulse below this, in m/s, is rounding.
const NEGLIGIBLE_IMPULSE: Real = real!(0.0000001);

#[derive(Default)]
pub struct Scratch {
    values: Vec<Real>,
    kept: Vec<Real>,
    sums: Vec<Wide>,
}

impl Scratch {
    #[cold]
    fn resize(&mut self, size: usize) {
        self.values.resize(size, Real::ZERO);
        self.kept.resize(size, Real::ZERO);
        self.sums.resize(size, Wide::ZERO);
    }
}

/// The constraints of one system, and all rows and bodies.
pub struct Parts<'a> {
    pub constraints: &'a [Constraint],
    pub rows: &'a mut [Row],
    pub bodies: &'a mut [BlockBody],
}

#[derive(Default)]
pub struct System {
    pub constraints: Range<usize>,
    pub joints: Range<usize>,
    pub contacts: Range<usize>,
    /// Whether the system is solved again after the wide solver: it is direct, and shares a body with that.
    pub solves_again: bool,
    /// The multiplications of one factorisation.
    pub work: u64,
    /// Whether `factor` is that of the free rows as they are.
    pub is_factored: bool,
    factor: Factor,
    /// The free rows, and where each constraint's begin among them.
    free: Vec<usize>,
    free_starts: Vec<usize>,
}

impl System {
    pub fn solve(&mut self, parts: Parts<'_>, scratch: &mut Scratch) {
        // Most systems are one joint, and the compiler drops the loops over constraints for those.
        match parts.constraints {
            [constraint] if constraint.friction.is_none() => self.solve_constraints(
                Parts { constraints: core::slice::from_ref(constraint), ..parts },
                scratch,
                false,
            ),
            constraints => self.solve_constraints(
                parts,
                scratch,
                constraints.iter().any(|constraint| constraint.friction.is_some()),
            ),
        }
    }

    #[inline(always)]
    fn solve_constraints(
        &mut self,
        mut parts: Parts<'_>,
        scratch: &mut Scratch,
        has_friction: bool,
    ) {
        let keeps_bounds = |row: &Row| {
            row.bounded(row.impulse) == row.impulse
                && !(row.is_free && row.bounds[0] == row.bounds[1])
        };
        if has_friction
            || !parts
                .constraints
                .iter()
                .all(|constraint| parts.rows[constraint.rows.clone()].iter().all(keeps_bounds))
        {
            self.follow_bounds(&mut parts, false);
        }
        let mut factorisations = 0;
        let max_factorisations = if self.work * MAX_FACTORISATIONS <= ACTIVE_SET_BUDGET {
            MAX_FACTORISATIONS
        } else {
            (ACTIVE_SET_BUDGET / self.work).max(MIN_FACTORISATIONS)
        };
        for round in 1.. {
            loop {
                if !self.is_factored {
                    factorisations += 1;
                    self.factorise(&parts, scratch);
                }
                if self.solve_free_rows(
                    &mut parts,
                    scratch,
                    factorisations >= max_factorisations + MIN_FACTORISATIONS,
                ) {
                    break;
                }
            }
            if round.max(factorisations) >= max_factorisations {
                for _ in 0..FALLBACK_ROUNDS {
                    Self::sweep(&mut parts);
                }
                return;
            }
            let has_freed = self.free_held_rows(&mut parts);
            if !((has_friction && self.follow_bounds(&mut parts, true)) || has_freed) {
                return;
            }
        }
    }

    #[inline(always)]
    fn factorise(
        &mut self,
        Parts { constraints, rows, bodies }: &Parts<'_>,
        scratch: &mut Scratch,
    ) {
        let Self { factor, free, free_starts, .. } = self;
        factor.clear();
        free.clear();
        free_starts.clear();
        for (index, constraint) in constraints.iter().enumerate() {
            let start = free.len();
            free_starts.push(start);
            for place in constraint.rows.clone().filter(|&place| rows[place].is_free) {
                let row = &rows[place];
                for other in constraint.first_neighbor..index {
                    for column in free_starts[other]..free_starts[other + 1] {
                        let theirs = &rows[free[column]].jacobian;
                        factor.push_entry(
                            column,
                            constraint.response_to(
                                &row.jacobian,
                                &constraints[other],
                                theirs,
                                bodies,
                            ),
                        );
                    }
                }
                for column in start..free.len() {
                    factor.push_entry(
                        column,
                        constraint.response(&row.jacobian, &rows[free[column]].jacobian, bodies),
                    );
                }
                factor.push_diagonal(row.response + row.compliance, row.compliance.half());
                free.push(place);
            }
        }
        free_starts.push(free.len());
        if scratch.values.len() < free.len() {
            scratch.resize(free.len());
        }
        self.is_factored = true;
    }

    /// Solves the free rows, and tells whether they keep their bounds. If not, it only holds some that
    /// do not, or if `is_last` all that ever could.
    #[inline(always)]
    fn solve_free_rows(
        &mut self,
        Parts { constraints, rows, bodies }: &mut Parts<'_>,
        scratch: &mut Scratch,
        is_last: bool,
    ) -> bool {
        let Scratch { values, kept, sums } = scratch;
        let (free, is_lone) = (&self.free[..], constraints.len() == 1);
        let values = &mut values[..free.len()];
        let weighted =
            |value: Real, weight: Real| if is_lone { value } else { value.times(weight).cap() };
        let columns = |constraint: usize| {
            if is_lone {
                0..free.len()
            } else {
                self.free_starts[constraint]..self.free_starts[constraint + 1]
            }
        };
        for (index, constraint) in constraints.iter().enumerate() {
            let speeds = constraint.speeds(bodies);
            for column in columns(index) {
                values[column] = -weighted(rows[free[column]].residual(&speeds), constraint.weight);
            }
        }
        self.factor.solve(values, sums);

        let mut soft_rows = 0;
        for (index, constraint) in constraints.iter().enumerate() {
            for column in columns(index) {
                let row = &rows[free[column]];
                values[column] = (row.impulse
                    + weighted(values[column], constraint.inverse_weight))
                .clamp(-MAX_IMPULSE, MAX_IMPULSE);
                soft_rows += usize::from(row.is_soft);
            }
        }
        if soft_rows == free.len() {
            for impulse in values.iter_mut() {
                *impulse -= *impulse * JOINT_IMPULSE_SCALE;
            }
        } else if soft_rows > 0 {
            self.soften_partly(&constraints[0], rows, bodies, values, kept, sums);
        }

        let is_within =
            free.iter().zip(&*values).all(|(&row, &value)| rows[row].bounded(value) == value);
        for (index, constraint) in constraints.iter().enumerate() {
            let (free, wanted, mut sum) =
                (&free[columns(index)], &values[columns(index)], ImpulseSum::default());
            if is_within {
                for (&row, &value) in free.iter().zip(wanted) {
                    sum.set(&mut rows[row], value);
                }
            } else {
                hold(rows, free, wanted, is_last, &mut sum);
            }
            constraint.apply(&sum, bodies);
        }
        self.is_factored = is_within;
        is_within
    }

    /// Softens the `impulses` of a lone joint's free rows, so that the soft ones give way by a part
    /// of what the joint does for them, and its motors and springs do not.
    fn soften_partly(
        &self,
        constraint: &Constraint,
        rows: &[Row],
        bodies: &[BlockBody],
        impulses: &mut [Real],
        kept: &mut [Real],
        sums: &mut [Wide],
    ) {
        let free = || self.free.iter().map(|&row| &rows[row]).zip(&*impulses);
        for (kept, (row, &own)) in kept.iter_mut().zip(free()) {
            let effects = free().map(|(other, &impulse)| {
                constraint.response(&row.jacobian, &other.jacobian, bodies).times(impulse)
            });
            *kept = if row.is_soft {
                Real::ZERO
            } else {
                (effects.sum::<Wide>() + row.compliance.times(own)).cap()
            };
        }
        self.factor.solve(kept, sums);
        for (impulse, &kept) in impulses.iter_mut().zip(&*kept) {
            *impulse = (*impulse + (kept - *impulse) * JOINT_IMPULSE_SCALE)
                .clamp(-MAX_IMPULSE, MAX_IMPULSE);
        }
    }

    /// Frees the held rows that pull the wrong way, and tells whether there were any.
    #[inline(always)]
    fn free_held_rows(&mut self, Parts { constraints, rows, bodies }: &mut Parts<'_>) -> bool {
        for constraint in *constraints {
            let speeds = constraint.speeds(bodies);
            for row in rows[constraint.rows.clone()].iter_mut().filter(|row| !row.is_free) {
                let residual = row.residual(&speeds);
                row.is_free = (residual < -ACTIVE_SET_TOLERANCE && row.impulse < row.bounds[1])
                    || (residual > ACTIVE_SET_TOLERANCE && row.impulse > row.bounds[0]);
                self.is_factored &= !row.is_free;
            }
        }
        !self.is_factored
    }

    /// Fits friction to its load, and every impulse to its bounds. Tells whether any has moved, and if
    /// `is_lenient` leaves those that would hardly do so.
    fn follow_bounds(
        &mut self,
        Parts { constraints, rows, bodies }: &mut Parts<'_>,
        is_lenient: bool,
    ) -> bool {
        let mut has_moved = false;
        for constraint in *constraints {
            let (rows, mut sum) = (&mut rows[constraint.rows.clone()], ImpulseSum::default());
            let (mut limit, mut tolerance) = (Real::ZERO, Real::ZERO);
            for index in 0..rows.len() {
                let (mut bounds, mut impulse) = (rows[index].bounds, rows[index].impulse);
                if let Some(friction) =
                    constraint.friction.filter(|friction| index >= friction.points)
                {
                    if index == friction.points {
                        let load: Real = rows[..index].iter().map(|row| row.impulse).sum();
                        limit = (load * friction.coefficient).min(MAX_IMPULSE);
                        tolerance = if is_lenient {
                            limit / FRICTION_LIMIT_PER_TOLERANCE + NEGLIGIBLE_IMPULSE
                        } else {
                            Real::ZERO
                        };
                    }
                    // The first tangent lies along the slip or the load, and the second gets what is left.
                    let first = rows[friction.points].impulse;
                    let most = if index == friction.points + 1 {
                        (limit.times(limit) - first.times(first)).sqrt()
                    } else {
                        limit
                    };
                    if !rows[index].is_free && impulse != Real::ZERO && impulse.abs() >= bounds[1] {
                        impulse = most.times_sign_of(impulse);
                    }
                    bounds = [-most, most];
                }
                let (row, impulse) = (&mut rows[index], impulse.max(bounds[0]).min(bounds[1]));
                if impulse == row.impulse || (impulse - row.impulse).abs() > tolerance {
                    has_moved |= impulse != row.impulse;
                    row.bounds = bounds;
                    sum.set(row, impulse);
                }
                if row.is_free && row.bounds[0] == row.bounds[1] {
                    (row.is_free, self.is_factored) = (false, false);
                }
            }
            constraint.apply(&sum, bodies);
        }
        has_moved
    }

    /// A round of Gauss-Seidel: one row at a time, which can only take energy out.
    fn sweep(Parts { constraints, rows, bodies }: &mut Parts<'_>) {
        for constraint in *constraints {
            for row in &mut rows[constraint.rows.clone()] {
                let (residual, mut sum) =
                    (row.residual(&constraint.speeds(bodies)), ImpulseSum::default());
                let change =
                    (residual / (row.response + row.compliance)).clamp(-MAX_IMPULSE, MAX_IMPULSE);
                sum.set(row, row.bounded(row.impulse - change));
                constraint.apply(&sum, bodies);
            }
        }
    }
}

/// Of a constraint's `free` rows, holds the first that would leave its bounds on the way to the `wanted`
/// impulses, since its others may need no holding then. If `is_last`, it holds all that ever could.
fn hold(rows: &mut [Row], free: &[usize], wanted: &[Real], is_last: bool, sum: &mut ImpulseSum) {
    if is_last {
        for &row in free {
            rows[row].is_free = rows[row].bounds == [-MAX_IMPULSE, MAX_IMPULSE];
        }
        return;
    }
    let leaving =
        free.iter().zip(wanted).filter(|&(&row, &value)| rows[row].bounded(value) != value);
    let part_within = |&(&row, &value): &(&usize, &Real)| {
        (rows[row].bounded(value) - rows[row].impulse) / (value - rows[row].impulse)
    };
    if let Some((&row, &value)) = leaving.min_by_key(part_within) {
        let row = &mut rows[row];
        row.is_free = false;
        sum.set(row, row.bounded(value));
    }
}

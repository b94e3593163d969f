//! Solves the rows of some constraints at once. The free rows solve (J·M⁻¹·Jᵀ + compliance)·Δλ = −residual.
//!
//! It is an active-set method. The free rows are solved exactly. Rows that would leave their bounds
//! are held there and the rest solved again, until none does, and then held rows that pull the wrong
//! way are freed. It stops only where the free rows are in balance, since between a heavy and a light
//! body any imbalance would throw the light one.

use alloc::vec::Vec;
use core::ops::Range;

use super::body::BlockBody;
use super::constraint::{CommonSides, Constraint, MAX_IMPULSE, Row, dot};
use super::factor::Factor;
use super::pivot::{Pivot, go_to_first_bound, hold_all, hold_first};
use crate::math::precise::{Real, Wide, real};
use crate::step::tuning::{
    ACTIVE_SET_BUDGET, ACTIVE_SET_TOLERANCE, BLOCK_PIVOT_ROUNDS, FALLBACK_ROUNDS,
    FRICTION_LIMIT_PER_TOLERANCE, FRICTION_ROUNDS, MAX_FACTORISATIONS, MIN_FACTORISATIONS,
};

/// A change of impulse below this, in m/s, is rounding.
const NEGLIGIBLE_IMPULSE: Real = real!(0.0000001);

/// The constraints of one system, and all rows and bodies.
pub struct Parts<'a> {
    pub constraints: &'a [Constraint],
    pub rows: &'a mut [Row],
    pub bodies: &'a mut [BlockBody],
}

#[derive(Default)]
pub struct System {
    pub constraints: Range<usize>,
    pub rows: Range<usize>,
    pub joints: Range<usize>,
    pub contacts: Range<usize>,
    /// Whether the system is solved again after the wide solver: it is direct, and shares a body with that.
    pub solves_again: bool,
    /// Whether the arcs of its joints are still to be followed in this pass.
    pub has_arcs: bool,
    /// The multiplications of one factorisation.
    pub work: u64,
    /// Whether `factor` is that of the free rows as they are.
    is_factored: bool,
    factor: Factor,
    /// The free rows, and where each constraint's begin among them.
    free: Vec<usize>,
    free_starts: Vec<usize>,
    /// For each free row, its residual and then its wanted impulse.
    values: Vec<Real>,
    /// Scratch for `factorise`.
    common_sides: Vec<CommonSides>,
}

impl System {
    pub fn solve(&mut self, parts: &mut Parts<'_>) {
        if !self.find_active_set(parts) {
            for _ in 0..FALLBACK_ROUNDS {
                sweep(parts);
            }
            scale_back(parts);
        }
    }

    /// To be called when the rows have been built anew.
    pub fn forget_factor(&mut self) {
        self.is_factored = false;
        self.free_starts.clear();
    }

    /// Tells whether it has converged.
    fn find_active_set(&mut self, parts: &mut Parts<'_>) -> bool {
        let has_friction = parts.constraints.iter().any(|constraint| constraint.is_contact);
        let keeps_bounds = |row: &Row| {
            row.bounded(row.impulse) == row.impulse
                && !(row.is_free && row.bounds[0] == row.bounds[1])
        };
        if has_friction || !parts.rows[self.rows.clone()].iter().all(keeps_bounds) {
            self.follow_bounds(parts, false);
        }
        let mut factorisations = 0;
        let max_factorisations = if self.work * MAX_FACTORISATIONS <= ACTIVE_SET_BUDGET {
            MAX_FACTORISATIONS
        } else {
            (ACTIVE_SET_BUDGET / self.work).max(MIN_FACTORISATIONS)
        };
        for round in 1..=max_factorisations {
            loop {
                if !self.is_factored {
                    factorisations += 1;
                    self.factorise(parts);
                }
                let pivot = if factorisations >= max_factorisations + MIN_FACTORISATIONS {
                    Pivot::Last
                } else if round <= BLOCK_PIVOT_ROUNDS {
                    Pivot::Block
                } else {
                    Pivot::Single
                };
                if self.solve_free_rows(parts, pivot) {
                    break;
                }
            }
            if factorisations >= max_factorisations {
                break;
            }
            let has_freed = self.free_held_rows(parts);
            if !((has_friction && round <= FRICTION_ROUNDS && self.follow_bounds(parts, true))
                || has_freed)
            {
                return true;
            }
        }
        false
    }

    fn factorise(&mut self, Parts { constraints, rows, .. }: &Parts<'_>) {
        let Self { factor, free, free_starts, common_sides, .. } = self;
        let free_rows =
            |constraint: &Constraint| constraint.rows.clone().filter(|&place| rows[place].is_free);
        // The factor stays as it is up to the first constraint whose free rows have changed.
        let is_same = |(constraint, columns): &(&Constraint, &[usize])| {
            free_rows(constraint).eq(free[columns[0]..columns[1]].iter().copied())
        };
        let kept = constraints.iter().zip(free_starts.windows(2)).take_while(is_same).count();
        free.truncate(free_starts.get(kept).copied().unwrap_or(0));
        free_starts.truncate(kept);
        factor.truncate(free.len());

        for (index, constraint) in constraints.iter().enumerate().skip(kept) {
            let start = free.len();
            free_starts.push(start);
            let neighbors = constraint.first_neighbor..index;
            common_sides.clear();
            common_sides.extend(
                neighbors.clone().map(|other| constraint.common_sides(&constraints[other])),
            );
            for place in free_rows(constraint) {
                let row = &rows[place];
                for (other, common) in neighbors.clone().zip(&*common_sides) {
                    for column in free_starts[other]..free_starts[other + 1] {
                        let mut entry = Wide::ZERO;
                        for &(own, theirs, share) in common {
                            entry += dot(&row.jacobian[own], &rows[free[column]].jacobian[theirs])
                                .cap()
                                .times(share);
                        }
                        factor.push_entry(column, entry.cap());
                    }
                }
                for column in start..free.len() {
                    factor.push_entry(column, constraint.response(row, &rows[free[column]]));
                }
                factor.push_diagonal(row.response + row.compliance, row.compliance.half());
                free.push(place);
            }
        }
        free_starts.push(free.len());
        self.values.resize(free.len(), Real::ZERO);
        self.is_factored = true;
    }

    /// Solves the free rows, and tells whether they keep their bounds. If not, it holds some.
    fn solve_free_rows(
        &mut self,
        Parts { constraints, rows, bodies }: &mut Parts<'_>,
        pivot: Pivot,
    ) -> bool {
        let Self { free, free_starts, values, factor, .. } = self;
        let columns = |constraint: usize| free_starts[constraint]..free_starts[constraint + 1];
        for (index, constraint) in constraints.iter().enumerate() {
            for column in columns(index) {
                values[column] = -constraint
                    .residual(&rows[free[column]], bodies)
                    .times(constraint.weight)
                    .cap();
            }
        }
        factor.solve(values);

        let mut is_within = true;
        for (index, constraint) in constraints.iter().enumerate() {
            for column in columns(index) {
                let row = &rows[free[column]];
                let wanted = row.impulse + values[column] * constraint.inverse_weight;
                values[column] = wanted.clamp(-MAX_IMPULSE, MAX_IMPULSE);
                is_within &= row.bounded(values[column]) == values[column];
            }
        }
        match pivot {
            _ if is_within => {
                for (&row, &value) in free.iter().zip(&*values) {
                    rows[row].impulse = value;
                }
            }
            Pivot::Block => {
                for own in (0..constraints.len()).map(columns) {
                    hold_first(rows, &free[own.clone()], &values[own]);
                }
            }
            Pivot::Single => go_to_first_bound(rows, free, values),
            Pivot::Last => hold_all(rows, free),
        }
        for constraint in *constraints {
            constraint.apply(&mut rows[constraint.rows.clone()], bodies);
        }
        self.is_factored = is_within;
        is_within
    }

    /// Frees the held rows that pull the wrong way, and tells whether there were any.
    fn free_held_rows(&mut self, Parts { constraints, rows, bodies }: &mut Parts<'_>) -> bool {
        for constraint in *constraints {
            for row in rows[constraint.rows.clone()].iter_mut().filter(|row| !row.is_free) {
                let residual = constraint.residual(row, bodies);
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
            let rows = &mut rows[constraint.rows.clone()];
            let (mut load, mut previous) = (constraint.bounce_impulse, Real::ZERO);
            for row in rows.iter_mut() {
                let (mut bounds, mut impulse, mut tolerance) =
                    (row.bounds, row.impulse, Real::ZERO);
                if let Some(friction) = row.friction {
                    let limit = (load * friction.coefficient).min(MAX_IMPULSE);
                    if is_lenient {
                        tolerance = limit / FRICTION_LIMIT_PER_TOLERANCE + NEGLIGIBLE_IMPULSE;
                    }
                    let most = if friction.is_second {
                        (limit.times(limit) - previous.times(previous)).sqrt()
                    } else {
                        limit
                    };
                    if !row.is_free && impulse != Real::ZERO && impulse.abs() >= bounds[1] {
                        impulse = most.times_sign_of(impulse);
                    }
                    bounds = [-most, most];
                }
                let impulse = impulse.max(bounds[0]).min(bounds[1]);
                if impulse == row.impulse || (impulse - row.impulse).abs() > tolerance {
                    has_moved |= impulse != row.impulse;
                    (row.bounds, row.impulse) = (bounds, impulse);
                }
                if row.is_free && row.bounds[0] == row.bounds[1] {
                    (row.is_free, self.is_factored) = (false, false);
                }
                previous = row.impulse;
                if row.friction.is_none() {
                    load += row.impulse;
                }
            }
            constraint.apply(rows, bodies);
        }
        has_moved
    }
}

/// Scales this pass's impulses Δ back if they do harm, as they can where the active set has not settled.
///
/// The solve minimises the energy less the work of the biases, whose gradient is the residual r. With r₀
/// from before those impulses, a factor x changes that by x·Δᵀr₀ + x²·Δᵀ(r − r₀)/2.
fn scale_back(parts: &mut Parts<'_>) {
    let after = slope(parts);
    if !after.is_positive() {
        return;
    }
    let Parts { constraints, rows, bodies } = parts;
    for constraint in *constraints {
        constraint.take_back(&mut rows[constraint.rows.clone()], bodies);
    }
    let before = slope(parts);
    let kept = if after + before > Wide::ZERO {
        before.over(before - after).clamp(Real::ZERO, Real::ONE)
    } else {
        Real::ONE
    };
    for constraint in parts.constraints {
        let rows = &mut parts.rows[constraint.rows.clone()];
        for row in rows.iter_mut() {
            row.impulse = row.spent + (row.impulse - row.spent) * kept;
        }
        constraint.apply(rows, parts.bodies);
    }
}

/// Δᵀr, over the mass of the system's bodies.
fn slope(Parts { constraints, rows, bodies }: &Parts<'_>) -> Wide {
    let mut slope = Wide::ZERO;
    for constraint in *constraints {
        for row in rows[constraint.rows.clone()].iter().filter(|row| row.impulse != row.spent) {
            slope += ((row.impulse - row.spent) * constraint.mass_fraction)
                .times(constraint.residual(row, bodies));
        }
    }
    slope
}

/// A round of Gauss-Seidel: one row at a time, which can only take energy out.
fn sweep(Parts { constraints, rows, bodies }: &mut Parts<'_>) {
    for constraint in *constraints {
        for row in &mut rows[constraint.rows.clone()] {
            let change = constraint.residual(row, bodies) / (row.response + row.compliance);
            row.impulse = row.bounded(row.impulse - change.clamp(-MAX_IMPULSE, MAX_IMPULSE));
            constraint.apply(core::slice::from_mut(row), bodies);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::stiffness::Refit;
    use super::super::timing::Timing;
    use super::*;
    use crate::assets::AssetDb;
    use crate::frame::{Body, Frame, Settings};
    use crate::geometry::{BakedShape, Shape};
    use crate::math::FxRng;
    use crate::math::precise::Vector;
    use crate::step::bodies::StepBodies;
    use crate::step::clock::Clock;
    use crate::step::threads::Threads;

    const LINKS: usize = 6;

    /// Equal bars along X, with random speeds.
    fn links(rng: &mut FxRng) -> Vec<BlockBody> {
        let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
        let bar = BakedShape::new(Shape::cuboid(crate::fx3!(0.5, 0.2, 0.2))).unwrap();
        for _ in 0..LINKS {
            frame.spawn(Body::dynamic(bar.clone())).unwrap();
        }
        let (clock, mut bodies) = (Clock::new(&frame.settings()), StepBodies::default());
        bodies.gather(Threads::ONE, &mut frame, &clock, None);
        let mut speed = || Vector::from_fn(|_| Real::from_int(rng.below(201) as i32 - 100) / 100);
        let link = |index| {
            let mut body = BlockBody::new(&frame, &bodies, index, &Timing::new(&clock));
            body.fit_inertia(Refit::NewTick);
            body.speed = [speed(), speed()];
            body
        };
        bodies.indices().map(link).collect()
    }

    /// Hinges about Z between the links, and a floor under their corners. Most of those rows are redundant.
    fn hinges_on_a_floor(bodies: &[BlockBody]) -> (Vec<Constraint>, Vec<Row>) {
        let (mut constraints, mut rows) = (Vec::<Constraint>::new(), Vec::new());
        let mut add = |sides: &[usize], least: Real, wrenches: &[Vec<(usize, [Vector; 2])>]| {
            let mut constraint = Constraint::new(sides, 0, bodies);
            constraint.weigh((bodies[0].mass / 2).sqrt());
            constraint.rows = rows.len()..rows.len() + wrenches.len();
            for wrenches in wrenches {
                let mut row = Row { bounds: [least, MAX_IMPULSE], is_free: true, ..Row::default() };
                constraint.build_row(&mut row, wrenches, bodies);
                rows.push(row);
            }
            constraints.push(constraint);
        };
        let force = |body, lever: Vector, along: Vector| (body, [along, lever.cross(along)]);
        let moment = |body, about: Vector| (body, [Vector::ZERO, about / 5]);
        let end = Vector::X * real!(0.3);
        for body in 0..LINKS {
            let corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(x, z)| {
                let corner = Vector::X * x / 4 + (Vector::Z * z - Vector::Y) / 10;
                alloc::vec![force(body, corner, Vector::Y)]
            });
            add(&[body], Real::ZERO, &corners);
            if let Some(last) = body.checked_sub(1) {
                let pins = [Vector::X, Vector::Y, Vector::Z]
                    .map(|axis| alloc::vec![force(last, end, axis), force(body, -end, -axis)]);
                let bends = [Vector::X, Vector::Y]
                    .map(|axis| alloc::vec![moment(last, axis), moment(body, -axis)]);
                add(&[last, body], -MAX_IMPULSE, &[&pins[..], &bends[..]].concat());
            }
        }
        (constraints, rows)
    }

    #[test]
    fn redundant_rows_settle_without_cycling() {
        for seed in 0..300 {
            let mut bodies = links(&mut FxRng::new(seed));
            let (constraints, mut rows) = hinges_on_a_floor(&bodies);
            let mut system = System { rows: 0..rows.len(), ..System::default() };
            let mut parts =
                Parts { constraints: &constraints, rows: &mut rows, bodies: &mut bodies };
            assert!(system.find_active_set(&mut parts), "seed {seed}");
            // No hinge opens, no corner sinks, and the floor pushes only on corners that stay on it.
            for constraint in &constraints {
                for row in &rows[constraint.rows.clone()] {
                    let speed = constraint.speed(row, &bodies);
                    let may_part = row.impulse == row.bounds[0];
                    assert_eq!(row.bounded(row.impulse), row.impulse, "seed {seed}");
                    assert!(speed > real!(-0.0001), "seed {seed}: {speed:?}");
                    assert!(speed < real!(0.0001) || may_part, "seed {seed}: {speed:?}");
                }
            }
        }
    }
}

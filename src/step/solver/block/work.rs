//! Weighs a change of a system's impulses by the work that it does. Work is over the system's mass, and
//! is taken from relative speeds, so that it is the same on a moving platform.

use alloc::vec::Vec;

use super::body::BlockBody;
use super::constraint::{Constraint, Row};
use super::system::Parts;
use crate::math::precise::{Real, Wide};

/// Each row's applied impulse and its J·v, at one moment.
#[derive(Default)]
pub struct Moment {
    rows: Vec<(Real, Real)>,
}

/// What has happened to a system since a [`Moment`]: its impulses have changed by Δ.
#[derive(Clone, Copy)]
pub struct Change {
    /// Δᵀ·J·v, with the speeds before and after.
    before: Wide,
    after: Wide,
}

impl Moment {
    pub fn note(&mut self, constraints: &[Constraint], rows: &[Row], bodies: &[BlockBody]) {
        self.rows.resize(rows.len(), Default::default());
        for constraint in constraints {
            for place in constraint.rows.clone() {
                self.rows[place] = (rows[place].applied, constraint.speed(&rows[place], bodies));
            }
        }
    }

    pub fn change(&self, Parts { constraints, rows, bodies }: &Parts<'_>) -> Change {
        let mut change = Change { before: Wide::ZERO, after: Wide::ZERO };
        for constraint in *constraints {
            for place in constraint.rows.clone() {
                let (row, (impulse, speed)) = (&rows[place], self.rows[place]);
                if row.applied != impulse {
                    let weighted = (row.applied - impulse) * constraint.mass_fraction;
                    change.before += weighted.times(speed);
                    change.after += weighted.times(constraint.speed(row, bodies));
                }
            }
        }
        change
    }

    /// Takes back all but a `part` of the change.
    pub fn keep(&self, part: Real, Parts { constraints, rows, bodies }: &mut Parts<'_>) {
        for constraint in *constraints {
            for place in constraint.rows.clone() {
                let (impulse, _) = self.rows[place];
                rows[place].impulse = impulse + (rows[place].applied - impulse) * part;
            }
            constraint.apply(&mut rows[constraint.rows.clone()], bodies);
        }
    }
}

impl Change {
    /// Twice the kinetic energy that it has added.
    pub fn double_gain(self) -> Wide {
        self.before + self.after
    }

    /// Twice the kinetic energy of the change of speeds alone. By Carnot's theorem, an inelastic impact
    /// loses at least that.
    pub fn double_size(self) -> Wide {
        (self.after - self.before).max(Wide::ZERO)
    }

    /// The part of the change that leaves the least kinetic energy.
    pub fn calmest_part(self) -> Real {
        if self.before < Wide::ZERO && self.after > self.before {
            self.before.over(self.before - self.after).min(Real::ONE)
        } else {
            Real::ZERO
        }
    }
}

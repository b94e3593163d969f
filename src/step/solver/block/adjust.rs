//! Adjustments: a system that has been solved is solved again, with more bias.
//!
//! Near a singular pose, or where constraints contradict each other, a small bias takes huge speeds. So
//! an adjustment is scaled down until no body's speeds change by much more than it asked for.

use alloc::vec::Vec;

use super::system::{Parts, System};
use crate::frame::MAX_SPEED;
use crate::math::precise::{Real, Vector};
use crate::step::tuning::{CORRECTION_SLACK, MAX_ADJUSTMENT_TURN, MIN_ADJUSTMENT};

#[derive(Clone, Copy)]
pub enum Purpose {
    Arcs,
    Correction,
}

#[derive(Default)]
pub struct Adjuster {
    impulses: Vec<Real>,
    speeds: Vec<[Vector; 2]>,
}

impl Adjuster {
    /// Adds each row's `adjustment` to its bias, and solves. `rate` is 1/h.
    pub fn adjust(
        &mut self,
        system: &mut System,
        parts: &mut Parts<'_>,
        purpose: Purpose,
        rate: i32,
    ) {
        let rows = &mut parts.rows[system.rows.clone()];
        let greatest = rows.iter().map(|row| row.adjustment.abs()).max().unwrap_or_default();
        if greatest < MIN_ADJUSTMENT {
            return;
        }
        let most_speed = match purpose {
            Purpose::Arcs => {
                rows.iter().map(|row| row.adjustment.abs().min(MAX_SPEED)).sum::<Real>() * 2
            }
            Purpose::Correction => greatest * 2 + CORRECTION_SLACK,
        };
        self.impulses.clear();
        for row in rows {
            self.impulses.push(row.impulse);
            row.bias += row.adjustment;
        }
        let sides = || parts.constraints.iter().flat_map(|constraint| constraint.sides());
        self.speeds.clear();
        self.speeds.extend(sides().map(|side| parts.bodies[side.body].speed));
        let constraints = parts.constraints;
        system.solve(parts);

        let (mut speed, mut spin) = (Real::ZERO, Real::ZERO);
        for (side, before) in
            constraints.iter().flat_map(|constraint| constraint.sides()).zip(&self.speeds)
        {
            let body = &parts.bodies[side.body];
            let changes = [0, 1].map(|part| (body.speed[part] - before[part]).abs());
            speed = speed.max(changes[0].max(changes[1]).max_element());
            spin = spin.max(changes[1].capped_scale(body.spin.inverse_radii).max_element());
        }
        let most_spin = MAX_ADJUSTMENT_TURN * rate;
        if speed <= most_speed && spin <= most_spin {
            return;
        }
        let kept = (most_speed / speed).min(most_spin / spin);
        for (row, before) in parts.rows[system.rows.clone()].iter_mut().zip(&mut self.impulses) {
            let wanted = row.impulse;
            row.impulse = *before + (wanted - *before) * kept;
            row.bias -= row.adjustment * (Real::ONE - kept);
            *before = wanted;
        }
        for constraint in constraints {
            constraint.apply(&mut parts.rows[constraint.rows.clone()], parts.bodies);
        }
        if let Purpose::Correction = purpose {
            // Its impulses are dropped anyway, and serve only to tell how taut the joints are.
            for (row, &wanted) in parts.rows[system.rows.clone()].iter_mut().zip(&self.impulses) {
                row.impulse = wanted;
            }
        }
    }
}

//! What a joint bears: the stiffness that it gives its bodies, its result, and its breaking.

use super::state::{Joint, LinearAxes};
use crate::frame::{JointImpulses, JointReaction};
use crate::math::precise::{Real, Vector, real};
use crate::step::solver::block::body::BlockBody;
use crate::step::solver::block::constraint::{Constraint, ImpulseSum, MAX_IMPULSE, Row};
use crate::step::solver::block::timing::Timing;
use crate::step::solver::joint_rows::{JointResult, in_newtons};
use crate::step::tuning::{BEARABLE_ROD_STIFFNESS, MIN_ROD_LENGTH};

/// Keeps the compliance across a rod above zero.
const MAX_ROD_STIFFNESS: Real = real!(1000000);

impl Joint {
    /// Takes the present impulses as the joint's stress.
    pub fn note_stress(&mut self, rows: &[Row]) {
        let [force, torque] = self.load(rows);
        self.stress = [force.length_bound(), torque.length_bound()];
    }

    /// Adds h²·(force × lever + torque) to each body's geometric stiffness.
    pub fn add_stiffness(
        &self,
        constraint: &Constraint,
        bodies: &mut [BlockBody],
        timing: &Timing,
    ) {
        let (force, torque) = (self.stress[0] * timing.time, self.stress[1] * timing.time);
        let is_excessive =
            self.rod_stiffness(timing) > (self.rod_damping + BEARABLE_ROD_STIFFNESS) * 2;
        for (index, lever) in constraint.bodies.into_iter().zip(self.levers) {
            let (body, lever) = (&mut bodies[index], lever.length_bound());
            body.stiffness.add((force.times(lever).cap() + torque).times(constraint.mass), lever);
            body.stiffness.is_excessive |= is_excessive;
            body.has_direct_joint |= self.is_direct;
        }
    }

    /// A taut rod draws its ends into line like a spring too, of stiffness force / length. This is as much
    /// of that as the bodies cannot bear, as k·h²/m.
    pub(super) fn rod_stiffness(&self, timing: &Timing) -> Real {
        if self.linear_axes != LinearAxes::Line || !self.is_direct {
            return Real::ZERO;
        }
        let stiffness = self.stress[0] * timing.time / self.span.max(MIN_ROD_LENGTH);
        (stiffness - BEARABLE_ROD_STIFFNESS).clamp(Real::ZERO, MAX_ROD_STIFFNESS)
    }

    /// This sub-step's linear and angular impulse on the second body, over the constraint's mass.
    #[inline(always)]
    fn load(&self, rows: &[Row]) -> [Vector; 2] {
        let (mut force, mut torque) = (Vector::ZERO, Vector::ZERO);
        for (joint_row, row) in self.rows.iter().zip(rows) {
            if row.impulse == Real::ZERO {
                continue;
            }
            if joint_row.is_angular() {
                torque += joint_row.direction * row.impulse;
            } else if self.linear_axes == LinearAxes::World {
                force += Vector::from_fn(|axis| {
                    if axis == joint_row.coordinate { row.impulse } else { Real::ZERO }
                });
            } else {
                force += joint_row.direction * row.impulse;
            }
        }
        let limit = |impulse: Real| impulse.clamp(-MAX_IMPULSE, MAX_IMPULSE);
        [force.map(limit), torque.map(|part| limit(part.times(self.length).cap()))]
    }

    /// Adds up this sub-step's load. A joint that breaks takes back what was too much, and tells so.
    pub fn add_load(
        &mut self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &mut [BlockBody],
        timing: &Timing,
    ) -> bool {
        if self.is_broken {
            return false;
        }
        let loads = self.load(rows);
        self.totals = [self.totals[0] + loads[0], self.totals[1] + loads[1]];
        // The part of this sub-step's force or torque that lies beyond the threshold.
        let excess = |part: usize| {
            let threshold = self.thresholds[part]?;
            let size = |load: Vector| in_newtons(load, constraint.mass, timing.tick_rate).length();
            let over = size(self.totals[part]) - threshold;
            (over > 0)
                .then(|| Real::ratio(over.to_bits().into(), size(loads[part]).to_bits().into()))
        };
        let Some(excess) = excess(0).max(excess(1)) else { return false };

        let mut sum = ImpulseSum::default();
        for row in rows {
            sum.set(row, row.impulse * (Real::ONE - excess.min(Real::ONE)));
            row.bounds = [row.impulse; 2];
        }
        constraint.apply(&sum, bodies);
        // Had the joint held, each later sub-step would have added as much again.
        for (total, load) in self.totals.iter_mut().zip(loads) {
            *total += load * timing.sub_steps_left;
        }
        self.is_broken = true;
        true
    }

    /// Whether a motor of the joint moves its bodies.
    pub fn is_driving(&self, rows: &[Row], timing: &Timing) -> bool {
        self.rows
            .iter()
            .zip(rows)
            .any(|(joint_row, row)| joint_row.is_driving(row, self.units(joint_row, timing)))
    }

    pub fn result(&self, constraint: &Constraint, rows: &[Row], timing: &Timing) -> JointResult {
        let mut impulses =
            JointImpulses { mass: constraint.mass, stress: self.stress, ..JointImpulses::NONE };
        for (joint_row, mut row) in self.rows.iter().zip(rows.iter().copied()) {
            if joint_row.is_angular() {
                row.rescale(self.length);
            }
            *joint_row.stored_impulse(&mut impulses) = row.impulse;
        }
        let [force, torque] =
            self.totals.map(|total| in_newtons(total, constraint.mass, timing.tick_rate));
        let twist = if self.counts_turns { self.twist } else { Real::ZERO };
        JointResult {
            id: self.id,
            reaction: JointReaction { twist, force, torque },
            impulses,
            is_broken: self.is_broken,
        }
    }
}

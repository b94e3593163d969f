//! What a joint bears: the stiffness that it gives its bodies, its result, and its breaking.

use super::state::Joint;
use crate::frame::JointImpulses;
use crate::math::precise::{Real, Vector};
use crate::step::clock::Clock;
use crate::step::solver::block::body::BlockBody;
use crate::step::solver::block::constraint::{Constraint, MAX_IMPULSE, Row};
use crate::step::solver::block::timing::Timing;
use crate::step::solver::joint_rows::JointResult;
use crate::step::tuning::BEARABLE_ROD_STIFFNESS;

impl Joint {
    /// Takes the present impulses as the joint's stress.
    pub fn note_stress(&mut self, rows: &[Row]) {
        let impulses = self.impulses(rows);
        self.stress =
            [0, 1].map(|part| impulses[part].length_bound().max(self.correction_stress[part]));
    }

    /// Takes the present impulses as those of a correction.
    pub fn note_correction(&mut self, rows: &[Row]) {
        self.correction_stress = self.impulses(rows).map(Vector::length_bound);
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
        for (index, lever) in self.frames.bodies.into_iter().zip(self.levers) {
            let (body, lever) = (&mut bodies[index], lever.length_bound());
            // What does not yield may be shared with other islands, and must stay as it is.
            if !body.yields() {
                continue;
            }
            body.stiffness.add((force.times(lever).cap() + torque).times(constraint.mass), lever);
            body.stiffness.is_excessive |= is_excessive;
        }
    }

    /// This sub-step's linear and angular impulse on the second body, over the constraint's mass.
    #[inline(always)]
    fn impulses(&self, rows: &[Row]) -> [Vector; 2] {
        let mut impulses = [Vector::ZERO; 2];
        for (measured, row) in
            self.rows.iter().zip(rows).filter(|(_, row)| row.impulse != Real::ZERO)
        {
            let impulse = within_range(row.impulse.times(measured.length).cap());
            impulses[usize::from(measured.row.coordinate.is_angular())] +=
                measured.direction * impulse;
        }
        let sign = self.gear.as_ref().map_or(1, |gear| gear.sign);
        impulses.map(|impulse| impulse.map(within_range) * sign)
    }

    /// Adds up this sub-step's load. A joint that breaks takes back what was too much, and tells so.
    pub fn add_load(
        &mut self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &mut [BlockBody],
        (tick_rate, sub_steps_left): (i32, i32),
    ) -> bool {
        if self.load.is_broken {
            return false;
        }
        let impulses = self.impulses(rows);
        let Some(excess) = self.load.add(impulses, constraint.mass, tick_rate, sub_steps_left)
        else {
            return false;
        };
        for row in rows.iter_mut() {
            row.impulse = row.impulse * (Real::ONE - excess);
            row.bounds = [row.impulse; 2];
        }
        constraint.apply(rows, bodies);
        true
    }

    /// Whether a motor of the joint moves its bodies.
    pub fn is_driving(&self, rows: &[Row]) -> bool {
        self.rows.iter().zip(rows).any(|(measured, row)| measured.is_driving(row))
    }

    pub fn result(&self, constraint: &Constraint, rows: &[Row], clock: &Clock) -> JointResult {
        let stored = |impulse: Real| within_range(impulse.times(clock.stored_sub_steps()).cap());
        let (angles, twist) = match &self.gear {
            Some(gear) => (gear.phase.unwrap_or_default(), Real::ZERO),
            None => (self.frames.gauge.last, self.frames.gauge.counted_twist()),
        };
        let mut impulses = JointImpulses {
            mass: constraint.mass,
            stress: self.stress.map(stored),
            angles,
            solved_by: self.solved_by,
            ..JointImpulses::NONE
        };
        for (measured, row) in self.rows.iter().zip(rows) {
            let impulse = stored(row.impulse.times(measured.length).cap());
            impulses.set(measured.row.coordinate.0, measured.row.slot(), impulse);
        }
        let reaction = self.load.reaction(twist, constraint.mass, clock.tick_rate);
        JointResult { id: self.id, reaction, impulses, is_broken: self.load.is_broken }
    }
}

fn within_range(impulse: Real) -> Real {
    impulse.clamp(-MAX_IMPULSE, MAX_IMPULSE)
}

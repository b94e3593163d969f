//! The speeds that a joint's rows are to have in each pass.

use super::state::Joint;
use crate::math::precise::Real;
use crate::step::solver::block::body::BlockBody;
use crate::step::solver::block::constraint::{Constraint, Row, Side};
use crate::step::solver::block::timing::{Pass, Timing};

impl Joint {
    pub fn aim(&self, rows: &mut [Row], timing: &Timing, pass: Pass) {
        for (measured, row) in self.rows.iter().zip(rows) {
            match pass {
                Pass::Push if self.load.is_broken => (row.impulse, row.bounds) = Default::default(),
                Pass::Push => measured.aim_push(row, timing),
                Pass::Relax => measured.aim_relax(row, timing),
            }
        }
    }

    /// Asks for what the coordinates will gain beyond J·v·h on the way to the bodies' next poses, since
    /// paths are arcs. That is the centripetal part of the joint's force. Were it undone as an error, a
    /// pendulum would lose its swing.
    pub fn aim_arcs(
        &self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &[BlockBody],
        timing: &Timing,
    ) {
        let next = self.frames.measure(bodies, |body| &body.next_pose);
        let turn_of =
            |side: &Side| bodies[side.body].angular_velocity().length_bound() * timing.time;
        let turn = constraint.sides().iter().map(turn_of).sum::<Real>().min(Real::ONE);
        for (measured, row) in self.rows.iter().zip(rows).filter(|(measured, _)| measured.holds()) {
            let value = match &self.gear {
                Some(gear) => gear.next_error(&next, bodies),
                None => next.value(measured.row.coordinate),
            };
            let (change, speed) = (value - measured.value, constraint.speed(row, bodies));
            let mut arc = measured.speed_over(change, timing) - speed;
            if measured.row.coordinate.is_angular() {
                // More than the square of the turn comes from a pole of the angles, and is no arc.
                let most = measured.speed_over(turn * turn, timing);
                arc = (measured.speed_over(change.turned_towards(Real::ZERO), timing) - speed)
                    .clamp(-most, most);
            }
            let followed = row.bias - measured.holding_bias(timing);
            row.adjustment = arc - followed;
        }
    }

    /// Asks for a part of each error to be undone.
    pub fn aim_correction(&self, rows: &mut [Row], timing: &Timing) {
        for (measured, row) in self.rows.iter().zip(rows) {
            row.adjustment = measured.correction(timing);
        }
    }
}

//! The speeds that a joint's rows are to have in each pass.

use super::state::{Joint, LinearAxes};
use crate::frame::Limiter;
use crate::math::precise::{Real, Vector};
use crate::step::solver::block::body::BlockBody;
use crate::step::solver::block::constraint::{Constraint, Row};
use crate::step::solver::block::timing::{Pass, Timing};
use crate::step::tuning::{
    DRAWN_OUT_MARGIN, JOINT_CORRECTION_SPEED, JOINT_IMPULSE_SCALE, MAX_FORESEEN_TURN,
};

impl Joint {
    /// Aims the rows at the next positions.
    pub fn aim_push(
        &self,
        constraint: &Constraint,
        rows: &mut [Row],
        bodies: &[BlockBody],
        timing: &Timing,
        pass: Pass,
    ) {
        if self.is_broken {
            for row in rows {
                row.impulse = Real::ZERO;
                row.bounds = [Real::ZERO; 2];
            }
            return;
        }
        // Bodies that circle each other fast need a fast correction to stay on their circle.
        let allowance = constraint.speeds(bodies)[0].length_bound().half();
        let mut is_drawn_out = false;
        for (index, joint_row) in self.rows.iter().enumerate() {
            let units = self.units(joint_row, timing);
            joint_row.aim_push(&mut rows[index], units, allowance);
            rows[index].is_soft = rows[index].holds && !self.is_direct;
            if rows[index].is_soft && rows[index].bias.abs() > JOINT_CORRECTION_SPEED {
                // What only makes up for the softness is not limited, or a loaded joint would give way and snap back.
                let load = constraint.effect_on(&rows[index], rows, bodies).abs();
                let let_go = load * JOINT_IMPULSE_SCALE / (DRAWN_OUT_MARGIN - JOINT_IMPULSE_SCALE);
                joint_row.aim_push(&mut rows[index], units, allowance + let_go);
                is_drawn_out = true;
            }
        }
        if is_drawn_out {
            return;
        }
        let arc_velocity = self.arc_velocity(constraint, bodies, timing, pass);
        for (joint_row, row) in self.rows.iter().zip(rows) {
            if row.holds && !joint_row.is_angular() {
                row.bias += joint_row.direction.dot(arc_velocity);
            }
        }
    }

    /// The mean velocity at which the anchors will part within this sub-step, because their paths are
    /// arcs. Left to the bias, that error would brake a short pendulum. It would build up along a
    /// whipping chain, and throw its load once it is taut.
    fn arc_velocity(
        &self,
        constraint: &Constraint,
        bodies: &[BlockBody],
        timing: &Timing,
        pass: Pass,
    ) -> Vector {
        let [a, b] = constraint.sides(bodies);
        let within = |vector: Vector, limit: Real| Limiter::default().clamp(vector, limit);
        let turns = [a, b].map(|body| within(body.angular_velocity() * timing.time, Real::ONE));
        if !self.is_direct && turns.iter().any(|turn| turn.is_longer_than(MAX_FORESEEN_TURN)) {
            return Vector::ZERO;
        }
        // A lever r turned by θ is r + θ×r + θ×(θ×r)/2 + θ×(θ×(θ×r))/6. The row itself has the term θ×r,
        // and the last counts once θ is well known.
        let ways = [0, 1].map(|side| turns[side].cross(self.levers[side]));
        let [first, second] = [0, 1].map(|side| {
            let term = turns[side].cross(ways[side]);
            if pass == Pass::Refine { term + turns[side].cross(term) / 3 } else { term }
        });
        let twice_the_way = match (self.linear_axes, self.rows.first()) {
            (LinearAxes::World, _) => second - first,
            (LinearAxes::Line, Some(row)) => {
                // A way s across a line of length d lengthens it by s²/2d.
                let way = (b.speed[0] - a.speed[0]) * timing.time + ways[1] - ways[0];
                let across = within(way, row.value).reject_from(row.direction);
                second - first + row.direction * (across.length_squared() / row.value)
            }
            (LinearAxes::Line, None) | (LinearAxes::FirstBody, _) => Vector::ZERO,
        };
        within(twice_the_way, Real::ONE) * timing.rate / 2
    }

    pub fn aim_relax(&self, rows: &mut [Row], timing: &Timing) {
        for (joint_row, row) in self.rows.iter().zip(rows) {
            joint_row.aim_relax(row, self.units(joint_row, timing));
        }
    }
}

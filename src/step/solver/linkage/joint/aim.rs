//! The speeds that a joint's rows are to have in each pass.

use super::{Joint, Style};
use crate::frame::Limiter;
use crate::math::precise::{Real, Vector, real};
use crate::step::solver::linkage::duty::{CORRECTION, Term};
use crate::step::solver::linkage::link::{Link, Row};
use crate::step::solver::linkage::member::Member;
use crate::step::solver::linkage::{LEAK, Pace, Pass};

/// In radians a sub-step. Beyond it the iterative solver leaves arcs to the recovery, which damps a whip.
const CALM_TURN: Real = real!(0.1);

impl Joint {
    /// Aims the rows at the next positions.
    pub fn aim_push(
        &self,
        link: &Link,
        terms: &[Term],
        rows: &mut [Row],
        members: &[Member],
        pace: &Pace,
        pass: Pass,
    ) {
        if self.is_broken {
            return rows.iter_mut().for_each(|row| (row.impulse, row.bounds) = Default::default());
        }
        // Bodies that circle each other fast need a fast correction to stay on their circle.
        let allowance = link.speeds(members)[0].length_bound().half();
        let mut is_drawn_out = false;
        for (index, term) in terms.iter().enumerate() {
            let units = self.units(term, pace);
            let holds = term.aim_push(&mut rows[index], units, allowance);
            rows[index].holds = holds;
            rows[index].leaks = holds && !self.is_direct;
            if rows[index].leaks && rows[index].bias.abs() > CORRECTION {
                // What only makes up for the leak is not limited, or a loaded joint would give way and snap back.
                let leak =
                    link.effect_on(&rows[index], rows, members).abs() * LEAK / (real!(0.9) - LEAK);
                term.aim_push(&mut rows[index], units, allowance + leak);
                is_drawn_out = true;
            }
        }
        if !is_drawn_out {
            let bend = self.bend(link, terms, members, pace, pass);
            for (term, row) in
                terms.iter().zip(rows).filter(|(term, row)| row.holds && !term.is_angular())
            {
                row.bias += term.heading.dot(bend);
            }
        }
    }

    /// The mean velocity at which the anchors will part within this sub-step, because their paths are
    /// arcs. Left to the recovery, that error would brake a short pendulum. It would build up along a
    /// whipping chain, and throw its load once it is taut.
    fn bend(
        &self,
        link: &Link,
        terms: &[Term],
        members: &[Member],
        pace: &Pace,
        pass: Pass,
    ) -> Vector {
        let ([a, b], within) = (link.sides(members), |vector: Vector, limit: Real| {
            Limiter::default().clamp(vector, limit)
        });
        let turns = [a, b].map(|member| within(member.angular_velocity() * pace.time, Real::ONE));
        if !self.is_direct && turns.iter().any(|turn| turn.is_longer_than(CALM_TURN)) {
            return Vector::ZERO;
        }
        let ways = [0, 1].map(|side| turns[side].cross(self.levers[side]));
        // Twice the second term of a rotation's series, θ×(θ×r). The third counts once θ is well known.
        let [first, second] = [0, 1].map(|side| {
            let term = turns[side].cross(ways[side]);
            if pass == Pass::Refine { term + turns[side].cross(term) / 3 } else { term }
        });
        let inward = second - first;
        let twice = match (self.style, terms.first()) {
            (Style::Point, _) => inward,
            (Style::Distance, Some(term)) => {
                let across =
                    within((b.speed[0] - a.speed[0]) * pace.time + ways[1] - ways[0], term.value)
                        .reject_from(term.heading);
                inward + term.heading * (across.length_squared() / term.value)
            }
            _ => Vector::ZERO,
        };
        within(twice, Real::ONE) * pace.rate / 2
    }

    pub fn aim_relax(&self, terms: &[Term], rows: &mut [Row], pace: &Pace) {
        terms.iter().zip(rows).for_each(|(term, row)| term.aim_relax(row, self.units(term, pace)));
    }
}

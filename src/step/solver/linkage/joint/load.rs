//! What a joint bears: the strain on its members, its report, and its breaking.

use super::{Joint, Style};
use crate::frame::JointId;
use crate::frame::{JointImpulses, JointReaction};
use crate::math::FxVec3;
use crate::math::precise::{Real, Vector, real};
use crate::step::solver::linkage::Pace;
use crate::step::solver::linkage::duty::Term;
use crate::step::solver::linkage::link::{Link, MAX_IMPULSE, Push, Row};
use crate::step::solver::linkage::member::Member;

const BEARABLE_SWAY: Real = real!(0.25);

/// What a tick has made of a joint.
pub(in crate::step) struct Report {
    pub id: JointId,
    pub reading: JointReaction,
    pub effort: JointImpulses,
    pub is_broken: bool,
}

impl Joint {
    /// Takes its present impulses as what strains its members.
    pub fn note_stress(&mut self, terms: &[Term], rows: &[Row]) {
        let [force, torque] = self.load(terms, rows);
        self.stress = [force.length_bound(), torque.length_bound()];
    }

    pub fn strain(&self, link: &Link, members: &mut [Member], pace: &Pace) {
        let (force, torque) = (self.stress[0] * pace.time, self.stress[1] * pace.time);
        for side in 0..2 {
            let (member, lever) =
                (&mut members[link.members[side]], self.levers[side].length_bound());
            member.strain.add((force.times(lever).cap() + torque).times(link.mass), lever);
            member.strain.is_excessive |= self.sway(pace) > (self.met_sway + BEARABLE_SWAY) * 2;
            member.has_direct_joint |= self.is_direct;
        }
    }

    /// A taut rod draws its ends into line like a spring too, of stiffness force / length. This is h²
    /// times as much of that as the bodies cannot bear, over the link's mass.
    pub(super) fn sway(&self, pace: &Pace) -> Real {
        if self.style != Style::Distance || !self.is_direct {
            return Real::ZERO;
        }
        (self.stress[0] * pace.time / self.span.max(real!(0.01)) - BEARABLE_SWAY)
            .clamp(Real::ZERO, real!(1000000))
    }

    /// This sub-step's linear and angular impulse on the second body, over the link's mass.
    #[inline(always)]
    fn load(&self, terms: &[Term], rows: &[Row]) -> [Vector; 2] {
        let (mut force, mut torque) = (Vector::ZERO, Vector::ZERO);
        for (term, row) in terms.iter().zip(rows).filter(|(_, row)| row.impulse != Real::ZERO) {
            if term.is_angular() {
                torque += term.heading * row.impulse;
            } else if self.style == Style::Point {
                force +=
                    Vector::from_fn(
                        |axis| if axis == term.coordinate { row.impulse } else { Real::ZERO },
                    );
            } else {
                force += term.heading * row.impulse;
            }
        }
        let limit = |impulse: Real| impulse.clamp(-MAX_IMPULSE, MAX_IMPULSE);
        [force.map(limit), torque.map(|part| limit(part.times(self.length).cap()))]
    }

    /// Adds up this sub-step's load. A joint that breaks takes back what was too much, and tells so.
    pub fn bear(
        &mut self,
        link: &Link,
        terms: &[Term],
        rows: &mut [Row],
        members: &mut [Member],
        pace: &Pace,
    ) -> bool {
        if self.is_broken {
            return false;
        }
        let loads = self.load(terms, rows);
        self.totals = [self.totals[0] + loads[0], self.totals[1] + loads[1]];
        if self.thresholds == [None; 2] {
            return false;
        }
        let excess = |part: usize| {
            let size = |load: Vector| in_newtons(load, link.mass, pace.tick_rate).length();
            let over = size(self.totals[part]) - self.thresholds[part]?;
            (over > 0).then(|| {
                Real::ratio(over.to_bits().into(), size(loads[part]).to_bits().into())
                    .min(Real::ONE)
            })
        };
        let Some(excess) = excess(0).max(excess(1)) else { return false };
        let mut push = Push::default();
        for row in rows {
            push.set(row, row.impulse * (Real::ONE - excess));
            row.bounds = [row.impulse; 2];
        }
        link.apply(&push, members);
        // Had it held, the rest of the tick would have added as much again.
        self.totals = [0, 1].map(|part| self.totals[part] + loads[part] * pace.sub_steps_left);
        self.is_broken = true;
        true
    }

    pub fn report(&self, link: &Link, terms: &[Term], rows: &[Row], pace: &Pace) -> Report {
        let mut effort =
            JointImpulses { mass: link.mass, stress: self.stress, ..JointImpulses::default() };
        for (term, mut row) in terms.iter().zip(rows.iter().copied()) {
            if term.is_angular() {
                row.rescale(self.length);
            }
            *term.place(&mut effort) = row.impulse;
        }
        let ([force, torque], twist) = (
            self.totals.map(|total| in_newtons(total, link.mass, pace.tick_rate)),
            if self.counts_turns { self.twist } else { Real::ZERO },
        );
        Report {
            id: self.id,
            reading: JointReaction { twist, force, torque },
            effort,
            is_broken: self.is_broken,
        }
    }
}

/// The mean force over a tick, from its impulses over a mass.
pub(in crate::step::solver) fn in_newtons(load: Vector, mass: Real, tick_rate: i32) -> FxVec3 {
    let component = |impulse: Real| (impulse.times(mass) * tick_rate).to_fx();
    FxVec3::new(component(load.x), component(load.y), component(load.z))
}

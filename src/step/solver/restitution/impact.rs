//! The impulses of points that strike at the same moment, by Poisson's law: find those that stop them
//! all, and apply e times as much again.
//!
//! Only points that approach take part. Those that merely touch strike in a later round, if these set
//! them going. That keeps a break symmetrical and a cradle working, as the generalised reflections of
//! Smith and others do ("Reflections on Simultaneous Impact", 2012).

use alloc::vec::Vec;

use crate::frame::JointImpulses;
use crate::math::precise::{Real, Vector, Wide};
use crate::step::tuning::BOUNCE_ROUNDS;

#[derive(Clone, Copy)]
pub struct ImpactPoint {
    pub bodies: [usize; 2],
    /// For each body, the linear and the spin part.
    pub jacobian: [[Vector; 2]; 2],
    pub shares: [Real; 2],
    /// The reduced mass, which is the unit of the impulse.
    pub unit: Real,
    pub approach: Real,
    pub restitution: Real,
}

impl ImpactPoint {
    /// The change of one body's speeds from an impulse.
    pub fn effect(&self, side: usize, impulse: Real) -> [Vector; 2] {
        self.jacobian[side].map(|part| part * (impulse * self.shares[side]))
    }

    /// J·v.
    fn speed(&self, speeds: [[Vector; 2]; 2]) -> Real {
        let parts = self.jacobian.as_flattened().iter().zip(speeds.as_flattened());
        parts.map(|(part, &speed)| part.wide_dot(speed)).sum::<Wide>().cap()
    }
}

/// A point, as it is being solved.
struct Unknown {
    /// 1 / (J·M⁻¹·Jᵀ).
    mass: Real,
    /// The unit over the greatest of all.
    weight: Real,
    impulse: Real,
}

#[derive(Default)]
pub struct Impact {
    pub points: Vec<ImpactPoint>,
    unknowns: Vec<Unknown>,
    /// What the impulses do to each body's speeds.
    changes: Vec<[Vector; 2]>,
}

impl Impact {
    /// The impulse of each point.
    pub fn resolve(&mut self) -> impl Iterator<Item = Real> {
        let greatest_unit = self.points.iter().map(|point| point.unit).max().unwrap_or_default();
        self.unknowns.clear();
        for point in &self.points {
            let response = point.speed([0, 1].map(|side| point.effect(side, Real::ONE)));
            let mass = if response.is_positive() { Real::ONE / response } else { Real::ZERO };
            // Each point starts as if it were alone. Scaled, that is the answer to a square landing.
            let impulse = bounded(mass.times(point.approach).cap());
            self.unknowns.push(Unknown { mass, weight: point.unit / greatest_unit, impulse });
        }
        if self.points.len() > 1 {
            self.scale_by(|best| best);
            self.iterate();
            self.scale_by(|best| best);
        }
        for (point, unknown) in self.points.iter().zip(&mut self.unknowns) {
            unknown.impulse += unknown.impulse * point.restitution;
        }
        if self.points.len() > 1 {
            // Unequal restitutions could add energy, and twice the best scale adds none.
            self.scale_by(|best| best.min(Real::ONE.half()) * 2);
        }
        self.unknowns.iter().map(|unknown| unknown.impulse)
    }

    /// Gauss-Seidel, towards the impulses that stop all points.
    fn iterate(&mut self) {
        self.sum_changes();
        for _ in 0..BOUNCE_ROUNDS {
            let mut has_changed = false;
            for (point, unknown) in self.points.iter().zip(&mut self.unknowns) {
                let left =
                    point.approach - point.speed(point.bodies.map(|body| self.changes[body]));
                let impulse = bounded(unknown.impulse + unknown.mass.times(left).cap());
                add_effect(&mut self.changes, point, impulse - unknown.impulse);
                has_changed |= impulse != unknown.impulse;
                unknown.impulse = impulse;
            }
            if !has_changed {
                break;
            }
        }
    }

    /// Scales all impulses by a function of the factor that would take out the most energy. With a
    /// factor x, the energy changes by x²·λᵀAλ/2 − x·λᵀa.
    fn scale_by(&mut self, choose: impl Fn(Real) -> Real) {
        self.sum_changes();
        let (mut slope, mut curvature) = (Wide::ZERO, Wide::ZERO);
        for (point, unknown) in self.points.iter().zip(&self.unknowns) {
            let weighted = unknown.impulse * unknown.weight;
            slope += weighted.times(point.approach);
            curvature += weighted.times(point.speed(point.bodies.map(|body| self.changes[body])));
        }
        let factor = choose(slope.over(curvature).max(Real::ZERO));
        for unknown in &mut self.unknowns {
            unknown.impulse = bounded(unknown.impulse.times(factor).cap());
        }
    }

    fn sum_changes(&mut self) {
        for body in self.points.iter().flat_map(|point| point.bodies) {
            if self.changes.len() <= body {
                self.changes.resize(body + 1, [Vector::ZERO; 2]);
            }
            self.changes[body] = [Vector::ZERO; 2];
        }
        for (point, unknown) in self.points.iter().zip(&self.unknowns) {
            add_effect(&mut self.changes, point, unknown.impulse);
        }
    }
}

fn add_effect(changes: &mut [[Vector; 2]], point: &ImpactPoint, impulse: Real) {
    for side in 0..2 {
        for (sum, part) in changes[point.bodies[side]].iter_mut().zip(point.effect(side, impulse)) {
            *sum = sum.capped_sum(part);
        }
    }
}

/// Not negative, and small enough that its effects stay within range.
fn bounded(impulse: Real) -> Real {
    impulse.clamp(Real::ZERO, JointImpulses::MAX_IMPULSE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::precise::real;

    #[test]
    fn a_ball_that_strikes_two_at_once_rebounds_at_a_fifth_of_its_speed() {
        let point = |other: usize, side: i32| {
            let normal = Vector::new(real!(0.8660254038), Real::ZERO, real!(0.5) * side);
            ImpactPoint {
                bodies: [other, 0],
                jacobian: [[normal, Vector::ZERO], [-normal, Vector::ZERO]],
                shares: [real!(0.5); 2],
                unit: Real::ONE,
                approach: normal.x,
                restitution: Real::ONE,
            }
        };
        let points = [point(1, 1), point(2, -1)];
        let mut impact = Impact { points: points.into(), ..Impact::default() };
        let effects =
            impact.resolve().zip(points).map(|(impulse, point)| point.effect(1, impulse)[0]);
        let velocity = Vector::X + effects.sum();
        assert!((velocity + Vector::X / 5).is_within(real!(0.000001)), "{velocity:?}");
    }
}

//! Turns a body with the gyroscopic effect.
//!
//! With the middle moment of inertia I₂, a free body's energy splits into three terms:
//! `|L|²/2I₂ + L₁²(1/I₁ − 1/I₂)/2 + L₃²(1/I₃ − 1/I₂)/2`. Under each term alone the body turns
//! steadily, about L, about axis 1 or about axis 3, and keeps its angular momentum. Composing those
//! turns therefore keeps it exactly, and is the exact motion where two moments are equal.

use crate::geometry::MassProperties;
use crate::math::precise::{Real, Rotation, Vector};
use crate::step::tuning::{GYROSCOPIC_PIECE, MAX_GYROSCOPIC_PIECES};

/// The orientation after `turn`, the mean angular velocity times the tick, and what becomes of
/// `angular_velocity`, the final one as the solver saw it. Both are in world axes.
///
/// If the body `is_pushed`, the two differ. The solver's inertia stood still meanwhile, so the turn could
/// give the final spin an energy that no push has paid for, and that is taken out again.
pub fn rotate_freely(
    rotation: Rotation,
    mass: &MassProperties,
    turn: Vector,
    angular_velocity: Vector,
    is_pushed: bool,
) -> (Rotation, Vector) {
    let axes = rotation * mass.axes;
    let into_axes = axes.to_matrix().transpose();
    let spins = [&into_axes * turn, &into_axes * angular_velocity];
    let inertia = InertiaRatios::new(mass.radii, mass.inverse_radii);
    let (axes, [_, mut spin]) = inertia.rotate(axes, spins, Real::ONE);
    if is_pushed {
        let [before, after] =
            [spins[1], spin].map(|spin| spin.capped_scale(mass.radii).length_squared());
        if after > before {
            spin = spin * before.over(after).sqrt();
        }
    }
    (axes * mass.axes.inverse(), axes.rotate(spin))
}

/// The moments of inertia about the principal axes, over the middle one.
#[derive(Clone, Copy)]
pub struct InertiaRatios {
    inertia: Vector,
    inverse_inertia: Vector,
    /// The axes of the least and of the greatest moment.
    minor: usize,
    major: usize,
}

impl InertiaRatios {
    /// `radii` are the radii of gyration.
    #[inline]
    pub fn new(radii: Vector, inverse_radii: Vector) -> Self {
        let mut order = [0, 1, 2];
        order.sort_unstable_by_key(|&axis| (radii[axis], axis));
        let [minor, middle, major] = order;
        let ratios = radii * inverse_radii[middle];
        let inertia = Vector::from_fn(|i| {
            if radii[i] == radii[middle] { Real::ONE } else { ratios[i] * ratios[i] }
        });
        let inverse_inertia =
            inertia.map(|ratio| if ratio == Real::ONE { ratio } else { Real::ONE / ratio });
        Self { inertia, inverse_inertia, minor, major }
    }

    /// The angular velocity L/I₂ at which a body's axes circle its angular momentum. Both it and `spin` are
    /// along those axes.
    #[inline]
    pub fn precession(&self, spin: Vector) -> Vector {
        spin.scale(self.inertia)
    }

    /// Turns the principal axes for `time` at the first of some angular velocities, and tells what
    /// becomes of each. The velocities are along those axes.
    #[inline]
    pub fn rotate<const N: usize>(
        &self,
        axes: Rotation,
        spins: [Vector; N],
        time: Real,
    ) -> (Rotation, [Vector; N]) {
        let &Self { inertia, inverse_inertia, minor, major } = self;
        let mut momenta = spins;
        for momentum in &mut momenta {
            *momentum = momentum.scale(inertia);
        }
        let mut axes = axes * Rotation::from_scaled_axis(momenta[0] * time);
        let mut turn_about = |axis: usize, parts: i32| {
            // At absurd speeds the pieces are too coarse, and may pour all momentum into the minor axis.
            let angle = momenta[0][axis].times(inverse_inertia[axis] - Real::ONE).cap() * time;
            if angle != Real::ZERO {
                let piece = AxisTurn::new(axis, if parts == 1 { angle } else { angle / parts });
                axes = piece.after(axes);
                for momentum in &mut momenta {
                    *momentum = piece.undo(*momentum);
                }
            }
        };
        if inertia[minor] == Real::ONE || inertia[major] == Real::ONE {
            turn_about(if inertia[minor] == Real::ONE { major } else { minor }, 1);
        } else {
            let angle = spins[0].length_bound() * time;
            let pieces = count_pieces(angle, GYROSCOPIC_PIECE, MAX_GYROSCOPIC_PIECES);
            for _ in 0..pieces {
                // Strang's splitting: half of one turn on either side of the other.
                for (axis, parts) in [(major, 2 * pieces), (minor, pieces), (major, 2 * pieces)] {
                    turn_about(axis, parts);
                }
            }
        }
        for momentum in &mut momenta {
            *momentum = momentum.capped_scale(inverse_inertia);
        }
        (axes.renormalize(), momenta)
    }
}

/// Into how many pieces of at most `piece` an angle must be cut, from 1 up to `max`.
#[inline]
pub fn count_pieces(angle: Real, piece: Real, max: i32) -> i32 {
    (1..max).find(|&pieces| angle <= piece * pieces).unwrap_or(max)
}

/// A turn about X, Y or Z, which costs a third of any other.
struct AxisTurn {
    axis: usize,
    /// The sine and cosine of half the angle.
    sin: Real,
    cos: Real,
}

impl AxisTurn {
    #[inline(always)]
    fn new(axis: usize, angle: Real) -> Self {
        let half = Rotation::from_scaled_axis(Vector::new(angle, Real::ZERO, Real::ZERO));
        Self { axis, sin: half.axis.x, cos: half.w }
    }

    /// A vector with a new component along the axis, and the other two turned back by an angle.
    #[inline(always)]
    fn mix(&self, vector: Vector, along: Real, (sin, cos): (Real, Real)) -> Vector {
        let (j, k) = ((self.axis + 1) % 3, (self.axis + 2) % 3);
        let mut mixed = [along; 3];
        mixed[j] = (vector[j].times(cos) + vector[k].times(sin)).round();
        mixed[k] = (vector[k].times(cos) - vector[j].times(sin)).round();
        Vector::from_fn(|i| mixed[i])
    }

    /// A rotation times this turn.
    #[inline(always)]
    fn after(&self, Rotation { axis, w }: Rotation) -> Rotation {
        let &Self { axis: i, sin, cos } = self;
        let along = (axis[i].times(cos) + w.times(sin)).round();
        Rotation {
            axis: self.mix(axis, along, (sin, cos)),
            w: (w.times(cos) - axis[i].times(sin)).round(),
        }
    }

    /// A vector as the turned axes see it.
    #[inline(always)]
    fn undo(&self, vector: Vector) -> Vector {
        let twice = self.sin * 2;
        self.mix(vector, vector[self.axis], (twice * self.cos, Real::ONE - twice * self.sin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::precise::real;

    #[test]
    fn a_tumbling_body_keeps_its_angular_momentum_and_its_energy() {
        let radii = Vector::new(real!(0.5), real!(1), real!(1.2));
        let ratios = InertiaRatios::new(radii, radii.map(|radius| Real::ONE / radius));
        let momentum = |spin: Vector| spin.scale(radii).scale(radii);
        let start = Vector::new(real!(0.1), real!(6), real!(0.1));
        let (mut axes, mut spin, mut has_flipped) = (Rotation::IDENTITY, start, false);
        for _ in 0..600 {
            (axes, [spin]) = ratios.rotate(axes, [spin], Real::ONE / 60);
            assert!((axes.rotate(momentum(spin)) - momentum(start)).is_within(real!(0.0001)));
            let energy_change = spin.dot(momentum(spin)) - start.dot(momentum(start));
            assert!(energy_change.abs() < real!(0.1), "{energy_change:?} of 36");
            has_flipped |= spin.y < real!(-5);
        }
        assert!(has_flipped, "a spin about the middle axis is unstable");
    }
}

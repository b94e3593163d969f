//! Turns a body with the gyroscopic effect.
//!
//! With the middle moment of inertia I₂, a free body's energy splits into three terms:
//! `|L|²/2I₂ + L₁²(1/I₁ − 1/I₂)/2 + L₃²(1/I₃ − 1/I₂)/2`. Under each term alone the body turns
//! steadily, about L, about axis 1 or about axis 3, and keeps its angular momentum. Composing those
//! turns therefore keeps it exactly, and is the exact motion where two moments are equal.

use crate::geometry::MassProperties;
use crate::math::precise::{Real, Rotation, Vector, real};

/// The turns about axes 1 and 3 do not commute, so they alternate in pieces of about this angle.
const PIECE: Real = real!(0.2);
const MAX_PIECES: i32 = 32;

/// The orientation after `turn`, the mean angular velocity times the tick, and what becomes of
/// `spin`, the final angular velocity as the solver saw it. Both are in world axes.
pub(super) fn tumble(
    rotation: Rotation,
    mass: &MassProperties,
    turn: Vector,
    spin: Vector,
) -> (Rotation, Vector) {
    let axes = rotation * mass.axes;
    let into_body = axes.to_matrix().transpose();
    let (axes, [_, spin]) = Top::new(mass.radii, mass.inverse_radii).turn(
        axes,
        [&into_body * turn, &into_body * spin],
        Real::ONE,
    );
    (axes * mass.axes.inverse(), axes.rotate(spin))
}

/// The moments of inertia about the principal axes, over the middle one.
#[derive(Clone, Copy)]
pub(super) struct Top {
    inertia: Vector,
    inverse_inertia: Vector,
    thin: usize,
    wide: usize,
}

impl Top {
    #[inline]
    pub fn new(radii: Vector, inverse_radii: Vector) -> Self {
        let mut order = [0, 1, 2];
        order.sort_unstable_by_key(|&axis| (radii[axis], axis));
        let [thin, middle, wide] = order;
        let ratios = radii * inverse_radii[middle];
        let inertia = Vector::from_fn(|i| {
            if radii[i] == radii[middle] { Real::ONE } else { ratios[i] * ratios[i] }
        });
        let inverse_inertia =
            inertia.map(|ratio| if ratio == Real::ONE { ratio } else { Real::ONE / ratio });
        Self { inertia, inverse_inertia, thin, wide }
    }

    /// Turns the principal axes for `time` at the first of some angular velocities, and tells what
    /// becomes of each. They are along those axes.
    #[inline]
    pub fn turn<const N: usize>(
        &self,
        axes: Rotation,
        spins: [Vector; N],
        time: Real,
    ) -> (Rotation, [Vector; N]) {
        let &Self { inertia, inverse_inertia, thin, wide } = self;
        let mut momenta = spins;
        momenta.iter_mut().for_each(|spin| *spin = spin.scale(inertia));
        let mut axes = axes * Rotation::from_scaled_axis(momenta[0] * time);
        let mut turn_about = |axis: usize, parts: i32| {
            // At absurd speeds the pieces are too coarse, and may pour all momentum into the thin axis.
            let angle = momenta[0][axis].times(inverse_inertia[axis] - Real::ONE).cap() * time;
            if angle != Real::ZERO {
                let piece = AxisTurn::new(axis, if parts == 1 { angle } else { angle / parts });
                axes = piece.after(axes);
                momenta.iter_mut().for_each(|momentum| *momentum = piece.undo(*momentum));
            }
        };
        if inertia[thin] == Real::ONE || inertia[wide] == Real::ONE {
            turn_about(if inertia[thin] == Real::ONE { wide } else { thin }, 1);
        } else {
            let angle = spins[0].length_bound() * time;
            let pieces =
                (1..MAX_PIECES).find(|&pieces| angle <= PIECE * pieces).unwrap_or(MAX_PIECES);
            for _ in 0..pieces {
                for (axis, parts) in [(wide, 2 * pieces), (thin, pieces), (wide, 2 * pieces)] {
                    turn_about(axis, parts);
                }
            }
        }
        momenta.iter_mut().for_each(|momentum| *momentum = momentum.capped_scale(inverse_inertia));
        (axes.renormalize(), momenta)
    }
}

/// A turn about X, Y or Z, which costs a third of any other.
struct AxisTurn {
    axis: usize,
    /// Of half the angle.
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

    /// `rotation` times this turn.
    #[inline(always)]
    fn after(&self, Rotation { axis, w }: Rotation) -> Rotation {
        let &Self { axis: i, sin, cos } = self;
        let along = (axis[i].times(cos) + w.times(sin)).round();
        Rotation {
            axis: self.mix(axis, along, (sin, cos)),
            w: (w.times(cos) - axis[i].times(sin)).round(),
        }
    }

    #[inline(always)]
    fn undo(&self, vector: Vector) -> Vector {
        let twice = self.sin * 2;
        self.mix(vector, vector[self.axis], (twice * self.cos, Real::ONE - twice * self.sin))
    }
}

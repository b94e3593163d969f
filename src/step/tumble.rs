//! Turns a body through a tick, with the gyroscopic effect.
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
    let mut order = [0, 1, 2];
    order.sort_unstable_by_key(|&axis| (mass.radii[axis], axis));
    let [thin, middle, wide] = order;
    let squared = |ratios: Vector| ratios.scale(ratios);
    let relative = |ratios: Vector| {
        Vector::from_fn(|i| if mass.radii[i] == mass.radii[middle] { Real::ONE } else { ratios[i] })
    };
    let inertia = relative(squared(mass.radii * mass.inverse_radii[middle]));
    let inverse_inertia =
        inertia.map(|ratio| if ratio == Real::ONE { ratio } else { Real::ONE / ratio });

    let axes = rotation * mass.axes;
    let into_body = axes.to_matrix().transpose();
    let mut momenta = [(&into_body * turn).scale(inertia), (&into_body * spin).scale(inertia)];
    let mut axes = axes * Rotation::from_scaled_axis(momenta[0]);

    let is_symmetric = inertia[thin] == Real::ONE || inertia[wide] == Real::ONE;
    let is_small = |&pieces: &i32| turn.length_bound() <= PIECE * pieces;
    let pieces =
        if is_symmetric { 1 } else { (1..MAX_PIECES).find(is_small).unwrap_or(MAX_PIECES) };
    for _ in 0..pieces {
        for (axis, parts) in [(wide, 2 * pieces), (thin, pieces), (wide, 2 * pieces)] {
            let angle = momenta[0][axis] * (inverse_inertia[axis] - Real::ONE);
            if angle != Real::ZERO {
                let piece = Rotation::from_scaled_axis(Vector::AXES[axis] * (angle / parts));
                axes = axes * piece;
                momenta = [piece.inverse().rotate(momenta[0]), piece.inverse().rotate(momenta[1])];
            }
        }
    }
    let axes = axes.renormalize();
    (axes * mass.axes.inverse(), axes.rotate(momenta[1].scale(inverse_inertia)))
}

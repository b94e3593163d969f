//! Geometric stiffness: what a body's joints ask of its inertia.
//!
//! A taut joint turns a body back into line like a spring, of stiffness force × lever. Integrated
//! explicitly, that spring would blow up a light link in a loaded chain. So as much of it as the link's
//! own inertia cannot bear is made implicit: the link's inertia counts as h² times the stiffness, and in
//! each sub-step it loses the momentum that is not its own.

use crate::math::precise::{Real, Vector, Wide, real};
use crate::step::tuning::MAX_BLOCK_LEVERAGE;

/// In metres. The square of a radius, times a spin, then stays within range.
const MAX_RADIUS: Real = real!(350);
/// Far above any inertia that counts, in kg·m².
const MAX_INERTIA: Wide = real!(1000000000).times(real!(1000000000));

/// When a body's inertia is fitted to its stiffness.
#[derive(Clone, Copy, PartialEq)]
pub enum Refit {
    /// The body goes on just as the last tick left it.
    NewTick,
    NewSubStep,
    Retry,
}

/// The sum over one body's joints.
#[derive(Clone, Copy, Default)]
pub struct GeometricStiffness {
    /// h² times the stiffness.
    inertia: Wide,
    longest_lever: Real,
    /// Whether a joint has found that it must be solved again.
    pub is_excessive: bool,
}

impl GeometricStiffness {
    #[inline]
    pub fn add(&mut self, inertia: Wide, lever: Real) {
        self.inertia = (self.inertia + inertia).min(MAX_INERTIA);
        self.longest_lever = self.longest_lever.max(lever);
    }

    /// A body's radii of gyration, lengthened so that no lever has too many of them.
    #[inline]
    pub fn conditioned(&self, radii: Vector) -> Vector {
        at_least(radii, self.longest_lever / MAX_BLOCK_LEVERAGE)
    }

    /// The [conditioned](Self::conditioned) radii, lengthened to bear the stiffness if the body's own cannot.
    #[inline]
    pub fn bearing(&self, radii: Vector, mass: Real) -> Vector {
        let thinnest = radii.min_element();
        if self.inertia > mass.times(thinnest * thinnest) {
            at_least(self.conditioned(radii), (self.inertia / mass).sqrt())
        } else {
            self.conditioned(radii)
        }
    }

    /// Whether the stiffness calls for over twice the inertia that these radii give.
    pub fn far_exceeds(&self, radii: Vector, mass: Real) -> bool {
        let thinnest = radii.to_array().into_iter().filter(|radius| radius.is_positive()).min();
        thinnest.is_some_and(|radius| {
            radius < MAX_RADIUS && self.inertia > mass.times(radius * radius * 2)
        })
    }
}

/// A radius of zero is that of a locked axis, and stays.
#[inline]
fn at_least(radii: Vector, least: Real) -> Vector {
    radii
        .map(|radius| if radius.is_positive() { radius.max(least.min(MAX_RADIUS)) } else { radius })
}

//! Soft constraints: how a contact undoes its overlap.

use super::speed::Speed;
use crate::math::narrow::{Narrow, RATIO};
use crate::math::precise::Real;

/// A spring and a damper, as the coefficients of a constraint: λ = −mass_scale·m·(J·v + bias_rate·C/h)
/// − (1 − mass_scale)·λ₀. They follow from an implicit Euler step of length h.
#[derive(Clone, Copy, Default)]
pub struct Softness {
    /// The part of its error that a constraint aims to undo in one sub-step: h·ω / (2ζ + h·ω).
    pub bias_rate: Narrow<RATIO>,
    /// Scales the effective mass. With a = h·ω·(2ζ + h·ω), it is a / (1 + a).
    pub mass_scale: Narrow<RATIO>,
}

impl Softness {
    /// `frequency` is h·ω, and `damping_ratio` ζ.
    pub fn new(frequency: Real, damping_ratio: Real) -> Self {
        let damping = damping_ratio * 2 + frequency;
        let stiffness = frequency * damping;
        Self {
            bias_rate: Narrow::new(frequency / damping),
            mass_scale: Narrow::new(stiffness / (Real::ONE + stiffness)),
        }
    }
}

/// The bias b of a contact point, which must keep J·v + b ≥ 0. `closing` is its separation over the
/// sub-step's time. An open separation may close within the sub-step, and an overlap opens gradually.
#[inline(always)]
pub fn contact_bias<S: Speed>(closing: S, bias_rate: Narrow<RATIO>, max_push: S) -> S {
    S::select(closing.is_above_zero(), closing, closing.scaled(bias_rate).at_least(-max_push))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::precise::real;

    #[test]
    fn a_soft_constraint_gives_way_like_its_spring() {
        // At rest, (1 − mass_scale)·λ = mass_scale·bias_rate·C/h, and a spring has λ = (h·ω)²·C/h.
        for (frequency, damping_ratio) in [(real!(0.3), real!(1)), (real!(1.2), real!(4))] {
            let Softness { bias_rate, mass_scale } = Softness::new(frequency, damping_ratio);
            let stiffness = mass_scale.get() * bias_rate.get() / (Real::ONE - mass_scale.get());
            assert!((stiffness - frequency * frequency).abs() < real!(0.000001));
        }
    }

    #[test]
    fn a_separation_may_close_and_an_overlap_opens_at_a_bounded_speed() {
        let bias = |closing: Real| contact_bias(closing, Narrow::new(real!(0.25)), real!(1.5));
        assert_eq!(
            [real!(7), real!(-2), real!(-100)].map(bias),
            [real!(7), real!(-0.5), real!(-1.5)]
        );
    }
}

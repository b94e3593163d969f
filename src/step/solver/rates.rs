//! The constants of the sub-steps.

use crate::math::narrow::{Narrow, RATIO};
use crate::math::precise::{Real, real};
use crate::step::clock::Clock;

/// Seconds, up to ½.
pub(super) const TIME: u32 = 31;
/// Per second, up to 65,536.
pub(super) const RATE: u32 = 14;

/// A contact acts as an overdamped spring, whose frequency is a fixed part of the sub-step rate.
///
/// That part has a ceiling. The slow sway of a tall stack is hardly reached by one pass, and the
/// warm start then acts on it as an integrator, which is stable only while `1 − firmness` exceeds
/// `recovery / 2`: that is, while ω·h < √2.
#[derive(Clone, Copy)]
pub(super) struct Softness {
    /// The part of its overlap that a contact aims to undo in one sub-step.
    pub recovery: Narrow<RATIO>,
    /// The part of a rigid contact's impulse that it applies.
    pub firmness: Narrow<RATIO>,
}

impl Softness {
    /// An implicit Euler step of a spring that turns through `angle = ω·h` in a sub-step.
    fn new(angle: Real, damping_ratio: Real) -> Self {
        let damping = damping_ratio * 2 + angle;
        let stiffness = angle * damping;
        Self {
            recovery: Narrow::new(angle / damping),
            firmness: Narrow::new(stiffness / (Real::ONE + stiffness)),
        }
    }
}

pub(super) struct Rates {
    pub sub_step: Narrow<TIME>,
    pub half_sub_step: Narrow<TIME>,
    pub per_sub_step: Narrow<RATE>,
    /// Against a body that does not yield, and between two that do.
    pub softness: [Softness; 2],
}

impl Rates {
    pub fn new(clock: &Clock) -> Self {
        Self {
            sub_step: Narrow::new(Real::ONE / clock.sub_step_rate()),
            half_sub_step: Narrow::new(Real::ONE / (clock.sub_step_rate() * 2)),
            per_sub_step: Narrow::new(Real::from_int(clock.sub_step_rate())),
            // 57 Hz and 46 Hz, at 240 sub-steps a second. A floor has no sway of its own.
            softness: [real!(1.5), real!(1.2)].map(|angle| Softness::new(angle, real!(4))),
        }
    }
}

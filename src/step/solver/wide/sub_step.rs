//! The constants of a sub-step, in the lanes' formats.

use crate::math::narrow::Narrow;
use crate::math::precise::Real;
use crate::step::clock::Clock;
use crate::step::solver::softness::Softness;
use crate::step::tuning::{CONTACT_DAMPING_RATIO, CONTACT_FREQUENCY, STATIC_CONTACT_FREQUENCY};

/// Seconds, up to ½.
pub const TIME: u32 = 31;
/// Per second, up to 65,536.
pub const RATE: u32 = 14;

pub struct SubStep {
    /// h/2 and 1/h.
    pub half_time: Narrow<TIME>,
    pub rate: Narrow<RATE>,
    /// The softness of a contact with a body that does not yield, and of one between two that do.
    pub softness: [Softness; 2],
}

impl SubStep {
    pub fn new(clock: &Clock) -> Self {
        Self {
            half_time: Narrow::new(Real::ONE / (clock.sub_step_rate() * 2)),
            rate: Narrow::new(Real::from_int(clock.sub_step_rate())),
            softness: [STATIC_CONTACT_FREQUENCY, CONTACT_FREQUENCY]
                .map(|frequency| Softness::new(frequency, CONTACT_DAMPING_RATIO)),
        }
    }
}

//! The constants of a sub-step, in the lanes' formats.

use crate::frame::Settings;
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::Real;
use crate::step::clock::Clock;
use crate::step::solver::softness::Softness;
use crate::step::tuning::{
    BOUNCE_THRESHOLD_MARGIN, CONTACT_DAMPING_RATIO, CONTACT_FREQUENCY, MIN_BOUNCE_THRESHOLD,
    STATIC_CONTACT_FREQUENCY,
};

/// Seconds, up to ½.
pub const TIME: u32 = 31;
/// Per second, up to 65,536.
pub const RATE: u32 = 14;

#[derive(Default)]
pub struct SubStep {
    /// h/2 and 1/h.
    pub half_time: Narrow<TIME>,
    pub rate: Narrow<RATE>,
    /// The softness of a contact with a body that does not yield, and of one between two that do.
    pub softness: [Softness; 2],
    pub bounce_threshold: Narrow<SPEED>,
}

impl SubStep {
    pub fn new(clock: &Clock, settings: &Settings) -> Self {
        let threshold = Real::from_fx(settings.bounce_threshold()) * BOUNCE_THRESHOLD_MARGIN;
        Self {
            half_time: Narrow::new(Real::ONE / (clock.sub_step_rate() * 2)),
            rate: Narrow::new(Real::from_int(clock.sub_step_rate())),
            softness: [STATIC_CONTACT_FREQUENCY, CONTACT_FREQUENCY]
                .map(|frequency| Softness::new(frequency, CONTACT_DAMPING_RATIO)),
            bounce_threshold: Narrow::new(threshold.max(MIN_BOUNCE_THRESHOLD)),
        }
    }
}

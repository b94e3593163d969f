//! Where the block solver stands in the tick.

use crate::math::precise::Real;
use crate::step::clock::Clock;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Push,
    Relax,
}

#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub clock: Clock,
    /// 1/h and h.
    pub rate: i32,
    pub time: Real,
}

impl Timing {
    pub fn new(clock: &Clock) -> Self {
        let rate = clock.sub_step_rate();
        Self { clock: *clock, rate, time: Real::ONE / rate }
    }
}

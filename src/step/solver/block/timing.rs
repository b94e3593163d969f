//! Where the block solver stands in the tick.

use crate::math::precise::Real;
use crate::step::clock::Clock;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Push,
    /// The push of a direct system once more.
    Refine,
    Relax,
}

#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub tick_rate: i32,
    pub sub_steps: i32,
    /// The sub-steps after this one.
    pub sub_steps_left: i32,
    /// 1/h and h.
    pub rate: i32,
    pub time: Real,
}

impl Timing {
    pub fn new(clock: &Clock) -> Self {
        let (&Clock { tick_rate, sub_steps, .. }, rate) = (clock, clock.sub_step_rate());
        Self { tick_rate, sub_steps, sub_steps_left: sub_steps, rate, time: Real::ONE / rate }
    }
}

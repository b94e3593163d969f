//! The times of one step. The tick rate is an integer, so dividing by it rounds only once.

use crate::frame::Settings;
use crate::math::precise::Vector;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub tick_rate: i32,
    pub sub_steps: i32,
    /// The velocity that gravity adds in a tick.
    pub fall: Vector,
}

impl Clock {
    pub fn new(settings: &Settings) -> Self {
        let (tick_rate, sub_steps) = (settings.tick_rate() as i32, settings.sub_steps() as i32);
        Self { tick_rate, sub_steps, fall: Vector::from_fx(settings.gravity()) / tick_rate }
    }

    pub fn sub_step_rate(&self) -> i32 {
        self.tick_rate * self.sub_steps
    }

    /// The way covered in a tick from `velocity` on, while `gain` is added evenly before each
    /// sub-step: the mean of those velocities is `velocity + gain·(n + 1)/2n`.
    #[inline]
    pub fn travel(&self, velocity: Vector, gain: Vector) -> Vector {
        let n = self.sub_steps;
        (velocity * (2 * n) + gain * (n + 1)) / (2 * n * self.tick_rate)
    }

    /// For how many ticks a body must be idle before it may sleep: half a second.
    pub fn ticks_to_sleep(&self) -> u16 {
        (self.tick_rate / 2) as u16
    }
}

//! The times of one step. The tick rate is an integer, so dividing by it rounds only once.

use crate::frame::Settings;
use crate::math::precise::{Divisor, Real, Vector};

#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub tick_rate: i32,
    pub sub_steps: i32,
    /// How often the settings' sub-steps were halved, for an island under a heavy load.
    pub refinement: u8,
    /// The velocity that gravity adds in a tick.
    pub gravity_gain: Vector,
    /// The tick rate and the sub-steps, for the divisions that every body needs.
    pub per_tick: Divisor,
    pub per_sub_step: Divisor,
    /// Twice the rate of sub-steps.
    per_half_sub_step: Divisor,
}

impl Clock {
    pub fn new(settings: &Settings) -> Self {
        let tick_rate = settings.tick_rate() as i32;
        let gravity_gain = Vector::from_fx(settings.gravity()) / tick_rate;
        let clock =
            Self { tick_rate, gravity_gain, per_tick: Divisor::new(tick_rate), ..Self::default() };
        clock.with_sub_steps(settings.sub_steps() as i32)
    }

    fn with_sub_steps(self, sub_steps: i32) -> Self {
        let per_half_sub_step = Divisor::new(2 * sub_steps * self.tick_rate);
        Self { sub_steps, per_sub_step: Divisor::new(sub_steps), per_half_sub_step, ..self }
    }

    /// This clock, with its sub-steps halved so many times.
    pub fn refined(&self, refinement: u8) -> Self {
        debug_assert_eq!(self.refinement, 0);
        Self { refinement, ..self.with_sub_steps(self.sub_steps << refinement) }
    }

    /// The sub-steps in one of the settings'. The frame's impulses are those of so many.
    pub fn stored_sub_steps(&self) -> Real {
        Real::from_int(1 << self.refinement)
    }

    /// The middle of the tick for the solver, which measures at the starts of its sub-steps: their mean, for
    /// the settings' sub-steps, as a part of the tick.
    #[inline]
    pub fn middle(&self) -> Real {
        let sub_steps = self.sub_steps >> self.refinement;
        Real::from_int(sub_steps - 1) / (2 * sub_steps)
    }

    pub fn sub_step_rate(&self) -> i32 {
        self.tick_rate * self.sub_steps
    }

    /// The way covered in a tick from `velocity` on, while `gain` is added evenly before each
    /// sub-step: the mean of those velocities is `velocity + gain·(n + 1)/2n`.
    #[inline]
    pub fn travel(&self, velocity: Vector, gain: Vector) -> Vector {
        let n = self.sub_steps;
        (velocity * (2 * n) + gain * (n + 1)) / self.per_half_sub_step
    }

    /// For how many ticks a body must be idle before it may sleep: half a second.
    pub fn ticks_to_sleep(&self) -> u16 {
        (self.tick_rate / 2) as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::precise::real;

    #[test]
    fn travel_is_the_sum_over_the_sub_steps() {
        let (velocity, gain) = (Vector::X * real!(3.5), Vector::X * real!(-0.48));
        for sub_steps in 1..=16 {
            let clock = Clock::new(&Settings::default()).with_sub_steps(sub_steps);
            let speeds = (1..=sub_steps).map(|done| velocity + gain * done / sub_steps);
            let summed = speeds.sum::<Vector>() / clock.sub_step_rate();
            assert!((clock.travel(velocity, gain) - summed).is_within(real!(0.000000001)));
        }
    }
}

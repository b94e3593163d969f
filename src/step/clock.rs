//! The times of one step. The tick rate is an integer, so dividing by it rounds only once.

use crate::frame::Settings;
use crate::math::precise::Vector;

#[derive(Clone, Copy)]
pub struct Clock {
    pub tick_rate: i32,
    pub sub_steps: i32,
    /// The velocity that gravity adds in a tick.
    pub gravity_gain: Vector,
}

impl Clock {
    pub fn new(settings: &Settings) -> Self {
        let tick_rate = settings.tick_rate() as i32;
        Self {
            tick_rate,
            sub_steps: settings.sub_steps() as i32,
            gravity_gain: Vector::from_fx(settings.gravity()) / tick_rate,
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::precise::real;

    #[test]
    fn travel_is_the_sum_over_the_sub_steps() {
        let (velocity, gain) = (Vector::X * real!(3.5), Vector::X * real!(-0.48));
        for sub_steps in 1..=16 {
            let clock = Clock { tick_rate: 60, sub_steps, gravity_gain: Vector::ZERO };
            let speeds = (1..=sub_steps).map(|done| velocity + gain * done / sub_steps);
            let summed = speeds.sum::<Vector>() / clock.sub_step_rate();
            assert!((clock.travel(velocity, gain) - summed).is_within(real!(0.000000001)));
        }
    }
}

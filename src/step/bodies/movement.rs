//! What a body does in one tick.

use super::body::StepBody;
use crate::math::precise::{Rotation, Vector};
use crate::step::clock::Clock;

/// Each pair of vectors is linear, then angular, in world axes.
#[derive(Clone, Copy)]
pub struct Movement {
    pub travel: [Vector; 2],
    /// The velocities at the end of the tick.
    pub velocity: [Vector; 2],
    /// The new orientation, if the solver has followed that through the sub-steps.
    pub rotation: Option<Rotation>,
    /// Whether any contact or joint acted on the body.
    pub is_pushed: bool,
    /// Whether a motor moves the body.
    pub is_driven: bool,

    /// Whether the body is deep in one that does not yield.
    pub is_pressed: bool,
    /// Whether the body is deep in any other, or has a manifold with one that rotates fast.
    pub may_tunnel: bool,
}

impl Movement {
    /// What the body does if nothing touches it, with every guard bit.
    #[inline(always)]
    pub fn free(body: &StepBody, clock: &Clock) -> Self {
        let (velocity, angular_velocity) = (body.motion.velocity, body.motion.angular_velocity);
        let [linear_gain, angular_gain] = body.gain;
        let turn = if [angular_velocity, angular_gain] == [Vector::ZERO; 2] {
            Vector::ZERO
        } else {
            clock.travel(angular_velocity, angular_gain)
        };
        Self {
            travel: [clock.travel(velocity, linear_gain), turn],
            velocity: [velocity + linear_gain, angular_velocity + angular_gain],
            rotation: None,
            is_pushed: false,
            is_driven: false,
            is_pressed: false,
            may_tunnel: false,
        }
    }
}

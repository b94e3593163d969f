//! How a joint may move along or about one axis.

use serde::{Deserialize, Serialize};

use super::error::FrameError;
use crate::codec::compared_records;
use crate::frame::limits;
use crate::math::Fx;

/// A damped spring that draws a coordinate to a target. Any stiffness is stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Spring {
    /// In N/m or N·m/rad. Of a tuned spring, the frequency in hertz.
    pub stiffness: Fx,
    /// In N·s/m or N·m·s/rad. Of a tuned spring, the damping ratio.
    pub damping: Fx,
    /// Whether it is [`tuned`](Self::tuned).
    pub is_tuned: bool,
    /// Where it is at rest. `None` is where the joint was made.
    pub target: Option<Fx>,
}

impl Spring {
    /// A spring with a stiffness in N/m and a damping in N·s/m, or the same for angles.
    pub const fn new(stiffness: Fx, damping: Fx) -> Self {
        Self { stiffness, damping, is_tuned: false, target: None }
    }

    /// A spring that swings its two bodies at a frequency, whatever their masses. At a damping ratio
    /// of 1 it just does not overshoot. Other bodies that hang on those two slow it down.
    pub const fn tuned(hertz: Fx, damping_ratio: Fx) -> Self {
        Self { stiffness: hertz, damping: damping_ratio, is_tuned: true, target: None }
    }

    /// Sets where it is at rest, in metres or radians.
    pub const fn target(self, target: Fx) -> Self {
        Self { target: Some(target), ..self }
    }
}

/// Drives a coordinate with a limited force or torque.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Motor {
    /// In m/s or rad/s. A servo goes at up to this speed either way.
    pub velocity: Fx,
    /// In N or N·m.
    pub max_force: Fx,
    /// Where a servo goes, and then holds.
    pub target: Option<Fx>,
}

impl Motor {
    /// A motor that aims for a velocity. At 0 it is a brake.
    pub const fn new(velocity: Fx, max_force: Fx) -> Self {
        Self { velocity, max_force, target: None }
    }

    /// A motor that goes to a position in metres or radians, at up to `speed`.
    pub const fn servo(target: Fx, speed: Fx, max_force: Fx) -> Self {
        Self { velocity: speed, max_force, target: Some(target) }
    }
}

/// What restrains one [`JointAxis`](crate::frame::JointAxis). Limits, a spring, a motor and friction may all act at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Freedom {
    /// The least and the greatest value, in metres or radians. Equal ones lock the axis.
    pub limits: Option<[Fx; 2]>,
    /// The spring.
    pub spring: Option<Spring>,
    /// The motor.
    pub motor: Option<Motor>,
    /// The force or torque of dry friction, in N or N·m. `None` is no friction, except in the limbs of
    /// a figure that lies on the ground, which get a little so that it comes to rest.
    #[serde(default)]
    pub friction: Option<Fx>,
}

impl Freedom {
    /// Nothing restrains the axis.
    pub const FREE: Self = Self { limits: None, spring: None, motor: None, friction: None };
    /// The axis stays at 0.
    pub const LOCKED: Self = Self::FREE.limits(Fx::ZERO, Fx::ZERO);

    /// Sets the limits.
    pub const fn limits(self, min: Fx, max: Fx) -> Self {
        Self { limits: Some([min, max]), ..self }
    }

    /// Sets or clears the spring.
    pub fn spring(self, spring: impl Into<Option<Spring>>) -> Self {
        Self { spring: spring.into(), ..self }
    }

    /// Sets or clears the motor.
    pub fn motor(self, motor: impl Into<Option<Motor>>) -> Self {
        Self { motor: motor.into(), ..self }
    }

    /// Sets or clears the friction.
    pub fn friction(self, friction: impl Into<Option<Fx>>) -> Self {
        Self { friction: friction.into(), ..self }
    }

    /// The value at which the axis is locked, if it is.
    pub(crate) fn lock(&self) -> Option<Fx> {
        self.limits.and_then(|[min, max]| (min == max).then_some(min))
    }

    /// Whether anything but friction acts on the axis.
    #[inline]
    pub(crate) fn depends_on_position(&self) -> bool {
        self.limits.is_some() || self.spring.is_some() || self.motor.is_some()
    }

    /// The targets of the motor and the spring.
    pub(super) fn targets(&self) -> impl Iterator<Item = Fx> {
        let of_motor = self.motor.and_then(|motor| motor.target);
        of_motor.into_iter().chain(self.spring.and_then(|spring| spring.target))
    }

    /// The limits and targets.
    pub(super) fn positions(&self) -> impl Iterator<Item = Fx> {
        self.limits.into_iter().flatten().chain(self.targets())
    }

    /// Checks all but the range of the positions, which depends on the axis.
    pub(super) fn check(&self) -> Result<(), FrameError> {
        if let Some([min, max]) = self.limits
            && min > max
        {
            return Err(FrameError::InvertedLimits { min, max });
        }
        if let Some(Spring { stiffness, damping, is_tuned, .. }) = self.spring {
            let ranges = if is_tuned { limits::TUNED_SPRING } else { limits::SPRING };
            ranges[0].check(stiffness).and(ranges[1].check(damping))?;
        }
        if let Some(Motor { velocity, max_force, target }) = self.motor {
            (if target.is_some() { limits::SERVO_SPEED } else { limits::MOTOR_VELOCITY })
                .check(velocity)?;
            limits::JOINT_FORCE.check(max_force)?;
        }
        Ok(limits::JOINT_FORCE.check(self.friction.unwrap_or_default())?)
    }
}

compared_records! {
    Freedom { limits, spring, motor, friction since 2 = None }
    Spring { stiffness, damping, is_tuned, target }
    Motor { velocity, max_force, target }
}

//! The settings of a frame.

use serde::{Deserialize, Serialize};

use crate::assets::MaterialId;
use crate::codec::{compare_whole, compared_records, enum_records};
use crate::frame::limits;
use crate::math::{Fx, FxVec3, RangeError};
use crate::{fx, fx3};

/// In m/s. Files and games' data from before the setting have this value, so it never changes.
const fn default_bounce_threshold() -> Fx {
    fx!(0.5)
}

/// How many whole passes of the simulation a tick has. Each pass is what a tick is at `Normal`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum TimeScale {
    /// None: ticks go on, and nothing moves.
    Paused,
    /// One.
    #[default]
    Normal,
    /// Two.
    Double,
    /// Four.
    Quadruple,
}

impl TimeScale {
    /// The passes in a tick: 0, 1, 2 or 4.
    pub const fn passes(self) -> u32 {
        (1 << self as u32) / 2
    }

    /// The time scale with this many passes, if there is one.
    pub fn from_passes(passes: u32) -> Option<Self> {
        [Self::Paused, Self::Normal, Self::Double, Self::Quadruple]
            .into_iter()
            .find(|scale| scale.passes() == passes)
    }
}

/// How a frame is stepped. Settings are state: they are saved, hashed and rolled back.
///
/// ```
/// use lockframe::prelude::*;
/// let moon = Settings::default().with_gravity(fx3!(0, -1.62, 0))?.with_tick_rate(30)?;
/// assert_eq!(moon.sub_steps(), 8);
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Settings {
    tick_rate: u32,
    /// `None` follows the tick rate.
    sub_steps: Option<u32>,
    gravity: FxVec3,
    sleep: bool,
    default_material: Option<MaterialId>,
    time_scale: TimeScale,
    #[serde(default = "default_bounce_threshold")]
    bounce_threshold: Fx,
}

impl Default for Settings {
    /// 60 Hz, gravity of 9.81 m/s² along −Y, sleep on, and the built-in default material.
    fn default() -> Self {
        Self {
            tick_rate: 60,
            sub_steps: None,
            gravity: fx3!(0, -9.81, 0),
            sleep: true,
            default_material: None,
            time_scale: TimeScale::Normal,
            bounce_threshold: default_bounce_threshold(),
        }
    }
}

impl Settings {
    /// Sets the steps in a second.
    ///
    /// # Errors
    /// The rate is not from 10 to 240.
    pub fn with_tick_rate(self, tick_rate: u32) -> Result<Self, RangeError> {
        Self { tick_rate, ..self }.checked()
    }

    /// Sets the solver's sub-steps in a tick. More make contacts stiffer, and cost time. The default
    /// is at least 4, and at least 240 a second. An island under a heavy load takes more by itself.
    ///
    /// # Errors
    /// The count is not from 1 to 64.
    pub fn with_sub_steps(self, sub_steps: u32) -> Result<Self, RangeError> {
        if sub_steps == self.sub_steps() {
            return Ok(self);
        }
        Self { sub_steps: Some(sub_steps), ..self }.checked()
    }

    /// Sets gravity, in m/s².
    ///
    /// # Errors
    /// A component is beyond ±10,000.
    pub fn with_gravity(self, gravity: FxVec3) -> Result<Self, RangeError> {
        Self { gravity, ..self }.checked()
    }

    /// Sets the speed in m/s below which an impact does not bounce. The default is 0.5, and a pool
    /// table needs about 0.02. Whatever it is, a bounce that gravity would end within a sub-step is left out.
    ///
    /// # Errors
    /// The speed is not from 0 to 500.
    pub fn with_bounce_threshold(self, speed: Fx) -> Result<Self, RangeError> {
        Self { bounce_threshold: speed, ..self }.checked()
    }

    /// Sets whether bodies that have come to rest fall asleep, after which they cost nothing.
    pub fn with_sleep(self, sleep: bool) -> Self {
        Self { sleep, ..self }
    }

    /// Sets the material of bodies that have none. `None` is the built-in default.
    pub fn with_default_material(self, material: impl Into<Option<MaterialId>>) -> Self {
        Self { default_material: material.into(), ..self }
    }

    /// Sets how fast time runs. Forces act throughout all passes of a tick, and are lost in a pause.
    pub fn with_time_scale(self, time_scale: TimeScale) -> Self {
        Self { time_scale, ..self }
    }

    /// How fast time runs.
    pub fn time_scale(&self) -> TimeScale {
        self.time_scale
    }

    /// The steps in a second.
    pub fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    /// The solver's sub-steps in a tick.
    pub fn sub_steps(&self) -> u32 {
        self.sub_steps.unwrap_or(240u32.div_ceil(self.tick_rate.max(1)).max(4))
    }

    /// Gravity, in m/s².
    pub fn gravity(&self) -> FxVec3 {
        self.gravity
    }

    /// The speed below which an impact does not bounce, in m/s.
    pub fn bounce_threshold(&self) -> Fx {
        self.bounce_threshold
    }

    /// Whether bodies may fall asleep.
    pub fn sleep(&self) -> bool {
        self.sleep
    }

    /// The material of bodies that have none.
    pub fn default_material(&self) -> Option<MaterialId> {
        self.default_material
    }

    pub(in crate::frame) fn checked(self) -> Result<Self, RangeError> {
        limits::TICK_RATE.check(self.tick_rate.into())?;
        limits::SUB_STEPS.check(self.sub_steps().into())?;
        limits::GRAVITY.check_each(self.gravity)?;
        limits::BOUNCE_THRESHOLD.check(self.bounce_threshold)?;
        Ok(self)
    }
}

enum_records! {
    TimeScale { 0 => Paused, 1 => Normal, 2 => Double, 3 => Quadruple }
}

compared_records! {
    Settings {
        tick_rate, sub_steps, gravity, sleep, default_material, time_scale,
        bounce_threshold since 2 = default_bounce_threshold(),
    }
}

compare_whole!(TimeScale);

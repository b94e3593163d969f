//! A character's build.

use serde::{Deserialize, Serialize};

use crate::frame::{FrameError, Layers, WorldId};
use crate::fx;
use crate::geometry::ShapeError;
use crate::math::{Fx, Range, RangeError, to_radians};
use crate::query::QueryError;

/// Why a mover could not be made, or a character not be moved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoverError {
    /// A setting is out of range.
    #[error(transparent)]
    OutOfRange(#[from] RangeError),
    /// The capsule is invalid.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The character is outside the world.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// The character's body is stale, or not kinematic.
    #[error(transparent)]
    Frame(#[from] FrameError),
}

/// The size and the abilities of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct MoverSettings {
    /// Of the capsule, from 0.05 to 50 m. The default is 0.3.
    pub radius: Fx,
    /// From its sole to its crown, at least twice the radius. The default is 1.8 m.
    pub height: Fx,
    /// The steepest slope that it can stand on and climb, in radians. The default is 45°.
    pub max_slope: Fx,
    /// The highest step that it walks up. The default is 0.35 m.
    pub step_height: Fx,
    /// It keeps to ground that drops by up to this within a tick. The default is 0.4 m.
    pub snap_distance: Fx,
    /// Multiplies the Y of the frame's gravity. The default is 1.
    pub gravity_factor: Fx,
    /// The most with which it pushes dynamic bodies, in newtons. The default is 800.
    pub push_force: Fx,
    /// The world that it walks in.
    pub world: WorldId,
    /// The layers that it collides with, by default all.
    pub mask: Layers,
}

impl Default for MoverSettings {
    fn default() -> Self {
        Self {
            radius: fx!(0.3),
            height: fx!(1.8),
            max_slope: to_radians(fx!(45)),
            step_height: fx!(0.35),
            snap_distance: fx!(0.4),
            gravity_factor: Fx::ONE,
            push_force: fx!(800),
            world: WorldId::default(),
            mask: Layers::ALL,
        }
    }
}

impl MoverSettings {
    /// Sets [`radius`](field@Self::radius).
    pub const fn radius(self, radius: Fx) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`height`](field@Self::height).
    pub const fn height(self, height: Fx) -> Self {
        Self { height, ..self }
    }

    /// Sets [`max_slope`](field@Self::max_slope).
    pub const fn max_slope(self, max_slope: Fx) -> Self {
        Self { max_slope, ..self }
    }

    /// Sets [`step_height`](field@Self::step_height).
    pub const fn step_height(self, step_height: Fx) -> Self {
        Self { step_height, ..self }
    }

    /// Sets [`snap_distance`](field@Self::snap_distance).
    pub const fn snap_distance(self, snap_distance: Fx) -> Self {
        Self { snap_distance, ..self }
    }

    /// Sets [`gravity_factor`](field@Self::gravity_factor).
    pub const fn gravity_factor(self, gravity_factor: Fx) -> Self {
        Self { gravity_factor, ..self }
    }

    /// Sets [`push_force`](field@Self::push_force).
    pub const fn push_force(self, push_force: Fx) -> Self {
        Self { push_force, ..self }
    }

    /// Sets [`world`](field@Self::world).
    pub const fn world(self, world: WorldId) -> Self {
        Self { world, ..self }
    }

    /// Sets [`mask`](field@Self::mask).
    pub const fn mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    pub(super) fn check(&self) -> Result<(), RangeError> {
        let check = |quantity, value, min, max| Range::new(quantity, min, max).check(value);
        check("the character's radius (m)", self.radius, fx!(0.05), fx!(50))?;
        check("the character's height (m)", self.height, self.radius * 2 - Fx::DELTA, fx!(200))?;
        check("the slope limit (rad)", self.max_slope, Fx::ZERO, fx!(1.5))?;
        check("the step height (m)", self.step_height, Fx::ZERO, self.height)?;
        check("the snap distance (m)", self.snap_distance, Fx::ZERO, fx!(200))?;
        check("the gravity factor", self.gravity_factor, Fx::ZERO, fx!(1000))?;
        check("the push force (N)", self.push_force, Fx::ZERO, fx!(1e12))
    }
}

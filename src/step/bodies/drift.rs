//! Decides for how long a body's manifolds can be reused, from how far it has moved since they were made.

use super::body::StepBody;
use crate::frame::{Drift, Frame};
use crate::geometry::Collider;
use crate::math::narrow::Narrow3;
use crate::math::precise::{Real, Vector};
use crate::step::tuning::{
    DRIFT_PER_JOINTED_TURN, DRIFT_PER_ROCKING_TURN, MAX_DRIFT, MAX_DRIFT_TICKS, REACH_PER_DRIFT,
    TURN_PER_DRIFT,
};

/// How far a body may shift and keep its manifolds, in metres.
#[inline]
pub fn drift_tolerance(collider: &Collider) -> Real {
    MAX_DRIFT.min(collider.reach / REACH_PER_DRIFT)
}

/// What this tick's motion does to a body's manifolds.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    /// All manifolds stay good.
    All,
    /// The manifolds with bodies that move along with this one stay good.
    Shifted,
    /// All must be made anew.
    Stale,
}

impl StepBody {
    /// Takes over the drift that still counts. In this tick the outline turns by `turn`, and forces
    /// move it by up to `forced_travel`.
    #[inline]
    pub(super) fn take_drift(
        &mut self,
        frame: &Frame,
        collider: &Collider,
        turn: Vector,
        forced_travel: Real,
    ) -> Reuse {
        let drift = frame.caches.drifts.get(self.slot()).copied().unwrap_or_default();
        let tolerance = drift_tolerance(collider);
        let max_turn = if collider.can_rock {
            tolerance / DRIFT_PER_ROCKING_TURN
        } else if frame.derived.joints.contains(self.slot()) {
            tolerance / DRIFT_PER_JOINTED_TURN
        } else {
            tolerance * TURN_PER_DRIFT
        };

        if (drift.turn.get() + turn).length_bound() > max_turn
            || forced_travel > tolerance
            || drift.ticks >= MAX_DRIFT_TICKS
        {
            return Reuse::Stale;
        }
        if (drift.shift.get() + self.travel).length_bound() + turn.length_bound() > tolerance {
            self.drift = Drift { shift: Narrow3::default(), ..drift };
            return Reuse::Shifted;
        }
        self.drift = drift;
        Reuse::All
    }

    /// The drift after a further shift and turn of the outline.
    #[inline]
    pub fn drift_after(&self, shift: Vector, turn: Vector) -> Drift {
        Drift {
            shift: Narrow3::new(self.drift.shift.get() + shift),
            turn: Narrow3::new(self.drift.turn.get() + turn),
            ticks: self.drift.ticks.saturating_add(1),
        }
    }
}

//! The few facts about an actor that decide what becomes of its pairs.

use super::Actor;
use crate::frame::Identity;
use crate::frame::{BodyId, BodyKind, Frame};
use crate::math::FxVec3;
use crate::math::precise::Bounds;
use crate::step::clock::Clock;

/// What every pair asks of its bodies, kept apart so that it stays in the cache.
#[derive(Clone, Copy)]
pub(in crate::step) struct Role {
    pub id: BodyId,
    pub is_dynamic: bool,
    pub is_awake: bool,
    /// Its manifolds must be made anew.
    pub is_stale: bool,
    /// It has left the place where its box and its pairs were last looked at.
    pub has_shifted: bool,
    /// Its pairs must be found anew.
    pub has_new_bounds: bool,
    /// Its surface moves, whether or not it does.
    pub is_conveyor: bool,
    pub is_cylinder: bool,
    pub has_ball_joint: bool,
    pub is_sensor: bool,
    /// It lies outside the spatial map, and so meets surfaces alone.
    pub is_off_map: bool,
}

impl Role {
    /// Of a body at rest.
    #[inline]
    pub(super) fn of(frame: &Frame, map: &Option<Bounds>, actor: &Actor) -> Self {
        let Identity { id, kind, .. } = actor.identity;
        Self {
            id,
            is_dynamic: kind == BodyKind::Dynamic,
            is_awake: false,
            is_stale: false,
            has_shifted: false,
            has_new_bounds: false,
            is_conveyor: frame
                .state
                .contact_modifiers
                .get(id.slot())
                .is_some_and(|skin| skin.velocity != FxVec3::ZERO),
            is_cylinder: frame.collider_at(actor.collider).is_cylinder(),
            has_ball_joint: false,
            is_sensor: frame.state.filters.get(id.slot()).is_some_and(|filter| filter.is_sensor),
            is_off_map: actor.is_off_map(frame, map),
        }
    }

    /// Sets its actor going.
    #[inline]
    pub(super) fn wake(
        &mut self,
        frame: &Frame,
        map: &Option<Bounds>,
        clock: &Clock,
        actor: &mut Actor,
    ) {
        let Some(motion) = frame.state.motions.get(self.id.slot()) else { return };
        (self.is_stale, self.has_shifted) = actor.set_going(frame, clock, motion);
        self.is_off_map = self.is_off_map && actor.is_off_map(frame, map);
        self.is_awake = true;
    }
}

//! The few facts about a body that decide what becomes of its pairs.

use super::body::StepBody;
use super::drift::Reuse;
use crate::frame::{BodyId, BodyKind, Frame};
use crate::math::FxVec3;
use crate::math::precise::{Bounds, Real};
use crate::step::clock::Clock;

/// What every pair asks of its bodies, kept apart from [`StepBody`] so that it stays in the cache.
#[derive(Clone, Copy)]
pub struct BodyFlags {
    pub id: BodyId,
    pub is_dynamic: bool,
    pub is_awake: bool,
    /// The body's manifolds must be made anew.
    pub is_stale: bool,
    /// The body has left the place where its box and its pairs were last looked at.
    pub has_shifted: bool,
    /// The body's pairs must be found anew.
    pub has_new_bounds: bool,
    /// The body's surface moves, whether or not the body does.
    pub is_conveyor: bool,
    pub inner_radius: Real,
    pub is_sensor: bool,
    /// The body lies outside the spatial map, and so meets surfaces alone.
    pub is_off_map: bool,
    /// The map's limits have kept the body from meeting some other.
    pub is_over_limit: bool,
}

impl BodyFlags {
    /// The flags of a body at rest.
    #[inline]
    pub(super) fn new(frame: &Frame, map: &Option<Bounds>, body: &StepBody) -> Self {
        let modifiers = frame.state.contact_modifiers.get(body.slot());
        let collider = frame.collider_at(body.collider);

        Self {
            id: body.identity.id,
            is_dynamic: body.identity.kind == BodyKind::Dynamic,
            is_awake: false,
            is_stale: false,
            has_shifted: false,
            has_new_bounds: false,
            is_conveyor: modifiers.is_some_and(|modifiers| modifiers.velocity != FxVec3::ZERO),
            inner_radius: collider.inner_radius,
            is_sensor: frame.state.filters.get(body.slot()).is_some_and(|filter| filter.is_sensor),
            is_off_map: body.is_off_map(frame, map),
            is_over_limit: false,
        }
    }

    /// Sets the body in motion, if the frame has it awake.
    #[inline]
    pub(super) fn wake(
        &mut self,
        frame: &Frame,
        map: &Option<Bounds>,
        clock: &Clock,
        body: &mut StepBody,
    ) {
        let Some(motion) = frame.state.motions.get(self.id.slot()) else { return };
        let reuse = body.set_in_motion(frame, clock, motion);
        self.is_stale = reuse == Reuse::Stale;
        self.has_shifted = reuse != Reuse::All;
        self.is_off_map = self.is_off_map && body.is_off_map(frame, map);
        self.is_awake = true;
    }
}

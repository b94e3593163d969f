//! A frame's spatial map, its focus points, and the tier that each body is in.

use crate::frame::ids::{BodyId, Slot};
use crate::frame::model::{
    FrameError, MapError, SpatialMap, TierId, TierLimits, check_focus_points,
};
use crate::frame::state::Frame;
use crate::math::FxVec3;

impl Frame {
    /// The spatial map. Without one the world is unbounded.
    pub fn map(&self) -> Option<&SpatialMap> {
        self.state.map.as_ref()
    }

    /// Sets the spatial map, or takes it away. Any change wakes every body.
    ///
    /// # Errors
    /// The map was deserialised from something that its constructors refuse.
    pub fn set_map(&mut self, map: impl Into<Option<SpatialMap>>) -> Result<(), MapError> {
        let map = map.into().map(SpatialMap::checked).transpose()?;
        if map != *self.state.map {
            *self.state.map.edit() = map;
            self.disturb_all();
        }
        Ok(())
    }

    /// The points from which the distances of tiers are measured.
    pub fn focus_points(&self) -> &[FxVec3] {
        &self.state.focus_points
    }

    /// Sets the focus points. They must be the same on every peer, such as all players' positions.
    /// Without any, bodies are in the first tier.
    ///
    /// # Errors
    /// There are too many, or one is outside the world.
    pub fn set_focus_points(&mut self, points: &[FxVec3]) -> Result<(), MapError> {
        check_focus_points(points)?;
        if points != self.focus_points() {
            *self.state.focus_points.edit() = points.into();
        }
        Ok(())
    }

    /// The tier that a body is in, by the game's choice or by the distance of its origin.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn tier_of(&self, id: BodyId) -> Result<TierId, FrameError> {
        Ok(self.tier_in(self.identity(id)?.id.slot()))
    }

    pub(crate) fn tier_in(&self, slot: Slot) -> TierId {
        let tiers = || self.map().into_iter().flat_map(SpatialMap::tiers);
        let by_distance = || {
            let position = self.state.poses.value(slot).position.to_fx_point();
            let distance = self
                .focus_points()
                .iter()
                .map(|point| point.distance(position))
                .min()
                .unwrap_or_default();
            tiers().take_while(|tier| tier.distance < distance).count()
        };
        let index = self.state.tiers.value(slot).map_or_else(by_distance, |tier| tier as usize);
        TierId::ALL[index.min(tiers().count().saturating_sub(1))]
    }

    /// Each tier's limits at the present time scale, if the map has limits at any.
    pub(crate) fn limits(&self) -> Option<[TierLimits; 4]> {
        let map = self
            .map()
            .filter(|map| map.tiers().any(|tier| tier.limits != [TierLimits::NONE; 3]))?;
        Some(map.tiers.map(|tier| {
            tier.map_or(TierLimits::NONE, |tier| tier.limits_at(self.settings().time_scale()))
        }))
    }
}

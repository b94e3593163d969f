//! The enlarged boxes under which bodies are filed.

use crate::frame::ids::BodyId;
use crate::frame::model::Identity;
use crate::frame::state::Frame;
use crate::math::precise::{Bounds, Real, real};

impl Frame {
    /// Every box is at least this much larger than its collider, in metres.
    pub(crate) const BOUNDS_MARGIN: Real = real!(0.015);

    /// Gives a body new bounds, in the column and in its tree.
    pub(crate) fn set_bounds(&mut self, identity: &Identity, bounds: Bounds) {
        let (slot, proxy) = (identity.id.slot(), self.proxy(identity));
        let (is_awake, old) =
            (self.state.motions.contains(slot), self.caches.bounds.get(slot).copied());
        self.edit_tree(slot, is_awake, |tree| match old {
            Some(old) => tree.update(&old, bounds, proxy),
            None => tree.insert(bounds, proxy),
        });
        self.caches.bounds.set(slot, bounds);
    }

    /// Whether two enabled bodies' boxes are near enough for them to be a pair.
    #[inline]
    pub(crate) fn are_near(&self, a: BodyId, b: BodyId) -> bool {
        let Some((a_bounds, b_bounds)) =
            self.caches.bounds.get(a.slot()).zip(self.caches.bounds.get(b.slot()))
        else {
            return false;
        };
        a_bounds.overlaps(b_bounds) && self.surface_reaches(a, b) && self.surface_reaches(b, a)
    }

    /// False only if the first body is a plane or the inside of a sphere, and clear of the other's box.
    #[inline]
    pub(crate) fn surface_reaches(&self, surface: BodyId, other: BodyId) -> bool {
        let reaches = |(identity, bounds): (&Identity, &Bounds)| {
            self.collider_of(identity)
                .may_reach(self.state.poses.value(surface.slot()).transform(), bounds)
        };
        !self.state.surfaces.contains(surface.slot())
            || self.state.surfaces.contains(other.slot())
            || self
                .identity(surface)
                .ok()
                .zip(self.caches.bounds.get(other.slot()))
                .is_some_and(reaches)
    }

    /// Fits an enabled body's bounds to where it is now.
    pub(crate) fn refit(&mut self, identity: &Identity) {
        let slot = identity.id.slot();
        if !self.state.disabled.contains(slot) {
            let bounds =
                self.collider_of(identity).bounds(&self.state.poses.value(slot).transform());
            self.set_bounds(identity, bounds.expand(Self::BOUNDS_MARGIN));
        }
    }
}

//! Which bodies are awake, and the boxes under which they are filed.

use alloc::vec::Vec;

use super::components::{Identity, Idle, Motion, Pose};
use super::{BodyId, BodyKind, BodyView, Frame, Proxy, Slot};
use crate::math::precise::{Bounds, Real, Vector, real};

impl Frame {
    /// Every box is at least this much larger than its collider, in metres.
    pub(crate) const BOUNDS_MARGIN: Real = real!(0.015);

    /// Gives a body new bounds, in the column and in its tree.
    pub(crate) fn set_bounds(&mut self, proxy: Proxy, bounds: Bounds) {
        let slot = proxy.id.slot();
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
            self.set_bounds(identity.proxy(), bounds.expand(Self::BOUNDS_MARGIN));
        }
    }

    /// Takes a body out of its tree and out of motion, before it is removed or remade.
    pub(super) fn withdraw(&mut self, identity: &Identity) {
        let slot = identity.id.slot();
        self.disturb(identity);
        // Of the bodies that pass through a slot between two steps, only the first has contacts.
        if !self.caches.former.contains(slot) {
            self.caches.former.set(slot, BodyView::new(&*self, *identity).event_body());
        }
        let was_awake = self.state.motions.remove(slot).is_some();
        if let Some(bounds) = self.caches.bounds.remove(slot) {
            self.edit_tree(slot, was_awake, |tree| tree.remove(&bounds, identity.proxy()));
        }
        self.caches.drifts.remove(slot);
    }

    /// Puts a body at the position and the rotation of `pose`.
    pub(super) fn teleport(&mut self, identity: &Identity, pose: Pose) {
        let (slot, old) = (identity.id.slot(), self.state.poses.value(identity.id.slot()));
        if (pose.position, pose.rotation) != (old.position, old.rotation) {
            let placement =
                old.placement.next(self.tick(), identity.tag, pose.position.to_fx_point());
            self.disturb(identity);
            self.state.poses.set(slot, Pose { placement, ..pose });
            self.refit(identity);
        }
    }

    /// Gives an enabled body velocities that are in range, and wakes it if they are new.
    pub(super) fn set_velocities(
        &mut self,
        identity: &Identity,
        [velocity, angular_velocity]: [Vector; 2],
    ) {
        let (slot, old) = (identity.id.slot(), self.state.motions.value(identity.id.slot()));
        if [velocity, angular_velocity] == [old.velocity, old.angular_velocity] {
            return;
        }
        if !self.state.motions.contains(slot) {
            self.disturb(identity);
            self.set_awake(slot, true);
        }
        self.state.motions.set(slot, Motion { velocity, angular_velocity, idle: Idle::default() });
    }

    /// Makes a body awake and at rest, or still. Either way its velocity is zero afterwards.
    pub(crate) fn set_awake(&mut self, slot: Slot, is_awake: bool) {
        if let (Some(&identity), Some(&bounds)) =
            (self.state.identities.get(slot), self.caches.bounds.get(slot))
            && self.state.motions.contains(slot) != is_awake
        {
            self.edit_tree(slot, !is_awake, |tree| tree.remove(&bounds, identity.proxy()));
            self.edit_tree(slot, is_awake, |tree| tree.insert(bounds, identity.proxy()));
        }
        self.state.motions.assign(slot, is_awake.then(Motion::default));
        self.caches.drifts.remove(slot);
    }

    /// Wakes the island in which a body sleeps, if any, and reports its bodies.
    pub(crate) fn wake_island(&mut self, slot: Slot, mut report: impl FnMut(Slot)) {
        let mut next = self.state.sleeps.get(slot).map(|sleep| sleep.island);
        while let Some(slot) = next
            && let Some(sleep) = self.state.sleeps.remove(slot)
        {
            self.set_awake(slot, true);
            self.caches.disturbed.set(slot, ());
            report(slot);
            next = sleep.next_in_island;
        }
    }

    /// Wakes a dynamic body, and starts its wait for sleep anew.
    pub(super) fn rouse(&mut self, slot: Slot) {
        self.wake_island(slot, drop);
        if let Some(&motion) = self.state.motions.get(slot).filter(|motion| motion.idle.ticks > 0) {
            self.state.motions.set(slot, Motion { idle: Idle::default(), ..motion });
        }
    }

    /// Prepares for a change to a body that its contacts cannot foresee: wakes it and all that
    /// rests on it or is joined to it, and has the next step look at it afresh.
    pub(super) fn disturb(&mut self, identity: &Identity) {
        let slot = identity.id.slot();
        self.caches.disturbed.set(slot, ());
        self.wake_partners(slot);
        if identity.kind == BodyKind::Dynamic {
            return self.wake_island(slot, drop);
        }
        let mut near = Vec::new();
        if let Some(bounds) = self.caches.bounds.get(slot) {
            self.neighbors(slot, bounds, false, &mut |proxy| {
                near.extend(proxy.is_dynamic.then_some(proxy.id))
            });
        }
        for sleeper in near {
            let sleep = self.state.sleeps.get(sleeper.slot());
            let contacts = sleep.and_then(|sleep| self.caches.resting.get(sleep.island));
            if contacts.is_some_and(|contacts| contacts.find(identity.id, sleeper).is_some()) {
                self.wake_island(sleeper.slot(), drop);
            }
        }
    }

    pub(crate) fn disturb_all(&mut self) {
        for (slot, identity) in self.state.identities.clone().iter() {
            if identity.kind != BodyKind::Static || self.state.motions.contains(slot) {
                self.caches.disturbed.set(slot, ());
                self.wake_island(slot, drop);
            }
        }
    }
}

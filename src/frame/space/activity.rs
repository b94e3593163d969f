//! Which bodies are awake, and the changes that wake them.

use alloc::vec::Vec;

use crate::frame::ids::Slot;
use crate::frame::model::{BodyKind, Identity, Idle, Motion, Pose};
use crate::frame::state::Frame;
use crate::math::precise::Vector;

impl Frame {
    /// Puts a body at the position and the rotation of `pose`.
    pub(in crate::frame) fn teleport(&mut self, identity: &Identity, pose: Pose) {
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
    pub(in crate::frame) fn set_velocities(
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
            let proxy = self.proxy(&identity);
            self.edit_tree(slot, !is_awake, |tree| tree.remove(&bounds, proxy));
            self.edit_tree(slot, is_awake, |tree| tree.insert(bounds, proxy));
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
            self.derived.woken_from.set(slot, sleep.island);
            report(slot);
            next = sleep.next_in_island;
        }
    }

    /// Wakes a dynamic body, and starts its wait for sleep anew.
    pub(in crate::frame) fn wake_and_reset_idle(&mut self, slot: Slot) {
        self.wake_island(slot, drop);
        if let Some(&motion) = self.state.motions.get(slot).filter(|motion| motion.idle.ticks > 0) {
            self.state.motions.set(slot, Motion { idle: Idle::default(), ..motion });
        }
    }

    /// Wakes the bodies that are joined to one.
    #[inline]
    pub(in crate::frame) fn wake_partners(&mut self, body: Slot) {
        let partners: Vec<_> = self.joints_of(body).flat_map(|joint| joint.bodies).collect();
        partners.into_iter().for_each(|partner| self.wake_and_reset_idle(partner.slot()));
    }

    /// Prepares for a change to a body that its contacts cannot foresee: wakes it and all that
    /// rests on it or is joined to it, and has the next step look at it afresh.
    pub(in crate::frame) fn disturb(&mut self, identity: &Identity) {
        let slot = identity.id.slot();
        self.caches.disturbed.set(slot, ());
        self.wake_partners(slot);
        self.wake_touching(identity);
    }

    /// Wakes every island among whose contacts a body has a pair.
    pub(crate) fn wake_touching(&mut self, identity: &Identity) {
        let slot = identity.id.slot();
        if identity.kind == BodyKind::Dynamic {
            return self.wake_island(slot, drop);
        }
        let mut near = Vec::new();
        if let Some(bounds) = self.caches.bounds.get(slot) {
            let own = self.proxy(identity);
            self.neighbors(&own, bounds, false, &mut |proxy| near.push(proxy.id));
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
        if core::mem::replace(&mut self.derived.are_all_disturbed, true) {
            return;
        }
        for (slot, identity) in self.state.identities.clone().iter() {
            if identity.kind != BodyKind::Static || self.state.motions.contains(slot) {
                self.caches.disturbed.set(slot, ());
                self.wake_island(slot, drop);
            }
        }
    }
}

//! Which bodies are awake, and where each is filed in the trees.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use triomphe::Arc;

use super::components::{Identity, Idle, Motion, Pose};
use super::{BodyId, BodyKind, BodyView, Frame, Slot, WorldId};
use crate::geometry::Tree;
use crate::math::precise::{Bounds, Real, Vector, real};

/// A body as a tree knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proxy {
    pub id: BodyId,
    pub is_dynamic: bool,
}

impl Identity {
    #[inline]
    pub(crate) fn proxy(&self) -> Proxy {
        Proxy { id: self.id, is_dynamic: self.kind == BodyKind::Dynamic }
    }
}

/// Every enabled body of a world is in exactly one, under its enlarged box. A step seldom writes to `still`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trees {
    pub awake: Tree<Proxy>,
    pub still: Tree<Proxy>,
}

impl Trees {
    pub(super) fn of(&mut self, is_awake: bool) -> &mut Tree<Proxy> {
        if is_awake { &mut self.awake } else { &mut self.still }
    }
}

/// The trees of each world, so that worlds in the same place cost each other nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Worlds {
    first: Trees,
    /// Those that have bodies.
    others: Arc<BTreeMap<WorldId, Trees>>,
}

impl Worlds {
    #[inline]
    pub fn get(&self, world: WorldId) -> Option<&Trees> {
        if world == WorldId::default() { Some(&self.first) } else { self.others.get(&world) }
    }

    #[inline]
    pub(super) fn edit(&mut self, world: WorldId, edit: impl FnOnce(&mut Trees)) {
        if world == WorldId::default() {
            return edit(&mut self.first);
        }
        let others = Arc::make_mut(&mut self.others);
        let trees = others.entry(world).or_default();
        edit(trees);
        if trees.awake.is_empty() && trees.still.is_empty() {
            others.remove(&world);
        }
    }
}

impl Frame {
    /// Every box is at least this much larger than its collider, in metres.
    pub(crate) const BOUNDS_MARGIN: Real = real!(0.015);

    #[inline]
    pub(super) fn world_of(&self, slot: Slot) -> WorldId {
        self.state.filters.value(slot).world
    }

    /// The trees of a body's world.
    #[inline]
    pub(crate) fn trees_around(&self, slot: Slot) -> Option<&Trees> {
        self.worlds.get(self.world_of(slot))
    }

    /// Gives a body new bounds, in the column and in its tree.
    pub(crate) fn set_bounds(&mut self, proxy: Proxy, bounds: Bounds) {
        let slot = proxy.id.slot();
        let (is_awake, old) = (self.state.motions.contains(slot), self.caches.bounds.get(slot));
        self.worlds.edit(self.world_of(slot), |trees| match old {
            Some(old) => trees.of(is_awake).update(old, bounds, proxy),
            None => trees.of(is_awake).insert(bounds, proxy),
        });
        self.caches.bounds.set(slot, bounds);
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
            self.caches.former.set(slot, BodyView::new(&*self, *identity).party());
        }
        let was_awake = self.state.motions.remove(slot).is_some();
        if let Some(bounds) = self.caches.bounds.remove(slot) {
            self.worlds.edit(self.world_of(slot), |trees| {
                trees.of(was_awake).remove(&bounds, identity.proxy())
            });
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
        if let (Some(identity), Some(bounds)) =
            (self.state.identities.get(slot), self.caches.bounds.get(slot))
            && self.state.motions.contains(slot) != is_awake
        {
            self.worlds.edit(self.world_of(slot), |trees| {
                trees.of(!is_awake).remove(bounds, identity.proxy());
                trees.of(is_awake).insert(*bounds, identity.proxy());
            });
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

    /// Prepares for a change to a body that its contacts cannot foresee: wakes it and all that
    /// rests on it, and has the next step look at it afresh.
    pub(super) fn disturb(&mut self, identity: &Identity) {
        let slot = identity.id.slot();
        self.caches.disturbed.set(slot, ());
        if identity.kind == BodyKind::Dynamic {
            return self.wake_island(slot, drop);
        }
        let mut near = Vec::new();
        if let Some((bounds, trees)) = self.caches.bounds.get(slot).zip(self.trees_around(slot)) {
            trees.still.overlapping(bounds, &mut |proxy| near.push(proxy.id));
        }
        for sleeper in near {
            let sleep = self.state.sleeps.get(sleeper.slot());
            let contacts = sleep.and_then(|sleep| self.caches.resting.get(sleep.island));
            if contacts.is_some_and(|contacts| contacts.has_pair(identity.id, sleeper)) {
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

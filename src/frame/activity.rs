//! Which bodies are awake, and where each is filed in the trees.

use alloc::vec::Vec;

use super::components::{Identity, Motion};
use super::{BodyId, BodyKind, Frame, Slot};
use crate::geometry::Tree;
use crate::math::precise::{Bounds, Real, real};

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

/// Every body is in exactly one, under its enlarged box. A step seldom writes to `still`.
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

impl Frame {
    /// Every box is at least this much larger than its collider, in metres.
    pub(crate) const BOUNDS_MARGIN: Real = real!(0.015);

    /// Gives a body new bounds, in the column and in its tree.
    pub(crate) fn set_bounds(&mut self, proxy: Proxy, bounds: Bounds) {
        let slot = proxy.id.slot();
        let tree = self.trees.of(self.state.motions.contains(slot));
        match self.caches.bounds.get(slot) {
            Some(old) => tree.update(old, bounds, proxy),
            None => tree.insert(bounds, proxy),
        }
        self.caches.bounds.set(slot, bounds);
    }

    /// Fits a body's bounds to where it is now.
    pub(crate) fn refit(&mut self, identity: &Identity) {
        let view = super::BodyView::new(&*self, *identity);
        let bounds = view.shape().bounds(&view.stored_pose().transform());
        self.set_bounds(identity.proxy(), bounds.expand(Self::BOUNDS_MARGIN));
    }

    /// Makes a body awake and at rest, or still. Either way its velocity is zero afterwards.
    pub(crate) fn set_awake(&mut self, slot: Slot, is_awake: bool) {
        if let (Some(identity), Some(bounds)) =
            (self.state.identities.get(slot), self.caches.bounds.get(slot))
            && self.state.motions.contains(slot) != is_awake
        {
            self.trees.of(!is_awake).remove(bounds, identity.proxy());
            self.trees.of(is_awake).insert(*bounds, identity.proxy());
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
        if let Some(bounds) = self.caches.bounds.get(slot) {
            self.trees.still.overlapping(bounds, &mut |proxy| near.push(proxy.id));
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
            if identity.kind != BodyKind::Static {
                self.caches.disturbed.set(slot, ());
                self.wake_island(slot, drop);
            }
        }
    }
}

//! Joins the results of two runs of one step.

use super::ids::Slot;
use super::state::{Frame, Proxy, TreeId};
use crate::math::precise::Bounds;

/// A body's entry in a tree.
#[derive(Clone, Copy, PartialEq)]
struct Entry {
    tree: TreeId,
    proxy: Proxy,
    bounds: Bounds,
}

impl Frame {
    /// Takes from another frame all that a step writes for each body and each joint, but for some of them.
    /// Pages and nodes without any of those are shared from then on, with their hashes.
    pub(crate) fn adopt_results(&mut self, other: &Self, bodies: &[Slot], joints: &[Slot]) {
        let mut worlds = other.worlds.clone();
        for &slot in bodies {
            match [other, self].map(|frame| frame.tree_entry(slot)) {
                [old, new] if old == new => {}
                [Some(old), Some(Entry { tree, proxy, bounds })]
                    if (old.tree, old.proxy) == (tree, proxy) =>
                {
                    worlds.edit_tree(tree, |tree| tree.update(&old.bounds, bounds, proxy));
                }
                [old, new] => {
                    if let Some(Entry { tree, proxy, bounds }) = old {
                        worlds.edit_tree(tree, |tree| tree.remove(&bounds, proxy));
                    }
                    if let Some(Entry { tree, proxy, bounds }) = new {
                        worlds.edit_tree(tree, |tree| tree.insert(bounds, proxy));
                    }
                }
            }
        }
        self.worlds = worlds;

        let Self { state, caches, derived, .. } = self;
        state.poses.adopt_except(&other.state.poses, bodies);
        state.motions.adopt_except(&other.state.motions, bodies);
        state.sleeps.adopt_except(&other.state.sleeps, bodies);
        state.reactions.adopt_except(&other.state.reactions, joints);
        caches.disturbed.adopt_except(&other.caches.disturbed, bodies);
        caches.drifts.adopt_except(&other.caches.drifts, bodies);
        caches.bounds.adopt_except(&other.caches.bounds, bodies);
        caches.efforts.adopt_except(&other.caches.efforts, bodies);
        caches.resting.adopt_except(&other.caches.resting, bodies);
        caches.joint_impulses.adopt_except(&other.caches.joint_impulses, joints);
        derived.woken_from.adopt_except(&other.derived.woken_from, bodies);
    }

    fn tree_entry(&self, slot: Slot) -> Option<Entry> {
        Some(Entry {
            tree: self.tree_of(slot, self.state.motions.contains(slot))?,
            proxy: self.proxy(self.state.identities.get(slot)?),
            bounds: *self.caches.bounds.get(slot)?,
        })
    }
}

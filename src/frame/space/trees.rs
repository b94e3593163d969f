//! Which tree each body is filed in, and the search for its neighbours.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::frame::ids::{Slot, WorldId};
use crate::frame::model::{BodyKind, Filter, Identity};
use crate::frame::state::{Frame, Proxy, TreeEntry, TreeId, Trees, Wanted, Worlds};
use crate::geometry::Tree;
use crate::math::precise::Bounds;

impl Frame {
    /// The trees of a body's world.
    #[inline]
    pub(crate) fn trees_around(&self, slot: Slot) -> Option<&Trees> {
        self.worlds.get(self.state.filters.value(slot).world)
    }

    #[inline]
    pub(crate) fn proxy(&self, &Identity { id, kind, .. }: &Identity) -> Proxy {
        let Filter { layers, mask, sees_sensors, .. } = self.state.filters.value(id.slot());
        Proxy { id, kind, sees_sensors, layers, mask }
    }

    /// Reports the still bodies, the awake ones if asked, and the surfaces within some bounds that a
    /// body's kind and layers let it collide with.
    #[inline]
    pub(crate) fn neighbors(
        &self,
        own: &Proxy,
        bounds: &Bounds,
        with_awake: bool,
        report: &mut impl FnMut(Proxy),
    ) {
        self.neighbors_among(&self.worlds, own, bounds, with_awake, report);
    }

    /// The same, in the trees of any frame.
    #[inline]
    pub(crate) fn neighbors_among(
        &self,
        worlds: &Worlds,
        own: &Proxy,
        bounds: &Bounds,
        with_awake: bool,
        report: &mut impl FnMut(Proxy),
    ) {
        let slot = own.id.slot();
        if self.derived.shapeless.contains(slot) {
            return;
        }
        let wanted =
            if own.is_dynamic() { Wanted::ALL } else { Wanted::ALL.of_kinds(&[BodyKind::Dynamic]) };
        let mut search = |trees: &Trees, Wanted(tags): Wanted| {
            if with_awake {
                trees.awake.overlapping_with(tags, bounds, report);
            }
            trees.still.overlapping_with(tags, bounds, report);
        };
        if self.state.surfaces.contains(slot) {
            return worlds.all().for_each(|trees| search(trees, wanted));
        }
        if let Some(trees) = worlds.get(self.state.filters.value(slot).world) {
            search(trees, wanted.accepted_by(own));
        }
        if own.is_dynamic() && !self.state.surfaces.is_empty() {
            worlds.surfaces.overlapping(bounds, report);
        }
    }

    /// The tree that a body belongs in while it is awake, or while it is still.
    #[inline]
    fn tree_of(&self, slot: Slot, is_awake: bool) -> Option<TreeId> {
        let Filter { world, is_sensor, .. } = self.state.filters.value(slot);
        if self.derived.shapeless.contains(slot) {
            None
        } else if self.state.surfaces.contains(slot) {
            Some(TreeId::Surfaces)
        } else if is_sensor {
            Some(TreeId::Sensors(world))
        } else {
            Some(if is_awake { TreeId::Awake(world) } else { TreeId::Still(world) })
        }
    }

    #[inline]
    pub(in crate::frame) fn edit_tree(
        &mut self,
        slot: Slot,
        is_awake: bool,
        edit: impl FnOnce(&mut Tree<Proxy>),
    ) {
        if let Some(tree) = self.tree_of(slot, is_awake) {
            self.worlds.edit_tree(tree, edit);
        }
    }

    /// How a body is filed, if at all.
    pub(in crate::frame) fn tree_entry(&self, slot: Slot) -> Option<TreeEntry> {
        Some(TreeEntry {
            tree: self.tree_of(slot, self.state.motions.contains(slot))?,
            proxy: self.proxy(self.state.identities.get(slot)?),
            bounds: *self.caches.bounds.get(slot)?,
        })
    }

    /// Empties the trees of awake bodies until [`rebuild_awake_trees`](Self::rebuild_awake_trees). In a heap, finding
    /// a body in its tree takes a search of the whole heap.
    pub(crate) fn clear_awake_trees(&mut self) {
        let worlds: Vec<_> =
            self.worlds.others.keys().copied().chain([WorldId::default()]).collect();
        worlds
            .into_iter()
            .for_each(|world| self.worlds.edit(world, |trees| trees.awake = Tree::default()));
        self.worlds.omits_awake = true;
    }

    pub(crate) fn rebuild_awake_trees(&mut self) {
        let mut worlds = BTreeMap::<_, Vec<_>>::new();
        for slot in self.state.motions.slots() {
            let filter = self.state.filters.value(slot);
            let entry = self
                .caches
                .bounds
                .get(slot)
                .zip(self.state.identities.get(slot))
                .filter(|_| !filter.is_sensor && !self.derived.shapeless.contains(slot));
            worlds
                .entry(filter.world)
                .or_default()
                .extend(entry.map(|(&bounds, identity)| (bounds, self.proxy(identity))));
        }
        worlds.into_iter().for_each(|(world, mut entries)| {
            self.worlds.edit(world, |trees| trees.awake = Tree::of(&mut entries))
        });
        self.worlds.omits_awake = false;
    }
}

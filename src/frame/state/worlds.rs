//! The search trees of each world. They are derived from the bounds, so they are neither saved nor
//! hashed.

use alloc::collections::BTreeMap;

use triomphe::Arc;

use crate::frame::flags::Layers;
use crate::frame::ids::{BodyId, WorldId};
use crate::frame::model::BodyKind;
use crate::geometry::{Item, Tags, Tree};
use crate::math::precise::Bounds;

/// A body as a tree knows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proxy {
    pub id: BodyId,
    pub kind: BodyKind,
    pub sees_sensors: bool,
    pub layers: Layers,
    pub mask: Layers,
}

/// Which bodies a search wants. It passes over the branches that hold no such.
#[derive(Clone, Copy)]
pub(crate) struct Wanted(pub Tags);

/// The sets of a proxy's tags.
const LAYERS: usize = 0;
const MASK: usize = 1;
const KIND: usize = 2;
/// Every proxy has this flag beside its layers and its mask, so that a search can want empty ones too.
const ANY_LAYERS: u64 = 1 << 32;
/// The flag of a sensor that sees sensors, after those of the kinds.
const SEES_SENSORS: u64 = 1 << 3;

impl Proxy {
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }
}

impl Item for Proxy {
    #[inline(always)]
    fn tags(&self) -> Tags {
        let role = 1 << self.kind as u8 | if self.sees_sensors { SEES_SENSORS } else { 0 };
        Tags([u64::from(self.layers.0) | ANY_LAYERS, u64::from(self.mask.0) | ANY_LAYERS, role])
    }
}

impl Wanted {
    pub const ALL: Self = Self(Tags::ALL);

    /// Only those in one of these layers.
    #[inline]
    pub fn in_layers(self, layers: Layers) -> Self {
        self.with(LAYERS, layers.0.into())
    }

    /// Only those that a body's layers and mask let it meet.
    #[inline]
    pub fn accepted_by(self, body: &Proxy) -> Self {
        self.in_layers(body.mask).with(MASK, body.layers.0.into())
    }

    #[inline]
    pub fn of_kinds(self, kinds: &[BodyKind]) -> Self {
        self.with(KIND, kinds.iter().fold(0, |flags, &kind| flags | 1 << kind as u8))
    }

    /// Only the sensors that see sensors, of whatever kind.
    #[inline]
    pub fn seeing_sensors(self) -> Self {
        self.with(KIND, SEES_SENSORS)
    }

    #[inline]
    fn with(mut self, set: usize, flags: u64) -> Self {
        self.0.0[set] = flags;
        self
    }
}

/// The bodies of one world, under their enlarged boxes. A step seldom writes to `still`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trees {
    pub awake: Tree<Proxy>,
    pub still: Tree<Proxy>,
    pub sensors: Tree<Proxy>,
}

/// Names one of a frame's trees.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TreeId {
    Awake(WorldId),
    Still(WorldId),
    Sensors(WorldId),
    Surfaces,
}

/// A body's entry in a tree.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TreeEntry {
    pub tree: TreeId,
    pub proxy: Proxy,
    pub bounds: Bounds,
}

/// Every enabled body with a collider is in exactly one tree. Worlds in the same place cost each other nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Worlds {
    first: Trees,
    /// The trees of every other world that has bodies.
    pub(in crate::frame) others: Arc<BTreeMap<WorldId, Trees>>,
    /// The surfaces, which belong to every world.
    pub surfaces: Tree<Proxy>,
    /// Within a step, the awake bodies may be left out, to be filed all at once.
    pub(in crate::frame) omits_awake: bool,
}

impl Worlds {
    #[inline]
    pub fn get(&self, world: WorldId) -> Option<&Trees> {
        if world == WorldId::default() { Some(&self.first) } else { self.others.get(&world) }
    }

    pub(in crate::frame) fn all(&self) -> impl Iterator<Item = &Trees> {
        [&self.first].into_iter().chain(self.others.values())
    }

    pub fn has_sensors(&self) -> bool {
        self.all().any(|trees| !trees.sensors.is_empty())
    }

    /// Replaces the entry of one slot.
    pub(in crate::frame) fn refile(&mut self, old: Option<TreeEntry>, new: Option<TreeEntry>) {
        match (old, new) {
            _ if old == new => {}
            (Some(old), Some(TreeEntry { tree, proxy, bounds }))
                if (old.tree, old.proxy) == (tree, proxy) =>
            {
                self.edit_tree(tree, |tree| tree.update(&old.bounds, bounds, proxy));
            }
            _ => {
                if let Some(TreeEntry { tree, proxy, bounds }) = old {
                    self.edit_tree(tree, |tree| tree.remove(&bounds, proxy));
                }
                if let Some(TreeEntry { tree, proxy, bounds }) = new {
                    self.edit_tree(tree, |tree| tree.insert(bounds, proxy));
                }
            }
        }
    }

    #[inline]
    pub(in crate::frame) fn edit_tree(&mut self, id: TreeId, edit: impl FnOnce(&mut Tree<Proxy>)) {
        match id {
            TreeId::Awake(_) if self.omits_awake => {}
            TreeId::Awake(world) => self.edit(world, |trees| edit(&mut trees.awake)),
            TreeId::Still(world) => self.edit(world, |trees| edit(&mut trees.still)),
            TreeId::Sensors(world) => self.edit(world, |trees| edit(&mut trees.sensors)),
            TreeId::Surfaces => edit(&mut self.surfaces),
        }
    }

    #[inline]
    pub(in crate::frame) fn edit(&mut self, world: WorldId, edit: impl FnOnce(&mut Trees)) {
        if world == WorldId::default() {
            return edit(&mut self.first);
        }
        let others = Arc::make_mut(&mut self.others);
        let trees = others.entry(world).or_default();
        edit(trees);
        if trees.awake.is_empty() && trees.still.is_empty() && trees.sensors.is_empty() {
            others.remove(&world);
        }
    }
}

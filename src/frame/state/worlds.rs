//! The search trees of each world. They are derived from the bounds, so they are neither saved nor
//! hashed.

use alloc::collections::BTreeMap;

use triomphe::Arc;

use crate::frame::ids::{BodyId, WorldId};
use crate::frame::model::{BodyKind, Identity};
use crate::geometry::Tree;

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

/// The bodies of one world, under their enlarged boxes. A step seldom writes to `still`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trees {
    pub awake: Tree<Proxy>,
    pub still: Tree<Proxy>,
    pub sensors: Tree<Proxy>,
}

/// Every enabled body is in exactly one tree. Worlds in the same place cost each other nothing.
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

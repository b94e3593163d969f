//! The frame itself, and what can be read of it as a whole.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::derived::Derived;
use super::sections::{Caches, State};
use super::worlds::Worlds;
use crate::assets::AssetDb;
use crate::codec::{Checksum, hash_bytes};
use crate::frame::ids::Tick;
use crate::frame::model::{Diagnostics, Events, Settings};
use crate::frame::storage::Digest;

/// The whole state of a simulation at one tick.
///
/// A clone is a snapshot, and an assignment restores it. Both cost a few reference counts, whatever
/// the size of the world, since frames share all that they have in common.
#[derive(Clone)]
pub struct Frame {
    pub(crate) assets: Arc<AssetDb>,
    pub(crate) state: State,
    pub(crate) caches: Caches,
    /// Derived from the bounds, so neither saved nor hashed.
    pub(crate) worlds: Worlds,
    pub(crate) derived: Derived,
}

impl Frame {
    /// A frame at tick 0 with no bodies. If the settings name a default material that the assets
    /// lack, spawning a body reports that.
    pub fn new(assets: Arc<AssetDb>, settings: Settings) -> Self {
        let state = State { settings, ..State::default() };
        Self {
            assets,
            state,
            caches: Caches::default(),
            worlds: Worlds::default(),
            derived: Derived::default(),
        }
    }

    /// The database that this frame's bodies refer to.
    pub fn assets(&self) -> &Arc<AssetDb> {
        &self.assets
    }

    /// The number of steps so far.
    pub fn tick(&self) -> Tick {
        self.state.counters.tick
    }

    /// The settings.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// What has been clamped or dropped so far.
    pub fn diagnostics(&self) -> Diagnostics {
        self.state.counters.diagnostics
    }

    /// What happened in the step that made this frame.
    pub fn events(&self) -> Events {
        Events(self.state.events.clone())
    }

    /// A hash of all state, and of the assets' fingerprint. Equal frames have equal checksums on
    /// every platform. It costs what has changed since a related frame was last hashed.
    pub fn checksum(&self) -> Checksum {
        let mut bytes = Vec::with_capacity(4096);
        self.assets.fingerprint().digest(&mut bytes);
        self.state.digest(&mut bytes);
        self.caches.digest(&mut bytes);
        Checksum::from_bits(hash_bytes(&bytes))
    }

    /// The number of bodies.
    pub fn body_count(&self) -> usize {
        self.state.identities.len()
    }

    /// The number of bodies that the next step will move. It costs by these, and not by the others.
    pub fn awake_count(&self) -> usize {
        self.state.motions.len()
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("tick", &self.tick())
            .field("bodies", &self.body_count())
            .field("checksum", &self.checksum())
            .finish_non_exhaustive()
    }
}

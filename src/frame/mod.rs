//! The state of a simulation at one tick, and the ways to read and edit it.

mod activity;
mod body;
mod comparison;
mod components;
mod contacts;
mod error;
mod events;
mod flags;
mod hierarchy;
mod ids;
mod joint;
pub(crate) mod limits;
mod makeup;
mod map;
mod mobility;
mod options;
pub(crate) mod records;
mod rules;
mod sensing;
mod settings;
mod spawn;
pub(crate) mod state;
mod storage;
mod tiers;
mod validate;
mod view;
mod worlds;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

pub use self::body::{Body, BodyCollider, BodyKind, SolverKind};
pub(crate) use self::comparison::{Finding, Owner};
pub(crate) use self::components::{Drift, EventBody, Identity, Idle, Motion, Pose, Sleep};
pub(crate) use self::contacts::{ChildContact, Contacts, Manifold, ManifoldPoint, Pair};
pub use self::error::FrameError;
pub use self::events::{ContactEvent, EventIter, Events, JointEvent, PhysicsEvent, SensorEvent};
pub use self::flags::{CustomTags, Layers, Locks};
pub(crate) use self::ids::Slot;
pub use self::ids::{BodyId, JointId, Placement, Tick, UserTag, WorldId};
pub use self::joint::{
    Freedom, Joint, JointAxis, JointKind, JointMut, JointRef, JointView, Motor, Spring,
};
pub(crate) use self::joint::{
    JointData, JointDef, JointImpulses, JointReaction, LocalFrame, SwingTwist,
};
pub(crate) use self::limits::{Limiter, MAX_SPEED, MAX_SPEED_CHANGE, WORLD_EDGE};
pub(crate) use self::makeup::ColliderPlace;
use self::makeup::Derived;
pub(crate) use self::map::CellRange;
pub use self::map::{Cell, CellIndex, MapError, SpatialMap};
pub(crate) use self::mobility::Mobility;
pub(crate) use self::options::SpeedCaps;
pub use self::rules::{ContactRule, Ignore};
pub use self::settings::{Settings, TimeScale};
pub use self::state::Diagnostics;
use self::state::{Caches, State};
use self::storage::Digest;
pub(crate) use self::storage::Shared;
pub use self::tiers::{Tier, TierId, TierLimits};
pub use self::view::{BodyMut, BodyRef, BodyView};
pub(crate) use self::worlds::Proxy;
use self::worlds::Worlds;
use crate::assets::AssetDb;
use crate::codec::{Checksum, hash_bytes};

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

    /// Changes the settings. Any change but that of the time scale wakes every body.
    ///
    /// # Errors
    /// The default material is not in the database.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), FrameError> {
        self.check_material(settings.default_material())?;
        let old = core::mem::replace(&mut self.state.settings, settings);
        if settings != old.with_time_scale(settings.time_scale()) {
            self.disturb_all();
        }
        Ok(())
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

    /// Whether a handle is that of a body in this frame.
    pub fn contains(&self, id: BodyId) -> bool {
        self.identity(id).is_ok()
    }

    /// The number of bodies.
    pub fn body_count(&self) -> usize {
        self.state.identities.len()
    }

    /// The number of bodies that the next step will move. It costs by these, and not by the others.
    pub fn awake_count(&self) -> usize {
        self.state.motions.len()
    }

    /// Every body, in order of creation.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        let mut identities: Vec<_> =
            self.state.identities.iter().map(|(_, identity)| identity).collect();
        identities.sort_by_key(|identity| identity.id);
        identities.into_iter().map(move |&identity| BodyView::new(self, identity))
    }

    /// Reads a body.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>, FrameError> {
        Ok(BodyView::new(self, *self.identity(id)?))
    }

    /// Reads and edits a body. Borrowing it changes nothing, and does not wake it.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>, FrameError> {
        let identity = *self.identity(id)?;
        Ok(BodyView::new(self, identity))
    }

    #[inline]
    pub(crate) fn identity(&self, id: BodyId) -> Result<&Identity, FrameError> {
        let identity = self.state.identities.get(id.slot());
        identity.filter(|identity| identity.id == id).ok_or(FrameError::StaleBody(id))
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

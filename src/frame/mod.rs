//! The state of a simulation at one tick, and the ways to read and edit it.

// Each module imports only from those above it.

mod ids;

mod flags;

pub(crate) mod limits;

mod storage;

mod model;

pub(crate) mod state;

mod space;

mod body;

mod joint;

mod remove;

mod splice;

mod file;

pub use self::body::{Body, BodyMut, BodyRef, BodyView};
pub(crate) use self::file::{BodyRecord, JointRecord};
pub use self::flags::{CustomTags, Layers, Locks};
pub(crate) use self::ids::Slot;
pub use self::ids::{BodyId, JointId, Placement, Tick, UserTag, WorldId};
pub use self::joint::{Joint, JointMut, JointRef, JointView};
pub(crate) use self::limits::{Limiter, MAX_SPEED, MAX_SPEED_CHANGE, WORLD_EDGE};
pub use self::model::{
    BodyCollider, BodyKind, Cell, CellIndex, ContactEvent, ContactRule, Diagnostics, EventIter,
    Events, FrameError, Freedom, Ignore, JointAxis, JointEvent, JointKind, MapError, Motor,
    PhysicsEvent, SensorEvent, Settings, SolverKind, SpatialMap, Spring, Tier, TierId, TierLimits,
    TimeScale,
};
pub(crate) use self::model::{
    CellRange, ChildContact, ContactPages, Contacts, Drift, Effort, EventBody, Identity, Idle,
    JointAngles, JointData, JointDef, JointImpulses, JointReaction, JointSolver, LocalFrame,
    Manifold, ManifoldPoint, Mobility, Motion, Pair, PairContacts, Pose, Rolling, Sleep, SpeedCaps,
    Winding,
};
pub use self::state::Frame;
pub(crate) use self::state::{Change, ColliderPlace, Finding, Owner, Proxy, Wanted};
pub(crate) use self::storage::Shared;

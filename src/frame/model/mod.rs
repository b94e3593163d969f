//! The plain values that a frame holds, each with its checks. None of them knows of a frame.

mod body_def;
mod components;
mod contact_pages;
mod contact_rule;
mod contacts;
mod counters;
mod error;
mod events;
mod freedom;
mod joint_angles;
mod joint_def;
mod joint_kind;
mod joint_solution;
mod kinds;
mod map;
mod mobility;
mod options;
mod settings;
mod swing_twist;
mod tiers;

pub use self::body_def::BodyCollider;
pub(crate) use self::body_def::BodyDef;
pub(crate) use self::components::{
    Disabled, Drift, Effort, EventBody, Identity, Idle, Load, Motion, ParentLink, Pose, Sleep,
    Target,
};
pub(crate) use self::contact_pages::ContactPages;
pub use self::contact_rule::{ContactRule, Ignore};
pub(crate) use self::contact_rule::{MaterialPair, MaterialRules};
pub(crate) use self::contacts::{
    ChildContact, Contacts, Manifold, ManifoldPoint, Pair, PairContacts, Rolling,
};
pub(crate) use self::counters::Counters;
pub use self::counters::Diagnostics;
pub use self::error::FrameError;
pub use self::events::{ContactEvent, EventIter, Events, JointEvent, PhysicsEvent, SensorEvent};
pub use self::freedom::{Freedom, Motor, Spring};
pub(crate) use self::joint_angles::{JointAngles, Winding};
pub(crate) use self::joint_def::{JointData, JointDef, LocalFrame};
pub use self::joint_kind::{JointAxis, JointKind};
pub(crate) use self::joint_solution::{JointImpulses, JointReaction, JointSolver};
pub use self::kinds::{BodyKind, SolverKind};
pub(crate) use self::map::CellRange;
pub(super) use self::map::check_focus_points;
pub use self::map::{Cell, CellIndex, MapError, SpatialMap};
pub(crate) use self::mobility::Mobility;
pub(crate) use self::options::{
    Balance, Confinement, ContactModifiers, Damping, Factor, Filter, Gyration, Mass, Options,
    SpeedCaps,
};
pub use self::settings::{Settings, TimeScale};
pub use self::tiers::{Tier, TierId, TierLimits};

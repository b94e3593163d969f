//! All of a frame's state, declared once. Hashing, writing, reading and comparing follow from the
//! declaration, so that none of them can forget a field.

use alloc::vec::Vec;

use super::changes::{Change, Changes};
use super::compare::{Component, Finding, Owner, Section};
use super::declare::{Suspicion, sections};
use super::delta::Patchable;
use crate::codec::{DecodeError, FileReader, FileWriter};
use crate::frame::flags::CustomTags;
use crate::frame::ids::{BodyId, Slot};
use crate::frame::model::{
    Balance, Confinement, ContactModifiers, ContactPages, Contacts, Counters, Damping, Disabled,
    Drift, Effort, EventBody, Factor, Filter, Identity, JointData, JointImpulses, JointReaction,
    Load, Mass, MaterialRules, Motion, Options, ParentLink, PhysicsEvent, Pose, Settings, Sleep,
    SolverKind, SpatialMap, SpeedCaps, Target, TierId,
};
use crate::frame::storage::{BodySet, Column, Shared};
use crate::geometry::{BakedShape, Surface};
use crate::math::precise::Bounds;
use crate::math::{FxMat3, FxVec3};

sections! {
    /// What a game would call its world. Every later release reads this whole.
    State {
        b"sett" settings: Settings => Cause "settings",
        b"coun" counters: Counters => Cause "",
        b"smap" map: Shared<Option<SpatialMap>> => Cause "map",
        b"focu" focus_points: Shared<Vec<FxVec3>> => Cause "focus_points",
        b"rule" material_rules: Shared<MaterialRules> => Cause "material_rules",
        b"iden" identities: Column<Identity> => Cause "",
        b"shap" shapes: Column<BakedShape> => Cause "shape",
        b"surf" surfaces: Column<Surface> => Cause "surface",
        b"scal" scales: Column<Factor> => Cause "scale",
        b"left" leftovers: Column<FxMat3> => Cause "leftover",
        b"mass" masses: Column<Mass> => Cause "mass",
        b"bala" balances: Column<Balance> => Cause "",
        b"damp" dampings: Column<Damping> => Cause "damping",
        b"grav" gravity_factors: Column<Factor> => Cause "gravity_factor",
        b"caps" speed_caps: Column<SpeedCaps> => Cause "speed_cap",
        b"conf" confinements: Column<Confinement> => Cause "",
        b"filt" filters: Column<Filter> => Cause "",
        b"skin" contact_modifiers: Column<ContactModifiers> => Cause "surface",
        b"cust" custom_tags: Column<CustomTags> => Cause "custom_tags",
        b"tier" tiers: Column<Option<TierId>> => Cause "tier",
        b"solv" solvers: Column<SolverKind> => Cause "solver",
        /// The joints, by their own slots, as are their reactions and impulses.
        b"join" joints: Column<Shared<JointData>> => Cause "",
        b"link" links: Column<ParentLink> => Cause "local",
        /// Each pair stands under both its bodies.
        b"igno" ignored: Column<BodySet> => Cause "ignores",
        b"part" parting: Column<BodySet> => Cause "ignores_until_separated",
        b"disa" disabled: Column<Disabled> => Cause "disabled",
        b"targ" targets: Column<Target> => Cause "target",
        b"load" loads: Column<Load> => Cause "load_per_kg",
        /// The motions of awake bodies. One that is not dynamic is awake while it has a velocity.
        b"moti" motions: Column<Motion> => Velocity "",
        b"pose" poses: Column<Pose> => Pose "",
        b"read" reactions: Column<JointReaction> => Effect "",
        b"slee" sleeps: Column<Sleep> => Effect "sleep",
        /// The bodies inside each sensor.
        b"occu" occupants: Column<BodySet> => Effect "occupants",
        b"even" events: Shared<Vec<PhysicsEvent>> => Effect "events",
    }
}

sections! {
    /// What one step hands to the next. It decides the future bit for bit, so it is saved and
    /// hashed too, but another simulation version starts it afresh.
    Caches {
        /// Slots whose pairs and manifolds must be found anew.
        b"dist" disturbed: Column<()> => Effect "disturbed",
        /// Bodies that were removed or remade since the last step, as its contacts knew them.
        b"form" former: Column<EventBody> => Effect "former",
        /// The exits from sensors that removals since the last step have caused.
        b"exit" exits: Shared<Vec<PhysicsEvent>> => Effect "exits",
        b"drif" drifts: Column<Drift> => Effect "drift",
        /// Each enabled body's enlarged box, which always holds its collider.
        b"boun" bounds: Column<Bounds> => Effect "bounds",
        /// Every pair with an awake body.
        b"cont" contacts: ContactPages => Effect "",
        b"effo" joint_impulses: Column<JointImpulses> => Effect "impulses",
        b"stif" efforts: Column<Effort> => Effect "solver_effort",
        /// The contacts of each sleeping island, and of those woken since the last step.
        b"rest" resting: Column<Shared<Contacts>> => Effect "resting",
    }
}

impl Caches {
    /// Reads the one cache that every simulation version keeps. Without it, a body that entered a
    /// sensor and was removed would never be reported to leave.
    pub fn read_exits(&mut self, file: &FileReader<'_>) -> Result<(), DecodeError> {
        self.exits = file.section(*b"exit")?;
        Ok(())
    }
}

/// Ties each of a body's [`Options`] to its column.
macro_rules! option_columns {
    ($($option:ident => $column:ident,)*) => {
        impl State {
            pub fn options(&self, slot: Slot) -> Options {
                Options { $($option: self.$column.value(slot),)* }
            }

            pub fn set_options(&mut self, slot: Slot, options: &Options) {
                $(self.$column.store(slot, options.$option);)*
            }

            /// Whether each option that is stored in a slot has a body, and is not the default.
            pub fn are_options_canonical(&self, slot: Slot) -> bool {
                let (defaults, has_body) = (Options::default(), self.identities.contains(slot));
                $(self.$column.get(slot).is_none_or(|option| has_body && *option != defaults.$option))&&*
            }
        }
    };
}

option_columns! {
    scale => scales,
    leftover => leftovers,
    mass => masses,
    balance => balances,
    damping => dampings,
    gravity_factor => gravity_factors,
    speed_caps => speed_caps,
    confinement => confinements,
    filter => filters,
    contact_modifiers => contact_modifiers,
    custom_tags => custom_tags,
    tier => tiers,
    solver => solvers,
}

/// Tells a diff what an empty slot means: that the component is absent, or that it has its default.
macro_rules! components {
    (absent: $($Absent:ty),*; default: $($Default:ty),*;) => {
        $(impl Component for $Absent {})*
        $(impl Component for $Default {
            fn implied() -> Option<Self> {
                Some(Self::default())
            }
        })*
    };
}

components! {
    absent: (), Surface, Identity, BakedShape, ParentLink, Disabled, Target, Load, Sleep, Drift,
        EventBody, Bounds;
    default: Factor, FxMat3, Mass, Balance, Damping, SpeedCaps, Confinement, Filter,
        ContactModifiers, CustomTags, Option<TierId>, SolverKind, Effort;
}

impl Component for BodySet {
    fn implied() -> Option<Self> {
        Some(Self::default())
    }

    fn related(&self) -> &[BodyId] {
        self.ids()
    }
}

impl Component for Motion {
    const PRESENCE: &str = "is_awake";
}

impl Component for Pose {
    const PRESENCE: &str = "has_pose";
}

impl Component for Shared<JointData> {
    const OWNER: fn(Slot) -> Owner = Owner::Joint;
}

impl Component for JointReaction {
    const OWNER: fn(Slot) -> Owner = Owner::Joint;

    fn implied() -> Option<Self> {
        Some(Self::default())
    }
}

impl Component for JointImpulses {
    const OWNER: fn(Slot) -> Owner = Owner::Joint;
}

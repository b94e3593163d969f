//! All of a frame's state, declared once. Hashing, writing, reading and comparing follow from the
//! declaration, so that none of them can forget a field.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::comparison::Section;
use super::components::{Damping, Departed, Drift, Identity, Load, Mass, Motion, Pose, Sleep};
use super::contacts::Contacts;
use super::storage::{Column, Digest, Shared};
use super::{Finding, PhysicsEvent, Settings, Tick};
use crate::codec::{DecodeError, FileReader, FileWriter, Tag};
use crate::math::precise::Bounds;

/// Counts of what was clamped to the supported range, since the frame's tick 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostics {
    /// Velocities, forces and impulses that the game gave.
    pub clamped_inputs: u64,
    /// Steps of a body in which it reached the speed limit.
    pub clamped_speeds: u64,
    /// Steps of a body in which it reached the edge of the world.
    pub clamped_positions: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub tick: Tick,
    /// How many bodies were ever spawned, which is the serial number of the last.
    pub spawned: u64,
    pub diagnostics: Diagnostics,
}

macro_rules! sections {
    ($(#[$doc:meta])* $Group:ident { $($(#[$field_doc:meta])* $tag:literal $field:ident: $Type:ty => $label:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        pub(crate) struct $Group {
            $($(#[$field_doc])* pub $field: $Type,)*
        }

        impl $Group {
            pub fn digest(&self, out: &mut Vec<u8>) {
                $(self.$field.digest(out);)*
            }

            pub fn write(&self, file: &mut FileWriter<'_>) {
                $(file.section(*$tag, &self.$field);)*
            }

            /// Reports what differs, section by section in the declared order.
            pub fn findings(&self, other: &Self, report: &mut impl FnMut(Tag, Finding)) {
                $(self.$field.findings(&other.$field, $label, &mut |finding| report(*$tag, finding));)*
            }

            pub fn read(file: &FileReader<'_>) -> Result<Self, DecodeError> {
                Ok(Self { $($field: file.section(*$tag)?,)* })
            }
        }
    };
}

sections! {
    /// What a game would call its world. Every later release reads this whole. Causes come first.
    State {
        b"sett" settings: Settings => "settings",
        b"coun" counters: Counters => "",
        b"iden" identities: Column<Identity> => "",
        /// Of dynamic bodies.
        b"mass" masses: Column<Mass> => "mass",
        b"damp" dampings: Column<Damping> => "damping",
        b"load" loads: Column<Load> => "load_per_kg",
        /// Of awake bodies. A kinematic body is awake while it has a velocity.
        b"moti" motions: Column<Motion> => "",
        b"pose" poses: Column<Pose> => "",
        b"slee" sleeps: Column<Sleep> => "sleep",
        b"even" events: Shared<Vec<PhysicsEvent>> => "events",
    }
}

sections! {
    /// What one step hands to the next. It decides the future bit for bit, so it is saved and
    /// hashed too, but another simulation version starts it afresh.
    Caches {
        /// Slots whose pairs and manifolds must be found anew.
        b"dist" disturbed: Column<()> => "disturbed",
        b"depa" departed: Column<Departed> => "departed",
        b"drif" drifts: Column<Drift> => "drift",
        /// Each body's enlarged box, which always holds its collider.
        b"boun" bounds: Column<Bounds> => "bounds",
        /// Every pair with an awake body.
        b"cont" contacts: Shared<Contacts> => "",
        /// The contacts of each sleeping island, and of those woken since the last step.
        b"rest" resting: Column<Shared<Contacts>> => "resting",
    }
}

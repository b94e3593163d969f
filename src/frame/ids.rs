//! Handles, tags and ticks.

use alloc::vec::Vec;
use core::fmt;
use core::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use crate::codec::{compare_whole, hash_value, serde_records};
use crate::math::FxVec3;

const SLOT_BITS: u32 = 24;

/// A body's or a joint's place in the columns. Slots are reused, so no result may depend on their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Slot(u32);

impl Slot {
    pub fn new(index: usize) -> Option<Self> {
        (index < 1 << SLOT_BITS).then(|| Self::at(index))
    }

    /// For an index that is known to be in range.
    #[inline]
    pub(super) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $Id:ident $noun:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $Id(u64);

        impl $Id {
            /// `None` once the serial numbers are used up.
            pub(super) fn new(serial: u64, slot: Slot) -> Option<Self> {
                (serial.leading_zeros() >= SLOT_BITS).then(|| Self(serial << SLOT_BITS | u64::from(slot.0)))
            }

            /// The handle with these bits. Any bits are safe: a wrong handle gives an error when used.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }

            /// The handle as an integer.
            pub const fn to_bits(self) -> u64 {
                self.0
            }

            #[inline]
            pub(crate) fn slot(self) -> Slot {
                Slot(self.0 as u32 & ((1 << SLOT_BITS) - 1))
            }

            /// 1 for the first of its kind that a frame makes, and so on.
            pub(crate) fn serial(self) -> u64 {
                self.0 >> SLOT_BITS
            }
        }

        impl fmt::Display for $Id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}", $noun, self.serial())
            }
        }

        impl fmt::Debug for $Id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({} in slot {})", stringify!($Id), self.serial(), self.slot().0)
            }
        }
    )*};
}

handles! {
    /// The handle of a body. Handles are ordered by creation, and one timeline never reuses them.
    ///
    /// After a rollback, a different spawn can get a handle that the abandoned future gave to another
    /// body. Use a [`UserTag`] to recognise a body across rollbacks.
    BodyId "body";
    /// The handle of a joint. All that holds for a [`BodyId`] holds for it.
    JointId "joint";
}

/// A number of the game's choosing on each body and joint, such as an entity's id. The default is 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct UserTag(pub u64);

impl From<u64> for UserTag {
    fn from(tag: u64) -> Self {
        Self(tag)
    }
}

/// One of the separate worlds within a frame. Bodies of different worlds never touch. The default is 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct WorldId(pub u32);

impl From<u32> for WorldId {
    fn from(index: u32) -> Self {
        Self(index)
    }
}

/// The number of steps that led to a frame.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u64);

impl Tick {
    /// The tick after this one.
    pub const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// How many ticks this is after another, or 0 if it is not.
    pub const fn since(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

/// So many ticks later. It saturates.
impl Add<u64> for Tick {
    type Output = Self;
    fn add(self, ticks: u64) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

/// So many ticks earlier. It saturates.
impl Sub<u64> for Tick {
    type Output = Self;
    fn sub(self, ticks: u64) -> Self {
        Self(self.0.saturating_sub(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Marks an unbroken stretch of a body's motion. It changes when the body is spawned or teleported,
/// so a renderer may blend two poses of one handle only if their placements are equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Placement(u32);

impl Placement {
    /// A hash and not a count, so that a handle which a rollback gives to another body differs too.
    pub(super) fn next(self, tick: Tick, tag: UserTag, position: FxVec3) -> Self {
        Self(hash_value(&(self, tick, tag, position), &mut Vec::new()) as u32)
    }
}

serde_records!(Slot, BodyId, JointId, UserTag, WorldId, Tick, Placement);

compare_whole!(Slot, BodyId, JointId, UserTag, WorldId, Tick, Placement);

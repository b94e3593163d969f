//! Sets of flags that a body may carry.

use core::ops::{BitAnd, BitOr, Not};

use serde::{Deserialize, Serialize};

use crate::codec::{compare_whole, serde_records};
use crate::math::precise::{Real, Vector};

// `bitflags` would change the public API: its `contains` and `intersects` take `&self`, where these
// take `self`, and it would make a trait of another crate part of these types.
macro_rules! flags {
    ($($(#[$doc:meta])* $Flags:ident($visibility:vis $Bits:ty) = $all:expr;)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        $(#[$doc])*
        pub struct $Flags($visibility $Bits);

        impl $Flags {
            /// No flag.
            pub const NONE: Self = Self(0);
            /// Every flag.
            pub const ALL: Self = Self($all);

            /// Whether every flag of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether any flag of `other` is set.
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// The flags of both, as `|` gives them, but in a constant too.
            #[must_use]
            pub const fn union(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl BitOr for $Flags {
            type Output = Self;
            fn bitor(self, other: Self) -> Self {
                self.union(other)
            }
        }

        impl BitAnd for $Flags {
            type Output = Self;
            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }

        impl Not for $Flags {
            type Output = Self;
            fn not(self) -> Self {
                Self(self.0 ^ Self::ALL.0)
            }
        }
    )*};
}

flags! {
    /// Up to 32 flags of the game's choosing, which events report. The engine does not read them.
    CustomTags(pub u32) = u32::MAX;
    /// A set of the 32 collision layers, one to each bit.
    Layers(pub u32) = u32::MAX;
    /// The axes of the world along and about which a body cannot move.
    #[serde(from = "u8")]
    Locks(u8) = 0b111_111;
}

/// Bits 0 to 2 lock motion along X, Y and Z, and bits 3 to 5 turning about them. Others are dropped.
impl From<u8> for Locks {
    fn from(bits: u8) -> Self {
        Self(bits) & Self::ALL
    }
}

impl Layers {
    /// Layer 0 alone, which a body is in unless it says otherwise.
    pub const FIRST: Self = Self(1);
}

impl Locks {
    /// No motion along X.
    pub const TRANSLATION_X: Self = Self(1);
    /// No motion along Y.
    pub const TRANSLATION_Y: Self = Self(1 << 1);
    /// No motion along Z.
    pub const TRANSLATION_Z: Self = Self(1 << 2);
    /// No turning about X.
    pub const ROTATION_X: Self = Self(1 << 3);
    /// No turning about Y.
    pub const ROTATION_Y: Self = Self(1 << 4);
    /// No turning about Z.
    pub const ROTATION_Z: Self = Self(1 << 5);
    /// The centre of mass stays where it is.
    pub const TRANSLATION: Self = Self(0b111);
    /// The orientation stays as it is.
    pub const ROTATION: Self = Self(0b111 << 3);

    /// For X, Y and Z, whether motion along it is locked, and then whether turning about it is.
    pub(crate) fn axes(self) -> [[bool; 3]; 2] {
        [0, 3].map(|first| [0, 1, 2].map(|axis| self.0 >> (first + axis) & 1 == 1))
    }

    /// A linear and an angular quantity, without their locked components.
    pub(crate) fn restrict(self, vectors: [Vector; 2]) -> [Vector; 2] {
        let axes = self.axes();
        [0, 1].map(|part| {
            Vector::from_fn(|i| if axes[part][i] { Real::ZERO } else { vectors[part][i] })
        })
    }
}

serde_records!(CustomTags, Layers, Locks);

compare_whole!(CustomTags, Layers, Locks);

//! Asset ids, which are hashes of names. They stand this early since shapes name materials.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::hash_bytes;

macro_rules! asset_id {
    ($(#[$doc:meta])* $Id:ident) => {
        $(#[$doc])*
        ///
        /// It depends on the name alone, so it is the same in every database and on every peer.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $Id(u64);

        impl $Id {
            /// The id that an asset of this name has, whether or not one exists.
            pub fn from_name(name: &str) -> Self {
                Self(hash_bytes(name.as_bytes()))
            }

            /// The id with these bits.
            pub const fn from_bits(bits: u64) -> Self {
                Self(bits)
            }

            /// The id as an integer.
            pub const fn to_bits(self) -> u64 {
                self.0
            }
        }

        impl fmt::Debug for $Id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!(stringify!($Id), "({:016x})"), self.0)
            }
        }
    };
}

asset_id! {
    /// Identifies a material.
    MaterialId
}

asset_id! {
    /// Identifies a collider.
    ColliderId
}

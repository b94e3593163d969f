//! What can go wrong with assets.

use alloc::string::String;
use core::fmt;

use crate::geometry::ShapeError;
use crate::math::RangeError;

/// The kinds of asset. Each has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AssetKind {
    /// A [`PhysicsMaterial`](super::PhysicsMaterial).
    Material,
    /// A baked [`Shape`](crate::geometry::Shape).
    Collider,
}

impl fmt::Display for AssetKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Material => "material",
            Self::Collider => "collider",
        })
    }
}

/// Why an asset could not be added or found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AssetError {
    /// The name is taken. In theory, another name with the same 64-bit hash takes it too.
    #[error("there is already a {kind} named {name:?}")]
    DuplicateName {
        /// What was being added.
        kind: AssetKind,
        /// The name of the asset that is there already.
        name: String,
    },
    /// No asset has this name.
    #[error("there is no {kind} named {name:?}")]
    UnknownName {
        /// What was looked for.
        kind: AssetKind,
        /// The name that was looked for.
        name: String,
    },
    /// No asset has this id.
    #[error("this asset database has no {kind} with the id {id:016x}")]
    UnknownId {
        /// What was looked for.
        kind: AssetKind,
        /// The id's bits.
        id: u64,
    },
    /// A material's coefficient is out of range.
    #[error("material {name:?}: {cause}")]
    InvalidMaterial {
        /// The material's name.
        name: String,
        /// The coefficient at fault.
        cause: RangeError,
    },
    /// A shape cannot be baked.
    #[error("collider {name:?}: {cause}")]
    InvalidShape {
        /// The collider's name.
        name: String,
        /// What is wrong with its shape.
        cause: ShapeError,
    },
}

//! What can go wrong in building.

use super::PartId;
use crate::frame::{BodyId, FrameError};
use crate::geometry::ShapeError;

/// Why a building edit was refused. The frame is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BlockError {
    /// The frame refused a body, a part or a joint.
    #[error(transparent)]
    Frame(#[from] FrameError),
    /// A new body has no parts.
    #[error("a body of blocks needs at least one part")]
    NoParts,
    /// A part has an edge of less than one block.
    #[error("{0} is empty: each edge needs at least one block")]
    EmptyPart(PartId),
    /// Two parts of one body would share a block.
    #[error("{} overlaps {}", .0[0], .0[1])]
    Overlap([PartId; 2]),
    /// Two parts of one body would have the same id.
    #[error("the body already has a {0}")]
    DuplicatePart(PartId),
    /// The body has no part with this id.
    #[error("the body has no {0}")]
    UnknownPart(PartId),
    /// The body's collider is no compound.
    #[error("{0} is not made of blocks")]
    NotBlocks(BodyId),
}

impl From<ShapeError> for BlockError {
    fn from(error: ShapeError) -> Self {
        match error {
            ShapeError::EmptyCompound => Self::NoParts,
            ShapeError::DuplicateChild(key) => Self::DuplicatePart(key.into()),
            other => Self::Frame(other.into()),
        }
    }
}

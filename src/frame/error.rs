//! What can go wrong with an edit.

use super::{BodyId, BodyKind};
use crate::assets::AssetError;
use crate::math::RangeError;

/// Why a frame refused an edit or a look-up. The frame is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The body was removed, or never existed in this frame.
    #[error("{0} is not in this frame: the handle is stale")]
    StaleHandle(BodyId),
    /// A material or a collider is not in the frame's database.
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// A value is outside the supported range.
    #[error(transparent)]
    OutOfRange(#[from] RangeError),
    /// A rotation was given as the zero quaternion, or about the zero axis.
    #[error("the rotation has no direction: its axis or quaternion is zero")]
    ZeroRotation,
    /// A dynamic body was given a triangle mesh.
    #[error("a dynamic body cannot have a mesh collider: use a hull")]
    DynamicMesh,
    /// A body was given a property that its kind does not have.
    #[error("a {kind} body has no {property}")]
    WrongKind {
        /// The body's kind.
        kind: BodyKind,
        /// What it was given.
        property: &'static str,
    },
    /// The frame holds 2²⁴ bodies, or has spawned 2⁴⁰.
    #[error("the frame has no room for another body")]
    Full,
}

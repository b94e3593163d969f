//! One error type for code that does not care which.

use crate::assets::AssetError;
use crate::frame::FrameError;
use crate::math::RangeError;
use crate::snapshot::SnapshotError;

/// Any of the library's errors, so that `?` works on all of them in one function.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// See [`RangeError`].
    #[error(transparent)]
    Range(#[from] RangeError),
    /// See [`AssetError`].
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// See [`FrameError`].
    #[error(transparent)]
    Frame(#[from] FrameError),
    /// See [`SnapshotError`].
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}

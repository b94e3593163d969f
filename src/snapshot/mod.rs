//! A frame as a file, deltas, and the differences of two frames. `docs/formats.md` describes the bytes.

mod binding;
mod delta;
mod diff;
mod file;

pub use binding::AssetSource;
pub use delta::delta_base;
pub(crate) use delta::{Delta, write_delta};
pub(crate) use diff::diff_with_game;
pub use diff::{Difference, NamedBody, Subject, diff};
pub(crate) use file::GameData;
pub use file::{BodyNames, GameId, Snapshot, SnapshotError};

//! A frame as a file, and the differences of two frames. `docs/formats.md` describes the bytes.

mod binding;
mod diff;
mod file;

pub use binding::AssetSource;
pub(crate) use diff::diff_with_game;
pub use diff::{Difference, NamedBody, Subject, diff};
pub(crate) use file::GameData;
pub use file::{BodyNames, GameId, Snapshot, SnapshotError};

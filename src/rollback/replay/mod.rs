//! Replays: a starting state, then each tick's inputs and checksum, with key frames in between.

mod compare;
mod file;
mod playback;
mod recorder;

use alloc::format;
use alloc::string::String;

pub use compare::ReplayDiff;
pub use file::Replay;
pub use playback::{Playback, Verdict};
pub use recorder::{Recorder, RecorderOptions};
use serde::{Deserialize, Serialize};

use super::Desync;
use crate::codec::{Checksum, DecodeError, EncodeError, FileKind, Tag, records};
use crate::frame::Tick;
use crate::math::InstructionSet;
use crate::snapshot::SnapshotError;

/// A replay's version covers its own sections. Each snapshot in it has a version of its own.
const REPLAY: FileKind = FileKind { name: "replay", magic: *b"LOCKPLAY", version: 1 };
const START: Tag = *b"star";
const TICK: Tag = *b"tick";
const KEY_FRAME: Tag = *b"keyf";
const NOTE: Tag = *b"note";

/// The first section.
struct Start<'a> {
    game: &'a str,
    game_version: u32,
    tick: Tick,
    checksum: Checksum,
    snapshot: &'a [u8],
}

/// The inputs of one tick, and the checksum of the state that they led to.
#[derive(Clone, Copy, Debug)]
struct Step<'a> {
    checksum: Checksum,
    /// In the file, empty where they repeat those of the tick before.
    inputs: &'a [u8],
}

records! {
    Start<'a> { game, game_version, tick, checksum, snapshot }
    Step<'a> { checksum, inputs }
}

/// Why a replay could not be written, opened or played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The bytes are not a sound replay.
    #[error(transparent)]
    Decode(#[from] DecodeError),
    /// The game's state or inputs cannot be encoded.
    #[error(transparent)]
    Encode(#[from] EncodeError),
    /// A state in the replay cannot be loaded, or is of another game or other assets.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// The state to record is not the next one.
    #[error("the replay needs tick {expected} next, not {found}")]
    OutOfOrder {
        /// The tick after the last one recorded.
        expected: Tick,
        /// The tick that there was.
        found: Tick,
    },
    /// The replay does not reach the tick.
    #[error("tick {tick} is not in the replay, which runs from {first} to {last}")]
    NoSuchTick {
        /// The tick that was asked for.
        tick: Tick,
        /// The replay's first.
        first: Tick,
        /// The replay's last.
        last: Tick,
    },
}

/// What makes a replay a desync report: the desync, and the machine that saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DesyncNote {
    /// The tick and both checksums.
    pub desync: Desync,
    /// The library's release, and the target, instruction set and profile of the build.
    pub machine: String,
}

impl DesyncNote {
    pub(super) fn here(desync: Desync) -> Self {
        #[cfg(feature = "std")]
        let target = format!("{} {}", std::env::consts::ARCH, std::env::consts::OS);
        #[cfg(not(feature = "std"))]
        let target = format!("{} bits", usize::BITS);
        let profile = if cfg!(debug_assertions) { "debug" } else { "release" };
        let (release, instructions) = (env!("CARGO_PKG_VERSION"), InstructionSet::best().name());
        Self {
            desync,
            machine: format!("lockframe {release}, {target}, {instructions}, {profile}"),
        }
    }
}

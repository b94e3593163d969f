//! Rollback netcode around the step: a game's state, a timeline, replays and desync hunting.
//!
//! A game implements [`Game`]. A [`Timeline`] then predicts, rolls back and confirms it, given
//! inputs from any transport. `docs/rollback.md` is the guide.

mod compatibility;
mod cues;
mod game;
#[cfg(feature = "ggrs_0_13")]
pub mod ggrs_0_13;
mod history;
mod replay;
mod state;
mod testing;
mod timeline;

pub use compatibility::{Compatibility, Incompatibility};
pub use cues::{CueEvent, CueId, CueStatus};
pub use game::{Game, PlayerId, PlayerInput, Turn};
pub use history::{Correction, Desync, History, Progress};
pub use replay::{
    DesyncNote, Playback, Recorder, RecorderOptions, Replay, ReplayDiff, ReplayError, Verdict,
};
pub use state::GameState;
pub use testing::{SyncError, sync_test, trace};
pub use timeline::{PaceReport, Timeline, TimelineError, TimelineOptions};

//! Determinism checks for a game's own tests.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use super::{Game, GameState, PlayerInput};
use crate::codec::EncodeError;
use crate::frame::Tick;
use crate::snapshot::{Difference, SnapshotError};
use crate::step::Stepper;

const ROLLBACK_DEPTH: usize = 8;

/// Why a [`sync_test`] failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyncError {
    /// A re-simulated state is not the first one.
    #[error("tick {tick} differs after a rollback to tick {from}{}", first_few(.differences))]
    Desync {
        /// The first tick whose state differs.
        tick: Tick,
        /// The tick that was restored.
        from: Tick,
        /// What differs, with the first run's value first.
        differences: Vec<Difference>,
    },
    /// The game's state cannot be encoded.
    #[error(transparent)]
    Encode(#[from] EncodeError),
    /// The game's state cannot be read back.
    #[error(transparent)]
    Reload(#[from] SnapshotError),
}

fn first_few(differences: &[Difference]) -> String {
    differences.iter().take(10).map(|difference| alloc::format!("\n  {difference}")).collect()
}

/// Plays `ticks` ticks. At each it goes back 8, passes that state through bytes, plays forward
/// again and compares every checksum. That finds state which is not saved, and code which reads
/// anything but the state and the inputs. Returns the last state.
///
/// `inputs` gives every player's input for a tick, and is asked once for each.
///
/// # Errors
/// The first tick that differs, with its fields; or the game's state cannot be saved or read.
pub fn sync_test<G: Game>(
    start: GameState<G>,
    ticks: u64,
    mut inputs: impl FnMut(Tick) -> Vec<PlayerInput<G>>,
) -> Result<GameState<G>, SyncError> {
    let (mut state, mut stepper) = (start, Stepper::new());
    let mut recent = VecDeque::new();
    for _ in 0..ticks {
        let (bytes, inputs) = (state.to_bytes()?, inputs(state.tick()));
        state.advance(&mut stepper, &inputs);
        // The expectation is encoded at once, since a clone could share state with its original.
        recent.push_back((bytes, inputs, state.to_snapshot()?));
        recent.drain(..recent.len().saturating_sub(ROLLBACK_DEPTH));

        let mut again = GameState::<G>::from_bytes(&recent[0].0, state.frame.assets())?;
        let from = again.tick();
        for (_, inputs, expected) in &recent {
            again.advance(&mut stepper, inputs);
            let found = again.to_snapshot()?;
            if found.checksum() != expected.checksum() {
                return Err(SyncError::Desync {
                    tick: again.tick(),
                    from,
                    differences: expected.diff(&found),
                });
            }
        }
    }
    Ok(state)
}

/// Plays `ticks` ticks, and lists the checksum of the start, of every `every`th and of the last, a
/// line each. Pin the text with `insta::assert_snapshot!` to learn of any change to the game.
///
/// # Errors
/// The game's state cannot be encoded.
pub fn trace<G: Game>(
    start: GameState<G>,
    ticks: u64,
    every: u64,
    mut inputs: impl FnMut(Tick) -> Vec<PlayerInput<G>>,
) -> Result<String, EncodeError> {
    let (mut state, mut stepper, mut lines) = (start, Stepper::new(), String::new());
    for done in 0..=ticks {
        if done == ticks || done.is_multiple_of(every) {
            let _ = writeln!(lines, "tick {}: {}", state.tick(), state.checksum()?);
        }
        if done < ticks {
            state.advance(&mut stepper, &inputs(state.tick()));
        }
    }
    Ok(lines)
}

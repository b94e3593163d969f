//! Determinism checks for a game's own tests.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use super::{Game, GameState, PlayerInput};
use crate::codec::EncodeError;
use crate::frame::{Frame, Tick};
use crate::math::{Fx, FxRng};
use crate::snapshot::{Difference, SnapshotError, diff};
use crate::step::Stepper;

const ROLLBACK_DEPTH: usize = 8;
/// In m/s.
const MAX_KICK: Fx = Fx::const_from_int(20);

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
    /// A repeated step is not the whole one. That is a fault of lockframe's, and not of the game's.
    #[error("tick {tick} differs after a repeated step{}", first_few(.differences))]
    RepeatedStep {
        /// The tick whose frame differs.
        tick: Tick,
        /// What differs, with the whole step's value first.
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
/// anything but the state and the inputs. It also [repeats](Stepper::repeat) each step after one of a
/// frame with random edits, which the game's code never sees. Returns the last state.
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
        state.advance_by(&inputs, |frame| advance_and_repeat(&mut stepper, frame)).1?;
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

/// Takes a whole step, and checks that a repeated one gives the same.
fn advance_and_repeat(stepper: &mut Stepper, frame: &mut Frame) -> Result<(), SyncError> {
    let (mut mispredicted, mut repeated) = (frame.clone(), frame.clone());
    mispredict(&mut mispredicted, &mut FxRng::new(frame.tick().0));
    let record = stepper.advance_recorded(&mut mispredicted);
    stepper.repeat(&mut repeated, &record);
    stepper.advance(frame);
    if repeated.checksum() == frame.checksum() {
        return Ok(());
    }
    Err(SyncError::RepeatedStep { tick: frame.tick(), differences: diff(frame, &repeated) })
}

/// Kicks, moves or removes a body or two, as a wrong input might.
fn mispredict(frame: &mut Frame, rng: &mut FxRng) {
    let ids: Vec<_> = frame.bodies().map(|body| body.id()).collect();
    for _ in 0..ids.len().min(1 + rng.below(2) as usize) {
        let (id, direction) = (ids[rng.below(ids.len() as u64) as usize], rng.direction());
        let Ok(mut body) = frame.body_mut(id) else { continue };
        // An edit that is refused leaves the frame as it was, which is a fair prediction too.
        match rng.below(4) {
            0 => _ = frame.remove(id),
            1 => _ = body.set_position(body.position() + direction),
            _ => body.set_velocity(body.velocity() + direction * rng.range(Fx::ZERO..MAX_KICK)),
        }
    }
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

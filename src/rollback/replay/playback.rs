//! Playing, seeking and verifying a replay with the game's code.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;

use super::{Replay, ReplayError};
use crate::assets::AssetChange;
use crate::codec::{DecodeError, SIMULATION_VERSION};
use crate::frame::Tick;
use crate::rollback::{Desync, Game, GameState};
use crate::snapshot::{AssetSource, GameId, SnapshotError};
use crate::step::Stepper;

/// Whether a replay still plays as it was recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Every checksum agrees.
    Match,
    /// This is the first tick that differs. The recorded checksum is the remote one.
    Desync(Desync),
    /// It was recorded by this other [`SIMULATION_VERSION`], so its checksums say nothing.
    SimulationChanged(u32),
    /// It was recorded with assets that differ in these.
    AssetsChanged(Vec<AssetChange>),
    /// It was recorded by this other game or version.
    GameChanged(GameId),
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Match => f.write_str("every checksum matches"),
            Self::Desync(Desync { tick, local, remote, .. }) => {
                write!(f, "desync at tick {tick}: recorded {remote}, played {local}")
            }
            Self::SimulationChanged(version) => {
                write!(
                    f,
                    "simulation changed: recorded by version {version}, and this is {SIMULATION_VERSION}"
                )
            }
            Self::AssetsChanged(changes) => {
                write!(
                    f,
                    "assets changed: {}",
                    changes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
                )
            }
            Self::GameChanged(game) => write!(f, "game changed: recorded by {game}"),
        }
    }
}

/// A place in a replay.
#[derive(Debug)]
pub struct Playback<'a, G> {
    replay: &'a Replay<'a>,
    state: GameState<G>,
    /// Whether the start opened as it was recorded, and not through a migration.
    is_exact: bool,
    stepper: Stepper,
}

impl Replay<'_> {
    /// Starts playing.
    ///
    /// # Errors
    /// The replay is of another game or version, or the assets do not fit.
    pub fn play<G: Game>(
        &self,
        assets: impl Into<AssetSource>,
    ) -> Result<Playback<'_, G>, ReplayError> {
        let start = self.start(assets)?;
        let is_exact = Some(start.checksum()) == self.checksum(self.first_tick());
        Ok(Playback {
            replay: self,
            state: GameState::from_snapshot(&start)?,
            is_exact,
            stepper: Stepper::new(),
        })
    }

    /// Plays every whole tick and compares its checksum. See [`ending`](Self::ending) for whether
    /// those are all that were recorded.
    ///
    /// # Errors
    /// The replay holds something impossible, or the game's state cannot be encoded.
    pub fn verify<G: Game>(&self, assets: impl Into<AssetSource>) -> Result<Verdict, ReplayError> {
        if *self.game() != GameId::of::<G>() {
            return Ok(Verdict::GameChanged(self.game().clone()));
        }
        if self.simulation_version() != SIMULATION_VERSION {
            return Ok(Verdict::SimulationChanged(self.simulation_version()));
        }
        // Checksums cover the assets, so nothing could match after a migration.
        let assets = match assets.into() {
            AssetSource::Migrate(assets) => AssetSource::Exactly(assets),
            other => other,
        };
        let mut playback = match self.play::<G>(assets) {
            Err(ReplayError::Snapshot(SnapshotError::AssetsDiffer(changes))) => {
                return Ok(Verdict::AssetsChanged(changes));
            }
            other => other?,
        };
        loop {
            let (tick, local) = (playback.state.tick(), playback.state.checksum()?);
            if let Some(remote) = self.checksum(tick).filter(|&remote| remote != local) {
                return Ok(Verdict::Desync(Desync { tick, local, remote, player: None }));
            }
            if playback.advance()?.is_none() {
                (1..self.key_frames.len())
                    .try_for_each(|index| playback.key_frame(index).map(drop))?;
                return Ok(Verdict::Match);
            }
        }
    }
}

impl<G: Game> Playback<'_, G> {
    /// The present state.
    pub fn state(&self) -> &GameState<G> {
        &self.state
    }

    /// Plays one tick and returns its cues, or `None` at the end.
    ///
    /// # Errors
    /// The recorded inputs do not fit the game's types.
    pub fn advance(&mut self) -> Result<Option<Vec<G::Cue>>, ReplayError> {
        if self.state.tick() >= self.replay.last_tick() {
            return Ok(None);
        }
        let inputs = self.replay.inputs(self.state.tick())?;
        Ok(Some(self.state.advance(&mut self.stepper, &inputs)))
    }

    /// Goes to any tick, from the last key frame before it or from here, whichever is nearer.
    ///
    /// # Errors
    /// The tick is not in the replay, or the replay holds something impossible.
    pub fn seek(&mut self, tick: Tick) -> Result<&GameState<G>, ReplayError> {
        let index = self.replay.key_index(tick)?;
        if !(self.replay.key_frames[index].0..=tick).contains(&self.state.tick()) {
            self.state = self.key_frame(index)?;
        }
        while self.state.tick() < tick && self.advance()?.is_some() {}
        Ok(&self.state)
    }

    fn key_frame(&self, index: usize) -> Result<GameState<G>, ReplayError> {
        let snapshot = self
            .replay
            .read_key_frame(index, AssetSource::Migrate(self.state.frame.assets().clone()))?;
        let tick = snapshot.frame.tick();
        if self.is_exact && Some(snapshot.checksum()) != self.replay.checksum(tick) {
            return Err(DecodeError::Invalid(format!(
                "the key frame of tick {tick} is of another match"
            ))
            .into());
        }
        Ok(GameState::from_snapshot(&snapshot)?)
    }
}

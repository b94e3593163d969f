//! A frame and a game's state, as one unit.

use alloc::vec::Vec;

use super::{Game, PlayerInput, Turn};
use crate::codec::{Checksum, Document, EncodeError, hash_value};
use crate::frame::{Frame, Tick};
use crate::snapshot::{
    AssetSource, BodyNames, Delta, Difference, GameData, GameId, Snapshot, SnapshotError,
    diff_with_game, write_delta,
};
use crate::step::Stepper;

/// Everything that rolls back. A clone is a snapshot.
#[derive(Clone, Debug)]
pub struct GameState<G> {
    /// The physics.
    pub frame: Frame,
    /// The game's own part.
    pub game: G,
}

impl GameId {
    /// The name and version of a game's code.
    pub fn of<G: Game>() -> Self {
        Self { name: G::NAME.into(), version: G::VERSION }
    }
}

impl Snapshot {
    /// The checksum of the frame and the game's state together.
    pub(super) fn checksum(&self) -> Checksum {
        let game = self.game.as_ref().map(|game| &game.state.0);
        Checksum::from_bits(hash_value(&(self.frame.checksum(), game), &mut Vec::new()))
    }
}

impl<G: Game> GameState<G> {
    /// Joins a frame and a game's state.
    pub fn new(frame: Frame, game: G) -> Self {
        Self { frame, game }
    }

    /// The frame's tick.
    pub fn tick(&self) -> Tick {
        self.frame.tick()
    }

    /// Runs one tick: the game's code, the step, and the game's code again. Returns its cues.
    pub fn advance(&mut self, stepper: &mut Stepper, inputs: &[PlayerInput<G>]) -> Vec<G::Cue> {
        self.advance_by(inputs, |frame| stepper.advance(frame)).0
    }

    /// The same, with any way to take the step.
    pub(super) fn advance_by<T>(
        &mut self,
        inputs: &[PlayerInput<G>],
        step: impl FnOnce(&mut Frame) -> T,
    ) -> (Vec<G::Cue>, T) {
        let tick = self.tick();
        let mut turn = Turn { frame: &mut self.frame, inputs, tick, cues: Vec::new() };
        self.game.before_step(&mut turn);
        // Game code may swap in a whole new frame, for a new round, and time must still run on.
        turn.frame.state.counters.tick = tick;
        let stepped = step(turn.frame);
        self.game.after_step(&mut turn);
        turn.frame.state.counters.tick = tick.next();
        (turn.cues, stepped)
    }

    /// A hash of the frame and the game's state.
    ///
    /// # Errors
    /// The game's state cannot be encoded, as when it holds a float.
    pub fn checksum(&self) -> Result<Checksum, EncodeError> {
        Ok(self.to_snapshot()?.checksum())
    }

    /// Every field in which two states differ, as [`Snapshot::diff`] orders them.
    ///
    /// # Errors
    /// As for [`checksum`](Self::checksum).
    pub fn diff(&self, other: &Self) -> Result<Vec<Difference>, EncodeError> {
        let games = [self.game_data()?, other.game_data()?];
        Ok(diff_with_game(
            [&self.frame, &other.frame],
            games.each_ref().map(Some),
            &BodyNames::new(),
        ))
    }

    /// A snapshot of both parts, to which assets and names can be added.
    ///
    /// # Errors
    /// As for [`checksum`](Self::checksum).
    pub fn to_snapshot(&self) -> Result<Snapshot, EncodeError> {
        let mut snapshot = Snapshot::new(self.frame.clone());
        snapshot.game = Some(self.game_data()?);
        Ok(snapshot)
    }

    /// The state in a snapshot. To read that of an older version, see [`Snapshot::game_state`].
    ///
    /// # Errors
    /// The snapshot is of no game, another game or another version, or its state does not fit.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, SnapshotError> {
        let (saved, expected) = (snapshot.game().ok_or(SnapshotError::NoGame)?, GameId::of::<G>());
        if *saved != expected {
            return Err(SnapshotError::GameDiffers { saved: saved.clone(), expected });
        }
        Ok(Self::new(snapshot.frame.clone(), snapshot.game_state()?))
    }

    /// The state as canonical bytes, without its assets: what a player who joins late needs.
    ///
    /// # Errors
    /// As for [`checksum`](Self::checksum).
    pub fn to_bytes(&self) -> Result<Vec<u8>, EncodeError> {
        Ok(self.to_snapshot()?.to_bytes())
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// As for [`Snapshot::from_bytes`] and [`from_snapshot`](Self::from_snapshot).
    pub fn from_bytes(bytes: &[u8], assets: impl Into<AssetSource>) -> Result<Self, SnapshotError> {
        Self::from_snapshot(&Snapshot::from_bytes(bytes, assets)?)
    }

    /// The bytes that turn `base` into this state, as [`Frame::to_delta`]. Both games are encoded whole,
    /// and only what differs is written.
    ///
    /// # Errors
    /// As for [`checksum`](Self::checksum).
    pub fn to_delta(&self, base: &Self) -> Result<Vec<u8>, EncodeError> {
        let games = [Document::new(&base.game)?, Document::new(&self.game)?];
        Ok(write_delta([&base.frame, &self.frame], Some(&games)))
    }

    /// Applies what [`to_delta`](Self::to_delta) wrote.
    ///
    /// # Errors
    /// As for [`Frame::from_delta`], or the delta is of a frame alone, or its game does not fit.
    pub fn from_delta(base: &Self, bytes: &[u8]) -> Result<Self, SnapshotError> {
        let delta = Delta::open(bytes)?;
        let frame = delta.frame(&base.frame)?;
        let game = delta.game(&Document::new(&base.game)?, base.tick())?;
        Ok(Self::new(frame, Document::decode(&game)?))
    }

    fn game_data(&self) -> Result<GameData, EncodeError> {
        Ok(GameData { id: GameId::of::<G>(), state: Document::new(&self.game)? })
    }
}

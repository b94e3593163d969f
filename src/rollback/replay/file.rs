//! An opened replay, which needs no game code.

use alloc::vec::Vec;
use alloc::{format, vec};

use super::{DesyncNote, KEY_FRAME, NOTE, REPLAY, ReplayError, START, Start, Step, TICK};
use crate::codec::{Checksum, DecodeError, Document, Ending, JournalReader, decode};
use crate::frame::Tick;
use crate::rollback::{Game, PlayerInput};
use crate::snapshot::{AssetSource, GameId, Snapshot};

/// A replay, read as far as its bytes are whole.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    game: GameId,
    simulation_version: u32,
    ending: Ending,
    start_checksum: Checksum,
    steps: Vec<Step<'a>>,
    /// In order, and the first is the start.
    pub(super) key_frames: Vec<(Tick, &'a [u8])>,
    note: Option<DesyncNote>,
}

impl<'a> Replay<'a> {
    /// Opens a replay. One that is cut short or damaged opens up to its last whole tick, and
    /// [`ending`](Self::ending) says so.
    ///
    /// # Errors
    /// The bytes are foreign, too new or impossible, or not even the starting state is whole.
    pub fn open(bytes: &'a [u8]) -> Result<Self, DecodeError> {
        let mut journal = JournalReader::open(&REPLAY, bytes)?;
        let version = journal.header.format_version;
        let (_, start) =
            journal.next().filter(|first| first.0 == START).ok_or(DecodeError::Damaged)?;
        let Start { game, game_version, tick, checksum, snapshot } = decode(start, version)?;
        let mut replay = Self {
            game: GameId { name: game.into(), version: game_version },
            simulation_version: journal.header.simulation_version,
            ending: Ending::CutShort,
            start_checksum: checksum,
            steps: Vec::new(),
            key_frames: vec![(tick, snapshot)],
            note: None,
        };
        for (tag, body) in &mut journal {
            match tag {
                TICK => replay.push_step(decode(body, version)?)?,
                KEY_FRAME => replay.key_frames.push((replay.last_tick(), decode(body, version)?)),
                NOTE => replay.note = Some(Document::decode(decode(body, version)?)?),
                // A section that must not be skipped raises the version.
                _ => {}
            }
        }
        Ok(Self { ending: journal.ending, ..replay })
    }

    fn push_step(&mut self, mut step: Step<'a>) -> Result<(), DecodeError> {
        if step.inputs.is_empty() {
            step.inputs = self
                .steps
                .last()
                .ok_or(DecodeError::invalid("the first tick has no inputs"))?
                .inputs;
        }
        self.last_tick().0.checked_add(1).ok_or(DecodeError::invalid("the ticks run out"))?;
        self.steps.push(step);
        Ok(())
    }

    /// The game that was recorded.
    pub fn game(&self) -> &GameId {
        &self.game
    }

    /// The [`SIMULATION_VERSION`](crate::SIMULATION_VERSION) that recorded it.
    pub fn simulation_version(&self) -> u32 {
        self.simulation_version
    }

    /// Whether the file is complete.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The desync, if this is a desync report.
    pub fn desync_note(&self) -> Option<&DesyncNote> {
        self.note.as_ref()
    }

    /// The tick of the starting state.
    pub fn first_tick(&self) -> Tick {
        self.key_frames[0].0
    }

    /// The tick of the last state.
    pub fn last_tick(&self) -> Tick {
        Tick(self.first_tick().0 + self.steps.len() as u64)
    }

    /// The recorded checksum of the state at a tick.
    pub fn checksum(&self, tick: Tick) -> Option<Checksum> {
        if tick == self.first_tick() {
            return Some(self.start_checksum);
        }
        Some(self.step(Tick(tick.0.checked_sub(1)?))?.checksum)
    }

    /// The starting state, with the bodies' names.
    ///
    /// # Errors
    /// The state is impossible, or the assets do not fit.
    pub fn start(&self, assets: impl Into<AssetSource>) -> Result<Snapshot, ReplayError> {
        self.read_key_frame(0, assets.into())
    }

    /// The ticks whose whole state the replay holds, in order. The first is its start.
    pub fn key_ticks(&self) -> impl Iterator<Item = Tick> {
        self.key_frames.iter().map(|key| key.0)
    }

    /// The last recorded state that is not past a tick. Only the start embeds assets and names.
    ///
    /// # Errors
    /// The tick is not in the replay, the state is impossible, or the assets do not fit.
    pub fn key_frame(
        &self,
        tick: Tick,
        assets: impl Into<AssetSource>,
    ) -> Result<Snapshot, ReplayError> {
        self.read_key_frame(self.key_index(tick)?, assets.into())
    }

    /// The players' inputs that led from a tick to the next.
    ///
    /// # Errors
    /// The replay has no next tick, or the inputs do not fit the game's types.
    pub fn inputs<G: Game>(&self, tick: Tick) -> Result<Vec<PlayerInput<G>>, ReplayError> {
        let missing = if tick < self.first_tick() { tick } else { tick.next() };
        Ok(Document::decode(self.step(tick).ok_or_else(|| self.no_such_tick(missing))?.inputs)?)
    }

    /// The place of the last key frame that is not past a tick.
    pub(super) fn key_index(&self, tick: Tick) -> Result<usize, ReplayError> {
        let index = self.key_frames.partition_point(|key| key.0 <= tick).checked_sub(1);
        index.filter(|_| tick <= self.last_tick()).ok_or_else(|| self.no_such_tick(tick))
    }

    fn no_such_tick(&self, tick: Tick) -> ReplayError {
        ReplayError::NoSuchTick { tick, first: self.first_tick(), last: self.last_tick() }
    }

    pub(super) fn read_key_frame(
        &self,
        index: usize,
        assets: AssetSource,
    ) -> Result<Snapshot, ReplayError> {
        let (tick, bytes) = self.key_frames[index];
        let snapshot = Snapshot::from_bytes(bytes, assets)?;
        if snapshot.frame.tick() != tick {
            return Err(DecodeError::Invalid(format!(
                "the key frame of tick {tick} holds another"
            ))
            .into());
        }
        Ok(snapshot)
    }

    /// The inputs of a tick, and the checksum after them.
    pub(super) fn step(&self, tick: Tick) -> Option<Step<'a>> {
        self.steps.get(usize::try_from(tick.0.checked_sub(self.first_tick().0)?).ok()?).copied()
    }
}

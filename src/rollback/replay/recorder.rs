//! Writing a replay as play goes on.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::{DesyncNote, KEY_FRAME, NOTE, REPLAY, ReplayError, START, Start, Step, TICK};
use crate::codec::{Document, EncodeError, JournalWriter};
use crate::frame::Tick;
use crate::rollback::{Game, GameState, PlayerInput};
use crate::snapshot::{BodyNames, Snapshot};

/// What a replay holds beside the inputs.
#[derive(Clone, Debug)]
#[must_use]
pub struct RecorderOptions {
    key_frame_interval: u64,
    embeds_assets: bool,
    names: BodyNames,
}

impl Default for RecorderOptions {
    /// A key frame every 300 ticks, and no assets or names.
    fn default() -> Self {
        Self { key_frame_interval: 300, embeds_assets: false, names: BodyNames::new() }
    }
}

impl RecorderOptions {
    /// Sets the ticks between key frames, which is the most that a seek must play. The last state is
    /// one too, unless this is 0, which means none.
    pub fn with_key_frame_interval(self, ticks: u64) -> Self {
        Self { key_frame_interval: ticks, ..self }
    }

    /// Sets whether the replay holds the assets, so that it opens by itself.
    pub fn with_assets(self, embeds_assets: bool) -> Self {
        Self { embeds_assets, ..self }
    }

    /// Sets the names by which a diff calls the bodies.
    pub fn with_names(self, names: BodyNames) -> Self {
        Self { names, ..self }
    }
}

/// Turns ticks into the bytes of a replay. Hand them to a file as often as you like: whatever has
/// reached it opens, up to its last whole tick.
#[derive(Clone, Debug)]
pub struct Recorder<G> {
    journal: JournalWriter,
    tick: Tick,
    key_frame_interval: u64,
    pub(in crate::rollback) wants_key_frame: bool,
    last_inputs: Option<Document>,
    /// The last state, if it must still become a key frame should the replay end here.
    closing: Option<Snapshot>,
    game: PhantomData<fn(G)>,
}

impl<G: Game> Recorder<G> {
    /// Starts a replay from a state at any tick.
    ///
    /// # Errors
    /// The game's state cannot be encoded.
    pub fn new(start: &GameState<G>, options: RecorderOptions) -> Result<Self, ReplayError> {
        let RecorderOptions { key_frame_interval, embeds_assets, names } = options;
        let (tick, snapshot) =
            (start.tick(), start.to_snapshot()?.with_assets(embeds_assets).with_names(names));
        let mut journal = JournalWriter::new(&REPLAY);
        let (checksum, snapshot) = (snapshot.checksum(), &snapshot.to_bytes());
        journal.section(
            START,
            &Start { game: G::NAME, game_version: G::VERSION, tick, checksum, snapshot },
        );
        Ok(Self {
            journal,
            tick,
            key_frame_interval,
            wants_key_frame: false,
            last_inputs: None,
            closing: None,
            game: PhantomData,
        })
    }

    /// The tick of the last state recorded.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Records one tick: its inputs, and the state that they led to. With a timeline, call
    /// [`History::record`](crate::rollback::History::record) instead.
    ///
    /// # Errors
    /// The state is not the next, or something cannot be encoded. Nothing is recorded then.
    pub fn record(
        &mut self,
        inputs: &[PlayerInput<G>],
        result: &GameState<G>,
    ) -> Result<(), ReplayError> {
        if result.tick() != self.tick.next() {
            return Err(ReplayError::OutOfOrder {
                expected: self.tick.next(),
                found: result.tick(),
            });
        }
        let recorded: Vec<_> = inputs.iter().map(PlayerInput::recorded).collect();
        let (encoded, snapshot) = (Document::new(&recorded)?, result.to_snapshot()?);
        let is_repeat = self.last_inputs.as_ref() == Some(&encoded);
        if !Document::decode::<Vec<PlayerInput<G>>>(&encoded.0)
            .is_ok_and(|decoded| decoded == inputs)
        {
            return Err(EncodeError::Lossy.into());
        }
        let changed = if is_repeat { &[] } else { &encoded.0[..] };
        self.journal.section(TICK, &Step { checksum: snapshot.checksum(), inputs: changed });
        (self.tick, self.last_inputs) = (result.tick(), Some(encoded));
        let is_key = self.wants_key_frame || self.tick.0.is_multiple_of(self.key_frame_interval);
        if is_key {
            self.journal.section(KEY_FRAME, &snapshot.to_bytes().as_slice());
        }
        self.closing = (!is_key && self.key_frame_interval > 0).then_some(snapshot);
        Ok(())
    }

    pub(in crate::rollback) fn note(&mut self, note: &DesyncNote) -> Result<(), ReplayError> {
        self.journal.section(NOTE, &Document::new(note)?.0.as_slice());
        Ok(())
    }

    /// The bytes since the last call, to append to the file.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        core::mem::take(&mut self.journal.pending)
    }

    /// The remaining bytes, with the closing mark. If none were taken, that is the whole replay.
    pub fn finish(mut self) -> Vec<u8> {
        if let Some(last) = &self.closing {
            self.journal.section(KEY_FRAME, &last.to_bytes().as_slice());
        }
        self.journal.finish()
    }
}

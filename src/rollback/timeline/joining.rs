//! Taking over another peer's confirmed state: to join a match, or to recover from a desync.

use alloc::vec::Vec;

use super::seat::Seat;
use super::{Timeline, TimelineError, TimelineOptions};
use crate::codec::{
    DecodeError, Document, EncodeError, FIRST_VERSION, FileKind, FileReader, FileWriter,
    SIMULATION_VERSION, Tag,
};
use crate::frame::Tick;
use crate::rollback::{Game, GameState, Progress};
use crate::snapshot::{AssetSource, SnapshotError};

/// The snapshot in it has a version of its own.
const MATCH: FileKind =
    FileKind { name: "match to join", magic: *b"LOCKJOIN", version: FIRST_VERSION };
const SNAPSHOT: Tag = *b"snap";
const SEATS: Tag = *b"seat";

impl<G: Game> Timeline<G> {
    /// All that a late joiner or a spectator needs: the confirmed state, the seats, and the real inputs that
    /// have arrived since. From now on, send it every input, join and leave that this peer gets.
    ///
    /// # Errors
    /// The game's state or an input cannot be encoded.
    pub fn to_bytes(&self) -> Result<Vec<u8>, EncodeError> {
        let mut file = FileWriter::new(&MATCH, MATCH.version);
        file.section(SNAPSHOT, &self.confirmed_state().to_bytes()?.as_slice());
        file.section(SEATS, &Document::new(&self.seats)?.0.as_slice());
        Ok(file.finish())
    }

    /// Starts a timeline from what [`to_bytes`](Self::to_bytes) wrote, at its confirmed tick.
    ///
    /// # Errors
    /// The bytes are damaged, foreign or impossible, or are of another game, other assets or another
    /// simulation version.
    pub fn from_bytes(
        bytes: &[u8],
        assets: impl Into<AssetSource>,
        options: TimelineOptions,
    ) -> Result<Self, SnapshotError> {
        let file = FileReader::open(&MATCH, bytes)?;
        if file.header.simulation_version != SIMULATION_VERSION {
            return Err(SnapshotError::SimulationChanged(file.header.simulation_version));
        }
        let start = GameState::from_bytes(file.section(SNAPSHOT)?, assets)?;
        let seats: Vec<Seat<G>> = Document::decode(file.section(SEATS)?)?;
        let players =
            u8::try_from(seats.len()).or(Err(DecodeError::invalid("too many players")))?;
        let taken_over = Some(start.tick());
        Ok(Self { seats, taken_over, ..Self::new(start, players, options) })
    }

    /// Recovers from a desync with an authority's confirmed state, and plays from there to the present again.
    ///
    /// Inputs and seats stay as they are, and no cue plays twice. One from before the state's tick is
    /// cancelled if it still rests on a prediction. The history starts anew at the state's
    /// tick, so write any [report](crate::rollback::History::desync_report) first, and go on with a new
    /// [`Recorder`](crate::rollback::Recorder). A state beyond the present becomes the present.
    ///
    /// # Errors
    /// The state has other assets, or its tick has left the history. Or a peer's checksum is due, and the
    /// game's state cannot be encoded.
    pub fn adopt(&mut self, state: GameState<G>) -> Result<Progress<G::Cue>, TimelineError> {
        let (tick, oldest, present) = (state.tick(), self.oldest_tick(), self.tick());
        if state.frame.assets().fingerprint() != self.state().frame.assets().fingerprint() {
            return Err(TimelineError::OtherAssets);
        } else if tick < oldest {
            return Err(TimelineError::TooOld { tick, oldest });
        }
        let inputs_at = |tick: Tick| match self.inputs_at(tick) {
            Some(applied) if tick < self.confirmed_tick() => applied.into(),
            _ => self.best_inputs(tick),
        };
        let inputs: Vec<_> = (tick.0..present.0).map(Tick).map(inputs_at).collect();
        // The cues of the ticks before the state are those of this peer's own run, with all it knows by now.
        self.rewind_mispredictions();
        self.play_until(tick.min(present));
        self.history.restart(state, inputs, self.complete_until(tick.min(present)));
        self.taken_over = Some(tick);
        self.sent_checksum = None;
        self.remote_checksums.retain(|&(due, ..)| due >= tick);
        self.correct()
    }
}

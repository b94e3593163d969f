//! The delta file: what turns one frame, and its game's state, into another.

use alloc::vec::Vec;

use super::SnapshotError;
use crate::codec::{
    Checksum, DecodeError, Document, FORMAT_VERSION, FileKind, FileReader, FileWriter, Piece,
    SIMULATION_VERSION, Tag, apply_patch, hash_bytes, make_patch, records,
};
use crate::frame::{Frame, Tick};

const DELTA: FileKind = FileKind { name: "delta", magic: *b"LOCKDLTA", version: FORMAT_VERSION };
const BASE: Tag = *b"base";
const GAME: Tag = *b"game";

/// What a delta must be applied to.
struct Base {
    tick: Tick,
    checksum: Checksum,
    /// The fingerprint of the result's assets.
    assets: Checksum,
}

struct GamePatch<'a> {
    /// The hash of the base's document.
    base: u64,
    pieces: Vec<Piece<'a>>,
}

records! {
    Base { tick, checksum, assets }
    GamePatch<'a> { base, pieces }
}

/// Each array is the base, then the result.
pub(crate) fn write_delta([base, frame]: [&Frame; 2], games: Option<&[Document; 2]>) -> Vec<u8> {
    let mut file = FileWriter::new(&DELTA, FORMAT_VERSION);
    let assets = frame.assets.fingerprint();
    file.section(BASE, &Base { tick: base.tick(), checksum: base.checksum(), assets });
    if let Some([Document(base), Document(game)]) = games {
        file.section(GAME, &GamePatch { base: hash_bytes(base), pieces: make_patch(base, game) });
    }
    frame.state.write_patches(&base.state, &mut file);
    frame.caches.write_patches(&base.caches, &mut file);
    file.finish()
}

/// A delta whose envelope is sound.
pub(crate) struct Delta<'a> {
    file: FileReader<'a>,
    base: Base,
}

impl<'a> Delta<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, SnapshotError> {
        let file = FileReader::open(&DELTA, bytes)?;
        if file.header.simulation_version != SIMULATION_VERSION {
            return Err(SnapshotError::SimulationChanged(file.header.simulation_version));
        }
        let base =
            file.optional(BASE)?.ok_or_else(|| DecodeError::invalid("its base is missing"))?;
        Ok(Self { file, base })
    }

    pub fn frame(&self, base: &Frame) -> Result<Frame, SnapshotError> {
        if self.base.assets != base.assets.fingerprint() || self.base.checksum != base.checksum() {
            return Err(self.wrong_base(base.tick()));
        }
        let (mut state, mut caches) = (base.state.clone(), base.caches.clone());
        state.apply_patches(&self.file)?;
        caches.apply_patches(&self.file)?;
        Ok(base.revised(state, Some(caches))?)
    }

    pub fn game(&self, Document(base): &Document, tick: Tick) -> Result<Vec<u8>, SnapshotError> {
        let patch: GamePatch<'_> = self.file.optional(GAME)?.ok_or(SnapshotError::NoGame)?;
        if patch.base != hash_bytes(base) {
            return Err(self.wrong_base(tick));
        }
        Ok(apply_patch(base, &patch.pieces, Document::MAX_BYTES)?)
    }

    fn wrong_base(&self, found: Tick) -> SnapshotError {
        SnapshotError::WrongBase { expected: self.base.tick, found }
    }
}

/// The tick of the frame that a delta must be applied to, for a receiver that keeps several.
///
/// # Errors
/// The bytes are no sound delta of this simulation version.
pub fn delta_base(delta: &[u8]) -> Result<Tick, SnapshotError> {
    Ok(Delta::open(delta)?.base.tick)
}

impl Frame {
    /// The bytes that turn `base` into this frame. Any frame with the same assets will do as a base.
    ///
    /// Their number follows what differs. So does the time, if the frames are related by clones, steps and
    /// deltas, and one of them was hashed before.
    ///
    /// ```
    /// # use lockframe::prelude::*;
    /// # let base = Frame::new(AssetDb::builder().build(), Settings::default());
    /// let next = step(&base);
    /// let received = Frame::from_delta(&base, &next.to_delta(&base))?;
    /// assert_eq!(received.to_bytes(), next.to_bytes());
    /// # Ok::<(), lockframe::Error>(())
    /// ```
    pub fn to_delta(&self, base: &Self) -> Vec<u8> {
        write_delta([base, self], None)
    }

    /// Applies what [`to_delta`](Self::to_delta) wrote. The result equals the original in every byte, and
    /// shares with `base` all that has not changed.
    ///
    /// # Errors
    /// The bytes are damaged, foreign or impossible, or are of another base or simulation version.
    pub fn from_delta(base: &Self, bytes: &[u8]) -> Result<Self, SnapshotError> {
        Delta::open(bytes)?.frame(base)
    }
}

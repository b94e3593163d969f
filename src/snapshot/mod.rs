//! A frame as bytes. `docs/formats.md` describes them.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::assets::AssetDb;
use crate::codec::{Checksum, DecodeError, FileKind, FileReader, FileWriter, SIMULATION_VERSION, Tag};
use crate::frame::Frame;
use crate::frame::state::{Caches, State};

const SNAPSHOT: FileKind = FileKind { name: "snapshot", magic: *b"LOCKSNAP", version: 1 };
const FINGERPRINT: Tag = *b"fing";

/// Why a snapshot could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are not a sound snapshot.
    #[error(transparent)]
    Decode(#[from] DecodeError),
    /// The snapshot was made with other assets.
    #[error("the snapshot was made with the assets {saved}, but these are {given}")]
    AssetsDiffer {
        /// The fingerprint in the snapshot.
        saved: Checksum,
        /// The fingerprint of the database that was given.
        given: Checksum,
    },
}

impl Frame {
    /// The frame as canonical bytes, without its assets. To roll back, clone the frame instead.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut file = FileWriter::new(&SNAPSHOT, &mut bytes);
        file.section(FINGERPRINT, &self.assets.fingerprint());
        self.state.write(&mut file);
        self.caches.write(&mut file);
        file.finish();
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. The frame has the same future as its original.
    ///
    /// # Errors
    /// The bytes are damaged, foreign, too new or impossible, or were made with other assets.
    pub fn from_bytes(bytes: &[u8], assets: Arc<AssetDb>) -> Result<Self, SnapshotError> {
        let file = FileReader::open(&SNAPSHOT, bytes)?;
        let (saved, given) = (file.section(FINGERPRINT)?, assets.fingerprint());
        if saved != given {
            return Err(SnapshotError::AssetsDiffer { saved, given });
        }
        let caches = (file.simulation_version == SIMULATION_VERSION).then(|| Caches::read(&file));
        Ok(Self::assemble(assets, State::read(&file)?, caches.transpose()?)?)
    }
}

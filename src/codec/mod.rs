//! Canonical bytes, hashing and the file envelope. `docs/formats.md` describes the bytes.

mod encoding;
mod envelope;
mod hash;

pub use encoding::DecodeError;
pub(crate) use encoding::{decode, encode_fixed};
pub(crate) use envelope::{FileKind, FileReader, FileWriter, Tag};
pub use hash::Checksum;
pub(crate) use hash::{HashCache, LookupTable, hash_bytes, hash_value};

/// Rises whenever any bit of a simulation's result changes. Peers must agree on it.
pub const SIMULATION_VERSION: u32 = 1;

//! Values to bytes and back. No other file knows that bincode does it.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bincode::config::{self, Config};
use bincode::enc::write::Writer;
use bincode::error::EncodeError;
use serde::{Deserialize, Serialize};

/// Why bytes could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The bytes do not start as this kind of file does.
    #[error("this is not a lockframe {expected}")]
    WrongKind {
        /// The kind of file that was asked for.
        expected: &'static str,
    },
    /// The file was written by a later release.
    #[error("the file has format version {found}, but this release reads up to {supported}")]
    TooNew {
        /// The file's format version.
        found: u32,
        /// The newest format version that this release reads.
        supported: u32,
    },
    /// The closing checksum does not match.
    #[error("the file is damaged or cut short: its checksum does not match")]
    Damaged,
    /// The checksum matches, but the content is not something that lockframe writes.
    #[error("the file's content is impossible: {0}")]
    Invalid(String),
}

impl DecodeError {
    pub(crate) fn invalid(reason: impl ToString) -> Self {
        Self::Invalid(reason.to_string())
    }
}

/// The most memory that one decoded value may claim.
const DECODED_BYTES_LIMIT: usize = 1 << 30;

struct Append<'a>(&'a mut Vec<u8>);

impl Writer for Append<'_> {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }
}

#[inline]
fn append(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>, config: impl Config) {
    bincode::serde::encode_into_writer(value, Append(out), config)
        .expect("the engine's types have known lengths, and memory accepts any bytes");
}

/// Appends the compact form, which files hold.
pub(super) fn encode(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    append(value, out, config::standard());
}

/// Appends the form with fixed-width integers, which is quicker to make and is what gets hashed.
#[inline]
pub(crate) fn encode_fixed(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    append(value, out, config::standard().with_fixed_int_encoding());
}

/// Reads the compact form, which must fill `bytes`.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, DecodeError> {
    let config = config::standard().with_limit::<DECODED_BYTES_LIMIT>();
    match bincode::serde::borrow_decode_from_slice(bytes, config) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok(_) => Err(DecodeError::invalid("a section is longer than its content")),
        Err(bincode::error::DecodeError::OtherString(reason)) => Err(DecodeError::Invalid(reason)),
        Err(error) => Err(DecodeError::invalid(error)),
    }
}

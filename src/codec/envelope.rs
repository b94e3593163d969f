//! What every file has: a header, tagged sections and a closing checksum.

use alloc::format;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{DecodeError, MAX_FILE_BYTES, SIMULATION_VERSION, decode, encode, hash_bytes};

/// Names a section.
pub(crate) type Tag = [u8; 4];

/// One of the file formats.
pub(crate) struct FileKind {
    pub name: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

impl FileKind {
    pub(super) fn write_header(&self, out: &mut Vec<u8>) {
        out.extend(self.magic);
        out.extend(self.version.to_le_bytes());
        out.extend(SIMULATION_VERSION.to_le_bytes());
    }

    /// Takes the header off a file, and returns its simulation version.
    pub(super) fn read_header(&self, file: &mut &[u8]) -> Result<u32, DecodeError> {
        if take(file) != Some(self.magic) {
            return Err(DecodeError::WrongKind { expected: self.name });
        }
        let mut version = || take(file).map(u32::from_le_bytes).ok_or(DecodeError::Damaged);
        let (found, simulation_version) = (version()?, version()?);
        if found > self.version {
            return Err(DecodeError::TooNew { found, supported: self.version });
        }
        Ok(simulation_version)
    }
}

pub(super) fn write_section(tag: Tag, value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    out.extend(tag);
    out.extend([0; 4]);
    let body = out.len();
    encode(value, out);
    // A longer section makes a file that is refused for its size, whatever stands here.
    let length = u32::try_from(out.len() - body).unwrap_or(u32::MAX);
    out[body - 4..body].copy_from_slice(&length.to_le_bytes());
}

pub(crate) struct FileWriter<'a> {
    out: &'a mut Vec<u8>,
    start: usize,
}

impl<'a> FileWriter<'a> {
    pub fn new(kind: &FileKind, out: &'a mut Vec<u8>) -> Self {
        let start = out.len();
        kind.write_header(out);
        Self { out, start }
    }

    pub fn section(&mut self, tag: Tag, value: &(impl Serialize + ?Sized)) {
        write_section(tag, value, self.out);
    }

    pub fn finish(self) {
        let checksum = hash_bytes(&self.out[self.start..]);
        self.out.extend(checksum.to_le_bytes());
    }
}

pub(crate) struct FileReader<'a> {
    pub simulation_version: u32,
    sections: &'a [u8],
}

pub(super) fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*taken)
}

pub(super) fn take_section<'a>(bytes: &mut &'a [u8]) -> Option<(Tag, &'a [u8])> {
    let tag = take(bytes)?;
    let length = usize::try_from(u32::from_le_bytes(take(bytes)?)).ok()?;
    Some((tag, bytes.split_off(..length)?))
}

impl<'a> FileReader<'a> {
    pub fn open(kind: &FileKind, file: &'a [u8]) -> Result<Self, DecodeError> {
        let mut rest = file;
        let simulation_version = kind.read_header(&mut rest)?;
        if file.len() > MAX_FILE_BYTES {
            return Err(DecodeError::TooLarge);
        }
        let (sections, checksum) = rest.split_last_chunk().ok_or(DecodeError::Damaged)?;
        if hash_bytes(&file[..file.len() - checksum.len()]) != u64::from_le_bytes(*checksum) {
            return Err(DecodeError::Damaged);
        }
        Ok(Self { simulation_version, sections })
    }

    /// Decodes the section with this tag, if there is one. Others are skipped, known or not.
    pub fn optional<T: Deserialize<'a>>(&self, tag: Tag) -> Result<Option<T>, DecodeError> {
        let mut rest = self.sections;
        let found =
            core::iter::from_fn(|| take_section(&mut rest)).find(|section| section.0 == tag);
        found.map(|(_, body)| decode(body)).transpose()
    }

    pub fn section<T: Deserialize<'a>>(&self, tag: Tag) -> Result<T, DecodeError> {
        let missing = || DecodeError::Invalid(format!("section {} is missing", tag.escape_ascii()));
        self.optional(tag)?.ok_or_else(missing)
    }
}

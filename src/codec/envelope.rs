//! What every file has: a header, tagged sections and a closing checksum.

use alloc::format;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::encoding::encode;
use super::{DecodeError, SIMULATION_VERSION, decode, hash_bytes};

/// Names a section.
pub(crate) type Tag = [u8; 4];

/// One of the file formats.
pub(crate) struct FileKind {
    pub name: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

pub(crate) struct FileWriter<'a> {
    out: &'a mut Vec<u8>,
    start: usize,
}

impl<'a> FileWriter<'a> {
    pub fn new(kind: &FileKind, out: &'a mut Vec<u8>) -> Self {
        let start = out.len();
        out.extend(kind.magic);
        out.extend(kind.version.to_le_bytes());
        out.extend(SIMULATION_VERSION.to_le_bytes());
        Self { out, start }
    }

    pub fn section(&mut self, tag: Tag, value: &(impl Serialize + ?Sized)) {
        self.out.extend(tag);
        self.out.extend([0; 8]);
        let body = self.out.len();
        encode(value, self.out);
        let length = (self.out.len() - body) as u64;
        self.out[body - 8..body].copy_from_slice(&length.to_le_bytes());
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

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (taken, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*taken)
}

fn take_section<'a>(bytes: &mut &'a [u8]) -> Option<(Tag, &'a [u8])> {
    let tag = take(bytes)?;
    let length = usize::try_from(u64::from_le_bytes(take(bytes)?)).ok()?;
    Some((tag, bytes.split_off(..length)?))
}

impl<'a> FileReader<'a> {
    pub fn open(kind: &FileKind, file: &'a [u8]) -> Result<Self, DecodeError> {
        let mut rest = file;
        if take(&mut rest) != Some(kind.magic) {
            return Err(DecodeError::WrongKind { expected: kind.name });
        }
        let mut version = || take(&mut rest).map(u32::from_le_bytes).ok_or(DecodeError::Damaged);
        let (found, simulation_version) = (version()?, version()?);
        let (sections, checksum) = rest.split_last_chunk().ok_or(DecodeError::Damaged)?;
        if hash_bytes(&file[..file.len() - checksum.len()]) != u64::from_le_bytes(*checksum) {
            return Err(DecodeError::Damaged);
        }
        if found > kind.version {
            return Err(DecodeError::TooNew { found, supported: kind.version });
        }
        Ok(Self { simulation_version, sections })
    }

    /// Decodes the section with this tag. Others are skipped, known or not.
    pub fn section<T: Deserialize<'a>>(&self, tag: Tag) -> Result<T, DecodeError> {
        let mut rest = self.sections;
        match core::iter::from_fn(|| take_section(&mut rest)).find(|section| section.0 == tag) {
            Some((_, body)) => decode(body),
            None => Err(DecodeError::Invalid(format!("section {} is missing", tag.escape_ascii()))),
        }
    }
}

//! A file that grows as play goes on. Each section is followed by a checksum of everything so far,
//! so whatever is whole can be trusted, wherever the file ends.

use alloc::vec::Vec;

use twox_hash::XxHash3_64;

use super::envelope::{Header, take, take_section, write_section};
use super::{DecodeError, FileKind, Record, Tag, hash_bytes};

const END: Tag = *b"done";

/// How a replay's bytes end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// With the closing mark.
    Complete,
    /// Before the closing mark, as after a crash.
    CutShort,
    /// At bytes whose checksum is wrong. What follows them is not read.
    Damaged,
}

#[derive(Clone, Debug)]
pub(crate) struct JournalWriter {
    /// What has not been handed out yet.
    pub pending: Vec<u8>,
    version: u32,
    chain: u64,
}

impl JournalWriter {
    /// The header leaves before the content is known, so it states the kind's newest version.
    pub fn new(kind: &FileKind) -> Self {
        let mut pending = Vec::new();
        kind.write_header(kind.version, &mut pending);
        Self { chain: hash_bytes(&pending), version: kind.version, pending }
    }

    pub fn section<'a>(&mut self, tag: Tag, value: &impl Record<'a>) {
        let start = self.pending.len();
        write_section(tag, value, self.version, &mut self.pending);
        self.chain = XxHash3_64::oneshot_with_seed(self.chain, &self.pending[start..]);
        self.pending.extend(self.chain.to_le_bytes());
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.section(END, &());
        self.pending
    }
}

/// Iterates over the sound sections. Afterwards `ending` tells what stopped it.
pub(crate) struct JournalReader<'a> {
    pub header: Header,
    pub ending: Ending,
    rest: &'a [u8],
    chain: u64,
}

impl<'a> JournalReader<'a> {
    pub fn open(kind: &FileKind, file: &'a [u8]) -> Result<Self, DecodeError> {
        let mut rest = file;
        let header = kind.read_header(&mut rest)?;
        let chain = hash_bytes(&file[..file.len() - rest.len()]);
        Ok(Self { header, ending: Ending::CutShort, rest, chain })
    }
}

impl<'a> Iterator for JournalReader<'a> {
    type Item = (Tag, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let whole = core::mem::take(&mut self.rest);
        let mut rest = whole;
        let (tag, body) = take_section(&mut rest)?;
        self.chain = XxHash3_64::oneshot_with_seed(self.chain, &whole[..whole.len() - rest.len()]);
        let is_sound = take(&mut rest)? == self.chain.to_le_bytes();
        if is_sound && tag != END {
            self.rest = rest;
            return Some((tag, body));
        }
        self.ending = if is_sound && rest.is_empty() { Ending::Complete } else { Ending::Damaged };
        None
    }
}

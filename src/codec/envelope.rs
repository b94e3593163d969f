//! What every file has: a header, tagged sections and a closing checksum.

use alloc::format;
use alloc::vec::Vec;

use super::{
    Compact, DecodeError, FIRST_VERSION, MAX_FILE_BYTES, Record, SIMULATION_VERSION, decode,
    hash_bytes,
};

/// Names a section.
pub(crate) type Tag = [u8; 4];

/// One of the file formats.
pub(crate) struct FileKind {
    pub name: &'static str,
    pub magic: [u8; 8],
    /// The newest format version that this release reads.
    pub version: u32,
}

/// What a file says of itself, after its magic.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub format_version: u32,
    pub simulation_version: u32,
}

impl FileKind {
    pub(super) fn write_header(&self, format_version: u32, out: &mut Vec<u8>) {
        debug_assert!(format_version <= self.version, "a `since` is above the newest version");
        out.extend(self.magic);
        out.extend(format_version.to_le_bytes());
        out.extend(SIMULATION_VERSION.to_le_bytes());
    }

    /// Takes the header off a file.
    pub(super) fn read_header(&self, file: &mut &[u8]) -> Result<Header, DecodeError> {
        if take(file) != Some(self.magic) {
            return Err(DecodeError::WrongKind { expected: self.name });
        }
        let mut version = || take(file).map(u32::from_le_bytes).ok_or(DecodeError::Damaged);
        let (format_version, simulation_version) = (version()?, version()?);
        if format_version < FIRST_VERSION {
            return Err(DecodeError::Damaged);
        }
        if format_version > self.version {
            return Err(DecodeError::TooNew { found: format_version, supported: self.version });
        }
        Ok(Header { format_version, simulation_version })
    }
}

pub(super) fn write_section<'a>(
    tag: Tag,
    value: &impl Record<'a>,
    version: u32,
    out: &mut Vec<u8>,
) {
    debug_assert!(value.version() <= version, "the file's version would drop a field");
    out.extend(tag);
    out.extend([0; 4]);
    let body = out.len();
    value.write::<Compact>(version, out);
    // A longer section makes a file that is refused for its size, whatever stands here.
    let length = u32::try_from(out.len() - body).unwrap_or(u32::MAX);
    out[body - 4..body].copy_from_slice(&length.to_le_bytes());
}

pub(crate) struct FileWriter {
    version: u32,
    out: Vec<u8>,
}

impl FileWriter {
    /// `version` is the lowest that holds every section, so that a file which uses nothing new
    /// opens in older releases too.
    pub fn new(kind: &FileKind, version: u32) -> Self {
        let mut out = Vec::new();
        kind.write_header(version, &mut out);
        Self { version, out }
    }

    pub fn section<'a>(&mut self, tag: Tag, value: &impl Record<'a>) {
        write_section(tag, value, self.version, &mut self.out);
    }

    pub fn finish(mut self) -> Vec<u8> {
        let checksum = hash_bytes(&self.out);
        self.out.extend(checksum.to_le_bytes());
        self.out
    }
}

pub(crate) struct FileReader<'a> {
    pub header: Header,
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
        let header = kind.read_header(&mut rest)?;
        if file.len() > MAX_FILE_BYTES {
            return Err(DecodeError::TooLarge);
        }
        let (sections, checksum) = rest.split_last_chunk().ok_or(DecodeError::Damaged)?;
        if hash_bytes(&file[..file.len() - checksum.len()]) != u64::from_le_bytes(*checksum) {
            return Err(DecodeError::Damaged);
        }
        // A wrong length would hide the sections after it, which would then read as empty.
        let mut unread = sections;
        while !unread.is_empty() {
            take_section(&mut unread)
                .ok_or_else(|| DecodeError::invalid("a section is cut short"))?;
        }
        Ok(Self { header, sections })
    }

    /// Decodes the section with this tag, if there is one. Others are skipped, known or not: a
    /// section that must not be skipped raises the file's version.
    pub fn optional<T: Record<'a>>(&self, tag: Tag) -> Result<Option<T>, DecodeError> {
        let mut rest = self.sections;
        let mut found =
            core::iter::from_fn(|| take_section(&mut rest)).filter(|section| section.0 == tag);
        let Some((_, body)) = found.next() else { return Ok(None) };
        if found.next().is_some() {
            return Err(DecodeError::Invalid(format!(
                "section {} stands twice",
                tag.escape_ascii()
            )));
        }
        decode(body, self.header.format_version).map(Some)
    }

    /// Decodes the section with this tag. A missing one reads as the default.
    pub fn section<T: Record<'a> + Default>(&self, tag: Tag) -> Result<T, DecodeError> {
        Ok(self.optional(tag)?.unwrap_or_default())
    }
}

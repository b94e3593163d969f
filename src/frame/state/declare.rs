//! How a list of sections becomes a struct that is hashed, written, read, patched and compared.

use alloc::vec::Vec;

use crate::codec::{DecodeError, FIRST_VERSION, FileReader, FileWriter, Record, Tag};
use crate::frame::storage::Digest;

/// What a difference in a section most likely is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Suspicion {
    /// Something that the game did differently.
    Cause,
    /// An effect, which is greatest near its cause.
    Velocity,
    /// The same, unless the body was teleported.
    Pose,
    Effect,
}

/// A section's tag, and the format version that brought it.
#[derive(Clone, Copy)]
pub(super) struct SectionId {
    pub tag: Tag,
    pub since: u32,
}

impl SectionId {
    /// A later section is left out while it is empty, so it changes no older file or checksum. The
    /// first release needs all of its own.
    fn is_stored<T: Default + PartialEq>(self, value: &T) -> bool {
        self.since == FIRST_VERSION || *value != T::default()
    }

    pub fn version<'a>(self, value: &(impl Record<'a> + Default + PartialEq)) -> u32 {
        if self.is_stored(value) { value.version().max(self.since) } else { FIRST_VERSION }
    }

    #[inline]
    pub fn digest(self, value: &(impl Digest + Default + PartialEq), out: &mut Vec<u8>) {
        if self.is_stored(value) {
            // Without its tag, one later section could pass for another that is left out.
            if self.since > FIRST_VERSION {
                out.extend(self.tag);
            }
            value.digest(out);
        }
    }

    pub fn write<'a>(self, value: &(impl Record<'a> + Default + PartialEq), file: &mut FileWriter) {
        if self.is_stored(value) {
            file.section(self.tag, value);
        }
    }

    pub fn read<'a, T: Record<'a> + Default>(
        self,
        file: &FileReader<'a>,
    ) -> Result<T, DecodeError> {
        // In an older file the tag was free for anyone's use.
        if file.header.format_version < self.since {
            Ok(T::default())
        } else {
            file.section(self.tag)
        }
    }
}

/// Declares a struct with one field for each section, as `b"tag" field: Type => Suspicion "label",`.
/// A diff prints the label before the value's own fields. A later section ends in `since 2`.
macro_rules! sections {
    (@id $tag:literal $($since:literal)?) => {
        $crate::frame::state::declare::SectionId {
            tag: *$tag,
            since: $crate::codec::FIRST_VERSION $(.max($since))?,
        }
    };
    ($(#[$doc:meta])* $Group:ident {$(
        $(#[$field_doc:meta])*
        $tag:literal $field:ident: $Type:ty => $suspicion:ident $label:literal $(since $since:literal)?,
    )*}) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        pub(crate) struct $Group {
            $($(#[$field_doc])* pub $field: $Type,)*
        }

        impl $Group {
            /// The lowest format version that holds every section whole.
            pub fn version(&self) -> u32 {
                $crate::codec::FIRST_VERSION $(.max(sections!(@id $tag $($since)?).version(&self.$field)))*
            }

            pub fn digest(&self, out: &mut Vec<u8>) {
                $(sections!(@id $tag $($since)?).digest(&self.$field, out);)*
            }

            pub fn write(&self, file: &mut FileWriter) {
                $(sections!(@id $tag $($since)?).write(&self.$field, file);)*
            }

            pub fn read(file: &FileReader<'_>) -> Result<Self, DecodeError> {
                Ok(Self { $($field: sections!(@id $tag $($since)?).read(file)?,)* })
            }

            /// Writes a patch for each section that differs from that of `base`.
            pub fn write_patches(&self, base: &Self, file: &mut FileWriter) {
                $(if let Some(patch) = self.$field.patch_from(&base.$field) {
                    file.section(*$tag, &patch);
                })*
            }

            pub fn apply_patches(&mut self, file: &FileReader<'_>) -> Result<(), DecodeError> {
                $(if let Some(patch) = file.optional(*$tag)? {
                    self.$field.apply(patch);
                })*
                Ok(())
            }

            /// Reports what differs, section by section in the declared order.
            pub fn findings(&self, other: &Self, report: &mut impl FnMut(Suspicion, Finding)) {
                $(self.$field.findings(&other.$field, $label, &mut |finding| report(Suspicion::$suspicion, finding));)*
            }

            /// Reports whose state differs, as far as a step reads it. Some are reported several times.
            pub fn changes(&self, other: &Self, report: &mut impl FnMut(Change)) {
                $(self.$field.changes(&other.$field, report);)*
            }
        }
    };
}
pub(super) use sections;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::codec::FileKind;
    use crate::frame::ids::Slot;
    use crate::frame::storage::Column;

    const KIND: FileKind = FileKind { name: "test", magic: *b"LOCKTEST", version: 2 };
    const LATER: SectionId = SectionId { tag: *b"next", since: 2 };

    fn file_of(column: &Column<u64>, version: u32) -> Vec<u8> {
        let mut file = FileWriter::new(&KIND, version);
        LATER.write(column, &mut file);
        file.finish()
    }

    fn digest_of(id: SectionId, column: &Column<u64>) -> Vec<u8> {
        let mut out = Vec::new();
        id.digest(column, &mut out);
        out
    }

    fn read(bytes: &[u8]) -> Column<u64> {
        LATER.read(&FileReader::open(&KIND, bytes).unwrap()).unwrap()
    }

    #[test]
    fn a_later_section_leaves_no_trace_while_it_is_empty() {
        let empty = Column::default();
        let bytes = file_of(&empty, LATER.version(&empty));
        assert_eq!(bytes, FileWriter::new(&KIND, FIRST_VERSION).finish());
        assert!(digest_of(LATER, &empty).is_empty() && read(&bytes).is_empty());
    }

    #[test]
    fn a_later_section_in_use_raises_the_version_and_is_hashed_with_its_tag() {
        let mut column = Column::default();
        column.set(Slot::at(3), 7);
        assert_eq!(LATER.version(&column), 2);
        assert_eq!(read(&file_of(&column, 2)), column);
        assert!(read(&file_of(&column, FIRST_VERSION)).is_empty());
        let other = SectionId { tag: *b"else", ..LATER };
        assert_ne!(digest_of(LATER, &column), digest_of(other, &column));
    }
}

//! One record as two releases declare it, and the files that pass between them.

use alloc::vec;
use alloc::vec::Vec;

use super::{DecodeError, FileKind, FileReader, FileWriter, Record, hash_record};

const OLD: FileKind = FileKind { name: "test", magic: *b"LOCKTEST", version: 1 };
const NEW: FileKind = FileKind { version: 2, ..OLD };

mod old {
    use crate::codec::{enum_records, records};

    #[derive(Debug, PartialEq)]
    pub enum Kind {
        Ball,
        Rod(u32),
    }

    #[derive(Debug, PartialEq)]
    pub struct Joint {
        pub kind: Kind,
        pub tag: Option<u64>,
    }

    enum_records! { Kind { 0 => Ball, 1 => Rod(length) } }
    records! { Joint { kind, tag } }
}

mod new {
    use crate::codec::{enum_records, records};

    #[derive(Debug, PartialEq)]
    pub enum Kind {
        Gear { ratio: u32 },
        Ball,
        Rod(u32),
    }

    #[derive(Debug, PartialEq)]
    pub struct Joint {
        pub friction: u32,
        pub kind: Kind,
        pub tag: Option<u64>,
    }

    enum_records! { Kind { 0 => Ball, 1 => Rod(length), 2 => Gear { ratio } since 2 } }
    records! { Joint { kind, tag, friction since 2 = 7 } }
}

fn save<'a>(kind: &FileKind, value: &impl Record<'a>) -> Vec<u8> {
    let mut file = FileWriter::new(kind, value.version());
    file.section(*b"join", value);
    file.finish()
}

fn open<'a, T: Record<'a>>(kind: &FileKind, bytes: &'a [u8]) -> Result<Vec<T>, DecodeError> {
    FileReader::open(kind, bytes)?.section(*b"join")
}

fn rod() -> new::Joint {
    new::Joint { friction: 7, kind: new::Kind::Rod(300), tag: Some(5) }
}

#[test]
fn what_uses_nothing_new_keeps_its_bytes_and_its_hash() {
    let (old, new) = (vec![old::Joint { kind: old::Kind::Rod(300), tag: Some(5) }], vec![rod()]);
    assert_eq!(save(&NEW, &new), save(&OLD, &old));
    assert_eq!(hash_record(&new), hash_record(&old));
    assert_eq!(open(&NEW, &save(&OLD, &old)), Ok(new));
}

#[test]
fn a_new_field_or_variant_raises_the_version_and_an_old_release_refuses_it() {
    let gear = new::Joint { kind: new::Kind::Gear { ratio: 3 }, ..rod() };
    for joint in [new::Joint { friction: 0, ..rod() }, gear] {
        assert_ne!(hash_record(&joint), hash_record(&rod()));
        let joints = vec![rod(), joint, rod()];
        let bytes = save(&NEW, &joints);
        let refusal = DecodeError::TooNew { found: 2, supported: 1 };
        assert_eq!(open::<old::Joint>(&OLD, &bytes), Err(refusal));
        assert_eq!(open(&NEW, &bytes), Ok(joints));
    }
}

#[test]
fn a_variant_is_refused_in_a_file_from_before_its_version() {
    let bytes = save(&OLD, &vec![(2u32, 3u32)]);
    assert!(matches!(open::<new::Kind>(&NEW, &bytes), Err(DecodeError::Invalid(_))));
}

//! A game's own data, as canonical CBOR. It describes itself, so the tool can compare two games'
//! fields without their code.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ciborium::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cbor::{self, MAX_DEPTH, Refusal, Step};
use super::{DecodeError, Trail, hash_bytes};
use crate::math::Fx;

/// Larger documents are not compared field by field, which takes 32 times their size in memory.
const MAX_COMPARED_BYTES: usize = 2 << 20;

/// Why a game's state, input or command cannot be encoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    /// It holds a float, whose arithmetic may differ between peers.
    #[error(
        "the game's field `{field}` is a float: use `Fx`, or leave it out with `#[serde(skip)]`"
    )]
    Float {
        /// The path to the field.
        field: String,
    },
    /// It is nested more than 100 levels deep.
    #[error("the game's data is nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    /// It takes more than 64 MiB.
    #[error("the game's data is larger than the limit of 64 MiB")]
    TooLarge,
    /// An input does not read back as it was written.
    #[error("an input does not read back as it was: does it skip a field, or hold `Some(())`?")]
    Lossy,
    /// Its `Serialize` implementation failed.
    #[error("the game's data did not serialise: {0}")]
    Serialize(String),
}

/// Equal values give equal bytes: maps are sorted by key, and integers take their shortest form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Document(pub Vec<u8>);

fn explain(refusal: Refusal) -> EncodeError {
    let spell = |step: &Step| match step {
        Step::Index(index) => format!("[{index}]"),
        Step::Value(key) => Document::decode(key).map(|key| step_to(&key)).unwrap_or_default(),
        Step::Key => "[key]".into(),
    };
    match refusal {
        Refusal::Float(path) => {
            let path: String = path.iter().rev().map(spell).collect();
            EncodeError::Float { field: path.trim_start_matches('.').into() }
        }
        Refusal::TooDeep => EncodeError::TooDeep,
        Refusal::Custom(reason) => EncodeError::Serialize(reason),
    }
}

impl Document {
    /// The most bytes of a game's state, or of one tick's inputs.
    pub const MAX_BYTES: usize = 64 << 20;

    pub fn new(data: &(impl Serialize + ?Sized)) -> Result<Self, EncodeError> {
        let bytes = cbor::to_bytes(data).map_err(|refusal| explain(*refusal))?;
        if bytes.len() <= Self::MAX_BYTES { Ok(Self(bytes)) } else { Err(EncodeError::TooLarge) }
    }

    pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(DecodeError::invalid(EncodeError::TooLarge));
        }
        ciborium::de::from_reader_with_recursion_limit(bytes, MAX_DEPTH + 2).map_err(|error| {
            match error {
                ciborium::de::Error::Semantic(_, reason) => {
                    DecodeError::Invalid(format!("the game's data: {reason}"))
                }
                _ => DecodeError::invalid("the game's data is malformed"),
            }
        })
    }

    /// Reports the fields in which two documents differ.
    pub fn compare(a: &[u8], b: &[u8], trail: &mut Trail) {
        if a == b {
            return;
        }
        let read =
            |bytes: &[u8]| (bytes.len() <= MAX_COMPARED_BYTES).then(|| Self::decode(bytes).ok())?;
        match [a, b].map(read) {
            [Some(a), Some(b)] if a != b => compare(Some(&a), Some(&b), trail),
            _ => {
                trail.report([a, b].map(|bytes| {
                    format!("{} bytes with hash {:x}", bytes.len(), hash_bytes(bytes))
                }))
            }
        }
    }
}

fn step_to(key: &Value) -> String {
    match key {
        Value::Text(name) => format!(".{}", name.escape_debug()),
        _ => format!("[{}]", show(key)),
    }
}

/// The `fixed` crate writes a number as a struct with one field. It is taken for an `Fx`.
fn as_fx(value: &Value) -> Option<Fx> {
    let [(Value::Text(name), Value::Integer(bits))] = value.as_map()?.as_slice() else {
        return None;
    };
    i64::try_from(*bits).ok().filter(|_| name == "bits").map(Fx::from_bits)
}

fn compare(a: Option<&Value>, b: Option<&Value>, trail: &mut Trail) {
    match (a, b) {
        _ if a == b => {}
        (Some(Value::Array(a)), Some(Value::Array(b))) => {
            for index in 0..a.len().max(b.len()) {
                trail.within(format_args!("[{index}]"), |trail| {
                    compare(a.get(index), b.get(index), trail)
                });
            }
        }
        (Some(whole @ Value::Map(a)), Some(Value::Map(b))) if as_fx(whole).is_none() => {
            let mut entries = BTreeMap::new();
            for (side, map) in [a, b].into_iter().enumerate() {
                for (key, value) in map {
                    entries
                        .entry(cbor::to_bytes(key).unwrap_or_default())
                        .or_insert((key, [None; 2]))
                        .1[side] = Some(value);
                }
            }
            for (key, values) in entries.into_values() {
                trail.within(format_args!("{}", step_to(key)), |trail| {
                    compare(values[0], values[1], trail)
                });
            }
        }
        _ => trail.report([a, b].map(|value| value.map_or("absent".into(), show))),
    }
}

fn show(value: &Value) -> String {
    if let Some(number) = as_fx(value) {
        return number.to_string();
    }
    let list = |items: Vec<String>| items.join(", ");
    match value {
        Value::Integer(number) => i128::from(*number).to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::Bool(flag) => flag.to_string(),
        Value::Null => "none".into(),
        Value::Array(items) => format!("[{}]", list(items.iter().map(show).collect())),
        Value::Map(entries) => {
            let entry = |(key, value): &(Value, Value)| {
                format!("{}: {}", step_to(key).trim_start_matches('.'), show(value))
            };
            format!("{{{}}}", list(entries.iter().map(entry).collect()))
        }
        other => format!("{other:?}"),
    }
}

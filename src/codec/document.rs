//! A game's own data, as canonical CBOR. It describes itself, so the tool can compare two games'
//! fields without their code.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use ciborium::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{DecodeError, Trail, hash_bytes};
use crate::math::Fx;

/// Deeper nesting is refused, in writing as in reading, to spare the stack.
const MAX_DEPTH: usize = 100;

/// The most bytes of a game's state, or of one tick's inputs.
const MAX_BYTES: usize = 64 << 20;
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

fn to_bytes(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("memory accepts any value");
    bytes
}

impl Document {
    pub fn new(data: &(impl Serialize + ?Sized)) -> Result<Self, EncodeError> {
        let failed = |ciborium::value::Error::Custom(reason)| EncodeError::Serialize(reason);
        let mut value = Value::serialized(data).map_err(failed)?;
        canonicalize(&mut value, 0).map_err(|error| match error {
            EncodeError::Float { field } => {
                EncodeError::Float { field: field.trim_start_matches('.').into() }
            }
            other => other,
        })?;
        Some(to_bytes(&value))
            .filter(|bytes| bytes.len() <= MAX_BYTES)
            .map(Self)
            .ok_or(EncodeError::TooLarge)
    }

    pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
        if bytes.len() > MAX_BYTES {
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

fn canonicalize(value: &mut Value, depth: usize) -> Result<(), EncodeError> {
    let below = |value: &mut Value, step: &dyn Fn() -> String| match canonicalize(value, depth + 1)
    {
        Err(EncodeError::Float { field }) => Err(EncodeError::Float { field: step() + &field }),
        other => other,
    };
    match value {
        _ if depth > MAX_DEPTH => Err(EncodeError::TooDeep),
        Value::Float(_) => Err(EncodeError::Float { field: String::new() }),
        Value::Tag(_, inner) => below(inner, &String::new),
        Value::Array(items) => {
            items.iter_mut().zip(0..).try_for_each(|(item, i)| below(item, &|| format!("[{i}]")))
        }
        Value::Map(entries) => {
            for (key, value) in entries.iter_mut() {
                below(key, &|| "[key]".into())?;
                below(value, &|| step_to(key))?;
            }
            entries.sort_by_cached_key(|(key, _)| to_bytes(key));
            Ok(())
        }
        _ => Ok(()),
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
                    entries.entry(to_bytes(key)).or_insert((key, [None; 2])).1[side] = Some(value);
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

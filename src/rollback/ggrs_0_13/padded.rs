//! An input of one size, whatever its value.

use std::string::String;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::codec::legacy_length;

/// An input that GGRS sends as if it always took `BYTES` bytes.
///
/// GGRS cuts a packet with several players' inputs into equal parts. So an `Option`, or an enum with data,
/// needs this as soon as a match has a spectator or two players at one peer. An `Option` takes one byte
/// more than its content, and an enum four. Spare bytes cost nothing, since GGRS compresses them.
///
/// ```
/// use lockframe::rollback::ggrs_0_13::Padded;
///
/// type Input = Padded<Option<u16>, 8>;
/// let aim: Input = Padded(Some(300));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Padded<T, const BYTES: usize>(pub T);

impl<T: Serialize, const BYTES: usize> Serialize for Padded<T, BYTES> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // GGRS panics at a refusal, so a value that is too long goes on to the driver's own check.
        let spare = BYTES.saturating_sub(legacy_length(&self.0).unwrap_or(BYTES));
        (&self.0, "\0".repeat(spare)).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>, const BYTES: usize> Deserialize<'de> for Padded<T, BYTES> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <(T, String)>::deserialize(deserializer).map(|(value, _)| Self(value))
    }
}

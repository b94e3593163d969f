//! Writes serde data as canonical CBOR (RFC 8949), in one pass and without a tree of values.
//!
//! Data is laid out as `ciborium` reads it. Its own writer can neither sort maps nor refuse floats.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;
use core::ops::Range;

use serde::Serialize;
use serde::ser;

/// Deeper nesting is refused, in writing as in reading, to spare the stack.
pub(super) const MAX_DEPTH: usize = 100;

/// The top three bits of an item's first byte.
#[derive(Clone, Copy, PartialEq)]
enum Major {
    Unsigned = 0x00,
    Negative = 0x20,
    Bytes = 0x40,
    Text = 0x60,
    Array = 0x80,
    Map = 0xa0,
    Tag = 0xc0,
}

const FALSE: u8 = 0xf4;
const TRUE: u8 = 0xf5;
const NULL: u8 = 0xf6;
/// The tags of integers beyond 64 bits.
const BIG_UNSIGNED: u64 = 2;
const BIG_NEGATIVE: u64 = 3;
/// The enum as which `ciborium` passes a tagged value through serde.
const TAG_ENUM: &str = "@@TAG@@";

/// One step of the path to a value.
#[derive(Debug)]
pub(super) enum Step {
    Index(usize),
    /// The value of the key with these bytes.
    Value(Vec<u8>),
    /// A key itself.
    Key,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    /// With the path to it, from the inside out.
    #[error("a float")]
    Float(Vec<Step>),
    #[error("too deep")]
    TooDeep,
    #[error("{0}")]
    Custom(String),
}

/// It is boxed, so that every call returns one word.
impl ser::Error for Box<Refusal> {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(Refusal::Custom(reason.to_string()))
    }
}

type Written<T = ()> = Result<T, Box<Refusal>>;

/// Equal values give equal bytes: maps are sorted by key, and integers take their shortest form.
pub(super) fn to_bytes(value: &(impl Serialize + ?Sized)) -> Written<Vec<u8>> {
    let mut writer = Writer::default();
    value.serialize(&mut writer)?;
    Ok(writer.out)
}

/// Where a map's entry stands in the output. Its value follows its key.
struct Entry {
    key: Range<usize>,
    end: usize,
}

#[derive(Default)]
struct Writer {
    out: Vec<u8>,
    /// The entries of all open maps, the innermost last.
    entries: Vec<Entry>,
    /// The arrays, maps and tags that are open.
    depth: usize,
    scratch: Vec<u8>,
}

/// Appends an item's type, with its value or its length in the shortest form.
#[inline]
fn write_head(out: &mut Vec<u8>, major: Major, argument: u64) {
    let (major, bytes) = (major as u8, argument.to_be_bytes());
    match argument {
        0..24 => out.push(major | bytes[7]),
        24..0x100 => out.extend_from_slice(&[major | 24, bytes[7]]),
        0x100..0x1_0000 => out.extend_from_slice(&[major | 25, bytes[6], bytes[7]]),
        0x1_0000..0x1_0000_0000 => {
            out.extend_from_slice(&[major | 26, bytes[4], bytes[5], bytes[6], bytes[7]]);
        }
        _ => {
            out.push(major | 27);
            out.extend_from_slice(&bytes);
        }
    }
}

impl Writer {
    #[inline]
    fn string(&mut self, major: Major, bytes: &[u8]) {
        write_head(&mut self.out, major, bytes.len() as u64);
        self.out.extend_from_slice(bytes);
    }

    /// A negative number n has the argument −1 − n.
    #[inline]
    fn integer(&mut self, major: Major, argument: u128) -> Written {
        if let Ok(argument) = u64::try_from(argument) {
            write_head(&mut self.out, major, argument);
        } else {
            let tag = if major == Major::Negative { BIG_NEGATIVE } else { BIG_UNSIGNED };
            write_head(&mut self.out, Major::Tag, tag);
            let zeros = argument.leading_zeros() as usize / 8;
            self.string(Major::Bytes, &argument.to_be_bytes()[zeros..]);
        }
        Ok(())
    }

    #[inline]
    fn open(&mut self, major: Major, length: usize) -> Container<'_> {
        let (start, first_entry) = (self.out.len(), self.entries.len());
        if major != Major::Tag {
            write_head(&mut self.out, major, length as u64);
        }
        self.depth += 1;
        let head = start..self.out.len();
        Container { writer: self, major, head, length, count: 0, first_entry, variant: None }
    }

    /// A variant's content is the one value of a map, under its name.
    #[inline]
    fn open_variant(&mut self, name: &str, major: Major, length: usize) -> Container<'_> {
        write_head(&mut self.out, Major::Map, 1);
        let start = self.out.len();
        self.string(Major::Text, name.as_bytes());
        self.depth += 1;
        let variant = Some(start..self.out.len());
        Container { variant, ..self.open(major, length) }
    }

    /// Puts the innermost map's entries in order of their keys' bytes, and forgets them.
    #[inline]
    fn sort_entries(&mut self, first: usize) {
        let Self { out, entries, scratch, .. } = self;
        let own = &mut entries[first..];
        let key_of = |entry: &Entry| &out[entry.key.clone()];
        if !own.is_sorted_by_key(key_of) {
            let start = own[0].key.start;
            own.sort_by_key(key_of);
            scratch.clear();
            own.iter()
                .for_each(|entry| scratch.extend_from_slice(&out[entry.key.start..entry.end]));
            out[start..].copy_from_slice(scratch);
        }
        entries.truncate(first);
    }
}

/// An array, a map or a tag that is being written.
struct Container<'a> {
    writer: &'a mut Writer,
    major: Major,
    head: Range<usize>,
    /// The items that the head says, and those so far.
    length: usize,
    count: usize,
    first_entry: usize,
    /// Where the name stands, if this is the content of an enum's variant.
    variant: Option<Range<usize>>,
}

impl Container<'_> {
    /// Writes a value within this container. `step` is given the output, and tells where the value lies.
    #[inline]
    fn nested(
        &mut self,
        value: &(impl Serialize + ?Sized),
        step: impl FnOnce(&[u8]) -> Option<Step>,
    ) -> Written {
        if self.writer.depth > MAX_DEPTH {
            return Err(Box::new(Refusal::TooDeep));
        }
        let mut written = value.serialize(&mut *self.writer);
        if let Err(refusal) = &mut written
            && let Refusal::Float(path) = &mut **refusal
        {
            let out = &self.writer.out;
            path.extend(step(out));
            path.extend(self.variant.clone().map(|name| Step::Value(out[name].into())));
        }
        written
    }

    #[inline]
    fn element(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        let (index, is_array) = (self.count, self.major == Major::Array);
        self.count += 1;
        self.nested(value, |_| is_array.then_some(Step::Index(index)))
    }

    #[inline]
    fn key(&mut self, key: &(impl Serialize + ?Sized)) -> Written {
        let start = self.writer.out.len();
        self.nested(key, |_| Some(Step::Key))?;
        let end = self.writer.out.len();
        self.writer.entries.push(Entry { key: start..end, end });
        self.count += 1;
        Ok(())
    }

    #[inline]
    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> Written {
        let Some(Entry { key, .. }) = self.writer.entries.pop() else {
            return Err(ser::Error::custom("a map's value came before its key"));
        };
        self.nested(value, |out| Some(Step::Value(out[key.clone()].into())))?;
        self.writer.entries.push(Entry { key, end: self.writer.out.len() });
        Ok(())
    }

    #[inline]
    fn field(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Written {
        self.key(name)?;
        self.value(value)
    }

    #[inline]
    fn close(self) -> Written {
        let Self { writer, major, head, length, count, first_entry, variant } = self;
        writer.depth -= 1 + usize::from(variant.is_some());
        match major {
            // The first element was the tag's number.
            Major::Tag => {
                writer.out[head.start..].iter_mut().take(1).for_each(|byte| *byte |= major as u8)
            }
            Major::Map if count > 0 => writer.sort_entries(first_entry),
            _ => {}
        }
        if count != length {
            writer.scratch.clear();
            write_head(&mut writer.scratch, major, count as u64);
            writer.out.splice(head, writer.scratch.drain(..));
        }
        Ok(())
    }
}

macro_rules! integers {
    ($($method:ident($Narrow:ty) as $wide:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $Narrow) -> Written {
            self.$wide(value.into())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Writer {
    type Ok = ();
    type Error = Box<Refusal>;
    type SerializeSeq = Container<'a>;
    type SerializeTuple = Container<'a>;
    type SerializeTupleStruct = Container<'a>;
    type SerializeTupleVariant = Container<'a>;
    type SerializeMap = Container<'a>;
    type SerializeStruct = Container<'a>;
    type SerializeStructVariant = Container<'a>;

    fn is_human_readable(&self) -> bool {
        false
    }

    integers! {
        serialize_u8(u8) as serialize_u128,
        serialize_u16(u16) as serialize_u128,
        serialize_u32(u32) as serialize_u128,
        serialize_u64(u64) as serialize_u128,
        serialize_i8(i8) as serialize_i128,
        serialize_i16(i16) as serialize_i128,
        serialize_i32(i32) as serialize_i128,
        serialize_i64(i64) as serialize_i128,
    }

    #[inline]
    fn serialize_u128(self, value: u128) -> Written {
        self.integer(Major::Unsigned, value)
    }

    #[inline]
    fn serialize_i128(self, value: i128) -> Written {
        if value < 0 {
            self.integer(Major::Negative, (!value).unsigned_abs())
        } else {
            self.integer(Major::Unsigned, value.unsigned_abs())
        }
    }

    fn serialize_f32(self, _: f32) -> Written {
        Err(Box::new(Refusal::Float(Vec::new())))
    }

    fn serialize_f64(self, _: f64) -> Written {
        Err(Box::new(Refusal::Float(Vec::new())))
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Written {
        self.out.push(if value { TRUE } else { FALSE });
        Ok(())
    }

    fn serialize_char(self, value: char) -> Written {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Written {
        self.string(Major::Text, value.as_bytes());
        Ok(())
    }

    fn serialize_bytes(self, value: &[u8]) -> Written {
        self.string(Major::Bytes, value);
        Ok(())
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        self.out.push(NULL);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Written {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Written {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Written {
        if name == TAG_ENUM {
            return value.serialize(self);
        }
        let mut map = self.open(Major::Map, 1);
        map.field(variant, value)?;
        map.close()
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Written<Container<'a>> {
        Ok(self.open(Major::Array, length.unwrap_or(0)))
    }

    #[inline]
    fn serialize_tuple(self, length: usize) -> Written<Container<'a>> {
        Ok(self.open(Major::Array, length))
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, length: usize) -> Written<Container<'a>> {
        Ok(self.open(Major::Array, length))
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        name: &str,
        _: u32,
        variant: &str,
        length: usize,
    ) -> Written<Container<'a>> {
        if name == TAG_ENUM {
            return Ok(self.open(Major::Tag, length));
        }
        Ok(self.open_variant(variant, Major::Array, length))
    }

    #[inline]
    fn serialize_map(self, length: Option<usize>) -> Written<Container<'a>> {
        Ok(self.open(Major::Map, length.unwrap_or(0)))
    }

    #[inline]
    fn serialize_struct(self, _: &str, length: usize) -> Written<Container<'a>> {
        Ok(self.open(Major::Map, length))
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        length: usize,
    ) -> Written<Container<'a>> {
        Ok(self.open_variant(variant, Major::Map, length))
    }
}

/// Ties serde's trait for each kind of container to the methods that write its parts.
macro_rules! containers {
    ($($Trait:ident { $($method:ident($($name:ident)?) => $write:ident),* })*) => {$(
        impl ser::$Trait for Container<'_> {
            type Ok = ();
            type Error = Box<Refusal>;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Written {
                self.$write($($name,)? value)
            })*

            #[inline]
            fn end(self) -> Written {
                self.close()
            }
        }
    )*};
}

containers! {
    SerializeSeq { serialize_element() => element }
    SerializeTuple { serialize_element() => element }
    SerializeTupleStruct { serialize_field() => element }
    SerializeTupleVariant { serialize_field() => element }
    SerializeMap { serialize_key() => key, serialize_value() => value }
    SerializeStruct { serialize_field(name) => field }
    SerializeStructVariant { serialize_field(name) => field }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;
    use alloc::format;

    use ciborium::Value;

    use super::*;
    use crate::math::{Fx, FxRng};

    #[derive(Serialize)]
    struct Unit;

    /// Serde cannot tell the length of a struct with a flattened field.
    #[derive(Serialize)]
    struct Open {
        zebra: Option<bool>,
        #[serde(flatten)]
        rest: BTreeMap<String, i16>,
    }

    #[derive(Serialize)]
    enum Sample {
        Plain,
        Signed(i128),
        Unsigned(u128),
        Tuple(char, Unit, Fx),
        Fields { second: Box<Self>, a: (), first_of_all: Vec<Self> },
        Map(BTreeMap<i32, Self>),
        Open(Open),
        Tagged(ciborium::tag::Required<Value, 70_000>),
    }

    fn sample(rng: &mut FxRng, depth: u64) -> Sample {
        let wide =
            (u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64())) >> rng.below(128);
        let count = rng.below(30);
        match rng.below(if depth == 0 { 6 } else { 8 }) {
            0 => Sample::Plain,
            1 => Sample::Signed(!(wide as i128)),
            2 => Sample::Unsigned(wide),
            3 => Sample::Tuple('é', Unit, Fx::from_bits(wide as i64)),
            4 => Sample::Open(Open {
                zebra: [None, Some(true), Some(false)][count as usize % 3],
                rest: (0..count).map(|i| (format!("{}", i * i * 7), -(i as i16))).collect(),
            }),
            5 => Sample::Tagged(ciborium::tag::Required(Value::Bytes(wide.to_le_bytes().into()))),
            6 => Sample::Map(
                (0..count).map(|i| ((i as i32 - 9).pow(5), sample(rng, depth - 1))).collect(),
            ),
            _ => Sample::Fields {
                second: Box::new(sample(rng, depth - 1)),
                a: (),
                first_of_all: (0..count).map(|_| sample(rng, depth - 1)).collect(),
            },
        }
    }

    fn by_ciborium(value: &Value) -> Vec<u8> {
        let mut bytes = Vec::new();
        ciborium::into_writer(value, &mut bytes).unwrap();
        bytes
    }

    fn sort_maps(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(sort_maps),
            Value::Map(entries) => {
                entries.iter_mut().for_each(|(_, value)| sort_maps(value));
                entries.sort_by_cached_key(|(key, _)| by_ciborium(key));
            }
            _ => {}
        }
    }

    #[test]
    fn the_bytes_are_those_of_a_tree_of_values_with_sorted_maps() {
        let mut rng = FxRng::new(1);
        for _ in 0..500 {
            let data = sample(&mut rng, 3);
            let mut tree = Value::serialized(&data).unwrap();
            sort_maps(&mut tree);
            assert_eq!(to_bytes(&data).unwrap(), by_ciborium(&tree));
        }
    }

    #[test]
    fn nesting_is_refused_past_its_limit() {
        let nested = |depth| (0..depth).fold(Value::Null, |inner, _| Value::Array([inner].into()));
        assert!(to_bytes(&nested(MAX_DEPTH)).is_ok());
        assert!(matches!(*to_bytes(&nested(MAX_DEPTH + 1)).unwrap_err(), Refusal::TooDeep));
    }
}

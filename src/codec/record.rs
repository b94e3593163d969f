//! What a value is in a file and in a hash: its record. Records grow without changing old bytes.
//!
//! A field or a variant that is added later names the format version that brought it. A file gets
//! the lowest version that holds all its content, and has only the fields of that version. A value
//! is hashed at its own lowest version, so a field that it does not use leaves its hash as it was.

use alloc::vec::Vec;

use super::asset_id::{ColliderId, MaterialId};
use super::encoding::{DecodeError, Encoding, FixedWidth, Reader};
use super::hash::{Checksum, hash_bytes};
use crate::math::narrow::{Narrow3, SPEED};
use crate::math::precise::{Bounds, Real, Rotation, Vector};
use crate::math::{Fx, FxMat3, FxQuat, FxVec3};

/// The format version of the first release.
pub(crate) const FIRST_VERSION: u32 = 1;

/// Implement this by [`records!`], [`enum_records!`] or [`serde_records!`].
pub(crate) trait Record<'a>: Sized {
    /// The lowest format version that holds this value whole.
    fn version(&self) -> u32;

    /// Appends the fields that a format version has. It must be at least [`version`](Self::version).
    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>);

    fn read(input: &mut Reader<'a>) -> Result<Self, DecodeError>;
}

/// Appends the bytes from which a value's hash is made.
#[inline]
pub(crate) fn write_for_hash<'a>(value: &impl Record<'a>, out: &mut Vec<u8>) {
    value.write::<FixedWidth>(value.version(), out);
}

pub(crate) fn hash_record<'a>(value: &impl Record<'a>) -> u64 {
    let mut bytes = Vec::new();
    write_for_hash(value, &mut bytes);
    hash_bytes(&bytes)
}

/// Reads a record of some format version, which must fill `bytes`.
pub(crate) fn decode<'a, T: Record<'a>>(bytes: &'a [u8], version: u32) -> Result<T, DecodeError> {
    let mut input = Reader::new(bytes, version);
    let value = T::read(&mut input)?;
    input.finish()?;
    Ok(value)
}

/// Declares the records of structs: their fields, in the order of the file. Leaving a field out
/// does not compile.
///
/// A later field goes last, as `field since 2 = value`. Older files read as having that value, so
/// it must never change, even if the type's default does.
macro_rules! records {
    ($($Type:ty { $($field:ident $(since $since:literal = $absent:expr)?),* $(,)? })*) => {$(
        impl<'a> $crate::codec::Record<'a> for $Type {
            #[inline]
            fn version(&self) -> u32 {
                let Self { $($field),* } = self;
                let mut version = $crate::codec::FIRST_VERSION;
                $(
                    version = version.max($crate::codec::Record::version($field));
                    $(if *$field != $absent {
                        version = version.max($since);
                    })?
                )*
                version
            }

            #[inline]
            fn write<E: $crate::codec::Encoding>(&self, version: u32, out: &mut alloc::vec::Vec<u8>) {
                $($(if version >= $since)? {
                    $crate::codec::Record::write::<E>(&self.$field, version, out);
                })*
            }

            fn read(input: &mut $crate::codec::Reader<'a>) -> Result<Self, $crate::codec::DecodeError> {
                Ok(Self {$(
                    $field: $(if input.version < $since { $absent } else)? {
                        $crate::codec::Record::read(input)?
                    },
                )*})
            }
        }
    )*};
}
pub(crate) use records;

/// Declares the records of enums: each variant with its number in the file, and its fields. A later
/// variant is `7 => Variant since 2`.
macro_rules! enum_records {
    ($($Type:ty {$(
        $number:literal => $Variant:ident $(($item:ident))? $({ $($field:ident),* })? $(since $since:literal)?
    ),* $(,)?})*) => {$(
        impl<'a> $crate::codec::Record<'a> for $Type {
            #[inline]
            fn version(&self) -> u32 {
                match self {$(
                    Self::$Variant $(($item))? $({ $($field),* })? => $crate::codec::FIRST_VERSION
                        $(.max($since))?
                        $(.max($crate::codec::Record::version($item)))?
                        $($(.max($crate::codec::Record::version($field)))*)?,
                )*}
            }

            #[inline]
            fn write<E: $crate::codec::Encoding>(&self, version: u32, out: &mut alloc::vec::Vec<u8>) {
                match self {$(
                    Self::$Variant $(($item))? $({ $($field),* })? => {
                        <u32 as $crate::codec::Record>::write::<E>(&$number, version, out);
                        $($crate::codec::Record::write::<E>($item, version, out);)?
                        $($($crate::codec::Record::write::<E>($field, version, out);)*)?
                    }
                )*}
            }

            fn read(input: &mut $crate::codec::Reader<'a>) -> Result<Self, $crate::codec::DecodeError> {
                match input.take::<u32>()? {
                    $($number $(if input.version >= $since)? => {
                        $(let $item = $crate::codec::Record::read(input)?;)?
                        $($(let $field = $crate::codec::Record::read(input)?;)*)?
                        Ok(Self::$Variant $(($item))? $({ $($field),* })?)
                    })*
                    number => Err($crate::codec::DecodeError::Invalid(alloc::format!(
                        "a {} has the unknown variant {number}",
                        stringify!($Type)
                    ))),
                }
            }
        }
    )*};
}
pub(crate) use enum_records;

/// Makes the serde form of some types their record. That suits only a type that can never gain a
/// field, and a solver's cache, which no other simulation version reads.
macro_rules! serde_records {
    ($($Type:ty),* $(,)?) => {$(
        impl<'a> $crate::codec::Record<'a> for $Type {
            #[inline]
            fn version(&self) -> u32 {
                $crate::codec::FIRST_VERSION
            }

            #[inline]
            fn write<E: $crate::codec::Encoding>(&self, _: u32, out: &mut alloc::vec::Vec<u8>) {
                E::append(self, out);
            }

            #[inline]
            fn read(input: &mut $crate::codec::Reader<'a>) -> Result<Self, $crate::codec::DecodeError> {
                input.take()
            }
        }
    )*};
}
pub(crate) use serde_records;

serde_records!((), bool, u16, u32, u64, &'a str, &'a [u8], Checksum, ColliderId, MaterialId);
serde_records!(Fx, FxVec3, FxQuat, FxMat3, Real, Vector, Rotation, Bounds, Narrow3<SPEED>);

/// The lowest format version that holds all of some values.
#[inline]
pub(crate) fn version_of<'a, 'b, T: Record<'a> + 'b>(
    values: impl IntoIterator<Item = &'b T>,
) -> u32 {
    values.into_iter().map(T::version).fold(FIRST_VERSION, u32::max)
}

impl<'a, T: Record<'a>> Record<'a> for Option<T> {
    #[inline]
    fn version(&self) -> u32 {
        version_of(self)
    }

    #[inline]
    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        E::append(&self.is_some(), out);
        if let Some(value) = self {
            value.write::<E>(version, out);
        }
    }

    fn read(input: &mut Reader<'a>) -> Result<Self, DecodeError> {
        if input.take()? { T::read(input).map(Some) } else { Ok(None) }
    }
}

impl<'a, T: Record<'a>> Record<'a> for Vec<T> {
    fn version(&self) -> u32 {
        version_of(self)
    }

    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        E::append(&(self.len() as u64), out);
        for item in self {
            item.write::<E>(version, out);
        }
    }

    fn read(input: &mut Reader<'a>) -> Result<Self, DecodeError> {
        // The count is only a claim, so the list grows as its items arrive.
        let mut items = Vec::new();
        for _ in 0..input.take::<u64>()? {
            items.push(T::read(input)?);
        }
        Ok(items)
    }
}

impl<'a, T: Record<'a>, const N: usize> Record<'a> for [T; N] {
    #[inline]
    fn version(&self) -> u32 {
        version_of(self)
    }

    #[inline]
    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        for item in self {
            item.write::<E>(version, out);
        }
    }

    fn read(input: &mut Reader<'a>) -> Result<Self, DecodeError> {
        let mut items = [const { None }; N];
        for item in &mut items {
            *item = Some(T::read(input)?);
        }
        Ok(items.map(|item| item.expect("the loop has filled every item")))
    }
}

impl<'a, A: Record<'a>, B: Record<'a>> Record<'a> for (A, B) {
    fn version(&self) -> u32 {
        self.0.version().max(self.1.version())
    }

    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        self.0.write::<E>(version, out);
        self.1.write::<E>(version, out);
    }

    fn read(input: &mut Reader<'a>) -> Result<Self, DecodeError> {
        Ok((A::read(input)?, B::read(input)?))
    }
}

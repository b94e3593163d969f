//! One value behind a reference count.

use alloc::vec::Vec;
use core::ops::Deref;

use triomphe::Arc;

use super::digest::Digest;
use crate::codec::{DecodeError, Encoding, HashCache, Reader, Record, hash_bytes, write_for_hash};

#[derive(Clone, Debug, Default)]
struct Hashed<T> {
    hash: HashCache,
    value: T,
}

#[derive(Debug, Default)]
pub(crate) struct Shared<T>(Arc<Hashed<T>>);

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(Hashed { hash: HashCache::default(), value }))
    }

    /// The only way to write, so that no hash can go stale.
    #[inline]
    pub fn edit(&mut self) -> &mut T
    where
        T: Clone,
    {
        let hashed = Arc::make_mut(&mut self.0);
        hashed.hash.clear();
        &mut hashed.value
    }

    /// As [`edit`](Self::edit), unless that would take a copy.
    pub fn edit_unshared(&mut self) -> Option<&mut T> {
        let hashed = Arc::get_mut(&mut self.0)?;
        hashed.hash.clear();
        Some(&mut hashed.value)
    }

    /// Whether both are one value in memory.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The hash of the bytes that `write` appends to `buffer`, which is left as it was.
    pub(in crate::frame) fn hash_with(
        &self,
        buffer: &mut Vec<u8>,
        write: impl FnOnce(&T, &mut Vec<u8>),
    ) -> u64 {
        self.0.hash.get_or(|| {
            let start = buffer.len();
            write(&self.0.value, buffer);
            let hash = hash_bytes(&buffer[start..]);
            buffer.truncate(start);
            hash
        })
    }
}

impl<T> Clone for Shared<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other) || **self == **other
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<'a, T: Record<'a>> Digest for Shared<T> {
    fn digest(&self, out: &mut Vec<u8>) {
        self.hash_with(out, write_for_hash).digest(out);
    }
}

impl<'a, T: Record<'a>> Record<'a> for Shared<T> {
    fn version(&self) -> u32 {
        self.0.value.version()
    }

    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        self.0.value.write::<E>(version, out);
    }

    fn read(input: &mut Reader<'a>) -> Result<Self, DecodeError> {
        T::read(input).map(Self::new)
    }
}

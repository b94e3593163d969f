//! Portable hashes, for checksums and ids.

use alloc::vec::Vec;
use core::fmt;
use core::hash::BuildHasher;
use core::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::encoding::{Encoding, FixedWidth};

/// A 64-bit hash of some state, the same on every platform. It prints as 16 hexadecimal digits.
///
/// It detects accidents. It is no defence against a peer that forges state on purpose.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Checksum(u64);

impl Checksum {
    /// The checksum with these bits.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The bits, for sending to a peer.
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) fn hash_bytes(bytes: &[u8]) -> u64 {
    XxHash3_64::oneshot(bytes)
}

/// Hashes a value's serde form, which it builds in `buffer`. A type that may gain fields needs
/// [`hash_record`](super::hash_record) instead.
pub(crate) fn hash_value(value: &(impl Serialize + ?Sized), buffer: &mut Vec<u8>) -> u64 {
    buffer.clear();
    FixedWidth::append(value, buffer);
    hash_bytes(buffer)
}

/// A hash that is worked out when first asked for. Zero stands for "not yet".
#[derive(Debug, Default)]
pub(crate) struct HashCache(AtomicU64);

impl Clone for HashCache {
    fn clone(&self) -> Self {
        Self(AtomicU64::new(self.0.load(Ordering::Relaxed)))
    }
}

impl HashCache {
    pub fn get_or(&self, compute: impl FnOnce() -> u64) -> u64 {
        // Threads that race here store the same number, so no ordering is needed.
        let mut hash = self.0.load(Ordering::Relaxed);
        if hash == 0 {
            hash = compute();
            self.0.store(hash, Ordering::Relaxed);
        }
        hash
    }

    #[inline]
    pub fn clear(&mut self) {
        *self.0.get_mut() = 0;
    }
}

/// A table for look-ups alone. Its order depends on the processor, so never iterate over it.
pub(crate) type LookupTable<K, V> = hashbrown::HashMap<K, V, FixedSeeds>;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FixedSeeds;

impl BuildHasher for FixedSeeds {
    type Hasher = ahash::AHasher;

    #[inline]
    fn build_hasher(&self) -> Self::Hasher {
        ahash::RandomState::with_seeds(1, 2, 3, 4).build_hasher()
    }
}

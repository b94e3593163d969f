//! Copy-on-write containers that cache their hashes. Cloning one costs a reference count, and
//! hashing it again costs what has changed.

mod column;
mod id_sets;
mod shared;

use alloc::vec::Vec;

use serde::Serialize;

pub(crate) use self::column::Column;
pub(crate) use self::id_sets::{BodySet, IdSet};
pub(crate) use self::shared::Shared;
use crate::codec::encode_fixed;
use crate::geometry::BakedShape;

/// State that can be checksummed.
pub(crate) trait Digest {
    /// Appends bytes that stand for this value: its canonical form, or a hash of that.
    fn digest(&self, out: &mut Vec<u8>);
}

impl<T: Serialize + Copy> Digest for T {
    #[inline]
    fn digest(&self, out: &mut Vec<u8>) {
        encode_fixed(self, out);
    }
}

impl Digest for BakedShape {
    fn digest(&self, out: &mut Vec<u8>) {
        self.fingerprint().digest(out);
    }
}

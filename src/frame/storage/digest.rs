//! The bytes from which a checksum is made.

use alloc::vec::Vec;

use crate::codec::{Record, write_for_hash};
use crate::geometry::BakedShape;

/// State that can be checksummed.
pub(crate) trait Digest {
    /// Appends bytes that stand for this value: its canonical form, or a hash of that.
    fn digest(&self, out: &mut Vec<u8>);
}

impl<'a, T: Record<'a> + Copy> Digest for T {
    #[inline]
    fn digest(&self, out: &mut Vec<u8>) {
        write_for_hash(self, out);
    }
}

impl Digest for BakedShape {
    fn digest(&self, out: &mut Vec<u8>) {
        self.fingerprint().digest(out);
    }
}

//! Copy-on-write containers that cache their hashes. Cloning one costs a reference count, and
//! hashing it again costs what has changed.

mod column;
mod digest;
mod id_sets;
mod shared;

pub(crate) use self::column::Column;
pub(crate) use self::digest::Digest;
pub(crate) use self::id_sets::{BodySet, IdSet};
pub(crate) use self::shared::Shared;

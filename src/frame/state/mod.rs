//! The frame: its columns, what is derived from them, and look-ups by handle.

mod changes;
mod compare;
mod declare;
mod delta;
mod derived;
mod frame;
mod lookup;
mod sections;
mod worlds;

pub(crate) use self::changes::Change;
pub(crate) use self::compare::{Finding, Owner};
pub(crate) use self::declare::Suspicion;
pub(super) use self::derived::Fit;
pub use self::frame::Frame;
pub(crate) use self::lookup::ColliderPlace;
pub(crate) use self::sections::{Caches, State};
pub(crate) use self::worlds::{Proxy, TreeEntry, TreeId, Trees, Wanted, Worlds};

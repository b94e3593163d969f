//! The frame: its columns, what is derived from them, and look-ups by handle.

mod compare;
mod derived;
mod frame;
mod lookup;
mod sections;
mod worlds;

pub(crate) use self::compare::{Finding, Owner};
pub(super) use self::derived::Fit;
pub use self::frame::Frame;
pub(crate) use self::lookup::ColliderPlace;
pub(crate) use self::sections::{Caches, State, Suspicion};
pub(crate) use self::worlds::{Proxy, Trees};

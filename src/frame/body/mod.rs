//! Describing, spawning, reading and editing bodies.

mod builder;
mod fit;
mod hierarchy;
mod remake;
mod spawn;
mod view;

pub use self::builder::Body;
pub use self::view::{BodyMut, BodyRef, BodyView};

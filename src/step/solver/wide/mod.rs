//! The wide solver: contacts and plain joints, eight at a time in 32-bit lanes.

#![allow(
    clippy::needless_range_loop,
    reason = "plain loops are sure to be inlined: see `math::lanes`"
)]

mod bodies;
mod body_pairs;
mod coloring;
mod contacts;
mod joints;
mod sub_step;

pub use self::bodies::{STILL, WideBodies};
pub use self::contacts::WideContacts;
pub use self::joints::WideJoints;
pub use self::sub_step::SubStep;

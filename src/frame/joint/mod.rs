//! Describing, making, reading and editing joints.

mod builder;
mod edit;
mod gears;
mod local_frames;
mod view;

pub(super) use self::builder::Attachment;
pub use self::builder::Joint;
pub use self::view::{JointMut, JointRef, JointView};

//! The first stage: unpacks the bodies that take part in this step, and foresees their motion.

mod body;
mod drift;
mod flags;
mod gyroscopic;
mod list;
mod movement;
mod options;
mod targets;
mod unpack;

pub use self::body::{Planarity, StepBody, outline_turn};
pub use self::drift::drift_tolerance;
pub use self::flags::BodyFlags;
pub use self::gyroscopic::{InertiaRatios, count_pieces, rotate_freely};
pub use self::list::{BodyIndex, StepBodies, StepJoint};
pub use self::movement::Movement;
pub use self::options::restrain_movement;
pub use self::targets::{snap_to_target, steer};

//! The narrow phase: keeps or makes the manifolds of each pair.

mod builder;
mod collide;
mod curves;
mod fast_rotation;
mod limits;
mod lost;
mod matching;
mod narrow_phase;
mod rules;
mod seams;

pub use self::collide::PairCollider;
pub use self::limits::apply_limits;
pub use self::lost::{ContactSite, LostContact};
pub use self::narrow_phase::{NarrowPhase, least_detour};
pub use self::rules::block_returns;

//! The broad phase: finds the pairs of bodies that may collide in this tick.

mod broad_phase;
mod filter;
mod grid;

pub use self::broad_phase::{BroadPhase, Candidates, foresee_bounds, is_in_bounds, keep_in_bounds};
pub use self::filter::{may_pair, ordered, release_separated};
pub use self::grid::{limit_as_usize, resume_awake_trees, suspend_awake_trees};

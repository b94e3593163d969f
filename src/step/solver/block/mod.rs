//! The block solver: direct joints and contacts, and the joints that need more than the lanes' 32 bits.
//!
//! A group of direct constraints is one `System`. A joint that is solved iteratively is one of its own.
//!
//! Each sub-step pushes along the Jacobians of its first positions, moves, and relaxes along those of
//! its last. That is the RATTLE method, which keeps a pendulum's energy. Rows are rigid, so errors are
//! undone apart from that, by speeds that the bodies do not keep.

mod adjust;
mod body;
mod build;
mod constraint;
mod contact;
mod factor;
mod groups;
mod joint;
mod pivot;
mod solver;
mod stiffness;
mod system;
mod timing;
mod wide_link;
mod work;

pub use self::build::Taken;
pub use self::solver::BlockSolver;

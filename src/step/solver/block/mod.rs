//! The block solver: direct joints and contacts, and the joints that need more than the lanes' 32 bits.
//!
//! An iterative joint is a `System` of its own, so that its rows are solved as one block. A group of
//! direct constraints is one large system.
//!
//! Each sub-step pushes along the Jacobians of its first positions, moves, and relaxes along those of
//! its last. That is the RATTLE method, which keeps a pendulum's energy.

mod body;
mod constraint;
mod contact;
mod factor;
mod groups;
mod joint;
mod plan;
mod solver;
mod stiffness;
mod system;
mod timing;
mod wide_link;

pub use self::solver::BlockSolver;

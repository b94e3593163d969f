//! Tools for games, built on the public API alone.

mod interpolation;
mod smoothing;

pub use interpolation::{Interpolation, RenderPose};
pub use smoothing::Smoother;

//! Tools for games, built on the public API alone.

pub mod blocks;
mod character;
mod debug;
mod interpolation;
mod lag_compensation;
mod smoothing;

pub use character::{Character, CharacterMover, Ground, MoverError, MoverSettings};
pub use debug::{DebugLine, Overlay, Rgb};
pub use interpolation::{Interpolation, RenderPose};
pub use lag_compensation::{PoseHistory, RewindError};
pub use smoothing::Smoother;

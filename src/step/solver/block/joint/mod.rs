//! A joint through the sub-steps of one tick.

mod aim;
mod frames;
mod gear;
mod load;
mod row;
mod state;

pub use self::state::Joint;

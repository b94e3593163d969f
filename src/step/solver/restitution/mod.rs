//! Restitution: the law of one bounce, and of several at once.

mod bounce;
mod impact;

pub use self::bounce::{Bounce, keep_rebound, strikes, time_of_impact};
pub use self::impact::{Impact, ImpactPoint};

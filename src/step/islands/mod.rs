//! Islands: dynamic bodies that manifolds and joints link. An island sleeps and wakes as one.

mod idle;
mod sleep;
mod wake;

pub use self::idle::idle_after;
pub use self::sleep::Islands;
pub use self::wake::{resume_disturbed, wake_touched};

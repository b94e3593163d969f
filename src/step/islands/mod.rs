//! Islands: dynamic bodies that manifolds and joints link. An island sleeps and wakes as one.

mod disjoint_sets;
mod graph;
mod idle;
mod sleep;
mod wake;

pub use self::disjoint_sets::DisjointSets;
pub use self::graph::{ContactLink, Islands};
pub use self::idle::idle_after;
pub use self::sleep::{Sleeper, retire_pairs};
pub use self::wake::{resume_disturbed, wake_bodies, wake_touched};

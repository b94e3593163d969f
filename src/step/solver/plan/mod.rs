//! Decides what each island needs, from that island alone: which of its constraints are solved directly,
//! and how many sub-steps it takes. Islands with the same sub-steps are then solved together, in *sets*.

mod articulations;
mod contacts;
mod need;
mod refinement;
mod sets;

pub use self::articulations::fits_lanes;
pub use self::need::{Need, PlannedJoint};
pub use self::sets::{IslandSet, Plan};

//! What a frame counts.

use serde::{Deserialize, Serialize};

use crate::codec::compared_records;
use crate::frame::ids::Tick;

/// Counts of what was clamped to the supported range or went past a limit, since the frame's tick 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostics {
    /// Velocities, forces and impulses that the game gave.
    pub clamped_inputs: u64,
    /// Steps of a body in which it reached the speed limit.
    pub clamped_speeds: u64,
    /// Steps of a body in which it reached the edge of the world.
    pub clamped_positions: u64,
    /// Times that a moving body found no room in a cell.
    pub dropped_moving_bodies: u64,
    /// Times that a static body in a cell was hidden from a moving one.
    pub dropped_static_bodies: u64,
    /// Cells that a body spanned, and that its sample left out.
    pub dropped_cells: u64,
    /// Steps of a body in which it had more pairs than its limit.
    pub dropped_pairs: u64,
    /// Steps of a contact in which one of its bodies had too many.
    pub dropped_contacts: u64,
    /// Steps of an island that was too large for the direct solver, and was solved iteratively.
    pub direct_fallbacks: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Counters {
    pub tick: Tick,
    /// How many bodies were ever spawned, which is the serial number of the last.
    pub spawned: u64,
    /// The same for joints.
    pub joined: u64,
    pub diagnostics: Diagnostics,
}

compared_records! {
    Counters { tick, spawned, joined, diagnostics }
    Diagnostics {
        clamped_inputs, clamped_speeds, clamped_positions, dropped_moving_bodies,
        dropped_static_bodies, dropped_cells, dropped_pairs, dropped_contacts, direct_fallbacks
    }
}

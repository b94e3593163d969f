//! The choice between static and dynamic friction, which holds for a whole tick.

use super::speed::Speed;
use crate::step::tuning::{LANDING_STICKING_SPEED, STICKING_SPEED};

/// A contact has static friction unless it slips faster than this at the start of the tick. `load`
/// is the sum of its normal impulses.
#[inline(always)]
pub fn sticking_speed<S: Speed>(load: S) -> S {
    S::select(
        load.is_above_zero(),
        load.constant(STICKING_SPEED),
        load.constant(LANDING_STICKING_SPEED),
    )
}

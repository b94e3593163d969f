//! Deep overlaps, which a contact alone may not undo.

use crate::math::precise::Real;
use crate::step::tuning::INNER_RADIUS_PER_DEEP_OVERLAP;

/// Whether an overlap is deep for a body of this inner radius.
#[inline(always)]
pub fn is_deep(depth: Real, inner_radius: Real) -> bool {
    depth * INNER_RADIUS_PER_DEEP_OVERLAP > inner_radius
}

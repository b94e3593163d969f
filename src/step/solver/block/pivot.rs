//! Pivots of the active set: which free rows are held when a solution would take some out of their bounds.
//!
//! A block pivot holds many rows at once. That is quick, but it can raise the energy, and so cycle among
//! redundant rows. A single pivot only moves towards the solution, which never raises it.

use super::constraint::{MAX_IMPULSE, Row};
use crate::math::precise::Real;

#[derive(Clone, Copy)]
pub enum Pivot {
    /// [`hold_first`] of each constraint, since its other rows may need no holding then.
    Block,
    /// [`go_to_first_bound`] of the whole system.
    Single,
    /// [`hold_all`], when no more factorisations can be afforded.
    Last,
}

/// The part of the way to a `wanted` impulse at which a row meets a bound, if it does.
fn part_to_bound(row: &Row, wanted: Real) -> Option<Real> {
    let bound = row.bounded(wanted);
    (bound != wanted).then(|| (bound - row.impulse) / (wanted - row.impulse))
}

/// Of some `free` rows, the one that first meets a bound on the way to the `wanted` impulses: the part of that way,
/// and its place among them.
fn first_bound(rows: &[Row], free: &[usize], wanted: &[Real]) -> Option<(Real, usize)> {
    let part_of = |place: usize| Some((part_to_bound(&rows[free[place]], wanted[place])?, place));
    (0..free.len()).filter_map(part_of).min()
}

/// Holds the row that first meets a bound, and leaves the others where they are.
pub fn hold_first(rows: &mut [Row], free: &[usize], wanted: &[Real]) {
    if let Some((_, place)) = first_bound(rows, free, wanted) {
        let row = &mut rows[free[place]];
        (row.is_free, row.impulse) = (false, row.bounded(wanted[place]));
    }
}

/// Moves all `free` rows towards the `wanted` impulses until some meet a bound, and holds those.
pub fn go_to_first_bound(rows: &mut [Row], free: &[usize], wanted: &[Real]) {
    let Some((part, _)) = first_bound(rows, free, wanted) else { return };
    for (&place, &wanted) in free.iter().zip(wanted) {
        let row = &mut rows[place];
        row.is_free = part_to_bound(row, wanted) != Some(part);
        let moved = row.impulse + (wanted - row.impulse) * part.clamp(Real::ZERO, Real::ONE);
        row.impulse = row.bounded(if row.is_free { moved } else { wanted });
    }
}

/// Holds every `free` row that has bounds, where it is.
pub fn hold_all(rows: &mut [Row], free: &[usize]) {
    for &place in free {
        rows[place].is_free = rows[place].bounds == [-MAX_IMPULSE, MAX_IMPULSE];
    }
}

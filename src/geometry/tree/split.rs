//! Parts a node's entries in two.

use alloc::vec::Vec;

use super::{MAX_ENTRIES, MIN_ENTRIES};
use crate::math::precise::Bounds;

/// A split leaves no fewer on either side, so that the next removal does not undo it.
const LEAST_PART: usize = MIN_ENTRIES + 1;

/// Cuts entries in two across the axis along which they are spread most.
pub(super) fn halve<E>(entries: &mut [(Bounds, E)]) -> [&mut [(Bounds, E)]; 2] {
    let centers = entries.iter().map(|entry| entry.0.center());
    let spread = centers
        .map(|c| Bounds { min: c, max: c })
        .reduce(|a, b| a.union(&b))
        .unwrap_or_default()
        .half_size();
    let (axis, middle) =
        ((0..3).max_by_key(|&axis| spread[axis]).unwrap_or_default(), entries.len() / 2);
    entries.select_nth_unstable_by_key(middle, |entry| entry.0.center()[axis]);
    entries.split_at_mut(middle).into()
}

/// Splits across the axis, and at the place, that leave searches the fewest boxes to test.
pub(super) fn split_if_full<E>(entries: &mut Vec<(Bounds, E)>) -> Option<Vec<(Bounds, E)>> {
    if entries.len() <= MAX_ENTRIES {
        return None;
    }
    let sort = |entries: &mut [(Bounds, E)], axis: usize| {
        entries.sort_unstable_by_key(|entry| entry.0.center()[axis]);
    };
    let cuts = (0..3).flat_map(|axis| {
        sort(entries, axis);
        let (before, after) = (running_costs(entries.iter()), running_costs(entries.iter().rev()));
        let places = LEAST_PART..=entries.len() - LEAST_PART;
        places.map(move |kept| (before[kept - 1] + after[MAX_ENTRIES - kept], axis, kept))
    });
    let (_, axis, kept) = cuts.min()?;
    sort(entries, axis);
    Some(entries.split_off(kept))
}

/// The cost of a node of the first entry, of the first two, and so on: their number times the area around them.
fn running_costs<'a, E: 'a>(entries: impl Iterator<Item = &'a (Bounds, E)>) -> [i128; MAX_ENTRIES] {
    let (mut costs, mut around) = ([0; MAX_ENTRIES], None::<Bounds>);
    for ((cost, count), (bounds, _)) in costs.iter_mut().zip(1..).zip(entries) {
        *cost = count * around.insert(around.map_or(*bounds, |around| around.union(bounds))).area();
    }
    costs
}

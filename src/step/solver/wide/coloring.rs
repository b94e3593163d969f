//! Graph colouring: orders manifolds or joints into batches, within which no dynamic body stands twice.
//!
//! Edges take colours greedily, in order of creation, and colours are solved in turn. Only dynamic
//! bodies take colours, so the order within an island depends on that island alone. Order within a
//! colour changes no result, and is used to put like with like.

use alloc::vec::Vec;
use core::ops::Range;

use crate::math::lanes::WIDTH;

/// One manifold or joint to solve.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub index: u32,
    /// The subject and the other body, as the wide solver numbers them.
    pub bodies: [u32; 2],
    pub other_yields: bool,
    /// Whether the bodies overlap deeply.
    pub is_deep: bool,
}

/// The number of classes of edges that have about as many rows.
const SIZES: usize = 3;

/// The colours that one body has taken.
#[derive(Clone, Copy, Default)]
struct TakenColors {
    first_64: u64,
    /// Beyond the first 64, each edge takes a colour above all that its bodies have.
    overflow: u32,
    /// The number of edges to bodies that do not yield. Those have colours of their own, which come
    /// last, so that walls have the last word.
    unyielding: u32,
}

#[derive(Default)]
pub struct Coloring {
    taken: Vec<TakenColors>,
    /// Each edge with its key: its colour times `SIZES`, plus its size.
    edges: Vec<(Edge, usize)>,
    sorted: Vec<Edge>,
    /// For each key, where its next edge goes in `sorted`.
    cursors: Vec<usize>,
    /// Each batch's place in `sorted`.
    batches: Vec<Range<usize>>,
}

impl Coloring {
    pub fn clear(&mut self) {
        self.taken.clear();
        self.edges.clear();
    }

    /// `sides` are the edge's bodies, with a dynamic one first.
    #[inline]
    pub fn add(&mut self, edge: Edge, sides: [u32; 2], size: usize) {
        let sides = sides.map(|body| body as usize);
        if self.taken.len() <= sides[0].max(sides[1]) {
            self.taken
                .resize((sides[0].max(sides[1]) + 1).next_power_of_two(), TakenColors::default());
        }
        let color = self.take_color(sides, edge.other_yields);
        self.edges.push((edge, color as usize * SIZES + size.min(SIZES - 1)));
    }

    #[inline]
    fn take_color(&mut self, [subject, other]: [usize; 2], other_yields: bool) -> u32 {
        if !other_yields {
            self.taken[subject].unyielding += 1;
            return self.taken[subject].unyielding - 1;
        }
        let (a, b) = (self.taken[subject], self.taken[other]);
        let color = (a.first_64 | b.first_64).trailing_ones();
        if color < u64::BITS {
            self.taken[subject].first_64 |= 1 << color;
            self.taken[other].first_64 |= 1 << color;
            return color;
        }
        let overflow = a.overflow.max(b.overflow);
        self.taken[subject].overflow = overflow + 1;
        self.taken[other].overflow = overflow + 1;
        color + overflow
    }

    /// Makes the batches, by a counting sort on colour and size.
    pub fn arrange(&mut self) {
        let mut key_counts = [0; 2];
        for (edge, key) in &self.edges {
            let count = &mut key_counts[usize::from(edge.other_yields)];
            *count = (key + 1).max(*count);
        }
        let [unyielding_keys, yielding_keys] =
            key_counts.map(|count| count.next_multiple_of(SIZES));
        self.cursors.clear();
        self.cursors.resize(yielding_keys + unyielding_keys, 0);
        for (edge, key) in &mut self.edges {
            if !edge.other_yields {
                *key += yielding_keys;
            }
            self.cursors[*key] += 1;
        }
        let mut start = 0;
        for cursor in &mut self.cursors {
            let count = *cursor;
            *cursor = start;
            start += count;
        }
        self.sorted.resize(self.edges.len(), Edge::default());
        for &(edge, key) in &self.edges {
            self.sorted[self.cursors[key]] = edge;
            self.cursors[key] += 1;
        }

        // Each cursor now stands at the end of its key.
        self.batches.clear();
        let mut start = 0;
        for &[.., end] in self.cursors.as_chunks::<SIZES>().0 {
            for first in (start..end).step_by(WIDTH) {
                self.batches.push(first..end.min(first + WIDTH));
            }
            start = end;
        }
    }

    pub fn batch_count(&self) -> usize {
        self.batches.len()
    }

    pub fn batch(&self, index: usize) -> &[Edge] {
        &self.sorted[self.batches[index].clone()]
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;

    use super::*;
    use crate::math::FxRng;

    #[test]
    fn no_body_stands_twice_in_a_batch_and_walls_come_last() {
        // Body 0 does not yield, and 12 bodies with 900 edges need more than 64 colours.
        let (mut rng, mut coloring) = (FxRng::new(1), Coloring::default());

        for index in 0..900 {
            let subject = 1 + rng.below(12) as u32;
            let bodies = [subject, (subject + 1 + rng.below(12) as u32) % 13];
            let edge = Edge { index, bodies, other_yields: bodies[1] != 0, is_deep: false };
            coloring.add(edge, bodies, rng.below(4) as usize);
        }
        coloring.arrange();

        let (mut seen, mut has_met_wall) = (BTreeSet::new(), false);
        for batch in 0..coloring.batch_count() {
            let mut bodies = BTreeSet::new();
            for edge in coloring.batch(batch) {
                assert!(seen.insert(edge.index));
                assert!(edge.bodies.iter().all(|&body| body == 0 || bodies.insert(body)));
                has_met_wall |= !edge.other_yields;
                assert_eq!(has_met_wall, !edge.other_yields);
            }
        }
        assert_eq!(seen.len(), 900);
    }
}

//! Finds the groups of direct constraints that dynamic bodies connect, and orders each so that
//! neighbours stand near each other (reverse Cuthill-McKee). The order depends on that group alone.

use alloc::vec::Vec;

use smallvec::SmallVec;

use crate::step::bodies::BodyIndex;

/// A constraint, by its place in its set of islands.
#[derive(Clone, Copy)]
pub enum Source {
    Joint(usize),
    /// A pair, and one of its manifolds in the pass's list.
    Manifold(usize, usize),
}

/// A constraint, as an edge between bodies.
#[derive(Clone)]
pub struct Edge {
    pub source: Source,
    /// Only the dynamic ones.
    pub bodies: SmallVec<[BodyIndex; 4]>,
    pub rows: usize,
    /// Whether the game has asked for the direct solver.
    pub is_asked: bool,
}

/// An edge in its group's order.
#[derive(Clone, Copy)]
pub struct Placed {
    /// The edge's index.
    pub edge: usize,
    /// The place of the first edge that has a dynamic body in common with this one, or its own.
    pub first_neighbor: usize,
}

#[derive(Default)]
pub struct Groups {
    /// In order of creation.
    pub edges: Vec<Edge>,
    /// Each dynamic body with each of its edges, sorted.
    incidences: Vec<(BodyIndex, usize)>,
    /// The number of the last search that reached each edge, and each body.
    edge_marks: Vec<usize>,
    body_marks: Vec<usize>,
    searches: usize,
    order: Vec<usize>,
    /// For each body, the place of its first edge in its group.
    first_places: Vec<Option<usize>>,
    group: Vec<Placed>,
    /// For each place in the group, the number of rows before it.
    rows_before: Vec<usize>,
}

impl Groups {
    /// Reports each group with all edges, and the multiplications of its factorisation.
    pub fn find(&mut self, body_count: usize, mut report: impl FnMut(&[Placed], &[Edge], u64)) {
        if self.edges.is_empty() {
            return;
        }
        self.incidences.clear();
        for (index, edge) in self.edges.iter().enumerate() {
            for &body in &edge.bodies {
                self.incidences.push((body, index));
            }
        }
        self.incidences.sort_unstable();
        self.searches = 0;
        self.edge_marks.clear();
        self.edge_marks.resize(self.edges.len(), 0);
        self.body_marks.clear();
        self.body_marks.resize(body_count, 0);
        self.first_places.clear();
        self.first_places.resize(body_count, None);
        for first in 0..self.edges.len() {
            if self.edge_marks[first] == 0 {
                // The first search ends at a far end of the group, and the second starts there.
                let far_end = self.search(first);
                self.search(far_end);
                let work = self.arrange();
                report(&self.group, &self.edges, work);
            }
        }
    }

    /// Fills `order` breadth first, and returns its last edge.
    fn search(&mut self, first: usize) -> usize {
        self.searches += 1;
        self.order.clear();
        self.order.push(first);
        self.edge_marks[first] = self.searches;
        let mut next = 0;
        while let Some(&edge) = self.order.get(next) {
            next += 1;
            for &body in &self.edges[edge].bodies {
                if self.body_marks[body.get()] == self.searches {
                    continue;
                }
                self.body_marks[body.get()] = self.searches;
                let from = self.incidences.partition_point(|&(other, _)| other < body);
                for &(_, neighbor) in
                    self.incidences[from..].iter().take_while(|&&(other, _)| other == body)
                {
                    if self.edge_marks[neighbor] != self.searches {
                        self.edge_marks[neighbor] = self.searches;
                        self.order.push(neighbor);
                    }
                }
            }
        }
        self.order[next - 1]
    }

    /// Fills `group`, and returns the work of its factorisation: width²/2 for each row of the skyline.
    fn arrange(&mut self) -> u64 {
        self.group.clear();
        self.rows_before.clear();
        let (mut rows, mut work) = (0, 0u64);
        for (place, &index) in self.order.iter().rev().enumerate() {
            let edge = &self.edges[index];
            let mut first_neighbor = place;
            for body in &edge.bodies {
                first_neighbor =
                    first_neighbor.min(*self.first_places[body.get()].get_or_insert(place));
            }
            self.group.push(Placed { edge: index, first_neighbor });
            self.rows_before.push(rows);
            rows += edge.rows;
            let width = (rows - self.rows_before[first_neighbor]) as u64;
            work = work
                .saturating_add(width.saturating_mul(width).saturating_mul(edge.rows as u64) / 2);
        }
        work
    }
}

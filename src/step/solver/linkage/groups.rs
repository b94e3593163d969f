//! Finds the groups of direct constraints that dynamic bodies connect, and orders each so that
//! neighbours stand near each other (reverse Cuthill-McKee). The order depends on that group alone.

use alloc::vec::Vec;

use crate::frame::{JointId, SolverKind};
use crate::step::actors::{ActorId, Cast};

/// The most multiplications that one factorisation may take.
const MAX_WORK: u64 = 8_000_000;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Joint(JointId),
    Manifold(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub source: Source,
    pub actors: [ActorId; 2],
    pub rows: usize,
}

#[derive(Default)]
pub(super) struct Groups {
    /// In order of creation.
    pub constraints: Vec<Constraint>,
    /// Each dynamic body with each of its constraints, sorted.
    incidences: Vec<(ActorId, usize)>,
    /// The last search that reached each constraint, and each actor.
    constraint_marks: Vec<usize>,
    actor_marks: Vec<usize>,
    searches: usize,
    order: Vec<usize>,
    /// Of each actor, the place of its first constraint in the order.
    first_places: Vec<Option<usize>>,
    /// Each constraint of the group with the place of its first neighbour.
    group: Vec<(Constraint, usize)>,
    rows_before: Vec<usize>,
}

impl Groups {
    /// Reports each group, and the work of its factorisation if it is small enough to be solved directly.
    pub fn find(
        &mut self,
        cast: &Cast,
        mut report: impl FnMut(&[(Constraint, usize)], Option<u64>),
    ) {
        self.incidences.clear();
        for (index, constraint) in self.constraints.iter().enumerate() {
            let dynamic =
                constraint.actors.into_iter().filter(|&actor| cast.role(actor).is_dynamic);
            self.incidences.extend(dynamic.map(|actor| (actor, index)));
        }
        self.incidences.sort_unstable();
        self.searches = 0;
        self.constraint_marks.clear();
        self.constraint_marks.resize(self.constraints.len(), 0);
        self.actor_marks.clear();
        self.actor_marks.resize(cast.roles.len(), 0);
        self.first_places.clear();
        self.first_places.resize(cast.roles.len(), None);
        for first in 0..self.constraints.len() {
            if self.constraint_marks[first] == 0 {
                // The first search ends at a far end of the group, and the second starts there.
                let far_end = self.search(first);
                self.search(far_end);
                let work = self.arrange(cast);
                let is_small =
                    self.group.len() <= SolverKind::MAX_DIRECT_CONSTRAINTS && work <= MAX_WORK;
                report(&self.group, is_small.then_some(work));
            }
        }
    }

    /// Fills `order` breadth first, and returns its last.
    fn search(&mut self, first: usize) -> usize {
        self.searches += 1;
        self.order.clear();
        self.order.push(first);
        self.constraint_marks[first] = self.searches;
        let mut next = 0;
        while let Some(&constraint) = self.order.get(next) {
            next += 1;
            for actor in self.constraints[constraint].actors {
                if core::mem::replace(&mut self.actor_marks[actor.index()], self.searches)
                    == self.searches
                {
                    continue;
                }
                let from = self.incidences.partition_point(|incidence| incidence.0 < actor);
                for &(_, neighbor) in
                    self.incidences[from..].iter().take_while(|incidence| incidence.0 == actor)
                {
                    if core::mem::replace(&mut self.constraint_marks[neighbor], self.searches)
                        != self.searches
                    {
                        self.order.push(neighbor);
                    }
                }
            }
        }
        self.order[next - 1]
    }

    /// Fills `group`, and returns the work of its factorisation.
    fn arrange(&mut self, cast: &Cast) -> u64 {
        self.group.clear();
        self.rows_before.clear();
        let (mut rows, mut work) = (0, 0u64);
        for (place, &index) in self.order.iter().rev().enumerate() {
            let constraint = self.constraints[index];
            let dynamic =
                constraint.actors.into_iter().filter(|&actor| cast.role(actor).is_dynamic);
            let first_neighbor = dynamic
                .map(|actor| *self.first_places[actor.index()].get_or_insert(place))
                .min()
                .unwrap_or(place);
            self.group.push((constraint, first_neighbor));
            self.rows_before.push(rows);
            rows += constraint.rows;
            let width = (rows - self.rows_before[first_neighbor]) as u64;
            work = work.saturating_add(
                width.saturating_mul(width).saturating_mul(constraint.rows as u64) / 2,
            );
        }
        work
    }
}

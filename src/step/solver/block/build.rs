//! Builds this tick's systems.

use alloc::vec::Vec;

use smallvec::SmallVec;

use super::body::BlockBody;
use super::constraint::Constraint;
use super::contact::Contact;
use super::groups::{Edge, Placed, Source};
use super::joint::Joint;
use super::solver::BlockSolver;
use super::stiffness::Refit;
use super::timing::Timing;
use crate::frame::{JointSolver, SolverKind};
use crate::math::precise::{Real, Wide};
use crate::step::bodies::BodyIndex;
use crate::step::solver::input::Input;
use crate::step::solver::joint_rows::JointRow;
use crate::step::solver::overlap::is_deep;
use crate::step::solver::plan::{IslandSet, Need, PlannedJoint};
use crate::step::solver::wide::WideBodies;
use crate::step::threads::at_least;
use crate::step::tuning::{MAX_FACTORISATION_WORK, MAX_UNASKED_WORK};

/// Which of a set's joints and pairs are solved directly.
#[derive(Default)]
pub struct Taken {
    pub joints: Vec<bool>,
    pub contacts: Vec<bool>,
}

impl BlockSolver {
    /// Starts a tick with the groups that need the direct solver and can afford it. Returns a body of each of
    /// those that the game has asked for, and that were too large.
    pub fn add_direct(
        &mut self,
        input: Input<'_>,
        set: &IslandSet,
        taken: &mut Taken,
    ) -> Vec<BodyIndex> {
        self.clear(input);
        for (flags, count) in
            [(&mut taken.joints, set.joints.len()), (&mut taken.contacts, set.contacts.len())]
        {
            flags.clear();
            flags.resize(count, false);
        }
        let mut groups = core::mem::take(&mut self.groups);
        list_edges(input, set, &mut groups.edges);
        // What the game has asked for gets a second try without the rest of its group.
        let (mut fallbacks, mut second_try) = (Vec::new(), Vec::new());
        while !groups.edges.is_empty() {
            groups.find(input.bodies.len(), |group, edges, work| {
                let is_asked = group.iter().all(|placed| edges[placed.edge].is_asked);
                let budget =
                    if is_asked { u64::MAX } else { MAX_UNASKED_WORK * group.len() as u64 };
                if group.len() <= SolverKind::MAX_DIRECT_CONSTRAINTS
                    && work <= budget.min(MAX_FACTORISATION_WORK)
                {
                    self.add_group(input, set, (group, edges), work, taken);
                } else if is_asked {
                    fallbacks.extend(edges[group[0].edge].bodies.first());
                } else {
                    second_try.extend(
                        group.iter().map(|placed| placed.edge).filter(|&edge| edges[edge].is_asked),
                    );
                }
            });
            second_try.sort_unstable();
            groups.edges = second_try.drain(..).map(|edge| groups.edges[edge].clone()).collect();
        }
        self.groups = groups;
        fallbacks
    }

    /// Adds a joint as a system of its own.
    pub fn add_iterative(
        &mut self,
        input: Input<'_>,
        joint: &PlannedJoint,
        solved_by: JointSolver,
    ) {
        self.open_system(0, false);
        self.add_joint(input, joint, solved_by, 0);
        self.close_system();
    }

    /// Readies the first sub-step, once the wide solver has its bodies.
    pub fn prepare(&mut self, wide: &WideBodies) {
        for body in &mut self.bodies {
            body.link_to_wide(wide);
        }
        for system in &mut self.systems[..self.system_count] {
            let mut sides = self.constraints[system.constraints.clone()]
                .iter()
                .flat_map(|constraint| constraint.sides());
            system.solves_again &= sides.any(|side| self.bodies[side.body].wide.is_some());
        }
        self.by_manifold.clear();
        self.by_manifold.extend(
            self.contacts.iter().enumerate().map(|(place, contact)| (contact.index, place)),
        );
        self.by_manifold.sort_unstable();
        self.refit(Refit::NewTick);
    }

    fn clear(&mut self, input: Input<'_>) {
        for body in self.bodies.drain(..) {
            self.by_step_index[body.index.get()] = None;
        }
        self.timing = Timing::new(input.clock);
        self.constraints.clear();
        self.rows.clear();
        self.joints.clear();
        self.contacts.clear();
        self.system_count = 0;
    }

    fn add_group(
        &mut self,
        input: Input<'_>,
        set: &IslandSet,
        (group, edges): (&[Placed], &[Edge]),
        work: u64,
        taken: &mut Taken,
    ) {
        self.open_system(work, true);
        for &Placed { edge, first_neighbor } in group {
            match edges[edge].source {
                Source::Joint(joint) => {
                    taken.joints[joint] = true;
                    self.add_joint(input, &set.joints[joint], JointSolver::Direct, first_neighbor);
                }
                Source::Manifold(pair, manifold) => {
                    taken.contacts[pair] = true;
                    self.add_contact(
                        input,
                        set.contacts[pair].link.sides,
                        manifold,
                        first_neighbor,
                    );
                }
            }
        }
        self.close_system();
    }

    fn open_system(&mut self, work: u64, is_direct: bool) {
        self.system_count += 1;
        let system = &mut at_least(&mut self.systems, self.system_count)[self.system_count - 1];
        system.constraints.start = self.constraints.len();
        system.rows.start = self.rows.len();
        system.joints.start = self.joints.len();
        system.contacts.start = self.contacts.len();
        (system.work, system.solves_again) = (work, is_direct);
    }

    fn close_system(&mut self) {
        let system = &mut self.systems[self.system_count - 1];
        system.constraints.end = self.constraints.len();
        system.rows.end = self.rows.len();
        system.joints.end = self.joints.len();
        system.contacts.end = self.contacts.len();
        weigh(&mut self.constraints[system.constraints.clone()], &self.bodies);
    }

    fn find_or_add_body(&mut self, input: Input<'_>, index: BodyIndex) -> usize {
        let add = || {
            self.bodies.push(BlockBody::new(input.frame, input.bodies, index, &self.timing));
            self.bodies.len() as u32 - 1
        };
        *at_least(&mut self.by_step_index, input.bodies.len())[index.get()].get_or_insert_with(add)
            as usize
    }

    fn add_joint(
        &mut self,
        input: Input<'_>,
        planned: &PlannedJoint,
        solved_by: JointSolver,
        first_neighbor: usize,
    ) {
        let sides: SmallVec<[usize; 4]> = planned
            .joint
            .all_bodies()
            .iter()
            .map(|&body| self.find_or_add_body(input, body))
            .collect();
        let mut constraint = Constraint::new(&sides, first_neighbor, &self.bodies);
        let place = (self.constraints.len(), constraint.mass);
        let joint = Joint::new(input, (planned, solved_by), place, &sides, &self.bodies);
        constraint.rows.start = self.rows.len();
        joint.add_rows(input, constraint.mass, &mut self.rows);
        constraint.rows.end = self.rows.len();
        self.joints.push(joint);
        self.constraints.push(constraint);
    }

    fn add_contact(
        &mut self,
        input: Input<'_>,
        pair: [BodyIndex; 2],
        index: usize,
        first_neighbor: usize,
    ) {
        let (frame, manifold) = (input.frame, &input.manifolds[index]);
        let ([subject, other], sides) = (
            pair.map(|side| &input.bodies[side]),
            pair.map(|side| self.find_or_add_body(input, side)),
        );
        let mut constraint = Constraint::new(&sides, first_neighbor, &self.bodies);
        let surface_velocity = subject.surface_velocity(frame) - other.surface_velocity(frame);
        let contact = Contact::new(
            self.constraints.len(),
            index,
            sides,
            manifold,
            surface_velocity,
            input.clock,
        );
        (constraint.rows.start, constraint.is_contact) = (self.rows.len(), true);
        contact.add_rows(&mut self.rows, &self.bodies, input.clock);
        constraint.rows.end = self.rows.len();
        self.contacts.push(contact);
        self.constraints.push(constraint);

        let depth = -manifold.min_separation().get();
        for (body, [own, opposite]) in sides.into_iter().zip([[subject, other], [other, subject]]) {
            let is_deep = is_deep(depth, frame.collider_at(own.collider).inner_radius);
            self.bodies[body].is_pressed |= is_deep && !opposite.mass.is_positive();
            self.bodies[body].may_tunnel |= is_deep || opposite.rotates_fast;
        }
    }
}

/// Lists the joints and the manifolds that need the direct solver.
fn list_edges(input: Input<'_>, set: &IslandSet, edges: &mut Vec<Edge>) {
    edges.clear();
    let mut add = |source: Source, bodies: &[BodyIndex], rows: usize, need: Need| {
        let bodies =
            bodies.iter().copied().filter(|&body| input.bodies.flags(body).is_dynamic).collect();
        edges.push(Edge { source, bodies, rows, is_asked: need == Need::Direct });
    };
    for (index, planned) in
        set.joints.iter().enumerate().filter(|(_, joint)| joint.need != Need::Iterative)
    {
        // The rows of one coordinate are hardly ever free together.
        let mut coordinates = u8::from(planned.joint.geared.is_some());
        JointRow::each_of(&planned.joint.data(input.frame).def, Real::ONE, Real::ZERO, |row| {
            coordinates |= 1 << row.coordinate.0;
        });
        add(
            Source::Joint(index),
            planned.joint.all_bodies(),
            coordinates.count_ones() as usize,
            planned.need,
        );
    }
    for (index, planned) in
        set.contacts.iter().enumerate().filter(|(_, pair)| pair.need != Need::Iterative)
    {
        for manifold in planned.link.manifolds() {
            let rows = Contact::row_count(&input.manifolds[manifold]);
            add(Source::Manifold(index, manifold), &planned.link.sides, rows, planned.need);
        }
    }
}

/// Relates the masses of one system's constraints to each other.
fn weigh(constraints: &mut [Constraint], bodies: &[BlockBody]) {
    let sides = constraints.iter().flat_map(|constraint| constraint.sides());
    let total: Wide = sides.map(|side| bodies[side.body].mass.widen()).sum();
    if let [only] = constraints {
        only.mass_fraction = only.mass.widen().over(total);
        return;
    }
    let least_root =
        constraints.iter().map(|constraint| constraint.mass).min().unwrap_or_default().sqrt();
    for constraint in constraints {
        constraint.weigh(least_root);
        constraint.mass_fraction = constraint.mass.widen().over(total);
    }
}

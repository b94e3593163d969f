//! Decides what is solved directly, and builds this tick's systems.

use alloc::vec::Vec;

use super::body::BlockBody;
use super::constraint::Constraint;
use super::contact::Contact;
use super::groups::{Edge, Placed, Source};
use super::joint::Joint;
use super::solver::BlockSolver;
use super::system::System;
use super::timing::Timing;
use crate::frame::{Contacts, Frame, SolverKind};
use crate::step::bodies::{BodyIndex, StepBodies, StepJoint};
use crate::step::clock::Clock;
use crate::step::solver::joint_rows::JointRow;
use crate::step::solver::overlap::is_deep;

#[derive(Clone, Copy)]
struct Input<'a> {
    frame: &'a Frame,
    step_bodies: &'a StepBodies,
    contacts: &'a Contacts,
}

impl BlockSolver {
    /// Returns the number of groups that were too large for the direct solver.
    pub fn plan(
        &mut self,
        frame: &Frame,
        step_bodies: &StepBodies,
        clock: &Clock,
        joints: &[StepJoint],
        contacts: &Contacts,
    ) -> u64 {
        self.clear();
        if joints.is_empty() && frame.state.solvers.is_empty() {
            return 0;
        }
        self.timing = Timing::new(clock);
        self.by_step_index.resize(step_bodies.len(), None);
        let input = Input { frame, step_bodies, contacts };
        let mut groups = core::mem::take(&mut self.groups);
        groups.edges.clear();
        for &StepJoint { id, bodies } in joints {
            let Ok(joint) = frame.joint_data(id) else { continue };
            let mut edge = Edge { source: Source::Joint(id), bodies, rows: 0 };
            if joint.def.solver == SolverKind::Direct {
                JointRow::each_of(&joint.def, true, |_| edge.rows += 1);
                groups.edges.push(edge);
            } else {
                self.add_iterative(input, edge);
            }
        }
        if !frame.state.solvers.is_empty() {
            list_direct_contacts(input, &mut groups.edges);
            self.is_direct.resize(contacts.manifolds.len(), false);
        }
        let mut fallbacks = 0;
        groups.find(step_bodies, |group, work| {
            if work.is_some() {
                return self.add_system(input, group, work);
            }
            fallbacks += 1;
            for placed in
                group.iter().filter(|placed| matches!(placed.edge.source, Source::Joint(_)))
            {
                self.add_iterative(input, placed.edge);
            }
        });
        self.groups = groups;
        fallbacks
    }

    fn clear(&mut self) {
        self.bodies.clear();
        self.by_step_index.clear();
        self.constraints.clear();
        self.rows.clear();
        self.joints.clear();
        self.contacts.clear();
        self.is_direct.clear();
        self.system_count = 0;
    }

    fn add_iterative(&mut self, input: Input<'_>, edge: Edge) {
        self.add_system(input, &[Placed { edge, first_neighbor: 0 }], None);
    }

    /// `work` is that of the system's factorisation, if it is direct.
    fn add_system(&mut self, input: Input<'_>, group: &[Placed], work: Option<u64>) {
        let is_direct = work.is_some();
        let first_constraint = self.constraints.len();
        let (first_joint, first_contact) = (self.joints.len(), self.contacts.len());
        for &Placed { edge, first_neighbor } in group {
            let bodies = edge.bodies.map(|index| self.find_or_add_body(input, index));
            let mut constraint = Constraint::new(bodies, first_neighbor);
            let first_row = self.rows.len();
            match edge.source {
                Source::Joint(id) => {
                    let Ok(data) = input.frame.joint_data(id) else { continue };
                    let (sides, index) = (constraint.sides(&self.bodies), self.constraints.len());
                    let joint =
                        Joint::new(input.frame, input.step_bodies, data, sides, index, is_direct);
                    constraint.mass = joint.load_impulses(input.frame, &mut self.rows);
                    self.joints.push(joint);
                }
                Source::Manifold(index) => self.add_contact(input, index, &mut constraint),
            }
            constraint.rows = first_row..self.rows.len();
            self.constraints.push(constraint);
        }
        if self.system_count == self.systems.len() {
            self.systems.push(System::default());
        }
        let system = &mut self.systems[self.system_count];
        system.constraints = first_constraint..self.constraints.len();
        system.joints = first_joint..self.joints.len();
        system.contacts = first_contact..self.contacts.len();
        system.solves_again = is_direct;
        system.work = work.unwrap_or_default();
        self.system_count += 1;
    }

    fn find_or_add_body(&mut self, input: Input<'_>, index: BodyIndex) -> usize {
        let add = || {
            self.bodies.push(BlockBody::new(input.frame, input.step_bodies, index, &self.timing));
            self.bodies.len() as u32 - 1
        };
        *self.by_step_index[index.get()].get_or_insert_with(add) as usize
    }

    fn add_contact(&mut self, input: Input<'_>, index: usize, constraint: &mut Constraint) {
        let Input { frame, step_bodies, contacts } = input;
        let (manifold, sides) = (&contacts.manifolds[index], constraint.sides(&self.bodies));
        let [other, subject] = sides.map(|side| &step_bodies[side.index]);
        let surface_velocity = subject.surface_velocity(frame) - other.surface_velocity(frame);
        let contact = Contact::new(self.constraints.len(), index, manifold, surface_velocity);
        contact.load_impulses(&mut self.rows);
        constraint.friction = Some(contact.choose_friction(sides));
        self.contacts.push(contact);
        self.is_direct[index] = true;

        let depth = -manifold.min_separation().get();
        for (body, [own, opposite]) in
            constraint.bodies.into_iter().zip([[other, subject], [subject, other]])
        {
            let is_deep = is_deep(depth, frame.collider_at(own.collider).inner_radius);
            self.bodies[body].is_pressed |= is_deep && !opposite.mass.is_positive();
            self.bodies[body].may_tunnel |= is_deep || opposite.rotates_fast;
        }
    }
}

/// Adds the manifolds whose dynamic bodies all ask for the direct solver.
fn list_direct_contacts(Input { frame, step_bodies, contacts }: Input<'_>, edges: &mut Vec<Edge>) {
    let is_direct = |index: BodyIndex| {
        frame.state.solvers.value(step_bodies[index].slot()) == SolverKind::Direct
    };
    let is_dynamic = |index: BodyIndex| step_bodies.flags(index).is_dynamic;
    let mut end = 0;
    for (pair, manifolds) in contacts.iter().filter(|(pair, _)| pair.manifolds > 0) {
        let start = end;
        end += manifolds.len();
        if let Some([subject, other]) = step_bodies.sides_of(pair.bodies)
            && is_dynamic(subject)
            && is_direct(subject)
            && (!is_dynamic(other) || is_direct(other))
        {
            for (index, manifold) in (start..).zip(manifolds) {
                let rows = Contact::row_count(manifold);
                edges.push(Edge {
                    source: Source::Manifold(index),
                    bodies: [other, subject],
                    rows,
                });
            }
        }
    }
}

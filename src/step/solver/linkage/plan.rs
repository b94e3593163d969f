//! Decides what is solved directly, and builds this tick's systems.

use alloc::vec::Vec;

use super::contact::Contact;
use super::duty::Term;
use super::groups::{Constraint, Source};
use super::joint::Joint;
use super::link::Link;
use super::member::Member;
use super::{Linkage, Pace};
use crate::frame::Contacts;
use crate::frame::{Frame, JointId, SolverKind};
use crate::math::precise::Real;
use crate::step::actors::{ActorId, Cast};
use crate::step::clock::Clock;

#[derive(Clone, Copy)]
struct Stage<'a> {
    frame: &'a Frame,
    cast: &'a Cast,
    contacts: &'a Contacts,
}

impl Linkage {
    /// Returns the number of groups that were too large for the direct solver.
    pub fn plan(
        &mut self,
        frame: &Frame,
        cast: &Cast,
        clock: &Clock,
        joints: &[(JointId, [ActorId; 2])],
        contacts: &Contacts,
    ) -> u64 {
        self.clear();
        if joints.is_empty() && frame.state.solvers.is_empty() {
            return 0;
        }
        let (&Clock { tick_rate, sub_steps, .. }, rate) = (clock, clock.sub_step_rate());
        self.pace =
            Pace { tick_rate, sub_steps, sub_steps_left: sub_steps, rate, time: Real::ONE / rate };
        self.member_of.resize(cast.roles.len(), None);
        let (stage, mut groups) =
            (Stage { frame, cast, contacts }, core::mem::take(&mut self.groups));
        groups.constraints.clear();
        for &(id, actors) in joints {
            let Ok(coupling) = frame.joint_data(id) else { continue };
            let mut constraint = Constraint { source: Source::Joint(id), actors, rows: 0 };
            if coupling.def.solver == SolverKind::Direct {
                Term::each_of(&coupling.def, true, |_| constraint.rows += 1);
                groups.constraints.push(constraint);
            } else {
                self.add_system(stage, &[(constraint, 0)], None);
            }
        }
        if !frame.state.solvers.is_empty() {
            direct_contacts(stage, &mut groups.constraints);
            self.is_direct.resize(contacts.manifolds.len(), false);
        }
        let mut fallbacks = 0;
        if !groups.constraints.is_empty() {
            groups.find(cast, |group, work| {
                if work.is_some() {
                    return self.add_system(stage, group, work);
                }
                fallbacks += 1;
                for &(joint, _) in
                    group.iter().filter(|entry| matches!(entry.0.source, Source::Joint(_)))
                {
                    self.add_system(stage, &[(joint, 0)], None);
                }
            });
        }
        self.groups = groups;
        fallbacks
    }

    fn clear(&mut self) {
        self.members.clear();
        self.member_of.clear();
        self.links.clear();
        self.rows.clear();
        self.terms.clear();
        self.joints.clear();
        self.contacts.clear();
        self.is_direct.clear();
        self.system_count = 0;
    }

    fn member_for(&mut self, stage: Stage<'_>, actor: ActorId) -> usize {
        let add = || {
            self.members.push(Member::new(stage.frame, stage.cast, actor, &self.pace));
            self.members.len() as u32 - 1
        };
        *self.member_of[actor.index()].get_or_insert_with(add) as usize
    }

    /// `work` is that of its factorisation, if it is direct.
    fn add_system(&mut self, stage: Stage<'_>, group: &[(Constraint, usize)], work: Option<u64>) {
        let is_direct = work.is_some();
        let Stage { frame, cast, contacts } = stage;
        let (first_link, first_joint, first_contact) =
            (self.links.len(), self.joints.len(), self.contacts.len());
        for &(Constraint { source, actors, .. }, first_neighbor) in group {
            let (members, first_row) =
                (actors.map(|actor| self.member_for(stage, actor)), self.rows.len());
            let (sides, link) = (members.map(|member| &self.members[member]), self.links.len());
            let (mass, grip) = match source {
                Source::Joint(id) => {
                    let Ok(coupling) = frame.joint_data(id) else { continue };
                    let (mut joint, mass) = Joint::new(
                        frame,
                        cast,
                        coupling,
                        sides,
                        is_direct,
                        &mut self.terms,
                        &mut self.rows,
                    );
                    joint.link = link;
                    self.joints.push(joint);
                    (Some(mass), None)
                }
                Source::Manifold(index) => {
                    let mut contact = Contact::new(
                        frame,
                        cast,
                        (index, &contacts.manifolds[index]),
                        sides,
                        &mut self.rows,
                    );
                    let grip = contact.grip(sides);
                    (contact.link, self.is_direct[index]) = (link, true);
                    self.contacts.push(contact);
                    self.note_danger(stage, members, index);
                    (None, Some(grip))
                }
            };
            let mut link = Link::new(members, first_row..self.rows.len(), mass, first_neighbor);
            link.grip = grip;
            self.links.push(link);
        }
        if self.system_count == self.systems.len() {
            self.systems.push(Default::default());
        }
        let system = &mut self.systems[self.system_count];
        (system.links, system.answers_lanes) = (first_link..self.links.len(), is_direct);
        system.work = work.unwrap_or_default();
        (system.joints, system.contacts) =
            (first_joint..self.joints.len(), first_contact..self.contacts.len());
        self.system_count += 1;
    }

    /// Marks the members of a manifold that may not keep them apart, as the lanes do theirs.
    fn note_danger(
        &mut self,
        Stage { frame, cast, contacts }: Stage<'_>,
        members: [usize; 2],
        manifold: usize,
    ) {
        let depth = -contacts.manifolds[manifold].min_separation().get();
        for [own, other] in [members, [members[1], members[0]]] {
            let (other, own) = (&cast[self.members[other].actor], &mut self.members[own]);
            let is_deep = depth * 4 > frame.collider_at(cast[own.actor].collider).inner_radius;
            own.is_pressed |= is_deep && !other.mass.is_positive();
            own.is_beset |= is_deep || other.is_whirling;
        }
    }
}

fn direct_contacts(Stage { frame, cast, contacts }: Stage<'_>, constraints: &mut Vec<Constraint>) {
    let asks = |actor: ActorId| {
        !cast.role(actor).is_dynamic
            || frame.state.solvers.value(cast.role(actor).id.slot()) == SolverKind::Direct
    };
    let mut end = 0;
    for (pair, manifolds) in contacts.iter().filter(|(pair, _)| pair.manifolds > 0) {
        let first = end;
        end += manifolds.len();
        if let Some([subject, other]) = cast
            .sides_of(pair.bodies)
            .filter(|sides| cast.role(sides[0]).is_dynamic && asks(sides[0]) && asks(sides[1]))
        {
            constraints.extend((first..).zip(manifolds).map(|(index, manifold)| Constraint {
                source: Source::Manifold(index),
                actors: [other, subject],
                rows: Contact::row_count(manifold),
            }));
        }
    }
}

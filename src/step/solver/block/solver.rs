//! The block solver's passes over its systems.

use alloc::vec::Vec;

use super::adjust::{Adjuster, Purpose};
use super::body::BlockBody;
use super::constraint::{Constraint, Row};
use super::contact::Contact;
use super::groups::Groups;
use super::joint::Joint;
use super::stiffness::Refit;
use super::system::{Parts, System};
use super::timing::{Pass, Timing};
use super::work::Moment;
use crate::frame::Manifold;
use crate::geometry::Collider;
use crate::geometry::contact::MAX_POINTS;
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::Real;
use crate::step::bodies::{BodyIndex, Movement, StepBody};
use crate::step::solver::joint_rows::JointResult;
use crate::step::solver::wide::WideBodies;
use crate::step::tuning::{COARSE_ARC, MAX_STIFFNESS_RETRIES};

/// What a correction changes of a row, and must put back.
struct SavedRow {
    bias: Real,
    bounds: [Real; 2],
    is_free: bool,
}

#[derive(Default)]
pub struct BlockSolver {
    pub(super) timing: Timing,
    pub(super) bodies: Vec<BlockBody>,
    pub(super) by_step_index: Vec<Option<u32>>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) rows: Vec<Row>,
    pub(super) joints: Vec<Joint>,
    pub(super) contacts: Vec<Contact>,
    /// The index of each contact's manifold, with the contact's own, sorted.
    pub(super) by_manifold: Vec<(usize, usize)>,
    /// Only the first `system_count` are in use, so that the others keep their buffers.
    pub(super) systems: Vec<System>,
    pub(super) system_count: usize,
    pub(super) groups: Groups,
    adjuster: Adjuster,
    saved_rows: Vec<SavedRow>,
    /// Whether a contact has bounced before this sub-step.
    has_bounces: bool,
    moment: Moment,
}

impl BlockSolver {
    /// Takes in a bounce of a manifold, for the coming sub-step.
    pub fn note_bounce(&mut self, manifold: usize, impulse: Real, rebounds: [Real; MAX_POINTS]) {
        if let Ok(place) = self.by_manifold.binary_search_by_key(&manifold, |entry| entry.0) {
            let contact = &mut self.contacts[self.by_manifold[place].1];
            contact.rebounds = rebounds;
            self.has_bounces = true;
            self.constraints[contact.constraint].bounce_impulse = impulse;
        }
    }

    /// The first pass of a sub-step, between the wide solver's warm start and its push.
    #[inline(never)]
    pub fn push(&mut self, wide: &mut WideBodies) {
        for body in &mut self.bodies {
            body.begin_sub_step(wide);
        }
        for row in &mut self.rows {
            (row.applied, row.spent) = (Real::ZERO, Real::ZERO);
        }
        if self.has_bounces {
            self.moment.note(&self.constraints, &self.rows, &self.bodies);
        }
        for system in 0..self.system_count {
            self.aim(system, Pass::Push);
            self.apply(system);
        }
        self.solve_all(Pass::Push);
        if core::mem::take(&mut self.has_bounces) {
            self.rebound();
        }
        self.follow_arcs();
        for body in &mut self.bodies {
            body.write_wide(wide);
        }
    }

    /// Moves the bodies and makes the second pass, between the wide solver's integration and its relax.
    #[inline(never)]
    pub fn integrate_and_relax(&mut self, wide: &mut WideBodies) {
        for body in &mut self.bodies {
            body.read_wide(wide);
        }
        self.correct();
        for body in self.bodies.iter_mut().filter(|body| body.is_moving) {
            body.integrate(wide, &self.timing);
        }
        self.refit(Refit::NewSubStep);
        for row in &mut self.rows {
            row.spent = row.impulse;
        }
        for system in 0..self.system_count {
            self.aim(system, Pass::Relax);
        }
        self.solve_all(Pass::Relax);
        for body in &mut self.bodies {
            body.write_wide(wide);
        }
    }

    /// Gives direct systems the last word over the wide solver, or they would not be exact.
    #[inline(never)]
    pub fn solve_again(&mut self, wide: &mut WideBodies) {
        for system in 0..self.system_count {
            if self.systems[system].solves_again {
                self.solve_in_step_with(system, wide);
            }
        }
    }

    /// Adds up the sub-step's impulses, and solves again where a joint breaks under them.
    #[inline(never)]
    pub fn end_sub_step(&mut self, wide: &mut WideBodies, sub_steps_left: i32) {
        let time = (self.timing.clock.tick_rate, sub_steps_left);
        for system in 0..self.system_count {
            let mut has_broken = false;
            for joint in &mut self.joints[self.systems[system].joints.clone()] {
                let constraint = &self.constraints[joint.constraint];
                has_broken |= joint.add_load(
                    constraint,
                    &mut self.rows[constraint.rows.clone()],
                    &mut self.bodies,
                    time,
                );
            }
            if has_broken {
                self.solve_in_step_with(system, wide);
            }
        }
        for contact in &mut self.contacts {
            let constraint = &mut self.constraints[contact.constraint];
            let rows = &self.rows[constraint.rows.clone()];
            contact.end_sub_step(constraint, rows, &self.timing);
        }
    }

    /// Ends the tick, and lists what has become of the joints.
    pub fn finish(&mut self, wide: &WideBodies, results: &mut Vec<JointResult>) {
        for body in &mut self.bodies {
            body.read_wide(wide);
        }
        for joint in &self.joints {
            let constraint = &self.constraints[joint.constraint];
            let rows = &self.rows[constraint.rows.clone()];
            let is_driven = joint.is_driving(rows);
            let is_pushed = rows.iter().any(|row| row.impulse != Real::ZERO);
            for side in constraint.sides() {
                self.bodies[side.body].is_driven |= is_driven;
                self.bodies[side.body].is_pushed |= is_pushed;
            }
            results.push(joint.result(constraint, rows, &self.timing.clock));
        }
        for contact in &self.contacts {
            for side in self.constraints[contact.constraint].sides() {
                self.bodies[side.body].is_pushed |= contact.total_impulse.is_positive();
            }
        }
    }

    /// Writes each manifold's normal impulse, summed over the tick.
    pub fn total_impulses(&self, impulses: &mut [Narrow<SPEED>]) {
        for contact in &self.contacts {
            impulses[contact.index] = Narrow::new(contact.total_impulse);
        }
    }

    pub fn store(&self, manifolds: &mut [Manifold]) {
        for contact in &self.contacts {
            let rows = &self.rows[self.constraints[contact.constraint].rows.clone()];
            contact.store(rows, &self.bodies, &self.timing.clock, &mut manifolds[contact.index]);
        }
    }

    /// Replaces the movement of a body that it has solved.
    #[inline]
    pub fn amend(
        &self,
        index: BodyIndex,
        body: &StepBody,
        collider: &Collider,
        movement: &mut Movement,
    ) {
        if let Some(&Some(own)) = self.by_step_index.get(index.get()) {
            self.bodies[own as usize].amend(body, collider, movement);
        }
    }

    /// Makes the inertias and the rows fit the bodies as they now stand.
    pub(super) fn refit(&mut self, occasion: Refit) {
        for joint in &mut self.joints {
            let constraint = &self.constraints[joint.constraint];
            joint.measure(&self.bodies);
            if occasion != Refit::NewTick {
                joint.note_stress(&self.rows[constraint.rows.clone()]);
            }
            joint.add_stiffness(constraint, &mut self.bodies, &self.timing);
        }
        for body in &mut self.bodies {
            body.fit_inertia(occasion);
        }
        for system in 0..self.system_count {
            self.build_rows(system);
        }
    }

    fn build_rows(&mut self, system: usize) {
        let system = &mut self.systems[system];
        system.forget_factor();
        for joint in &mut self.joints[system.joints.clone()] {
            let constraint = &self.constraints[joint.constraint];
            joint.build_rows(
                constraint,
                &mut self.rows[constraint.rows.clone()],
                &self.bodies,
                &self.timing,
            );
        }
        for contact in &mut self.contacts[system.contacts.clone()] {
            let constraint = &self.constraints[contact.constraint];
            contact.build_rows(constraint, &mut self.rows[constraint.rows.clone()], &self.bodies);
        }
    }

    fn aim(&mut self, system: usize, pass: Pass) {
        let system = &self.systems[system];
        for joint in &self.joints[system.joints.clone()] {
            joint.aim(
                &mut self.rows[self.constraints[joint.constraint].rows.clone()],
                &self.timing,
                pass,
            );
        }
        for contact in &mut self.contacts[system.contacts.clone()] {
            let rows = &mut self.rows[self.constraints[contact.constraint].rows.clone()];
            match pass {
                Pass::Push => contact.aim_push(rows, &self.bodies, &self.timing),
                Pass::Relax => contact.aim_relax(rows),
            }
        }
    }

    fn apply(&mut self, system: usize) {
        for constraint in &self.constraints[self.systems[system].constraints.clone()] {
            constraint.apply(&mut self.rows[constraint.rows.clone()], &mut self.bodies);
        }
    }

    fn solve(&mut self, system: usize) {
        let system = &mut self.systems[system];
        let constraints = &self.constraints[system.constraints.clone()];
        system.solve(&mut Parts { constraints, rows: &mut self.rows, bodies: &mut self.bodies });
    }

    fn solve_all(&mut self, pass: Pass) {
        for system in 0..self.system_count {
            self.solve(system);
        }
        for _ in 0..MAX_STIFFNESS_RETRIES {
            if !self.retry_taut(pass) {
                break;
            }
        }
    }

    /// Solves one system from the wide solver's speeds, and hands the new ones back.
    fn solve_in_step_with(&mut self, system: usize, wide: &mut WideBodies) {
        let constraints = self.systems[system].constraints.clone();
        for side in
            self.constraints[constraints.clone()].iter().flat_map(|constraint| constraint.sides())
        {
            self.bodies[side.body].read_wide(wide);
        }
        self.solve(system);
        for side in self.constraints[constraints].iter().flat_map(|constraint| constraint.sides()) {
            self.bodies[side.body].write_wide(wide);
        }
    }

    /// Solves again where a contact has bounced. With joints and friction, a given speed of parting can take
    /// any energy, so a rebound gets no more than stopping has lost.
    fn rebound(&mut self) {
        for system in 0..self.system_count {
            let mut has_bounced = false;
            for contact in &mut self.contacts[self.systems[system].contacts.clone()] {
                let constraint = &self.constraints[contact.constraint];
                has_bounced |= contact.aim_rebounds(
                    constraint,
                    &mut self.rows[constraint.rows.clone()],
                    &self.bodies,
                );
            }
            if !has_bounced {
                continue;
            }
            let system = &mut self.systems[system];
            let constraints = &self.constraints[system.constraints.clone()];
            let mut parts = Parts { constraints, rows: &mut self.rows, bodies: &mut self.bodies };
            let lost = self.moment.change(&parts).double_size();
            self.moment.note(constraints, parts.rows, parts.bodies);
            system.solve(&mut parts);
            let gained = self.moment.change(&parts).double_gain();
            if gained > lost {
                self.moment.keep(lost.over(gained), &mut parts);
            }
            for contact in &mut self.contacts[system.contacts.clone()] {
                let constraint = &mut self.constraints[contact.constraint];
                let rows = &mut self.rows[constraint.rows.clone()];
                contact.end_rebounds(constraint, rows);
            }
        }
    }

    /// Makes the adjustments that the rows ask for, and clears them.
    fn adjust_all(&mut self, purpose: Purpose) {
        for system in &mut self.systems[..self.system_count] {
            let constraints = &self.constraints[system.constraints.clone()];
            let mut parts = Parts { constraints, rows: &mut self.rows, bodies: &mut self.bodies };
            self.adjuster.adjust(system, &mut parts, purpose, self.timing.rate);
        }
        for row in &mut self.rows {
            row.adjustment = Real::ZERO;
        }
    }

    /// Adjusts the speeds, so that the poses to which they lead keep the joints as they are.
    fn follow_arcs(&mut self) {
        for system in &mut self.systems[..self.system_count] {
            system.has_arcs = !system.joints.is_empty();
        }
        for _ in 0..2 {
            if !self.systems[..self.system_count].iter().any(|system| system.has_arcs) {
                return;
            }
            for body in &mut self.bodies {
                body.is_foreseen = false;
            }
            for system in
                self.systems[..self.system_count].iter_mut().filter(|system| system.has_arcs)
            {
                for joint in &self.joints[system.joints.clone()] {
                    let constraint = &self.constraints[joint.constraint];
                    for side in constraint.sides() {
                        self.bodies[side.body].update_next_pose(&self.timing);
                    }
                    joint.aim_arcs(
                        constraint,
                        &mut self.rows[constraint.rows.clone()],
                        &self.bodies,
                        &self.timing,
                    );
                }
                system.has_arcs = self.rows[system.rows.clone()]
                    .iter()
                    .any(|row| row.adjustment.abs() > COARSE_ARC);
            }
            self.adjust_all(Purpose::Arcs);
        }
    }

    /// Finds the speeds that undo a part of each overlap and each joint's error. They move the bodies and
    /// are then dropped, with their impulses, so that no error can ever turn into kinetic energy. Only a part
    /// that slows the bodies stays, or a taut bridge would for ever sink by its speeds and rise by these.
    fn correct(&mut self) {
        for joint in &self.joints {
            joint.aim_correction(
                &mut self.rows[self.constraints[joint.constraint].rows.clone()],
                &self.timing,
            );
        }
        for contact in &self.contacts {
            contact
                .aim_correction(&mut self.rows[self.constraints[contact.constraint].rows.clone()]);
        }
        self.saved_rows.clear();
        for constraint in &self.constraints {
            for row in &mut self.rows[constraint.rows.clone()] {
                let Row { bias, bounds, is_free, .. } = *row;
                self.saved_rows.push(SavedRow { bias, bounds, is_free });
                if is_free {
                    // What the wide solver has done to the row since is no error of its own.
                    row.bias -= constraint.residual(row, &self.bodies);
                }
            }
        }
        self.moment.note(&self.constraints, &self.rows, &self.bodies);
        self.adjust_all(Purpose::Correction);
        for joint in &mut self.joints {
            joint.note_correction(&self.rows[self.constraints[joint.constraint].rows.clone()]);
        }
        for body in &mut self.bodies {
            body.correction = body.speed;
        }
        for system in &self.systems[..self.system_count] {
            let constraints = &self.constraints[system.constraints.clone()];
            let mut parts = Parts { constraints, rows: &mut self.rows, bodies: &mut self.bodies };
            self.moment.keep(self.moment.change(&parts).calmest_part(), &mut parts);
        }
        for body in &mut self.bodies {
            body.correction = [0, 1].map(|part| body.correction[part] - body.speed[part]);
        }
        for (row, &SavedRow { bias, bounds, is_free }) in self.rows.iter_mut().zip(&self.saved_rows)
        {
            (row.bias, row.bounds, row.is_free) = (bias, bounds, is_free);
        }
    }

    /// Where a chain has just snapped taut, its links were too light for the impulses that they got,
    /// and would spin right past straight. This takes those back, and solves again with the inertia
    /// that they call for. Tells whether there were any.
    fn retry_taut(&mut self, pass: Pass) -> bool {
        for joint in &mut self.joints {
            let constraint = &self.constraints[joint.constraint];
            joint.note_stress(&self.rows[constraint.rows.clone()]);
            joint.add_stiffness(constraint, &mut self.bodies, &self.timing);
        }
        for body in &mut self.bodies {
            body.check_stiffness();
        }
        let constraints_of =
            |system: usize| &self.constraints[self.systems[system].constraints.clone()];
        let is_affected = |&system: &usize| {
            let mut sides = constraints_of(system).iter().flat_map(|constraint| constraint.sides());
            sides.any(|side| self.bodies[side.body].has_new_inertia)
        };
        let affected: Vec<_> = (0..self.system_count).filter(is_affected).collect();

        for constraint in affected.iter().flat_map(|&system| constraints_of(system)) {
            constraint.take_back(&mut self.rows[constraint.rows.clone()], &mut self.bodies);
        }
        for body in self.bodies.iter_mut().filter(|body| body.has_new_inertia) {
            body.fit_inertia(Refit::Retry);
        }
        for &system in &affected {
            self.build_rows(system);
            self.aim(system, pass);
        }
        for &system in &affected {
            self.apply(system);
        }
        for &system in &affected {
            self.solve(system);
        }
        !affected.is_empty()
    }
}

//! The block solver's passes over its systems.

use alloc::vec::Vec;

use super::body::BlockBody;
use super::constraint::{Constraint, Row};
use super::contact::Contact;
use super::groups::Groups;
use super::joint::Joint;
use super::stiffness::Refit;
use super::system::{Parts, Scratch, System};
use super::timing::{Pass, Timing};
use crate::frame::{Frame, Manifold};
use crate::geometry::Collider;
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, Wide};
use crate::step::bodies::{BodyIndex, Movement, StepBodies, StepBody};
use crate::step::solver::joint_rows::JointResult;
use crate::step::solver::wide::WideBodies;
use crate::step::tuning::MAX_STIFFNESS_RETRIES;

#[derive(Default)]
pub struct BlockSolver {
    pub(super) timing: Timing,
    pub(super) bodies: Vec<BlockBody>,
    pub(super) by_step_index: Vec<Option<u32>>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) rows: Vec<Row>,
    pub(super) joints: Vec<Joint>,
    pub(super) contacts: Vec<Contact>,
    /// Only the first `system_count` are in use, so that the others keep their buffers.
    pub(super) systems: Vec<System>,
    pub(super) system_count: usize,
    /// Whether each manifold is solved here. It is empty if none is.
    pub(super) is_direct: Vec<bool>,
    pub(super) groups: Groups,
    scratch: Scratch,
}

impl BlockSolver {
    /// Whether a manifold is solved here, and not in the lanes.
    #[inline]
    pub fn has_manifold(&self, index: usize) -> bool {
        self.is_direct.get(index) == Some(&true)
    }

    /// Readies the first sub-step, once the wide solver has its bodies.
    pub fn prepare(&mut self, frame: &Frame, step_bodies: &StepBodies, wide: &WideBodies) {
        for body in &mut self.bodies {
            body.link_to_wide(frame, step_bodies, wide);
        }
        for system in &mut self.systems[..self.system_count] {
            let constraints = &mut self.constraints[system.constraints.clone()];
            let mut sides =
                constraints.iter().flat_map(|constraint| constraint.sides(&self.bodies));
            system.solves_again &= sides.any(|body| body.wide.is_some());
            take_masses(constraints, &mut self.rows, &self.bodies);
        }
        self.refit(Refit::NewTick);
    }

    /// The first pass of a sub-step, between the wide solver's warm start and its push.
    #[inline(never)]
    pub fn push(&mut self, wide: &mut WideBodies) {
        self.timing.sub_steps_left -= 1;
        for body in &mut self.bodies {
            body.begin_sub_step(wide);
        }
        for contact in &mut self.contacts {
            let constraint = &self.constraints[contact.constraint];
            let rows = &mut self.rows[constraint.rows.clone()];
            contact.aim_push(constraint, rows, &self.bodies, &self.timing);
        }
        for system in 0..self.system_count {
            self.aim_joints(system, Pass::Push);
        }
        for row in &mut self.rows {
            row.spent = Real::ZERO;
        }
        for system in 0..self.system_count {
            self.apply_unspent(system, 1);
        }
        self.solve_all(Pass::Push, wide);
    }

    /// Moves the bodies and makes the second pass, between the wide solver's integration and its relax.
    #[inline(never)]
    pub fn integrate_and_relax(&mut self, wide: &mut WideBodies) {
        for body in &mut self.bodies {
            body.read_wide(wide);
        }
        for contact in &mut self.contacts {
            let constraint = &self.constraints[contact.constraint];
            let rows = &mut self.rows[constraint.rows.clone()];
            contact.integrate(constraint, rows, &self.bodies, &self.timing);
        }
        for body in self.bodies.iter_mut().filter(|body| body.is_moving) {
            body.integrate(wide, &self.timing);
        }
        self.refit(Refit::NewSubStep);
        for system in 0..self.system_count {
            self.aim_joints(system, Pass::Relax);
        }
        for row in &mut self.rows {
            row.spent = row.impulse;
        }
        self.solve_all(Pass::Relax, wide);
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
    pub fn end_sub_step(&mut self, wide: &mut WideBodies) {
        for system in 0..self.system_count {
            let mut has_broken = false;
            for joint in &mut self.joints[self.systems[system].joints.clone()] {
                let constraint = &self.constraints[joint.constraint];
                let rows = &mut self.rows[constraint.rows.clone()];
                has_broken |= joint.add_load(constraint, rows, &mut self.bodies, &self.timing);
            }
            if has_broken {
                self.solve_in_step_with(system, wide);
            }
        }
        for contact in &mut self.contacts {
            contact.add_load(&self.rows[self.constraints[contact.constraint].rows.clone()]);
        }
    }

    /// Ends the tick, and writes the impulse of each of its manifolds.
    pub fn finish(&mut self, wide: &WideBodies, impulses: &mut [Narrow<SPEED>]) {
        debug_assert!(self.bodies.is_empty() || self.timing.sub_steps_left == 0);
        for body in &mut self.bodies {
            body.read_wide(wide);
        }
        for joint in &self.joints {
            let constraint = &self.constraints[joint.constraint];
            let rows = &self.rows[constraint.rows.clone()];
            let is_driven = joint.is_driving(rows, &self.timing);
            let is_pushed = rows.iter().any(|row| row.impulse != Real::ZERO);
            for body in constraint.bodies {
                self.bodies[body].is_driven |= is_driven;
                self.bodies[body].is_pushed |= is_pushed;
            }
        }
        for contact in &self.contacts {
            impulses[contact.index] = Narrow::new(contact.total_impulse);
            for body in self.constraints[contact.constraint].bodies {
                self.bodies[body].is_pushed |= contact.total_impulse.is_positive();
            }
        }
    }

    pub fn store(&self, manifolds: &mut [Manifold]) {
        for contact in &self.contacts {
            let rows = &self.rows[self.constraints[contact.constraint].rows.clone()];
            contact.store(rows, &mut manifolds[contact.index]);
        }
    }

    pub fn results(&self) -> impl Iterator<Item = JointResult> {
        self.joints.iter().map(|joint| {
            let constraint = &self.constraints[joint.constraint];
            joint.result(constraint, &self.rows[constraint.rows.clone()], &self.timing)
        })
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
    fn refit(&mut self, occasion: Refit) {
        for joint in &mut self.joints {
            let constraint = &self.constraints[joint.constraint];
            joint.measure(constraint, &self.bodies);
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
        system.is_factored = false;
        for joint in &mut self.joints[system.joints.clone()] {
            let constraint = &self.constraints[joint.constraint];
            let rows = &mut self.rows[constraint.rows.clone()];
            joint.build_rows(constraint, rows, &self.bodies, &self.timing);
        }
        for contact in &mut self.contacts[system.contacts.clone()] {
            let constraint = &self.constraints[contact.constraint];
            contact.build_rows(constraint, &mut self.rows[constraint.rows.clone()], &self.bodies);
        }
    }

    fn aim_joints(&mut self, system: usize, pass: Pass) {
        for joint in &self.joints[self.systems[system].joints.clone()] {
            let constraint = &self.constraints[joint.constraint];
            let rows = &mut self.rows[constraint.rows.clone()];
            match pass {
                Pass::Push | Pass::Refine => {
                    joint.aim_push(constraint, rows, &self.bodies, &self.timing, pass)
                }
                Pass::Relax => joint.aim_relax(rows, &self.timing),
            }
        }
    }

    /// Applies the part of a system's impulses that belongs to this pass, or with -1 takes it back.
    fn apply_unspent(&mut self, system: usize, sign: i32) {
        for constraint in &self.constraints[self.systems[system].constraints.clone()] {
            constraint.apply_unspent(&self.rows[constraint.rows.clone()], &mut self.bodies, sign);
        }
    }

    fn solve(&mut self, system: usize) {
        let system = &mut self.systems[system];
        let constraints = &self.constraints[system.constraints.clone()];
        let parts = Parts { constraints, rows: &mut self.rows, bodies: &mut self.bodies };
        system.solve(parts, &mut self.scratch);
    }

    fn solve_all(&mut self, pass: Pass, wide: &mut WideBodies) {
        for system in 0..self.system_count {
            self.solve(system);
        }
        for _ in 0..MAX_STIFFNESS_RETRIES {
            if !self.retry_taut(pass) {
                break;
            }
        }
        if pass == Pass::Push {
            for system in 0..self.system_count {
                self.refine(system);
            }
        }
        for body in &mut self.bodies {
            body.write_wide(wide);
        }
    }

    /// Solves one system from the wide solver's speeds, and hands the new ones back.
    fn solve_in_step_with(&mut self, system: usize, wide: &mut WideBodies) {
        let constraints = self.systems[system].constraints.clone();
        for body in
            self.constraints[constraints.clone()].iter().flat_map(|constraint| constraint.bodies)
        {
            self.bodies[body].read_wide(wide);
        }
        self.solve(system);
        for body in self.constraints[constraints].iter().flat_map(|constraint| constraint.bodies) {
            self.bodies[body].write_wide(wide);
        }
    }

    fn has_body(&self, system: usize, test: impl Fn(&BlockBody) -> bool) -> bool {
        let constraints = &self.constraints[self.systems[system].constraints.clone()];
        constraints.iter().flat_map(|constraint| constraint.sides(&self.bodies)).any(test)
    }

    /// Solves direct joints again, for the arcs of the speeds that they have just been given. With those
    /// of the old speeds a chain, which nothing else damps, would gain energy as it whips about. A chain
    /// with added inertia is damped, and its links' speeds are no guide to their arcs.
    fn refine(&mut self, system: usize) {
        let is_direct =
            self.joints[self.systems[system].joints.clone()].iter().any(|joint| joint.is_direct);
        if is_direct && !self.has_body(system, BlockBody::has_added_inertia) {
            self.aim_joints(system, Pass::Refine);
            self.solve(system);
        }
    }

    /// Where a chain has just snapped taut, its links were too light for the impulses that they got,
    /// and would spin right past straight. This takes those back, and solves again with the inertia
    /// that they call for. Tells whether there were any.
    fn retry_taut(&mut self, pass: Pass) -> bool {
        if !self.joints.iter().any(|joint| joint.is_direct) {
            return false;
        }
        for joint in &mut self.joints {
            let constraint = &self.constraints[joint.constraint];
            // An iterative joint must not depend on whether there is a direct one anywhere.
            if joint.is_direct {
                joint.note_stress(&self.rows[constraint.rows.clone()]);
            }
            joint.add_stiffness(constraint, &mut self.bodies, &self.timing);
        }
        for body in &mut self.bodies {
            body.check_stiffness();
        }
        let is_affected = |&system: &usize| self.has_body(system, |body| body.has_new_inertia);
        let affected: Vec<_> = (0..self.system_count).filter(is_affected).collect();

        for &system in &affected {
            self.apply_unspent(system, -1);
        }
        for body in self.bodies.iter_mut().filter(|body| body.has_new_inertia) {
            body.fit_inertia(Refit::Retry);
        }
        for &system in &affected {
            self.build_rows(system);
        }
        for &system in &affected {
            self.aim_joints(system, pass);
        }
        for &system in &affected {
            self.apply_unspent(system, 1);
        }
        for &system in &affected {
            self.solve(system);
        }
        !affected.is_empty()
    }
}

/// Works out the masses of one system's constraints.
fn take_masses(constraints: &mut [Constraint], rows: &mut [Row], bodies: &[BlockBody]) {
    for constraint in constraints.iter_mut() {
        constraint.take_masses(bodies, rows);
    }
    if let [only] = constraints {
        let [a, b] = only.shares;
        only.mass_fraction = if a == Real::ONE || b == Real::ONE { Real::ONE } else { a * b };
        return;
    }
    let sides = constraints.iter().flat_map(|constraint| constraint.sides(bodies));
    let total: Wide = sides.map(|body| body.mass.widen()).sum();
    let least_root =
        constraints.iter().map(|constraint| constraint.mass).min().unwrap_or_default().sqrt();
    for constraint in constraints {
        let root = constraint.mass.sqrt();
        constraint.share_roots = constraint.shares.map(Real::sqrt);
        constraint.weight = root / least_root;
        constraint.inverse_weight = least_root / root;
        constraint.mass_fraction = constraint.mass.widen().over(total);
    }
}

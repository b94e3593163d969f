//! Solves one set of islands, with the wide and the block solver in turns.

use alloc::vec::Vec;

use super::block::{BlockSolver, Taken};
use super::input::Input;
use super::joint_rows::JointResult;
use super::plan::{IslandSet, Need};
use super::wide::{SubStep, WideBodies, WideContacts, WideJoints};
use crate::frame::{JointSolver, Manifold};
use crate::geometry::Collider;
use crate::math::lanes::{Isa, Kernel};
use crate::math::narrow::{Narrow, SPEED};
use crate::step::bodies::{BodyIndex, Movement, StepBody};
use crate::step::clock::Clock;
use crate::step::threads::Threads;

#[derive(Default)]
pub struct SetSolver {
    /// With the set's own sub-steps.
    pub clock: Clock,
    sub_step: SubStep,
    bodies: WideBodies,
    contacts: WideContacts,
    joints: WideJoints,
    block: BlockSolver,
    taken: Taken,
    /// A body of each group that asked for the direct solver, and was too large.
    pub fallbacks: Vec<BodyIndex>,
    pub joint_results: Vec<JointResult>,
}

impl SetSolver {
    /// Shares the set's joints and manifolds out between the wide and the block solver, and loads them.
    pub fn prepare(&mut self, threads: Threads, input: Input<'_>, set: &IslandSet) {
        self.clock = input.clock.refined(set.refinement);
        self.sub_step = SubStep::new(&self.clock, &input.frame.settings());
        let Self { clock, bodies, contacts, joints, block, taken, .. } = self;
        let input = Input { clock, ..input };
        bodies.reset(input.bodies, clock);
        self.fallbacks = block.add_direct(input, set, taken);

        joints.clear();
        for (joint, _) in set.joints.iter().zip(&taken.joints).filter(|&(_, &is_taken)| !is_taken) {
            let solved_by = if joint.need == Need::Iterative {
                JointSolver::Iterative
            } else {
                JointSolver::Fallback
            };
            if !joints.try_add(input, joint, solved_by, bodies) {
                block.add_iterative(input, joint, solved_by);
            }
        }
        joints.load(bodies);
        let links = set.contacts.iter().map(|contact| contact.link);
        contacts.load(threads, input, links.zip(taken.contacts.iter().copied()), bodies);
        block.prepare(bodies);
    }

    /// Writes each manifold's normal impulse, summed over the tick.
    pub fn total_impulses(&self, impulses: &mut [Narrow<SPEED>]) {
        self.contacts.total_impulses(impulses);
        self.block.total_impulses(impulses);
    }

    /// Writes what contacts and joints have changed into a body's movement.
    #[inline(always)]
    pub fn amend(
        &self,
        index: BodyIndex,
        body: &StepBody,
        collider: &Collider,
        movement: &mut Movement,
    ) {
        self.bodies.amend(index, body, movement);
        self.block.amend(index, body, collider, movement);
    }

    pub fn store_contacts(&mut self, manifolds: &mut [Manifold]) {
        self.contacts.store(manifolds, &self.clock);
        self.block.store(manifolds);
    }
}

/// The sub-steps of one set.
pub struct SubSteps<'a>(pub &'a mut SetSolver);

impl Kernel for SubSteps<'_> {
    fn run<I: Isa>(self, isa: I) {
        let SetSolver { clock, sub_step, bodies, contacts, joints, block, joint_results, .. } =
            self.0;
        contacts.prepare(isa, bodies);
        joints.prepare(isa);
        for sub_steps_left in (0..clock.sub_steps).rev() {
            contacts.bounce(isa, bodies, sub_step);
            contacts.take_direct_bounces(|manifold, impulse, rebounds| {
                block.note_bounce(manifold, impulse, rebounds)
            });
            bodies.warm_start(isa);
            joints.warm_start(isa, bodies);

            block.push(bodies);
            joints.push(isa, bodies, sub_step);
            contacts.push(isa, bodies, sub_step);
            block.solve_again(bodies);

            bodies.integrate(isa);

            block.integrate_and_relax(bodies);
            joints.relax(isa, bodies, sub_step);
            contacts.relax(isa, bodies, sub_step);
            block.solve_again(bodies);

            block.end_sub_step(bodies, sub_steps_left);
            joints.end_sub_step(bodies, clock, sub_steps_left);
            bodies.end_sub_step(isa);
            contacts.forget_impacts(isa, bodies);
        }
        contacts.finish(isa, bodies);
        joint_results.clear();
        joints.finish(bodies, clock, joint_results);
        block.finish(bodies, joint_results);
    }
}

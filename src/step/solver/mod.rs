//! The solver: sub-stepped soft constraints with warm starting and a relax pass, after Erin Catto's
//! "soft step".
//!
//! Everything is a speed, so that 32 bits serve from a die to a building. A body's spin is held along
//! its principal axes, times each radius of gyration, which makes its mass matrix `m·1`. An impulse λ
//! is divided by its pair's reduced mass μ, so it changes each body's six speeds by `s·Jᵀ·λ`, where the
//! body's *share* s is μ over its mass. The effective mass of a row is then `1 / (s₁·|J₁|² + s₂·|J₂|²)`.
//!
//! [`wide`] solves contacts and plain joints eight at a time. [`block`] solves the other joints, and all
//! that is direct, in 64 bits. Both follow the laws of the modules before them.

mod block;
mod friction;
mod joint_rows;
mod overlap;
mod restitution;
mod rolling;
mod softness;
mod speed;
mod wide;

use alloc::vec::Vec;

use self::block::BlockSolver;
pub use self::joint_rows::JointResult;
use self::rolling::Rolling;
use self::wide::{SubStep, WideBodies, WideContacts, WideJoints};
use super::bodies::{BodyIndex, Movement, StepBodies, StepBody};
use super::clock::Clock;
use super::pairs::add_to_count;
use super::threads::Threads;
use crate::frame::{Contacts, Frame};
use crate::geometry::Collider;
use crate::math::InstructionSet;
use crate::math::lanes::{Isa, Kernel};
use crate::math::narrow::{Narrow, SPEED};

#[derive(Default)]
pub struct Solver {
    bodies: WideBodies,
    contacts: WideContacts,
    joints: WideJoints,
    block: BlockSolver,
    rolling: Rolling,
    impulses: Vec<Narrow<SPEED>>,
}

impl Solver {
    /// Shares the joints and the manifolds out between the wide and the block solver, and loads them.
    pub fn prepare(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        step_bodies: &StepBodies,
        clock: &Clock,
        contacts: &Contacts,
    ) {
        let Self { bodies, joints, block, .. } = self;
        bodies.reset(step_bodies, clock);
        joints.load(frame, step_bodies, clock, bodies);
        let fallbacks = block.plan(frame, step_bodies, clock, &joints.left_over, contacts);
        add_to_count(&mut frame.state.counters.diagnostics.direct_fallbacks, fallbacks);
        self.contacts
            .load(threads, frame, step_bodies, contacts, bodies, |index| block.has_manifold(index));
        block.prepare(frame, step_bodies, bodies);
    }

    pub fn solve(
        &mut self,
        instruction_set: InstructionSet,
        threads: Threads,
        frame: &Frame,
        step_bodies: &StepBodies,
        clock: &Clock,
        contacts: &Contacts,
    ) {
        instruction_set.dispatch(SubSteps { solver: self, threads, clock });
        self.impulses.clear();
        self.impulses.resize(contacts.manifolds.len(), Narrow::ZERO);
        self.block.finish(&self.bodies, &mut self.impulses);
        self.contacts.total_impulses(&mut self.impulses);
        self.rolling.gauge(frame, step_bodies, clock, contacts, &self.impulses);
    }

    /// Each manifold's impulse along its normal, summed over the tick.
    pub fn impulses(&self) -> &[Narrow<SPEED>] {
        &self.impulses
    }

    /// What a body does in this tick: its free flight, but for the parts that contacts and joints changed.
    #[inline(always)]
    pub fn movement(
        &self,
        index: BodyIndex,
        body: &StepBody,
        collider: &Collider,
        clock: &Clock,
    ) -> Movement {
        let mut movement = Movement::free(body, clock);
        self.bodies.amend(index, body, collider, &mut movement);
        self.block.amend(index, body, collider, &mut movement);
        self.rolling.amend(index, body, collider, &mut movement);
        movement
    }

    /// Writes the final separations and impulses back to the manifolds.
    pub fn store_contacts(&self, contacts: &mut Contacts) {
        self.contacts.store(&mut contacts.manifolds);
        self.block.store(&mut contacts.manifolds);
    }

    /// Writes the joints' reactions and impulses to the frame. Returns those that broke, in order of creation.
    pub fn store_joints(&self, frame: &mut Frame, clock: &Clock) -> Vec<JointResult> {
        let mut broken = Vec::new();
        for result in self.joints.results(clock).chain(self.block.results()) {
            frame.state.reactions.store(result.id.slot(), result.reaction);
            frame.caches.joint_impulses.set(result.id.slot(), result.impulses);
            if result.is_broken {
                broken.push(result);
            }
        }
        broken.sort_unstable_by_key(|result| result.id);
        broken
    }
}

struct SubSteps<'a> {
    solver: &'a mut Solver,
    threads: Threads,
    clock: &'a Clock,
}

impl Kernel for SubSteps<'_> {
    fn run<I: Isa>(self, isa: I) {
        let Self { solver: Solver { bodies, contacts, joints, block, .. }, threads, clock } = self;
        let sub_step = &SubStep::new(clock);
        contacts.prepare(isa, threads, bodies);
        joints.prepare(isa);
        for _ in 0..clock.sub_steps {
            contacts.bounce(isa, bodies, sub_step);
            bodies.warm_start(isa);
            joints.warm_start(isa, bodies);

            block.push(bodies);
            joints.push(isa, bodies, sub_step);
            contacts.push(isa, threads, bodies, sub_step);
            block.solve_again(bodies);

            bodies.integrate(isa);

            block.integrate_and_relax(bodies);
            joints.relax(isa, bodies, sub_step);
            contacts.relax(isa, threads, bodies);
            block.solve_again(bodies);

            block.end_sub_step(bodies);
            bodies.end_sub_step(isa);
            contacts.forget_impacts(isa, bodies);
        }
        contacts.finish(isa, threads, bodies);
    }
}

//! The solver: sub-stepped soft constraints with warm starting and a relax pass, after Erin Catto's
//! "soft step".
//!
//! Everything is a speed, so that 32 bits serve from a die to a building. A body's spin is held along
//! its principal axes, times each radius of gyration, which makes its mass matrix `m·1`. An impulse λ
//! is divided by its pair's reduced mass μ, so it changes each body's six speeds by `s·Jᵀ·λ`, where the
//! body's *share* s is μ over its mass. The effective mass of a row is then `1 / (s₁·|J₁|² + s₂·|J₂|²)`.
//!
//! [`plan`] decides what each island needs. [`wide`] solves contacts and most joints eight at a time, and
//! [`block`] the rest in 64 bits. Both follow the laws of the modules before them.

mod block;
mod curve;
mod friction;
mod input;
mod joint_rows;
mod overlap;
mod plan;
mod restitution;
mod set_solver;
mod softness;
mod speed;
mod wide;

use alloc::vec::Vec;

use self::input::Input;
pub use self::joint_rows::JointResult;
use self::plan::{IslandSet, Plan};
use self::set_solver::{SetSolver, SubSteps};
use super::bodies::{BodyIndex, Movement, StepBodies, StepBody};
use super::clock::Clock;
use super::islands::Islands;
use super::threads::{Threads, at_least};
use super::trace::{Incident, Trace};
use crate::frame::{Contacts, Frame};
use crate::geometry::Collider;
use crate::math::InstructionSet;
use crate::math::narrow::{Narrow, SPEED};

#[derive(Default)]
pub struct Solver {
    plan: Plan,
    /// One for each of the plan's sets. Any others keep their buffers.
    solvers: Vec<SetSolver>,
    impulses: Vec<Narrow<SPEED>>,
}

impl Solver {
    /// Plans the islands, and loads their joints and manifolds.
    pub fn prepare(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        bodies: &StepBodies,
        clock: &Clock,
        islands: &Islands,
        contacts: &Contacts,
    ) {
        let input = Input { frame, bodies, manifolds: &contacts.manifolds, clock };
        self.plan.make(threads, input, islands);
        self.for_each_set(threads, |solver, set, threads| solver.prepare(threads, input, set));
        self.plan.store_efforts(frame, bodies, islands);
    }

    /// Notes the groups that were too large for the direct solver.
    pub fn note_fallbacks(&mut self, bodies: &StepBodies, trace: &mut Trace) {
        for &body in self.solvers_in_use().iter().flat_map(|solver| &solver.fallbacks) {
            trace.incidents.push((bodies.flags(body).id, Incident::DirectFallback));
        }
    }

    pub fn solve(
        &mut self,
        instruction_set: InstructionSet,
        threads: Threads,
        contacts: &Contacts,
    ) {
        self.for_each_set(threads, |solver, _, _| instruction_set.dispatch(SubSteps(solver)));
        self.impulses.clear();
        self.impulses.resize(contacts.manifolds.len(), Narrow::ZERO);
        for solver in &self.solvers[..self.plan.sets().len()] {
            solver.total_impulses(&mut self.impulses);
        }
    }

    /// Threads take whole sets. One that has more than a thread's part of the work, as one large island
    /// does, may share out its loading in turn.
    fn for_each_set(
        &mut self,
        threads: Threads,
        work: impl Fn(&mut SetSolver, &IslandSet, Threads) + Sync,
    ) {
        let sets = self.plan.sets();
        let total: usize = sets.iter().map(|set| set.work).sum();
        threads.for_each(at_least(&mut self.solvers, sets.len()), 1, |index, solver| {
            let is_large = sets[index].work * threads.count() > total;
            work(solver, &sets[index], if is_large { threads } else { Threads::ONE });
        });
    }

    fn solvers_in_use(&mut self) -> &mut [SetSolver] {
        &mut self.solvers[..self.plan.sets().len()]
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
        let Some(set) = self.plan.set_of(index) else { return Movement::free(body, clock) };
        let solver = &self.solvers[set];
        let mut movement = Movement::free(body, &solver.clock);
        solver.amend(index, body, collider, &mut movement);
        movement
    }

    /// Writes the final separations and impulses back to the manifolds.
    pub fn store_contacts(&mut self, contacts: &mut Contacts) {
        for solver in self.solvers_in_use() {
            solver.store_contacts(&mut contacts.manifolds);
        }
    }

    /// Writes the joints' reactions and impulses to the frame. Returns those that broke, in order of creation.
    pub fn store_joints(&mut self, frame: &mut Frame) -> Vec<JointResult> {
        let mut broken = Vec::new();
        for result in self.solvers_in_use().iter().flat_map(|solver| &solver.joint_results) {
            frame.state.reactions.store(result.id.slot(), result.reaction);
            frame.caches.joint_impulses.set(result.id.slot(), result.impulses);
            if result.is_broken {
                broken.push(result.clone());
            }
        }
        broken.sort_unstable_by_key(|result| result.id);
        broken
    }
}

//! Balls, hinges and welds in lanes. These are the joints that come in crowds.
//!
//! The method is that of the block solver, but a joint is measured once a tick and then follows its
//! bodies' travel, as a contact does. [`WideJoint::new`] decides in each tick whether that and 32 bits
//! will do. Both solvers keep their impulses in the same form, so a joint passes freely between them.

mod batch;
mod joint;
mod passes;

use alloc::vec::Vec;

use self::batch::Batch;
use self::joint::WideJoint;
use super::bodies::{STILL, WideBodies};
use super::coloring::{Coloring, Edge};
use super::sub_step::SubStep;
use crate::frame::Frame;
use crate::math::lanes::Isa;
use crate::step::bodies::{BodyIndex, StepBodies, StepJoint};
use crate::step::clock::Clock;
use crate::step::solver::joint_rows::JointResult;

#[derive(Default)]
pub struct WideJoints {
    joints: Vec<WideJoint>,
    /// The joints that are left to the block solver.
    pub left_over: Vec<StepJoint>,
    coloring: Coloring,
    batches: Vec<Batch>,
}

impl WideJoints {
    /// Takes the joints that it can, and adds their bodies to `bodies`.
    pub fn load(
        &mut self,
        frame: &Frame,
        step_bodies: &StepBodies,
        clock: &Clock,
        bodies: &mut WideBodies,
    ) {
        self.joints.clear();
        self.left_over.clear();
        self.batches.clear();
        if step_bodies.joints.is_empty() {
            return;
        }
        self.coloring.reset(step_bodies.len());
        for &step_joint in &step_bodies.joints {
            let StepJoint { id, bodies: [first, second] } = step_joint;
            let Some(joint) = WideJoint::new(frame, step_bodies, clock, id, [second, first]) else {
                self.left_over.push(step_joint);
                continue;
            };
            let mut index_of = |id: BodyIndex| {
                if step_bodies.flags(id).is_dynamic {
                    bodies.find_or_add(frame, step_bodies, id)
                } else {
                    STILL
                }
            };
            let indices = [index_of(second), index_of(first)];
            let edge = Edge {
                index: self.joints.len() as u32,
                bodies: indices,
                other_yields: !indices.contains(&STILL),
                is_deep: false,
            };
            self.coloring.add(
                edge,
                step_bodies.sides([first, second]).map(BodyIndex::get),
                joint.angular_rows().len().saturating_sub(1),
            );
            self.joints.push(joint);
        }
        self.coloring.arrange();
        let batch = |index: usize| Batch::new(self.coloring.batch(index), &self.joints, bodies);
        self.batches.extend((0..self.coloring.batch_count()).map(batch));
    }

    #[inline(always)]
    pub fn prepare<I: Isa>(&mut self, isa: I) {
        for batch in &mut self.batches {
            isa.run(
                #[inline(always)]
                || passes::prepare(isa, batch),
            );
        }
    }

    /// Applies the last sub-step's impulses again, at the levers as they now are.
    #[inline(always)]
    pub fn warm_start<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies) {
        self.each(
            isa,
            bodies,
            #[inline(always)]
            |batch, bodies| passes::warm_start(isa, batch, bodies),
        );
    }

    #[inline(always)]
    pub fn push<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies, sub_step: &SubStep) {
        self.each(
            isa,
            bodies,
            #[inline(always)]
            |batch, bodies| passes::push(isa, batch, bodies, sub_step),
        );
    }

    #[inline(always)]
    pub fn relax<I: Isa>(&mut self, isa: I, bodies: &mut WideBodies, sub_step: &SubStep) {
        self.each(
            isa,
            bodies,
            #[inline(always)]
            |batch, bodies| passes::relax(isa, batch, bodies, sub_step),
        );
    }

    #[inline(always)]
    fn each<I: Isa>(
        &mut self,
        isa: I,
        bodies: &mut WideBodies,
        pass: impl Fn(&mut Batch, &mut WideBodies),
    ) {
        if self.batches.is_empty() {
            return;
        }
        bodies.without_warm_start(|bodies| {
            for batch in &mut self.batches {
                isa.run(
                    #[inline(always)]
                    || pass(batch, bodies),
                );
            }
        });
    }

    pub fn results(&self, clock: &Clock) -> impl Iterator<Item = JointResult> {
        self.batches.iter().flat_map(move |batch| {
            batch.joints().map(move |(lane, index)| {
                self.joints[index].result(|row| batch.impulses(lane, row), clock)
            })
        })
    }
}

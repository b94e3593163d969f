//! Joints that turn about a point, in lanes. These are the joints that come in crowds.
//!
//! A joint is measured once a tick and then follows its bodies' travel, as a contact does.
//! [`WideJoint::new`] decides in each tick whether that and 32 bits will do. Both solvers keep their
//! impulses in the same form, so a joint passes freely between them.

mod batch;
mod drives;
mod factor;
mod joint;
mod passes;

use alloc::vec::Vec;

use self::batch::Batch;
use self::factor::{build_rows, constant, factorise, follow, stale_lanes};
use self::joint::{AngularRow, WideJoint};
use super::bodies::{STILL, WideBodies};
use super::coloring::{Coloring, Edge};
use super::sub_step::SubStep;
use crate::frame::{JointImpulses, JointSolver};
use crate::math::lanes::{Isa, Lanes};
use crate::math::narrow::{Narrow, RATIO};
use crate::math::precise::Real;
use crate::step::clock::Clock;
use crate::step::solver::input::Input;
use crate::step::solver::joint_rows::{JointResult, is_driving};
use crate::step::solver::plan::PlannedJoint;
use crate::step::threads::at_least;

#[derive(Default)]
pub struct WideJoints {
    joints: Vec<WideJoint>,
    rows: Vec<AngularRow>,
    coloring: Coloring,
    /// Only the first `coloring.batch_count()` are in use, so that none is cleared needlessly.
    batches: Vec<Batch>,
}

impl WideJoints {
    pub fn clear(&mut self) {
        self.joints.clear();
        self.rows.clear();
        self.coloring.clear();
    }

    /// Takes a joint if it can, and adds its bodies to `bodies`.
    pub fn try_add(
        &mut self,
        input: Input<'_>,
        planned: &PlannedJoint,
        solved_by: JointSolver,
        bodies: &mut WideBodies,
    ) -> bool {
        let Some(joint) = WideJoint::new(input, planned, solved_by, &mut self.rows) else {
            return false;
        };
        let indices = joint.bodies.map(|body| {
            let is_dynamic = input.bodies.flags(body).is_dynamic;
            if is_dynamic { bodies.find_or_add(input.frame, input.bodies, body) } else { STILL }
        });
        let other_yields = !indices.contains(&STILL);
        let edge =
            Edge { index: self.joints.len() as u32, bodies: indices, other_yields, is_deep: false };
        let dynamic_first = if indices[0] == STILL { [indices[1], STILL] } else { indices };
        self.coloring.add(edge, dynamic_first, joint.rows.len().saturating_sub(2));
        self.joints.push(joint);
        true
    }

    /// Puts the joints into batches, once all have been added.
    pub fn load(&mut self, bodies: &WideBodies) {
        self.coloring.arrange();
        for (index, batch) in
            at_least(&mut self.batches, self.coloring.batch_count()).iter_mut().enumerate()
        {
            batch.load(self.coloring.batch(index), &self.joints, &self.rows, bodies);
        }
    }

    fn batches(&mut self) -> &mut [Batch] {
        &mut self.batches[..self.coloring.batch_count()]
    }

    #[inline(always)]
    pub fn prepare<I: Isa>(&mut self, isa: I) {
        for batch in self.batches() {
            isa.run(
                #[inline(always)]
                || {
                    let (levers, one): (_, Lanes<I, RATIO>) =
                        (build_rows(isa, batch), constant(isa, Real::ONE));
                    factorise(isa, batch, levers, one.is_positive());
                },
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
            |batch, bodies| {
                let levers = follow(isa, batch, bodies);
                let lanes = stale_lanes(isa, batch, levers);
                if lanes.bits() != 0 {
                    factorise(isa, batch, levers, lanes);
                }
                passes::relax(isa, batch, bodies, sub_step);
            },
        );
    }

    #[inline(always)]
    fn each<I: Isa>(
        &mut self,
        isa: I,
        bodies: &mut WideBodies,
        pass: impl Fn(&mut Batch, &mut WideBodies),
    ) {
        if self.joints.is_empty() {
            return;
        }
        bodies.without_warm_start(|bodies| {
            for batch in self.batches() {
                isa.run(
                    #[inline(always)]
                    || pass(batch, bodies),
                );
            }
        });
    }

    /// Breaks the joints for which this sub-step's load was too much.
    pub fn end_sub_step(&mut self, bodies: &mut WideBodies, clock: &Clock, sub_steps_left: i32) {
        for batch in
            self.batches[..self.coloring.batch_count()].iter_mut().filter(|batch| batch.can_break)
        {
            for (lane, index) in batch.joints() {
                let WideJoint { load, mass, .. } = &mut self.joints[index];
                if load.can_break()
                    && let Some(excess) = load.add(
                        batch.impulse(lane, |state| &state.impulse),
                        *mass,
                        clock.tick_rate,
                        sub_steps_left,
                    )
                {
                    batch.break_lane(lane, excess, bodies);
                }
            }
        }
    }

    /// Lists what has become of the joints, and marks the bodies that a motor moves.
    pub fn finish(
        &mut self,
        bodies: &mut WideBodies,
        clock: &Clock,
        results: &mut Vec<JointResult>,
    ) {
        for batch in &self.batches[..self.coloring.batch_count()] {
            for (lane, index) in batch.joints() {
                let joint = &mut self.joints[index];
                if !joint.load.is_broken {
                    joint.load.totals = batch.impulse(lane, |state| &state.total_impulse);
                }
                let rows = &self.rows[joint.rows.clone()];
                results.push(result(joint, rows, batch, lane, clock));
                if (0..rows.len()).any(|row| is_driven(batch, lane, row)) {
                    for side in &batch.bodies {
                        bodies.constants[side[lane] as usize].is_driven = true;
                    }
                }
            }
        }
    }
}

#[inline]
fn is_driven(batch: &Batch, lane: usize, row: usize) -> bool {
    let Some(motor) = &batch.drives[row].motor else { return false };
    let top_speed =
        (motor.is_servo.get(lane) > Narrow::ZERO).then(|| motor.velocity.get(lane).get());
    let is_stalled = motor.impulse.get(lane).get().abs() >= motor.max_impulse.get(lane).get();
    is_driving(motor.goal.get(lane).get(), top_speed, is_stalled)
}

#[inline]
fn result(
    joint: &WideJoint,
    rows: &[AngularRow],
    batch: &Batch,
    lane: usize,
    clock: &Clock,
) -> JointResult {
    let stored_sub_steps = 1 << clock.refinement;
    let [force, torque] =
        batch.impulse(lane, |state| &state.impulse).map(|impulse| impulse * stored_sub_steps);
    let mut impulses = JointImpulses {
        mass: joint.mass,
        stress: [force.length_bound(), torque.length_bound()],
        angles: joint.angles,
        solved_by: joint.solved_by,
        ..JointImpulses::NONE
    };
    for axis in 0..3 {
        impulses.set(axis, JointImpulses::LIMITS, force[axis]);
    }
    let unit = joint.length * stored_sub_steps;
    for (index, row) in rows.iter().enumerate() {
        for (slot, impulse) in batch.angular_impulses(lane, index).into_iter().enumerate() {
            if impulse != Real::ZERO {
                impulses.set(row.coordinate.0, slot, impulse * unit);
            }
        }
    }
    let reaction = joint.load.reaction(joint.counted_twist, joint.mass, clock.tick_rate);
    JointResult { id: joint.id, reaction, impulses, is_broken: joint.load.is_broken }
}

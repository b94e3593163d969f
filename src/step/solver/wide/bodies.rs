//! The bodies that have manifolds or joints in lanes, in the solver's units.

use alloc::vec::Vec;

use super::sub_step::TIME;
use crate::frame::{BodyKind, Frame, Locks};
use crate::geometry::{Collider, SpinFrame};
use crate::math::lanes::{Isa, Row, Sums};
use crate::math::narrow::{DISTANCE, Narrow, Narrow3, SPEED};
use crate::math::precise::{Divisor, Real, Rotation, Vector};
use crate::step::bodies::{BodyIndex, InertiaRatios, Movement, StepBodies, StepBody};
use crate::step::clock::Clock;
use crate::step::solver::overlap::is_deep;

/// Per metre, up to 256: one over a radius of gyration.
pub const INVERSE_LENGTH: u32 = 22;

/// The index of the body that stands in for all that are still, and for empty lanes.
pub const STILL: u32 = 0;

/// What a body brings to the solve.
#[derive(Clone, Copy, Default)]
pub struct BodyConstants {
    pub speed: Row<SPEED>,
    /// What gravity and forces add in each sub-step.
    pub gain: Row<SPEED>,
    /// Turns a torque arm in world axes into the spin part of a Jacobian.
    pub spin_axes: [Narrow3<INVERSE_LENGTH>; 3],
    /// Zero unless the body is dynamic.
    pub mass: Real,
    pub inner_radius: Real,
    pub locks: Locks,
    /// The velocity of a conveyor's surface, in world axes.
    pub surface_velocity: Narrow3<SPEED>,
    /// How many dynamic bodies the body overlaps deeply, and whether it is deep in any other.
    pub deep_overlaps: i32,
    is_pressed: bool,
    pub rotates_fast: bool,
    pub meets_fast_rotation: bool,
    /// Whether a motor moves the body.
    pub is_driven: bool,
    /// Set once the axes are [taken ahead](WideBodies::take_ahead): what precession adds to the angular
    /// velocity in this tick.
    pub spin_change: Option<Narrow3<SPEED>>,
}

#[derive(Default)]
pub struct WideBodies {
    pub constants: Vec<BodyConstants>,
    /// Each body's principal axes and radii, but for the first, which is still.
    spin_frames: Vec<SpinFrame>,
    pub speeds: Vec<Row<SPEED>>,
    /// What the last sub-step's gravity, forces and contacts added. A warm start applies those
    /// same impulses again, so adding this does it without a pass over the contacts.
    pub changes: Vec<Row<SPEED>>,
    /// The speeds at the start of the sub-step, and scratch for `without_warm_start`.
    speeds_before: Vec<Row<SPEED>>,
    marks: Vec<Row<SPEED>>,
    /// How far each body has come in this tick, exactly and rounded.
    exact_travels: Vec<Sums<SPEED, TIME>>,
    pub travels: Vec<Row<DISTANCE>>,
    /// Whether any body has moved yet. Until then all travels are zero, and need not be read.
    pub have_moved: bool,
    /// Whether any manifold can bounce, and whether one has since the bodies last moved.
    pub may_bounce: bool,
    pub has_bounced: bool,
    /// Whether any body is locked along an axis, is a conveyor, or rotates fast.
    pub have_locks: bool,
    pub have_conveyors: bool,
    pub have_fast_rotation: bool,
    least_inner_radius: Real,
    by_step_index: Vec<u32>,
    sub_steps: i32,
    per_sub_step: Divisor,
    sub_step: Narrow<TIME>,
}

/// A body that does not yield holds its spin times its reach.
#[inline(always)]
fn spin_frame(body: &StepBody, collider: &Collider) -> SpinFrame {
    if body.identity.kind == BodyKind::Dynamic {
        return body.mobility(collider).spin;
    }
    SpinFrame {
        axes: None,
        radii: Vector::splat(collider.reach),
        inverse_radii: Vector::splat(Real::ONE / collider.reach),
    }
}

impl WideBodies {
    pub fn reset(&mut self, step_bodies: &StepBodies, clock: &Clock) {
        (self.sub_steps, self.per_sub_step) = (clock.sub_steps, clock.per_sub_step);
        self.sub_step = Narrow::new(Real::ONE / clock.sub_step_rate());
        self.have_moved = false;
        self.have_locks = false;
        self.have_conveyors = false;
        self.have_fast_rotation = false;
        self.least_inner_radius = Real::ONE;
        self.by_step_index.clear();
        self.by_step_index.resize(step_bodies.len(), STILL);
        self.constants.clear();
        self.spin_frames.clear();
        self.speeds.clear();
        self.changes.clear();
        self.speeds_before.clear();
        self.exact_travels.clear();
        self.travels.clear();
        self.push(BodyConstants::default());
    }

    fn push(&mut self, constants: BodyConstants) {
        self.constants.push(constants);
        self.speeds.push(constants.speed);
        self.changes.push(constants.gain);
        self.speeds_before.push(Row::ZERO);
        self.exact_travels.push(Sums::default());
        self.travels.push(Row::ZERO);
    }

    #[inline]
    pub fn index_of(&self, body: BodyIndex) -> u32 {
        self.by_step_index[body.get()]
    }

    /// The index of a body, which is taken in if it is awake or a conveyor.
    #[inline]
    pub fn find_or_add(
        &mut self,
        frame: &Frame,
        step_bodies: &StepBodies,
        step_index: BodyIndex,
    ) -> u32 {
        match self.index_of(step_index) {
            STILL
                if step_bodies.flags(step_index).is_awake
                    || step_bodies.flags(step_index).is_conveyor =>
            {
                self.add(frame, step_bodies, step_index)
            }
            index => index,
        }
    }

    fn add(&mut self, frame: &Frame, step_bodies: &StepBodies, step_index: BodyIndex) -> u32 {
        let (body, is_conveyor) =
            (&step_bodies[step_index], step_bodies.flags(step_index).is_conveyor);
        let collider = frame.collider_at(body.collider);
        let spin = spin_frame(body, collider);
        let SpinFrame { axes, inverse_radii, .. } = &spin;
        self.have_locks |= body.locks.intersects(Locks::TRANSLATION);
        self.have_conveyors |= is_conveyor;
        self.least_inner_radius = self.least_inner_radius.min(collider.inner_radius);
        self.have_fast_rotation |= body.rotates_fast;
        let spin_axis = |i: usize| {
            Narrow3::new(match axes {
                Some(axes) => axes.rows[i] * inverse_radii[i],
                None => Vector::from_fn(|j| if i == j { inverse_radii[i] } else { Real::ZERO }),
            })
        };
        let index = self.constants.len() as u32;
        self.by_step_index[step_index.get()] = index;
        self.push(BodyConstants {
            speed: Row::from_parts([
                body.motion.velocity,
                spin.speed_of(body.motion.angular_velocity),
            ]),
            gain: Row::from_parts([
                body.gain[0] / self.per_sub_step,
                if body.gain[1] == Vector::ZERO {
                    Vector::ZERO
                } else {
                    spin.speed_of(body.gain[1]) / self.per_sub_step
                },
            ]),
            spin_axes: [spin_axis(0), spin_axis(1), spin_axis(2)],
            mass: body.mass,
            inner_radius: collider.inner_radius,
            locks: body.locks,
            rotates_fast: body.rotates_fast,
            surface_velocity: if is_conveyor {
                Narrow3::new(body.surface_velocity(frame))
            } else {
                Narrow3::default()
            },
            ..BodyConstants::default()
        });
        self.spin_frames.push(spin);
        index
    }

    #[inline]
    pub fn spin_frame(&self, body: u32) -> &SpinFrame {
        &self.spin_frames[body as usize - 1]
    }

    /// Turns the axes in which a body meets its contacts on to the middle of the tick, where a contact along a
    /// curve is taken. A lever from there would otherwise have a moment about the long axis of a slender
    /// body, and wind it up.
    #[inline]
    pub fn take_ahead(&mut self, index: u32, body: &StepBody, clock: &Clock) {
        if index == STILL
            || self.constants[index as usize].spin_change.is_some()
            || body.locks.intersects(Locks::ROTATION)
        {
            return;
        }
        let SpinFrame { axes: Some(axes), radii, inverse_radii } = *self.spin_frame(index) else {
            return;
        };
        let spin = body.motion.angular_velocity;
        let precession = InertiaRatios::new(radii, inverse_radii).precession(&axes * spin);
        let turn = axes.unrotate(precession) / clock.per_tick;
        let to_middle = Rotation::from_scaled_axis(turn * clock.middle()).to_matrix();
        let constants = &mut self.constants[index as usize];
        constants.spin_axes = constants.spin_axes.map(|axis| Narrow3::new(&to_middle * axis.get()));
        constants.spin_change = Some(Narrow3::new(&to_middle * turn.cross(spin)));
    }

    /// Marks the bodies of a manifold that meet one which rotates fast.
    #[inline]
    pub fn note_fast_rotation(&mut self, [subject, other]: [u32; 2]) {
        if self.have_fast_rotation {
            for [own, other] in [[subject, other], [other, subject]] {
                self.constants[own as usize].meets_fast_rotation |=
                    self.constants[other as usize].rotates_fast;
            }
        }
    }

    /// Marks the bodies of an overlap if that is deep, and tells whether it is.
    #[inline]
    pub fn note_overlap(&mut self, bodies: [u32; 2], other_yields: bool, depth: Real) -> bool {
        let is_deep_for =
            |side: usize| is_deep(depth, self.constants[bodies[side] as usize].inner_radius);
        // Most overlaps are far too shallow for any body, which shows without a look at these two.
        if !(is_deep(depth, self.least_inner_radius)
            && (is_deep_for(0) || (other_yields && is_deep_for(1))))
        {
            return false;
        }
        if other_yields {
            for body in bodies {
                self.constants[body as usize].deep_overlaps += 1;
            }
        } else {
            self.constants[bodies[0] as usize].is_pressed = true;
        }
        true
    }

    /// Changes a body's speeds as of `time`, a fraction of the coming sub-step. The whole sub-step
    /// will run at the new speeds, so its travel is set back by the difference.
    pub fn apply_bounce(&mut self, body: u32, change: [Vector; 2], time: Real) {
        let [linear, angular] = self.speeds[body as usize].parts();
        self.speeds[body as usize] = Row::from_parts([linear + change[0], angular + change[1]]);
        self.displace(body, change.map(|part| -part * time));
        self.has_bounced = true;
    }

    /// Moves a body as far as these speeds would in a sub-step.
    pub fn displace(&mut self, body: u32, speeds: [Vector; 2]) {
        let travel = &mut self.exact_travels[body as usize];
        travel.add(&Row::from_parts(speeds), self.sub_step);
        self.travels[body as usize] = travel.round();
        self.have_moved = true;
    }

    /// Gives a body new speeds, which are no part of the next warm start.
    #[inline]
    pub fn overwrite(&mut self, body: u32, speed: Row<SPEED>) {
        debug_assert_ne!(body, STILL);
        let old = core::mem::replace(&mut self.speeds[body as usize], speed);
        self.speeds_before[body as usize] =
            self.speeds_before[body as usize].minus(&old.minus(&speed));
    }

    /// Does some work whose changes of speed are no part of the next warm start.
    #[inline(always)]
    pub fn without_warm_start(&mut self, work: impl FnOnce(&mut Self)) {
        self.marks.clone_from(&self.speeds);
        work(self);
        for ((before, mark), speed) in
            self.speeds_before.iter_mut().zip(&self.marks).zip(&self.speeds)
        {
            *before = before.minus(&mark.minus(speed));
        }
    }

    #[inline]
    pub fn travel(&self, body: u32) -> [Vector; 2] {
        self.exact_travels[body as usize].parts()
    }

    pub fn warm_start<I: Isa>(&mut self, isa: I) {
        self.speeds_before.copy_from_slice(&self.speeds);
        isa.run(
            #[inline(always)]
            || {
                for (speed, change) in self.speeds.iter_mut().zip(&self.changes) {
                    *speed = (speed.load(isa) + change.load(isa)).store();
                }
            },
        );
    }

    /// Moves every body through one sub-step.
    pub fn integrate<I: Isa>(&mut self, isa: I) {
        self.have_moved = true;
        self.has_bounced = false;
        isa.run(
            #[inline(always)]
            || {
                for ((exact, rounded), speed) in
                    self.exact_travels.iter_mut().zip(&mut self.travels).zip(&self.speeds)
                {
                    exact.add(speed, self.sub_step);
                    *rounded = exact.round();
                }
            },
        );
    }

    /// Notes what this sub-step has added to the speeds, for the next warm start.
    pub fn end_sub_step<I: Isa>(&mut self, isa: I) {
        isa.run(
            #[inline(always)]
            || {
                for ((change, speed), before) in
                    self.changes.iter_mut().zip(&self.speeds).zip(&self.speeds_before)
                {
                    *change = (speed.load(isa) - before.load(isa)).store();
                }
            },
        );
    }

    /// Writes what the solve has done into a body's movement.
    /// Parts that no impulse reached keep their guard bits, so an idle contact changes nothing.
    #[inline(always)]
    pub fn amend(&self, step_index: BodyIndex, body: &StepBody, movement: &mut Movement) {
        let index = self.index_of(step_index) as usize;
        if index == STILL as usize || body.identity.kind != BodyKind::Dynamic {
            return;
        }
        let (BodyConstants { speed, gain, .. }, end, travel) =
            (&self.constants[index], &self.speeds[index], &self.exact_travels[index]);
        let n = self.sub_steps;
        let is_pushed = |i: usize| {
            let (speed, gain) = (speed.get(i).get(), gain.get(i).get());
            end.get(i).get() != speed + gain * n
                || !travel.is(i, speed * n + gain * (n * (n + 1) / 2), self.sub_step)
        };
        let ([velocity, spin], [shift, turn]) = (end.parts(), travel.parts());
        let pushed = [is_pushed(0), is_pushed(1), is_pushed(2)];
        let choose = |solved: Vector, free: Vector| {
            Vector::from_fn(|i| if pushed[i] { solved[i] } else { free[i] })
        };
        movement.velocity[0] = choose(velocity, movement.velocity[0]);
        movement.travel[0] = choose(shift, movement.travel[0]);
        movement.is_pushed = pushed.contains(&true);
        let BodyConstants { is_pressed, meets_fast_rotation, deep_overlaps, .. } =
            self.constants[index];
        movement.is_driven = self.constants[index].is_driven;
        movement.is_pressed = is_pressed;
        movement.may_tunnel = is_pressed || meets_fast_rotation || deep_overlaps > 0;
        if (3..6).any(is_pushed) {
            let frame = self.spin_frame(index as u32);
            movement.velocity[1] = frame.angular_velocity_of(spin);
            movement.travel[1] = frame.angular_velocity_of(turn);
            movement.is_pushed = true;
        }
    }
}

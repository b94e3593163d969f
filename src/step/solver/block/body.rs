//! A body that has joints or direct contacts. It moves in each sub-step, with every guard bit.

use super::stiffness::{GeometricStiffness, Refit};
use super::timing::Timing;
use super::wide_link::WideLink;
use crate::frame::{BodyKind, Frame, Locks};
use crate::geometry::{Collider, SpinFrame};
use crate::math::precise::{Matrix, Real, Rotation, Vector, real};
use crate::step::bodies::{BodyIndex, InertiaRatios, Movement, StepBodies, StepBody};
use crate::step::solver::wide::{STILL, WideBodies};
use crate::step::tuning::{RINGING_SPEED, SPARED_DAMPING};

/// The greatest speed along an axis, in m/s, which the lanes can hold too.
const MAX_SPEED: Real = real!(1000);

pub struct BlockBody {
    pub index: BodyIndex,
    /// The velocity and the spin speeds.
    pub speed: [Vector; 2],
    /// Zero unless the body is dynamic.
    pub mass: Real,
    /// The principal axes, and the radii of gyration with any that the stiffness adds.
    pub spin: SpinFrame,
    own_radii: Vector,
    /// Set if the body turns with the gyroscopic effect.
    gyroscopic: Option<InertiaRatios>,
    /// Turns a moment in world axes into the spin part of a Jacobian.
    arm_axes: Matrix,
    /// The orientation of the principal axes if the body is gyroscopic, and else of its own.
    pub orientation: Rotation,
    pub matrix: Matrix,
    /// The shift and the turn in this tick so far.
    pub travel: [Vector; 2],
    /// What gravity and forces add in each sub-step, in world axes.
    pub gain: [Vector; 2],
    pub locks: Locks,
    pub is_moving: bool,
    pub stiffness: GeometricStiffness,
    /// Whether the radii changed when they were last fitted.
    pub has_new_inertia: bool,
    pub has_direct_joint: bool,
    /// A body on one joint carries no other, and is as stable as a pendulum.
    has_several_joints: bool,
    /// These four go into its [`Movement`].
    pub is_pushed: bool,
    pub is_driven: bool,
    pub is_pressed: bool,
    pub may_tunnel: bool,
    pub wide: Option<WideLink>,
}

impl BlockBody {
    pub fn new(frame: &Frame, step_bodies: &StepBodies, index: BodyIndex, timing: &Timing) -> Self {
        let body = &step_bodies[index];
        let collider = frame.collider_at(body.collider);
        let is_dynamic = body.identity.kind == BodyKind::Dynamic;
        let spin = if is_dynamic {
            body.mobility(collider).spin
        } else {
            let unit = Vector::splat(Real::ONE);
            SpinFrame { axes: None, radii: unit, inverse_radii: unit }
        };
        let (mut orientation, mut matrix, mut gyroscopic) =
            (body.pose.rotation, body.rotation, None);
        if let Some(axes) = spin.axes
            && !body.locks.intersects(Locks::ROTATION)
        {
            orientation = orientation * collider.mass.axes;
            matrix = axes.transpose();
            gyroscopic = Some(InertiaRatios::new(spin.radii, spin.inverse_radii));
        }
        Self {
            index,
            speed: [body.motion.velocity, spin.speed_of(body.motion.angular_velocity)],
            mass: body.mass,
            spin,
            own_radii: spin.radii,
            gyroscopic,
            arm_axes: Matrix::IDENTITY,
            orientation,
            matrix,
            travel: [Vector::ZERO; 2],
            gain: body
                .gain
                .map(|gain| if gain == Vector::ZERO { gain } else { gain / timing.sub_steps }),
            locks: if is_dynamic { body.locks } else { Locks::NONE },
            is_moving: step_bodies.flags(index).is_awake,
            stiffness: GeometricStiffness::default(),
            has_new_inertia: true,
            has_direct_joint: false,
            has_several_joints: frame.derived.joints.members(body.slot()).len() > 1,
            is_pushed: false,
            is_driven: false,
            is_pressed: false,
            may_tunnel: false,
            wide: None,
        }
    }

    #[inline]
    pub fn yields(&self) -> bool {
        self.mass.is_positive()
    }

    /// Whether the stiffness has given the body more inertia than it has of its own about any axis.
    #[inline]
    pub fn has_added_inertia(&self) -> bool {
        self.spin.radii.max_element() > self.own_radii.max_element()
    }

    /// Safe within a solve too, where speeds may be far beyond their limit.
    #[inline]
    pub fn angular_velocity(&self) -> Vector {
        self.spin.angular_velocity_of(within_limit(self.speed[1]))
    }

    /// The part of a linear impulse that the body's locks let act.
    #[inline]
    pub fn unlocked(&self, linear: Vector) -> Vector {
        self.locks.restrict([linear, Vector::ZERO])[0]
    }

    /// The turn from the body's own axes to those of [`orientation`](Self::orientation), if any.
    #[inline]
    pub fn axes_from_body(&self, collider: &Collider) -> Option<Rotation> {
        let axes = collider.mass.axes;
        (self.gyroscopic.is_some() && axes != Rotation::IDENTITY).then(|| axes.inverse())
    }

    /// The spin part of the Jacobian of a moment.
    #[inline(always)]
    pub fn arm(&self, moment: Vector) -> Vector {
        if self.is_moving { &self.arm_axes * moment } else { Vector::ZERO }
    }

    /// The arms of pushes along X, Y and Z at a lever.
    #[inline(always)]
    pub fn arms_at(&self, lever: Vector) -> [Vector; 3] {
        if !self.is_moving {
            return [Vector::ZERO; 3];
        }
        let [x, y, z] = self.arm_axes.rows;
        Matrix { rows: [x.cross(lever), y.cross(lever), z.cross(lever)] }.transpose().rows
    }

    /// Marks the body for a new inertia if it has a direct joint, and the stiffness calls for much more
    /// than it has. Otherwise forgets the stiffness.
    pub fn check_stiffness(&mut self) {
        let is_too_thin =
            self.has_several_joints && self.stiffness.far_exceeds(self.spin.radii, self.mass);
        self.has_new_inertia =
            self.has_direct_joint && self.yields() && (self.stiffness.is_excessive || is_too_thin);
        if !self.has_new_inertia {
            self.stiffness = GeometricStiffness::default();
        }
    }

    /// Fits the inertia to the stiffness, which is then forgotten.
    #[inline]
    pub fn fit_inertia(&mut self, occasion: Refit) {
        let (stiffness, old) = (core::mem::take(&mut self.stiffness), self.spin);
        let conditioned = stiffness.conditioned(self.own_radii);
        let radii = if self.yields() && self.has_several_joints {
            stiffness.bearing(self.own_radii, self.mass)
        } else {
            conditioned
        };
        self.has_new_inertia = radii != old.radii || occasion == Refit::NewTick;
        if radii != old.radii {
            let inverse_radii =
                radii.map(|radius| if radius.is_positive() { Real::ONE / radius } else { radius });
            self.spin = SpinFrame { radii, inverse_radii, ..old };
            self.gyroscopic = self.gyroscopic.map(|_| InertiaRatios::new(radii, inverse_radii));
            self.speed[1] = self.speed[1].capped_scale(radii.scale(old.inverse_radii));
        }
        match occasion {
            Refit::NewSubStep if radii != conditioned => {
                self.keep_momentum_of(conditioned, self.spared_damping())
            }
            Refit::Retry if radii != conditioned => self.keep_momentum_of(old.radii, Real::ZERO),
            Refit::NewTick | Refit::NewSubStep | Refit::Retry => {}
        }
        if self.has_new_inertia || self.gyroscopic.is_some() {
            let axes = self.spin.axes.unwrap_or(Matrix::IDENTITY);
            for i in 0..3 {
                self.arm_axes.rows[i] = axes.rows[i] * self.spin.inverse_radii[i];
            }
        }
    }

    fn spared_damping(&self) -> Real {
        if !self.has_direct_joint {
            return SPARED_DAMPING;
        }
        (Real::ONE - self.angular_velocity().length_bound() / RINGING_SPEED)
            .clamp(Real::ZERO, SPARED_DAMPING)
    }

    /// Slows the spin to the angular momentum that it would have with these smaller radii, but for a
    /// `spared` part of the loss.
    fn keep_momentum_of(&mut self, radii: Vector, spared: Real) {
        let kept = radii.scale(self.spin.inverse_radii).map(|ratio| {
            let inertia_ratio = ratio.min(Real::ONE) * ratio.min(Real::ONE);
            inertia_ratio + (Real::ONE - inertia_ratio) * spared
        });
        self.speed[1] = self.speed[1].scale(kept);
    }

    pub fn link_to_wide(&mut self, frame: &Frame, step_bodies: &StepBodies, wide: &WideBodies) {
        let (body, index) = (&step_bodies[self.index], wide.index_of(self.index));
        if self.yields() && index != STILL {
            let spin = body.mobility(frame.collider_at(body.collider)).spin;
            self.wide = Some(WideLink::new(wide, index, spin));
        }
    }

    /// Takes in gravity and forces, which come through the wide solver if the body is in that.
    #[inline]
    pub fn begin_sub_step(&mut self, wide: &WideBodies) {
        let Some(link) = &self.wide else {
            self.speed[0] += self.gain[0];
            self.speed[1] += self.spin.speed_of(self.gain[1]);
            return;
        };
        if let Some([shift, turn]) = link.setback(wide) {
            self.orientation = Rotation::from_scaled_axis(turn) * self.orientation;
            self.travel = [self.travel[0] + shift, self.travel[1] + turn];
        }
        self.read_wide(wide);
    }

    /// Takes in what the wide solver has done.
    #[inline]
    pub fn read_wide(&mut self, wide: &WideBodies) {
        if let Some(link) = &mut self.wide {
            let [linear, angular] = link.read(wide, &self.spin);
            self.speed = [self.speed[0] + linear, self.speed[1] + angular];
        }
    }

    /// Hands the speeds to the wide solver.
    #[inline]
    pub fn write_wide(&mut self, wide: &mut WideBodies) {
        if self.yields() {
            self.speed = [within_limit(self.speed[0]), within_limit(self.speed[1])];
        }
        if let Some(link) = &mut self.wide {
            link.write(wide, self.speed, &self.spin);
        }
    }

    /// Moves the body through one sub-step.
    #[inline]
    pub fn integrate(&mut self, wide: &WideBodies, timing: &Timing) {
        if let Some(link) = &mut self.wide {
            link.note_travel(wide);
        }
        let turn = self.spin.angular_velocity_of(self.speed[1]) * timing.time;
        self.travel[0] += self.speed[0] * timing.time;
        self.travel[1] += turn;
        let Some(inertia) = &self.gyroscopic else {
            self.orientation = (Rotation::from_scaled_axis(turn) * self.orientation).renormalize();
            self.matrix = self.orientation.to_matrix();
            return;
        };
        let spin = self.speed[1].scale(self.spin.inverse_radii);
        let (axes, [spin]) = inertia.rotate(self.orientation, [spin], timing.time);
        self.speed[1] = within_limit(spin.capped_scale(self.spin.radii));
        self.orientation = axes;
        self.matrix = axes.to_matrix();
        self.spin.axes = Some(self.matrix.transpose());
    }

    /// Replaces a dynamic body's movement.
    pub fn amend(&self, body: &StepBody, collider: &Collider, movement: &mut Movement) {
        if body.identity.kind != BodyKind::Dynamic {
            return;
        }
        movement.travel = self.travel;
        movement.velocity = [self.speed[0], self.spin.angular_velocity_of(self.speed[1])];
        movement.rotation = Some(match self.axes_from_body(collider) {
            Some(axes) => (self.orientation * axes).renormalize(),
            None => self.orientation,
        });
        movement.is_pushed |= self.is_pushed;
        movement.is_driven = self.is_driven;
        movement.is_pressed |= self.is_pressed;
        movement.may_tunnel |= self.may_tunnel;
    }
}

#[inline(always)]
fn within_limit(speeds: Vector) -> Vector {
    speeds.map(|speed| speed.clamp(-MAX_SPEED, MAX_SPEED))
}

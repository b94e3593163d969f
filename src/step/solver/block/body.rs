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

/// Where a body stands within the tick.
#[derive(Clone, Copy)]
pub struct BlockPose {
    /// Of the principal axes if the body is gyroscopic, and else of its own.
    pub orientation: Rotation,
    pub matrix: Matrix,
    /// The shift and the turn in this tick so far.
    pub travel: [Vector; 2],
}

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
    pub pose: BlockPose,
    /// Where the present speeds lead in this sub-step, as last foreseen.
    pub next_pose: BlockPose,
    pub is_foreseen: bool,
    /// Speeds that move the body in this sub-step to undo errors, and that it does not keep.
    pub correction: [Vector; 2],
    /// What gravity and forces add in each sub-step, in world axes.
    pub gain: [Vector; 2],
    pub locks: Locks,
    pub is_moving: bool,
    pub stiffness: GeometricStiffness,
    /// Whether the radii changed when they were last fitted.
    pub has_new_inertia: bool,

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
        let pose = BlockPose { orientation, matrix, travel: [Vector::ZERO; 2] };
        Self {
            index,
            speed: [body.motion.velocity, spin.speed_of(body.motion.angular_velocity)],
            mass: body.mass,
            spin,
            own_radii: spin.radii,
            gyroscopic,
            arm_axes: Matrix::IDENTITY,
            pose,
            next_pose: pose,
            is_foreseen: false,
            correction: [Vector::ZERO; 2],
            gain: body.gain.map(|gain| {
                if gain == Vector::ZERO { gain } else { gain / timing.clock.per_sub_step }
            }),
            locks: if is_dynamic { body.locks } else { Locks::NONE },
            is_moving: step_bodies.flags(index).is_awake,
            stiffness: GeometricStiffness::default(),
            has_new_inertia: true,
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

    /// Safe within a solve too, where speeds may be far beyond their limit.
    #[inline]
    pub fn angular_velocity(&self) -> Vector {
        self.spin.angular_velocity_of(within_limit(self.speed[1]))
    }

    /// The part of a linear impulse that the body's locks let act.
    #[inline]
    pub fn unlocked(&self, linear: Vector) -> Vector {
        if self.locks == Locks::NONE {
            linear
        } else {
            self.locks.restrict([linear, Vector::ZERO])[0]
        }
    }

    /// The turn from the body's own axes to those of its pose, if any.
    #[inline]
    pub fn axes_from_body(&self, collider: &Collider) -> Option<Rotation> {
        let axes = collider.mass.axes;
        (self.gyroscopic.is_some() && axes != Rotation::IDENTITY).then(|| axes.inverse())
    }

    /// The spin part of the Jacobian of a moment.
    #[inline(always)]
    pub fn arm(&self, moment: Vector) -> Vector {
        &self.arm_axes * moment
    }

    /// Marks the body for a new inertia if the stiffness calls for much more
    /// than it has. Otherwise forgets the stiffness.
    pub fn check_stiffness(&mut self) {
        let is_too_thin =
            self.has_several_joints && self.stiffness.far_exceeds(self.spin.radii, self.mass);
        self.has_new_inertia = self.yields() && (self.stiffness.is_excessive || is_too_thin);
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
                let most = self.speed[1].scale(self.ratios_to(old.radii)).abs();
                self.keep_momentum_of(conditioned, self.spared_damping());
                // New inertia must bring no energy with it.
                self.speed[1] = self.speed[1].min(most).max(-most);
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
        (Real::ONE - self.angular_velocity().length_bound() / RINGING_SPEED)
            .clamp(Real::ZERO, SPARED_DAMPING)
    }

    /// Slows the spin to the angular momentum that it would have with these smaller radii, but for a
    /// `spared` part of the loss.
    fn keep_momentum_of(&mut self, radii: Vector, spared: Real) {
        let kept =
            self.ratios_to(radii).map(|ratio| ratio * ratio + (Real::ONE - ratio * ratio) * spared);
        self.speed[1] = self.speed[1].scale(kept);
    }

    /// Some radii over the body's present ones, up to 1.
    fn ratios_to(&self, radii: Vector) -> Vector {
        radii.scale(self.spin.inverse_radii).map(|ratio| ratio.min(Real::ONE))
    }

    pub fn link_to_wide(&mut self, wide: &WideBodies) {
        let index = wide.index_of(self.index);
        if self.yields() && index != STILL {
            self.wide = Some(WideLink::new(wide, index));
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
            self.displace([shift, turn]);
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

    pub fn update_next_pose(&mut self, timing: &Timing) {
        if !core::mem::replace(&mut self.is_foreseen, true) {
            (self.next_pose, _) = self.foresee(timing);
        }
    }

    /// Where the present speeds lead in a sub-step, and the spin speeds there.
    #[inline]
    fn foresee(&self, timing: &Timing) -> (BlockPose, Vector) {
        let BlockPose { orientation, travel, .. } = self.pose;
        let (velocity, spin) = (within_limit(self.speed[0]), within_limit(self.speed[1]));
        let turn = self.spin.angular_velocity_of(spin) * timing.time;
        let (orientation, spin) = match &self.gyroscopic {
            None => ((Rotation::from_scaled_axis(turn) * orientation).renormalize(), spin),
            Some(inertia) => {
                let (axes, [spin]) =
                    inertia.rotate(orientation, [spin.scale(self.spin.inverse_radii)], timing.time);
                (axes, within_limit(spin.capped_scale(self.spin.radii)))
            }
        };
        let travel = [travel[0] + velocity * timing.time, travel[1] + turn];
        (BlockPose { orientation, matrix: orientation.to_matrix(), travel }, spin)
    }

    /// Moves the body through one sub-step, by its speeds and its correction.
    #[inline]
    pub fn integrate(&mut self, wide: &mut WideBodies, timing: &Timing) {
        let correction = core::mem::take(&mut self.correction).map(within_limit);
        let way = [correction[0], self.spin.angular_velocity_of(correction[1])]
            .map(|part| part * timing.time);
        if let Some(link) = &mut self.wide {
            if correction != [Vector::ZERO; 2] {
                link.displace(wide, correction, &self.spin);
            }
            link.note_travel(wide);
        }
        (self.pose, self.speed[1]) = self.foresee(timing);
        if way != [Vector::ZERO; 2] {
            self.displace(way);
            self.pose.matrix = self.pose.orientation.to_matrix();
        }
        if self.gyroscopic.is_some() {
            self.spin.axes = Some(self.pose.matrix.transpose());
        }
    }

    fn displace(&mut self, [shift, turn]: [Vector; 2]) {
        let BlockPose { orientation, travel, .. } = &mut self.pose;
        *orientation = Rotation::from_scaled_axis(turn) * *orientation;
        *travel = [travel[0] + shift, travel[1] + turn];
    }

    /// Replaces a dynamic body's movement.
    pub fn amend(&self, body: &StepBody, collider: &Collider, movement: &mut Movement) {
        if body.identity.kind != BodyKind::Dynamic {
            return;
        }
        movement.travel = self.pose.travel;
        movement.velocity = [self.speed[0], self.spin.angular_velocity_of(self.speed[1])];
        movement.rotation = Some(match self.axes_from_body(collider) {
            Some(axes) => (self.pose.orientation * axes).renormalize(),
            None => self.pose.orientation.renormalize(),
        });
        movement.is_pushed |= self.is_pushed;
        movement.is_driven |= self.is_driven;
        movement.is_pressed |= self.is_pressed;
        movement.may_tunnel |= self.may_tunnel;
    }
}

#[inline(always)]
fn within_limit(speeds: Vector) -> Vector {
    speeds.map(|speed| speed.clamp(-MAX_SPEED, MAX_SPEED))
}

//! Joints.

use bytemuck::CheckedBitPattern;
use lockframe::frame::JointMut;
use lockframe::prelude as lf;

use super::nonzero;
use crate::{BodyId, Frame, Fx, FxVec3, JointId, Result, UserTag};

/// What a joint lets its bodies do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
#[repr(u32)]
pub enum JointKind {
    /// Nothing. It needs no anchor.
    Fixed,
    /// Turn freely about the anchor.
    Ball,
    /// Turn about the axis.
    Hinge,
    /// Slide along the axis.
    Slider,
    /// Keep the distance between the two anchors. With limits from 0, it is a rope.
    Distance,
    /// Spin about the axis. Its suspension along Y and its steering about Y are locked until they are cleared.
    Wheel,
    /// Whatever its six axes are given. Each is locked until it is cleared.
    SixAxis,
}

/// One of a joint's freedoms. X is its axis, and Y its normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
#[repr(u32)]
pub enum JointAxis {
    /// The turn of a hinge, a wheel or a ball about its axis, or the length of a slider or a distance joint.
    Main,
    /// Along X, in metres.
    X,
    /// Along Y.
    Y,
    /// Along Z.
    Z,
    /// About X, in radians.
    RotationX,
    /// About Y.
    RotationY,
    /// About Z.
    RotationZ,
}

impl JointAxis {
    fn of(self, kind: lf::JointKind) -> lf::JointAxis {
        match self {
            Self::Main => kind.main_axis(),
            Self::X => lf::JointAxis::X,
            Self::Y => lf::JointAxis::Y,
            Self::Z => lf::JointAxis::Z,
            Self::RotationX => lf::JointAxis::RotationX,
            Self::RotationY => lf::JointAxis::RotationY,
            Self::RotationZ => lf::JointAxis::RotationZ,
        }
    }
}

/// A joint to add. Its points and directions are in the world, with the bodies as they lie now.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct JointDef {
    /// The default is fixed.
    pub kind: JointKind,
    /// Where it holds.
    pub anchor: FxVec3,
    /// Where a distance joint holds its second body.
    pub second_anchor: FxVec3,
    /// Its X. The default is the world's.
    pub axis: FxVec3,
    /// The Y of a wheel or a six-axis joint. The default is the world's.
    pub normal: FxVec3,
    /// The half angle of a cone that a ball keeps its axis in, or 0 for none.
    pub swing_limit: Fx,
    /// The force at which it breaks, in newtons, or 0 for none.
    pub break_force: Fx,
    /// The torque at which it breaks, in N·m, or 0 for none.
    pub break_torque: Fx,
    /// Whether its bodies collide with each other. By default they do not.
    pub collide: bool,
    /// The event of its breaking reports it.
    pub tag: UserTag,
}

impl Default for JointDef {
    /// A weld.
    fn default() -> Self {
        Self::new(JointKind::Fixed, FxVec3::ZERO)
    }
}

impl JointDef {
    /// A joint along X that never breaks.
    pub fn new(kind: JointKind, anchor: FxVec3) -> Self {
        Self {
            kind,
            anchor,
            second_anchor: FxVec3::ZERO,
            axis: lf::FxVec3::X.into(),
            normal: lf::FxVec3::Y.into(),
            swing_limit: Fx::ZERO,
            break_force: Fx::ZERO,
            break_torque: Fx::ZERO,
            collide: false,
            tag: UserTag::default(),
        }
    }

    fn lf(self) -> lf::Joint {
        let (anchor, axis, normal) = (self.anchor.lf(), self.axis.lf(), self.normal.lf());
        let joint = match self.kind {
            JointKind::Fixed => lf::Joint::fixed(),
            JointKind::Ball => lf::Joint::ball(anchor).axis(axis),
            JointKind::Hinge => lf::Joint::hinge(anchor, axis),
            JointKind::Slider => lf::Joint::slider(anchor, axis),
            JointKind::Distance => lf::Joint::rod(anchor, self.second_anchor.lf()),
            JointKind::Wheel => lf::Joint::wheel(anchor, axis, normal),
            JointKind::SixAxis => lf::Joint::six_axis(anchor, axis, normal),
        };
        joint
            .swing_limit(nonzero(self.swing_limit))
            .break_force(nonzero(self.break_force))
            .break_torque(nonzero(self.break_torque))
            .collide(self.collide)
            .tag(self.tag)
    }
}

/// One axis of a joint as it is now.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct JointState {
    /// In metres or radians.
    pub position: Fx,
    /// In m/s or rad/s.
    pub velocity: Fx,
    /// That of the whole joint in the last step, in newtons.
    pub force: FxVec3,
    /// The same about its anchor, in N·m.
    pub torque: FxVec3,
}

impl Frame {
    /// Joins two bodies.
    pub fn join(&mut self, first: BodyId, second: BodyId, def: JointDef) -> Result<JointId> {
        Ok(self.state.frame.join(first.into(), second.into(), def.lf())?.into())
    }

    /// Removes a joint.
    pub fn remove_joint(&mut self, joint: JointId) -> Result<()> {
        Ok(self.state.frame.remove_joint(joint.into())?)
    }

    /// Whether it has a joint. One that has broken is gone.
    pub fn contains_joint(&self, joint: JointId) -> bool {
        self.state.frame.joint(joint.into()).is_ok()
    }

    /// All joints, in order of creation.
    pub fn joints(&self) -> Vec<JointId> {
        self.state.frame.joints().map(|joint| joint.id().into()).collect()
    }

    /// Reads a joint.
    pub fn joint(&self, joint: JointId, axis: JointAxis) -> Result<JointState> {
        let joint = self.state.frame.joint(joint.into())?;
        let axis = axis.of(joint.kind());
        Ok(JointState {
            position: joint.position(axis),
            velocity: joint.velocity(axis),
            force: joint.force().into(),
            torque: joint.torque().into(),
        })
    }

    /// Keeps an axis between two values. Equal ones lock it.
    pub fn set_joint_limits(
        &mut self,
        joint: JointId,
        axis: JointAxis,
        min: Fx,
        max: Fx,
    ) -> Result<()> {
        let (mut joint, axis) = self.joint_mut(joint, axis)?;
        Ok(joint.set_limits(axis, [min, max])?)
    }

    /// Drives an axis at a velocity, with a limited force or torque. At a velocity of 0 that is a brake.
    pub fn set_joint_motor(
        &mut self,
        joint: JointId,
        axis: JointAxis,
        velocity: Fx,
        max_force: Fx,
    ) -> Result<()> {
        let (mut joint, axis) = self.joint_mut(joint, axis)?;
        Ok(joint.set_motor(axis, lf::Motor::new(velocity, max_force))?)
    }

    /// Drives an axis to a position, at up to a speed, and holds it there. It replaces a motor.
    pub fn set_joint_servo(
        &mut self,
        joint: JointId,
        axis: JointAxis,
        target: Fx,
        speed: Fx,
        max_force: Fx,
    ) -> Result<()> {
        let (mut joint, axis) = self.joint_mut(joint, axis)?;
        Ok(joint.set_motor(axis, lf::Motor::servo(target, speed, max_force))?)
    }

    /// Gives an axis a spring that swings at a frequency, whatever the masses. At a damping ratio of 1 it just does not
    /// overshoot.
    pub fn set_joint_spring(
        &mut self,
        joint: JointId,
        axis: JointAxis,
        target: Fx,
        hertz: Fx,
        damping_ratio: Fx,
    ) -> Result<()> {
        let (mut joint, axis) = self.joint_mut(joint, axis)?;
        Ok(joint.set_spring(axis, lf::Spring::tuned(hertz, damping_ratio).target(target))?)
    }

    /// Frees an axis of its limits, its motor and its spring.
    pub fn clear_joint_axis(&mut self, joint: JointId, axis: JointAxis) -> Result<()> {
        let (mut joint, axis) = self.joint_mut(joint, axis)?;
        Ok(joint.set_freedom(axis, lf::Freedom::FREE)?)
    }

    fn joint_mut(
        &mut self,
        joint: JointId,
        axis: JointAxis,
    ) -> Result<(JointMut<'_>, lf::JointAxis)> {
        let joint = self.state.frame.joint_mut(joint.into())?;
        let axis = axis.of(joint.kind());
        Ok((joint, axis))
    }
}

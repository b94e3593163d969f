//! What the columns hold for each joint.

use super::error::FrameError;
use super::freedom::Freedom;
use super::joint_kind::{JointAxis, JointKind};
use super::kinds::SolverKind;
use crate::codec::{Compare, Trail, compared_records, records};
use crate::frame::ids::{BodyId, JointId, UserTag};
use crate::frame::limits;
use crate::math::precise::{Real, Rotation, Vector};
use crate::math::{Fx, FxPose};

/// A joint's anchor and axes in those of one body, at scale 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LocalFrame {
    pub anchor: Vector,
    pub rotation: Rotation,
}

impl LocalFrame {
    pub(in crate::frame) fn from_fx(pose: FxPose) -> Option<Self> {
        Some(Self {
            anchor: Vector::from_fx(pose.position),
            rotation: Rotation::from_fx(pose.rotation)?,
        })
    }

    pub(in crate::frame) fn to_fx(self) -> FxPose {
        FxPose::new(self.anchor.to_fx(), self.rotation.to_fx())
    }

    pub(in crate::frame) fn check(&self) -> Result<(), FrameError> {
        limits::ANCHOR.check_each(self.anchor.to_fx())?;
        if self.rotation.is_unit() { Ok(()) } else { Err(FrameError::ZeroRotation) }
    }
}

impl JointKind {
    fn default_freedom(self, axis: JointAxis) -> Freedom {
        let is_free = match self {
            Self::Distance => true,
            Self::Wheel => axis == self.main_axis(),
            Self::SixAxis => false,
            _ => self.has_axis(axis),
        };
        if is_free { Freedom::FREE } else { Freedom::LOCKED }
    }
}

/// What a joint does, wherever it is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JointDef {
    pub kind: JointKind,
    pub freedoms: [Freedom; 6],
    pub swing_limit: Option<Fx>,
    /// Of a distance joint, when it was made.
    pub rest_length: Fx,
    pub break_force: Option<Fx>,
    pub break_torque: Option<Fx>,
    pub collide: bool,
    pub solver: SolverKind,
    pub tag: UserTag,
}

impl JointDef {
    pub(in crate::frame) fn new(kind: JointKind) -> Self {
        Self {
            kind,
            freedoms: JointAxis::ALL.map(|axis| kind.default_freedom(axis)),
            swing_limit: None,
            rest_length: Fx::ZERO,
            break_force: None,
            break_torque: None,
            collide: false,
            solver: SolverKind::default(),
            tag: UserTag::default(),
        }
    }

    pub(in crate::frame) fn main_freedom(&mut self) -> &mut Freedom {
        &mut self.freedoms[self.kind.main_axis() as usize]
    }

    /// Whether it is a ball or a hinge with limits.
    pub fn has_stops(&self) -> bool {
        let twist = self.freedoms[JointAxis::RotationX as usize];
        matches!(self.kind, JointKind::Ball | JointKind::Hinge)
            && (twist.limits.is_some() || self.swing_limit.is_some())
    }

    #[inline]
    pub fn has_no_swing(&self) -> bool {
        self.freedoms[4..].iter().all(|freedom| freedom.lock() == Some(Fx::ZERO))
    }

    /// The joint's twist lies within half a turn of this. `last` is the one that it had a moment ago.
    #[inline]
    pub fn twist_center(&self, last: Real) -> Real {
        let middle = |[min, max]: [Fx; 2]| Real::from_fx(min + max).half();
        let limits = self.freedoms[JointAxis::RotationX as usize].limits;
        if self.kind.counts_turns() { last } else { limits.map_or(Real::ZERO, middle) }
    }

    pub(in crate::frame) fn check(&self) -> Result<(), FrameError> {
        let kind = self.kind;
        for (axis, freedom) in JointAxis::ALL.into_iter().zip(&self.freedoms) {
            if !kind.has_axis(axis) && *freedom != kind.default_freedom(axis) {
                return Err(FrameError::NoSuchAxis { kind, axis });
            }
            freedom.check()?;
            let range = match axis {
                _ if kind == JointKind::Distance => limits::JOINT_LENGTH,
                JointAxis::X | JointAxis::Y | JointAxis::Z => limits::JOINT_TRAVEL,
                JointAxis::RotationX if kind.counts_turns() => limits::JOINT_TURNS,
                _ => limits::JOINT_ANGLE,
            };
            freedom.positions().try_for_each(|position| range.check(position))?;
        }
        if self.swing_limit.is_some() && !kind.has_axis(JointAxis::RotationZ) {
            return Err(FrameError::NoSuchAxis { kind, axis: JointAxis::RotationZ });
        }
        limits::SWING_LIMIT.check(self.swing_limit.unwrap_or_default())?;
        limits::JOINT_LENGTH.check(self.rest_length)?;
        for threshold in [self.break_force, self.break_torque].into_iter().flatten() {
            limits::JOINT_FORCE.check(threshold)?;
        }
        Ok(())
    }
}

/// All of a joint that only edits change.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JointData {
    pub id: JointId,
    pub bodies: [BodyId; 2],
    pub local_frames: [LocalFrame; 2],
    pub def: JointDef,
}

compared_records! {
    LocalFrame { anchor, rotation }
    JointDef {
        kind, freedoms, swing_limit, rest_length, break_force, break_torque, collide, solver, tag
    }
}

records! {
    JointData { id, bodies, local_frames, def }
}

/// A diff names the fields of `def` as the joint's own.
impl Compare for JointData {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        let Self { id, bodies, local_frames, def } = self;
        id.compare(&other.id, format_args!(".id"), trail);
        bodies.compare(&other.bodies, format_args!(".bodies"), trail);
        local_frames.compare(&other.local_frames, format_args!(".local_frames"), trail);
        def.compare(&other.def, format_args!(""), trail);
    }
}

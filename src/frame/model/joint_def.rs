//! What the columns hold for each joint.

use super::error::FrameError;
use super::freedom::Freedom;
use super::joint_angles::Winding;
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
            Self::Distance | Self::Gear => true,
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
    /// How far a gear's second joint moves for each unit that its first does.
    pub ratio: Fx,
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
            ratio: Fx::ZERO,
        }
    }

    pub(in crate::frame) fn main_freedom(&mut self) -> &mut Freedom {
        &mut self.freedoms[self.kind.main_axis() as usize]
    }

    /// Sets the friction of the main axis, or of all three of a ball.
    pub(in crate::frame) fn set_friction(&mut self, friction: Option<Fx>) {
        self.main_freedom().friction = friction;
        if self.kind == JointKind::Ball {
            for freedom in &mut self.freedoms[4..] {
                freedom.friction = friction;
            }
        }
    }

    /// Whether the two anchors are held together.
    #[inline]
    pub fn has_fixed_anchor(&self) -> bool {
        self.freedoms[..3].iter().all(|freedom| freedom.lock() == Some(Fx::ZERO))
    }

    #[inline]
    pub fn has_no_swing(&self) -> bool {
        self.freedoms[4..].iter().all(|freedom| freedom.lock() == Some(Fx::ZERO))
    }

    /// The axis of the swing, Y or Z as 1 or 2, if the other is locked and no cone bounds it.
    #[inline]
    pub fn only_swing_axis(&self) -> Option<usize> {
        let is_locked = [4, 5].map(|axis| self.freedoms[axis].lock() == Some(Fx::ZERO));
        match is_locked {
            [false, true] if self.swing_limit.is_none() => Some(1),
            [true, false] if self.swing_limit.is_none() => Some(2),
            _ => None,
        }
    }

    /// The rule for the whole turns of the angle about X, Y or Z.
    #[inline]
    pub fn winding(&self, axis: usize) -> Winding {
        let freedom = &self.freedoms[3 + axis];
        match freedom.limits {
            Some(limits) => Winding::Within(limits.map(Real::from_fx)),
            None if axis == 0 && self.kind.counts_turns() => Winding::Counted,
            None => Winding::Around(freedom.targets().next().map_or(Real::ZERO, Real::from_fx)),
        }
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
        limits::GEAR_RATIO.check(self.ratio)?;
        if kind != JointKind::Gear && self.ratio != Fx::ZERO {
            return Err(FrameError::NotAGear(kind));
        }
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
    /// The joints that a gear couples. Each holds the gear's body of the same place.
    pub geared: Option<[JointId; 2]>,
}

compared_records! {
    LocalFrame { anchor, rotation }
    JointDef {
        kind, freedoms, swing_limit, rest_length, break_force, break_torque, collide, solver, tag,
        ratio since 2 = Fx::ZERO,
    }
}

records! {
    JointData { id, bodies, local_frames, def, geared since 2 = None }
}

/// A diff names the fields of `def` as the joint's own.
impl Compare for JointData {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        let Self { id, bodies, local_frames, def, geared } = self;
        id.compare(&other.id, format_args!(".id"), trail);
        bodies.compare(&other.bodies, format_args!(".bodies"), trail);
        local_frames.compare(&other.local_frames, format_args!(".local_frames"), trail);
        def.compare(&other.def, format_args!(""), trail);
        geared.compare(&other.geared, format_args!(".geared"), trail);
    }
}

//! What the columns hold for each joint. The order of fields is the wire format.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::{Freedom, JointAxis};
use crate::frame::{BodyId, FrameError, JointId, SolverKind, UserTag, limits};
use crate::math::precise::{Real, Rotation, Vector, real};
use crate::math::{Fx, FxPose, FxVec3};

/// What a joint is, which decides the axes that it leaves to be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// It has no axis.
    Fixed,
    /// It has the three rotations.
    Ball,
    /// It has the rotation about X.
    Hinge,
    /// It has the motion along X.
    Slider,
    /// Its X is the distance of its anchors, and nothing else is restrained.
    Distance,
    /// It has the rotation about X, and the motion along Y and the rotation about it.
    Wheel,
    /// It has all six.
    SixAxis,
}

impl JointKind {
    /// The axis that [`Joint::limits`](super::Joint::limits) and the like refer to: the rotation
    /// about X of a ball, a hinge and a wheel, and the motion along X of the others.
    pub fn main_axis(self) -> JointAxis {
        match self {
            Self::Ball | Self::Hinge | Self::Wheel => JointAxis::RotationX,
            Self::Fixed | Self::Slider | Self::Distance | Self::SixAxis => JointAxis::X,
        }
    }

    /// Whether an axis can be given limits, a spring or a motor.
    pub fn has_axis(self, axis: JointAxis) -> bool {
        use JointAxis::{RotationX, RotationY, RotationZ, Y};
        match self {
            Self::Fixed => false,
            Self::Ball => matches!(axis, RotationX | RotationY | RotationZ),
            Self::Hinge | Self::Slider | Self::Distance => axis == self.main_axis(),
            Self::Wheel => matches!(axis, Y | RotationX | RotationY),
            Self::SixAxis => true,
        }
    }

    fn default_freedom(self, axis: JointAxis) -> Freedom {
        let is_free = match self {
            Self::Distance => true,
            Self::Wheel => axis == self.main_axis(),
            Self::SixAxis => false,
            _ => self.has_axis(axis),
        };
        if is_free { Freedom::FREE } else { Freedom::LOCKED }
    }

    /// Without a free swing there is no way round the pole, so turns can be counted.
    pub(crate) fn counts_turns(self) -> bool {
        matches!(self, Self::Hinge | Self::Wheel)
    }
}

impl fmt::Display for JointKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fixed => "fixed",
            Self::Ball => "ball",
            Self::Hinge => "hinge",
            Self::Slider => "slider",
            Self::Distance => "distance",
            Self::Wheel => "wheel",
            Self::SixAxis => "six-axis",
        })
    }
}

/// A joint's anchor and axes in those of one body, at scale 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LocalFrame {
    pub anchor: Vector,
    pub rotation: Rotation,
}

impl LocalFrame {
    pub(super) fn from_fx(pose: FxPose) -> Option<Self> {
        Some(Self {
            anchor: Vector::from_fx(pose.position),
            rotation: Rotation::from_fx(pose.rotation)?,
        })
    }

    pub(super) fn to_fx(self) -> FxPose {
        FxPose::new(self.anchor.to_fx(), self.rotation.to_fx())
    }

    pub(in crate::frame) fn check(&self) -> Result<(), FrameError> {
        limits::ANCHOR.check_each(self.anchor.to_fx())?;
        if self.rotation.is_unit() { Ok(()) } else { Err(FrameError::ZeroRotation) }
    }
}

/// What a joint does, wherever it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    pub(super) fn new(kind: JointKind) -> Self {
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

    pub(super) fn main_freedom(&mut self) -> &mut Freedom {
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct JointData {
    pub id: JointId,
    pub bodies: [BodyId; 2],
    pub local_frames: [LocalFrame; 2],
    pub def: JointDef,
}

/// What the last step that solved a joint found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct JointReaction {
    /// With whole turns, and only where those count.
    pub twist: Real,
    pub force: FxVec3,
    pub torque: FxVec3,
}

impl JointReaction {
    /// A wheel that has turned this far starts its count of turns anew, in radians.
    pub const MAX_TWIST: Real = real!(100000000);
}

/// A joint's impulses in the last sub-step, over `mass`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct JointImpulses {
    pub mass: Real,
    /// Those of each axis's limits, spring and motor.
    pub axes: [[Real; 3]; 6],
    pub swing: Real,
    /// What last strained its bodies: the sizes of a linear and an angular impulse.
    pub stress: [Real; 2],
}

impl JointImpulses {
    /// The load of 10⁸ times its mass, under the Earth's gravity.
    pub const MAX_IMPULSE: Real = real!(4000000);
    pub const NONE: Self = Self {
        mass: Real::ZERO,
        axes: [[Real::ZERO; 3]; 6],
        swing: Real::ZERO,
        stress: [Real::ZERO; 2],
    };

    /// The impulse of an axis's limits, or after the six axes that of the swing limit.
    #[inline]
    pub fn of_limits(&self, coordinate: usize) -> Real {
        self.axes.get(coordinate).map_or(self.swing, |impulses| impulses[0])
    }

    #[inline]
    pub fn of_limits_mut(&mut self, coordinate: usize) -> &mut Real {
        self.axes.get_mut(coordinate).map_or(&mut self.swing, |impulses| &mut impulses[0])
    }
}

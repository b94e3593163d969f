//! The kinds of joint, and the axes that each has.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::codec::{compare_whole, enum_records};

/// One of the six ways in which a joint's second body can move against its first.
///
/// A joint's axes are fixed in its first body. X is the axis that the joint was given, and Y its
/// normal. Every coordinate is 0 in the pose that the joint was made in, except a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum JointAxis {
    /// Along X, in metres: a slider's travel, or the length of a distance joint.
    X,
    /// Along Y: a wheel's suspension.
    Y,
    /// Along Z.
    Z,
    /// The twist about the second body's X, in radians: the angle of a hinge or a wheel, which
    /// counts whole turns. Any other joint's twist lies within half a turn of the middle of its limits.
    RotationX,
    /// The part about Y of the swing that takes the first body's X to the second's: a wheel's steering.
    RotationY,
    /// The part about Z of that swing.
    RotationZ,
}

impl JointAxis {
    /// All six, in order.
    pub const ALL: [Self; 6] =
        [Self::X, Self::Y, Self::Z, Self::RotationX, Self::RotationY, Self::RotationZ];
}

impl fmt::Display for JointAxis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            "motion along X",
            "motion along Y",
            "motion along Z",
            "rotation about X",
            "rotation about Y",
            "rotation about Z",
        ];
        f.write_str(names[*self as usize])
    }
}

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
    /// It has no axis of its own, and couples those of two hinges or sliders.
    Gear,
}

impl JointKind {
    /// The axis that [`Joint::limits`](crate::frame::Joint::limits) and the like refer to: the rotation
    /// about X of a ball, a hinge and a wheel, and the motion along X of the others.
    pub fn main_axis(self) -> JointAxis {
        match self {
            Self::Ball | Self::Hinge | Self::Wheel => JointAxis::RotationX,
            Self::Fixed | Self::Slider | Self::Distance | Self::SixAxis | Self::Gear => {
                JointAxis::X
            }
        }
    }

    /// Whether an axis can be given limits, a spring, a motor or friction.
    pub fn has_axis(self, axis: JointAxis) -> bool {
        use JointAxis::{RotationX, RotationY, RotationZ, Y};
        match self {
            Self::Fixed | Self::Gear => false,
            Self::Ball => matches!(axis, RotationX | RotationY | RotationZ),
            Self::Hinge | Self::Slider | Self::Distance => axis == self.main_axis(),
            Self::Wheel => matches!(axis, Y | RotationX | RotationY),
            Self::SixAxis => true,
        }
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
            Self::Gear => "gear",
        })
    }
}

enum_records! {
    JointKind {
        0 => Fixed, 1 => Ball, 2 => Hinge, 3 => Slider, 4 => Distance, 5 => Wheel, 6 => SixAxis,
        7 => Gear since 2,
    }
}

compare_whole!(JointKind);

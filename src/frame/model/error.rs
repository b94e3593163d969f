//! What can go wrong with an edit.

use super::joint_kind::{JointAxis, JointKind};
use super::kinds::BodyKind;
use crate::assets::AssetError;
use crate::frame::ids::{BodyId, JointId};
use crate::geometry::ShapeError;
use crate::math::{Fx, RangeError};

/// Why a frame refused an edit or a look-up. The frame is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The body was removed, or never existed in this frame.
    #[error("{0} is not in this frame: the handle is stale")]
    StaleBody(BodyId),
    /// The joint was removed, broke, or never existed in this frame.
    #[error("{0} is not in this frame: the handle is stale")]
    StaleJoint(JointId),
    /// A material or a collider is not in the frame's database.
    #[error(transparent)]
    Asset(#[from] AssetError),
    /// A shape, a child or a matrix is invalid.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A value is outside the supported range.
    #[error(transparent)]
    OutOfRange(#[from] RangeError),
    /// A rotation was given as the zero quaternion, or about the zero axis.
    #[error("the rotation has no direction: its axis or quaternion is zero")]
    ZeroRotation,
    /// A direction was given as the zero vector.
    #[error("the direction is zero")]
    ZeroDirection,
    /// A dynamic body has no collider, and was not given both a mass and radii of gyration.
    #[error("a dynamic body without a collider needs a mass and radii of gyration")]
    NoMassProperties,
    /// A body has no collider to deform.
    #[error("the body has no shape to deform")]
    NoCollider,
    /// A surface was given to a body that can move, or to a sensor.
    #[error("a surface needs a static body that is no sensor, and that no parent moves")]
    MisplacedSurface,
    /// A static body that is no sensor would lie under a dynamic one.
    #[error(
        "only a sensor can lie under a dynamic body: use a compound to join shapes that fall together"
    )]
    DynamicParent,
    /// A body would be its own ancestor.
    #[error("the parents form a cycle: a body cannot lie under itself")]
    ParentCycle,
    /// The same body was given twice, where two are needed.
    #[error("{0} was given twice, where two different bodies are needed")]
    SameBody(BodyId),
    /// A dynamic body was given a triangle mesh.
    #[error("a dynamic body cannot have a mesh collider: use a hull")]
    DynamicMesh,
    /// A body was given a property that its kind does not have.
    #[error("a {kind} body has no {property}")]
    WrongKind {
        /// The body's kind.
        kind: BodyKind,
        /// What it was given.
        property: &'static str,
    },
    /// A joint would span two worlds.
    #[error("{} and {} are in different worlds, and cannot be joined", .0[0], .0[1])]
    DifferentWorlds([BodyId; 2]),
    /// A joint's axis and its normal lie along one line.
    #[error("the joint's normal lies along its axis, and must point across it")]
    ParallelAxes,
    /// A lower limit is above its upper one.
    #[error("the limits are inverted: the lower is {min}, and the upper {max}")]
    InvertedLimits {
        /// The lower limit.
        min: Fx,
        /// The upper limit.
        max: Fx,
    },
    /// A joint was given limits, a spring or a motor on an axis that its kind does not have.
    #[error("a {kind} joint has no {axis} to set")]
    NoSuchAxis {
        /// The joint's kind.
        kind: JointKind,
        /// The axis.
        axis: JointAxis,
    },
    /// A gear was given a joint that is no hinge or slider, or that does not hold the gear's body.
    #[error(
        "{joint} is no hinge or slider on {body}: give a gear its joints in the order of its bodies"
    )]
    NotGearable {
        /// The joint.
        joint: JointId,
        /// The gear's body that it should hold.
        body: BodyId,
    },
    /// A gear was given the same joint twice, or none.
    #[error("a gear needs two different joints to couple")]
    GearWithoutJoints,
    /// A joint of another kind was given a ratio.
    #[error("a {0} joint has no ratio: only a gear does")]
    NotAGear(JointKind),
    /// The frame holds 2²⁴ bodies or joints, or has made 2⁴⁰.
    #[error("the frame has no room for another body or joint")]
    Full,
}

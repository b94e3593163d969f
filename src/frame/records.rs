//! Bodies and joints apart from any frame, as a blueprint holds them. The order of fields is the wire format.

use serde::{Deserialize, Serialize};

use super::joint::{Design, Mount, Mounting};
use super::makeup::Makeup;
use super::{Body, BodyRef, FrameError, Joint, JointRef, UserTag, limits};
use crate::math::precise::Rotation;
use crate::math::{FxPose, FxVec3};

/// What a body is and where, at rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodyRecord {
    makeup: Makeup,
    tag: UserTag,
    position: FxVec3,
    rotation: Rotation,
}

impl BodyRecord {
    pub fn of(body: &BodyRef<'_>) -> Self {
        let Body { makeup, tag, position, rotation, .. } = body.to_body();
        Self { makeup, tag, position, rotation: rotation.unwrap_or_default() }
    }

    /// Checks all that needs no assets.
    pub fn check(&self) -> Result<(), FrameError> {
        limits::POSITION.check_each(self.position)?;
        if self.rotation.is_unit() {
            self.makeup.options.check()
        } else {
            Err(FrameError::ZeroRotation)
        }
    }

    pub fn pose(&self) -> FxPose {
        FxPose::new(self.position, self.rotation.to_fx())
    }

    /// The body, moved by a transform.
    pub fn moved_by(&self, transform: FxPose) -> Body {
        let turned = |turn: Rotation| {
            if turn == Rotation::IDENTITY {
                self.rotation
            } else {
                (turn * self.rotation).renormalize()
            }
        };
        Body {
            makeup: self.makeup.clone(),
            tag: self.tag,
            parent: None,
            position: transform.transform_point(self.position),
            rotation: Rotation::from_fx(transform.rotation).map(turned),
            velocity: FxVec3::ZERO,
            angular_velocity: FxVec3::ZERO,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct JointRecord {
    mounts: [Mount; 2],
    design: Design,
}

impl JointRecord {
    pub fn of(joint: &JointRef<'_>) -> Self {
        Self { mounts: joint.coupling.mounts, design: joint.coupling.design.clone() }
    }

    pub fn check(&self) -> Result<(), FrameError> {
        self.mounts.iter().try_for_each(Mount::check).and(self.design.check())
    }

    pub fn to_joint(&self) -> Joint {
        Joint { design: self.design.clone(), mounting: Mounting::Given(self.mounts.map(Some)) }
    }
}

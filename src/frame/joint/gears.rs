//! What ties a gear to its two joints: it lies where they do, follows their bodies, and goes with either.

use crate::frame::ids::{BodyId, JointId};
use crate::frame::model::{FrameError, JointData, JointKind, LocalFrame};
use crate::frame::state::Frame;

impl Frame {
    /// The frames of a gear's two joints in its two bodies, if those joints can be geared.
    pub(super) fn gear_frames(
        &self,
        bodies: [BodyId; 2],
        joints: [JointId; 2],
    ) -> Result<[LocalFrame; 2], FrameError> {
        if joints[0] == joints[1] {
            return Err(FrameError::GearWithoutJoints);
        }
        let local_frame = |joint: JointId, body: BodyId| {
            let data = self.joint_data(joint)?;
            let is_gearable = matches!(data.def.kind, JointKind::Hinge | JointKind::Slider);
            match data.bodies.iter().position(|&own| own == body) {
                Some(side) if is_gearable => Ok(data.local_frames[side]),
                _ => Err(FrameError::NotGearable { joint, body }),
            }
        };
        Ok([local_frame(joints[0], bodies[0])?, local_frame(joints[1], bodies[1])?])
    }

    /// Checks that a gear has two joints that suit it, and any other joint none.
    pub(super) fn check_gearing(&self, joint: &JointData) -> Result<(), FrameError> {
        match (joint.def.kind, joint.geared) {
            (JointKind::Gear, Some(joints)) => self.gear_frames(joint.bodies, joints).map(drop),
            (JointKind::Gear, None) => Err(FrameError::GearWithoutJoints),
            (kind, Some(_)) => Err(FrameError::NotAGear(kind)),
            (_, None) => Ok(()),
        }
    }
}

impl JointData {
    /// This gear after one of its joints has changed, unless it would then join a body to itself.
    pub(super) fn following(&self, old: &Self, new: &Self) -> Option<Self> {
        let own = usize::from(self.geared?[1] == old.id);
        let theirs = usize::from(old.bodies[1] == self.bodies[own]);
        let mut gear = self.clone();
        gear.bodies[own] = new.bodies[theirs];
        gear.local_frames[own] = new.local_frames[theirs];
        (gear.bodies[0] != gear.bodies[1]).then_some(gear)
    }
}

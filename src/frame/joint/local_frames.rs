//! From a joint's anchors and axes, as they were given, to its frame in each body.

use super::builder::Attachment;
use crate::frame::ids::BodyId;
use crate::frame::limits;
use crate::frame::model::{FrameError, LocalFrame};
use crate::frame::state::Frame;
use crate::math::precise::{Matrix, Real, Rotation, Vector, real};
use crate::math::{FxVec3, RangeError};

impl Frame {
    pub(super) fn local_frames_for(
        &self,
        bodies: [BodyId; 2],
        attachment: Attachment,
    ) -> Result<[LocalFrame; 2], FrameError> {
        let local_frames = match attachment {
            Attachment::Given([Some(first), Some(second)]) => [first, second],
            Attachment::Given(_) => return Err(FrameError::ZeroRotation),
            Attachment::Geared(joints) => self.gear_frames(bodies, joints)?,
            Attachment::AsPosed { anchors, axis, normal, is_local } => {
                let poses = bodies.map(|id| self.state.poses.value(id.slot()));
                let scales = bodies.map(|id| Real::from_fx(self.state.scales.value(id.slot()).0));
                let axes = axes_along(axis, normal)?;
                let axes = if is_local { poses[0].rotation * axes } else { axes };
                let in_world = |side: usize| -> Result<Vector, RangeError> {
                    let Some(anchor) = anchors.map(|anchors| anchors[side]) else {
                        let center = self
                            .identity(bodies[1])
                            .map(|second| self.collider_of(second).mass.center);
                        return Ok(poses[1].transform().apply(center.unwrap_or_default()));
                    };
                    (if is_local { limits::ANCHOR } else { limits::POSITION })
                        .check_each(anchor)?;
                    let anchor = Vector::from_fx(anchor);
                    Ok(if is_local {
                        poses[0].transform().apply(anchor * scales[0])
                    } else {
                        anchor
                    })
                };
                let local_frame = |side: usize| -> Result<LocalFrame, RangeError> {
                    let (pose, anchor) = (poses[side], in_world(side)?);
                    limits::ANCHOR
                        .check_each(anchor.to_fx_point() - pose.position.to_fx_point())?;
                    let anchor = pose.transform().unapply(anchor) / scales[side];
                    Ok(LocalFrame {
                        anchor,
                        rotation: (pose.rotation.inverse() * axes).renormalize(),
                    })
                };
                [local_frame(0)?, local_frame(1)?]
            }
        };
        local_frames.iter().try_for_each(LocalFrame::check)?;
        Ok(local_frames)
    }
}

/// The turn from the world's axes to those with this X, and with Y towards `normal`.
fn axes_along(axis: FxVec3, normal: Option<FxVec3>) -> Result<Rotation, FrameError> {
    let x = Vector::direction_of(axis).ok_or(FrameError::ZeroDirection)?;
    let y = match normal {
        None if x == Vector::X => Vector::Y,
        None => x.perpendicular(),
        Some(normal) => {
            let across =
                Vector::direction_of(normal).ok_or(FrameError::ZeroDirection)?.reject_from(x);
            let is_square = across.is_longer_than(real!(0.001));
            across.try_normalize().filter(|_| is_square).ok_or(FrameError::ParallelAxes)?
        }
    };
    Ok(Rotation::from_matrix(&Matrix::from_columns([x, y, x.cross(y)])))
}

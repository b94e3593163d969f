//! Hides the jump that a rollback causes.

use alloc::collections::BTreeMap;

use super::interpolation::pose_in;
use crate::frame::{BodyId, BodyKind, BodyRef, Frame, Placement};
use crate::math::{Fx, FxPose, FxQuat, FxVec3, div};

/// From where a body is to where it is drawn.
#[derive(Clone, Copy, Debug)]
struct Offset {
    placement: Placement,
    shift: FxVec3,
    turn: FxQuat,
    frames_left: u32,
}

/// Draws a corrected body where it seemed to be, and eases it to where it is over a few frames.
/// It belongs to the renderer, and is no part of the state.
#[derive(Clone, Debug)]
pub struct Smoother {
    frames: u32,
    max_distance: Fx,
    offsets: BTreeMap<BodyId, Offset>,
}

impl Smoother {
    /// Corrections fade over `frames` calls of [`advance`](Self::advance). Those beyond
    /// `max_distance` metres are not smoothed, since a long glide looks worse than a jump.
    pub fn new(frames: u32, max_distance: Fx) -> Self {
        Self { frames, max_distance, offsets: BTreeMap::new() }
    }

    /// Takes in a correction: two frames of the same tick, as it was predicted and as it is now.
    pub fn correct(&mut self, predicted: &Frame, corrected: &Frame) {
        for body in corrected.bodies().filter(|body| body.kind() != BodyKind::Static) {
            let pose = body.pose();
            let Some(wrong) = pose_in(predicted, &body).filter(|&wrong| wrong != pose) else {
                continue;
            };
            let drawn = self.apply(&body, wrong);
            let (shift, turn) =
                (drawn.position - pose.position, drawn.rotation * pose.rotation.inverse());
            if self.frames > 0 && shift.length() <= self.max_distance {
                self.offsets.insert(
                    body.id(),
                    Offset { placement: body.placement(), shift, turn, frames_left: self.frames },
                );
            } else {
                self.offsets.remove(&body.id());
            }
        }
    }

    /// Fades every correction by one frame. Call it once for each that is drawn.
    pub fn advance(&mut self) {
        self.offsets.retain(|_, offset| {
            let faded = div(Fx::ONE, offset.frames_left.into());
            offset.shift = offset.shift.lerp(FxVec3::ZERO, faded);
            offset.turn = offset.turn.slerp(FxQuat::IDENTITY, faded);
            offset.frames_left -= 1;
            offset.frames_left > 0
        });
    }

    /// Where to draw a body whose true pose is `pose`.
    pub fn apply(&self, body: &BodyRef<'_>, pose: FxPose) -> FxPose {
        match self.offsets.get(&body.id()).filter(|offset| offset.placement == body.placement()) {
            Some(offset) => FxPose::new(pose.position + offset.shift, offset.turn * pose.rotation),
            None => pose,
        }
    }
}

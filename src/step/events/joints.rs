//! The event of a joint that breaks.

use crate::frame::{Frame, JointEvent, PhysicsEvent};
use crate::step::solver::JointResult;

pub(super) fn broke(frame: &Frame, result: &JointResult) -> Option<PhysicsEvent> {
    let joint = frame.joint(result.id).ok()?;
    let bodies = joint.bodies();
    Some(PhysicsEvent::JointBroke(JointEvent {
        joint: result.id,
        tag: joint.tag(),
        bodies,
        tags: bodies.map(|id| frame.body(id).map(|body| body.tag()).unwrap_or_default()),
        point: joint.frames()[1].position,
        force: result.reaction.force,
        torque: result.reaction.torque,
    }))
}

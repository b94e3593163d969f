//! Static bodies under a moving parent.

use crate::frame::{BodyKind, Frame};
use crate::step::bodies::StepBodies;
use crate::step::pairs::keep_in_bounds;

/// Puts what lies under a body of one kind exactly where that has taken it. For the solver, each was a
/// body with a velocity of its own.
pub fn carry_descendants(frame: &mut Frame, bodies: &StepBodies, kind: BodyKind) {
    if frame.derived.carriers.is_empty() {
        return;
    }
    for index in bodies.indices() {
        if !(bodies.flags(index).is_awake && bodies[index].identity.kind == kind) {
            continue;
        }
        for (identity, link) in frame.descendants(bodies[index].slot()) {
            let slot = identity.id.slot();
            let pose = frame.pose_under(&link, frame.state.poses.value(slot).placement);
            frame.state.poses.set(slot, pose);
            keep_in_bounds(frame, &identity, &pose);
            frame.carry_along(identity);
        }
    }
}

//! Brings the joints of awake bodies into the step, and writes back what it has made of them.

use alloc::vec::Vec;

use super::actors::Cast;
use super::clock::Clock;
use super::solver::{Report, Solver};
use crate::frame::JointReaction;
use crate::frame::{BodyId, Frame, JointEvent, JointKind, PhysicsEvent};

/// Lists the joints that act in this tick, in order of creation.
pub(super) fn gather(frame: &Frame, cast: &mut Cast) {
    cast.joints.clear();
    if frame.state.joints.is_empty() {
        return;
    }
    let is_dynamic = |id: BodyId| frame.derived.masses.contains(id.slot());
    for actor in cast.ids() {
        let role = cast.role(actor);
        for coupling in frame.joints_of(role.id.slot()).filter(|_| role.is_awake && role.is_dynamic)
        {
            let [first, second] = coupling.bodies;
            // Joined bodies sleep and wake together, and the first that is dynamic speaks for both.
            let is_mine = role.id == first || !is_dynamic(first);
            if is_mine
                && frame.can_act(coupling)
                && !frame.state.sleeps.contains(second.slot())
                && let (Some(first), Some(second)) =
                    (cast.find_or_add(frame, first), cast.find_or_add(frame, second))
            {
                cast.joints.push((coupling.id, [first, second]));
                for actor in [first, second] {
                    cast.roles[actor.index()].has_ball_joint |=
                        coupling.def.kind == JointKind::Ball;
                }
            }
        }
    }
    cast.joints.sort_unstable_by_key(|joint| joint.0);
}

/// Stores forces and warm starts, and removes the joints that broke.
pub(super) fn record(
    frame: &mut Frame,
    clock: &Clock,
    solver: &Solver,
    events: &mut Vec<PhysicsEvent>,
) {
    let mut broken = Vec::new();
    for Report { id, reading, effort, is_broken } in solver.reports(clock) {
        frame.state.reactions.store(id.slot(), reading);
        frame.caches.joint_impulses.set(id.slot(), effort);
        broken.extend(is_broken.then_some((id, reading)));
    }
    broken.sort_unstable_by_key(|joint| joint.0);
    for (id, JointReaction { force, torque, .. }) in broken {
        let Ok(joint) = frame.joint(id) else { continue };
        let (bodies, point) = (joint.bodies(), joint.frames()[1].position);
        let tags = bodies.map(|body| frame.body(body).map(|body| body.tag()).unwrap_or_default());
        events.push(PhysicsEvent::JointBroke(JointEvent {
            joint: id,
            tag: joint.tag(),
            bodies,
            tags,
            point,
            force,
            torque,
        }));
        frame.unjoin(id);
    }
}

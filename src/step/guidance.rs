//! Bodies that go where they are told: kinematic ones with a target, and those under a moving parent.

use alloc::vec::Vec;

use super::actors::Cast;
use super::integrate::keep_in_bounds;
use super::restraints::{self, Planarity};
use crate::frame::Pose;
use crate::frame::{BodyKind, Frame, Slot};
use crate::math::precise::{Real, real};

/// A body that ends this near its target, in metres and radians, missed it by rounding alone.
const ARRIVAL: Real = real!(0.00001);

/// Gives kinematic bodies the velocities that their targets call for, and wakes those that have
/// been put outside their plane.
pub(super) fn steer(frame: &mut Frame, passes_left: u32) {
    for slot in frame.state.targets.clone().slots() {
        let id = frame.state.identities.get(slot).map(|identity| identity.id);
        if let Some(mut body) =
            id.and_then(|id| frame.body_mut(id).ok()).filter(|body| body.is_enabled())
        {
            body.head_for_target(passes_left);
        }
    }
    if frame.state.confinements.is_empty() {
        return;
    }
    let is_stranded = |&slot: &Slot| {
        frame
            .state
            .identities
            .get(slot)
            .is_some_and(|identity| identity.kind == BodyKind::Kinematic)
            && frame.caches.bounds.contains(slot)
            && !frame.state.motions.contains(slot)
            && restraints::confine(frame, slot, &frame.state.poses.value(slot)).1
                == Planarity::Returning
    };
    for slot in frame.caches.disturbed.slots().filter(is_stranded).collect::<Vec<_>>() {
        frame.set_awake(slot, true);
    }
}

/// Puts a body that has all but reached its target exactly there.
#[inline]
pub(super) fn arrive(frame: &Frame, slot: Slot, pose: &mut Pose) {
    if let Some(target) = frame.state.targets.get(slot)
        && target.position.half_way_from(pose.position).is_within(ARRIVAL)
        && (target.rotation * pose.rotation.inverse()).axis.is_within(ARRIVAL)
    {
        (pose.position, pose.rotation) = (target.position, target.rotation);
    }
}

/// Puts what lies under a kinematic body exactly where that has taken it. For the solver, each was a
/// body with a velocity of its own.
pub(super) fn carry_descendants(frame: &mut Frame, cast: &Cast) {
    if frame.derived.carriers.is_empty() {
        return;
    }
    for id in cast
        .ids()
        .filter(|&id| cast.role(id).is_awake && cast[id].identity.kind == BodyKind::Kinematic)
    {
        for (identity, link) in frame.descendants(cast.role(id).id.slot()) {
            let slot = identity.id.slot();
            let pose = frame.pose_under(&link, frame.state.poses.value(slot).placement);
            frame.state.poses.set(slot, pose);
            keep_in_bounds(frame, &identity, &pose);
            frame.carry_along(identity);
        }
    }
}

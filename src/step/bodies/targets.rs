//! Kinematic bodies that go where they are told.

use alloc::vec::Vec;

use super::body::Planarity;
use super::options::locks_and_planarity;
use crate::frame::{BodyKind, Frame, Pose, Slot};
use crate::step::tuning::TARGET_TOLERANCE;

/// Gives kinematic bodies the velocities that their targets call for, and wakes those that have
/// been put outside their plane.
pub fn steer(frame: &mut Frame, passes_left: u32) {
    for slot in frame.state.targets.clone().slots() {
        if let Some(&identity) = frame.state.identities.get(slot)
            && let Ok(mut body) = frame.body_mut(identity.id)
            && body.is_enabled()
        {
            body.head_for_target(passes_left);
        }
    }
    if frame.state.confinements.is_empty() {
        return;
    }
    let disturbed = frame.caches.disturbed.slots();
    let stranded: Vec<_> = disturbed.filter(|&slot| stands_off_its_plane(frame, slot)).collect();
    for slot in stranded {
        frame.set_awake(slot, true);
    }
}

fn stands_off_its_plane(frame: &Frame, slot: Slot) -> bool {
    let identity = frame.state.identities.get(slot);
    let is_kinematic = identity.is_some_and(|identity| identity.kind == BodyKind::Kinematic);
    let stands = frame.caches.bounds.contains(slot) && !frame.state.motions.contains(slot);
    let (_, planarity) = locks_and_planarity(frame, slot, &frame.state.poses.value(slot));
    is_kinematic && stands && planarity == Planarity::Returning
}

/// Puts a body that has all but reached its target exactly there.
#[inline]
pub fn snap_to_target(frame: &Frame, slot: Slot, pose: &mut Pose) {
    if let Some(target) = frame.state.targets.get(slot)
        && target.position.half_way_from(pose.position).is_within(TARGET_TOLERANCE)
        && (target.rotation * pose.rotation.inverse()).axis.is_within(TARGET_TOLERANCE)
    {
        pose.position = target.position;
        pose.rotation = target.rotation;
    }
}

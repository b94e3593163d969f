//! Joins the results of two runs of one step.

use super::ids::Slot;
use super::state::Frame;

impl Frame {
    /// Takes from another frame all that a step writes for each body and each joint, but for some of them.
    /// Pages and nodes without any of those are shared from then on, with their hashes.
    pub(crate) fn adopt_results(&mut self, other: &Self, bodies: &[Slot], joints: &[Slot]) {
        let mut worlds = other.worlds.clone();
        for &slot in bodies {
            worlds.refile(other.tree_entry(slot), self.tree_entry(slot));
        }
        self.worlds = worlds;

        let Self { state, caches, derived, .. } = self;
        state.poses.adopt_except(&other.state.poses, bodies);
        state.motions.adopt_except(&other.state.motions, bodies);
        state.sleeps.adopt_except(&other.state.sleeps, bodies);
        state.reactions.adopt_except(&other.state.reactions, joints);
        caches.disturbed.adopt_except(&other.caches.disturbed, bodies);
        caches.drifts.adopt_except(&other.caches.drifts, bodies);
        caches.bounds.adopt_except(&other.caches.bounds, bodies);
        caches.efforts.adopt_except(&other.caches.efforts, bodies);
        caches.resting.adopt_except(&other.caches.resting, bodies);
        caches.joint_impulses.adopt_except(&other.caches.joint_impulses, joints);
        derived.woken_from.adopt_except(&other.derived.woken_from, bodies);
    }
}

//! Removing a body, with all that refers to it.

use super::ids::BodyId;
use super::model::{FrameError, Options};
use super::state::Frame;

impl Frame {
    /// Removes a body with its joints, and wakes what rested on it. The next step reports the end of its contacts.
    ///
    /// Bodies that have it as their parent are detached, and stay where they are with what lies
    /// under them.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn remove(&mut self, id: BodyId) -> Result<(), FrameError> {
        let (identity, slot) = (*self.identity(id)?, id.slot());
        for joint in self.derived.joints.members(slot).to_vec().into_iter().rev() {
            self.unjoin(joint);
        }
        self.leave_sensors(id);
        self.release_attached(id);
        self.set_link(id, None);
        self.withdraw(&identity);
        self.derived.remove(slot);
        self.caches.efforts.remove(slot);
        let state = &mut self.state;
        state.identities.remove(slot);
        state.shapes.remove(slot);
        state.surfaces.remove(slot);
        state.set_options(slot, &Options::default());
        state.ignored.remove_pairs(id);
        state.parting.remove_pairs(id);
        state.disabled.remove(slot);
        state.targets.remove(slot);
        state.loads.remove(slot);
        state.poses.remove(slot);
        Ok(())
    }
}

//! From a handle to the body, the collider or the joint that it names.

use super::frame::Frame;
use crate::assets::{AssetIndex, MaterialId};
use crate::frame::ids::{BodyId, JointId, Slot};
use crate::frame::model::{FrameError, Identity, JointData, PairContacts};
use crate::frame::storage::Shared;
use crate::geometry::Collider;
use crate::math::precise::{Transform, Vector};

/// Where a body's collider is found. It holds until the body is edited.
#[derive(Clone, Copy)]
pub(crate) enum ColliderPlace {
    Asset(AssetIndex),
    Fitted(Slot),
}

impl Frame {
    /// Whether a handle is that of a body in this frame.
    pub fn contains(&self, id: BodyId) -> bool {
        self.identity(id).is_ok()
    }

    #[inline]
    pub(crate) fn identity(&self, id: BodyId) -> Result<&Identity, FrameError> {
        let identity = self.state.identities.get(id.slot());
        identity.filter(|identity| identity.id == id).ok_or(FrameError::StaleBody(id))
    }

    #[inline]
    pub(crate) fn collider_place(&self, identity: &Identity) -> ColliderPlace {
        let slot = identity.id.slot();
        let asset = identity.collider.filter(|_| !self.derived.fitted.contains(slot));
        asset
            .and_then(|id| self.assets.collider_index(id).ok())
            .map_or(ColliderPlace::Fitted(slot), ColliderPlace::Asset)
    }

    #[inline]
    pub(crate) fn collider_at(&self, place: ColliderPlace) -> &Collider {
        static NO_COLLIDER: Collider = Collider::EMPTY;
        match place {
            ColliderPlace::Asset(index) => self.assets.collider_at(index),
            ColliderPlace::Fitted(slot) => {
                self.derived.fitted.get(slot).map_or(&NO_COLLIDER, |fitted| fitted)
            }
        }
    }

    #[inline]
    pub(crate) fn collider_of(&self, identity: &Identity) -> &Collider {
        self.collider_at(self.collider_place(identity))
    }

    /// A body's collider, and where that lies as seen from a point.
    #[inline]
    pub(crate) fn placed_near(&self, identity: &Identity, point: Vector) -> (&Collider, Transform) {
        let collider = self.collider_of(identity);
        (collider, collider.anchored(self.state.poses.value(identity.id.slot()).transform(), point))
    }

    pub(in crate::frame) fn check_material(
        &self,
        material: Option<MaterialId>,
    ) -> Result<(), FrameError> {
        material.map(|id| self.assets.material(id)).transpose()?;
        Ok(())
    }

    /// The pair of two bodies, awake or at rest.
    pub(crate) fn find_pair(&self, [a, b]: [BodyId; 2]) -> Option<PairContacts<'_>> {
        self.caches.contacts.find(a, b).or_else(|| {
            let island_of = |slot: Slot| match self.state.sleeps.get(slot) {
                Some(sleep) => Some(sleep.island),
                None => self.derived.woken_from.get(slot).copied(),
            };
            let mut islands = [a.slot(), b.slot()].into_iter().filter_map(island_of);
            islands.find_map(|island| self.caches.resting.get(island)?.find(a, b))
        })
    }

    #[inline]
    pub(crate) fn joint_data(&self, id: JointId) -> Result<&Shared<JointData>, FrameError> {
        self.state
            .joints
            .get(id.slot())
            .filter(|joint| joint.id == id)
            .ok_or(FrameError::StaleJoint(id))
    }

    /// A body's joints, in order of creation.
    #[inline]
    pub(crate) fn joints_of(&self, body: Slot) -> impl Iterator<Item = &Shared<JointData>> {
        self.derived.joints.members(body).iter().filter_map(|id| self.state.joints.get(id.slot()))
    }

    /// Whether two joined bodies are both enabled, and in one world.
    #[inline]
    pub(crate) fn can_act(&self, joint: &JointData) -> bool {
        let [a, b] = joint.bodies.map(BodyId::slot);
        let world = |slot: Slot| self.state.filters.value(slot).world;
        !self.state.disabled.contains(a) && !self.state.disabled.contains(b) && world(a) == world(b)
    }
}

//! Adding and removing bodies.

use super::components::{Identity, ParentLink, Pose};
use super::options::Options;
use super::{Body, BodyId, BodyKind, BodyView, Frame, FrameError, Placement, limits};
use crate::math::FxVec3;
use crate::math::precise::{Real, Vector};

impl Frame {
    /// Adds a body.
    ///
    /// # Errors
    /// An asset or the parent is unknown, a value is out of range, a rotation or a direction is
    /// zero, the body has a property, a collider or a parent that its kind cannot have, or the frame
    /// is full.
    pub fn spawn(&mut self, body: Body) -> Result<BodyId, FrameError> {
        let Body { mut makeup, tag, parent, position, rotation, velocity, angular_velocity } = body;
        let kind = makeup.kind;
        makeup.options.check()?;
        self.check_child_materials(&makeup.collider)?;
        limits::POSITION.check_each(position)?;
        let rotation = rotation.ok_or(FrameError::ZeroRotation)?;
        let mut pose =
            Pose { position: Vector::from_fx(position), rotation, placement: Placement::default() };
        let scale = Real::from_fx(makeup.options.scale.0);
        let link =
            parent.map(|parent| ParentLink { parent, position: pose.position, rotation, scale });
        if let Some(link) = &link {
            makeup.options.scale.0 = self.check_link(kind, link)?;
            pose = self.pose_under(link, pose.placement);
        }
        let link = link.filter(|_| kind == BodyKind::Static);
        let fit =
            self.fit(&makeup, link.is_some_and(|link| self.carrier_under(link.parent).is_some()))?;
        if kind == BodyKind::Static && [velocity, angular_velocity] != [FxVec3::ZERO; 2] {
            return Err(FrameError::WrongKind { kind, property: "velocity" });
        }
        let slot = self.state.identities.first_vacancy().ok_or(FrameError::Full)?;
        let id = BodyId::new(self.state.counters.spawned + 1, slot).ok_or(FrameError::Full)?;

        self.state.counters.spawned += 1;
        pose.placement = pose.placement.next(self.tick(), tag, pose.position.to_fx_point());
        self.state.poses.set(slot, pose);
        self.set_link(id, link);
        let identity =
            self.install(Identity { id, kind, tag, collider: None, material: None }, &makeup, fit);
        self.carry_along(identity);
        let mut view = BodyView::new(self, identity);
        view.set_velocity(velocity);
        view.set_angular_velocity(angular_velocity);
        Ok(id)
    }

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

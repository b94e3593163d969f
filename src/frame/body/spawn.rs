//! Adding a body.

use super::builder::Body;
use super::view::BodyView;
use crate::frame::ids::{BodyId, Placement};
use crate::frame::limits;
use crate::frame::model::{BodyKind, FrameError, Identity, ParentLink, Pose};
use crate::frame::state::Frame;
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
        let Body { mut def, tag, parent, position, rotation, velocity, angular_velocity } = body;
        let kind = def.kind;
        def.options.check()?;
        self.check_child_materials(&def.collider)?;
        limits::POSITION.check_each(position)?;
        let rotation = rotation.ok_or(FrameError::ZeroRotation)?;
        let mut pose =
            Pose { position: Vector::from_fx(position), rotation, placement: Placement::default() };
        let scale = Real::from_fx(def.options.scale.0);
        let link =
            parent.map(|parent| ParentLink { parent, position: pose.position, rotation, scale });
        if let Some(link) = &link {
            def.options.scale.0 = self.check_link(link)?;
            pose = self.pose_under(link, pose.placement);
        }
        let link = link.filter(|_| kind == BodyKind::Static);
        let fit = self.fit(&def, self.carrier_kind(link.as_ref()))?;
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
            self.install(Identity { id, kind, tag, collider: None, material: None }, &def, fit);
        self.carry_along(identity);
        let mut view = BodyView::new(self, identity);
        view.set_velocity(velocity);
        view.set_angular_velocity(angular_velocity);
        Ok(id)
    }
}

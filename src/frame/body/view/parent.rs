//! A body's place under its parent.

use core::ops::Deref;

use super::pose::overwrite_pose;
use super::{BodyMut, BodyView};
use crate::frame::ids::BodyId;
use crate::frame::limits;
use crate::frame::model::{BodyKind, FrameError, ParentLink};
use crate::frame::state::Frame;
use crate::math::precise::Real;
use crate::math::{Fx, FxPose};

impl<F: Deref<Target = Frame>> BodyView<F> {
    fn link(&self) -> Option<ParentLink> {
        self.frame.state.links.get(self.slot()).copied()
    }

    /// The body that this one lies under. Only a static body has one.
    pub fn parent(&self) -> Option<BodyId> {
        self.link().map(|link| link.parent)
    }

    /// The bodies that have this one as their parent, in order of creation.
    pub fn attached(&self) -> &[BodyId] {
        self.frame.derived.attached.members(self.slot())
    }

    /// The pose in the parent's axes and before its scale, or without a parent in the world.
    pub fn local_pose(&self) -> FxPose {
        self.link().map_or_else(
            || self.pose(),
            |link| FxPose::new(link.position.to_fx_point(), link.rotation.to_fx()),
        )
    }

    /// The scale before the parent's.
    pub fn local_scale(&self) -> Fx {
        self.link().map_or_else(|| self.scale(), |link| link.scale.to_fx())
    }
}

impl BodyMut<'_> {
    /// Puts a static body under a parent, or with `None` detaches it. It stays where it is in the
    /// world, at the size that it has.
    ///
    /// # Errors
    /// The body is not static, the parent is stale or over 1e6 m away, the parents would form a cycle,
    /// a body that is no sensor would lie under a dynamic one, or a body that a parent would move is too
    /// large or too small for that.
    pub fn set_parent(&mut self, parent: impl Into<Option<BodyId>>) -> Result<(), FrameError> {
        let parent = parent.into();
        if parent == self.parent() {
            return Ok(());
        }
        if self.kind() != BodyKind::Static {
            return Err(FrameError::WrongKind { kind: self.kind(), property: "parent" });
        }
        let link = parent
            .map(|parent| self.frame.link_for(parent, &self.stored_pose(), self.scale()))
            .transpose()?;
        self.relink(link, self.scale())?;
        self.frame.carry_along(self.identity);
        Ok(())
    }

    /// Sets [`local_pose`](Self::local_pose), which teleports the body and all that lies under it.
    ///
    /// # Errors
    /// As for [`set_pose`](Self::set_pose).
    pub fn set_local_pose(&mut self, pose: FxPose) -> Result<(), FrameError> {
        let Some(old) = self.link() else { return self.set_pose(pose) };
        let (position, rotation) = overwrite_pose(old.position, old.rotation, pose)?;
        let link = ParentLink { position, rotation, ..old };
        if link != old {
            self.frame.check_link(&link)?;
            self.frame.set_link(self.identity.id, Some(link));
            self.move_with_descendants(self.frame.pose_under(&link, self.placement()));
        }
        Ok(())
    }

    /// Sets [`local_scale`](Self::local_scale).
    ///
    /// # Errors
    /// As for [`set_scale`](Self::set_scale).
    pub fn set_local_scale(&mut self, scale: Fx) -> Result<(), FrameError> {
        let Some(old) = self.link() else { return self.set_scale(scale) };
        if scale != self.local_scale() {
            limits::SCALE.check(scale)?;
            let link = ParentLink { scale: Real::from_fx(scale), ..old };
            self.relink(Some(link), self.frame.check_link(&link)?)?;
            self.frame.teleport_descendants(self.identity.id.slot());
        }
        Ok(())
    }

    /// Takes the present pose and scale as local to a parent, as if the body had been spawned under it.
    #[cfg(feature = "scene")]
    pub(crate) fn settle_under(&mut self, parent: BodyId) -> Result<(), FrameError> {
        let pose = self.stored_pose();
        let link = ParentLink {
            parent,
            position: pose.position,
            rotation: pose.rotation,
            scale: Real::from_fx(self.scale()),
        };
        let scale = self.frame.check_link(&link)?;
        self.relink(Some(link).filter(|_| self.kind() == BodyKind::Static), scale)?;
        self.move_with_descendants(self.frame.pose_under(&link, pose.placement));
        Ok(())
    }

    /// Gives the body a link, and the scale in the world that goes with it.
    fn relink(&mut self, link: Option<ParentLink>, scale: Fx) -> Result<(), FrameError> {
        let (identity, frame) = (self.identity, &*self.frame);
        let above = |id: &BodyId| frame.state.links.get(id.slot()).map(|link| link.parent);
        let parent = link.map(|link| link.parent);
        // Only a body with others under it can be among its parent's ancestors.
        let ancestors = if self.attached().is_empty() { 1 } else { usize::MAX };
        if core::iter::successors(parent, above).take(ancestors).any(|id| id == identity.id) {
            return Err(FrameError::ParentCycle);
        }
        let mut def = self.def();
        let is_resized = scale != core::mem::replace(&mut def.options.scale.0, scale);
        let fit = frame.fit(&def, frame.carrier_kind(link.as_ref()))?;
        self.frame.with_descendants(identity.id.slot(), |frame| {
            frame.set_link(identity.id, link);
            if is_resized {
                frame.remake(identity, &def, fit);
            }
        })
    }
}

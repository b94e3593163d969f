//! Reading and editing one body. Each file here holds one family of properties.

mod collider;
mod forces;
mod mass;
mod options;
mod parent;
mod pose;

use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

use super::builder::Body;
use crate::assets::MaterialId;
use crate::frame::ids::{BodyId, Slot, UserTag};
use crate::frame::model::{
    BodyDef, BodyKind, EventBody, FrameError, Identity, Motion, Options, Pose,
};
use crate::frame::state::Frame;
use crate::geometry::Collider;
use crate::math::FxVec3;
use crate::math::precise::{Real, Vector};

/// A body in a borrowed frame. Use it as [`BodyRef`] or [`BodyMut`].
///
/// Setting a property to the value that it shows changes nothing: it neither wakes the body nor
/// loses the guard bits that the engine keeps beside that value. An edit that fails changes nothing.
#[derive(Clone, Copy)]
pub struct BodyView<F> {
    frame: F,
    identity: Identity,
}

/// A body that can be read, from [`Frame::body`].
pub type BodyRef<'a> = BodyView<&'a Frame>;
/// A body that can be read and edited, from [`Frame::body_mut`].
pub type BodyMut<'a> = BodyView<&'a mut Frame>;

impl Frame {
    /// Every body, in order of creation.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        let mut identities: Vec<_> =
            self.state.identities.iter().map(|(_, identity)| identity).collect();
        identities.sort_by_key(|identity| identity.id);
        identities.into_iter().map(move |&identity| BodyView::new(self, identity))
    }

    /// Reads a body.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>, FrameError> {
        Ok(BodyView::new(self, *self.identity(id)?))
    }

    /// Reads and edits a body. Borrowing it changes nothing, and does not wake it.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>, FrameError> {
        let identity = *self.identity(id)?;
        Ok(BodyView::new(self, identity))
    }
}

/// `stored`, with those components replaced in which `wanted` differs from what is `shown`.
fn overwrite(stored: Vector, shown: FxVec3, wanted: FxVec3) -> Vector {
    let (shown, wanted) = (shown.to_array(), wanted.to_array());
    Vector::from_fn(|i| if wanted[i] == shown[i] { stored[i] } else { Real::from_fx(wanted[i]) })
}

impl<F: Deref<Target = Frame>> BodyView<F> {
    pub(in crate::frame) fn new(frame: F, identity: Identity) -> Self {
        Self { frame, identity }
    }

    /// The handle.
    pub fn id(&self) -> BodyId {
        self.identity.id
    }

    /// What moves the body.
    pub fn kind(&self) -> BodyKind {
        self.identity.kind
    }

    /// The game's own number for the body.
    pub fn tag(&self) -> UserTag {
        self.identity.tag
    }

    /// The body's own material, if it has one.
    pub fn material(&self) -> Option<MaterialId> {
        self.identity.material
    }

    /// Whether the body takes part in the simulation.
    pub fn is_enabled(&self) -> bool {
        !self.frame.state.disabled.contains(self.slot())
    }

    /// Whether the body sleeps. Only dynamic bodies do.
    pub fn is_asleep(&self) -> bool {
        self.frame.state.sleeps.contains(self.slot())
    }

    /// The description of a body that is just like this one, where it is now and with its velocities.
    /// It has no parent, and none of this one's joints, ignored pairs, target or forces.
    pub fn to_body(&self) -> Body {
        let is_static = self.kind() == BodyKind::Static;
        Body {
            def: self.def(),
            tag: self.tag(),
            parent: None,
            position: self.position(),
            rotation: Some(self.stored_pose().rotation),
            velocity: if is_static { FxVec3::ZERO } else { self.velocity() },
            angular_velocity: if is_static { FxVec3::ZERO } else { self.angular_velocity() },
        }
    }

    fn slot(&self) -> Slot {
        self.identity.id.slot()
    }

    pub(in crate::frame) fn shape(&self) -> &Collider {
        self.frame.collider_of(&self.identity)
    }

    fn stored_pose(&self) -> Pose {
        self.frame.state.poses.value(self.slot())
    }

    pub(in crate::frame) fn center(&self) -> Vector {
        let pose = self.stored_pose();
        pose.position + pose.rotation.rotate(self.shape().mass.center)
    }

    pub(in crate::frame) fn motion(&self) -> Motion {
        let (state, slot) = (&self.frame.state, self.slot());
        state.disabled.get(slot).map_or_else(
            || state.motions.value(slot),
            |kept| Motion {
                velocity: kept.velocity,
                angular_velocity: kept.angular_velocity,
                ..Motion::default()
            },
        )
    }

    pub(in crate::frame) fn def(&self) -> BodyDef {
        let options = self.frame.state.options(self.slot());
        BodyDef {
            kind: self.kind(),
            collider: self.collider(),
            material: self.material(),
            is_enabled: self.is_enabled(),
            options,
        }
    }

    pub(crate) fn event_body(&self) -> EventBody {
        EventBody {
            id: self.id(),
            kind: self.kind(),
            tag: self.tag(),
            custom_tags: self.custom_tags(),
            center: self.center(),
        }
    }
}

impl BodyMut<'_> {
    /// Sets the game's own number for the body.
    pub fn set_tag(&mut self, tag: impl Into<UserTag>) {
        self.identity.tag = tag.into();
        self.frame.state.identities.set(self.identity.id.slot(), self.identity);
    }

    /// Switches the material. `None` is the default of the settings.
    ///
    /// # Errors
    /// The material is not in the database.
    pub fn set_material(
        &mut self,
        material: impl Into<Option<MaterialId>>,
    ) -> Result<(), FrameError> {
        self.revise(|def| def.material = material.into())
    }

    /// Changes what moves the body. It keeps its velocities unless it becomes static, and leaves
    /// its parent unless it stays so.
    ///
    /// # Errors
    /// The collider or the mass does not suit the new kind, a parent would become dynamic, or a body
    /// under a new kinematic one is too large or too small to move.
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<(), FrameError> {
        self.revise(|def| def.kind = kind)
    }

    /// Takes the body out of the simulation, or puts it back with the velocities that it had. A
    /// disabled body can be read and edited, and ignores forces. Bodies under it stay enabled.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.revise_freely(|def| def.is_enabled = is_enabled);
    }

    /// Wakes the body, and the island in which it sleeps.
    pub fn wake(&mut self) {
        self.frame.wake_island(self.identity.id.slot(), drop);
    }

    /// Changes what the body is. That wakes it and all that it touches.
    fn revise(&mut self, edit: impl FnOnce(&mut BodyDef)) -> Result<(), FrameError> {
        let (identity, old) = (self.identity, self.def());
        let mut new = old.clone();
        edit(&mut new);
        if new == old {
            return Ok(());
        }
        let mut link = self
            .frame
            .state
            .links
            .get(self.slot())
            .copied()
            .filter(|_| new.kind == BodyKind::Static);
        let fit = self.frame.fit(&new, self.frame.carrier_kind(link.as_ref()))?;
        let is_resized = new.options.scale != old.options.scale;
        if let Some(link) = link.as_mut().filter(|_| is_resized) {
            link.scale = self.frame.local_scale(link.parent, new.options.scale.0);
        }
        self.frame.with_descendants(identity.id.slot(), |frame| {
            frame.set_link(identity.id, link);
            frame.remake(identity, &new, fit);
        })?;
        if is_resized {
            self.frame.teleport_descendants(identity.id.slot());
        }
        self.identity = *self.frame.identity(identity.id)?;
        Ok(())
    }

    /// [`revise`](Self::revise), for what any body may have.
    fn revise_freely(&mut self, edit: impl FnOnce(&mut BodyDef)) {
        let result = self.revise(edit);
        debug_assert_eq!(result, Ok(()));
    }

    /// Changes options that leave a sleeper as it is.
    fn adjust(&mut self, edit: impl FnOnce(&mut Options)) -> Result<(), FrameError> {
        let (slot, mut options) = (self.slot(), self.frame.state.options(self.slot()));
        edit(&mut options);
        options.check()?;
        self.frame.state.set_options(slot, &options);
        Ok(())
    }
}

impl<F: Deref<Target = Frame>> fmt::Debug for BodyView<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Body")
            .field("id", &self.id())
            .field("kind", &self.kind())
            .field("pose", &self.pose())
            .field("velocity", &self.velocity())
            .field("angular_velocity", &self.angular_velocity())
            .finish_non_exhaustive()
    }
}

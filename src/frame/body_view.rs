//! Reading a body.

use core::fmt;
use core::ops::Deref;

use super::components::{Damping, Identity, Motion, Pose};
use super::{BodyId, BodyKind, Frame, Placement, Slot, UserTag};
use crate::assets::{ColliderId, MaterialId};
use crate::geometry::Collider;
use crate::math::precise::Vector;
use crate::math::{Fx, FxAabb, FxPose, FxQuat, FxVec3};

/// A body in a borrowed frame. Use it as [`BodyRef`] or [`BodyMut`].
///
/// Setting a property to the value that it shows changes nothing: it neither wakes the body nor
/// loses the guard bits that the engine keeps beside that value.
#[derive(Clone, Copy)]
pub struct BodyView<F> {
    pub(super) frame: F,
    pub(super) identity: Identity,
}

/// A body that can be read, from [`Frame::body`].
pub type BodyRef<'a> = BodyView<&'a Frame>;
/// A body that can be read and edited, from [`Frame::body_mut`].
pub type BodyMut<'a> = BodyView<&'a mut Frame>;

impl<F: Deref<Target = Frame>> BodyView<F> {
    pub(super) fn new(frame: F, identity: Identity) -> Self {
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

    /// The collider.
    pub fn collider(&self) -> ColliderId {
        self.identity.collider
    }

    /// The body's own material, if it has one.
    pub fn material(&self) -> Option<MaterialId> {
        self.identity.material
    }

    /// Where the body's origin lies.
    pub fn position(&self) -> FxVec3 {
        self.stored_pose().position.to_fx_point()
    }

    /// The orientation.
    pub fn rotation(&self) -> FxQuat {
        self.stored_pose().rotation.to_fx()
    }

    /// Position and orientation.
    pub fn pose(&self) -> FxPose {
        FxPose::new(self.position(), self.rotation())
    }

    /// Changes whenever the body is teleported.
    pub fn placement(&self) -> Placement {
        self.stored_pose().placement
    }

    /// Where the centre of mass lies, in world space. For a mesh that is its origin.
    pub fn center_of_mass(&self) -> FxVec3 {
        self.center().to_fx_point()
    }

    /// A box around the collider, in world space.
    pub fn aabb(&self) -> FxAabb {
        self.shape().bounds(&self.stored_pose().transform()).to_fx()
    }

    /// The velocity of the centre of mass, in m/s.
    pub fn velocity(&self) -> FxVec3 {
        self.motion().velocity.to_fx()
    }

    /// The angular velocity, in rad/s about world axes.
    pub fn angular_velocity(&self) -> FxVec3 {
        self.motion().angular_velocity.to_fx()
    }

    /// The mass in kilograms, if the body is dynamic.
    pub fn mass(&self) -> Option<Fx> {
        self.frame.state.masses.get(self.slot()).map(|mass| mass.kilograms.to_fx())
    }

    /// The density in kg/m³, if the mass follows from one.
    pub fn density(&self) -> Option<Fx> {
        self.frame.state.masses.get(self.slot())?.density
    }

    /// The radii of gyration in metres, and the turn from their principal axes to the body's, if
    /// the body is dynamic. The moment of inertia about each axis is `mass × radius²`.
    pub fn gyration(&self) -> Option<(FxVec3, FxQuat)> {
        let mass = &self.shape().mass;
        (self.kind() == BodyKind::Dynamic).then(|| (mass.radii.to_fx(), mass.axes.to_fx()))
    }

    /// See [`Body::linear_damping`](super::Body::linear_damping).
    pub fn linear_damping(&self) -> Fx {
        self.damping().linear
    }

    /// See [`Body::angular_damping`](super::Body::angular_damping).
    pub fn angular_damping(&self) -> Fx {
        self.damping().angular
    }

    /// Whether the body sleeps. Only dynamic bodies do.
    pub fn is_asleep(&self) -> bool {
        self.frame.state.sleeps.contains(self.slot())
    }

    pub(super) fn slot(&self) -> Slot {
        self.identity.id.slot()
    }

    pub(super) fn shape(&self) -> &Collider {
        let collider = self.frame.assets.collider(self.identity.collider);
        collider.expect("a frame holds only colliders that its assets have")
    }

    pub(super) fn stored_pose(&self) -> Pose {
        self.frame.state.poses.get(self.slot()).copied().unwrap_or_default()
    }

    pub(super) fn center(&self) -> Vector {
        let pose = self.stored_pose();
        pose.position + pose.rotation.rotate(self.shape().mass.center)
    }

    pub(super) fn motion(&self) -> Motion {
        self.frame.state.motions.get(self.slot()).copied().unwrap_or_default()
    }

    pub(super) fn damping(&self) -> Damping {
        self.frame.state.dampings.get(self.slot()).copied().unwrap_or_default()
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

//! The optional components that steer a body's motion and filter its contacts.

use core::ops::Deref;

use super::{BodyMut, BodyView};
use crate::frame::flags::{CustomTags, Layers, Locks};
use crate::frame::ids::{BodyId, JointId, WorldId};
use crate::frame::model::{Factor, FrameError, SolverKind, TierId};
use crate::frame::state::Frame;
use crate::math::{Fx, FxVec3};

impl<F: Deref<Target = Frame>> BodyView<F> {
    /// See [`Body::linear_damping`](crate::frame::Body::linear_damping).
    pub fn linear_damping(&self) -> Fx {
        self.frame.state.dampings.value(self.slot()).linear
    }

    /// See [`Body::angular_damping`](crate::frame::Body::angular_damping).
    pub fn angular_damping(&self) -> Fx {
        self.frame.state.dampings.value(self.slot()).angular
    }

    /// See [`Body::gravity_factor`](crate::frame::Body::gravity_factor).
    pub fn gravity_factor(&self) -> Fx {
        self.frame.state.gravity_factors.value(self.slot()).0
    }

    /// See [`Body::speed_cap`](crate::frame::Body::speed_cap).
    pub fn speed_cap(&self) -> Option<Fx> {
        self.frame.state.speed_caps.value(self.slot()).linear
    }

    /// See [`Body::angular_speed_cap`](crate::frame::Body::angular_speed_cap).
    pub fn angular_speed_cap(&self) -> Option<Fx> {
        self.frame.state.speed_caps.value(self.slot()).angular
    }

    /// See [`Body::locks`](crate::frame::Body::locks).
    pub fn locks(&self) -> Locks {
        self.frame.state.confinements.value(self.slot()).locks
    }

    /// See [`Body::world`](crate::frame::Body::world).
    pub fn world(&self) -> WorldId {
        self.frame.state.filters.value(self.slot()).world
    }

    /// See [`Body::layers`](crate::frame::Body::layers).
    pub fn layers(&self) -> Layers {
        self.frame.state.filters.value(self.slot()).layers
    }

    /// See [`Body::mask`](crate::frame::Body::mask).
    pub fn mask(&self) -> Layers {
        self.frame.state.filters.value(self.slot()).mask
    }

    /// See [`Body::custom_tags`](crate::frame::Body::custom_tags).
    pub fn custom_tags(&self) -> CustomTags {
        self.frame.state.custom_tags.value(self.slot())
    }

    /// See [`Body::one_way`](crate::frame::Body::one_way).
    pub fn one_way(&self) -> Option<FxVec3> {
        self.frame.state.contact_modifiers.value(self.slot()).one_way
    }

    /// See [`Body::surface_velocity`](crate::frame::Body::surface_velocity).
    pub fn surface_velocity(&self) -> FxVec3 {
        self.frame.state.contact_modifiers.value(self.slot()).velocity
    }

    /// Whether the body is a [sensor](crate::frame::Body::sensor).
    pub fn is_sensor(&self) -> bool {
        self.frame.state.filters.value(self.slot()).is_sensor
    }

    /// See [`Body::sees_sensors`](crate::frame::Body::sees_sensors).
    pub fn sees_sensors(&self) -> bool {
        self.frame.state.filters.value(self.slot()).sees_sensors
    }

    /// The bodies that were inside this sensor at the end of the last step and still exist, in
    /// order of creation.
    pub fn occupants(&self) -> &[BodyId] {
        self.frame.state.occupants.members(self.slot())
    }

    /// The tier that the game has given the body. See [`Frame::tier_of`] for the one that it has.
    pub fn tier(&self) -> Option<TierId> {
        self.frame.state.tiers.value(self.slot())
    }

    /// See [`Body::solver`](crate::frame::Body::solver).
    pub fn solver(&self) -> SolverKind {
        self.frame.state.solvers.value(self.slot())
    }

    /// The body's joints, in order of creation.
    pub fn joints(&self) -> &[JointId] {
        self.frame.derived.joints.members(self.slot())
    }

    /// The tolerance in metres, if the body is [planar](crate::frame::Body::planar).
    pub fn planar_tolerance(&self) -> Option<Fx> {
        self.frame.state.confinements.value(self.slot()).planar_tolerance
    }
}

impl BodyMut<'_> {
    /// See [`Body::linear_damping`](crate::frame::Body::linear_damping).
    ///
    /// # Errors
    /// The damping is negative or above a million.
    pub fn set_linear_damping(&mut self, damping: Fx) -> Result<(), FrameError> {
        self.adjust(|options| options.damping.linear = damping)
    }

    /// See [`Body::angular_damping`](crate::frame::Body::angular_damping).
    ///
    /// # Errors
    /// The damping is negative or above a million.
    pub fn set_angular_damping(&mut self, damping: Fx) -> Result<(), FrameError> {
        self.adjust(|options| options.damping.angular = damping)
    }

    /// See [`Body::gravity_factor`](crate::frame::Body::gravity_factor).
    ///
    /// # Errors
    /// The factor is beyond ±1,000.
    pub fn set_gravity_factor(&mut self, factor: Fx) -> Result<(), FrameError> {
        self.revise(|def| def.options.gravity_factor = Factor(factor))
    }

    /// See [`Body::speed_cap`](crate::frame::Body::speed_cap).
    ///
    /// # Errors
    /// The cap is negative or above 500.
    pub fn set_speed_cap(&mut self, cap: impl Into<Option<Fx>>) -> Result<(), FrameError> {
        self.adjust(|options| options.speed_caps.linear = cap.into())
    }

    /// See [`Body::angular_speed_cap`](crate::frame::Body::angular_speed_cap).
    ///
    /// # Errors
    /// The cap is negative or above 50,000.
    pub fn set_angular_speed_cap(&mut self, cap: impl Into<Option<Fx>>) -> Result<(), FrameError> {
        self.adjust(|options| options.speed_caps.angular = cap.into())
    }

    /// See [`Body::locks`](crate::frame::Body::locks).
    pub fn set_locks(&mut self, locks: Locks) {
        self.revise_freely(|def| def.options.confinement.locks = locks);
    }

    /// See [`Body::solver`](crate::frame::Body::solver).
    pub fn set_solver(&mut self, solver: SolverKind) {
        self.revise_freely(|def| def.options.solver = solver);
    }

    /// See [`Body::world`](crate::frame::Body::world). Bodies under this one stay in their own, and
    /// a joint does nothing while its bodies are in different ones.
    pub fn set_world(&mut self, world: impl Into<WorldId>) {
        self.revise_freely(|def| def.options.filter.world = world.into());
    }

    /// See [`Body::layers`](crate::frame::Body::layers).
    pub fn set_layers(&mut self, layers: Layers) {
        self.revise_freely(|def| def.options.filter.layers = layers);
    }

    /// See [`Body::mask`](crate::frame::Body::mask).
    pub fn set_mask(&mut self, mask: Layers) {
        self.revise_freely(|def| def.options.filter.mask = mask);
    }

    /// See [`Body::custom_tags`](crate::frame::Body::custom_tags).
    pub fn set_custom_tags(&mut self, tags: CustomTags) {
        self.frame.state.custom_tags.store(self.identity.id.slot(), tags);
    }

    /// See [`Body::one_way`](crate::frame::Body::one_way).
    ///
    /// # Errors
    /// The direction is zero.
    pub fn set_one_way(&mut self, side: impl Into<Option<FxVec3>>) -> Result<(), FrameError> {
        self.revise(|def| def.options.contact_modifiers.one_way = side.into())
    }

    /// See [`Body::surface_velocity`](crate::frame::Body::surface_velocity).
    ///
    /// # Errors
    /// A component is beyond ±250.
    pub fn set_surface_velocity(&mut self, velocity: FxVec3) -> Result<(), FrameError> {
        self.revise(|def| def.options.contact_modifiers.velocity = velocity)
    }

    /// See [`Body::sensor`](crate::frame::Body::sensor).
    ///
    /// # Errors
    /// The body is a surface, or would no longer be a sensor while it lies under a dynamic body.
    pub fn set_sensor(&mut self, is_sensor: bool) -> Result<(), FrameError> {
        self.revise(|def| def.options.filter.is_sensor = is_sensor)
    }

    /// See [`Body::sees_sensors`](crate::frame::Body::sees_sensors).
    pub fn set_sees_sensors(&mut self, sees_sensors: bool) {
        self.revise_freely(|def| def.options.filter.sees_sensors = sees_sensors);
    }

    /// See [`Body::tier`](crate::frame::Body::tier).
    pub fn set_tier(&mut self, tier: impl Into<Option<TierId>>) {
        self.frame.state.tiers.store(self.identity.id.slot(), tier.into());
    }

    /// Makes the body [planar](crate::frame::Body::planar) with a tolerance in metres, or with `None` frees it.
    ///
    /// # Errors
    /// The tolerance is zero or less.
    pub fn set_planar_tolerance(
        &mut self,
        tolerance: impl Into<Option<Fx>>,
    ) -> Result<(), FrameError> {
        self.revise(|def| def.options.confinement.planar_tolerance = tolerance.into())
    }
}

//! Bodies.

use bytemuck::CheckedBitPattern;
use lockframe::prelude as lf;

use super::ids::optional;
use super::{count, nonzero};
use crate::{
    BodyId, ColliderId, Error, Frame, Fx, FxPose, FxQuat, FxVec3, Layers, MaterialId, Result,
    UserTag,
};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
#[repr(u32)]
pub enum BodyKind {
    /// Forces and contacts do.
    Dynamic,
    /// The game does, and it pushes whatever is in its way.
    Kinematic,
    /// Nothing does.
    Static,
}

impl BodyKind {
    fn lf(self) -> lf::BodyKind {
        match self {
            Self::Dynamic => lf::BodyKind::Dynamic,
            Self::Kinematic => lf::BodyKind::Kinematic,
            Self::Static => lf::BodyKind::Static,
        }
    }
}

/// A body to spawn.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(C)]
pub struct BodyDef {
    /// The default is dynamic.
    pub kind: BodyKind,
    /// Its shape. A dynamic body needs one.
    pub collider: ColliderId,
    /// Its surface.
    pub material: MaterialId,
    /// Of its origin, in metres.
    pub position: FxVec3,
    /// By default it is not turned.
    pub rotation: FxQuat,
    /// In m/s.
    pub velocity: FxVec3,
    /// In rad/s.
    pub angular_velocity: FxVec3,
    /// In kilograms. With 0, the default, it has the density of water.
    pub mass: Fx,
    /// Of its collider. The default is 1.
    pub scale: Fx,
    /// Per second.
    pub linear_damping: Fx,
    /// Per second.
    pub angular_damping: Fx,
    /// The default is 1.
    pub gravity_factor: Fx,
    /// The layers that it is in: by default the first.
    pub layers: Layers,
    /// The layers that it collides with: by default all.
    pub mask: Layers,
    /// Bits 0 to 2 lock its motion along X, Y and Z, and bits 3 to 5 its turning about them.
    pub locks: u8,
    /// Whether it only reports what enters and leaves it.
    pub is_sensor: bool,
    /// A body in whose axes it is placed, or 0. A static body then moves with that one, and under a dynamic one it must
    /// be a sensor.
    pub parent: BodyId,
    /// Events and hits report it.
    pub tag: UserTag,
}

impl Default for BodyDef {
    /// A dynamic body at rest at the origin, which still needs a collider.
    fn default() -> Self {
        Self::new(BodyKind::Dynamic, ColliderId::default())
    }
}

impl BodyDef {
    /// A body at rest at the origin.
    pub fn new(kind: BodyKind, collider: ColliderId) -> Self {
        Self {
            kind,
            collider,
            material: MaterialId::default(),
            position: FxVec3::ZERO,
            rotation: FxQuat::identity(),
            velocity: FxVec3::ZERO,
            angular_velocity: FxVec3::ZERO,
            mass: Fx::ZERO,
            scale: Fx::ONE,
            linear_damping: Fx::ZERO,
            angular_damping: Fx::ZERO,
            gravity_factor: Fx::ONE,
            layers: lf::Layers::FIRST.into(),
            mask: lf::Layers::ALL.into(),
            locks: 0,
            is_sensor: false,
            parent: BodyId::default(),
            tag: UserTag::default(),
        }
    }

    fn lf(self) -> lf::Body {
        let mut body = lf::Body::new(self.kind.lf(), collider(self.collider))
            .material(optional(self.material))
            .position(self.position.lf())
            .rotation(self.rotation.lf())
            .velocity(self.velocity.lf())
            .angular_velocity(self.angular_velocity.lf())
            .scale(self.scale)
            .linear_damping(self.linear_damping)
            .angular_damping(self.angular_damping)
            .gravity_factor(self.gravity_factor)
            .layers(self.layers.into())
            .mask(self.mask.into())
            .locks(self.locks.into())
            .parent(optional(self.parent))
            .tag(self.tag);
        if let Some(mass) = nonzero(self.mass) {
            body = body.mass(mass);
        }
        if self.is_sensor { body.sensor() } else { body }
    }
}

fn collider(id: ColliderId) -> lf::BodyCollider {
    optional(id).map_or(lf::BodyCollider::None, lf::BodyCollider::Asset)
}

/// A body as it is now.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct BodyState {
    /// What moves it.
    pub kind: BodyKind,
    /// Its shape, or 0 if that is no asset.
    pub collider: ColliderId,
    /// Its surface.
    pub material: MaterialId,
    /// Of its origin, in the world.
    pub position: FxVec3,
    /// In the world.
    pub rotation: FxQuat,
    /// Of its centre of mass, in m/s.
    pub velocity: FxVec3,
    /// In rad/s.
    pub angular_velocity: FxVec3,
    /// In kilograms, or 0 if it is not dynamic.
    pub mass: Fx,
    /// The layers that it is in.
    pub layers: Layers,
    /// The layers that it collides with.
    pub mask: Layers,
    /// The game's number.
    pub tag: UserTag,
    /// Whether it takes part in steps and queries.
    pub is_enabled: bool,
    /// Whether it rests until something wakes it.
    pub is_asleep: bool,
}

impl Frame {
    /// Adds a body.
    pub fn spawn(&mut self, def: BodyDef) -> Result<BodyId> {
        Ok(self.state.frame.spawn(def.lf())?.into())
    }

    /// Removes a body, with its joints and the bodies that are attached to it.
    pub fn remove(&mut self, body: BodyId) -> Result<()> {
        let lf::GameState { frame, game } = &mut self.state;
        frame.remove(body.into())?;
        game.characters.retain(|&id, _| frame.contains(id));
        game.vehicles.retain(|&id, _| frame.contains(id));
        Ok(())
    }

    /// Whether it has a body.
    pub fn contains(&self, body: BodyId) -> bool {
        self.state.frame.contains(body.into())
    }

    /// How many bodies it has.
    pub fn body_count(&self) -> u32 {
        count(self.state.frame.body_count())
    }

    /// All bodies, in order of creation.
    pub fn bodies(&self) -> Vec<BodyId> {
        self.state.frame.bodies().map(|body| body.id().into()).collect()
    }

    /// The tag of each of those.
    pub fn tags(&self) -> Vec<UserTag> {
        self.state.frame.bodies().map(|body| body.tag().into()).collect()
    }

    /// Reads a body.
    pub fn body(&self, body: BodyId) -> Result<BodyState> {
        let body = self.state.frame.body(body.into())?;
        Ok(BodyState {
            kind: match body.kind() {
                lf::BodyKind::Dynamic => BodyKind::Dynamic,
                lf::BodyKind::Kinematic => BodyKind::Kinematic,
                _ => BodyKind::Static,
            },
            collider: match body.collider() {
                lf::BodyCollider::Asset(id) => id.into(),
                _ => ColliderId::default(),
            },
            material: body.material().map(Into::into).unwrap_or_default(),
            position: body.position().into(),
            rotation: body.rotation().into(),
            velocity: body.velocity().into(),
            angular_velocity: body.angular_velocity().into(),
            mass: body.mass().unwrap_or_default(),
            layers: body.layers().into(),
            mask: body.mask().into(),
            tag: body.tag().into(),
            is_enabled: body.is_enabled(),
            is_asleep: body.is_asleep(),
        })
    }

    /// Teleports a body, or a character.
    pub fn set_position(&mut self, body: BodyId, position: FxVec3) -> Result<()> {
        if let Some(character) = self.state.game.characters.get_mut(&body.into()) {
            return Ok(character.state.teleport(&mut self.state.frame, position.lf())?);
        }
        Ok(self.body_mut(body)?.set_position(position.lf())?)
    }

    /// Turns a body at once.
    pub fn set_rotation(&mut self, body: BodyId, rotation: FxQuat) -> Result<()> {
        Ok(self.plain_body_mut(body)?.set_rotation(rotation.lf())?)
    }

    /// Has a kinematic body go to a pose in the next step, and push what is in its way.
    pub fn set_target(&mut self, body: BodyId, pose: FxPose) -> Result<()> {
        Ok(self.plain_body_mut(body)?.set_target(pose.lf())?)
    }

    /// Sets a body's velocity, in m/s.
    pub fn set_velocity(&mut self, body: BodyId, velocity: FxVec3) -> Result<()> {
        self.body_mut(body).map(|mut body| body.set_velocity(velocity.lf()))
    }

    /// Sets a body's spin, in rad/s.
    pub fn set_angular_velocity(&mut self, body: BodyId, velocity: FxVec3) -> Result<()> {
        self.body_mut(body).map(|mut body| body.set_angular_velocity(velocity.lf()))
    }

    /// Pushes a body throughout the next step, in newtons.
    pub fn apply_force(&mut self, body: BodyId, force: FxVec3) -> Result<()> {
        self.body_mut(body).map(|mut body| body.apply_force(force.lf()))
    }

    /// The same, at a point of the world.
    pub fn apply_force_at(&mut self, body: BodyId, force: FxVec3, point: FxVec3) -> Result<()> {
        self.body_mut(body).map(|mut body| body.apply_force_at(force.lf(), point.lf()))
    }

    /// Turns a body throughout the next step, in N·m.
    pub fn apply_torque(&mut self, body: BodyId, torque: FxVec3) -> Result<()> {
        self.body_mut(body).map(|mut body| body.apply_torque(torque.lf()))
    }

    /// Changes a body's momentum at once, in N·s.
    pub fn apply_impulse(&mut self, body: BodyId, impulse: FxVec3) -> Result<()> {
        self.body_mut(body).map(|mut body| body.apply_impulse(impulse.lf()))
    }

    /// The same, at a point of the world.
    pub fn apply_impulse_at(&mut self, body: BodyId, impulse: FxVec3, point: FxVec3) -> Result<()> {
        self.body_mut(body).map(|mut body| body.apply_impulse_at(impulse.lf(), point.lf()))
    }

    /// Changes a body's angular momentum at once, in N·m·s.
    pub fn apply_angular_impulse(&mut self, body: BodyId, impulse: FxVec3) -> Result<()> {
        self.body_mut(body).map(|mut body| body.apply_angular_impulse(impulse.lf()))
    }

    /// Changes what moves a body.
    pub fn set_kind(&mut self, body: BodyId, kind: BodyKind) -> Result<()> {
        Ok(self.plain_body_mut(body)?.set_kind(kind.lf())?)
    }

    /// Takes a body out of steps and queries, or puts it back.
    pub fn set_enabled(&mut self, body: BodyId, is_enabled: bool) -> Result<()> {
        self.body_mut(body).map(|mut body| body.set_enabled(is_enabled))
    }

    /// Gives a body another shape.
    pub fn set_collider(&mut self, body: BodyId, collider: ColliderId) -> Result<()> {
        Ok(self.plain_body_mut(body)?.set_collider(self::collider(collider))?)
    }

    /// Gives a body another surface.
    pub fn set_material(&mut self, body: BodyId, material: MaterialId) -> Result<()> {
        Ok(self.body_mut(body)?.set_material(optional(material))?)
    }

    /// Sets a body's mass, in kilograms.
    pub fn set_mass(&mut self, body: BodyId, mass: Fx) -> Result<()> {
        Ok(self.plain_body_mut(body)?.set_mass(mass)?)
    }

    /// Sets the layers that a body is in, and those that it collides with.
    pub fn set_layers(&mut self, body: BodyId, layers: Layers, mask: Layers) -> Result<()> {
        let mut body = self.plain_body_mut(body)?;
        body.set_layers(layers.into());
        body.set_mask(mask.into());
        Ok(())
    }

    /// Sets how fast a body loses its velocity and its spin, per second.
    pub fn set_damping(&mut self, body: BodyId, linear: Fx, angular: Fx) -> Result<()> {
        self.plain_body_mut(body)?;
        // On a copy of the physics, so that a bad second value changes nothing.
        let mut frame = self.state.frame.clone();
        let mut edited = frame.body_mut(body.into())?;
        edited.set_linear_damping(linear)?;
        edited.set_angular_damping(angular)?;
        self.state.frame = frame;
        Ok(())
    }

    /// Sets the multiple of gravity that a body feels.
    pub fn set_gravity_factor(&mut self, body: BodyId, factor: Fx) -> Result<()> {
        Ok(self.plain_body_mut(body)?.set_gravity_factor(factor)?)
    }

    /// Sets the axes that a body cannot move along or turn about, with the bits of a `BodyDef`.
    pub fn set_locks(&mut self, body: BodyId, locks: u8) -> Result<()> {
        self.plain_body_mut(body).map(|mut body| body.set_locks(locks.into()))
    }

    /// Gives a body another tag.
    pub fn set_tag(&mut self, body: BodyId, tag: UserTag) -> Result<()> {
        self.body_mut(body).map(|mut body| body.set_tag(tag))
    }

    /// Has two bodies pass through each other, or collide again.
    pub fn set_ignored(&mut self, first: BodyId, second: BodyId, is_ignored: bool) -> Result<()> {
        let rule = is_ignored.then_some(lf::Ignore::Always);
        Ok(self.state.frame.set_ignored(first.into(), second.into(), rule)?)
    }

    /// For an edit that a character's next move would undo, or stumble on.
    fn plain_body_mut(&mut self, body: BodyId) -> Result<lf::BodyMut<'_>> {
        if self.state.game.characters.contains_key(&body.into()) {
            return Err(Error::invalid("this cannot be changed on a character's body"));
        }
        self.body_mut(body)
    }

    fn body_mut(&mut self, body: BodyId) -> Result<lf::BodyMut<'_>> {
        Ok(self.state.frame.body_mut(body.into())?)
    }
}

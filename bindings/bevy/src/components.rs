//! The components that describe a body or a joint. They are immutable: to change one, insert it again.

use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use lockframe::frame::FrameError;
use lockframe::prelude::{BodyKind, BodyMut, Fx, Joint, Layers, Locks, MaterialId, fx};

use crate::sync::{Pending, mark_changed};

/// Makes an entity a body, of its own [`Collider`](crate::Collider) and those of its descendants.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_add = mark_changed, on_remove = mark_changed)]
#[require(Transform)]
pub enum RigidBody {
    /// Forces and contacts move it.
    #[default]
    Dynamic,
    /// It never moves by itself.
    Static,
    /// It moves at its velocity, or to a target, and nothing pushes it.
    Kinematic,
}

impl RigidBody {
    pub(crate) fn kind(self) -> BodyKind {
        match self {
            Self::Dynamic => BodyKind::Dynamic,
            Self::Static => BodyKind::Static,
            Self::Kinematic => BodyKind::Kinematic,
        }
    }
}

/// A component that sets something of a body.
pub(crate) trait Property: Component {
    /// `None` restores the default.
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError>;
}

/// Gives a body one property as its entity has it now.
pub(crate) type Edit = fn(EntityRef<'_>, &mut BodyMut<'_>) -> Result<(), FrameError>;

fn edit<P: Property>(entity: EntityRef<'_>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
    P::apply(entity.get(), body)
}

fn mark_edited<P: Property>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut pending) = world.get_resource_mut::<Pending>() {
        pending.edits.push((entity, edit::<P>));
    }
}

impl Property for RigidBody {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        value.map_or(Ok(()), |own| body.set_kind(own.kind()))
    }
}

/// In kilograms. Without it, a body has a density of 1,000 kg/m³.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct Mass(pub Fx);

impl Property for Mass {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        match value {
            Some(mass) => body.set_mass(mass.0),
            None => body.set_density(fx!(1000)),
        }
    }
}

/// Multiplies gravity for this body.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct GravityScale(pub Fx);

impl Property for GravityScale {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        body.set_gravity_factor(value.map_or(Fx::ONE, |scale| scale.0))
    }
}

/// The part of its velocity that a body loses in each second.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct LinearDamping(pub Fx);

impl Property for LinearDamping {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        body.set_linear_damping(value.map_or(Fx::ZERO, |damping| damping.0))
    }
}

/// The same for its spin.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct AngularDamping(pub Fx);

impl Property for AngularDamping {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        body.set_angular_damping(value.map_or(Fx::ZERO, |damping| damping.0))
    }
}

/// The world's axes along and about which a body cannot move.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct LockedAxes(pub Locks);

impl Property for LockedAxes {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        body.set_locks(value.map_or(Locks::NONE, |axes| axes.0));
        Ok(())
    }
}

/// A material of the [assets](crate::LockframePlugin::with_assets). On a descendant with a collider, it is that collider's.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct BodyMaterial(pub MaterialId);

impl Property for BodyMaterial {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        body.set_material(value.map(|material| material.0))
    }
}

/// The game's own number for a body. Of the bodies that are made in one tick, those with lower tags come first.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct BodyTag(pub u64);

impl Property for BodyTag {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        body.set_tag(value.map_or(0, |tag| tag.0));
        Ok(())
    }
}

/// Makes a body touch nothing, and [report](crate::SensorEnter) what enters it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct Sensor;

impl Property for Sensor {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        body.set_sensor(value.is_some())
    }
}

/// Two bodies collide if each is a member of a layer in the other's filters.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, on_insert = mark_edited::<Self>, on_remove = mark_edited::<Self>)]
pub struct CollisionLayers {
    /// The layers that the body is in.
    pub memberships: Layers,
    /// Those that it collides with.
    pub filters: Layers,
}

impl Property for CollisionLayers {
    fn apply(value: Option<&Self>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
        body.set_layers(value.map_or(Layers::FIRST, |layers| layers.memberships));
        body.set_mask(value.map_or(Layers::ALL, |layers| layers.filters));
        Ok(())
    }
}

/// Calls a generic function for each property but the kind, and lists the results.
macro_rules! each_property {
    ($function:ident($($argument:expr),*)) => {
        [
            $function::<$crate::Mass>($($argument),*),
            $function::<$crate::GravityScale>($($argument),*),
            $function::<$crate::LinearDamping>($($argument),*),
            $function::<$crate::AngularDamping>($($argument),*),
            $function::<$crate::LockedAxes>($($argument),*),
            $function::<$crate::BodyMaterial>($($argument),*),
            $function::<$crate::BodyTag>($($argument),*),
            $function::<$crate::Sensor>($($argument),*),
            $function::<$crate::CollisionLayers>($($argument),*),
        ]
    };
}
#[cfg(feature = "ggrs")]
pub(crate) use each_property;

/// Gives a new body the properties that its entity has.
pub(crate) fn apply_all(entity: EntityRef<'_>, body: &mut BodyMut<'_>) -> Result<(), FrameError> {
    fn if_present<P: Property>(
        entity: EntityRef<'_>,
        body: &mut BodyMut<'_>,
    ) -> Result<(), FrameError> {
        entity.get::<P>().map_or(Ok(()), |value| P::apply(Some(value), body))
    }
    each_property!(if_present(entity, body)).into_iter().collect()
}

/// Joins the bodies of two entities. Give it an entity of its own, and despawn that to part them.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_lockframe::prelude::*;
/// # fn hang(mut commands: Commands, wall: Entity, door: Entity) {
/// commands.spawn(PhysicsJoint::new(wall, door, Joint::hinge(fx3!(0, 1, 0), FxVec3::Y)));
/// # }
/// ```
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = mark_joint, on_remove = mark_joint)]
pub struct PhysicsJoint {
    pub(crate) bodies: [Entity; 2],
    pub(crate) joint: Joint,
}

impl PhysicsJoint {
    /// The bodies may be spawned in the same tick.
    pub fn new(first: Entity, second: Entity, joint: Joint) -> Self {
        Self { bodies: [first, second], joint }
    }

    /// The entities that it joins. A rollback that makes one again keeps this right.
    pub fn bodies(&self) -> [Entity; 2] {
        self.bodies
    }
}

fn mark_joint(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut pending) = world.get_resource_mut::<Pending>() {
        pending.joints.push(entity);
    }
}

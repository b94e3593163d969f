//! The description of a body to spawn.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::UserTag;
use super::components::Damping;
use crate::assets::{ColliderId, MaterialId};
use crate::math::precise::Rotation;
use crate::math::{Fx, FxPose, FxQuat, FxVec3};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BodyKind {
    /// Nothing, though it can be put elsewhere.
    Static,
    /// Its own velocity, which only the game changes. It pushes dynamic bodies, and passes through
    /// all others.
    Kinematic,
    /// Gravity, forces and contacts.
    Dynamic,
}

impl fmt::Display for BodyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Static => "static",
            Self::Kinematic => "kinematic",
            Self::Dynamic => "dynamic",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MassSource {
    Density(Fx),
    Given(Fx),
}

/// Describes a body for [`Frame::spawn`](super::Frame::spawn), which checks it.
///
/// ```
/// # use lockframe::prelude::*;
/// # let mut assets = AssetDb::builder();
/// # let cube = assets.collider("cube", Shape::cuboid(fx3!(1, 1, 1)))?;
/// # let mut frame = Frame::new(assets.build(), Settings::default());
/// let thrown = Body::dynamic(cube).position(fx3!(0, 2, 0)).velocity(fx3!(5, 0, 0)).mass(fx!(20));
/// let id = frame.spawn(thrown)?;
/// assert_eq!(frame.body(id)?.mass(), Some(fx!(20)));
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Body {
    pub(super) kind: BodyKind,
    pub(super) collider: ColliderId,
    pub(super) material: Option<MaterialId>,
    pub(super) tag: UserTag,
    pub(super) position: FxVec3,
    /// `None` if what was given is no rotation.
    pub(super) rotation: Option<Rotation>,
    pub(super) velocity: FxVec3,
    pub(super) angular_velocity: FxVec3,
    pub(super) mass: Option<MassSource>,
    pub(super) damping: Damping,
}

impl Body {
    /// A body of any kind, at rest at the origin.
    pub fn new(kind: BodyKind, collider: ColliderId) -> Self {
        Self {
            kind,
            collider,
            material: None,
            tag: UserTag::default(),
            position: FxVec3::ZERO,
            rotation: Some(Rotation::IDENTITY),
            velocity: FxVec3::ZERO,
            angular_velocity: FxVec3::ZERO,
            mass: None,
            damping: Damping::default(),
        }
    }

    /// A [static](BodyKind::Static) body.
    pub fn fixed(collider: ColliderId) -> Self {
        Self::new(BodyKind::Static, collider)
    }

    /// A [kinematic](BodyKind::Kinematic) body.
    pub fn kinematic(collider: ColliderId) -> Self {
        Self::new(BodyKind::Kinematic, collider)
    }

    /// A [dynamic](BodyKind::Dynamic) body, with a density of 1,000 kg/m³.
    pub fn dynamic(collider: ColliderId) -> Self {
        Self::new(BodyKind::Dynamic, collider)
    }

    /// Sets the material. Without one, the body has the default of the settings.
    pub fn material(self, material: impl Into<Option<MaterialId>>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Sets the game's own number for the body, which events report.
    pub fn tag(self, tag: impl Into<UserTag>) -> Self {
        Self { tag: tag.into(), ..self }
    }

    /// Sets where the body's origin lies, within 2e9 m of the world's along each axis.
    pub fn position(self, position: FxVec3) -> Self {
        Self { position, ..self }
    }

    /// Sets the orientation. The quaternion may have any length but zero.
    pub fn rotation(self, rotation: FxQuat) -> Self {
        Self { rotation: Rotation::from_fx(rotation), ..self }
    }

    /// Sets the orientation as a turn about an axis of any length but zero. This keeps the guard
    /// bits that an [`FxQuat`] lacks, which shows at the far end of a long slope.
    pub fn rotation_degrees(self, axis: FxVec3, degrees: Fx) -> Self {
        Self { rotation: Rotation::from_axis_degrees(axis, degrees), ..self }
    }

    /// Sets position and orientation.
    pub fn pose(self, pose: FxPose) -> Self {
        self.position(pose.position).rotation(pose.rotation)
    }

    /// Sets the velocity of the centre of mass, in m/s. It is clamped to 500.
    pub fn velocity(self, velocity: FxVec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the angular velocity, in rad/s about world axes. It is clamped so that no point of the
    /// body circles faster than 500 m/s.
    pub fn angular_velocity(self, angular_velocity: FxVec3) -> Self {
        Self { angular_velocity, ..self }
    }

    /// Sets a dynamic body's mass, from 1 g to 1e9 kg, in place of a density.
    pub fn mass(self, kilograms: Fx) -> Self {
        Self { mass: Some(MassSource::Given(kilograms)), ..self }
    }

    /// Sets a dynamic body's density in kg/m³, in place of a mass.
    pub fn density(self, density: Fx) -> Self {
        Self { mass: Some(MassSource::Density(density)), ..self }
    }

    /// Has each step scale a dynamic body's velocity by `1 − damping × dt`, never below 0.
    pub fn linear_damping(self, linear: Fx) -> Self {
        Self { damping: Damping { linear, ..self.damping }, ..self }
    }

    /// As [`linear_damping`](Self::linear_damping), for the angular velocity.
    pub fn angular_damping(self, angular: Fx) -> Self {
        Self { damping: Damping { angular, ..self.damping }, ..self }
    }
}

//! Changing what a body is, and where.

use super::body::MassSource;
use super::components::{Damping, Identity, Mass, Pose};
use super::{BodyMut, FrameError, UserTag, limits};
use crate::assets::{ColliderId, MaterialId};
use crate::math::precise::{Real, Rotation, Vector};
use crate::math::{Fx, FxPose, FxQuat, FxVec3};

/// `stored`, with those components replaced in which `wanted` differs from what is `shown`.
pub(super) fn overwrite(stored: Vector, shown: FxVec3, wanted: FxVec3) -> Vector {
    let (shown, wanted) = (shown.to_array(), wanted.to_array());
    Vector::from_fn(|i| if wanted[i] == shown[i] { stored[i] } else { Real::from_fx(wanted[i]) })
}

impl BodyMut<'_> {
    /// Sets the game's own number for the body.
    pub fn set_tag(&mut self, tag: impl Into<UserTag>) {
        self.store_identity(Identity { tag: tag.into(), ..self.identity });
    }

    /// Teleports the body's origin. Its velocity stays.
    ///
    /// # Errors
    /// The position is outside the world.
    pub fn set_position(&mut self, position: FxVec3) -> Result<(), FrameError> {
        self.set_pose(FxPose::new(position, self.rotation()))
    }

    /// Turns the body about its origin.
    ///
    /// # Errors
    /// The quaternion is zero.
    pub fn set_rotation(&mut self, rotation: FxQuat) -> Result<(), FrameError> {
        self.set_pose(FxPose::new(self.position(), rotation))
    }

    /// Sets position and orientation.
    ///
    /// # Errors
    /// As for [`set_position`](Self::set_position) and [`set_rotation`](Self::set_rotation).
    pub fn set_pose(&mut self, pose: FxPose) -> Result<(), FrameError> {
        limits::POSITION.check_each(pose.position)?;
        let (old, shown) = (self.stored_pose(), self.pose());
        let rotation = if pose.rotation == shown.rotation {
            old.rotation
        } else {
            Rotation::from_fx(pose.rotation).ok_or(FrameError::ZeroRotation)?
        };
        let new = Pose {
            position: overwrite(old.position, shown.position, pose.position),
            rotation,
            ..old
        };
        if new != old {
            let new = Pose {
                placement: old.placement.next(self.frame.tick(), self.tag(), pose.position),
                ..new
            };
            self.disturb();
            self.frame.state.poses.set(self.identity.id.slot(), new);
            self.frame.refit(&self.identity);
        }
        Ok(())
    }

    /// Switches the material. `None` is the default of the settings.
    ///
    /// # Errors
    /// The material is not in the database.
    pub fn set_material(
        &mut self,
        material: impl Into<Option<MaterialId>>,
    ) -> Result<(), FrameError> {
        let material = material.into();
        self.frame.check_material(material)?;
        if material != self.material() {
            self.disturb();
            self.store_identity(Identity { material, ..self.identity });
        }
        Ok(())
    }

    /// Switches the collider. The origin and the velocities stay. A mass that came from a density
    /// follows the new volume.
    ///
    /// # Errors
    /// The collider is not in the database or does not suit this kind of body, or the new mass is
    /// out of range.
    pub fn set_collider(&mut self, collider: ColliderId) -> Result<(), FrameError> {
        if collider == self.collider() {
            return Ok(());
        }
        let shape = self.frame.collider_for(self.kind(), collider)?;
        let mass = self.frame.state.masses.get(self.slot());
        let mass = mass.map(|mass| Mass::checked(self.kind(), mass.source(), shape)).transpose()?;
        self.disturb();
        self.store_identity(Identity { collider, ..self.identity });
        self.frame.refit(&self.identity);
        mass.into_iter().for_each(|mass| self.store_mass(mass));
        self.enforce_speed_limit();
        Ok(())
    }

    /// Sets the mass in kilograms, in place of a density.
    ///
    /// # Errors
    /// The body is not dynamic, or the mass is out of range.
    pub fn set_mass(&mut self, kilograms: Fx) -> Result<(), FrameError> {
        if Some(kilograms) == self.mass() {
            Ok(())
        } else {
            self.reweigh(MassSource::Given(kilograms))
        }
    }

    /// Sets the density in kg/m³, in place of a mass.
    ///
    /// # Errors
    /// The body is not dynamic, or the density or the mass is out of range.
    pub fn set_density(&mut self, density: Fx) -> Result<(), FrameError> {
        if Some(density) == self.density() {
            Ok(())
        } else {
            self.reweigh(MassSource::Density(density))
        }
    }

    /// See [`Body::linear_damping`](super::Body::linear_damping).
    ///
    /// # Errors
    /// The body is not dynamic, or the damping is negative or above a million.
    pub fn set_linear_damping(&mut self, linear: Fx) -> Result<(), FrameError> {
        self.store_damping(Damping { linear, ..self.damping() })
    }

    /// See [`Body::angular_damping`](super::Body::angular_damping).
    ///
    /// # Errors
    /// As for [`set_linear_damping`](Self::set_linear_damping).
    pub fn set_angular_damping(&mut self, angular: Fx) -> Result<(), FrameError> {
        self.store_damping(Damping { angular, ..self.damping() })
    }

    /// Wakes the body, and the island in which it sleeps.
    pub fn wake(&mut self) {
        self.frame.wake_island(self.identity.id.slot(), drop);
    }

    fn disturb(&mut self) {
        self.frame.disturb(&self.identity);
    }

    fn store_identity(&mut self, identity: Identity) {
        self.identity = identity;
        self.frame.state.identities.set(identity.id.slot(), identity);
    }

    fn reweigh(&mut self, source: MassSource) -> Result<(), FrameError> {
        let mass = Mass::checked(self.kind(), source, self.shape())?;
        self.disturb();
        self.store_mass(mass);
        Ok(())
    }

    fn store_mass(&mut self, mass: Mass) {
        let slot = self.slot();
        let old = self.frame.state.masses.get(slot).map_or(mass.kilograms, |old| old.kilograms);
        self.frame.state.masses.set(slot, mass);
        self.rescale_load(old, mass.kilograms);
    }

    fn store_damping(&mut self, damping: Damping) -> Result<(), FrameError> {
        let damping = damping.checked(self.kind())?;
        self.frame.state.dampings.assign(self.identity.id.slot(), damping);
        Ok(())
    }
}

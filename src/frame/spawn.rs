//! Adding and removing bodies, and the checks that a body's parts must pass.

use super::body::MassSource;
use super::components::{Damping, Departed, Identity, Mass, Motion, Pose};
use super::limits::Limiter;
use super::state::State;
use super::{Body, BodyId, BodyKind, BodyView, Frame, FrameError, Placement, limits};
use crate::assets::{AssetDb, ColliderId, MaterialId};
use crate::fx;
use crate::geometry::Collider;
use crate::math::FxVec3;
use crate::math::precise::{Real, Vector};

const DEFAULT_MASS: MassSource = MassSource::Density(fx!(1000));

impl Frame {
    /// Adds a body.
    ///
    /// # Errors
    /// An asset is unknown, a value is out of range, the rotation is zero, the body has a property
    /// or a collider that its kind cannot have, or the frame is full.
    pub fn spawn(&mut self, body: Body) -> Result<BodyId, FrameError> {
        let Body { kind, collider, material, tag, velocity, angular_velocity, .. } = body;
        self.check_material(material)?;
        self.check_material(self.state.settings.default_material())?;
        let shape = self.collider_for(kind, collider)?;
        let source = body.mass.or((kind == BodyKind::Dynamic).then_some(DEFAULT_MASS));
        let mass = source.map(|source| Mass::checked(kind, source, shape)).transpose()?;
        let damping = body.damping.checked(kind)?;
        limits::POSITION.check_each(body.position)?;
        let rotation = body.rotation.ok_or(FrameError::ZeroRotation)?;
        if kind == BodyKind::Static && [velocity, angular_velocity] != [FxVec3::ZERO; 2] {
            return Err(FrameError::WrongKind { kind, property: "velocity" });
        }
        let slot = self.state.identities.first_vacancy().ok_or(FrameError::Full)?;
        let id = BodyId::new(self.state.counters.spawned + 1, slot).ok_or(FrameError::Full)?;

        let identity = Identity { id, kind, tag, collider, material };
        let state = &mut self.state;
        state.counters.spawned += 1;
        state.identities.set(slot, identity);
        let placement = Placement::default().next(state.counters.tick, tag, body.position);
        state
            .poses
            .set(slot, Pose { position: Vector::from_fx(body.position), rotation, placement });
        state.masses.assign(slot, mass);
        state.dampings.assign(slot, damping);
        state.motions.assign(slot, (kind == BodyKind::Dynamic).then(Motion::default));
        self.caches.disturbed.set(slot, ());
        self.refit(&identity);
        let mut view = BodyView::new(self, identity);
        view.set_velocity(velocity);
        view.set_angular_velocity(angular_velocity);
        Ok(id)
    }

    /// Removes a body, and wakes what rested on it. The next step reports the end of its contacts.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn remove(&mut self, id: BodyId) -> Result<(), FrameError> {
        let (identity, slot) = (*self.identity(id)?, id.slot());
        self.disturb(&identity);
        // Of the bodies that pass through a slot between two steps, only the first has contacts.
        if !self.caches.departed.contains(slot) {
            let center = BodyView::new(&*self, identity).center();
            self.caches
                .departed
                .set(slot, Departed { id, kind: identity.kind, tag: identity.tag, center });
        }
        let state = &mut self.state;
        let was_awake = state.motions.remove(slot).is_some();
        if let Some(bounds) = self.caches.bounds.remove(slot) {
            self.trees.of(was_awake).remove(&bounds, identity.proxy());
        }
        self.caches.drifts.remove(slot);
        state.identities.remove(slot);
        state.poses.remove(slot);
        state.masses.remove(slot);
        state.dampings.remove(slot);
        state.loads.remove(slot);
        Ok(())
    }

    pub(super) fn check_material(&self, material: Option<MaterialId>) -> Result<(), FrameError> {
        material.map(|id| self.assets.material(id)).transpose()?;
        Ok(())
    }

    /// A collider, if a body of this kind may have it.
    pub(super) fn collider_for(
        &self,
        kind: BodyKind,
        id: ColliderId,
    ) -> Result<&Collider, FrameError> {
        let collider = self.assets.collider(id)?;
        check_collider(kind, collider)?;
        Ok(collider)
    }
}

impl Mass {
    pub(super) fn checked(
        kind: BodyKind,
        source: MassSource,
        collider: &Collider,
    ) -> Result<Self, FrameError> {
        if kind != BodyKind::Dynamic {
            return Err(FrameError::WrongKind { kind, property: "mass or density" });
        }
        match source {
            MassSource::Given(kilograms) => {
                limits::MASS.check(kilograms)?;
                Ok(Self { kilograms: Real::from_fx(kilograms), density: None })
            }
            MassSource::Density(density) => {
                limits::DENSITY.check(density)?;
                let kilograms = collider.mass.volume.times(Real::from_fx(density));
                limits::MASS.check(kilograms.to_fx())?;
                Ok(Self { kilograms: kilograms.round(), density: Some(density) })
            }
        }
    }

    pub(super) fn source(&self) -> MassSource {
        self.density.map_or(MassSource::Given(self.kilograms.to_fx()), MassSource::Density)
    }
}

impl Damping {
    /// `None` if there is no damping, which is not stored.
    pub(super) fn checked(self, kind: BodyKind) -> Result<Option<Self>, FrameError> {
        limits::DAMPING.check(self.linear)?;
        limits::DAMPING.check(self.angular)?;
        match kind {
            _ if self == Self::default() => Ok(None),
            BodyKind::Dynamic => Ok(Some(self)),
            _ => Err(FrameError::WrongKind { kind, property: "damping" }),
        }
    }
}

impl State {
    /// Fits masses and spins to colliders that may have been altered. Those that are gone are left
    /// for the caller to report.
    pub(crate) fn adapt_to(&mut self, assets: &AssetDb) -> Result<(), FrameError> {
        for (slot, identity) in self.identities.iter() {
            let Ok(collider) = assets.collider(identity.collider) else { continue };
            check_collider(identity.kind, collider)?;
            if let Some(mass) = self.masses.get(slot) {
                self.masses.set(slot, Mass::checked(identity.kind, mass.source(), collider)?);
            }
            if let Some(&motion) = self.motions.get(slot) {
                let angular_velocity =
                    Limiter::default().clamp_spin(motion.angular_velocity, collider.reach);
                self.motions.set(slot, Motion { angular_velocity, ..motion });
            }
        }
        Ok(())
    }
}

fn check_collider(kind: BodyKind, collider: &Collider) -> Result<(), FrameError> {
    match kind {
        BodyKind::Static => Ok(()),
        BodyKind::Dynamic if collider.is_mesh() => Err(FrameError::DynamicMesh),
        _ => Ok(collider.check_movable()?),
    }
}

//! What a body is, apart from where it is and how it moves. Spawning, editing and loading all pass
//! through here, so they refuse the same things and derive the same.

use alloc::borrow::Cow;

use serde::{Deserialize, Serialize};
use triomphe::Arc;

use super::components::{Disabled, Identity, Motion};
use super::options::{Balance, Mass, Options};
use super::storage::{BodySet, Column, IdSet};
use super::{BodyCollider, BodyKind, BodyView, Frame, FrameError, JointId, Slot, limits};
use crate::assets::{AssetIndex, MaterialId};
use crate::geometry::Collider;
use crate::math::Fx;
use crate::math::precise::{Real, Transform, Vector, Wide};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct BodyDef {
    pub kind: BodyKind,
    pub collider: BodyCollider,
    pub material: Option<MaterialId>,
    pub is_enabled: bool,
    pub options: Options,
}

/// What follows from the state and the assets, and so is neither saved nor hashed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Derived {
    /// The collider of each body that does not use an asset just as it is.
    fitted: Column<Arc<Collider>>,
    /// Of dynamic bodies, in kilograms.
    pub masses: Column<Real>,
    /// The bodies that have each one as their parent.
    pub attached: Column<BodySet>,
    /// For a static body with a kinematic ancestor, that ancestor.
    pub carriers: Column<Slot>,
    /// The sensors that each body is in.
    pub visits: Column<BodySet>,
    /// The joints of each body.
    pub joints: Column<IdSet<JointId>>,
    /// The bodies that a joint keeps each one from colliding with.
    pub joined: Column<BodySet>,
}

/// What follows from one makeup.
pub(super) struct Fit {
    collider: Option<Arc<Collider>>,
    mass: Option<Real>,
}

impl Derived {
    pub(super) fn set_fit(&mut self, slot: Slot, fit: Fit) {
        self.fitted.assign(slot, fit.collider);
        self.masses.assign(slot, fit.mass);
    }

    pub(super) fn remove(&mut self, slot: Slot) {
        self.set_fit(slot, Fit { collider: None, mass: None });
    }
}

/// Where a body's collider is found. It holds until the body is edited.
#[derive(Clone, Copy)]
pub(crate) enum ColliderPlace {
    Asset(AssetIndex),
    Fitted(Slot),
}

impl Frame {
    #[inline]
    pub(crate) fn collider_place(&self, identity: &Identity) -> ColliderPlace {
        let slot = identity.id.slot();
        let asset = identity.collider.filter(|_| !self.derived.fitted.contains(slot));
        asset
            .and_then(|id| self.assets.collider_index(id).ok())
            .map_or(ColliderPlace::Fitted(slot), ColliderPlace::Asset)
    }

    #[inline]
    pub(crate) fn collider_at(&self, place: ColliderPlace) -> &Collider {
        static NO_COLLIDER: Collider = Collider::EMPTY;
        match place {
            ColliderPlace::Asset(index) => self.assets.collider_at(index),
            ColliderPlace::Fitted(slot) => {
                self.derived.fitted.get(slot).map_or(&NO_COLLIDER, |fitted| fitted)
            }
        }
    }

    #[inline]
    pub(crate) fn collider_of(&self, identity: &Identity) -> &Collider {
        self.collider_at(self.collider_place(identity))
    }

    /// A body's collider, and where that lies as seen from a point.
    #[inline]
    pub(crate) fn placed_near(&self, identity: &Identity, point: Vector) -> (&Collider, Transform) {
        let collider = self.collider_of(identity);
        (collider, collider.anchored(self.state.poses.value(identity.id.slot()).transform(), point))
    }

    /// A collider at scale 1, with its own mass properties.
    fn unfitted<'a>(&'a self, collider: &'a BodyCollider) -> Result<Cow<'a, Collider>, FrameError> {
        Ok(Cow::Borrowed(match collider {
            BodyCollider::Surface(surface) => return Ok(Cow::Owned(Collider::surface(*surface)?)),
            BodyCollider::None => const { &Collider::EMPTY },
            BodyCollider::Asset(id) => self.assets.collider(*id)?,
            BodyCollider::Own(shape) => shape.collider(),
        }))
    }

    pub(super) fn check_material(&self, material: Option<MaterialId>) -> Result<(), FrameError> {
        material.map(|id| self.assets.material(id)).transpose()?;
        Ok(())
    }

    /// This visits every child of a compound, so it is no part of [`fit`](Self::fit).
    pub(super) fn check_child_materials(&self, collider: &BodyCollider) -> Result<(), FrameError> {
        self.unfitted(collider)?
            .materials()
            .into_iter()
            .try_for_each(|id| self.check_material(Some(id)))
    }

    /// Checks a makeup. `is_carried` says that a kinematic ancestor moves the body.
    pub(super) fn fit(&self, makeup: &BodyDef, is_carried: bool) -> Result<Fit, FrameError> {
        let BodyDef { kind, material, ref options, .. } = *makeup;
        options.check()?;
        self.check_material(material)?;
        self.check_material(self.state.settings.default_material())?;

        if matches!(makeup.collider, BodyCollider::Surface(_))
            && (kind != BodyKind::Static || is_carried || options.filter.is_sensor)
        {
            return Err(FrameError::MisplacedSurface);
        }
        let unfitted = &*self.unfitted(&makeup.collider)?;
        let is_unchanged = options.scale.0 == Fx::ONE && options.balance == Balance::default();
        let fitted = match makeup.collider {
            BodyCollider::None | BodyCollider::Asset(_) if is_unchanged => None,
            _ if is_unchanged => Some(unfitted.clone()),
            _ => Some(unfitted.fitted(Real::from_fx(options.scale.0), options.balance.precise())?),
        };
        let collider = fitted.as_ref().unwrap_or(unfitted);
        if kind == BodyKind::Dynamic && collider.has_mesh() {
            return Err(FrameError::DynamicMesh);
        }
        if kind != BodyKind::Static || is_carried {
            collider.check_movable()?;
        }
        let mass = (kind == BodyKind::Dynamic).then(|| weigh(options, collider)).transpose()?;
        Ok(Fit { collider: fitted.map(Arc::new), mass })
    }

    /// Gives a living body a makeup that [`fit`](Self::fit) has passed. Every point of the body keeps
    /// its velocity, unless it becomes static.
    pub(super) fn remake(&mut self, identity: Identity, makeup: &BodyDef, fit: Fit) {
        let (slot, old) = (identity.id.slot(), BodyView::new(&*self, identity));
        let (Motion { velocity, angular_velocity, .. }, center) = (old.motion(), old.center());
        let old_mass = self.derived.masses.get(slot).copied();
        self.withdraw(&identity);
        self.state.targets.assign(
            slot,
            self.state.targets.get(slot).copied().filter(|_| makeup.kind == BodyKind::Kinematic),
        );
        let load = self.state.loads.remove(slot).zip(old_mass).filter(|_| makeup.is_enabled);
        let identity = self.install(identity, makeup, fit);

        let mut body = BodyView::new(self, identity);
        // The centre may have moved by kilometres, and the limit on speed then applies anyway.
        let lever = limits::Limiter::default().clamp(body.center() - center, limits::MAX_LEVER);
        body.resume([velocity + angular_velocity.cross(lever), angular_velocity], load);
    }

    /// Writes a makeup to the slot of a body that is in no tree, and enters the body at rest.
    pub(super) fn install(&mut self, identity: Identity, makeup: &BodyDef, fit: Fit) -> Identity {
        let (collider, shape, surface) = match &makeup.collider {
            BodyCollider::None => (None, None, None),
            BodyCollider::Asset(id) => (Some(*id), None, None),
            BodyCollider::Own(shape) => (None, Some(shape.clone()), None),
            BodyCollider::Surface(surface) => (None, None, Some(*surface)),
        };
        let identity =
            Identity { kind: makeup.kind, collider, material: makeup.material, ..identity };
        let (slot, state) = (identity.id.slot(), &mut self.state);
        state.identities.set(slot, identity);
        state.shapes.assign(slot, shape);
        state.surfaces.assign(slot, surface);
        state.set_options(slot, &makeup.options);
        state.disabled.assign(slot, (!makeup.is_enabled).then(Disabled::default));
        state.motions.assign(
            slot,
            (makeup.is_enabled && makeup.kind == BodyKind::Dynamic).then(Motion::default),
        );
        self.derived.set_fit(slot, fit);
        self.caches.disturbed.set(slot, ());
        self.refit(&identity);
        identity
    }
}

fn weigh(options: &Options, collider: &Collider) -> Result<Real, FrameError> {
    let is_complete =
        matches!(options.mass, Mass::Given { .. }) && options.balance.gyration.is_some();
    let kilograms: Wide = match options.mass {
        _ if collider.is_empty() && !is_complete => return Err(FrameError::NoMassProperties),
        Mass::Density(density) => collider.volume().scale(Real::from_fx(density)),
        Mass::Given { kilograms, scale } => Real::from_fx(kilograms)
            .widen()
            .scale_cubed(Real::from_fx(options.scale.0) / Real::from_fx(scale)),
    };
    limits::MASS.check(kilograms.to_fx())?;
    Ok(kilograms.round())
}

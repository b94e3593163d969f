//! Writing a checked definition to a new body, or to a living one.

use super::view::BodyView;
use crate::frame::limits;
use crate::frame::model::{BodyCollider, BodyDef, BodyKind, Disabled, Identity, Motion};
use crate::frame::state::{Fit, Frame};

impl Frame {
    /// Takes a body out of its tree and out of motion, before it is removed or remade.
    pub(in crate::frame) fn withdraw(&mut self, identity: &Identity) {
        let slot = identity.id.slot();
        self.disturb(identity);
        // Of the bodies that pass through a slot between two steps, only the first has contacts.
        if !self.caches.former.contains(slot) {
            self.caches.former.set(slot, BodyView::new(&*self, *identity).event_body());
        }
        let was_awake = self.state.motions.remove(slot).is_some();
        if let Some(bounds) = self.caches.bounds.remove(slot) {
            let proxy = self.proxy(identity);
            self.edit_tree(slot, was_awake, |tree| tree.remove(&bounds, proxy));
        }
        self.caches.drifts.remove(slot);
    }

    /// Gives a living body a definition that [`fit`](Self::fit) has passed. Every point of the body keeps
    /// its velocity, unless it becomes static.
    pub(in crate::frame) fn remake(&mut self, identity: Identity, def: &BodyDef, fit: Fit) {
        let (slot, old) = (identity.id.slot(), BodyView::new(&*self, identity));
        let (Motion { velocity, angular_velocity, .. }, center) = (old.motion(), old.center());
        let old_mass = self.derived.masses.get(slot).copied();
        self.withdraw(&identity);
        self.state.targets.assign(
            slot,
            self.state.targets.get(slot).copied().filter(|_| def.kind == BodyKind::Kinematic),
        );
        let load = self.state.loads.remove(slot).zip(old_mass).filter(|_| def.is_enabled);
        let identity = self.install(identity, def, fit);

        let mut body = BodyView::new(self, identity);
        // The centre may have moved by kilometres, and the limit on speed then applies anyway.
        let lever = limits::Limiter::default().clamp(body.center() - center, limits::MAX_LEVER);
        body.resume([velocity + angular_velocity.cross(lever), angular_velocity], load);
    }

    /// Writes a definition to the slot of a body that is in no tree, and enters the body at rest.
    pub(in crate::frame) fn install(
        &mut self,
        identity: Identity,
        def: &BodyDef,
        fit: Fit,
    ) -> Identity {
        let (collider, shape, surface) = match &def.collider {
            BodyCollider::None => (None, None, None),
            BodyCollider::Asset(id) => (Some(*id), None, None),
            BodyCollider::Own(shape) => (None, Some(shape.clone()), None),
            BodyCollider::Surface(surface) => (None, None, Some(*surface)),
        };
        let identity = Identity { kind: def.kind, collider, material: def.material, ..identity };
        let (slot, state) = (identity.id.slot(), &mut self.state);
        state.identities.set(slot, identity);
        state.shapes.assign(slot, shape);
        state.surfaces.assign(slot, surface);
        state.set_options(slot, &def.options);
        state.disabled.assign(slot, (!def.is_enabled).then(Disabled::default));
        state
            .motions
            .assign(slot, (def.is_enabled && def.kind == BodyKind::Dynamic).then(Motion::default));
        self.derived.set_fit(slot, fit);
        self.caches.disturbed.set(slot, ());
        self.refit(&identity);
        identity
    }
}

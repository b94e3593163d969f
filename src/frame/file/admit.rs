//! Admits state from outside, and works out what follows from it. Whatever passes can be edited and stepped
//! like any other frame.

use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::revision::{Revision, Slots};
use super::validate::{Verdict, in_body, require};
use crate::assets::AssetDb;
use crate::codec::DecodeError;
use crate::frame::body::BodyView;
use crate::frame::ids::Slot;
use crate::frame::limits::Limiter;
use crate::frame::model::{BodyKind, FrameError, Identity, Motion};
use crate::frame::state::{Caches, Frame, State};
use crate::math::precise::Vector;

impl State {
    /// Checks that bodies can take colliders that may have been altered, and fits their spins to those.
    pub(crate) fn adapt_to(&mut self, assets: &Arc<AssetDb>) -> Result<(), FrameError> {
        let mut frame = Frame { state: self.clone(), ..Frame::new(assets.clone(), self.settings) };
        for (slot, &identity) in self.identities.iter() {
            let fit = frame.fit(&BodyView::new(&frame, identity).def(), None)?;
            frame.derived.set_fit(slot, fit);
            let clamp = |spin: Vector| {
                Limiter::default().clamp_spin(spin, frame.collider_of(&identity).reach)
            };
            if let Some(&motion) = self.motions.get(slot) {
                self.motions.set(
                    slot,
                    Motion { angular_velocity: clamp(motion.angular_velocity), ..motion },
                );
            }
            if let Some(mut kept) = self.disabled.get(slot).copied() {
                kept.angular_velocity = clamp(kept.angular_velocity);
                self.disabled.set(slot, kept);
            }
        }
        Ok(())
    }
}

impl Frame {
    /// Builds a frame from decoded parts. Without caches every body wakes and starts them afresh.
    pub(crate) fn assemble(
        assets: Arc<AssetDb>,
        state: State,
        caches: Option<Caches>,
    ) -> Result<Self, DecodeError> {
        Self::new(assets, state.settings).revised(state, caches)
    }

    /// A frame with these parts in place of this one's. It costs by what differs.
    pub(crate) fn revised(
        &self,
        state: State,
        caches: Option<Caches>,
    ) -> Result<Self, DecodeError> {
        let has_caches = caches.is_some();
        let mut frame = Self { state, caches: caches.unwrap_or_default(), ..self.clone() };
        frame.derived.are_all_disturbed = false;
        let revision = Revision::between(self, &frame);

        frame.validate_state(self, &revision)?;
        frame.derive_hierarchy(self, &revision.redefined)?;
        frame.derive_visits(self, &revision.bodies);
        frame.derive_fits(&revision.redefined)?;
        frame.validate_bodies(&revision.bodies)?;
        frame.validate_joints(self, &revision)?;
        frame
            .admit_joints(self, &revision.rejoined)
            .map_err(|(id, fault)| DecodeError::Invalid(format!("{id}: {fault}")))?;
        if !has_caches {
            frame.refit_all();
            return Ok(frame);
        }
        frame.validate_caches(&revision)?;
        revision.islands.slots().for_each(|island| frame.derive_woken(island));
        for slot in revision.bodies.slots() {
            let [old, new] = [self, &frame].map(|frame| frame.tree_entry(slot));
            frame.worlds.refile(old, new);
        }
        Ok(frame)
    }

    /// Fits every box to its collider, wakes every body, and has the next step look at all afresh.
    pub(crate) fn refit_all(&mut self) {
        for (slot, identity) in self.state.identities.clone().iter() {
            self.refit(identity);
            self.caches.disturbed.set(slot, ());
            self.wake_island(slot, drop);
        }
    }

    /// Notes whose pairs rest under a slot, if that island has been woken.
    fn derive_woken(&mut self, island: Slot) {
        let resting =
            self.caches.resting.get(island).filter(|_| !self.state.sleeps.contains(island));
        for body in resting.into_iter().flat_map(|list| &list.pairs).flat_map(|pair| pair.bodies) {
            self.derived.woken_from.set(body.slot(), island);
        }
    }

    fn derive_visits(&mut self, base: &Self, sensors: &Slots) {
        for slot in sensors.slots() {
            let [old, new] = [base, self].map(|frame| Some(frame.state.identities.get(slot)?.id));
            for body in base.state.occupants.members(slot) {
                if let Some(sensor) = old
                    && (old != new || !self.state.occupants.has(slot, *body))
                {
                    self.derived.visits.set_member(body.slot(), sensor, false);
                }
            }
            let Some(sensor) = new else { continue };
            for body in self.state.occupants.members(slot) {
                self.derived.visits.set_member(body.slot(), sensor, true);
            }
        }
    }

    /// Works out what lies under what. Bodies in a cycle are reached from no root.
    fn derive_hierarchy(&mut self, base: &Self, redefined: &Slots) -> Verdict {
        let linked = |state: &State| {
            let link_of = |slot| Some((*state.identities.get(slot)?, *state.links.get(slot)?));
            let mut linked: Vec<_> = redefined.slots().filter_map(link_of).collect();
            linked.sort_by_key(|(identity, _)| identity.id);
            linked
        };
        for (Identity { id, .. }, link) in linked(&base.state).into_iter().rev() {
            self.derived.attached.set_member(link.parent.slot(), id, false);
            self.derived.carriers.remove(id.slot());
        }
        let linked = linked(&self.state);
        for &(Identity { id, kind, .. }, ref link) in &linked {
            self.check_link(link).map_err(|fault| in_body(id, fault))?;
            require(
                kind == BodyKind::Static && link.rotation.is_unit(),
                "a body cannot lie under its parent",
            )?;
            self.derived.attached.set_member(link.parent.slot(), id, true);
        }

        // All that lies under a redefined body is redefined too.
        let mut unreached = linked.len();
        for top in redefined.slots() {
            let parent = self.state.links.get(top).map(|link| link.parent);
            if parent.is_some_and(|parent| redefined.contains(parent.slot())) {
                continue;
            }
            let below = self.descendants(top).into_iter();
            let below = below.map(|(identity, link)| (identity.id.slot(), link.parent));
            for (slot, parent) in parent.map(|parent| (top, parent)).into_iter().chain(below) {
                self.derived.carriers.assign(slot, self.carrier_under(parent));
                unreached -= 1;
            }
        }
        require(unreached == 0, "parents form a cycle")
    }

    fn derive_fits(&mut self, redefined: &Slots) -> Verdict {
        for slot in redefined.slots() {
            let Some(&identity) = self.state.identities.get(slot) else {
                self.derived.remove(slot);
                continue;
            };
            let def = BodyView::new(&*self, identity).def();
            let carrier = self.carrier_kind(self.state.links.get(slot));
            let fit =
                self.check_child_materials(&def.collider).and_then(|()| self.fit(&def, carrier));
            self.derived.set_fit(slot, fit.map_err(|fault| in_body(identity.id, fault))?);
        }
        Ok(())
    }
}

//! Which bodies and joints must be checked and derived anew, when state from outside replaces that of a
//! sound frame. To load a whole frame is to revise an empty one.

use alloc::vec::Vec;

use crate::frame::ids::Slot;
use crate::frame::state::{Change, Frame};
use crate::frame::storage::Column;

/// A set of slots.
pub(super) type Slots = Column<()>;

#[derive(Default)]
pub(super) struct Revision {
    /// The bodies that differ in anything, and those that rely on them.
    pub bodies: Slots,
    /// Of those, the ones whose definition or place under a parent may differ.
    pub redefined: Slots,
    /// The joints that differ in anything, and those that rely on what does.
    pub joints: Slots,
    /// Of those, the ones whose definition, bodies or geared joints may differ.
    pub rejoined: Slots,
    /// The bodies whose sleeping island may differ.
    pub sleepers: Slots,
    /// The islands whose resting pairs may have become impossible.
    pub islands: Slots,
}

impl Revision {
    /// Only `base` is known to be sound, so only its relations are followed.
    pub fn between(base: &Frame, frame: &Frame) -> Self {
        let mut revision = Self::default();
        let mut note = |change: Change| match change {
            Change::Rules => {}
            Change::Body(slot) => revision.bodies.set(slot, ()),
            Change::Pair(slots) => revision.bodies.set_each(slots.map(|slot| (slot, ()))),
            Change::Joint(slot) => revision.joints.set(slot, ()),
        };
        frame.state.changes(&base.state, &mut note);
        frame.caches.changes(&base.caches, &mut note);
        revision.find_redefined(base, frame);
        revision.find_rejoined(base, frame);
        revision.find_islands(base, frame);
        revision
    }

    fn find_redefined(&mut self, base: &Frame, frame: &Frame) {
        let is_redefined = |&slot: &Slot| {
            let [old, new] = [&base.state, &frame.state].map(|state| {
                let collider = (state.shapes.get(slot), state.surfaces.get(slot));
                let place = (state.links.get(slot), state.disabled.contains(slot));
                (state.identities.get(slot), collider, place)
            });
            old != new || base.state.options(slot) != frame.state.options(slot)
        };
        let mut open: Vec<_> = self.bodies.slots().filter(is_redefined).collect();
        while let Some(slot) = open.pop() {
            if self.redefined.contains(slot) {
                continue;
            }
            self.redefined.set(slot, ());
            self.bodies.set(slot, ());
            open.extend(base.derived.attached.members(slot).iter().map(|child| child.slot()));
            for relation in [&base.state.ignored, &base.state.parting, &base.derived.visits] {
                self.bodies.set_each(relation.members(slot).iter().map(|id| (id.slot(), ())));
            }
        }
    }

    fn find_rejoined(&mut self, base: &Frame, frame: &Frame) {
        frame.state.joints.differing(&base.state.joints, |slot, _| self.rejoined.set(slot, ()));
        for joint in self.redefined.slots().flat_map(|body| base.derived.joints.members(body)) {
            self.rejoined.set(joint.slot(), ());
        }
        for slot in self.rejoined.clone().slots() {
            self.rejoined
                .set_each(base.derived.gears.members(slot).iter().map(|id| (id.slot(), ())));
        }
        self.joints.set_each(self.rejoined.slots().map(|slot| (slot, ())));
    }

    fn find_islands(&mut self, base: &Frame, frame: &Frame) {
        let sleeps = &base.state.sleeps;
        let mut broken = Slots::default();
        frame.state.sleeps.differing(sleeps, |slot, [_, old]| {
            self.sleepers.set(slot, ());
            broken.set_each(old.map(|sleep| (sleep.island, ())));
        });
        for island in broken.slots() {
            let chain =
                core::iter::successors(Some(island), |&slot| sleeps.get(slot)?.next_in_island);
            self.sleepers.set_each(chain.map(|slot| (slot, ())));
        }

        self.islands = base.caches.disturbed.clone();
        for slot in self.bodies.slots() {
            self.islands.set(slot, ());
            self.islands.set_each(sleeps.get(slot).map(|sleep| (sleep.island, ())));
            // An awake dynamic body is in no resting pair.
            let is_free = base.derived.masses.contains(slot) && base.state.motions.contains(slot);
            if let Some(identity) = base.state.identities.get(slot).filter(|_| !is_free)
                && let Some(bounds) = base.caches.bounds.get(slot)
                && (frame.caches.bounds.get(slot) != Some(bounds) || self.redefined.contains(slot))
            {
                base.neighbors(&base.proxy(identity), bounds, false, &mut |other| {
                    self.islands
                        .set_each(sleeps.get(other.id.slot()).map(|sleep| (sleep.island, ())));
                });
            }
        }
    }
}

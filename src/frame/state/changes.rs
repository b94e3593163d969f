//! Finds whose state differs between two related frames, passing over all that they share.

use alloc::vec::Vec;

use super::compare::{Component, Owner};
use crate::frame::ids::{BodyId, Slot};
use crate::frame::model::{
    ContactPages, Contacts, Counters, MaterialRules, PhysicsEvent, Settings, SpatialMap,
};
use crate::frame::storage::{Column, Shared};
use crate::math::FxVec3;

/// Something that a step reads, and that differs between two frames.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    /// A setting or a rule for all bodies.
    Rules,
    Body(Slot),
    Joint(Slot),
    /// What two bodies are to each other: their contacts, or whether one ignores or senses the other.
    Pair([Slot; 2]),
}

pub(super) trait Changes {
    fn changes(&self, other: &Self, report: &mut impl FnMut(Change));
}

macro_rules! rules {
    ($($Type:ty),*) => {$(
        impl Changes for $Type {
            fn changes(&self, other: &Self, report: &mut impl FnMut(Change)) {
                if self != other {
                    report(Change::Rules);
                }
            }
        }
    )*};
}

rules!(Settings, Shared<Option<SpatialMap>>, Shared<MaterialRules>);

/// A step only adds to the counters.
impl Changes for Counters {
    fn changes(&self, _: &Self, _: &mut impl FnMut(Change)) {}
}

/// Focus points count only under the map's limits, where no step is repeated in part.
impl Changes for Shared<Vec<FxVec3>> {
    fn changes(&self, _: &Self, _: &mut impl FnMut(Change)) {}
}

/// A step reads no event. It only passes on those that edits have caused.
impl Changes for Shared<Vec<PhysicsEvent>> {
    fn changes(&self, _: &Self, _: &mut impl FnMut(Change)) {}
}

impl<T: Component> Changes for Column<T> {
    fn changes(&self, other: &Self, report: &mut impl FnMut(Change)) {
        self.differing(other, |slot, values| {
            let [a, b] = values.map(|value| value.map_or(&[][..], T::related));
            let mut members = missing_from(a, b).chain(missing_from(b, a)).peekable();
            match T::OWNER(slot) {
                Owner::Joint(slot) => report(Change::Joint(slot)),
                _ if members.peek().is_none() => report(Change::Body(slot)),
                _ => members.for_each(|member| report(Change::Pair([slot, member.slot()]))),
            }
        });
    }
}

/// The members of a sorted set that another lacks.
fn missing_from<'a>(set: &'a [BodyId], other: &'a [BodyId]) -> impl Iterator<Item = &'a BodyId> {
    set.iter().filter(|member| other.binary_search(member).is_err())
}

impl Changes for Column<Shared<Contacts>> {
    fn changes(&self, other: &Self, report: &mut impl FnMut(Change)) {
        self.differing(other, |island, _| report(Change::Body(island)));
    }
}

impl Changes for ContactPages {
    fn changes(&self, other: &Self, report: &mut impl FnMut(Change)) {
        self.differing(other, |bodies| report(Change::Pair(bodies.map(BodyId::slot))));
    }
}

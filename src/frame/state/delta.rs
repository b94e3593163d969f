//! What turns each section of one frame into that of another. `docs/formats.md` describes the bytes.

use alloc::vec::Vec;

use crate::codec::Record;
use crate::frame::ids::BodyId;
use crate::frame::model::{ContactPages, Contacts, Counters, Settings};
use crate::frame::storage::{Column, Shared};

pub(super) trait Patchable {
    type Patch: for<'a> Record<'a>;

    /// `None` if the two are equal.
    fn patch_from(&self, base: &Self) -> Option<Self::Patch>;

    fn apply(&mut self, patch: Self::Patch);
}

/// Implements [`Patchable`] for types that are sent whole.
macro_rules! replaced_whole {
    ($($Type:ty $(where $T:ident)?;)*) => {$(
        impl$(<$T: for<'a> Record<'a> + PartialEq>)? Patchable for $Type {
            type Patch = Self;

            fn patch_from(&self, base: &Self) -> Option<Self> {
                (self != base).then(|| Clone::clone(self))
            }

            fn apply(&mut self, patch: Self) {
                *self = patch;
            }
        }
    )*};
}

replaced_whole! {
    Settings;
    Counters;
    Shared<T> where T;
}

impl<T: for<'a> Record<'a> + Clone + PartialEq> Patchable for Column<T> {
    /// The new value of each slot that differs, or none.
    type Patch = Column<Option<T>>;

    fn patch_from(&self, base: &Self) -> Option<Self::Patch> {
        let mut patch = Column::default();
        self.differing(base, |slot, [own, _]| patch.set(slot, own.cloned()));
        (!patch.is_empty()).then_some(patch)
    }

    fn apply(&mut self, patch: Self::Patch) {
        for (slot, value) in patch.iter() {
            self.assign(slot, value.clone());
        }
    }
}

impl Patchable for ContactPages {
    /// The pairs that are gone, and those that are new or changed.
    type Patch = (Vec<[BodyId; 2]>, Contacts);

    fn patch_from(&self, base: &Self) -> Option<Self::Patch> {
        let (mut gone, mut changed) = (Vec::new(), Contacts::default());
        self.differing(base, |bodies @ [older, younger]| match self.find(older, younger) {
            Some(entry) => changed.push(entry),
            None => gone.push(bodies),
        });
        (!gone.is_empty() || !changed.pairs.is_empty()).then_some((gone, changed))
    }

    fn apply(&mut self, (mut outdated, changed): Self::Patch) {
        outdated.extend(changed.pairs.iter().map(|pair| pair.bodies));
        outdated.sort_unstable();
        self.splice(|bodies| outdated.binary_search(&bodies).is_ok(), &changed);
    }
}

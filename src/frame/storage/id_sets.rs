//! A set of handles for each body.

use alloc::vec::Vec;

use super::column::Column;
use super::digest::Digest;
use super::shared::Shared;
use crate::codec::{DecodeError, Encoding, Reader, Record};
use crate::frame::ids::{BodyId, Slot};

/// In order of creation, and never empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct IdSet<Id>(Shared<Vec<Id>>);

pub(crate) type BodySet = IdSet<BodyId>;

impl<Id> IdSet<Id> {
    pub fn ids(&self) -> &[Id] {
        &self.0
    }
}

impl<Id> Default for IdSet<Id> {
    fn default() -> Self {
        Self(Shared::default())
    }
}

impl Record<'_> for BodySet {
    fn version(&self) -> u32 {
        self.0.version()
    }

    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        self.0.write::<E>(version, out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, DecodeError> {
        Shared::read(input).map(Self)
    }
}

impl Digest for BodySet {
    fn digest(&self, out: &mut Vec<u8>) {
        self.0.digest(out);
    }
}

impl<Id: Copy + Ord> Column<IdSet<Id>> {
    #[inline]
    pub fn members(&self, owner: Slot) -> &[Id] {
        self.get(owner).map_or(&[], IdSet::ids)
    }

    #[inline]
    pub fn has(&self, owner: Slot, member: Id) -> bool {
        self.members(owner).binary_search(&member).is_ok()
    }

    /// Adds a member or takes it out.
    pub fn set_member(&mut self, owner: Slot, member: Id, is_member: bool) {
        let place = self.members(owner).binary_search(&member);
        if place.is_ok() == is_member {
            return;
        }
        let mut set = self.remove(owner).unwrap_or_default();
        match place {
            Ok(index) => drop(set.0.edit().remove(index)),
            Err(index) => set.0.edit().insert(index, member),
        }
        self.assign(owner, (!set.0.is_empty()).then_some(set));
    }
}

impl Column<BodySet> {
    /// For a relation that is stored with both of its bodies.
    pub fn set_pair(&mut self, [a, b]: [BodyId; 2], is_related: bool) {
        self.set_member(a.slot(), b, is_related);
        self.set_member(b.slot(), a, is_related);
    }

    /// Takes a body out of such a relation altogether.
    pub fn remove_pairs(&mut self, id: BodyId) {
        for other in self.remove(id.slot()).iter().flat_map(BodySet::ids) {
            self.set_member(other.slot(), id, false);
        }
    }
}

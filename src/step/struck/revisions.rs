//! The pairs that the forecast has changed. They stand beside the pass's list until it is done.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::frame::{BodyId, ChildContact, Contacts, Manifold, Pair, PairContacts};
use crate::math::narrow::Narrow;
use crate::step::tuning::{OUT_OF_REACH, SAME_FLOOR_COSINE};

/// A pair with all its manifolds and children.
pub(super) struct Revision {
    pair: Pair,
    manifolds: Vec<Manifold>,
    children: Vec<ChildContact>,
}

#[derive(Default)]
pub(super) struct Revisions {
    pairs: BTreeMap<[BodyId; 2], Revision>,
}

fn listed(contacts: &Contacts, ids: [BodyId; 2]) -> PairContacts<'_> {
    contacts.find(ids[0], ids[1]).unwrap_or(PairContacts::new(ids))
}

impl Revisions {
    /// A pair's manifolds as they now stand. Each keeps its index through all revisions.
    pub fn manifolds<'a>(&'a self, contacts: &'a Contacts, ids: [BodyId; 2]) -> &'a [Manifold] {
        self.pairs.get(&ids).map_or_else(|| listed(contacts, ids).manifolds, |own| &own.manifolds)
    }

    pub fn edit(&mut self, contacts: &Contacts, ids: [BodyId; 2]) -> &mut Revision {
        self.pairs.entry(ids).or_insert_with(|| {
            let PairContacts { pair, manifolds, children } = listed(contacts, ids);
            Revision { pair, manifolds: manifolds.into(), children: children.into() }
        })
    }

    /// Writes the revisions into the list, by way of `spare`. Tells whether there were any.
    pub fn apply(&mut self, contacts: &mut Contacts, spare: &mut Contacts) -> bool {
        if self.pairs.is_empty() {
            return false;
        }
        spare.clear();
        let mut revised = core::mem::take(&mut self.pairs).into_values().peekable();
        for entry in contacts.entries() {
            while let Some(new) = revised.next_if(|next| next.pair.bodies < entry.pair.bodies) {
                new.push_to(spare);
            }
            match revised.next_if(|next| next.pair.bodies == entry.pair.bodies) {
                Some(revision) => revision.push_to(spare),
                None => spare.push(entry),
            }
        }
        revised.for_each(|new| new.push_to(spare));
        core::mem::swap(contacts, spare);
        true
    }
}

impl Revision {
    /// Takes in the contacts along a new leg. The manifolds that have closed by its start stay, and the
    /// others were made for a way that is no longer taken.
    pub fn replace(
        &mut self,
        has_closed: impl Fn(usize, &Manifold) -> bool,
        manifolds: &[Manifold],
        children: &[ChildContact],
    ) {
        for (index, manifold) in self.manifolds.iter_mut().enumerate() {
            if !has_closed(index, manifold) {
                for point in &mut manifold.points[..manifold.point_count.into()] {
                    point.separation = OUT_OF_REACH;
                }
            }
        }
        let old_count = self.manifolds.len();
        for (index, new) in manifolds.iter().enumerate() {
            let is_alike = |old: &Manifold| {
                old.min_separation() < OUT_OF_REACH
                    && old.normal.get().dot(new.normal.get()) >= SAME_FLOOR_COSINE
            };
            let Ok(place) = u8::try_from(self.manifolds.len() + 1) else { break };
            if new.min_separation() < Narrow::ZERO
                || self.manifolds[..old_count].iter().any(is_alike)
            {
                continue;
            }
            self.manifolds.push(*new);
            for child in children.iter().filter(|child| usize::from(child.manifold) == index) {
                self.add_child(ChildContact { manifold: place - 1, ..*child });
            }
        }
    }

    fn add_child(&mut self, child: ChildContact) {
        match self.children.binary_search_by_key(&child.children, |own| own.children) {
            Ok(index) if self.children[index].is_touching => {}
            Ok(index) => self.children[index] = child,
            Err(index) => self.children.insert(index, child),
        }
    }

    fn push_to(self, contacts: &mut Contacts) {
        let Self { pair, manifolds, children } = &self;
        contacts.push(PairContacts { pair: *pair, manifolds, children });
    }
}

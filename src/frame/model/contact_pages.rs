//! The frame's sorted list of pairs, in pages, so that changing, comparing and hashing it cost what changed.
//!
//! A page is a stretch of a plain list. So a step hands over its list without a copy, and an edit makes
//! a small list for the pages that it touches. The handles of a pair alone decide whether it starts a
//! page, so equal contents have equal pages and equal hashes.

use alloc::vec::Vec;
use core::ops::Range;

use triomphe::Arc;

use super::contacts::{Contacts, Pair, PairContacts};
use crate::codec::{DecodeError, Encoding, FIRST_VERSION, HashCache, Reader, Record, hash_value};
use crate::frame::ids::BodyId;
use crate::frame::storage::{Digest, Shared};

/// One pair in so many starts a page. It is a power of two.
const MEAN_PAGE_LENGTH: usize = 16;

/// Fibonacci hashing spreads the starts evenly over consecutive handles.
#[inline]
fn starts_page([older, younger]: [BodyId; 2]) -> bool {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let key = (older.serial() << 20).wrapping_add(younger.serial());
    key.wrapping_mul(GOLDEN_RATIO).leading_zeros() >= MEAN_PAGE_LENGTH.ilog2()
}

/// It is never empty.
#[derive(Clone, Debug)]
pub(crate) struct ContactPage {
    list: Arc<Contacts>,
    pairs: Range<usize>,
    hash: HashCache,
}

impl ContactPage {
    #[inline]
    pub fn pairs(&self) -> &[Pair] {
        &self.list.pairs[self.pairs.clone()]
    }

    #[inline]
    pub fn first(&self) -> [BodyId; 2] {
        self.list.pairs[self.pairs.start].bodies
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = PairContacts<'_>> {
        self.pairs().iter().map(|pair| self.list.entry(pair))
    }

    /// The places of the page's manifolds in its list.
    fn manifolds(&self) -> Range<usize> {
        let start_of = |pair: &Pair| pair.first_manifold as usize;
        let end = self.list.pairs.get(self.pairs.end).map_or(self.list.manifolds.len(), start_of);
        start_of(&self.list.pairs[self.pairs.start])..end
    }

    fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.list, &other.list) && self.pairs == other.pairs
    }

    fn hash(&self, buffer: &mut Vec<u8>) -> u64 {
        self.hash.get_or(|| {
            let last = self.list.pairs[self.pairs.end - 1].bodies;
            let children = self.list.children_within(self.first(), last);
            hash_value(&(self.pairs(), &self.list.manifolds[self.manifolds()], children), buffer)
        })
    }
}

/// Appends the pages of a whole list.
fn paginate(list: &Arc<Contacts>, pages: &mut Vec<ContactPage>) {
    let mut start = 0;
    for pairs in list.pairs.chunk_by(|_, next| !starts_page(next.bodies)) {
        let pairs = start..start + pairs.len();
        start = pairs.end;
        pages.push(ContactPage { list: list.clone(), pairs, hash: HashCache::default() });
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ContactPages(Shared<Vec<ContactPage>>);

impl From<Contacts> for ContactPages {
    fn from(list: Contacts) -> Self {
        let mut pages = Vec::with_capacity(2 * list.pairs.len().div_ceil(MEAN_PAGE_LENGTH));
        paginate(&Arc::new(list), &mut pages);
        Self(Shared::new(pages))
    }
}

impl ContactPages {
    #[inline]
    pub fn pages(&self) -> &[ContactPage] {
        &self.0
    }

    pub fn pair_count(&self) -> usize {
        self.0.iter().map(|page| page.pairs.len()).sum()
    }

    pub fn manifold_count(&self) -> usize {
        self.0.iter().map(|page| page.manifolds().len()).sum()
    }

    /// In order.
    pub fn entries(&self) -> impl Iterator<Item = PairContacts<'_>> {
        self.0.iter().flat_map(ContactPage::entries)
    }

    pub fn find(&self, a: BodyId, b: BodyId) -> Option<PairContacts<'_>> {
        let bodies = [a.min(b), a.max(b)];
        let page = self.0.get(self.place_of(bodies))?;
        let index = page.pairs().binary_search_by_key(&bodies, |pair| pair.bodies).ok()?;
        Some(page.list.entry(&page.pairs()[index]))
    }

    /// The place of the page that holds a pair, or would hold it.
    fn place_of(&self, bodies: [BodyId; 2]) -> usize {
        self.0.partition_point(|page| page.first() <= bodies).saturating_sub(1)
    }

    /// The pairs that pass a test, as a plain list.
    pub fn select(&self, is_wanted: impl Fn([BodyId; 2]) -> bool) -> Contacts {
        let mut selected = Contacts::default();
        for page in self.pages() {
            for pair in page.pairs().iter().filter(|pair| is_wanted(pair.bodies)) {
                selected.push(page.list.entry(pair));
            }
        }
        selected
    }

    /// Takes a new list, and leaves the old one in its place for its buffers, unless that is shared.
    pub fn exchange(&mut self, list: &mut Contacts) {
        if self.0.is_empty() && list.pairs.is_empty() {
            return;
        }
        if let Some(pages) = self.0.edit_unshared()
            && let Some(ContactPage { list: mut old, .. }) = pages.pop()
        {
            pages.clear();
            if let Some(buffers) = Arc::get_mut(&mut old) {
                core::mem::swap(buffers, list);
                return paginate(&old, pages);
            }
        }
        *self = core::mem::take(list).into();
    }

    /// Takes out some pairs, and then adds those of a list that are missing.
    pub fn splice(&mut self, is_removed: impl Fn([BodyId; 2]) -> bool, added: &Contacts) {
        let loses_pair = |page: &ContactPage| page.pairs().iter().any(|p| is_removed(p.bodies));
        let mut is_touched: Vec<_> = self.0.iter().map(loses_pair).collect();
        // A page that loses its first pair runs on from the one before.
        for (before, page) in self.0.iter().skip(1).enumerate() {
            is_touched[before] |= is_removed(page.first());
        }
        for pair in &added.pairs {
            if let Some(is_touched) = is_touched.get_mut(self.place_of(pair.bodies)) {
                *is_touched = true;
            }
        }
        if added.pairs.is_empty() && !is_touched.contains(&true) {
            return;
        }

        let (mut pages, mut kept) = (Vec::with_capacity(self.0.len()), Vec::new());
        for (page, is_touched) in self.0.iter().zip(is_touched) {
            if is_touched {
                kept.extend(page.entries().filter(|entry| !is_removed(entry.pair.bodies)));
            } else {
                pages.push(page.clone());
            }
        }
        paginate(&Arc::new(kept.into_iter().chain(added.entries()).collect()), &mut pages);
        pages.sort_by_key(ContactPage::first);
        self.0 = Shared::new(pages);
    }

    /// Each pair that is not the same in both, in order.
    pub fn differing<'a>(&'a self, other: &'a Self, mut report: impl FnMut([BodyId; 2])) {
        let unshared = |own: &'a Self, other: &'a Self| {
            let is_shared = |page: &ContactPage| {
                other.0.get(other.place_of(page.first())).is_some_and(|other| other.is_same(page))
            };
            own.0.iter().filter(move |page| !is_shared(page)).flat_map(ContactPage::entries)
        };
        let mut others = unshared(other, self).peekable();
        for own in unshared(self, other) {
            while let Some(other) = others.next_if(|other| other.pair.bodies < own.pair.bodies) {
                report(other.pair.bodies);
            }
            if others.next_if(|other| other.pair.bodies == own.pair.bodies) != Some(own) {
                report(own.pair.bodies);
            }
        }
        others.for_each(|other| report(other.pair.bodies));
    }
}

impl PartialEq for ContactPages {
    fn eq(&self, other: &Self) -> bool {
        self.entries().eq(other.entries())
    }
}

impl Digest for ContactPages {
    fn digest(&self, out: &mut Vec<u8>) {
        let write_pages = |pages: &Vec<ContactPage>, out: &mut Vec<u8>| {
            let mut buffer = Vec::new();
            pages.iter().for_each(|page| page.hash(&mut buffer).digest(out));
        };
        self.0.hash_with(out, write_pages).digest(out);
    }
}

/// A file holds one plain list.
impl Record<'_> for ContactPages {
    fn version(&self) -> u32 {
        FIRST_VERSION
    }

    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        self.entries().collect::<Contacts>().write::<E>(version, out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, DecodeError> {
        Contacts::read(input).map(Self::from)
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeMap;

    use super::*;
    use crate::frame::ids::Slot;
    use crate::frame::model::contacts::Manifold;
    use crate::math::FxRng;

    /// Each pair with the number of its manifolds.
    type Model = BTreeMap<[BodyId; 2], usize>;

    fn list_of(model: &Model) -> Contacts {
        let manifolds = [Manifold::default(); 2];
        let entry = |(&bodies, &count): (&[BodyId; 2], &usize)| PairContacts {
            pair: Pair::new(bodies),
            manifolds: &manifolds[..count],
            children: &[],
        };
        model.iter().map(entry).collect()
    }

    fn digest(pages: &ContactPages) -> Vec<u8> {
        let mut out = Vec::new();
        pages.digest(&mut out);
        out
    }

    #[test]
    fn pages_act_as_a_map_and_their_hash_forgets_their_history() {
        let mut rng = FxRng::new(3);
        let body = |index: u64| BodyId::new(index + 1, Slot::at(index as usize)).unwrap();
        let (mut pages, mut model) = (ContactPages::default(), Model::new());
        for _ in 0..500 {
            let (before, model_before) = (pages.clone(), model.clone());
            let (gone, mut added) = (body(rng.below(40)), Model::new());
            for _ in 0..rng.below(20) {
                let older = rng.below(20);
                added.insert([older, older + 1 + rng.below(20)].map(body), rng.below(3) as usize);
            }
            pages.splice(|bodies| bodies.contains(&gone), &list_of(&added));
            model.retain(|bodies, _| !bodies.contains(&gone));
            added.append(&mut model);
            model = added;

            let rebuilt = ContactPages::from(list_of(&model));
            assert_eq!((&pages, digest(&pages)), (&rebuilt, digest(&rebuilt)));
            assert_eq!(digest(&pages) == digest(&before), model == model_before);
            for (&[older, younger], &count) in &model {
                assert_eq!(pages.find(younger, older).unwrap().manifolds.len(), count);
            }
            let (mut found, mut expected) = (Vec::new(), Vec::<[BodyId; 2]>::new());
            pages.differing(&before, |bodies| found.push(bodies));
            expected.extend(model.keys().chain(model_before.keys()));
            expected.retain(|bodies| model.get(bodies) != model_before.get(bodies));
            expected.sort_unstable();
            expected.dedup();
            assert_eq!(found, expected);
        }
    }
}

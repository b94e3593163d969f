//! A persistent R-tree (Guttman) of boxes. Clones share nodes, and an edit copies only the path
//! that it walks. Its shape depends on its history, so callers must not depend on the order in
//! which it reports.

mod split;
mod tags;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;
use core::cell::Cell;

use triomphe::Arc;

use self::split::{halve, split_if_full};
pub(crate) use self::tags::{Item, Tags};
use crate::math::precise::{Bounds, Distance, Ray, Span};

const MAX_ENTRIES: usize = 12;
/// A leaf with fewer entries is dissolved, and they are inserted afresh.
const MIN_ENTRIES: usize = 2;

#[derive(Clone, Debug)]
struct Node<T> {
    /// The tags of all items below.
    tags: Tags,
    content: Content<T>,
}

#[derive(Clone, Debug)]
enum Content<T> {
    Leaf(Vec<(Bounds, T)>),
    Branch(Vec<(Bounds, Arc<Node<T>>)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Tree<T> {
    root: Arc<Node<T>>,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { root: Arc::new(Node { tags: Tags::default(), content: Content::Leaf(Vec::new()) }) }
    }
}

/// The branches to take from the root and then the place in the leaf, in four bits each from the lowest.
/// A root splits only after several times as many insertions as the last, so 32 levels are never reached.
type Path = u128;

/// The items that an edit has left without a place: one that moved, and those of a dissolved leaf.
type Orphans<T> = [Option<(Bounds, T)>; MIN_ENTRIES];

impl<T: Item> Tree<T> {
    /// Reports every item whose box overlaps `bounds`.
    pub fn overlapping(&self, bounds: &Bounds, report: &mut impl FnMut(T)) {
        self.overlapping_with(Tags::ALL, bounds, report);
    }

    /// The same, of the items whose tags [`meet`](Tags::meet) those that are `wanted`.
    pub fn overlapping_with(&self, wanted: Tags, bounds: &Bounds, report: &mut impl FnMut(T)) {
        self.search(wanted, &|entry| entry.overlaps(bounds), report);
    }

    /// Reports every wanted item whose box passes a test. Any box around one that passes must pass too.
    pub fn search(
        &self,
        wanted: Tags,
        test: &impl Fn(&Bounds) -> bool,
        report: &mut impl FnMut(T),
    ) {
        self.root.search(wanted, test, report);
    }

    /// Whether any item's box overlaps `bounds`.
    pub fn any_overlaps(&self, bounds: &Bounds) -> bool {
        let is_found = Cell::new(false);
        self.search(Tags::ALL, &|entry| !is_found.get() && entry.overlaps(bounds), &mut |_| {
            is_found.set(true)
        });
        is_found.get()
    }

    /// Reports the wanted items whose boxes a ray meets within `limit`, mostly nearest first. `report` may
    /// lower the limit.
    pub fn cast(
        &self,
        wanted: Tags,
        ray: &Ray,
        limit: &Cell<Distance>,
        report: &mut impl FnMut(T, Span),
    ) {
        self.root.cast(wanted, ray, Span::up_to(limit.get()), limit, report);
    }

    /// A tree of many items at once. Unlike inserting and updating, this is no slower where they overlap.
    pub fn of(items: &mut [(Bounds, T)]) -> Self {
        Self { root: Arc::new(Node::of(items)) }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(&self.root.content, Content::Leaf(items) if items.is_empty())
    }

    pub fn insert(&mut self, bounds: Bounds, item: T) {
        if let Some(sibling) = Arc::make_mut(&mut self.root).insert(bounds, item) {
            let halves = [self.root.clone(), Arc::new(sibling)];
            self.root = Arc::new(Node::new(Content::Branch(
                halves.map(|half| (half.bounds(), half)).into(),
            )));
        }
    }

    /// Removes the item that was inserted with exactly these bounds, if it is there.
    pub fn remove(&mut self, bounds: &Bounds, item: T) {
        self.replace(bounds, item, None);
    }

    /// Gives an item new bounds.
    pub fn update(&mut self, old: &Bounds, new: Bounds, item: T) {
        self.replace(old, item, Some(new));
    }

    fn replace(&mut self, old: &Bounds, item: T, new: Option<Bounds>) {
        let Some(path) = self.root.locate(old, item) else { return };
        let mut orphans = [None; MIN_ENTRIES];
        Arc::make_mut(&mut self.root).replace(path, new, &mut orphans);
        while let Content::Branch(children) = &self.root.content
            && children.len() <= 1
        {
            self.root =
                children.first().map_or_else(|| Self::default().root, |only| only.1.clone());
        }
        for (bounds, item) in orphans.into_iter().flatten() {
            self.insert(bounds, item);
        }
    }
}

fn enclose<E>(entries: &[(Bounds, E)]) -> Bounds {
    entries.iter().map(|entry| entry.0).reduce(|a, b| a.union(&b)).unwrap_or_default()
}

impl<T: Item> Node<T> {
    fn new(content: Content<T>) -> Self {
        let mut node = Self { tags: Tags::default(), content };
        node.gather_tags();
        node
    }

    fn gather_tags(&mut self) {
        self.tags = match &self.content {
            Content::Leaf(items) => {
                items.iter().fold(Tags::default(), |all, item| all | item.1.tags())
            }
            Content::Branch(children) => {
                children.iter().fold(Tags::default(), |all, child| all | child.1.tags)
            }
        };
    }

    fn bounds(&self) -> Bounds {
        match &self.content {
            Content::Leaf(items) => enclose(items),
            Content::Branch(children) => enclose(children),
        }
    }

    fn search(&self, wanted: Tags, test: &impl Fn(&Bounds) -> bool, report: &mut impl FnMut(T)) {
        if !self.tags.meet(wanted) {
            return;
        }
        match &self.content {
            Content::Leaf(items) => {
                for (bounds, item) in items {
                    if test(bounds) && item.tags().meet(wanted) {
                        report(*item);
                    }
                }
            }
            Content::Branch(children) => {
                for (_, child) in children.iter().filter(|child| test(&child.0)) {
                    child.search(wanted, test, report);
                }
            }
        }
    }

    /// `span` is the ray's within this node.
    fn cast(
        &self,
        wanted: Tags,
        ray: &Ray,
        span: Span,
        limit: &Cell<Distance>,
        report: &mut impl FnMut(T, Span),
    ) {
        #[inline(always)]
        fn near<E>(entries: &[(Bounds, E)], corridor: &Bounds) -> u32 {
            entries
                .iter()
                .rev()
                .fold(0, |bits, entry| bits << 1 | u32::from(entry.0.overlaps(corridor)))
        }
        let (mut node, corridor) =
            (self, ray.corridor_bounds(Span { exit: span.exit.min(limit.get()), ..span }));
        while node.tags.meet(wanted) {
            let children = match &node.content {
                Content::Branch(children) => children,
                Content::Leaf(items) => {
                    let span_of = |index: usize| {
                        let (bounds, item) = &items[index];
                        ray.span(bounds, limit.get()).filter(|_| item.tags().meet(wanted))
                    };
                    return nearest_first::<MAX_ENTRIES>(
                        near(items, &corridor),
                        span_of,
                        limit,
                        |index, span| report(items[index].1, span),
                    );
                }
            };
            // Where there is no choice, the corridor needs no narrowing.
            let near = near(children, &corridor);
            if !near.is_power_of_two() {
                let span_of = |index: usize| ray.span(&children[index].0, limit.get());
                return nearest_first::<MAX_ENTRIES>(near, span_of, limit, |index, span| {
                    children[index].1.cast(wanted, ray, span, limit, report)
                });
            }
            node = &children[near.trailing_zeros() as usize].1;
        }
    }

    fn of(items: &mut [(Bounds, T)]) -> Self {
        if items.len() <= MAX_ENTRIES {
            return Self::new(Content::Leaf(items.into()));
        }
        let quarters = halve(items).into_iter().flat_map(halve);
        let children = quarters.map(|items| Arc::new(Self::of(items)));
        Self::new(Content::Branch(children.map(|child| (child.bounds(), child)).collect()))
    }

    fn locate(&self, bounds: &Bounds, item: T) -> Option<Path> {
        match &self.content {
            Content::Leaf(items) => {
                items.iter().position(|entry| entry.1 == item).map(|place| place as Path)
            }
            Content::Branch(children) => {
                let mut around = (0..).zip(children).filter(|(_, child)| child.0.contains(bounds));
                around.find_map(|(place, child)| Some(child.1.locate(bounds, item)? << 4 | place))
            }
        }
    }

    /// Returns the new sibling if this node had to split.
    fn insert(&mut self, bounds: Bounds, item: T) -> Option<Self> {
        self.tags = self.tags | item.tags();
        let sibling = match &mut self.content {
            Content::Leaf(items) => {
                items.push((bounds, item));
                split_if_full(items).map(Content::Leaf)
            }
            Content::Branch(children) => {
                // Size counts a little beside growth, or a branch with one huge box would attract everything.
                let cost = |outer: &Bounds| 64 * outer.union(&bounds).area() - 63 * outer.area();
                let (outer, child) = children.iter_mut().min_by_key(|child| cost(&child.0))?;
                *outer = outer.union(&bounds);
                let sibling = Arc::make_mut(child).insert(bounds, item)?;
                *outer = child.bounds();
                children.push((sibling.bounds(), Arc::new(sibling)));
                split_if_full(children).map(Content::Branch)
            }
        }?;
        self.gather_tags();
        Some(Self::new(sibling))
    }

    /// Changes or removes the item at the end of `path`. Items that lose their place go to `orphans`.
    fn replace(&mut self, path: Path, new: Option<Bounds>, orphans: &mut Orphans<T>) {
        let (place, rest) = (path as usize % 16, path >> 4);
        match &mut self.content {
            Content::Leaf(items) => {
                let (_, item) = items.swap_remove(place);
                // An item stays while it keeps near the others, which is much cheaper than a search.
                let stays = |new: &Bounds| {
                    let others = enclose(items);
                    !items.is_empty()
                        && (others.overlaps(new) || others.union(new).area() <= 2 * others.area())
                };
                match new {
                    Some(new) if stays(&new) => items.push((new, item)),
                    _ => orphans[0] = new.map(|new| (new, item)),
                }
            }
            Content::Branch(children) => {
                let (outer, child) = &mut children[place];
                let child = Arc::make_mut(child);
                child.replace(rest, new, orphans);
                let mut is_kept = false;
                match &child.content {
                    Content::Leaf(items) if items.len() < MIN_ENTRIES => {
                        orphans[1..]
                            .iter_mut()
                            .zip(items)
                            .for_each(|(orphan, item)| *orphan = Some(*item));
                    }
                    Content::Branch(below) if below.is_empty() => {}
                    Content::Leaf(_) | Content::Branch(_) => {
                        *outer = child.bounds();
                        is_kept = true;
                    }
                }
                if !is_kept {
                    children.swap_remove(place);
                }
            }
        }
        if new.is_none() || orphans[0].is_some() {
            self.gather_tags();
        }
    }
}

/// Of up to `N` boxes, tests those whose bits are set in `near`, and visits those that a ray meets, as long
/// as they are within `limit`.
#[inline(always)]
pub(super) fn nearest_first<const N: usize>(
    mut near: u32,
    span_of: impl Fn(usize) -> Option<Span>,
    limit: &Cell<Distance>,
    mut visit: impl FnMut(usize, Span),
) {
    if near == 0 {
        return;
    } else if near.is_power_of_two() {
        let only = near.trailing_zeros() as usize;
        return span_of(only).into_iter().for_each(|span| visit(only, span));
    }
    let (mut spans, mut met) = ([None; N], 0u32);
    while near != 0 {
        let index = near.trailing_zeros() as usize;
        near &= near - 1;
        spans[index] = span_of(index);
        met |= u32::from(spans[index].is_some()) << index;
    }
    // Mostly the first or the second ends the search, so they are picked and not sorted.
    while met != 0 {
        let rest = core::iter::successors(Some(met), |bits| {
            Some(bits & (bits - 1)).filter(|&bits| bits != 0)
        });
        let entries = rest
            .map(|bits| bits.trailing_zeros() as usize)
            .filter_map(|index| Some((index, spans[index]?)));
        let Some((index, span)) =
            entries.min_by_key(|entry| entry.1.enter).filter(|entry| entry.1.enter <= limit.get())
        else {
            return;
        };
        met &= !(1 << index);
        visit(index, span);
    }
}

//! Pair finding under the limits of the map's tiers.
//!
//! Awake bodies enter their cells one by one, nearer tiers first and then the older, and pair with
//! what is there. No step looks at more than a limit allows, so a heap costs in proportion to its
//! bodies. Only occupied cells exist, and only for this pass.

use alloc::vec::Vec;

use super::filter::{may_pair, ordered};
use crate::codec::LookupTable;
use crate::frame::{
    BodyId, BodyKind, Cell, CellRange, Diagnostics, Frame, Proxy, SpatialMap, TierLimits, WorldId,
};
use crate::math::FxRng;
use crate::math::precise::Bounds;
use crate::step::bodies::{BodyIndex, StepBodies};
use crate::step::trace::add_to_count;
use crate::step::tuning::MAX_CELLS_PER_BODY;

/// Under limits, empties the trees of the awake bodies until they have moved. Updating those in a
/// heap would cost the square of its bodies.
pub fn suspend_awake_trees(frame: &mut Frame) {
    if frame.limits().is_some() {
        frame.clear_awake_trees();
    }
}

/// Builds afresh the trees that [`suspend_awake_trees`] has emptied.
pub fn resume_awake_trees(frame: &mut Frame) {
    if frame.limits().is_some() {
        frame.rebuild_awake_trees();
    }
}

pub fn limit_as_usize(limit: Option<u32>) -> usize {
    limit.map_or(usize::MAX, |limit| limit as usize)
}

/// An awake body in the map.
#[derive(Clone, Copy)]
struct GridBody {
    index: BodyIndex,
    proxy: Proxy,
    bounds: Bounds,
    world: WorldId,
    limits: TierLimits,
    pairs_left: usize,
    /// The body has had to refuse a pair, which was counted, and is asked no more.
    is_closed: bool,
    /// A limit has hidden a cell or another body from this one.
    is_cut_short: bool,
}

/// What is in one cell.
#[derive(Default)]
struct Bucket {
    /// The static bodies, and the others that are not awake, each in order of creation.
    statics: Vec<Proxy>,
    resting: Vec<Proxy>,
    /// How many awake bodies have entered.
    entered: usize,
    /// The awake bodies that may still take pairs.
    open: Vec<usize>,
}

impl Bucket {
    /// A bucket with the still bodies within `bounds`.
    fn new(frame: &Frame, world: WorldId, bounds: &Bounds) -> Self {
        let mut bucket = Self::default();
        if let Some(trees) = frame.worlds.get(world) {
            trees.still.overlapping(bounds, &mut |proxy| {
                if proxy.kind == BodyKind::Static {
                    bucket.statics.push(proxy);
                } else {
                    bucket.resting.push(proxy);
                }
            });
        }
        bucket.statics.sort_unstable_by_key(|proxy| proxy.id);
        bucket.resting.sort_unstable_by_key(|proxy| proxy.id);
        bucket
    }
}

/// The awake bodies, and the pairs that their limits have allowed.
#[derive(Default)]
struct Pairing {
    /// In the order in which they are served.
    bodies: Vec<GridBody>,
    paired: LookupTable<[BodyId; 2], ()>,
    pairs: Vec<[BodyId; 2]>,
    diagnostics: Diagnostics,
}

impl Pairing {
    /// Pairs a body with another if they overlap and both have room. `other_index` is set if the other
    /// is awake too.
    fn offer(&mut self, frame: &Frame, own: usize, other: Proxy, other_index: Option<usize>) {
        let GridBody { proxy, bounds, .. } = self.bodies[own];
        let pair = ordered(proxy.id, other.id);
        let other_bounds = frame.caches.bounds.get(other.id.slot());
        let overlaps = other_bounds.is_some_and(|theirs| theirs.overlaps(&bounds));
        if !overlaps || !may_pair(frame, proxy, other) || self.paired.contains_key(&pair) {
            return;
        }
        let sides = [own].into_iter().chain(other_index);
        if let Some(full) = sides.clone().find(|&side| self.bodies[side].pairs_left == 0) {
            if !self.bodies[full].is_closed {
                self.bodies[full].is_closed = true;
                add_to_count(&mut self.diagnostics.dropped_pairs, 1);
            }
            return;
        }
        for side in sides {
            self.bodies[side].pairs_left -= 1;
        }
        self.paired.insert(pair, ());
        self.pairs.push(pair);
    }

    fn offer_still(&mut self, frame: &Frame, own: usize, others: &[Proxy]) {
        for &other in others {
            if self.bodies[own].is_closed {
                return;
            }
            self.offer(frame, own, other, None);
        }
    }

    /// Offers a body the awake ones of a list, the latest first, and drops from the list those that close.
    fn offer_awake(&mut self, frame: &Frame, own: usize, open: &mut Vec<usize>) {
        for place in (0..open.len()).rev() {
            if self.bodies[own].is_closed {
                return;
            }
            let other = open[place];
            self.offer(frame, own, self.bodies[other].proxy, Some(other));
            if self.bodies[other].is_closed {
                open.swap_remove(place);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Grid {
    pairing: Pairing,
    buckets: Vec<Bucket>,
    by_cell: LookupTable<(WorldId, Cell), usize>,
}

impl Grid {
    /// Adds every pair that has an awake body.
    pub fn find_pairs(
        &mut self,
        frame: &mut Frame,
        bodies: &mut StepBodies,
        limits: &[TierLimits; 4],
        pairs: &mut Vec<[BodyId; 2]>,
    ) {
        let Some(&map) = frame.map() else { return };
        self.buckets.clear();
        self.by_cell.clear();
        self.pairing.paired.clear();
        self.pairing.diagnostics = frame.diagnostics();
        self.list_bodies(frame, bodies, limits, pairs);

        let mut oversized = Vec::new();
        for own in 0..self.pairing.bodies.len() {
            let GridBody { proxy, bounds, world, limits, .. } = self.pairing.bodies[own];
            let Some(range) = map.range_of(bounds.to_fx()) else { continue };
            let taken = range.count().min(limits.cells_per_body.map_or(u64::MAX, u64::from));
            if taken > MAX_CELLS_PER_BODY {
                oversized.push(own);
                continue;
            }
            add_to_count(&mut self.pairing.diagnostics.dropped_cells, range.count() - taken);
            self.pairing.bodies[own].is_cut_short = taken < range.count();
            let buckets: Vec<_> = sample_cells(&map, proxy.id, range, taken)
                .map(|cell| self.bucket_of(frame, &map, world, cell))
                .collect();
            self.enter(frame, own, &buckets);
        }
        for own in oversized {
            let GridBody { world, bounds, .. } = self.pairing.bodies[own];
            let open = (0..self.pairing.bodies.len()).filter(|&other| other != own).collect();
            self.buckets.push(Bucket { open, ..Bucket::new(frame, world, &bounds) });
            self.enter(frame, own, &[self.buckets.len() - 1]);
        }
        for body in &self.pairing.bodies {
            bodies.flags_mut(body.index).is_over_limit = body.is_closed || body.is_cut_short;
        }
        pairs.append(&mut self.pairing.pairs);
        frame.state.counters.diagnostics = self.pairing.diagnostics;
    }

    /// Lists the awake bodies in the map, and pairs all awake bodies with surfaces, which no limit counts.
    fn list_bodies(
        &mut self,
        frame: &Frame,
        bodies: &StepBodies,
        limits: &[TierLimits; 4],
        pairs: &mut Vec<[BodyId; 2]>,
    ) {
        let all = bodies.indices().zip(bodies.all_flags());
        let awake = all.filter(|(_, flags)| flags.is_awake && !flags.is_sensor);
        let mut ranked: Vec<_> =
            awake.map(|(index, flags)| (frame.tier_in(flags.id.slot()), index, flags)).collect();
        ranked.sort_unstable_by_key(|(tier, _, flags)| (*tier, flags.id));
        self.pairing.bodies.clear();
        for (tier, index, flags) in ranked {
            let Ok(identity) = frame.identity(flags.id) else { continue };
            if frame.derived.shapeless.contains(flags.id.slot()) {
                continue;
            }
            let proxy = frame.proxy(identity);
            let bounds = frame.caches.bounds.value(flags.id.slot());
            frame.worlds.surfaces.overlapping(&bounds, &mut |surface| {
                if may_pair(frame, proxy, surface) {
                    pairs.push(ordered(proxy.id, surface.id));
                }
            });
            if !flags.is_off_map {
                let limits = limits[tier as usize];
                self.pairing.bodies.push(GridBody {
                    index,
                    proxy,
                    bounds,
                    world: frame.state.filters.value(flags.id.slot()).world,
                    limits,
                    pairs_left: limit_as_usize(limits.pairs_per_body),
                    is_closed: false,
                    is_cut_short: false,
                });
            }
        }
    }

    fn bucket_of(&mut self, frame: &Frame, map: &SpatialMap, world: WorldId, cell: Cell) -> usize {
        *self.by_cell.entry((world, cell)).or_insert_with(|| {
            let bounds = Bounds::from_fx(map.cell_aabb(cell).unwrap_or_default());
            self.buckets.push(Bucket::new(frame, world, &bounds));
            self.buckets.len() - 1
        })
    }

    /// Pairs a body with what is in its buckets. Static bodies come first in all, so that it keeps its floor.
    fn enter(&mut self, frame: &Frame, own: usize, buckets: &[usize]) {
        let pairing = &mut self.pairing;
        let limits = pairing.bodies[own].limits;
        let max_statics = limit_as_usize(limits.static_per_cell);
        let max_moving = limit_as_usize(limits.moving_per_cell);
        for &bucket in buckets {
            let statics = &self.buckets[bucket].statics;
            let (seen, hidden) = statics.split_at(statics.len().min(max_statics));
            add_to_count(&mut pairing.diagnostics.dropped_static_bodies, hidden.len());
            pairing.bodies[own].is_cut_short |= !hidden.is_empty();
            pairing.offer_still(frame, own, seen);
        }
        for &bucket in buckets {
            let Bucket { resting, entered, open, .. } = &mut self.buckets[bucket];
            if *entered >= max_moving {
                add_to_count(&mut pairing.diagnostics.dropped_moving_bodies, 1);
                pairing.bodies[own].is_cut_short = true;
                continue;
            }
            *entered += 1;
            // Sleepers get the room that is left.
            let (seen, hidden) = resting.split_at(resting.len().min(max_moving - *entered));
            add_to_count(&mut pairing.diagnostics.dropped_moving_bodies, hidden.len());
            pairing.bodies[own].is_cut_short |= !hidden.is_empty();
            pairing.offer_still(frame, own, seen);
            pairing.offer_awake(frame, own, open);
            open.push(own);
        }
    }
}

/// One cell from each of `taken` equal runs of a range. A body draws the same in every tick.
fn sample_cells(
    map: &SpatialMap,
    id: BodyId,
    range: CellRange,
    taken: u64,
) -> impl Iterator<Item = Cell> + use<> {
    let mut rng = FxRng::new(map.seed() ^ FxRng::new(id.serial()).next_u64());
    (0..taken).map(move |run| {
        let [start, end] = [run, run + 1].map(|run| range.count() * run / taken);
        range.nth(start + rng.below(end - start))
    })
}

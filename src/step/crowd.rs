//! Pair finding under the limits of the map's tiers.
//!
//! Awake bodies enter their cells one by one, nearer tiers first and then the older, and pair with
//! what is there. No step looks at more than a limit allows, so a heap costs in proportion to its
//! bodies. Only occupied cells exist, and only for this pass.

use alloc::vec::Vec;

use super::actors::{Cast, Role};
use super::broad_phase::may_pair;
use super::{child_events, events};
use crate::codec::LookupTable;
use crate::frame::{
    BodyId, BodyKind, Cell, CellRange, Diagnostics, Frame, PhysicsEvent, Proxy, SpatialMap,
    TierLimits, WorldId,
};
use crate::frame::{Contacts, Pair};
use crate::math::FxRng;
use crate::math::precise::Bounds;

/// A body that would enter more cells than this has the whole map as its one cell.
const MAX_CELLS: u64 = 4096;

fn most(limit: Option<u32>) -> usize {
    limit.map_or(usize::MAX, |limit| limit as usize)
}

fn count(counter: &mut u64, more: impl TryInto<u64>) {
    *counter = counter.saturating_add(more.try_into().unwrap_or(u64::MAX));
}

/// An awake body in the map.
#[derive(Clone, Copy)]
struct Member {
    proxy: Proxy,
    bounds: Bounds,
    world: WorldId,
    limits: TierLimits,
    pairs_left: usize,
    /// It has had to refuse a pair, which was counted, and is asked no more.
    is_closed: bool,
}

/// What is in one cell.
#[derive(Default)]
struct Room {
    /// In order of creation.
    statics: Vec<Proxy>,
    resting: Vec<Proxy>,
    /// How many members have entered, and those of them that may still take pairs.
    entered: usize,
    open: Vec<usize>,
}

impl Room {
    fn furnish(frame: &Frame, world: WorldId, bounds: &Bounds) -> Self {
        let mut room = Self::default();
        if let Some(trees) = frame.worlds.get(world) {
            trees.still.overlapping(bounds, &mut |proxy| {
                let is_static =
                    frame.identity(proxy.id).is_ok_and(|body| body.kind == BodyKind::Static);
                if is_static { &mut room.statics } else { &mut room.resting }.push(proxy);
            });
        }
        room.statics.sort_unstable_by_key(|proxy| proxy.id);
        room.resting.sort_unstable_by_key(|proxy| proxy.id);
        room
    }
}

/// The members, and the pairs that they have made.
#[derive(Default)]
struct Ledger {
    members: Vec<Member>,
    paired: LookupTable<[BodyId; 2], ()>,
    pairs: Vec<[BodyId; 2]>,
    diagnostics: Diagnostics,
}

impl Ledger {
    /// Pairs a member with another body if they overlap and both have room. `index` is the other's, if it is a member.
    fn offer(&mut self, frame: &Frame, own: usize, other: Proxy, index: Option<usize>) {
        let Member { proxy, bounds, .. } = self.members[own];
        let bodies = [proxy.id.min(other.id), proxy.id.max(other.id)];
        let overlaps =
            frame.caches.bounds.get(other.id.slot()).is_some_and(|theirs| theirs.overlaps(&bounds));
        if !overlaps || !may_pair(frame, proxy, other) || self.paired.contains_key(&bodies) {
            return;
        }
        let both = [own].into_iter().chain(index);
        if let Some(full) = both.clone().find(|&side| self.members[side].pairs_left == 0) {
            let was_closed = core::mem::replace(&mut self.members[full].is_closed, true);
            return count(&mut self.diagnostics.dropped_pairs, !was_closed);
        }
        both.for_each(|side| self.members[side].pairs_left -= 1);
        self.paired.insert(bodies, ());
        self.pairs.push(bodies);
    }

    fn offer_still(&mut self, frame: &Frame, own: usize, others: &[Proxy]) {
        for &other in others {
            if self.members[own].is_closed {
                return;
            }
            self.offer(frame, own, other, None);
        }
    }

    /// Offers a member those of a list, the latest first, and drops from it those that have closed.
    fn offer_members(&mut self, frame: &Frame, own: usize, open: &mut Vec<usize>) {
        for place in (0..open.len()).rev() {
            if self.members[own].is_closed {
                return;
            }
            let other = open[place];
            self.offer(frame, own, self.members[other].proxy, Some(other));
            if self.members[other].is_closed {
                open.swap_remove(place);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Crowd {
    ledger: Ledger,
    rooms: Vec<Room>,
    by_cell: LookupTable<(WorldId, Cell), usize>,
}

impl Crowd {
    /// Adds every pair that has an awake body.
    pub fn find_pairs(
        &mut self,
        frame: &mut Frame,
        cast: &Cast,
        limits: &[TierLimits; 4],
        pairs: &mut Vec<[BodyId; 2]>,
    ) {
        let Some(&map) = frame.map() else { return };
        self.rooms.clear();
        self.by_cell.clear();
        self.ledger.paired.clear();
        self.ledger.diagnostics = frame.diagnostics();
        self.enrol(frame, cast, limits, pairs);
        let mut giants = Vec::new();
        for own in 0..self.ledger.members.len() {
            let Member { proxy, bounds, limits, .. } = self.ledger.members[own];
            let Some(range) = map.range_of(bounds.to_fx()) else { continue };
            let taken = range.count().min(limits.cells_per_body.map_or(u64::MAX, u64::from));
            if taken > MAX_CELLS {
                giants.push(own);
                continue;
            }
            count(&mut self.ledger.diagnostics.dropped_cells, range.count() - taken);
            let rooms: Vec<_> = sample(&map, proxy.id, range, taken)
                .map(|cell| self.room_of(frame, &map, own, cell))
                .collect();
            self.enter(frame, own, &rooms);
        }
        for own in giants {
            let Member { world, bounds, .. } = self.ledger.members[own];
            let open = (0..self.ledger.members.len()).filter(|&other| other != own).collect();
            self.rooms.push(Room { open, ..Room::furnish(frame, world, &bounds) });
            self.enter(frame, own, &[self.rooms.len() - 1]);
        }
        pairs.append(&mut self.ledger.pairs);
        frame.state.counters.diagnostics = self.ledger.diagnostics;
    }

    /// Lists the members in the order in which they are served, and pairs all awake bodies with surfaces.
    fn enrol(
        &mut self,
        frame: &Frame,
        cast: &Cast,
        limits: &[TierLimits; 4],
        pairs: &mut Vec<[BodyId; 2]>,
    ) {
        let awake = cast.roles.iter().filter(|role| role.is_awake && !role.is_sensor);
        let mut ranked: Vec<_> = awake.map(|role| (frame.tier_in(role.id.slot()), role)).collect();
        ranked.sort_unstable_by_key(|(tier, role)| (*tier, role.id));
        self.ledger.members.clear();
        for (tier, &Role { id, is_dynamic, is_off_map, .. }) in ranked {
            let (proxy, limits, bounds) = (
                Proxy { id, is_dynamic },
                limits[tier as usize],
                frame.caches.bounds.value(id.slot()),
            );
            frame.worlds.surfaces.overlapping(&bounds, &mut |surface| {
                pairs.extend(
                    may_pair(frame, proxy, surface)
                        .then_some([id.min(surface.id), id.max(surface.id)]),
                );
            });
            let (world, pairs_left) =
                (frame.state.filters.value(id.slot()).world, most(limits.pairs_per_body));
            self.ledger.members.extend((!is_off_map).then_some(Member {
                proxy,
                bounds,
                world,
                limits,
                pairs_left,
                is_closed: false,
            }));
        }
    }

    fn room_of(&mut self, frame: &Frame, map: &SpatialMap, own: usize, cell: Cell) -> usize {
        let world = self.ledger.members[own].world;
        *self.by_cell.entry((world, cell)).or_insert_with(|| {
            self.rooms.push(Room::furnish(
                frame,
                world,
                &Bounds::from_fx(map.cell_aabb(cell).unwrap_or_default()),
            ));
            self.rooms.len() - 1
        })
    }

    /// Static bodies come first in all of a member's cells, so that it keeps its floor.
    fn enter(&mut self, frame: &Frame, own: usize, rooms: &[usize]) {
        let (limits, ledger) = (self.ledger.members[own].limits, &mut self.ledger);
        for &room in rooms {
            let statics = &self.rooms[room].statics;
            let (seen, hidden) = statics.split_at(statics.len().min(most(limits.static_per_cell)));
            count(&mut ledger.diagnostics.dropped_static_bodies, hidden.len());
            ledger.offer_still(frame, own, seen);
        }
        for &room in rooms {
            let (room, limit) = (&mut self.rooms[room], most(limits.moving_per_cell));
            if room.entered >= limit {
                count(&mut ledger.diagnostics.dropped_moving_bodies, 1);
                continue;
            }
            room.entered += 1;
            // Sleepers get the room that is left.
            let (seen, hidden) =
                room.resting.split_at(room.resting.len().min(limit - room.entered));
            count(&mut ledger.diagnostics.dropped_moving_bodies, hidden.len());
            ledger.offer_still(frame, own, seen);
            ledger.offer_members(frame, own, &mut room.open);
            room.open.push(own);
        }
    }
}

/// One cell from each of `taken` equal runs of a range. A body draws the same in every tick.
fn sample(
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

/// Takes out the pairs whose manifolds would give a dynamic body more contacts than its limit. The
/// next pass finds them anew.
pub(super) fn limit_contacts(
    frame: &mut Frame,
    cast: &Cast,
    limits: &[TierLimits; 4],
    contacts: &mut Contacts,
    events: &mut Vec<PhysicsEvent>,
) {
    if limits.iter().all(|limits| limits.contacts_per_body.is_none()) {
        return;
    }
    let tiers: Vec<_> = cast.roles.iter().map(|role| frame.tier_in(role.id.slot())).collect();
    let mut left: Vec<_> = cast
        .roles
        .iter()
        .zip(&tiers)
        .map(|(role, &tier)| {
            most(limits[tier as usize].contacts_per_body.filter(|_| role.is_dynamic))
        })
        .collect();
    let counts = |pair: &Pair| {
        pair.manifolds > 0 && !pair.bodies.iter().any(|id| frame.state.surfaces.contains(id.slot()))
    };
    let pairs = contacts.pairs.iter().enumerate().filter(|(_, pair)| counts(pair));
    let mut ranked: Vec<_> =
        pairs.filter_map(|(index, pair)| Some((index, cast.sides_of(pair.bodies)?))).collect();
    ranked.sort_by_key(|&(_, [subject, other])| {
        (cast.role(other).is_dynamic, tiers[subject.index()].min(tiers[other.index()]))
    });
    let mut is_dropped = alloc::vec![false; contacts.pairs.len()];
    for (index, sides) in ranked {
        is_dropped[index] = sides.iter().any(|side| left[side.index()] == 0);
        sides.iter().filter(|_| !is_dropped[index]).for_each(|side| left[side.index()] -= 1);
    }

    let mut kept = Contacts::default();
    for ((pair, manifolds), is_dropped) in contacts.iter().zip(is_dropped) {
        let children = contacts.children_of(pair.bodies);
        if !is_dropped {
            kept.push(pair, manifolds, children);
            continue;
        }
        events.extend(
            pair.is_touching.then(|| events::ending(frame, pair.bodies, manifolds)).flatten(),
        );
        child_events::hand_over(frame, children, manifolds, &mut [], events);
        count(&mut frame.state.counters.diagnostics.dropped_contacts, 1);
    }
    *contacts = kept;
}

//! Which bodies may form a pair.

use crate::frame::{BodyId, Contacts, Frame, Identity, Pair, PairContacts, Proxy};
use crate::geometry::contact::{Approach, ContactFinder};

/// Two bodies in the order of a pair: the older first.
#[inline]
pub fn ordered(a: BodyId, b: BodyId) -> [BodyId; 2] {
    [a.min(b), a.max(b)]
}

/// Whether two bodies whose boxes overlap form a pair.
#[inline]
pub fn may_pair(frame: &Frame, a: Proxy, b: Proxy) -> bool {
    (a.is_dynamic() || b.is_dynamic())
        && frame.lets_collide(a.id, b.id)
        && frame.surface_reaches(a.id, b.id)
        && frame.surface_reaches(b.id, a.id)
}

/// Lets pairs collide again that were to ignore each other until they had separated.
pub fn release_separated(frame: &mut Frame, finder: &mut ContactFinder) {
    if frame.state.parting.is_empty() {
        return;
    }
    let has_moved = |id: &BodyId| {
        frame.state.motions.contains(id.slot()) || frame.caches.disturbed.contains(id.slot())
    };
    let mut separated = frame.parting_pairs();
    separated.retain(|&pair| pair.iter().any(has_moved) && !overlap(frame, finder, pair));
    let mut released = Contacts::default();
    for ids in separated {
        frame.state.parting.set_pair(ids, false);
        let [Ok(a), Ok(b)] = ids.map(|id| frame.identity(id)) else { continue };
        // No box has changed, so the broad phase would not find the pair.
        if frame.are_near(a.id, b.id) && may_pair(frame, frame.proxy(a), frame.proxy(b)) {
            let pair = Pair { is_released: true, ..Pair::new(ids) };
            released.push(PairContacts { pair, ..PairContacts::new(ids) });
        }
    }
    if !released.pairs.is_empty() {
        frame.caches.contacts.splice(|_| false, &released);
    }
}

fn overlap(frame: &Frame, finder: &mut ContactFinder, pair: [BodyId; 2]) -> bool {
    let [Ok(a), Ok(b)] = pair.map(|id| frame.identity(id)) else { return false };
    let position = |identity: &Identity| frame.state.poses.value(identity.id.slot()).position;
    let mut sides = [frame.placed_near(a, position(b)), frame.placed_near(b, position(a))];
    sides.sort_by_key(|(collider, _)| collider.rank());
    let [(second, second_transform), (first, first_transform)] = sides;
    if second.is_endless() {
        return false;
    }
    // Edges are set back by the slop, and a body that only just passes one has not left it.
    let margin = second.slop() * 2;
    if !first.bounds(&first_transform).expand(margin).overlaps(&second.bounds(&second_transform)) {
        return false;
    }
    let approach = Approach::overlap(first_transform.relate(&second_transform), margin);
    finder.probe(first, second, &approach).next().is_some()
}

//! The map's limit on the contacts of a body.

use alloc::vec;
use alloc::vec::Vec;

use super::lost::{LostContact, match_children};
use crate::frame::{Contacts, Frame, PairContacts, TierLimits};
use crate::step::bodies::StepBodies;
use crate::step::pairs::limit_as_usize;
use crate::step::trace::add_to_count;

/// Takes out the pairs whose manifolds would give a dynamic body more contacts than its limit. The
/// next pass finds them anew.
pub fn apply_limits(
    frame: &mut Frame,
    bodies: &mut StepBodies,
    contacts: &mut Contacts,
) -> Vec<LostContact> {
    let mut lost = Vec::new();
    let Some(limits) = frame.limits() else { return lost };
    if limits.iter().all(|limits| limits.contacts_per_body.is_none()) {
        return lost;
    }
    let is_dropped = choose_dropped(frame, bodies, &limits, contacts);
    let mut kept = Contacts::default();
    for (entry, is_dropped) in contacts.entries().zip(is_dropped) {
        if !is_dropped {
            kept.push(entry);
            continue;
        }
        let PairContacts { pair, manifolds, children } = entry;
        for side in bodies.sides_of(pair.bodies).into_iter().flatten() {
            let flags = bodies.flags_mut(side);
            flags.is_over_limit |= flags.is_dynamic;
        }
        if pair.is_touching {
            lost.extend(LostContact::of_pair(pair.bodies, manifolds));
        }
        match_children(children, manifolds, &mut [], &mut lost);
        add_to_count(&mut frame.state.counters.diagnostics.dropped_contacts, 1);
    }
    *contacts = kept;
    lost
}

/// Tells for each pair whether it is dropped. Contacts with bodies that do not yield are served
/// first, then those of nearer tiers, and then the older.
fn choose_dropped(
    frame: &Frame,
    bodies: &StepBodies,
    limits: &[TierLimits; 4],
    contacts: &Contacts,
) -> Vec<bool> {
    let (mut tiers, mut contacts_left) = (Vec::new(), Vec::new());
    for flags in bodies.all_flags() {
        let tier = frame.tier_in(flags.id.slot());
        let limit = limits[tier as usize].contacts_per_body.filter(|_| flags.is_dynamic);
        tiers.push(tier);
        contacts_left.push(limit_as_usize(limit));
    }

    let mut ranked = Vec::new();
    for (index, pair) in contacts.pairs.iter().enumerate() {
        let has_surface = pair.bodies.iter().any(|id| frame.state.surfaces.contains(id.slot()));
        if pair.manifolds > 0
            && !has_surface
            && let Some(sides) = bodies.sides_of(pair.bodies)
        {
            ranked.push((index, sides));
        }
    }
    ranked.sort_by_key(|&(_, [subject, other])| {
        (bodies.flags(other).is_dynamic, tiers[subject.get()].min(tiers[other.get()]))
    });

    let mut is_dropped = vec![false; contacts.pairs.len()];
    for (index, sides) in ranked {
        if sides.iter().any(|side| contacts_left[side.get()] == 0) {
            is_dropped[index] = true;
        } else {
            for side in sides {
                contacts_left[side.get()] -= 1;
            }
        }
    }
    is_dropped
}

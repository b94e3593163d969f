//! Keeps each body's enlarged box around all that it can reach in this tick, and finds the pairs
//! of those whose box changed.

use alloc::vec::Vec;

use super::actors::Cast;
use crate::frame::{BodyId, Frame, Proxy};
use crate::math::precise::{Real, real};

/// A new box has this much room to spare, in metres, or half the body's reach, and room for
/// `TICKS_AHEAD` more ticks of the present velocity, up to `MAX_LOOKAHEAD` metres.
const SLACK: Real = real!(0.05);
const TICKS_AHEAD: i32 = 4;
const MAX_LOOKAHEAD: Real = real!(0.5);

#[derive(Default)]
pub(super) struct BroadPhase {
    pairs: Vec<[BodyId; 2]>,
}

impl BroadPhase {
    /// Returns pairs in order. Some may be known already.
    pub fn find_pairs(&mut self, frame: &mut Frame, cast: &mut Cast) -> &[[BodyId; 2]] {
        update_bounds(frame, cast);
        self.pairs.clear();
        for role in cast.roles.iter().filter(|role| role.has_new_bounds) {
            let slot = role.id.slot();
            let Some((bounds, trees)) = frame.caches.bounds.get(slot).zip(frame.trees_around(slot))
            else {
                continue;
            };
            let mut report = |other: Proxy| {
                // Where both bodies search, the younger reports the pair.
                let searches =
                    || cast.find(other.id).is_some_and(|actor| cast.role(actor).has_new_bounds);
                if (role.is_dynamic || other.is_dynamic)
                    && (other.id < role.id || !searches())
                    && frame.lets_collide(role.id, other.id)
                {
                    self.pairs.push([role.id.min(other.id), role.id.max(other.id)]);
                }
            };
            trees.awake.overlapping(bounds, &mut report);
            trees.still.overlapping(bounds, &mut report);
        }
        self.pairs.sort_unstable();
        &self.pairs
    }
}

fn update_bounds(frame: &mut Frame, cast: &mut Cast) {
    for id in cast.ids() {
        let (role, actor) = (cast.role(id), &cast[id]);
        if !(role.is_awake && role.has_shifted) {
            continue;
        }
        let collider = frame.collider_at(actor.collider);
        let needed = collider.bounds(&actor.transform()).sweep(actor.travel);
        let needed = needed.expand(Frame::BOUNDS_MARGIN + actor.stray);
        let slack = SLACK.min(collider.reach.half());
        let ahead = (actor.travel * TICKS_AHEAD).map(|c| c.clamp(-MAX_LOOKAHEAD, MAX_LOOKAHEAD));
        // A box that is left over from a fast flight would pair the body with far too many.
        let generous = needed.expand((slack + ahead.abs().max_element()) * 3);
        let bounds = frame.caches.bounds.get(role.id.slot());
        if !bounds.is_some_and(|bounds| bounds.contains(&needed) && generous.contains(bounds)) {
            frame.set_bounds(actor.identity.proxy(), needed.expand(slack).sweep(ahead));
            cast.roles[id.index()].has_new_bounds = true;
        }
    }
}

//! Keeps each body's enlarged box around all that it can reach in this tick, and finds the pairs
//! of those whose box changed.

use alloc::vec::Vec;

use super::actors::{Cast, Role};
use super::crowd::Crowd;
use crate::frame::{BodyId, Frame, Proxy, TierLimits};
use crate::math::precise::{Real, real};

/// A new box has this much room to spare, in metres, or half the body's reach, and room for
/// `TICKS_AHEAD` more ticks of the present velocity, up to `MAX_LOOKAHEAD` metres.
const SLACK: Real = real!(0.05);
const TICKS_AHEAD: i32 = 4;
const MAX_LOOKAHEAD: Real = real!(0.5);

/// Pairs in order. Some may be known already.
#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    pub pairs: &'a [[BodyId; 2]],
    /// Whether known pairs that are not among these must end.
    pub is_complete: bool,
}

#[derive(Default)]
pub(super) struct BroadPhase {
    pairs: Vec<[BodyId; 2]>,
    crowd: Crowd,
}

impl BroadPhase {
    pub fn find_pairs(
        &mut self,
        frame: &mut Frame,
        cast: &mut Cast,
        limits: Option<&[TierLimits; 4]>,
    ) -> Candidates<'_> {
        update_bounds(frame, cast);
        self.pairs.clear();
        // Under limits, the map's cells pair the awake bodies.
        let searches = |role: &Role| {
            role.has_new_bounds && !role.is_sensor && !(role.is_awake && limits.is_some())
        };
        for role in cast.roles.iter().filter(|role| searches(role)) {
            let Some(bounds) = frame.caches.bounds.get(role.id.slot()) else { continue };
            frame.neighbors(role.id.slot(), bounds, true, &mut |other| {
                // Where both bodies search, the younger reports the pair.
                let is_mine = other.id < role.id
                    || !cast.find(other.id).is_some_and(|actor| searches(&cast.role(actor)));
                if is_mine
                    && may_pair(frame, Proxy { id: role.id, is_dynamic: role.is_dynamic }, other)
                {
                    self.pairs.push([role.id.min(other.id), role.id.max(other.id)]);
                }
            });
        }
        if let Some(limits) = limits {
            self.crowd.find_pairs(frame, cast, limits, &mut self.pairs);
        }
        self.pairs.sort_unstable();
        Candidates { pairs: &self.pairs, is_complete: limits.is_some() }
    }
}

/// For two bodies whose boxes overlap.
#[inline]
pub(super) fn may_pair(frame: &Frame, a: Proxy, b: Proxy) -> bool {
    (a.is_dynamic || b.is_dynamic)
        && frame.lets_collide(a.id, b.id)
        && frame.surface_reaches(a.id, b.id)
        && frame.surface_reaches(b.id, a.id)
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

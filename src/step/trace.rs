//! What a pass has done that its frame does not show, body by body. A repeated step needs that to tell
//! which bodies have depended on which, and to count each one's part of the diagnostics.

use alloc::vec::Vec;

use super::scope::Scope;
use crate::frame::{BodyId, Diagnostics};
use crate::math::precise::Bounds;

/// A space in which a body has looked for others, after the narrow phase. What it has found there may have
/// changed its course without a manifold.
#[derive(Clone, Copy)]
pub struct Search {
    pub body: BodyId,
    pub bounds: Bounds,
}

#[derive(Clone, Default)]
pub struct Searches {
    /// These have passed over dynamic bodies.
    pub among_still: Vec<Search>,
    pub among_all: Vec<Search>,
}

impl Searches {
    pub fn append(&mut self, other: &mut Self) {
        self.among_still.append(&mut other.among_still);
        self.among_all.append(&mut other.among_all);
    }
}

/// Something that the diagnostics count.
#[derive(Clone, Copy)]
pub enum Incident {
    ClampedSpeed,
    ClampedPosition,
    DirectFallback,
}

#[derive(Clone, Default)]
pub struct Trace {
    pub searches: Searches,
    pub incidents: Vec<(BodyId, Incident)>,
}

impl Trace {
    pub fn clear(&mut self) {
        self.searches.among_still.clear();
        self.searches.among_all.clear();
        self.incidents.clear();
    }

    /// Keeps what is noted of a scope's dirty bodies, and takes the rest from an earlier run of the tick.
    pub fn splice(&mut self, scope: &Scope, earlier: &Self) {
        let is_dirty = |id: BodyId| scope.is_dirty(id.slot());
        for (own, earlier) in [
            (&mut self.searches.among_still, &earlier.searches.among_still),
            (&mut self.searches.among_all, &earlier.searches.among_all),
        ] {
            own.retain(|search| is_dirty(search.body));
            own.extend(earlier.iter().filter(|search| !is_dirty(search.body)));
        }
        self.incidents.retain(|&(body, _)| is_dirty(body));
        self.incidents.extend(earlier.incidents.iter().filter(|&&(body, _)| !is_dirty(body)));
    }

    pub fn count_incidents(&self, diagnostics: &mut Diagnostics) {
        for (_, incident) in &self.incidents {
            let counter = match incident {
                Incident::ClampedSpeed => &mut diagnostics.clamped_speeds,
                Incident::ClampedPosition => &mut diagnostics.clamped_positions,
                Incident::DirectFallback => &mut diagnostics.direct_fallbacks,
            };
            add_to_count(counter, 1);
        }
    }
}

/// Adds to one of the diagnostics' counters.
pub fn add_to_count(counter: &mut u64, more: impl TryInto<u64>) {
    *counter = counter.saturating_add(more.try_into().unwrap_or(u64::MAX));
}

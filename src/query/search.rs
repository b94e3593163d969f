//! A question that is ready to be answered, by its nearest hit, any hit or all.

use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt;

use super::walk::Walk;
use super::{Hit, Query};
use crate::geometry::Collider;
use crate::math::Fx;
use crate::math::precise::{Distance, Transform, Vector};

#[derive(Clone, Copy)]
pub(super) enum Probe<'a> {
    Ray { origin: Vector, direction: Vector },
    Cast { shape: &'a Collider, start: Transform, direction: Vector },
    Overlap { shape: &'a Collider, place: Transform },
    Closest { point: Vector },
}

/// A ray, a cast, an overlap or a closest point, from a [`Query`].
#[derive(Clone, Copy)]
#[must_use]
pub struct Search<'a> {
    pub(super) query: Query<'a>,
    pub(super) probe: Probe<'a>,
    pub(super) reach: Fx,
}

impl Search<'_> {
    /// The nearest hit. Of several at one distance, that on the oldest body and its least child.
    pub fn nearest(&self) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        self.outwards(|hit, limit| {
            // Whatever rounds to the same distance must still be seen.
            limit.set(limit.get().min(Distance::from_fx(hit.distance + Fx::DELTA)));
            if nearest.as_ref().is_none_or(|best| hit.preference() < best.preference()) {
                nearest = Some(hit);
            }
        });
        nearest
    }

    /// Whether there is any hit. This stops at the first that it finds, and does not say which,
    /// since that could differ between peers.
    pub fn any(&self) -> bool {
        self.outwards(|_, limit| limit.set(Distance::from_fx(-Fx::ONE)))
    }

    /// A hit on each body, or on each child of a compound: by distance, and then as for [`nearest`](Self::nearest).
    pub fn all(&self) -> Vec<Hit> {
        let mut hits = Vec::new();
        Walk::run(self, self.reach, &mut |hit, _| hits.push(hit));
        hits.sort_unstable_by_key(|hit| (hit.body, hit.child, hit.preference()));
        hits.dedup_by_key(|hit| (hit.body, hit.child));
        hits.sort_unstable_by_key(Hit::order);
        hits
    }

    /// Reports hits until the nearest is among them, and tells whether there were any.
    fn outwards(&self, mut report: impl FnMut(Hit, &Cell<Distance>)) -> bool {
        // Around a point, the search widens until it finds something.
        let mut reach = if let Probe::Closest { .. } = self.probe {
            self.reach.min(Fx::ONE)
        } else {
            self.reach
        };
        loop {
            let mut is_found = false;
            Walk::run(self, reach, &mut |hit, limit| {
                is_found = true;
                report(hit, limit);
            });
            if is_found || reach == self.reach {
                return is_found;
            }
            reach = self.reach.min(reach * 3);
        }
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("reach", &self.reach).finish_non_exhaustive()
    }
}

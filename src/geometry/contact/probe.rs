//! Exact questions about two colliders: when they first touch, and whether they overlap. Unlike a
//! contact, a probe sets back no edge and merges nothing.

use super::patches::Label;
use super::sweep::{Axis, ConvexPair};
use super::{Approach, ContactFinder, Goal, Patches, Visitor};
use crate::geometry::Collider;
use crate::math::precise::{Real, Vector, real};

/// Shapes this near, in metres, touch. They overlap only if they are deeper than this in each other.
pub(crate) const TOUCHING: Real = real!(0.00001);
/// A grazing cast quarters its separation in each step, and any other does far better.
const MAX_STEPS: u32 = 48;

/// Where two convex parts of two colliders meet, in the space of the first.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// The part of the travel after which they do.
    pub time: Real,
    /// Negative where they overlap.
    pub separation: Real,
    /// From the first to the second.
    pub normal: Vector,
    /// On the first.
    pub point: Vector,
    pub labels: [Label; 2],
}

impl ContactFinder {
    /// For two colliders of any rank, and any goal but a contact.
    pub fn probe(
        &mut self,
        first: &Collider,
        second: &Collider,
        approach: &Approach,
    ) -> impl Iterator<Item = Touch> + use<'_> {
        self.patches.clear();
        self.among_children(first, second, approach);
        self.patches.touches(approach.placement.translation)
    }
}

impl Approach {
    /// Whether a cast or an overlap ends at its very start, given the pair's axis there.
    pub(super) fn is_met_at_start(&self, axis: Axis) -> bool {
        match self.goal {
            Goal::Cast { escapes: true } => {
                axis.separation < -TOUCHING && axis.normal.dot(self.travel).is_negative()
            }
            Goal::Overlap if self.margin.is_positive() => axis.separation <= self.margin,
            _ => axis.separation < -TOUCHING,
        }
    }
}

/// Separation is convex in time, so these Newton steps never pass the first touch.
pub(super) fn probe(
    pair: &mut impl ConvexPair,
    visitor: &Visitor<'_>,
    approach: &Approach,
    out: &mut Patches,
) {
    let mut time = Real::ZERO;
    for step in 1..=MAX_STEPS {
        let offset = approach.travel * time;
        let (axis, witness) = pair.separate(offset, |_| false);
        let closing = -axis.normal.dot(approach.travel);
        if !(step == 1 && approach.is_met_at_start(axis)) {
            // A shape that only slides along another closes on it by rounding alone.
            if step == 1 && (closing <= TOUCHING || axis.separation < -TOUCHING) {
                return;
            }
            if axis.separation > TOUCHING
                && axis.separation > closing * (Real::ONE - time) + TOUCHING
            {
                return;
            }
            let wait = (axis.separation / closing).min(Real::ONE - time);
            if axis.separation > TOUCHING && wait.is_positive() && step < MAX_STEPS {
                time += wait;
                continue;
            }
        }
        pair.touch(offset, axis, witness, out);
        let origin = approach.placement.translation + offset;
        let point = out
            .middle_of_deepest()
            .unwrap_or_else(|| visitor.support(-axis.normal, &approach.placement) + offset);
        return out.close_touch(time, offset, axis, point - origin);
    }
}

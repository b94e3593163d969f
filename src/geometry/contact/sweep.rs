//! Moves a convex pair along its relative motion to where its contact should be taken.

use super::pair::ShapeB;
use super::patches::PatchBuilder;
use super::probe::probe;
use super::{Approach, Goal};
use crate::math::precise::{Real, Vector, real};

const MAX_STEPS: u32 = 12;
/// Each step aims this far past the depth that ends the search, in metres, so that it arrives.
const OVERSHOOT: Real = real!(0.0001);

/// A plane taken early may lean far from the true one. It serves only if the whole motion stays
/// this clear of it, in metres, so that gravity alone does not carry the body into it.
const CLEARANCE: Real = real!(0.004);

/// A direction from A to B, and how far apart the shapes are along it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub normal: Vector,
    /// Negative where the shapes overlap.
    pub separation: Real,
}

impl Axis {
    /// The axis that separates more, or this one if they tie.
    #[inline]
    pub fn wider(self, other: Self) -> Self {
        if other.separation > self.separation { other } else { self }
    }
}

/// Two convex shapes, of which B can be moved by an offset.
pub(super) trait ConvexPair {
    /// The features that [`separate`](Self::separate) found, for [`touch`](Self::touch) to use.
    type Witness;

    /// The axis of greatest separation. The search may end at any axis that `suffices`.
    fn separate(
        &mut self,
        offset: Vector,
        suffices: impl Fn(Axis) -> bool,
    ) -> (Axis, Self::Witness);

    /// Adds the touching points, on B's surface, and returns their normal.
    fn touch(
        &mut self,
        offset: Vector,
        axis: Axis,
        witness: Self::Witness,
        out: &mut PatchBuilder,
    ) -> Vector;
}

/// Adds the pair's contact to `out`, taken where it first goes deeper than `slop`. If it never
/// does, the contact has a plane that the whole motion respects, and so deflects nothing.
///
/// Separation is convex in time, so these Newton steps never pass the first impact.
#[inline]
pub(super) fn sweep(
    pair: &mut impl ConvexPair,
    shape_b: &ShapeB<'_>,
    approach: &Approach,
    slop: Real,
    out: &mut PatchBuilder,
) {
    if approach.goal != Goal::Contact {
        return probe(pair, shape_b, approach, out);
    }
    let (mut time, mut offset) = (Real::ZERO, Vector::ZERO);
    for steps_left in (0..MAX_STEPS).rev() {
        let closing = |axis: Axis| (-axis.normal.dot(approach.travel)).max(Real::ZERO);
        let stays_clear = |axis: Axis| {
            axis.separation > approach.margin
                && axis.separation - closing(axis) * (Real::ONE - time) > approach.margin
        };
        let (axis, witness) = pair.separate(offset, stays_clear);
        if stays_clear(axis) {
            return;
        }
        let closing = closing(axis);
        let still_to_close = closing * (Real::ONE - time);
        let is_settled = axis.separation - still_to_close >= CLEARANCE
            || still_to_close <= slop.half() + OVERSHOOT;
        if is_settled || axis.separation <= -slop || steps_left == 0 {
            let normal = pair.touch(offset, axis, witness, out);
            return out.close_patch(normal, offset, approach);
        }
        let wait = ((axis.separation + slop + OVERSHOOT) / closing).min(Real::ONE - time);
        time += wait;
        offset = approach.travel * time;
    }
}

//! Shapes that are confined to a plane. Where thin ones overlap, the shortest way out is across the
//! plane, and no push that way moves them. So the second is drawn out within the plane instead, and
//! swept back in, which finds the sides that should have stopped it.

use super::{Approach, ContactFinder};
use crate::geometry::Collider;
use crate::math::precise::{Real, Vector, real};

/// A normal within this cosine of the plane's own, about 25°, pushes too little within the plane.
const ACROSS: Real = real!(0.9);
/// Ways out are tried in steps of 11.25°: this is the cosine and sine of that.
const STEP: (Real, Real) = (real!(0.980785280), real!(0.195090322));
const STEPS: usize = 32;

impl ContactFinder {
    /// Replaces the patches from `start` on, if they press the shapes across the plane.
    #[cold]
    pub(super) fn part_sideways(
        &mut self,
        start: usize,
        [first, second]: [&Collider; 2],
        approach: &Approach,
        plane: Vector,
    ) {
        let is_useless =
            |(normal, gap): (Vector, Real)| gap.is_negative() && normal.dot(plane).abs() > ACROSS;
        if first.is_composite() || !self.patches.since(start).any(is_useless) {
            return;
        }
        let (mut placement, margin) = (approach.placement, approach.margin);
        let overlap = |way: Vector| {
            first.extent(way) + second.extent(placement.rotation.unrotate(-way))
                - way.dot(placement.translation)
        };
        let axes = Vector::AXES.into_iter().chain(placement.rotation.transpose().rows);
        let axes =
            axes.filter_map(|axis| axis.cross(plane).try_normalize()).flat_map(|way| [way, -way]);
        let around = core::iter::successors(Some(plane.perpendicular()), |&way| {
            Some(way * STEP.0 + plane.cross(way) * STEP.1)
        });
        let Some((depth, way)) =
            axes.chain(around.take(STEPS)).map(|way| (overlap(way), way)).min_by_key(|way| way.0)
        else {
            return;
        };

        let offset = way * (depth + margin);
        placement.translation += offset;
        self.patches.rewind(start);
        self.in_space(first, second, &Approach::new(placement, -offset, margin));
        self.patches.shift_back(start, offset);
    }
}

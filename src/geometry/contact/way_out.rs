//! Overlaps that their own contacts cannot undo. Thin shapes that are confined to a plane are pushed
//! across it, and the children of tangled compounds are pushed against each other. So the second
//! shape is drawn out by a way that works, and swept back in, which finds the sides that should have
//! stopped it.

use super::{Approach, ContactFinder};
use crate::geometry::Collider;
use crate::math::precise::{Real, Vector, real};

/// A normal within this cosine of the plane's own, about 25°, pushes too little within the plane.
const ACROSS: Real = real!(0.9);
/// A child that is squeezed by less than this, in metres, is a tight fit and no tangle.
const TANGLED: Real = real!(0.02);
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
        let is_useless = |(normal, separation): (Vector, Real)| {
            separation.is_negative() && normal.dot(plane).abs() > ACROSS
        };
        if first.is_composite() || first.is_endless() || !self.patches.since(start).any(is_useless)
        {
            return;
        }
        let placement = &approach.placement;
        let axes = Vector::AXES.into_iter().chain(placement.rotation.transpose().rows);
        let axes =
            axes.filter_map(|axis| axis.cross(plane).try_normalize()).flat_map(|way| [way, -way]);
        let around = core::iter::successors(Some(plane.perpendicular()), |&way| {
            Some(way * STEP.0 + plane.cross(way) * STEP.1)
        });
        if let Some((offset, back)) =
            draw_out([first, second], approach, axes.chain(around.take(STEPS)))
        {
            self.patches.rewind(start);
            self.in_space(first, second, &back);
            self.patches.shift_back(start, offset);
        }
    }

    /// Replaces all patches, if two of them face each other and leave no room between.
    pub(super) fn untangle(&mut self, [first, second]: [&Collider; 2], approach: &Approach) {
        let Some((deepest, min_separation)) = self.patches.since(0).min_by_key(|patch| patch.1)
        else {
            return;
        };
        let tangled = -first.inner_radius.min(second.inner_radius).half().max(TANGLED);
        let opposes = |(normal, separation): (Vector, Real)| {
            normal.dot(deepest) < -ACROSS && separation + min_separation < tangled
        };
        if first.has_mesh() || first.is_endless() || !self.patches.since(0).any(opposes) {
            return;
        }
        if let Some((offset, back)) =
            draw_out([first, second], approach, [deepest, -deepest].into_iter())
        {
            self.patches.rewind(0);
            self.among_children(first, second, &back);
            self.patches.shift_back(0, offset);
        }
    }
}

/// The shortest offset along one of some ways that clears the first shape, and the way back from there.
fn draw_out(
    [first, second]: [&Collider; 2],
    approach: &Approach,
    ways: impl Iterator<Item = Vector>,
) -> Option<(Vector, Approach)> {
    let (mut placement, margin) = (approach.placement, approach.margin);
    let overlap = |way: Vector| {
        first.extent(way) + second.extent(placement.rotation.unrotate(-way))
            - way.dot(placement.translation)
    };
    let (depth, way) = ways.map(|way| (overlap(way), way)).min_by_key(|way| way.0)?;
    let offset = way * (depth + margin);
    placement.translation += offset;
    Some((offset, Approach::new(placement, -offset, margin)))
}

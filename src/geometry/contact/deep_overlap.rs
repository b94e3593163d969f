//! Overlaps that their own contacts cannot undo. Thin shapes that are confined to a plane are pushed
//! across it, and the children of tangled compounds are pushed against each other. So B is moved
//! clear of A along a direction that works, and swept back in, which finds the sides that should
//! have stopped it.

use smallvec::SmallVec;

use super::{Approach, ContactFinder};
use crate::geometry::Collider;
use crate::math::precise::{Real, Vector, real};

/// A normal within this cosine of the plane's own, about 25°, pushes too little within the plane.
const ACROSS: Real = real!(0.9);
/// A child that is squeezed by less than this, in metres, is a tight fit and no tangle.
const TANGLED: Real = real!(0.02);
/// Directions within a plane are tried in steps of 11.25°: this is the cosine and sine of that.
const STEP: (Real, Real) = (real!(0.980785280), real!(0.195090322));
const STEPS: usize = 32;

impl ContactFinder {
    /// Replaces the patches from `start` on, if they press the shapes across the plane.
    #[cold]
    pub(super) fn separate_in_plane(
        &mut self,
        start: usize,
        [a, b]: [&Collider; 2],
        approach: &Approach,
        plane: Vector,
    ) {
        let pushes_across = |(normal, separation): (Vector, Real)| {
            separation.is_negative() && normal.dot(plane).abs() > ACROSS
        };
        if a.is_composite() || a.is_endless() || !self.patches.since(start).any(pushes_across) {
            return;
        }
        // The candidates are square to each shape's own axes, and then all round the plane.
        let mut directions = SmallVec::<[Vector; 2 * STEPS]>::new();
        for axis in Vector::AXES.into_iter().chain(approach.placement.rotation.transpose().rows) {
            if let Some(direction) = axis.cross(plane).try_normalize() {
                directions.extend([direction, -direction]);
            }
        }
        let mut direction = plane.perpendicular();
        for _ in 0..STEPS {
            directions.push(direction);
            direction = direction * STEP.0 + plane.cross(direction) * STEP.1;
        }
        if let Some((offset, way_back)) = move_clear([a, b], approach, &directions) {
            self.patches.rewind(start);
            self.collide_shapes(a, b, &way_back);
            self.patches.shift_back(start, offset);
        }
    }

    /// Replaces all patches, if two of them face each other and leave no room between.
    pub(super) fn untangle(&mut self, [a, b]: [&Collider; 2], approach: &Approach) {
        let deepest = self.patches.since(0).min_by_key(|&(_, separation)| separation);
        let Some((deepest_normal, min_separation)) = deepest else { return };
        let tangled = -a.inner_radius.min(b.inner_radius).half().max(TANGLED);
        let opposes = |(normal, separation): (Vector, Real)| {
            normal.dot(deepest_normal) < -ACROSS && separation + min_separation < tangled
        };
        if a.has_mesh() || a.is_endless() || !self.patches.since(0).any(opposes) {
            return;
        }
        let directions = [deepest_normal, -deepest_normal];
        if let Some((offset, way_back)) = move_clear([a, b], approach, &directions) {
            self.patches.rewind(0);
            self.collide_compounds(a, b, &way_back);
            self.patches.shift_back(0, offset);
        }
    }
}

/// The shortest offset along one of `directions` that takes B clear of A, and the way back from there.
fn move_clear(
    [a, b]: [&Collider; 2],
    approach: &Approach,
    directions: &[Vector],
) -> Option<(Vector, Approach)> {
    let Approach { mut placement, margin, .. } = *approach;
    let depth_along = |direction: Vector| {
        a.extent(direction) + b.extent(placement.rotation.unrotate(-direction))
            - direction.dot(placement.translation)
    };
    let depths = directions.iter().map(|&direction| (depth_along(direction), direction));
    let (depth, direction) = depths.min_by_key(|&(depth, _)| depth)?;
    let offset = direction * (depth + margin);
    placement.translation += offset;
    Some((offset, Approach::new(placement, -offset, margin)))
}

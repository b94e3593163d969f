//! Convex shapes against a plane or the inside of a sphere. Only corners, rims and the ends of a
//! capsule can touch those, so each such point is cast by itself.

use super::pair::ShapeB;
use super::patches::PatchBuilder;
use super::sweep::Axis;
use super::{Approach, Goal, TOUCHING};
use crate::geometry::boundary::Boundary;
use crate::geometry::convex::{Convex, Feature, spokes};
use crate::geometry::revolved::radial_part;
use crate::math::precise::{Real, Vector, real};

/// The rounds that find a rim's deepest point.
const RIM_ITERATIONS: u32 = 4;
/// The points around a disc may miss its deepest by this much, in metres.
const RIM_TOLERANCE: Real = real!(0.0001);
/// A point of a resting pair that is this near, in metres, touches from the start.
const RESTING: Real = real!(0.004);

/// One ball of B, which may have no radius, cast against the boundary.
#[derive(Clone, Copy)]
struct BallCast {
    /// The time of impact, as a part of the travel. `None` if the ball does not touch within that.
    time: Option<Real>,
    /// The axis at the time of impact, or without one at the start.
    axis: Axis,
    /// The ball's deepest point along the axis, at the start.
    point: Vector,
}

impl BallCast {
    fn new(boundary: Boundary, center: Vector, radius: Real, approach: &Approach) -> Self {
        let travel = approach.travel;
        let (mut normal, mut height) = boundary.nearest_to(center);
        let level = if approach.is_resting { RESTING } else { -TOUCHING };
        let time = if height - radius < level {
            Some(Real::ZERO)
        } else {
            time_of_impact(boundary, center, radius, travel)
        };
        if let Some(time) = time {
            (normal, height) = boundary.nearest_to(center + travel * time);
        }
        let axis = Axis { normal, separation: height - radius };
        Self { time, axis, point: center - normal * radius }
    }

    /// How far the ball has moved where its axis was taken.
    fn offset(&self, travel: Vector) -> Vector {
        travel * self.time.unwrap_or_default()
    }

    /// Sorts the earliest impact first, then the deepest, and misses last.
    fn order(&self) -> (Real, Real) {
        (self.time.unwrap_or(Real::ONE * 2), self.axis.separation)
    }
}

/// The part of `travel` after which a ball that starts clear of the boundary touches it.
fn time_of_impact(
    boundary: Boundary,
    center: Vector,
    radius: Real,
    travel: Vector,
) -> Option<Real> {
    let (direction, length) = travel.direction_and_length()?;
    let distance = boundary.room(center, radius, direction)?;
    (distance <= length).then(|| distance / length)
}

/// Reports the cast of each corner, end or rim point that can be B's deepest.
fn cast_features(
    boundary: Boundary,
    shape_b: &ShapeB<'_>,
    approach: &Approach,
    mut report: impl FnMut(BallCast),
) {
    let cast = |center: Vector, radius: Real| BallCast::new(boundary, center, radius, approach);
    match shape_b {
        ShapeB::Rounded(capsule) => {
            let core = capsule.core;
            report(cast(core.start, capsule.radius));
            if !core.is_point() {
                report(cast(core.at(core.length), capsule.radius));
            }
        }
        ShapeB::Convex(Convex::Polytope(polytope)) => {
            for &vertex in polytope.vertices {
                report(cast(approach.placement.apply(vertex), Real::ZERO));
            }
        }
        ShapeB::Convex(convex @ Convex::Revolved(revolved)) => {
            let placement = &approach.placement;
            let down = |cast: &BallCast| placement.rotation.unrotate(-cast.axis.normal);
            for end in revolved.ends {
                let middle = cast(placement.apply(end.center()), end.ball);
                if !end.disc.is_positive() {
                    report(middle);
                    continue;
                }
                // A rim's deepest point depends on the normal, and in a sphere the normal on the point.
                let mut deepest = middle;
                for _ in 0..RIM_ITERATIONS {
                    let on_rim = end.rim(radial_part(down(&deepest)).0);
                    deepest = cast(placement.apply(on_rim), Real::ZERO);
                }
                report(deepest);
                if let Feature::Disc { center, spoke } =
                    convex.feature_towards(down(&middle), RIM_TOLERANCE)
                    && center == end.center()
                {
                    for spoke in spokes(spoke, spoke.cross(Vector::Y)) {
                        report(cast(placement.apply(center + spoke), Real::ZERO));
                    }
                }
            }
        }
    }
}

/// Collides a plane or the inside of a sphere with B.
pub(super) fn collide_boundary(
    boundary: Boundary,
    shape_b: &ShapeB<'_>,
    approach: &Approach,
    out: &mut PatchBuilder,
) {
    if approach.goal != Goal::Contact {
        return probe_boundary(boundary, shape_b, approach, out);
    }
    cast_features(boundary, shape_b, approach, |cast| {
        let offset = cast.offset(approach.travel);
        out.add(cast.point + offset, cast.axis.separation);
        out.close_patch(cast.axis.normal, offset, approach);
    });
}

/// Answers a cast or an overlap with the feature of B that touches first.
fn probe_boundary(
    boundary: Boundary,
    shape_b: &ShapeB<'_>,
    approach: &Approach,
    out: &mut PatchBuilder,
) {
    let mut earliest: Option<BallCast> = None;
    cast_features(boundary, shape_b, approach, |cast| {
        if earliest.is_none_or(|earliest| cast.order() < earliest.order()) {
            earliest = Some(cast);
        }
    });
    let Some(cast) = earliest else { return };
    let time = cast.time.unwrap_or_default();
    let hits_on_the_way = cast.time.is_some()
        && cast.axis.separation >= -TOUCHING
        && cast.axis.normal.dot(approach.travel) < -TOUCHING;
    if hits_on_the_way || (time == Real::ZERO && approach.hits_at_start(cast.axis)) {
        let point = cast.point - approach.placement.translation;
        out.close_touch(time, cast.offset(approach.travel), cast.axis, point);
    }
}

//! Convex shapes against a plane or the inside of a sphere. Only corners, rims and the ends of a
//! capsule can touch those, so each such point is followed by itself.

use super::cylinders::CAP_FIRST;
use super::sweep::Axis;
use super::{Approach, Goal, Patches, TOUCHING, Visitor};
use crate::geometry::boundary::Boundary;
use crate::math::precise::{Real, Vector};

/// One ball of a shape against the boundary, where it first touches or else where it starts.
#[derive(Clone, Copy)]
struct Landing {
    /// `None` if it does not touch within the travel.
    time: Option<Real>,
    axis: Axis,
    /// The ball's centre and its foremost point, at the start.
    center: Vector,
    point: Vector,
}

fn land(boundary: Boundary, center: Vector, radius: Real, travel: Vector) -> Landing {
    let (normal, height) = boundary.nearest_to(center);
    let room = || {
        let (direction, length) = travel.direction_and_length()?;
        boundary
            .room(center, radius, direction)
            .filter(|&room| room <= length)
            .map(|room| room / length)
    };
    let time = if height - radius < -TOUCHING { Some(Real::ZERO) } else { room() };
    let (normal, height) =
        time.map_or((normal, height), |time| boundary.nearest_to(center + travel * time));
    Landing {
        time,
        axis: Axis { normal, separation: height - radius },
        center,
        point: center - normal * radius,
    }
}

/// Reports the landing of each ball that can be foremost.
fn landings(
    boundary: Boundary,
    visitor: &Visitor<'_>,
    approach: &Approach,
    mut report: impl FnMut(Landing),
) {
    let follow = |center: Vector, radius: Real| land(boundary, center, radius, approach.travel);
    match visitor {
        Visitor::Rounded(capsule) => {
            let (core, ends) = (capsule.core, if capsule.core.is_point() { 1 } else { 2 });
            [core.start, core.at(core.length)]
                .into_iter()
                .take(ends)
                .for_each(|end| report(follow(end, capsule.radius)));
        }
        Visitor::Solid(polytope) => polytope
            .vertices
            .iter()
            .for_each(|&vertex| report(follow(approach.placement.apply(vertex), Real::ZERO))),
        Visitor::Cylinder(cylinder) => {
            for side in [cylinder.axis, -cylinder.axis] {
                // A rim's foremost point depends on the normal, and in a sphere that on the point.
                let on_rim =
                    |down: Vector| cylinder.cap(side) + cylinder.radial(down) * cylinder.radius;
                let from_cap = follow(cylinder.cap(side), Real::ZERO);
                let foremost =
                    (0..4).fold(from_cap, |last, _| follow(on_rim(-last.axis.normal), Real::ZERO));
                report(foremost);
                let down = -from_cap.axis.normal;
                if side.dot(down) >= CAP_FIRST {
                    cylinder
                        .rim_points(down)
                        .into_iter()
                        .for_each(|point| report(follow(point, Real::ZERO)));
                }
            }
        }
    }
}

/// A point that skims a curved wall follows the chord to where it will be. The tangent where it is
/// now would lag, and pump energy into a swing.
fn chord_normal(boundary: Boundary, landing: &Landing, travel: Vector) -> Vector {
    let normal = landing.axis.normal;
    if matches!(boundary, Boundary::Plane(_))
        || normal.dot(travel).abs() * 4 > travel.length_bound()
    {
        return normal;
    }
    let way = travel * (Real::ONE + landing.time.unwrap_or_default()).half();
    boundary.nearest_to(landing.center + way).0
}

pub(super) fn meet(
    boundary: Boundary,
    visitor: &Visitor<'_>,
    approach: &Approach,
    out: &mut Patches,
) {
    let offset = |landing: &Landing| approach.travel * landing.time.unwrap_or_default();
    if approach.goal == Goal::Contact {
        return landings(boundary, visitor, approach, |landing| {
            out.add(landing.point + offset(&landing), landing.axis.separation);
            out.close_patch(
                chord_normal(boundary, &landing, approach.travel),
                offset(&landing),
                approach,
            );
        });
    }
    let mut first: Option<Landing> = None;
    let order =
        |landing: &Landing| (landing.time.unwrap_or(Real::ONE * 2), landing.axis.separation);
    landings(boundary, visitor, approach, |landing| {
        first = first.into_iter().chain([landing]).min_by_key(order)
    });
    let Some(first) = first else { return };
    let arrives = first.time.is_some()
        && first.axis.separation >= -TOUCHING
        && first.axis.normal.dot(approach.travel) < -TOUCHING;
    if arrives
        || (first.time.is_none_or(|time| time == Real::ZERO)
            && approach.is_met_at_start(first.axis))
    {
        out.close_touch(
            first.time.unwrap_or_default(),
            offset(&first),
            first.axis,
            first.point - approach.placement.translation,
        );
    }
}

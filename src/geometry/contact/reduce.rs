//! Picks the few points that stand for many.

use smallvec::SmallVec;

use super::patches::{MAX_POINTS, Patch, Point};
use crate::math::precise::{Real, Vector, Wide, real};

/// Points nearer together than this, in metres, are one.
const SAME_POINT: Real = real!(0.0005);
/// A point that is less than this deeper than the loaded ones, in metres, is not needed beside them.
const SAME_DEPTH: Real = real!(0.00005);
/// Points whose separations differ by this, in metres, do not lie flat.
const TILTED: Real = real!(0.004);
/// Normals with this cosine, about 18°, are of one contact.
const SAME_CONTACT: Real = real!(0.95);
/// A slight tilt makes a corner win among equally deep points, and not the middle of an edge.
const TILT: Vector = Vector::new(real!(0.0011), real!(0.0017), real!(0.0023));

/// What tells which points of a curved outline will matter, in A's axes.
#[derive(Default)]
pub(crate) struct Hints {
    /// The rotation vector by which B turns against A in this tick.
    pub turn: Vector,
    /// The places that bore the load of a patch with too many points, the heaviest first and from B's
    /// origin, and that patch's normal.
    pub loaded: SmallVec<[Vector; MAX_POINTS]>,
    pub loaded_normal: Vector,
}

/// Gives a patch the deepest point, and the three that span the most area with it.
///
/// Four points leave out part of a wider outline, and a body would tip or roll over that part. So where
/// there are more, those come first that bore the load, and that which will be deepest after the turn.
pub(super) fn select_points(points: &[Point], hints: Option<&Hints>, patch: &mut Patch) {
    if let [only] = points {
        return patch.push(*only);
    }
    let tilted_separation = |point: &&Point| point.separation + TILT.dot(point.position);
    let Some(deepest) = points.iter().min_by_key(tilted_separation) else { return };
    let empty = *patch;
    patch.push(*deepest);
    widen(points, patch);
    if let Some(hints) = hints
        && points.len() > MAX_POINTS
        && patch.points().len() == MAX_POINTS
    {
        *patch = empty;
        keep_hinted(points, hints, patch);
        widen(points, patch);
        patch.is_reduced = true;
    }
}

/// Adds the points that span the most area with those that a patch has.
fn widen(points: &[Point], patch: &mut Patch) {
    let (first, normal) = (patch.points()[0], patch.normal);

    // Of two points that are about as far out, the one that touches is worth more.
    let weight = |point: &Point| {
        Real::ONE - (point.separation - first.separation).clamp(Real::ZERO, real!(0.002)) * 100
    };
    if patch.points().len() == 1 {
        let distance =
            |point: &&Point| ((point.position - first.position) * weight(point)).length_squared();
        let farthest = if let [a, b] = points {
            Some(if a.position == first.position { b } else { a })
        } else {
            points.iter().max_by_key(distance)
        };
        match farthest {
            Some(&second) if are_distinct(&first, &second, normal) => patch.push(second),
            Some(_) | None => return,
        }
    }
    if points.len() == 2 {
        return;
    }

    // Twice the area of the triangle that a point makes with an edge, positive on the edge's left.
    let left_of = |from: &Point, to: &Point| {
        let (left, origin) = (normal.cross(to.position - from.position), from.position);
        move |point: &Point| left.dot(point.position - origin)
    };
    let second = patch.points()[1];
    let negligible = (second.position - first.position).length_bound().times(SAME_POINT);
    let widest = |area: &dyn Fn(&Point) -> Real| {
        let weighed = points.iter().map(|point| (area(point).times(weight(point)), point));
        weighed.max_by_key(|&(area, _)| area).filter(|&(area, _): &(Wide, _)| area > negligible)
    };
    let base = left_of(&first, &second);
    if patch.points().len() == 2 {
        let Some((_, &third)) = widest(&|point| base(point).abs()) else { return };
        patch.push(third);
    }

    let third = patch.points()[2];
    let [b, c] = if base(&third).is_positive() { [second, third] } else { [third, second] };
    let edges = [left_of(&b, &first), left_of(&c, &b), left_of(&first, &c)];
    let outside = |point: &Point| edges[0](point).max(edges[1](point)).max(edges[2](point));
    if let Some((_, &fourth)) = widest(&outside) {
        patch.push(fourth);
    }
}

/// Gives a patch up to three points: the deepest now and after the turn, unless those that bore the load
/// are as deep, and then those.
fn keep_hinted(points: &[Point], hints: &Hints, patch: &mut Patch) {
    let nearest =
        |place: &Vector| points.iter().min_by_key(|point| (point.position - *place).length_bound());
    let was_loaded = patch.normal.dot(hints.loaded_normal) > SAME_CONTACT;
    let loaded = hints.loaded.iter().filter(|_| was_loaded).filter_map(nearest);
    let mut kept: SmallVec<[&Point; 2 * MAX_POINTS]> = loaded.collect();
    for rise in [Vector::ZERO, patch.normal.cross(hints.turn)] {
        let separation = |point: &Point| point.separation + rise.dot(point.position);
        let ranked = |point: &&Point| point.separation + (rise + TILT / 16).dot(point.position);
        let deepest = if kept.is_empty() {
            points.iter().min_by_key(ranked)
        } else {
            let level = kept.iter().map(|&point| separation(point)).min().unwrap_or_default();
            let deepest = points.iter().min_by_key(|point| separation(point));
            deepest.filter(|point| separation(point) < level - SAME_DEPTH)
        };
        kept.insert_many(0, deepest);
    }
    // On a rim that lies tilted, the body may rock onto the runner-up and back within the tick.
    if let Some(&lowest) = kept.iter().min_by_key(|point| point.separation)
        && points.iter().any(|point| point.separation > lowest.separation + TILTED)
    {
        let others =
            points.iter().filter(|point| point.separation < lowest.separation + TILTED / 4);
        let others = others.filter(|point| are_distinct(lowest, point, patch.normal));
        kept.insert_many(1, others.min_by_key(|point| point.separation));
    }
    for point in kept {
        let chosen = patch.points();
        if chosen.len() < MAX_POINTS - 1
            && chosen.iter().all(|other| are_distinct(other, point, patch.normal))
        {
            patch.push(*point);
        }
    }
}

#[inline]
fn are_distinct(a: &Point, b: &Point, normal: Vector) -> bool {
    (b.position - a.position).reject_from(normal).is_longer_than(SAME_POINT)
}

//! Turns a patch of contact points into a manifold, and hands impulses on to it.

use super::actors::Actor;
use crate::frame::contacts::{Manifold, ManifoldPoint};
use crate::geometry::contact::{MAX_POINTS, Patch, Point};
use crate::math::narrow::{Narrow, Narrow3};
use crate::math::precise::{Real, Vector, Wide, real};

/// A point counts towards the centre of friction the less, the nearer its gap comes to this much
/// above the least, in metres.
const FRICTION_BAND: Real = real!(0.004);
/// Impulses pass between manifolds whose normals have at least this cosine.
const SAME_CONTACT: Real = real!(0.95);

/// `actors` are the patch's first and second shape.
pub(super) fn from_patch(
    patch: &Patch,
    [first, second]: [&Actor; 2],
    is_subject_first: bool,
) -> Manifold {
    let (subject, other) = if is_subject_first { (first, second) } else { (second, first) };
    let normal = &first.rotation * patch.normal;
    let slide =
        if patch.slide == Vector::ZERO { patch.slide } else { &first.rotation * patch.slide };
    // Added to a lever of the second body, less its gap, this gives the first body's at the impact.
    let second_to_first = second.center() - first.center() + slide;
    let closing = normal.dot(first.travel - second.travel).max(Real::ZERO);

    let mut points = [Point::default(); MAX_POINTS];
    for (point, in_world) in patch.points().iter().zip(&mut points) {
        *in_world =
            Point { position: &first.rotation * point.position - second.center_offset, ..*point };
        if is_subject_first {
            in_world.position += second_to_first - normal * point.gap;
        }
    }
    let mut manifold = Manifold::default();
    let gap = set_points(&mut manifold, &points[..patch.points().len()], normal, closing);

    let (normal, to_other) =
        if is_subject_first { (-normal, -second_to_first) } else { (normal, second_to_first) };
    manifold.normal = Narrow3::new(normal);
    manifold.tangent = Narrow3::new(normal.perpendicular());
    manifold.apart = Narrow3::new(subject.center() - other.center());
    manifold.other_offset = Narrow3::new(to_other - normal * gap);
    let yields = other.mass.is_positive();
    manifold.share =
        if yields { Narrow::new(other.mass / (other.mass + subject.mass)) } else { Narrow::ONE };
    let coefficients = subject.material.against(&other.material);
    manifold.static_friction = Narrow::new(coefficients.static_friction);
    manifold.dynamic_friction = Narrow::new(coefficients.dynamic_friction);
    manifold.restitution = Narrow::new(coefficients.restitution);
    manifold
}

/// Gives a manifold cold points, whose positions are levers, and the centre of friction that goes
/// with them when the bodies close by `closing` in this tick. Returns the gap at that centre.
#[inline]
pub(super) fn set_points(
    manifold: &mut Manifold,
    points: &[Point],
    normal: Vector,
    closing: Real,
) -> Real {
    (manifold.point_count, manifold.points, manifold.friction_impulse) =
        (points.len() as u8, Default::default(), Default::default());
    for (stored, point) in manifold.points.iter_mut().zip(points) {
        (stored.lever, stored.gap) = (Narrow3::new(point.position), Narrow::new(point.gap));
    }
    let (center, radius) = center_of_friction(points, normal, closing);
    (manifold.friction_lever, manifold.friction_radius) =
        (Narrow3::new(center.position), Narrow::new(radius));
    center.gap
}

/// The mean of the points that will bear load, and their mean distance from there.
#[inline]
fn center_of_friction(points: &[Point], normal: Vector, closing: Real) -> (Point, Real) {
    if let &[only] = points {
        return (only, Real::ZERO);
    }
    let gap_ahead = |point: &Point| (point.gap - closing).max(Real::ZERO);
    let least = points.iter().map(gap_ahead).min().unwrap_or_default();
    let weight = |point: &Point| (FRICTION_BAND + least - gap_ahead(point)).max(Real::ZERO);
    let scale = Real::ONE / points.iter().map(weight).sum::<Real>();
    let shares = || points.iter().map(|point| (weight(point) * scale, point));
    let position: Vector = shares().map(|(share, point)| point.position * share).sum();
    let gap: Wide = shares().map(|(share, point)| share.times(point.gap)).sum();
    let spread =
        |point: &Point| (point.position - position).reject_from(normal).length_squared().saturate();
    let radius: Wide = shares().map(|(share, point)| share.times(spread(point))).sum();
    (Point { position, gap: gap.round() }, radius.sqrt())
}

/// Gives each old manifold's impulses to the new one that is most like it, point by nearest point.
/// A change of mass changes their unit, and then the contact starts cold.
#[inline]
pub(super) fn inherit_impulses(new: &mut [Manifold], old: &[Manifold]) {
    for old in
        old.iter().filter(|old| old.points().iter().any(|point| point.impulse > Narrow::ZERO))
    {
        let normal = old.normal.get();
        let alignment = |manifold: &Manifold| manifold.normal.get().dot(normal);
        let Some(heir) = new.iter_mut().max_by_key(|manifold| alignment(manifold)) else { return };
        if alignment(heir) < SAME_CONTACT || heir.share != old.share {
            continue;
        }
        let count = usize::from(heir.point_count);
        for point in old.points() {
            let distance =
                |heir: &&mut ManifoldPoint| (heir.lever.get() - point.lever.get()).length_bound();
            if let Some(nearest) = heir.points[..count].iter_mut().min_by_key(distance) {
                nearest.impulse = nearest.impulse.saturating_add(point.impulse);
            }
        }
        let [along, across, twist] = old.friction_impulse.map(Narrow::get);
        let mut inherited =
            [along, across, if heir.friction_radius > Narrow::ZERO { twist } else { Real::ZERO }];
        if heir.tangent != old.tangent {
            let (from, to) = (old.tangent.get(), heir.tangent.get());
            let (cos, sin) = (from.dot(to), from.cross(to).dot(normal));
            (inherited[0], inherited[1]) = (along * cos + across * sin, across * cos - along * sin);
        }
        for (impulse, more) in heir.friction_impulse.iter_mut().zip(inherited) {
            *impulse = impulse.saturating_add(Narrow::new(more));
        }
    }
}

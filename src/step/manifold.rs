//! Turns a patch of contact points into a manifold, and hands impulses on to it.

use super::actors::Actor;
use crate::frame::contacts::{Manifold, ManifoldPoint};
use crate::geometry::contact::{MAX_POINTS, Patch};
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

    let mut manifold = Manifold { point_count: patch.points().len() as u8, ..Manifold::default() };
    let mut points = [(Vector::ZERO, Real::ZERO); MAX_POINTS];
    for ((point, exact), stored) in patch.points().iter().zip(&mut points).zip(&mut manifold.points)
    {
        let mut lever = &first.rotation * point.position - second.center_offset;
        if is_subject_first {
            lever += second_to_first - normal * point.gap;
        }
        *exact = (lever, point.gap);
        *stored = ManifoldPoint {
            lever: Narrow3::new(lever),
            gap: Narrow::new(point.gap),
            impulse: Narrow::ZERO,
        };
    }
    let (lever, gap, radius) = center_of_friction(&points[..patch.points().len()], normal, closing);

    let (normal, to_other) =
        if is_subject_first { (-normal, -second_to_first) } else { (normal, second_to_first) };
    manifold.normal = Narrow3::new(normal);
    manifold.tangent = Narrow3::new(normal.perpendicular());
    manifold.apart = Narrow3::new(subject.center() - other.center());
    manifold.other_offset = Narrow3::new(to_other - normal * gap);
    manifold.friction_lever = Narrow3::new(lever);
    manifold.friction_radius = Narrow::new(radius);
    let yields = other.mass.is_positive();
    manifold.share =
        if yields { Narrow::new(other.mass / (other.mass + subject.mass)) } else { Narrow::ONE };
    let coefficients = subject.material.against(&other.material);
    manifold.static_friction = Narrow::new(coefficients.static_friction);
    manifold.dynamic_friction = Narrow::new(coefficients.dynamic_friction);
    manifold.restitution = Narrow::new(coefficients.restitution);
    manifold
}

/// The mean lever and gap of the points that will bear load, and their mean distance from there.
#[inline]
fn center_of_friction(
    points: &[(Vector, Real)],
    normal: Vector,
    closing: Real,
) -> (Vector, Real, Real) {
    if let &[(lever, gap)] = points {
        return (lever, gap, Real::ZERO);
    }
    let gap_ahead = |gap: Real| (gap - closing).max(Real::ZERO);
    let least = points.iter().map(|point| gap_ahead(point.1)).min().unwrap_or_default();
    let weight = |gap: Real| (FRICTION_BAND + least - gap_ahead(gap)).max(Real::ZERO);
    let scale = Real::ONE / points.iter().map(|point| weight(point.1)).sum::<Real>();
    let shares = || points.iter().map(|&(lever, gap)| (weight(gap) * scale, lever, gap));
    let center: Vector = shares().map(|(share, lever, _)| lever * share).sum();
    let gap: Wide = shares().map(|(share, _, gap)| share.times(gap)).sum();
    let spread = |lever: Vector| (lever - center).reject_from(normal).length_squared().saturate();
    let radius: Wide = shares().map(|(share, lever, _)| share.times(spread(lever))).sum();
    (center, gap.round(), radius.sqrt())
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

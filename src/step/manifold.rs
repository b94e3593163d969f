//! Turns a patch of contact points into a manifold, and hands impulses on to it.

use super::actors::Actor;
use crate::assets::Coefficients;
use crate::frame::{Manifold, ManifoldPoint};
use crate::geometry::contact::{MAX_POINTS, Patch, Point};
use crate::math::narrow::{Narrow, Narrow3};
use crate::math::precise::{Matrix, Real, Rotation, Transform, Vector, Wide, real};

/// A point counts towards the centre of friction the less, the nearer its separation comes to this much
/// above the least, in metres.
const FRICTION_BAND: Real = real!(0.004);
/// Impulses pass between manifolds whose normals have at least this cosine.
const SAME_CONTACT: Real = real!(0.95);

/// Two actors in the order in which the contact finder saw them.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a> {
    pub first: &'a Actor,
    pub second: &'a Actor,
    pub is_subject_first: bool,
    /// The first body's rotation, unless it has none, as most floors do.
    axes: Option<&'a Matrix>,
}

/// A patch's directions in world axes, from the first body to the second.
pub(super) struct Bearings {
    normal: Vector,
    slide: Vector,
    /// Added to a lever of the second body, less its separation, this gives the first body's at the impact.
    second_to_first: Vector,
}

impl<'a> Meeting<'a> {
    #[inline(always)]
    pub fn new([subject, other]: [&'a Actor; 2], is_subject_first: bool) -> Self {
        let (first, second) = if is_subject_first { (subject, other) } else { (other, subject) };
        Self {
            first,
            second,
            is_subject_first,
            axes: (first.pose.rotation != Rotation::IDENTITY).then_some(&first.rotation),
        }
    }

    /// Where the second body lies and how far it goes, as the first sees it.
    #[inline(always)]
    pub fn relative_motion(&self) -> (Transform, Vector) {
        let (first, second) = (self.first, self.second);
        let travel = second.travel - first.travel;
        match self.axes {
            Some(axes) => (first.transform().relate(&second.transform()), axes.unrotate(travel)),
            None => (
                Transform {
                    rotation: second.rotation,
                    translation: second.pose.position - first.pose.position,
                },
                travel,
            ),
        }
    }

    #[inline(always)]
    fn in_world(&self, vector: Vector) -> Vector {
        self.axes.map_or(vector, |axes| axes * vector)
    }

    /// Swaps between the finder's order and the subject first.
    #[inline]
    pub fn reorder<T>(&self, [a, b]: [T; 2]) -> [T; 2] {
        if self.is_subject_first { [a, b] } else { [b, a] }
    }

    #[inline(always)]
    pub fn bearings(&self, patch: &Patch) -> Bearings {
        let slide =
            if patch.slide == Vector::ZERO { patch.slide } else { self.in_world(patch.slide) };
        Bearings {
            normal: self.in_world(patch.normal),
            slide,
            second_to_first: self.second.center() - self.first.center() + slide,
        }
    }

    /// How far the subject moves across the normal before the bodies meet.
    #[inline]
    pub fn slide(&self, bearings: &Bearings) -> Vector {
        if self.is_subject_first { -bearings.slide } else { bearings.slide }
    }

    /// A patch's point, with the subject's lever as its position.
    #[inline(always)]
    pub fn on_subject(
        &self,
        bearings: &Bearings,
        &Point { position, separation }: &Point,
    ) -> Point {
        let lever = self.in_world(position) - self.second.center_offset;
        Point {
            position: if self.is_subject_first {
                lever + bearings.second_to_first - bearings.normal * separation
            } else {
                lever
            },
            separation,
        }
    }

    pub fn manifold(
        &self,
        patch: &Patch,
        bearings: &Bearings,
        coefficients: Coefficients,
    ) -> Manifold {
        let ([subject, other], &Bearings { normal, second_to_first, .. }) =
            (self.reorder([self.first, self.second]), bearings);
        let closing = normal.dot(self.first.travel - self.second.travel).max(Real::ZERO);
        let mut points = [Point::default(); MAX_POINTS];
        for (point, on_subject) in patch.points().iter().zip(&mut points) {
            *on_subject = self.on_subject(bearings, point);
            on_subject.position += subject.lead;
        }
        let mut manifold = Manifold::default();
        let separation =
            set_points(&mut manifold, &points[..patch.points().len()], normal, closing);

        let (normal, to_other) = if self.is_subject_first {
            (-normal, -second_to_first)
        } else {
            (normal, second_to_first)
        };
        manifold.normal = Narrow3::new(normal);
        manifold.tangent = Narrow3::new(normal.perpendicular());
        manifold.apart = Narrow3::new(subject.center() - other.center());
        manifold.other_offset =
            Narrow3::new(to_other - normal * separation + other.lead - subject.lead);
        let yields = other.mass.is_positive();
        manifold.share = if yields {
            Narrow::new(other.mass / (other.mass + subject.mass))
        } else {
            Narrow::ONE
        };
        manifold.static_friction = Narrow::new(coefficients.static_friction);
        manifold.dynamic_friction = Narrow::new(coefficients.dynamic_friction);
        manifold.restitution = Narrow::new(coefficients.restitution);
        manifold
    }
}

/// Gives a manifold cold points, whose positions are levers, and the centre of friction that goes
/// with them when the bodies close by `closing` in this tick. Returns the separation at that centre.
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
        (stored.lever, stored.separation) =
            (Narrow3::new(point.position), Narrow::new(point.separation));
    }
    let (center, radius) = center_of_friction(points, normal, closing);
    (manifold.friction_lever, manifold.friction_radius) =
        (Narrow3::new(center.position), Narrow::new(radius));
    center.separation
}

/// The mean of the points that will bear load, and their mean distance from there.
#[inline]
fn center_of_friction(points: &[Point], normal: Vector, closing: Real) -> (Point, Real) {
    if let &[only] = points {
        return (only, Real::ZERO);
    }
    let gap_ahead = |point: &Point| (point.separation - closing).max(Real::ZERO);
    let least = points.iter().map(gap_ahead).min().unwrap_or_default();
    let weight = |point: &Point| (FRICTION_BAND + least - gap_ahead(point)).max(Real::ZERO);
    let scale = Real::ONE / points.iter().map(weight).sum::<Real>();
    let shares = || points.iter().map(|point| (weight(point) * scale, point));
    let position: Vector = shares().map(|(share, point)| point.position * share).sum();
    let separation: Wide = shares().map(|(share, point)| share.times(point.separation)).sum();
    let spread =
        |point: &Point| (point.position - position).reject_from(normal).length_squared().saturate();
    let radius: Wide = shares().map(|(share, point)| share.times(spread(point))).sum();
    (Point { position, separation: separation.round() }, radius.sqrt())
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
        // Children of different materials make manifolds with one normal, which only their places tell apart.
        let likeness = |manifold: &&mut Manifold| {
            let distance =
                (manifold.friction_lever.get() - old.friction_lever.get()).length_bound();
            alignment(manifold) - distance.min(real!(16)) / 65536
        };
        let heir = if let [only] = new { Some(only) } else { new.iter_mut().max_by_key(likeness) };
        let Some(heir) = heir else { return };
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

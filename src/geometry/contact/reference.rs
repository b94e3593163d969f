//! A flat part of one shape as the *reference* of a contact: what the other shape would lay on it, the
//! *incident* part, is cut to its outline.

use super::FLAT;
use super::clip::Clipper;
use crate::geometry::convex::{Convex, Feature, Flat, Outline, spokes};
use crate::geometry::polytope::{CRACK, Side};
use crate::math::precise::{Real, Transform, Vector, Wide, real};

/// The reference's own outline counts while the incident part is within this cosine of it, 45°.
const FACING: Real = real!(0.707);

pub(super) struct Reference<'a> {
    pub flat: Flat<'a>,
    pub other: Convex<'a>,
    /// Takes the other shape into the flat part's space.
    pub placement: Transform,
}

#[derive(Clone, Copy)]
struct Circle {
    center: Vector,
    normal: Vector,
    radius: Real,
}

impl Reference<'_> {
    /// Whether the other shape reaches less than `slop` past the outline, and so slides by.
    pub fn is_grazed(&self, slop: Real) -> bool {
        let Self { other, placement, .. } = self;
        let (center, inner_radius) = other.inner_ball();
        let center = placement.apply(center);
        let stays_outside = |outward: Vector, offset: Real| {
            let innermost =
                || placement.apply(other.support(placement.rotation.unrotate(-outward)));
            outward.dot(center) - inner_radius >= offset - slop
                && outward.dot(innermost()) >= offset - slop
        };
        match self.flat.outline {
            Outline::Polygon(sides) => {
                sides.iter().any(|side| stays_outside(side.outward, side.offset))
            }
            Outline::Circle { center: middle, radius } => {
                let outward = (center - middle).reject_from(self.flat.normal).try_normalize();
                outward.is_some_and(|outward| stays_outside(outward, outward.dot(middle) + radius))
            }
        }
    }

    /// Reports the corners of the overlap, on the incident part.
    pub fn clip(&self, clipper: &mut Clipper, slop: Real, report: &mut impl FnMut(Vector)) {
        let Self { flat, other, placement } = self;
        let mut polygon = None;
        match other.feature_towards(placement.rotation.unrotate(-flat.normal), slop) {
            Feature::Disc { center, spoke } => return self.clip_disc(center, spoke, report),
            Feature::Polygon(incident, sides) => {
                clipper.start(sides.iter().map(|side| placement.apply(side.segment.start)));
                polygon = Some(incident);
            }
            Feature::Line([start, end]) if start == end => clipper.start([placement.apply(start)]),
            Feature::Line(ends) => clipper.start(ends.map(|end| placement.apply(end))),
        }
        let circle = match flat.outline {
            Outline::Polygon(sides) => {
                clipper.cut_to(sides);
                return clipper.corners().iter().copied().for_each(report);
            }
            Outline::Circle { center, radius } => Circle { center, normal: flat.normal, radius },
        };
        let corners = clipper.corners();
        if corners.iter().all(|&corner| flat.covers(corner)) {
            return corners.iter().copied().for_each(report);
        }
        for (index, &start) in corners.iter().enumerate() {
            circle.clip_edge([start, corners[(index + 1) % corners.len()]], report);
        }
        let Some(incident) = polygon else { return };
        let normal = &placement.rotation * incident.normal;
        let Some(project) = self.projection(normal, corners[0]) else { return };
        for point in circle.corners().map(project) {
            if incident.covers(placement.unapply(point)) {
                report(point);
            }
        }
    }

    /// The same for a disc, which is given in the other shape's space.
    fn clip_disc(&self, center: Vector, spoke: Vector, report: &mut impl FnMut(Vector)) {
        let Self { flat, placement, .. } = self;
        let (center, normal) = (placement.apply(center), placement.rotation.column(1));
        let [u, v] = [spoke, spoke.cross(Vector::Y)].map(|way| &placement.rotation * way);
        let mut is_within = true;
        for corner in spokes(u, v).map(|spoke| center + spoke) {
            if flat.covers(corner) { report(corner) } else { is_within = false }
        }
        if is_within {
            return;
        }
        let Some(project) = self.projection(normal, center) else { return };
        let disc = Circle { center, normal, radius: spoke.length() };
        match flat.outline {
            Outline::Polygon(sides) => {
                for Side { segment, .. } in sides {
                    disc.clip_edge(
                        [segment.start, segment.at(segment.length)].map(&project),
                        report,
                    );
                }
            }
            Outline::Circle { center, radius } => {
                let own = Circle { center, normal: flat.normal, radius };
                let covered = own.corners().map(&project).into_iter().filter(|&c| disc.covers(c));
                covered.for_each(&mut *report);
                if normal.dot(flat.normal).abs() > FLAT {
                    own.crossings(&disc).into_iter().flatten().map(project).for_each(report);
                }
            }
        }
    }

    /// Takes points along the reference's normal onto a plane, if that faces it.
    fn projection(&self, normal: Vector, through: Vector) -> Option<impl Fn(Vector) -> Vector> {
        let cosine = normal.dot(self.flat.normal);
        let way = (cosine.abs() > FACING).then(|| self.flat.normal * (Real::ONE / cosine))?;
        Some(move |point: Vector| point + way * normal.dot(through - point))
    }
}

impl Circle {
    #[inline]
    fn covers(&self, point: Vector) -> bool {
        Flat::disc(self.center, self.normal, self.radius).covers(point)
    }

    fn corners(&self) -> [Vector; 16] {
        let first = self.normal.perpendicular() * self.radius;
        spokes(first, self.normal.cross(first)).map(|spoke| self.center + spoke)
    }

    /// Reports where an edge enters the circle or starts within it, and where it leaves it. An end that lies
    /// within is the start of the next edge.
    fn clip_edge(&self, [start, end]: [Vector; 2], report: &mut impl FnMut(Vector)) {
        let Some((direction, length)) =
            (end - start).reject_from(self.normal).direction_and_length()
        else {
            return self.covers(start).then_some(start).into_iter().for_each(report);
        };
        let to_center = (self.center - start).reject_from(self.normal);
        let square =
            self.radius.times(self.radius) - to_center.reject_from(direction).length_squared();
        if square < Wide::ZERO {
            return;
        }
        let (middle, half_chord) = (to_center.dot(direction), square.sqrt());
        let (enter, leave) = ((middle - half_chord).max(Real::ZERO), middle + half_chord);
        if enter <= leave.min(length) {
            report(start + (end - start) * (enter / length));
            if leave < length {
                report(start + (end - start) * (leave / length));
            }
        }
    }

    /// The points of this circle at which, seen along its normal, one that is about parallel crosses it.
    fn crossings(&self, other: &Self) -> Option<[Vector; 2]> {
        let (own, theirs) = (self.radius, other.radius);
        let (towards, distance) =
            (other.center - self.center).reject_from(self.normal).direction_and_length()?;
        if distance <= (own - theirs).abs() + CRACK || distance >= own + theirs {
            return None;
        }
        let along = ((own - theirs).times(own + theirs) / distance + distance).half();
        let across = self.normal.cross(towards) * (own - along).times(own + along).sqrt();
        let middle = self.center + towards * along;
        Some([middle + across, middle - across])
    }
}

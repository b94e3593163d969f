//! Spheres and capsules, against each other and against boxes and triangles. Each is a segment, its core,
//! with a radius around it.

use super::FLAT;
use super::clip::clip_segment;
use super::pair::PolytopeA;
use super::patches::PatchBuilder;
use super::sweep::{Axis, ConvexPair};
use crate::geometry::polytope::{Face, Polytope};
use crate::geometry::segment::Segment;
use crate::math::precise::{Real, Transform, Vector, Wide, real};

/// Cores nearer than this, in metres, cross: the direction between them is rounding noise.
const CROSSING: Real = real!(0.00001);

#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub core: Segment,
    pub radius: Real,
}

impl Capsule {
    #[inline]
    pub fn upright(half_length: Real, radius: Real) -> Self {
        Self { core: Segment::around(Vector::ZERO, Vector::Y, half_length), radius }
    }

    #[inline]
    pub fn placed(half_length: Real, radius: Real, placement: &Transform) -> Self {
        Self {
            core: Segment::around(placement.translation, placement.rotation.column(1), half_length),
            radius,
        }
    }

    /// Adds the contact with a line that is `thickness` thick, given the nearest point of the core.
    /// A capsule that lies along the line also touches at both ends of their common stretch.
    pub fn touch_line(
        &self,
        line: &Segment,
        thickness: Real,
        on_core: Vector,
        axis: Axis,
        out: &mut PatchBuilder,
    ) {
        let Axis { normal, separation } = axis;
        let lies_along = |other: &Segment| other.direction.dot(normal).abs() < real!(0.09);
        if !self.core.is_point()
            && !line.is_point()
            && line.direction.dot(self.core.direction).abs() > FLAT
            && lies_along(line)
        {
            let ends = [line.start, line.at(line.length)].map(|end| self.core.nearest_to(end));
            for end in ends {
                let distance = (end - line.nearest_to(end)).length();
                out.add(end - normal * self.radius, distance - self.radius - thickness);
            }
            if out.min_separation().is_some_and(|least| least <= separation + CROSSING) {
                return;
            }
        }
        out.add(on_core - normal * self.radius, separation);
    }

    #[inline]
    pub fn moved(&self, offset: Vector) -> Self {
        Self { core: self.core.moved(offset), radius: self.radius }
    }
}

pub(super) struct CapsulePair {
    pub a: Capsule,
    pub b: Capsule,
}

impl ConvexPair for CapsulePair {
    type Witness = Vector;

    #[inline]
    fn separate(&mut self, offset: Vector, _: impl Fn(Axis) -> bool) -> (Axis, Vector) {
        let (a, b) = (&self.a.core, &self.b.core.moved(offset));
        let [on_a, on_b] = a.nearest_pair(b);
        let apart =
            (on_b - on_a).direction_and_length().filter(|&(_, distance)| distance > CROSSING);
        let (normal, distance) = apart.unwrap_or_else(|| (crossing_normal(a, b), Real::ZERO));
        (Axis { normal, separation: distance - self.a.radius - self.b.radius }, on_b)
    }

    #[inline]
    fn touch(
        &mut self,
        offset: Vector,
        axis: Axis,
        on_core: Vector,
        out: &mut PatchBuilder,
    ) -> Vector {
        let Capsule { core, radius } = &self.a;
        self.b.moved(offset).touch_line(core, *radius, on_core, axis, out);
        axis.normal
    }
}

/// The shortest way to separate two cores that cross: at right angles to both.
fn crossing_normal(a: &Segment, b: &Segment) -> Vector {
    if a.is_point() && b.is_point() {
        return Vector::Y;
    }
    let across = a.direction.cross(b.direction).direction_and_length();
    match across {
        Some((normal, sine)) if sine > real!(0.001) => normal,
        // Parallel cores lie along A's Y axis.
        Some(_) | None => Vector::X,
    }
}

pub(super) struct RoundedOnPolytope<'a> {
    pub a: PolytopeA<'a>,
    pub b: Capsule,
}

/// The part of a polytope that is nearest to a core.
pub(super) enum Nearest<'a> {
    /// A face, with the end of the core that is lowest over it.
    Face(&'a Face, Vector),
    /// An index into the polytope's sides, with the point of the core.
    Side(usize, Vector),
}

/// The end of a core that is lowest over a face's plane.
#[derive(Clone, Copy)]
struct LowestEnd<'a> {
    face: &'a Face,
    height: Real,
    is_far_end: bool,
}

impl<'a> ConvexPair for RoundedOnPolytope<'a> {
    type Witness = Nearest<'a>;

    #[inline]
    fn separate(&mut self, offset: Vector, suffices: impl Fn(Axis) -> bool) -> (Axis, Nearest<'a>) {
        let polytope = &self.a.polytope;
        let Capsule { core, radius } = self.b.moved(offset);
        let far_end = (!core.is_point()).then(|| core.at(core.length));
        let lowest_over = |face: &'a Face| {
            let start = polytope.height_over(face, core.start);
            let end = far_end.map_or(start, |end| polytope.height_over(face, end));
            LowestEnd { face, height: start.min(end), is_far_end: end < start }
        };
        let point_of =
            |end: LowestEnd<'_>| far_end.filter(|_| end.is_far_end).unwrap_or(core.start);
        let axis_of =
            |end: LowestEnd<'_>| Axis { normal: end.face.normal, separation: end.height - radius };

        let mut best = lowest_over(&polytope.faces[0]);
        for face in &polytope.faces[1..] {
            let end = lowest_over(face);
            if end.height > best.height {
                best = end;
            }
        }
        if !polytope.is_over(best.face, point_of(best))
            && !suffices(axis_of(best))
            && let Some((side, on_core, normal, distance)) = nearest_side(polytope, &core)
        {
            return (Axis { normal, separation: distance - radius }, Nearest::Side(side, on_core));
        }
        // A core that pierces a triangle leaves it by the front.
        if self.a.triangle.is_some() && best.height.is_negative() {
            best = lowest_over(&polytope.faces[0]);
        }
        (axis_of(best), Nearest::Face(best.face, point_of(best)))
    }

    #[inline]
    fn touch(
        &mut self,
        offset: Vector,
        axis: Axis,
        nearest: Nearest<'a>,
        out: &mut PatchBuilder,
    ) -> Vector {
        let PolytopeA { polytope, triangle, slop } = &self.a;
        let capsule = self.b.moved(offset);
        match nearest {
            Nearest::Face(face, lowest) => {
                self.touch_face(&capsule, face, out);
                if out.min_separation().is_none() && self.collides(face) {
                    let separation = axis.separation + self.a.face_setback();
                    out.add(lowest - face.normal * capsule.radius, separation);
                }
            }
            Nearest::Side(side, on_core) => {
                // A capsule that overhangs a face is nearest to its rim, yet lies on the face.
                let face = polytope.facing(axis.normal);
                if face.normal.dot(axis.normal) > FLAT {
                    self.touch_face(&capsule, face, out);
                    if out.keep_if_deepest(axis.separation + *slop) {
                        return face.normal;
                    }
                }
                if triangle.is_none_or(|triangle| triangle.edge_admits(side, axis.normal)) {
                    let axis = Axis { separation: axis.separation + *slop, ..axis };
                    let line = &polytope.sides[side].segment;
                    capsule.touch_line(line, -*slop, on_core, axis, out);
                }
            }
        }
        axis.normal
    }
}

impl RoundedOnPolytope<'_> {
    /// Whether a face collides, as all do but the back of a triangle.
    #[inline]
    fn collides(&self, face: &Face) -> bool {
        self.a.triangle.is_none() || face.normal == self.a.polytope.faces[0].normal
    }

    /// Adds the ends of the part of a capsule that lies over a face. A sphere adds nothing.
    #[inline]
    fn touch_face(&self, capsule: &Capsule, face: &Face, out: &mut PatchBuilder) {
        if capsule.core.is_point() || !self.collides(face) {
            return;
        }
        let level = face.offset + capsule.radius - self.a.face_setback();
        let Some(ends) = clip_segment(&capsule.core, self.a.polytope.outline(face)) else { return };
        for end in ends {
            out.add(end - face.normal * capsule.radius, face.normal.dot(end) - level);
        }
    }
}

/// The side nearest to a core, with the core's point, the direction to it and the distance.
/// `None` if the core reaches inside.
fn nearest_side(polytope: &Polytope<'_>, core: &Segment) -> Option<(usize, Vector, Vector, Real)> {
    let reaches_past = |axis: Vector, offset: Real| {
        let [start, end] = core.heights(axis);
        start.max(end) >= offset
    };
    let mut nearest: Option<(Wide, usize, [Vector; 2])> = None;
    for face in polytope.faces.iter().filter(|face| reaches_past(face.normal, face.offset)) {
        for (index, side) in face.sides.clone().zip(polytope.outline(face)) {
            if reaches_past(side.outward, side.offset) {
                let pair = side.segment.nearest_pair(core);
                let square = (pair[1] - pair[0]).length_squared();
                if nearest.is_none_or(|(least, ..)| square < least) {
                    nearest = Some((square, index, pair));
                }
            }
        }
    }
    let (_, side, [on_side, on_core]) = nearest?;
    let (normal, distance) = (on_core - on_side).direction_and_length()?;
    // From outside, the way to the core leads away from the whole polytope.
    let is_outside = distance > CROSSING
        && (core.is_point() || polytope.extent(normal) < normal.dot(on_side) + distance);
    is_outside.then_some((side, on_core, normal, distance))
}

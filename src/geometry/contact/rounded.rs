//! Spheres and capsules, against each other and against polytopes. Each is a segment, its core,
//! with a radius around it.

use super::clip::clip_segment;
use super::sweep::{Axis, ConvexPair};
use super::{FLAT, Obstacle, Patches};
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
        out: &mut Patches,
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
    pub first: Capsule,
    pub second: Capsule,
}

impl ConvexPair for CapsulePair {
    type Witness = Vector;

    #[inline]
    fn separate(&mut self, offset: Vector, _: impl Fn(Axis) -> bool) -> (Axis, Vector) {
        let (first, second) = (&self.first.core, &self.second.core.moved(offset));
        let [on_first, on_second] = first.nearest_pair(second);
        let apart =
            (on_second - on_first).direction_and_length().filter(|apart| apart.1 > CROSSING);
        let (normal, distance) = apart.unwrap_or_else(|| (way_out(first, second), Real::ZERO));
        (Axis { normal, separation: distance - self.first.radius - self.second.radius }, on_second)
    }

    #[inline]
    fn touch(&mut self, offset: Vector, axis: Axis, on_core: Vector, out: &mut Patches) -> Vector {
        let Capsule { core, radius } = &self.first;
        self.second.moved(offset).touch_line(core, *radius, on_core, axis, out);
        axis.normal
    }
}

/// The shortest way to part two cores that cross: at right angles to both.
fn way_out(first: &Segment, second: &Segment) -> Vector {
    if first.is_point() && second.is_point() {
        return Vector::Y;
    }
    let across = first.direction.cross(second.direction).direction_and_length();
    across.filter(|across| across.1 > real!(0.001)).map_or(Vector::X, |across| across.0)
}

pub(super) struct RoundedOnPolytope<'a> {
    pub first: Obstacle<'a>,
    pub second: Capsule,
}

/// The part of a polytope that is nearest to a core.
pub(super) enum Nearest<'a> {
    /// With the end of the core that is lowest over it.
    Face(&'a Face, Vector),
    /// An index into the polytope's sides, with the point of the core.
    Side(usize, Vector),
}

impl<'a> ConvexPair for RoundedOnPolytope<'a> {
    type Witness = Nearest<'a>;

    #[inline]
    fn separate(&mut self, offset: Vector, suffices: impl Fn(Axis) -> bool) -> (Axis, Nearest<'a>) {
        let polytope = &self.first.polytope;
        let Capsule { core, radius } = self.second.moved(offset);
        let far_end = (!core.is_point()).then(|| core.at(core.length));
        let height = |face: &'a Face| {
            let start = polytope.height_over(face, core.start);
            let end = far_end.map_or(start, |end| polytope.height_over(face, end));
            (start.min(end), end < start, face)
        };
        let heights = polytope.faces.iter().map(height);
        let mut best = heights
            .reduce(|a, b| if b.0 > a.0 { b } else { a })
            .unwrap_or(height(&polytope.faces[0]));
        let lowest = |is_end: bool| far_end.filter(|_| is_end).unwrap_or(core.start);

        if !polytope.is_over(best.2, lowest(best.1))
            && !suffices(Axis { normal: best.2.normal, separation: best.0 - radius })
            && let Some((side, on_core, normal, distance)) = nearest_side(polytope, &core)
        {
            return (Axis { normal, separation: distance - radius }, Nearest::Side(side, on_core));
        }
        // A core that pierces a triangle leaves it by the front.
        if self.first.triangle.is_some() && best.0.is_negative() {
            best = height(&polytope.faces[0]);
        }
        let (height, is_end, face) = best;
        (
            Axis { normal: face.normal, separation: height - radius },
            Nearest::Face(face, lowest(is_end)),
        )
    }

    #[inline]
    fn touch(
        &mut self,
        offset: Vector,
        axis: Axis,
        nearest: Nearest<'a>,
        out: &mut Patches,
    ) -> Vector {
        let (Obstacle { polytope, triangle, slop }, capsule) =
            (&self.first, self.second.moved(offset));
        match nearest {
            Nearest::Face(face, lowest) => {
                self.touch_face(&capsule, face, out);
                if out.min_separation().is_none() && self.collides(face) {
                    let gap = axis.separation + self.first.face_setback();
                    out.add(lowest - face.normal * capsule.radius, gap);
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
    /// All faces do but the back of a triangle.
    #[inline]
    fn collides(&self, face: &Face) -> bool {
        self.first.triangle.is_none() || face.normal == self.first.polytope.faces[0].normal
    }

    /// Adds the ends of the part of a capsule that lies over a face. A sphere adds nothing.
    #[inline]
    fn touch_face(&self, capsule: &Capsule, face: &Face, out: &mut Patches) {
        if capsule.core.is_point() || !self.collides(face) {
            return;
        }
        let level = face.offset + capsule.radius - self.first.face_setback();
        for end in
            clip_segment(&capsule.core, self.first.polytope.outline(face)).into_iter().flatten()
        {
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
                if nearest.is_none_or(|nearest| square < nearest.0) {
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

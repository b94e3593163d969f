//! A cylinder against a box, a hull or a triangle.

use super::FLAT;
use super::clip::clip_segment;
use super::convex::PolytopeA;
use super::cylinders::CAP_FIRST;
use super::patches::PatchBuilder;
use super::sweep::{Axis, ConvexPair};
use crate::geometry::cylinder::Cylinder;
use crate::geometry::polytope::{Edge, Face};
use crate::math::precise::{Real, Vector};

pub(super) struct CylinderOnPolytope<'a> {
    pub a: PolytopeA<'a>,
    pub b: Cylinder,
}

/// What an axis is the normal of.
#[derive(Clone, Copy)]
pub(super) enum Feature<'a> {
    Face(&'a Face),
    Cap,
    Edge(&'a Edge),
    Vertex(Vector),
}

impl<'a> ConvexPair for CylinderOnPolytope<'a> {
    /// The best axis that a mesh's neighbours admit.
    type Witness = (Axis, Feature<'a>);

    fn separate(
        &mut self,
        offset: Vector,
        suffices: impl Fn(Axis) -> bool,
    ) -> (Axis, Self::Witness) {
        let PolytopeA { polytope, triangle, slop } = self.a;
        let cylinder = self.b.moved(offset);
        let above = |normal: Vector, level: Real| Axis {
            normal,
            separation: -cylinder.extent(-normal) - level,
        };
        let of_face = |face: &'a Face| (above(face.normal, face.offset), face);
        // The cylinder's inner ball bounds each face's separation, which rules most of them out.
        let bound =
            |face: &Face| polytope.height_over(face, cylinder.center) - cylinder.inner_radius();
        let (mut widest, face) = polytope.best_face(bound, of_face, |(axis, _)| axis.separation);
        let mut best = (widest, Feature::Face(face));
        if triangle.is_some() && !core::ptr::eq(face, &polytope.faces[0]) {
            best = (of_face(&polytope.faces[0]).0, Feature::Face(&polytope.faces[0]));
        }
        let front = best;
        // Right over a face and hardly inside, no other axis can do better by more than the slop.
        let lowest =
            || cylinder.cap(-face.normal) + cylinder.radial(-face.normal) * cylinder.radius;
        if suffices(widest) || widest.separation >= -slop && polytope.is_over(face, lowest()) {
            return (widest, best);
        }

        let mut consider =
            |widest: &mut Axis, axis: Axis, feature: Feature<'a>, is_admitted: bool| {
                *widest = widest.wider(axis);
                if is_admitted && axis.separation > best.0.separation {
                    best = (axis, feature);
                }
            };
        let Some((vertex, (to_vertex, distance))) = cylinder.nearest_of(polytope.vertices) else {
            return (widest, front);
        };
        // A vertex inside leaves by a cap, which is tried anyway, or by the side.
        let outward = if distance.is_negative() {
            cylinder.radial(vertex - cylinder.center)
        } else {
            to_vertex
        };
        for (normal, feature) in [
            (cylinder.axis, Feature::Cap),
            (-cylinder.axis, Feature::Cap),
            (-outward, Feature::Vertex(vertex)),
        ] {
            let is_admitted = triangle.is_none_or(|t| t.rim_admits(normal));
            consider(&mut widest, above(normal, polytope.extent(normal)), feature, is_admitted);
        }
        if suffices(widest) {
            return (widest, best);
        }

        // The edge that separates them best is no farther from the cylinder than that vertex, or than they
        // overlap. A triangle may have to fall back on another.
        let level = to_vertex.dot(vertex) + (-widest.separation - distance).max(Real::ZERO) + slop;
        let is_near =
            |edge: &Edge| triangle.is_some() || edge.segment.reaches_below(to_vertex, level);
        for (index, edge) in polytope.edges.iter().enumerate().filter(|(_, edge)| is_near(edge)) {
            if let Some(outward) = cylinder.axis_to_line(&edge.segment, &edge.wings) {
                let axis = above(-outward, -outward.dot(edge.segment.nearest_to(cylinder.center)));
                let is_admitted = triangle.is_none_or(|t| t.edge_admits(index, axis.normal));
                consider(&mut widest, axis, Feature::Edge(edge), is_admitted);
            }
        }
        (widest, if self.a.leaves_to_neighbor(widest, best.0) { front } else { best })
    }

    fn touch(
        &mut self,
        offset: Vector,
        widest: Axis,
        (axis, feature): Self::Witness,
        out: &mut PatchBuilder,
    ) -> Vector {
        let PolytopeA { polytope, triangle, slop } = self.a;
        let cylinder = self.b.moved(offset);
        // A face gives several points and so a steady rest. It serves if it misses nothing deeper.
        let face = match feature {
            Feature::Face(face) => face,
            Feature::Cap | Feature::Edge(_) | Feature::Vertex(_) => {
                if triangle.is_some() {
                    &polytope.faces[0]
                } else {
                    polytope.facing(axis.normal)
                }
            }
        };
        if face.normal.dot(axis.normal) > FLAT {
            let ball = (cylinder.center, cylinder.inner_radius());
            if triangle.is_none()
                && polytope.is_grazed(face, ball, |way| cylinder.extent(way), slop)
            {
                return face.normal;
            }
            self.touch_face(&cylinder, face, out);
            // What a triangle's face does not reach is left to its neighbours.
            let is_final = triangle.is_some() && matches!(feature, Feature::Face(_));
            if is_final || out.keep_if_deepest(axis.separation + slop * 2) {
                self.a.discard_if_untouched(widest, out);
                return face.normal;
            }
        }
        let normal = axis.normal;
        // Edges and vertices are set back by the slop.
        let separation = axis.separation + slop;
        let line = cylinder.side_line(-normal);
        match feature {
            Feature::Face(_) => out.add(line.nearest_to(cylinder.cap(-normal)), axis.separation),
            Feature::Cap => self.touch_cap(&cylinder, normal, out),
            Feature::Vertex(vertex) => out.add(vertex + normal * axis.separation, separation),
            Feature::Edge(edge) if cylinder.is_side(normal) => {
                let on_core = edge.segment.nearest_pair(&line)[1] + normal * cylinder.radius;
                cylinder.side_capsule().touch_line(
                    &edge.segment,
                    -slop,
                    on_core,
                    Axis { normal, separation },
                    out,
                );
            }
            Feature::Edge(edge) => {
                if normal.dot(cylinder.axis).abs() > FLAT {
                    self.touch_cap(&cylinder, cylinder.cap_normal(normal), out);
                    if out.keep_if_deepest(separation + slop) {
                        return cylinder.cap_normal(normal);
                    }
                }
                let on_edge = edge.segment.nearest_to(line.nearest_to(cylinder.cap(-normal)));
                out.add(on_edge + normal * axis.separation, separation);
            }
        }
        self.a.discard_if_untouched(widest, out);
        normal
    }
}

impl CylinderOnPolytope<'_> {
    /// Adds the points of the cylinder that lie over a face.
    fn touch_face(&self, cylinder: &Cylinder, face: &Face, out: &mut PatchBuilder) {
        let (polytope, up) = (&self.a.polytope, face.normal);
        let level = face.offset - self.a.face_setback();
        let mut add = |point: Vector| out.add(point, up.dot(point) - level);
        let down = cylinder.cap_normal(-up);
        if down.dot(-up) < CAP_FIRST {
            let ends = clip_segment(&cylinder.side_line(-up), polytope.outline(face));
            for end in ends.into_iter().flatten() {
                add(end);
            }
            return;
        }
        for point in cylinder.rim_points(-up) {
            if polytope.is_over(face, point) {
                add(point);
            }
        }
        if down.dot(-up) > FLAT {
            let onto_cap =
                |point: Vector| point + up * (down.dot(cylinder.cap(down) - point) / down.dot(up));
            for side in polytope.outline(face) {
                for end in cylinder.clip_to_cap(&side.segment).into_iter().flatten() {
                    add(onto_cap(end));
                }
            }
        }
    }

    /// Adds the points at which the polytope's edges lie under the cap that faces against `up`.
    fn touch_cap(&self, cylinder: &Cylinder, up: Vector, out: &mut PatchBuilder) {
        let (polytope, level) = (&self.a.polytope, up.dot(cylinder.cap(-up)));
        let top = polytope.support(up);
        // A rim that only just reaches past an edge slides by it.
        let inner = Cylinder { radius: cylinder.radius - self.a.slop, ..*cylinder };
        let mut add = |point: Vector| {
            let separation = level - up.dot(point);
            out.add(point + up * separation, separation);
        };
        for side in polytope.outline(polytope.facing(up)) {
            for end in inner.clip_to_cap(&side.segment).into_iter().flatten() {
                add(end);
            }
        }
        if inner.is_over_cap(top) {
            add(top);
        }
    }
}

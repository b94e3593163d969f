//! A cylinder against a box, a hull or a triangle.

use super::clip::clip_segment;
use super::cylinders::CAP_FIRST;
use super::sweep::{Axis, ConvexPair};
use super::{FLAT, Obstacle, Patches};
use crate::geometry::cylinder::Cylinder;
use crate::geometry::polytope::{Edge, Face};
use crate::math::precise::{Real, Vector};

pub(super) struct CylinderOnPolytope<'a> {
    pub first: Obstacle<'a>,
    pub second: Cylinder,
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
        let (Obstacle { polytope, triangle, slop }, cylinder) =
            (self.first, self.second.moved(offset));
        let above = |normal: Vector, level: Real| Axis {
            normal,
            separation: -cylinder.extent(-normal) - level,
        };
        let of_face = |face: &'a Face| (above(face.normal, face.offset), face);
        // The cylinder's inner ball bounds each face's separation, which rules most of them out.
        let bound =
            |face: &Face| polytope.height_over(face, cylinder.center) - cylinder.inner_radius();
        let (mut widest, face) = polytope.best_face(bound, of_face, |found| found.0.separation);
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

        // The edge that parts them best is no farther from the cylinder than that vertex, or than they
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
        (widest, if self.first.leaves_to_neighbor(widest, best.0) { front } else { best })
    }

    fn touch(
        &mut self,
        offset: Vector,
        widest: Axis,
        (axis, feature): Self::Witness,
        out: &mut Patches,
    ) -> Vector {
        let (Obstacle { polytope, triangle, slop }, cylinder) =
            (self.first, self.second.moved(offset));
        // A face gives several points and so a steady rest. It serves if it misses nothing deeper.
        let face = match feature {
            Feature::Face(face) => face,
            _ if triangle.is_some() => &polytope.faces[0],
            _ => polytope.facing(axis.normal),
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
                self.first.discard_if_untouched(widest, out);
                return face.normal;
            }
        }
        let (normal, gap, line) =
            (axis.normal, axis.separation + slop, cylinder.side_line(-axis.normal));
        match feature {
            Feature::Face(_) => out.add(line.nearest_to(cylinder.cap(-normal)), axis.separation),
            Feature::Cap => self.touch_cap(&cylinder, normal, out),
            Feature::Vertex(vertex) => out.add(vertex + normal * axis.separation, gap),
            Feature::Edge(edge) if cylinder.is_side(normal) => {
                let on_core = edge.segment.nearest_pair(&line)[1] + normal * cylinder.radius;
                cylinder.sleeve().touch_line(
                    &edge.segment,
                    -slop,
                    on_core,
                    Axis { normal, separation: gap },
                    out,
                );
            }
            Feature::Edge(edge) => {
                if normal.dot(cylinder.axis).abs() > FLAT {
                    self.touch_cap(&cylinder, cylinder.cap_normal(normal), out);
                    if out.keep_if_deepest(gap + slop) {
                        return cylinder.cap_normal(normal);
                    }
                }
                let on_edge = edge.segment.nearest_to(line.nearest_to(cylinder.cap(-normal)));
                out.add(on_edge + normal * axis.separation, gap);
            }
        }
        self.first.discard_if_untouched(widest, out);
        normal
    }
}

impl CylinderOnPolytope<'_> {
    /// Adds the points of the cylinder that lie over a face.
    fn touch_face(&self, cylinder: &Cylinder, face: &Face, out: &mut Patches) {
        let (polytope, up) = (&self.first.polytope, face.normal);
        let level = face.offset - self.first.face_setback();
        let mut add = |point: Vector| out.add(point, up.dot(point) - level);
        let down = cylinder.cap_normal(-up);
        if down.dot(-up) < CAP_FIRST {
            return clip_segment(&cylinder.side_line(-up), polytope.outline(face))
                .into_iter()
                .flatten()
                .for_each(add);
        }
        cylinder
            .rim_points(-up)
            .into_iter()
            .filter(|&point| polytope.is_over(face, point))
            .for_each(&mut add);
        if down.dot(-up) > FLAT {
            let onto_cap =
                |point: Vector| point + up * (down.dot(cylinder.cap(down) - point) / down.dot(up));
            let ends = polytope
                .outline(face)
                .iter()
                .filter_map(|side| cylinder.clip_to_cap(&side.segment));
            ends.flatten().map(onto_cap).for_each(add);
        }
    }

    /// Adds the points at which the polytope's edges lie under the cap that faces against `up`.
    fn touch_cap(&self, cylinder: &Cylinder, up: Vector, out: &mut Patches) {
        let (polytope, level) = (&self.first.polytope, up.dot(cylinder.cap(-up)));
        let top = polytope.support(up);
        // A rim that only just reaches past an edge slides by it.
        let inner = Cylinder { radius: cylinder.radius - self.first.slop, ..*cylinder };
        let ends = polytope
            .outline(polytope.facing(up))
            .iter()
            .filter_map(|side| inner.clip_to_cap(&side.segment));
        for point in ends.flatten().chain(inner.is_over_cap(top).then_some(top)) {
            let gap = level - up.dot(point);
            out.add(point + up * gap, gap);
        }
    }
}

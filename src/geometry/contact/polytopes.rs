//! Boxes, against each other and against triangles.

use super::FLAT;
use super::clip::Clipper;
use super::pair::PolytopeA;
use super::patches::PatchBuilder;
use super::separating_axis::{EdgeAxis, FaceAxis, box_edge_axis, triangle_edge_axes};
use super::sweep::{Axis, ConvexPair};
use crate::geometry::polytope::{Face, Polytope};
use crate::math::precise::{Real, Transform, Vector};

pub(super) struct PolytopePair<'a> {
    pub a: PolytopeA<'a>,
    /// A box, and its half extents.
    pub b: Polytope<'a>,
    pub half_b: &'a Vector,
    pub placement: &'a Transform,
    pub clipper: &'a mut Clipper,
}

/// What an axis is the normal of: a face, or an edge of A and one of B by their indices.
#[derive(Clone, Copy)]
enum Feature<'a> {
    FaceA(FaceAxis<'a>),
    FaceB(FaceAxis<'a>),
    Edges([usize; 2]),
}

/// A way in which the pair could touch.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    axis: Axis,
    feature: Feature<'a>,
}

impl<'a> Candidate<'a> {
    #[inline]
    fn face_of_a(face: FaceAxis<'a>) -> Self {
        let axis = Axis { normal: face.face.normal, separation: face.separation };
        Self { axis, feature: Feature::FaceA(face) }
    }
}

/// The best face, and the best candidate of any kind, that a mesh's neighbours admit.
pub(super) struct Candidates<'a> {
    face: Candidate<'a>,
    best: Candidate<'a>,
}

impl<'a> ConvexPair for PolytopePair<'a> {
    type Witness = Candidates<'a>;

    fn separate(
        &mut self,
        offset: Vector,
        suffices: impl Fn(Axis) -> bool,
    ) -> (Axis, Candidates<'a>) {
        let PolytopeA { polytope: a, triangle, slop } = &self.a;
        let (b, half_b) = (&self.b, self.half_b);
        let placement = self.placement.moved(offset);
        let on_a = FaceAxis::best(a, b, &placement);
        let mut widest = Candidate::face_of_a(on_a).axis;
        // Only the front of a triangle collides.
        let is_back = triangle.is_some() && on_a.face.normal != a.faces[0].normal;
        let front = if is_back { FaceAxis::of(&a.faces[0], b, &placement) } else { on_a };
        let mut face = Candidate::face_of_a(front);
        // Right over a face and hardly inside, no other axis can do better by more than the slop.
        if suffices(widest) || on_a.separation >= -*slop && a.is_over(on_a.face, on_a.lowest) {
            return (widest, Candidates { face, best: face });
        }

        let inverse = placement.inverse();
        let on_b = FaceAxis::best(b, a, &inverse);
        let normal = &placement.rotation * -on_b.face.normal;
        let axis = Axis { normal, separation: on_b.separation };
        let mut best = face;
        widest = widest.wider(axis);
        if suffices(widest) {
            return (widest, Candidates { face, best });
        }
        if axis.separation > face.axis.separation
            && triangle.is_none_or(|t| t.rim_admits(axis.normal))
        {
            best = Candidate { axis, feature: Feature::FaceB(on_b) };
            // The larger shape's face wins ties, so that the normal does not flicker.
            if axis.separation > face.axis.separation + slop.half() {
                face = best;
            }
        }

        let to_beat = best.axis.separation;
        let consider = |EdgeAxis { axis, edges }| {
            widest = widest.wider(axis);
            if axis.separation > best.axis.separation
                && triangle.is_none_or(|triangle| triangle.edge_admits(edges[0], axis.normal))
            {
                best = Candidate { axis, feature: Feature::Edges(edges) };
            }
        };
        match a.half_size {
            Some(half_a) => {
                box_edge_axis([half_a, half_b], &placement, to_beat).into_iter().for_each(consider)
            }
            None => triangle_edge_axes(a.sides, half_b, &placement, to_beat, consider),
        }
        if self.a.leaves_to_neighbor(widest, best.axis) {
            (face, best) = (Candidate::face_of_a(front), Candidate::face_of_a(front));
        }
        (widest, Candidates { face, best })
    }

    fn touch(
        &mut self,
        offset: Vector,
        widest: Axis,
        found: Candidates<'a>,
        out: &mut PatchBuilder,
    ) -> Vector {
        let Candidates { face, best } = found;
        let slop = self.a.slop;
        let placement = self.placement.moved(offset);
        // A face gives several points and so a steady rest. It serves if it misses nothing deeper.
        let mut chosen = face;
        if face.axis.normal.dot(best.axis.normal) > FLAT {
            if self.touch_at(&face, &placement, out) == Overlap::Grazing {
                return face.axis.normal;
            }
            if !out.keep_if_deepest(best.axis.separation + slop * 2) {
                chosen = best;
                self.touch_at(&best, &placement, out);
            }
        } else {
            chosen = best;
            self.touch_at(&best, &placement, out);
        }
        if self.a.triangle.is_some() {
            out.discard_if_untouched(widest, slop);
        }
        chosen.axis.normal
    }
}

#[derive(PartialEq)]
enum Overlap {
    Solid,
    /// The polytopes overlap by less than the slop across the contact, so they slide past.
    Grazing,
}

impl PolytopePair<'_> {
    fn touch_at(
        &mut self,
        candidate: &Candidate<'_>,
        placement: &Transform,
        out: &mut PatchBuilder,
    ) -> Overlap {
        let PolytopeA { polytope: a, triangle, slop } = self.a;
        let b = self.b;
        match &candidate.feature {
            Feature::FaceA(axis) => {
                // A triangle's neighbours carry on where it ends, and it may be thinner than the slop.
                if triangle.is_none() && grazes(&a, axis.face, &b, placement, slop) {
                    return Overlap::Grazing;
                }
                let setback = self.a.face_setback();
                self.clip_to(&a, axis, &b, placement, |point, separation| {
                    out.add(point, separation + setback)
                });
            }
            Feature::FaceB(axis) => {
                let inverse = placement.inverse();
                if grazes(&b, axis.face, &a, &inverse, slop) {
                    return Overlap::Grazing;
                }
                let onto_face = |point: Vector, separation: Real| {
                    placement.apply(point - axis.face.normal * separation)
                };
                self.clip_to(&b, axis, &a, &inverse, |point, separation| {
                    out.add(onto_face(point, separation), separation)
                });
            }
            &Feature::Edges([i, j]) => {
                let edge = b.edges[j].transformed(placement);
                let [_, on_b] = a.edges[i].nearest_pair(&edge);
                out.add(on_b, candidate.axis.separation + slop);
            }
        }
        Overlap::Solid
    }

    /// Reports the corners of the other polytope's opposite face, cut to the outline of the face of
    /// `axis`, with their heights over it.
    fn clip_to(
        &mut self,
        owner: &Polytope<'_>,
        axis: &FaceAxis<'_>,
        other: &Polytope<'_>,
        placement: &Transform,
        mut report: impl FnMut(Vector, Real),
    ) {
        let Face { normal, offset, .. } = *axis.face;
        let opposite = other.outline(other.facing(placement.rotation.unrotate(-normal)));
        self.clipper.start(opposite.iter().map(|side| placement.apply(side.segment.start)));
        self.clipper.cut_to(owner.outline(axis.face));
        let mut has_lowest = false;
        for &point in self.clipper.corners() {
            has_lowest |= point == axis.lowest;
            report(point, normal.dot(point) - offset);
        }
        // A corner on the very outline may be cut off by rounding.
        if !has_lowest && owner.is_over(axis.face, axis.lowest) {
            report(axis.lowest, axis.separation);
        }
    }
}

/// Whether the other polytope reaches less than `slop` past one side of a face.
fn grazes(
    owner: &Polytope<'_>,
    face: &Face,
    other: &Polytope<'_>,
    placement: &Transform,
    slop: Real,
) -> bool {
    let extent =
        |way: Vector| way.dot(placement.apply(other.support(placement.rotation.unrotate(way))));
    owner.is_grazed(face, (placement.apply(*other.center), other.inner_radius), extent, slop)
}

//! The points at which any two convex shapes touch, once their axis is known.
//!
//! A flat part gives several points and so a steady rest. Without one, parallel lines touch at two
//! points, and all else at one.

use super::FLAT;
use super::patches::PatchBuilder;
use super::reference::Reference;
use super::support_pair::{SupportPair, Witness};
use super::sweep::Axis;
use crate::geometry::convex::{Convex, Flat};
use crate::geometry::segment::Segment;
use crate::math::precise::{Real, Transform, Vector, real};

/// B's flat part is the reference only if its cosine with the normal is greater by this much, which is
/// 0.3° from level. So the normal of shapes that lie flush does not flicker.
const REFERENCE_BIAS: Real = real!(0.000014);
/// Points may miss the deepest by the slop over this.
const SLOP_PER_MISS: i32 = 8;

/// The radius within which a curve stays within `slop` of its tangent, if that is wide enough to stand a
/// shape of the given reach on. The point of contact would run across it at the slightest tilt.
#[inline]
pub(super) fn level_radius(curvature_radius: Real, reach: Real, slop: Real) -> Option<Real> {
    let square = curvature_radius.times(slop * 2);
    let is_level = reach.is_positive()
        && curvature_radius > reach * 4
        && square > (reach / 4).times(reach / 4);
    is_level.then(|| square.sqrt())
}

/// Which shape of a pair the reference belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    A,
    B,
}

impl<'a> SupportPair<'a> {
    /// Adds the touching points, on B's surface, and returns their normal.
    pub(super) fn touch_along(
        &mut self,
        placement: &Transform,
        axis: Axis,
        witness: &Witness,
        out: &mut PatchBuilder,
    ) -> Vector {
        if let Some(triangle) = self.triangle
            && !triangle.admits(axis.normal)
        {
            // What a triangle's face does not reach is left to its neighbours.
            let polytope = triangle.polytope();
            let (_, front) = self.on_a(Flat::of_face(&polytope, &polytope.faces[0]), placement);
            self.touch_flat(Owner::A, &front, placement, out);
            out.discard_if_untouched(axis, self.slop);
            return front.flat.normal;
        }

        let on_b = witness.on_core_of_b() - axis.normal * self.b.radius();
        let towards_a = placement.rotation.unrotate(-axis.normal);
        let radii = [
            self.a.smooth_radius(on_b - axis.normal * axis.separation, axis.normal),
            self.b.smooth_radius(placement.unapply(on_b), towards_a),
        ];
        for reference in [self.tangent(radii, placement), self.flat(axis, towards_a, placement)] {
            let Some((owner, reference)) = reference else { continue };
            let normal = match owner {
                Owner::A => reference.flat.normal,
                Owner::B => &placement.rotation * -reference.flat.normal,
            };
            // A triangle's neighbours carry on where it ends, and it may be thinner than the slop.
            let is_triangle = owner == Owner::A && self.triangle.is_some();
            if !is_triangle && reference.is_grazed(self.slop) {
                return normal;
            }
            self.touch_flat(owner, &reference, placement, out);
            if out.keep_if_deepest(axis.separation + self.slop * 2) {
                return normal;
            }
        }

        // Edges, rims and corners are set back by the slop.
        let setback = if radii.contains(&None) { self.slop } else { Real::ZERO };
        if let Some(line_b) = self.b.line_towards(towards_a)
            && let Some(line_a) = self.a.line_towards(axis.normal)
        {
            let radius = radii.into_iter().flatten().sum::<Real>().max(self.slop);
            touch_lines(
                [&line_a, &line_b.transformed(placement)],
                axis.normal,
                radius,
                setback,
                out,
            );
        }
        let separation = axis.separation + setback;
        if out.min_separation().is_none_or(|least| least > separation + self.slop / SLOP_PER_MISS) {
            out.add(on_b, separation);
        }
        axis.normal
    }

    #[inline]
    fn on_a(&self, flat: Flat<'a>, placement: &Transform) -> (Owner, Reference<'a>) {
        (Owner::A, Reference { flat, other: self.b, placement: *placement })
    }

    #[inline]
    fn on_b(&self, flat: Flat<'a>, placement: &Transform) -> (Owner, Reference<'a>) {
        (Owner::B, Reference { flat, other: self.a, placement: placement.inverse() })
    }

    /// The flat part of either shape whose normal is nearest to the axis, if that is near.
    #[inline]
    fn flat(
        &self,
        axis: Axis,
        towards_a: Vector,
        placement: &Transform,
    ) -> Option<(Owner, Reference<'a>)> {
        let aligned = |shape: &Convex<'a>, direction: Vector| {
            let flat = shape.flat_towards(direction)?;
            Some((flat, flat.normal.dot(direction))).filter(|&(_, cosine)| cosine > FLAT)
        };
        let of_a = aligned(&self.a, axis.normal);
        let to_beat = of_a.map_or(FLAT, |(_, cosine)| cosine + REFERENCE_BIAS);
        if to_beat < Real::ONE
            && let Some((flat, cosine)) = aligned(&self.b, towards_a)
            && cosine > to_beat
            && self.triangle.is_none_or(|t| t.admits(&placement.rotation * -flat.normal))
        {
            return Some(self.on_b(flat, placement));
        }
        of_a.map(|(flat, _)| self.on_a(flat, placement))
    }

    /// A disc on a surface that curves so gently that the other shape stands on it as on a plane.
    #[inline]
    fn tangent(
        &self,
        radii: [Option<Real>; 2],
        placement: &Transform,
    ) -> Option<(Owner, Reference<'a>)> {
        let level = |side: usize| level_radius(radii[side]?, self.reaches[1 - side], self.slop);
        let disc_under = |owner: &Convex<'_>, center: Vector, radius: Real| {
            let Convex::Revolved(revolved) = owner else { return None };
            let (normal, height) = revolved.nearest_to(center);
            Some(Flat::disc(center - normal * height, normal, radius))
        };
        if let Some(radius) = level(0) {
            let flat = disc_under(&self.a, placement.apply(self.b.inner_ball().0), radius)?;
            return Some(self.on_a(flat, placement));
        }
        let radius = level(1)?;
        let flat = disc_under(&self.b, placement.unapply(self.a.inner_ball().0), radius)?;
        Some(self.on_b(flat, placement))
    }

    fn touch_flat(
        &mut self,
        owner: Owner,
        reference: &Reference<'_>,
        placement: &Transform,
        out: &mut PatchBuilder,
    ) {
        let Flat { normal, offset, .. } = reference.flat;
        // A sliver's face is no more to be trusted than an edge.
        let is_sliver = owner == Owner::A && self.triangle.is_some_and(|t| t.is_sliver);
        let setback = if is_sliver { self.slop } else { Real::ZERO };
        reference.clip(self.clipper, self.slop, &mut |point| {
            let separation = normal.dot(point) - offset;
            let on_b = if owner == Owner::A {
                point
            } else {
                placement.apply(point - normal * separation)
            };
            out.add(on_b, separation + setback);
        });
    }
}

/// Adds the ends of the common stretch of two lines, if they are parallel. `radius` is the sum of the
/// radii with which the surfaces curve away from them.
fn touch_lines(
    [a, b]: [&Segment; 2],
    normal: Vector,
    radius: Real,
    setback: Real,
    out: &mut PatchBuilder,
) {
    if a.direction.dot(b.direction).abs() <= FLAT {
        return;
    }
    for end in [a.start, a.at(a.length)] {
        let on_b = b.nearest_to(end);
        let apart = on_b - a.nearest_to(on_b);
        // Surfaces that pass each other by x are x²/2R farther apart than their tangents.
        let fall = apart.reject_from(normal).length_squared() / (radius * 2);
        out.add(on_b, normal.dot(apart) + fall.min(a.length) + setback);
    }
}

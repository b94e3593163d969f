//! The two sides of a convex pair, as the routines take them.

use super::FLAT;
use super::patches::PatchBuilder;
use super::rounded::Capsule;
use super::sweep::Axis;
use crate::geometry::cylinder::Cylinder;
use crate::geometry::mesh::Triangle;
use crate::geometry::polytope::Polytope;
use crate::math::precise::{Real, Transform, Vector};

/// Shape B of a pair, at its true size.
#[derive(Clone, Copy)]
pub(super) enum ShapeB<'a> {
    /// A sphere or a capsule, in A's space.
    Rounded(Capsule),
    /// A cylinder, in A's space.
    Cylinder(Cylinder),
    /// A box, a hull or a triangle. It stays in its own space, which saves moving every vertex.
    Polytope(Polytope<'a>),
}

impl ShapeB<'_> {
    /// The support point: one that lies farthest along `direction`, in A's space.
    pub fn support(&self, direction: Vector, placement: &Transform) -> Vector {
        match self {
            Self::Rounded(Capsule { core, radius }) => {
                let is_end = core.direction.dot(direction).is_positive();
                core.at(if is_end { core.length } else { Real::ZERO }) + direction * *radius
            }
            Self::Cylinder(cylinder) => {
                cylinder.cap(direction) + cylinder.radial(direction) * cylinder.radius
            }
            Self::Polytope(polytope) => {
                placement.apply(polytope.support(placement.rotation.unrotate(direction)))
            }
        }
    }
}

/// Shape A of a pair, where that is a box, a hull or a triangle.
#[derive(Clone, Copy)]
pub(super) struct PolytopeA<'a> {
    pub polytope: Polytope<'a>,
    /// Set for a triangle of a mesh, whose neighbours limit the normals that it may have.
    pub triangle: Option<&'a Triangle>,
    /// How far the pair's edges are set back, in metres.
    pub slop: Real,
}

impl PolytopeA<'_> {
    /// Whether a triangle should answer for its face alone, and leave its edges to a neighbour.
    /// While a pair is apart, only the axis of greatest separation, `widest`, is sure to be out of
    /// the sweep's way, and the triangle may have had to refuse that for `admitted`.
    #[inline]
    pub fn leaves_to_neighbor(&self, widest: Axis, admitted: Axis) -> bool {
        self.triangle.is_some()
            && widest.separation > -self.slop * 2
            && admitted.normal.dot(widest.normal) < FLAT
    }

    /// Empties the open patch if it is deep although the pair is apart. Where a triangle's true axis
    /// was refused, points may lie under its plane without touching it.
    #[inline]
    pub fn discard_if_untouched(&self, widest: Axis, out: &mut PatchBuilder) {
        let is_apart = widest.separation > -self.slop * 2;
        if is_apart && out.min_separation().is_some_and(|least| least < -self.slop * 4) {
            out.discard();
        }
    }

    /// How far the faces are set back. A sliver's face is no more to be trusted than an edge.
    #[inline]
    pub fn face_setback(&self) -> Real {
        if self.triangle.is_some_and(|triangle| triangle.is_sliver) {
            self.slop
        } else {
            Real::ZERO
        }
    }
}

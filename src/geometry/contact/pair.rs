//! The two sides of a convex pair, as the routines take them.

use super::FLAT;
use super::rounded::Capsule;
use super::sweep::Axis;
use crate::geometry::convex::Convex;
use crate::geometry::mesh::Triangle;
use crate::geometry::polytope::Polytope;
use crate::geometry::revolved::Revolved;
use crate::math::precise::{Real, Transform, Vector};

/// Shape B of a pair, at its true size.
#[derive(Clone, Copy)]
pub(super) enum ShapeB<'a> {
    /// A sphere or a capsule, in A's space.
    Rounded(Capsule),
    /// Any other shape. It stays in its own space, which saves moving every vertex.
    Convex(Convex<'a>),
}

impl<'a> ShapeB<'a> {
    /// The shape in its own space.
    #[inline]
    pub fn convex(&self) -> Convex<'a> {
        match *self {
            Self::Rounded(Capsule { core, radius }) => {
                Convex::Revolved(Revolved::between_balls(core.length.half(), [radius; 2]))
            }
            Self::Convex(convex) => convex,
        }
    }

    /// The support point: one that lies farthest along `direction`, in A's space.
    pub fn support(&self, direction: Vector, placement: &Transform) -> Vector {
        placement.apply(self.convex().support(placement.rotation.unrotate(direction)))
    }
}

/// Shape A of a pair, at its true size, with what goes for the whole pair.
pub(super) struct ShapeA<'a> {
    pub convex: Convex<'a>,
    /// Set for a triangle of a mesh, whose neighbours limit the normals that it may have.
    pub triangle: Option<&'a Triangle>,
    /// How far the pair's edges are set back, in metres.
    pub slop: Real,
    /// The reaches of A and B, or zero beside a triangle.
    pub reaches: [Real; 2],
}

/// Shape A of a pair, where that is a box or a triangle.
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

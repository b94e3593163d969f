//! Picks the routine for each pair of shapes. No match here has a wildcard, so a new shape does not
//! compile until each of its pairs is decided.
//!
//! Any two convex shapes can be a `SupportPair`. The commonest pairs have closed forms, which are quicker:
//!
//! | A \ B | Sphere, capsule | Box | Other convex shapes | Mesh |
//! |---|---|---|---|---|
//! | Sphere, capsule | `CapsulePair` | | | |
//! | Box | `RoundedOnPolytope` | `PolytopePair` | `SupportPair` | |
//! | Other convex shapes | `SupportPair` | `SupportPair` | `SupportPair` | |
//! | Mesh | As a box, by triangle | The same | The same | Probes only |
//! | Boundary | `collide_boundary` | The same | The same | Probes only |
//!
//! The empty cells never occur, since [`Collider::rank`] orders each pair.

use super::boundaries::collide_boundary;
use super::clip::Clipper;
use super::meshes::{ConvexOnMesh, probe_with_mesh};
use super::pair::{PolytopeA, ShapeA, ShapeB};
use super::patches::PatchBuilder;
use super::polytopes::PolytopePair;
use super::rounded::{Capsule, CapsulePair, RoundedOnPolytope};
use super::support_pair::SupportPair;
use super::support_points::level_radius;
use super::sweep::sweep;
use super::{Approach, ContactFinder, Goal};
use crate::geometry::Collider;
use crate::geometry::collider::Form;
use crate::geometry::convex::Convex;
use crate::geometry::polytope::Polytope;
use crate::geometry::revolved::Revolved;
use crate::math::precise::{Real, Vector};

impl ContactFinder {
    /// Adds the patches of two colliders that are in order of rank, and are no compounds.
    pub(super) fn collide_shapes(&mut self, a: &Collider, b: &Collider, approach: &Approach) {
        let Self { patches: out, clipper, triangles, scaled: [scaled_a, scaled_b] } = self;
        let placement = &approach.placement;
        let shape_b = match b.form {
            Form::Rounded { half_length, radius } => {
                ShapeB::Rounded(Capsule::placed(b.sized(half_length), b.sized(radius), placement))
            }
            Form::Revolved(revolved) => ShapeB::Convex(Convex::Revolved(revolved.scaled(b.scale))),
            Form::Solid(ref solid) => {
                ShapeB::Convex(Convex::Polytope(solid.scaled(b.scale, scaled_b)))
            }
            // By rank, A is a mesh or a boundary too. Neither can be dynamic, so they need no contact.
            Form::Mesh(_) if approach.goal == Goal::Contact => return,
            Form::Mesh(ref mesh) => {
                return probe_with_mesh([a, b], mesh, approach, triangles, clipper, out);
            }
            // By rank, A is a boundary too. Both are static, and neither can be cast.
            Form::Boundary(_) => return,
            // A body without a collider touches nothing.
            Form::Empty => return,
            Form::Compound(_) => unreachable!("compounds are taken apart first"),
        };
        let slop = approach.slop(a.slop().min(b.slop()));
        let convex = match a.form {
            Form::Rounded { half_length, radius } => {
                let (half_length, radius) = (a.sized(half_length), a.sized(radius));
                if let ShapeB::Rounded(capsule) = shape_b
                    && !lies_level(&capsule, radius, b.reach, slop)
                {
                    // Neither has an edge to set back, so there is no slop.
                    let mut pair =
                        CapsulePair { a: Capsule::upright(half_length, radius), b: capsule };
                    return sweep(&mut pair, &shape_b, approach, Real::ZERO, out);
                }
                Convex::Revolved(Revolved::between_balls(half_length, [radius; 2]))
            }
            Form::Revolved(revolved) => Convex::Revolved(revolved.scaled(a.scale)),
            Form::Solid(ref solid) => Convex::Polytope(solid.scaled(a.scale, scaled_a)),
            Form::Mesh(ref mesh) => {
                let extent = |direction: Vector| {
                    b.extent(placement.rotation.unrotate(direction))
                        + direction.dot(placement.translation)
                };
                let convex = ConvexOnMesh {
                    shape: shape_b,
                    bounds: b.bounds(placement),
                    center: placement.apply(b.core),
                    slop: b.slop(),
                    extent,
                };
                return convex.collide_mesh(a, mesh, approach, triangles, clipper, out);
            }
            Form::Boundary(boundary) => {
                return collide_boundary(boundary.scaled(a.scale), &shape_b, approach, out);
            }
            // A body without a collider touches nothing.
            Form::Empty => return,
            Form::Compound(_) => unreachable!("compounds are taken apart first"),
        };
        let shape_a = ShapeA { convex, triangle: None, slop, reaches: [a.reach, b.reach] };
        collide_convex(&shape_a, &shape_b, approach, clipper, out);
    }
}

/// Whether a capsule lies on a far larger radius as on a plane, and so needs more than its nearest point.
#[inline]
fn lies_level(capsule: &Capsule, radius: Real, reach: Real, slop: Real) -> bool {
    !capsule.core.is_point() && level_radius(radius, reach, slop).is_some()
}

/// Collides two convex shapes, of which A may be a triangle.
#[inline]
pub(super) fn collide_convex(
    shape_a: &ShapeA<'_>,
    shape_b: &ShapeB<'_>,
    approach: &Approach,
    clipper: &mut Clipper,
    out: &mut PatchBuilder,
) {
    let &ShapeA { ref convex, triangle, slop, reaches } = shape_a;
    if let &Convex::Polytope(polytope) = convex
        && !polytope.is_hull()
    {
        let (a, placement) = (PolytopeA { polytope, triangle, slop }, &approach.placement);
        match *shape_b {
            ShapeB::Rounded(b) if level_radius(b.radius, reaches[0], slop).is_none() => {
                return sweep(&mut RoundedOnPolytope { a, b }, shape_b, approach, slop, out);
            }
            ShapeB::Convex(Convex::Polytope(b @ Polytope { half_size: Some(half_b), .. })) => {
                let mut pair = PolytopePair { a, b, half_b, placement, clipper };
                return sweep(&mut pair, shape_b, approach, slop, out);
            }
            ShapeB::Rounded(_) | ShapeB::Convex(_) => {}
        }
    }
    let (a, b) = (*convex, shape_b.convex());
    let last_normal = approach.last_normal.filter(|_| triangle.is_none());
    let mut pair = SupportPair { a, b, triangle, slop, reaches, approach, clipper, last_normal };
    sweep(&mut pair, shape_b, approach, slop, out);
}

//! Picks the routine for each pair of shapes. No match here has a wildcard, so a new shape does not
//! compile until each of its pairs is decided.
//!
//! | A \ B | Sphere, capsule | Cylinder | Box, hull | Mesh |
//! |---|---|---|---|---|
//! | Sphere, capsule | `CapsulePair` | | | |
//! | Cylinder | `RoundedOnCylinder` | `CylinderPair` | | |
//! | Box, hull | `RoundedOnPolytope` | `CylinderOnPolytope` | `PolytopePair` | |
//! | Mesh | As a hull, by triangle | The same | The same | Probes only |
//! | Boundary | `collide_boundary` | The same | The same | Probes only |
//!
//! The empty cells never occur, since [`Collider::rank`] orders each pair.

use super::boundaries::collide_boundary;
use super::clip::Clipper;
use super::convex::{PolytopeA, ShapeB};
use super::cylinder_on_polytope::CylinderOnPolytope;
use super::cylinders::{CylinderPair, RoundedOnCylinder};
use super::meshes::{ConvexOnMesh, probe_with_mesh};
use super::patches::PatchBuilder;
use super::polytopes::PolytopePair;
use super::rounded::{Capsule, CapsulePair, RoundedOnPolytope};
use super::sweep::sweep;
use super::{Approach, ContactFinder, Goal};
use crate::geometry::Collider;
use crate::geometry::collider::Form;
use crate::geometry::cylinder::Cylinder;
use crate::math::precise::{Real, Transform, Vector};

impl ContactFinder {
    /// Adds the patches of two colliders that are in order of rank, and are no compounds.
    pub(super) fn collide_shapes(&mut self, a: &Collider, b: &Collider, approach: &Approach) {
        let Self { patches: out, clipper, triangles, scaled: [scaled_a, scaled_b] } = self;
        let placement = &approach.placement;
        let shape_b = match b.form {
            Form::Rounded { half_length, radius } => {
                ShapeB::Rounded(Capsule::placed(b.sized(half_length), b.sized(radius), placement))
            }
            Form::Cylinder { half_length, radius } => {
                let cylinder = Cylinder::placed(b.sized(half_length), b.sized(radius), placement);
                ShapeB::Cylinder(Cylinder { lean: approach.lean, ..cylinder })
            }
            Form::Solid(ref solid) => ShapeB::Polytope(solid.scaled(b.scale, scaled_b)),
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
        let slop = || approach.slop(a.slop().min(b.slop()));
        match a.form {
            Form::Rounded { half_length, radius } => {
                let capsule = Capsule::upright(a.sized(half_length), a.sized(radius));
                collide_rounded(capsule, &shape_b, approach, out);
            }
            Form::Cylinder { half_length, radius } => {
                let upright =
                    Cylinder::placed(a.sized(half_length), a.sized(radius), &Transform::IDENTITY);
                let cylinder = Cylinder { lean: approach.lean, ..upright };
                collide_cylinder(cylinder, &shape_b, approach, slop(), out);
            }
            Form::Solid(ref solid) => {
                let polytope = solid.scaled(a.scale, scaled_a);
                let shape_a = PolytopeA { polytope, triangle: None, slop: slop() };
                collide_polytope(shape_a, &shape_b, approach, clipper, out);
            }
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
                convex.collide_mesh(a, mesh, approach, triangles, clipper, out);
            }
            Form::Boundary(boundary) => {
                collide_boundary(boundary.scaled(a.scale), &shape_b, approach, out);
            }
            // A body without a collider touches nothing.
            Form::Empty => {}
            Form::Compound(_) => unreachable!("compounds are taken apart first"),
        }
    }
}

/// Collides a sphere or a capsule with B. Neither has an edge to set back, so there is no slop.
#[inline]
fn collide_rounded(a: Capsule, shape_b: &ShapeB<'_>, approach: &Approach, out: &mut PatchBuilder) {
    match *shape_b {
        ShapeB::Rounded(b) => sweep(&mut CapsulePair { a, b }, shape_b, approach, Real::ZERO, out),
        ShapeB::Cylinder(_) | ShapeB::Polytope(_) => {
            unreachable!("by rank, such a pair comes in the other order")
        }
    }
}

/// Collides a cylinder with B.
#[inline]
fn collide_cylinder(
    a: Cylinder,
    shape_b: &ShapeB<'_>,
    approach: &Approach,
    slop: Real,
    out: &mut PatchBuilder,
) {
    match *shape_b {
        ShapeB::Rounded(b) => {
            sweep(&mut RoundedOnCylinder { a, b, slop }, shape_b, approach, slop, out)
        }
        ShapeB::Cylinder(b) => {
            sweep(&mut CylinderPair { a, b, slop }, shape_b, approach, slop, out)
        }
        ShapeB::Polytope(_) => unreachable!("by rank, such a pair comes in the other order"),
    }
}

/// Collides a box, a hull or a triangle with B.
pub(super) fn collide_polytope(
    a: PolytopeA<'_>,
    shape_b: &ShapeB<'_>,
    approach: &Approach,
    clipper: &mut Clipper,
    out: &mut PatchBuilder,
) {
    let (slop, placement) = (a.slop, &approach.placement);
    match *shape_b {
        ShapeB::Rounded(b) => sweep(&mut RoundedOnPolytope { a, b }, shape_b, approach, slop, out),
        ShapeB::Cylinder(b) => {
            sweep(&mut CylinderOnPolytope { a, b }, shape_b, approach, slop, out)
        }
        ShapeB::Polytope(b) => {
            sweep(&mut PolytopePair { a, b, placement, clipper }, shape_b, approach, slop, out)
        }
    }
}

//! Where two shapes touch, or will within a tick.
//!
//! Each pair of convex shapes can answer two questions at any offset: which plane separates them
//! best, and which points touch across that plane. [`sweep`] uses the first to move the pair to
//! where it meets or passes, and asks the second there. So a fast body is stopped by what it
//! will hit, and not by the plane of something that it will miss.
//!
//! A resting body sinks a little into its support, and would catch on the edge of the next tile.
//! Edges are therefore set back by a *slop*, and an overlap thinner than that is no contact.

mod boundaries;
mod clip;
mod compounds;
mod cylinder_on_polytope;
mod cylinders;
mod meshes;
mod patches;
mod polytopes;
mod probe;
mod rounded;
mod separating_axis;
mod sweep;
mod way_out;

use alloc::vec::Vec;

use self::clip::Clipper;
use self::cylinder_on_polytope::CylinderOnPolytope;
use self::cylinders::{CylinderPair, RoundedOnCylinder};
pub(crate) use self::patches::{ChildPoint, Label, MAX_POINTS, Patch, Patches, Point};
use self::polytopes::PolytopePair;
pub(crate) use self::probe::{TOUCHING, Touch};
use self::rounded::{Capsule, CapsulePair, RoundedOnPolytope};
use self::sweep::{Axis, sweep};
use super::Collider;
use super::collider::Form;
use super::cylinder::Cylinder;
use super::mesh::Triangle;
use super::polytope::{Polytope, Solid};
use crate::math::precise::{Real, Transform, Vector, real};

/// The cosine of the angle, about 5°, within which a contact counts as lying flat.
const FLAT: Real = real!(0.996);

/// How the second shape lies and moves in the axes of the first.
#[derive(Clone, Copy)]
pub(crate) struct Approach {
    pub placement: Transform,
    /// How far it will move in this tick.
    pub travel: Vector,
    /// Points that come this near are reported.
    pub margin: Real,
    /// The normal of a plane, if the shapes can only part within it.
    pub plane: Option<Vector>,
    pub goal: Goal,
    /// A small tilt towards the side of a cylinder's cap that bears most load.
    pub lean: Vector,
}

/// What is asked of a pair.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    /// Points for the solver.
    Contact,
    /// The first touch on the way. One that `escapes` ignores an overlap unless it heads deeper.
    Cast { escapes: bool },
    /// Where they overlap, or with a margin where they lie within that. It sees both sides of a triangle.
    Overlap,
}

impl Approach {
    /// For shapes that are free to part in any direction.
    #[inline]
    pub fn new(placement: Transform, travel: Vector, margin: Real) -> Self {
        Self { placement, travel, margin, plane: None, goal: Goal::Contact, lean: Vector::ZERO }
    }

    pub fn cast(placement: Transform, travel: Vector, escapes: bool) -> Self {
        Self { goal: Goal::Cast { escapes }, ..Self::new(placement, travel, Real::ZERO) }
    }

    pub fn overlap(placement: Transform, margin: Real) -> Self {
        Self { goal: Goal::Overlap, ..Self::new(placement, Vector::ZERO, margin) }
    }

    /// A probe's slop only covers rounding.
    #[inline]
    fn slop(&self, of_contact: Real) -> Real {
        if self.goal == Goal::Contact { of_contact } else { TOUCHING * 4 }
    }
}

impl Collider {
    /// Of two colliders, the one of higher rank must be the first in [`ContactFinder::find`].
    #[inline]
    pub fn rank(&self) -> (u8, Real) {
        let kind = match self.form {
            Form::Empty | Form::Rounded { .. } => 0,
            Form::Cylinder { .. } => 1,
            Form::Solid(_) => 2,
            Form::Compound(_) => 3,
            Form::Mesh(_) => 4,
            Form::Boundary(_) => 5,
        };
        (kind, self.reach)
    }

    /// How far edges are set back for this shape, in metres.
    #[inline]
    pub fn slop(&self) -> Real {
        (self.inner_radius / 128).clamp(real!(0.0004), real!(0.0015))
    }
}

/// Finds contacts. It holds buffers, and no result depends on what they held before.
#[derive(Debug, Default)]
pub(crate) struct ContactFinder {
    patches: Patches,
    clipper: Clipper,
    triangles: Vec<u32>,
    /// Where the first and the second polytope are laid out if they are scaled.
    resized: [Solid; 2],
}

/// The second shape of a pair, in the space of the first.
#[derive(Clone, Copy)]
enum Visitor<'a> {
    Rounded(Capsule),
    Cylinder(Cylinder),
    Solid(Polytope<'a>),
}

impl Visitor<'_> {
    /// A point that lies farthest along `direction`.
    fn support(&self, direction: Vector, placement: &Transform) -> Vector {
        match self {
            Self::Rounded(Capsule { core, radius }) => {
                let is_end = core.direction.dot(direction).is_positive();
                core.at(if is_end { core.length } else { Real::ZERO }) + direction * *radius
            }
            Self::Cylinder(cylinder) => {
                cylinder.cap(direction) + cylinder.radial(direction) * cylinder.radius
            }
            Self::Solid(polytope) => {
                placement.apply(polytope.support(placement.rotation.unrotate(direction)))
            }
        }
    }
}

impl ContactFinder {
    /// The contacts between two colliders, in the first one's axes. Two meshes have none.
    pub fn find(&mut self, first: &Collider, second: &Collider, approach: &Approach) -> &[Patch] {
        self.patches.clear();
        if first.as_compound().or(second.as_compound()).is_some() {
            self.among_children(first, second, approach);
            self.untangle([first, second], approach);
        } else {
            self.between(first, second, approach);
        }
        self.patches.merge();
        self.patches()
    }

    /// What the last call to [`find`](Self::find) returned.
    #[inline]
    pub fn patches(&self) -> &[Patch] {
        self.patches.merged()
    }

    /// What each child of a compound added to those, deepest first.
    #[inline]
    pub fn child_points(&self) -> impl Iterator<Item = ChildPoint> {
        self.patches.child_points()
    }

    /// For colliders that are no compounds.
    #[inline]
    fn between(&mut self, first: &Collider, second: &Collider, approach: &Approach) {
        let start = self.patches.count();
        self.in_space(first, second, approach);
        if let Some(plane) = approach.plane {
            self.part_sideways(start, [first, second], approach, plane);
        }
    }

    /// The same, whatever plane they are confined to.
    fn in_space(&mut self, first: &Collider, second: &Collider, approach: &Approach) {
        let Self { patches: out, clipper, triangles, resized: [first_spare, second_spare] } = self;
        let placement = &approach.placement;
        let visitor = match second.form {
            Form::Rounded { half_length, radius } => Visitor::Rounded(Capsule::placed(
                second.sized(half_length),
                second.sized(radius),
                placement,
            )),
            Form::Cylinder { half_length, radius } => Visitor::Cylinder(Cylinder {
                lean: approach.lean,
                ..Cylinder::placed(second.sized(half_length), second.sized(radius), placement)
            }),
            Form::Solid(ref solid) => Visitor::Solid(solid.scaled(second.scale, second_spare)),
            Form::Mesh(ref mesh) if approach.goal != Goal::Contact => {
                return meshes::of_second([first, second], mesh, approach, triangles, clipper, out);
            }
            Form::Mesh(_) | Form::Compound(_) | Form::Boundary(_) | Form::Empty => return,
        };
        let slop = || approach.slop(first.slop().min(second.slop()));
        match (&first.form, &visitor) {
            (&Form::Rounded { half_length, radius }, &Visitor::Rounded(second)) => {
                let first = Capsule::upright(first.sized(half_length), first.sized(radius));
                sweep(&mut CapsulePair { first, second }, &visitor, approach, Real::ZERO, out);
            }
            (&Form::Cylinder { half_length, radius }, _) => {
                let slop = slop();
                let first = Cylinder::placed(
                    first.sized(half_length),
                    first.sized(radius),
                    &Transform::IDENTITY,
                );
                let first = Cylinder { lean: approach.lean, ..first };
                match visitor {
                    Visitor::Rounded(second) => sweep(
                        &mut RoundedOnCylinder { first, second, slop },
                        &visitor,
                        approach,
                        slop,
                        out,
                    ),
                    Visitor::Cylinder(second) => sweep(
                        &mut CylinderPair { first, second, slop },
                        &visitor,
                        approach,
                        slop,
                        out,
                    ),
                    Visitor::Solid(_) => {}
                }
            }
            (Form::Solid(solid), _) => {
                let polytope = solid.scaled(first.scale, first_spare);
                Obstacle { polytope, triangle: None, slop: slop() }
                    .meet(&visitor, approach, clipper, out);
            }
            (Form::Mesh(mesh), _) => {
                let extent = |direction: Vector| {
                    second.extent(placement.rotation.unrotate(direction))
                        + direction.dot(placement.translation)
                };
                let guest = meshes::Guest {
                    visitor,
                    bounds: second.bounds(placement),
                    center: placement.apply(second.core),
                    slop: second.slop(),
                    extent,
                };
                guest.meet(first, mesh, approach, triangles, clipper, out);
            }
            (&Form::Boundary(boundary), _) => {
                boundaries::meet(boundary.scaled(first.scale), &visitor, approach, out)
            }
            _ => {}
        }
    }
}

/// The first shape of a pair, where that is a polytope.
#[derive(Clone, Copy)]
struct Obstacle<'a> {
    polytope: Polytope<'a>,
    /// Set if the polytope is a triangle of a mesh.
    triangle: Option<&'a Triangle>,
    slop: Real,
}

impl Obstacle<'_> {
    fn meet(
        self,
        visitor: &Visitor<'_>,
        approach: &Approach,
        clipper: &mut Clipper,
        out: &mut Patches,
    ) {
        let (first, slop, placement) = (self, self.slop, &approach.placement);
        match *visitor {
            Visitor::Rounded(second) => {
                sweep(&mut RoundedOnPolytope { first, second }, visitor, approach, slop, out)
            }
            Visitor::Cylinder(second) => {
                sweep(&mut CylinderOnPolytope { first, second }, visitor, approach, slop, out)
            }
            Visitor::Solid(second) => sweep(
                &mut PolytopePair { first, second, placement, clipper },
                visitor,
                approach,
                slop,
                out,
            ),
        }
    }

    /// While a pair is apart, only the widest plane is sure to be out of the sweep's way. If a
    /// triangle had to refuse that, a neighbour answers for the edges, and this one for its face.
    #[inline]
    fn leaves_to_neighbor(&self, widest: Axis, admitted: Axis) -> bool {
        self.triangle.is_some()
            && widest.separation > -self.slop * 2
            && admitted.normal.dot(widest.normal) < FLAT
    }

    /// Where a triangle's true axis was refused, points may lie under it without touching it.
    #[inline]
    fn discard_if_untouched(&self, widest: Axis, out: &mut Patches) {
        let is_apart = widest.separation > -self.slop * 2;
        if is_apart && out.min_separation().is_some_and(|least| least < -self.slop * 4) {
            out.discard();
        }
    }

    /// How far the faces are set back. A sliver's face is no more to be trusted than an edge.
    #[inline]
    fn face_setback(&self) -> Real {
        if self.triangle.is_some_and(|triangle| triangle.is_sliver) {
            self.slop
        } else {
            Real::ZERO
        }
    }
}

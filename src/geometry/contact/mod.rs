//! Where two shapes touch, or will within a tick.
//!
//! Each pair of convex shapes can answer two questions at any offset: which plane separates them
//! best, and which points touch across that plane. [`sweep`] uses the first to move the pair to
//! where it meets or passes, and asks the second there. So a fast body is stopped by what it
//! will hit, and not by the plane of something that it will miss.
//!
//! A resting body sinks a little into its support, and would catch on the edge of the next tile.
//! Edges are therefore set back by a *slop*, and an overlap thinner than that is no contact.

mod clip;
mod patches;
mod polytopes;
mod rounded;
mod separating_axis;
mod sweep;

use alloc::vec::Vec;

use self::clip::Clipper;
pub(crate) use self::patches::{MAX_POINTS, Patch, Patches, Point};
use self::polytopes::PolytopePair;
use self::rounded::{Capsule, CapsulePair, RoundedOnPolytope};
use self::sweep::sweep;
use super::Collider;
use super::collider::Form;
use super::mesh::{Mesh, Triangle};
use super::polytope::Polytope;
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
}

impl Collider {
    /// Of two colliders, the one of higher rank must be the first in [`ContactFinder::find`].
    #[inline]
    pub fn rank(&self) -> (u8, Real) {
        let kind = match self.form {
            Form::Rounded { .. } => 0,
            Form::Solid(_) => 1,
            Form::Mesh(_) => 2,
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
}

impl ContactFinder {
    /// The contacts between two colliders, in the first one's axes. A mesh may be the first only.
    pub fn find(&mut self, first: &Collider, second: &Collider, approach: &Approach) -> &[Patch] {
        self.patches.clear();
        match (&first.form, &second.form) {
            (&Form::Rounded { half_length, radius }, Form::Rounded { .. }) => {
                let first = Capsule::upright(half_length, radius);
                if let Some(second) = Capsule::placed(second, &approach.placement) {
                    sweep(
                        &mut CapsulePair { first, second },
                        approach,
                        Real::ZERO,
                        &mut self.patches,
                    );
                }
            }
            (Form::Solid(solid), _) => {
                let slop = first.slop().min(second.slop());
                self.on_polytope(solid.polytope(), None, second, approach, slop);
            }
            (Form::Mesh(mesh), _) => self.on_mesh(mesh, second, approach),
            _ => {}
        }
        self.patches.merge()
    }

    fn on_mesh(&mut self, mesh: &Mesh, second: &Collider, approach: &Approach) {
        let Approach { placement, travel, margin } = approach;
        let mut triangles = core::mem::take(&mut self.triangles);
        mesh.find(&second.bounds(placement).sweep(*travel).expand(*margin), &mut triangles);
        let center = placement.apply(second.mass.center);
        for &index in &triangles {
            let Some((normal, offset)) = mesh.plane_seen_from(index, center) else { continue };
            let height = normal.dot(placement.translation) - offset;
            let lowest = height - second.extent(placement.rotation.unrotate(-normal));
            if lowest + normal.dot(*travel).min(Real::ZERO) <= *margin {
                let triangle = mesh.triangle(index, normal);
                self.on_polytope(
                    triangle.polytope(),
                    Some(&triangle),
                    second,
                    approach,
                    second.slop(),
                );
            }
        }
        self.triangles = triangles;
    }

    fn on_polytope(
        &mut self,
        first: Polytope<'_>,
        triangle: Option<&Triangle>,
        second: &Collider,
        approach: &Approach,
        slop: Real,
    ) {
        let first = Obstacle { polytope: first, triangle, slop };
        if let Form::Solid(solid) = &second.form {
            let (second, placement) = (solid.polytope(), &approach.placement);
            let mut pair = PolytopePair { first, second, placement, clipper: &mut self.clipper };
            sweep(&mut pair, approach, slop, &mut self.patches);
        } else if let Some(second) = Capsule::placed(second, &approach.placement) {
            sweep(&mut RoundedOnPolytope { first, second }, approach, slop, &mut self.patches);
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

//! Takes meshes apart into triangles, visiting only those that are near.

use alloc::vec::Vec;

use super::clip::Clipper;
use super::{Approach, Goal, Obstacle, Patches, Visitor, boundaries};
use crate::geometry::Collider;
use crate::geometry::collider::Form;
use crate::geometry::mesh::Mesh;
use crate::geometry::polytope::Side;
use crate::math::precise::{Bounds, Ray, Real, Vector};

/// A convex shape in the space of a mesh.
pub(super) struct Guest<'a, Extent> {
    pub visitor: Visitor<'a>,
    pub bounds: Bounds,
    /// It sees the side of each triangle on which this lies.
    pub center: Vector,
    pub slop: Real,
    /// The greatest height along a direction.
    pub extent: Extent,
}

impl<Extent: Fn(Vector) -> Real> Guest<'_, Extent> {
    #[inline]
    pub fn meet(
        &self,
        host: &Collider,
        mesh: &Mesh,
        approach: &Approach,
        triangles: &mut Vec<u32>,
        clipper: &mut Clipper,
        out: &mut Patches,
    ) {
        let Approach { travel, margin, goal, .. } = *approach;
        let path = host.unscaled_bounds(self.bounds.sweep(travel).expand(margin));
        // A long cast passes few of the triangles in the box around it.
        match (goal != Goal::Contact).then(|| travel.direction_and_length()).flatten() {
            Some((direction, length)) => {
                let [min, max] = [self.bounds.min, self.bounds.max]
                    .map(|corner| corner.map(|c| host.unscaled(c)));
                mesh.find_along(
                    &Ray::new(Vector::ZERO, direction, &Bounds { min, max }),
                    host.unscaled(length),
                    triangles,
                );
            }
            None => mesh.find(&path, triangles),
        }
        for &index in triangles.iter() {
            let Some((normal, offset)) =
                mesh.plane_seen_from(index, host.scale, self.center, goal == Goal::Overlap)
            else {
                continue;
            };
            if normal.dot(travel).min(Real::ZERO) - (self.extent)(-normal) - offset <= margin {
                let triangle = mesh.triangle(index, host.scale, normal);
                let is_beside = |side: &Side| {
                    let limit = side.offset + margin - side.outward.dot(travel).min(Real::ZERO);
                    side.outward.dot(self.center) > limit && -(self.extent)(-side.outward) > limit
                };
                if triangle.polytope().sides.iter().any(is_beside) {
                    continue;
                }
                // For a probe, every edge counts.
                let obstacle = Obstacle {
                    polytope: triangle.polytope(),
                    triangle: (goal == Goal::Contact).then_some(&triangle),
                    slop: approach.slop(self.slop),
                };
                obstacle.meet(&self.visitor, approach, clipper, out);
            }
        }
    }
}

/// Probes a mesh or a boundary with each triangle of a second collider, which is `mesh`.
pub(super) fn of_second(
    [first, second]: [&Collider; 2],
    mesh: &Mesh,
    approach: &Approach,
    triangles: &mut Vec<u32>,
    clipper: &mut Clipper,
    out: &mut Patches,
) {
    let (placement, mut near) = (&approach.placement, Vec::new());
    let back = placement.rotation.unrotate(-approach.travel);
    mesh.find(
        &second.unscaled_bounds(
            first.bounds(&placement.inverse()).sweep(back).expand(approach.margin),
        ),
        &mut near,
    );
    for index in near {
        let Some((normal, _)) = mesh.plane_seen_from(index, second.scale, Vector::ZERO, true)
        else {
            continue;
        };
        let triangle = mesh.triangle(index, second.scale, normal);
        let (visitor, [a, b, c]) = (
            Visitor::Solid(triangle.polytope()),
            [0, 1, 2].map(|i| placement.apply(triangle.polytope().vertices[i])),
        );
        if let Some(boundary) = first.boundary() {
            boundaries::meet(boundary, &visitor, approach, out);
        } else if let Form::Mesh(host) = &first.form {
            let extent =
                |direction: Vector| direction.dot(a).max(direction.dot(b)).max(direction.dot(c));
            let bounds = Bounds { min: a.min(b).min(c), max: a.max(b).max(c) };
            Guest { visitor, bounds, center: (a + b + c) / 3, slop: Real::ZERO, extent }
                .meet(first, host, approach, triangles, clipper, out);
        }
    }
}

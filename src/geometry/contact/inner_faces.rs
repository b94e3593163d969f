//! Makes a compound's children act as one surface. Each child has sides that its siblings cover. A body
//! would catch on those at every seam, and be held by them once it had sunk in.

use super::{Approach, ContactFinder};
use crate::geometry::Collider;
use crate::geometry::collider::Form;
use crate::geometry::revolved::Revolved;
use crate::math::precise::{Bounds, Real, Vector, real};

/// A side is covered if a sibling lies this many slops in front of it.
const COVER_SLOPS: i32 = 4;
/// Normals with this cosine, about 1°, are those of one surface.
const SAME_SIDE: Real = real!(0.99985);

impl ContactFinder {
    /// Drops the patches that lie wholly on covered sides of children.
    pub(super) fn drop_inner_faces(&mut self, [a, b]: [&Collider; 2], approach: &Approach) {
        let (placement, slop) = (&approach.placement, a.slop().min(b.slop()));
        let covers = |collider: &Collider, point: Vector, outward: Vector| {
            collider.as_compound().is_some()
                && collider.goes_on_past(point + outward * (slop * COVER_SLOPS), outward, slop)
        };
        // Most patches lie on one surface, which is looked up once.
        let mut open: Option<(Vector, Real)> = None;
        self.patches.retain(|normal, min_separation, slide, points| {
            if open.is_some_and(|(open_normal, level)| {
                open_normal.dot(normal) >= SAME_SIDE && min_separation >= level - slop
            }) {
                return true;
            }
            let on_a = placement.translation + slide;
            let towards_a = placement.rotation.unrotate(-normal);
            let is_inner = points.iter().all(|point| {
                covers(a, on_a + point.position - normal * point.separation, normal)
                    || covers(b, placement.rotation.unrotate(point.position), towards_a)
            });
            if !is_inner {
                open = Some((normal, min_separation));
            }
            !is_inner
        });
    }
}

impl Collider {
    /// Whether a solid part holds a point, to within `tolerance`, and reaches past it along `direction`.
    fn goes_on_past(&self, point: Vector, direction: Vector, tolerance: Real) -> bool {
        if !self.bounds.expand(tolerance).contains(&Bounds::around(point, Vector::ZERO)) {
            return false;
        }
        let (local, reach) = (point.map(|c| self.unscaled(c)), self.unscaled(tolerance));
        let holds_point = match self.form {
            Form::Rounded { half_length, radius } => {
                Revolved::between_balls(half_length, [radius; 2]).nearest_to(local).1 <= reach
            }
            Form::Revolved(ref revolved) => revolved.nearest_to(local).1 <= reach,
            Form::Solid(ref solid) => {
                let polytope = solid.polytope();
                polytope.faces.iter().all(|face| polytope.height_over(face, local) <= reach)
            }
            Form::Compound(ref compound) => {
                let mut is_found = false;
                let near = Bounds::around(local, Vector::splat(reach));
                compound.by_place().overlapping(&near, &mut |key| {
                    let part = compound.get(key).filter(|_| !is_found);
                    is_found |= part.is_some_and(|part| {
                        let direction = part.transform.rotation.unrotate(direction);
                        part.bounds().overlaps(&near)
                            && part.collider.goes_on_past(
                                part.transform.unapply(local),
                                direction,
                                reach,
                            )
                    });
                });
                return is_found;
            }
            Form::Mesh(_) | Form::Boundary(_) | Form::Empty => false,
        };
        holds_point && self.extent(direction) > direction.dot(point)
    }
}

//! The axis of greatest separation of any two convex shapes, from their support points alone.
//!
//! GJK finds the point of the Minkowski difference B − A that is nearest to a target outside it. While
//! the shapes are well apart, the target is the origin. Once they are near or overlap, the target
//! keeps a *standoff* behind the best separating plane so far, and moves whenever that improves. So
//! one search serves both, and its normal never comes from a vanishing distance.

use super::clip::Clipper;
use super::patches::PatchBuilder;
use super::simplex::{Nearest, Simplex, Vertex};
use super::sweep::{Axis, ConvexPair};
use super::{Approach, FLAT, Goal};
use crate::geometry::convex::Convex;
use crate::geometry::mesh::Triangle;
use crate::math::precise::{Real, Transform, Vector, real};

/// A polytope takes a few steps, and a curve halves its error in each.
const MAX_STEPS: u32 = 40;
/// The standoff is the smaller inner radius over this.
const INNER_RADIUS_PER_STANDOFF: i32 = 16;
/// The search for a contact ends within the slop over this.
const SLOP_PER_TOLERANCE: i32 = 32;
/// The same for a pair that rests. Its point on a curve is off by the root of that, and since the search
/// starts from the last normal, the error is a lag that would drive a rocking.
const SLOP_PER_RESTING_TOLERANCE: i32 = 4096;
/// The search of a probe ends within this, in metres.
const PROBE_TOLERANCE: Real = real!(0.00000002);
/// An overlap has several axes that are each the best among their neighbours. A face is tried against the
/// one that was found, and past this many slops, all that can be reached from a face.
const DEEP_SLOPS: i32 = 4;

pub(super) struct SupportPair<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    /// Set if A is a triangle of a mesh, whose neighbours limit the normals that it may have.
    pub triangle: Option<&'a Triangle>,
    /// How far the pair's edges are set back, in metres.
    pub slop: Real,
    /// The reach of each shape, or zero where it does not matter.
    pub reaches: [Real; 2],
    pub approach: &'a Approach,
    pub clipper: &'a mut Clipper,
    /// The normal that the pair last had, where the next search starts.
    pub last_normal: Option<Vector>,
}

/// An axis, and where the cores are nearest along it.
#[derive(Clone, Copy)]
pub(super) struct Witness {
    axis: Axis,
    simplex: Simplex,
    target: Vector,
}

impl Witness {
    /// The point of B's core, in A's space.
    #[inline]
    pub fn on_core_of_b(&self) -> Vector {
        self.simplex.point_on_b(self.target)
    }
}

/// The cores of a pair, at one placement of B.
struct Cores<'a> {
    a: &'a Convex<'a>,
    b: &'a Convex<'a>,
    placement: Transform,
    /// The sum of the radii around the cores.
    radius: Real,
    standoff: Real,
    tolerance: Real,
    /// Whether the normal must be exact, as that of a ball or a probe must.
    is_polished: bool,
}

impl ConvexPair for SupportPair<'_> {
    type Witness = Witness;

    fn separate(&mut self, offset: Vector, suffices: impl Fn(Axis) -> bool) -> (Axis, Witness) {
        let is_contact = self.approach.goal == Goal::Contact;
        let ((_, inner_a), (center_b, inner_b)) = (self.a.inner_ball(), self.b.inner_ball());
        // A triangle has no inner radius.
        let inner = if inner_a.is_positive() { inner_a.min(inner_b) } else { inner_b };
        let cores = Cores {
            a: &self.a,
            b: &self.b,
            placement: self.approach.placement.moved(offset),
            radius: self.a.radius() + self.b.radius(),
            standoff: (inner / INNER_RADIUS_PER_STANDOFF).max(self.slop),
            tolerance: match (is_contact, self.approach.is_resting) {
                (true, false) => self.slop / SLOP_PER_TOLERANCE,
                (true, true) => self.slop / SLOP_PER_RESTING_TOLERANCE,
                (false, _) => PROBE_TOLERANCE,
            },
            is_polished: !is_contact || self.a.radius().max(self.b.radius()).is_positive(),
        };
        let guess = || self.a.normal_towards(cores.placement.apply(center_b));
        let mut best = cores.search(self.last_normal.unwrap_or_else(guess), &suffices);

        // A contact that rests along its old normal has been through this before.
        let is_known = self.approach.is_resting
            && self.approach.last_normal.is_some_and(|last| last.dot(best.axis.normal) > FLAT);
        let depth = -(best.axis.separation + cores.radius);
        if depth > self.slop / 4 && !is_known {
            best = cores.try_faces(best, depth > self.slop * DEEP_SLOPS);
            let depth = -(best.axis.separation + cores.radius);
            if depth > inner / 4 || (!is_contact && depth > self.slop * DEEP_SLOPS) {
                best = cores.try_all_round(best);
            }
        }
        self.last_normal = Some(best.axis.normal);
        (best.axis, best)
    }

    #[inline]
    fn touch(&mut self, offset: Vector, axis: Axis, at: Witness, out: &mut PatchBuilder) -> Vector {
        self.touch_along(&self.approach.placement.moved(offset), axis, &at, out)
    }
}

impl Cores<'_> {
    /// The separation along a normal, and the points that have it.
    #[inline]
    fn measure(&self, normal: Vector) -> (Axis, Vertex) {
        let on_b =
            self.placement.apply(self.b.core_support(self.placement.rotation.unrotate(-normal)));
        let difference = on_b - self.a.core_support(normal);
        let separation = normal.dot(difference) - self.radius;
        (Axis { normal, separation }, Vertex { difference, on_b })
    }

    /// The target that goes with an axis, and its least distance from the Minkowski difference.
    #[inline]
    fn target(&self, axis: Axis) -> (Vector, Real) {
        let of_cores = axis.separation + self.radius;
        if of_cores >= self.standoff {
            return (Vector::ZERO, of_cores);
        }
        (axis.normal * (of_cores - self.standoff), self.standoff)
    }

    /// Climbs from a normal to an axis that no nearby one beats, or to any that `suffices`.
    #[inline]
    fn search(&self, start: Vector, suffices: &impl Fn(Axis) -> bool) -> Witness {
        let (axis, vertex) = self.measure(start);
        let first = Witness { axis, simplex: Simplex::point(vertex), target: Vector::ZERO };
        if suffices(axis) {
            return first;
        }
        self.over_flat(axis.normal, &vertex).unwrap_or_else(|| self.climb(first, suffices))
    }

    /// The axis of a flat part that has about this normal, if the other shape's lowest point lies right
    /// over it. Most shapes rest so.
    #[inline]
    fn over_flat(&self, normal: Vector, vertex: &Vertex) -> Option<Witness> {
        let (rotation, target) = (&self.placement.rotation, Vector::ZERO);
        if let Some(flat) = self.a.flat_towards(normal)
            && flat.normal.dot(normal) > FLAT
        {
            let (axis, vertex) = if flat.normal == normal {
                let separation = normal.dot(vertex.difference) - self.radius;
                (Axis { normal, separation }, *vertex)
            } else {
                self.measure(flat.normal)
            };
            if flat.covers(vertex.on_b) {
                return Some(Witness { axis, simplex: Simplex::point(vertex), target });
            }
        }
        let towards_a = rotation.unrotate(-normal);
        let flat =
            self.b.flat_towards(towards_a).filter(|flat| flat.normal.dot(towards_a) > FLAT)?;
        let normal = rotation * -flat.normal;
        let on_a = self.a.core_support(normal);
        let seen_from_b = self.placement.unapply(on_a);
        flat.covers(seen_from_b).then(|| {
            let height = flat.normal.dot(seen_from_b) - flat.offset;
            let vertex = Vertex { difference: normal * height, on_b: on_a + normal * height };
            let axis = Axis { normal, separation: height - self.radius };
            Witness { axis, simplex: Simplex::point(vertex), target }
        })
    }

    fn climb(&self, start: Witness, suffices: &impl Fn(Axis) -> bool) -> Witness {
        let Witness { mut axis, mut simplex, .. } = start;
        let (mut target, mut least_distance) = self.target(axis);
        let mut found = simplex.nearest_to(target);
        for _ in 0..MAX_STEPS {
            let Some(Nearest { simplex: nearest, direction, distance }) = found else { break };
            simplex = nearest;
            if distance <= least_distance + self.tolerance {
                break;
            }
            let (tried, vertex) = self.measure(direction);
            let is_better = tried.separation > axis.separation;
            if is_better {
                axis = tried;
                if suffices(axis) {
                    return Witness { axis, simplex, target };
                }
                (target, least_distance) = self.target(axis);
            }
            found = match (simplex.contains(&vertex), is_better) {
                (false, _) => simplex.grown_towards(&vertex, target),
                (true, true) => simplex.nearest_to(target),
                (true, false) => break,
            };
        }
        self.polish(Witness { axis, simplex, target })
    }

    /// A curve's normal is known only to the root of the tolerance. The shape itself knows it better,
    /// from where the other shape is nearest.
    #[inline]
    fn polish(&self, found: Witness) -> Witness {
        let is_curved = |shape: &Convex<'_>| matches!(shape, Convex::Revolved(_));
        if !self.is_polished || !(is_curved(self.a) || is_curved(self.b)) {
            return found;
        }
        let (mut axis, on_b) = (found.axis, found.on_core_of_b());
        let (_, distance) = self.target(axis);
        if is_curved(self.a) {
            let outside = on_b + axis.normal * (distance - axis.separation - self.radius);
            axis = self.measure(self.a.normal_towards(outside)).0.wider(axis);
        }
        if is_curved(self.b) {
            let outside = self.placement.unapply(on_b - axis.normal * distance);
            let normal = &self.placement.rotation * -self.b.normal_towards(outside);
            axis = self.measure(normal).0.wider(axis);
        }
        Witness { axis, ..found }
    }

    /// Searches again from another normal, and returns the better of the two results.
    fn try_from(&self, best: Witness, start: Vector) -> Witness {
        if start.dot(best.axis.normal) > FLAT {
            return best;
        }
        let found = self.search(start, &|_| false);
        if found.axis.separation > best.axis.separation { found } else { best }
    }

    /// Searches from the best face of each shape: if it is better already, or if the overlap `is_deep`.
    #[inline(never)]
    fn try_faces(&self, mut best: Witness, is_deep: bool) -> Witness {
        let of_b = best_face(self.b, self.a, &self.placement.inverse());
        let of_b = Axis { normal: &self.placement.rotation * -of_b.normal, ..of_b };
        for face in [best_face(self.a, self.b, &self.placement), of_b] {
            if is_deep || face.separation > best.axis.separation {
                best = self.try_from(best, face.normal);
            }
        }
        best
    }

    /// Searches from both directions of each shape's axes.
    #[cold]
    fn try_all_round(&self, best: Witness) -> Witness {
        let axes = Vector::AXES.into_iter().chain(self.placement.rotation.transpose().rows);
        axes.flat_map(|axis| [axis, -axis]).fold(best, |best, start| self.try_from(best, start))
    }
}

/// The face or the side of `owner` that `other` is farthest above.
fn best_face(owner: &Convex<'_>, other: &Convex<'_>, placement: &Transform) -> Axis {
    let lowest = |normal: Vector| {
        normal.dot(placement.apply(other.support(placement.rotation.unrotate(-normal))))
    };
    let (center, inner_radius) = other.inner_ball();
    let center = placement.apply(center);
    match owner {
        Convex::Polytope(polytope) => polytope.best_face(
            |face| polytope.height_over(face, center) - inner_radius,
            |face| Axis { normal: face.normal, separation: lowest(face.normal) - face.offset },
            |axis| axis.separation,
        ),
        Convex::Revolved(revolved) => {
            let along =
                |normal| Axis { normal, separation: lowest(normal) - revolved.extent(normal) };
            along(Vector::Y.map(|c| c.times_sign_of(center.y)))
                .wider(along(revolved.nearest_to(center).0))
        }
    }
}

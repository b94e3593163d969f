//! How a collider's surface curves at a point of contact.

use super::Collider;
use super::boundary::Boundary;
use super::collider::Form;
use super::compound::Compound;
use super::polytope::Polytope;
use super::revolved::{Revolved, radial_part};
use crate::math::precise::{Bounds, Matrix, Real, Vector, real};

/// A normal within this sine, about 0.1°, of a face's or an edge's belongs to that.
const ALIGNED: Real = real!(0.002);
/// A point of contact lies within this of the feature that made it, in metres.
const ON_FEATURE: Real = real!(0.002);

/// The principal radii of curvature, in metres: how far the point with a given normal moves as that
/// normal turns by a radian. They are zero at a corner, and negative in a hollow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Curvature {
    /// The unit tangent in which the radius is `along`. It has no meaning if both are equal.
    pub direction: Vector,
    pub along: Real,
    pub across: Real,
}

impl Curvature {
    /// The radius that stands for a straight line.
    pub const STRAIGHT: Real = real!(100000);
    /// The most that a normal may change in [`shift`](Self::shift), which keeps that in range.
    pub const MAX_CHANGE: Real = real!(100);
    pub const FLAT: Self = Self::round(Self::STRAIGHT);
    pub const CORNER: Self = Self::round(Real::ZERO);

    const fn round(radius: Real) -> Self {
        Self { direction: Vector::ZERO, along: radius, across: radius }
    }

    #[inline]
    pub fn is_round(&self) -> bool {
        self.along == self.across
    }

    /// How far the point moves for a change of the normal, which must be tangential.
    #[inline]
    pub fn shift(&self, change: Vector) -> Vector {
        if self.is_round() {
            return change * self.along;
        }
        change * self.across
            + self.direction * (self.direction.dot(change) * (self.along - self.across))
    }

    #[inline]
    pub fn rotated(self, rotation: &Matrix) -> Self {
        if self.is_round() { self } else { Self { direction: rotation * self.direction, ..self } }
    }
}

impl Collider {
    /// The curvature of a shape that has the same one all over.
    #[inline]
    pub fn uniform_curvature(&self) -> Option<Curvature> {
        match self.form {
            Form::Rounded { half_length: Real::ZERO, radius } => {
                Some(Curvature::round(self.sized(radius)))
            }
            Form::Boundary(Boundary::Dome(radius)) => Some(Curvature::round(-self.sized(radius))),
            Form::Boundary(Boundary::Plane(_)) | Form::Mesh(_) => Some(Curvature::FLAT),
            Form::Rounded { .. }
            | Form::Revolved(_)
            | Form::Solid(_)
            | Form::Compound(_)
            | Form::Empty => None,
        }
    }

    /// The curvature at a point of the surface whose outward normal is `normal`. A mesh counts as flat.
    pub fn curvature(&self, point: Vector, normal: Vector) -> Curvature {
        if let Some(uniform) = self.uniform_curvature() {
            return uniform;
        }
        match self.form {
            Form::Rounded { half_length, radius } => {
                let capsule = Revolved::between_balls(half_length, [radius; 2]);
                of_revolved(&capsule.scaled(self.scale), point, normal, self.slop())
            }
            Form::Revolved(revolved) => {
                of_revolved(&revolved.scaled(self.scale), point, normal, self.slop())
            }
            Form::Solid(ref solid) => of_polytope(&solid.polytope(), normal),
            Form::Compound(ref compound) => self.curvature_of_child(compound, point, normal),
            Form::Boundary(_) | Form::Mesh(_) | Form::Empty => Curvature::FLAT,
        }
    }

    /// The curvature of the child that has the point on its tangent plane, or most nearly.
    fn curvature_of_child(&self, compound: &Compound, point: Vector, normal: Vector) -> Curvature {
        let near = self.unscaled_bounds(Bounds::around(point, Vector::splat(ON_FEATURE * 8)));
        let mut best = None;
        compound.by_place().overlapping(&near, &mut |key| {
            let Some(part) = compound.get(key).filter(|part| part.bounds().overlaps(&near)) else {
                return;
            };
            let (collider, rotation) =
                (part.collider.resized(self.scale), &part.transform.rotation);
            let local_point = rotation.unrotate(point - part.transform.translation * self.scale);
            let local_normal = rotation.unrotate(normal);
            let miss = (collider.extent(local_normal) - local_normal.dot(local_point)).abs();
            if best.is_none_or(|(rank, _)| (miss, key) < rank) {
                let curvature = collider.curvature(local_point, local_normal).rotated(rotation);
                best = Some(((miss, key), curvature));
            }
        });
        best.map_or(Curvature::FLAT, |(_, curvature)| curvature)
    }
}

fn of_polytope(polytope: &Polytope<'_>, normal: Vector) -> Curvature {
    let face = polytope.facing(normal);
    if !face.normal.cross(normal).is_longer_than(ALIGNED) {
        return Curvature::FLAT;
    }
    let is_edge = |direction: &Vector| direction.dot(normal).abs() < ALIGNED;
    let edge = polytope.outline(face).iter().map(|side| side.segment.direction).find(is_edge);
    edge.map_or(Curvature::CORNER, |direction| Curvature {
        direction,
        along: Curvature::STRAIGHT,
        across: Real::ZERO,
    })
}

fn of_revolved(solid: &Revolved, point: Vector, normal: Vector, slop: Real) -> Curvature {
    let ((radial, sine), distance) = (radial_part(normal), radial_part(point).1);
    let direction = radial.cross(Vector::Y).cross(normal);
    // Around the axis, the point runs on a circle while the normal runs on one of the radius `sine`.
    let around = || (distance / sine).min(Curvature::STRAIGHT);
    let [bottom, top] = solid.ends;
    let ends = [&bottom, &top].map(|end| end.height + end.ball * normal.y);
    if ends[0] + ON_FEATURE < point.y && point.y < ends[1] - ON_FEATURE {
        return Curvature { direction, along: Curvature::STRAIGHT, across: around() };
    }
    let end = if point.y < (ends[0] + ends[1]).half() { bottom } else { top };
    if end.ball.is_positive() {
        Curvature::round(end.ball)
    } else if sine < ALIGNED && distance < end.disc - ON_FEATURE {
        Curvature::FLAT
    } else if !end.is_level(sine, slop)
        && (point - end.rim(radial)).is_within(ON_FEATURE.max(end.disc / 8))
    {
        Curvature { direction, along: Real::ZERO, across: around() }
    } else {
        // Any point of the rim but the foremost is a corner that stands for a part of it.
        Curvature::CORNER
    }
}

//! What contacts ask of a convex shape, in the shape's own space.

use super::polytope::{CRACK, Face, Polytope, Side};
use super::revolved::{Revolved, radial_part};
use super::segment::Segment;
use crate::math::precise::{Real, Vector, real};

/// A normal within this sine of a side's, about 0.1°, is the side's and not a rim's.
const ON_SIDE: Real = real!(0.002);
/// A line within this sine of a plane, about 5°, lies along it.
const ALONG: Real = real!(0.09);
/// Up to so many faces, the one that a point lies highest over is found at little cost.
const FEW_FACES: usize = 8;

/// Sixteen points at equal angles on the circle that two perpendicular spokes span.
#[inline]
pub(super) fn spokes(u: Vector, v: Vector) -> [Vector; 16] {
    let (cosine, sine, diagonal) = (real!(0.9238795325), real!(0.3826834324), real!(0.7071067812));
    let (cu, su, du) = (u * cosine, u * sine, u * diagonal);
    let (cv, sv, dv) = (v * cosine, v * sine, v * diagonal);
    let half = [u, cu + sv, du + dv, su + cv, v, cv - su, dv - du, sv - cu];
    core::array::from_fn(|index| if index < 8 { half[index] } else { -half[index - 8] })
}

#[derive(Clone, Copy)]
pub(super) enum Convex<'a> {
    Polytope(Polytope<'a>),
    Revolved(Revolved),
}

/// A flat part of a surface.
#[derive(Clone, Copy)]
pub(super) struct Flat<'a> {
    pub normal: Vector,
    /// The plane's height along the normal.
    pub offset: Real,
    pub outline: Outline<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Outline<'a> {
    Polygon(&'a [Side]),
    Circle { center: Vector, radius: Real },
}

/// The part of a surface that would lie on a plane.
pub(super) enum Feature<'a> {
    /// A face, with its sides.
    Polygon(Flat<'a>, &'a [Side]),
    /// A disc about Y, and the point of its rim at which its corners start, from its centre.
    Disc { center: Vector, spoke: Vector },
    /// The ends of a line, which may be one point.
    Line([Vector; 2]),
}

impl<'a> Flat<'a> {
    #[inline]
    pub fn of_face(polytope: &Polytope<'a>, face: &Face) -> Self {
        let outline = Outline::Polygon(polytope.outline(face));
        Self { normal: face.normal, offset: face.offset, outline }
    }

    #[inline]
    pub fn disc(center: Vector, normal: Vector, radius: Real) -> Self {
        Self { normal, offset: normal.dot(center), outline: Outline::Circle { center, radius } }
    }

    /// Whether a point lies over, on or under it.
    #[inline]
    pub fn covers(&self, point: Vector) -> bool {
        match self.outline {
            Outline::Polygon(sides) => {
                sides.iter().all(|side| side.outward.dot(point) <= side.offset + CRACK)
            }
            Outline::Circle { center, radius } => {
                !(point - center).cross(self.normal).is_longer_than(radius + CRACK)
            }
        }
    }
}

impl<'a> Convex<'a> {
    /// The shape is its *core* with this radius around it.
    #[inline]
    pub fn radius(&self) -> Real {
        match self {
            Self::Polytope(_) => Real::ZERO,
            Self::Revolved(revolved) => revolved.radius(),
        }
    }

    /// The centre and the radius of a ball that lies inside.
    #[inline]
    pub fn inner_ball(&self) -> (Vector, Real) {
        match self {
            Self::Polytope(polytope) => (*polytope.center, polytope.inner_radius),
            Self::Revolved(revolved) => {
                (Vector { y: revolved.center_height, ..Vector::ZERO }, revolved.inner_radius)
            }
        }
    }

    /// A point of the core that lies farthest along a unit vector.
    #[inline]
    pub fn core_support(&self, direction: Vector) -> Vector {
        match self {
            Self::Polytope(polytope) => polytope.support(direction),
            Self::Revolved(revolved) => revolved.core_support(direction),
        }
    }

    /// A point of the surface that lies farthest along a unit vector.
    #[inline]
    pub fn support(&self, direction: Vector) -> Vector {
        let (core, radius) = (self.core_support(direction), self.radius());
        if radius.is_positive() { core + direction * radius } else { core }
    }

    /// A guess at the surface's normal where it is nearest to a point. It is exact for a curved shape.
    #[inline]
    pub fn normal_towards(&self, point: Vector) -> Vector {
        match self {
            Self::Polytope(polytope) if polytope.faces.len() <= FEW_FACES => {
                let height = |face: &&Face| polytope.height_over(face, point);
                polytope.faces.iter().max_by_key(height).map_or(Vector::Y, |face| face.normal)
            }
            Self::Polytope(polytope) => {
                (point - *polytope.center).try_normalize().unwrap_or(Vector::Y)
            }
            Self::Revolved(revolved) => revolved.nearest_to(point).0,
        }
    }

    /// The flat part that a unit vector is nearest to being the normal of, if there is one that way.
    #[inline]
    pub fn flat_towards(&self, direction: Vector) -> Option<Flat<'a>> {
        match self {
            Self::Polytope(polytope) => Some(Flat::of_face(polytope, polytope.facing(direction))),
            Self::Revolved(revolved) => {
                let is_top = direction.y.is_positive();
                let (end, normal) = (
                    revolved.ends[usize::from(is_top)],
                    if is_top { Vector::Y } else { -Vector::Y },
                );
                end.disc.is_positive().then(|| Flat::disc(end.center(), normal, end.disc))
            }
        }
    }

    /// What would lie on a plane that a unit vector points at. A rim's corners may miss the
    /// farthest point by about the `slop`.
    #[inline]
    pub fn feature_towards(&self, direction: Vector, slop: Real) -> Feature<'a> {
        let revolved = match self {
            Self::Polytope(polytope) => {
                let face = polytope.facing(direction);
                return Feature::Polygon(Flat::of_face(polytope, face), polytope.outline(face));
            }
            Self::Revolved(revolved) => revolved,
        };
        let (radial, across) = radial_part(direction);
        let end = revolved.ends[usize::from(direction.y.is_positive())];
        let side_cosine = revolved.side_normal(radial).dot(direction);
        if end.disc.is_positive() && direction.y.abs() > side_cosine {
            let spoke = if end.is_level(across, slop) { Vector::X } else { radial } * end.disc;
            return Feature::Disc { center: end.center(), spoke };
        }
        Feature::Line(revolved.ends.map(|end| end.rim(radial) + direction * end.ball))
    }

    /// The straight line of the surface that lies along a plane which a unit vector points at.
    #[inline]
    pub fn line_towards(&self, direction: Vector) -> Option<Segment> {
        let lies_along = |line: &Segment| line.direction.dot(direction).abs() < ALONG;
        match self {
            Self::Polytope(polytope) => {
                let sides = polytope.outline(polytope.facing(direction)).iter();
                let lines = sides.map(|side| side.segment).filter(lies_along);
                lines.max_by_key(|line| line.heights(direction).into_iter().max())
            }
            Self::Revolved(revolved) => Some(revolved.side_line(direction))
                .filter(|line| !line.is_point() && lies_along(line)),
        }
    }

    /// The radius of curvature around the axis, at a point of the surface with the given normal. `None` at
    /// an edge, a rim or a corner.
    #[inline]
    pub fn smooth_radius(&self, point: Vector, normal: Vector) -> Option<Real> {
        let Self::Revolved(revolved) = self else { return None };
        let (_, across) = radial_part(normal);
        if revolved.lean(normal, across).abs() < ON_SIDE && revolved.side_radial.is_positive() {
            return Some(radial_part(point).1 / revolved.side_radial);
        }
        Some(revolved.end_along(normal, across).ball).filter(|ball| ball.is_positive())
    }
}

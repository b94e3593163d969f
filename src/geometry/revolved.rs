//! Convex solids of revolution about Y: cylinders, cones and tapered capsules. Each is the convex
//! hull of its two ends, and an end is a disc or a ball.

use super::segment::Segment;
use crate::math::precise::{Real, Vector, real};

/// A point nearer than this to a rim or to a ball's centre, in metres, has no direction from there.
const COINCIDENT: Real = real!(0.000001);
/// The sine of the greatest tilt, 3.4°, at which a disc is level.
const LEVEL: Real = real!(0.06);
/// The corners that stand for a disc lie inside its rim by up to this part of its radius.
const POLYGON_SAG: Real = real!(0.02);

/// One end, of which at most one radius is not zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct End {
    /// Where its centre lies on Y.
    pub height: Real,
    pub disc: Real,
    pub ball: Real,
}

impl End {
    #[inline]
    pub fn center(&self) -> Vector {
        Vector { y: self.height, ..Vector::ZERO }
    }

    /// Whether the disc lies so nearly level, at a tilt with this sine, that corners which are fixed in it stand
    /// for its rim. The lowest point would race round the rim faster than a tick can follow.
    #[inline]
    pub fn is_level(&self, sine: Real, slop: Real) -> bool {
        sine <= LEVEL && self.disc * sine * POLYGON_SAG <= slop + slop.half()
    }

    /// The point of the rim in a radial direction, or the centre of the ball.
    #[inline]
    pub fn rim(&self, radial: Vector) -> Vector {
        Vector::new(radial.x * self.disc, self.height, radial.z * self.disc)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Revolved {
    /// The bottom, then the top.
    pub ends: [End; 2],
    /// The side's normal has this much of the radial direction, and `side_y` of Y.
    pub side_radial: Real,
    pub side_y: Real,
    /// A ball that lies inside: the height of its centre, and its radius.
    pub center_height: Real,
    pub inner_radius: Real,
}

/// The radial direction nearest to a vector, and the vector's part along that. On the axis it is X.
#[inline]
pub(super) fn radial_part(vector: Vector) -> (Vector, Real) {
    let across = Vector { y: Real::ZERO, ..vector };
    across.direction_and_length().unwrap_or((Vector::X, Real::ZERO))
}

impl Revolved {
    /// A cylinder or a cone, from the radii of its bottom and its top.
    pub fn between_discs(half_length: Real, [bottom, top]: [Real; 2]) -> Self {
        let end = |height, disc| End { height, disc, ball: Real::ZERO };
        let side = Vector::new(half_length * 2, bottom - top, Real::ZERO);
        let side = side.try_normalize().unwrap_or(Vector::X);
        Self::new([end(-half_length, bottom), end(half_length, top)], side.x, side.y)
    }

    /// A capsule, from the radii of its bottom and its top. A ball that holds all of the other stands for both.
    #[inline]
    pub fn between_balls(half_length: Real, [bottom, top]: [Real; 2]) -> Self {
        let end = |height, ball| End { height, disc: Real::ZERO, ball };
        let ends = [end(-half_length, bottom), end(half_length, top)];
        if bottom == top {
            return Self { inner_radius: top, ..Self::new(ends, Real::ONE, Real::ZERO) };
        }
        if (bottom - top).abs() >= half_length * 2 {
            let End { height, ball, .. } = ends[usize::from(top > bottom)];
            let ends = [end(height - COINCIDENT, ball), end(height + COINCIDENT, ball)];
            return Self::new(ends, Real::ONE, Real::ZERO);
        }
        let side_y = (bottom - top) / (half_length * 2);
        Self::new(ends, (Real::ONE - side_y * side_y).sqrt(), side_y)
    }

    #[inline]
    fn new(ends: [End; 2], side_radial: Real, side_y: Real) -> Self {
        Self { ends, side_radial, side_y, center_height: Real::ZERO, inner_radius: Real::ZERO }
    }

    /// The same solid, with the largest inner ball around a height.
    pub fn centered(self, center_height: Real) -> Self {
        let (_, height) = self.nearest_to(Vector::Y * center_height);
        Self { center_height, inner_radius: -height, ..self }
    }

    #[inline]
    pub fn scaled(self, scale: Real) -> Self {
        if scale == Real::ONE {
            return self;
        }
        let ends = self.ends.map(|end| End {
            height: end.height * scale,
            disc: end.disc * scale,
            ball: end.ball * scale,
        });
        let (center_height, inner_radius) = (self.center_height * scale, self.inner_radius * scale);
        Self { ends, center_height, inner_radius, ..self }
    }

    /// The solid is its *core* with this radius around it.
    #[inline]
    pub fn radius(&self) -> Real {
        self.ends[0].ball.min(self.ends[1].ball)
    }

    /// How far a unit vector leans from the side's normal towards the top, as a sine. `across` is its
    /// radial part.
    #[inline]
    pub fn lean(&self, direction: Vector, across: Real) -> Real {
        (direction.y.times(self.side_radial) - across.times(self.side_y)).round()
    }

    /// The end that reaches farther along a unit vector.
    #[inline]
    pub fn end_along(&self, direction: Vector, across: Real) -> &End {
        &self.ends[usize::from(self.lean(direction, across).is_positive())]
    }

    /// A point of the core that lies farthest along a unit vector.
    #[inline]
    pub fn core_support(&self, direction: Vector) -> Vector {
        let (radial, across) = radial_part(direction);
        let end = self.end_along(direction, across);
        let bulge = end.ball - self.radius();
        if bulge.is_positive() { end.center() + direction * bulge } else { end.rim(radial) }
    }

    /// The greatest height along a unit vector.
    #[inline]
    pub fn extent(&self, direction: Vector) -> Real {
        let across = Vector { y: Real::ZERO, ..direction }.length();
        let end = self.end_along(direction, across);
        (end.height.times(direction.y) + end.disc.times(across)).round() + end.ball
    }

    /// The point of each end that lies farthest along a unit vector.
    #[inline]
    pub fn end_supports(&self, direction: Vector) -> [Vector; 2] {
        let (radial, _) = radial_part(direction);
        self.ends.map(|end| end.rim(radial) + direction * end.ball)
    }

    /// The straight line on the side that a unit vector points to.
    pub fn side_line(&self, direction: Vector) -> Segment {
        let [bottom, top] = self.end_supports(self.side_normal(radial_part(direction).0));
        Segment::between(bottom, top)
    }

    #[inline]
    pub fn side_normal(&self, radial: Vector) -> Vector {
        Vector::new(radial.x * self.side_radial, self.side_y, radial.z * self.side_radial)
    }

    /// The surface's normal where it is nearest to a point, and that point's height over it.
    pub fn nearest_to(&self, point: Vector) -> (Vector, Real) {
        let (radial, across) = radial_part(point);
        let [bottom, top] = &self.ends;
        let over_side = |end: &End| {
            let (out, up) = (across - end.disc, point.y - end.height);
            (out.times(self.side_radial) + up.times(self.side_y)).round() - end.ball
        };
        let larger = if top.ball > bottom.ball { top } else { bottom };
        let mut nearest = (self.side_normal(radial), over_side(larger));
        for (end, outward) in [(bottom, -Vector::Y), (top, Vector::Y)] {
            let (offset, out) = (point - end.rim(radial), across - end.disc);
            // Past the end of the side and beside the disc, the rim or the ball is nearest.
            let is_past_side = self.lean(offset, out).times_sign_of(outward.y).is_positive();
            if is_past_side
                && !out.is_negative()
                && let Some((normal, distance)) = offset.direction_and_length()
                && distance > COINCIDENT
            {
                return (normal, distance - end.ball);
            }
            let over_end = offset.y.times_sign_of(outward.y) - end.ball;
            if end.disc.is_positive() && over_end > nearest.1 {
                nearest = (outward, over_end);
            }
        }
        nearest
    }

    /// The distance of the farthest point from a point on the axis.
    pub fn reach_from(&self, center: Vector) -> Real {
        let [bottom, top] = self.ends.map(|end| (end.rim(Vector::X) - center).length() + end.ball);
        bottom.max(top)
    }
}

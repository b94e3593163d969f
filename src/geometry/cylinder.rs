//! A cylinder in some space, and the directions in which it separates best from points, lines and rims.

use core::hint::select_unpredictable;

use super::polytope::CRACK;
use super::segment::Segment;
use crate::math::precise::{Real, Transform, Vector, Wide, real};

/// Directions that meet at a smaller sine are parallel.
const PARALLEL: Real = real!(0.0005);
/// The lean of a cap whose whole load is on its rim, in radians.
pub(crate) const FULL_LEAN: Real = real!(0.003);
/// Halvings of a quarter turn: to within 1e-5 rad.
const BISECTIONS: u32 = 18;

#[derive(Clone, Copy)]
pub(super) struct Cylinder {
    pub center: Vector,
    pub axis: Vector,
    /// A radial direction that is fixed in the body.
    pub spoke: Vector,
    /// Added to a tilt, so that the points of a cap that lies flat follow its load.
    pub lean: Vector,
    pub half_length: Real,
    pub radius: Real,
}

impl Cylinder {
    #[inline]
    pub fn placed(
        half_length: Real,
        radius: Real,
        Transform { rotation, translation }: &Transform,
    ) -> Self {
        Self {
            center: *translation,
            axis: rotation.column(1),
            spoke: rotation.column(0),
            lean: Vector::ZERO,
            half_length,
            radius,
        }
    }

    #[inline]
    pub fn moved(&self, offset: Vector) -> Self {
        Self { center: self.center + offset, ..*self }
    }

    pub fn inner_radius(&self) -> Real {
        self.radius.min(self.half_length)
    }

    pub fn core(&self) -> Segment {
        Segment::around(self.center, self.axis, self.half_length)
    }

    /// The greatest height along a unit vector.
    #[inline]
    pub fn extent(&self, direction: Vector) -> Real {
        direction.dot(self.center)
            + direction.dot(self.axis).abs() * self.half_length
            + direction.cross(self.axis).length() * self.radius
    }

    /// The axis, pointing the way that `direction` leans.
    #[inline]
    pub fn cap_normal(&self, direction: Vector) -> Vector {
        if direction.dot(self.axis).is_negative() { -self.axis } else { self.axis }
    }

    /// The centre of the cap that lies farther along `direction`.
    #[inline]
    pub fn cap(&self, direction: Vector) -> Vector {
        self.center + self.cap_normal(direction) * self.half_length
    }

    /// The radial direction nearest to a vector. Along the axis, where all are alike, the spoke.
    #[inline]
    pub fn radial(&self, vector: Vector) -> Vector {
        let across = vector.reject_from(self.axis).direction_and_length();
        across.filter(|across| across.1 > real!(0.0002)).map_or(self.spoke, |across| across.0)
    }

    /// The line on the side that lies farthest along `direction`.
    #[inline]
    pub fn side_line(&self, direction: Vector) -> Segment {
        self.core().moved(self.radial(direction) * self.radius)
    }

    /// Up to eight points around the cap that faces `direction`. While the cap lies
    /// flat and evenly loaded they are fixed in the body, so a resting cylinder keeps its points.
    pub fn rim_points(&self, direction: Vector) -> [Vector; 8] {
        let (cap, u) = (self.cap(direction), self.radial(direction + self.lean) * self.radius);
        let v = self.axis.cross(u);
        // Under a load near the rim, one foremost point would be a pivot to wobble on. So two stand
        // 12° to either side of it, and two more behind.
        if self.lean.is_longer_than(FULL_LEAN.half())
            && !direction.cross(self.axis).is_longer_than(real!(0.01))
        {
            let (front, back) =
                ((u * real!(0.9781476), v * real!(0.2079117)), (-u / 2, v * real!(0.8660254)));
            let [a, b, c, d] =
                [front.0 + front.1, front.0 - front.1, back.0 + back.1, back.0 - back.1]
                    .map(|spoke| cap + spoke);
            return [a, b, c, d, a, b, c, d];
        }
        let (s, t) = ((u + v) * real!(0.70710678), (v - u) * real!(0.70710678));
        [u, s, v, t, -u, -s, -v, -t].map(|spoke| cap + spoke)
    }

    /// Whether a point lies over, in or under the caps.
    #[inline]
    pub fn is_over_cap(&self, point: Vector) -> bool {
        !(point - self.center).cross(self.axis).is_longer_than(self.radius + CRACK)
    }

    /// The ends of the part of a segment that lies over, in or under the caps.
    pub fn clip_to_cap(&self, segment: &Segment) -> Option<[Vector; 2]> {
        let start = (segment.start - self.center).reject_from(self.axis);
        let across = segment.direction.reject_from(self.axis).direction_and_length();
        let Some((across, pace)) = across.filter(|across| across.1 > PARALLEL) else {
            return self
                .is_over_cap(segment.start)
                .then(|| [segment.start, segment.at(segment.length)]);
        };
        let (middle, radius) = (-start.dot(across), self.radius + CRACK);
        let square = radius.times(radius) - start.reject_from(across).length_squared();
        let enter = ((middle - square.sqrt()) / pace).max(Real::ZERO);
        let leave = ((middle + square.sqrt()) / pace).min(segment.length);
        (square >= Wide::ZERO && enter <= leave).then(|| [segment.at(enter), segment.at(leave)])
    }

    /// The points of the rim of the cap that faces `direction` at which, seen along the axis, a circle
    /// crosses it.
    pub fn rim_crossings(
        &self,
        direction: Vector,
        center: Vector,
        radius: Real,
    ) -> Option<[Vector; 2]> {
        let cap = self.cap(direction);
        let (towards, distance) = (center - cap).reject_from(self.axis).direction_and_length()?;
        if distance <= (self.radius - radius).abs() + CRACK || distance >= self.radius + radius {
            return None;
        }
        let along =
            ((self.radius - radius).times(self.radius + radius) / distance + distance).half();
        let across =
            self.axis.cross(towards) * (self.radius - along).times(self.radius + along).sqrt();
        let middle = cap + towards * along;
        Some([middle + across, middle - across])
    }

    /// The point of the solid cylinder that is nearest to `point`.
    pub fn nearest_to(&self, point: Vector) -> Vector {
        let on_core = self.core().nearest_to(point);
        let across = (point - on_core).reject_from(self.axis).direction_and_length();
        on_core
            + across.map_or(Vector::ZERO, |(radial, distance)| radial * distance.min(self.radius))
    }

    /// The direction in which a point lies farthest outside or least deep inside, and how far.
    pub fn axis_to_point(&self, point: Vector) -> (Vector, Real) {
        let offset = point - self.center;
        let (cap, radial) = (self.cap_normal(offset), self.radial(offset));
        let (above, beside) =
            (cap.dot(offset) - self.half_length, radial.dot(offset) - self.radius);
        let from_rim = (cap * above + radial * beside).direction_and_length();
        match from_rim.filter(|from_rim| above.min(beside).is_positive() && from_rim.1 > CRACK) {
            Some(from_rim) => from_rim,
            None if above > beside => (cap, above),
            None => (radial, beside),
        }
    }

    /// The one of some points that lies least far outside or deepest inside, with its
    /// [`axis_to_point`](Self::axis_to_point).
    pub fn nearest_of(&self, points: &[Vector]) -> Option<(Vector, (Vector, Real))> {
        // Starting near the answer lets the test below rule out most points without a root.
        let likely = *points.iter().min_by_key(|&&point| (point - self.center).length_squared())?;
        let mut best = (likely, self.axis_to_point(likely));
        for &point in points.iter().filter(|&&point| point != likely) {
            let (offset, (_, (_, distance))) = (point - self.center, best);
            let (along, radius) = (offset.dot(self.axis), self.radius + distance);
            if along.abs() - self.half_length < distance
                && offset.length_squared() - along.times(along) < radius.times(radius)
            {
                let axis = self.axis_to_point(point);
                if axis.1 < distance {
                    best = (point, axis);
                }
            }
        }
        Some(best)
    }

    /// The direction in which an endless line lies farthest outside or least deep inside, among those at
    /// right angles to it. `None` if that leads away from any of `wings`.
    ///
    /// Seen along the line, the cylinder is an ellipse that is drawn out by the core.
    pub fn axis_to_line(&self, line: &Segment, wings: &[Vector]) -> Option<Vector> {
        let offset = line.start - self.center;
        let follows_wings =
            |way: &Vector| wings.iter().all(|wing| way.wide_dot(*wing) >= Wide::ZERO);
        let Some((u, sine)) =
            self.axis.cross(line.direction).direction_and_length().filter(|u| u.1 > PARALLEL)
        else {
            let beside = line.nearest_to(self.center) - self.center;
            return self
                .radial(beside)
                .reject_from(line.direction)
                .try_normalize()
                .filter(follows_wings);
        };
        let towards_line = |way: Vector| {
            let height = way.dot(offset);
            (if height.is_negative() { -way } else { way }, height.abs())
        };
        let ((u, x), (v, y)) = (towards_line(u), towards_line(line.direction.cross(u)));
        let y = y - self.half_length * sine;
        if !y.is_positive() && follows_wings(&u) {
            return Some(u);
        }
        // With k the cosine between axis and line, the separation along (c, s) is x·c + y·s − r·N, where
        // N² = c² + k²s². Apart from `u` it has at most one peak in the quadrant, and its slope has the sign of
        // N·(y·c − x·s) + r·(1 − k²)·c·s. Comparing the squares of those terms saves the root.
        let (k, bulge) = (self.axis.dot(line.direction), self.radius * sine * sine);
        let rises = |c: Real, s: Real| {
            let (fall, lift) = (x * s - y * c, bulge * c * s);
            let (along_u, along_v) = (fall * c, fall * (k * s));
            !fall.is_positive()
                | (lift.times(lift) > along_u.times(along_u) + along_v.times(along_v))
        };
        // Where a wing cuts the quadrant, the slope tells on which side the peak lies.
        let bars_peak = |wing: &Vector| {
            let (on_u, on_v) = (wing.dot(u), wing.dot(v));
            match (on_u.is_negative(), on_v.is_negative()) {
                (true, false) => !rises(on_v, -on_u),
                (false, true) => rises(-on_v, on_u),
                (bars_both, _) => bars_both,
            }
        };
        if wings.iter().any(bars_peak) {
            return None;
        }
        let cuts =
            wings.iter().map(|wing| (wing.dot(u), wing.dot(v))).filter(|on| on.0.is_negative());
        let least = cuts.map(|(on_u, on_v)| on_u / (on_u - on_v)).max().unwrap_or_default();
        let (mut s, mut step) = (real!(0.5), real!(0.25));
        for _ in 0..BISECTIONS {
            s += select_unpredictable((s < least) | rises(Real::ONE - s, s), step, -step);
            step = step.half();
        }
        (u * (Real::ONE - s) + v * s).try_normalize().filter(follows_wings)
    }

    /// The direction across the rim of one cap and the rim of another cylinder's cap, both given by
    /// their outward normals, where the two pass nearest.
    pub fn axis_across_rims(&self, other: &Self, normals: [Vector; 2]) -> Option<Vector> {
        let (both, caps) = ([self, other], [self.cap(normals[0]), other.cap(normals[1])]);
        let (along, sine) = normals[0]
            .cross(normals[1])
            .direction_and_length()
            .filter(|along| along.1 > PARALLEL)?;
        // Circles can only meet on the line that their planes share. Start where each crosses that.
        let mut spokes = [0, 1].map(|i| {
            let (apart, inward) =
                (caps[1 - i] - caps[i], normals[1 - i].reject_from(normals[i]) / sine);
            let cosine =
                (normals[1 - i].dot(apart) / (sine * both[i].radius)).clamp(-Real::ONE, Real::ONE);
            inward * cosine
                + along * (Real::ONE - cosine * cosine).sqrt().times_sign_of(along.dot(apart))
        });
        // Newton's method: go to where the two tangents pass nearest, and from there back to the rims.
        let tangent = |i: usize, spokes: &[Vector; 2]| {
            Segment::around(
                caps[i] + spokes[i] * both[i].radius,
                normals[i].cross(spokes[i]),
                both[i].radius.half(),
            )
        };
        for _ in 0..4 {
            let points = tangent(0, &spokes).nearest_pair(&tangent(1, &spokes));
            spokes = [0, 1].map(|i| both[i].radial(points[i] - caps[i]));
        }
        let across =
            tangent(0, &spokes).direction.cross(tangent(1, &spokes).direction).try_normalize()?;
        Some(if across.dot(spokes[0] + normals[0]).is_negative() { -across } else { across })
    }
}

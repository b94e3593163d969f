//! Rays across the whole world, which is wider than a [`Real`] can say.

use core::ops::{Add, Sub};

use super::{Bounds, Real, Vector, Wide};
use crate::math::{Fx, rounding};

const GUARD_BITS: u32 = Real::FRACTION_BITS - Fx::FRAC_NBITS;
/// Of one over a direction's component, which can be 2³².
const INVERSE_BITS: u32 = 30;
const DISTANCE_BITS: u32 = Fx::FRAC_NBITS + INVERSE_BITS;

/// Metres along a ray.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Distance(i128);

impl Distance {
    pub const ZERO: Self = Self(0);

    pub const fn from_fx(metres: Fx) -> Self {
        Self((metres.to_bits() as i128) << INVERSE_BITS)
    }

    pub fn from_real(metres: Real) -> Self {
        Self(i128::from(metres.to_bits()) << (DISTANCE_BITS - Real::FRACTION_BITS))
    }

    /// How long it takes to cover a height within the world, at a positive rate for each metre.
    pub fn to_cover(height: Wide, rate: Real) -> Self {
        Self((height.0 << (DISTANCE_BITS - Real::FRACTION_BITS)) / i128::from(rate.to_bits()))
    }

    /// Saturates.
    pub fn to_real(self) -> Real {
        Real::from_bits(rounding::saturate(self.0 >> (DISTANCE_BITS - Real::FRACTION_BITS)))
    }

    pub fn to_fx(self) -> Fx {
        Fx::from_bits(rounding::saturate(rounding::shift(self.0, INVERSE_BITS)))
    }
}

impl Add for Distance {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Distance {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// The stretch of a ray that lies in a box. Both ends are short by up to 2⁻³⁰ of their distance.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub enter: Distance,
    pub exit: Distance,
}

/// A box, or a point, that moves along a line.
///
/// Its tests are monotone to the last bit: it enters a box no later than any box within that. So
/// what a search finds does not depend on the shape of the tree.
#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: Vector,
    /// A unit vector.
    pub direction: Vector,
    inverse: [i64; 3],
    /// The moving box's foremost and hindmost coordinates at the start, as `Fx` bits.
    front: [i64; 3],
    back: [i64; 3],
}

#[inline(always)]
fn coarse(point: Vector) -> [i64; 3] {
    [
        point.x.to_bits() >> GUARD_BITS,
        point.y.to_bits() >> GUARD_BITS,
        point.z.to_bits() >> GUARD_BITS,
    ]
}

impl Span {
    pub fn up_to(exit: Distance) -> Self {
        Self { enter: Distance::ZERO, exit }
    }
}

impl Ray {
    /// `around` is the moving box, from the origin.
    #[inline]
    pub fn new(origin: Vector, direction: Vector, around: &Bounds) -> Self {
        let (min, max) = (coarse(origin + around.min), coarse(origin + around.max));
        let mut ray = Self { origin, direction, inverse: [0; 3], front: [0; 3], back: [0; 3] };
        for axis in 0..3 {
            let (bits, low, high) = (direction[axis].to_bits(), min[axis] - 2, max[axis] + 2);
            ray.inverse[axis] =
                (1 << (Real::FRACTION_BITS + INVERSE_BITS)) / if bits == 0 { 1 } else { bits };
            (ray.front[axis], ray.back[axis]) = if bits < 0 { (low, high) } else { (high, low) };
        }
        ray
    }

    /// The point at a distance, which must lie in or near the world.
    #[inline]
    pub fn at(&self, distance: Distance) -> Vector {
        if let Ok(near) = i64::try_from(distance.0) {
            // The same, without a 128-bit factor.
            let way = |rate: Real| {
                rounding::shift(i128::from(rate.to_bits()) * i128::from(near), DISTANCE_BITS) as i64
            };
            return self.origin + self.direction.map(|rate| Real::from_bits(way(rate)));
        }
        self.origin.zip(self.direction, |start, rate| {
            let way = rounding::shift(i128::from(rate.to_bits()) * distance.0, DISTANCE_BITS);
            Real::from_bits(rounding::saturate(i128::from(start.to_bits()) + way))
        })
    }

    /// A box of `Fx` bits that overlaps every box which the ray meets within a span. That is much the
    /// cheaper test, and in a flat scene it leaves hardly more.
    #[inline(always)]
    pub fn corridor(&self, Span { enter, exit }: Span) -> [[i64; 3]; 2] {
        let (enter, exit) = ((enter.0 >> INVERSE_BITS) as i64, (exit.0 >> INVERSE_BITS) as i64);
        let (mut min, mut max, slack) = ([0; 3], [0; 3], 4 + (exit >> (INVERSE_BITS - 3)));
        for axis in 0..3 {
            let way = |distance: i64| {
                ((i128::from(distance) * i128::from(self.direction[axis].to_bits()))
                    >> Real::FRACTION_BITS) as i64
            };
            let (behind, ahead) = (self.back[axis] + way(enter), self.front[axis] + way(exit));
            (min[axis], max[axis]) = (behind.min(ahead) - slack, behind.max(ahead) + slack);
        }
        [min, max]
    }

    /// The same as [`Bounds`].
    #[inline(always)]
    pub fn corridor_bounds(&self, span: Span) -> Bounds {
        const MOST: i64 = i64::MAX >> GUARD_BITS;
        let [min, max] = self.corridor(span);
        let corner = |bits: [i64; 3]| {
            Vector::from_fn(|axis| Real::from_bits(bits[axis].clamp(-MOST, MOST) << GUARD_BITS))
        };
        Bounds { min: corner(min), max: corner(max) }
    }

    /// The stretch within a box, unless that begins beyond `limit`.
    #[inline(always)]
    pub fn span(&self, bounds: &Bounds, limit: Distance) -> Option<Span> {
        self.span_of_bits(coarse(bounds.min), coarse(bounds.max), limit)
    }

    /// The same for a box that is given as `Fx` bits.
    #[inline(always)]
    pub fn span_of_bits(&self, min: [i64; 3], max: [i64; 3], limit: Distance) -> Option<Span> {
        let (mut enter, mut exit) = (0, limit.0);
        for axis in [0, 2, 1] {
            let inverse = self.inverse[axis];
            let (near, far) =
                if inverse < 0 { (max[axis], min[axis]) } else { (min[axis], max[axis]) };
            enter = enter.max(i128::from(near - self.front[axis]) * i128::from(inverse));
            exit = exit.min(i128::from(far - self.back[axis]) * i128::from(inverse));
            if enter > exit {
                return None;
            }
        }
        Some(Span { enter: Distance(enter), exit: Distance(exit) })
    }
}

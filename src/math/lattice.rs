//! Exact geometry on the grid that [`Fx`](super::Fx) points lie on, for baking. With coordinates
//! within ±2¹⁵ m, triple products fit in 128 bits and nothing is rounded.

use core::ops::{Add, Sub};

use super::FxVec3;
use super::precise::{Real, Vector, Wide};

/// A point or a difference in steps of 2⁻¹⁶ m, or a cross product of two such.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lattice(pub [i128; 3]);

impl Lattice {
    pub fn new(point: FxVec3) -> Self {
        Self(point.to_array().map(|c| c.to_bits().into()))
    }

    /// Twice the area vector of a triangle.
    pub fn normal_of([a, b, c]: [Self; 3]) -> Self {
        (b - a).cross(c - a)
    }

    pub fn dot(self, other: Self) -> i128 {
        self.0.iter().zip(other.0).map(|(a, b)| a * b).sum()
    }

    pub fn cross(self, other: Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    /// The largest component's magnitude, which is within a factor of √3 of the length.
    pub fn magnitude(self) -> i128 {
        self.0.iter().fold(0, |largest, c| largest.max(c.abs()))
    }

    pub fn direction(self) -> Option<Vector> {
        Vector::direction_of_integers(self.0)
    }

    /// A point or a difference, in metres.
    pub fn to_vector(self) -> Vector {
        Vector::from_fn(|axis| Real::from_bits((self.0[axis] << 16) as i64))
    }

    /// The cubic metres of tetrahedra whose triple products sum to `sum`.
    pub fn volume(sum: i128) -> Wide {
        Wide::from_bits((sum << 16) / 6)
    }
}

impl Add for Lattice {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] + other.0[axis]))
    }
}

impl Sub for Lattice {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] - other.0[axis]))
    }
}

//! Lengths and places in blocks.

use core::fmt;
use core::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

use crate::fx;
use crate::math::{Fx, FxVec3};

/// A length or a coordinate in whole blocks. Sums and conversions saturate.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Blocks(pub i64);

impl Blocks {
    /// The edge of a block, in metres.
    pub const EDGE: Fx = fx!(0.25);
    /// The edge of a positioning cell.
    pub const CELL: Self = Self(16);

    /// The same in metres.
    pub fn to_meters(self) -> Fx {
        Self::EDGE.saturating_mul_int(self.0)
    }

    /// The block in which a coordinate in metres lies.
    pub fn containing(metres: Fx) -> Self {
        Self(metres.to_bits().div_euclid(Self::EDGE.to_bits()))
    }

    /// The same in blocks, if that is a whole number.
    pub fn from_meters(metres: Fx) -> Option<Self> {
        Some(Self::containing(metres)).filter(|blocks| blocks.to_meters() == metres)
    }
}

impl Add for Blocks {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Blocks {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// A place or a size in whole blocks.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct BlockVec {
    /// Along X.
    pub x: Blocks,
    /// Along Y.
    pub y: Blocks,
    /// Along Z.
    pub z: Blocks,
}

impl BlockVec {
    /// From numbers of blocks.
    pub const fn new(x: i64, y: i64, z: i64) -> Self {
        Self { x: Blocks(x), y: Blocks(y), z: Blocks(z) }
    }

    /// The numbers of blocks.
    pub const fn to_array(self) -> [i64; 3] {
        [self.x.0, self.y.0, self.z.0]
    }

    /// The same in metres.
    pub fn to_meters(self) -> FxVec3 {
        [self.x, self.y, self.z].map(Blocks::to_meters).into()
    }

    /// The block in which a point in metres lies.
    pub fn containing(metres: FxVec3) -> Self {
        metres.to_array().map(|coordinate| Blocks::containing(coordinate).0).into()
    }

    /// The same in blocks, if those are whole numbers.
    pub fn from_meters(metres: FxVec3) -> Option<Self> {
        Some(Self::containing(metres)).filter(|blocks| blocks.to_meters() == metres)
    }
}

impl From<[i64; 3]> for BlockVec {
    fn from([x, y, z]: [i64; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl Add for BlockVec {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Sub for BlockVec {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl fmt::Display for BlockVec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x.0, self.y.0, self.z.0)
    }
}

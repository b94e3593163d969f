//! The public linear transform.

use core::ops::Mul;

use serde::{Deserialize, Serialize};

use super::precise::{Matrix, Vector};
use super::{Fx, FxQuat, FxVec3};

/// A 3 × 3 matrix: any mix of rotation, scale, shear and mirroring.
///
/// Each entry of a product is within ½ ulp.
///
/// ```
/// use lockframe::prelude::*;
/// let leaning = FxMat3::from_columns(FxVec3::X, fx3!(0.5, 1, 0), FxVec3::Z);
/// assert_eq!(leaning * fx3!(0, 2, 0), fx3!(1, 2, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FxMat3 {
    /// What becomes of the X, the Y and the Z axis.
    pub columns: [FxVec3; 3],
}

impl FxMat3 {
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self::from_columns(FxVec3::X, FxVec3::Y, FxVec3::Z);

    /// The matrix that takes the three axes to these vectors.
    pub const fn from_columns(x: FxVec3, y: FxVec3, z: FxVec3) -> Self {
        Self { columns: [x, y, z] }
    }

    /// Stretches along each axis. A negative factor mirrors.
    pub const fn from_scale(FxVec3 { x, y, z }: FxVec3) -> Self {
        let o = Fx::ZERO;
        Self::from_columns(FxVec3::new(x, o, o), FxVec3::new(o, y, o), FxVec3::new(o, o, z))
    }

    /// The matrix of a rotation.
    pub fn from_rotation(rotation: FxQuat) -> Self {
        Self::from_precise(&rotation.precise().to_matrix())
    }

    /// Swaps rows and columns.
    pub fn transpose(self) -> Self {
        Self {
            columns: [0, 1, 2].map(|row| self.columns.map(|column| column.to_array()[row]).into()),
        }
    }

    pub(crate) fn from_precise(matrix: &Matrix) -> Self {
        Self { columns: matrix.transpose().rows.map(Vector::to_fx) }
    }

    pub(crate) fn precise(self) -> Matrix {
        Matrix::from_columns(self.columns.map(Vector::from_fx))
    }
}

impl Default for FxMat3 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul<FxVec3> for FxMat3 {
    type Output = FxVec3;
    fn mul(self, vector: FxVec3) -> FxVec3 {
        self.transpose().columns.map(|row| row.dot(vector)).into()
    }
}

/// The matrix that applies the right operand first.
impl Mul for FxMat3 {
    type Output = Self;
    fn mul(self, first: Self) -> Self {
        Self { columns: first.columns.map(|column| self * column) }
    }
}

//! The private matrix and rigid transform.

use core::ops::Mul;

use super::{Bounds, Real, Rotation, Vector, Wide, real};
use crate::math::FxVec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Matrix {
    pub rows: [Vector; 3],
}

impl Matrix {
    pub const IDENTITY: Self = Self { rows: Vector::AXES };

    pub fn from_columns(columns: [Vector; 3]) -> Self {
        Self { rows: columns }.transpose()
    }

    #[inline(always)]
    pub fn column(&self, axis: usize) -> Vector {
        Vector::new(self.rows[0][axis], self.rows[1][axis], self.rows[2][axis])
    }

    #[inline(always)]
    pub fn transpose(&self) -> Self {
        Self { rows: [self.column(0), self.column(1), self.column(2)] }
    }

    /// The transpose times a vector: for a rotation, its inverse.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn unrotate(&self, vector: Vector) -> Vector {
        &self.transpose() * vector
    }

    /// For entries up to a few thousand.
    pub fn determinant(&self) -> Wide {
        self.rows[0].cross(self.rows[1]).wide_dot(self.rows[2])
    }

    /// The product with an API vector of any size. Saturates.
    pub fn apply_fx(&self, vector: FxVec3) -> FxVec3 {
        self.rows.map(|row| row.dot_fx(vector)).into()
    }

    /// The half size of the axis-aligned box around a rotated one.
    #[inline]
    pub fn enclose(&self, half_size: Vector) -> Vector {
        Vector::from_fn(|axis| self.rows[axis].abs().dot(half_size))
    }

    /// The eigenvalues of a symmetric matrix, and the rotation from its eigenvectors' axes, by
    /// cyclic Jacobi rotations.
    pub fn diagonalize(&self) -> (Vector, Rotation) {
        let in_axes = |axes: Rotation| {
            let axes = axes.to_matrix();
            &(&axes.transpose() * self) * &axes
        };
        let mut axes = Rotation::IDENTITY;
        for pivot in (0..3).cycle().take(3 * 8) {
            let (p, q) = ((pivot + 1) % 3, (pivot + 2) % 3);
            let rows = in_axes(axes).rows;
            if rows[p][q].abs() <= (rows[p][p] + rows[q][q]) * real!(0.000001) {
                continue;
            }
            // tan 2θ = 2·a_pq / (a_pp − a_qq), with |θ| ≤ π/4.
            let spread = rows[p][p] - rows[q][q];
            let rise = (rows[p][q] * 2).times_sign_of(spread);
            let angle = Real::atan2(rise.to_bits(), spread.abs().to_bits()).half();
            axes = (axes * Rotation::from_scaled_axis(Vector::AXES[pivot] * angle)).renormalize();
        }
        let rows = in_axes(axes).rows;
        (Vector::from_fn(|axis| rows[axis][axis]), axes)
    }
}

impl Mul<Vector> for &Matrix {
    type Output = Vector;
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn mul(self, vector: Vector) -> Vector {
        Vector::new(self.rows[0].dot(vector), self.rows[1].dot(vector), self.rows[2].dot(vector))
    }
}

impl Mul for &Matrix {
    type Output = Matrix;
    #[inline]
    fn mul(self, first: Self) -> Matrix {
        let [x, y, z] = self.rows;
        Matrix { rows: [first.unrotate(x), first.unrotate(y), first.unrotate(z)] }
    }
}

/// A rotation and then a translation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub rotation: Matrix,
    pub translation: Vector,
}

impl Transform {
    pub const IDENTITY: Self = Self { rotation: Matrix::IDENTITY, translation: Vector::ZERO };

    /// The axis-aligned box around a transformed one.
    #[inline]
    pub fn enclose(&self, bounds: &Bounds) -> Bounds {
        Bounds::around(self.apply(bounds.center()), self.rotation.enclose(bounds.half_size()))
    }

    /// `inner`, which lies in the same space as this transform, as seen from this one.
    #[inline]
    pub fn relate(&self, inner: &Self) -> Self {
        let rotation = &self.rotation.transpose() * &inner.rotation;
        Self { rotation, translation: self.unapply(inner.translation) }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn apply(&self, local: Vector) -> Vector {
        &self.rotation * local + self.translation
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn unapply(&self, point: Vector) -> Vector {
        self.rotation.unrotate(point - self.translation)
    }

    #[inline(always)]
    pub fn moved(&self, offset: Vector) -> Self {
        Self { translation: self.translation + offset, ..*self }
    }

    #[inline]
    pub fn inverse(&self) -> Self {
        Self { rotation: self.rotation.transpose(), translation: self.unapply(Vector::ZERO) }
    }
}

/// The transform that applies the right operand first.
impl Mul for &Transform {
    type Output = Transform;
    #[inline]
    fn mul(self, first: Self) -> Transform {
        let rotation = &self.rotation * &first.rotation;
        Transform { rotation, translation: self.apply(first.translation) }
    }
}

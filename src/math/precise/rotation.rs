//! The private quaternion.

use core::ops::Mul;

use serde::{Deserialize, Serialize};

use super::inverse_root::InverseRoot;
use super::products::Term;
use super::vector::fit;
use super::{Matrix, Real, Vector, Wide, real};
use crate::math::{Fx, FxQuat, FxVec3};

/// A unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rotation {
    /// The axis times the sine of half the angle.
    pub axis: Vector,
    pub w: Real,
}

impl Rotation {
    pub const IDENTITY: Self = Self { axis: Vector::ZERO, w: Real::ONE };

    /// Normalises a quaternion of any size but zero.
    pub fn from_fx(quaternion: FxQuat) -> Option<Self> {
        let [x, y, z, w] = fit(quaternion.to_array().map(|c| c.to_bits().into()));
        Self { axis: Vector::new(x, y, z), w }.try_normalize()
    }

    pub fn to_fx(self) -> FxQuat {
        let axis = self.axis.to_fx();
        FxQuat::from_xyzw(axis.x, axis.y, axis.z, self.w.to_fx())
    }

    /// A turn about any axis but zero, given the sine and cosine of half its angle.
    pub(in crate::math) fn about(axis: FxVec3, (sin, w): (Real, Real)) -> Option<Self> {
        Self { axis: Vector::direction_of(axis)? * sin, w }.try_normalize()
    }

    /// A turn about any axis but zero.
    pub fn from_axis_degrees(axis: FxVec3, degrees: Fx) -> Option<Self> {
        Self::about(axis, Real::sin_cos_of_half_degrees(degrees))
    }

    /// The turn about `turn` by its length in radians.
    #[inline]
    pub fn from_scaled_axis(turn: Vector) -> Self {
        // The series below is exact to the last bit up to ½ radian. Larger turns are halved first.
        if turn.is_longer_than(real!(0.5)) {
            return Self::from_large_scaled_axis(turn);
        }
        let square = turn.dot(turn);
        let sinc = real!(0.000260416667) - square * real!(0.0000015501);
        let sinc = real!(0.5) - square * (real!(0.020833333333) - square * sinc);
        let cos = real!(0.002604166667) - square * real!(0.0000216772);
        Self { axis: turn * sinc, w: Real::ONE - square * (real!(0.125) - square * cos) }
    }

    fn from_large_scaled_axis(turn: Vector) -> Self {
        let half = Self::from_scaled_axis(turn.map(Real::half));
        (half * half).renormalize()
    }

    /// The shortest turn that [`from_scaled_axis`](Self::from_scaled_axis) makes this rotation of.
    pub fn to_scaled_axis(self) -> Vector {
        let Self { axis, w } = self.nearest_to(Self::IDENTITY);
        let Some((direction, sine)) = axis.direction_and_length() else { return Vector::ZERO };
        direction * (Real::atan2(sine.to_bits(), w.to_bits()) * 2)
    }

    /// For a matrix that is a rotation.
    pub fn from_matrix(matrix: &Matrix) -> Self {
        // These are the rows of 4·q·qᵀ, each a multiple of q. The longest is the most accurate.
        let [x, y, z] = matrix.rows;
        let (one, skew) = (Real::ONE, Vector::new(z.y - y.z, x.z - z.x, y.x - x.y));
        let rows = [
            (Vector::new(one + x.x - y.y - z.z, x.y + y.x, x.z + z.x), skew.x),
            (Vector::new(x.y + y.x, one - x.x + y.y - z.z, y.z + z.y), skew.y),
            (Vector::new(x.z + z.x, y.z + z.y, one - x.x - y.y + z.z), skew.z),
            (skew, one + x.x + y.y + z.z),
        ];
        let longest =
            rows.map(|(axis, w)| Self { axis, w }).into_iter().max_by_key(|q| q.norm_squared());
        longest.and_then(Self::try_normalize).unwrap_or_default()
    }

    fn norm_squared(self) -> Wide {
        self.axis.length_squared() + self.w.times(self.w)
    }

    pub fn try_normalize(self) -> Option<Self> {
        let inverse = InverseRoot::of(self.norm_squared())?;
        Some(Self { axis: self.axis.map(|c| inverse.divide(c)), w: inverse.divide(self.w) })
    }

    /// Removes the drift of a few roundings with one Newton step.
    #[inline]
    pub fn renormalize(self) -> Self {
        let factor = Real::ONE + (Real::ONE - self.norm_squared().round()).half();
        Self { axis: self.axis * factor, w: self.w * factor }
    }

    /// Whether this is a unit quaternion, as far as the engine's own rounding keeps them so.
    /// Safe on any bits.
    pub fn is_unit(self) -> bool {
        let limit = real!(2);
        self.axis.is_within(limit)
            && (-limit..=limit).contains(&self.w)
            && (self.norm_squared().round() - Real::ONE).abs() < real!(0.00000002)
    }

    #[inline]
    pub fn inverse(self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    /// Of the two quaternions for this rotation, the one on the side of `other`.
    pub fn nearest_to(self, other: Self) -> Self {
        let alignment = self.axis.wide_dot(other.axis) + self.w.times(other.w);
        if alignment < Wide::ZERO { Self { axis: -self.axis, w: -self.w } } else { self }
    }

    #[inline]
    pub fn rotate(self, vector: Vector) -> Vector {
        let swing = self.axis.cross(vector) * 2;
        vector + swing * self.w + self.axis.cross(swing)
    }

    #[inline]
    pub fn to_matrix(self) -> Matrix {
        let (Vector { x, y, z }, w) = (self.axis, self.w);
        let (x2, y2, z2) = (x * 2, y * 2, z * 2);
        let (xx, yy, zz) = (Term::of(x, x2), Term::of(y, y2), Term::of(z, z2));
        let (xy, xz, yz) = (Term::of(x, y2), Term::of(x, z2), Term::of(y, z2));
        let (wx, wy, wz) = (Term::of(w, x2), Term::of(w, y2), Term::of(w, z2));
        let rows = [
            Vector::new(Real::ONE - (yy + zz).round(), (xy - wz).round(), (xz + wy).round()),
            Vector::new((xy + wz).round(), Real::ONE - (xx + zz).round(), (yz - wx).round()),
            Vector::new((xz - wy).round(), (yz + wx).round(), Real::ONE - (xx + yy).round()),
        ];
        Matrix { rows }
    }
}

impl Default for Rotation {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Rotation {
    type Output = Self;
    #[inline]
    fn mul(self, first: Self) -> Self {
        let (a, b) = (self.axis, first.axis);
        let component = |i: usize, j: usize, k: usize| {
            (Term::of(self.w, b[i]) + Term::of(first.w, a[i]) + Term::of(a[j], b[k])
                - Term::of(a[k], b[j]))
            .round()
        };
        let axis = Vector::new(component(0, 1, 2), component(1, 2, 0), component(2, 0, 1));
        Self {
            axis,
            w: (Term::of(self.w, first.w)
                - Term::of(a.x, b.x)
                - Term::of(a.y, b.y)
                - Term::of(a.z, b.z))
            .round(),
        }
    }
}

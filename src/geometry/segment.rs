//! Line segments, held by direction and length so that no product grows past a squared length.

use crate::math::precise::{Real, Transform, Vector};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Segment {
    pub start: Vector,
    /// A unit vector, also where the length is zero.
    pub direction: Vector,
    pub length: Real,
}

impl Segment {
    pub fn between(start: Vector, end: Vector) -> Self {
        let (direction, length) =
            (end - start).direction_and_length().unwrap_or((Vector::Y, Real::ZERO));
        Self { start, direction, length }
    }

    #[inline]
    pub fn around(center: Vector, direction: Vector, half_length: Real) -> Self {
        Self { start: center - direction * half_length, direction, length: half_length * 2 }
    }

    #[inline(always)]
    pub fn is_point(&self) -> bool {
        self.length == Real::ZERO
    }

    #[inline(always)]
    pub fn at(&self, distance: Real) -> Vector {
        self.start + self.direction * distance
    }

    #[inline]
    pub fn moved(&self, offset: Vector) -> Self {
        Self { start: self.start + offset, ..*self }
    }

    #[inline]
    pub fn transformed(&self, transform: &Transform) -> Self {
        let direction = &transform.rotation * self.direction;
        Self { start: transform.apply(self.start), direction, length: self.length }
    }

    /// The heights of both ends along `axis`.
    #[inline(always)]
    pub fn heights(&self, axis: Vector) -> [Real; 2] {
        let start = axis.dot(self.start);
        if self.is_point() {
            [start; 2]
        } else {
            [start, start + axis.dot(self.direction) * self.length]
        }
    }

    #[inline(always)]
    fn clamp(&self, distance: Real) -> Real {
        distance.max(Real::ZERO).min(self.length)
    }

    #[inline]
    pub fn nearest_to(&self, point: Vector) -> Vector {
        if self.is_point() {
            return self.start;
        }
        self.at(self.clamp(self.direction.dot(point - self.start)))
    }

    /// The points of this segment and of `other` that are nearest to one another.
    #[inline]
    pub fn nearest_pair(&self, other: &Self) -> [Vector; 2] {
        if other.is_point() {
            return [self.nearest_to(other.start), other.start];
        }
        if self.is_point() {
            return [self.start, other.nearest_to(self.start)];
        }
        // Solve for the infinite lines, then project back and forth to respect the ends.
        let offset = other.start - self.start;
        let cos = self.direction.dot(other.direction);
        let (along_self, along_other) = (self.direction.dot(offset), other.direction.dot(offset));
        let sin_squared = (Real::ONE - cos * cos).max(Real::ZERO);
        let on_self = self.clamp((along_self - cos * along_other) / sin_squared);
        let on_other = other.clamp(cos * on_self - along_other);
        [self.at(self.clamp(along_self + cos * on_other)), other.at(on_other)]
    }
}

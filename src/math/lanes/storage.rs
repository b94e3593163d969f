//! Lanes at rest in memory, in a layout that every instruction set shares.

use super::portable::each;
use super::{Bits, Isa, Lanes, Lanes3, WIDTH};
use crate::math::narrow::{LIMIT, Narrow, Narrow3};
use crate::math::precise::{Real, Vector};
use crate::math::rounding;

/// Eight numbers: one quantity of eight contacts, or the linear and angular parts of one body's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Row<const F: u32>(pub(super) Bits);

impl<const F: u32> Row<F> {
    pub const ZERO: Self = Self([0; WIDTH]);

    /// A body's record.
    #[inline(always)]
    pub fn from_parts([linear, angular]: [Vector; 2]) -> Self {
        let ([a, b, c], [d, e, f]) = (Narrow3::<F>::new(linear).0, Narrow3::<F>::new(angular).0);
        Self([a.0, b.0, c.0, d.0, e.0, f.0, 0, 0])
    }

    /// The linear and angular parts of a body's record.
    #[inline(always)]
    pub fn parts(&self) -> [Vector; 2] {
        [Vector::from_fn(|i| self.get(i).get()), Vector::from_fn(|i| self.get(i + 3).get())]
    }

    /// Multiplies each number by a factor. Saturates.
    pub fn scale(&mut self, factor: Real) {
        self.0 = each(|lane| Narrow::<F>::new(self.get(lane).get() * factor).0);
    }

    /// Saturates.
    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        Self(each(|i| (self.0[i] - other.0[i]).clamp(-LIMIT, LIMIT)))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Narrow<F> {
        Narrow(self.0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Narrow<F>) {
        self.0[lane] = value.0;
    }

    #[inline(always)]
    pub fn load<I: Isa>(&self, isa: I) -> Lanes<I, F> {
        Lanes { isa, word: isa.load(&self.0) }
    }
}

/// Eight vectors.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Row3<const F: u32>(pub(super) [Row<F>; 3]);

impl<const F: u32> Row3<F> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vector {
        Vector::from_fn(|axis| self.0[axis].get(lane).get())
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: Narrow3<F>) {
        for axis in 0..3 {
            self.0[axis].set(lane, value.0[axis]);
        }
    }

    #[inline(always)]
    pub fn load<I: Isa>(&self, isa: I) -> Lanes3<I, F> {
        Lanes3([self.0[0].load(isa), self.0[1].load(isa), self.0[2].load(isa)])
    }
}

/// Exact running sums of a body's record, with `A` fraction bits, times a factor with `B`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums<const A: u32, const B: u32>([i64; WIDTH]);

impl<const A: u32, const B: u32> Sums<A, B> {
    #[inline(always)]
    pub fn add(&mut self, record: &Row<A>, factor: Narrow<B>) {
        self.0 = each(|i| {
            (self.0[i] + i64::from(record.0[i]) * i64::from(factor.0)).clamp(-1 << 62, 1 << 62)
        });
    }

    #[inline(always)]
    pub fn round<const F: u32>(&self) -> Row<F> {
        let limit = i64::from(LIMIT);
        Row(each(|i| rounding::shift_i64(self.0[i], A + B - F).clamp(-limit, limit) as i32))
    }

    /// Whether one sum is exactly `total`, which must have no guard bits, times `factor`.
    #[inline(always)]
    pub fn is(&self, index: usize, total: Real, factor: Narrow<B>) -> bool {
        i128::from(self.0[index])
            == i128::from(total.to_bits() >> (Real::FRACTION_BITS - A)) * i128::from(factor.0)
    }

    /// The linear and angular parts.
    #[inline(always)]
    pub fn parts(&self) -> [Vector; 2] {
        let sum =
            |i: usize| Real::from_bits(rounding::shift_i64(self.0[i], A + B - Real::FRACTION_BITS));
        [Vector::from_fn(sum), Vector::from_fn(|i| sum(i + 3))]
    }
}

//! Vectors in lanes.

use core::ops::{Add, Sub};

use super::{Isa, Lanes, Product, Row, Row3, WIDTH};

/// Eight vectors.
#[derive(Clone, Copy)]
pub(crate) struct Lanes3<I: Isa, const F: u32>(pub [Lanes<I, F>; 3]);

impl<I: Isa, const F: u32> Lanes3<I, F> {
    #[inline(always)]
    pub fn store(self) -> Row3<F> {
        Row3([self.0[0].store(), self.0[1].store(), self.0[2].store()])
    }

    #[inline(always)]
    pub fn dot<const G: u32>(self, other: Lanes3<I, G>) -> Product<I, F, G> {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// The cross product, in this vector's format.
    #[inline(always)]
    pub fn cross<const G: u32>(self, other: Lanes3<I, G>) -> Self {
        self.cross_into(other)
    }

    /// The same in any format.
    #[inline(always)]
    pub fn cross_into<const G: u32, const H: u32>(self, other: Lanes3<I, G>) -> Lanes3<I, H> {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        Lanes3([(y * w - z * v).round(), (z * u - x * w).round(), (x * v - y * u).round()])
    }

    /// This vector times a number, in the number's format.
    #[inline(always)]
    pub fn scale<const G: u32>(self, factor: Lanes<I, G>) -> Lanes3<I, G> {
        let [x, y, z] = self.0;
        Lanes3([(x * factor).round(), (y * factor).round(), (z * factor).round()])
    }
}

impl<I: Isa, const F: u32> Add for Lanes3<I, F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl<I: Isa, const F: u32> Sub for Lanes3<I, F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

/// The linear and angular parts of eight bodies' records.
#[derive(Clone, Copy)]
pub(crate) struct Twist<I: Isa, const F: u32> {
    pub linear: Lanes3<I, F>,
    pub angular: Lanes3<I, F>,
}

impl<I: Isa, const F: u32> Twist<I, F> {
    #[inline(always)]
    pub fn gather(isa: I, records: &[Row<F>], indices: &[u32; WIDTH]) -> Self {
        let mut picked = [&Row::<F>::ZERO.0; WIDTH];
        for lane in 0..WIDTH {
            picked[lane] = &records[indices[lane] as usize].0;
        }
        let [a, b, c, d, e, f] = isa.gather(picked);
        let zero = Lanes::<I, F>::zero(isa);
        Self {
            linear: Lanes3([zero.with(a), zero.with(b), zero.with(c)]),
            angular: Lanes3([zero.with(d), zero.with(e), zero.with(f)]),
        }
    }

    /// The records of the eight bodies.
    #[inline(always)]
    pub fn scatter(self, records: &mut [Row<F>; WIDTH]) {
        let ([a, b, c], [d, e, f]) = (self.linear.0, self.angular.0);
        let scattered = a.isa.scatter([a.word, b.word, c.word, d.word, e.word, f.word]);
        for lane in 0..WIDTH {
            records[lane] = Row(scattered[lane]);
        }
    }
}

//! Division and roots in lanes: scale by a power of two, guess along a line, take Newton steps.

use super::{Isa, Lanes};
use crate::math::narrow::{Narrow, RATIO, SPEED};
use crate::math::precise::{Real, real};

/// The format of a number that was scaled to lie from ½ to 1, and of the work on it.
const SCALED: u32 = 28;

impl<I: Isa> Lanes<I, SCALED> {
    #[inline(always)]
    fn constant(self, value: Real) -> Self {
        Self::splat(self.isa, Narrow::new(value))
    }

    /// The line nearest to 1/x from ½ to 1: within 1/17.
    #[inline(always)]
    fn guess_reciprocal(self) -> Self {
        self.constant(real!(2.8235294)) - (self.constant(real!(1.8823529)) * self).round()
    }
}

impl<I: Isa, const F: u32> Lanes<I, F> {
    /// The left shift that brings a positive number's bits to just under 2³⁰.
    #[inline(always)]
    fn headroom(self) -> I::Word {
        self.isa.sub(self.isa.leading_zeros(self.word), self.isa.splat(2))
    }

    /// Shifts left by `headroom`, and reads 2³⁰ as 1.
    #[inline(always)]
    fn scale_up(self, headroom: I::Word) -> Lanes<I, SCALED> {
        let shifted: Lanes<I, 30> = self.with(self.isa.shift_left(self.word, headroom));
        shifted.widen::<2>().round()
    }
}

impl<I: Isa> Lanes<I, SPEED> {
    /// `1 / max(self, ⅛)`, to a relative 3e-5.
    #[inline(always)]
    pub fn reciprocal(self) -> Lanes<I, RATIO> {
        let isa = self.isa;
        let value = self.max(Self::splat(isa, Narrow::new(real!(0.125))));
        let headroom = value.headroom();
        let scaled = value.scale_up(headroom);
        let mut inverse = scaled.guess_reciprocal();
        for _ in 0..2 {
            inverse = (inverse * (scaled.constant(real!(2)) - (scaled * inverse).round())).round();
        }
        let undo = isa.sub(isa.splat((30 - SPEED + SCALED - RATIO) as i32), headroom);
        self.with(isa.shift_right(inverse.word, undo))
    }

    /// The unit vector along (`self`, `y`), within 1e-4 for lengths from 1e-4 to 900 and
    /// within 0.4% for others. A zero vector gives itself.
    #[inline(always)]
    pub fn direction(self, y: Self) -> [Lanes<I, SCALED>; 2] {
        let isa = self.isa;
        let (long, short) = (self.abs().max(y.abs()), self.abs().min(y.abs()));
        // long + short/2 is from 1 to 1.12 times the length.
        let rough = long + self.with(isa.shift_right(short.word, isa.splat(1)));
        let rough = rough.max(self.with(isa.splat(1)));
        let headroom = rough.headroom();
        let mut factor = rough.scale_up(headroom).guess_reciprocal();
        let (mut x, mut y) = (self.scale_up(headroom), y.scale_up(headroom));
        for _ in 0..4 {
            (x, y) = ((x * factor).round(), (y * factor).round());
            // Read with one more fraction bit, the squared length is halved: (3 − |u|²)/2.
            let square: Lanes<I, { SCALED - 1 }> = (x * x + y * y).round();
            factor = x.constant(real!(1.5)) - square.with(square.word);
        }
        [x, y]
    }
}

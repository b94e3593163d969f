//! Typed arithmetic on lanes. Formats are checked by the compiler, and nothing can wrap.

use core::ops::{Add, Mul, Neg, Sub};

use super::{Isa, Row};
use crate::math::narrow::{LIMIT, Narrow, RATIO};

/// Eight saturating numbers with `F` fraction bits.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<I: Isa, const F: u32> {
    pub(super) isa: I,
    pub(super) word: I::Word,
}

impl<I: Isa, const F: u32> Lanes<I, F> {
    #[inline(always)]
    pub fn splat(isa: I, value: Narrow<F>) -> Self {
        Self { isa, word: isa.splat(value.0) }
    }

    #[inline(always)]
    pub fn zero(isa: I) -> Self {
        Self::splat(isa, Narrow::ZERO)
    }

    #[inline(always)]
    pub fn isa(self) -> I {
        self.isa
    }

    #[inline(always)]
    pub fn store(self) -> Row<F> {
        Row(self.isa.store(self.word))
    }

    #[inline(always)]
    pub(super) fn with<const G: u32>(self, word: I::Word) -> Lanes<I, G> {
        Lanes { isa: self.isa, word }
    }

    #[inline(always)]
    fn saturated(self, word: I::Word) -> Self {
        let isa = self.isa;
        self.with(isa.max(isa.min(word, isa.splat(LIMIT)), isa.splat(-LIMIT)))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.with(self.isa.min(self.word, other.word))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.with(self.isa.max(self.word, other.word))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.max(-self)
    }

    #[inline(always)]
    pub fn exceeds(self, other: Self) -> Mask<I> {
        Mask { isa: self.isa, flags: self.isa.greater(self.word, other.word) }
    }

    #[inline(always)]
    pub fn is_positive(self) -> Mask<I> {
        self.exceeds(Self::zero(self.isa))
    }

    /// This number times a `part` from 0 to 1. The product is no larger than this number, and nor is
    /// it once rounded, so it needs no clamp.
    #[inline(always)]
    pub fn fraction(self, part: Lanes<I, RATIO>) -> Self {
        let biased = self.isa.offset(self.isa.multiply(part.word, self.word), 1 << (RATIO - 1));
        self.with(self.isa.narrow(biased, RATIO))
    }

    /// This number, but from `least` to `most`.
    #[inline(always)]
    pub fn clamp(self, least: Self, most: Self) -> Self {
        self.min(most).max(least)
    }

    /// This number as a term for a sum of its kind of products.
    #[inline(always)]
    pub fn widen<const G: u32>(self) -> Product<I, G, F> {
        Lanes::splat(self.isa, Narrow::<G>::ONE) * self
    }
}

impl<I: Isa, const F: u32> Add for Lanes<I, F> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.saturated(self.isa.add(self.word, other.word))
    }
}

impl<I: Isa, const F: u32> Sub for Lanes<I, F> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.saturated(self.isa.sub(self.word, other.word))
    }
}

impl<I: Isa, const F: u32> Neg for Lanes<I, F> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        self.with(self.isa.sub(self.isa.splat(0), self.word))
    }
}

impl<I: Isa, const A: u32, const B: u32> Mul<Lanes<I, B>> for Lanes<I, A> {
    type Output = Product<I, A, B>;
    #[inline(always)]
    fn mul(self, other: Lanes<I, B>) -> Self::Output {
        Product { isa: self.isa, long: self.isa.multiply(self.word, other.word) }
    }
}

/// Eight exact products, with `A + B` fraction bits, or a sum of such. A sum has room for eight
/// products of the largest numbers.
#[derive(Clone, Copy)]
pub(crate) struct Product<I: Isa, const A: u32, const B: u32> {
    isa: I,
    long: I::Long,
}

impl<I: Isa, const A: u32, const B: u32> Product<I, A, B> {
    /// Rounds to nearest with ties up, and saturates.
    ///
    /// With s the shift, a high half within ±(2ˢ⁻² − 1) puts the sum within ±2ˢ⁺³⁰, exclusive, and so the
    /// result within ±[`LIMIT`]. Clamping that half alone takes a third of the instructions of an exact
    /// clamp. A saturated result lies up to 2³³⁻ˢ short of the limit.
    #[inline(always)]
    pub fn round<const F: u32>(self) -> Lanes<I, F> {
        const { assert!(matches!(A + B - F, 4..=32)) };
        let (isa, shift) = (self.isa, A + B - F);
        let biased = isa.offset(self.long, 1 << (shift - 1));
        Lanes { isa, word: isa.narrow(isa.clamp_high(biased, (1 << (shift - 2)) - 1), shift) }
    }

    #[inline(always)]
    pub fn is_positive(self) -> Mask<I> {
        Mask { isa: self.isa, flags: self.isa.is_positive(self.long) }
    }
}

impl<I: Isa, const A: u32, const B: u32> Add for Product<I, A, B> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { isa: self.isa, long: self.isa.add_long(self.long, other.long) }
    }
}

impl<I: Isa, const A: u32, const B: u32> Sub for Product<I, A, B> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { isa: self.isa, long: self.isa.sub_long(self.long, other.long) }
    }
}

/// The result of comparing lanes.
#[derive(Clone, Copy)]
pub(crate) struct Mask<I: Isa> {
    isa: I,
    flags: I::Flags,
}

impl<I: Isa> Mask<I> {
    #[inline(always)]
    pub fn select<const F: u32>(self, set: Lanes<I, F>, clear: Lanes<I, F>) -> Lanes<I, F> {
        set.with(self.isa.select(self.flags, set.word, clear.word))
    }

    /// Bit `i` is lane `i`.
    #[inline(always)]
    pub fn bits(self) -> u8 {
        self.isa.bitmask(self.flags)
    }
}

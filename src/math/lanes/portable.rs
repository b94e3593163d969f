//! Lanes as plain arrays: the definition that every instruction set must match.

use super::{Bits, Isa, WIDTH};

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[inline(always)]
pub(super) fn each<T: Copy + Default>(lane: impl Fn(usize) -> T) -> [T; WIDTH] {
    let mut lanes = [T::default(); WIDTH];
    for (index, value) in lanes.iter_mut().enumerate() {
        *value = lane(index);
    }
    lanes
}

impl Isa for Portable {
    type Word = Bits;
    type Long = [i64; WIDTH];
    type Flags = [bool; WIDTH];

    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn splat(self, value: i32) -> Bits {
        [value; WIDTH]
    }

    #[inline]
    fn load(self, bits: &Bits) -> Bits {
        *bits
    }

    #[inline]
    fn store(self, word: Bits) -> Bits {
        word
    }

    #[inline]
    fn gather(self, records: [&Bits; WIDTH]) -> [Bits; 6] {
        core::array::from_fn(|element| each(|i| records[i][element]))
    }

    #[inline]
    fn scatter(self, words: [Bits; 6]) -> [Bits; WIDTH] {
        each(|i| each(|element| words.get(element).map_or(0, |word| word[i])))
    }

    #[inline]
    fn add(self, a: Bits, b: Bits) -> Bits {
        each(|i| a[i] + b[i])
    }

    #[inline]
    fn sub(self, a: Bits, b: Bits) -> Bits {
        each(|i| a[i] - b[i])
    }

    #[inline]
    fn min(self, a: Bits, b: Bits) -> Bits {
        each(|i| a[i].min(b[i]))
    }

    #[inline]
    fn max(self, a: Bits, b: Bits) -> Bits {
        each(|i| a[i].max(b[i]))
    }

    #[inline]
    fn shift_left(self, word: Bits, counts: Bits) -> Bits {
        each(|i| word[i] << counts[i])
    }

    #[inline]
    fn shift_right(self, word: Bits, counts: Bits) -> Bits {
        each(|i| word[i] >> counts[i])
    }

    #[inline]
    fn leading_zeros(self, word: Bits) -> Bits {
        each(|i| word[i].leading_zeros() as i32)
    }

    #[inline]
    fn greater(self, a: Bits, b: Bits) -> Self::Flags {
        each(|i| a[i] > b[i])
    }

    #[inline]
    fn select(self, flags: Self::Flags, set: Bits, clear: Bits) -> Bits {
        each(|i| if flags[i] { set[i] } else { clear[i] })
    }

    #[inline]
    fn bitmask(self, flags: Self::Flags) -> u8 {
        flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u8::from(flag))
    }

    #[inline]
    fn multiply(self, a: Bits, b: Bits) -> Self::Long {
        each(|i| i64::from(a[i]) * i64::from(b[i]))
    }

    #[inline]
    fn add_long(self, a: Self::Long, b: Self::Long) -> Self::Long {
        each(|i| a[i] + b[i])
    }

    #[inline]
    fn sub_long(self, a: Self::Long, b: Self::Long) -> Self::Long {
        each(|i| a[i] - b[i])
    }

    #[inline]
    fn is_positive(self, long: Self::Long) -> Self::Flags {
        each(|i| long[i] > 0)
    }

    #[inline]
    fn clamp_high(self, long: Self::Long, bound: i32) -> Self::Long {
        let bound = i64::from(bound);
        each(|i| (long[i] >> 32).clamp(-bound, bound) << 32 | long[i] & 0xffff_ffff)
    }

    #[inline]
    fn offset(self, long: Self::Long, value: i64) -> Self::Long {
        each(|i| long[i] + value)
    }

    #[inline]
    fn narrow(self, long: Self::Long, shift: u32) -> Bits {
        debug_assert!(long.iter().all(|&number| i32::try_from(number >> shift).is_ok()));
        each(|i| (long[i] >> shift) as i32)
    }
}

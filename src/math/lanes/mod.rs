//! Eight [`Narrow`](super::narrow::Narrow) numbers at once.
//!
//! An [`Isa`] supplies a handful of exact integer operations. Everything else is written once on
//! top of them, so the instruction set changes speed and never a bit.
//!
//! Code that uses lanes must be inlined into [`Isa::run`], which is what lets the compiler use the
//! instructions. Hence `#[inline(always)]`, and plain loops in place of iterator adaptors.

mod inverse;
mod number;
mod portable;
mod sets;
mod storage;
#[cfg(test)]
mod tests;
mod vector;

use alloc::vec::Vec;

use fearless_simd::Level;

pub(crate) use number::{Lanes, Mask, Product};
pub(crate) use storage::{Row, Row3, Sums};
pub(crate) use vector::{Lanes3, Twist};

/// How many numbers are processed at once.
pub(crate) const WIDTH: usize = 8;

type Bits = [i32; WIDTH];

/// The primitive operations of one instruction set. The portable one defines their meaning.
pub(crate) trait Isa: Copy + Sync {
    /// Eight `i32`.
    type Word: Copy;
    /// Eight `i64`.
    type Long: Copy;
    /// Eight `bool`.
    type Flags: Copy;

    /// Calls `work` with this instruction set enabled.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, value: i32) -> Self::Word;
    fn load(self, bits: &Bits) -> Self::Word;
    fn store(self, word: Self::Word) -> Bits;
    /// Word `i` holds element `i` of each record.
    fn gather(self, records: [&Bits; WIDTH]) -> [Self::Word; 6];
    /// The inverse of `gather`. The last two elements of each record are zero.
    fn scatter(self, words: [Self::Word; 6]) -> [Bits; WIDTH];

    fn add(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn sub(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn min(self, a: Self::Word, b: Self::Word) -> Self::Word;
    fn max(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// For counts from 0 to 31.
    fn shift_left(self, word: Self::Word, counts: Self::Word) -> Self::Word;
    /// For counts from 0 to 31, and words that are not negative.
    fn shift_right(self, word: Self::Word, counts: Self::Word) -> Self::Word;
    /// For positive words.
    fn leading_zeros(self, word: Self::Word) -> Self::Word;

    fn greater(self, a: Self::Word, b: Self::Word) -> Self::Flags;
    fn select(self, flags: Self::Flags, set: Self::Word, clear: Self::Word) -> Self::Word;
    /// Bit `i` is lane `i`.
    fn bitmask(self, flags: Self::Flags) -> u8;

    fn multiply(self, a: Self::Word, b: Self::Word) -> Self::Long;
    fn add_long(self, a: Self::Long, b: Self::Long) -> Self::Long;
    fn sub_long(self, a: Self::Long, b: Self::Long) -> Self::Long;
    fn is_positive(self, long: Self::Long) -> Self::Flags;
    /// Clamps the high half of each number to ±`bound`, and keeps its low half.
    fn clamp_high(self, long: Self::Long, bound: i32) -> Self::Long;
    /// Adds `value` to each number.
    fn offset(self, long: Self::Long, value: i64) -> Self::Long;
    /// Divides by `2^shift` and rounds down, for a shift up to 32 and a result that fits a word.
    fn narrow(self, long: Self::Long, shift: u32) -> Self::Word;
}

/// Work that is written once for every instruction set.
pub(crate) trait Kernel {
    fn run<I: Isa>(self, isa: I);
}

/// A set of processor instructions that the solver can use. All give the same bits.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Backend);

/// Declares each set beside the portable one, slowest first: where it exists, its name, and how it is detected.
macro_rules! backends {
    ($(#[$cfg:meta] $Token:ident $name:literal $detect:ident,)*) => {
        #[derive(Clone, Copy, Debug)]
        enum Backend {
            Portable,
            $(#[$cfg] $Token(fearless_simd::$Token),)*
        }

        impl InstructionSet {
            /// A short lower-case name, such as `avx2`.
            pub fn name(self) -> &'static str {
                match self.0 {
                    Backend::Portable => "portable",
                    $(#[$cfg] Backend::$Token(_) => $name,)*
                }
            }

            fn detect() -> impl Iterator<Item = Self> {
                let _level = Level::try_detect().unwrap_or(Level::baseline());
                [Some(Backend::Portable), $(#[$cfg] _level.$detect().map(Backend::$Token),)*].into_iter().flatten().map(Self)
            }

            pub(crate) fn dispatch(self, kernel: impl Kernel) {
                match self.0 {
                    // A module with SIMD loads only where that runs, so a second solver would only add to the download.
                    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
                    Backend::Portable => kernel.run(fearless_simd::WasmSimd128::assume_supported()),
                    #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
                    Backend::Portable => kernel.run(portable::Portable),
                    $(#[$cfg] Backend::$Token(isa) => kernel.run(isa),)*
                }
            }
        }
    };
}

backends! {
    #[cfg(target_arch = "x86_64")] Avx2 "avx2" as_avx2,
    #[cfg(target_arch = "x86_64")] Avx512 "avx512" as_avx512,
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))] Neon "neon" as_neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))] WasmSimd128 "simd128" as_wasm_simd128,
}

impl InstructionSet {
    /// Plain integer code, which runs everywhere.
    pub const PORTABLE: Self = Self(Backend::Portable);

    /// The sets that this processor has, slowest first. Without the `std` feature, those that the
    /// build's target guarantees.
    pub fn available() -> Vec<Self> {
        Self::detect().collect()
    }

    /// The fastest of [`available`](Self::available).
    pub fn best() -> Self {
        Self::detect().last().unwrap_or(Self::PORTABLE)
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self::best()
    }
}

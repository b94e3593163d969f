//! Products of 64-bit numbers, in the way that suits the target.
//!
//! In WebAssembly each takes some twenty instructions. So what is made of several is not forced inline there, which
//! keeps a module smaller.

#[cfg(target_family = "wasm")]
pub(super) use super::halves::{Term, high_half, product};
#[cfg(not(target_family = "wasm"))]
pub(super) use native::{Term, high_half, product};

#[cfg(not(target_family = "wasm"))]
mod native {
    use crate::math::precise::{Real, Wide};

    /// A product, or a short sum of such, that will only be rounded to a [`Real`].
    pub(crate) type Term = Wide;

    impl Term {
        #[inline(always)]
        pub fn of(a: Real, b: Real) -> Self {
            a.times(b)
        }
    }

    #[inline(always)]
    pub const fn product(a: i64, b: i64) -> i128 {
        a as i128 * b as i128
    }

    #[inline(always)]
    pub fn high_half(a: u64, b: u64) -> u64 {
        ((u128::from(a) * u128::from(b)) >> 64) as u64
    }
}

//! Random numbers that roll back.

use core::ops::Range;

use serde::{Deserialize, Serialize};

use super::precise::{Real, Vector};
use super::{Fx, FxVec3};

/// A small random generator to keep in game state, so that it is saved and rolled back with it.
///
/// It is SplitMix64 (Steele, Lea and Flood), and its sequence for a seed will never change. It
/// is not for cryptography. Ranges are uniform to within their width over 2⁶⁴.
///
/// ```
/// use lockframe::prelude::*;
/// let mut rng = FxRng::new(7);
/// let mut saved = rng.clone();
/// assert_eq!(rng.range(fx!(-1)..fx!(1)), saved.range(fx!(-1)..fx!(1)));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FxRng {
    state: u64,
}

impl FxRng {
    /// A generator with the given seed. Every seed is good.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let rounds = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
        rounds
            .iter()
            .fold(self.state, |bits, &(shift, odd)| (bits ^ (bits >> shift)).wrapping_mul(odd))
    }

    /// A whole number from 0 up to, and without, `bound`. A bound of 0 gives 0.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// A number in the range. An empty range gives its start.
    pub fn range(&mut self, range: Range<Fx>) -> Fx {
        let (start, end) = (range.start.to_bits(), range.end.to_bits());
        Fx::from_bits(start.saturating_add_unsigned(self.below(end.max(start).abs_diff(start))))
    }

    /// `true` with the given probability.
    pub fn chance(&mut self, probability: Fx) -> bool {
        self.range(Fx::ZERO..Fx::ONE) < probability
    }

    /// A unit vector, uniform over all directions, each component within 1 ulp.
    pub fn direction(&mut self) -> FxVec3 {
        // Archimedes: height is uniform on a sphere, so pick a height and an angle around it.
        let height = Real::from_fx(self.range(-Fx::ONE..Fx::ONE));
        let (sin, cos) = Real::sin_cos_of_half_degrees(self.range(Fx::ZERO..crate::fx!(720)));
        let radius = (Real::ONE - height * height).sqrt();
        Vector::new(radius * cos, height, radius * sin).to_fx()
    }
}

//! The two bodies of each lane of a batch: gathering their speeds or travels, reading J·v from those,
//! and scattering new speeds.

use crate::math::lanes::{Isa, Product, Row, Row3, Twist, WIDTH};
use crate::math::narrow::{RATIO, SPEED};

/// The angular parts of one row's Jacobian, for the first and for the second side. The second counts
/// with the opposite sign.
pub type Arms = [Row3<RATIO>; 2];

/// The new speeds of a batch's bodies, on their way back.
#[derive(Default)]
pub struct NewSpeeds([[Row<SPEED>; WIDTH]; 2]);

impl NewSpeeds {
    #[inline(always)]
    pub fn deliver(&self, all: &mut [Row<SPEED>], sides: &[[u32; WIDTH]]) {
        for (speeds, bodies) in self.0.iter().zip(sides) {
            for lane in 0..WIDTH {
                all[bodies[lane] as usize] = speeds[lane];
            }
        }
    }
}

/// Speeds or travels. With one side, the second body is still and is left out.
pub struct BodyPairs<I: Isa, const F: u32, const SIDES: usize> {
    pub isa: I,
    pub sides: [Twist<I, F>; SIDES],
}

impl<I: Isa, const F: u32, const SIDES: usize> BodyPairs<I, F, SIDES> {
    #[inline(always)]
    pub fn gather(isa: I, all: &[Row<F>], bodies: &[[u32; WIDTH]; 2]) -> Self {
        let mut sides = [Twist::gather(isa, all, &bodies[0]); SIDES];
        if SIDES == 2 {
            sides[SIDES - 1] = Twist::gather(isa, all, &bodies[1]);
        }
        Self { isa, sides }
    }

    /// The linear part of J·v: how the first side moves along `direction`, relative to the second.
    #[inline(always)]
    pub fn along(&self, direction: &Row3<RATIO>) -> Product<I, RATIO, F> {
        let relative = if SIDES == 2 {
            self.sides[0].linear - self.sides[SIDES - 1].linear
        } else {
            self.sides[0].linear
        };
        direction.load(self.isa).dot(relative)
    }

    /// The angular part of J·v.
    #[inline(always)]
    pub fn about(&self, arms: &Arms) -> Product<I, RATIO, F> {
        let own = arms[0].load(self.isa).dot(self.sides[0].angular);
        if SIDES == 2 {
            own - arms[1].load(self.isa).dot(self.sides[SIDES - 1].angular)
        } else {
            own
        }
    }
}

impl<I: Isa, const SIDES: usize> BodyPairs<I, SPEED, SIDES> {
    #[inline(always)]
    pub fn scatter(&self, out: &mut NewSpeeds) {
        for side in 0..SIDES {
            self.sides[side].scatter(&mut out.0[side]);
        }
    }
}

//! Trigonometry. `cordic` is only accurate with 32 fraction bits and only terminates promptly on
//! small arguments, so every argument is reduced here first.

use fixed::types::I32F32;

use super::precise::{Real, real};
use super::{Fx, rounding};

/// Angles are reduced with this many fraction bits, so that the largest `Fx` stays accurate.
const ANGLE_BITS: u32 = 78;
/// π/2 with [`ANGLE_BITS`] fraction bits.
const QUARTER_TURN: i128 = (fixed::consts::FRAC_PI_2.to_bits() >> (127 - ANGLE_BITS)) as i128;

impl Real {
    /// The sine and cosine of `quarters` quarter turns plus `self` radians, for `|self|` ≤ π/2.
    fn sin_cos_past(self, quarters: i128) -> (Real, Real) {
        let (sin, cos) = if self == Real::ZERO {
            (Real::ZERO, Real::ONE)
        } else {
            let (sin, cos) = cordic::sin_cos(I32F32::from_bits(self.abs().to_bits()));
            (Real::from_bits(sin.to_bits()).times_sign_of(self), Real::from_bits(cos.to_bits()))
        };
        match quarters.rem_euclid(4) {
            0 => (sin, cos),
            1 => (cos, -sin),
            2 => (-sin, -cos),
            _ => (-cos, sin),
        }
    }

    /// The sine and cosine of half of an angle in radians.
    pub(super) fn sin_cos_of_half(radians: Fx) -> (Real, Real) {
        reduced_sin_cos(i128::from(radians.to_bits()) << (ANGLE_BITS - Fx::FRAC_NBITS - 1))
    }

    /// The sine and cosine of half of an angle in degrees, which reduce without error.
    pub(super) fn sin_cos_of_half_degrees(degrees: Fx) -> (Real, Real) {
        let half_turn = i128::from(crate::fx!(180).to_bits());
        let degrees = i128::from(degrees.to_bits());
        let rest = Real::ratio(degrees % half_turn, half_turn) * Real::FRAC_PI_2;
        rest.sin_cos_past(degrees / half_turn)
    }

    /// This angle, with the whole turns added that bring it nearest to another.
    #[inline]
    pub(crate) fn turned_towards(self, other: Real) -> Real {
        let (apart, turn) = (other - self, (Real::PI * 2).to_bits());
        if apart.abs() <= Real::PI {
            return self;
        }
        self + Real::from_bits(rounding::quotient(apart.to_bits().into(), turn.into()) * turn)
    }

    /// The angle from −π/2 to π/2 that has this sine and cosine, within 10⁻⁸. It is for hot loops:
    /// a Chebyshev fit of the arcsine up to √½, at a tenth of the cost of [`atan2`](Self::atan2).
    #[inline]
    pub(crate) fn angle_with(sin: Real, cos: Real) -> Real {
        const FIT: [Real; 8] = [
            real!(0.0946973496),
            real!(-0.079720716),
            real!(0.0637969764),
            real!(0.010435326),
            real!(0.0319902392),
            real!(0.044538814),
            real!(0.0750025216),
            real!(0.1666666568),
        ];
        let leg = sin.abs().min(cos);
        let square = leg * leg;
        // Where the leg is short, the higher terms round away.
        let terms = if square < real!(0.001) { &FIT[6..] } else { &FIT[..] };
        let angle = leg + leg * terms.iter().fold(Real::ZERO, |sum, &term| (sum + term) * square);
        (if leg == cos { Real::FRAC_PI_2 - angle } else { angle }).times_sign_of(sin)
    }

    /// The angle from −π to π of the point (`x`, `y`), as fast and as exact as [`angle_with`](Self::angle_with).
    pub(crate) fn angle_of(y: Real, x: Real) -> Real {
        let per_length = (x.times(x) + y.times(y)).inverse_sqrt();
        let angle = Self::angle_with(y.times(per_length).cap(), x.abs().times(per_length).cap());
        if x.is_negative() { Real::PI.times_sign_of(y) - angle } else { angle }
    }

    /// The angle of the point (`x`, `y`), in any common scale.
    pub(super) fn atan2(y: i64, x: i64) -> Real {
        let (rise, run) = (i128::from(y).abs(), i128::from(x).abs());
        let slope = Real::ratio(rise.min(run), rise.max(run));
        let mut angle = Real::ZERO;
        if slope != Real::ZERO {
            angle = Real::from_bits(cordic::atan(I32F32::from_bits(slope.to_bits())).to_bits());
        }
        if rise > run {
            angle = Real::FRAC_PI_2 - angle;
        }
        if x < 0 {
            angle = Real::PI - angle;
        }
        if y < 0 { -angle } else { angle }
    }
}

fn reduced_sin_cos(angle: i128) -> (Real, Real) {
    let quarters = i128::from(rounding::quotient(angle, QUARTER_TURN));
    let rest = rounding::shift(angle - quarters * QUARTER_TURN, ANGLE_BITS - Real::FRACTION_BITS);
    Real::from_bits(rest as i64).sin_cos_past(quarters)
}

fn precise_sin_cos(radians: Fx) -> (Real, Real) {
    reduced_sin_cos(i128::from(radians.to_bits()) << (ANGLE_BITS - Fx::FRAC_NBITS))
}

/// The sine and cosine of any angle, each within 1 ulp.
pub fn sin_cos(radians: Fx) -> (Fx, Fx) {
    let (sin, cos) = precise_sin_cos(radians);
    (sin.to_fx(), cos.to_fx())
}

/// The sine of any angle, within 1 ulp.
pub fn sin(radians: Fx) -> Fx {
    sin_cos(radians).0
}

/// The cosine of any angle, within 1 ulp.
pub fn cos(radians: Fx) -> Fx {
    sin_cos(radians).1
}

/// The tangent of any angle, within 1 + tan²/1000 ulp.
pub fn tan(radians: Fx) -> Fx {
    let (sin, cos) = precise_sin_cos(radians);
    (sin / cos).to_fx()
}

/// The angle of the point (`x`, `y`), from −π to π, within 1 ulp. The origin gives 0.
pub fn atan2(y: Fx, x: Fx) -> Fx {
    Real::atan2(y.to_bits(), x.to_bits()).to_fx()
}

/// The arctangent, within 1 ulp.
pub fn atan(slope: Fx) -> Fx {
    atan2(slope, Fx::ONE)
}

/// One leg of a right triangle with hypotenuse 1, clamped to ±1, and the other leg.
fn legs(leg: Fx) -> (i64, i64) {
    let leg = Real::from_fx(leg.clamp(-Fx::ONE, Fx::ONE));
    (leg.to_bits(), (Real::ONE - leg * leg).sqrt().to_bits())
}

/// The arcsine, within 1 ulp. The argument is clamped to ±1.
pub fn asin(sine: Fx) -> Fx {
    let (y, x) = legs(sine);
    Real::atan2(y, x).to_fx()
}

/// The arccosine, within 1 ulp. The argument is clamped to ±1.
pub fn acos(cosine: Fx) -> Fx {
    let (x, y) = legs(cosine);
    Real::atan2(y, x).to_fx()
}

/// π and 180, in a common scale that leaves room for a product with any `Fx`.
const HALF_TURN: (i128, i128) = (QUARTER_TURN >> (ANGLE_BITS - 56), 180 << 55);

/// Degrees to radians, within 1 ulp up to 10¹² degrees.
pub const fn to_radians(degrees: Fx) -> Fx {
    Fx::from_bits(rounding::quotient(degrees.to_bits() as i128 * HALF_TURN.0, HALF_TURN.1))
}

/// Radians to degrees, within 1 ulp up to 10¹⁰ radians.
pub const fn to_degrees(radians: Fx) -> Fx {
    Fx::from_bits(rounding::quotient(radians.to_bits() as i128 * HALF_TURN.1, HALF_TURN.0))
}

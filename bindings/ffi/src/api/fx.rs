//! Arithmetic. None of it fails, and all of it gives the same bits everywhere.

use lockframe::math;

use crate::{Fx, Result};

/// The nearest number to a float, for what is authored or loaded. One that is not finite, or beyond ±1.4e14, is an error.
pub fn from_double(value: f64) -> Result<Fx> {
    Ok(math::from_f64(value)?)
}

/// The nearest float, for showing.
pub fn to_double(value: Fx) -> f64 {
    value.to_num()
}

/// The sum, which saturates.
pub fn add(a: Fx, b: Fx) -> Fx {
    a.saturating_add(b)
}

/// The difference, which saturates.
pub fn sub(a: Fx, b: Fx) -> Fx {
    a.saturating_sub(b)
}

/// The opposite.
pub fn neg(value: Fx) -> Fx {
    value.saturating_neg()
}

/// The product. It rounds to nearest, with ties away from zero, and saturates.
pub fn mul(a: Fx, b: Fx) -> Fx {
    math::mul(a, b)
}

/// The quotient, rounded as the product is. Dividing by zero saturates, and 0 / 0 is 0.
pub fn div(a: Fx, b: Fx) -> Fx {
    math::div(a, b)
}

/// The magnitude.
pub fn abs(value: Fx) -> Fx {
    value.saturating_abs()
}

/// The greatest whole number that is not above a value.
pub fn floor(value: Fx) -> Fx {
    value.floor()
}

/// The nearest value from `min` to `max`.
pub fn clamp(value: Fx, min: Fx, max: Fx) -> Fx {
    value.max(min).min(max)
}

/// The value a fraction of the way from one to another.
pub fn lerp(from: Fx, to: Fx, fraction: Fx) -> Fx {
    math::lerp(from, to, fraction)
}

/// The value at most `max_step` from `from` that is nearest to `to`.
pub fn move_towards(from: Fx, to: Fx, max_step: Fx) -> Fx {
    math::move_towards(from, to, max_step)
}

/// The square root. A negative value gives 0.
pub fn sqrt(value: Fx) -> Fx {
    math::sqrt(value)
}

/// A power.
pub fn pow(value: Fx, exponent: Fx) -> Fx {
    math::pow(value, exponent)
}

/// The exponential.
pub fn exp(value: Fx) -> Fx {
    math::exp(value)
}

/// The natural logarithm.
pub fn ln(value: Fx) -> Fx {
    math::ln(value)
}

/// The sine.
pub fn sin(radians: Fx) -> Fx {
    math::sin(radians)
}

/// The cosine.
pub fn cos(radians: Fx) -> Fx {
    math::cos(radians)
}

/// The tangent.
pub fn tan(radians: Fx) -> Fx {
    math::tan(radians)
}

/// The arc sine, in radians.
pub fn asin(value: Fx) -> Fx {
    math::asin(value)
}

/// The arc cosine, in radians.
pub fn acos(value: Fx) -> Fx {
    math::acos(value)
}

/// The angle of a point from the X axis, from −π to π.
pub fn atan2(y: Fx, x: Fx) -> Fx {
    math::atan2(y, x)
}

/// An angle in radians.
pub fn to_radians(degrees: Fx) -> Fx {
    math::to_radians(degrees)
}

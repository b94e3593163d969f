//! Correctly rounded arithmetic on [`Fx`].

use super::{Fx, rounding};

/// A sum of products of [`Fx`], rounded once. Exact unless the result saturates.
pub(super) fn sum_of_products<const N: usize>(added: [(Fx, Fx); N]) -> Fx {
    let sum = added.iter().fold(0i128, |sum, &(a, b)| sum.saturating_add(product(a, b)));
    from_product(sum.clamp(-1 << 100, 1 << 100))
}

const fn product(a: Fx, b: Fx) -> i128 {
    a.to_bits() as i128 * b.to_bits() as i128
}

const fn from_product(product: i128) -> Fx {
    Fx::from_bits(rounding::saturate(rounding::shift(product, Fx::FRAC_NBITS)))
}

/// `a × b`, within ½ ulp.
///
/// ```
/// use lockframe::{fx, math::mul};
/// assert_eq!(mul(fx!(-0.3), fx!(0.7)), -mul(fx!(0.3), fx!(0.7)));
/// ```
pub const fn mul(a: Fx, b: Fx) -> Fx {
    from_product(product(a, b))
}

/// `a / b`, within ½ ulp. Dividing by zero saturates, and 0 / 0 is 0.
pub const fn div(a: Fx, b: Fx) -> Fx {
    mul_div(a, Fx::ONE, b)
}

/// `a × b / c` with one rounding, so within ½ ulp. A zero `c` is treated as in [`div`].
pub const fn mul_div(a: Fx, b: Fx, c: Fx) -> Fx {
    Fx::from_bits(rounding::quotient(product(a, b), c.to_bits() as i128))
}

/// `√value`, within ½ ulp. A negative value gives 0.
pub const fn sqrt(value: Fx) -> Fx {
    if value.is_negative() {
        return Fx::ZERO;
    }
    Fx::from_bits(rounding::root(product(value, Fx::ONE) as u128))
}

/// The value a fraction `t` of the way from `from` to `to`, within ½ ulp. `t` is not clamped.
pub fn lerp(from: Fx, to: Fx, t: Fx) -> Fx {
    sum_of_products([(from, Fx::ONE.saturating_sub(t)), (to, t)])
}

/// The value at most `max_step` from `from` that is nearest to `to`. Exact. A negative step counts as 0.
pub fn move_towards(from: Fx, to: Fx, max_step: Fx) -> Fx {
    let step = max_step.max(Fx::ZERO);
    to.clamp(from.saturating_sub(step), from.saturating_add(step))
}

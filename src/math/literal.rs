//! Decimal literals that are converted while compiling.

use super::Fx;

/// An [`Fx`](crate::math::Fx) constant: the nearest to a decimal literal.
///
/// ```
/// use lockframe::prelude::*;
/// const GRAVITY: Fx = fx!(-9.81);
/// assert_eq!(fx!(1e-3).to_bits(), 66);
/// ```
///
/// A literal that would round to zero does not compile:
///
/// ```compile_fail
/// let epsilon = lockframe::fx!(0.000001);
/// ```
#[macro_export]
macro_rules! fx {
    ($value:literal) => {
        const { $crate::math::parse_literal(stringify!($value)) }
    };
}

/// An [`FxVec3`](crate::math::FxVec3) constant, from three literals as [`fx!`] reads them.
#[macro_export]
macro_rules! fx3 {
    ($x:literal, $y:literal, $z:literal $(,)?) => {
        $crate::math::FxVec3::new($crate::fx!($x), $crate::fx!($y), $crate::fx!($z))
    };
}

/// The body of [`fx!`]. Its panics are compile errors there.
pub const fn parse_literal(text: &str) -> Fx {
    let value = Fx::lit(text);
    let mut rest = text.as_bytes();
    while let [digit, tail @ ..] = rest
        && !matches!(digit, b'e' | b'E')
    {
        let is_lost = value.is_zero() && matches!(digit, b'1'..=b'9');
        assert!(!is_lost, "this literal rounds to zero: the smallest Fx is 0.000015");
        rest = tail;
    }
    value
}

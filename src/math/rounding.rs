//! The engine's one rounding rule: to nearest, ties away from zero.

/// `value / 2^shift`, for `shift` of at least 1.
#[inline(always)]
pub(super) const fn shift(value: i128, shift: u32) -> i128 {
    if shift <= 64 {
        // An offset of one word saves a carry.
        return (value + (1u64 << (shift - 1)).wrapping_add((value >> 127) as u64) as i128)
            >> shift;
    }
    (value + ((1 << (shift - 1)) - (value < 0) as i128)) >> shift
}

/// [`shift`] in 64 bits.
#[inline(always)]
pub(super) const fn shift_i64(value: i64, shift: u32) -> i64 {
    (value + ((1 << (shift - 1)) - (value < 0) as i64)) >> shift
}

/// `numerator / denominator`, saturated. Dividing by zero saturates, and 0 / 0 is 0.
#[inline]
pub(super) const fn quotient(numerator: i128, denominator: i128) -> i64 {
    if denominator == 0 {
        return numerator.signum() as i64 * i64::MAX;
    }
    let divisor = denominator.unsigned_abs();
    let size = (numerator.unsigned_abs() + divisor / 2) / divisor;
    let size = if size > i64::MAX as u128 { i64::MAX } else { size as i64 };
    if (numerator < 0) == (denominator < 0) { size } else { -size }
}

/// Clamps to ±`i64::MAX`, so that the result can always be negated.
#[inline]
pub(super) const fn saturate(value: i128) -> i64 {
    if value > i64::MAX as i128 {
        i64::MAX
    } else if value < -i64::MAX as i128 {
        -i64::MAX
    } else {
        value as i64
    }
}

/// `√value`, saturated.
pub(super) const fn root(value: u128) -> i64 {
    let floor = value.isqrt();
    saturate((floor + (value - floor * floor > floor) as u128) as i128)
}

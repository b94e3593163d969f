//! What a joint needs to know of its bodies.

use crate::frame::{Frame, Limiter, LocalFrame};
use crate::math::precise::{Real, Vector, real};
use crate::step::bodies::StepBody;

/// A joint that is drawn out farther than this, in metres, acts as if it were this long. So the
/// square of a lever stays within range.
pub const MAX_SPAN: Real = real!(60000);

/// A joint's anchor in its body's axes, from the centre of mass.
#[inline]
pub fn anchor_of(frame: &Frame, body: &StepBody, local_frame: &LocalFrame) -> Vector {
    let anchor = match frame.state.scales.get(body.slot()) {
        Some(scale) => local_frame.anchor * Real::from_fx(scale.0),
        None => local_frame.anchor,
    };
    Limiter::default().clamp(anchor - frame.collider_at(body.collider).mass.center, MAX_SPAN)
}

/// The reduced mass of two bodies, and each one's share of a change of speed. A mass of zero does
/// not yield. The shares add up to exactly 1.
#[inline]
pub fn reduced_mass_and_shares([a, b]: [Real; 2]) -> (Real, [Real; 2]) {
    let is_first_light = !b.is_positive() || (a.is_positive() && a <= b);
    let (light, heavy) = if is_first_light { (a, b) } else { (b, a) };
    let light_share = if heavy.is_positive() { heavy / (heavy + light) } else { Real::ONE };
    let heavy_share = Real::ONE - light_share;
    let shares =
        if is_first_light { [light_share, heavy_share] } else { [heavy_share, light_share] };
    (light * light_share, shares)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lighter_body_takes_the_greater_share() {
        let shares = |a: i32, b: i32| reduced_mass_and_shares([a, b].map(Real::from_int));
        assert_eq!(shares(2, 6), (real!(1.5), [real!(0.75), real!(0.25)]));
        assert_eq!(shares(6, 2), (real!(1.5), [real!(0.25), real!(0.75)]));
        assert_eq!(shares(0, 5), (real!(5), [Real::ZERO, Real::ONE]));
        assert_eq!(shares(5, 0), (real!(5), [Real::ONE, Real::ZERO]));
    }
}

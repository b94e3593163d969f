//! What a joint needs to know of its bodies.

use crate::frame::{Frame, Limiter, LocalFrame};
use crate::math::precise::{Real, Vector, Wide, real};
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

/// The square of a dynamic body's greatest radius of gyration about an anchor at `lever`. The lesser of
/// a joint's two is its *size*.
#[inline]
pub fn gyration_about(frame: &Frame, body: &StepBody, lever: Vector) -> Wide {
    let widest = frame.collider_at(body.collider).mass.radii.max_element();
    lever.length_squared() + widest.times(widest)
}

/// The reduced mass of two bodies, and the second's share of a change of speed. A mass of zero does not yield.
#[inline]
pub fn reduced_mass([a, b]: [Real; 2]) -> (Real, Real) {
    let is_first_light = !b.is_positive() || (a.is_positive() && a <= b);
    let (light, heavy) = if is_first_light { (a, b) } else { (b, a) };
    let light_share = if heavy.is_positive() { heavy / (heavy + light) } else { Real::ONE };
    (light * light_share, if is_first_light { Real::ONE - light_share } else { light_share })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lighter_body_takes_the_greater_share() {
        let of = |a: i32, b: i32| reduced_mass([a, b].map(Real::from_int));
        assert_eq!([of(2, 6), of(6, 2)], [(real!(1.5), real!(0.25)), (real!(1.5), real!(0.75))]);
        assert_eq!([of(0, 5), of(5, 0)], [(real!(5), Real::ONE), (real!(5), Real::ZERO)]);
    }
}

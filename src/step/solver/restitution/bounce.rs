//! The law of a bounce, within a sub-step.

use crate::math::narrow::Narrow;
use crate::math::precise::{Real, real};
use crate::step::solver::speed::Speed;

/// Whether a point bounces in this sub-step. It approaches at `approach`, gravity and forces add `pull`
/// to that, and `closing` is its separation over the sub-step's time. What the pull of one sub-step could
/// have set going is resting, whatever the `threshold`.
#[inline(always)]
pub fn strikes<S: Speed>(approach: S, pull: S, closing: S, threshold: S) -> S::Mask {
    let pull = pull.at_least(pull.constant(Narrow::ZERO));
    (approach + pull).exceeds(closing.at_least(threshold).at_least(pull + pull))
}

/// The part of the sub-step after which a point that approaches touches.
#[inline]
pub fn time_of_impact(approach: Real, closing: Real) -> Real {
    debug_assert!(approach.is_positive());
    (closing / approach).clamp(Real::ZERO, Real::ONE)
}

/// The bias of a point, which must keep J·v + bias ≥ 0. One that has just bounced keeps parting at its
/// `rebound` speed, also if what it struck is stopped by its support.
#[inline(always)]
pub fn keep_rebound<S: Speed>(bias: S, rebound: S, pull: S) -> S {
    let allowed = pull.at_least(pull.constant(Narrow::ZERO)) + -rebound;
    S::select(rebound.is_above_zero(), bias.at_most(allowed), bias)
}

/// One bounce.
#[derive(Clone, Copy)]
pub struct Bounce {
    restitution: Real,
    /// What gravity and forces add to the approach before the impact.
    lag: Real,
}

impl Bounce {
    /// `pull` is what gravity and forces add to the approach in a sub-step. A stored velocity lags
    /// half a sub-step behind the path that it makes, so they act for that and until the impact.
    #[inline]
    pub fn new(restitution: Real, pull: Real, time_of_impact: Real) -> Self {
        Self { restitution, lag: pull * (time_of_impact + real!(0.5)) }
    }

    /// The true speed of the impact, from a stored one.
    #[inline]
    pub fn impact_speed(&self, approach: Real) -> Real {
        approach + self.lag
    }

    /// The stored speed at which the point must part. To leave at e times the impact speed, it pays
    /// the lag back.
    #[inline]
    pub fn rebound_speed(&self, approach: Real) -> Real {
        self.impact_speed(approach) * self.restitution + self.lag
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_strikes_if_it_is_fast_and_arrives() {
        let strikes = |approach, closing| strikes(approach, Real::ZERO, closing, real!(0.499));
        assert!(strikes(real!(0.5), real!(0.2)) && strikes(real!(3), real!(-1)));
        assert!(!strikes(real!(0.4), real!(0.2)) && !strikes(real!(3), real!(3.1)));
    }

    #[test]
    fn a_resting_point_does_not_strike_at_any_threshold() {
        assert!(!strikes(real!(0.03), real!(0.04), Real::ZERO, Real::ZERO));
        assert!(strikes(real!(0.05), real!(0.04), Real::ZERO, Real::ZERO));
    }

    #[test]
    fn a_bounce_keeps_its_part_of_the_true_speed() {
        let time = time_of_impact(real!(4), real!(1));
        assert_eq!(Bounce::new(real!(0.5), Real::ZERO, time).rebound_speed(real!(4)), real!(2));
        // It strikes at 4 + ¾, leaves at half of that, and is stored as of ¾ of a sub-step earlier.
        assert_eq!(Bounce::new(real!(0.5), Real::ONE, time).rebound_speed(real!(4)), real!(3.125));
    }
}

//! The law of a bounce, within a sub-step.

use super::speed::Speed;
use crate::math::precise::{Real, real};
use crate::step::tuning::BOUNCE_THRESHOLD;

/// Whether a point bounces in this sub-step. `approach` is its speed with what gravity adds, and
/// `closing` its separation over the sub-step's time.
#[inline(always)]
pub fn strikes<S: Speed>(approach: S, closing: S) -> S::Mask {
    approach.exceeds(closing.at_least(closing.constant(BOUNCE_THRESHOLD)))
}

/// The part of the sub-step after which a point that approaches touches.
#[inline]
pub fn time_of_impact(approach: Real, closing: Real) -> Real {
    debug_assert!(approach.is_positive());
    (closing / approach).clamp(Real::ZERO, Real::ONE)
}

/// One impact.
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
        assert!(strikes(real!(0.5), real!(0.2)) && strikes(real!(3), real!(-1)));
        assert!(!strikes(real!(0.4), real!(0.2)) && !strikes(real!(3), real!(3.1)));
    }

    #[test]
    fn a_bounce_keeps_its_part_of_the_true_speed() {
        let time = time_of_impact(real!(4), real!(1));
        assert_eq!(Bounce::new(real!(0.5), Real::ZERO, time).rebound_speed(real!(4)), real!(2));
        // It strikes at 4 + ¾, leaves at half of that, and is stored as of ¾ of a sub-step earlier.
        assert_eq!(Bounce::new(real!(0.5), Real::ONE, time).rebound_speed(real!(4)), real!(3.125));
    }
}

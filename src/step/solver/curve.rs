//! What curved surfaces add to a point's normal velocity: Ċ = J·v + C̈·(t − t₀), where the Jacobian J was
//! taken at the time t₀.

use crate::frame::ManifoldPoint;
use crate::math::precise::Real;
use crate::step::clock::Clock;

#[derive(Clone, Copy, Default)]
pub struct Curve {
    /// What is added at the middle of this sub-step, in m/s.
    pub speed: Real,
    /// How much more is added in each next one.
    pub gain: Real,
}

impl Curve {
    /// The curve of a point in the first sub-step. `precession` adds to its own curving.
    #[inline]
    pub fn of(point: &ManifoldPoint, precession: Real, clock: &Clock) -> Self {
        if !point.is_curving() {
            return Self::default();
        }
        // t₀ is the mean start of the settings' sub-steps, however many the island takes.
        let gain = (point.curving.get() + precession) / clock.per_sub_step;
        let half_steps_to_middle = clock.sub_steps - (1 << clock.refinement) - 1;
        Self { speed: -(gain * half_steps_to_middle).half(), gain }
    }
}

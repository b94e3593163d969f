//! The laws of springs, motors and friction.

use crate::frame::Spring;
use crate::geometry::SpinFrame;
use crate::math::Fx;
use crate::math::narrow::Narrow;
use crate::math::precise::{Real, Vector, real};
use crate::step::clock::Clock;
use crate::step::solver::speed::Speed;
use crate::step::tuning::{
    JOINT_BIAS_RATE, LIMB_FRICTION, MIN_DRIVING_SPEED, MIN_SPRING_IMPLICITNESS,
    SPRING_IMPLICITNESS_RATE,
};

/// Bounds that keep a spring's numbers within range: of a stiffness over the mass, of k·h²/m and c·h/m,
/// and of the response of a body that hardly resists a turn.
const MAX_PER_MASS: Real = real!(2000000000);
const MAX_RATIO: Real = real!(1000000);
const MIN_RATIO: Real = real!(0.0000001);
const MAX_PIVOT_RESPONSE: Real = real!(100000000);

/// A spring whose force is taken at a part θ of the sub-step: λ = −stiffness·C/h − resistance·J·v.
#[derive(Clone, Copy)]
pub struct SpringRow {
    /// k·h²/m.
    pub stiffness: Real,
    /// c·h/m + θ·k·h²/m.
    pub resistance: Real,
}

impl SpringRow {
    /// `mass` and `length` are the row's units, `rate` is 1/h, and `response` is J·M⁻¹·Jᵀ.
    /// `tuned_response` gives the response to which a frequency refers.
    pub fn new(
        spring: &Spring,
        [mass, length]: [Real; 2],
        rate: i32,
        response: Real,
        tuned_response: impl FnOnce() -> Real,
    ) -> Self {
        let ratios = if spring.is_tuned {
            let angle = Real::from_fx(spring.stiffness) * Real::PI * 2 / rate;
            let response = tuned_response();
            [
                angle.times(angle) / response,
                angle.times(Real::from_fx(spring.damping) * 2) / response,
            ]
        } else {
            let per_mass =
                |amount: Fx| (mass.divide_fx(amount) / length / length).min(MAX_PER_MASS);
            [per_mass(spring.stiffness) / rate / rate, per_mass(spring.damping) / rate]
        };
        let [stiffness, damping] = ratios.map(|ratio| ratio.min(MAX_RATIO));
        let theta = stiffness.times(response * SPRING_IMPLICITNESS_RATE).cap();
        let theta = theta.clamp(MIN_SPRING_IMPLICITNESS, Real::ONE);
        Self { stiffness, resistance: (damping + stiffness * theta).max(MIN_RATIO) }
    }
}

/// One body's response to an angular row, were it to turn about the anchor: length² / (r² + d²), with r
/// its radius of gyration about the axis and d the distance of its centre from that.
pub fn pivot_response(spin: &SpinFrame, lever: Vector, axis: Vector, length: Real) -> Real {
    let moment = spin.speed_of(axis).length_squared() + lever.cross(axis).length_squared();
    if moment.is_positive() {
        length.times(length).over(moment).min(MAX_PIVOT_RESPONSE)
    } else {
        Real::ZERO
    }
}

/// The speed that a servo asks for. `to_target` would take it there within a sub-step.
#[inline(always)]
pub fn servo_speed<S: Speed>(to_target: S, top_speed: S) -> S {
    to_target.scaled(Narrow::new(JOINT_BIAS_RATE)).at_most(top_speed).at_least(-top_speed)
}

/// A motor stops at a limit, and does not fight that with all its force. `range` holds the speeds that
/// the limits allow.
#[inline(always)]
pub fn motor_speed<S: Speed>(wanted: S, [least, most]: [S; 2]) -> S {
    wanted.at_most(most).at_least(least)
}

/// Whether a motor that asks for `speed` moves its bodies, however slowly. A servo has a `top_speed`, and
/// below that it only holds them.
#[inline]
pub fn is_driving(speed: Real, top_speed: Option<Real>, is_stalled: bool) -> bool {
    !is_stalled && speed.abs() > MIN_DRIVING_SPEED && top_speed.is_none_or(|top| speed.abs() >= top)
}

/// The strength of the friction in a limp joint of this size. Neither a joint nor a rolling contact loses
/// energy, so without it a ragdoll's head would roll round its neck for ever.
#[inline]
pub fn default_friction(clock: &Clock, size: Real) -> Real {
    (clock.gravity_gain.length_bound() * clock.tick_rate * LIMB_FRICTION).times(size).cap()
}

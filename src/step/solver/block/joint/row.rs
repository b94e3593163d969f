//! Turns a joint's row into the compliance, the bounds and the bias of a solver's row.

use crate::frame::{Motor, Spring};
use crate::math::Fx;
use crate::math::precise::{Real, real};
use crate::step::solver::block::constraint::{MAX_IMPULSE, Row};
use crate::step::solver::block::timing::Timing;
use crate::step::solver::joint_rows::{JointRow, Limits, RowKind};
use crate::step::tuning::{
    DIRECT_JOINT_COMPLIANCE, JOINT_BIAS_RATE, JOINT_CORRECTION_RATE, JOINT_CORRECTION_SPEED,
    MAX_JOINT_CORRECTION_SPEED, MIN_DRIVING_SPEED, MIN_ROD_DAMPING, MIN_SPRING_IMPLICITNESS,
    SPRING_IMPLICITNESS_RATE,
};

/// Bounds that keep a row's numbers within range: of an error in metres, of a force or a stiffness
/// over the mass, and of k·h²/m and c·h/m.
const MAX_ERROR: Real = real!(10000);
const MAX_PER_MASS: Real = real!(2000000000);
const MAX_SPRING_RATIO: Real = real!(1000000);
const MIN_SPRING_RATIO: Real = real!(0.0000001);

/// The units of one row.
#[derive(Clone, Copy)]
pub struct Units<'a> {
    pub timing: &'a Timing,
    /// What the coordinate is multiplied by.
    pub length: Real,
}

impl Units<'_> {
    /// The row's speed that covers a difference of its coordinate in one sub-step.
    #[inline(always)]
    fn speed_over(self, difference: Real) -> Real {
        difference.times(self.length).cap().clamp(-MAX_ERROR, MAX_ERROR) * self.timing.rate
    }

    /// The speed at which to undo an error. It may exceed the usual limit by `allowance`.
    #[inline(always)]
    fn correction(self, error: Real, allowance: Real) -> Real {
        let whole = self.speed_over(error);
        let wanted = whole * JOINT_BIAS_RATE;
        if wanted.abs() <= JOINT_CORRECTION_SPEED {
            return wanted;
        }
        let by_size =
            JOINT_CORRECTION_SPEED + whole.abs() * self.timing.time * JOINT_CORRECTION_RATE;
        let max = by_size.min(MAX_JOINT_CORRECTION_SPEED) + allowance;
        wanted.clamp(-max, max)
    }

    /// The speed towards a limit that is allowed. Open room may be used up within the sub-step, and an
    /// excess is undone gently.
    #[inline(always)]
    fn allowed_speed(self, room: Real, allowance: Real) -> Real {
        let closing = self.speed_over(room);
        if closing.is_positive() { closing } else { self.correction(room, allowance) }
    }

    /// k·h²/m and c·h/m of a spring. `pivot_response` gives the response of the two bodies as they
    /// turn about the anchor, which is what a frequency refers to.
    fn spring_ratios(
        self,
        spring: &Spring,
        mass: Real,
        pivot_response: impl FnOnce() -> Real,
    ) -> [Real; 2] {
        let rate = self.timing.rate;
        let ratios = if spring.is_tuned {
            let angle = Real::from_fx(spring.stiffness) * Real::PI * 2 / rate;
            let response = pivot_response();
            [
                angle.times(angle) / response,
                angle.times(Real::from_fx(spring.damping) * 2) / response,
            ]
        } else {
            let per_mass =
                |amount: Fx| (mass.divide_fx(amount) / self.length / self.length).min(MAX_PER_MASS);
            [per_mass(spring.stiffness) / rate / rate, per_mass(spring.damping) / rate]
        };
        ratios.map(|ratio| ratio.min(MAX_SPRING_RATIO))
    }
}

impl JointRow {
    /// Puts a spring or a motor into the row's units. `response` is the row's own.
    pub(super) fn take_mass(
        &mut self,
        units: Units<'_>,
        mass: Real,
        response: Real,
        pivot_response: impl FnOnce() -> Real,
    ) {
        match &mut self.kind {
            RowKind::Lock(_) | RowKind::Limits(_) | RowKind::RodDamping(_) => {}
            RowKind::Motor { motor, max_impulse, .. } => {
                let per_mass = (mass.divide_fx(motor.max_force) / units.length).min(MAX_PER_MASS);
                *max_impulse = (per_mass / units.timing.rate).min(MAX_IMPULSE);
            }
            RowKind::Spring { spring, bias_rate, compliance, .. } => {
                // With the force taken at a part θ of the sub-step, λ = −k·(C/h + θ·J·v) − c·J·v in these
                // ratios. That is J·v + k/(c + θ·k)·C/h + λ/(c + θ·k) = 0.
                let [stiffness, damping] = units.spring_ratios(spring, mass, pivot_response);
                let theta = stiffness.times(response * SPRING_IMPLICITNESS_RATE).cap();
                let theta = theta.clamp(MIN_SPRING_IMPLICITNESS, Real::ONE);
                let resistance = (damping + stiffness * theta).max(MIN_SPRING_RATIO);
                *bias_rate = stiffness / resistance;
                *compliance = Real::ONE / resistance;
            }
        }
    }

    /// `mass_fraction` is the constraint's in a direct system, and else zero. There a row yields more the
    /// greater its error, as in Levenberg's method, or joints that contradict each other would throw
    /// their bodies sideways.
    #[inline(always)]
    pub(super) fn compliance(&self, units: Units<'_>, mass_fraction: Real) -> Real {
        let of_error = |error: Real| {
            let error = error.abs().times(units.length).cap().min(Real::ONE);
            mass_fraction * (DIRECT_JOINT_COMPLIANCE + error * error)
        };
        match self.kind {
            RowKind::Spring { compliance, .. } => compliance,
            RowKind::RodDamping(damping) => Real::ONE / damping.max(MIN_ROD_DAMPING),
            RowKind::Lock(target) if mass_fraction.is_positive() => of_error(self.value - target),
            RowKind::Limits(limits) if mass_fraction.is_positive() => {
                of_error(self.room(limits).1.min(Real::ZERO))
            }
            RowKind::Lock(_) | RowKind::Limits(_) | RowKind::Motor { .. } => Real::ZERO,
        }
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> [Real; 2] {
        match self.kind {
            _ if !self.can_act => [Real::ZERO; 2],
            RowKind::RodDamping(damping) if damping < MIN_ROD_DAMPING => [Real::ZERO; 2],
            RowKind::Lock(_) | RowKind::Spring { .. } | RowKind::RodDamping(_) => {
                [-MAX_IMPULSE, MAX_IMPULSE]
            }
            RowKind::Limits(limits) if self.room(limits).0 < 0 => [Real::ZERO, MAX_IMPULSE],
            RowKind::Limits(_) => [-MAX_IMPULSE, Real::ZERO],
            RowKind::Motor { max_impulse, .. } => [-max_impulse, max_impulse],
        }
    }

    /// Aims the row at where the coordinate must be after this sub-step.
    #[inline(always)]
    pub(super) fn aim_push(&self, row: &mut Row, units: Units<'_>, allowance: Real) {
        (row.bias, row.holds) = match self.kind {
            RowKind::Lock(target) => (units.correction(self.value - target, allowance), true),
            RowKind::Limits(limits) => {
                let (side, room) = self.room(limits);
                (units.allowed_speed(room, allowance) * -side, !room.is_positive())
            }
            RowKind::RodDamping(_) => (Real::ZERO, false),
            RowKind::Spring { target, bias_rate, .. } => {
                (units.speed_over(self.value - target).times(bias_rate).cap(), false)
            }
            RowKind::Motor { motor, limits, .. } => {
                let (speed, holds) = self.motor_speed(&motor, limits, units, allowance);
                (-speed, holds)
            }
        };
        row.is_springy = !matches!(self.kind, RowKind::Motor { .. });
    }

    /// The speed that a motor asks for, and whether it is a servo so near its target that it holds a
    /// position. It is then stable only if it is as soft as a lock.
    #[inline(always)]
    fn motor_speed(
        &self,
        motor: &Motor,
        [min, max]: Limits,
        units: Units<'_>,
        allowance: Real,
    ) -> (Real, bool) {
        let mut speed = Real::from_fx(motor.velocity).times(units.length).cap();
        let mut holds = false;
        if let Some(target) = motor.target {
            let wanted = units.speed_over(Real::from_fx(target) - self.value) * JOINT_BIAS_RATE;
            speed = wanted.clamp(-speed, speed);
            holds = speed == wanted;
        }
        // A motor stops at a limit, and does not fight that with all its force.
        if let Some(max) = max {
            speed = speed.min(units.allowed_speed(max - self.value, allowance));
        }
        if let Some(min) = min {
            speed = speed.max(-units.allowed_speed(self.value - min, allowance));
        }
        (speed, holds)
    }

    /// Aims the row at the speed that it must have at the end of the sub-step. Springs and motors go on
    /// as they began it.
    #[inline(always)]
    pub(super) fn aim_relax(&self, row: &mut Row, units: Units<'_>) {
        row.bias = match self.kind {
            RowKind::Limits(limits) if row.impulse == Real::ZERO => {
                let (side, room) = self.room(limits);
                units.speed_over(room.max(Real::ZERO)) * -side
            }
            RowKind::Lock(_) | RowKind::Limits(_) => Real::ZERO,
            RowKind::Spring { .. } | RowKind::Motor { .. } | RowKind::RodDamping(_) => return,
        };
        row.is_springy = false;
        row.is_soft = false;
    }

    /// Whether this is a motor that moves, however slowly.
    pub(super) fn is_driving(&self, row: &Row, units: Units<'_>) -> bool {
        let RowKind::Motor { motor, .. } = &self.kind else { return false };
        let full_speed = Real::from_fx(motor.velocity).times(units.length).cap();
        let is_on_its_way = motor.target.is_none() || row.bias.abs() >= full_speed;
        is_on_its_way && row.is_free && row.bias.abs() > MIN_DRIVING_SPEED
    }
}

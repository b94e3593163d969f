//! Turns a joint's row into the compliance, the bounds and the bias of a solver's row.

use crate::frame::Motor;
use crate::math::precise::{Real, Vector, real};
use crate::step::solver::block::constraint::{MAX_IMPULSE, Row};
use crate::step::solver::block::timing::Timing;
use crate::step::solver::joint_rows::{
    JointRow, Limits, RowKind, SpringRow, is_driving, motor_speed, servo_speed,
};
use crate::step::tuning::{
    DIRECT_JOINT_COMPLIANCE, JOINT_BIAS_RATE, JOINT_CORRECTION_RATE, JOINT_CORRECTION_SPEED,
    MAX_JOINT_CORRECTION_SPEED, MIN_ROD_DAMPING,
};

/// Keeps a row's error within range, in metres.
const MAX_ERROR: Real = real!(10000);
/// A speed that no limit restricts, in m/s.
const ANY_SPEED: Real = real!(200000000);

/// A joint's row, as the bodies now stand.
#[derive(Clone, Copy)]
pub struct MeasuredRow {
    pub row: JointRow,
    /// The coordinate q, in metres or radians.
    pub value: Real,
    /// The direction of the row's force or torque, in world axes.
    pub direction: Vector,
    /// What the coordinate is multiplied by.
    pub length: Real,
    /// Of a spring, the part of its error that it would undo in a sub-step, were nothing in its way.
    pub bias_rate: Real,
    /// Of a spring and of a rod's damping, the impulse for a unit of speed.
    pub resistance: Real,
}

impl MeasuredRow {
    pub fn new(row: JointRow) -> Self {
        let (value, bias_rate, resistance) = Default::default();
        Self { row, value, direction: Vector::ZERO, length: Real::ONE, bias_rate, resistance }
    }

    /// Writes a spring's law as J·v + bias_rate·C/h + λ/resistance = 0.
    pub fn set_spring(&mut self, SpringRow { stiffness, resistance }: SpringRow) {
        (self.bias_rate, self.resistance) = (stiffness / resistance, resistance);
    }

    /// The row's speed that covers a difference of its coordinate in one sub-step.
    #[inline(always)]
    pub fn speed_over(&self, difference: Real, timing: &Timing) -> Real {
        difference.times(self.length).cap().clamp(-MAX_ERROR, MAX_ERROR) * timing.rate
    }

    /// The nearer limit's side, as −1 or 1, and how far within that limit the coordinate is.
    #[inline(always)]
    fn room(&self, [min, max]: Limits) -> (i32, Real) {
        match (min.map(|min| self.value - min), max.map(|max| max - self.value)) {
            (Some(below), Some(above)) if below < above => (-1, below),
            (_, Some(above)) => (1, above),
            (below, None) => (-1, below.unwrap_or_default()),
        }
    }

    /// How far the coordinate is above where a lock or limits would have it.
    #[inline(always)]
    fn error(&self) -> Real {
        match self.row.kind {
            RowKind::Lock(target) => self.value - target,
            RowKind::Limits(limits) | RowKind::Motor { limits, .. } => {
                let (side, room) = self.room(limits);
                room.min(Real::ZERO) * -side
            }
            RowKind::Spring { .. } | RowKind::Friction { .. } | RowKind::RodDamping => Real::ZERO,
        }
    }

    /// Whether the row keeps its coordinate within bounds, and so must foresee its arcs.
    #[inline(always)]
    pub fn holds(&self) -> bool {
        matches!(self.row.kind, RowKind::Lock(_) | RowKind::Limits(_))
    }

    /// A row yields more the greater its error, as in Levenberg's method, or joints that contradict each
    /// other would push their bodies sideways. `mass_fraction` is the constraint's.
    #[inline(always)]
    pub fn compliance(&self, mass_fraction: Real) -> Real {
        match self.row.kind {
            RowKind::Spring { .. } => Real::ONE / self.resistance,
            RowKind::RodDamping => Real::ONE / self.resistance.max(MIN_ROD_DAMPING),
            RowKind::Lock(_) | RowKind::Limits(_) => {
                let error = self.error().abs().times(self.length).cap().min(Real::ONE);
                mass_fraction * (DIRECT_JOINT_COMPLIANCE + error * error)
            }
            RowKind::Motor { .. } | RowKind::Friction { .. } => Real::ZERO,
        }
    }

    #[inline(always)]
    pub fn bounds(&self, timing: &Timing) -> [Real; 2] {
        match self.row.kind {
            RowKind::RodDamping if self.resistance < MIN_ROD_DAMPING => [Real::ZERO; 2],
            RowKind::Lock(_) | RowKind::Spring { .. } | RowKind::RodDamping => {
                [-MAX_IMPULSE, MAX_IMPULSE]
            }
            RowKind::Limits(limits) if self.room(limits).0 < 0 => [Real::ZERO, MAX_IMPULSE],
            RowKind::Limits(_) => [-MAX_IMPULSE, Real::ZERO],
            RowKind::Motor { strength, .. } | RowKind::Friction { strength } => {
                let most = (strength / (self.length * timing.rate)).min(MAX_IMPULSE);
                [-most, most]
            }
        }
    }

    /// Aims the row at where the coordinate may be after this sub-step. Its error stays as it is.
    #[inline(always)]
    pub fn aim_push(&self, row: &mut Row, timing: &Timing) {
        row.bias = match self.row.kind {
            RowKind::Lock(_) | RowKind::Limits(_) => self.holding_bias(timing),
            RowKind::Friction { .. } | RowKind::RodDamping => Real::ZERO,
            RowKind::Spring { target, .. } => {
                self.speed_over(self.value - target, timing).times(self.bias_rate).cap()
            }
            RowKind::Motor { motor, limits, .. } => -self.motor_speed(&motor, limits, timing),
        };
        row.is_springy = !matches!(self.row.kind, RowKind::Motor { .. } | RowKind::Friction { .. });
    }

    /// The bias that lets a row use up the room to its nearer limit.
    #[inline(always)]
    pub fn holding_bias(&self, timing: &Timing) -> Real {
        let RowKind::Limits(limits) = self.row.kind else { return Real::ZERO };
        let (side, room) = self.room(limits);
        self.speed_over(room.max(Real::ZERO), timing) * -side
    }

    fn top_speed(&self, motor: &Motor) -> Real {
        Real::from_fx(motor.velocity).times(self.length).cap()
    }

    #[inline(always)]
    fn motor_speed(&self, motor: &Motor, [min, max]: Limits, timing: &Timing) -> Real {
        let to = |position: Real| self.speed_over(position - self.value, timing);
        let wanted = match motor.target {
            Some(target) => servo_speed(to(Real::from_fx(target)), self.top_speed(motor)),
            None => self.top_speed(motor),
        };
        let least = min.map_or(-ANY_SPEED, |min| to(min).min(Real::ZERO));
        motor_speed(wanted, [least, max.map_or(ANY_SPEED, |max| to(max).max(Real::ZERO))])
    }

    /// The bias that undoes a part of the row's error. A large one may be undone faster.
    #[inline(always)]
    pub fn correction(&self, timing: &Timing) -> Real {
        let whole = self.speed_over(self.error(), timing);
        let by_size = JOINT_CORRECTION_SPEED + whole.abs() * timing.time * JOINT_CORRECTION_RATE;
        let fastest = by_size.min(MAX_JOINT_CORRECTION_SPEED);
        (whole * JOINT_BIAS_RATE).clamp(-fastest, fastest)
    }

    /// Aims the row at the speed that it must have at the end of the sub-step. Springs and motors go on
    /// as they began it.
    #[inline(always)]
    pub fn aim_relax(&self, row: &mut Row, timing: &Timing) {
        if self.holds() {
            row.bias =
                if row.impulse == Real::ZERO { self.holding_bias(timing) } else { Real::ZERO };
            row.is_springy = false;
        }
    }

    /// Whether this is a motor that moves, however slowly.
    pub fn is_driving(&self, row: &Row) -> bool {
        let RowKind::Motor { motor, .. } = &self.row.kind else { return false };
        is_driving(-row.bias, motor.target.map(|_| self.top_speed(motor)), !row.is_free)
    }
}

//! What one row of a joint is for: a lock, limits, a spring or a motor on one coordinate.

use super::Pace;
use super::link::{MAX_IMPULSE, Row};
use crate::frame::{JointDef, JointImpulses, SwingTwist};
use crate::frame::{JointKind, Motor, Spring};
use crate::math::Fx;
use crate::math::precise::{Matrix, Real, Vector, real};

/// The coordinate that follows the six axes: the whole angle of the swing.
const SWING: usize = 6;

/// The part of its error that a joint or a servo aims to undo in one sub-step.
pub(in crate::step::solver) const RECOVERY: Real = real!(0.2);
/// Any error may be undone this fast in m/s, and a large one `REEL` times a second.
pub(in crate::step::solver) const CORRECTION: Real = real!(3);
const REEL: i32 = 8;
const MAX_CORRECTION: Real = real!(20);

/// The compliance of a direct joint that has the whole mass of its island, 2⁻¹⁴.
const DIRECT_SOFTNESS: Real = real!(0.00006);
const LEAST_SWAY: Real = real!(0.001);

/// Either end may be open.
type Limits = [Option<Real>; 2];

#[derive(Clone, Copy)]
pub(in crate::step::solver) enum Duty {
    Lock(Real),
    Limits(Limits),
    /// `gain` is the part of its error that it would undo in a sub-step, were nothing in its way.
    Spring {
        spring: Spring,
        target: Real,
        gain: Real,
        compliance: Real,
    },
    Motor {
        motor: Motor,
        limits: Limits,
        most: Real,
    },
    /// Damps the motion across a heavily loaded rod, by this over the link's mass.
    Sway(Real),
}

#[derive(Clone, Copy)]
pub(in crate::step::solver) struct Term {
    pub coordinate: usize,
    pub duty: Duty,
    /// In metres or radians.
    pub value: Real,
    /// The direction of its force or torque, in world axes.
    pub heading: Vector,
    /// Whether the bodies' locks leave it anything to do.
    pub can_act: bool,
}

/// What turns a term into a row.
#[derive(Clone, Copy)]
pub(super) struct Units<'a> {
    pub pace: &'a Pace,
    /// What the coordinate is multiplied by.
    pub length: Real,
}

impl Units<'_> {
    /// The row's speed that covers a difference of its coordinate in one sub-step.
    #[inline(always)]
    fn speed_over(self, difference: Real) -> Real {
        difference.times(self.length).cap().clamp(real!(-10000), real!(10000)) * self.pace.rate
    }
}

/// The speed at which to undo an error that `closing` would undo in one sub-step. It may exceed the
/// usual limit by `allowance`.
#[inline(always)]
fn recovery(closing: Real, allowance: Real, pace: &Pace) -> Real {
    let wanted = closing * RECOVERY;
    if wanted.abs() <= CORRECTION {
        return wanted;
    }
    let most = (CORRECTION + closing.abs() * pace.time * REEL).min(MAX_CORRECTION) + allowance;
    wanted.clamp(-most, most)
}

impl Term {
    /// Reports the terms of a joint, in order.
    #[inline]
    pub fn each_of(def: &JointDef, is_direct: bool, mut report: impl FnMut(Self)) {
        let mut add = |coordinate: usize, duty: Duty| {
            report(Self {
                coordinate,
                duty,
                value: Real::ZERO,
                heading: Vector::ZERO,
                can_act: true,
            })
        };
        for (axis, freedom) in def.freedoms.iter().enumerate() {
            if let Some(lock) = freedom.lock() {
                add(axis, Duty::Lock(Real::from_fx(lock)));
                continue;
            }
            let mut limits = freedom
                .limits
                .map_or([None; 2], |limits| limits.map(|limit| Some(Real::from_fx(limit))));
            // A rope's ends may pass through each other.
            limits[0].take_if(|min| def.kind == JointKind::Distance && *min == Real::ZERO);
            if limits != [None; 2] {
                add(axis, Duty::Limits(limits));
            }
            if let Some(spring) =
                freedom.spring.filter(|spring| spring.stiffness > 0 || spring.damping > 0)
            {
                let target = Real::from_fx(spring.target.unwrap_or(def.rest_length));
                add(
                    axis,
                    Duty::Spring { spring, target, gain: Real::ZERO, compliance: Real::ZERO },
                );
            }
            if let Some(motor) = freedom.motor {
                add(axis, Duty::Motor { motor, limits, most: Real::ZERO });
            }
        }
        if is_direct && def.kind == JointKind::Distance {
            [1, 2].into_iter().for_each(|axis| add(axis, Duty::Sway(Real::ZERO)));
        }
        match def.swing_limit.map(Real::from_fx) {
            // A cone without width has no side to push from.
            Some(Real::ZERO) => [4, 5]
                .into_iter()
                .filter(|&axis| def.freedoms[axis].limits.is_none())
                .for_each(|axis| add(axis, Duty::Lock(Real::ZERO))),
            Some(limit) => add(SWING, Duty::Limits([None, Some(limit)])),
            None => {}
        }
    }

    #[inline(always)]
    pub fn is_angular(&self) -> bool {
        self.coordinate >= 3
    }

    /// Where its impulse is kept between steps.
    #[inline]
    pub fn place<'a>(&self, effort: &'a mut JointImpulses) -> &'a mut Real {
        match self.duty {
            Duty::Lock(_) | Duty::Limits(_) => effort.of_limits_mut(self.coordinate),
            Duty::Spring { .. } | Duty::Sway(_) => &mut effort.axes[self.coordinate][1],
            Duty::Motor { .. } => &mut effort.axes[self.coordinate][2],
        }
    }

    /// The heading and the value of an angular term. `axes` are the joint's in its first body.
    ///
    /// An axle bears no torque about the heavier body's axis, so a lopsided rotor cannot speed itself up.
    #[inline(always)]
    pub fn angle(
        &self,
        attitude: &SwingTwist,
        axes: &Matrix,
        twist: Real,
        is_axle: bool,
    ) -> (Vector, Real) {
        match self.coordinate {
            3 => (axes * attitude.twist_gradient(), twist),
            SWING => (axes * attitude.swing_axis, attitude.swing),
            axis if is_axle => (axes.column(axis - 3), attitude.swing_about(axis - 3)),
            axis => (axes * attitude.swing_gradient(axis - 3), attitude.swing_about(axis - 3)),
        }
    }

    /// Puts a spring or a motor into the row's units. `response` is the row's own, and `yielding` that
    /// of the two bodies as they turn about the anchor.
    pub(super) fn weigh(
        &mut self,
        Units { pace, length }: Units<'_>,
        mass: Real,
        response: Real,
        yielding: impl FnOnce() -> Real,
    ) {
        const MOST: Real = real!(1000000);
        let per_unit = |amount: Fx| mass.divide_fx(amount) / length;
        match &mut self.duty {
            Duty::Lock(_) | Duty::Limits(_) | Duty::Sway(_) => {}
            Duty::Motor { motor, most, .. } => {
                *most =
                    (per_unit(motor.max_force).min(real!(2000000000)) / pace.rate).min(MAX_IMPULSE)
            }
            Duty::Spring { spring, gain, compliance, .. } => {
                // k·h² and c·h, over the mass.
                let [stiffness, damping] = if spring.is_tuned {
                    let (angle, yielding) =
                        (Real::from_fx(spring.stiffness) * Real::PI * 2 / pace.rate, yielding());
                    [
                        angle.times(angle) / yielding,
                        angle.times(Real::from_fx(spring.damping) * 2) / yielding,
                    ]
                } else {
                    let [stiffness, damping] = [spring.stiffness, spring.damping].map(|amount| {
                        (per_unit(amount) / length).min(real!(2000000000)) / pace.rate
                    });
                    [stiffness / pace.rate, damping]
                }
                .map(|ratio| ratio.min(MOST));
                // The force is that at a part θ of the way through the sub-step. A stiff spring needs
                // all of it to be stable, and a soft one keeps its energy with next to none.
                let part = stiffness.times(response * 4).cap().clamp(real!(0.0625), Real::ONE);
                let resistance = (damping + stiffness * part).max(real!(0.0000001));
                (*gain, *compliance) = (stiffness / resistance, Real::ONE / resistance);
            }
        }
    }

    /// `mass_part` is its link's, in a direct system. There a row yields more the greater its error, as in
    /// Levenberg's method, or joints that contradict each other would throw their bodies sideways.
    #[inline(always)]
    pub(super) fn compliance(&self, units: Units<'_>, mass_part: Real) -> Real {
        let softness = |error: Real| {
            let error = error.abs().times(units.length).cap().min(Real::ONE);
            mass_part * (DIRECT_SOFTNESS + error * error)
        };
        match self.duty {
            Duty::Spring { compliance, .. } => compliance,
            Duty::Sway(resistance) => Real::ONE / resistance.max(LEAST_SWAY),
            Duty::Lock(target) if mass_part.is_positive() => softness(self.value - target),
            Duty::Limits(limits) if mass_part.is_positive() => {
                softness(self.room(limits).1.min(Real::ZERO))
            }
            _ => Real::ZERO,
        }
    }

    /// The nearer limit's side, as -1 or 1, and how far within it the coordinate is.
    #[inline(always)]
    fn room(&self, [min, max]: Limits) -> (i32, Real) {
        match (min.map(|min| self.value - min), max.map(|max| max - self.value)) {
            (Some(below), Some(above)) if below < above => (-1, below),
            (_, Some(above)) => (1, above),
            (below, None) => (-1, below.unwrap_or_default()),
        }
    }

    #[inline(always)]
    pub fn bounds(&self) -> [Real; 2] {
        match self.duty {
            _ if !self.can_act => [Real::ZERO; 2],
            Duty::Sway(resistance) if resistance < LEAST_SWAY => [Real::ZERO; 2],
            Duty::Lock(_) | Duty::Spring { .. } | Duty::Sway(_) => [-MAX_IMPULSE, MAX_IMPULSE],
            Duty::Limits(limits) if self.room(limits).0 < 0 => [Real::ZERO, MAX_IMPULSE],
            Duty::Limits(_) => [-MAX_IMPULSE, Real::ZERO],
            Duty::Motor { most, .. } => [-most, most],
        }
    }

    /// Aims the row at where the coordinate must be after this sub-step. Tells whether it holds a position.
    #[inline(always)]
    pub(super) fn aim_push(&self, row: &mut Row, units: Units<'_>, allowance: Real) -> bool {
        // Open room may be used up within the sub-step, and an excess is undone gently.
        let allowed = |room: Real| {
            let closing = units.speed_over(room);
            if closing.is_positive() { closing } else { recovery(closing, allowance, units.pace) }
        };
        let holds;
        (row.bias, holds) = match self.duty {
            Duty::Lock(target) => {
                (recovery(units.speed_over(self.value - target), allowance, units.pace), true)
            }
            Duty::Limits(limits) => {
                let (side, room) = self.room(limits);
                (allowed(room) * -side, !room.is_positive())
            }
            Duty::Sway(_) => (Real::ZERO, false),
            Duty::Spring { target, gain, .. } => {
                (units.speed_over(self.value - target).times(gain).cap(), false)
            }
            Duty::Motor { motor, limits: [min, max], .. } => {
                let speed = Real::from_fx(motor.velocity).times(units.length).cap();
                let to_target = motor
                    .target
                    .map(|target| units.speed_over(Real::from_fx(target) - self.value) * RECOVERY);
                let wanted = to_target.map_or(speed, |wanted| wanted.clamp(-speed, speed));
                // Near its target it holds a position like a lock, and is stable only if it leaks like one.
                let holds = to_target == Some(wanted);
                // It stops at a limit, and does not fight that with all its force.
                let wanted = max.map_or(wanted, |max| wanted.min(allowed(max - self.value)));
                (-min.map_or(wanted, |min| wanted.max(-allowed(self.value - min))), holds)
            }
        };
        row.is_springy = !matches!(self.duty, Duty::Motor { .. });
        holds
    }

    /// Aims the row at the speed that it must have at the end of the sub-step. Springs and motors go on
    /// as they began it.
    #[inline(always)]
    pub(super) fn aim_relax(&self, row: &mut Row, units: Units<'_>) {
        row.bias = match self.duty {
            Duty::Limits(limits) if row.impulse == Real::ZERO => {
                let (side, room) = self.room(limits);
                units.speed_over(room.max(Real::ZERO)) * -side
            }
            Duty::Lock(_) | Duty::Limits(_) => Real::ZERO,
            Duty::Spring { .. } | Duty::Motor { .. } | Duty::Sway(_) => return,
        };
        (row.is_springy, row.leaks) = (false, false);
    }

    /// Whether it is a motor that moves, however slowly.
    pub(super) fn drives(&self, row: &Row, Units { length, .. }: Units<'_>) -> bool {
        let is_on_its_way = |motor: &Motor| {
            motor.target.is_none()
                || row.bias.abs() >= Real::from_fx(motor.velocity).times(length).cap()
        };
        matches!(&self.duty, Duty::Motor { motor, .. } if is_on_its_way(motor))
            && row.is_free
            && row.bias.abs() > real!(0.00003)
    }
}

//! One row of a joint: a lock, limits, a spring, a motor or friction on one coordinate.
//!
//! With the anchors at `p₁ = x₁ + r₁` and `p₂ = x₂ + r₂`, and d = p₂ − p₁, the coordinates q and their
//! Jacobians over (v₁, ω₁, v₂, ω₂) are:
//!
//! | Coordinate | q | J |
//! |---|---|---|
//! | Along a fixed axis n | n·d | (−n, −r₁×n, n, r₂×n) |
//! | Along an axis n of the first body | n·d | (−n, −(r₁ + d)×n, n, r₂×n) |
//! | Distance, with n = d/‖d‖ | ‖d‖ | (−n, −r₁×n, n, r₂×n) |
//! | An angle with the gradient g | twist, or swing | (0, −g, 0, g) |
//!
//! A lock has C = q − target = 0, and a limit C = ±(q − limit) ≥ 0. A motor and friction ask for a speed
//! J·v, with a bounded impulse. The effective mass is `1 / (J·M⁻¹·Jᵀ)`.

use crate::frame::{JointDef, JointImpulses, JointKind, Motor, Spring};
use crate::math::Fx;
use crate::math::precise::{Real, real};

/// Keeps a force over a mass within range.
const MAX_STRENGTH: Real = real!(2000000000);

/// 0 to 2 are linear, and 3 to 5 angular, the twist first. The last is the swing's whole angle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coordinate(pub usize);

impl Coordinate {
    pub const TWIST: Self = Self(3);
    pub const CONE: Self = Self(6);

    #[inline(always)]
    pub fn is_angular(self) -> bool {
        self.0 >= Self::TWIST.0
    }
}

/// The least and the greatest value. Either end may be open.
pub type Limits = [Option<Real>; 2];

/// A `strength` is the greatest force or torque over the joint's reduced mass.
#[derive(Clone, Copy)]
pub enum RowKind {
    Lock(Real),
    Limits(Limits),
    Spring {
        spring: Spring,
        target: Real,
    },
    Motor {
        motor: Motor,
        limits: Limits,
        strength: Real,
    },
    Friction {
        strength: Real,
    },
    /// Damps the motion across a heavily loaded rod. The direct solver adds this itself.
    RodDamping,
}

#[derive(Clone, Copy)]
pub struct JointRow {
    pub coordinate: Coordinate,
    pub kind: RowKind,
}

impl JointRow {
    /// Reports the rows of a joint whose reduced mass is `mass`, by their coordinates. An angle without
    /// friction or a motor of its own gets friction of the strength `default_friction`.
    pub fn each_of(def: &JointDef, mass: Real, default_friction: Real, report: impl FnMut(Self)) {
        Self::each_from(0, def, mass, default_friction, report);
    }

    /// The same, for the angular coordinates alone.
    #[inline(always)]
    pub fn each_angular_of(
        def: &JointDef,
        mass: Real,
        default_friction: Real,
        report: impl FnMut(Self),
    ) {
        Self::each_from(Coordinate::TWIST.0, def, mass, default_friction, report);
    }

    #[inline(always)]
    fn each_from(
        first: usize,
        def: &JointDef,
        mass: Real,
        default_friction: Real,
        mut report: impl FnMut(Self),
    ) {
        let strength = |force: Fx| mass.divide_fx(force).min(MAX_STRENGTH);
        for (axis, freedom) in def.freedoms.iter().enumerate().skip(first) {
            let coordinate = Coordinate(axis);
            let mut add = |kind: RowKind| report(Self { coordinate, kind });
            // A cone without width has no side to push from.
            let is_shut = axis > Coordinate::TWIST.0 && def.swing_limit == Some(Fx::ZERO);
            if let Some(lock) = freedom.lock().or(is_shut.then_some(Fx::ZERO)) {
                add(RowKind::Lock(Real::from_fx(lock)));
                continue;
            }
            let mut limits = match freedom.limits {
                Some([min, max]) => [Some(Real::from_fx(min)), Some(Real::from_fx(max))],
                None => [None; 2],
            };
            // A rope's ends may pass through each other.
            if def.kind == JointKind::Distance && limits[0] == Some(Real::ZERO) {
                limits[0] = None;
            }
            if limits != [None; 2] {
                add(RowKind::Limits(limits));
            }
            if let Some(spring) = freedom.spring
                && (spring.stiffness > 0 || spring.damping > 0)
            {
                let target = Real::from_fx(spring.target.unwrap_or(def.rest_length));
                add(RowKind::Spring { spring, target });
            }
            if let Some(motor) = freedom.motor {
                add(RowKind::Motor { motor, limits, strength: strength(motor.max_force) });
            }
            let friction = match freedom.friction {
                Some(force) => strength(force),
                None if coordinate.is_angular() && freedom.motor.is_none() => default_friction,
                None => Real::ZERO,
            };
            if friction.is_positive() {
                add(RowKind::Friction { strength: friction });
            }
        }
        if let Some(limit) = def.swing_limit.filter(|&limit| limit > 0) {
            let kind = RowKind::Limits([None, Some(Real::from_fx(limit))]);
            report(Self { coordinate: Coordinate::CONE, kind });
        }
    }

    /// Which of its coordinate's stored impulses is the row's.
    #[inline(always)]
    pub fn slot(&self) -> usize {
        match self.kind {
            RowKind::Lock(_) | RowKind::Limits(_) => JointImpulses::LIMITS,
            RowKind::Spring { .. } | RowKind::RodDamping => JointImpulses::SPRING,
            RowKind::Motor { .. } => JointImpulses::MOTOR,
            RowKind::Friction { .. } => JointImpulses::FRICTION,
        }
    }
}

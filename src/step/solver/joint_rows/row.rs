//! One row of a joint: a lock, limits, a spring or a motor on one coordinate.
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
//! A lock has C = q − target = 0, and a limit C = ±(q − limit) ≥ 0. The effective mass is `1 / (J·M⁻¹·Jᵀ)`.

use crate::frame::{JointDef, JointImpulses, JointKind, Motor, Spring, SwingTwist};
use crate::math::precise::{Matrix, Real, Vector};

/// Coordinates 0 to 2 are linear, and 3 to 5 angular, the twist first. The last is the swing's whole angle.
const TWIST: usize = 3;
const SWING: usize = 6;

/// The least and the greatest value. Either end may be open.
pub type Limits = [Option<Real>; 2];

#[derive(Clone, Copy)]
pub enum RowKind {
    Lock(Real),
    Limits(Limits),
    /// `bias_rate` is the part of its error that the spring would undo in a sub-step, were nothing in its way.
    Spring {
        spring: Spring,
        target: Real,
        bias_rate: Real,
        compliance: Real,
    },
    Motor {
        motor: Motor,
        limits: Limits,
        max_impulse: Real,
    },
    /// Damps the motion across a heavily loaded rod, by this c·h/m.
    RodDamping(Real),
}

#[derive(Clone, Copy)]
pub struct JointRow {
    pub coordinate: usize,
    pub kind: RowKind,
    /// The coordinate q, in metres or radians.
    pub value: Real,
    /// The direction of the row's force or torque, in world axes.
    pub direction: Vector,
    /// Whether the bodies' locks leave the row anything to do.
    pub can_act: bool,
}

impl JointRow {
    /// Reports the rows of a joint, in order.
    #[inline]
    pub fn each_of(def: &JointDef, is_direct: bool, mut report: impl FnMut(Self)) {
        let mut add = |coordinate: usize, kind: RowKind| {
            report(Self {
                coordinate,
                kind,
                value: Real::ZERO,
                direction: Vector::ZERO,
                can_act: true,
            });
        };
        for (axis, freedom) in def.freedoms.iter().enumerate() {
            if let Some(lock) = freedom.lock() {
                add(axis, RowKind::Lock(Real::from_fx(lock)));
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
                add(axis, RowKind::Limits(limits));
            }
            if let Some(spring) = freedom.spring
                && (spring.stiffness > 0 || spring.damping > 0)
            {
                let target = Real::from_fx(spring.target.unwrap_or(def.rest_length));
                add(
                    axis,
                    RowKind::Spring {
                        spring,
                        target,
                        bias_rate: Real::ZERO,
                        compliance: Real::ZERO,
                    },
                );
            }
            if let Some(motor) = freedom.motor {
                add(axis, RowKind::Motor { motor, limits, max_impulse: Real::ZERO });
            }
        }
        if is_direct && def.kind == JointKind::Distance {
            for axis in [1, 2] {
                add(axis, RowKind::RodDamping(Real::ZERO));
            }
        }
        match def.swing_limit.map(Real::from_fx) {
            // A cone without width has no side to push from.
            Some(Real::ZERO) => {
                for axis in [TWIST + 1, TWIST + 2] {
                    if def.freedoms[axis].limits.is_none() {
                        add(axis, RowKind::Lock(Real::ZERO));
                    }
                }
            }
            Some(limit) => add(SWING, RowKind::Limits([None, Some(limit)])),
            None => {}
        }
    }

    #[inline(always)]
    pub fn is_angular(&self) -> bool {
        self.coordinate >= TWIST
    }

    /// Where the row's impulse is kept between steps.
    #[inline]
    pub fn stored_impulse<'a>(&self, impulses: &'a mut JointImpulses) -> &'a mut Real {
        match self.kind {
            RowKind::Lock(_) | RowKind::Limits(_) => impulses.of_limits_mut(self.coordinate),
            RowKind::Spring { .. } | RowKind::RodDamping(_) => {
                &mut impulses.axes[self.coordinate][1]
            }
            RowKind::Motor { .. } => &mut impulses.axes[self.coordinate][2],
        }
    }

    /// The gradient and the value of an angular row. `axes` are the joint's in its first body.
    ///
    /// An axle bears no torque about the heavier body's axis, so a lopsided rotor cannot speed itself up.
    #[inline(always)]
    pub fn angle(
        &self,
        swing_twist: &SwingTwist,
        axes: &Matrix,
        twist: Real,
        is_axle: bool,
    ) -> (Vector, Real) {
        debug_assert!(self.is_angular());
        let axis = self.coordinate - TWIST;
        match self.coordinate {
            TWIST => (axes * swing_twist.twist_gradient(), twist),
            SWING => (axes * swing_twist.swing_axis, swing_twist.swing),
            _ if is_axle => (axes.column(axis), swing_twist.swing_about(axis)),
            _ => (axes * swing_twist.swing_gradient(axis), swing_twist.swing_about(axis)),
        }
    }

    /// The nearer limit's side, as -1 or 1, and how far within that limit the coordinate is.
    #[inline(always)]
    pub fn room(&self, [min, max]: Limits) -> (i32, Real) {
        match (min.map(|min| self.value - min), max.map(|max| max - self.value)) {
            (Some(below), Some(above)) if below < above => (-1, below),
            (_, Some(above)) => (1, above),
            (below, None) => (-1, below.unwrap_or_default()),
        }
    }
}

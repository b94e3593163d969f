//! A constraint between two bodies, as rows.
//!
//! Units are those of the lanes: an impulse is divided by the pair's reduced mass, and an angular row
//! is multiplied by a length, so that everything is a speed.

use core::ops::Range;

use super::body::BlockBody;
use crate::frame::{JointImpulses, Locks};
use crate::math::precise::{Real, Vector, Wide, real};
use crate::step::solver::joint_rows::reduced_mass_and_shares;
use crate::step::tuning::{JAMMED_RESPONSE, REGULARISATION};

pub const MAX_IMPULSE: Real = JointImpulses::MAX_IMPULSE;

/// Keeps the diagonal of a row without any response above zero.
const MIN_COMPLIANCE: Real = real!(0.00000001);

/// The second body's velocity against the first's, and the spin speeds of the first and the second.
/// A Jacobian has the same three parts.
pub type PairVector = [Vector; 3];

/// One equation J·v + bias + compliance·λ = 0, with λ within bounds.
#[derive(Clone, Copy, Default)]
pub struct Row {
    pub jacobian: PairVector,
    /// λ, for one sub-step.
    pub impulse: Real,
    /// The part of the impulse that earlier passes of this sub-step have applied.
    pub spent: Real,
    pub bounds: [Real; 2],
    pub bias: Real,
    pub compliance: Real,
    /// Whether the compliance acts on the whole impulse. Otherwise it only slows each change.
    pub is_springy: bool,
    /// Whether the row holds a position.
    pub holds: bool,
    /// Whether it holds that for the iterative solver, and so lets go of a part of its impulse.
    pub is_soft: bool,
    /// J·M⁻¹·Jᵀ: the speed that a unit of impulse gives the row.
    pub response: Real,
    /// Whether the row is solved for, and not held at its present impulse.
    pub is_free: bool,
}

impl Row {
    /// J·v.
    #[inline(always)]
    pub fn speed(&self, speeds: &PairVector) -> Real {
        let [a, b, c] = &self.jacobian;
        (a.wide_dot(speeds[0]) + b.wide_dot(speeds[1]) + c.wide_dot(speeds[2])).cap()
    }

    /// The left side of the row's equation.
    #[inline(always)]
    pub fn residual(&self, speeds: &PairVector) -> Real {
        let rigid = self.speed(speeds) + self.bias;
        if self.is_springy { rigid + self.compliance.times(self.impulse).cap() } else { rigid }
    }

    #[inline(always)]
    pub fn bounded(&self, impulse: Real) -> Real {
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    /// Brings the impulse into another unit.
    #[inline]
    pub fn rescale(&mut self, factor: Real) {
        let rescaled = |impulse: Real| impulse.times(factor).cap().clamp(-MAX_IMPULSE, MAX_IMPULSE);
        self.impulse = rescaled(self.impulse);
        self.spent = rescaled(self.spent);
    }
}

/// Jᵀ·λ over one constraint's rows, summed exactly.
#[derive(Default)]
pub struct ImpulseSum {
    sums: [[Wide; 3]; 3],
    is_used: bool,
}

impl ImpulseSum {
    #[inline(always)]
    pub fn add(&mut self, row: &Row, impulse: Real) {
        if impulse != Real::ZERO {
            self.is_used = true;
            for (sums, part) in self.sums.iter_mut().zip(&row.jacobian) {
                for axis in 0..3 {
                    sums[axis] += part[axis].times(impulse);
                }
            }
        }
    }

    /// Gives a row a new impulse, and takes in the change.
    #[inline(always)]
    pub fn set(&mut self, row: &mut Row, impulse: Real) {
        self.add(row, impulse - row.impulse);
        row.impulse = impulse;
    }
}

/// The friction of a contact, whose rows follow those of its points: two tangents, and any twist.
#[derive(Clone, Copy)]
pub struct Friction {
    pub points: usize,
    pub coefficient: Real,
}

#[derive(Clone, Default)]
pub struct Constraint {
    pub bodies: [usize; 2],
    pub rows: Range<usize>,
    /// The reduced mass, which is the unit of the rows' impulses.
    pub mass: Real,
    /// Each body's share of a change of speed, and the square roots of those.
    pub shares: [Real; 2],
    pub share_roots: [Real; 2],
    has_locks: bool,
    pub friction: Option<Friction>,
    /// Within its system, the first constraint that has a dynamic body in common with this one, or itself.
    pub first_neighbor: usize,
    /// The square root of the mass over the least in the system. Scaling rows by it makes the system's
    /// matrix symmetric.
    pub weight: Real,
    pub inverse_weight: Real,
    /// The mass over that of all the system's bodies.
    pub mass_fraction: Real,
}

impl Constraint {
    pub fn new(bodies: [usize; 2], first_neighbor: usize) -> Self {
        debug_assert_ne!(bodies[0], bodies[1]);
        Self {
            bodies,
            first_neighbor,
            weight: Real::ONE,
            inverse_weight: Real::ONE,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn sides<'a>(&self, bodies: &'a [BlockBody]) -> [&'a BlockBody; 2] {
        [&bodies[self.bodies[0]], &bodies[self.bodies[1]]]
    }

    /// Takes the masses from the bodies. If the impulses were in another unit, they are converted.
    pub fn take_masses(&mut self, bodies: &[BlockBody], rows: &mut [Row]) {
        let [a, b] = self.sides(bodies);
        self.has_locks = a.locks | b.locks != Locks::NONE;
        let old_unit = self.mass;
        (self.mass, self.shares) = reduced_mass_and_shares([a.mass, b.mass]);
        if old_unit != self.mass && old_unit.is_positive() {
            for row in &mut rows[self.rows.clone()] {
                row.rescale(old_unit / self.mass);
            }
        }
    }

    /// Gives a row its Jacobian, and a compliance beyond the least. Tells whether it can act at all.
    #[inline(always)]
    pub fn build_row(
        &self,
        row: &mut Row,
        jacobian: PairVector,
        compliance: Real,
        bodies: &[BlockBody],
    ) -> bool {
        row.jacobian = jacobian;
        row.response = self.response(&jacobian, &jacobian, bodies);
        row.compliance = compliance + row.response / REGULARISATION + MIN_COMPLIANCE;
        let moves = |side: usize| {
            let body = &bodies[self.bodies[side]];
            let response =
                body.unlocked(jacobian[0]).length_squared() + jacobian[1 + side].length_squared();
            body.yields() && response >= JAMMED_RESPONSE.widen()
        };
        !self.has_locks || moves(0) || moves(1)
    }

    /// a·M⁻¹·bᵀ: the speed in one row of this constraint from a unit of impulse in another.
    #[inline(always)]
    pub fn response(&self, a: &PairVector, b: &PairVector, bodies: &[BlockBody]) -> Real {
        let mut sum = if self.has_locks {
            self.locked_response(a[0], b[0], bodies)
        } else {
            a[0].wide_dot(b[0])
        };
        for side in 0..2 {
            if self.shares[side] != Real::ZERO {
                sum += a[1 + side].wide_dot(b[1 + side]).cap().times(self.shares[side]);
            }
        }
        sum.cap()
    }

    #[cold]
    fn locked_response(&self, a: Vector, b: Vector, bodies: &[BlockBody]) -> Wide {
        let [first, second] = self.sides(bodies);
        first.unlocked(a).dot(b).times(self.shares[0])
            + second.unlocked(a).dot(b).times(self.shares[1])
    }

    /// The speed in one row from the impulses of all this constraint's rows.
    pub fn effect_on(&self, row: &Row, rows: &[Row], bodies: &[BlockBody]) -> Real {
        let mut sum = Wide::ZERO;
        for other in rows {
            sum += self.response(&row.jacobian, &other.jacobian, bodies).times(other.impulse);
        }
        sum.cap()
    }

    /// The [`response`](Self::response) between rows of two constraints, times the ratio of their weights.
    #[inline]
    pub fn response_to(
        &self,
        a: &PairVector,
        other: &Self,
        b: &PairVector,
        bodies: &[BlockBody],
    ) -> Real {
        let mut sum = Wide::ZERO;
        for (own, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if self.bodies[own] == other.bodies[theirs] {
                let along =
                    if self.has_locks { bodies[self.bodies[own]].unlocked(a[0]) } else { a[0] };
                let linear =
                    if own == theirs { along.wide_dot(b[0]) } else { -along.wide_dot(b[0]) };
                let response = (linear + a[1 + own].wide_dot(b[1 + theirs])).cap();
                sum += (response * self.share_roots[own]).times(other.share_roots[theirs]);
            }
        }
        sum.cap()
    }

    #[inline(always)]
    pub fn speeds(&self, bodies: &[BlockBody]) -> PairVector {
        let [a, b] = self.sides(bodies);
        [b.speed[0] - a.speed[0], a.speed[1], b.speed[1]]
    }

    /// v += s·Jᵀ·λ.
    #[inline(always)]
    pub fn apply(&self, sum: &ImpulseSum, bodies: &mut [BlockBody]) {
        if !sum.is_used {
            return;
        }
        let total = |part: usize| Vector::from_fn(|axis| sum.sums[part][axis].cap());
        let linear = total(0);
        // The parts add up exactly, which keeps momentum.
        let second = linear * self.shares[1];
        for (side, mut linear) in [second - linear, second].into_iter().enumerate() {
            if self.shares[side] == Real::ZERO {
                continue;
            }
            let body = &mut bodies[self.bodies[side]];
            if self.has_locks {
                linear = body.unlocked(linear);
            }
            body.speed[0] = body.speed[0].capped_sum(linear);
            body.speed[1] = body.speed[1].capped_sum(total(1 + side) * self.shares[side]);
        }
    }

    /// Applies the part of the rows' impulses that belongs to this pass, or with -1 takes it back.
    #[inline(always)]
    pub fn apply_unspent(&self, rows: &[Row], bodies: &mut [BlockBody], sign: i32) {
        let mut sum = ImpulseSum::default();
        for row in rows {
            sum.add(row, (row.impulse - row.spent) * sign);
        }
        self.apply(&sum, bodies);
    }
}

//! A constraint between some bodies, as rows.
//!
//! Units are those of the lanes: an impulse is divided by the bodies' reduced mass, and an angular row
//! is multiplied by a length, so that everything is a speed.

use core::ops::Range;

use smallvec::SmallVec;

use super::body::BlockBody;
use crate::frame::{JointImpulses, Locks};
use crate::math::precise::{Real, Vector, Wide, real};
use crate::step::solver::joint_rows::reduced_mass;
use crate::step::tuning::{JAMMED_RESPONSE, REGULARISATION};

pub const MAX_IMPULSE: Real = JointImpulses::MAX_IMPULSE;

/// A gear acts on the bodies of two joints.
const MAX_SIDES: usize = 4;
/// Keeps the diagonal of a row without any response above zero.
const MIN_COMPLIANCE: Real = real!(0.00000001);

/// The bound of a row that follows the load of its contact.
#[derive(Clone, Copy)]
pub struct Friction {
    pub coefficient: Real,
    /// Whether the row shares a cone with the one before it, and gets what that leaves.
    pub is_second: bool,
}

/// One equation J·v + bias + compliance·λ = 0, with λ within bounds.
#[derive(Clone, Copy, Default)]
pub struct Row {
    /// For each side of the constraint, the linear and the spin part. Locked axes are left out.
    pub jacobian: [[Vector; 2]; MAX_SIDES],
    /// λ, for one sub-step.
    pub impulse: Real,
    /// As much of the impulse as the bodies have got, and as they had got before this pass.
    pub applied: Real,
    pub spent: Real,
    pub bounds: [Real; 2],
    pub bias: Real,
    /// What the next adjustment adds to the bias.
    pub adjustment: Real,
    pub compliance: Real,
    /// Whether the compliance acts on the whole impulse. Otherwise it only slows each change.
    pub is_springy: bool,
    /// J·M⁻¹·Jᵀ: the speed that a unit of impulse gives the row.
    pub response: Real,
    /// Whether the row is solved for, and not held at its present impulse.
    pub is_free: bool,
    pub friction: Option<Friction>,
}

impl Row {
    #[inline(always)]
    pub fn bounded(&self, impulse: Real) -> Real {
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    /// Brings the impulse into another unit.
    #[inline]
    pub fn rescale(&mut self, factor: Real) {
        for impulse in [&mut self.impulse, &mut self.applied, &mut self.spent] {
            *impulse = impulse.times(factor).cap().clamp(-MAX_IMPULSE, MAX_IMPULSE);
        }
    }
}

/// A body of a constraint that moves.
#[derive(Clone, Copy, Default)]
pub struct Side {
    pub body: usize,
    /// The body's share of a change of speed, and the square root of that.
    pub share: Real,
    pub share_root: Real,
}

#[derive(Clone, Default)]
pub struct Constraint {
    sides: [Side; MAX_SIDES],
    side_count: usize,
    pub rows: Range<usize>,
    /// The reduced mass, which is the unit of the rows' impulses.
    pub mass: Real,
    has_locks: bool,
    /// Whether any row has friction.
    pub is_contact: bool,
    /// The impulse of a contact's bounces in this sub-step, on which its friction may draw.
    pub bounce_impulse: Real,
    /// Within its system, the first constraint that has a dynamic body in common with this one, or itself.
    pub first_neighbor: usize,
    /// The square root of the mass over the least in the system. Scaling rows by it makes the system's
    /// matrix symmetric.
    pub weight: Real,
    pub inverse_weight: Real,
    /// The mass over that of all the system's bodies.
    pub mass_fraction: Real,
}

/// For each body that two constraints share: its side in either, and the root of the product of its shares.
pub type CommonSides = SmallVec<[(usize, usize, Real); MAX_SIDES]>;

impl Constraint {
    pub fn new(acts_on: &[usize], first_neighbor: usize, bodies: &[BlockBody]) -> Self {
        let mut constraint = Self {
            first_neighbor,
            weight: Real::ONE,
            inverse_weight: Real::ONE,
            ..Self::default()
        };
        for &body in acts_on {
            if bodies[body].is_moving && constraint.sides().iter().all(|side| side.body != body) {
                constraint.sides[constraint.side_count].body = body;
                constraint.side_count += 1;
                constraint.has_locks |= bodies[body].locks != Locks::NONE;
                if bodies[body].yields() {
                    (constraint.mass, _) = reduced_mass([constraint.mass, bodies[body].mass]);
                }
            }
        }
        for side in constraint.sides[..constraint.side_count]
            .iter_mut()
            .filter(|side| bodies[side.body].yields())
        {
            side.share = constraint.mass / bodies[side.body].mass;
        }
        constraint
    }

    #[inline(always)]
    pub fn sides(&self) -> &[Side] {
        &self.sides[..self.side_count]
    }

    /// Readies the constraint for a system of several, whose least mass has the root `least_root`.
    pub fn weigh(&mut self, least_root: Real) {
        let root = self.mass.sqrt();
        (self.weight, self.inverse_weight) = (root / least_root, least_root / root);
        for side in &mut self.sides {
            side.share_root = side.share.sqrt();
        }
    }

    /// The share of one of the bodies.
    pub fn share_of(&self, body: usize) -> Real {
        self.sides().iter().find(|side| side.body == body).map_or(Real::ZERO, |side| side.share)
    }

    /// Gives a row the Jacobian of a force and a moment on each of some bodies, and a compliance beyond the
    /// least. Tells whether the bodies' locks leave it anything to do.
    #[inline(always)]
    pub fn build_row(
        &self,
        row: &mut Row,
        wrenches: &[(usize, [Vector; 2])],
        bodies: &[BlockBody],
    ) -> bool {
        let (mut response, mut can_act) = (Wide::ZERO, !self.has_locks);
        for (side, jacobian) in self.sides().iter().zip(&mut row.jacobian) {
            let (body, mut sum) = (&bodies[side.body], [Vector::ZERO; 2]);
            for (_, [force, moment]) in wrenches.iter().filter(|wrench| wrench.0 == side.body) {
                sum = [sum[0] + *force, sum[1] + *moment];
            }
            *jacobian = [body.unlocked(sum[0]), body.arm(sum[1])];
            let own = (jacobian[0].length_squared() + jacobian[1].length_squared()).cap();
            response += own.times(side.share);
            can_act |= body.yields() && own >= JAMMED_RESPONSE;
        }
        row.response = response.cap();
        row.compliance = row.response / REGULARISATION + MIN_COMPLIANCE;
        can_act
    }

    /// a·M⁻¹·bᵀ: the speed in one row of this constraint from a unit of impulse in another.
    #[inline(always)]
    pub fn response(&self, a: &Row, b: &Row) -> Real {
        let mut sum = Wide::ZERO;
        for (index, side) in self.sides().iter().enumerate() {
            sum += dot(&a.jacobian[index], &b.jacobian[index]).cap().times(side.share);
        }
        sum.cap()
    }

    /// The places among its own and another constraint's sides of each dynamic body that they have in
    /// common, with the product of the roots of its shares.
    #[inline]
    pub fn common_sides(&self, other: &Self) -> CommonSides {
        let mut common = SmallVec::new();
        for (own, side) in
            self.sides().iter().enumerate().filter(|(_, side)| side.share.is_positive())
        {
            if let Some(theirs) = other.sides().iter().position(|other| other.body == side.body) {
                common.push((own, theirs, side.share_root * other.sides[theirs].share_root));
            }
        }
        common
    }

    /// J·v.
    #[inline(always)]
    pub fn speed(&self, row: &Row, bodies: &[BlockBody]) -> Real {
        let mut sum = Wide::ZERO;
        for (side, jacobian) in self.sides().iter().zip(&row.jacobian) {
            sum += dot(jacobian, &bodies[side.body].speed);
        }
        sum.cap()
    }

    /// The left side of a row's equation.
    #[inline(always)]
    pub fn residual(&self, row: &Row, bodies: &[BlockBody]) -> Real {
        let rigid = self.speed(row, bodies) + row.bias;
        if row.is_springy { rigid + row.compliance.times(row.applied).cap() } else { rigid }
    }

    /// Gives the bodies what they have not yet got of the rows' impulses: v += s·Jᵀ·Δλ.
    #[inline(always)]
    pub fn apply(&self, rows: &mut [Row], bodies: &mut [BlockBody]) {
        for (index, side) in
            self.sides().iter().enumerate().filter(|(_, side)| side.share.is_positive())
        {
            let mut sums = [[Wide::ZERO; 3]; 2];
            for row in rows.iter().filter(|row| row.impulse != row.applied) {
                for (sums, part) in sums.iter_mut().zip(&row.jacobian[index]) {
                    for axis in 0..3 {
                        sums[axis] += part[axis].times(row.impulse - row.applied);
                    }
                }
            }
            for (speed, sums) in bodies[side.body].speed.iter_mut().zip(sums) {
                *speed = speed.capped_sum(Vector::from_fn(|axis| sums[axis].cap()) * side.share);
            }
        }
        for row in rows {
            row.applied = row.impulse;
        }
    }

    /// Takes back the part of the rows' impulses that belongs to this pass. They keep it for the next try.
    pub fn take_back(&self, rows: &mut [Row], bodies: &mut [BlockBody]) {
        for row in rows.iter_mut() {
            core::mem::swap(&mut row.impulse, &mut row.spent);
        }
        self.apply(rows, bodies);
        for row in rows {
            core::mem::swap(&mut row.impulse, &mut row.spent);
        }
    }
}

#[inline(always)]
pub fn dot(a: &[Vector; 2], b: &[Vector; 2]) -> Wide {
    a[0].wide_dot(b[0]) + a[1].wide_dot(b[1])
}

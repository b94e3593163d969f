//! A constraint between two members, as rows.
//!
//! Units are those of the lanes: an impulse is divided by the pair's reduced mass, and a row of
//! rotation is multiplied by a length, so that everything is a speed.

use core::ops::Range;

use super::member::Member;
use crate::frame::JointImpulses;
use crate::frame::Locks;
use crate::math::precise::{Real, Vector, Wide, real};

pub(super) const MAX_IMPULSE: Real = JointImpulses::MAX_IMPULSE;

/// Each row yields by this part of its own response, 2⁻²⁰, so that redundant rows have a solution.
const REDUNDANCY: i32 = 1 << 20;
const LEAST_COMPLIANCE: Real = real!(0.00000001);
/// Locks have taken a row's place if it moves its bodies less than this.
const JAMMED: Real = real!(0.003);

/// A velocity, and the spin speeds of the first and the second member: how the pair moves against
/// each other, how a row reads that, or what impulses add up to.
pub(super) type Triple = [Vector; 3];

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub jacobian: Triple,
    pub impulse: Real,
    /// The part of it that earlier passes of this sub-step have applied.
    pub spent: Real,
    pub bounds: [Real; 2],
    /// The row is satisfied where `speed + bias` is zero, or `speed + bias + compliance × impulse`
    /// if it is springy. Otherwise its compliance only slows each change of impulse.
    pub bias: Real,
    pub compliance: Real,
    pub is_springy: bool,
    /// Whether it holds a position, and whether it does so for the iterative solver, and so lets go of
    /// a part of its impulse.
    pub holds: bool,
    pub leaks: bool,
    /// The speed that a unit of impulse gives it.
    pub response: Real,
    /// Whether it is solved for, and not held at its present impulse.
    pub is_free: bool,
}

impl Row {
    #[inline(always)]
    pub fn read(&self, speeds: &Triple) -> Real {
        let [a, b, c] = &self.jacobian;
        (a.wide_dot(speeds[0]) + b.wide_dot(speeds[1]) + c.wide_dot(speeds[2])).cap()
    }

    /// How much too fast it is.
    #[inline(always)]
    pub fn excess(&self, speeds: &Triple) -> Real {
        let excess = self.read(speeds) + self.bias;
        if self.is_springy { excess + self.compliance.times(self.impulse).cap() } else { excess }
    }

    #[inline(always)]
    pub fn bounded(&self, impulse: Real) -> Real {
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    #[inline]
    pub fn rescale(&mut self, factor: Real) {
        [self.impulse, self.spent] = [self.impulse, self.spent]
            .map(|impulse| impulse.times(factor).cap().clamp(-MAX_IMPULSE, MAX_IMPULSE));
    }
}

/// Impulses of one link's rows, summed exactly.
#[derive(Default)]
pub(super) struct Push {
    sums: [[Wide; 3]; 3],
    is_used: bool,
}

impl Push {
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
        let change = impulse - core::mem::replace(&mut row.impulse, impulse);
        self.add(row, change);
    }
}

/// The friction of a contact, whose rows follow those of its points: two tangents, and any twist.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    pub points: usize,
    pub coefficient: Real,
}

#[derive(Clone, Default)]
pub(super) struct Link {
    pub members: [usize; 2],
    pub rows: Range<usize>,
    /// The reduced mass.
    pub mass: Real,
    /// Each member's part of a change of speed, and its root.
    pub shares: [Real; 2],
    pub roots: [Real; 2],
    is_locked: bool,
    pub grip: Option<Grip>,
    /// In its system: the first link that has a dynamic member in common with it, or itself.
    pub first_neighbor: usize,
    /// The root of its mass over the least in its system, which makes that symmetric, and one over that.
    pub weights: [Real; 2],
    /// Its mass over that of all its system's members.
    pub mass_part: Real,
}

impl Link {
    /// `unit` is the mass that the rows' impulses are over, if that may differ from its own.
    pub fn new(
        members: [usize; 2],
        rows: Range<usize>,
        unit: Option<Real>,
        first_neighbor: usize,
    ) -> Self {
        Self {
            members,
            rows,
            mass: unit.unwrap_or_default(),
            first_neighbor,
            weights: [Real::ONE; 2],
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn sides<'a>(&self, members: &'a [Member]) -> [&'a Member; 2] {
        [&members[self.members[0]], &members[self.members[1]]]
    }

    /// Takes its masses from its members, and brings its impulses into their unit.
    pub fn weigh(&mut self, members: &[Member], rows: &mut [Row]) {
        let [a, b] = self.sides(members);
        self.is_locked = a.locks | b.locks != Locks::NONE;
        let old = self.mass;
        (self.mass, self.shares) = share_out([a.mass, b.mass]);
        if old != self.mass && old.is_positive() {
            let factor = old / self.mass;
            rows[self.rows.clone()].iter_mut().for_each(|row| row.rescale(factor));
        }
    }

    /// Gives a row its Jacobian, and a compliance beyond the least. Tells whether it can act at all.
    #[inline(always)]
    pub fn shape(
        &self,
        row: &mut Row,
        jacobian: Triple,
        compliance: Real,
        members: &[Member],
    ) -> bool {
        row.jacobian = jacobian;
        row.response = self.coupling(&jacobian, &jacobian, members);
        row.compliance = compliance + row.response / REDUNDANCY + LEAST_COMPLIANCE;
        let moves = |(side, member): (usize, &Member)| {
            let along = member.locks.restrict([jacobian[0], Vector::ZERO])[0];
            member.yields()
                && along.length_squared() + jacobian[1 + side].length_squared() >= JAMMED.widen()
        };
        !self.is_locked || self.sides(members).into_iter().enumerate().any(moves)
    }

    /// The speed in one row of this link from a unit of impulse in another.
    #[inline(always)]
    pub fn coupling(&self, a: &Triple, b: &Triple, members: &[Member]) -> Real {
        let mut sum = if self.is_locked {
            self.locked_coupling(a[0], b[0], members)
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

    /// The speed in one of its rows from the impulses of them all.
    pub fn effect_on(&self, row: &Row, rows: &[Row], members: &[Member]) -> Real {
        rows.iter()
            .map(|other| {
                self.coupling(&row.jacobian, &other.jacobian, members).times(other.impulse)
            })
            .sum::<Wide>()
            .cap()
    }

    #[cold]
    fn locked_coupling(&self, a: Vector, b: Vector, members: &[Member]) -> Wide {
        let part =
            |(member, share): (&Member, Real)| member.locks.restrict([a, a])[0].dot(b).times(share);
        self.sides(members).into_iter().zip(self.shares).map(part).sum()
    }

    /// The same between rows of two links, times the ratio of their weights.
    #[inline]
    pub fn coupling_with(&self, a: &Triple, other: &Self, b: &Triple, members: &[Member]) -> Real {
        let mut sum = Wide::ZERO;
        for (own, theirs) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            if self.members[own] == other.members[theirs] {
                let along = if self.is_locked {
                    members[self.members[own]].locks.restrict([a[0], a[0]])[0]
                } else {
                    a[0]
                };
                let linear =
                    if own == theirs { along.wide_dot(b[0]) } else { -along.wide_dot(b[0]) };
                let response = (linear + a[1 + own].wide_dot(b[1 + theirs])).cap();
                sum += (response * self.roots[own]).times(other.roots[theirs]);
            }
        }
        sum.cap()
    }

    #[inline(always)]
    pub fn speeds(&self, members: &[Member]) -> Triple {
        let [a, b] = self.sides(members);
        [b.speed[0] - a.speed[0], a.speed[1], b.speed[1]]
    }

    #[inline(always)]
    pub fn apply(&self, push: &Push, members: &mut [Member]) {
        if !push.is_used {
            return;
        }
        let total = |part: usize| Vector::from_fn(|axis| push.sums[part][axis].cap());
        let linear = total(0);
        // The parts add up exactly, which keeps momentum.
        let second = linear * self.shares[1];
        for (side, mut linear) in [second - linear, second].into_iter().enumerate() {
            if self.shares[side] == Real::ZERO {
                continue;
            }
            let member = &mut members[self.members[side]];
            if self.is_locked {
                linear = member.locks.restrict([linear, linear])[0];
            }
            member.speed = [
                member.speed[0].capped_sum(linear),
                member.speed[1].capped_sum(total(1 + side) * self.shares[side]),
            ];
        }
    }

    /// Applies what this pass has of its rows' impulses, or with -1 takes that back.
    #[inline(always)]
    pub fn repeat(&self, rows: &[Row], members: &mut [Member], sign: i32) {
        let mut push = Push::default();
        rows.iter().for_each(|row| push.add(row, (row.impulse - row.spent) * sign));
        self.apply(&push, members);
    }
}

/// The reduced mass of two bodies, and each one's part of a change of speed. A mass of zero does not yield.
#[inline]
pub(in crate::step::solver) fn share_out([a, b]: [Real; 2]) -> (Real, [Real; 2]) {
    let is_first_light = !b.is_positive() || (a.is_positive() && a <= b);
    let (light, heavy) = if is_first_light { (a, b) } else { (b, a) };
    let share = if heavy.is_positive() { heavy / (heavy + light) } else { Real::ONE };
    (
        light * share,
        if is_first_light { [share, Real::ONE - share] } else { [Real::ONE - share, share] },
    )
}

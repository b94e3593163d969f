//! Solves the rows of some links at once: one joint of the iterative solver, or all the direct joints
//! and contacts of an island.
//!
//! It is an active-set method. The free rows are solved exactly. Those that would leave their bounds
//! are held there and the rest solved again, until none does, and then held rows that pull the wrong
//! way are freed. It stops only where the free rows are in balance, since between a heavy and a light
//! body any imbalance would throw the light one.

use alloc::vec::Vec;
use core::ops::Range;

use super::factor::Factor;
use super::link::{Link, MAX_IMPULSE, Push, Row};
use super::member::Member;
use crate::math::precise::{Real, Wide, real};

/// No more rows are freed once a solve has done about this many multiplications, but it may always
/// factorise the lesser number of times, and never needs the greater.
const BUDGET: u64 = 16_000_000;
const PATIENCE: [u64; 2] = [6, 48];
/// Rounds of Gauss-Seidel, for what the active set has left undone.
const SWEEPS: u32 = 4;
/// The part of its rigid impulse that an iterative joint lets go. That makes it a spring of some 60 Hz,
/// and must exceed half its recovery, for the reason given with the softness of contacts.
pub(in crate::step::solver) const LEAK: Real = real!(0.11);
/// A held row is freed once it is off by this, in m/s.
const SLACK: Real = real!(0.00002);

#[derive(Default)]
pub(super) struct Scratch {
    values: Vec<Real>,
    kept: Vec<Real>,
    sums: Vec<Wide>,
}

impl Scratch {
    #[cold]
    fn resize(&mut self, size: usize) {
        self.values.resize(size, Real::ZERO);
        self.kept.resize(size, Real::ZERO);
        self.sums.resize(size, Wide::ZERO);
    }
}

/// The links of one system, and all rows and members.
pub(super) struct Parts<'a> {
    pub links: &'a [Link],
    pub rows: &'a mut [Row],
    pub members: &'a mut [Member],
}

#[derive(Default)]
pub(super) struct System {
    pub links: Range<usize>,
    pub joints: Range<usize>,
    pub contacts: Range<usize>,
    /// Whether it is direct, and has a member with iterative contacts.
    pub answers_lanes: bool,
    /// The multiplications of one factorisation.
    pub work: u64,
    /// Whether `factor` is that of the free rows as they are.
    pub is_factored: bool,
    factor: Factor,
    /// The rows that it is of, and the first of those of each link.
    free: Vec<usize>,
    free_starts: Vec<usize>,
}

impl System {
    pub fn solve(&mut self, parts: Parts<'_>, scratch: &mut Scratch) {
        // Most are one joint, and the compiler drops the loops over links for those.
        match parts.links {
            [link] if link.grip.is_none() => self.solve_links(
                Parts { links: core::slice::from_ref(link), ..parts },
                scratch,
                false,
            ),
            links => self.solve_links(parts, scratch, links.iter().any(|link| link.grip.is_some())),
        }
    }

    #[inline(always)]
    fn solve_links(&mut self, mut parts: Parts<'_>, scratch: &mut Scratch, has_grip: bool) {
        let keeps_bounds = |row: &Row| {
            row.bounded(row.impulse) == row.impulse
                && !(row.is_free && row.bounds[0] == row.bounds[1])
        };
        if has_grip
            || !parts
                .links
                .iter()
                .all(|link| parts.rows[link.rows.clone()].iter().all(keeps_bounds))
        {
            self.follow_bounds(&mut parts, false);
        }
        let mut factorisations = 0;
        let patience = if self.work * PATIENCE[1] <= BUDGET {
            PATIENCE[1]
        } else {
            (BUDGET / self.work).max(PATIENCE[0])
        };
        for round in 1.. {
            loop {
                if !self.is_factored {
                    factorisations += 1;
                    self.factorise(&parts, scratch);
                }
                if self.balance(&mut parts, scratch, factorisations >= patience + PATIENCE[0]) {
                    break;
                }
            }
            if round.max(factorisations) >= patience {
                return (0..SWEEPS).for_each(|_| Self::sweep(&mut parts));
            }
            let has_freed = self.free_rows(&mut parts);
            if !((has_grip && self.follow_bounds(&mut parts, true)) || has_freed) {
                return;
            }
        }
    }

    #[inline(always)]
    fn factorise(&mut self, Parts { links, rows, members }: &Parts<'_>, scratch: &mut Scratch) {
        let Self { factor, free, free_starts, .. } = self;
        factor.clear();
        free.clear();
        free_starts.clear();
        for (index, link) in links.iter().enumerate() {
            let start = free.len();
            free_starts.push(start);
            for place in link.rows.clone().filter(|&place| rows[place].is_free) {
                let row = &rows[place];
                for other in link.first_neighbor..index {
                    for column in free_starts[other]..free_starts[other + 1] {
                        let theirs = &rows[free[column]].jacobian;
                        factor.push_entry(
                            column,
                            link.coupling_with(&row.jacobian, &links[other], theirs, members),
                        );
                    }
                }
                for column in start..free.len() {
                    factor.push_entry(
                        column,
                        link.coupling(&row.jacobian, &rows[free[column]].jacobian, members),
                    );
                }
                factor.push_diagonal(row.response + row.compliance, row.compliance.half());
                free.push(place);
            }
        }
        free_starts.push(free.len());
        if scratch.values.len() < free.len() {
            scratch.resize(free.len());
        }
        self.is_factored = true;
    }

    /// Solves the free rows, and tells whether they keep their bounds. If not, it only holds some that
    /// do not, or if `is_last` all that ever could.
    #[inline(always)]
    fn balance(
        &mut self,
        Parts { links, rows, members }: &mut Parts<'_>,
        scratch: &mut Scratch,
        is_last: bool,
    ) -> bool {
        let Scratch { values, kept, sums } = scratch;
        let (free, is_lone) = (&self.free[..], links.len() == 1);
        let values = &mut values[..free.len()];
        let weighted =
            |value: Real, weight: Real| if is_lone { value } else { value.times(weight).cap() };
        let columns = |link: usize| {
            if is_lone { 0..free.len() } else { self.free_starts[link]..self.free_starts[link + 1] }
        };
        for (index, link) in links.iter().enumerate() {
            let speeds = link.speeds(members);
            for column in columns(index) {
                values[column] = -weighted(rows[free[column]].excess(&speeds), link.weights[0]);
            }
        }
        self.factor.solve(values, sums);

        let mut leaking = 0;
        for (index, link) in links.iter().enumerate() {
            for column in columns(index) {
                let row = &rows[free[column]];
                values[column] = (row.impulse + weighted(values[column], link.weights[1]))
                    .clamp(-MAX_IMPULSE, MAX_IMPULSE);
                leaking += usize::from(row.leaks);
            }
        }
        if leaking == free.len() {
            values.iter_mut().for_each(|impulse| *impulse -= *impulse * LEAK);
        } else if leaking > 0 {
            self.leak_partly(&links[0], rows, members, values, kept, sums);
        }

        let is_within =
            free.iter().zip(&*values).all(|(&row, &value)| rows[row].bounded(value) == value);
        for (index, link) in links.iter().enumerate() {
            let (free, wanted, mut push) =
                (&free[columns(index)], &values[columns(index)], Push::default());
            if is_within {
                for (&row, &value) in free.iter().zip(wanted) {
                    push.set(&mut rows[row], value);
                }
            } else {
                hold(rows, free, wanted, is_last, &mut push);
            }
            link.apply(&push, members);
        }
        self.is_factored = is_within;
        is_within
    }

    /// Softens the `impulses` of a lone joint's free rows, so that those which leak give way by a part
    /// of what the joint does for them, and its motors and springs do not.
    fn leak_partly(
        &self,
        link: &Link,
        rows: &[Row],
        members: &[Member],
        impulses: &mut [Real],
        kept: &mut [Real],
        sums: &mut [Wide],
    ) {
        let free = || self.free.iter().map(|&row| &rows[row]).zip(&*impulses);
        for (kept, (row, &own)) in kept.iter_mut().zip(free()) {
            let effects = free().map(|(other, &impulse)| {
                link.coupling(&row.jacobian, &other.jacobian, members).times(impulse)
            });
            *kept = if row.leaks {
                Real::ZERO
            } else {
                (effects.sum::<Wide>() + row.compliance.times(own)).cap()
            };
        }
        self.factor.solve(kept, sums);
        for (impulse, &kept) in impulses.iter_mut().zip(&*kept) {
            *impulse = (*impulse + (kept - *impulse) * LEAK).clamp(-MAX_IMPULSE, MAX_IMPULSE);
        }
    }

    /// Tells whether it has freed any.
    #[inline(always)]
    fn free_rows(&mut self, Parts { links, rows, members }: &mut Parts<'_>) -> bool {
        for link in *links {
            let speeds = link.speeds(members);
            for row in rows[link.rows.clone()].iter_mut().filter(|row| !row.is_free) {
                let excess = row.excess(&speeds);
                row.is_free = (excess < -SLACK && row.impulse < row.bounds[1])
                    || (excess > SLACK && row.impulse > row.bounds[0]);
                self.is_factored &= !row.is_free;
            }
        }
        !self.is_factored
    }

    /// Fits friction to its load, and every impulse to its bounds. Tells whether any has moved, and if
    /// `is_lenient` leaves those that would hardly do so.
    fn follow_bounds(
        &mut self,
        Parts { links, rows, members }: &mut Parts<'_>,
        is_lenient: bool,
    ) -> bool {
        let mut has_moved = false;
        for link in *links {
            let (rows, mut push) = (&mut rows[link.rows.clone()], Push::default());
            let (mut limit, mut tolerance) = (Real::ZERO, Real::ZERO);
            for index in 0..rows.len() {
                let (mut bounds, mut impulse) = (rows[index].bounds, rows[index].impulse);
                if let Some(grip) = link.grip.filter(|grip| index >= grip.points) {
                    if index == grip.points {
                        let load: Real = rows[..index].iter().map(|row| row.impulse).sum();
                        limit = (load * grip.coefficient).min(MAX_IMPULSE);
                        tolerance =
                            if is_lenient { limit / 128 + real!(0.0000001) } else { Real::ZERO };
                    }
                    // The first tangent lies along the slip or the load, and the second gets what is left.
                    let first = rows[grip.points].impulse;
                    let most = if index == grip.points + 1 {
                        (limit.times(limit) - first.times(first)).sqrt()
                    } else {
                        limit
                    };
                    if !rows[index].is_free && impulse != Real::ZERO && impulse.abs() >= bounds[1] {
                        impulse = most.times_sign_of(impulse);
                    }
                    bounds = [-most, most];
                }
                let (row, impulse) = (&mut rows[index], impulse.max(bounds[0]).min(bounds[1]));
                if impulse == row.impulse || (impulse - row.impulse).abs() > tolerance {
                    has_moved |= impulse != row.impulse;
                    row.bounds = bounds;
                    push.set(row, impulse);
                }
                if row.is_free && row.bounds[0] == row.bounds[1] {
                    (row.is_free, self.is_factored) = (false, false);
                }
            }
            link.apply(&push, members);
        }
        has_moved
    }

    /// One row at a time, which can only take energy out.
    fn sweep(Parts { links, rows, members }: &mut Parts<'_>) {
        for link in *links {
            for row in &mut rows[link.rows.clone()] {
                let (excess, mut push) = (row.excess(&link.speeds(members)), Push::default());
                let change =
                    (excess / (row.response + row.compliance)).clamp(-MAX_IMPULSE, MAX_IMPULSE);
                push.set(row, row.bounded(row.impulse - change));
                link.apply(&push, members);
            }
        }
    }
}

/// Of a link's `free` rows, holds the first that would leave its bounds on the way to the `wanted`
/// impulses, since its others may need no holding then. If `is_last`, it holds all that ever could.
fn hold(rows: &mut [Row], free: &[usize], wanted: &[Real], is_last: bool, push: &mut Push) {
    if is_last {
        return free
            .iter()
            .for_each(|&row| rows[row].is_free = rows[row].bounds == [-MAX_IMPULSE, MAX_IMPULSE]);
    }
    let leaving =
        free.iter().zip(wanted).filter(|&(&row, &value)| rows[row].bounded(value) != value);
    let way_within = |&(&row, &value): &(&usize, &Real)| {
        (rows[row].bounded(value) - rows[row].impulse) / (value - rows[row].impulse)
    };
    if let Some((&row, &value)) = leaving.min_by_key(way_within) {
        let row = &mut rows[row];
        row.is_free = false;
        push.set(row, row.bounded(value));
    }
}

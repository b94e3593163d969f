//! Up to eight pivots, side by side.

use super::pivot::{MAX_TURNS, Pivot};
use crate::math::lanes::{Row, Row3, WIDTH};
use crate::math::narrow::{DISTANCE, Narrow, Narrow3, RATIO, SPEED};
use crate::math::precise::Real;
use crate::step::solver::batch::Arms;
use crate::step::solver::bodies::{Bodies, INVERSE_LENGTH, STILL};
use crate::step::solver::schedule::Job;

/// Three that keep the anchors together along the world's axes, and then the turns.
pub(super) const MAX_ROWS: usize = 3 + MAX_TURNS;

/// Pure numbers up to 256.
pub(super) const COUPLING: u32 = 22;

/// A lane that has no such row has no arms, so that the row does nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct PivotRow {
    pub arms: Arms,
    /// Positive for a lock.
    pub is_lock: Row<RATIO>,
    /// How far it could move down and up at the start of the tick, and how far it has moved since.
    pub rooms: [Row<DISTANCE>; 2],
    pub moved: Row<DISTANCE>,
    /// The impulse that changes its speed by 1, while the locks before it hold.
    pub mass: Row<COUPLING>,
    /// How much of its impulse makes up for a unit of that of each later row.
    pub coupling: [Row<COUPLING>; MAX_ROWS],
    pub impulse: Row<SPEED>,
    pub total_impulse: Row<SPEED>,
}

#[derive(Default)]
pub(super) struct Batch {
    /// As many as any lane has.
    pub row_count: usize,
    lanes: usize,
    pivots: [u32; WIDTH],
    pub bodies: [[u32; WIDTH]; 2],
    pub share: Row<RATIO>,
    pub spin_axes: [[Row3<INVERSE_LENGTH>; 3]; 2],
    /// At the start of the tick.
    pub levers: [Row3<DISTANCE>; 2],
    pub moments: [Row3<DISTANCE>; MAX_TURNS],
    pub rows: [PivotRow; MAX_ROWS],
}

impl Batch {
    pub fn of(jobs: &[Job], pivots: &[Pivot], bodies: &Bodies) -> Self {
        let mut batch = Self { lanes: jobs.len(), bodies: [[STILL; WIDTH]; 2], ..Self::default() };
        for (lane, job) in jobs.iter().enumerate() {
            let pivot = &pivots[job.index as usize];
            batch.row_count = batch.row_count.max(3 + pivot.turns().len());
            batch.pivots[lane] = job.index;
            batch.share.set(lane, Narrow::new(pivot.share));
            for side in 0..2 {
                batch.bodies[side][lane] = job.bodies[side];
                batch.levers[side].set(lane, Narrow3::new(pivot.levers[side]));
                for axis in 0..3 {
                    batch.spin_axes[side][axis]
                        .set(lane, bodies.given[job.bodies[side] as usize].spin_axes[axis]);
                }
            }
            for axis in 0..3 {
                batch.rows[axis].set(
                    lane,
                    true,
                    [pivot.span[axis], -pivot.span[axis]],
                    pivot.impulse[axis],
                );
            }
            for (index, turn) in pivot.turns().iter().enumerate() {
                batch.rows[3 + index].set(lane, turn.is_lock, turn.rooms, turn.impulse);
                batch.moments[index].set(lane, Narrow3::new(turn.moment));
            }
        }
        batch
    }

    /// Each lane in use, with the index of its pivot.
    pub fn pivots(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pivots[..self.lanes].iter().map(|&index| index as usize).enumerate()
    }

    /// A row's last impulse, and its sum over the tick.
    #[inline]
    pub fn impulses(&self, lane: usize, row: usize) -> [Real; 2] {
        [self.rows[row].impulse.get(lane).get(), self.rows[row].total_impulse.get(lane).get()]
    }
}

impl PivotRow {
    #[inline(always)]
    fn set(&mut self, lane: usize, is_lock: bool, [below, above]: [Real; 2], impulse: Real) {
        self.is_lock.set(lane, if is_lock { Narrow::ONE } else { Narrow::ZERO });
        self.rooms[0].set(lane, Narrow::new(below));
        self.rooms[1].set(lane, Narrow::new(above));
        self.impulse.set(lane, Narrow::new(impulse));
    }
}

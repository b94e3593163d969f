//! Up to eight joints, side by side.

use super::joint::{MAX_ANGULAR_ROWS, WideJoint};
use crate::math::lanes::{Row, Row3, WIDTH};
use crate::math::narrow::{DISTANCE, Narrow, Narrow3, RATIO, SPEED};
use crate::math::precise::Real;
use crate::step::solver::wide::bodies::{INVERSE_LENGTH, STILL, WideBodies};
use crate::step::solver::wide::body_pairs::Arms;
use crate::step::solver::wide::coloring::Edge;

/// Three rows keep the anchors together along the world's axes, and the angular rows follow.
pub const MAX_ROWS: usize = 3 + MAX_ANGULAR_ROWS;

/// Pure numbers up to 256.
pub const COUPLING: u32 = 22;

/// A lane that has no such row has no arms, so that the row does nothing.
#[derive(Clone, Copy, Default)]
pub struct JointLanes {
    pub arms: Arms,
    /// Positive for a lock.
    pub is_lock: Row<RATIO>,
    /// How far the row could move down and up at the start of the tick, and how far it has moved since.
    pub rooms: [Row<DISTANCE>; 2],
    pub moved: Row<DISTANCE>,
    /// The effective mass, while the locks before this row hold.
    pub mass: Row<COUPLING>,
    /// How much of this row's impulse makes up for a unit of that of each later row.
    pub coupling: [Row<COUPLING>; MAX_ROWS],
    pub impulse: Row<SPEED>,
    pub total_impulse: Row<SPEED>,
}

#[derive(Default)]
pub struct Batch {
    /// As many rows as any lane has.
    pub row_count: usize,
    lanes: usize,
    joints: [u32; WIDTH],
    pub bodies: [[u32; WIDTH]; 2],
    pub share: Row<RATIO>,
    pub spin_axes: [[Row3<INVERSE_LENGTH>; 3]; 2],
    /// The levers, and the torques of the angular rows, at the start of the tick.
    pub levers: [Row3<DISTANCE>; 2],
    pub moments: [Row3<DISTANCE>; MAX_ANGULAR_ROWS],
    pub rows: [JointLanes; MAX_ROWS],
}

impl Batch {
    pub fn new(edges: &[Edge], joints: &[WideJoint], bodies: &WideBodies) -> Self {
        let mut batch = Self { lanes: edges.len(), bodies: [[STILL; WIDTH]; 2], ..Self::default() };
        for (lane, edge) in edges.iter().enumerate() {
            let joint = &joints[edge.index as usize];
            batch.row_count = batch.row_count.max(3 + joint.angular_rows().len());
            batch.joints[lane] = edge.index;
            batch.share.set(lane, Narrow::new(joint.share));
            for side in 0..2 {
                batch.bodies[side][lane] = edge.bodies[side];
                batch.levers[side].set(lane, Narrow3::new(joint.levers[side]));
                for axis in 0..3 {
                    batch.spin_axes[side][axis]
                        .set(lane, bodies.constants[edge.bodies[side] as usize].spin_axes[axis]);
                }
            }
            for axis in 0..3 {
                batch.rows[axis].set(
                    lane,
                    true,
                    [joint.span[axis], -joint.span[axis]],
                    joint.impulse[axis],
                );
            }
            for (index, row) in joint.angular_rows().iter().enumerate() {
                batch.rows[3 + index].set(lane, row.is_lock, row.rooms, row.impulse);
                batch.moments[index].set(lane, Narrow3::new(row.moment));
            }
        }
        batch
    }

    /// Each lane in use, with the index of its joint.
    pub fn joints(&self) -> impl Iterator<Item = (usize, usize)> {
        self.joints[..self.lanes].iter().map(|&index| index as usize).enumerate()
    }

    /// A row's last impulse, and its sum over the tick.
    #[inline]
    pub fn impulses(&self, lane: usize, row: usize) -> [Real; 2] {
        [self.rows[row].impulse.get(lane).get(), self.rows[row].total_impulse.get(lane).get()]
    }
}

impl JointLanes {
    #[inline(always)]
    fn set(&mut self, lane: usize, is_lock: bool, [below, above]: [Real; 2], impulse: Real) {
        self.is_lock.set(lane, if is_lock { Narrow::ONE } else { Narrow::ZERO });
        self.rooms[0].set(lane, Narrow::new(below));
        self.rooms[1].set(lane, Narrow::new(above));
        self.impulse.set(lane, Narrow::new(impulse));
    }
}

//! Up to eight joints, side by side.

use super::joint::{AngularRow, WideJoint};
use crate::frame::JointImpulses;
use crate::math::lanes::{Row, Row3, WIDTH};
use crate::math::narrow::{DISTANCE, Narrow, Narrow3, RATIO, SPEED};
use crate::math::precise::{Real, Vector};
use crate::step::solver::wide::bodies::{INVERSE_LENGTH, STILL, WideBodies};
use crate::step::solver::wide::body_pairs::Arms;
use crate::step::solver::wide::coloring::Edge;
use crate::step::tuning::{JOINT_IMPULSE_SCALE, MAX_STALE_LEVER};

/// Three rows keep the anchors together along the world's axes. The angular rows follow: three axes and a cone.
pub const MAX_ANGULAR_ROWS: usize = 4;
pub const MAX_ROWS: usize = 3 + MAX_ANGULAR_ROWS;

/// Pure numbers up to 256.
pub const COUPLING: u32 = 22;

/// A lane that has no such row has no arms, so that the row does nothing.
#[derive(Clone, Copy, Default)]
pub struct JointLanes {
    pub arms: Arms,
    /// The effective mass and its inverse, while the locks before this row hold.
    pub mass: Row<COUPLING>,
    pub response: Row<SPEED>,
    /// How much of this row's impulse makes up for a unit of that of each later row.
    pub coupling: [Row<COUPLING>; MAX_ROWS],
    pub state: RowState,
}

#[derive(Clone, Copy, Default)]
pub struct RowState {
    /// Positive for a lock.
    pub is_lock: Row<RATIO>,
    /// How far the row could move down and up at the start of the tick, and how far it has moved since.
    pub rooms: [Row<DISTANCE>; 2],
    pub moved: Row<DISTANCE>,
    /// The impulse of all that acts on the row, and its sum over the tick.
    pub impulse: Row<SPEED>,
    pub total_impulse: Row<SPEED>,
}

/// What acts on an angular row beside its limits. Each is set if any lane has it, and is zero in the others.
#[derive(Clone, Copy, Default)]
pub struct Drives {
    pub spring: Option<SpringLanes>,
    pub motor: Option<MotorLanes>,
    pub friction: Option<FrictionLanes>,
}

#[derive(Clone, Copy, Default)]
pub struct SpringLanes {
    pub stiffness: Row<SPEED>,
    pub resistance: Row<RATIO>,
    pub from_target: Row<DISTANCE>,
    /// The stiffness times the distance from the target, in this sub-step.
    pub tension: Row<SPEED>,
    pub impulse: Row<SPEED>,
}

#[derive(Clone, Copy, Default)]
pub struct MotorLanes {
    pub velocity: Row<SPEED>,
    /// Positive for a servo.
    pub is_servo: Row<RATIO>,
    pub from_target: Row<DISTANCE>,
    pub max_impulse: Row<SPEED>,
    /// The speed that the motor asks for in this sub-step, and the part of its impulse that it lets go.
    pub goal: Row<SPEED>,
    pub impulse_scale: Row<RATIO>,
    pub impulse: Row<SPEED>,
}

#[derive(Clone, Copy, Default)]
pub struct FrictionLanes {
    pub max_impulse: Row<SPEED>,
    pub impulse: Row<SPEED>,
}

#[derive(Default)]
pub struct Batch {
    /// As many rows as any lane has.
    pub row_count: usize,
    /// How many of the first rows are locks in every lane.
    pub lock_count: usize,
    pub can_break: bool,
    lanes: usize,
    joints: [u32; WIDTH],
    pub bodies: [[u32; WIDTH]; 2],
    pub share: Row<RATIO>,
    /// The part of its rigid impulse that each joint lets go.
    pub impulse_scale: Row<RATIO>,
    pub spin_axes: [[Row3<INVERSE_LENGTH>; 3]; 2],
    /// The levers, and the torques of the angular rows, at the start of the tick.
    pub levers: [Row3<DISTANCE>; 2],
    pub moments: [Row3<DISTANCE>; MAX_ANGULAR_ROWS],
    /// The levers at the last factorisation, and how far each may move before the next.
    pub factored_levers: [Row3<DISTANCE>; 2],
    pub lever_tolerances: [Row<DISTANCE>; 2],
    pub rows: [JointLanes; MAX_ROWS],
    pub drives: [Drives; MAX_ANGULAR_ROWS],
}

impl Batch {
    /// Lanes without a joint get one without rows, between still bodies.
    pub fn load(
        &mut self,
        edges: &[Edge],
        joints: &[WideJoint],
        rows: &[AngularRow],
        bodies: &WideBodies,
    ) {
        (self.lanes, self.row_count, self.lock_count, self.can_break) =
            (edges.len(), 3, MAX_ROWS, false);
        self.bodies = [[STILL; WIDTH]; 2];
        self.moments = Default::default();
        for row in &mut self.rows {
            row.state = RowState::default();
        }
        for drives in &mut self.drives {
            (drives.spring, drives.motor, drives.friction) = (None, None, None);
        }
        if edges.len() < WIDTH {
            (self.levers, self.spin_axes, self.share) = Default::default();
        }
        for (lane, edge) in edges.iter().enumerate() {
            let joint = &joints[edge.index as usize];
            self.joints[lane] = edge.index;
            self.load_joint(lane, joint, edge.bodies, bodies);
            let rows = &rows[joint.rows.clone()];
            for (index, row) in rows.iter().enumerate() {
                self.load_angular_row(lane, index, row);
            }
            self.row_count = self.row_count.max(3 + rows.len());
            self.lock_count =
                self.lock_count.min(3 + rows.iter().filter(|row| row.is_lock).count());
            self.can_break |= joint.load.can_break();
        }
    }

    #[inline]
    fn load_joint(&mut self, lane: usize, joint: &WideJoint, sides: [u32; 2], bodies: &WideBodies) {
        self.share.set(lane, Narrow::new(joint.share).without_ties());
        let impulse_scale = if joint.is_rigid { Real::ZERO } else { JOINT_IMPULSE_SCALE };
        self.impulse_scale.set(lane, Narrow::new(impulse_scale));
        for side in 0..2 {
            self.bodies[side][lane] = sides[side];
            self.levers[side].set(lane, Narrow3::new(joint.levers[side]));
            self.lever_tolerances[side]
                .set(lane, Narrow::new(joint.thinnest[side] * MAX_STALE_LEVER));
            for axis in 0..3 {
                self.spin_axes[side][axis]
                    .set(lane, bodies.constants[sides[side] as usize].spin_axes[axis]);
            }
        }
        for axis in 0..3 {
            let state = &mut self.rows[axis].state;
            state.rooms[0].set(lane, Narrow::new(joint.span[axis]));
            state.impulse.set(lane, Narrow::new(joint.impulse[axis]));
        }
    }

    #[inline]
    fn load_angular_row(&mut self, lane: usize, index: usize, row: &AngularRow) {
        let (state, drives) = (&mut self.rows[3 + index].state, &mut self.drives[index]);
        self.moments[index].set(lane, row.moment);
        state.is_lock.set(lane, if row.is_lock { Narrow::ONE } else { Narrow::ZERO });
        state.rooms[0].set(lane, row.rooms[0]);
        state.rooms[1].set(lane, row.rooms[1]);
        state
            .impulse
            .set(lane, row.impulses.into_iter().fold(Narrow::ZERO, Narrow::saturating_add));
        if let Some(spring) = row.spring {
            let lanes = drives.spring.get_or_insert_default();
            lanes.stiffness.set(lane, spring.stiffness);
            lanes.resistance.set(lane, spring.resistance);
            lanes.from_target.set(lane, spring.from_target);
            lanes.impulse.set(lane, row.impulses[JointImpulses::SPRING]);
        }
        if let Some(motor) = row.motor {
            let lanes = drives.motor.get_or_insert_default();
            lanes.velocity.set(lane, motor.velocity);
            lanes.is_servo.set(lane, motor.from_target.map_or(Narrow::ZERO, |_| Narrow::ONE));
            lanes.from_target.set(lane, motor.from_target.unwrap_or_default());
            lanes.max_impulse.set(lane, motor.max_impulse);
            lanes.impulse.set(lane, row.impulses[JointImpulses::MOTOR]);
        }
        if row.max_friction > Narrow::ZERO {
            let lanes = drives.friction.get_or_insert_default();
            lanes.max_impulse.set(lane, row.max_friction);
            lanes.impulse.set(lane, row.impulses[JointImpulses::FRICTION]);
        }
    }

    /// Each lane in use, with the index of its joint.
    pub fn joints(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.joints.into_iter().take(self.lanes).map(|index| index as usize).enumerate()
    }

    /// A lane's linear and angular impulse, from one that each row has.
    #[inline]
    pub fn impulse(&self, lane: usize, of_row: impl Fn(&RowState) -> &Row<SPEED>) -> [Vector; 2] {
        let of_row = |row: usize| of_row(&self.rows[row].state).get(lane).get();
        let mut torque = Vector::ZERO;
        for row in 3..self.row_count {
            if of_row(row) != Real::ZERO {
                torque += self.moments[row - 3].get(lane) * of_row(row);
            }
        }
        [Vector::from_fn(of_row), torque]
    }

    /// The impulses on one of a lane's angular rows, in the order of `JointImpulses`.
    #[inline]
    pub fn angular_impulses(&self, lane: usize, index: usize) -> [Real; 4] {
        let Drives { spring, motor, friction } = &self.drives[index];
        let of = |row: Option<&Row<SPEED>>| row.map_or(Real::ZERO, |row| row.get(lane).get());
        let spring = of(spring.as_ref().map(|spring| &spring.impulse));
        let motor = of(motor.as_ref().map(|motor| &motor.impulse));
        let friction = of(friction.as_ref().map(|friction| &friction.impulse));
        let all = self.rows[3 + index].state.impulse.get(lane).get();
        [all - spring - motor - friction, spring, motor, friction]
    }

    /// Takes back a `part` of a lane's impulses, and has that lane do nothing from now on.
    pub fn break_lane(&mut self, lane: usize, part: Real, bodies: &mut WideBodies) {
        let [force, _] = self.impulse(lane, |state| &state.impulse);
        let share = self.share.get(lane).get();
        for (side, share) in [(0, share), (1, share - Real::ONE)] {
            let body = core::mem::replace(&mut self.bodies[side][lane], STILL);
            if body != STILL {
                let rows = self.rows[..self.row_count].iter();
                let spin: Vector = rows
                    .map(|row| row.arms[side].get(lane) * row.state.impulse.get(lane).get())
                    .sum();
                let [linear, angular] = bodies.speeds[body as usize].parts();
                let factor = share * part;
                bodies.overwrite(
                    body,
                    Row::from_parts([linear - force * factor, angular - spin * factor]),
                );
            }
        }
        for JointLanes { state, .. } in &mut self.rows {
            state.impulse.set(lane, Narrow::ZERO);
            state.moved.set(lane, Narrow::ZERO);
            state.rooms.iter_mut().for_each(|room| room.set(lane, Narrow::ZERO));
        }
        for Drives { spring, motor, friction } in &mut self.drives {
            if let Some(spring) = spring {
                spring.stiffness.set(lane, Narrow::ZERO);
                spring.impulse.set(lane, Narrow::ZERO);
            }
            let of_motor =
                motor.iter_mut().flat_map(|motor| [&mut motor.max_impulse, &mut motor.impulse]);
            let of_friction =
                friction.iter_mut().flat_map(|lanes| [&mut lanes.max_impulse, &mut lanes.impulse]);
            of_motor.chain(of_friction).for_each(|row| row.set(lane, Narrow::ZERO));
        }
    }
}

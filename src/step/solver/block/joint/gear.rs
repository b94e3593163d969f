//! A gear: C = (q₂ − p₂) − ratio·(q₁ − p₁) = 0, and J = J₂ − ratio·J₁. Here q is the main coordinate of
//! each of its two joints, and p the *phase* at which it has no error.
//!
//! The phase moves along with the first joint, so only small differences are ever taken, and no turns
//! need to be counted.

use super::frames::{Frames, Measurement, wrenches};
use crate::frame::JointData;
use crate::math::precise::{Real, Vector};
use crate::step::solver::block::body::BlockBody;
use crate::step::solver::joint_rows::{Coordinate, MAX_SPAN};

/// What a gear adds to the row of its second joint.
pub struct Gear {
    /// The first joint's frames, and its levers and direction as last measured.
    frames: Frames,
    levers: [Vector; 2],
    direction: Vector,
    pub coordinates: [Coordinate; 2],
    pub ratio: Real,
    /// Unset until the first measurement of a new gear.
    pub phase: Option<[Real; 2]>,
    /// 1 if the gear's second body is that of its second joint, and else −1.
    pub sign: i32,
}

impl Gear {
    /// `frames` are those of the first of its `joints`.
    pub fn new(
        gear: &JointData,
        joints: [&JointData; 2],
        frames: Frames,
        phase: Option<[Real; 2]>,
    ) -> Self {
        Self {
            frames,
            levers: [Vector::ZERO; 2],
            direction: Vector::ZERO,
            coordinates: joints.map(|joint| Coordinate(joint.def.kind.main_axis() as usize)),
            ratio: Real::from_fx(gear.def.ratio),
            phase,
            sign: if joints[1].bodies[1] == gear.bodies[1] { 1 } else { -1 },
        }
    }

    /// Measures the first joint as its bodies now stand, moves the phase on, and returns the error.
    pub fn follow(&mut self, second: &Measurement, bodies: &[BlockBody]) -> Real {
        let first = self.frames.measure(bodies, |body| &body.pose);
        (self.levers, self.direction) = (first.levers, first.direction(self.coordinates[0]));
        let values = self.values([&first, second]);
        let error = self.error(values);
        self.phase = Some([values[0], values[1] - error]);
        error
    }

    /// The error at the bodies' next poses.
    pub fn next_error(&self, second: &Measurement, bodies: &[BlockBody]) -> Real {
        self.error(self.values([&self.frames.measure(bodies, |body| &body.next_pose), second]))
    }

    /// The first joint's part of the row, which is multiplied by `length`.
    pub fn wrenches(&self, length: Real) -> [(usize, [Vector; 2]); 2] {
        wrenches(
            self.frames.bodies,
            self.levers,
            self.coordinates[0],
            self.direction * -(self.ratio * length),
        )
    }

    fn values(&self, joints: [&Measurement; 2]) -> [Real; 2] {
        [0, 1].map(|side| self.reduced(side, joints[side].value(self.coordinates[side])))
    }

    fn error(&self, values: [Real; 2]) -> Real {
        let phase = self.phase.unwrap_or(values);
        let expected = phase[1] + self.reduced(0, values[0] - phase[0]).times(self.ratio).cap();
        self.reduced(1, values[1] - expected)
    }

    /// Brings a coordinate or a difference into range. A wheel that is a whole turn off is not off at all.
    fn reduced(&self, side: usize, value: Real) -> Real {
        if self.coordinates[side].is_angular() {
            value.turned_towards(Real::ZERO)
        } else {
            value.clamp(-MAX_SPAN * 4, MAX_SPAN * 4)
        }
    }
}

//! A block body's twin in the wide solver, if it has iterative contacts. Each side passes on what it changes.

use crate::geometry::SpinFrame;
use crate::math::lanes::Row;
use crate::math::narrow::SPEED;
use crate::math::precise::Vector;
use crate::step::solver::wide::WideBodies;

pub struct WideLink {
    index: u32,
    /// The wide solver keeps these axes and radii for the whole tick.
    spin: SpinFrame,
    /// The twin's speeds and travel when they were last seen.
    speed: Row<SPEED>,
    travel: [Vector; 2],
}

impl WideLink {
    pub fn new(wide: &WideBodies, index: u32) -> Self {
        Self {
            index,
            spin: *wide.spin_frame(index),
            speed: wide.speeds[index as usize],
            travel: [Vector::ZERO; 2],
        }
    }

    /// The change of the twin's speeds, with its spin in the frame `to`.
    #[inline]
    pub fn read(&mut self, wide: &WideBodies, to: &SpinFrame) -> [Vector; 2] {
        let now = wide.speeds[self.index as usize];
        let [linear, angular] = now.minus(&self.speed).parts();
        self.speed = now;
        [linear, if angular == Vector::ZERO { angular } else { convert(angular, &self.spin, to) }]
    }

    /// Gives the twin these speeds, whose spin is in the frame `from`.
    #[inline]
    pub fn write(
        &mut self,
        wide: &mut WideBodies,
        [linear, angular]: [Vector; 2],
        from: &SpinFrame,
    ) {
        self.speed = Row::from_parts([linear, convert(angular, from, &self.spin)]);
        wide.overwrite(self.index, self.speed);
    }

    /// Moves the twin as far as these speeds would in a sub-step. Their spin is in the frame `from`.
    pub fn displace(
        &self,
        wide: &mut WideBodies,
        [linear, angular]: [Vector; 2],
        from: &SpinFrame,
    ) {
        wide.displace(self.index, [linear, convert(angular, from, &self.spin)]);
    }

    /// Notes the twin's travel, if a bounce could set that back.
    #[inline]
    pub fn note_travel(&mut self, wide: &WideBodies) {
        if wide.may_bounce {
            self.travel = wide.travel(self.index);
        }
    }

    /// The shift and the turn, in world axes, by which a bounce has set the twin back since.
    #[inline]
    pub fn setback(&self, wide: &WideBodies) -> Option<[Vector; 2]> {
        if !wide.has_bounced || wide.travel(self.index) == self.travel {
            return None;
        }
        let [shift, turn] = wide.travel(self.index);
        Some([shift - self.travel[0], self.spin.angular_velocity_of(turn - self.travel[1])])
    }
}

/// The same angular velocity, as spin speeds in another frame.
#[inline(always)]
fn convert(speed: Vector, from: &SpinFrame, to: &SpinFrame) -> Vector {
    if from.axes.is_none() && from.radii == to.radii {
        speed
    } else {
        to.speed_of(from.angular_velocity_of(speed))
    }
}

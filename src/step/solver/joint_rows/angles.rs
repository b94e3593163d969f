//! Measures a joint's angular coordinates.

use super::row::Coordinate;
use crate::frame::{Frame, JointAngles, JointData, JointImpulses, JointReaction, Winding};
use crate::math::precise::{Matrix, Real, Rotation, Vector};

/// What it takes to measure one joint's angles, from moment to moment.
#[derive(Clone, Copy)]
pub struct AngleGauge {
    /// Whether anything depends on the angles' values. Friction alone acts about the first body's axes.
    is_measured: bool,
    only_swing_axis: Option<usize>,
    /// An axle bears no torque about the heavier body's axis, so a lopsided rotor cannot speed itself up.
    is_axle_of_first: bool,
    counts_turns: bool,
    /// Of the twist, and of a lone swing axis.
    windings: [Winding; 2],
    pub last: [Real; 2],
}

/// A joint's angles at one moment.
pub struct Angles {
    /// The joint's axes in its first body, as columns.
    pub axes: Matrix,
    local: JointAngles,
}

impl AngleGauge {
    /// `share` is the second body's.
    #[inline]
    pub fn new(frame: &Frame, joint: &JointData, stored: &JointImpulses, share: Real) -> Self {
        let (def, mut last) = (&joint.def, stored.angles);
        let counts_turns = def.kind.counts_turns();
        if counts_turns {
            last[0] = frame.state.reactions.value(joint.id.slot()).twist;
        }
        let only_swing_axis = def.only_swing_axis();
        Self {
            is_measured: def.swing_limit.is_some()
                || def.freedoms[3..].iter().any(|freedom| freedom.depends_on_position()),
            only_swing_axis,
            is_axle_of_first: def.has_no_swing() && share * 2 >= Real::ONE,
            counts_turns,
            windings: [def.winding(0), def.winding(only_swing_axis.unwrap_or(1))],
            last,
        }
    }

    /// `rotations` are the joint's two sets of axes in the world.
    #[inline]
    pub fn measure(&self, rotations: [Rotation; 2]) -> Angles {
        let mut local = Angles::NONE.local;
        if self.is_measured {
            local = JointAngles::between(rotations, self.only_swing_axis);
            let unwrap = |index: usize, angle: Real| {
                let unwrapped = self.windings[index].unwrap(angle, self.last[index]);
                if unwrapped.abs() < JointReaction::MAX_TWIST { unwrapped } else { angle }
            };
            local.values[0] = unwrap(0, local.values[0]);
            if let Some(axis) = self.only_swing_axis {
                local.values[axis] = unwrap(1, local.values[axis]);
            }
        }
        if self.is_axle_of_first {
            local.gradients[1..].copy_from_slice(&Vector::AXES[1..]);
        }
        Angles { axes: rotations[0].to_matrix(), local }
    }

    /// Takes these as the last angles.
    #[inline]
    pub fn follow(&mut self, angles: &Angles) {
        let values = angles.local.values;
        self.last = [values[0], self.only_swing_axis.map_or(Real::ZERO, |axis| values[axis])];
    }

    /// The twist with its whole turns, where those count.
    pub fn counted_twist(&self) -> Real {
        if self.counts_turns { self.last[0] } else { Real::ZERO }
    }
}

impl Angles {
    pub const NONE: Self = Self {
        axes: Matrix::IDENTITY,
        local: JointAngles {
            values: [Real::ZERO; 3],
            gradients: Vector::AXES,
            cone: (Real::ZERO, Vector::Y),
        },
    };

    /// The value of an angular coordinate.
    #[inline(always)]
    pub fn value(&self, coordinate: Coordinate) -> Real {
        self.local
            .values
            .get(coordinate.0 - Coordinate::TWIST.0)
            .map_or(self.local.cone.0, |&value| value)
    }

    /// The gradient of an angular coordinate, in world axes.
    #[inline(always)]
    pub fn gradient(&self, coordinate: Coordinate) -> Vector {
        let local = self.local.gradients.get(coordinate.0 - Coordinate::TWIST.0);
        &self.axes * local.map_or(self.local.cone.1, |&gradient| gradient)
    }
}

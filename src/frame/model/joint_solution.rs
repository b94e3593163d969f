//! What the solver leaves behind for each joint.

use serde::{Deserialize, Serialize};

use crate::codec::{compare_fields, compare_whole, compared_records, serde_records};
use crate::math::FxVec3;
use crate::math::precise::{Real, real};

/// What the last step that solved a joint found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct JointReaction {
    /// With whole turns, and only where those count.
    pub twist: Real,
    pub force: FxVec3,
    pub torque: FxVec3,
}

impl JointReaction {
    /// A wheel that has turned this far starts its count of turns anew, in radians.
    pub const MAX_TWIST: Real = real!(100000000);
}

/// How a joint was last solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum JointSolver {
    #[default]
    Iterative,
    Direct,
    /// Iteratively, since its group was too large for the direct solver.
    Fallback,
}

compare_whole!(JointSolver);

/// What a joint carries from tick to tick. Impulses are over `mass`, and those of a sub-step of the
/// settings, however many its island took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct JointImpulses {
    pub mass: Real,
    /// The impulses of each axis's limits, spring, motor and friction.
    pub axes: [[Real; 4]; 6],
    pub swing: Real,
    /// The sizes of the joint's linear and of its angular impulse.
    pub stress: [Real; 2],
    /// The last twist and the last angle of a lone swing axis, for their whole turns. Of a gear, the
    /// coordinates of its two joints at which it has no error.
    pub angles: [Real; 2],
    pub solved_by: JointSolver,
}

impl JointImpulses {
    /// The load of 10⁸ times its mass, under the Earth's gravity.
    pub const MAX_IMPULSE: Real = real!(4000000);
    pub const NONE: Self = Self {
        mass: Real::ZERO,
        axes: [[Real::ZERO; 4]; 6],
        swing: Real::ZERO,
        stress: [Real::ZERO; 2],
        angles: [Real::ZERO; 2],
        solved_by: JointSolver::Iterative,
    };

    /// The places of an axis's impulses.
    pub const LIMITS: usize = 0;
    pub const SPRING: usize = 1;
    pub const MOTOR: usize = 2;
    pub const FRICTION: usize = 3;

    /// An impulse of an axis, or after the six axes that of the swing limit.
    #[inline]
    pub fn get(&self, coordinate: usize, slot: usize) -> Real {
        self.axes.get(coordinate).map_or(self.swing, |impulses| impulses[slot])
    }

    #[inline]
    pub fn set(&mut self, coordinate: usize, slot: usize, impulse: Real) {
        *self.axes.get_mut(coordinate).map_or(&mut self.swing, |impulses| &mut impulses[slot]) =
            impulse;
    }
}

compared_records! {
    JointReaction { twist, force, torque }
}

// A solver's cache.
serde_records!(JointImpulses);

compare_fields! {
    JointImpulses { mass, axes, swing, stress, angles, solved_by }
}

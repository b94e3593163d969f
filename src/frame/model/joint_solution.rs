//! What the solver leaves behind for each joint.

use serde::{Deserialize, Serialize};

use crate::codec::{compare_fields, compared_records, serde_records};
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

/// A joint's impulses in the last sub-step, over `mass`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct JointImpulses {
    pub mass: Real,
    /// Those of each axis's limits, spring and motor.
    pub axes: [[Real; 3]; 6],
    pub swing: Real,
    /// What last strained its bodies: the sizes of a linear and an angular impulse.
    pub stress: [Real; 2],
}

impl JointImpulses {
    /// The load of 10⁸ times its mass, under the Earth's gravity.
    pub const MAX_IMPULSE: Real = real!(4000000);
    pub const NONE: Self = Self {
        mass: Real::ZERO,
        axes: [[Real::ZERO; 3]; 6],
        swing: Real::ZERO,
        stress: [Real::ZERO; 2],
    };

    /// The impulse of an axis's limits, or after the six axes that of the swing limit.
    #[inline]
    pub fn of_limits(&self, coordinate: usize) -> Real {
        self.axes.get(coordinate).map_or(self.swing, |impulses| impulses[0])
    }

    #[inline]
    pub fn of_limits_mut(&mut self, coordinate: usize) -> &mut Real {
        self.axes.get_mut(coordinate).map_or(&mut self.swing, |impulses| &mut impulses[0])
    }
}

compared_records! {
    JointReaction { twist, force, torque }
}

// A solver's cache.
serde_records!(JointImpulses);

compare_fields! {
    JointImpulses { mass, axes, swing, stress }
}

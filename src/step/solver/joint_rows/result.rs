//! What a tick has made of a joint.

use crate::frame::{JointId, JointImpulses, JointReaction};
use crate::math::FxVec3;
use crate::math::precise::{Real, Vector};

pub struct JointResult {
    pub id: JointId,
    pub reaction: JointReaction,
    /// For the next tick's warm start.
    pub impulses: JointImpulses,
    pub is_broken: bool,
}

/// The mean force or torque over a tick, from the sum of its impulses over a mass.
pub fn in_newtons(load: Vector, mass: Real, tick_rate: i32) -> FxVec3 {
    let component = |impulse: Real| (impulse.times(mass) * tick_rate).to_fx();
    FxVec3::new(component(load.x), component(load.y), component(load.z))
}

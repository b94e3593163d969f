//! What a joint bears in a tick, and its breaking.

use crate::frame::{JointDef, JointId, JointImpulses, JointReaction};
use crate::math::precise::{Real, Vector};
use crate::math::{Fx, FxVec3};

/// What a tick has made of a joint.
#[derive(Clone)]
pub struct JointResult {
    pub id: JointId,
    pub reaction: JointReaction,
    pub impulses: JointImpulses,
    pub is_broken: bool,
}

/// Each pair is linear, then angular.
#[derive(Clone, Copy)]
pub struct JointLoad {
    /// The impulses on the second body over the reduced mass, summed over the sub-steps so far.
    pub totals: [Vector; 2],
    /// The force and the torque at which the joint breaks.
    thresholds: [Option<Fx>; 2],
    pub is_broken: bool,
}

impl JointLoad {
    #[inline]
    pub fn new(def: &JointDef) -> Self {
        Self {
            totals: [Vector::ZERO; 2],
            thresholds: [def.break_force, def.break_torque],
            is_broken: false,
        }
    }

    #[inline]
    pub fn can_break(&self) -> bool {
        self.thresholds != [None; 2] && !self.is_broken
    }

    /// Adds a sub-step's impulses. If the joint breaks under them, returns the part that was too much.
    pub fn add(
        &mut self,
        impulses: [Vector; 2],
        mass: Real,
        tick_rate: i32,
        sub_steps_left: i32,
    ) -> Option<Real> {
        self.totals = [self.totals[0] + impulses[0], self.totals[1] + impulses[1]];
        let excess = |part: usize| {
            let (threshold, total) = (self.thresholds[part]?, self.totals[part]);
            if (total.length_bound().times(mass) * tick_rate).to_fx() <= threshold {
                return None;
            }
            let size = |impulse: Vector| in_newtons(impulse, mass, tick_rate).length();
            let over = size(total) - threshold;
            (over > 0)
                .then(|| Real::ratio(over.to_bits().into(), size(impulses[part]).to_bits().into()))
        };
        let excess = excess(0).max(excess(1))?;
        // Had the joint held, each later sub-step would have added as much again.
        for (total, impulse) in self.totals.iter_mut().zip(impulses) {
            *total += impulse * sub_steps_left;
        }
        self.is_broken = true;
        Some(excess.min(Real::ONE))
    }

    #[inline]
    pub fn reaction(&self, twist: Real, mass: Real, tick_rate: i32) -> JointReaction {
        let [force, torque] = self.totals.map(|total| in_newtons(total, mass, tick_rate));
        JointReaction { twist, force, torque }
    }
}

/// The mean force or torque over a tick, from the sum of its impulses over a mass.
#[inline]
fn in_newtons(impulse: Vector, mass: Real, tick_rate: i32) -> FxVec3 {
    let component = |impulse: Real| (impulse.times(mass) * tick_rate).to_fx();
    FxVec3::new(component(impulse.x), component(impulse.y), component(impulse.z))
}

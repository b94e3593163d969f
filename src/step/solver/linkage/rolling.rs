//! Rolling resistance, for bodies on ball joints.
//!
//! Neither a joint nor a rolling contact loses energy, so a ragdoll's head would roll round its neck
//! for ever. Wheels and free bodies go without, and roll by the formulas.

use super::Linkage;
use crate::frame::contacts::{Contacts, Manifold};
use crate::frame::limits::Limiter;
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, Vector, real};
use crate::step::actors::Cast;

/// The spin speed lost, over the speed that friction could have taken. With a friction of 0.5, a ball's
/// coefficient of rolling resistance is about 0.02.
const RESISTANCE: Real = real!(0.06);

impl Linkage {
    /// `impulses` are those of the manifolds over this tick.
    pub fn resist_rolling(&mut self, cast: &Cast, contacts: &Contacts, impulses: &[Narrow<SPEED>]) {
        if !self.members.iter().any(|member| member.has_ball_joint) {
            return;
        }
        let mut impulses = impulses.iter();
        for (pair, manifolds) in contacts.iter() {
            let grip = |(manifold, impulse): (&Manifold, &Narrow<SPEED>)| {
                impulse.get() * manifold.dynamic_friction.get()
            };
            let grip: Real = manifolds.iter().zip(&mut impulses).map(grip).sum();
            let Some([subject, other]) =
                grip.is_positive().then(|| cast.sides_of(pair.bodies)).flatten()
            else {
                continue;
            };
            let share = manifolds[0].share.get();
            for (own, other, share) in
                [(subject, other, share), (other, subject, Real::ONE - share)]
            {
                let Some(member) = self.member_of[own.index()] else { continue };
                let member = &mut self.members[member as usize];
                if member.has_ball_joint && member.yields() {
                    // Two limbs that dragged each other along would never stop.
                    let ground = if cast.role(other).is_dynamic {
                        Vector::ZERO
                    } else {
                        cast[other].motion.angular_velocity
                    };
                    let roll = member.speed[1] - member.spin.speed_of(ground);
                    member.speed[1] -= Limiter::default().clamp(roll, grip * share * RESISTANCE);
                }
            }
        }
    }
}

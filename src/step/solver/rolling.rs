//! The small losses that let a ragdoll come to rest.
//!
//! Neither a joint nor a rolling contact loses energy, so its head would roll round its neck for ever, and
//! an arm that a limit holds off the ground would swing on. So a body on a ball joint meets rolling
//! resistance, and while it does, so does what hangs from it on a joint with limits. Wheels, pendulums and
//! free bodies go without, and move by the formulas.
use alloc::vec::Vec;

use crate::frame::Frame;
use crate::frame::contacts::{Contacts, Manifold};
use crate::frame::limits::Limiter;
use crate::geometry::Collider;
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, Vector, real};
use crate::step::actors::{Actor, ActorId, Cast};
use crate::step::clock::Clock;
use crate::step::integrate::Outcome;

/// The spin speed lost, over the speed that friction could have taken. With a friction of 0.5, a ball's
/// coefficient of rolling resistance is about 0.02.
const RESISTANCE: Real = real!(0.06);

/// The same for a body that dangles, over the speed that gravity gives it.
const DANGLING: Real = real!(0.03);

/// For each actor, the spin speed that it may lose, and the angular velocity of the ground that takes it.
#[derive(Default)]
pub(super) struct Rolling(Vec<(Real, Vector)>);

impl Rolling {
    /// `impulses` are those of the manifolds over this tick.
    pub fn gauge(
        &mut self,
        frame: &Frame,
        cast: &Cast,
        clock: &Clock,
        contacts: &Contacts,
        impulses: &[Narrow<SPEED>],
    ) {
        self.0.clear();
        if cast.joints.is_empty() {
            return;
        }
        self.0.resize(cast.roles.len(), Default::default());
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
            for (own, share) in [(subject, share), (other, Real::ONE - share)] {
                if cast.role(own).has_ball_joint && cast.role(own).is_dynamic {
                    self.0[own.index()].0 += grip * share * RESISTANCE;
                }
            }
            // Two limbs that dragged each other along would never stop.
            if !cast.role(other).is_dynamic {
                self.0[subject.index()].1 = cast[other].motion.angular_velocity;
            }
        }
        // Parents are mostly joined before their children, so this reaches down a whole limb.
        for &(id, [first, second]) in &cast.joints {
            let is_braked = |id: ActorId| self.0[id.index()].0.is_positive();
            let (base, limb) = if is_braked(first) { (first, second) } else { (second, first) };
            if is_braked(base)
                && !is_braked(limb)
                && cast.role(limb).is_dynamic
                && frame.coupling(id).is_ok_and(|coupling| coupling.design.has_stops())
            {
                self.0[limb.index()] =
                    (clock.fall.length_bound() * DANGLING, cast[base].motion.angular_velocity);
            }
        }
    }

    #[inline]
    pub fn amend(&self, id: ActorId, actor: &Actor, collider: &Collider, outcome: &mut Outcome) {
        if let Some(&(loss, ground)) = self.0.get(id.index()).filter(|entry| entry.0.is_positive())
        {
            let spin = actor.mobility(collider).spin;
            let roll = spin.speed_of(outcome.velocity[1] - ground);
            outcome.velocity[1] -= spin.angular_velocity_of(Limiter::default().clamp(roll, loss));
        }
    }
}

//! The small losses that let a ragdoll come to rest.
//!
//! Neither a joint nor a rolling contact loses energy, so its head would roll round its neck for ever, and
//! an arm that a limit holds off the ground would swing on. So a body on a ball joint meets rolling
//! resistance, and while it does, so does what hangs from it: on a joint with limits, or on any ball joint if
//! it is part of a figure that lies on the ground. Wheels, pendulums and
//! free bodies go without, and move by the formulas.
use alloc::vec::Vec;

use crate::frame::JointDef;
use crate::frame::Limiter;
use crate::frame::{Contacts, Manifold};
use crate::frame::{Frame, JointKind};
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

/// Each round reaches at least one joint farther: from a hand on the ground to the head, say.
const MAX_ROUNDS: u32 = 4;

#[derive(Clone, Copy, Default)]
struct Brake {
    /// The spin speed that it may lose, and the angular velocity of the ground that takes it.
    loss: Real,
    ground: Vector,
    /// Whether it is joined to another braked body.
    is_limp: bool,
}

/// One for each actor, or none at all.
#[derive(Default)]
pub(super) struct Rolling(Vec<Brake>);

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
        if cast.joints.is_empty() || !cast.roles.iter().any(|role| role.has_ball_joint) {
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
                    self.0[own.index()].loss += grip * share * RESISTANCE;
                }
            }
            // Two limbs that dragged each other along would never stop.
            if !cast.role(other).is_dynamic {
                self.0[subject.index()].ground = cast[other].motion.angular_velocity;
            }
        }
        for _ in 0..MAX_ROUNDS {
            if !self.spread(frame, cast, clock) {
                break;
            }
        }
    }

    /// Brakes what dangles from a braked body, and tells whether that has changed anything.
    fn spread(&mut self, frame: &Frame, cast: &Cast, clock: &Clock) -> bool {
        let mut has_spread = false;
        for &(id, sides) in &cast.joints {
            let [base, limb] = match sides.map(|side| self.0[side.index()].loss.is_positive()) {
                [false, false] => continue,
                [true, false] => sides,
                [false, true] => [sides[1], sides[0]],
                [true, true] => {
                    for side in sides {
                        has_spread |= !core::mem::replace(&mut self.0[side.index()].is_limp, true);
                    }
                    continue;
                }
            };
            let is_limp = self.0[base.index()].is_limp;
            let dangles =
                |def: &JointDef| def.has_stops() || (is_limp && def.kind == JointKind::Ball);
            if cast.role(limb).is_dynamic
                && frame.joint_data(id).is_ok_and(|coupling| dangles(&coupling.def))
            {
                let (loss, ground) =
                    (clock.fall.length_bound() * DANGLING, cast[base].motion.angular_velocity);
                self.0[limb.index()] = Brake { loss, ground, is_limp };
                has_spread |= loss.is_positive();
            }
        }
        has_spread
    }

    #[inline]
    pub fn amend(&self, id: ActorId, actor: &Actor, collider: &Collider, outcome: &mut Outcome) {
        if let Some(&Brake { loss, ground, .. }) =
            self.0.get(id.index()).filter(|brake| brake.loss.is_positive())
        {
            outcome.is_braked = true;
            let spin = actor.mobility(collider).spin;
            let roll = spin.speed_of(outcome.velocity[1] - ground);
            outcome.velocity[1] -= spin.angular_velocity_of(Limiter::default().clamp(roll, loss));
        }
    }
}

//! The small losses that let a ragdoll come to rest.
//!
//! Neither a joint nor a rolling contact loses energy, so its head would roll round its neck for ever, and
//! an arm that a limit holds off the ground would swing on. So a body on a ball joint meets rolling
//! resistance, and while it does, so does what hangs from it: on a joint with limits, or on any ball joint if
//! it is part of a figure that lies on the ground. Wheels, pendulums and
//! free bodies go without, and move by the formulas.

use alloc::vec::Vec;

use crate::frame::{Contacts, Frame, JointDef, JointKind, Limiter, Manifold};
use crate::geometry::Collider;
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, Vector};
use crate::step::bodies::{BodyIndex, Movement, StepBodies, StepBody, StepJoint};
use crate::step::clock::Clock;
use crate::step::tuning::{DANGLING_RESISTANCE, LIMB_ROLLING_RESISTANCE, MAX_DANGLING_ROUNDS};

#[derive(Clone, Copy, Default)]
struct Brake {
    /// The spin speed that it may lose, and the angular velocity of the ground that takes it.
    loss: Real,
    ground: Vector,
    /// Whether it is joined to another braked body.
    is_limp: bool,
}

/// One for each body, or none at all.
#[derive(Default)]
pub struct Rolling(Vec<Brake>);

impl Rolling {
    /// `impulses` are those of the manifolds over this tick.
    pub fn gauge(
        &mut self,
        frame: &Frame,
        bodies: &StepBodies,
        clock: &Clock,
        contacts: &Contacts,
        impulses: &[Narrow<SPEED>],
    ) {
        self.0.clear();
        if bodies.joints.is_empty() || !bodies.all_flags().iter().any(|flags| flags.has_ball_joint)
        {
            return;
        }
        self.0.resize(bodies.len(), Default::default());
        let mut impulses = impulses.iter();
        for (pair, manifolds) in contacts.iter() {
            let friction = |(manifold, impulse): (&Manifold, &Narrow<SPEED>)| {
                impulse.get() * manifold.dynamic_friction.get()
            };
            let friction: Real = manifolds.iter().zip(&mut impulses).map(friction).sum();
            let Some([subject, other]) =
                friction.is_positive().then(|| bodies.sides_of(pair.bodies)).flatten()
            else {
                continue;
            };
            let share = manifolds[0].share.get();
            for (own, share) in [(subject, share), (other, Real::ONE - share)] {
                if bodies.flags(own).has_ball_joint && bodies.flags(own).is_dynamic {
                    self.0[own.get()].loss += friction * share * LIMB_ROLLING_RESISTANCE;
                }
            }
            // Two limbs that dragged each other along would never stop.
            if !bodies.flags(other).is_dynamic {
                self.0[subject.get()].ground = bodies[other].motion.angular_velocity;
            }
        }
        for _ in 0..MAX_DANGLING_ROUNDS {
            if !self.spread(frame, bodies, clock) {
                break;
            }
        }
    }

    /// Brakes what dangles from a braked body, and tells whether that has changed anything.
    fn spread(&mut self, frame: &Frame, bodies: &StepBodies, clock: &Clock) -> bool {
        let mut has_spread = false;
        for &StepJoint { id, bodies: sides } in &bodies.joints {
            let [base, limb] = match sides.map(|side| self.0[side.get()].loss.is_positive()) {
                [false, false] => continue,
                [true, false] => sides,
                [false, true] => [sides[1], sides[0]],
                [true, true] => {
                    for side in sides {
                        has_spread |= !core::mem::replace(&mut self.0[side.get()].is_limp, true);
                    }
                    continue;
                }
            };
            let is_limp = self.0[base.get()].is_limp;
            let dangles =
                |def: &JointDef| def.has_stops() || (is_limp && def.kind == JointKind::Ball);
            if bodies.flags(limb).is_dynamic
                && frame.joint_data(id).is_ok_and(|joint| dangles(&joint.def))
            {
                let (loss, ground) = (
                    clock.gravity_gain.length_bound() * DANGLING_RESISTANCE,
                    bodies[base].motion.angular_velocity,
                );
                self.0[limb.get()] = Brake { loss, ground, is_limp };
                has_spread |= loss.is_positive();
            }
        }
        has_spread
    }

    #[inline]
    pub fn amend(
        &self,
        id: BodyIndex,
        body: &StepBody,
        collider: &Collider,
        movement: &mut Movement,
    ) {
        if let Some(&Brake { loss, ground, .. }) =
            self.0.get(id.get()).filter(|brake| brake.loss.is_positive())
        {
            movement.is_braked = true;
            let spin = body.mobility(collider).spin;
            let roll = spin.speed_of(movement.velocity[1] - ground);
            movement.velocity[1] -= spin.angular_velocity_of(Limiter::default().clamp(roll, loss));
        }
    }
}

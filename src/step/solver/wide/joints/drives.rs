//! The spring, the friction and the motor of an angular row. They share its Jacobian and its factors,
//! so each costs a few products.

use super::batch::{Drives, JointLanes};
use super::factor::constant;
use crate::math::lanes::{Isa, Lanes};
use crate::math::narrow::{RATIO, SPEED};
use crate::math::precise::Real;
use crate::step::solver::joint_rows::{motor_speed, servo_speed};
use crate::step::solver::wide::sub_step::SubStep;

impl Drives {
    /// The impulse of all three.
    #[inline(always)]
    pub fn impulse<I: Isa>(&self, isa: I) -> Lanes<I, SPEED> {
        let mut sum = Lanes::zero(isa);
        if let Some(spring) = &self.spring {
            sum = spring.impulse.load(isa);
        }
        if let Some(friction) = &self.friction {
            sum = sum + friction.impulse.load(isa);
        }
        if let Some(motor) = &self.motor {
            sum = sum + motor.impulse.load(isa);
        }
        sum
    }

    /// Sets what the spring and the motor want throughout a sub-step. `range` holds the speeds that the
    /// row's limits allow, and `impulse_scale` is the joint's.
    #[inline(always)]
    pub fn aim<I: Isa>(
        &mut self,
        isa: I,
        row: &JointLanes,
        range: [Lanes<I, SPEED>; 2],
        impulse_scale: Lanes<I, RATIO>,
        sub_step: &SubStep,
    ) {
        let moved = row.state.moved.load(isa);
        if let Some(spring) = &mut self.spring {
            spring.tension = ((spring.from_target.load(isa) + moved) * spring.stiffness.load(isa))
                .round()
                .store();
        }
        if let Some(motor) = &mut self.motor {
            let (velocity, is_servo) =
                (motor.velocity.load(isa), motor.is_servo.load(isa).is_positive());
            let to_target =
                (-(motor.from_target.load(isa) + moved) * Lanes::splat(isa, sub_step.rate)).round();
            let wanted = is_servo.select(servo_speed(to_target, velocity), velocity);
            motor.goal = motor_speed(wanted, range).store();
            // A servo near its target holds a position, and is stable only if it is as soft as a lock.
            let holds = velocity.abs().exceeds(wanted.abs());
            motor.impulse_scale = holds.select(impulse_scale, Lanes::zero(isa)).store();
        }
    }

    /// Solves each in turn, and returns their impulse. The row would stand still if that were `to_stop`.
    #[inline(always)]
    pub fn solve<I: Isa>(
        &mut self,
        isa: I,
        row: &JointLanes,
        to_stop: Lanes<I, SPEED>,
    ) -> Lanes<I, SPEED> {
        let mut sum = self.impulse(isa);
        if let Some(spring) = &mut self.spring {
            // With K the response and u the speed without the spring, λ = −(tension + R·u) / (1 + R·K).
            let (resistance, response) = (spring.resistance.load(isa), row.response.load(isa));
            let others = sum - spring.impulse.load(isa);
            let speed: Lanes<I, SPEED> = (response * (others - to_stop)).round();
            let explicit = spring.tension.load(isa) + (resistance * speed).round();
            let scale = (constant::<I, SPEED>(isa, Real::ONE) + (resistance * response).round())
                .reciprocal();
            let impulse: Lanes<I, SPEED> = (scale * -explicit).round();
            spring.impulse = impulse.store();
            sum = others + impulse;
        }
        if let Some(friction) = &mut self.friction {
            let (others, most) = (sum - friction.impulse.load(isa), friction.max_impulse.load(isa));
            let impulse = (to_stop - others).clamp(-most, most);
            friction.impulse = impulse.store();
            sum = others + impulse;
        }
        if let Some(motor) = &mut self.motor {
            let (others, most) = (sum - motor.impulse.load(isa), motor.max_impulse.load(isa));
            let rigid = to_stop - others + (row.mass.load(isa) * motor.goal.load(isa)).round();
            let impulse =
                (rigid - rigid.fraction(motor.impulse_scale.load(isa))).clamp(-most, most);
            motor.impulse = impulse.store();
            sum = others + impulse;
        }
        sum
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.spring.is_none() && self.motor.is_none() && self.friction.is_none()
    }
}

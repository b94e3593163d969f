//! What a body's own options do to its motion: damping, gravity, caps, locks and the plane.

use super::body::{Planarity, StepBody};
use super::movement::Movement;
use crate::frame::{BodyKind, Frame, Limiter, Locks, MAX_SPEED_CHANGE, Pose, Slot, SpeedCaps};
use crate::math::Fx;
use crate::math::precise::{Real, Vector};
use crate::step::clock::Clock;
use crate::step::tuning::{MAX_RETURN_SPEED, RETURN_ACCELERATION};

/// The locks that hold in this tick, and how the body stands to its plane.
#[inline]
pub(super) fn locks_and_planarity(frame: &Frame, slot: Slot, pose: &Pose) -> (Locks, Planarity) {
    let Some(confinement) = frame.state.confinements.get(slot) else {
        return (Locks::NONE, Planarity::Free);
    };
    let locks = confinement.all_locks();
    match confinement.planar_tolerance {
        None => (locks, Planarity::Free),
        Some(tolerance) if pose.position.z.abs() <= Real::from_fx(tolerance) => {
            (locks, Planarity::InPlane)
        }
        Some(_) => (locks & !Locks::TRANSLATION_Z, Planarity::Returning),
    }
}

/// The velocity that gravity adds to a dynamic body in a tick.
#[inline]
pub(super) fn gravity_gain(frame: &Frame, slot: Slot, clock: &Clock) -> Vector {
    let Some(factor) = frame.state.gravity_factors.get(slot) else { return clock.gravity_gain };
    Limiter::default().clamp(clock.gravity_gain * Real::from_fx(factor.0), MAX_SPEED_CHANGE * 2)
}

/// Applies damping, locks and caps to an awake body's velocities, before the solve.
#[inline]
pub(super) fn restrain_velocities(body: &mut StepBody, frame: &Frame, clock: &Clock) {
    if body.identity.kind == BodyKind::Static {
        return;
    }
    let mut velocities = [body.motion.velocity, body.motion.angular_velocity];
    if body.identity.kind == BodyKind::Dynamic
        && let Some(damping) = frame.state.dampings.get(body.slot())
    {
        velocities[0] = damp(velocities[0], damping.linear, clock.tick_rate);
        velocities[1] = damp(velocities[1], damping.angular, clock.tick_rate);
    }
    if body.locks != Locks::NONE {
        velocities = body.locks.restrict(velocities);
    }
    if body.planarity == Planarity::Returning {
        // Of any velocity along Z, only that of the return itself is left.
        let inward = -body.pose.position.z;
        let return_speed = velocities[0].z.times_sign_of(inward);
        velocities[0].z = return_speed.clamp(Real::ZERO, MAX_RETURN_SPEED).times_sign_of(inward);
    }
    if let Some(caps) = frame.state.speed_caps.get(body.slot()) {
        velocities = cap(velocities, caps, 1);
    }
    [body.motion.velocity, body.motion.angular_velocity] = velocities;
}

/// Takes out of a body's gain all that its locks forbid, and adds the pull to its plane.
#[inline]
pub(super) fn restrain_gain(body: &mut StepBody, clock: &Clock) {
    if body.locks != Locks::NONE {
        body.gain = body.locks.restrict(body.gain);
    }
    if body.planarity == Planarity::Returning && body.identity.kind != BodyKind::Static {
        let missing_speed = MAX_RETURN_SPEED - body.motion.velocity.z.abs();
        let pull = missing_speed.min(RETURN_ACCELERATION / clock.tick_rate);
        body.gain[0].z = pull.times_sign_of(-body.pose.position.z);
        body.extra_travel += pull / clock.tick_rate;
    }
}

/// Stops a returning body at its plane, and holds a body's movement to its caps. A push may carry it
/// farther than those, or it would sink in.
#[inline]
pub fn restrain_movement(body: &StepBody, frame: &Frame, clock: &Clock, movement: &mut Movement) {
    let inward = -body.pose.position.z;
    if body.planarity == Planarity::Returning
        && movement.travel[0].z.times_sign_of(inward) >= inward.abs()
    {
        movement.travel[0].z = inward;
        movement.velocity[0].z = Real::ZERO;
    }
    if let Some(caps) = frame.state.speed_caps.get(body.slot())
        && body.identity.kind == BodyKind::Dynamic
    {
        movement.velocity = cap(movement.velocity, caps, 1);
        if !movement.is_pushed {
            movement.travel = cap(movement.travel, caps, clock.tick_rate);
        }
    }
}

/// Shortens a linear and an angular quantity to the caps over `rate`.
fn cap([linear, angular]: [Vector; 2], caps: &SpeedCaps, rate: i32) -> [Vector; 2] {
    let shorten = |vector: Vector, cap: Option<Fx>| match cap {
        Some(cap) => Limiter::default().clamp(vector, Real::from_fx(cap) / rate),
        None => vector,
    };
    [shorten(linear, caps.linear), shorten(angular, caps.angular)]
}

/// v·(1 − damping·Δt), and never past zero.
fn damp(velocity: Vector, damping: Fx, tick_rate: i32) -> Vector {
    let rate = Real::from_int(tick_rate);
    let kept = (rate - Real::from_fx(damping)).max(Real::ZERO);
    velocity.map(|component| component.times(kept) / rate)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::precise::real;

    #[test]
    fn damping_takes_its_part_and_never_reverses() {
        let velocity = Vector::new(real!(8), real!(-4), Real::ZERO);
        assert_eq!(damp(velocity, Fx::from_num(15), 60), velocity * real!(0.75));
        assert_eq!(damp(velocity, Fx::from_num(1000), 60), Vector::ZERO);
    }
}

//! What a body's own options do to its motion: damping, gravity, caps, locks and the plane.

use super::actors::Actor;
use super::clock::Clock;
use super::integrate::Outcome;
use crate::frame::Pose;
use crate::frame::SpeedCaps;
use crate::frame::{BodyKind, Frame, Locks, Slot};
use crate::frame::{Limiter, MAX_SPEED_CHANGE};
use crate::math::Fx;
use crate::math::precise::{Real, Vector, real};

/// A planar body returns to its plane at no more than this, in m/s.
const MAX_RETURN_SPEED: Real = Real::ONE;
/// It gathers that speed at this rate, in m/s²: enough against friction, and steady against a wall,
/// where a fresh blow in each tick would let nothing sleep.
const RETURN_ACCELERATION: Real = real!(60);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Planarity {
    Free,
    InPlane,
    /// It is on its way back. So that contacts can stop it, Z is not locked meanwhile.
    Returning,
}

/// The locks that hold in this tick.
#[inline]
pub(super) fn confine(frame: &Frame, slot: Slot, pose: &Pose) -> (Locks, Planarity) {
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
pub(super) fn fall(frame: &Frame, slot: Slot, clock: &Clock) -> Vector {
    let scaled = |factor: Fx| {
        Limiter::default().clamp(clock.fall * Real::from_fx(factor), MAX_SPEED_CHANGE * 2)
    };
    frame.state.gravity_factors.get(slot).map_or(clock.fall, |factor| scaled(factor.0))
}

/// Readies an awake body's velocities for the solve.
#[inline]
pub(super) fn restrain(actor: &mut Actor, frame: &Frame, clock: &Clock) {
    let (slot, kind, motion) = (actor.identity.id.slot(), actor.identity.kind, &mut actor.motion);
    let mut velocities = [motion.velocity, motion.angular_velocity];
    if kind == BodyKind::Static {
        return;
    }
    if let Some(damping) = frame.state.dampings.get(slot).filter(|_| kind == BodyKind::Dynamic) {
        velocities = [
            damp(velocities[0], damping.linear, clock),
            damp(velocities[1], damping.angular, clock),
        ];
    }
    if actor.locks != Locks::NONE {
        velocities = actor.locks.restrict(velocities);
    }
    if actor.planarity == Planarity::Returning {
        // Of any velocity along Z, only that of the return itself is left.
        let inward = -actor.pose.position.z;
        velocities[0].z = velocities[0]
            .z
            .times_sign_of(inward)
            .clamp(Real::ZERO, MAX_RETURN_SPEED)
            .times_sign_of(inward);
    }
    if let Some(caps) = frame.state.speed_caps.get(slot) {
        velocities = cap(velocities, caps, 1);
    }
    [motion.velocity, motion.angular_velocity] = velocities;
}

/// Takes out of what a body gains in this tick all that its locks forbid, and adds the pull to its plane.
#[inline]
pub(super) fn restrain_gain(actor: &mut Actor, clock: &Clock) {
    if actor.locks != Locks::NONE {
        actor.gain = actor.locks.restrict(actor.gain);
    }
    if actor.planarity == Planarity::Returning && actor.identity.kind != BodyKind::Static {
        let pull = (MAX_RETURN_SPEED - actor.motion.velocity.z.abs())
            .min(RETURN_ACCELERATION / clock.tick_rate);
        actor.gain[0].z = pull.times_sign_of(-actor.pose.position.z);
        actor.stray += pull / clock.tick_rate;
    }
}

/// Stops a returning body at its plane, and holds what a body does in this tick to its caps. A push
/// may carry it farther than those, or it would sink in.
#[inline]
pub(super) fn restrain_outcome(actor: &Actor, frame: &Frame, clock: &Clock, outcome: &mut Outcome) {
    let inward = -actor.pose.position.z;
    if actor.planarity == Planarity::Returning
        && outcome.travel[0].z.times_sign_of(inward) >= inward.abs()
    {
        (outcome.travel[0].z, outcome.velocity[0].z) = (inward, Real::ZERO);
    }
    if let Some(caps) = frame.state.speed_caps.get(actor.identity.id.slot())
        && actor.identity.kind == BodyKind::Dynamic
    {
        outcome.velocity = cap(outcome.velocity, caps, 1);
        if !outcome.is_pushed {
            outcome.travel = cap(outcome.travel, caps, clock.tick_rate);
        }
    }
}

/// Shortens a linear and an angular quantity to the caps over `rate`.
fn cap([linear, angular]: [Vector; 2], caps: &SpeedCaps, rate: i32) -> [Vector; 2] {
    [(linear, caps.linear), (angular, caps.angular)].map(|(vector, cap)| {
        cap.map_or(vector, |cap| Limiter::default().clamp(vector, Real::from_fx(cap) / rate))
    })
}

fn damp(velocity: Vector, damping: Fx, clock: &Clock) -> Vector {
    let rate = Real::from_int(clock.tick_rate);
    let kept = (rate - Real::from_fx(damping)).max(Real::ZERO);
    velocity.map(|component| component.times(kept) / rate)
}

//! Moves the awake bodies, and writes them back to the frame.

use alloc::vec::Vec;

use super::actors::{Actor, ActorId, Cast, outline_turn};
use super::clock::Clock;
use super::containment::{Scenery, contain};
use super::sleep::idle_after;
use super::solver::Solver;
use super::tumble::tumble;
use super::{guidance, restraints};
use crate::frame::components::{Identity, Motion, Pose};
use crate::frame::contacts::Contacts;
use crate::frame::limits::{Limiter, MAX_SPEED, WORLD_EDGE};
use crate::frame::{BodyKind, Frame, Locks};
use crate::geometry::Collider;
use crate::geometry::contact::ContactFinder;
use crate::math::precise::{Real, Rotation, Vector, real};

/// A body that ends this far from where it was foreseen, in metres, may have left its box.
const SURPRISE: Real = real!(0.005);

/// What a body does in this tick. Each pair is linear, then angular, in world axes.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub travel: [Vector; 2],
    pub velocity: [Vector; 2],
    /// Its new orientation, if the solver has followed that through the sub-steps.
    pub rotation: Option<Rotation>,
    /// Whether any contact or joint acted on it, and whether a motor moves it.
    pub is_pushed: bool,
    pub is_driven: bool,
    /// Whether it is deep in a body that does not yield.
    pub is_pressed: bool,
    /// Whether it is deep in any body, or has a manifold with one that whirls.
    pub is_beset: bool,
}

impl Outcome {
    /// What the body does after the solve. A still one does nothing.
    #[inline(always)]
    pub fn of(
        id: ActorId,
        actor: &Actor,
        collider: &Collider,
        clock: &Clock,
        solver: &Solver,
    ) -> Self {
        let mut outcome = Self::free(actor, clock);
        solver.amend(id, actor, collider, &mut outcome);
        outcome
    }

    /// What the body does if nothing touches it, with every guard bit.
    #[inline(always)]
    fn free(actor: &Actor, clock: &Clock) -> Self {
        let (Motion { velocity, angular_velocity, .. }, [linear, angular]) =
            (actor.motion, actor.gain);
        Self {
            travel: [
                clock.travel(velocity, linear),
                if [angular_velocity, angular] == [Vector::ZERO; 2] {
                    Vector::ZERO
                } else {
                    clock.travel(angular_velocity, angular)
                },
            ],
            velocity: [velocity + linear, angular_velocity + angular],
            rotation: None,
            is_pushed: false,
            is_driven: false,
            is_pressed: false,
            is_beset: false,
        }
    }
}

/// Returns the bodies whose contacts may not have kept them out of others that move.
pub(super) fn move_bodies(
    frame: &mut Frame,
    cast: &mut Cast,
    clock: &Clock,
    solver: &Solver,
    contacts: &Contacts,
    finder: &mut ContactFinder,
) -> Vec<ActorId> {
    let mut struck = Vec::new();
    for id in cast.ids() {
        if !cast.role(id).is_awake {
            continue;
        }
        let actor = &cast[id];
        let (slot, collider) = (actor.identity.id.slot(), frame.collider_at(actor.collider));
        let mut outcome = Outcome::of(id, actor, collider, clock, solver);
        restraints::restrain_outcome(actor, frame, clock, &mut outcome);
        if actor.identity.kind == BodyKind::Dynamic {
            contain(Scenery { frame, cast, contacts }, finder, id, collider, &mut outcome);
        }
        let surprise = (outcome.travel[0] - actor.travel).length_bound();
        if outcome.is_pushed
            && (surprise > collider.inner_radius.half() || outcome.is_beset)
            && !collider.is_empty()
        {
            struck.push(id);
        }

        let (mut pose, spin) = advance(actor, collider, &outcome);
        guidance::arrive(frame, slot, &mut pose);
        let mut limiter = Limiter::default();
        outcome.velocity = [
            limiter.clamp(outcome.velocity[0], MAX_SPEED),
            limiter.clamp_spin(spin, collider.reach),
        ];
        let is_at_edge = !pose.position.is_within(WORLD_EDGE);
        if is_at_edge {
            let is_outside = |axis: usize| pose.position[axis].abs() > WORLD_EDGE;
            outcome.velocity[0] =
                Vector::from_fn(
                    |i| if is_outside(i) { Real::ZERO } else { outcome.velocity[0][i] },
                );
            pose.position =
                pose.position.map(|coordinate| coordinate.clamp(-WORLD_EDGE, WORLD_EDGE));
        }

        let [velocity, angular_velocity] = outcome.velocity;
        let may_sleep = frame.state.settings.sleep() && actor.identity.kind == BodyKind::Dynamic;
        let idle = if may_sleep {
            idle_after(actor, collider, &outcome, clock)
        } else {
            Default::default()
        };
        let motion = Motion { velocity, angular_velocity, idle };
        let turn = outline_turn(outcome.travel[1], &actor.rotation, collider);
        let diagnostics = &mut frame.state.counters.diagnostics;
        diagnostics.clamped_speeds =
            diagnostics.clamped_speeds.saturating_add(limiter.has_clamped.into());
        diagnostics.clamped_positions =
            diagnostics.clamped_positions.saturating_add(is_at_edge.into());
        frame.state.poses.set(slot, pose);
        frame.state.motions.set(slot, motion);
        frame.caches.drifts.set(slot, actor.drift_after(outcome.travel[0], turn));
        if surprise + turn.length_bound() > SURPRISE {
            keep_in_bounds(frame, &actor.identity, &pose);
        }
        cast[id].motion = motion;
    }
    struck
}

/// The new pose, and the angular velocity there.
#[inline]
fn advance(actor: &Actor, collider: &Collider, outcome: &Outcome) -> (Pose, Vector) {
    let ([shift, turn], spin) = (outcome.travel, outcome.velocity[1]);
    let (rotation, spin) = if turn == Vector::ZERO {
        (actor.pose.rotation, spin)
    } else if let Some(rotation) = outcome.rotation {
        (rotation, spin)
    } else if actor.identity.kind == BodyKind::Dynamic
        && !collider.mass.is_isotropic()
        && !actor.locks.intersects(Locks::ROTATION)
    {
        tumble(actor.pose.rotation, &collider.mass, turn, spin)
    } else {
        ((Rotation::from_scaled_axis(turn) * actor.pose.rotation).renormalize(), spin)
    };
    let mut position = actor.pose.position + shift;
    if turn != Vector::ZERO && collider.mass.center != Vector::ZERO {
        position += actor.center_offset - &rotation.to_matrix() * collider.mass.center;
    }
    (Pose { position, rotation, ..actor.pose }, spin)
}

/// Makes sure that a body's box holds it at the end of the tick, for those who ask the frame.
pub(super) fn keep_in_bounds(frame: &mut Frame, identity: &Identity, pose: &Pose) {
    let (slot, tight) = (identity.id.slot(), frame.collider_of(identity).bounds(&pose.transform()));
    if frame.caches.bounds.get(slot).is_some_and(|bounds| !bounds.contains(&tight)) {
        frame.set_bounds(identity.proxy(), tight.expand(Frame::BOUNDS_MARGIN));
        frame.caches.disturbed.set(slot, ());
    }
}

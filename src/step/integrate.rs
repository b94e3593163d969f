//! Moves the awake bodies, and writes them back to the frame.

use alloc::vec::Vec;

use super::actors::{Actor, ActorId, Cast, outline_turn};
use super::clock::Clock;
use super::containment::{Scenery, contain};
use super::crew::{Crew, at_least};
use super::sleep::idle_after;
use super::solver::Solver;
use super::tumble::tumble;
use super::{guidance, restraints};
use crate::frame::Contacts;
use crate::frame::{BodyKind, Frame, Locks};
use crate::frame::{Drift, Identity, Motion, Pose};
use crate::frame::{Limiter, MAX_SPEED, WORLD_EDGE};
use crate::geometry::Collider;
use crate::geometry::contact::ContactFinder;
use crate::math::precise::{Real, Rotation, Vector, real};

/// A body that ends this far from where it was foreseen, in metres, may have left its box.
const SURPRISE: Real = real!(0.005);

/// A body that is held turns by less than this in a tick, in radians, while it only trembles. The gyroscopic
/// effect would change its spin by about that part of itself.
const TREMBLE: Real = real!(0.0001);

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
    /// Whether it met rolling resistance.
    pub is_braked: bool,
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
            is_braked: false,
            is_pressed: false,
            is_beset: false,
        }
    }
}

/// Where a body ends the tick.
struct Arrival {
    id: ActorId,
    pose: Pose,
    motion: Motion,
    drift: Drift,
    /// Whether its contacts may not have kept it out of others that move.
    is_struck: bool,
    may_have_left_bounds: bool,
    is_clamped: bool,
    is_at_edge: bool,
}

/// Fewer bodies than this are not worth a thread's fork.
const GRAIN: usize = 64;

#[derive(Default)]
pub(super) struct Integrator {
    /// One for each thread's stretch of the actors.
    workers: Vec<(ContactFinder, Vec<Arrival>)>,
    /// The bodies whose contacts may not have kept them out of others that move.
    pub struck: Vec<ActorId>,
}

impl Integrator {
    pub fn move_bodies(
        &mut self,
        crew: Crew,
        frame: &mut Frame,
        cast: &mut Cast,
        clock: &Clock,
        solver: &Solver,
        contacts: &Contacts,
    ) {
        let workers = at_least(&mut self.workers, crew.pieces(cast.roles.len(), GRAIN));
        let (scenery, share) =
            (Scenery { frame, cast, contacts }, cast.roles.len().div_ceil(workers.len()));
        crew.each(workers, 1, |index, (finder, arrivals)| {
            let awake =
                cast.ids().skip(index * share).take(share).filter(|&id| cast.role(id).is_awake);
            arrivals.clear();
            awake.for_each(|id| arrivals.push(Arrival::of(scenery, finder, id, clock, solver)));
        });

        self.struck.clear();
        for arrival in workers.iter().flat_map(|worker| &worker.1) {
            let (actor, diagnostics) =
                (&mut cast[arrival.id], &mut frame.state.counters.diagnostics);
            let slot = actor.identity.id.slot();
            diagnostics.clamped_speeds =
                diagnostics.clamped_speeds.saturating_add(arrival.is_clamped.into());
            diagnostics.clamped_positions =
                diagnostics.clamped_positions.saturating_add(arrival.is_at_edge.into());
            frame.state.poses.set(slot, arrival.pose);
            frame.state.motions.set(slot, arrival.motion);
            frame.caches.drifts.set(slot, arrival.drift);
            if arrival.may_have_left_bounds {
                keep_in_bounds(frame, &actor.identity, &arrival.pose);
            }
            actor.motion = arrival.motion;
            self.struck.extend(arrival.is_struck.then_some(arrival.id));
        }
    }
}

impl Arrival {
    #[inline(always)]
    fn of(
        scenery: Scenery<'_>,
        finder: &mut ContactFinder,
        id: ActorId,
        clock: &Clock,
        solver: &Solver,
    ) -> Self {
        let (frame, actor) = (scenery.frame, &scenery.cast[id]);
        let (is_dynamic, collider) =
            (actor.identity.kind == BodyKind::Dynamic, frame.collider_at(actor.collider));
        let mut outcome = Outcome::of(id, actor, collider, clock, solver);
        restraints::restrain_outcome(actor, frame, clock, &mut outcome);
        if is_dynamic {
            contain(scenery, finder, id, collider, &mut outcome);
        }
        let (mut pose, spin) = advance(actor, collider, &outcome);
        let mut limiter = Limiter::default();
        outcome.velocity = [
            limiter.clamp(outcome.velocity[0], MAX_SPEED),
            limiter.clamp_spin(spin, collider.reach),
        ];
        guidance::arrive(frame, actor.identity.id.slot(), &mut pose);
        let is_at_edge = !pose.position.is_within(WORLD_EDGE);
        if is_at_edge {
            outcome.velocity[0] = outcome.velocity[0].zip(pose.position, |speed, place| {
                if place.abs() > WORLD_EDGE { Real::ZERO } else { speed }
            });
            pose.position =
                pose.position.map(|coordinate| coordinate.clamp(-WORLD_EDGE, WORLD_EDGE));
        }

        let may_sleep = is_dynamic && frame.state.settings.sleep();
        let idle = if may_sleep {
            idle_after(actor, collider, &outcome, clock)
        } else {
            Default::default()
        };
        let (turn, surprise) = (
            outline_turn(outcome.travel[1], &actor.rotation, collider),
            (outcome.travel[0] - actor.travel).length_bound(),
        );
        Self {
            id,
            pose,
            motion: Motion {
                velocity: outcome.velocity[0],
                angular_velocity: outcome.velocity[1],
                idle,
            },
            drift: actor.drift_after(outcome.travel[0], turn),
            is_struck: outcome.is_pushed
                && (surprise > collider.inner_radius.half() || outcome.is_beset)
                && !collider.is_empty(),
            may_have_left_bounds: surprise + turn.length_bound() > SURPRISE,
            is_clamped: limiter.has_clamped,
            is_at_edge,
        }
    }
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
        && (!outcome.is_pushed || turn.length_bound() > TREMBLE)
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

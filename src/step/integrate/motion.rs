//! Where one body ends the tick.

use super::sweep::{self, Surroundings, Sweeper};
use crate::frame::{
    BodyKind, Drift, Idle, Limiter, Locks, MAX_SPEED, Motion, Pose, Slot, WORLD_EDGE,
};
use crate::geometry::Collider;
use crate::math::precise::{Real, Rotation, Vector};
use crate::step::bodies::{
    BodyIndex, Movement, StepBody, outline_turn, restrain_movement, rotate_freely, snap_to_target,
};
use crate::step::clock::Clock;
use crate::step::islands::idle_after;
use crate::step::pairs::is_in_bounds;
use crate::step::solver::Solver;
use crate::step::tuning::{TREMBLING_TURN, UNFORESEEN_TRAVEL};

pub(super) struct MovedBody {
    pub index: BodyIndex,
    pub slot: Slot,
    pub pose: Pose,
    pub motion: Motion,
    pub drift: Drift,
    /// Whether the body's contacts may not have kept it out of others that move.
    pub is_struck: bool,
    pub has_left_bounds: bool,
    pub is_speed_clamped: bool,
    pub is_at_edge: bool,
}

impl MovedBody {
    #[inline(always)]
    pub fn new(
        surroundings: Surroundings<'_>,
        sweeper: &mut Sweeper,
        index: BodyIndex,
        clock: &Clock,
        solver: &Solver,
    ) -> Self {
        let (frame, body) = (surroundings.frame, &surroundings.bodies[index]);
        let collider = frame.collider_at(body.collider);
        let is_dynamic = body.identity.kind == BodyKind::Dynamic;
        let mut movement = solver.movement(index, body, collider, clock);
        restrain_movement(body, frame, clock, &mut movement);
        if is_dynamic {
            sweep::against_statics(surroundings, sweeper, index, collider, &mut movement);
        }

        let (mut pose, angular_velocity) = advance(body, collider, &movement);
        let mut limiter = Limiter::default();
        movement.velocity[0] = limiter.clamp(movement.velocity[0], MAX_SPEED);
        movement.velocity[1] = limiter.clamp_spin(angular_velocity, collider.reach);
        snap_to_target(frame, body.slot(), &mut pose);
        let is_at_edge = !pose.position.is_within(WORLD_EDGE);
        if is_at_edge {
            stop_at_edge(&mut pose.position, &mut movement.velocity[0]);
        }

        let may_sleep = is_dynamic && frame.state.settings.sleep();
        let idle =
            if may_sleep { idle_after(body, collider, &movement, clock) } else { Idle::default() };
        let [velocity, angular_velocity] = movement.velocity;
        let turn = outline_turn(movement.travel[1], &body.rotation, collider);
        let unforeseen = (movement.travel[0] - body.travel).length_bound();
        Self {
            index,
            slot: body.slot(),
            pose,
            motion: Motion { velocity, angular_velocity, idle },
            drift: body.drift_after(movement.travel[0], turn),
            is_struck: movement.is_pushed
                && (unforeseen > collider.inner_radius.half() || movement.may_tunnel)
                && !collider.is_empty(),
            has_left_bounds: unforeseen + turn.length_bound() > UNFORESEEN_TRAVEL
                && !is_in_bounds(frame, body.slot(), collider, &pose),
            is_speed_clamped: limiter.has_clamped,
            is_at_edge,
        }
    }
}

/// The new pose, and the angular velocity there.
#[inline]
fn advance(body: &StepBody, collider: &Collider, movement: &Movement) -> (Pose, Vector) {
    let [shift, turn] = movement.travel;
    let (rotation, angular_velocity) = (body.pose.rotation, movement.velocity[1]);
    let is_gyroscopic = || {
        body.identity.kind == BodyKind::Dynamic
            && !collider.mass.is_isotropic()
            && !body.locks.intersects(Locks::ROTATION)
            && (!movement.is_pushed || turn.length_bound() > TREMBLING_TURN)
    };
    let (rotation, angular_velocity) = if turn == Vector::ZERO {
        (rotation, angular_velocity)
    } else if let Some(solved) = movement.rotation {
        (solved, angular_velocity)
    } else if is_gyroscopic() {
        rotate_freely(rotation, &collider.mass, turn, angular_velocity, movement.is_pushed)
    } else {
        ((Rotation::from_scaled_axis(turn) * rotation).renormalize(), angular_velocity)
    };
    // The body turns about its centre of mass, and the pose is that of its origin.
    let mut position = body.pose.position + shift;
    if turn != Vector::ZERO && collider.mass.center != Vector::ZERO {
        position += body.center_offset - &rotation.to_matrix() * collider.mass.center;
    }
    (Pose { position, rotation, ..body.pose }, angular_velocity)
}

#[cold]
fn stop_at_edge(position: &mut Vector, velocity: &mut Vector) {
    *velocity =
        velocity.zip(
            *position,
            |speed, coordinate| {
                if coordinate.abs() > WORLD_EDGE { Real::ZERO } else { speed }
            },
        );
    *position = position.map(|coordinate| coordinate.clamp(-WORLD_EDGE, WORLD_EDGE));
}

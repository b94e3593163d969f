//! The way that a body is foreseen to take, and what an impact does to it.

use crate::frame::{Frame, Manifold};
use crate::math::precise::{Real, Vector};
use crate::step::bodies::StepBody;
use crate::step::clock::Clock;

/// A straight stretch of a body's way. Times are parts of the tick.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub start_time: Real,
    /// From where the body began the tick to the start of the leg.
    pub start: Vector,
    /// The velocity, as the way in a whole tick.
    pub travel: Vector,
}

impl Leg {
    /// The way that the narrow phase has looked along.
    pub fn first(body: &StepBody) -> Self {
        Self { start_time: Real::ZERO, start: Vector::ZERO, travel: body.travel }
    }

    pub fn at(&self, time: Real) -> Vector {
        self.start + self.travel * (time - self.start_time)
    }

    /// How far the end of another leg lies from this one. A body that is only slowed stays on it.
    pub fn distance_to_end_of(&self, other: &Self) -> Real {
        let (way, to_end) = (self.at(Real::ONE) - self.start, other.at(Real::ONE) - self.start);
        let along = way.wide_dot(to_end).over(way.length_squared()).clamp(Real::ZERO, Real::ONE);
        (to_end - way * along).length_bound()
    }
}

/// The impact that closes a manifold.
pub(super) struct Impact {
    pub time: Real,
    /// What it adds to the travel of the subject, and of the other body.
    pub changes: [Vector; 2],
}

impl Impact {
    /// The impact of two bodies on their legs, from `now` on, as if nothing else touched them.
    pub fn foresee(
        frame: &Frame,
        clock: &Clock,
        manifold: &Manifold,
        bodies: [&StepBody; 2],
        [subject, other]: [Leg; 2],
        now: Real,
    ) -> Option<Self> {
        let (normal, lever) = (manifold.normal.get(), manifold.friction_lever.get());
        let levers = [lever, lever + manifold.other_offset.get()];
        let [own_turn, other_turn] = [0, 1]
            .map(|side| bodies[side].motion.angular_velocity.cross(levers[side]) / clock.per_tick);
        let turning = normal.dot(other_turn - own_turn);
        let approach = normal.dot(other.travel - subject.travel) + turning;
        let separation = manifold.min_separation().get()
            + normal.dot(subject.at(now) - other.at(now))
            - turning * now;
        if approach * (Real::ONE - now) <= separation.max(Real::ZERO) {
            return None;
        }

        // λ = (1 + e)·approach / (s₁·|J₁|² + s₂·|J₂|²), in the solver's units.
        let shares = [manifold.share.get(), Real::ONE - manifold.share.get()];
        let mut response = Real::ZERO;
        for side in (0..2).filter(|&side| shares[side].is_positive()) {
            let mobility = bodies[side].mobility(frame.collider_at(bodies[side].collider));
            response += shares[side] * mobility.response(levers[side], normal).cap();
        }
        let impulse = approach * (Real::ONE + manifold.restitution.get()) / response.max(Real::ONE);
        Some(Self {
            time: now + separation.max(Real::ZERO) / approach,
            changes: [(0, normal), (1, -normal)].map(|(side, direction)| {
                bodies[side].unlocked(direction * (impulse * shares[side]))
            }),
        })
    }
}

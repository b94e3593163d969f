//! Bodies that turn fast. A contact takes each point's path for a straight line, which for a paddle
//! would miss what it hits and hit what it misses. So such a pair is first followed along its true
//! arcs, by conservative advancement (Mirtich), and its contact is taken where it meets.

use super::actors::{Actor, outline_turn};
use super::clock::Clock;
use crate::frame::Manifold;
use crate::frame::Pose;
use crate::geometry::Collider;
use crate::geometry::contact::{Approach, ContactFinder};
use crate::math::narrow::Narrow;
use crate::math::precise::{Real, Rotation, Vector, real};

/// A turn of more than this in a tick, in radians, is no straight line.
const SHARP_TURN: Real = real!(0.15);
/// Nor is one in which the outline leaves its tangent by more than this, in metres.
const SAG: Real = real!(0.01);
/// Bodies this near have met, in metres.
const MET: Real = real!(0.001);
const MAX_STEPS: u32 = 48;

/// `turn` is how far the outline turns in this tick.
#[inline]
pub(super) fn is_whirling(turn: Vector, collider: &Collider) -> bool {
    let swing = collider.swing;
    turn.length_bound() > SAG * 2
        && (turn.is_longer_than(SHARP_TURN * swing)
            || turn.length_squared() > (SAG * 2).times(swing))
}

impl Actor {
    /// The body after a part of the tick, if it is left alone, with the rest of the tick before it.
    pub fn after(&self, collider: &Collider, time: Real, clock: &Clock) -> Self {
        let turn =
            Rotation::from_scaled_axis(self.motion.angular_velocity * time / clock.tick_rate);
        let rotation = (turn * self.pose.rotation).renormalize();
        let center_offset = rotation.rotate(collider.mass.center);
        let position = self.center() + self.travel * time - center_offset;
        let pose = Pose { position, rotation, ..self.pose };
        Self {
            pose,
            rotation: rotation.to_matrix(),
            center_offset,
            travel: self.travel * (Real::ONE - time),
            ..*self
        }
    }
}

/// The part of the tick after which two bodies meet, unless they miss each other.
pub(super) fn time_of_impact(
    finder: &mut ContactFinder,
    actors: [&Actor; 2],
    colliders: [&Collider; 2],
    clock: &Clock,
) -> Option<Real> {
    let turns = [0, 1].map(|side| {
        let (actor, collider) = (actors[side], colliders[side]);
        let turn = actor.motion.angular_velocity / clock.tick_rate;
        // A turn about its own axis moves no outline, but only while that axis stands still.
        let is_idle = outline_turn(turn, &actor.rotation, collider).length_bound() <= MET;
        if is_idle { Vector::ZERO } else { turn * collider.swing }
    });
    let travel = actors[1].travel - actors[0].travel;
    let most = travel.length_bound() + (turns[0].length_bound() + turns[1].length_bound());
    // Acceleration is left out, so what it could make up for counts as met.
    let near = MET + (actors[1].gain[0] - actors[0].gain[0]).length() / clock.tick_rate;
    let mut time = Real::ZERO;
    for _ in 0..MAX_STEPS {
        let [first, second] =
            [0, 1].map(|side| actors[side].after(colliders[side], time, clock).transform());
        let approach = Approach::overlap(first.relate(&second), most * (Real::ONE - time) + near);
        let waits = finder.probe(colliders[0], colliders[1], &approach).filter_map(|touch| {
            let normal = &first.rotation * touch.normal;
            let closing = turns[0].cross(normal).length() + turns[1].cross(normal).length()
                - normal.dot(travel);
            if touch.separation <= near {
                Some(Real::ZERO)
            } else {
                closing.is_positive().then(|| (touch.separation - near.half()) / closing)
            }
        });
        match waits.min().filter(|&wait| wait <= Real::ONE - time)? {
            Real::ZERO => break,
            wait => time += wait,
        }
    }
    Some(time)
}

/// How far the subject's point at `lever` closes on the other body in a tick, by the solver's straight lines.
fn closing(
    [subject, other]: [&Actor; 2],
    manifold: &Manifold,
    lever: Vector,
    clock: &Clock,
) -> Real {
    let relative =
        other.velocity_at(lever + manifold.other_offset.get()) - subject.velocity_at(lever);
    (manifold.normal.get().dot(relative) / clock.tick_rate).max(Real::ZERO)
}

/// Sets a manifold's gaps so that the solver finds them closed at the time of impact, at which the
/// manifold was made, or never closed if the bodies miss each other.
pub(super) fn retime(
    manifold: &mut Manifold,
    actors: [&Actor; 2],
    impact: Option<Real>,
    clock: &Clock,
) {
    for index in 0..manifold.points().len() {
        let point = manifold.points[index];
        let (separation, closing) =
            (point.separation.get(), closing(actors, manifold, point.lever.get(), clock));
        let separation =
            impact.map_or(separation.max(closing + SAG), |time| separation + closing * time);
        // The greatest number stands for no point at all.
        manifold.points[index].separation = Narrow::new(separation.min(real!(60)));
    }
}

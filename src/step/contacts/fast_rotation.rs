//! Bodies that rotate fast. A contact takes each point's path for a straight line, which for a paddle
//! would miss what it hits and hit what it misses. So such a pair is first followed along its true
//! arcs, by conservative advancement (Mirtich), and its contact is taken where it meets.

use crate::frame::{Manifold, Pose};
use crate::geometry::Collider;
use crate::geometry::contact::{Approach, ContactFinder};
use crate::math::narrow::Narrow;
use crate::math::precise::{Real, Rotation, Vector};
use crate::step::bodies::{StepBody, outline_turn};
use crate::step::clock::Clock;
use crate::step::tuning::{IMPACT_TOLERANCE, MAX_ADVANCEMENT_STEPS, MAX_ARC_SAG, OUT_OF_REACH};

/// A body after a part of the tick, if it is left alone, with the rest of the tick before it.
pub(super) fn advanced(
    body: &StepBody,
    collider: &Collider,
    time: Real,
    clock: &Clock,
) -> StepBody {
    let turn = Rotation::from_scaled_axis(body.motion.angular_velocity * time / clock.tick_rate);
    let rotation = (turn * body.pose.rotation).renormalize();
    let center_offset = rotation.rotate(collider.mass.center);
    let position = body.center() + body.travel * time - center_offset;
    StepBody {
        pose: Pose { position, rotation, ..body.pose },
        rotation: rotation.to_matrix(),
        center_offset,
        travel: body.travel * (Real::ONE - time),
        ..*body
    }
}

/// The part of the tick after which two bodies meet, unless they miss each other.
pub(super) fn time_of_impact(
    finder: &mut ContactFinder,
    bodies: [&StepBody; 2],
    colliders: [&Collider; 2],
    clock: &Clock,
) -> Option<Real> {
    let turns = [0, 1].map(|side| {
        let (body, collider) = (bodies[side], colliders[side]);
        let turn = body.motion.angular_velocity / clock.tick_rate;
        // A turn about its own axis moves no outline, but only while that axis stands still.
        let is_idle =
            outline_turn(turn, &body.rotation, collider).length_bound() <= IMPACT_TOLERANCE;
        if is_idle { Vector::ZERO } else { turn * collider.swing }
    });
    let travel = bodies[1].travel - bodies[0].travel;
    let max_closing = travel.length_bound() + (turns[0].length_bound() + turns[1].length_bound());
    // Acceleration is left out, so what it could make up for counts as met.
    let near =
        IMPACT_TOLERANCE + (bodies[1].gain[0] - bodies[0].gain[0]).length() / clock.tick_rate;

    let mut time = Real::ZERO;
    for _ in 0..MAX_ADVANCEMENT_STEPS {
        let time_left = Real::ONE - time;
        let first = advanced(bodies[0], colliders[0], time, clock).transform();
        let second = advanced(bodies[1], colliders[1], time, clock).transform();
        let approach = Approach::overlap(first.relate(&second), max_closing * time_left + near);
        // No point closes along a normal n faster than |ω₁×n|·r₁ + |ω₂×n|·r₂ − n·v.
        let safe_times = finder.probe(colliders[0], colliders[1], &approach).filter_map(|touch| {
            if touch.separation <= near {
                return Some(Real::ZERO);
            }
            let normal = &first.rotation * touch.normal;
            let closing = turns[0].cross(normal).length() + turns[1].cross(normal).length()
                - normal.dot(travel);
            closing.is_positive().then(|| (touch.separation - near.half()) / closing)
        });
        let safe_time = safe_times.min().filter(|&safe_time| safe_time <= time_left)?;
        if safe_time == Real::ZERO {
            break;
        }
        time += safe_time;
    }
    Some(time)
}

/// Sets a manifold's separations so that the solver finds them closed at the time of impact, at which
/// the manifold was made, or never closed if the bodies miss each other.
pub(super) fn retime(
    manifold: &mut Manifold,
    [subject, other]: [&StepBody; 2],
    impact: Option<Real>,
    clock: &Clock,
) {
    let (normal, other_offset) = (manifold.normal.get(), manifold.other_offset.get());
    for point in &mut manifold.points[..manifold.point_count.into()] {
        let lever = point.lever.get();
        let relative = other.velocity_at(lever + other_offset) - subject.velocity_at(lever);
        // How far the point closes in a tick, by the solver's straight lines.
        let closing = (normal.dot(relative) / clock.tick_rate).max(Real::ZERO);
        let separation = match impact {
            Some(time) => point.separation.get() + closing * time,
            None => point.separation.get().max(closing + MAX_ARC_SAG),
        };
        point.separation = Narrow::new(separation).min(OUT_OF_REACH);
    }
}

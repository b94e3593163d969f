//! Makes a floor of many still bodies act as one, since the narrow phase sees one pair at a time.

use super::builder::set_points;
use crate::frame::{Frame, Manifold, ManifoldPoint};
use crate::geometry::Few;
use crate::geometry::contact::{Patch, Point};
use crate::math::narrow::Narrow;
use crate::math::precise::Vector;
use crate::step::bodies::{BodyIndex, StepBodies, StepBody};
use crate::step::tuning::{
    LANDING_TRAVEL, LEVEL_TOLERANCE, OUT_OF_REACH, SAME_FLOOR_COSINE, SAME_PLANE_COSINE,
};

/// A manifold that was just made, between a dynamic body and a still one.
#[derive(Clone, Copy)]
pub struct StaticContact {
    /// The subject, then the other body.
    pub sides: [BodyIndex; 2],
    pub manifold: usize,
    /// How far the subject moves across the normal before the bodies meet.
    pub slide: Vector,
}

pub(super) fn close_seams(
    frame: &mut Frame,
    bodies: &StepBodies,
    contacts: &mut [StaticContact],
    manifolds: &mut [Manifold],
) {
    contacts.sort_unstable_by_key(|contact| (contact.sides[0], contact.manifold));
    for of_body in contacts.chunk_by(|a, b| a.sides[0] == b.sides[0]) {
        if of_body.len() < 2 {
            continue;
        }
        disable_buried(frame, bodies, of_body, manifolds);
        let subject = &bodies[of_body[0].sides[0]];
        if merge_landing(subject, of_body, manifolds) {
            // The merged manifold leans on other pairs' bodies, so it serves for this tick only.
            frame.caches.disturbed.set(subject.slot(), ());
        }
    }
}

/// A body that sinks into one tile, or would pass through it on a straight path, finds the side of
/// the next in its way. But the first tile's plane holds it for this whole tick, so nothing beneath
/// that plane can be reached.
fn disable_buried(
    frame: &Frame,
    bodies: &StepBodies,
    contacts: &[StaticContact],
    manifolds: &mut [Manifold],
) {
    for contact in contacts {
        let sides = contact.sides.map(|side| &bodies[side]);
        let own = &manifolds[contact.manifold];
        let buries = |floor: &StaticContact| {
            is_buried(frame, sides, own, contact.slide, &manifolds[floor.manifold])
        };
        if contacts.iter().any(buries) {
            let manifold = &mut manifolds[contact.manifold];
            manifold.friction_impulse = Default::default();
            for point in &mut manifold.points[..manifold.point_count.into()] {
                point.separation = OUT_OF_REACH;
                point.impulse = Narrow::ZERO;
            }
        }
    }
}

/// Whether a manifold lies beneath the plane of `floor`. Heights are along that plane's normal, from
/// the subject's centre of mass.
#[inline]
fn is_buried(
    frame: &Frame,
    [subject, other]: [&StepBody; 2],
    manifold: &Manifold,
    slide: Vector,
    floor: &Manifold,
) -> bool {
    let collider = |body: &StepBody| frame.collider_at(body.collider);
    let up = floor.normal.get();
    let cosine = up.dot(manifold.normal.get());
    let has_many_faces = collider(other).is_composite() || collider(other).is_endless();
    let is_lone_point = manifold.point_count == 1 && !has_many_faces;
    if cosine >= if is_lone_point { SAME_PLANE_COSINE } else { SAME_FLOOR_COSINE } {
        return false;
    }
    let lowest = floor.points().iter().min_by_key(|point| point.separation);
    let Some(lowest) = lowest.filter(|point| point.separation < OUT_OF_REACH) else { return false };

    let bottom = up.dot(lowest.lever.get());
    let level = bottom - lowest.separation.get() + LEVEL_TOLERANCE;
    let is_below = |point: &ManifoldPoint| {
        up.dot(point.lever.get() + slide) - cosine * point.separation.get() <= level
    };
    if !manifold.points().iter().all(is_below) {
        return false;
    }
    let top = |body: &StepBody, up: Vector| {
        up.dot(body.pose.position - subject.center())
            + collider(body).extent(body.rotation.unrotate(up))
    };
    let stays_above = top(subject, -up) <= collider(subject).slop() * 2 - bottom;
    // A mesh's other triangles and a compound's other children have manifolds of their own.
    stays_above && !collider(other).is_endless() && (has_many_faces || top(other, up) <= level)
}

/// Tiles that stopped a landing body one by one would toss it about. So the manifold that is solved
/// first gets the points of all that are like it, and stops the body squarely. Tells whether one did.
fn merge_landing(
    subject: &StepBody,
    contacts: &[StaticContact],
    manifolds: &mut [Manifold],
) -> bool {
    let closing = |manifold: &Manifold| -manifold.normal.get().dot(subject.travel);
    let is_landing = |&index: &usize| {
        let manifold = &manifolds[index];
        closing(manifold) > LANDING_TRAVEL
            && manifold.min_separation().get() <= closing(manifold) + subject.extra_travel
    };
    let mut landings = contacts.iter().map(|contact| contact.manifold).filter(is_landing);
    let Some(first_index) = landings.next() else { return false };
    let first = manifolds[first_index];
    let normal = first.normal.get();

    let as_point = |point: &ManifoldPoint| Point {
        position: point.lever.get(),
        separation: point.separation.get(),
    };
    let mut points = Few::new();
    for other in landings.map(|index| &manifolds[index]) {
        if other.normal.get().dot(normal) >= SAME_PLANE_COSINE
            && other.dynamic_friction == first.dynamic_friction
            && other.restitution == first.restitution
        {
            points.extend(other.points().iter().map(as_point));
        }
    }
    if points.is_empty() {
        return false;
    }
    points.extend(first.points().iter().map(as_point));
    let patch = Patch::spanning(normal, &points);
    set_points(&mut manifolds[first_index], patch.points(), normal, closing(&first));
    true
}

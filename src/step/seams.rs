//! Makes a floor of many still bodies act as one, since the narrow phase sees one pair at a time.

use super::actors::{Actor, ActorId, Cast};
use super::manifold::set_points;
use crate::frame::Frame;
use crate::frame::{Manifold, ManifoldPoint};
use crate::geometry::Few;
use crate::geometry::contact::{Patch, Point};
use crate::math::narrow::{DISTANCE, Narrow};
use crate::math::precise::{Real, Vector, real};

/// What rises no more than this above a floor is level with it, in metres.
const LEVEL: Real = real!(0.0002);
/// Contacts whose normals have at least this cosine, about 3°, support the body together.
const SAME_FLOOR: Real = real!(0.9986);
/// A single point on a convex body is no part of the floor unless it is within 0.1°.
const SAME_PLANE: Real = real!(0.9999985);
/// A body lands if it closes by more than this in a tick, in metres.
const LANDING: Real = real!(0.004);
const OUT_OF_REACH: Narrow<DISTANCE> = Narrow::new(real!(60));

/// A manifold that was just made, between a dynamic body and a still one.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    /// The subject, then the other.
    pub sides: [ActorId; 2],
    pub manifold: usize,
    /// How far the subject moves across the normal before they meet.
    pub slide: Vector,
}

pub(super) fn close_seams(
    frame: &mut Frame,
    cast: &Cast,
    footings: &mut [Footing],
    manifolds: &mut [Manifold],
) {
    footings.sort_unstable_by_key(|footing| (footing.sides[0], footing.manifold));
    for own in footings.chunk_by(|a, b| a.sides[0] == b.sides[0]).filter(|own| own.len() > 1) {
        silence_buried(frame, cast, own, manifolds);
        let subject = &cast[own[0].sides[0]];
        if join_landing(subject, own, manifolds) {
            // The joined manifold leans on other pairs' bodies, so it serves for this tick only.
            frame.caches.disturbed.set(subject.identity.id.slot(), ());
        }
    }
}

/// A body that sinks into one tile, or would pass through it on a straight path, finds the side of
/// the next in its way. But the first tile's plane holds it for this whole tick, so nothing beneath
/// that can be reached.
fn silence_buried(frame: &Frame, cast: &Cast, own: &[Footing], manifolds: &mut [Manifold]) {
    for suspect in own {
        let sides = [&cast[suspect.sides[0]], &cast[suspect.sides[1]]];
        let hides = |floor: &Footing| {
            is_buried(
                frame,
                sides,
                (&manifolds[suspect.manifold], suspect.slide),
                &manifolds[floor.manifold],
            )
        };
        if own.iter().any(hides) {
            let manifold = &mut manifolds[suspect.manifold];
            manifold.friction_impulse = Default::default();
            for point in &mut manifold.points[..manifold.point_count.into()] {
                (point.separation, point.impulse) = (OUT_OF_REACH, Narrow::ZERO);
            }
        }
    }
}

/// Tiles that stopped a landing body one by one would toss it about. So the one that is solved
/// first gets the points of all that are like it, and stops the body squarely. Tells if one did.
fn join_landing(subject: &Actor, own: &[Footing], manifolds: &mut [Manifold]) -> bool {
    let closing = |manifold: &Manifold| -manifold.normal.get().dot(subject.travel);
    let is_landing = |index: &usize| {
        let manifold = &manifolds[*index];
        closing(manifold) > LANDING
            && manifold.min_separation().get() <= closing(manifold) + subject.stray
    };
    let mut landings = own.iter().map(|footing| footing.manifold).filter(is_landing);
    let Some(first) = landings.next() else { return false };
    let (lead, normal) = (manifolds[first], manifolds[first].normal.get());
    let is_alike = |other: &&Manifold| {
        let coefficients = |manifold: &Manifold| (manifold.dynamic_friction, manifold.restitution);
        other.normal.get().dot(normal) >= SAME_PLANE && coefficients(other) == coefficients(&lead)
    };
    let mut alike = landings.map(|index| &manifolds[index]).filter(is_alike).peekable();
    if alike.peek().is_none() {
        return false;
    }
    let points = alike.chain([&lead]).flat_map(Manifold::points);
    let points: Few<_> = points
        .map(|point| Point { position: point.lever.get(), separation: point.separation.get() })
        .collect();
    set_points(
        &mut manifolds[first],
        Patch::spanning(normal, &points).points(),
        normal,
        closing(&lead),
    );
    true
}

/// Heights are along the floor's normal, from the subject's centre of mass.
#[inline]
fn is_buried(
    frame: &Frame,
    [subject, other]: [&Actor; 2],
    (suspect, slide): (&Manifold, Vector),
    floor: &Manifold,
) -> bool {
    let up = floor.normal.get();
    let lean = up.dot(suspect.normal.get());
    let collider = |actor: &Actor| frame.collider_at(actor.collider);
    let has_many_faces = collider(other).is_composite() || collider(other).is_endless();
    let alike = if suspect.point_count == 1 && !has_many_faces { SAME_PLANE } else { SAME_FLOOR };
    let foot = floor.points().iter().min_by_key(|point| point.separation);
    let Some(foot) = foot.filter(|foot| lean < alike && foot.separation < OUT_OF_REACH) else {
        return false;
    };
    let sole = up.dot(foot.lever.get());
    let level = sole - foot.separation.get() + LEVEL;
    let is_below = |point: &ManifoldPoint| {
        up.dot(point.lever.get() + slide) - lean * point.separation.get() <= level
    };
    if !suspect.points().iter().all(is_below) {
        return false;
    }
    let top = |actor: &Actor, up: Vector| {
        up.dot(actor.pose.position - subject.center())
            + collider(actor).extent(actor.rotation.unrotate(up))
    };
    let stays_above = top(subject, -up) <= collider(subject).slop() * 2 - sole;
    // A mesh's other triangles and a compound's other children have manifolds of their own.
    stays_above && !collider(other).is_endless() && (has_many_faces || top(other, up) <= level)
}

//! The last line of defence against tunnelling. Contacts are found for the motion that a body has
//! at the start of a tick, and they are soft. So one that is struck within the tick, or crushed by
//! a far heavier one, could be driven through a thin wall. Its centre is stopped short of that.

use alloc::vec::Vec;

use super::actors::Actor;
use crate::frame::Frame;
use crate::geometry::Collider;
use crate::geometry::contact::{Approach, ContactFinder};
use crate::math::precise::{Bounds, Matrix, Real, Transform, Vector};

/// The part of `travel` that keeps a small ball at the body's centre out of all that stands still.
pub(super) fn contain(
    frame: &Frame,
    finder: &mut ContactFinder,
    actor: &Actor,
    collider: &Collider,
    travel: Vector,
) -> Vector {
    let (center, radius) = (actor.center(), collider.inner_radius / 4);
    let mut walls = Vec::new();
    let path = Bounds::around(center, Vector::splat(radius)).sweep(travel);
    frame
        .trees
        .still
        .overlapping(&path, &mut |proxy| walls.extend((!proxy.is_dynamic).then_some(proxy.id)));
    walls.sort_unstable();

    let mut planes = Vec::new();
    let mut find_planes = |travel: Vector, planes: &mut Vec<(Vector, Real)>| {
        for &id in &walls {
            let (Ok(identity), Some(pose)) = (frame.identity(id), frame.state.poses.get(id.slot()))
            else {
                continue;
            };
            let Ok(wall) = frame.assets.collider(identity.collider) else { continue };
            let transform = pose.transform();
            let placement =
                Transform { rotation: Matrix::IDENTITY, translation: transform.unapply(center) };
            let approach = Approach {
                placement,
                travel: transform.rotation.unrotate(travel),
                margin: Real::ZERO,
            };
            let patches = finder.find(wall, &Collider::ball(radius), &approach).iter();
            let found = patches
                .flat_map(|patch| patch.points().iter().map(|point| (patch.normal, point.gap)));
            // A centre that is inside already must stay free to leave.
            planes.extend(
                found
                    .filter(|plane| plane.1 > -radius)
                    .map(|(normal, gap)| (&transform.rotation * normal, gap)),
            );
        }
    };

    // Slide along what the ball already touches, then stop at whatever is still in the way.
    find_planes(travel, &mut planes);
    let slid = planes
        .iter()
        .filter(|plane| plane.1 <= radius / 8)
        .fold(travel, |travel, &(normal, _)| travel - normal * normal.dot(travel).min(Real::ZERO));
    if slid != travel {
        planes.clear();
        find_planes(slid, &mut planes);
    }
    let allowed = |&(normal, gap): &(Vector, Real)| {
        let (room, closing) = (gap.max(Real::ZERO), -normal.dot(slid));
        if closing > room + radius / 1024 { room / closing } else { Real::ONE }
    };
    slid * planes.iter().map(allowed).min().unwrap_or(Real::ONE)
}

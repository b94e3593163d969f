//! What the frame's rules make of a pair of bodies, and of each of their manifolds.

use alloc::vec::Vec;

use super::actors::{Actor, Cast};
use super::restraints::Planarity;
use crate::assets::{Coefficients, MaterialId};
use crate::frame::Identity;
use crate::frame::{BodyId, BodyKind, Frame, Locks};
use crate::frame::{Contacts, Manifold, ManifoldPoint};
use crate::geometry::contact::{Approach, ContactFinder};
use crate::math::narrow::Narrow;
use crate::math::precise::{Real, Vector, real};

/// A one-way body holds what meets it within this cosine, 60°, of its solid side.
const SOLID_SIDE: Real = real!(0.5);
/// What lies deeper than this in a one-way body, in metres, is passing through it.
const PASSING: Real = real!(0.02);
/// A push that moves its bodies less than this, as one 3° off a locked axis does, cannot part them.
const JAMMED: Real = real!(0.003);

/// The least part of a push that the solver can give to the only body that yields to it.
const LEAST_SHARE: Real = real!(0.125);

/// Lets pairs collide again that were to ignore each other until they had separated.
pub(super) fn release_separated(frame: &mut Frame, finder: &mut ContactFinder) {
    if frame.state.parting.is_empty() {
        return;
    }
    let has_moved = |id: &BodyId| {
        frame.state.motions.contains(id.slot()) || frame.caches.disturbed.contains(id.slot())
    };
    let mut pairs = frame.parting_pairs();
    pairs.retain(|&pair| pair.iter().any(has_moved) && !overlap(frame, finder, pair));
    let moved: Vec<_> = pairs.iter().flatten().copied().filter(has_moved).collect();
    pairs.into_iter().for_each(|pair| frame.state.parting.set_pair(pair, false));
    moved.into_iter().for_each(|id| frame.caches.disturbed.set(id.slot(), ()));
}

fn overlap(frame: &Frame, finder: &mut ContactFinder, bodies: [BodyId; 2]) -> bool {
    let [Ok(a), Ok(b)] = bodies.map(|id| frame.identity(id)) else { return false };
    let position = |identity: &Identity| frame.state.poses.value(identity.id.slot()).position;
    let mut sides = [frame.placed_near(a, position(b)), frame.placed_near(b, position(a))];
    sides.sort_by_key(|(collider, _)| collider.rank());
    let [(second, inner), (first, outer)] = sides;
    // Edges are set back by the slop, and a body that only just passes one has not left it.
    let margin = second.slop() * 2;
    !second.is_endless()
        && first.bounds(&outer).expand(margin).overlaps(&second.bounds(&inner))
        && finder
            .probe(first, second, &Approach::overlap(outer.relate(&inner), margin))
            .next()
            .is_some()
}

/// The coefficients of a contact. `of_children` are the materials that children of compounds bring.
#[inline]
pub(super) fn coefficients(
    frame: &Frame,
    actors: [&Actor; 2],
    of_children: [Option<MaterialId>; 2],
) -> Coefficients {
    if of_children == [None; 2] && frame.state.material_rules.is_empty() {
        return actors[0].material.against(&actors[1].material);
    }
    let default = frame.settings().default_material();
    let ids = [0, 1].map(|side| of_children[side].or(actors[side].identity.material).or(default));
    let [a, b] =
        ids.map(|id| id.and_then(|id| frame.assets.material(id).ok()).copied().unwrap_or_default());
    frame.contact_rule(ids[0], ids[1]).apply(a.against(&b))
}

/// Whether two bodies must part within the XY plane. A wall that only grazes a planar body's front
/// or back need not, or it would throw the body out along its whole length.
#[inline]
pub(super) fn part_in_plane(frame: &Frame, [subject, other]: [&Actor; 2]) -> bool {
    if subject.planarity == Planarity::Free {
        return false;
    }
    if other.identity.kind == BodyKind::Dynamic {
        return other.planarity != Planarity::Free;
    }
    let bounds = frame.collider_at(other.collider).bounds(&other.transform());
    subject.planarity == Planarity::InPlane
        && (bounds.min.z..=bounds.max.z).contains(&subject.center().z)
}

/// Amends a new manifold, and tells whether it stays. `old` are the pair's last manifolds.
#[inline]
pub(super) fn admit(
    frame: &Frame,
    actors: [&Actor; 2],
    manifold: &mut Manifold,
    old: &[Manifold],
) -> bool {
    let [subject, other] = actors;
    if subject.locks | other.locks != Locks::NONE {
        // A body that is pulled back to its plane would bounce on a wall for ever.
        let is_returning = actors.iter().any(|actor| actor.planarity == Planarity::Returning);
        if is_returning && manifold.normal.get().z.abs() > real!(0.5) {
            manifold.restitution = Narrow::ZERO;
        }
        let offsets = [Vector::ZERO, manifold.other_offset.get()];
        match [0, 1].map(|side| is_jammed(frame, actors[side], manifold, offsets[side])) {
            [true, true] => return false,
            // The solver's unit is the reduced mass. A light body that cannot yield must not set it.
            [true, false] => {
                manifold.share = manifold.share.min(Narrow::new(Real::ONE - LEAST_SHARE))
            }
            [false, true] => manifold.share = manifold.share.max(Narrow::new(LEAST_SHARE)),
            [false, false] => {}
        }
    }
    frame.state.contact_modifiers.is_empty()
        || (holds(frame, other, subject, 1, manifold, old)
            && holds(frame, subject, other, -1, manifold, old))
}

/// Whether a body cannot yield at any of a manifold's points, whose levers `offset` makes its own. A
/// contact of two such would press ever harder, and its friction with it.
fn is_jammed(frame: &Frame, actor: &Actor, manifold: &Manifold, offset: Vector) -> bool {
    let normal = manifold.normal.get();
    let yields_at = |point: &ManifoldPoint| {
        actor
            .mobility(frame.collider_at(actor.collider))
            .response(point.lever.get() + offset, normal)
            >= JAMMED.widen()
    };
    let slides = actor.locks.restrict([normal, Vector::ZERO])[0].length_squared() >= JAMMED.widen();
    !(actor.mass.is_positive() && (slides || manifold.points().iter().any(yields_at)))
}

/// Whether `platform` is solid for `rider`. The manifold's normal, times `sign`, points to the rider.
fn holds(
    frame: &Frame,
    platform: &Actor,
    rider: &Actor,
    sign: i32,
    manifold: &Manifold,
    old: &[Manifold],
) -> bool {
    let side = frame
        .state
        .contact_modifiers
        .value(platform.identity.id.slot())
        .one_way
        .and_then(Vector::direction_of);
    let Some(side) = side else { return true };
    let depth = PASSING.min(frame.collider_at(rider.collider).inner_radius.half());
    // One that has landed may be pressed in to any depth, and then its normal may point anywhere.
    if manifold.min_separation().get() < -depth {
        return !old.is_empty();
    }
    (&platform.rotation * side).dot(manifold.normal.get()) * sign >= SOLID_SIDE
}

/// Stops the pull on a planar body that a wall keeps from its plane. Against one that is nearly
/// square to it, the pull would squeeze the body out sideways at many times its own speed.
pub(super) fn block_returns(frame: &Frame, cast: &mut Cast, contacts: &Contacts) {
    if frame.state.confinements.is_empty() {
        return;
    }
    for (pair, manifolds) in contacts.iter() {
        let Some([subject, other]) = cast
            .sides_of(pair.bodies)
            .filter(|&[subject, _]| cast[subject].planarity == Planarity::Returning)
        else {
            continue;
        };
        let blocks = |manifold: &Manifold| {
            manifold.normal.get().z.times_sign_of(cast[subject].pose.position.z) > real!(0.7)
                && manifold.min_separation().get() < real!(0.002)
        };
        if !cast.role(other).is_dynamic && manifolds.iter().any(blocks) {
            cast[subject].gain[0].z = Real::ZERO;
        }
    }
}

//! Finds the bodies that have entered or left sensors. It looks only at what moved or was edited.

use alloc::vec::Vec;

use super::actors::Cast;
use super::clock::Clock;
use crate::frame::Identity;
use crate::frame::{BodyId, Frame, PhysicsEvent};
use crate::geometry::contact::{Approach, ContactFinder};
use crate::geometry::{ChildKey, Collider};
use crate::math::precise::{Real, Transform, Vector};

/// The children through which a sensor and a body meet.
type Children = [Option<ChildKey>; 2];

/// A body's way through this tick.
struct Journey<'a> {
    collider: &'a Collider,
    start: Transform,
    end: Transform,
    /// Where its origin changed course, from the start.
    turning_point: Vector,
}

impl<'a> Journey<'a> {
    fn of(frame: &'a Frame, cast: &Cast, clock: &Clock, identity: &Identity) -> Self {
        let (collider, end) =
            (frame.collider_of(identity), frame.state.poses.value(identity.id.slot()).transform());
        let Some(actor) = cast.find(identity.id).map(|id| &cast[id]) else {
            return Self { collider, start: end, end, turning_point: Vector::ZERO };
        };
        // If it went on as it began for a part t of the tick, and then as it ends, its way is
        // before·t + after·(1 − t).
        let (way, before, after) = (
            end.translation - actor.pose.position,
            actor.travel,
            actor.motion.velocity / clock.tick_rate,
        );
        let has_turned = (before - after).length_bound() > collider.inner_radius.half();
        let time = || {
            (way - after)
                .wide_dot(before - after)
                .over((before - after).length_squared())
                .clamp(Real::ZERO, Real::ONE)
        };
        Self {
            collider,
            start: actor.transform(),
            end,
            turning_point: if has_turned { before * time() } else { way },
        }
    }

    fn way(&self) -> Vector {
        self.end.translation - self.start.translation
    }
}

/// Whether a body is inside a sensor at the end of the tick.
fn is_inside(finder: &mut ContactFinder, [sensor, body]: &[Journey<'_>; 2]) -> Option<Children> {
    if !sensor.collider.bounds(&sensor.end).overlaps(&body.collider.bounds(&body.end)) {
        return None;
    }
    let approach = Approach::overlap(sensor.end.relate(&body.end), Real::ZERO);
    finder
        .probe(sensor.collider, body.collider, &approach)
        .next()
        .map(|touch| touch.labels.map(|label| label.key))
}

/// Whether it was inside on its way, which has two straight legs if it bounced.
fn has_crossed(finder: &mut ContactFinder, [sensor, body]: &[Journey<'_>; 2]) -> Option<Children> {
    let stops =
        [Vector::ZERO, body.turning_point - sensor.turning_point, body.way() - sensor.way()];
    stops.windows(2).find_map(|leg| {
        // The leg is cut a little short, since to end in touch with a sensor is not to enter it.
        let (direction, length) = (leg[1] - leg[0])
            .direction_and_length()
            .filter(|leg| leg.1 > body.collider.slop() * 2)?;
        let placement = sensor
            .start
            .relate(&Transform { translation: body.start.translation + leg[0], ..body.start });
        let travel = sensor.start.rotation.unrotate(direction) * (length - body.collider.slop());
        let first = finder
            .probe(sensor.collider, body.collider, &Approach::cast(placement, travel, false))
            .min_by_key(|touch| touch.time);
        first.map(|touch| touch.labels.map(|label| label.key))
    })
}

/// Each sensor with each body, where either has moved or was edited and they were or are near.
fn find_candidates(frame: &Frame, cast: &Cast, pairs: &mut Vec<[BodyId; 2]>) {
    pairs.clear();
    for id in cast.ids().filter(|&id| cast.role(id).is_awake || cast.role(id).has_new_bounds) {
        let (role, slot) = (cast.role(id), cast.role(id).id.slot());
        pairs.extend(frame.sensed_pairs(role.id));
        let Some((bounds, trees)) = frame.caches.bounds.get(slot).zip(frame.trees_around(slot))
        else {
            continue;
        };
        if trees.sensors.is_empty() || frame.state.surfaces.contains(slot) {
            continue;
        }
        // The box holds where the body is now. This adds where it was, and where it was heading.
        let back = cast[id].pose.position - frame.state.poses.value(slot).position;
        let path = bounds.sweep(back).union(&bounds.sweep(back + cast[id].travel));
        if role.is_sensor {
            for tree in [&trees.awake, &trees.still] {
                tree.overlapping(&path, &mut |body| pairs.push([role.id, body.id]));
            }
        } else {
            trees.sensors.overlapping(&path, &mut |sensor| pairs.push([sensor.id, role.id]));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
}

/// `pairs` is scratch.
pub(super) fn report_changes(
    frame: &mut Frame,
    cast: &Cast,
    clock: &Clock,
    finder: &mut ContactFinder,
    pairs: &mut Vec<[BodyId; 2]>,
    events: &mut Vec<PhysicsEvent>,
) {
    if !frame.caches.exits.is_empty() {
        events.append(frame.caches.exits.edit());
    }
    if frame.state.occupants.is_empty() && !frame.worlds.has_sensors() {
        return;
    }
    find_candidates(frame, cast, pairs);
    for &pair in &*pairs {
        let [Ok(sensor), Ok(body)] = pair.map(|id| frame.identity(id)) else { continue };
        let was_inside = frame.state.occupants.has(sensor.id.slot(), body.id);
        let journeys = frame
            .lets_sense(sensor, body)
            .then(|| [sensor, body].map(|identity| Journey::of(frame, cast, clock, identity)));
        let inside = journeys.as_ref().and_then(|journeys| is_inside(finder, journeys));
        let entry = journeys
            .filter(|_| !was_inside)
            .and_then(|journeys| inside.or_else(|| has_crossed(finder, &journeys)));
        events.extend(entry.map(|children| frame.record_crossing(pair, true, children)));
        if (was_inside || entry.is_some()) && inside.is_none() {
            events.push(frame.record_crossing(pair, false, [None; 2]));
        }
    }
}

//! Finds the bodies that have entered or left sensors. It looks only at what moved or was edited.

use alloc::vec::Vec;

use crate::frame::{BodyId, BodyKind, Frame, Identity, PhysicsEvent, Wanted};
use crate::geometry::contact::{Approach, ContactFinder};
use crate::geometry::{ChildKey, Collider};
use crate::math::precise::{Real, Transform, Vector};
use crate::step::bodies::StepBodies;
use crate::step::clock::Clock;

/// The children through which a sensor and a body meet.
type Children = [Option<ChildKey>; 2];

/// Compares each of some sensors and bodies with what was last reported of them.
pub(super) fn report(
    frame: &mut Frame,
    bodies: &StepBodies,
    clock: &Clock,
    finder: &mut ContactFinder,
    pairs: &[[BodyId; 2]],
    events: &mut Vec<PhysicsEvent>,
) {
    for &pair in pairs {
        let [Ok(sensor), Ok(body)] = pair.map(|id| frame.identity(id)) else { continue };
        let was_inside = frame.state.occupants.has(sensor.id.slot(), body.id);
        let (mut inside, mut entry) = (None, None);
        if frame.lets_sense(sensor, body) {
            let paths = [sensor, body].map(|identity| Path::new(frame, bodies, clock, identity));
            inside = overlap_at_end(finder, &paths);
            if !was_inside {
                entry = inside.or_else(|| overlap_on_the_way(finder, &paths));
            }
        }
        if let Some(children) = entry {
            events.push(frame.record_crossing(pair, true, children));
        }
        if (was_inside || entry.is_some()) && inside.is_none() {
            events.push(frame.record_crossing(pair, false, [None; 2]));
        }
    }
}

/// Lists the pairs of a sensor and a body, of which some bodies are part, that were or are near. Each box
/// holds its body's whole way through the tick.
pub(super) fn find_pairs(
    frame: &Frame,
    ids: impl Iterator<Item = BodyId>,
    pairs: &mut Vec<[BodyId; 2]>,
) {
    pairs.clear();
    if frame.state.occupants.is_empty() && !frame.worlds.has_sensors() {
        return;
    }
    for id in ids {
        pairs.extend(frame.sensed_pairs(id));
        let slot = id.slot();
        let (Ok(identity), Some(path), Some(trees)) =
            (frame.identity(id), frame.caches.bounds.get(slot), frame.trees_around(slot))
        else {
            continue;
        };
        if trees.sensors.is_empty()
            || frame.state.surfaces.contains(slot)
            || frame.derived.shapeless.contains(slot)
        {
            continue;
        }
        let own = frame.proxy(identity);
        let mut wanted = Wanted::ALL.accepted_by(&own);
        if own.kind == BodyKind::Static && frame.derived.carriers.is_empty() {
            wanted = wanted.of_kinds(&[BodyKind::Kinematic, BodyKind::Dynamic]);
        }
        if !frame.state.filters.value(slot).is_sensor {
            trees
                .sensors
                .overlapping_with(wanted.0, path, &mut |sensor| pairs.push([sensor.id, own.id]));
            continue;
        }
        for tree in [&trees.awake, &trees.still] {
            tree.overlapping_with(wanted.0, path, &mut |body| pairs.push([own.id, body.id]));
        }
        let wanted = if own.sees_sensors { wanted } else { wanted.seeing_sensors() };
        trees.sensors.overlapping_with(wanted.0, path, &mut |other| {
            pairs.extend([[own.id, other.id], [other.id, own.id]]);
        });
    }
    pairs.sort_unstable();
    pairs.dedup();
}

/// A body's way through this tick, in two straight legs if it bounced.
struct Path<'a> {
    collider: &'a Collider,
    start: Transform,
    end: Transform,
    /// Where the origin changed course, from the start.
    turning_point: Vector,
}

impl<'a> Path<'a> {
    fn new(frame: &'a Frame, bodies: &StepBodies, clock: &Clock, identity: &Identity) -> Self {
        let collider = frame.collider_of(identity);
        let end = frame.state.poses.value(identity.id.slot()).transform();
        let Some(body) = bodies.find(identity.id).map(|index| &bodies[index]) else {
            return Self { collider, start: end, end, turning_point: Vector::ZERO };
        };
        let way = end.translation - body.pose.position;
        let velocity = frame
            .state
            .motions
            .get(identity.id.slot())
            .map_or(Vector::ZERO, |motion| motion.velocity);
        let (before, after) = (body.travel, velocity / clock.tick_rate);
        let change = before - after;
        let turning_point = if change.length_bound() > collider.inner_radius.half() {
            // If the body went on as it began for a part t of the tick, and then as it ends, its way is
            // before·t + after·(1 − t).
            let time = (way - after).wide_dot(change).over(change.length_squared());
            before * time.clamp(Real::ZERO, Real::ONE)
        } else {
            way
        };
        Self { collider, start: body.transform(), end, turning_point }
    }

    fn way(&self) -> Vector {
        self.end.translation - self.start.translation
    }
}

fn overlap_at_end(finder: &mut ContactFinder, [sensor, body]: &[Path<'_>; 2]) -> Option<Children> {
    if !sensor.collider.bounds(&sensor.end).overlaps(&body.collider.bounds(&body.end)) {
        return None;
    }
    let approach = Approach::overlap(sensor.end.relate(&body.end), Real::ZERO);
    let touch = finder.probe(sensor.collider, body.collider, &approach).next()?;
    Some(touch.labels.map(|label| label.key))
}

fn overlap_on_the_way(
    finder: &mut ContactFinder,
    [sensor, body]: &[Path<'_>; 2],
) -> Option<Children> {
    let turning_point = body.turning_point - sensor.turning_point;
    for (from, to) in [(Vector::ZERO, turning_point), (turning_point, body.way() - sensor.way())] {
        let Some((direction, length)) = (to - from).direction_and_length() else { continue };
        let slop = body.collider.slop();
        if length <= slop * 2 {
            continue;
        }
        let start = Transform { translation: body.start.translation + from, ..body.start };
        // The leg is cut a little short, since to end in touch with a sensor is not to enter it.
        let travel = sensor.start.rotation.unrotate(direction) * (length - slop);
        let approach = Approach::cast(sensor.start.relate(&start), travel, false);
        let touches = finder.probe(sensor.collider, body.collider, &approach);
        if let Some(first) = touches.min_by_key(|touch| touch.time) {
            return Some(first.labels.map(|label| label.key));
        }
    }
    None
}

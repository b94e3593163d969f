//! Completes a pass over the dirty bodies with the earlier run's results for all others.

use super::reach::{Reach, Runs};
use crate::frame::{Frame, PhysicsEvent};
use crate::step::islands::retire_pairs;
use crate::step::pass::Pass;

/// `frame` has been simulated within the reach.
pub fn splice(pass: &mut Pass, runs: Runs<'_>, reach: &Reach, frame: &mut Frame) {
    let (scope, end) = (&reach.scope, &runs.earlier.end);
    for event in end.state.events.iter().filter(|event| !scope.has_dirty(event.order().0)) {
        reenact(frame, event);
    }
    frame.adopt_results(end, scope.dirty(), &reach.joints);
    pass.events.splice(scope, &end.state.events);
    pass.trace.splice(scope, &runs.earlier.trace);

    // Only now is it known which guests are still awake, and where they have gone.
    retire_pairs(frame, &mut pass.contacts);
    frame.caches.contacts = end.caches.contacts.clone();
    frame.caches.contacts.splice(|pair| scope.has_dirty(pair), &pass.contacts);

    let dirty = scope.dirty().iter().filter_map(|&slot| Some(frame.state.identities.get(slot)?.id));
    for &id in pass.events.find_sensor_pairs(frame, dirty).as_flattened() {
        if !scope.is_dirty(id.slot()) {
            // A sensor needs the way that a body has taken, and so its start.
            pass.bodies.find_or_add(runs.start, id);
            pass.bodies.wake(runs.start, &runs.clock, id.slot());
        }
    }
    pass.finish(frame);
}

/// Makes the change of a relation that an event tells of.
fn reenact(frame: &mut Frame, event: &PhysicsEvent) {
    match *event {
        PhysicsEvent::ContactBegan(_) | PhysicsEvent::ContactEnded(_) => {}
        PhysicsEvent::SensorEntered(event) => frame.set_inside([event.sensor, event.body], true),
        PhysicsEvent::SensorExited(event) => frame.set_inside([event.sensor, event.body], false),
        PhysicsEvent::JointBroke(event) => frame.unjoin(event.joint),
    }
}

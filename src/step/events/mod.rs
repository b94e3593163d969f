//! Reports what has happened in a tick: contacts, sensors and broken joints.

mod children;
mod contacts;
mod describe;
mod joints;
mod sensors;

use alloc::vec::Vec;

use super::bodies::StepBodies;
use super::clock::Clock;
use super::contacts::LostContact;
use super::scope::Scope;
use super::solver::{JointResult, Solver};
use crate::frame::{BodyId, Contacts, Frame, PhysicsEvent, Shared};
use crate::geometry::contact::ContactFinder;

/// The events of the tick so far.
#[derive(Default)]
pub struct EventLog {
    events: Vec<PhysicsEvent>,
    /// How many belong to earlier passes.
    settled: usize,
    /// Each is a sensor and a body that it may see.
    sensor_pairs: Vec<[BodyId; 2]>,
}

impl EventLog {
    /// Ends contacts that the narrow phase has lost. After that, no manifold is older than an edit,
    /// so the frame can forget what its bodies were before.
    pub fn report_lost(&mut self, frame: &mut Frame, lost: &[LostContact]) {
        self.events.extend(lost.iter().filter_map(|contact| describe::end(frame, contact)));
        frame.caches.former.clear();
    }

    /// Reports the exits from sensors that removals since the last step have caused.
    pub fn report_exits(&mut self, frame: &mut Frame) {
        if !frame.caches.exits.is_empty() {
            self.events.append(frame.caches.exits.edit());
        }
    }

    /// Compares what each pair did in the solve with what was last reported of it. The manifolds and
    /// the bodies must still show the start of the tick.
    pub fn report_contacts(
        &mut self,
        frame: &Frame,
        bodies: &StepBodies,
        clock: &Clock,
        solver: &Solver,
        contacts: &mut Contacts,
    ) {
        contacts::report(frame, bodies, clock, solver, contacts, &mut self.events);
    }

    /// Chooses the sensors and bodies to look at, once all have moved: each pair that one of some bodies is in.
    pub fn find_sensor_pairs(
        &mut self,
        frame: &Frame,
        ids: impl Iterator<Item = BodyId>,
    ) -> &[[BodyId; 2]] {
        sensors::find_pairs(frame, ids, &mut self.sensor_pairs);
        &self.sensor_pairs
    }

    /// Reports which of the chosen bodies have entered or left their sensors.
    pub fn report_sensors(
        &mut self,
        frame: &mut Frame,
        bodies: &StepBodies,
        clock: &Clock,
        finder: &mut ContactFinder,
    ) {
        sensors::report(frame, bodies, clock, finder, &self.sensor_pairs, &mut self.events);
    }

    /// Reports joints as broken, and removes them.
    pub fn break_joints(&mut self, frame: &mut Frame, broken: &[JointResult]) {
        for joint in broken {
            self.events.extend(joints::broke(frame, joint));
            frame.unjoin(joint.id);
        }
    }

    /// Keeps the events within a scope, and takes all others from an earlier run of the tick.
    pub fn splice(&mut self, scope: &Scope, earlier: &[PhysicsEvent]) {
        self.events.retain(|event| scope.has_dirty(event.order().0));
        self.events.extend(earlier.iter().filter(|event| !scope.has_dirty(event.order().0)));
    }

    /// Forgets the events of a pass that is given up.
    pub fn discard_pass(&mut self) {
        self.events.truncate(self.settled);
    }

    /// Puts the events of this pass in their documented order.
    pub fn end_pass(&mut self) {
        self.events[self.settled..].sort_by_key(PhysicsEvent::order);
        self.settled = self.events.len();
    }

    /// Moves the tick's events into the frame.
    pub fn publish(&mut self, frame: &mut Frame) {
        debug_assert_eq!(self.settled, self.events.len());
        if !(self.events.is_empty() && frame.state.events.is_empty()) {
            frame.state.events = Shared::new(self.events.clone());
        }
        self.events.clear();
        self.settled = 0;
    }
}

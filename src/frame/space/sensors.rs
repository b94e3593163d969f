//! Which bodies are inside which sensors.

use alloc::vec::Vec;

use crate::frame::ids::BodyId;
use crate::frame::model::{PhysicsEvent, SensorEvent};
use crate::frame::state::Frame;
use crate::geometry::ChildKey;

impl Frame {
    /// The pairs of a sensor and a body inside it that a body is part of.
    pub(crate) fn sensed_pairs(&self, id: BodyId) -> impl Iterator<Item = [BodyId; 2]> {
        let occupants = self.state.occupants.members(id.slot()).iter().map(move |&body| [id, body]);
        occupants
            .chain(self.derived.visits.members(id.slot()).iter().map(move |&sensor| [sensor, id]))
    }

    pub(crate) fn set_inside(&mut self, [sensor, body]: [BodyId; 2], is_inside: bool) {
        self.state.occupants.set_member(sensor.slot(), body, is_inside);
        self.derived.visits.set_member(body.slot(), sensor, is_inside);
    }

    /// Notes that a living body enters or leaves a living sensor, and returns the event.
    pub(crate) fn record_crossing(
        &mut self,
        [sensor, body]: [BodyId; 2],
        is_inside: bool,
        children: [Option<ChildKey>; 2],
    ) -> PhysicsEvent {
        self.set_inside([sensor, body], is_inside);
        let tags = [sensor, body]
            .map(|id| self.identity(id).map(|identity| identity.tag).unwrap_or_default());
        let custom_tags = [sensor, body].map(|id| self.state.custom_tags.value(id.slot()));
        let event = SensorEvent { sensor, body, tags, custom_tags, children };
        if is_inside {
            PhysicsEvent::SensorEntered(event)
        } else {
            PhysicsEvent::SensorExited(event)
        }
    }

    /// Before a body is removed. The next step reports this.
    pub(in crate::frame) fn leave_sensors(&mut self, id: BodyId) {
        for pair in self.sensed_pairs(id).collect::<Vec<_>>() {
            let event = self.record_crossing(pair, false, [None; 2]);
            self.caches.exits.edit().push(event);
        }
    }
}

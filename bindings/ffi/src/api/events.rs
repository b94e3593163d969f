//! What a step has done, and what touches what.

use lockframe::prelude as lf;

use crate::{BodyId, Frame, Fx, FxVec3, JointId, Result, UserTag};

/// What has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum EventKind {
    /// Two bodies began to touch. The first is the older.
    ContactBegan,
    /// They have parted, or one was removed.
    ContactEnded,
    /// The second body has entered the first, which is a sensor.
    SensorEntered,
    /// It has left.
    SensorExited,
    /// The joint between them has broken, and is gone.
    JointBroke,
}

/// Something that the last step has done. What does not apply to its kind is 0.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PhysicsEvent {
    /// What it is.
    pub kind: EventKind,
    /// One body, which may have been removed.
    pub first: BodyId,
    /// The other.
    pub second: BodyId,
    /// The first body's tag.
    pub first_tag: UserTag,
    /// The second body's tag.
    pub second_tag: UserTag,
    /// The joint that broke.
    pub joint: JointId,
    /// That joint's tag.
    pub joint_tag: UserTag,
    /// Where they touch, or where the joint was.
    pub point: FxVec3,
    /// Of a contact, from the first body to the second.
    pub normal: FxVec3,
    /// Of a contact, in N·s.
    pub impulse: Fx,
    /// How fast the bodies of a contact have met, in m/s.
    pub approach_speed: Fx,
}

impl PhysicsEvent {
    fn of(event: &lf::PhysicsEvent) -> Option<Self> {
        use lf::PhysicsEvent::*;
        let contact = |kind, contact: &lf::ContactEvent| Self {
            point: contact.point.into(),
            normal: contact.normal.into(),
            impulse: contact.impulse,
            approach_speed: contact.approach_speed,
            ..Self::between(kind, contact.bodies, contact.tags)
        };
        let sensor = |kind, visit: &lf::SensorEvent| {
            Self::between(kind, [visit.sensor, visit.body], visit.tags)
        };
        Some(match event {
            ContactBegan(event) => contact(EventKind::ContactBegan, event),
            ContactEnded(event) => contact(EventKind::ContactEnded, event),
            SensorEntered(event) => sensor(EventKind::SensorEntered, event),
            SensorExited(event) => sensor(EventKind::SensorExited, event),
            JointBroke(event) => Self {
                joint: event.joint.into(),
                joint_tag: event.tag.into(),
                point: event.point.into(),
                ..Self::between(EventKind::JointBroke, event.bodies, event.tags)
            },
            _ => return None,
        })
    }

    fn between(kind: EventKind, bodies: [lf::BodyId; 2], tags: [lf::UserTag; 2]) -> Self {
        Self {
            kind,
            first: bodies[0].into(),
            second: bodies[1].into(),
            first_tag: tags[0].into(),
            second_tag: tags[1].into(),
            joint: JointId::default(),
            joint_tag: UserTag::default(),
            point: FxVec3::ZERO,
            normal: FxVec3::ZERO,
            impulse: Fx::ZERO,
            approach_speed: Fx::ZERO,
        }
    }
}

/// A point at which a body touches another.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Contact {
    /// The other body.
    pub other: BodyId,
    /// Its tag.
    pub other_tag: UserTag,
    /// In the world.
    pub point: FxVec3,
    /// The way that the other pushes this body.
    pub normal: FxVec3,
    /// Along the normal in the last step, in newtons.
    pub force: Fx,
}

impl Frame {
    /// The events of the last step, in an order that is the same on every peer.
    pub fn events(&self) -> Vec<PhysicsEvent> {
        self.state.frame.events().iter().filter_map(PhysicsEvent::of).collect()
    }

    /// The points at which a body was touched in the last step.
    pub fn contacts(&self, body: BodyId) -> Result<Vec<Contact>> {
        let contacts = self.state.frame.contacts_of(body.into())?.into_iter();
        Ok(contacts
            .map(|contact| Contact {
                other: contact.other.into(),
                other_tag: contact.other_tag.into(),
                point: contact.point.into(),
                normal: contact.normal.into(),
                force: contact.force,
            })
            .collect())
    }
}

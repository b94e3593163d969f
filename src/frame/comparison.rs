//! Compares the sections of two frames, field by field.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::components::{
    Damping, Departed, Drift, Identity, Idle, Load, Mass, Motion, Pose, Sleep,
};
use super::contacts::{Contacts, Manifold, ManifoldPoint, Pair};
use super::state::Counters;
use super::storage::{Column, Shared};
use super::{
    BodyId, BodyKind, ContactEvent, Diagnostics, PhysicsEvent, Placement, Settings, Slot, Tick,
    UserTag,
};
use crate::assets::{ColliderId, MaterialId};
use crate::codec::{Compare, FieldChange, Trail, compare_fields, compare_whole};
use crate::math::precise::Bounds;

/// Whose field differs.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Frame,
    Slot(Slot),
    Pair([BodyId; 2]),
}

pub(crate) struct Finding {
    pub owner: Owner,
    pub change: FieldChange,
}

pub(super) trait Section {
    fn findings(&self, other: &Self, label: &str, report: &mut dyn FnMut(Finding));
}

fn find<T: Compare + ?Sized>(
    owner: Owner,
    [a, b]: [&T; 2],
    label: &str,
    report: &mut dyn FnMut(Finding),
) {
    if a != b {
        let mut trail = Trail::at(label);
        a.explain(b, &mut trail);
        trail.changes.into_iter().for_each(|change| report(Finding { owner, change }));
    }
}

impl<T: Compare + Copy> Section for T {
    fn findings(&self, other: &Self, label: &str, report: &mut dyn FnMut(Finding)) {
        find(Owner::Frame, [self, other], label, report);
    }
}

impl Section for Shared<Vec<PhysicsEvent>> {
    fn findings(&self, other: &Self, label: &str, report: &mut dyn FnMut(Finding)) {
        find(Owner::Frame, [&self[..], &other[..]], label, report);
    }
}

/// The values of two columns in each slot where either has one.
fn zip<'a, T>(
    a: &'a Column<T>,
    b: &'a Column<T>,
) -> impl Iterator<Item = (Slot, [Option<&'a T>; 2])> {
    let slots = a.slots().chain(b.slots().filter(|&slot| !a.contains(slot)));
    slots.map(|slot| (slot, [a.get(slot), b.get(slot)]))
}

/// A component that stands in a column.
trait Component: Compare + Copy {
    /// What to call it where one body has it and the other lacks it, if its column has no label.
    const PRESENCE: &str = "exists";
}

impl<T: Component> Section for Column<T> {
    fn findings(&self, other: &Self, label: &str, report: &mut dyn FnMut(Finding)) {
        for (slot, values) in zip(self, other) {
            match values {
                [Some(a), Some(b)] => find(Owner::Slot(slot), [a, b], label, report),
                [a, b] if label.is_empty() => {
                    find(Owner::Slot(slot), [&a.is_some(), &b.is_some()], T::PRESENCE, report)
                }
                [a, b] => find(Owner::Slot(slot), [&a, &b], label, report),
            }
        }
    }
}

impl Section for Column<Shared<Contacts>> {
    fn findings(&self, other: &Self, label: &str, report: &mut dyn FnMut(Finding)) {
        for (slot, islands) in zip(self, other) {
            match islands {
                [Some(a), Some(b)] => a.findings(b, label, report),
                [a, b] => find(Owner::Slot(slot), [&a.is_some(), &b.is_some()], label, report),
            }
        }
    }
}

impl Section for Shared<Contacts> {
    fn findings(&self, other: &Self, label: &str, report: &mut dyn FnMut(Finding)) {
        let mut pairs = BTreeMap::<_, [Option<Contact<'_>>; 2]>::new();
        for (side, contacts) in [self, other].into_iter().enumerate() {
            for (Pair { bodies, manifolds: _, is_touching }, manifolds) in contacts.iter() {
                pairs.entry(bodies).or_default()[side] = Some(Contact { is_touching, manifolds });
            }
        }
        for (bodies, contacts) in pairs {
            match &contacts {
                [Some(a), Some(b)] => find(Owner::Pair(bodies), [a, b], label, report),
                [a, b] => {
                    find(Owner::Pair(bodies), [&a.is_some(), &b.is_some()], "is_paired", report)
                }
            }
        }
    }
}

#[derive(Debug, PartialEq)]
struct Contact<'a> {
    is_touching: bool,
    manifolds: &'a [Manifold],
}

impl Compare for Contact<'_> {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        self.is_touching.compare(&other.is_touching, format_args!(".is_touching"), trail);
        self.manifolds.compare(other.manifolds, format_args!(".manifolds"), trail);
    }
}

impl Compare for PhysicsEvent {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        let parts = |event: &Self| match *event {
            Self::ContactBegan(contact) => (true, contact),
            Self::ContactEnded(contact) => (false, contact),
        };
        let (a, b) = (parts(self), parts(other));
        a.0.compare(&b.0, format_args!(".began"), trail);
        a.1.explain(&b.1, trail);
    }
}

impl Component for Motion {
    const PRESENCE: &str = "is_awake";
}

impl Component for Pose {
    const PRESENCE: &str = "has_pose";
}

macro_rules! components {
    ($($Type:ty),*) => { $(impl Component for $Type {})* };
}

components!((), Identity, Mass, Damping, Load, Sleep, Drift, Departed, Bounds);

compare_whole!(BodyId, BodyKind, ColliderId, MaterialId, Placement, Slot, Tick, UserTag);

compare_fields! {
    Settings { tick_rate, sub_steps, gravity, sleep, default_material }
    Counters { tick, spawned, diagnostics }
    Diagnostics { clamped_inputs, clamped_speeds, clamped_positions }
    Identity { id, kind, tag, collider, material }
    Pose { position, rotation, placement }
    Mass { kilograms, density }
    Damping { linear, angular }
    Motion { velocity, angular_velocity, idle }
    Idle { ticks, first_velocity }
    Load { force, torque }
    Sleep { island, next_in_island }
    Drift { shift, turn, ticks }
    Departed { id, kind, tag, center }
    ContactEvent { bodies, tags, point, normal, approach_speed, impulse }
    ManifoldPoint { lever, gap, impulse }
    Manifold {
        normal, tangent, point_count, points, apart, other_offset, friction_lever, friction_radius,
        friction_impulse, share, static_friction, dynamic_friction, restitution
    }
}

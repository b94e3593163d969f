//! Compares the sections of two frames, field by field.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;

use crate::assets::{ColliderId, MaterialId};
use crate::codec::{Compare, Document, FieldChange, Trail, compare_fields, compare_whole};
use crate::frame::flags::{CustomTags, Layers, Locks};
use crate::frame::ids::{BodyId, JointId, Placement, Slot, Tick, UserTag, WorldId};
use crate::frame::model::{
    Balance, BodyKind, ChildContact, Confinement, ContactEvent, ContactModifiers, ContactRule,
    Contacts, Counters, Damping, Diagnostics, Disabled, Drift, EventBody, Factor, Filter, Freedom,
    Gyration, Identity, Idle, JointData, JointDef, JointEvent, JointImpulses, JointKind,
    JointReaction, Load, LocalFrame, Manifold, ManifoldPoint, Mass, MaterialRule, Motion, Motor,
    Pair, ParentLink, PhysicsEvent, Pose, SensorEvent, Settings, Sleep, SolverKind, SpatialMap,
    SpeedCaps, Spring, Target, Tier, TierId, TierLimits, TimeScale,
};
use crate::frame::storage::{BodySet, Column, Shared};
use crate::geometry::{BakedShape, ChildKey, Surface};
use crate::math::precise::Bounds;
use crate::math::{FxMat3, FxQuat};

/// Whose field differs.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Frame,
    Slot(Slot),
    Joint(Slot),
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

impl<T: Compare> Section for Shared<Vec<T>> {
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
trait Component: Compare + Sized {
    /// What to call it where one body has it and the other lacks it, if its column has no label.
    const PRESENCE: &str = "exists";
    const OWNER: fn(Slot) -> Owner = Owner::Slot;

    /// The value that absence stands for, if any.
    fn implied() -> Option<Self> {
        None
    }
}

impl<T: Component> Section for Column<T> {
    fn findings(&self, other: &Self, label: &str, report: &mut dyn FnMut(Finding)) {
        let implied = T::implied();
        for (slot, values) in zip(self, other) {
            let owner = T::OWNER(slot);
            match values.map(|value| value.or(implied.as_ref())) {
                [Some(a), Some(b)] => find(owner, [a, b], label, report),
                [a, b] if label.is_empty() => {
                    find(owner, [&a.is_some(), &b.is_some()], T::PRESENCE, report)
                }
                [a, b] => find(owner, [&a, &b], label, report),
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
                let children = contacts.children_of(bodies);
                pairs.entry(bodies).or_default()[side] =
                    Some(Contact { is_touching, manifolds, children });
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
    children: &'a [ChildContact],
}

impl Compare for Contact<'_> {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        self.is_touching.compare(&other.is_touching, format_args!(".is_touching"), trail);
        self.manifolds.compare(other.manifolds, format_args!(".manifolds"), trail);
        self.children.compare(other.children, format_args!(".children"), trail);
    }
}

impl Compare for PhysicsEvent {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        use PhysicsEvent::{ContactBegan, ContactEnded, JointBroke, SensorEntered, SensorExited};
        match (self, other) {
            (ContactBegan(a), ContactBegan(b)) | (ContactEnded(a), ContactEnded(b)) => {
                a.explain(b, trail)
            }
            (SensorEntered(a), SensorEntered(b)) | (SensorExited(a), SensorExited(b)) => {
                a.explain(b, trail)
            }
            (JointBroke(a), JointBroke(b)) => a.explain(b, trail),
            _ => trail.report([self, other].map(|event| {
                let what = match event {
                    ContactBegan(_) => "a contact began",
                    ContactEnded(_) => "a contact ended",
                    SensorEntered(_) => "a sensor was entered",
                    SensorExited(_) => "a sensor was left",
                    JointBroke(_) => "a joint broke",
                };
                format!("{what}: {:?}", event.order().0)
            })),
        }
    }
}

impl Section for Shared<Option<SpatialMap>> {
    fn findings(&self, other: &Self, label: &str, report: &mut dyn FnMut(Finding)) {
        find(Owner::Frame, [&**self, &**other], label, report);
    }
}

impl Component for Motion {
    const PRESENCE: &str = "is_awake";
}

impl Component for Pose {
    const PRESENCE: &str = "has_pose";
}

impl Component for Shared<JointData> {
    const OWNER: fn(Slot) -> Owner = Owner::Joint;
}

impl Component for JointReaction {
    const OWNER: fn(Slot) -> Owner = Owner::Joint;

    fn implied() -> Option<Self> {
        Some(Self::default())
    }
}

impl Component for JointImpulses {
    const OWNER: fn(Slot) -> Owner = Owner::Joint;
}

impl Compare for Shared<JointData> {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        let JointData { id, bodies, local_frames, def } = &**self;
        id.compare(&other.id, format_args!(".id"), trail);
        bodies.compare(&other.bodies, format_args!(".bodies"), trail);
        local_frames.compare(&other.local_frames, format_args!(".local_frames"), trail);
        def.compare(&other.def, format_args!(""), trail);
    }
}

impl Compare for BakedShape {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        let before = trail.changes.len();
        if let (Ok(a), Ok(b)) = (Document::new(self), Document::new(other)) {
            Document::compare(&a.0, &b.0, trail);
        }
        // A mesh can differ in millions of numbers, and the first says enough.
        trail.changes.truncate(before + 1);
        if trail.changes.len() == before {
            trail.report([self, other].map(|shape| format!("{shape:?}")));
        }
    }
}

impl Compare for BodySet {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        trail.report([self, other].map(|set| format!("{:?}", set.ids())));
    }
}

impl Compare for Factor {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        self.0.explain(&other.0, trail);
    }
}

impl Compare for Mass {
    fn explain(&self, other: &Self, trail: &mut Trail) {
        let [a, b] = [self, other].map(|mass| match *mass {
            Self::Density(density) => [None, Some(density), None],
            Self::Given { kilograms, scale } => [Some(kilograms), None, Some(scale)],
        });
        for (index, field) in ["kilograms", "density", "at_scale"].into_iter().enumerate() {
            a[index].compare(&b[index], format_args!(".{field}"), trail);
        }
    }
}

macro_rules! components {
    (plain: $($Plain:ty),*; optional: $($Optional:ty),*;) => {
        $(impl Component for $Plain {})*
        $(impl Component for $Optional {
            fn implied() -> Option<Self> {
                Some(Self::default())
            }
        })*
    };
}

components! {
    plain: (), Surface, Identity, BakedShape, ParentLink, Disabled, Target, Load, Sleep, Drift, EventBody, Bounds;
    optional: Factor, FxMat3, Mass, Balance, Damping, SpeedCaps, Confinement, Filter, ContactModifiers, CustomTags, BodySet, Option<TierId>, SolverKind;
}

compare_whole!(BodyId, BodyKind, ChildKey, ColliderId, MaterialId, Placement, Slot, Tick, UserTag);
compare_whole!(TimeScale, CustomTags, Surface, TierId, Layers, Locks, WorldId);
compare_whole!(JointId, JointKind, SolverKind);

compare_fields! {
    FxMat3 { columns }
    FxQuat { x, y, z, w }
    Settings { tick_rate, sub_steps, gravity, sleep, default_material, time_scale }
    Counters { tick, spawned, joined, diagnostics }
    Diagnostics { clamped_inputs, clamped_speeds, clamped_positions, dropped_moving_bodies, dropped_static_bodies, dropped_cells, dropped_pairs, dropped_contacts, direct_fallbacks }
    Identity { id, kind, tag, collider, material }
    Pose { position, rotation, placement }
    ParentLink { parent, position, rotation, scale }
    Target { position, rotation }
    Disabled { velocity, angular_velocity }
    Balance { center_of_mass, gyration }
    Gyration { radii, axes }
    SpeedCaps { linear, angular }
    Confinement { locks, planar_tolerance }
    Filter { world, layers, mask, is_sensor }
    SpatialMap { center, cell_width, cell_counts, seed, tiers }
    Tier { distance, limits }
    TierLimits { moving_per_cell, static_per_cell, cells_per_body, pairs_per_body, contacts_per_body }
    SensorEvent { sensor, body, tags, custom_tags, children }
    JointEvent { joint, tag, bodies, tags, point, force, torque }
    JointDef { kind, freedoms, swing_limit, rest_length, break_force, break_torque, collide, solver, tag }
    Freedom { limits, spring, motor }
    Spring { stiffness, damping, is_tuned, target }
    Motor { velocity, max_force, target }
    LocalFrame { anchor, rotation }
    JointReaction { twist, force, torque }
    JointImpulses { mass, axes, swing, stress }
    ContactModifiers { one_way, velocity }
    MaterialRule { materials, rule }
    ContactRule { static_friction, dynamic_friction, restitution }
    Damping { linear, angular }
    Motion { velocity, angular_velocity, idle }
    Idle { ticks, first_velocity }
    Load { force, torque }
    Sleep { island, next_in_island }
    Drift { shift, turn, ticks }
    EventBody { id, kind, tag, custom_tags, center }
    ChildContact { bodies, children, manifold, lever, separation as "gap", is_touching }
    ContactEvent { bodies, tags, custom_tags, children, point, normal, approach_speed, impulse }
    ManifoldPoint { lever, separation as "gap", impulse }
    Manifold {
        normal, tangent, point_count, points, apart, other_offset, friction_lever, friction_radius,
        friction_impulse, share, static_friction, dynamic_friction, restitution
    }
}

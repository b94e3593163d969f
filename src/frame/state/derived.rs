//! Indices and colliders that are worked out from the state.

use triomphe::Arc;

use crate::frame::ids::{JointId, Slot};
use crate::frame::storage::{BodySet, Column, IdSet};
use crate::geometry::Collider;
use crate::math::precise::Real;

/// What follows from the state and the assets, and so is neither saved nor hashed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Derived {
    /// The collider of each body that does not use an asset just as it is.
    pub(super) fitted: Column<Arc<Collider>>,
    /// The bodies without a collider.
    pub shapeless: Column<()>,
    /// The masses of dynamic bodies, in kilograms.
    pub masses: Column<Real>,
    /// The bodies that have each one as their parent.
    pub attached: Column<BodySet>,
    /// For a static body with an ancestor that can move, that ancestor.
    pub carriers: Column<Slot>,
    /// The sensors that each body is in.
    pub visits: Column<BodySet>,
    /// The joints of each body.
    pub joints: Column<IdSet<JointId>>,
    /// The bodies that a joint keeps each one from colliding with.
    pub joined: Column<BodySet>,
    /// The gears on each joint, by the slots of joints.
    pub gears: Column<IdSet<JointId>>,
    /// The island that each body has last woken from. Its pairs rest there until the next step.
    pub woken_from: Column<Slot>,
    /// Whether every body that can move has been disturbed since the last step.
    pub are_all_disturbed: bool,
}

/// What follows from one body's definition.
pub(crate) struct Fit {
    pub collider: Option<Arc<Collider>>,
    pub mass: Option<Real>,
    pub is_shapeless: bool,
}

impl Derived {
    pub fn set_fit(&mut self, slot: Slot, fit: Fit) {
        self.fitted.assign(slot, fit.collider);
        self.shapeless.assign(slot, fit.is_shapeless.then_some(()));
        self.masses.assign(slot, fit.mass);
    }

    pub fn remove(&mut self, slot: Slot) {
        self.set_fit(slot, Fit { collider: None, mass: None, is_shapeless: false });
    }
}

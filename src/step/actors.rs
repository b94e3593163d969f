//! The first stage: unpacks the bodies that take part in this step, and foresees their motion.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use super::clock::Clock;
use super::restraints::{self, Planarity};
use super::whirl;
use crate::assets::PhysicsMaterial;
use crate::frame::components::{Drift, Identity, Motion, Pose};
use crate::frame::limits::{Limiter, MAX_SPEED_CHANGE};
use crate::frame::{
    BodyId, BodyKind, ColliderPlace, Frame, JointId, Locks, Mobility, Slot, SpatialMap,
};
use crate::geometry::Collider;
use crate::math::FxVec3;
use crate::math::narrow::Narrow3;
use crate::math::precise::{Bounds, Matrix, Real, Transform, Vector, real};

/// Two bodies keep their manifolds until they have moved this far against each other, in metres, or
/// one's outline has turned three times as far. That skips most of the narrow phase, and steadies tall
/// stacks. Reusing contacts in this way is Erin Catto's technique, from Box3D.
#[inline]
pub(super) fn drift_tolerance(collider: &Collider) -> Real {
    real!(0.004).min(collider.reach / 16)
}

/// Gaps are tracked by sums of rounded steps, so they are measured again after this many ticks.
const MAX_DRIFT_TICKS: u16 = 16384;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ActorId(u32);

impl ActorId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What every pair asks of its bodies, kept apart so that it stays in the cache.
#[derive(Clone, Copy)]
pub(super) struct Role {
    pub id: BodyId,
    pub is_dynamic: bool,
    pub is_awake: bool,
    /// Its manifolds must be made anew.
    pub is_stale: bool,
    /// It has left the place where its box and its pairs were last looked at.
    pub has_shifted: bool,
    /// Its pairs must be found anew.
    pub has_new_bounds: bool,
    /// Its surface moves, whether or not it does.
    pub is_conveyor: bool,
    pub is_cylinder: bool,
    pub has_ball_joint: bool,
    pub is_sensor: bool,
    /// It lies outside the spatial map, and so meets surfaces alone.
    pub is_off_map: bool,
}

/// A body as this step sees it.
#[derive(Clone, Copy)]
pub(super) struct Actor {
    pub identity: Identity,
    pub collider: ColliderPlace,
    pub material: PhysicsMaterial,
    pub pose: Pose,
    pub rotation: Matrix,
    /// From the origin to the centre of mass, in world axes.
    pub center_offset: Vector,
    /// Added to its levers. A lopsided body takes those of the middle of the tick, or its rocking would grow.
    pub lead: Vector,
    /// Zero unless the body is dynamic.
    pub mass: Real,
    /// Those that hold in this tick.
    pub locks: Locks,
    pub planarity: Planarity,
    /// After damping, caps and locks.
    pub motion: Motion,
    /// The linear and angular velocity that gravity and forces add in this tick.
    pub gain: [Vector; 2],
    /// How far the present velocity carries the body in this tick.
    pub travel: Vector,
    /// How much farther spin and acceleration can carry any point of it.
    pub stray: Real,
    /// Whether it turns too fast for the paths of its points to pass as straight.
    pub is_whirling: bool,
    pub drift: Drift,
}

impl Actor {
    #[inline]
    pub fn transform(&self) -> Transform {
        Transform { rotation: self.rotation, translation: self.pose.position }
    }

    #[inline]
    pub fn center(&self) -> Vector {
        self.pose.position + self.center_offset
    }

    #[inline]
    pub fn velocity_at(&self, lever: Vector) -> Vector {
        self.motion.velocity + self.motion.angular_velocity.cross(lever)
    }

    /// In world axes.
    #[inline]
    pub fn surface_velocity(&self, frame: &Frame) -> Vector {
        frame
            .state
            .skins
            .get(self.identity.id.slot())
            .map_or(Vector::ZERO, |skin| &self.rotation * Vector::from_fx(skin.velocity))
    }

    /// For a dynamic body and any other.
    #[inline]
    pub fn reduced_mass(&self, other: &Self) -> Real {
        if other.mass.is_positive() {
            self.mass.times(other.mass) / (self.mass + other.mass)
        } else {
            self.mass
        }
    }

    /// For a dynamic body.
    #[inline]
    pub fn mobility(&self, collider: &Collider) -> Mobility {
        Mobility::new(&collider.mass, self.pose.rotation, &self.rotation, self.locks)
    }

    /// A body at rest.
    fn unpack(frame: &Frame, identity: Identity) -> Option<Self> {
        let (slot, assets) = (identity.id.slot(), &frame.assets);
        let collider = frame.collider_place(&identity);
        let material = identity.material.or(frame.state.settings.default_material());
        let pose = *frame.state.poses.get(slot)?;
        let (rotation, center) =
            (pose.transform().rotation, frame.collider_at(collider).mass.center);
        let (locks, planarity) = restraints::confine(frame, slot, &pose);
        Some(Self {
            identity,
            collider,
            material: material.and_then(|id| assets.material(id).ok()).copied().unwrap_or_default(),
            pose,
            rotation,
            center_offset: if center == Vector::ZERO { center } else { &rotation * center },
            lead: Vector::ZERO,
            mass: frame.derived.masses.value(slot),
            locks,
            planarity,
            motion: Motion::default(),
            gain: [Vector::ZERO; 2],
            travel: Vector::ZERO,
            stray: Real::ZERO,
            is_whirling: false,
            drift: Drift::default(),
        })
    }

    /// Applies damping, takes in gravity and forces, and tells whether the body is stale and
    /// whether it has shifted.
    #[inline]
    fn set_going(&mut self, frame: &Frame, clock: &Clock, motion: &Motion) -> (bool, bool) {
        let (slot, collider) = (self.identity.id.slot(), frame.collider_at(self.collider));
        self.motion = *motion;
        restraints::restrain(self, frame, clock);
        let mut forced = Real::ZERO;
        if let Some(load) = frame.state.loads.get(slot) {
            let limit = |change: Vector| Limiter::default().clamp(change, MAX_SPEED_CHANGE);
            let spin = self.mobility(collider).spin_from(load.torque / clock.tick_rate, limit);
            let spin = Limiter::default().clamp_spin(spin, collider.reach.half());
            self.gain = [limit(load.force / clock.tick_rate), spin];
            forced = (self.gain[0].length_bound() + spin.length_bound() * collider.swing)
                / clock.tick_rate;
            self.motion.idle = Default::default();
        }
        if self.identity.kind == BodyKind::Dynamic {
            let fall = restraints::fall(frame, slot, clock);
            self.gain[0] += fall;
            self.stray = fall.length_bound() / clock.tick_rate;
        }
        restraints::restrain_gain(self, clock);
        // Sweeps leave acceleration out, or a sliding body would seem to dig into its support.
        self.travel = self.motion.velocity / clock.tick_rate;
        let turn =
            outline_turn(self.motion.angular_velocity / clock.tick_rate, &self.rotation, collider);
        let swept = turn.length_bound();
        self.is_whirling = whirl::is_whirling(turn, collider);
        self.stray += forced + swept.min(collider.swing * 2);

        let Drift { shift, turn: turned, ticks } =
            frame.caches.drifts.get(slot).copied().unwrap_or_default();
        let tolerance = drift_tolerance(collider);
        // The lag of old levers would drive a body that rocks by its own weight, or that a joint holds
        // on a curved support.
        let may_rock = collider.is_lopsided() || frame.derived.joints.contains(slot);
        let most_turn = if may_rock { tolerance / 16 } else { tolerance * 3 };
        if collider.is_lopsided() && !self.is_whirling {
            self.lead =
                self.center_offset.cross(self.motion.angular_velocity / (clock.tick_rate * 2));
        }
        let is_stale = (turned.get() + turn).length_bound() > most_turn
            || forced > tolerance
            || ticks >= MAX_DRIFT_TICKS;
        let has_shifted =
            is_stale || (shift.get() + self.travel).length_bound() + swept > tolerance;
        if !is_stale {
            self.drift = Drift {
                shift: if has_shifted { Narrow3::default() } else { shift },
                turn: turned,
                ticks,
            };
        }
        (is_stale, has_shifted)
    }

    /// The drift after a further shift and turn.
    #[inline]
    pub fn drift_after(&self, shift: Vector, turn: Vector) -> Drift {
        Drift {
            shift: Narrow3::new(self.drift.shift.get() + shift),
            turn: Narrow3::new(self.drift.turn.get() + turn),
            ticks: self.drift.ticks.saturating_add(1),
        }
    }
}

/// How far a rotation vector moves a collider's outline, as a vector along the axis of the turn.
#[inline]
pub(super) fn outline_turn(turn: Vector, rotation: &Matrix, collider: &Collider) -> Vector {
    if collider.swing == Real::ZERO {
        Vector::ZERO
    } else if collider.is_axial {
        turn.reject_from(rotation.column(1)) * collider.swing
    } else {
        turn * collider.swing
    }
}

/// The actors of this step: first the awake and disturbed bodies, then those that they meet.
#[derive(Default)]
pub(super) struct Cast {
    pub roles: Vec<Role>,
    actors: Vec<Actor>,
    by_slot: Vec<Option<ActorId>>,
    pub map: Option<Bounds>,
    /// Those that act in this tick, with their first and second bodies.
    pub joints: Vec<(JointId, [ActorId; 2])>,
}

impl Cast {
    /// Consumes the frame's forces and its marks of disturbance.
    pub fn gather(&mut self, frame: &mut Frame, clock: &Clock) {
        for role in self.roles.drain(..) {
            self.by_slot[role.id.slot().index()] = None;
        }
        self.actors.clear();
        self.map = frame.map().map(SpatialMap::bounds);
        frame.state.motions.slots().for_each(|slot| self.wake(frame, clock, slot));
        for identity in
            frame.caches.disturbed.slots().filter_map(|slot| frame.state.identities.get(slot))
        {
            if let Some(actor) = self.find_or_add(frame, identity.id) {
                let role = &mut self.roles[actor.index()];
                *role = Role { is_stale: true, has_shifted: true, has_new_bounds: true, ..*role };
                (self[actor].drift, self[actor].motion.idle) = Default::default();
            }
        }
        frame.state.loads.clear();
        frame.caches.disturbed.clear();
    }

    /// Makes an actor of an awake body.
    #[inline]
    pub fn wake(&mut self, frame: &Frame, clock: &Clock, slot: Slot) {
        let (Some(identity), Some(motion)) =
            (frame.state.identities.get(slot), frame.state.motions.get(slot))
        else {
            return;
        };
        if let Some(actor) = self.find_or_add(frame, identity.id) {
            let (is_stale, has_shifted) = self[actor].set_going(frame, clock, motion);
            let is_off_map = self.role(actor).is_off_map && self.is_off_map(frame, &self[actor]);
            let role = &mut self.roles[actor.index()];
            *role = Role { is_awake: true, is_stale, has_shifted, is_off_map, ..*role };
        }
    }

    /// Whether a body's box stays clear of the map throughout this tick.
    #[inline]
    fn is_off_map(&self, frame: &Frame, actor: &Actor) -> bool {
        self.map.is_some_and(|map| {
            !map.overlaps(
                &frame.collider_at(actor.collider).bounds(&actor.transform()).sweep(actor.travel),
            )
        })
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Option<ActorId> {
        let actor = (*self.by_slot.get(id.slot().index())?)?;
        (self.roles[actor.index()].id == id).then_some(actor)
    }

    /// `None` for a body that was removed.
    #[inline]
    pub fn find_or_add(&mut self, frame: &Frame, id: BodyId) -> Option<ActorId> {
        self.find(id).or_else(|| self.add(frame, id))
    }

    fn add(&mut self, frame: &Frame, id: BodyId) -> Option<ActorId> {
        let identity = *frame.identity(id).ok()?;
        let (actor, slot) = (ActorId(self.actors.len() as u32), id.slot().index());
        let unpacked = Actor::unpack(frame, identity)?;
        let (is_cylinder, is_off_map) =
            (frame.collider_at(unpacked.collider).is_cylinder(), self.is_off_map(frame, &unpacked));
        self.actors.push(unpacked);
        let is_dynamic = identity.kind == BodyKind::Dynamic;
        self.roles.push(Role {
            id,
            is_dynamic,
            is_awake: false,
            is_stale: false,
            has_shifted: false,
            has_new_bounds: false,
            is_cylinder,
            has_ball_joint: false,
            is_sensor: frame.state.filters.get(id.slot()).is_some_and(|filter| filter.is_sensor),
            is_off_map,
            is_conveyor: frame
                .state
                .skins
                .get(id.slot())
                .is_some_and(|skin| skin.velocity != FxVec3::ZERO),
        });
        if self.by_slot.len() <= slot {
            self.by_slot.resize(slot + 1, None);
        }
        self.by_slot[slot] = Some(actor);
        Some(actor)
    }

    #[inline]
    pub fn role(&self, actor: ActorId) -> Role {
        self.roles[actor.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.actors.len() as u32).map(ActorId)
    }

    /// The subject of a pair's manifolds, and the other body.
    #[inline]
    pub fn sides(&self, [older, younger]: [ActorId; 2]) -> [ActorId; 2] {
        if self.role(younger).is_dynamic { [younger, older] } else { [older, younger] }
    }

    /// [`sides`](Self::sides) of two bodies that are already actors.
    #[inline]
    pub fn sides_of(&self, [older, younger]: [BodyId; 2]) -> Option<[ActorId; 2]> {
        Some(self.sides([self.find(older)?, self.find(younger)?]))
    }
}

impl Index<ActorId> for Cast {
    type Output = Actor;

    #[inline]
    fn index(&self, actor: ActorId) -> &Actor {
        &self.actors[actor.index()]
    }
}

impl IndexMut<ActorId> for Cast {
    #[inline]
    fn index_mut(&mut self, actor: ActorId) -> &mut Actor {
        &mut self.actors[actor.index()]
    }
}

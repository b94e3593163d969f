//! One body, unpacked for a step, and its foreseen motion.

use crate::assets::PhysicsMaterial;
use crate::frame::{BodyKind, ColliderPlace, Frame, Locks, Mobility};
use crate::frame::{Drift, Identity, Motion, Pose};
use crate::frame::{Limiter, MAX_SPEED_CHANGE};
use crate::geometry::Collider;
use crate::math::narrow::Narrow3;
use crate::math::precise::{Bounds, Matrix, Real, Transform, Vector, real};
use crate::step::clock::Clock;
use crate::step::restraints::{self, Planarity};
use crate::step::whirl;

/// Two bodies keep their manifolds until they have moved this far against each other, in metres, or
/// one's outline has turned three times as far. That skips most of the narrow phase, and steadies tall
/// stacks. Reusing contacts in this way is Erin Catto's technique, from Box3D.
#[inline]
pub(in crate::step) fn drift_tolerance(collider: &Collider) -> Real {
    real!(0.004).min(collider.reach / 16)
}

/// Gaps are tracked by sums of rounded steps, so they are measured again after this many ticks.
const MAX_DRIFT_TICKS: u16 = 16384;

/// A body as this step sees it.
#[derive(Clone, Copy)]
pub(in crate::step) struct Actor {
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
            .contact_modifiers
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
    pub(super) fn unpack(frame: &Frame, identity: Identity) -> Self {
        let (slot, assets) = (identity.id.slot(), &frame.assets);
        let collider = frame.collider_place(&identity);
        let material = identity.material.or(frame.state.settings.default_material());
        let pose = frame.state.poses.value(slot);
        let (rotation, center) =
            (pose.transform().rotation, frame.collider_at(collider).mass.center);
        let (locks, planarity) = restraints::confine(frame, slot, &pose);
        Self {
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
        }
    }

    /// Whether its box stays clear of the map throughout this tick.
    #[inline]
    pub(super) fn is_off_map(&self, frame: &Frame, map: &Option<Bounds>) -> bool {
        map.is_some_and(|map| {
            !map.overlaps(
                &frame.collider_at(self.collider).bounds(&self.transform()).sweep(self.travel),
            )
        })
    }

    /// Applies damping, takes in gravity and forces, and tells whether the body is stale and
    /// whether it has shifted.
    #[inline]
    pub(super) fn set_going(
        &mut self,
        frame: &Frame,
        clock: &Clock,
        motion: &Motion,
    ) -> (bool, bool) {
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
        let may_rock =
            collider.is_lopsided() || collider.is_cylinder() || frame.derived.joints.contains(slot);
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
pub(in crate::step) fn outline_turn(
    turn: Vector,
    rotation: &Matrix,
    collider: &Collider,
) -> Vector {
    if collider.swing == Real::ZERO {
        Vector::ZERO
    } else if collider.is_axial {
        turn.reject_from(rotation.column(1)) * collider.swing
    } else {
        turn * collider.swing
    }
}

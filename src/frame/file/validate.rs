//! The checks on state from outside. Each looks only at what a revision has changed.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::revision::{Revision, Slots};
use crate::codec::DecodeError;
use crate::frame::body::BodyView;
use crate::frame::ids::{BodyId, JointId, Slot};
use crate::frame::limits::{Limiter, MAX_ACCELERATION, MAX_LEVER, MAX_SPEED, WORLD_EDGE};
use crate::frame::model::{
    BodyKind, ContactRule, Effort, Identity, JointImpulses, JointReaction, Manifold, MaterialPair,
    Pair, PairContacts, SpatialMap, check_focus_points,
};
use crate::frame::state::{Caches, Frame, State};
use crate::frame::storage::{BodySet, Column};
use crate::geometry::contact::MAX_POINTS;
use crate::math::narrow::{Narrow, Narrow3, RATIO};
use crate::math::precise::{Bounds, Real, Vector, real};

/// Beyond the edge of the world by more than any collider, in metres.
const OUTER_EDGE: Real = real!(2000100000);

pub(super) type Verdict = Result<(), DecodeError>;

pub(super) fn require(is_sound: bool, fault: &str) -> Verdict {
    if is_sound { Ok(()) } else { Err(DecodeError::invalid(fault)) }
}

pub(super) fn in_body(id: BodyId, fault: impl ToString) -> DecodeError {
    DecodeError::Invalid(format!("{id}: {}", fault.to_string()))
}

/// Whether serial numbers are distinct, and within their count. `counts` are the base's and the new one. While
/// the `new` ones lie beyond the base's count, `all` need not be looked at.
fn are_distinct(
    new: impl Iterator<Item = u64>,
    all: impl Iterator<Item = u64>,
    [old_count, count]: [u64; 2],
) -> bool {
    let mut serials: Vec<_> = new.collect();
    if count < old_count || serials.iter().any(|&serial| serial <= old_count) {
        serials = all.collect();
    }
    serials.sort_unstable();
    serials.is_sorted_by(|a, b| a < b) && serials.last() <= Some(&count)
}

impl Frame {
    /// What must hold before anything can be derived.
    pub(super) fn validate_state(&self, base: &Self, revision: &Revision) -> Verdict {
        self.validate_rules(base)?;
        let State { counters, identities, ignored, parting, .. } = &self.state;
        require(
            BodyId::new(counters.spawned, Slot::at(0)).is_some(),
            "too many bodies were spawned",
        )?;
        for slot in revision.bodies.slots() {
            match identities.get(slot) {
                Some(body) => require(body.id.slot() == slot, "a handle names another slot")?,
                None => require(!self.has_components(slot), "a component has no body")?,
            }
            require(self.state.are_options_canonical(slot), "an option is empty or has no body")?;
            let are_mutual = self.is_mutual(ignored, slot) && self.is_mutual(parting, slot);
            require(are_mutual, "an ignored pair is invalid")?;
            let are_sound =
                |occupants: &BodySet| identities.contains(slot) && self.is_sound(occupants);
            let occupants = self.state.occupants.get(slot);
            require(occupants.is_none_or(are_sound), "a sensor's occupants are invalid")?;
        }
        let redefined =
            revision.redefined.slots().filter_map(|slot| Some(identities.get(slot)?.id));
        let new = redefined.filter(|&id| !base.contains(id)).map(BodyId::serial);
        let all = identities.iter().map(|(_, identity)| identity.id.serial());
        let counts = [base.state.counters.spawned, counters.spawned];
        require(are_distinct(new, all, counts), "handles are not distinct")?;
        self.validate_islands(&revision.sleepers)
    }

    fn validate_rules(&self, base: &Self) -> Verdict {
        let State { settings, map, focus_points, material_rules, identities, .. } = &self.state;
        let _ = settings.checked().map_err(DecodeError::invalid)?;
        if !identities.is_empty() {
            self.check_material(settings.default_material()).map_err(DecodeError::invalid)?;
        }
        map.map(SpatialMap::checked).transpose().map_err(DecodeError::invalid)?;
        check_focus_points(focus_points).map_err(DecodeError::invalid)?;
        let is_sound = |(&materials, &rule): (&MaterialPair, &ContactRule)| {
            let are_known =
                materials.into_iter().all(|material| self.check_material(material).is_ok());
            are_known && materials.is_sorted() && rule != ContactRule::new() && rule.check().is_ok()
        };
        require(
            material_rules.is_same(&base.state.material_rules)
                || material_rules.0.iter().all(is_sound),
            "a contact rule is invalid",
        )
    }

    fn has_components(&self, slot: Slot) -> bool {
        let State {
            shapes, surfaces, links, disabled, targets, loads, motions, poses, sleeps, ..
        } = &self.state;
        shapes.contains(slot)
            || surfaces.contains(slot)
            || links.contains(slot)
            || disabled.contains(slot)
            || targets.contains(slot)
            || loads.contains(slot)
            || motions.contains(slot)
            || poses.contains(slot)
            || sleeps.contains(slot)
    }

    /// Whether a set has living bodies, in order.
    fn is_sound(&self, set: &BodySet) -> bool {
        let ids = set.ids();
        !ids.is_empty() && ids.is_sorted_by(|a, b| a < b) && ids.iter().all(|&id| self.contains(id))
    }

    fn is_mutual(&self, relation: &Column<BodySet>, slot: Slot) -> bool {
        let Some(others) = relation.get(slot) else { return true };
        let Some(owner) = self.state.identities.get(slot) else { return false };
        let answers = |&other: &BodyId| other != owner.id && relation.has(other.slot(), owner.id);
        self.is_sound(others) && others.ids().iter().all(answers)
    }

    pub(super) fn validate_joints(&self, base: &Self, revision: &Revision) -> Verdict {
        let State { joints, reactions, counters, .. } = &self.state;
        let rejoined =
            || revision.rejoined.slots().filter_map(|slot| Some((slot, joints.get(slot)?.id)));
        let new =
            rejoined().filter(|&(_, id)| base.joint_data(id).is_err()).map(|(_, id)| id.serial());
        let all = joints.iter().map(|(_, joint)| joint.id.serial());
        require(
            are_distinct(new, all, [base.state.counters.joined, counters.joined])
                && JointId::new(counters.joined, Slot::at(0)).is_some()
                && rejoined().all(|(slot, id)| id.slot() == slot),
            "joints' handles are not distinct",
        )?;
        let is_sound = |slot: Slot| {
            reactions.get(slot).is_none_or(|reaction| {
                joints.contains(slot)
                    && *reaction != JointReaction::default()
                    && Vector::splat(reaction.twist).is_within(JointReaction::MAX_TWIST)
            })
        };
        require(revision.joints.slots().all(is_sound), "a joint's reaction is invalid")
    }

    pub(super) fn validate_bodies(&self, bodies: &Slots) -> Verdict {
        for &identity in bodies.slots().filter_map(|slot| self.state.identities.get(slot)) {
            self.validate_body(identity).map_err(|fault| in_body(identity.id, fault))?;
        }
        Ok(())
    }

    fn validate_body(&self, identity: Identity) -> Result<(), &'static str> {
        let require = |is_sound: bool, fault| is_sound.then_some(()).ok_or(fault);
        let (state, slot, kind) = (&self.state, identity.id.slot(), identity.kind);
        let colliders = [
            identity.collider.is_some(),
            state.shapes.contains(slot),
            state.surfaces.contains(slot),
        ];
        require(colliders.into_iter().filter(|&has| has).count() <= 1, "it has two colliders")?;

        let pose = state.poses.get(slot).map(|pose| (pose.position, pose.rotation));
        let target = state.targets.get(slot).map(|target| (target.position, target.rotation));
        let are_placed = pose
            .into_iter()
            .chain(target)
            .all(|(position, rotation)| position.is_within(WORLD_EDGE) && rotation.is_unit());
        require(pose.is_some() && are_placed, "its pose is missing or out of range")?;

        let (is_awake, is_asleep) = (state.motions.contains(slot), state.sleeps.contains(slot));
        let is_consistent = match kind {
            _ if state.disabled.contains(slot) => !is_awake && !is_asleep,
            BodyKind::Static if state.surfaces.contains(slot) => !is_awake && !is_asleep,
            BodyKind::Static | BodyKind::Kinematic => !is_asleep,
            BodyKind::Dynamic => is_awake != is_asleep,
        };
        let (load, body) = (state.loads.get(slot), BodyView::new(self, identity));
        let motion = body.motion();
        let is_moving = [motion.velocity, motion.angular_velocity] != [Vector::ZERO; 2];
        require(
            is_consistent
                && (load.is_none() || (is_awake && kind == BodyKind::Dynamic))
                && (target.is_none() || kind == BodyKind::Kinematic)
                && (kind != BodyKind::Static || self.derived.carriers.contains(slot) || !is_moving),
            "its activity does not suit its kind",
        )?;
        let mut limiter = Limiter::default();
        limiter.clamp(motion.velocity, MAX_SPEED);
        limiter.clamp_spin(motion.angular_velocity, body.shape().reach);
        if let Some(load) = load {
            limiter.clamp(load.force, MAX_ACCELERATION);
            limiter.clamp(load.torque, MAX_ACCELERATION * MAX_LEVER);
        }
        require(!limiter.has_clamped, "a velocity or a force is out of range")
    }

    /// Every sleeper must be on the chain that starts at its island's first body.
    fn validate_islands(&self, sleepers: &Slots) -> Verdict {
        let (sleeps, mut reached) = (&self.state.sleeps, Slots::default());
        for (sleeper, island) in
            sleepers.slots().filter_map(|slot| Some((slot, sleeps.get(slot)?.island)))
        {
            let mut next = Some(island).filter(|&island| !reached.contains(island));
            while let Some(slot) = next {
                let sleep = sleeps
                    .get(slot)
                    .filter(|sleep| sleep.island == island && !reached.contains(slot));
                next = sleep
                    .ok_or_else(|| DecodeError::invalid("an island's chain is broken"))?
                    .next_in_island;
                reached.set(slot, ());
            }
            require(reached.contains(sleeper), "a sleeper is in no island")?;
        }
        Ok(())
    }

    pub(super) fn validate_caches(&self, revision: &Revision) -> Verdict {
        let Caches {
            disturbed,
            former,
            exits: _,
            drifts,
            bounds: _,
            contacts,
            joint_impulses,
            efforts,
            resting,
        } = &self.caches;
        let state = &self.state;
        for slot in revision.bodies.slots() {
            let is_in_range = former.get(slot).is_none_or(|body| body.center.is_within(OUTER_EDGE));
            require(is_in_range, "a removed body is out of range")?;
            require(
                !drifts.contains(slot) || state.motions.contains(slot),
                "a body drifts while still",
            )?;
            let is_for_body =
                |effort: &Effort| state.identities.contains(slot) && *effort != Effort::default();
            require(
                efforts.get(slot).is_none_or(is_for_body),
                "the solver's effort is for no body",
            )?;
            self.validate_bounds(slot)?;
        }
        for slot in revision.joints.slots() {
            let is_sound =
                |cached: &JointImpulses| state.joints.contains(slot) && cached.is_sound();
            require(
                joint_impulses.get(slot).is_none_or(is_sound),
                "a joint's impulses are invalid",
            )?;
        }
        self.validate_contacts(contacts.entries())?;
        for slot in revision.islands.slots() {
            let Some(contacts) = resting.get(slot) else { continue };
            let is_island = state.sleeps.get(slot).is_some_and(|sleep| sleep.island == slot);
            require(is_island || disturbed.contains(slot), "contacts rest in no island")?;
            self.validate_contacts(contacts.entries())?;
        }
        Ok(())
    }

    fn validate_bounds(&self, slot: Slot) -> Verdict {
        let enabled =
            self.state.identities.get(slot).filter(|_| !self.state.disabled.contains(slot));
        let bounds = self.caches.bounds.get(slot);
        require(enabled.is_some() == bounds.is_some(), "bounds and bodies do not match")?;
        let Some((&identity, bounds)) = enabled.zip(bounds) else { return Ok(()) };
        // Bodies pair up by their bounds, and are then near enough to subtract their positions.
        let near = if self.collider_of(&identity).is_endless() {
            Bounds::WORLD.expand(Real::ONE)
        } else {
            Bounds::around(BodyView::new(self, identity).center(), Vector::splat(real!(80000)))
        };
        require(
            near.contains(bounds) && bounds.overlaps(bounds),
            "a body's bounds are not around it",
        )
    }

    fn validate_contacts<'a>(&self, entries: impl Iterator<Item = PairContacts<'a>>) -> Verdict {
        let is_possible = |pair: &Pair| {
            // A removed body's pairs stay until the next step, as do those of an edited one.
            let [Ok(a), Ok(b)] = pair.bodies.map(|id| self.identity(id)) else { return true };
            let slots = pair.bodies.map(BodyId::slot);
            let [a_bounds, b_bounds] = slots.map(|slot| self.caches.bounds.get(slot));
            let are_near = a_bounds.zip(b_bounds).is_some_and(|(a, b)| a.overlaps(b));
            (are_near && (a.kind == BodyKind::Dynamic || b.kind == BodyKind::Dynamic))
                || slots.iter().any(|&slot| self.caches.disturbed.contains(slot))
        };
        for PairContacts { pair, manifolds, .. } in entries {
            require(manifolds.iter().all(Manifold::is_sound), "a manifold is out of range")?;
            require(is_possible(&pair), "a pair of bodies cannot collide")?;
        }
        Ok(())
    }
}

impl JointImpulses {
    fn is_sound(&self) -> bool {
        let is_within = |value: &Real, most: Real| Vector::splat(*value).is_within(most);
        let mut impulses = self.axes.as_flattened().iter().chain([&self.swing]);
        self.mass.is_positive()
            && self.stress.iter().all(|part| (Real::ZERO..=Self::MAX_IMPULSE * 2).contains(part))
            && self.angles.iter().all(|angle| is_within(angle, JointReaction::MAX_TWIST))
            && impulses.all(|impulse| is_within(impulse, Self::MAX_IMPULSE))
    }
}

impl Manifold {
    fn is_sound(&self) -> bool {
        let is_unit = |v: Narrow3<RATIO>| (v.get().length() - Real::ONE).abs() < real!(0.001);
        let fractions = Narrow::ZERO..=Narrow::ONE;
        (1..=MAX_POINTS).contains(&usize::from(self.point_count))
            && is_unit(self.normal)
            && is_unit(self.tangent)
            && fractions.contains(&self.share)
            && fractions.contains(&self.restitution)
            && self.static_friction.min(self.dynamic_friction) >= Narrow::ZERO
            && self.points.iter().all(|point| point.impulse >= Narrow::ZERO)
            && self.rolling.is_none_or(|rolling| {
                rolling.coefficients.iter().all(|part| fractions.contains(part))
            })
    }
}

//! Admits state from outside. Whatever passes can be edited and stepped like any other frame.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::assets::AssetDb;
use crate::codec::DecodeError;
use crate::frame::body::BodyView;
use crate::frame::ids::{BodyId, JointId, Slot};
use crate::frame::limits::{Limiter, MAX_ACCELERATION, MAX_LEVER, MAX_SPEED, WORLD_EDGE};
use crate::frame::model::{
    BodyKind, ContactRule, FrameError, Identity, JointImpulses, JointReaction, Manifold,
    MaterialPair, Motion, Pair, PairContacts, SpatialMap, check_focus_points,
};
use crate::frame::state::{Caches, Frame, State};
use crate::frame::storage::{BodySet, Column};
use crate::geometry::contact::MAX_POINTS;
use crate::math::narrow::{Narrow, Narrow3, RATIO};
use crate::math::precise::{Bounds, Real, Vector, real};

/// Beyond the edge of the world by more than any collider, in metres.
const OUTER_EDGE: Real = real!(2000100000);

type Verdict = Result<(), DecodeError>;

fn require(is_sound: bool, fault: &str) -> Verdict {
    if is_sound { Ok(()) } else { Err(DecodeError::invalid(fault)) }
}

fn in_body(id: BodyId, fault: impl ToString) -> DecodeError {
    DecodeError::Invalid(format!("{id}: {}", fault.to_string()))
}

impl State {
    /// Checks that bodies can take colliders that may have been altered, and fits their spins to those.
    pub(crate) fn adapt_to(&mut self, assets: &Arc<AssetDb>) -> Result<(), FrameError> {
        let mut frame = Frame { state: self.clone(), ..Frame::new(assets.clone(), self.settings) };
        for (slot, &identity) in self.identities.iter() {
            let fit = frame.fit(&BodyView::new(&frame, identity).def(), None)?;
            frame.derived.set_fit(slot, fit);
            let clamp = |spin: Vector| {
                Limiter::default().clamp_spin(spin, frame.collider_of(&identity).reach)
            };
            if let Some(&motion) = self.motions.get(slot) {
                self.motions.set(
                    slot,
                    Motion { angular_velocity: clamp(motion.angular_velocity), ..motion },
                );
            }
            if let Some(mut kept) = self.disabled.get(slot).copied() {
                kept.angular_velocity = clamp(kept.angular_velocity);
                self.disabled.set(slot, kept);
            }
        }
        Ok(())
    }
}

impl Frame {
    /// Builds a frame from decoded parts. Without caches every body wakes and starts them afresh.
    pub(crate) fn assemble(
        assets: Arc<AssetDb>,
        state: State,
        caches: Option<Caches>,
    ) -> Result<Self, DecodeError> {
        let (identities, empty) = (state.identities.clone(), Self::new(assets, state.settings));
        let mut frame = Self { state, ..empty };
        frame.validate_state()?;
        frame.derive_hierarchy()?;
        frame.derive_visits()?;
        for (slot, &identity) in identities.iter() {
            frame.admit_body(slot, identity).map_err(|fault| in_body(identity.id, fault))?;
        }
        frame.validate_joints()?;
        frame
            .admit_joints()
            .map_err(|(id, fault)| DecodeError::Invalid(format!("{id}: {fault}")))?;
        let Some(caches) = caches else {
            frame.refit_all();
            return Ok(frame);
        };
        frame.caches = caches;
        frame.validate_caches()?;
        frame.caches.disturbed.clone().slots().for_each(|island| frame.derive_woken(island));
        for (slot, identity) in identities.iter() {
            if let Some(&bounds) = frame.caches.bounds.get(slot) {
                let (proxy, is_awake) = (frame.proxy(identity), frame.state.motions.contains(slot));
                frame.edit_tree(slot, is_awake, |tree| tree.insert(bounds, proxy));
            }
        }
        Ok(frame)
    }

    /// Fits every box to its collider, wakes every body, and has the next step look at all afresh.
    pub(crate) fn refit_all(&mut self) {
        for (slot, identity) in self.state.identities.clone().iter() {
            self.refit(identity);
            self.caches.disturbed.set(slot, ());
            self.wake_island(slot, drop);
        }
    }

    fn validate_state(&self) -> Verdict {
        let State {
            settings,
            counters,
            material_rules,
            identities,
            shapes,
            links,
            ignored,
            parting,
            disabled,
            targets,
            loads,
            motions,
            poses,
            sleeps,
            ..
        } = &self.state;
        let _ = settings.checked().map_err(DecodeError::invalid)?;
        self.state.map.map(SpatialMap::checked).transpose().map_err(DecodeError::invalid)?;
        check_focus_points(&self.state.focus_points).map_err(DecodeError::invalid)?;
        require(
            BodyId::new(counters.spawned, Slot::at(0)).is_some(),
            "too many bodies were spawned",
        )?;
        let owners = shapes
            .slots()
            .chain(self.state.surfaces.slots())
            .chain(links.slots())
            .chain(disabled.slots())
            .chain(targets.slots());
        let mut owners = owners
            .chain(loads.slots())
            .chain(motions.slots())
            .chain(poses.slots())
            .chain(sleeps.slots());
        require(owners.all(|slot| identities.contains(slot)), "a component has no body")?;
        require(self.state.are_options_canonical(), "an option is empty or has no body")?;

        require(
            identities.iter().all(|(slot, identity)| identity.id.slot() == slot),
            "a handle names another slot",
        )?;
        let mut serials: Vec<_> =
            identities.iter().map(|(_, identity)| identity.id.serial()).collect();
        serials.sort_unstable();
        let are_distinct = serials.is_sorted_by(|a, b| a < b);
        require(
            are_distinct && serials.last() <= Some(&counters.spawned),
            "handles are not distinct",
        )?;

        let is_sound = |(&materials, &rule): (&MaterialPair, &ContactRule)| {
            let are_known =
                materials.into_iter().all(|material| self.check_material(material).is_ok());
            are_known && materials.is_sorted() && rule != ContactRule::new() && rule.check().is_ok()
        };
        require(material_rules.0.iter().all(is_sound), "a contact rule is invalid")?;
        require(self.is_mutual(ignored) && self.is_mutual(parting), "an ignored pair is invalid")?;
        self.validate_islands()
    }

    fn validate_joints(&self) -> Verdict {
        let State { joints, reactions, counters, .. } = &self.state;
        let mut serials: Vec<_> = joints.iter().map(|(_, joint)| joint.id.serial()).collect();
        serials.sort_unstable();
        let are_distinct = serials.is_sorted_by(|a, b| a < b)
            && serials.last() <= Some(&counters.joined)
            && JointId::new(counters.joined, Slot::at(0)).is_some();
        require(
            are_distinct && joints.iter().all(|(slot, joint)| joint.id.slot() == slot),
            "joints' handles are not distinct",
        )?;
        let is_sound = |(slot, reaction): (Slot, &JointReaction)| {
            joints.contains(slot)
                && *reaction != JointReaction::default()
                && Vector::splat(reaction.twist).is_within(JointReaction::MAX_TWIST)
        };
        require(reactions.iter().all(is_sound), "a joint's reaction is invalid")
    }

    fn is_mutual(&self, relation: &Column<BodySet>) -> bool {
        relation.iter().all(|(slot, others)| {
            let (Some(owner), others) = (self.state.identities.get(slot), others.ids()) else {
                return false;
            };
            let answers = |&other: &BodyId| {
                other != owner.id && self.contains(other) && relation.has(other.slot(), owner.id)
            };
            !others.is_empty() && others.is_sorted_by(|a, b| a < b) && others.iter().all(answers)
        })
    }

    /// Notes whose pairs rest under a slot, if that island has been woken.
    fn derive_woken(&mut self, island: Slot) {
        let resting =
            self.caches.resting.get(island).filter(|_| !self.state.sleeps.contains(island));
        for body in resting.into_iter().flat_map(|list| &list.pairs).flat_map(|pair| pair.bodies) {
            self.derived.woken_from.set(body.slot(), island);
        }
    }

    fn derive_visits(&mut self) -> Verdict {
        for (slot, occupants) in self.state.occupants.clone().iter() {
            let (sensor, occupants) =
                (self.state.identities.get(slot).map(|sensor| sensor.id), occupants.ids());
            let are_sound = !occupants.is_empty()
                && occupants.is_sorted_by(|a, b| a < b)
                && occupants.iter().all(|&id| self.contains(id));
            let sensor = sensor
                .filter(|_| are_sound)
                .ok_or(DecodeError::invalid("a sensor's occupants are invalid"))?;
            occupants
                .iter()
                .for_each(|body| self.derived.visits.set_member(body.slot(), sensor, true));
        }
        Ok(())
    }

    /// Works out what lies under what. Bodies in a cycle are reached from no root.
    fn derive_hierarchy(&mut self) -> Verdict {
        let (identities, links) = (self.state.identities.clone(), self.state.links.clone());
        let mut linked: Vec<_> =
            links.iter().filter_map(|(slot, link)| Some((identities.get(slot)?, link))).collect();
        linked.sort_by_key(|(identity, _)| identity.id);
        for (&Identity { id, kind, .. }, link) in linked {
            self.check_link(link).map_err(|fault| in_body(id, fault))?;
            require(
                kind == BodyKind::Static && link.rotation.is_unit(),
                "a body cannot lie under its parent",
            )?;
            self.derived.attached.set_member(link.parent.slot(), id, true);
        }
        let mut unreached = links.len();
        for root in self.derived.attached.clone().slots().filter(|&slot| !links.contains(slot)) {
            for (identity, link) in self.descendants(root) {
                self.derived.carriers.assign(identity.id.slot(), self.carrier_under(link.parent));
                unreached -= 1;
            }
        }
        require(unreached == 0, "parents form a cycle")
    }

    fn admit_body(&mut self, slot: Slot, identity: Identity) -> Result<(), String> {
        let require =
            |is_sound: bool, fault: &str| is_sound.then_some(()).ok_or_else(|| fault.to_string());
        let def = BodyView::new(&*self, identity).def();
        let carrier = self.carrier_kind(self.state.links.get(slot));
        let fit = self.check_child_materials(&def.collider).and_then(|()| self.fit(&def, carrier));
        self.derived.set_fit(slot, fit.map_err(|error| error.to_string())?);
        let (state, kind) = (&self.state, identity.kind);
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
            _ if !def.is_enabled => !is_awake && !is_asleep,
            BodyKind::Static if state.surfaces.contains(slot) => !is_awake && !is_asleep,
            BodyKind::Static | BodyKind::Kinematic => !is_asleep,
            BodyKind::Dynamic => is_awake != is_asleep,
        };
        let (load, body) = (state.loads.get(slot), BodyView::new(&*self, identity));
        let motion = body.motion();
        let is_moving = [motion.velocity, motion.angular_velocity] != [Vector::ZERO; 2];
        require(
            is_consistent
                && (load.is_none() || (is_awake && kind == BodyKind::Dynamic))
                && (target.is_none() || kind == BodyKind::Kinematic)
                && (kind != BodyKind::Static || carrier.is_some() || !is_moving),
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
    fn validate_islands(&self) -> Verdict {
        let sleeps = &self.state.sleeps;
        let mut unreached = sleeps.len();
        for (island, _) in sleeps.iter().filter(|(slot, sleep)| sleep.island == *slot) {
            let mut next = Some(island);
            while let Some(slot) = next {
                let sleep =
                    sleeps.get(slot).filter(|sleep| sleep.island == island && unreached > 0);
                next = sleep
                    .ok_or(DecodeError::invalid("an island's chain is broken"))?
                    .next_in_island;
                unreached -= 1;
            }
        }
        require(unreached == 0, "a sleeper is in no island")
    }

    fn validate_caches(&self) -> Verdict {
        let Caches {
            disturbed,
            former,
            exits: _,
            drifts,
            bounds,
            contacts,
            joint_impulses,
            efforts,
            resting,
        } = &self.caches;
        let state = &self.state;
        require(
            former.iter().all(|(_, body)| body.center.is_within(OUTER_EDGE)),
            "a removed body is out of range",
        )?;
        require(
            drifts.slots().all(|slot| state.motions.contains(slot)),
            "a body drifts while still",
        )?;
        require(
            efforts.iter().all(|(slot, &effort)| {
                state.identities.contains(slot) && effort != Default::default()
            }),
            "the solver's effort is for no body",
        )?;
        let enabled =
            || state.identities.iter().filter(|(slot, _)| !state.disabled.contains(*slot));
        require(
            bounds.slots().eq(enabled().map(|(slot, _)| slot)),
            "bounds and bodies do not match",
        )?;
        for ((_, bounds), (_, &identity)) in bounds.iter().zip(enabled()) {
            // Bodies pair up by their bounds, and are then near enough to subtract their positions.
            let center = BodyView::new(self, identity).center();
            let is_endless = self.collider_of(&identity).is_endless();
            let near = if is_endless {
                Bounds::WORLD.expand(Real::ONE)
            } else {
                Bounds::around(center, Vector::splat(real!(80000)))
            };
            require(
                near.contains(bounds) && bounds.overlaps(bounds),
                "a body's bounds are not around it",
            )?;
        }
        let is_sound = |(slot, cached): (Slot, &JointImpulses)| {
            let impulses = cached.axes.as_flattened().iter().chain([&cached.swing]);
            let is_stress =
                |part: &Real| (Real::ZERO..=JointImpulses::MAX_IMPULSE * 2).contains(part);
            state.joints.contains(slot)
                && cached.mass.is_positive()
                && cached.stress.iter().all(is_stress)
                && cached
                    .angles
                    .iter()
                    .all(|&angle| Vector::splat(angle).is_within(JointReaction::MAX_TWIST))
                && impulses
                    .into_iter()
                    .all(|&impulse| Vector::splat(impulse).is_within(JointImpulses::MAX_IMPULSE))
        };
        require(joint_impulses.iter().all(is_sound), "a joint's impulses are invalid")?;
        self.validate_contacts(contacts.entries())?;
        for (slot, contacts) in resting.iter() {
            let is_island = state.sleeps.get(slot).is_some_and(|sleep| sleep.island == slot);
            require(is_island || disturbed.contains(slot), "contacts rest in no island")?;
            self.validate_contacts(contacts.entries())?;
        }
        Ok(())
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

//! Admits state from outside. Whatever passes can be edited and stepped like any other frame.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::components::{Identity, Mass};
use super::contacts::{Contacts, Manifold, Pair};
use super::limits::{Limiter, MAX_ACCELERATION, MAX_LEVER, MAX_SPEED, WORLD_EDGE};
use super::state::{Caches, State};
use super::{BodyId, BodyKind, BodyView, Frame, FrameError, Slot, Trees};
use crate::assets::AssetDb;
use crate::codec::DecodeError;
use crate::geometry::contact::MAX_POINTS;
use crate::math::narrow::{Narrow, Narrow3, RATIO};
use crate::math::precise::{Bounds, Real, Vector, real};

/// Beyond the edge of the world by more than any collider, in metres.
const OUTER_EDGE: Real = real!(2000100000);

type Verdict = Result<(), DecodeError>;

fn require(is_sound: bool, fault: &str) -> Verdict {
    if is_sound { Ok(()) } else { Err(DecodeError::invalid(fault)) }
}

impl Frame {
    /// Builds a frame from decoded parts. Without caches every body wakes and starts them afresh.
    pub(crate) fn assemble(
        assets: Arc<AssetDb>,
        state: State,
        caches: Option<Caches>,
    ) -> Result<Self, DecodeError> {
        let has_caches = caches.is_some();
        let mut frame =
            Self { assets, state, caches: caches.unwrap_or_default(), trees: Trees::default() };
        frame.validate_state()?;
        let identities = frame.state.identities.clone();
        if has_caches {
            frame.validate_caches()?;
            for ((slot, identity), (_, &bounds)) in
                identities.iter().zip(frame.caches.bounds.iter())
            {
                frame.trees.of(frame.state.motions.contains(slot)).insert(bounds, identity.proxy());
            }
        } else {
            identities.iter().for_each(|(_, identity)| frame.refit(identity));
            frame.disturb_all();
        }
        Ok(frame)
    }

    fn validate_state(&self) -> Verdict {
        let State {
            settings,
            counters,
            identities,
            masses,
            dampings,
            loads,
            motions,
            poses,
            sleeps,
            events: _,
        } = &self.state;
        let _ = settings.checked().map_err(DecodeError::invalid)?;
        require(
            BodyId::new(counters.spawned, Slot::at(0)).is_some(),
            "too many bodies were spawned",
        )?;
        let owners =
            masses.slots().chain(dampings.slots()).chain(loads.slots()).chain(motions.slots());
        let mut owners = owners.chain(poses.slots()).chain(sleeps.slots());
        require(owners.all(|slot| identities.contains(slot)), "a component has no body")?;

        let mut serials: Vec<_> =
            identities.iter().map(|(_, identity)| identity.id.serial()).collect();
        serials.sort_unstable();
        let are_distinct = serials.is_sorted_by(|a, b| a < b);
        require(
            are_distinct && serials.last() <= Some(&counters.spawned),
            "handles are not distinct",
        )?;
        for (slot, identity) in identities.iter() {
            self.validate_body(slot, identity)
                .map_err(|fault| DecodeError::Invalid(format!("{}: {fault}", identity.id)))?;
        }
        self.validate_islands()
    }

    fn validate_body(&self, slot: Slot, identity: &Identity) -> Result<(), String> {
        let (state, kind) = (&self.state, identity.kind);
        let require =
            |is_sound: bool, fault: &str| is_sound.then_some(()).ok_or_else(|| fault.to_string());
        let text = |error: FrameError| error.to_string();
        require(identity.id.slot() == slot, "its handle names another slot")?;
        self.check_material(identity.material).map_err(text)?;
        self.check_material(state.settings.default_material()).map_err(text)?;
        let collider = self.collider_for(kind, identity.collider).map_err(text)?;

        let pose = state.poses.get(slot);
        let is_placed =
            pose.is_some_and(|pose| pose.position.is_within(WORLD_EDGE) && pose.rotation.is_unit());
        require(is_placed, "its pose is missing or out of range")?;
        let mass = state.masses.get(slot);
        require(mass.is_some() == (kind == BodyKind::Dynamic), "its mass does not suit its kind")?;
        if let Some(mass) = mass {
            require(
                Mass::checked(kind, mass.source(), collider).map_err(text)? == *mass,
                "its mass is inconsistent",
            )?;
        }
        if let Some(damping) = state.dampings.get(slot) {
            require(damping.checked(kind).map_err(text)?.is_some(), "its damping is empty")?;
        }

        let (is_awake, is_asleep) = (state.motions.contains(slot), state.sleeps.contains(slot));
        let is_consistent = match kind {
            BodyKind::Static => !is_awake && !is_asleep,
            BodyKind::Kinematic => !is_asleep,
            BodyKind::Dynamic => is_awake != is_asleep,
        };
        let load = state.loads.get(slot);
        require(
            is_consistent && (load.is_none() || (is_awake && mass.is_some())),
            "its activity does not suit its kind",
        )?;
        let mut limiter = Limiter::default();
        if let Some(motion) = state.motions.get(slot) {
            limiter.clamp(motion.velocity, MAX_SPEED);
            limiter.clamp_spin(motion.angular_velocity, collider.reach);
        }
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
        let Caches { disturbed, departed, drifts, bounds, contacts, resting } = &self.caches;
        let state = &self.state;
        require(
            departed.iter().all(|(_, body)| body.center.is_within(OUTER_EDGE)),
            "a removed body is out of range",
        )?;
        require(
            drifts.slots().all(|slot| state.motions.contains(slot)),
            "a body drifts while still",
        )?;
        require(bounds.slots().eq(state.identities.slots()), "bounds and bodies do not match")?;
        for ((_, bounds), (_, &identity)) in bounds.iter().zip(state.identities.iter()) {
            // Bodies pair up by their bounds, and are then near enough to subtract their positions.
            let center = BodyView::new(self, identity).center();
            let near = Bounds::around(center, Vector::splat(real!(80000)));
            require(
                near.contains(bounds) && bounds.overlaps(bounds),
                "a body's bounds are not around it",
            )?;
        }
        self.validate_contacts(contacts)?;
        for (slot, contacts) in resting.iter() {
            let is_island = state.sleeps.get(slot).is_some_and(|sleep| sleep.island == slot);
            require(is_island || disturbed.contains(slot), "contacts rest in no island")?;
            self.validate_contacts(contacts)?;
        }
        Ok(())
    }

    fn validate_contacts(&self, contacts: &Contacts) -> Verdict {
        let Contacts { pairs, manifolds } = contacts;
        let is_ordered = pairs.is_sorted_by(|a, b| a.bodies < b.bodies);
        require(
            is_ordered && pairs.iter().all(|p| p.bodies[0] < p.bodies[1]),
            "pairs are out of order",
        )?;
        let counted: usize = pairs.iter().map(|pair| usize::from(pair.manifolds)).sum();
        require(counted == manifolds.len(), "pairs and manifolds do not match")?;
        require(manifolds.iter().all(Manifold::is_sound), "a manifold is out of range")?;
        let is_possible = |pair: &Pair| {
            // A removed body's pairs stay until the next step, as do those of a teleported one.
            let [Ok(a), Ok(b)] = pair.bodies.map(|id| self.identity(id)) else { return true };
            let slots = pair.bodies.map(BodyId::slot);
            let [a_bounds, b_bounds] = slots.map(|slot| self.caches.bounds.get(slot));
            let are_near = a_bounds.zip(b_bounds).is_some_and(|(a, b)| a.overlaps(b));
            (a.kind == BodyKind::Dynamic || b.kind == BodyKind::Dynamic)
                && (are_near || slots.iter().any(|&slot| self.caches.disturbed.contains(slot)))
        };
        require(pairs.iter().all(is_possible), "a pair of bodies cannot collide")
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
    }
}

//! Finds islands that have come to rest, and takes them out of the step.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::actors::{Actor, ActorId, Cast};
use super::clock::Clock;
use super::integrate::Outcome;
use crate::frame::Contacts;
use crate::frame::Shared;
use crate::frame::{BodyId, Frame};
use crate::frame::{Idle, Sleep};
use crate::geometry::Collider;
use crate::math::narrow::Narrow3;
use crate::math::precise::{Real, Vector, real};

/// A supported body is idle below this speed in m/s, and below a quarter of its reach a second.
const IDLE_SPEED: Real = real!(0.008);
/// Changes of velocity below this, in m/s, are the solver's rounding.
const NOISE: Real = real!(0.00002);

/// How long a body has been idle after this tick.
#[inline]
pub(super) fn idle_after(
    actor: &Actor,
    collider: &Collider,
    outcome: &Outcome,
    clock: &Clock,
) -> Idle {
    // With nothing to stop it, a body is at rest only if it shows no motion and gains none.
    let limit =
        if outcome.is_pushed { IDLE_SPEED.min(collider.reach / 4) } else { real!(0.000007) };
    // Rolling resistance acts between ticks. A limb's joints answer it in each, with speeds that lead nowhere.
    let limit = if outcome.is_braked { limit * 2 } else { limit };
    // A body's outer parts circle at about twice the speed of its radius of gyration.
    let is_slow = |[linear, angular]: [Vector; 2]| {
        !linear.is_longer_than(limit)
            && !collider.mass.spin_speed(actor.pose.rotation, angular * 2).is_longer_than(limit)
    };
    let is_idle = !outcome.is_driven
        && is_slow(outcome.velocity)
        && is_slow(outcome.travel.map(|travel| travel * clock.tick_rate))
        && (outcome.is_pushed || actor.gain[0] == Vector::ZERO);
    let (idle, velocity, needed) = (actor.motion.idle, outcome.velocity[0], clock.ticks_to_sleep());
    if !is_idle {
        return Idle::default();
    }
    let last_change = velocity - actor.motion.velocity;
    let is_due = idle.ticks.saturating_add(1) == needed;
    if idle.ticks == 0
        || (is_due && is_accelerating(velocity - idle.first_velocity.get(), last_change, needed))
    {
        return Idle { ticks: 1, first_velocity: Narrow3::new(velocity) };
    }
    Idle { ticks: idle.ticks.saturating_add(1).min(needed), ..idle }
}

/// Whether the last tick's change of velocity keeps up the rate of the whole idle time. Settling
/// and damping fall below that rate, and trembling is far above it.
fn is_accelerating(change: Vector, last_change: Vector, ticks: u16) -> bool {
    let Some((direction, total)) = change.direction_and_length() else { return false };
    let projected = last_change.dot(direction) * (i32::from(ticks) - 1);
    let least = total * real!(0.95) - (NOISE * 3).min(total.half());
    total > NOISE && (least..total * 6).contains(&projected)
}

/// Union-find over the actors. Only dynamic bodies are joined.
#[derive(Default)]
pub(super) struct Islands {
    parents: Vec<ActorId>,
    /// Valid at each island's root.
    is_restless: Vec<bool>,
}

impl Islands {
    pub fn put_to_sleep(
        &mut self,
        frame: &mut Frame,
        cast: &mut Cast,
        clock: &Clock,
        contacts: &mut Contacts,
    ) {
        // A static body that was disturbed has pairs with sleepers for this one step.
        let mut has_still_pairs =
            cast.roles.iter().any(|role| role.has_new_bounds && !role.is_awake);
        self.is_restless.clear();
        let mut has_idle = false;
        for id in cast.ids() {
            let (role, motion) = (cast.role(id), &cast[id].motion);
            let is_restless = if role.is_dynamic {
                motion.idle.ticks < clock.ticks_to_sleep()
            } else {
                // The frame has the last word on what a parent has set going.
                let motion = frame.state.motions.value(role.id.slot());
                [motion.velocity, motion.angular_velocity] != [Vector::ZERO; 2]
            };
            self.is_restless.push(is_restless);
            has_idle |= role.is_awake && !is_restless;
        }
        if has_idle {
            self.link(cast, contacts);
            has_still_pairs |= self.retire_bodies(frame, cast);
        }
        if has_still_pairs {
            retire_pairs(frame, cast, contacts);
        }
    }

    fn root(&mut self, mut actor: ActorId) -> ActorId {
        while self.parents[actor.index()] != actor {
            let grandparent = self.parents[self.parents[actor.index()].index()];
            self.parents[actor.index()] = grandparent;
            actor = grandparent;
        }
        actor
    }

    fn link(&mut self, cast: &Cast, contacts: &Contacts) {
        self.parents.clear();
        self.parents.extend(cast.ids());
        let linked = contacts.pairs.iter().filter(|pair| pair.manifolds > 0);
        let touching = linked.filter_map(|pair| cast.sides_of(pair.bodies));
        let is_conveyed =
            |sides: &[ActorId; 2]| sides.iter().any(|&side| cast.role(side).is_conveyor);
        let joined = cast.joints.iter().map(|&(_, actors)| (cast.sides(actors), false));
        for ([subject, other], is_conveyed) in
            touching.map(|sides| (sides, is_conveyed(&sides))).chain(joined)
        {
            let (mut root, other_root) = (self.root(subject), self.root(other));
            // A kinematic body joins no island, but keeps awake what it touches or is joined to while
            // it moves. So does a conveyor with what it touches.
            let is_restless = self.is_restless[root.index()]
                || self.is_restless[other_root.index()]
                || is_conveyed;
            if cast.role(other).is_dynamic {
                self.parents[root.max(other_root).index()] = root.min(other_root);
                root = root.min(other_root);
            }
            self.is_restless[root.index()] = is_restless;
        }
    }

    /// Stills the bodies of calm islands, and kinematic ones that stand. Tells if there were any.
    fn retire_bodies(&mut self, frame: &mut Frame, cast: &mut Cast) -> bool {
        let mut has_retired = false;
        for id in cast.ids() {
            let (role, root) = (cast.role(id), self.root(id));
            if !role.is_awake || self.is_restless[root.index()] {
                continue;
            }
            let (slot, island) = (role.id.slot(), cast.role(root).id.slot());
            frame.set_awake(slot, false);
            frame.caches.disturbed.remove(slot);
            cast.roles[id.index()].is_awake = false;
            has_retired = true;
            if role.is_dynamic {
                // The root comes first, and each later body is chained in right behind it.
                let sleeps = &mut frame.state.sleeps;
                let next_in_island = sleeps.get(island).and_then(|first| first.next_in_island);
                sleeps.set(island, Sleep { island, next_in_island: Some(slot) });
                sleeps.set(slot, Sleep { island, next_in_island });
            }
        }
        has_retired
    }
}

/// Moves pairs without an awake body to their islands. Those without a manifold are forgotten, and
/// found again on waking.
fn retire_pairs(frame: &mut Frame, cast: &Cast, contacts: &mut Contacts) {
    let is_awake = |id: &BodyId| cast.find(*id).is_some_and(|actor| cast.role(actor).is_awake);
    let (mut awake, mut islands) = (Contacts::default(), BTreeMap::<_, Contacts>::new());
    for (pair, manifolds) in contacts.iter() {
        if pair.bodies.iter().any(is_awake) {
            awake.push(pair, manifolds, contacts.children_of(pair.bodies));
        } else if pair.manifolds > 0
            && let Some(sleep) = pair.bodies.iter().find_map(|id| frame.state.sleeps.get(id.slot()))
        {
            islands.entry(sleep.island).or_default().push(
                pair,
                manifolds,
                contacts.children_of(pair.bodies),
            );
        }
    }
    for (island, mut resting) in islands {
        resting.pairs.shrink_to_fit();
        resting.manifolds.shrink_to_fit();
        frame.caches.resting.set(island, Shared::new(resting));
    }
    *contacts = awake;
}

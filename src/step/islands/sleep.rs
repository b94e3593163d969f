//! Finds islands that have come to rest, and takes them out of the step.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::frame::{BodyId, Contacts, Frame, Shared, Sleep};
use crate::math::precise::Vector;
use crate::step::bodies::{BodyIndex, StepBodies};
use crate::step::clock::Clock;

/// Union-find over the step's bodies. Only dynamic bodies are joined.
#[derive(Default)]
pub struct Islands {
    parents: Vec<BodyIndex>,
    /// Whether an island must stay awake, at its root.
    is_restless: Vec<bool>,
}

impl Islands {
    pub fn put_to_sleep(
        &mut self,
        frame: &mut Frame,
        bodies: &mut StepBodies,
        clock: &Clock,
        contacts: &mut Contacts,
    ) {
        // A static body that was disturbed has pairs with sleepers for this one step.
        let mut has_still_pairs =
            bodies.all_flags().iter().any(|flags| flags.has_new_bounds && !flags.is_awake);
        let mut has_idle_body = false;
        self.is_restless.clear();
        for index in bodies.indices() {
            let flags = bodies.flags(index);
            let is_restless = if flags.is_dynamic {
                bodies[index].motion.idle.ticks < clock.ticks_to_sleep()
            } else {
                // The frame has the last word on what a parent has set going.
                let motion = frame.state.motions.value(flags.id.slot());
                [motion.velocity, motion.angular_velocity] != [Vector::ZERO; 2]
            };
            self.is_restless.push(is_restless);
            has_idle_body |= flags.is_awake && !is_restless;
        }
        if has_idle_body {
            self.find(bodies, contacts);
            has_still_pairs |= self.retire_bodies(frame, bodies);
        }
        if has_still_pairs {
            retire_pairs(frame, bodies, contacts);
        }
    }

    fn find(&mut self, bodies: &StepBodies, contacts: &Contacts) {
        self.parents.clear();
        self.parents.extend(bodies.indices());
        for pair in contacts.pairs.iter().filter(|pair| pair.manifolds > 0) {
            if let Some(sides) = bodies.sides_of(pair.bodies) {
                let is_conveyed = sides.iter().any(|&side| bodies.flags(side).is_conveyor);
                self.link(bodies, sides, is_conveyed);
            }
        }
        for joint in &bodies.joints {
            self.link(bodies, bodies.sides(joint.bodies), false);
        }
    }

    /// A kinematic body joins no island, but while it moves it keeps awake what it is linked to. So
    /// does a conveyor with what it touches.
    fn link(&mut self, bodies: &StepBodies, [subject, other]: [BodyIndex; 2], is_conveyed: bool) {
        let (mut root, other_root) = (self.root(subject), self.root(other));
        let is_restless =
            self.is_restless[root.get()] || self.is_restless[other_root.get()] || is_conveyed;
        if bodies.flags(other).is_dynamic {
            self.parents[root.max(other_root).get()] = root.min(other_root);
            root = root.min(other_root);
        }
        self.is_restless[root.get()] = is_restless;
    }

    /// The first body of an island. This halves the path to it.
    fn root(&mut self, mut index: BodyIndex) -> BodyIndex {
        while self.parents[index.get()] != index {
            let grandparent = self.parents[self.parents[index.get()].get()];
            self.parents[index.get()] = grandparent;
            index = grandparent;
        }
        index
    }

    /// Stills the bodies of calm islands, and kinematic ones that stand. Tells whether there were any.
    fn retire_bodies(&mut self, frame: &mut Frame, bodies: &mut StepBodies) -> bool {
        let mut has_retired = false;
        for index in bodies.indices() {
            let (flags, root) = (bodies.flags(index), self.root(index));
            if !flags.is_awake || self.is_restless[root.get()] {
                continue;
            }
            let (slot, island) = (flags.id.slot(), bodies.flags(root).id.slot());
            frame.set_awake(slot, false);
            frame.caches.disturbed.remove(slot);
            bodies.flags_mut(index).is_awake = false;
            has_retired = true;
            if flags.is_dynamic {
                // The root comes first, and each later body is chained in right behind it.
                debug_assert!(root <= index);
                let sleeps = &mut frame.state.sleeps;
                let next_in_island = sleeps.get(island).and_then(|first| first.next_in_island);
                sleeps.set(island, Sleep { island, next_in_island: Some(slot) });
                sleeps.set(slot, Sleep { island, next_in_island });
            }
        }
        has_retired
    }
}

/// Moves pairs without an awake body to their islands. Pairs without a manifold are forgotten, and
/// found again on waking.
fn retire_pairs(frame: &mut Frame, bodies: &StepBodies, contacts: &mut Contacts) {
    let is_awake = |id: &BodyId| bodies.find(*id).is_some_and(|index| bodies.flags(index).is_awake);
    let mut awake = Contacts::default();
    let mut by_island = BTreeMap::<_, Contacts>::new();
    for (pair, manifolds) in contacts.iter() {
        let children = contacts.children_of(pair.bodies);
        if pair.bodies.iter().any(is_awake) {
            awake.push(pair, manifolds, children);
        } else if pair.manifolds > 0
            && let Some(sleep) = pair.bodies.iter().find_map(|id| frame.state.sleeps.get(id.slot()))
        {
            by_island.entry(sleep.island).or_default().push(pair, manifolds, children);
        }
    }
    for (island, mut resting) in by_island {
        resting.pairs.shrink_to_fit();
        resting.manifolds.shrink_to_fit();
        frame.caches.resting.set(island, Shared::new(resting));
    }
    *contacts = awake;
}

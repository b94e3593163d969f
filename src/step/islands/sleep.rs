//! Finds islands that have come to rest, and takes them out of the step.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::graph::Islands;
use crate::frame::{BodyId, Contacts, Frame, PairContacts, Shared, Sleep};
use crate::math::precise::Vector;
use crate::step::bodies::{BodyIndex, StepBodies};
use crate::step::clock::Clock;

#[derive(Default)]
pub struct Sleeper {
    /// Whether each island must stay awake.
    is_restless: Vec<bool>,
}

impl Sleeper {
    /// Tells whether any pair may be left without an awake body.
    pub fn put_to_sleep(
        &mut self,
        frame: &mut Frame,
        bodies: &StepBodies,
        clock: &Clock,
        islands: &Islands,
    ) -> bool {
        // A static body that was disturbed has pairs with sleepers for this one step.
        let mut has_still_pairs =
            bodies.all_flags().iter().any(|flags| flags.has_new_bounds && !flags.is_awake);
        let mut has_idle_body = false;
        self.is_restless.clear();
        for index in bodies.indices() {
            let flags = bodies.flags(index);
            let motion = frame.state.motions.get(flags.id.slot());
            let is_restless = if flags.is_dynamic {
                motion.is_none_or(|motion| motion.idle.ticks < clock.ticks_to_sleep())
            } else {
                motion.is_some_and(|motion| {
                    [motion.velocity, motion.angular_velocity] != [Vector::ZERO; 2]
                })
            };
            self.is_restless.push(is_restless);
            has_idle_body |= flags.is_awake && !is_restless;
        }
        if has_idle_body {
            self.spread_restlessness(bodies, islands);
            has_still_pairs |= self.retire_bodies(frame, bodies, islands);
        }
        has_still_pairs
    }

    /// One restless body keeps its island awake. A kinematic body joins no island, but while it moves it
    /// keeps awake what it is linked to. So does a conveyor with what it touches.
    fn spread_restlessness(&mut self, bodies: &StepBodies, islands: &Islands) {
        let mut spread = |from: BodyIndex, to: BodyIndex, is_conveyed: bool| {
            self.is_restless[islands.of(to)] |= self.is_restless[from.get()] || is_conveyed;
        };
        for index in bodies.indices() {
            spread(index, index, false);
        }
        for link in &islands.links {
            let is_conveyed = link.sides.iter().any(|&side| bodies.flags(side).is_conveyor);
            spread(link.sides[1], link.sides[0], is_conveyed);
        }
        for joint in &bodies.joints {
            for &body in joint.all_bodies() {
                spread(body, bodies.sides(joint.bodies)[0], false);
            }
        }
    }

    /// Stills the bodies of calm islands, and kinematic ones that stand. Tells whether there were any.
    fn retire_bodies(&self, frame: &mut Frame, bodies: &StepBodies, islands: &Islands) -> bool {
        let mut has_retired = false;
        for index in bodies.indices() {
            let (flags, root) = (bodies.flags(index), islands.of(index));
            if !flags.is_awake || self.is_restless[root] {
                continue;
            }
            let (slot, island) = (flags.id.slot(), bodies.all_flags()[root].id.slot());
            frame.set_awake(slot, false);
            frame.caches.disturbed.remove(slot);
            has_retired = true;
            if flags.is_dynamic {
                // The root comes first, and each later body is chained in right behind it.
                debug_assert!(root <= index.get());
                let sleeps = &mut frame.state.sleeps;
                let next_in_island = sleeps.get(island).and_then(|first| first.next_in_island);
                sleeps.set(island, Sleep { island, next_in_island: Some(slot) });
                sleeps.set(slot, Sleep { island, next_in_island });
                for (sensor, _) in frame.descendants(slot) {
                    frame.carry_along(sensor);
                }
            }
        }
        has_retired
    }
}

/// Moves pairs without an awake body to their islands. Pairs without a manifold are forgotten, and
/// found again on waking.
pub fn retire_pairs(frame: &mut Frame, contacts: &mut Contacts) {
    let is_awake = |id: &BodyId| frame.state.motions.contains(id.slot());
    let mut awake = Contacts::default();
    let mut by_island = BTreeMap::<_, Contacts>::new();
    for entry @ PairContacts { pair, .. } in contacts.entries() {
        if pair.bodies.iter().any(is_awake) {
            awake.push(entry);
        } else if pair.manifolds > 0
            && let Some(sleep) = pair.bodies.iter().find_map(|id| frame.state.sleeps.get(id.slot()))
        {
            by_island.entry(sleep.island).or_default().push(entry);
        }
    }
    for (island, mut resting) in by_island {
        resting.pairs.shrink_to_fit();
        resting.manifolds.shrink_to_fit();
        frame.caches.resting.set(island, Shared::new(resting));
    }
    *contacts = awake;
}

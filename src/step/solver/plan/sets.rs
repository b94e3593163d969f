//! Shares the islands out among sets. No bit depends on which islands share a set.

use alloc::vec::Vec;

use super::articulations::Articulations;
use super::contacts::ContactNeeds;
use super::need::{PlannedContact, PlannedJoint};
use super::refinement::Refinements;
use crate::frame::{Effort, Frame};
use crate::step::bodies::{BodyIndex, StepBodies};
use crate::step::islands::Islands;
use crate::step::solver::input::Input;
use crate::step::threads::{Threads, at_least};
use crate::step::tuning::{CONSTRAINTS_PER_SET, EFFORT_TICKS, MAX_REFINEMENT, SETS_PER_THREAD};

/// Islands that are solved together. Each list is in order of creation.
#[derive(Default)]
pub struct IslandSet {
    pub refinement: u8,
    pub contacts: Vec<PlannedContact>,
    pub joints: Vec<PlannedJoint>,
    /// Its constraints, times the sub-steps that each takes for one of the settings'.
    pub work: usize,
}

#[derive(Default)]
pub struct Plan {
    articulations: Articulations,
    refinements: Refinements,
    contacts: ContactNeeds,
    /// The number of each island's constraints, and its set if it has any.
    sizes: Vec<u32>,
    set_of_island: Vec<Option<u16>>,
    /// Only the first `set_count` are in use, so that the others keep their buffers.
    sets: Vec<IslandSet>,
    set_count: usize,
}

impl Plan {
    pub fn make(&mut self, threads: Threads, input: Input<'_>, islands: &Islands) {
        self.articulations.judge(input, islands);
        self.contacts.judge(input, islands, &mut self.articulations);
        self.count_constraints(input.bodies, islands);
        self.refinements.choose(
            input,
            (islands, &self.sizes),
            &self.contacts.all,
            &self.articulations.fallbacks,
        );
        self.share_out(threads, input.bodies, islands);
    }

    pub fn sets(&self) -> &[IslandSet] {
        &self.sets[..self.set_count]
    }

    /// The set in which a dynamic body is solved, if it has any constraint.
    #[inline]
    pub fn set_of(&self, body: BodyIndex) -> Option<usize> {
        self.set_of_island[body.get()].map(usize::from)
    }

    /// Writes to the frame what the next ticks are to keep up.
    pub fn store_efforts(&self, frame: &mut Frame, bodies: &StepBodies, islands: &Islands) {
        let efforts = &mut frame.caches.efforts;
        if !efforts.is_empty() || self.refinements.has_any() {
            // A sleeper's effort must not depend on whether a neighbour has brought it into the pass.
            let takes_part = |&body: &BodyIndex| {
                let flags = bodies.flags(body);
                flags.is_awake || flags.is_stale
            };
            for body in bodies.indices().filter(takes_part) {
                let (slot, (refinement, refined_ticks)) =
                    (bodies.flags(body).id.slot(), self.refinements.of(islands.of(body)));
                let direct_ticks = efforts.value(slot).direct_ticks.saturating_sub(1);
                efforts.store(slot, Effort { refinement, refined_ticks, direct_ticks });
            }
        }
        for slot in self.contacts.overdriven.iter().map(|&body| bodies.flags(body).id.slot()) {
            efforts.store(slot, Effort { direct_ticks: EFFORT_TICKS, ..efforts.value(slot) });
        }
    }

    fn count_constraints(&mut self, bodies: &StepBodies, islands: &Islands) {
        self.sizes.clear();
        self.sizes.resize(bodies.len(), 0);
        for contact in &self.contacts.all {
            self.sizes[islands.of(contact.link.sides[0])] += 1;
        }
        for joint in &bodies.joints {
            self.sizes[islands.of(bodies.sides(joint.bodies)[0])] += 1;
        }
    }

    fn share_out(&mut self, threads: Threads, bodies: &StepBodies, islands: &Islands) {
        // Islands fill a set in order, until it has its part of the work.
        let total = self.contacts.all.len() + self.articulations.joints.len();
        let part = match threads.count() {
            1 => usize::MAX,
            count => total.div_ceil(count * SETS_PER_THREAD).max(CONSTRAINTS_PER_SET),
        };
        let mut open_sets = [None; MAX_REFINEMENT as usize + 1];
        self.set_count = 0;
        self.set_of_island.clear();
        for body in bodies.indices() {
            let (island, size) = (islands.of(body), self.sizes[body.get()] as usize);
            let set = if island < body.get() {
                self.set_of_island[island]
            } else if size > 0 {
                let (refinement, _) = self.refinements.of(island);
                let open = &mut open_sets[usize::from(refinement)];
                let set = open
                    .filter(|&set: &usize| self.sets[set].work < part)
                    .unwrap_or_else(|| self.open_set(refinement));
                self.sets[set].work += size << refinement;
                *open = Some(set);
                Some(set as u16)
            } else {
                None
            };
            self.set_of_island.push(set);
        }

        for &contact in &self.contacts.all {
            if let Some(set) = self.set_of(contact.link.sides[0]) {
                self.sets[set].contacts.push(contact);
            }
        }
        for &joint in &self.articulations.joints {
            if let Some(set) = self.set_of(bodies.sides(joint.joint.bodies)[0]) {
                self.sets[set].joints.push(joint);
            }
        }
    }

    fn open_set(&mut self, refinement: u8) -> usize {
        self.set_count += 1;
        let set = &mut at_least(&mut self.sets, self.set_count)[self.set_count - 1];
        set.contacts.clear();
        set.joints.clear();
        (set.refinement, set.work) = (refinement, 0);
        self.set_count - 1
    }
}

//! Finds the bodies that the differences between two runs of a tick can reach.
//!
//! Within a pass, one body affects another in these ways alone:
//!
//! | Link | Shows in |
//! |---|---|
//! | A manifold, touching or not, which acts on its dynamic bodies | The contacts at the end of the pass |
//! | A joint or a gear, likewise | The joints |
//! | A sleeping island | Its chain, at the start and at the end |
//! | A parent that can move | The hierarchy |
//! | A search after the narrow phase | The trace |
//!
//! A link of either run counts. Those of the earlier run are known beforehand, and those of the new one
//! are checked as it goes. Each body's box at the end of a pass holds every box that it has had since the
//! broad phase, so the earlier run's trees find whatever a dirty body can meet.

use alloc::vec::Vec;

use super::record::Results;
use crate::frame::{BodyKind, Change, Contacts, Frame, Identity, JointData, Slot};
use crate::math::precise::Bounds;
use crate::step::clock::Clock;
use crate::step::pairs::foresee_bounds;
use crate::step::scope::Scope;
use crate::step::trace::{Search, Searches};

/// The two runs of a tick. Both starts are the frames once the pass had begun.
#[derive(Clone, Copy)]
pub struct Runs<'a> {
    pub start: &'a Frame,
    pub earlier_start: &'a Frame,
    pub earlier: &'a Results,
    pub clock: Clock,
}

#[derive(Default)]
pub struct Reach {
    pub scope: Scope,
    /// The slots of the dirty joints. Some stand several times.
    pub joints: Vec<Slot>,
    /// How many of the dirty bodies have had their links followed.
    followed: usize,
    changed_pairs: Vec<[Slot; 2]>,
}

fn is_dynamic(frame: &Frame, slot: Slot) -> bool {
    frame.derived.masses.contains(slot)
}

fn is_sensor(frame: &Frame, slot: Slot) -> bool {
    frame.state.filters.value(slot).is_sensor
}

impl Reach {
    /// Starts with what differs. Returns false if that is a rule for all, or more than `limit` bodies.
    pub fn seed(&mut self, runs: Runs<'_>, limit: usize) -> bool {
        let (start, earlier) = (runs.start, runs.earlier_start);
        self.scope.clear();
        self.joints.clear();
        self.changed_pairs.clear();
        self.followed = 0;

        let mut has_same_rules = start.assets.fingerprint() == earlier.assets.fingerprint();
        start
            .state
            .changes(&earlier.state, &mut |change| has_same_rules &= self.note(runs, change));
        if !has_same_rules || self.scope.dirty().len() > limit {
            return false;
        }
        start.caches.changes(&earlier.caches, &mut |change| _ = self.note(runs, change));
        if start.caches.exits != earlier.caches.exits {
            for exit in start.caches.exits.iter().chain(earlier.caches.exits.iter()) {
                self.changed_pairs.push(exit.order().0.map(|id| id.slot()));
            }
        }

        // A pair is made anew if either body is dirty, so the one that reaches least will do.
        let spread = |&slot: &Slot| match start.state.identities.get(slot) {
            None => 0,
            Some(identity) if identity.kind == BodyKind::Dynamic => 1,
            Some(_) if is_sensor(start, slot) => 2,
            Some(_) => 3,
        };
        for &[a, b] in &self.changed_pairs {
            if !(self.scope.is_dirty(a) || self.scope.is_dirty(b)) {
                self.scope.add_dirty(core::cmp::min_by_key(a, b, spread));
            }
        }
        true
    }

    /// Returns false for a change that reaches every body.
    fn note(&mut self, runs: Runs<'_>, change: Change) -> bool {
        match change {
            Change::Rules => return false,
            Change::Body(slot) => self.scope.add_dirty(slot),
            Change::Pair(slots) => self.changed_pairs.push(slots),
            Change::Joint(slot) => {
                let frames = [runs.start, runs.earlier_start];
                for frame in frames {
                    let Some(joint) = frame.state.joints.get(slot) else { continue };
                    self.follow_joint(frame, joint);
                    // How long a moving body keeps its manifolds depends on whether it has any joint.
                    for body in joint.bodies.map(|id| id.slot()) {
                        let [has, had] = frames.map(|frame| frame.derived.joints.contains(body));
                        if has != had && frame.state.motions.contains(body) {
                            self.scope.add_dirty(body);
                        }
                    }
                }
            }
        }
        true
    }

    /// Follows the known links of the dirty bodies, and invites their neighbours. Returns false once more
    /// than `limit` are dirty.
    pub fn spread(&mut self, runs: Runs<'_>, limit: usize) -> bool {
        while self.scope.dirty().len() <= limit {
            let Some(&slot) = self.scope.dirty().get(self.followed) else { return true };
            self.followed += 1;
            self.follow_relations(runs, slot);
            if let Some(identity) = runs.earlier.end.state.identities.get(slot) {
                self.follow_earlier_contacts(runs, identity);
            }
            if let Some(&identity) = runs.start.state.identities.get(slot) {
                self.invite_neighbors(runs, identity);
            }
        }
        false
    }

    /// Follows a body's island, its joints and its family.
    fn follow_relations(&mut self, runs: Runs<'_>, slot: Slot) {
        let start = runs.start;
        for frame in [start, &runs.earlier.end] {
            if let Some(sleep) = frame.state.sleeps.get(slot) {
                self.scope.add_dirty(sleep.island);
                self.scope.add_dirty(sleep.next_in_island.unwrap_or(slot));
            }
        }
        for joint in start.joints_of(slot) {
            self.follow_joint(start, joint);
        }
        for child in start.derived.attached.members(slot).iter().map(|id| id.slot()) {
            if [start, runs.earlier_start].iter().any(|f| f.derived.carriers.contains(child)) {
                self.scope.add_dirty(child);
            }
        }
        self.invite(start, slot);
    }

    /// Makes a joint dirty with its gears, and all dynamic bodies on which they act.
    fn follow_joint(&mut self, frame: &Frame, joint: &JointData) {
        let gears = frame.derived.gears.members(joint.id.slot());
        let gears = gears.iter().filter_map(|&id| frame.joint_data(id).ok());
        for joint in [joint].into_iter().chain(gears.map(|gear| &**gear)) {
            self.joints.push(joint.id.slot());
            let geared = joint.geared.iter().flatten().filter_map(|&id| frame.joint_data(id).ok());
            for id in joint.bodies.into_iter().chain(geared.flat_map(|joint| joint.bodies)) {
                self.link(frame, id.slot());
            }
        }
    }

    /// Follows the manifolds that a body had in the earlier run, and the searches that could find it.
    fn follow_earlier_contacts(&mut self, runs: Runs<'_>, identity: &Identity) {
        let (end, slot) = (&runs.earlier.end, identity.id.slot());
        let Some(bounds) = end.caches.bounds.get(slot).filter(|_| !is_sensor(end, slot)) else {
            return;
        };
        end.neighbors(&end.proxy(identity), bounds, true, &mut |other| {
            if other.is_dynamic()
                && !self.scope.is_dirty(other.id.slot())
                && end.find_pair([identity.id, other.id]).is_some_and(|e| !e.manifolds.is_empty())
            {
                self.scope.add_dirty(other.id.slot());
            }
        });
        self.follow_earlier_searches(runs, identity, bounds);
    }

    /// Makes the bodies dirty that have looked into a body's box in the earlier run.
    fn follow_earlier_searches(&mut self, runs: Runs<'_>, identity: &Identity, bounds: &Bounds) {
        let Searches { among_still, among_all } = &runs.earlier.trace.searches;
        let among_still = if identity.kind == BodyKind::Dynamic { &[][..] } else { among_still };
        for search in among_all.iter().chain(among_still) {
            if search.bounds.overlaps(bounds) {
                self.scope.add_dirty(search.body.slot());
            }
        }
    }

    /// Invites all that a body can pair with in the new run.
    fn invite_neighbors(&mut self, runs: Runs<'_>, identity: Identity) {
        let Runs { start, earlier, clock, .. } = runs;
        if !is_sensor(start, identity.id.slot())
            && let Some(bounds) = foresee_bounds(start, &clock, identity)
        {
            let own = start.proxy(&identity);
            start.neighbors_among(&earlier.end.worlds, &own, &bounds, true, &mut |other| {
                self.invite(start, other.id.slot());
            });
            self.follow_earlier_searches(runs, &identity, &bounds);
        }
    }

    /// Brings in a body that a dirty one acts on. Only a dynamic one can come out otherwise for that.
    fn link(&mut self, frame: &Frame, slot: Slot) {
        if is_dynamic(frame, slot) {
            self.scope.add_dirty(slot);
        } else {
            self.invite(frame, slot);
        }
    }

    /// Brings in a body as a guest, with the ancestor that moves it.
    pub fn invite(&mut self, frame: &Frame, slot: Slot) {
        self.scope.add_guest(slot);
        if let Some(&carrier) = frame.derived.carriers.get(slot) {
            self.link(frame, carrier);
        }
    }

    /// Follows the manifolds of the new run.
    pub fn follow_new_contacts(&mut self, runs: Runs<'_>, contacts: &Contacts) {
        for pair in contacts.pairs.iter().filter(|pair| pair.manifolds > 0) {
            for slot in pair.bodies.map(|id| id.slot()) {
                if is_dynamic(runs.start, slot) {
                    self.scope.add_dirty(slot);
                }
            }
        }
    }

    /// Follows the searches of the new run, which has made `stepped` so far.
    pub fn follow_new_searches(&mut self, runs: Runs<'_>, stepped: &Frame, searches: &Searches) {
        let start = runs.start;
        // Any other body is all that the run has taken it for.
        let may_change = |slot: Slot| {
            start.state.motions.contains(slot)
                || start.caches.disturbed.contains(slot)
                || start.derived.carriers.contains(slot)
        };
        let Searches { among_still, among_all } = searches;
        for (searches, finds_dynamic) in [(among_still, false), (among_all, true)] {
            for Search { body, bounds } in searches {
                let Ok(own) = start.identity(*body).map(|own| start.proxy(own)) else { continue };
                for worlds in [&runs.earlier.end.worlds, &stepped.worlds] {
                    start.neighbors_among(worlds, &own, bounds, true, &mut |other| {
                        let slot = other.id.slot();
                        let counts =
                            if other.is_dynamic() { finds_dynamic } else { may_change(slot) };
                        if counts {
                            self.link(start, slot);
                        }
                    });
                }
            }
        }
    }

    /// Follows the earlier run's searches into the boxes that the dirty bodies have ended with.
    pub fn follow_new_bounds(&mut self, runs: Runs<'_>, stepped: &Frame) {
        for index in 0..self.followed {
            let slot = self.scope.dirty()[index];
            if let Some(identity) = stepped.state.identities.get(slot)
                && let Some(bounds) = stepped.caches.bounds.get(slot)
                && !is_sensor(stepped, slot)
            {
                self.follow_earlier_searches(runs, identity, bounds);
            }
        }
    }

    /// Grows whenever a body is brought in or becomes dirty.
    pub fn size(&self) -> usize {
        self.scope.slots().len() + self.scope.dirty().len()
    }
}

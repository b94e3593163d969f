//! The part of a frame that a repeated step simulates.

use alloc::vec::Vec;

use crate::frame::{BodyId, Slot};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Absent,
    /// The body comes out as in the earlier run, and is only there for the dirty ones to meet.
    Guest,
    /// The body may come out otherwise than in the earlier run. So may its pairs, joints and events.
    Dirty,
}

#[derive(Default)]
pub struct Scope {
    /// By slot.
    roles: Vec<Role>,
    /// The dirty bodies and the guests.
    slots: Vec<Slot>,
    /// In the order in which they were added.
    dirty: Vec<Slot>,
}

impl Scope {
    pub fn clear(&mut self) {
        for slot in self.slots.drain(..) {
            self.roles[slot.index()] = Role::Absent;
        }
        self.dirty.clear();
    }

    pub fn add_guest(&mut self, slot: Slot) {
        if self.roles.len() <= slot.index() {
            self.roles.resize(slot.index() + 1, Role::Absent);
        }
        if !self.contains(slot) {
            self.roles[slot.index()] = Role::Guest;
            self.slots.push(slot);
        }
    }

    pub fn add_dirty(&mut self, slot: Slot) {
        if !self.is_dirty(slot) {
            self.add_guest(slot);
            self.roles[slot.index()] = Role::Dirty;
            self.dirty.push(slot);
        }
    }

    /// A pass must gather its bodies in order of slot, as a whole one does, since the first body of an
    /// island names it when it sleeps.
    pub fn sort(&mut self) {
        self.slots.sort_unstable();
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn dirty(&self) -> &[Slot] {
        &self.dirty
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.roles.get(slot.index()).is_some_and(|&role| role != Role::Absent)
    }

    #[inline]
    pub fn is_dirty(&self, slot: Slot) -> bool {
        self.roles.get(slot.index()) == Some(&Role::Dirty)
    }

    #[inline]
    pub fn has_dirty(&self, [a, b]: [BodyId; 2]) -> bool {
        self.is_dirty(a.slot()) || self.is_dirty(b.slot())
    }

    /// Whether a pair is one of a dirty body with another of the scope.
    #[inline]
    pub fn has_pair(&self, pair: [BodyId; 2]) -> bool {
        self.has_dirty(pair) && pair.iter().all(|id| self.contains(id.slot()))
    }
}

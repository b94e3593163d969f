//! Brings sleeping islands back into the step, with the contacts that they fell asleep with.

use alloc::vec::Vec;

use crate::frame::{BodyId, Contacts, Frame};
use crate::step::bodies::StepBodies;
use crate::step::clock::Clock;

/// Takes back the contacts of islands that the game woke since the last step.
///
/// The pairs of a disturbed body are about to be found anew. So the islands that hold any of them wake
/// first, or the narrow phase would take an old contact for a new one.
pub fn resume_disturbed(frame: &mut Frame) {
    if frame.caches.resting.is_empty() {
        return;
    }
    for slot in frame.caches.disturbed.clone().slots() {
        if let Some(&identity) = frame.state.identities.get(slot) {
            frame.wake_touching(&identity);
        }
    }
    let caches = &mut frame.caches;
    let resumed: Vec<_> =
        caches.disturbed.slots().filter_map(|slot| caches.resting.remove(slot)).collect();
    if !resumed.is_empty() {
        let resumed = resumed.iter().flat_map(|list| list.entries()).collect();
        caches.contacts.splice(|_| false, &resumed);
    }
}

/// Wakes every island that an awake or disturbed body has a manifold with, in time for this solve.
///
/// Bodies with a manifold between them fall asleep as one island, so this needs no second round.
pub fn wake_touched(
    frame: &mut Frame,
    bodies: &mut StepBodies,
    clock: &Clock,
    contacts: &mut Contacts,
) {
    if bodies.all_flags().iter().all(|flags| flags.is_awake || !flags.is_dynamic) {
        return;
    }
    let touched =
        contacts.pairs.iter().filter(|pair| pair.manifolds > 0).flat_map(|pair| pair.bodies);
    let sleepers: Vec<_> = touched.filter(|id| frame.state.sleeps.contains(id.slot())).collect();
    wake_bodies(frame, bodies, clock, &sleepers, contacts);
}

/// Wakes the islands of some bodies, and adds their pairs to `contacts`.
pub fn wake_bodies(
    frame: &mut Frame,
    bodies: &mut StepBodies,
    clock: &Clock,
    ids: &[BodyId],
    contacts: &mut Contacts,
) {
    let mut woken = Vec::new();
    for id in ids {
        frame.wake_island(id.slot(), |slot| woken.push(slot));
    }
    let mut resumed = Vec::new();
    for slot in woken {
        bodies.wake(frame, clock, slot);
        resumed.extend(frame.caches.resting.remove(slot));
    }
    if resumed.is_empty() {
        return;
    }
    for pair in resumed.iter().flat_map(|list| &list.pairs) {
        for id in pair.bodies {
            bodies.find_or_add(frame, id);
        }
    }
    *contacts = contacts.entries().chain(resumed.iter().flat_map(|list| list.entries())).collect();
}

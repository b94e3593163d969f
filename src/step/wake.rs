//! Brings sleeping islands back into the step, with the contacts that they fell asleep with.

use alloc::vec::Vec;

use super::actors::Cast;
use super::clock::Clock;
use crate::frame::Contacts;
use crate::frame::Frame;
use crate::frame::Shared;

/// Takes back the contacts of islands that the game woke since the last step.
pub(super) fn resume_disturbed(frame: &mut Frame) {
    let caches = &mut frame.caches;
    let resumed: Vec<_> =
        caches.disturbed.slots().filter_map(|slot| caches.resting.remove(slot)).collect();
    if !resumed.is_empty() {
        let lists = [&caches.contacts].into_iter().chain(&resumed);
        caches.contacts = Shared::new(Contacts::merge(lists.map(|list| &**list)));
    }
}

/// Wakes every island that an awake or disturbed body has a manifold with, in time for this solve.
///
/// Bodies with a manifold between them fall asleep as one island, so this needs no second round.
pub(super) fn wake_touched(
    frame: &mut Frame,
    cast: &mut Cast,
    clock: &Clock,
    contacts: &mut Contacts,
) {
    if cast.roles.iter().all(|role| role.is_awake || !role.is_dynamic) {
        return;
    }
    let mut woken = Vec::new();
    for id in contacts.pairs.iter().filter(|pair| pair.manifolds > 0).flat_map(|pair| pair.bodies) {
        frame.wake_island(id.slot(), |slot| woken.push(slot));
    }
    woken.iter().for_each(|&slot| cast.wake(frame, clock, slot));
    let resumed: Vec<_> =
        woken.iter().filter_map(|&slot| frame.caches.resting.remove(slot)).collect();
    if !resumed.is_empty() {
        for id in resumed.iter().flat_map(|list| &list.pairs).flat_map(|pair| pair.bodies) {
            cast.find_or_add(frame, id);
        }
        *contacts =
            Contacts::merge([&*contacts].into_iter().chain(resumed.iter().map(|list| &**list)));
    }
}

//! Reports the pairs that begin and cease to touch in the solve.

use alloc::vec::Vec;

use super::children::SolvedPair;
use super::describe::{self, NewContact, touches};
use crate::frame::{Contacts, Frame, PhysicsEvent};
use crate::step::bodies::StepBodies;
use crate::step::clock::Clock;
use crate::step::contacts::{ContactSite, LostContact};
use crate::step::solver::Solver;

pub(super) fn report(
    frame: &Frame,
    bodies: &StepBodies,
    clock: &Clock,
    solver: &Solver,
    contacts: &mut Contacts,
    events: &mut Vec<PhysicsEvent>,
) {
    let mut children = contacts.children.chunk_by_mut(|a, b| a.bodies == b.bodies).peekable();
    let mut end = 0;
    for pair in contacts.pairs.iter_mut().filter(|pair| pair.manifolds > 0) {
        let start = end;
        end += usize::from(pair.manifolds);
        let (manifolds, impulses) =
            (&contacts.manifolds[start..end], &solver.impulses()[start..end]);
        if let Some(children) = children.next_if(|children| children[0].bodies == pair.bodies) {
            SolvedPair { frame, bodies, clock, solver, manifolds, impulses }
                .report(children, events);
            continue;
        }

        let was_touching = pair.is_touching;
        pair.is_touching =
            (0..manifolds.len()).any(|i| touches(&manifolds[i], impulses[i], was_touching));
        if was_touching && !pair.is_touching {
            let lost = LostContact::of_pair(pair.bodies, manifolds);
            events.extend(lost.and_then(|lost| describe::end(frame, &lost)));
        } else if pair.is_touching
            && !was_touching
            && let Some(sides) = bodies.sides_of(pair.bodies)
        {
            let strength = |&i: &usize| (impulses[i], -manifolds[i].min_separation().get());
            let manifold =
                &manifolds[(0..manifolds.len()).max_by_key(strength).unwrap_or_default()];
            let contact = NewContact {
                bodies: sides.map(|side| &bodies[side]),
                manifold,
                site: ContactSite::of_manifold(manifold),
                separation: manifold.min_separation().get(),
                impulse: impulses.iter().map(|impulse| impulse.get()).sum(),
            };
            events.push(describe::beginning(frame, clock, &contact));
        }
    }
    debug_assert!(children.next().is_none(), "children belong to pairs with manifolds");
}

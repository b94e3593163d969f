//! Reports the contacts of a compound's children. The solver knows only the manifolds that they make
//! together, so each child's deepest point is followed here: a child touches if its manifold does, and
//! that point is among the foremost.

use alloc::vec::Vec;

use super::describe::{self, NewContact, touches};
use crate::frame::{ChildContact, Frame, Manifold, PhysicsEvent};
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::Real;
use crate::step::bodies::StepBodies;
use crate::step::clock::Clock;
use crate::step::contacts::{ContactSite, LostContact};
use crate::step::solver::Solver;
use crate::step::tuning::CHILD_BEGIN_SEPARATION;

/// One pair after the solve.
pub(super) struct SolvedPair<'a> {
    pub frame: &'a Frame,
    pub bodies: &'a StepBodies,
    pub clock: &'a Clock,
    pub solver: &'a Solver,
    pub manifolds: &'a [Manifold],
    pub impulses: &'a [Narrow<SPEED>],
}

impl SolvedPair<'_> {
    /// Also moves each child's separation on to the end of the tick.
    pub fn report(&self, children: &mut [ChildContact], events: &mut Vec<PhysicsEvent>) {
        let Self { frame, bodies, clock, solver, manifolds, impulses } = *self;
        let Some(sides) = bodies.sides_of(children[0].bodies) else { return };
        let [[own_shift, own_turn], [other_shift, other_turn]] = sides.map(|index| {
            let body = &bodies[index];
            solver.movement(index, body, frame.collider_at(body.collider), clock).travel
        });
        for (index, (manifold, &impulse)) in manifolds.iter().zip(impulses).enumerate() {
            // The separation at a lever r changes by `opening + tilt·r` in this tick.
            let normal = manifold.normal.get();
            let opening =
                normal.dot(own_shift - other_shift - other_turn.cross(manifold.other_offset.get()));
            let tilt = normal.cross(own_turn - other_turn);
            let final_separation = |child: &ChildContact| {
                child.separation.get() + opening + tilt.dot(child.lever.get())
            };
            let nearest =
                |child: &ChildContact| child.separation.get().min(final_separation(child));

            let belongs = |child: &ChildContact| usize::from(child.manifold) == index;
            let foremost = children.iter().filter(|child| belongs(child)).map(nearest).min();
            let foremost = foremost.unwrap_or_default().max(Real::ZERO);
            let is_touching = |child: &ChildContact| {
                let margin = if child.is_touching {
                    Manifold::END_SEPARATION.get()
                } else {
                    CHILD_BEGIN_SEPARATION
                };
                touches(manifold, impulse, child.is_touching) && nearest(child) <= foremost + margin
            };
            let touching =
                children.iter().filter(|child| belongs(child) && is_touching(child)).count();

            for child in children.iter_mut().filter(|child| belongs(child)) {
                let (was_touching, is_touching) = (child.is_touching, is_touching(child));
                if is_touching && !was_touching {
                    let contact = NewContact {
                        bodies: sides.map(|side| &bodies[side]),
                        manifold,
                        site: ContactSite::of_child(child, manifolds),
                        separation: child.separation.get(),
                        impulse: impulse.get() / touching as i32,
                    };
                    events.push(describe::beginning(frame, clock, &contact));
                } else if was_touching && !is_touching {
                    events.extend(describe::end(frame, &LostContact::of_child(child, manifolds)));
                }
                child.separation = Narrow::new(final_separation(child));
                child.is_touching = is_touching;
            }
        }
    }
}

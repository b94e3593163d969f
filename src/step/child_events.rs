//! Reports the contacts of a compound's children. The solver knows only their joint manifolds, so
//! each child's deepest point is followed here: a child touches if its manifold does, and that point
//! is among the foremost.

use alloc::vec::Vec;

use super::actors::Cast;
use super::clock::Clock;
use super::events::{PARTED, Spot, touches};
use super::integrate::Outcome;
use super::solver::Solver;
use crate::frame::{ChildContact, Manifold};
use crate::frame::{Frame, PhysicsEvent};
use crate::math::narrow::{Narrow, SPEED};
use crate::math::precise::{Real, real};

/// A child begins to touch with those that are at most this far ahead of it, in metres.
const TOGETHER: Real = real!(0.0005);

fn spot<'a>(child: &ChildContact, manifolds: &'a [Manifold]) -> Spot<'a> {
    Spot {
        manifold: &manifolds[usize::from(child.manifold)],
        lever: child.lever.get(),
        separation: child.separation.get(),
        children: child.children,
    }
}

/// Tells a pair's `new` children which of them were touching, and ends the contacts of those that are gone.
pub(super) fn hand_over(
    frame: &Frame,
    old: &[ChildContact],
    old_manifolds: &[Manifold],
    new: &mut [ChildContact],
    events: &mut Vec<PhysicsEvent>,
) {
    for child in old.iter().filter(|child| child.is_touching) {
        match new.binary_search_by_key(&child.children, |heir| heir.children) {
            Ok(index) => new[index].is_touching = true,
            Err(_) => events.extend(spot(child, old_manifolds).end(frame, child.bodies)),
        }
    }
}

/// One pair after the solve.
pub(super) struct Solved<'a> {
    pub frame: &'a Frame,
    pub cast: &'a Cast,
    pub clock: &'a Clock,
    pub solver: &'a Solver,
    pub manifolds: &'a [Manifold],
    pub impulses: &'a [Narrow<SPEED>],
}

impl Solved<'_> {
    /// Also moves each child's separation on to the end of the tick.
    pub fn report_changes(&self, children: &mut [ChildContact], events: &mut Vec<PhysicsEvent>) {
        let Self { frame, cast, clock, solver, manifolds, impulses } = *self;
        let Some(sides) = cast.sides_of(children[0].bodies) else { return };
        let actors = sides.map(|side| &cast[side]);
        let [own, other] = sides.map(|id| {
            Outcome::of(id, &cast[id], frame.collider_at(cast[id].collider), clock, solver).travel
        });
        for (index, (manifold, &impulse)) in manifolds.iter().zip(impulses).enumerate() {
            let normal = manifold.normal.get();
            let (parting, tilt) = (
                normal.dot(own[0] - other[0] - other[1].cross(manifold.other_offset.get())),
                normal.cross(own[1] - other[1]),
            );
            let gap_after = |child: &ChildContact| {
                child.separation.get() + parting + tilt.dot(child.lever.get())
            };
            let min_separation =
                |child: &ChildContact| child.separation.get().min(gap_after(child));
            let is_member = |child: &ChildContact| usize::from(child.manifold) == index;
            let members = || children.iter().filter(|child| is_member(child));
            let front = members().map(min_separation).min().unwrap_or_default().max(Real::ZERO);
            let is_touching = |child: &ChildContact| {
                touches(manifold, impulse, child.is_touching)
                    && min_separation(child)
                        <= front + if child.is_touching { PARTED.get() } else { TOGETHER }
            };
            let share =
                impulse.get() / members().filter(|child| is_touching(child)).count().max(1) as i32;
            for child in children.iter_mut().filter(|child| is_member(child)) {
                let (was_touching, is_touching) = (child.is_touching, is_touching(child));
                if is_touching && !was_touching {
                    events.push(spot(child, manifolds).beginning(frame, clock, actors, share));
                } else if was_touching && !is_touching {
                    events.extend(spot(child, manifolds).end(frame, child.bodies));
                }
                (child.separation, child.is_touching) =
                    (Narrow::new(gap_after(child)), is_touching);
            }
        }
    }
}

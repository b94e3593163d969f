//! Reports contacts that begin and end.

use alloc::vec::Vec;

use super::actors::{Actor, Cast};
use super::child_events;
use super::clock::Clock;
use super::solver::Solver;
use crate::frame::Shared;
use crate::frame::{BodyId, BodyKind, ContactEvent, Frame, PhysicsEvent};
use crate::frame::{Contacts, Manifold};
use crate::frame::{EventBody, Identity};
use crate::geometry::ChildKey;
use crate::math::Fx;
use crate::math::narrow::{DISTANCE, Narrow, SPEED};
use crate::math::precise::{Real, Vector, real};

/// Bodies touch when they push on each other or have no separation left. They part when they do not push
/// and the separation is this wide, in metres, so that a trembling contact does not flicker.
pub(super) const PARTED: Narrow<DISTANCE> = Narrow::new(real!(0.003));

/// The place on a manifold that an event tells of.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub manifold: &'a Manifold,
    /// Of the subject.
    pub lever: Vector,
    pub separation: Real,
    pub children: [Option<ChildKey>; 2],
}

impl<'a> Spot<'a> {
    fn of(manifold: &'a Manifold) -> Self {
        Self {
            manifold,
            lever: manifold.friction_lever.get(),
            separation: manifold.min_separation().get(),
            children: [None; 2],
        }
    }

    fn nearest(manifolds: &'a [Manifold]) -> Option<Self> {
        manifolds.iter().min_by_key(|manifold| manifold.min_separation()).map(Self::of)
    }

    /// An event without a speed or an impulse.
    fn describe(&self, [subject, other]: [EventBody; 2]) -> ContactEvent {
        let normal = self.manifold.normal.get();
        let (parties, normal) = if other.id < subject.id {
            ([other, subject], normal)
        } else {
            ([subject, other], -normal)
        };
        ContactEvent {
            bodies: parties.map(|party| party.id),
            tags: parties.map(|party| party.tag),
            custom_tags: parties.map(|party| party.custom_tags),
            children: self.children,
            point: (subject.center + self.lever).to_fx_point(),
            normal: normal.to_fx(),
            approach_speed: Fx::ZERO,
            impulse: Fx::ZERO,
        }
    }

    /// The beginning of a contact that took `impulse`, over the reduced mass.
    pub fn beginning(
        &self,
        frame: &Frame,
        clock: &Clock,
        actors: [&Actor; 2],
        impulse: Real,
    ) -> PhysicsEvent {
        let (approach_speed, way) = self.meeting(actors, clock);
        let [subject, other] = actors.map(|actor| actor.party(frame));
        let event = self.describe([EventBody { center: subject.center + way, ..subject }, other]);
        PhysicsEvent::ContactBegan(ContactEvent {
            approach_speed,
            impulse: actors[0].reduced_mass(actors[1]).times(impulse).to_fx(),
            ..event
        })
    }

    /// The end of a contact. Either body may have been removed or remade since the manifold was made.
    pub fn end(&self, frame: &Frame, bodies: [BodyId; 2]) -> Option<PhysicsEvent> {
        let party = |id: BodyId| {
            let former =
                frame.caches.former.get(id.slot()).copied().filter(|former| former.id == id);
            let present = frame.body(id).ok().map(|body| body.event_body());
            former
                .zip(present)
                .map(|(former, present)| EventBody {
                    kind: former.kind,
                    center: former.center,
                    ..present
                })
                .or(former)
                .or(present)
        };
        let (older, younger) = (party(bodies[0])?, party(bodies[1])?);
        let sides =
            if younger.kind == BodyKind::Dynamic { [younger, older] } else { [older, younger] };
        Some(PhysicsEvent::ContactEnded(self.describe(sides)))
    }

    /// The speed at which the bodies meet here, and how far the subject goes until then.
    fn meeting(&self, [subject, other]: [&Actor; 2], clock: &Clock) -> (Fx, Vector) {
        let (normal, lever, separation) =
            (self.manifold.normal.get(), self.lever, self.separation.max(Real::ZERO));
        let closing = normal.dot(
            other.velocity_at(lever + self.manifold.other_offset.get())
                - subject.velocity_at(lever),
        );
        let pull = normal.dot(other.gain[0] - subject.gain[0]) * clock.tick_rate;
        let speed = (closing.max(Real::ZERO).times(closing) + (pull * 2).times(separation)).sqrt();
        let time =
            (separation * 2 / (closing.max(Real::ZERO) + speed)).min(Real::ONE / clock.tick_rate);
        (speed.to_fx(), subject.motion.velocity * time)
    }
}

/// Whether a manifold that took `impulse` in this tick touches.
#[inline]
pub(super) fn touches(manifold: &Manifold, impulse: Narrow<SPEED>, was_touching: bool) -> bool {
    impulse > Narrow::ZERO
        || manifold.min_separation() <= if was_touching { PARTED } else { Narrow::ZERO }
}

/// Compares what each pair did in the solve with what was last reported of it. The manifolds and
/// the bodies still show the start of the tick.
pub(super) fn report_changes(
    frame: &Frame,
    cast: &Cast,
    clock: &Clock,
    solver: &Solver,
    contacts: &mut Contacts,
    events: &mut Vec<PhysicsEvent>,
) {
    let (mut end, mut children) =
        (0, contacts.children.chunk_by_mut(|a, b| a.bodies == b.bodies).peekable());
    for pair in contacts.pairs.iter_mut().filter(|pair| pair.manifolds > 0) {
        let range = end..end + usize::from(pair.manifolds);
        end = range.end;
        let (manifolds, impulses) = (&contacts.manifolds[range.clone()], &solver.impulses()[range]);
        if let Some(children) = children.next_if(|children| children[0].bodies == pair.bodies) {
            let solved = child_events::Solved { frame, cast, clock, solver, manifolds, impulses };
            solved.report_changes(children, events);
            continue;
        }
        let is_touching = manifolds
            .iter()
            .zip(impulses)
            .any(|(manifold, &impulse)| touches(manifold, impulse, pair.is_touching));
        if is_touching == core::mem::replace(&mut pair.is_touching, is_touching) {
            continue;
        }
        if !is_touching {
            events.extend(ending(frame, pair.bodies, manifolds));
        } else if let Some(sides) = cast.sides_of(pair.bodies) {
            let strongest = (0..manifolds.len())
                .max_by_key(|&i| (impulses[i], -manifolds[i].min_separation().get()));
            let impulse = impulses.iter().map(|impulse| impulse.get()).sum();
            events.push(Spot::of(&manifolds[strongest.unwrap_or_default()]).beginning(
                frame,
                clock,
                sides.map(|side| &cast[side]),
                impulse,
            ));
        }
    }
}

/// The end of a pair whose manifolds were `manifolds`.
pub(super) fn ending(
    frame: &Frame,
    bodies: [BodyId; 2],
    manifolds: &[Manifold],
) -> Option<PhysicsEvent> {
    Spot::nearest(manifolds)?.end(frame, bodies)
}

impl Actor {
    fn party(&self, frame: &Frame) -> EventBody {
        let Identity { id, kind, tag, .. } = self.identity;
        EventBody {
            id,
            kind,
            tag,
            custom_tags: frame.state.custom_tags.value(id.slot()),
            center: self.center(),
        }
    }
}

/// Moves a tick's events into the frame.
pub(super) fn publish(frame: &mut Frame, events: &mut Vec<PhysicsEvent>) {
    if !(events.is_empty() && frame.state.events.is_empty()) {
        frame.state.events = Shared::new(events.clone());
    }
    events.clear();
}

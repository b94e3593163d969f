//! Reports contacts that begin and end.

use alloc::vec::Vec;

use super::actors::{Actor, Cast};
use super::clock::Clock;
use super::solver::Solver;
use crate::frame::components::Departed;
use crate::frame::contacts::{Contacts, Manifold};
use crate::frame::storage::Shared;
use crate::frame::{BodyId, BodyKind, ContactEvent, Frame, PhysicsEvent};
use crate::math::Fx;
use crate::math::narrow::{GAP, Narrow};
use crate::math::precise::{Real, Vector, real};

/// Bodies touch when they push on each other or have no gap left. They part when they do not push
/// and the gap is this wide, in metres, so that a trembling contact does not flicker.
const PARTED: Narrow<GAP> = Narrow::new(real!(0.003));

/// Compares what each pair did in the solve with what was last reported of it. The manifolds and
/// the actors still show the start of the tick.
pub(super) fn report_changes(
    cast: &Cast,
    clock: &Clock,
    solver: &Solver,
    contacts: &mut Contacts,
    events: &mut Vec<PhysicsEvent>,
) {
    let mut end = 0;
    for pair in contacts.pairs.iter_mut().filter(|pair| pair.manifolds > 0) {
        let range = end..end + usize::from(pair.manifolds);
        end = range.end;
        let (manifolds, impulses) = (&contacts.manifolds[range.clone()], &solver.impulses()[range]);
        let reach = if pair.is_touching { PARTED } else { Narrow::ZERO };
        let is_touching = impulses.iter().any(|&impulse| impulse > Narrow::ZERO)
            || manifolds.iter().any(|manifold| manifold.least_gap() <= reach);
        if is_touching == core::mem::replace(&mut pair.is_touching, is_touching) {
            continue;
        }
        let Some(sides) = cast.sides_of(pair.bodies) else { continue };
        let actors = sides.map(|side| &cast[side]);
        let parties = actors.map(Actor::party);
        if !is_touching {
            events.extend(describe(parties, manifolds).map(PhysicsEvent::ContactEnded));
            continue;
        }
        let strongest =
            (0..manifolds.len()).max_by_key(|&i| (impulses[i], -manifolds[i].least_gap().get()));
        let manifold = &manifolds[strongest.unwrap_or_default()];
        let (approach_speed, way) = meeting(actors, manifold, clock);
        let impulse =
            reduced_mass(actors).times(impulses.iter().map(|impulse| impulse.get()).sum()).to_fx();
        let subject = Departed { center: parties[0].center + way, ..parties[0] };
        let event = describe([subject, parties[1]], core::slice::from_ref(manifold));
        events.extend(event.map(|event| {
            PhysicsEvent::ContactBegan(ContactEvent { approach_speed, impulse, ..event })
        }));
    }
}

fn reduced_mass([subject, other]: [&Actor; 2]) -> Real {
    if other.mass.is_positive() {
        subject.mass.times(other.mass) / (subject.mass + other.mass)
    } else {
        subject.mass
    }
}

/// The speed at which a manifold's foremost point meets, and how far the subject goes until then.
fn meeting([subject, other]: [&Actor; 2], manifold: &Manifold, clock: &Clock) -> (Fx, Vector) {
    let (normal, lever) = (manifold.normal.get(), manifold.friction_lever.get());
    let gap = manifold.least_gap().get().max(Real::ZERO);
    let closing = normal
        .dot(other.velocity_at(lever + manifold.other_offset.get()) - subject.velocity_at(lever));
    let pull = normal.dot(other.gain[0] - subject.gain[0]) * clock.tick_rate;
    let speed = (closing.max(Real::ZERO).times(closing) + (pull * 2).times(gap)).sqrt();
    let time = (gap * 2 / (closing.max(Real::ZERO) + speed)).min(Real::ONE / clock.tick_rate);
    (speed.to_fx(), subject.motion.velocity * time)
}

/// The end of a pair whose manifolds were `manifolds`. Either body may have been removed.
pub(super) fn ending(
    frame: &Frame,
    bodies: [BodyId; 2],
    manifolds: &[Manifold],
) -> Option<PhysicsEvent> {
    let party = |id: BodyId| match frame.body(id) {
        Ok(body) => Some(Departed {
            id,
            kind: body.kind(),
            tag: body.tag(),
            center: Vector::from_fx(body.center_of_mass()),
        }),
        Err(_) => {
            frame.caches.departed.get(id.slot()).copied().filter(|departed| departed.id == id)
        }
    };
    let (older, younger) = (party(bodies[0])?, party(bodies[1])?);
    let sides = if younger.kind == BodyKind::Dynamic { [younger, older] } else { [older, younger] };
    describe(sides, manifolds).map(PhysicsEvent::ContactEnded)
}

impl Actor {
    fn party(&self) -> Departed {
        Departed {
            id: self.identity.id,
            kind: self.identity.kind,
            tag: self.identity.tag,
            center: self.center(),
        }
    }
}

/// An event without a speed or an impulse, at the nearest of the manifolds.
fn describe([subject, other]: [Departed; 2], manifolds: &[Manifold]) -> Option<ContactEvent> {
    let manifold = manifolds.iter().min_by_key(|manifold| manifold.least_gap())?;
    let normal = manifold.normal.get();
    let (older, younger, normal) =
        if other.id < subject.id { (other, subject, normal) } else { (subject, other, -normal) };
    Some(ContactEvent {
        bodies: [older.id, younger.id],
        tags: [older.tag, younger.tag],
        point: (subject.center + manifold.friction_lever.get()).to_fx_point(),
        normal: normal.to_fx(),
        approach_speed: Fx::ZERO,
        impulse: Fx::ZERO,
    })
}

/// Moves this step's events into the frame, in order.
pub(super) fn publish(frame: &mut Frame, events: &mut Vec<PhysicsEvent>) {
    events.sort_by_key(
        |(PhysicsEvent::ContactBegan(contact) | PhysicsEvent::ContactEnded(contact))| {
            contact.bodies
        },
    );
    if !(events.is_empty() && frame.state.events.is_empty()) {
        frame.state.events = Shared::new(events.clone());
    }
    events.clear();
}

//! The first stage: unpacks the bodies that take part in this step, and foresees their motion.

mod actor;
mod role;

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

pub(super) use self::actor::{Actor, drift_tolerance, outline_turn};
pub(super) use self::role::Role;
use super::clock::Clock;
use super::crew::Crew;
use crate::frame::{BodyId, Frame, JointId, Slot, SpatialMap};
use crate::math::precise::Bounds;

/// Fewer bodies than this are not worth a thread's fork.
const GRAIN: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ActorId(u32);

impl ActorId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The actors of this step: first the awake and disturbed bodies, then those that they meet.
#[derive(Default)]
pub(super) struct Cast {
    pub roles: Vec<Role>,
    actors: Vec<Actor>,
    by_slot: Vec<Option<ActorId>>,
    pub map: Option<Bounds>,
    /// Those that act in this tick, with their first and second bodies.
    pub joints: Vec<(JointId, [ActorId; 2])>,
}

impl Cast {
    /// Consumes the frame's forces and its marks of disturbance.
    pub fn gather(&mut self, crew: Crew, frame: &mut Frame, clock: &Clock) {
        self.map = frame.map().map(SpatialMap::bounds);
        self.gather_awake(crew, frame, clock);
        for identity in
            frame.caches.disturbed.slots().filter_map(|slot| frame.state.identities.get(slot))
        {
            if let Some(actor) = self.find_or_add(frame, identity.id) {
                let role = &mut self.roles[actor.index()];
                *role = Role { is_stale: true, has_shifted: true, has_new_bounds: true, ..*role };
                (self[actor].drift, self[actor].motion.idle) = Default::default();
            }
        }
        frame.state.loads.clear();
        frame.caches.disturbed.clear();
    }

    fn gather_awake(&mut self, crew: Crew, frame: &Frame, clock: &Clock) {
        for role in self.roles.drain(..) {
            self.by_slot[role.id.slot().index()] = None;
        }
        let mut awake = frame
            .state
            .motions
            .slots()
            .filter_map(|slot| frame.state.identities.get(slot))
            .peekable();
        let Some(first) = awake.peek().map(|&&identity| Actor::unpack(frame, identity)) else {
            return self.actors.clear();
        };
        // Places are handed out in order, with the first as a stand-in, and can then be filled in any.
        let stand_in = Role::of(frame, &None, &first);
        awake.for_each(|identity| _ = self.enrol(Role { id: identity.id, ..stand_in }));
        self.actors.resize(self.roles.len(), first);
        crew.each_pair(&mut self.actors, &mut self.roles, GRAIN, |actor, role| {
            let Some(&identity) = frame.state.identities.get(role.id.slot()) else { return };
            *actor = Actor::unpack(frame, identity);
            *role = Role::of(frame, &self.map, actor);
            role.wake(frame, &self.map, clock, actor);
        });
    }

    /// Makes an actor of an awake body.
    #[inline]
    pub fn wake(&mut self, frame: &Frame, clock: &Clock, slot: Slot) {
        let identity =
            frame.state.identities.get(slot).filter(|_| frame.state.motions.contains(slot));
        if let Some(ActorId(index)) =
            identity.and_then(|identity| self.find_or_add(frame, identity.id))
        {
            self.roles[index as usize].wake(
                frame,
                &self.map,
                clock,
                &mut self.actors[index as usize],
            );
        }
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Option<ActorId> {
        let actor = (*self.by_slot.get(id.slot().index())?)?;
        (self.roles[actor.index()].id == id).then_some(actor)
    }

    /// `None` for a body that was removed.
    #[inline]
    pub fn find_or_add(&mut self, frame: &Frame, id: BodyId) -> Option<ActorId> {
        self.find(id).or_else(|| self.add(frame, id))
    }

    fn add(&mut self, frame: &Frame, id: BodyId) -> Option<ActorId> {
        let actor = Actor::unpack(frame, *frame.identity(id).ok()?);
        let role = Role::of(frame, &self.map, &actor);
        self.actors.push(actor);
        Some(self.enrol(role))
    }

    #[inline]
    fn enrol(&mut self, role: Role) -> ActorId {
        let (actor, slot) = (ActorId(self.roles.len() as u32), role.id.slot().index());
        self.roles.push(role);
        if self.by_slot.len() <= slot {
            self.by_slot.resize(slot + 1, None);
        }
        self.by_slot[slot] = Some(actor);
        actor
    }

    #[inline]
    pub fn role(&self, actor: ActorId) -> Role {
        self.roles[actor.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = ActorId> + use<> {
        (0..self.actors.len() as u32).map(ActorId)
    }

    /// The subject of a pair's manifolds, and the other body.
    #[inline]
    pub fn sides(&self, [older, younger]: [ActorId; 2]) -> [ActorId; 2] {
        if self.role(younger).is_dynamic { [younger, older] } else { [older, younger] }
    }

    /// [`sides`](Self::sides) of two bodies that are already actors.
    #[inline]
    pub fn sides_of(&self, [older, younger]: [BodyId; 2]) -> Option<[ActorId; 2]> {
        Some(self.sides([self.find(older)?, self.find(younger)?]))
    }
}

impl Index<ActorId> for Cast {
    type Output = Actor;

    #[inline]
    fn index(&self, actor: ActorId) -> &Actor {
        &self.actors[actor.index()]
    }
}

impl IndexMut<ActorId> for Cast {
    #[inline]
    fn index_mut(&mut self, actor: ActorId) -> &mut Actor {
        &mut self.actors[actor.index()]
    }
}

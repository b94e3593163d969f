//! The bodies and joints that take part in one pass.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};

use super::body::StepBody;
use super::flags::BodyFlags;
use crate::frame::{BodyId, BodyKind, Drift, Frame, Idle, JointData, JointId, Slot, SpatialMap};
use crate::math::precise::Bounds;
use crate::step::clock::Clock;
use crate::step::scope::Scope;
use crate::step::threads::Threads;
use crate::step::tuning::GATHERED_BODIES_PER_FORK;

/// A body's place in [`StepBodies`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BodyIndex(u32);

impl BodyIndex {
    #[inline]
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// A joint that acts in this tick.
#[derive(Clone, Copy)]
pub struct StepJoint {
    pub id: JointId,
    /// The joint's first body, then its second.
    pub bodies: [BodyIndex; 2],
    /// The bodies of a gear's two joints.
    pub geared: Option<[[BodyIndex; 2]; 2]>,
}

impl StepJoint {
    #[inline]
    pub fn data<'a>(&self, frame: &'a Frame) -> &'a JointData {
        frame.state.joints.get(self.id.slot()).expect("a joint lasts until the end of the pass")
    }

    /// The bodies on which the joint acts.
    pub fn all_bodies(&self) -> &[BodyIndex] {
        self.geared.as_ref().map_or(&self.bodies, |geared| geared.as_flattened())
    }
}

/// First the awake and the disturbed bodies, then those that they meet.
#[derive(Default)]
pub struct StepBodies {
    bodies: Vec<StepBody>,
    flags: Vec<BodyFlags>,
    by_slot: Vec<Option<BodyIndex>>,
    /// The bounds of the spatial map.
    pub map: Option<Bounds>,
    /// In order of creation.
    pub joints: Vec<StepJoint>,
}

impl StepBodies {
    /// Starts a pass. This consumes the frame's forces and its marks of disturbance.
    pub fn gather(
        &mut self,
        threads: Threads,
        frame: &mut Frame,
        clock: &Clock,
        scope: Option<&Scope>,
    ) {
        self.map = frame.map().map(SpatialMap::bounds);
        let motions = &frame.state.motions;
        match scope {
            None => self.gather_awake(threads, frame, clock, motions.slots()),
            Some(scope) => {
                let awake = scope.slots().iter().copied().filter(|&slot| motions.contains(slot));
                self.gather_awake(threads, frame, clock, awake);
            }
        }
        let is_in_scope = |&slot: &Slot| scope.is_none_or(|scope| scope.contains(slot));
        for slot in frame.caches.disturbed.slots().filter(is_in_scope) {
            let Some(identity) = frame.state.identities.get(slot) else { continue };
            let Some(index) = self.find_or_add(frame, identity.id) else { continue };
            let flags = self.flags_mut(index);
            flags.is_stale = true;
            flags.has_shifted = true;
            flags.has_new_bounds = true;
            self[index].drift = Drift::default();
            self[index].motion.idle = Idle::default();
        }
        frame.state.loads.clear();
        frame.caches.disturbed.clear();
        frame.derived.are_all_disturbed = false;
    }

    fn gather_awake(
        &mut self,
        threads: Threads,
        frame: &Frame,
        clock: &Clock,
        slots: impl Iterator<Item = Slot>,
    ) {
        for flags in self.flags.drain(..) {
            self.by_slot[flags.id.slot().index()] = None;
        }
        let identities = &frame.state.identities;
        let mut awake = slots.filter_map(|slot| identities.get(slot)).peekable();
        let Some(&&first) = awake.peek() else { return self.bodies.clear() };

        // Places are handed out in order, with the first body as a stand-in. Threads then fill them.
        let stand_in = StepBody::unpack(frame, first);
        let stand_in_flags = BodyFlags::new(frame, &None, &stand_in);
        awake.for_each(|identity| {
            self.push_flags(BodyFlags { id: identity.id, ..stand_in_flags });
        });
        self.bodies.resize(self.flags.len(), stand_in);

        let Self { bodies, flags, map, .. } = self;
        threads.for_each_zipped(bodies, flags, GATHERED_BODIES_PER_FORK, |body, flags| {
            let Some(&identity) = identities.get(flags.id.slot()) else { return };
            *body = StepBody::unpack(frame, identity);
            *flags = BodyFlags::new(frame, map, body);
            flags.wake(frame, map, clock, body);
        });
    }

    /// Takes in what lies under the awake bodies, which may move although it is still now.
    pub fn gather_attached(&mut self, frame: &Frame) {
        if frame.derived.carriers.is_empty() {
            return;
        }
        for index in self.indices() {
            if !self.flags(index).is_awake || self[index].identity.kind == BodyKind::Static {
                continue;
            }
            for (descendant, _) in frame.descendants(self[index].slot()) {
                if !frame.state.disabled.contains(descendant.id.slot())
                    && let Some(descendant) = self.find_or_add(frame, descendant.id)
                {
                    self.flags_mut(descendant).has_shifted = true;
                }
            }
        }
    }

    /// Has the dynamic guests stand still for the rest of the pass, like sleepers.
    pub fn dismiss_guests(&mut self, scope: &Scope) {
        for flags in self.flags.iter_mut().filter(|flags| flags.is_dynamic) {
            flags.is_awake &= scope.is_dirty(flags.id.slot());
        }
    }

    /// Lists the joints of the awake bodies, once all that will wake in this pass have done so.
    pub fn gather_joints(&mut self, frame: &Frame) {
        self.joints.clear();
        if frame.state.joints.is_empty() {
            return;
        }
        for index in self.indices() {
            let flags = self.flags(index);
            if !(flags.is_awake && flags.is_dynamic) {
                continue;
            }
            for joint in frame.joints_of(flags.id.slot()) {
                // Joined bodies sleep and wake together, and the first that is dynamic adds the joint.
                let first = joint.bodies[0];
                if (flags.id == first || !frame.derived.masses.contains(first.slot()))
                    && let Some(joint) = self.step_joint(frame, joint)
                {
                    self.joints.push(joint);
                }
            }
        }
        self.joints.sort_unstable_by_key(|joint| joint.id);
    }

    /// Takes in the bodies of a joint, if it acts.
    fn step_joint(&mut self, frame: &Frame, joint: &JointData) -> Option<StepJoint> {
        let mut bodies_of = |joint: &JointData| {
            let is_asleep = |id: &BodyId| frame.state.sleeps.contains(id.slot());
            if !frame.can_act(joint) || joint.bodies.iter().any(is_asleep) {
                return None;
            }
            let [first, second] = joint.bodies;
            Some([self.find_or_add(frame, first)?, self.find_or_add(frame, second)?])
        };
        let bodies = bodies_of(joint)?;
        let Some(geared) = joint.geared else {
            return Some(StepJoint { id: joint.id, bodies, geared: None });
        };
        let [first, second] = geared.map(|id| bodies_of(frame.joint_data(id).ok()?));
        Some(StepJoint { id: joint.id, bodies, geared: Some([first?, second?]) })
    }

    /// Brings in a body that the frame has just woken.
    #[inline]
    pub fn wake(&mut self, frame: &Frame, clock: &Clock, slot: Slot) {
        if frame.state.motions.contains(slot)
            && let Some(identity) = frame.state.identities.get(slot)
            && let Some(index) = self.find_or_add(frame, identity.id)
        {
            self.flags[index.get()].wake(frame, &self.map, clock, &mut self.bodies[index.get()]);
        }
    }

    #[inline]
    pub fn find(&self, id: BodyId) -> Option<BodyIndex> {
        let index = (*self.by_slot.get(id.slot().index())?)?;
        (self.flags[index.get()].id == id).then_some(index)
    }

    /// Gives `None` for a body that was removed.
    #[inline]
    pub fn find_or_add(&mut self, frame: &Frame, id: BodyId) -> Option<BodyIndex> {
        self.find(id).or_else(|| self.add(frame, id))
    }

    fn add(&mut self, frame: &Frame, id: BodyId) -> Option<BodyIndex> {
        debug_assert_eq!(self.bodies.len(), self.flags.len());
        let body = StepBody::unpack(frame, *frame.identity(id).ok()?);
        let flags = BodyFlags::new(frame, &self.map, &body);
        self.bodies.push(body);
        Some(self.push_flags(flags))
    }

    #[inline]
    fn push_flags(&mut self, flags: BodyFlags) -> BodyIndex {
        let index = BodyIndex(self.flags.len() as u32);
        let slot = flags.id.slot().index();
        self.flags.push(flags);
        if self.by_slot.len() <= slot {
            self.by_slot.resize(slot + 1, None);
        }
        debug_assert!(self.by_slot[slot].is_none(), "a slot holds one body");
        self.by_slot[slot] = Some(index);
        index
    }

    pub fn len(&self) -> usize {
        self.flags.len()
    }

    pub fn indices(&self) -> impl Iterator<Item = BodyIndex> + use<> {
        self.indices_in(0..self.bodies.len())
    }

    pub fn indices_in(&self, places: Range<usize>) -> impl Iterator<Item = BodyIndex> + use<> {
        debug_assert!(places.end <= self.bodies.len());
        (places.start as u32..places.end as u32).map(BodyIndex)
    }

    #[inline]
    pub fn flags(&self, index: BodyIndex) -> BodyFlags {
        self.flags[index.get()]
    }

    #[inline]
    pub fn flags_mut(&mut self, index: BodyIndex) -> &mut BodyFlags {
        &mut self.flags[index.get()]
    }

    pub fn all_flags(&self) -> &[BodyFlags] {
        &self.flags
    }

    /// Puts the subject of a pair's manifolds first, and the other body second.
    #[inline]
    pub fn sides(&self, [older, younger]: [BodyIndex; 2]) -> [BodyIndex; 2] {
        if self.flags(younger).is_dynamic { [younger, older] } else { [older, younger] }
    }

    /// The [`sides`](Self::sides) of two bodies, if both take part.
    #[inline]
    pub fn sides_of(&self, [older, younger]: [BodyId; 2]) -> Option<[BodyIndex; 2]> {
        Some(self.sides([self.find(older)?, self.find(younger)?]))
    }
}

impl Index<BodyIndex> for StepBodies {
    type Output = StepBody;

    #[inline]
    fn index(&self, index: BodyIndex) -> &StepBody {
        &self.bodies[index.get()]
    }
}

impl IndexMut<BodyIndex> for StepBodies {
    #[inline]
    fn index_mut(&mut self, index: BodyIndex) -> &mut StepBody {
        &mut self.bodies[index.get()]
    }
}

//! Joints: making, finding and removing them.

mod attitude;
mod description;
mod design;
mod freedom;
mod view;

use alloc::vec::Vec;

pub(crate) use self::attitude::SwingTwist;
pub use self::description::Joint;
pub(super) use self::description::Mounting;
pub use self::design::JointKind;
pub(crate) use self::design::{JointData, JointDef, JointImpulses, JointReaction, LocalFrame};
pub use self::freedom::{Freedom, JointAxis, Motor, Spring};
pub use self::view::{JointMut, JointRef, JointView};
use super::storage::Shared;
use super::{BodyId, BodyKind, Frame, FrameError, JointId, Slot, limits};
use crate::math::precise::{Matrix, Real, Rotation, Vector, real};
use crate::math::{FxVec3, RangeError};

impl Frame {
    /// Joins two bodies, and wakes them.
    ///
    /// A joint acts while both bodies are enabled and in one world, and at least one is dynamic.
    /// To fix a body to the world, join it to a static one, which needs no collider.
    ///
    /// # Errors
    /// A handle is stale, both are the same or in different worlds, an axis is zero or along the
    /// normal, limits are inverted, the joint lacks an axis that was set, a value is out of range,
    /// or the frame is full.
    pub fn join(
        &mut self,
        first: BodyId,
        second: BodyId,
        joint: Joint,
    ) -> Result<JointId, FrameError> {
        let bodies = [first, second];
        self.check_joinable(bodies)?;
        let local_frames = self.mounts_for(bodies, joint.mounting)?;
        joint.def.check()?;
        let slot = self.state.joints.first_vacancy().ok_or(FrameError::Full)?;
        let id = JointId::new(self.state.counters.joined + 1, slot).ok_or(FrameError::Full)?;
        self.state.counters.joined += 1;
        self.replace_joint(
            id,
            Some(Shared::new(JointData { id, bodies, local_frames, def: joint.def })),
        );
        Ok(id)
    }

    /// Removes a joint, and wakes its bodies. Removing a body removes its joints too.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), FrameError> {
        self.joint_data(id)?;
        self.unjoin(id);
        Ok(())
    }

    /// Reads a joint.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>, FrameError> {
        Ok(JointView::new(self, self.joint_data(id)?.clone()))
    }

    /// Reads and edits a joint. Borrowing it changes nothing.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>, FrameError> {
        let coupling = self.joint_data(id)?.clone();
        Ok(JointView::new(self, coupling))
    }

    /// The number of joints.
    pub fn joint_count(&self) -> usize {
        self.state.joints.len()
    }

    /// Every joint, in order of creation.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        let mut couplings: Vec<_> =
            self.state.joints.iter().map(|(_, coupling)| coupling).collect();
        couplings.sort_by_key(|coupling| coupling.id);
        couplings.into_iter().map(move |coupling| JointView::new(self, coupling.clone()))
    }

    #[inline]
    pub(crate) fn joint_data(&self, id: JointId) -> Result<&Shared<JointData>, FrameError> {
        self.state
            .joints
            .get(id.slot())
            .filter(|coupling| coupling.id == id)
            .ok_or(FrameError::StaleJoint(id))
    }

    /// A body's joints, in order of creation.
    #[inline]
    pub(crate) fn joints_of(&self, body: Slot) -> impl Iterator<Item = &Shared<JointData>> {
        self.derived.joints.members(body).iter().filter_map(|id| self.state.joints.get(id.slot()))
    }

    /// Whether two joined bodies are both enabled, and in one world.
    #[inline]
    pub(crate) fn can_act(&self, coupling: &JointData) -> bool {
        let [a, b] = coupling.bodies.map(BodyId::slot);
        let world = |slot: Slot| self.state.filters.value(slot).world;
        !self.state.disabled.contains(a) && !self.state.disabled.contains(b) && world(a) == world(b)
    }

    pub(crate) fn unjoin(&mut self, id: JointId) {
        self.replace_joint(id, None);
        self.state.reactions.remove(id.slot());
        self.caches.joint_impulses.remove(id.slot());
    }

    /// Wakes the bodies that are joined to one.
    #[inline]
    pub(super) fn wake_partners(&mut self, body: Slot) {
        let partners: Vec<_> = self.joints_of(body).flat_map(|coupling| coupling.bodies).collect();
        partners.into_iter().for_each(|partner| self.rouse(partner.slot()));
    }

    fn check_joinable(&self, [first, second]: [BodyId; 2]) -> Result<(), FrameError> {
        let worlds = [self.body(first)?.world(), self.body(second)?.world()];
        if first == second {
            Err(FrameError::SameBody(first))
        } else if worlds[0] != worlds[1] {
            Err(FrameError::DifferentWorlds([first, second]))
        } else {
            Ok(())
        }
    }

    fn mounts_for(
        &self,
        bodies: [BodyId; 2],
        mounting: Mounting,
    ) -> Result<[LocalFrame; 2], FrameError> {
        let local_frames = match mounting {
            Mounting::Given([Some(first), Some(second)]) => [first, second],
            Mounting::Given(_) => return Err(FrameError::ZeroRotation),
            Mounting::AsPosed { anchors, axis, normal, is_local } => {
                let poses = bodies.map(|id| self.state.poses.value(id.slot()));
                let scales = bodies.map(|id| Real::from_fx(self.state.scales.value(id.slot()).0));
                let axes = axes_along(axis, normal)?;
                let axes = if is_local { poses[0].rotation * axes } else { axes };
                let in_world = |side: usize| -> Result<Vector, RangeError> {
                    let Some(anchor) = anchors.map(|anchors| anchors[side]) else {
                        let center = self
                            .identity(bodies[1])
                            .map(|second| self.collider_of(second).mass.center);
                        return Ok(poses[1].transform().apply(center.unwrap_or_default()));
                    };
                    (if is_local { limits::ANCHOR } else { limits::POSITION })
                        .check_each(anchor)?;
                    let anchor = Vector::from_fx(anchor);
                    Ok(if is_local {
                        poses[0].transform().apply(anchor * scales[0])
                    } else {
                        anchor
                    })
                };
                let mount = |side: usize| -> Result<LocalFrame, RangeError> {
                    let (pose, anchor) = (poses[side], in_world(side)?);
                    limits::ANCHOR
                        .check_each(anchor.to_fx_point() - pose.position.to_fx_point())?;
                    let anchor = pose.transform().unapply(anchor) / scales[side];
                    Ok(LocalFrame {
                        anchor,
                        rotation: (pose.rotation.inverse() * axes).renormalize(),
                    })
                };
                [mount(0)?, mount(1)?]
            }
        };
        local_frames.iter().try_for_each(LocalFrame::check)?;
        Ok(local_frames)
    }

    /// The one way to write a joint, which keeps what is derived from it and wakes its bodies.
    fn replace_joint(&mut self, id: JointId, new: Option<Shared<JointData>>) {
        let old = self.state.joints.get(id.slot()).cloned();
        self.state.joints.assign(id.slot(), new.clone());
        let pairing = |coupling: &Shared<JointData>| (coupling.bodies, coupling.def.collide);
        let is_paired_anew = old.as_ref().map(pairing) != new.as_ref().map(pairing);
        for (coupling, is_member) in
            old.iter().map(|old| (old, false)).chain(new.iter().map(|new| (new, true)))
        {
            if is_paired_anew {
                self.index_joint(coupling, is_member);
            }
            for body in coupling.bodies {
                match self.identity(body).copied() {
                    Ok(identity) if identity.kind == BodyKind::Dynamic && is_paired_anew => {
                        self.disturb(&identity)
                    }
                    _ => self.rouse(body.slot()),
                }
            }
        }
    }

    fn index_joint(&mut self, coupling: &JointData, is_member: bool) {
        let mut slots = coupling.bodies.map(BodyId::slot);
        slots
            .into_iter()
            .for_each(|slot| self.derived.joints.set_member(slot, coupling.id, is_member));
        slots.sort_by_key(|&slot| self.derived.joints.members(slot).len());
        let parts = |other: &Shared<JointData>| {
            !other.def.collide && other.bodies.iter().any(|id| id.slot() == slots[1])
        };
        let are_parted = self.joints_of(slots[0]).any(parts);
        self.derived.joined.set_pair(coupling.bodies, are_parted);
    }

    /// Checks the joints of a loaded frame, and works out which bodies have them.
    pub(super) fn admit_joints(&mut self) -> Result<(), (JointId, FrameError)> {
        let joints = self.state.joints.clone();
        let mut couplings: Vec<_> = joints.iter().map(|(_, coupling)| coupling).collect();
        couplings.sort_by_key(|coupling| coupling.id);
        for coupling in couplings {
            // A body may have been moved to another world since.
            let joinable = self.check_joinable(coupling.bodies);
            let joinable = if matches!(joinable, Err(FrameError::DifferentWorlds(_))) {
                Ok(())
            } else {
                joinable
            };
            let mounted = coupling.local_frames.iter().try_for_each(LocalFrame::check);
            joinable
                .and(mounted)
                .and(coupling.def.check())
                .map_err(|fault| (coupling.id, fault))?;
            self.index_joint(coupling, true);
        }
        Ok(())
    }
}

/// The turn from the world's axes to those with this X, and with Y towards `normal`.
fn axes_along(axis: FxVec3, normal: Option<FxVec3>) -> Result<Rotation, FrameError> {
    let x = Vector::direction_of(axis).ok_or(FrameError::ZeroDirection)?;
    let y = match normal {
        None if x == Vector::X => Vector::Y,
        None => x.perpendicular(),
        Some(normal) => {
            let across =
                Vector::direction_of(normal).ok_or(FrameError::ZeroDirection)?.reject_from(x);
            let is_square = across.is_longer_than(real!(0.001));
            across.try_normalize().filter(|_| is_square).ok_or(FrameError::ParallelAxes)?
        }
    };
    Ok(Rotation::from_matrix(&Matrix::from_columns([x, y, x.cross(y)])))
}

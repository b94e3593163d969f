//! A scene as a game: it has no state of its own, and its inputs are commands. So a scene is
//! recorded, verified and compared like any other.

use std::string::String;
use std::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::assets::MaterialId;
use crate::frame::{
    BodyId, BodyKind, Frame, FrameError, Freedom, Ignore, JointAxis, JointId, Layers, Locks,
    MapError, SolverKind, TimeScale, WorldId,
};
use crate::geometry::{ChildKey, Shape, ShapeError};
use crate::math::{Fx, FxMat3, FxPose, FxQuat, FxVec3};
use crate::rollback::{Game, Turn};

/// The [`Game`] that plays scenes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneGame;

/// One thing that an `[[input]]` does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SceneCommand {
    pub(super) target: Target,
    /// The body's or the joint's, for a diff to show.
    pub(super) name: String,
    pub(super) action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Target {
    Frame,
    Body(BodyId),
    Joint(JointId),
}

/// Replays hold these under the names of their variants and fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    TimeScale(TimeScale),
    Focus(Vec<FxVec3>),
    Kind(BodyKind),
    Enabled(bool),
    Parent(Option<BodyId>),
    /// Those of a compound.
    AddChildren(Shape),
    RemoveChild(ChildKey),
    Deform(FxMat3),
    Scale(Fx),
    Position(FxVec3),
    Rotation(FxQuat),
    Target {
        position: Option<FxVec3>,
        rotation: Option<FxQuat>,
    },
    GravityFactor(Fx),
    Locks(Locks),
    Planar(Option<Fx>),
    World(WorldId),
    Layers(Layers),
    Mask(Layers),
    SurfaceVelocity(FxVec3),
    Ignore {
        others: Vec<BodyId>,
        until: Ignore,
    },
    Velocity(FxVec3),
    AngularVelocity(FxVec3),
    Material(String),
    Impulse {
        amount: FxVec3,
        at: Option<FxVec3>,
    },
    Force {
        amount: FxVec3,
        at: Option<FxVec3>,
    },
    AngularImpulse(FxVec3),
    Torque(FxVec3),
    Solver(SolverKind),
    Freedom {
        axis: JointAxis,
        freedom: Freedom,
    },
    SwingLimit(Option<Fx>),
    BreakForce(Option<Fx>),
    BreakTorque(Option<Fx>),
    Friction(Option<Fx>),
    Ratio(Fx),
    Remove,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error(transparent)]
    Frame(#[from] FrameError),
    #[error(transparent)]
    Map(#[from] MapError),
}

impl SceneCommand {
    pub(super) fn apply(&self, frame: &mut Frame) -> Result<(), Refusal> {
        match (self.target, &self.action) {
            (Target::Body(id), action) => action.apply_to_body(frame, id)?,
            (Target::Joint(id), action) => action.apply_to_joint(frame, id)?,
            (Target::Frame, &Action::TimeScale(scale)) => {
                frame.set_settings(frame.settings().with_time_scale(scale))?
            }
            (Target::Frame, Action::Focus(points)) => frame.set_focus_points(points)?,
            (Target::Frame, _) => {}
        }
        Ok(())
    }
}

impl Action {
    pub(super) fn apply_to_joint(&self, frame: &mut Frame, id: JointId) -> Result<(), FrameError> {
        let mut joint = frame.joint_mut(id)?;
        match *self {
            Self::Freedom { axis, freedom } => joint.set_freedom(axis, freedom)?,
            Self::SwingLimit(limit) => joint.set_swing_limit(limit)?,
            Self::BreakForce(force) => joint.set_break_force(force)?,
            Self::BreakTorque(torque) => joint.set_break_torque(torque)?,
            Self::Friction(friction) => joint.set_friction(friction)?,
            Self::Ratio(ratio) => joint.set_ratio(ratio)?,
            Self::Solver(solver) => joint.set_solver(solver),
            Self::Remove => frame.remove_joint(id)?,
            _ => {}
        }
        Ok(())
    }

    fn apply_to_body(&self, frame: &mut Frame, id: BodyId) -> Result<(), FrameError> {
        let mut body = frame.body_mut(id)?;
        match *self {
            Action::TimeScale(_) | Action::Focus(_) => {}
            Action::Freedom { .. }
            | Action::SwingLimit(_)
            | Action::BreakForce(_)
            | Action::BreakTorque(_)
            | Action::Friction(_)
            | Action::Ratio(_) => {}
            Action::Solver(solver) => body.set_solver(solver),
            Action::Kind(kind) => body.set_kind(kind)?,
            Action::Enabled(is_enabled) => body.set_enabled(is_enabled),
            Action::Parent(parent) => body.set_parent(parent)?,
            Action::AddChildren(Shape::Compound { ref children }) => {
                children.iter().try_for_each(|child| body.add_child(child.clone()))?
            }
            Action::AddChildren(_) => return Err(ShapeError::NotCompound.into()),
            Action::RemoveChild(key) => body.remove_child(key)?,
            Action::Deform(matrix) => drop(body.deform(matrix)?),
            Action::Scale(scale) => body.set_local_scale(scale)?,
            Action::Position(position) => {
                body.set_local_pose(FxPose { position, ..body.local_pose() })?
            }
            Action::Rotation(rotation) => {
                body.set_local_pose(FxPose { rotation, ..body.local_pose() })?
            }
            Action::Target { position, rotation } => body.set_target(FxPose::new(
                position.unwrap_or(body.position()),
                rotation.unwrap_or(body.rotation()),
            ))?,
            Action::GravityFactor(factor) => body.set_gravity_factor(factor)?,
            Action::Locks(locks) => body.set_locks(locks),
            Action::Planar(tolerance) => body.set_planar_tolerance(tolerance)?,
            Action::World(world) => body.set_world(world),
            Action::Layers(layers) => body.set_layers(layers),
            Action::Mask(mask) => body.set_mask(mask),
            Action::SurfaceVelocity(velocity) => body.set_surface_velocity(velocity)?,
            Action::Ignore { ref others, until } => {
                others.iter().try_for_each(|&other| frame.set_ignored(id, other, until))?
            }
            Action::Velocity(velocity) => body.set_velocity(velocity),
            Action::AngularVelocity(velocity) => body.set_angular_velocity(velocity),
            Action::Material(ref name) => body.set_material(MaterialId::from_name(name))?,
            Action::Impulse { amount, at: Some(point) } => body.apply_impulse_at(amount, point),
            Action::Impulse { amount, at: None } => body.apply_impulse(amount),
            Action::Force { amount, at: Some(point) } => body.apply_force_at(amount, point),
            Action::Force { amount, at: None } => body.apply_force(amount),
            Action::AngularImpulse(impulse) => body.apply_angular_impulse(impulse),
            Action::Torque(torque) => body.apply_torque(torque),
            Action::Remove => frame.remove(id)?,
        }
        Ok(())
    }
}

impl Game for SceneGame {
    const NAME: &str = "lockframe scene";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = SceneCommand;
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<'_, Self>) {
        apply_all(turn.inputs.iter().flat_map(|player| &player.commands), turn.frame);
    }
}

/// Loading has tried every command. One on a joint that has broken since changes nothing.
pub(super) fn apply_all<'a>(commands: impl Iterator<Item = &'a SceneCommand>, frame: &mut Frame) {
    commands.for_each(|command| _ = command.apply(frame));
}

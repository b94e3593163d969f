//! Rollback under bevy_ggrs.

mod history;

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bevy::ecs::component::Immutable;
use bevy::prelude::*;
use bevy_ggrs::ggrs::Config;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, LoadWorld, LoadWorldSystems,
    RollbackDespawned, RollbackEntityMap, RollbackFrameCount, SaveWorld, SaveWorldSystems,
};

pub use self::history::PhysicsHistory;
use crate::components::each_property;
use crate::placement::Authored;
use crate::sync::{Pending, sync};
use crate::{
    BodyHandle, CharacterController, Collider, JointHandle, Physics, PhysicsJoint, RigidBody,
    Smoothing, VehicleController, motion,
};

/// Rolls the physics back with bevy_ggrs, and adds the frame to its checksum. A rollback steps again only the
/// bodies that the late inputs reach.
///
/// Add it after `GgrsPlugin` and [`LockframePlugin::new(GgrsSchedule)`](crate::LockframePlugin::new). Every entity
/// with a body, a collider or a joint gets `Rollback`.
#[derive(Debug)]
pub struct LockframeGgrsPlugin<C>(PhantomData<fn(C)>);

impl<C> Default for LockframeGgrsPlugin<C> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<C: Config> Plugin for LockframeGgrsPlugin<C> {
    fn build(&self, app: &mut App) {
        fn roll_back<T: Component<Mutability = Immutable> + Clone>(app: &mut App) {
            app.rollback_immutable_component_with_clone::<T>();
        }
        each_property!(roll_back(app));
        for roll_back in [
            roll_back::<RigidBody>,
            roll_back::<Collider>,
            roll_back::<PhysicsJoint>,
            roll_back::<BodyHandle>,
            roll_back::<JointHandle>,
        ] {
            roll_back(app);
        }
        app.rollback_component_with_clone::<CharacterController>()
            .rollback_component_with_clone::<VehicleController>()
            .rollback_component_with_copy::<Authored>()
            .require_rollback::<BodyHandle>()
            .require_rollback::<JointHandle>()
            .require_rollback::<Collider>()
            .checksum_resource(|physics: &Physics| physics.frame.checksum().to_bits())
            .init_resource::<PhysicsHistory<C>>()
            .add_observer(drop_handles)
            .add_systems(First, keep_rate)
            // What the game does after the step belongs to this tick too, so all of it is in the frame that is saved.
            .add_systems(
                AdvanceWorld,
                (settle, record::<C>).chain().in_set(AdvanceWorldSystems::Last),
            )
            // In lockstep nothing is saved, so the entities that were there before the session are taken in here.
            .add_systems(
                AdvanceWorld,
                settle.run_if(is_first_tick).in_set(AdvanceWorldSystems::First),
            )
            .add_systems(SaveWorld, start::<C>.before(SaveWorldSystems::Checksum))
            .add_systems(
                LoadWorld,
                (map_joints, restore::<C>, motion::show).chain().in_set(LoadWorldSystems::Mapping),
            );
    }
}

fn keep_rate(physics: Res<Physics>, mut commands: Commands) {
    commands.insert_resource(RollbackFrameRate(physics.frame.settings().tick_rate() as usize));
}

/// `despawn_rollback` only disables an entity until the tick is confirmed. Its body must go at once.
fn drop_handles(disabled: On<Add, RollbackDespawned>, mut commands: Commands) {
    commands.entity(disabled.entity).try_remove::<(
        RigidBody,
        Collider,
        PhysicsJoint,
        CharacterController,
        BodyHandle,
        JointHandle,
    )>();
}

fn is_first_tick(number: Res<RollbackFrameCount>) -> bool {
    number.0 == 1
}

fn settle(world: &mut World) {
    sync(world);
    world.flush();
    world.run_system_cached(motion::show).ok();
}

/// A session's first save has the entities that were spawned before it began.
fn start<C: Config>(world: &mut World) {
    if world.resource::<RollbackFrameCount>().0 != 0 {
        return;
    }
    settle(world);
    let mut physics = world.resource_mut::<Physics>();
    physics.records = Some(BTreeMap::new());
    let history = PhysicsHistory::<C>::starting_at(physics.frame.clone());
    world.insert_resource(history);
}

fn record<C: Config>(
    mut history: ResMut<PhysicsHistory<C>>,
    mut physics: ResMut<Physics>,
    mut smoothing: ResMut<Smoothing>,
    (number, confirmed): (Res<RollbackFrameCount>, Res<ConfirmedFrameCount>),
    inputs: Res<PlayerInputs<C>>,
    session: Option<Res<Session<C>>>,
) {
    if matches!(session.as_deref(), Some(Session::SyncTest(_))) {
        history.log_differences(number.0, &physics.frame);
    }
    history.record(number.0, &physics, &inputs, confirmed.0);
    if let Some(predicted) =
        history.predicted.take_if(|predicted| predicted.tick() <= physics.frame.tick())
    {
        smoothing.correct(&predicted, &physics.frame);
    }
    if let Some(oldest) = history.confirmed_tick()
        && let Some(records) = &mut physics.records
    {
        *records = records.split_off(&(oldest - 1));
    }
}

/// bevy_ggrs maps the entities in mutable components alone.
fn map_joints(
    joints: Query<(Entity, &PhysicsJoint)>,
    remade: Res<RollbackEntityMap>,
    mut commands: Commands,
) {
    for (entity, joint) in &joints {
        let bodies = joint.bodies.map(|body| remade.get(body).unwrap_or(body));
        if bodies != joint.bodies {
            commands.entity(entity).insert(PhysicsJoint { bodies, joint: joint.joint.clone() });
        }
    }
}

/// The hooks have taken the restored components for new ones, but the frame has all that they describe.
fn restore<C: Config>(
    mut history: ResMut<PhysicsHistory<C>>,
    mut physics: ResMut<Physics>,
    mut pending: ResMut<Pending>,
    number: Res<RollbackFrameCount>,
) {
    let Some(saved) = history.at(number.0).cloned() else {
        return error!(
            "the physics of frame {} was not saved, and cannot be rolled back",
            number.0
        );
    };
    history.predicted.get_or_insert_with(|| physics.frame.clone());
    (physics.previous, physics.frame) = (saved.frame.clone(), saved.frame);
    (physics.bodies.former, physics.joints.former) = (saved.former_bodies, default());
    physics.bodies.dropped.clear();
    physics.joints.dropped.clear();
    *pending = Pending::default();
}

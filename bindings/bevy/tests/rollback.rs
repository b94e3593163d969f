//! Rollback under bevy_ggrs: a sync test, and two apps with late inputs.

mod common;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_ggrs::ggrs::{self, DesyncDetection, NonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackDespawnCommandExtension, RollbackFrameCount};
use bevy_lockframe::lockframe::math::FxRng;
use bevy_lockframe::lockframe::rollback::Replay;
use bevy_lockframe::lockframe::snapshot::AssetSource;
use bevy_lockframe::prelude::*;
use common::*;

/// The way to walk along X and Z, and whether to throw. An address is a seat.
type Config = GgrsConfig<(i8, i8, bool), usize>;

#[derive(Component, Clone, Copy)]
struct Player(usize);

/// The frame at which it goes, unless it hits a player first.
#[derive(Component, Clone, Copy)]
struct Shot(i32);

/// Counted over all runs of all ticks.
#[derive(Resource, Default)]
struct Tally {
    shots: u32,
    hits: u32,
    mismatches: u32,
    runs: u32,
    spared_bodies: usize,
}

fn read_bots(mut commands: Commands, players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>) {
    let input = |&seat: &usize| {
        let mut rng = FxRng::new(frame.0 as u64 / 7 * 2 + seat as u64);
        (
            seat,
            (
                rng.below(3) as i8 - 1,
                rng.below(3) as i8 - 1,
                frame.0 % 7 == 0 && rng.chance(fx!(0.7)),
            ),
        )
    };
    commands.insert_resource(LocalInputs::<Config>(players.0.iter().map(input).collect()));
}

fn act(
    mut commands: Commands,
    (inputs, frame): (Res<PlayerInputs<Config>>, Res<RollbackFrameCount>),
    mut players: Query<(&Player, &Position, &mut CharacterController)>,
    mut tally: ResMut<Tally>,
) {
    for (Player(seat), position, mut controller) in &mut players {
        let ((x, z, throws), _) = inputs[*seat];
        controller.walk = FxVec3::from_ints(x.into(), 0, z.into());
        if throws {
            let way = FxVec3::X * if *seat == 0 { fx!(1) } else { fx!(-1) };
            let head = commands
                .spawn((
                    Shot(frame.0 + 25),
                    ball(position.0 + way),
                    Mass(fx!(1)),
                    LinearVelocity(way * fx!(14)),
                ))
                .id();
            let part = (Collider::sphere(fx!(0.1)), Transform::from_xyz(0.0, 0.1, 0.0));
            let tail = (
                Shot(frame.0 + 12),
                RigidBody::Dynamic,
                Position(position.0 + way + FxVec3::Y),
                children![part],
            );
            let tail = commands.spawn(tail).id();
            commands.spawn((Shot(frame.0 + 9), PhysicsJoint::new(head, tail, Joint::fixed())));
            tally.shots += 1;
        }
    }
}

fn clear_up(
    mut commands: Commands,
    mut collisions: MessageReader<CollisionStart>,
    mut shots: Query<(Entity, &Shot, Option<&mut LinearVelocity>)>,
    (players, frame, physics): (Query<&Player>, Res<RollbackFrameCount>, Res<Physics>),
    mut tally: ResMut<Tally>,
) {
    let hit: Vec<_> = collisions
        .read()
        .filter(|hit| players.contains(hit.entities[0]))
        .map(|hit| hit.entities[1])
        .collect();
    for (entity, shot, velocity) in &mut shots {
        tally.hits += u32::from(hit.contains(&entity));
        if hit.contains(&entity) {
            commands.entity(entity).despawn_rollback();
        } else if shot.0 <= frame.0 {
            commands.entity(entity).despawn();
        } else if let Some(mut velocity) = velocity {
            velocity.y += fx!(0.1);
        }
    }
    tally.runs += 1;
    tally.spared_bodies += physics.frame().awake_count().saturating_sub(physics.stepped_count());
}

/// A rollback makes a tail again with its part and its joint, and has neither's `Transform`.
fn use_remade_entities(
    mut commands: Commands,
    tails: Query<(Entity, &Shot), With<Children>>,
    joints: Query<(Entity, &PhysicsJoint)>,
    (frame, physics): (Res<RollbackFrameCount>, Res<Physics>),
) {
    for (tail, _) in tails.iter().filter(|(_, shot)| shot.0 == frame.0 + 2) {
        commands.entity(tail).insert(Collider::sphere(fx!(0.05)));
    }
    for (entity, described) in &joints {
        if let Ok(joint) = physics.joint(entity) {
            assert_eq!(
                joint.bodies().map(|body| physics.entity_of(body)),
                described.bodies().map(Some)
            );
        }
    }
}

fn game(session: Session<Config>) -> App {
    let mut app = headless();
    app.add_plugins((GgrsPlugin::<Config>::default(), LockframeGgrsPlugin::<Config>::default()))
        .add_plugins(
            LockframePlugin::new(GgrsSchedule).with_settings(Settings::default().with_sleep(false)),
        )
        .insert_resource(session)
        .init_resource::<Tally>()
        .rollback_component_with_copy::<Player>()
        .rollback_component_with_copy::<Shot>()
        .add_observer(|_: On<SyncTestMismatch>, mut tally: ResMut<Tally>| tally.mismatches += 1)
        .add_systems(ReadInputs, read_bots)
        .add_systems(
            GgrsSchedule,
            (
                (use_remade_entities, act).chain().before(PhysicsSystems),
                clear_up.after(PhysicsSystems),
            ),
        );
    let world = app.world_mut();
    world.spawn(floor());
    for (seat, x) in [(0, -2), (1, 2)] {
        world.spawn((
            Player(seat),
            CharacterController::new(MoverSettings::physical()),
            Position(FxVec3::from_ints(x, 1, 0)),
        ));
    }
    for x in -15..15 {
        world.spawn((Name::new(format!("prop {x}")), ball(FxVec3::from_ints(2 * x, 1, 20))));
    }
    app
}

fn assert_every_body_has_its_entity(app: &mut App) {
    let handles = Vec::from_iter(
        app.world_mut().query::<(Entity, &BodyHandle, &Position)>().iter(app.world()),
    );
    assert_eq!(handles.len(), physics(app).frame().body_count());
    for (entity, handle, position) in handles {
        assert_eq!(
            (physics(app).entity_of(handle.0), physics(app).body(entity).unwrap().position()),
            (Some(entity), position.0)
        );
    }
}

#[test]
fn a_sync_test_with_spawns_and_removals_holds_and_ends_as_a_plain_run() {
    let play = |distance| {
        let session = SessionBuilder::new().with_check_distance(distance).start_synctest_session();
        let mut app = game(Session::SyncTest(session.unwrap()));
        app.update();
        for _ in 0..150 {
            app.update();
            assert_every_body_has_its_entity(&mut app);
        }
        let Tally { shots, hits, mismatches, .. } = *app.world().resource();
        assert!(shots > 10 && hits > 0 && mismatches == 0, "{shots}, {hits}, {mismatches}");
        (physics(&app).frame().tick().0, checksum(&app))
    };
    assert_eq!(play(5), play(0));
}

#[test]
fn a_sync_test_finds_an_edit_that_does_not_roll_back() {
    let session = SessionBuilder::new().with_check_distance(3).start_synctest_session();
    let mut app = game(Session::SyncTest(session.unwrap()));
    let shove = |mut props: Query<&mut LinearVelocity, With<RigidBody>>, mut runs: Local<i32>| {
        *runs += 1;
        props.iter_mut().for_each(|mut velocity| velocity.x = Fx::from(*runs));
    };
    app.add_systems(GgrsSchedule, shove.before(use_remade_entities));
    run(&mut app, 10);
    assert!(app.world().resource::<Tally>().mismatches > 0);
}

/// The packets for each seat, each with the update at which it arrives.
#[derive(Default)]
struct Network {
    now: u32,
    queues: [VecDeque<(u32, ggrs::Message)>; 2],
}

struct Socket(usize, Arc<Mutex<Network>>);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, seat: &usize) {
        let mut network = self.1.lock().unwrap();
        let arrival = network.now + 4;
        network.queues[*seat].push_back((arrival, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        let Network { now, queues } = &mut *self.1.lock().unwrap();
        let due = queues[self.0].iter().take_while(|packet| packet.0 <= *now).count();
        queues[self.0].drain(..due).map(|(_, message)| (1 - self.0, message)).collect()
    }
}

/// One of two players' apps. GGRS measures silence by the wall clock, so it gets time enough for a slow machine.
fn peer(builder: SessionBuilder<Config>, seat: usize, network: &Arc<Mutex<Network>>) -> App {
    let builder = builder.with_disconnect_timeout(std::time::Duration::from_secs(600));
    let builder = builder.add_player(PlayerType::Local, seat).unwrap();
    let builder = builder.add_player(PlayerType::Remote(1 - seat), 1 - seat).unwrap();
    game(Session::P2P(builder.start_p2p_session(Socket(seat, network.clone())).unwrap()))
}

/// Plays until both have passed a frame. `prepare` may alter each app first.
fn play_match(frames: i32, prepare: impl Fn(usize, &mut App)) -> [App; 2] {
    let network = Arc::new(Mutex::new(Network::default()));
    let mut apps = [0, 1].map(|seat| {
        let builder =
            SessionBuilder::new().with_desync_detection_mode(DesyncDetection::On { interval: 5 });
        let mut app = peer(builder, seat, &network);
        prepare(seat, &mut app);
        app
    });
    for _ in 0..frames + 100 {
        network.lock().unwrap().now += 1;
        apps.iter_mut().for_each(App::update);
    }
    apps
}

fn has_desynced(app: &mut App) -> bool {
    let Session::P2P(session) = &mut *app.world_mut().resource_mut::<Session<Config>>() else {
        unreachable!()
    };
    session.events().any(|event| matches!(event, GgrsEvent::DesyncDetected { .. }))
}

#[test]
fn two_apps_with_late_inputs_agree_and_step_again_only_what_those_reach() {
    let mut apps =
        play_match(200, |seat, app| (0..seat * 17).for_each(|_| _ = app.world_mut().spawn_empty()));
    let confirmed = apps.each_ref().map(|app| {
        app.world().resource::<PhysicsHistory<Config>>().confirmed_frame(200).unwrap().checksum()
    });
    assert_eq!(confirmed[0], confirmed[1]);
    for app in &mut apps {
        let (Tally { runs, shots, spared_bodies, .. }, ticks) =
            (app.world().resource(), physics(app).frame().tick().0 as u32);
        let repeated = (runs - ticks) as usize;
        assert!(
            repeated > 50 && *shots > 10 && *spared_bodies > 20 * repeated,
            "{repeated}, {shots}, {spared_bodies}"
        );
        assert!(!has_desynced(app));
        assert_every_body_has_its_entity(app);
    }
}

#[test]
fn the_reports_of_a_desync_name_its_tick_and_its_body() {
    let cheat = |frame: Res<RollbackFrameCount>,
                 mut props: Query<(&Name, &mut AngularVelocity)>| {
        for (_, mut spin) in
            props.iter_mut().filter(|(name, _)| frame.0 == 30 && name.as_str() == "prop 3")
        {
            spin.y = fx!(1);
        }
    };
    let mut apps = play_match(10, |seat, app| {
        _ = app.add_systems(GgrsSchedule, cheat.before(act).run_if(move || seat == 1))
    });
    let reports = apps.each_mut().map(|app| {
        assert!(has_desynced(app));
        let report = |history: Res<PhysicsHistory<Config>>, names: Query<(&BodyHandle, &Name)>| {
            history.desync_report(&names).unwrap()
        };
        app.world_mut().run_system_once(report).unwrap()
    });
    let [first, second] = reports.each_ref().map(|report| Replay::open(report).unwrap());
    let diff = first.diff_recorded(&second, AssetSource::Embedded).unwrap().unwrap();
    assert!(diff.tick.0 == 30 && diff.to_string().contains("prop 3"), "{diff}");
}

#[test]
fn a_correction_is_eased_in() {
    let network = Arc::new(Mutex::new(Network::default()));
    let mut apps = [0, 1].map(|seat| peer(SessionBuilder::new(), seat, &network));
    let (mut last, mut largest) = (None, [0.0f32; 2]);
    for _ in 0..200 {
        network.lock().unwrap().now += 1;
        apps.iter_mut().for_each(App::update);
        let world = apps[0].world_mut();
        let mut players = world.query::<(&Player, &Position, &Transform)>();
        let (_, position, transform) =
            players.iter(world).find(|(player, ..)| player.0 == 1).unwrap();
        let now = [Vec3::from(position.0).xz(), transform.translation.xz()];
        if let Some(before) = last.replace(now).filter(|_| physics(&apps[0]).frame().tick().0 > 2) {
            largest = [0, 1].map(|i| largest[i].max(now[i].distance(before[i])));
        }
    }
    assert!(largest[1] < 0.5 * largest[0], "{largest:?}");
}

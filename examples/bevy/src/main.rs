//! Two players roll balls into a stack of crates, in Bevy under `bevy_ggrs`: `cargo run`.
//!
//! The frame is one rollback resource, and entities only mirror it. The session is GGRS's sync test,
//! which rolls back on every tick. For a real match, start a peer-to-peer one and add a renderer.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers};
use lockframe::prelude::*;

/// An input is a stick's X and Z.
type Config = GgrsConfig<[i8; 2]>;

const TICKS: u64 = 180;

#[derive(Resource, Clone, Deref, DerefMut)]
struct Physics(Frame);

/// It remembers nothing, so it need not roll back.
#[derive(Resource, Default)]
struct Buffers(Stepper);

#[derive(Component)]
#[require(Transform)]
struct Mirrors(BodyId);

#[derive(Component)]
struct Player(usize);

fn build_level(mut commands: Commands) -> Result {
    let mut assets = AssetDb::builder();
    let ball = assets.collider("ball", Shape::sphere(fx!(0.5)))?;
    let cube = assets.collider("crate", Shape::cuboid(fx3!(0.5, 0.5, 0.5)))?;
    let mut frame = Frame::new(assets.build(), Settings::default());
    frame.spawn(Body::fixed(Surface::Plane { normal: FxVec3::Y }))?;
    for level in 0..4 {
        let place = FxVec3::Y * (fx!(0.25) + fx!(0.5) * level);
        commands.spawn(Mirrors(frame.spawn(Body::dynamic(cube).position(place))?));
    }
    for (player, place) in [fx3!(-3, 0.5, 0), fx3!(0, 0.5, -4)].into_iter().enumerate() {
        commands
            .spawn((Player(player), Mirrors(frame.spawn(Body::dynamic(ball).position(place))?)));
    }
    commands.insert_resource(Physics(frame));
    Ok(())
}

/// Stands in for two gamepads, each held towards the crates.
fn read_sticks(mut commands: Commands, players: Res<LocalPlayers>) {
    let sticks = players.0.iter().map(|&player| (player, [[100, 0], [0, 100]][player]));
    commands.insert_resource(LocalInputs::<Config>(sticks.collect()));
}

fn simulate(
    mut physics: ResMut<Physics>,
    mut buffers: ResMut<Buffers>,
    inputs: Res<PlayerInputs<Config>>,
    players: Query<(&Player, &Mirrors)>,
) -> Result {
    for (Player(player), Mirrors(ball)) in &players {
        let ([x, z], _) = inputs[*player];
        physics.body_mut(*ball)?.apply_force(FxVec3::from_ints(x.into(), 0, z.into()) * fx!(20));
    }
    buffers.0.advance(&mut physics);
    Ok(())
}

fn mirror(physics: Res<Physics>, mut entities: Query<(&Mirrors, &mut Transform)>) -> Result {
    for (Mirrors(id), mut transform) in &mut entities {
        let body = physics.body(*id)?;
        (transform.translation, transform.rotation) =
            (body.position().into(), body.rotation().into());
    }
    Ok(())
}

fn play() -> App {
    let session = SessionBuilder::<Config>::new().with_check_distance(4).start_synctest_session();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(Session::SyncTest(session.expect("the check distance is in range")))
        .init_resource::<Buffers>()
        .rollback_resource_with_clone::<Physics>()
        .checksum_resource(|physics: &Physics| physics.checksum().to_bits())
        .add_observer(|desync: On<SyncTestMismatch>| panic!("{:?}", desync.event()))
        .add_systems(Startup, build_level)
        .add_systems(ReadInputs, read_sticks)
        .add_systems(GgrsSchedule, simulate)
        .add_systems(Update, mirror);
    while app.world().get_resource::<Physics>().is_none_or(|physics| physics.tick().0 < TICKS) {
        app.update();
    }
    app
}

fn main() {
    let mut app = play();
    let physics = app.world().resource::<Physics>();
    println!("tick {}, checksum {}", physics.tick(), physics.checksum());
    for (Mirrors(id), transform) in
        app.world_mut().query::<(&Mirrors, &Transform)>().iter(app.world())
    {
        println!("{id} is at {}", transform.translation);
    }
}

#[test]
fn the_match_replays_to_the_same_checksum_and_the_crates_fall() {
    let [mut first, second] = [play(), play()];
    let checksum = |app: &App| app.world().resource::<Physics>().checksum();
    assert_eq!(checksum(&first), checksum(&second));
    let mut transforms = first.world_mut().query::<&Transform>();
    assert!(
        transforms
            .iter(first.world())
            .all(|transform| (0.2..1.5).contains(&transform.translation.y))
    );
}

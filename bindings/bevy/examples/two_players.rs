//! Two players shove crates about, over UDP. Run one program for each, and walk with WASD:
//!
//! ```sh
//! cargo run --release --features example --example two_players -- 0 127.0.0.1:7001
//! cargo run --release --features example --example two_players -- 1 127.0.0.1:7000
//! ```

use bevy::prelude::*;
use bevy_ggrs::ggrs::{DesyncDetection, UdpNonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers};
use bevy_lockframe::prelude::*;

/// The way to walk along X and Z, and whether to jump.
type Config = GgrsConfig<(i8, i8, bool)>;

#[derive(Component, Clone, Copy)]
struct Player(usize);

fn main() -> Result<AppExit> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [me, other] = &arguments[..] else {
        return Err("give your seat, 0 or 1, and the other's address".into());
    };
    let me = usize::from(me.parse::<u8>()? == 1);
    let session = SessionBuilder::<Config>::new()
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .add_player(PlayerType::Local, me)?
        .add_player(PlayerType::Remote(other.parse()?), 1 - me)?
        .start_p2p_session(UdpNonBlockingSocket::bind_to_port(7000 + me as u16)?)?;
    let exit = App::new()
        .add_plugins((DefaultPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins((LockframePlugin::new(GgrsSchedule), LockframeGgrsPlugin::<Config>::default()))
        .insert_resource(Session::P2P(session))
        .rollback_component_with_copy::<Player>()
        .add_systems(Startup, set_up)
        .add_systems(ReadInputs, read_keys)
        .add_systems(GgrsSchedule, walk.before(PhysicsSystems))
        .add_systems(Update, report_desyncs)
        .run();
    Ok(exit)
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut look = |mesh: Mesh, hue: f32| {
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(Color::hsl(hue, 0.5, 0.5))))
    };
    let floor = look(Cuboid::new(16.0, 1.0, 12.0).into(), 140.0);
    commands.spawn((floor, Collider::cuboid(fx3!(16, 1, 12)), Position(fx3!(0, -0.5, 0))));

    let crate_look = look(Cuboid::from_length(0.8).into(), 35.0);
    let crate_body = (RigidBody::Dynamic, Collider::cuboid(fx3!(0.8, 0.8, 0.8)), Mass(fx!(5)));
    for (row, column) in (0..5).flat_map(|row| (0..5 - row).map(move |column| (row, column))) {
        let place = FxVec3::from_ints(2 * column + row - 4, 2 * row + 1, 0) * fx!(0.41);
        commands.spawn((crate_look.clone(), crate_body.clone(), Position(place)));
    }
    for (seat, place, hue) in [(0, fx3!(-1, 1, 3), 210.0), (1, fx3!(3, 1, -2), 350.0)] {
        let character = CharacterController::new(MoverSettings::physical());
        commands.spawn((
            look(Capsule3d::new(0.3, 1.2).into(), hue),
            (Player(seat), Name::new(format!("player {seat}"))),
            character,
            Position(place),
        ));
    }

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y, Vec3::Y);
    commands.spawn((
        Camera3d::default(),
        bevy::core_pipeline::tonemapping::Tonemapping::None,
        from(3.0, 6.0, 11.0),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        from(-4.0, 9.0, 5.0),
    ));
}

fn read_keys(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, players: Res<LocalPlayers>) {
    let axis = |less, more| i8::from(keys.pressed(more)) - i8::from(keys.pressed(less));
    let input = (
        axis(KeyCode::KeyA, KeyCode::KeyD),
        axis(KeyCode::KeyW, KeyCode::KeyS),
        keys.pressed(KeyCode::Space),
    );
    commands.insert_resource(LocalInputs::<Config>(
        players.0.iter().map(|&seat| (seat, input)).collect(),
    ));
}

fn walk(
    inputs: Res<PlayerInputs<Config>>,
    mut players: Query<(&Player, &mut CharacterController)>,
) {
    for (Player(seat), mut controller) in &mut players {
        let ((x, z, jumps), _) = inputs[*seat];
        controller.walk = FxVec3::from_ints(x.into(), 0, z.into()).normalize_or_zero() * fx!(4);
        if jumps && controller.character.grounded {
            controller.character.vertical_speed = fx!(5);
        }
    }
}

fn report_desyncs(
    mut session: ResMut<Session<Config>>,
    history: Res<PhysicsHistory<Config>>,
    names: Query<(&BodyHandle, &Name)>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let Session::P2P(session) = &mut *session else { return Ok(()) };
    let path = format!("desync-{}.replay", session.local_player_handles()[0]);
    if session.events().any(|event| matches!(event, GgrsEvent::DesyncDetected { .. })) {
        std::fs::write(&path, history.desync_report(&names)?)?;
        error!("a desync: give {path} and the other's report to `lockframe diff`");
        exit.write(AppExit::error());
    }
    Ok(())
}

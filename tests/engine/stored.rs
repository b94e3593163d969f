//! Files as each release stored them, which must open whole for ever. Never change those in
//! `tests/stored`: each new release adds a folder, by the ignored test below.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use lockframe::SIMULATION_VERSION;
use lockframe::codec::Ending;
use lockframe::kit::blocks::Blueprint;
use lockframe::kit::vehicle::{Controls, Vehicle, Wheel};
use lockframe::kit::{Character, CharacterMover, MoverSettings, PoseHistory};
use lockframe::rollback::{Recorder, RecorderOptions, Replay, TimelineOptions, Verdict};
use lockframe::scene::{Scene, SceneGame};
use lockframe::snapshot::{AssetSource, Snapshot};
use serde::{Deserialize, Serialize};

use crate::director::{ASSETS, Director};
use crate::forgery::reseal;
use crate::support::*;

const SCENES: [&str; 3] = ["bowl", "crane", "workshop"];

/// The library's types that a game keeps in its own state.
#[derive(Clone, Serialize, Deserialize)]
struct Stored {
    character: Character,
    rng: FxRng,
    tick: Tick,
    pose: FxPose,
    ids: (BodyId, ColliderId, MaterialId),
}

impl Game for Stored {
    const NAME: &str = "stored";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, _: &mut Turn<'_, Self>) {}
}

/// Those that came with levels.
#[derive(Clone, Serialize, Deserialize)]
struct StoredKit {
    vehicle: Vehicle,
    mover: CharacterMover,
    history: PoseHistory,
}

impl Game for StoredKit {
    const NAME: &str = "stored kit";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, _: &mut Turn<'_, Self>) {}
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn releases() -> Vec<PathBuf> {
    fs::read_dir(root().join("tests/stored")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// What a frame holds, but for what a new simulation version may drop.
fn describe(text: &mut String, frame: &Frame) -> std::fmt::Result {
    let (settings, cells) = (frame.settings(), frame.map().map(|map| map.cell_counts()));
    writeln!(
        text,
        "tick {} at {} Hz, gravity {}, cells {cells:?}",
        frame.tick(),
        settings.tick_rate(),
        settings.gravity()
    )?;
    for body in frame.bodies() {
        let (volume, parent) =
            (body.baked_shape().map(BakedShape::volume), body.parent().map(BodyId::to_bits));
        write!(text, "{} {} {} {} ", body.kind(), body.tag().0, body.position(), body.rotation())?;
        writeln!(
            text,
            "{} {:?} {volume:?} {} {parent:?}",
            body.velocity(),
            body.mass(),
            body.scale()
        )?;
    }
    for joint in frame.joints() {
        let (bodies, anchors) =
            (joint.bodies().map(BodyId::to_bits), joint.local_frames().map(|frame| frame.position));
        writeln!(
            text,
            "{} {bodies:?} {} {} {:?}",
            joint.kind(),
            anchors[0],
            anchors[1],
            joint.break_force()
        )?;
    }
    Ok(())
}

/// Opens every file of a release.
fn contents(folder: &Path) -> Result<String, Box<dyn std::error::Error>> {
    let (mut text, read) = (String::new(), |name: &str| fs::read(folder.join(name)));
    let assets = AssetDb::from_bytes(&read("generated.assets")?)?;
    for (name, id) in assets.colliders() {
        writeln!(text, "collider {name} {}", assets.baked_shape(id)?.volume())?;
    }
    assets.materials().try_for_each(|(name, _)| writeln!(text, "material {name}"))?;

    let snapshot = Snapshot::from_bytes(&read("generated.snapshot")?, &assets)?;
    writeln!(text, "\nsnapshot of {}", snapshot.game().ok_or("no game")?)?;
    describe(&mut text, snapshot.frame())?;

    let Stored { character, rng, tick, pose, ids } =
        Snapshot::from_bytes(&read("game.snapshot")?, &assets)
            .and_then(|snapshot| GameState::<Stored>::from_snapshot(&snapshot))?
            .game;
    let ground = character.ground.ok_or("no ground")?;
    writeln!(
        text,
        "\ncharacter {} {} {}",
        character.position, character.vertical_speed, character.grounded
    )?;
    writeln!(text, "on {} at {} {}", ground.body.to_bits(), ground.point, ground.normal)?;
    let ids = [ids.0.to_bits(), ids.1.to_bits(), ids.2.to_bits()];
    writeln!(text, "{} {tick} {} {} {ids:?}", { rng }.next_u64(), pose.position, pose.rotation)?;

    let report = read("desync.replay")?;
    let report = Replay::open(&report)?;
    writeln!(text, "\nreport of {}", report.desync_note().ok_or("no note")?.desync)?;

    let mut frame = Frame::new(assets, Settings::default());
    Blueprint::from_bytes(&read("generated.blueprint")?)?.paste(&mut frame, FxPose::IDENTITY)?;
    writeln!(text, "\nblueprint")?;
    describe(&mut text, &frame)?;

    for name in SCENES {
        let (scene, bytes) =
            (Scene::load(folder.join(format!("{name}.toml")))?, read(&format!("{name}.replay"))?);
        writeln!(text, "\nscene {name}")?;
        describe(&mut text, &scene.start().frame)?;

        let replay = Replay::open(&bytes)?;
        let start = replay.start(AssetSource::Embedded)?;
        assert_eq!((replay.ending(), start.names()), (Ending::Complete, scene.names()));
        for tick in (0..replay.last_tick().0).map(Tick) {
            assert_eq!(replay.inputs(tick)?, scene.inputs(tick));
        }
        writeln!(text, "\nreplay {name}")?;
        describe(&mut text, replay.key_frame(replay.last_tick(), start.frame().assets())?.frame())?;
    }
    if !folder.ends_with("0.1.0") {
        describe_level(&mut text, folder)?;
    }
    Ok(text)
}

/// A scene with a height map and a glTF file, the same baked, and a match on it.
fn describe_level(text: &mut String, folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    writeln!(text, "\nscene hills")?;
    describe(text, &Scene::load(folder.join("hills.toml"))?.start().frame)?;

    let level = Snapshot::from_level_bytes(&fs::read(folder.join("hills.assets"))?)?;
    writeln!(text, "\nlevel of {:?}", Vec::from_iter(level.names().values()))?;
    describe(text, level.frame())?;

    let bytes = fs::read(folder.join("hills.snapshot"))?;
    let GameState { frame, game } =
        GameState::<StoredKit>::from_bytes(&bytes, level.frame().assets())?;
    writeln!(text, "\nkit {:?} {:?}", game.mover.settings().mass, game.history.ticks())?;
    for (wheel, state) in game.vehicle.wheels.iter().zip(game.vehicle.states()) {
        writeln!(
            text,
            "wheel {} {} {} {}",
            wheel.mount, wheel.drive_torque, state.spin, state.compression
        )?;
    }
    Ok(describe(text, &frame)?)
}

#[test]
fn the_files_of_every_release_open_whole() {
    assert!(!releases().is_empty());
    for folder in releases() {
        let expected = fs::read_to_string(folder.join("contents.txt")).unwrap();
        assert_eq!(contents(&folder).unwrap(), expected, "{}", folder.display());
    }
}

#[test]
fn stored_replays_match_or_name_their_simulation_version() {
    for (folder, name) in releases().iter().flat_map(|folder| SCENES.map(|name| (folder, name))) {
        let bytes = fs::read(folder.join(format!("{name}.replay"))).unwrap();
        let replay = Replay::open(&bytes).unwrap();
        let expected = match replay.simulation_version() {
            SIMULATION_VERSION => Verdict::Match,
            older => Verdict::SimulationChanged(older),
        };
        assert_eq!(replay.verify::<SceneGame>(AssetSource::Embedded), Ok(expected), "{name}");
    }
}

#[test]
fn edits_that_await_the_next_step_open_whole() {
    for folder in releases() {
        let bytes = fs::read(folder.join("edited.snapshot")).unwrap();
        let snapshot = Snapshot::from_bytes(&bytes, AssetSource::Embedded).unwrap();
        let frame = snapshot.frame();
        let id = |tag: u64| frame.bodies().find(|body| body.tag().0 == tag).unwrap().id();
        assert_eq!(frame.body_count(), 7);
        assert_eq!(frame.ignored_by(id(1)), Ok(vec![(id(2), Ignore::Always)]));
        assert_eq!(frame.ignored_by(id(4)), Ok(vec![(id(3), Ignore::UntilSeparated)]));

        let disabled = frame.body(id(5)).unwrap();
        assert!(!disabled.is_enabled());
        assert_eq!(disabled.velocity(), fx3!(1, 2, 3));
        assert_eq!(disabled.angular_velocity(), fx3!(4, 5, 6));

        // 120 N on 2 kg, and 24 N·m on 0.2 kg·m², for a sixtieth of a second.
        let next = step(frame);
        let pushed = next.body(id(6)).unwrap();
        assert!(pushed.velocity().distance(fx3!(1, 0, 0)) < fx!(0.001));
        assert!(pushed.angular_velocity().distance(fx3!(0, 2, 0)) < fx!(0.001));

        let [PhysicsEvent::SensorExited(exit)] = next.events()[..] else {
            panic!("{:?}", next.events());
        };
        assert_eq!((exit.sensor, exit.tags), (id(7), [UserTag(7), UserTag(8)]));
    }
}

#[test]
fn a_removed_body_leaves_its_sensor_under_another_simulation_version_too() {
    let frame = edited_frame().unwrap();
    let mut bytes = frame.to_bytes();
    bytes[12] = 0;
    reseal(&mut bytes);
    let events = step(&Frame::from_bytes(&bytes, frame.assets()).unwrap()).events();
    assert_eq!((events.len(), &events[..]), (1, &step(&frame).events()[..]));
}

/// The format versions of the assets, a snapshot and a blueprint of one body, each of which must open.
fn format_versions(setup: Setup) -> [u32; 3] {
    let frame = setup.start().frame;
    let blueprint = Blueprint::of(&frame, frame.bodies().map(|body| body.id())).unwrap();
    let files = [frame.assets().to_bytes(), frame.to_bytes(), blueprint.to_bytes()];
    let assets = AssetDb::from_bytes(&files[0]).unwrap();
    assert_eq!(Frame::from_bytes(&files[1], &assets).unwrap().checksum(), frame.checksum());
    assert_eq!(Blueprint::from_bytes(&files[2]).unwrap().to_bytes(), files[2]);
    files.map(|file| u32::from_le_bytes(file[8..12].try_into().unwrap()))
}

#[test]
fn only_a_file_with_a_cone_or_a_tapered_capsule_in_it_has_their_version() {
    let nest = |shape| Shape::compound([Child::new(1, cube(1.0)), Child::new(2, shape)]);
    for (bare, version) in [
        (cylinder(0.3, 1.0), 1),
        (Shape::capsule(fx!(0.3), fx!(1)), 1),
        (Shape::cone(fx!(0.3), fx!(1)), 2),
        (Shape::tapered_capsule(fx!(0.3), fx!(0.1), fx!(1)), 2),
    ] {
        for shape in [nest(nest(bare.clone())), bare] {
            let (mut as_asset, mut in_play) = (Setup::new(), Setup::new());
            as_asset.fixed(shape.clone(), |body| body);
            in_play.add(Body::dynamic(BakedShape::new(shape.clone()).unwrap()));
            assert_eq!(format_versions(as_asset), [version, 1, 1], "{shape:?}");
            assert_eq!(format_versions(in_play), [1, version, version], "{shape:?}");
        }
    }
}

#[test]
fn only_a_file_with_a_sensor_that_sees_sensors_has_their_version() {
    for (sees_sensors, version) in [(false, 1), (true, 2)] {
        let mut setup = Setup::new();
        setup.fixed(cube(1.0), |body| body.sensor().sees_sensors(sees_sensors));
        assert_eq!(format_versions(setup), [1, version, version]);
    }
}

#[test]
fn only_a_snapshot_with_a_sensor_under_a_dynamic_body_has_their_version() {
    for (kind, version) in [(BodyKind::Kinematic, 1), (BodyKind::Dynamic, 2)] {
        let (mut frame, shape) = (Setup::new().start().frame, BakedShape::new(cube(1.0)).unwrap());
        let parent = frame.spawn(Body::new(kind, shape.clone())).unwrap();
        frame.spawn(Body::fixed(shape).sensor().parent(parent)).unwrap();
        assert_eq!(frame.to_bytes()[8..12], u32::to_le_bytes(version));
    }
}

/// So a file that uses nothing new keeps its format version, and opens in the release that stored it.
#[test]
fn what_was_stored_is_written_again_with_the_same_bytes() {
    // The simulation version and the closing checksum may differ.
    let content = |file: &[u8]| (file[..12].to_vec(), file[16..file.len() - 8].to_vec());
    for folder in releases() {
        let read = |name: &str| fs::read(folder.join(name)).unwrap();
        let (stored_assets, blueprint) = (read("generated.assets"), read("generated.blueprint"));
        let assets = AssetDb::from_bytes(&stored_assets).unwrap();
        assert_eq!(content(&assets.to_bytes()), content(&stored_assets));
        let written = Blueprint::from_bytes(&blueprint).unwrap().to_bytes();
        assert_eq!(content(&written), content(&blueprint));

        let stored = read("generated.snapshot");
        let snapshot = Snapshot::from_bytes(&stored, &assets).unwrap();
        assert_eq!(snapshot.to_bytes()[..12], stored[..12]);
        if snapshot.simulation_version() == SIMULATION_VERSION {
            assert_eq!(snapshot.to_bytes(), stored);
        }

        let stored = read("edited.snapshot");
        let snapshot = Snapshot::from_bytes(&stored, AssetSource::Embedded).unwrap();
        if snapshot.simulation_version() == SIMULATION_VERSION {
            assert_eq!(snapshot.with_assets(true).to_bytes(), stored);
        }
    }
}

/// A frame between two steps, with edits that the other stored files lack.
fn edited_frame() -> Result<Frame, lockframe::Error> {
    let mut assets = AssetDb::builder();
    let ball = assets.collider("ball", Shape::sphere(fx!(0.5)))?;
    let mut frame = Frame::new(assets.build(), Settings::default().with_gravity(FxVec3::ZERO)?);
    let mut spawn = |tag: u64, x: i32, body: Body| {
        frame.spawn(body.tag(tag).position(FxVec3::X * Fx::from_num(x)))
    };
    let moving = || Body::dynamic(ball).velocity(fx3!(1, 2, 3)).angular_velocity(fx3!(4, 5, 6));
    let ghosts = [spawn(1, 0, Body::dynamic(ball))?, spawn(2, 10, Body::dynamic(ball))?];
    let parting = [spawn(3, 20, Body::dynamic(ball))?, spawn(4, 20, Body::dynamic(ball))?];
    spawn(5, 30, moving().enabled(false))?;
    let pushed = spawn(6, 40, Body::dynamic(ball).mass(fx!(2)))?;
    spawn(7, 50, Body::fixed(ball).sensor())?;
    let visitor = spawn(8, 50, Body::dynamic(ball))?;
    frame.set_ignored(ghosts[0], ghosts[1], Ignore::Always)?;
    frame.set_ignored(parting[0], parting[1], Ignore::UntilSeparated)?;

    let mut frame = step(&frame);
    frame.body_mut(pushed)?.apply_force(fx3!(120, 0, 0));
    frame.body_mut(pushed)?.apply_torque(fx3!(0, 24, 0));
    frame.remove(visitor)?;
    Ok(frame)
}

fn store_game(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let mut frame = Frame::new(ASSETS.clone(), Settings::default());
    let floor = frame.spawn(Body::fixed(Surface::Plane { normal: FxVec3::Y }))?;
    let mover = CharacterMover::new(MoverSettings::default())?;
    let mut character = mover.spawn(&mut frame, fx3!(1, 1, 2), UserTag(1))?;
    for _ in 0..60 {
        mover.advance(&mut frame, &mut character, FxVec3::X)?;
    }
    let (pose, ids) = (
        FxPose::new(fx3!(1, 2, 3), FxQuat::IDENTITY),
        (floor, ColliderId::from_name("cube"), MaterialId::from_name("rubber")),
    );
    let state =
        GameState::new(frame, Stored { character, rng: FxRng::new(5), tick: Tick(7), pose, ids });
    fs::write(folder.join("game.snapshot"), state.to_bytes()?)?;

    let mut timeline = Timeline::new(state, 1, TimelineOptions::default());
    for tick in (0..3).map(Tick) {
        timeline.add_input(PlayerId(0), tick, PlayerInput::new(()))?;
        timeline.advance()?;
    }
    let desync = timeline.compare(Tick(2), timeline.checksum(Tick(1))?)?.ok_or("no desync")?;
    Ok(fs::write(folder.join("desync.replay"), timeline.desync_report(desync)?)?)
}

fn store_level(folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    for name in ["hills.toml", "hills.png", "gate.gltf"] {
        fs::copy(root().join("examples/scenes").join(name), folder.join(name))?;
    }
    let scene = Scene::load(folder.join("hills.toml"))?;
    let mut frame = scene.start().frame;
    let level = Snapshot::new(frame.clone()).with_names(scene.names().clone());
    fs::write(folder.join("hills.assets"), level.to_level_bytes())?;

    let shell = Body::dynamic(BakedShape::new(Shape::cuboid(fx3!(1.8, 0.5, 4)))?).mass(fx!(1200));
    let body = frame.spawn(shell.position(fx3!(-8, 10, 8)))?;
    let mut vehicle = Vehicle::car(&frame.body(body)?, Wheel::new(fx3!(0.8, 0, 1.3), fx!(0.35)))?;
    let mut history = PoseHistory::new(4);
    for _ in 0..120 {
        vehicle.advance(&mut frame, Controls::new().throttle(fx!(0.2)))?;
        frame = step(&frame);
        history.record(&frame, [body]);
    }
    let mover = CharacterMover::new(MoverSettings::physical())?;
    let state = GameState::new(frame, StoredKit { vehicle, mover, history });
    Ok(fs::write(folder.join("hills.snapshot"), state.to_bytes()?)?)
}

#[test]
#[ignore = "writes the files of a new release"]
fn store_this_release() -> Result<(), Box<dyn std::error::Error>> {
    let folder = root().join("tests/stored").join(env!("CARGO_PKG_VERSION"));
    fs::create_dir(&folder)?;
    let (mut state, mut stepper) = (Director::game(128 + 64 + 32 + 16 + 3), Stepper::new());
    (0..380).for_each(|_| drop(state.advance(&mut stepper, &[])));
    fs::write(folder.join("generated.assets"), ASSETS.to_bytes())?;
    fs::write(folder.join("generated.snapshot"), state.to_bytes()?)?;
    fs::write(
        folder.join("generated.blueprint"),
        Blueprint::of(&state.frame, state.game.bodies)?.to_bytes(),
    )?;
    store_game(&folder)?;
    store_level(&folder)?;
    let edited = Snapshot::new(edited_frame()?).with_assets(true);
    fs::write(folder.join("edited.snapshot"), edited.to_bytes())?;
    for name in SCENES {
        let path = folder.join(format!("{name}.toml"));
        fs::copy(root().join(format!("examples/scenes/{name}.toml")), &path)?;
        let scene = Scene::load(path)?;
        let mut state = scene.start();
        let options =
            RecorderOptions::default().with_assets(true).with_names(scene.names().clone());
        let mut recorder = Recorder::new(&state, options)?;
        while state.tick() < Tick(300) {
            let inputs = scene.inputs(state.tick());
            state.advance(&mut stepper, &inputs);
            recorder.record(&inputs, &state)?;
        }
        fs::write(folder.join(format!("{name}.replay")), recorder.finish())?;
    }
    Ok(fs::write(folder.join("contents.txt"), contents(&folder)?)?)
}

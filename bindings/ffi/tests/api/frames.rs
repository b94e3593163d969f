//! A frame, against the library's own and against formulas.

use lockframe_ffi::lockframe::snapshot::Snapshot;
use lockframe_ffi::lockframe::{fx, fx3, prelude as lf};
use lockframe_ffi::*;

use crate::yard::{Yard, vector};

pub fn status<T>(result: Result<T>) -> Status {
    result.map_or_else(|error| error.status, |_| Status::Ok)
}

fn assert_near(found: Fx, expected: Fx, tolerance: Fx) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

fn run(frame: &mut Frame, ticks: u32) {
    (0..ticks).for_each(|_| frame.step());
}

/// A floor with its top at 0, and a ball to spawn.
fn floor() -> Result<(Frame, BodyId, BodyDef)> {
    let mut assets = Assets::new();
    let ground = assets.add_collider("ground", &Shape::cuboid(vector(200, 2, 200))?)?;
    let ball = assets.add_collider("ball", &Shape::sphere(fx!(0.5))?)?;
    let mut frame = Frame::new(&assets, Settings::default())?;
    let floor = frame
        .spawn(BodyDef { position: vector(0, -1, 0), ..BodyDef::new(BodyKind::Static, ground) })?;
    Ok((
        frame,
        floor,
        BodyDef { position: vector(0, 3, 0), ..BodyDef::new(BodyKind::Dynamic, ball) },
    ))
}

#[test]
fn the_defaults_give_the_bits_and_the_files_of_the_library() -> Result<()> {
    let mut assets = lf::AssetDb::builder();
    let ground = assets.collider("ground", lf::Shape::cuboid(fx3!(200, 2, 200)))?;
    let sphere = assets.collider("ball", lf::Shape::sphere(fx!(0.5)))?;
    let mut native = lf::Frame::new(assets.build(), lf::Settings::default());
    native.spawn(lf::Body::fixed(ground).position(fx3!(0, -1, 0)))?;
    native.spawn(lf::Body::dynamic(sphere).position(fx3!(0, 3, 0)))?;
    let (mut frame, _, ball) = floor()?;
    frame.spawn(ball)?;

    let (mut base, later) =
        (frame.clone(), (0..60).fold(native.clone(), |frame, _| lf::step(&frame)));
    run(&mut frame, 60);
    assert_eq!(frame.checksum()?, later.checksum().into());
    assert_eq!(frame.to_bytes(false)?, later.to_bytes());
    base.apply_delta(&later.to_delta(&native))?;
    assert_eq!(base.diff(&frame)?, "");
    Ok(())
}

#[test]
fn characters_vehicles_random_numbers_and_data_are_saved_hashed_and_diffed() -> Result<()> {
    let (yard, base) = Yard::build()?;
    let play = |frame: &mut Frame| -> Result<()> {
        for _ in 0..30 {
            frame.drive(yard.car, Controls { throttle: Fx::ONE, ..Default::default() })?;
            frame.step();
            frame.move_character(yard.walker, vector(-1, 0, 0))?;
            let roll = frame.random_below(256) as u8;
            frame.set_data(&[roll])?;
        }
        Ok(())
    };
    let mut frame = base.clone();
    play(&mut frame)?;
    let mut patched = base.clone();
    patched.apply_delta(&frame.to_delta(&base)?)?;
    assert_eq!(status(patched.apply_delta(&frame.to_delta(&base)?)), Status::InvalidData);
    let mut loaded = Frame::from_bytes(&frame.to_bytes(true)?, None)?;
    for copy in [&mut frame, &mut patched, &mut loaded] {
        play(copy)?;
    }
    assert_eq!([patched.checksum()?, loaded.checksum()?], [frame.checksum()?; 2]);
    assert_near(frame.character(yard.walker)?.position.x, fx!(-3), fx!(0.01));
    assert!(frame.body(yard.car)?.velocity.z < fx!(-3));
    assert!(frame.wheels(yard.car)?.iter().all(|wheel| wheel.ground != BodyId(0)));

    loaded.jump_character(yard.walker, fx!(5))?;
    assert_ne!(loaded.checksum()?, frame.checksum()?);
    assert!(loaded.diff(&frame)?.contains("vertical_speed"));
    loaded.remove(yard.walker)?;
    assert_eq!(status(loaded.character(yard.walker)), Status::NotFound);
    Ok(())
}

#[test]
fn a_delta_of_the_physics_alone_needs_the_data_of_its_base_too() -> Result<()> {
    for base in [floor()?.0, Yard::build()?.1] {
        let (mut next, mut other) = (base.clone(), base.clone());
        next.step();
        other.set_data(&[7])?;
        assert_eq!(status(other.apply_delta(&next.to_delta(&base)?)), Status::InvalidData);
    }
    Ok(())
}

#[test]
fn a_character_is_teleported_with_its_body_and_keeps_its_shape() -> Result<()> {
    let (yard, mut frame) = Yard::build()?;
    assert_eq!(status(frame.set_collider(yard.walker, yard.sphere)), Status::InvalidArgument);
    frame.set_position(yard.walker, vector(30, 1, 0))?;
    frame.step();
    frame.move_character(yard.walker, vector(0, 0, 0))?;
    assert_eq!(frame.body(yard.walker)?.position.x, fx!(30));
    Ok(())
}

#[test]
fn edits_of_a_body_show_in_its_motion() -> Result<()> {
    let (mut frame, _, def) = floor()?;
    let ball = frame.spawn(BodyDef { velocity: vector(4, 0, 4), ..def })?;
    let before = frame.checksum()?;
    assert_eq!(status(frame.set_damping(ball, fx!(1), fx!(-1))), Status::InvalidArgument);
    assert_eq!(frame.checksum()?, before);
    frame.set_damping(ball, fx!(1), Fx::ZERO)?;
    frame.set_gravity_factor(ball, Fx::ZERO)?;
    frame.set_locks(ball, 0b100)?;
    frame.set_tag(ball, UserTag(5))?;
    run(&mut frame, 60);
    let BodyState { position, velocity, .. } = frame.body(ball)?;
    assert_eq!((position.y, position.z, frame.tags()[1]), (fx!(3), Fx::ZERO, UserTag(5)));
    assert_near(velocity.x, fx!(4) / Fx::E, fx!(0.02));
    Ok(())
}

#[test]
fn a_repeated_step_has_the_bits_of_a_whole_one() -> Result<()> {
    let (mut frame, _, ball) = floor()?;
    let spawn = |x| frame.spawn(BodyDef { position: vector(3 * x, 3, 0), ..ball });
    let balls = (0..10).map(spawn).collect::<Result<Vec<_>>>()?;
    let mut saved = frame.clone();
    frame.set_rollback_window(8);
    run(&mut frame, 8);
    saved.apply_impulse(balls[4], vector(0, 0, 500))?;
    frame.copy_from(&saved)?;
    run(&mut frame, 8);
    run(&mut saved, 8);
    assert_eq!(frame.stepped_bodies()?, [balls[4]]);
    assert_eq!(frame.checksum()?, saved.checksum()?);
    Ok(())
}

#[test]
fn a_level_keeps_its_names_and_takes_more_assets() -> Result<()> {
    let (frame, floor, _) = floor()?;
    let names = [(floor.into(), "Floor".into())].into();
    let level = Snapshot::new(frame.as_ref().clone()).with_names(names).to_level_bytes();
    let mut assets = Assets::from_bytes(&level)?;
    let child = |x| {
        Ok(ChildDef {
            collider: assets.collider("ball")?,
            pose: FxPose { position: vector(x, 0, 0), ..Default::default() },
            ..Default::default()
        })
    };
    let children = [-1, 1].map(child).into_iter().collect::<Result<Vec<_>>>()?;
    let dumbbell = assets.add_compound("dumbbell", &children)?;
    assert_eq!(status(assets.add_compound("ball", &children)), Status::InvalidArgument);

    let def = BodyDef::new(BodyKind::Dynamic, dumbbell);
    assert_eq!(status(Frame::from_level(&level, None)?.spawn(def)), Status::NotFound);
    let mut frame = Frame::from_level(&level, Some(&assets))?;
    let body = frame.spawn(def)?;
    assert_near(frame.body(body)?.mass, Fx::PI * 1000 / 3, fx!(0.1));
    assert_eq!(frame.find_body("Floor")?, floor);
    assert_eq!(status(Frame::from_level(&level[..level.len() - 1], None)), Status::InvalidData);
    Ok(())
}

#[test]
fn queries_events_and_contacts_tell_where_things_are() -> Result<()> {
    let (mut frame, floor, def) = floor()?;
    let ball = frame.spawn(BodyDef { tag: UserTag(7), mass: fx!(2), layers: Layers(2), ..def })?;
    let sensor =
        BodyDef { kind: BodyKind::Static, is_sensor: true, position: vector(0, 1, 0), ..def };
    let sensor = frame.spawn(sensor)?;
    let (above, down, all) = (vector(0, 10, 0), vector(0, -1, 0), QueryFilter::default());
    let first = |filter| {
        Ok::<_, Error>(
            frame.cast_ray(above, down, fx!(20), filter)?.map(|hit| (hit.body, hit.distance)),
        )
    };
    assert_eq!(first(all)?, Some((ball, fx!(6.5))));
    assert_eq!(first(QueryFilter { mask: Layers(1), ..all })?, Some((floor, fx!(10))));
    assert_eq!(
        first(QueryFilter { excluded: ball, includes_sensors: true, ..all })?,
        Some((sensor, fx!(8.5)))
    );
    assert_eq!(frame.cast_ray_all(above, down, fx!(20), all)?.len(), 2);
    assert_eq!(frame.closest_points(above, fx!(7), all)?[0].tag, UserTag(7));
    let (probe, pose) = (Shape::sphere(fx!(1))?, FxPose { position: above, ..Default::default() });
    assert_eq!(
        frame.cast_shape(&probe, pose, down, fx!(20), all)?.map(|hit| hit.distance),
        Some(fx!(5.5))
    );
    assert_eq!(frame.overlap(&probe, FxPose::default(), all)?[0].depth, fx!(1));

    let mut events = Vec::new();
    for _ in 0..60 {
        frame.step();
        events
            .extend(frame.events().iter().map(|event| (event.kind, event.first, event.second_tag)));
    }
    assert_eq!(
        events,
        [
            (EventKind::SensorEntered, sensor, UserTag(7)),
            (EventKind::ContactBegan, floor, UserTag(7))
        ]
    );
    assert_near(frame.contacts(ball)?[0].force, fx!(19.62), fx!(0.1));
    Ok(())
}

#[test]
fn joints_drive_hold_and_break() -> Result<()> {
    let (mut frame, floor, def) = floor()?;
    let ball = frame.spawn(BodyDef { mass: fx!(10), ..def })?;
    let slider =
        JointDef { axis: vector(0, 1, 0), ..JointDef::new(JointKind::Slider, def.position) };
    let joint = frame.join(floor, ball, slider)?;
    let settle = |frame: &mut Frame| {
        run(frame, 180);
        frame.joint(joint, JointAxis::Main)
    };
    frame.set_joint_servo(joint, JointAxis::Main, fx!(2), fx!(3), fx!(1000))?;
    assert_near(settle(&mut frame)?.position, fx!(2), fx!(0.005));
    frame.clear_joint_axis(joint, JointAxis::Main)?;
    frame.set_joint_spring(joint, JointAxis::Main, fx!(1), fx!(1), fx!(1))?;
    assert_near(settle(&mut frame)?.position, fx!(1) - fx!(9.81) / (Fx::TAU * Fx::TAU), fx!(0.005));
    frame.set_joint_limits(joint, JointAxis::Main, fx!(0.9), fx!(3))?;
    assert_near(settle(&mut frame)?.position, fx!(0.9), fx!(0.005));
    frame.remove_joint(joint)?;

    let weld = frame.join(floor, ball, JointDef { break_force: fx!(50), ..Default::default() })?;
    frame.step();
    assert!(
        frame
            .events()
            .iter()
            .any(|event| event.kind == EventKind::JointBroke && event.joint == weld)
    );
    assert!(!frame.contains_joint(weld) && frame.joints().is_empty());
    Ok(())
}

#[test]
fn poses_lie_between_two_frames_and_are_taken_from_the_origin() -> Result<()> {
    let (mut frame, _, def) = floor()?;
    frame.spawn(BodyDef {
        position: vector(1_000_000, 3, 0),
        velocity: vector(60, 0, 0),
        gravity_factor: Fx::ZERO,
        ..def
    })?;
    let previous = frame.clone();
    frame.step();
    let poses =
        frame.poses(View { fraction: 0.25, origin: vector(1_000_000, 0, 0) }, Some(&previous))?;
    assert_eq!(poses[7..], [0.25, 3.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    assert_eq!(status(frame.poses(View::new(f32::NAN), None)), Status::InvalidArgument);
    Ok(())
}

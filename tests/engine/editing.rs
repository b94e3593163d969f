//! Handles, refused edits and clamping.

use lockframe::frame::FrameError;

use crate::support::*;

#[test]
fn handles_are_ordered_by_creation_and_go_stale() {
    let mut setup = Setup::new();
    let shape = setup.collider(ball(0.5));
    let mut frame = setup.start().frame;
    let [first, second] = [1, 2].map(|tag| frame.spawn(Body::dynamic(shape).tag(tag)).unwrap());
    frame.remove(first).unwrap();
    let third = frame.spawn(Body::dynamic(shape).tag(3)).unwrap();

    assert!(first < second && second < third && BodyId::from_bits(third.to_bits()) == third);
    assert_eq!(frame.bodies().map(|body| body.tag().0).collect::<Vec<_>>(), [2, 3]);
    assert_eq!(frame.remove(first), Err(FrameError::StaleBody(first)));
    assert!(frame.body(first).is_err() && frame.body_mut(BodyId::from_bits(u64::MAX)).is_err());
}

#[test]
fn a_refused_edit_names_its_cause_and_changes_nothing() {
    let mut setup = Setup::new().ground();
    let [small, huge, speck, mesh] =
        [ball(0.5), cube(150.0), ball(0.005), grid(1, 1.0, |_, _| 0.0)]
            .map(|shape| setup.collider(shape));
    let vast = setup.collider(cube(201.0));
    setup.add(Body::dynamic(small).position(fx3!(0, 0.5, 0)));
    let mut sim = setup.start();
    sim.run(1.0);
    let (before, [ground, sleeper]) = (sim.frame.to_bytes(), [sim.ids[0], sim.ids[1]]);
    let (frame, dynamic, unknown) =
        (&mut sim.frame, || Body::dynamic(small), MaterialId::from_name("?"));

    let spawns = [
        (dynamic().mass(fx!(0)), "the mass (kg) is 0"),
        (dynamic().density(fx!(-3)), "the density (kg/m³) is -3"),
        (Body::dynamic(huge), "the mass (kg) is 3375000000"),
        (Body::dynamic(speck), "a moving collider's size"),
        (Body::kinematic(vast), "a moving collider's size (m) is 201"),
        (Body::dynamic(mesh), "cannot have a mesh"),
        (dynamic().position(fx3!(0, -2.1e9, 0)), "a position's coordinate"),
        (dynamic().rotation_degrees(FxVec3::ZERO, fx!(1)), "the rotation has no direction"),
        (dynamic().linear_damping(fx!(-1)), "the damping (1/s) is -1"),
        (dynamic().material(unknown), "has no material"),
        (Body::dynamic(ColliderId::from_name("?")), "has no collider"),
        (Body::fixed(small).velocity(FxVec3::X), "a static body has no velocity"),
    ];
    let mut refusals: Vec<_> =
        spawns.into_iter().map(|(body, cause)| (frame.spawn(body).map(drop), cause)).collect();
    refusals.push((frame.body_mut(ground).unwrap().set_mass(fx!(0)), "the mass (kg) is 0"));
    refusals.push((
        frame.set_settings(Settings::default().with_default_material(unknown)),
        "has no material",
    ));
    let mut body = frame.body_mut(sleeper).unwrap();
    refusals.push((body.set_collider(huge), "the mass (kg)"));
    refusals.push((body.set_material(unknown), "has no material"));
    refusals.push((
        body.set_pose(FxPose::new(FxVec3::Y, FxQuat::from_xyzw(fx!(0), fx!(0), fx!(0), fx!(0)))),
        "no direction",
    ));
    for (result, cause) in refusals {
        assert!(
            result.as_ref().is_err_and(|error| error.to_string().contains(cause)),
            "{result:?} for {cause}"
        );
    }
    assert_eq!(frame.to_bytes(), before);
    assert!(
        Settings::default().with_tick_rate(9).is_err()
            && Settings::default().with_tick_rate(241).is_err()
    );
}

#[test]
fn excess_is_clamped_in_its_own_direction_and_counted() {
    let mut setup = Setup::weightless();
    setup.dynamic(ball(0.5), |body| body.velocity(fx3!(3e12, 4e12, 0)));
    setup.dynamic(ball(0.5), |body| body.position(fx3!(1999999999, 0, 0)).mass(fx!(0.001)));
    let mut sim = setup.start();
    assert_eq!(
        (sim.velocity(0), sim.frame.diagnostics().clamped_inputs),
        (V(300.0, 400.0, 0.0), 1)
    );
    sim.edit(0).set_angular_velocity(fx3!(0, 1e6, 0));
    sim.edit(1).apply_impulse(fx3!(4e13, 0, -3e13));
    assert_eq!((sim.spin(0), sim.velocity(1)), (V(0.0, 1000.0, 0.0), V(400.0, 0.0, -300.0)));
    sim.edit(0).apply_force(fx3!(0, 1e13, 0));
    sim.run(1.0);
    let diagnostics = sim.frame.diagnostics();
    assert_eq!(
        [diagnostics.clamped_inputs, diagnostics.clamped_speeds, diagnostics.clamped_positions],
        [4, 1, 1]
    );
    assert_near!(sim.velocity(0).length(), 500.0, 1e-4);
    assert_eq!(sim.position(1), V(2e9, 0.0, -300.0));
}

#[test]
fn a_clamped_torque_can_be_saved_and_loaded() {
    let (mut setup, mut rng) = (Setup::weightless(), scene_rng(1));
    setup.dynamic(ball(0.5), |body| body.mass(fx!(0.001)));
    let mut sim = setup.start();
    for _ in 0..100 {
        sim.edit(0).apply_torque(rng.direction() * fx!(1e12));
        let loaded = Frame::from_bytes(&sim.frame.to_bytes(), sim.frame.assets()).unwrap();
        assert_eq!(loaded.checksum(), sim.frame.checksum());
    }
}

#[test]
fn switching_collider_or_material_rolls_back_and_mass_follows_a_density() {
    let mut setup = Setup::new().ground();
    let (large, ice) = (setup.collider(cube(2.0)), setup.material(friction(0.0)));
    let dense = setup.dynamic(cube(1.0), |body| body.density(fx!(10)).position(fx3!(0, 2, 0)));
    let weighed = setup.dynamic(cube(1.0), |body| body.mass(fx!(10)).position(fx3!(5, 2, 0)));
    let mut sim = setup.start();
    let saved = sim.frame.clone();
    for body in [dense, weighed] {
        sim.edit(body).set_collider(large).unwrap();
        sim.edit(body).set_material(ice).unwrap();
    }
    sim.run(1.0);
    assert_eq!([sim.body(dense).mass(), sim.body(weighed).mass()], [Some(fx!(80)), Some(fx!(10))]);
    assert_near!(sim.position(dense).1, 1.0, 0.001);
    sim.frame = saved;
    sim.run(1.0);
    assert_eq!((sim.body(dense).mass(), sim.body(dense).material()), (Some(fx!(10)), None));
    assert_near!(sim.position(dense).1, 0.5, 0.001);
}

#[test]
fn a_frame_crosses_threads() {
    let frame = crate::director::Director::game(1).frame;
    let [a, b] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| step(&frame))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(a.checksum(), b.checksum());
}

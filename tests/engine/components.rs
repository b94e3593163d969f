//! The optional components of a body, its kind, and whether it is enabled.

use crate::support::*;

#[test]
fn a_gravity_factor_scales_the_fall_and_a_negative_one_rises() {
    for factor in [-1.5, 0.0, 0.25, 3.0] {
        let mut setup = Setup::new();
        let body = setup.dynamic(ball(0.5), |b| b.gravity_factor(fx(factor)));
        let mut sim = setup.start();
        sim.run(1.0);
        assert_near!(sim.velocity(body).1, -G * factor, 1e-4);
    }
}

#[test]
fn caps_hold_the_speed_and_the_way_covered() {
    let mut setup = Setup::new();
    let body = setup.dynamic(cube(1.0), |b| {
        b.speed_cap(fx!(3)).angular_speed_cap(fx!(2)).angular_velocity(fx3!(0, 30, 40))
    });
    let mut sim = setup.start();
    sim.run(1.0);
    let height = sim.position(body).1;
    sim.run(1.0);
    assert_near!(sim.velocity(body).1, -3.0, 1e-4);
    assert_near!(sim.position(body).1 - height, -3.0, 1e-4);
    assert_near!((sim.spin(body) - V(0.0, 1.2, 1.6)).length(), 0.0, 1e-4);
}

#[test]
fn absent_components_take_no_bytes() {
    let size = |finish: fn(Body) -> Body| {
        let mut setup = Setup::new();
        setup.dynamic(cube(1.0), finish);
        setup.start().frame.to_bytes().len()
    };
    let with_defaults = |b: Body| {
        b.gravity_factor(fx!(1))
            .scale(fx!(1))
            .locks(Locks::NONE)
            .world(0)
            .custom_tags(CustomTags::NONE)
    };
    assert_eq!(size(with_defaults), size(|b| b));
    assert!(size(|b| b.gravity_factor(fx!(2))) > size(|b| b));
}

#[test]
fn events_give_custom_tags_also_of_a_removed_body() {
    let mut setup = Setup::new().ground();
    let body =
        setup.dynamic(ball(0.5), |b| b.position(fx3!(0, 1, 0)).custom_tags(CustomTags(0b101)));
    let mut sim = setup.start();
    let [began, _] = sim.contacts(1.0);
    sim.frame.remove(sim.ids[body]).unwrap();
    let [_, ended] = sim.contacts(0.1);
    assert_eq!([began[0].custom_tags, ended[0].custom_tags], [[CustomTags(0), CustomTags(5)]; 2]);
}

#[test]
fn given_mass_properties_decide_the_answer_to_an_impulse() {
    let axes = FxQuat::from_axis_angle(FxVec3::Z, Fx::FRAC_PI_2);
    let mut setup = Setup::weightless();
    let give = |b: Body| {
        b.mass(fx!(10)).local_center_of_mass(fx3!(0.25, 0, 0)).gyration(fx3!(0.5, 0.3, 0.4), axes)
    };
    let bodies =
        [setup.dynamic(cube(1.0), give), setup.add(give(Body::dynamic(BodyCollider::None)))];
    let mut sim = setup.start();
    for body in bodies {
        sim.edit(body).apply_impulse_at(fx3!(0, 0, 5), fx3!(1.25, 0, 0));
        assert_near!(sim.velocity(body).2, 0.5, 1e-4);
        // The first principal axis lies along Y.
        assert_near!(sim.spin(body).1, -5.0 / (10.0 * 0.25), 1e-4);
    }
    sim.run(2.0);
    for body in bodies {
        assert_near!(
            (V::of(sim.body(body).center_of_mass()) - V(0.25, 0.0, 1.0)).length(),
            0.0,
            1e-4
        );
    }
}

#[test]
fn a_low_centre_of_mass_rights_a_ball() {
    let mut setup = Setup::new().ground();
    let toy = setup.dynamic(ball(0.5), |b| {
        b.position(fx3!(0, 0.5, 0))
            .rotation_degrees(FxVec3::Z, fx!(100))
            .local_center_of_mass(fx3!(0, -0.3, 0))
            .angular_damping(fx!(3))
    });
    let mut sim = setup.start();
    sim.watch(15.0, |sim| assert_near!(sim.position(toy).1, 0.5, 0.003));
    assert_near!(V(0.0, 1.0, 0.0).rotated(sim.body(toy).rotation()).1, 1.0, 1e-3);
}

#[test]
fn a_body_without_a_collider_moves_touches_nothing_and_needs_its_mass_given() {
    let mut setup = Setup::new().ground();
    let bare = Body::dynamic(BodyCollider::None).position(fx3!(0, 1, 0));
    let ghost = setup.add(bare.clone().mass(fx!(2)).gyration(FxVec3::ONE, FxQuat::IDENTITY));
    let marker = setup.add(Body::kinematic(BodyCollider::None).velocity(fx3!(1, 0, 0)));
    let mut sim = setup.start();
    assert_eq!(sim.contacts(1.0), [[], []]);
    assert_near!(sim.velocity(ghost).1, -G, 1e-4);
    assert_near!(sim.position(marker).0, 1.0, 1e-4);
    for body in [bare.clone(), bare.mass(fx!(2))] {
        assert_eq!(sim.refusal(|sim| sim.frame.spawn(body)), FrameError::NoMassProperties);
    }
}

#[test]
fn effective_mass_is_the_impulse_for_a_unit_of_point_velocity() {
    let (mut rng, mut clamped) = (scene_rng(1), 0);
    for round in 0..64 {
        let mut setup = Setup::weightless();
        let body = setup.dynamic(Shape::cuboid(fx3!(2, 0.5, 1)), |b| {
            b.rotation_degrees(rng.direction(), fx!(50)).locks(Locks::from(round))
        });
        let mut sim = setup.start();
        let (point, direction) = (rng.direction(), rng.direction());
        let mass = sim.body(body).effective_mass(point, direction * fx!(7));
        if Locks::from(round) == Locks::ALL {
            assert_eq!(mass, None);
            continue;
        }
        // Where the locks all but block the push, the impulse would be clamped.
        let Some(mass) = mass.filter(|mass| mass.to_num::<f64>() <= 1000.0 * sim.mass(body)) else {
            clamped += 1;
            continue;
        };
        sim.edit(body).apply_impulse_at(direction * mass, point);
        assert_near!(
            V::of(sim.body(body).velocity_at(point)).dot(V::of(direction)),
            1.0,
            1e-3,
            "locks {round}"
        );
    }
    assert!(clamped <= 3, "{clamped} of 64 pushes are all but blocked");
}

#[test]
fn locked_axes_stay_still_through_any_collision() {
    for bits in 0..64 {
        let (locks, mut rng) = (Locks::from(bits), scene_rng(bits.into()));
        let mut setup = Setup::weightless().made_of(friction(0.4).restitution(fx!(0.5)));
        let body = setup.dynamic(Shape::cuboid(fx3!(2, 1, 0.6)), |b| {
            b.rotation_degrees(rng.direction(), fx!(40)).locks(locks)
        });
        let from = rng.direction() * fx!(3);
        let shot = setup
            .dynamic(ball(0.4), |b| b.position(from).velocity(-from * fx!(3) + rng.direction()));
        let mut sim = setup.start();
        let before = sim.energy(shot);
        assert!(!sim.contacts(1.0)[0].is_empty());
        let shown =
            [sim.body(body).position().to_array(), sim.body(body).angular_velocity().to_array()]
                .concat();
        assert!(
            (0..6).all(|axis| bits >> axis & 1 == 0 || shown[axis] == 0),
            "{locks:?}: {shown:?}"
        );
        assert!(sim.energy(body) + sim.energy(shot) < before, "{locks:?}");
    }
}

#[test]
fn a_bead_locked_to_one_axis_keeps_the_energy_of_an_oblique_hit() {
    let mut setup = Setup::weightless().made_of(elastic());
    let bead = setup.dynamic(ball(0.5), |b| b.locks(!Locks::TRANSLATION_X));
    let shot = setup.dynamic(ball(0.5), |b| b.position(fx3!(-2, 2, 0)).velocity(fx3!(3, -3, 0)));
    let mut sim = setup.start();
    let before = sim.energy(shot);
    sim.run(1.0);
    // J = 2·v / (1 + cos²45°) per unit mass, of which the bead takes the part along X.
    assert_near!(sim.velocity(bead).0, 2.0 * 3.0 / 1.5, 0.01);
    assert_near!(sim.energy(bead) + sim.energy(shot), before, before * 0.002);
}

#[test]
fn a_body_locked_at_floor_height_slides_freely() {
    let mut setup = Setup::new().ground();
    let locks = Locks::TRANSLATION_Y | Locks::ROTATION_X | Locks::ROTATION_Z;
    let puck = setup
        .dynamic(cube(1.0), |b| b.position(fx3!(0, 0.499, 0)).velocity(fx3!(2, 0, 0)).locks(locks));
    let mut sim = setup.start();
    sim.run(1.0);
    assert_eq!(sim.body(puck).position(), fx3!(2, 0.499, 0));
}

#[test]
fn a_body_changes_kind_and_keeps_its_mass_for_later() {
    let mut setup = Setup::new().ground();
    let [low, high] =
        [0.5, 1.5].map(|y| setup.dynamic(cube(1.0), |b| b.position(at(0.0, y, 0.0)).mass(fx!(30))));
    let mut sim = setup.start();
    sim.run(2.0);
    sim.edit(low).set_kind(BodyKind::Kinematic).unwrap();
    sim.edit(low).set_velocity(fx3!(0, 0.5, 0));
    let [_, ended] = sim.contacts(2.0);
    assert_eq!(
        (ended.len(), ended[0].bodies, ended[0].normal),
        (1, [sim.ids[0], sim.ids[low]], FxVec3::Y)
    );
    assert_eq!(
        (sim.body(low).mass(), sim.body(low).effective_mass(FxVec3::ZERO, FxVec3::X)),
        (None, None)
    );
    assert_near!(sim.position(high).1, 2.5, 0.005);

    sim.edit(low).set_kind(BodyKind::Static).unwrap();
    sim.run(2.0);
    assert!(sim.body(high).is_asleep() && sim.body(low).velocity() == FxVec3::ZERO);
    sim.edit(low).set_kind(BodyKind::Dynamic).unwrap();
    sim.run(2.0);
    assert_eq!(sim.body(low).mass(), Some(fx!(30)));
    assert_near!(sim.position(high).1, 1.5, 0.005);
    assert!(matches!(
        sim.refusal(|sim| sim.edit(0).set_kind(BodyKind::Dynamic)),
        FrameError::OutOfRange(_)
    ));
}

#[test]
fn a_disabled_body_leaves_the_simulation_and_goes_on_where_it_was() {
    let mut setup = Setup::new();
    let shelf = setup.fixed(cube(1.0), |b| b);
    let load = setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 1, 0)));
    let bird = setup
        .dynamic(ball(0.5), |b| b.position(fx3!(9, 0, 0)).velocity(fx3!(1, 2, 0)).enabled(false));
    let mut sim = setup.start();
    sim.run(2.0);
    assert!(sim.body(load).is_asleep());
    sim.edit(shelf).set_enabled(false);
    sim.edit(bird).apply_impulse(fx3!(900, 0, 0));
    assert_eq!(sim.contacts(1.0)[1].len(), 1);
    assert_near!(sim.velocity(load).1, -G, 0.01);
    assert_eq!(
        (sim.body(bird).position(), sim.body(bird).velocity()),
        (fx3!(9, 0, 0), fx3!(1, 2, 0))
    );
    sim.edit(bird).set_enabled(true);
    sim.run(1.0);
    assert_near!((sim.velocity(bird) - V(1.0, 2.0 - G, 0.0)).length(), 0.0, 1e-4);
}

#[test]
fn a_kinematic_body_reaches_its_target_stops_and_carries_its_load() {
    let mut setup = Setup::new();
    let platform = setup.body(BodyKind::Kinematic, Shape::cuboid(fx3!(6, 1, 6)), |b| b);
    let load = setup.dynamic(cube(1.0), |b| b.position(fx3!(2, 1, 0)));
    let mut sim = setup.start();
    sim.run(2.0);
    let mut pose = FxPose::IDENTITY;
    for tick in 1..=240 {
        let way = 1.0 - (f64::from(tick) / 240.0 * std::f64::consts::PI).cos();
        pose =
            FxPose::new(at(way, way / 2.0, 0.0), FxQuat::from_axis_angle(FxVec3::Y, fx(way / 2.0)));
        sim.edit(platform).set_target(pose).unwrap();
        sim.tick();
        assert_eq!(sim.body(platform).position(), pose.position);
        assert!(sim.body(platform).rotation().angle_between(pose.rotation) < fx!(0.0001));
    }
    sim.run(2.0);
    assert_eq!((sim.body(platform).position(), sim.body(platform).target()), (pose.position, None));
    assert_near!(
        (sim.position(load) - V::of(pose.transform_point(fx3!(2, 1, 0)))).length(),
        0.0,
        0.03
    );
    assert!(sim.body(load).is_asleep());
    assert!(matches!(
        sim.refusal(|sim| sim.edit(load).set_target(pose)),
        FrameError::WrongKind { .. }
    ));
}

#[test]
fn a_far_target_takes_several_steps_at_the_speed_cap() {
    let mut setup = Setup::new();
    let door = setup.body(BodyKind::Kinematic, cube(1.0), |b| b.speed_cap(fx!(2)));
    let mut sim = setup.start();
    sim.edit(door).set_target(FxPose::new(fx3!(3, 0, 0), FxQuat::IDENTITY)).unwrap();
    sim.run(1.0);
    assert_near!(sim.position(door).0, 2.0, 1e-4);
    sim.run(1.0);
    assert_eq!(
        (sim.body(door).position(), sim.body(door).velocity()),
        (fx3!(3, 0, 0), FxVec3::ZERO)
    );
}

#[test]
fn a_weighted_ball_rocks_without_gaining_swing_and_with_damping_comes_to_rest_upright() {
    for (offset, damping) in [(0.05, 0.0), (0.2, 0.0), (0.2, 2.0)] {
        let mut setup = Setup::new().ground();
        let toy = setup.dynamic(ball(0.5), |b| {
            let tilted = b.position(fx3!(0, 0.5, 0)).rotation_degrees(FxVec3::Z, fx!(20));
            tilted.local_center_of_mass(at(0.0, -offset, 0.0)).angular_damping(fx(damping))
        });
        let mut sim = setup.start();
        let swing = |sim: &Sim| sim.energy(toy) / sim.mass(toy) / G - (0.5 - offset);
        let start = swing(&sim);
        sim.watch(30.0, |sim| assert!(swing(sim) < start * 1.02));
        assert!(
            if damping > 0.0 { sim.body(toy).is_asleep() } else { swing(&sim) > start * 0.4 },
            "{}",
            swing(&sim) / start
        );
    }
}

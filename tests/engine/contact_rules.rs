//! Worlds, layers, ignored pairs, rules for materials, one-way platforms and conveyors.

use crate::support::*;

/// Whether a fast pellet and a resting cube both stay on a thin floor.
fn is_held(floor: fn(Body) -> Body, load: fn(Body) -> Body) -> bool {
    let mut setup = Setup::new();
    setup.fixed(Shape::cuboid(fx3!(9, 0.02, 9)), floor);
    let cube = setup.dynamic(cube(1.0), |b| load(b.position(fx3!(0, 0.51, 0))));
    let pellet =
        setup.dynamic(ball(0.05), |b| load(b.position(fx3!(2, 3, 0)).velocity(fx3!(0, -100, 0))));
    let mut sim = setup.start();
    sim.run(1.0);
    assert_eq!(sim.position(cube).1 > 0.0, sim.position(pellet).1 > 0.0);
    sim.position(cube).1 > 0.0
}

#[test]
fn bodies_collide_within_a_world_if_each_is_in_the_others_mask() {
    assert!(is_held(|b| b.world(7), |b| b.world(7)));
    assert!(!is_held(|b| b.world(7), |b| b));
    assert!(!is_held(|b| b.world(7), |b| b.world(u32::MAX)));
    assert!(is_held(|b| b.layers(Layers(6)), |b| b.mask(Layers(4))));
    assert!(!is_held(|b| b.layers(Layers(2)), |b| b.mask(Layers(5))));
    assert!(!is_held(|b| b.mask(!Layers::FIRST), |b| b));
}

#[test]
fn a_filter_that_changes_in_play_wakes_the_sleeper_and_ends_its_contact() {
    let edits: [fn(&mut Sim); 4] = [
        |sim| sim.edit(0).set_world(1),
        |sim| sim.edit(1).set_world(1),
        |sim| sim.edit(0).set_mask(Layers::NONE),
        |sim| sim.frame.set_ignored(sim.ids[0], sim.ids[1], Ignore::Always).unwrap(),
    ];
    for edit in edits {
        let mut setup = Setup::new().ground();
        let load = setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 0.5, 0)));
        let mut sim = setup.start();
        sim.run(2.0);
        assert!(sim.body(load).is_asleep());
        edit(&mut sim);
        assert_eq!(sim.contacts(1.0).map(|events| events.len()), [0, 1]);
        assert_near!(sim.velocity(load).1, -G, 0.01);
    }
}

#[test]
fn a_projectile_leaves_its_owner_and_hits_it_on_the_way_back() {
    for (ignore, hits) in [(Ignore::UntilSeparated, 1), (Ignore::Always, 0)] {
        let mut setup = Setup::new();
        let owner = setup.dynamic(cube(2.0), |b| b.gravity_factor(fx!(0)).locks(Locks::ALL));
        let shot = setup.dynamic(ball(0.1), |b| b.velocity(fx3!(0, 8, 0)));
        let mut sim = setup.start();
        let (owner_id, shot_id) = (sim.ids[owner], sim.ids[shot]);
        sim.frame.set_ignored(shot_id, owner_id, ignore).unwrap();
        assert_eq!(sim.contacts(0.5), [[], []]);
        assert_near!(sim.velocity(shot).1, 8.0 - G / 2.0, 1e-4);
        assert_eq!(sim.frame.ignored(owner_id, shot_id), Ok((hits == 0).then_some(ignore)));
        assert_eq!(sim.contacts(2.0)[0].len(), hits);
        assert_eq!(
            sim.refusal(|sim| sim.frame.set_ignored(shot_id, shot_id, ignore)),
            FrameError::SameBody(shot_id)
        );
        sim.frame.remove(shot_id).unwrap();
        Frame::from_bytes(&sim.frame.to_bytes(), sim.frame.assets()).unwrap();
    }
}

#[test]
fn a_rule_for_two_materials_replaces_their_combination() {
    let mut setup = Setup::new().ground();
    let [tyre, wood] = [1.0, 0.1].map(|grip| setup.material(friction(grip)));
    let slide = |z: f64| move |b: Body| b.position(at(0.0, 0.5, z)).velocity(fx3!(4, 0, 0));
    let ruled = setup.dynamic(cube(1.0), |b| slide(0.0)(b).material(tyre));
    let usual = setup.dynamic(cube(1.0), |b| slide(3.0)(b).material(wood));
    let dropped = setup.dynamic(ball(0.5), |b| b.position(fx3!(0, 2.5, 9)).material(tyre));
    let mut sim = setup.start();
    let rule = ContactRule::new().friction(fx!(0.2)).restitution(fx!(0.5));
    sim.frame.set_contact_rule(tyre, None, rule).unwrap();
    assert_eq!(sim.frame.contact_rule(None, tyre), rule);
    let mut rebound = 0.0f64;
    sim.watch(3.0, |sim| rebound = rebound.max(sim.velocity(dropped).1));
    assert_near!(sim.position(ruled).0, 16.0 / (2.0 * 0.2 * G), 0.05);
    assert_near!(sim.position(usual).0, 16.0 / (2.0 * 0.3 * G), 0.05);
    assert_near!(rebound, 0.5 * (4.0 * G).sqrt(), 0.17);
    assert!(matches!(
        sim.refusal(|sim| sim.frame.set_contact_rule(tyre, wood, rule.restitution(fx!(2)))),
        FrameError::OutOfRange(_)
    ));
}

#[test]
fn a_one_way_platform_lets_a_jump_through_and_holds_the_landing() {
    let shapes = [cube(1.0), ball(0.5), cylinder(0.4, 1.0), Shape::capsule(fx!(0.25), fx!(0.5))];
    for (shape, thickness) in
        shapes.into_iter().flat_map(|shape| [0.02, 1.0].map(|t| (shape.clone(), t)))
    {
        let mut setup = Setup::new();
        let platform = setup.fixed(Shape::cuboid(at(20.0, thickness, 4.0)), |b| {
            b.position(at(0.0, -thickness / 2.0, 0.0)).one_way(FxVec3::Y)
        });
        let [high, low] = [(0.0, 8.0), (3.0, 6.5)].map(|(x, up)| {
            setup
                .dynamic(shape.clone(), |b| b.position(at(x, -2.0, 0.0)).velocity(at(0.0, up, 0.0)))
        });
        let side = setup.dynamic(shape.clone(), |b| {
            b.position(fx3!(-12, -0.1, 0)).velocity(fx3!(2, 0, 0)).gravity_factor(fx!(0))
        });
        let mut sim = setup.start();
        sim.run(0.8);
        assert_near!(sim.velocity(high).1, 8.0 - 0.8 * G, 1e-3, "{shape:?}");
        sim.run(2.2);
        assert_near!(sim.position(high).1, 0.5, 0.003, "{shape:?}");
        assert_near!(sim.velocity(low).1, 6.5 - 3.0 * G, 1e-3, "{shape:?}");
        assert_eq!(sim.body(side).velocity(), fx3!(2, 0, 0));

        sim.frame.set_ignored(sim.ids[high], sim.ids[platform], Ignore::UntilSeparated).unwrap();
        sim.run(1.0);
        assert_near!(sim.velocity(high).1, -G, 0.01, "dropping through, {shape:?}");
    }
}

#[test]
fn a_conveyor_brings_its_load_up_to_speed_by_friction_and_stays_put() {
    let mut setup = Setup::new();
    let belt =
        setup.fixed(Shape::cuboid(fx3!(40, 1, 40)), |b| b.rotation_degrees(FxVec3::Y, fx!(-90)));
    let load = setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 1, 0)));
    let mut sim = setup.start();
    sim.run(2.0);
    sim.edit(belt).set_surface_velocity(fx3!(2, 0, 0)).unwrap();
    sim.run(0.2);
    assert_near!(sim.velocity(load).2, 0.5 * G * 0.2, 0.02);
    sim.run(2.0);
    assert_near!((sim.velocity(load) - V(0.0, 0.0, 2.0)).length(), 0.0, 1e-3);
    sim.edit(belt).set_surface_velocity(fx3!(0.004, 0, 0)).unwrap();
    sim.run(3.0);
    assert_near!(sim.velocity(load).2, 0.004, 1e-4);
    assert_eq!(sim.body(belt).position(), FxVec3::ZERO);
}

#[test]
fn a_dynamic_conveyor_drives_itself_like_a_track() {
    let mut setup = Setup::new().ground();
    let tank = setup.dynamic(Shape::cuboid(fx3!(2, 0.5, 1)), |b| {
        b.position(fx3!(0, 0.25, 0)).surface_velocity(fx3!(-1, 0, 0))
    });
    let mut sim = setup.start();
    sim.run(1.0);
    assert_near!(sim.velocity(tank).0, 1.0, 1e-3);
}

#[test]
fn what_has_landed_on_a_one_way_platform_stays_on_it_under_any_impact() {
    let mut setup = Setup::new();
    setup.fixed(Shape::cuboid(fx3!(40, 0.2, 40)), |b| {
        b.position(fx3!(0, -0.1, 0)).one_way(FxVec3::Y)
    });
    let coin = setup.dynamic(cylinder(0.5, 0.05), |b| {
        b.position(fx3!(5, 3, 0)).rotation_degrees(FxVec3::Z, fx!(15)).velocity(fx3!(0, -10, 0))
    });
    let crate_ = setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 0.5, 0)).mass(fx!(10)));
    setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 8, 0)).mass(fx!(300)));
    let mut sim = setup.start();
    sim.run(4.0);
    assert_near!(sim.position(coin).1, 0.025, 0.002);
    assert_near!(sim.position(crate_).1, 0.5, 0.01);
}

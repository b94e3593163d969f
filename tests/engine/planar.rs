//! Bodies that are confined to the XY plane.

use crate::support::*;

fn tile(depth: f64) -> Shape {
    Shape::cuboid(at(1.0, 1.0, depth))
}

#[test]
fn a_tilted_planar_box_keeps_its_tilt() {
    let mut setup = Setup::new().sleepless().ground();
    let body = setup.dynamic(Shape::cuboid(fx3!(1, 0.6, 0.4)), |b| {
        b.planar()
            .position(fx3!(0, 2, 0))
            .rotation_degrees(fx3!(1, 0.5, 0), fx!(20))
            .velocity(fx3!(3, 0, 2))
            .angular_velocity(fx3!(4, 5, -6))
    });
    let mut sim = setup.start();
    let facing = |sim: &Sim| V(0.0, 0.0, 1.0).rotated(sim.body(body).rotation().inverse());
    let start = facing(&sim);
    sim.watch(10.0, |sim| {
        assert_near!((facing(sim) - start).length(), 0.0, 0.1f64.to_radians());
        assert_eq!(
            [sim.position(body).2, sim.velocity(body).2, sim.spin(body).0, sim.spin(body).1],
            [0.0; 4]
        );
    });
    assert_near!(sim.velocity(body).length(), 0.0, 0.001);
}

#[test]
fn a_stray_body_returns_at_a_bounded_speed_and_sleeps() {
    for z in [0.002, -0.3, 2.5] {
        let mut setup = Setup::new().made_of(friction(1.0)).ground();
        let body = setup.dynamic(cube(1.0), |b| b.planar().position(at(0.0, 0.5, z)));
        let tolerant =
            setup.dynamic(cube(1.0), |b| b.planar_within(fx!(3)).position(at(5.0, 0.5, z)));
        let kinematic =
            setup.body(BodyKind::Kinematic, cube(1.0), |b| b.planar().position(at(9.0, 0.5, z)));
        let (mut sim, mut last) = (setup.start(), z);
        sim.watch(4.0, |sim| {
            assert!(
                (sim.position(body).2 - last).abs() <= 1.0 / 60.0 + 2e-5
                    && sim.velocity(body).2.abs() <= 1.0
            );
            last = sim.position(body).2;
        });
        assert_near!(last, 0.0, 0.00101);
        assert_near!(sim.position(kinematic).2, 0.0, 0.00101);
        assert_eq!(sim.body(tolerant).position().z, fx(z));
        assert!(sim.body(body).is_asleep());
    }
}

#[test]
fn the_pull_drags_nothing_through_a_wall_and_lets_all_sleep() {
    for (has_cushion, restitution) in [(false, 0.0), (true, 0.0), (false, 0.9)] {
        let mut setup = Setup::new().made_of(friction(0.5).restitution(fx(restitution))).ground();
        setup.fixed(Shape::cuboid(fx3!(9, 9, 0.02)), |b| b.position(fx3!(0, 0, 0.99)));
        let body = setup.dynamic(cube(1.0), |b| b.planar().position(fx3!(0, 0.5, 3)));
        let cushion =
            has_cushion.then(|| setup.dynamic(cube(0.5), |b| b.position(fx3!(0, 0.25, 1.6))));
        let mut sim = setup.start();
        sim.run(6.0);
        assert_near!(sim.position(body).2, if has_cushion { 2.0 } else { 1.5 }, 0.01);
        cushion.inspect(|&cushion| assert_near!(sim.position(cushion).2, 1.25, 0.01));
        assert!(sim.body(body).is_asleep(), "{has_cushion}, {restitution}");
    }
}

#[test]
fn an_elastic_collision_keeps_its_energy_whatever_way_its_normal_leans() {
    let mut rng = scene_rng(4);
    for round in 0..24 {
        let mut setup = Setup::weightless().made_of(elastic());
        let target = setup.dynamic(Shape::cuboid(fx3!(1, 1.5, 0.8)), |b| {
            b.planar().rotation_degrees(rng.direction(), fx!(35))
        });
        let is_planar = round % 2 == 0;
        let shot = setup.dynamic(ball(0.4), |b| {
            if is_planar {
                b.planar().position(fx3!(-3, 0.2, 0)).velocity(fx3!(5, 0, 0))
            } else {
                b.position(fx3!(-3, 0.2, 2)).velocity(fx3!(5, 0, -3.3))
            }
        });
        let mut sim = setup.start();
        let (energy, momentum) = (sim.energy(shot), sim.mass(shot) * 5.0);
        assert!(!sim.contacts(1.0)[0].is_empty());
        assert_near!(sim.energy(shot) + sim.energy(target), energy, energy * 0.01, "round {round}");
        assert_near!(
            sim.mass(shot) * sim.velocity(shot).0 + sim.mass(target) * sim.velocity(target).0,
            momentum,
            momentum * 1e-4
        );
        assert_eq!(sim.position(target).2, 0.0);
    }
}

#[test]
fn thin_bodies_that_overlap_part_sideways() {
    let disc = Shape::compound([Child::new(0, cylinder(0.5, 0.02))
        .rotation(FxQuat::from_axis_angle(FxVec3::X, Fx::FRAC_PI_2))]);
    for shapes in [
        [tile(0.02), tile(0.02)],
        [tile(0.2), tile(0.004)],
        [disc.clone(), disc.clone()],
        [tile(0.02), disc],
        [tile(0.02), ball(0.5)],
    ] {
        for kind in [BodyKind::Dynamic, BodyKind::Static] {
            let mut setup = Setup::weightless();
            let first = setup.body(kind, shapes[0].clone(), |b| b.planar());
            let second = setup.dynamic(shapes[1].clone(), |b| b.planar().position(fx3!(0.4, 0, 0)));
            let mut sim = setup.start();
            sim.run(3.0);
            let apart = sim.position(second) - sim.position(first);
            assert!(
                apart.0 > 0.99 && apart.length() < 1.3 && apart.2 == 0.0,
                "{shapes:?}, {kind}: {apart:?}"
            );
        }
    }
}

#[test]
fn thin_tiles_stack_under_a_heavy_load_beside_a_backdrop() {
    let mut setup = Setup::new().ground();
    setup.fixed(Shape::cuboid(fx3!(40, 40, 1)), |b| b.position(fx3!(0, 0, -0.5005)));
    let tiles: Vec<_> = (0..6)
        .map(|i| {
            setup.dynamic(tile(0.002), |b| {
                b.planar()
                    .position(at(0.02 * f64::from(i % 2), 0.6 + 1.1 * f64::from(i), 0.0))
                    .mass(fx(if i == 5 { 30.0 } else { 1.0 }))
            })
        })
        .collect();
    let mut sim = setup.start();
    sim.run(8.0);
    for (level, tile) in tiles.into_iter().enumerate() {
        assert_near!((sim.position(tile) - V(0.0, 0.5 + level as f64, 0.0)).length(), 0.0, 0.1);
    }
}

#[test]
fn a_tolerance_of_zero_or_less_is_refused() {
    let mut setup = Setup::new();
    let body = setup.dynamic(cube(1.0), |b| b.planar());
    let mut sim = setup.start();
    assert_eq!(sim.body(body).planar_tolerance(), Some(fx!(0.001)));
    for tolerance in [fx!(0), fx!(-1)] {
        assert!(matches!(
            sim.refusal(|sim| sim.edit(body).set_planar_tolerance(tolerance)),
            FrameError::OutOfRange(_)
        ));
    }
}

#[test]
fn a_slippery_wall_that_is_nearly_square_to_the_pull_does_not_launch_a_body() {
    let mut setup = Setup::weightless().made_of(friction(0.0));
    setup.fixed(Shape::cuboid(fx3!(200, 9, 0.2)), |b| {
        b.position(fx3!(0, 0, 1)).rotation_degrees(FxVec3::Y, fx!(3))
    });
    let body = setup.dynamic(ball(0.5), |b| b.planar().position(fx3!(0, 0, 2)));
    setup.start().watch(5.0, |sim| assert!(sim.velocity(body).length() < 1.01));
}

#[test]
fn a_light_planar_body_stops_a_heavy_one_along_z() {
    let mut setup = Setup::weightless();
    setup.dynamic(cube(1.0), |b| b.planar().mass(fx!(1)));
    let ram = setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 0, 3)).velocity(fx3!(0, 0, -10)));
    let mut sim = setup.start();
    sim.watch(1.0, |sim| assert!(sim.position(ram).2 > 0.99));
    assert_near!(sim.velocity(ram).length(), 0.0, 0.05);
}

//! Cylinders, which are true ones and no prisms.

use crate::rates::assert_rate;
use crate::support::*;

fn lying(body: Body) -> Body {
    body.rotation_degrees(FxVec3::X, fx!(90))
}

#[test]
fn a_cylinder_has_its_mass_and_inertia() {
    let mut setup = Setup::new();
    let can = setup.dynamic(cylinder(0.5, 2.0), |b| b);
    let sim = setup.start();
    let mass = 1000.0 * std::f64::consts::PI * 0.25 * 2.0;
    assert_near!(sim.mass(can), mass, 1e-3);
    assert_near!(sim.inertia(can, V(0.0, 1.0, 0.0)), mass * 0.25 / 2.0, 0.02);
    assert_near!(sim.inertia(can, V(1.0, 0.0, 0.0)), mass * (3.0 * 0.25 + 4.0) / 12.0, 0.05);
}

#[test]
fn a_cylinder_rolls_at_two_thirds_of_g_sin_theta() {
    let floors =
        [Shape::cuboid(fx3!(60, 0.002, 60)), grid(40, 1.5, |_, _| 0.001), cylinder(40.0, 0.002)];
    for (index, floor) in floors.into_iter().enumerate() {
        for (radius, length) in [(0.5, 1.0), (0.05, 0.4), (0.4, 0.1)] {
            let mut setup = Setup::new().slope(0.3);
            setup.fixed(floor.clone(), |b| b.position(fx3!(0, -0.001, 0)));
            let wheel = setup
                .dynamic(cylinder(radius, length), |b| lying(b.position(at(-5.0, radius, 0.3))));
            let mut sim = setup.start();
            sim.watch(3.0, |sim| {
                assert_near!(sim.position(wheel).1, radius, 0.001, "floor {index}")
            });
            let speed = 2.0 / 3.0 * G * 0.3f64.sin() * 3.0;
            assert_near!(
                sim.velocity(wheel).0,
                speed,
                speed * 0.005,
                "floor {index}, radius {radius}"
            );
            assert_near!(sim.spin(wheel).2 * radius, -speed, speed * 0.005);
            assert_near!(sim.position(wheel).2, 0.3, 0.02, "floor {index}, radius {radius}");
        }
    }
}

#[test]
fn cylinders_stack_on_their_caps_and_sleep() {
    let stacks = [(0.5, 1.0, 0.0), (0.5, 1.0, 0.03), (0.3, 0.1, 0.02), (0.05, 0.1, 0.003)];
    assert_rate(200, 8, |seed, trial| {
        let (radius, length, askew) = stacks[seed as usize % 4];
        let (mut setup, mut rng) = (Setup::new().ground(), scene_rng(seed));
        let mut place = |level: f64| {
            V::of(rng.direction()).each(V(askew, 0.0, askew), |a, b| a * b)
                + V(0.0, (level + 0.5) * length, 0.0)
        };
        let places: Vec<_> = (0..6).map(|level| place(level.into())).collect();
        let spun = |(turn, place): (i32, &V)| {
            setup.dynamic(cylinder(radius, length), |b| {
                b.position(place.fx()).rotation_degrees(FxVec3::Y, (turn * 31).into())
            })
        };
        let cans: Vec<_> = (0..).zip(&places).map(spun).collect();
        let mut sim = setup.start();
        sim.run(6.0);
        for (can, place) in cans.into_iter().zip(places) {
            trial.check("each stays in place", (sim.position(can) - place).length() <= 0.01);
            trial.check("each sleeps", sim.body(can).is_asleep());
        }
    });
}

#[test]
fn a_cylinder_lies_still_across_a_crate() {
    for degrees in [0, 20, 45, 90] {
        let mut setup = Setup::new().ground();
        setup.dynamic(cube(1.0), |b| {
            b.position(fx3!(0, 0.5, 0)).rotation_degrees(FxVec3::Y, degrees.into())
        });
        let log = setup.dynamic(cylinder(0.2, 3.0), |b| lying(b.position(fx3!(0, 1.2, 0.1))));
        let mut sim = setup.start();
        sim.run(10.0);
        assert_near!((sim.position(log) - V(0.0, 1.2, 0.1)).length(), 0.0, 0.003, "{degrees}°");
        assert!(sim.body(log).is_asleep());
    }
}

#[test]
fn a_cylinder_slides_true_on_a_slab_kilometres_wide() {
    for stands in [true, false] {
        let mut setup = Setup::new().made_of(friction(0.1));
        setup.fixed(Shape::cuboid(fx3!(20000, 2, 20000)), |b| {
            b.position(fx3!(0, -1, 0)).rotation_degrees(FxVec3::Y, fx!(10))
        });
        let start = V(7000.0, 0.25, -6000.0);
        let puck = setup.dynamic(cylinder(0.25, 0.5), |b| {
            if stands { b } else { lying(b) }.position(start.fx()).velocity(fx3!(0, 0, 5))
        });
        let mut sim = setup.start();
        sim.watch(6.0, |sim| assert_near!(sim.position(puck).1, 0.25, 0.001));
        let way = sim.position(puck) - start;
        assert_near!(way.2, 25.0 / (2.0 * 0.1 * G), 0.05);
        assert_near!(way.0, 0.0, 0.005);
    }
}

#[test]
fn a_cylinder_crosses_the_seams_of_tiles_on_its_cap_and_on_its_side() {
    for stands in [true, false] {
        let mut setup = Setup::new().made_of(friction(0.0));
        let tile = setup.collider(cube(1.0));
        for index in 0..60 {
            setup.add(Body::fixed(tile).position(at(
                f64::from(index / 2),
                -0.5,
                f64::from(index % 2) - 0.5,
            )));
        }
        let puck = setup.dynamic(cylinder(0.3, 0.6), |b| {
            if stands { b } else { lying(b) }.position(fx3!(0, 0.3, 0.1)).velocity(fx3!(8, 0, 0))
        });
        let mut sim = setup.start();
        sim.watch(3.0, |sim| assert_near!(sim.position(puck).1, 0.3, 0.001));
        assert_near!(sim.velocity(puck).0, 8.0, 0.01);
    }
}

#[test]
fn a_standing_cylinder_tips_where_the_slope_passes_radius_over_half_its_length() {
    for (slope, tips) in [(0.3f64, false), (0.38, false), (0.45, false), (0.55, true)] {
        let mut setup = Setup::new().slope(slope.atan()).made_of(friction(2.0)).ground();
        let can = setup.dynamic(cylinder(0.25, 1.0), |b| {
            b.position(fx3!(0, 0.5, 0)).rotation_degrees(FxVec3::Y, fx!(22))
        });
        let mut sim = setup.start();
        sim.run(4.0);
        assert_eq!(sim.position(can).1 < 0.4, tips);
        assert!(
            tips || (sim.body(can).is_asleep() && sim.position(can).0 < 0.005),
            "{slope}: {:?}",
            sim.body(can)
        );
    }
}

#[test]
fn logs_stack_in_a_pyramid_between_walls() {
    let mut setup = Setup::new().ground();
    for x in [-2.0, 2.0] {
        setup.fixed(Shape::cuboid(fx3!(1, 2, 4)), |b| b.position(at(x, 1.0, 0.0)));
    }
    let rise = 0.75f64.sqrt();
    let places = [(-1.0, 0.0), (0.0, 0.0), (1.0, 0.0), (-0.5, 1.0), (0.5, 1.0), (0.0, 2.0)]
        .map(|(x, row)| V(x, 0.5 + row * rise, row * 0.1));
    let logs =
        places.map(|place| setup.dynamic(cylinder(0.5, 2.0), |b| lying(b.position(place.fx()))));
    let mut sim = setup.start();
    sim.run(5.0);
    for (log, place) in logs.into_iter().zip(places) {
        assert_near!((sim.position(log) - place).length(), 0.0, 0.005);
        assert!(sim.body(log).is_asleep());
    }
}

#[test]
fn a_heap_of_cylinders_and_other_shapes_gains_no_energy_and_settles() {
    assert_rate(12, 2, |seed, trial| {
        let (mut setup, mut rng) = (Setup::new(), scene_rng(seed));
        setup.fixed(grid(16, 1.0, |x, z| (x * x + z * z) / 8.0), |b| b);
        let shapes = [
            cylinder(0.4, 0.8),
            cylinder(0.5, 0.15),
            cylinder(0.15, 1.2),
            cube(0.7),
            cylinder(0.3, 0.5),
            Shape::capsule(fx!(0.2), fx!(0.6)),
        ];
        let heap: Vec<_> = (0..36)
            .map(|i: u32| {
                let place = at(
                    f64::from(i % 3) * 1.4 - 1.4,
                    2.0 + f64::from(i / 9) * 1.4,
                    f64::from(i / 3 % 3) * 1.4 - 1.4,
                );
                setup.dynamic(shapes[rng.below(6) as usize].clone(), |b| {
                    b.position(place)
                        .rotation_degrees(rng.direction(), fx!(70))
                        .angular_damping(fx!(1))
                })
            })
            .collect();
        let mut sim = setup.start();
        let energy = |sim: &Sim| heap.iter().map(|&body| sim.energy(body)).sum::<f64>();
        let (start, mut least) = (energy(&sim), f64::MAX);
        sim.watch(20.0, |sim| {
            least = least.min(energy(sim));
            assert!(energy(sim) < least + start * 0.002, "seed {seed}, tick {}", sim.frame.tick());
        });
        for &body in &heap {
            assert!(sim.position(body).1 > 0.0, "seed {seed}: {:?}", sim.body(body));
            trial.check("each is slow", sim.velocity(body).length() < 0.05);
        }
    });
}

#[test]
fn a_disc_that_leans_on_a_step_or_on_another_stops_rocking() {
    let supports = [Shape::cuboid(fx3!(1, 0.2, 1)), cylinder(0.5, 0.2)];
    assert_rate(300, 6, |seed, trial| {
        let (mut setup, mut rng) = (Setup::new().ground(), scene_rng(seed));
        setup.fixed(supports[seed as usize % 2].clone(), |b| b.position(fx3!(0.5, 0.1, 0)));
        let place =
            FxVec3::new(rng.range(fx!(-0.35)..fx!(-0.1)), fx!(0.4), rng.range(fx!(-0.3)..fx!(0.3)));
        let disc = setup.dynamic(cylinder(0.5, 0.08), |b| {
            b.position(place).rotation_degrees(rng.direction(), fx!(10))
        });
        let mut sim = setup.start();
        sim.run(30.0);
        trial.check("it sleeps", sim.body(disc).is_asleep());
    });
}

#[test]
fn a_disc_that_covers_another_in_part_is_held_at_the_corners_of_their_overlap() {
    let mut setup = Setup::new().sleepless();
    setup.fixed(cylinder(0.5, 0.1), |b| b);
    let disc = setup.dynamic(cylinder(0.5, 0.1), |b| {
        b.position(fx3!(0.3, 0.1075, 0)).rotation_degrees(FxVec3::X, fx!(1))
    });
    let mut sim = setup.start();
    sim.tick();
    // The rims cross at x = 0.15, where z² = 0.5² − 0.15².
    let corner = V(0.15, 0.05, (0.25f64 - 0.0225).sqrt());
    let contacts = sim.frame.contacts();
    assert!(
        contacts.iter().any(|contact| (V::of(contact.point) - corner).length() < 0.005),
        "{contacts:?}"
    );
    sim.run(2.0);
    assert!(sim.spin(disc).length() < 0.001, "{:?}", sim.body(disc));
}

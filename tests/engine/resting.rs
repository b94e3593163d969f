//! Stacks, rest and overlap.

use crate::rates::assert_rate;
use crate::support::*;

/// How far the top of 18 cubes leans and sinks in a minute, when each is set down up to `offset`
/// metres and `yaw` degrees askew.
fn column(seed: u64, offset: Fx, yaw: Fx) -> (f64, f64) {
    let (mut setup, mut rng) = (Setup::new().sleepless().ground(), scene_rng(seed));
    let pitch = 1.0 + (seed % 6) as f64 * 0.004;
    for level in 0..18 {
        let place = FxVec3::new(
            rng.range(-offset..offset),
            fx(0.5 + f64::from(level) * pitch),
            rng.range(-offset..offset),
        );
        setup.dynamic(cube(1.0), |body| {
            body.position(place).rotation_degrees(FxVec3::Y, rng.range(-yaw..yaw))
        });
    }
    let mut sim = setup.start();
    let start = sim.position(18);
    sim.run(60.0);
    let way = sim.position(18) - start;
    (way.0.hypot(way.2), 17.5 - sim.position(18).1)
}

#[test]
fn an_untidy_column_of_18_cubes_stands_for_a_minute() {
    assert_rate(18, 4, |seed, trial| {
        let (lean, sink) = column(seed, fx!(0.02), fx!(5));
        assert!(sink < 0.05, "seed {seed} sinks {sink} m");
        trial.check("it leans under 3 cm", lean < 0.03);
    });
}

#[test]
fn a_careless_column_bends_but_stands() {
    assert_rate(24, 11, |seed, trial| {
        let (lean, sink) = column(seed, fx!(0.1), fx!(45));
        trial.check("it stands", sink < 0.05);
        trial.check("it leans under 30 cm", lean < 0.3);
    });
}

#[test]
fn a_light_box_carries_a_hundred_times_its_weight() {
    let mut setup = Setup::new().sleepless().ground();
    setup.dynamic(cube(1.0), |body| body.position(fx3!(0, 0.5, 0)).mass(fx!(10)));
    let load = setup.dynamic(cube(1.0), |body| body.position(fx3!(0.05, 1.5, 0)).mass(fx!(1000)));
    let mut sim = setup.start();
    sim.run(10.0);
    assert_near!((sim.position(load) - V(0.05, 1.5, 0.0)).length(), 0.0, 0.03);
}

#[test]
fn many_sided_hulls_stay_put() {
    for sides in [12, 32, 64, 200] {
        let mut setup = Setup::new().sleepless().ground();
        let drum = || prism(sides, 0.5, 1.0);
        let upright = [0.5, 1.5, 2.5]
            .map(|y| setup.dynamic(drum(), |body| body.position(at(0.02 * y, y, 0.0))));
        let half_side = 180.0 / f64::from(sides);
        let lying = setup.dynamic(drum(), |body| {
            let on_a_side = FxQuat::from_axis_angle(FxVec3::Z, Fx::FRAC_PI_2)
                * FxQuat::from_axis_angle(FxVec3::Y, fx(half_side.to_radians()));
            body.position(at(5.0, 0.5 * half_side.to_radians().cos(), 0.0)).rotation(on_a_side)
        });
        let mut sim = setup.start();
        let starts: Vec<_> =
            upright.into_iter().chain([lying]).map(|body| (body, sim.position(body))).collect();
        sim.run(20.0);
        for (body, start) in starts {
            assert_near!(
                (sim.position(body) - start).length(),
                0.0,
                0.004,
                "body {body} of {sides} sides"
            );
        }
    }
}

#[test]
fn a_capsule_lies_along_two_others() {
    for kind in [BodyKind::Static, BodyKind::Dynamic] {
        let mut setup = Setup::new().sleepless().ground();
        let mut log = |kind, x: f64, y: f64| {
            setup.body(kind, Shape::capsule(fx!(0.3), fx!(2)), |b| {
                b.position(at(x, y, 0.0)).rotation_degrees(FxVec3::X, fx!(90))
            })
        };
        log(kind, -0.3, 0.3);
        log(kind, 0.3, 0.3);
        let top = log(BodyKind::Dynamic, 0.0, 0.3 + 0.3 * 3f64.sqrt());
        let mut sim = setup.start();
        let start = sim.position(top);
        sim.watch(30.0, |sim| {
            assert_near!((sim.position(top) - start).length(), 0.0, 0.005, "{kind}")
        });
    }
}

#[test]
fn a_lone_body_comes_to_rest_on_the_surface_and_sleeps() {
    let shapes = [
        (cube(0.025), 0.0125),
        (cube(1.0), 0.5),
        (cube(60.0), 30.0),
        (prism(4, 0.5f64.sqrt(), 1.0), 0.5),
    ];
    for (shape, rest) in shapes {
        for (rate, is_mesh, degrees) in
            [(60, false, 0), (60, true, 25), (30, false, 33), (144, true, 0), (10, false, 10)]
        {
            let mut setup = Setup::new().rate(rate);
            if is_mesh {
                setup.fixed(grid(20, rest * 1.3, |_, _| 0.0), |body| body);
            } else {
                setup = setup.ground();
            }
            let dropped = |b: Body| {
                b.position(at(0.0, rest * 2.0 + 0.1, 0.0))
                    .rotation_degrees(fx3!(1, 0.3, 0.6), degrees.into())
            };
            let body = setup.dynamic(shape.clone(), dropped);
            let mut sim = setup.start();
            sim.run(4.0 + rest);
            assert_near!(sim.position(body).1, rest, 0.0005, "{rate} Hz");
            assert!(sim.body(body).is_asleep(), "{shape:?} at {rate} Hz");
        }
    }
}

#[test]
fn every_pair_of_shapes_rests_at_the_right_height() {
    let block = |half: f64| {
        (0..8).map(move |i| [1, 2, 4].map(|bit| if i & bit == 0 { -half } else { half }))
    };
    let hull = Shape::hull(block(0.5).map(|[x, y, z]| at(x, y, z)));
    let convex = [ball(0.5), cube(1.0), Shape::capsule(fx!(0.25), fx!(0.5)), hull];
    for below in convex.iter().chain([&grid(3, 1.0, |_, _| 0.5)]) {
        for above in &convex {
            let mut setup = Setup::new();
            setup.fixed(below.clone(), |body| body);
            let body = setup.dynamic(above.clone(), |body| body.position(fx3!(0, 1.05, 0)));
            let mut sim = setup.start();
            sim.run(0.5);
            assert_near!(sim.position(body).1, 1.0, 0.001, "{above:?} on {below:?}");
        }
    }
}

#[test]
fn bodies_spawned_inside_one_another_part_gently() {
    let shapes = [ball(0.5), cube(1.0), Shape::capsule(fx!(0.3), fx!(1)), prism(7, 0.5, 0.8)];
    for (count, spread) in [(2, 0.0), (2, 0.2), (3, 0.0), (6, 0.0), (12, 0.3)] {
        for (first, stride) in (0..4).flat_map(|first| [(first, 0), (first, 1)]) {
            let (mut setup, mut rng) = (Setup::weightless(), scene_rng(9));
            for index in 0..count {
                setup.dynamic(shapes[(first + index * stride) % 4].clone(), |body| {
                    body.position(rng.direction() * fx(spread))
                });
            }
            let mut sim = setup.start();
            let mut last: Vec<_> = (0..count).map(|body| sim.position(body)).collect();
            sim.watch(4.0, |sim| {
                for (body, last) in last.iter_mut().enumerate() {
                    let moved = sim.position(body) - std::mem::replace(last, sim.position(body));
                    let speed = sim.velocity(body).length().max(moved.length() * 60.0);
                    assert!(
                        speed <= if count == 2 { 1.5 } else { 3.0 },
                        "{speed} m/s, {count} bodies from {first} by {stride}"
                    );
                }
            });
            for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
                assert!(
                    (sim.position(a) - sim.position(b)).length() > 0.59,
                    "{count} bodies from {first} by {stride}"
                );
            }
        }
    }
}

#[test]
fn a_thin_rod_comes_to_rest() {
    let mut rng = scene_rng(1);
    for case in 0..24 {
        let mut setup = Setup::new().sleepless().ground();
        let dropped =
            |body: Body| body.position(fx3!(0, 2, 0)).rotation_degrees(rng.direction(), fx!(80));
        let rod = setup.dynamic(Shape::cuboid(fx3!(0.02, 3, 0.02)), dropped);
        let mut sim = setup.start();
        sim.run(10.0);
        sim.watch(1.0, |sim| assert_near!(sim.spin(rod).length(), 0.0, 0.002, "case {case}"));
    }
}

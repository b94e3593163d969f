//! Triangle meshes hold what falls on them.

use crate::support::*;

fn mixed(index: u32, size: f64) -> Shape {
    [
        cube(size),
        ball(size / 2.0),
        Shape::capsule(fx(size * 0.3), fx(size)),
        prism(6, size / 2.0, size),
    ][index as usize % 4]
        .clone()
}

fn sheet(two_sided: bool) -> Shape {
    let vertices = [fx3!(-50, 0, -50), fx3!(-50, 0, 50), fx3!(50, 0, -50), fx3!(50, 0, 50)];
    let triangles = [[0, 1, 2], [2, 1, 3]];
    if two_sided {
        Shape::two_sided_mesh(vertices, triangles)
    } else {
        Shape::mesh(vertices, triangles)
    }
}

#[test]
fn triangles_that_list_their_own_corners_share_them() {
    let [a, b, c, d] = [fx3!(-50, 0, -50), fx3!(-50, 0, 50), fx3!(50, 0, -50), fx3!(50, 0, 50)];
    for two_sided in [false, true] {
        assert_eq!(Shape::mesh_from_triangles([[a, b, c], [c, b, d]], two_sided), sheet(two_sided));
    }
}

#[test]
fn a_mesh_is_one_sided_unless_asked() {
    for (two_sided, index) in
        [false, true].into_iter().flat_map(|sided| (0..4).map(move |index| (sided, index)))
    {
        let mut setup = Setup::weightless();
        setup.fixed(sheet(two_sided), |body| body);
        let rising = setup.dynamic(mixed(index, 1.0), |body| {
            body.position(fx3!(3, -2, 0)).velocity(fx3!(0, 5, 0))
        });
        let falling = setup.dynamic(mixed(index, 1.0), |body| {
            body.position(fx3!(9, 2, 0)).velocity(fx3!(0, -5, 0))
        });
        let mut sim = setup.start();
        sim.run(1.0);
        assert_eq!(sim.position(rising).1 < 0.0, two_sided);
        assert!(sim.position(falling).1 > 0.29);
    }
}

#[test]
fn nothing_fast_slips_through_a_sheet() {
    let mut rng = scene_rng(1);
    for (index, speed) in
        (0..120).zip([10, 60, 200, 480].into_iter().cycle().flat_map(|speed| [speed; 4]))
    {
        let mut setup = Setup::new().rate([60, 30, 10][index as usize / 16 % 3]);
        setup.fixed(sheet(index % 3 == 0), |body| body.rotation_degrees(FxVec3::Y, fx!(10)));
        let velocity = (rng.direction() * fx!(0.05) - FxVec3::Y) * Fx::from(speed);
        let body = setup.dynamic(mixed(index, 0.06), |body| {
            let turned = body.rotation_degrees(rng.direction(), rng.range(fx!(0)..fx!(180)));
            turned
                .position(FxVec3::Y * rng.range(fx!(1)..fx!(9)))
                .velocity(velocity)
                .angular_velocity(rng.direction() * fx!(20))
        });
        setup.start().watch(1.0, |sim| {
            let V(x, y, z) = sim.position(body);
            assert!(y > 0.0 || x.hypot(z) > 49.0, "case {index} at tick {}", sim.frame.tick());
        });
    }
}

#[test]
fn nothing_is_hammered_or_crushed_through_a_sheet() {
    for (index, speed) in (0..4).flat_map(|index| [(index, 0), (index, 20), (index, 200)]) {
        let mut setup = Setup::new();
        setup.fixed(sheet(false), |body| body);
        let nail = setup.dynamic(mixed(index, 0.1), |body| body.position(fx3!(1, 0.15, 0)));
        let hammer = setup.dynamic(cube(3.0), |b| {
            b.position(fx3!(1, 1.8, 0)).velocity(FxVec3::Y * Fx::from(-speed))
        });
        setup.start().watch(3.0, |sim| {
            let V(x, y, z) = sim.position(nail);
            assert!(
                (y > 0.0 || x.abs().max(z.abs()) > 49.0) && sim.position(hammer).1 > 1.4,
                "shape {index} at {speed} m/s"
            );
        });
    }
}

#[test]
fn a_body_settles_in_a_corner_and_is_not_thrown_out() {
    for (index, steepness) in (0..4).flat_map(|index| [(index, 0.6), (index, 3.0)]) {
        let mut setup = Setup::new();
        setup.fixed(grid(8, 1.0, |x, z| steepness * (x.abs() + z.abs())), |body| body);
        let dropped = |b: Body| {
            b.position(at(0.3, 2.0 + 2.0 * steepness, 0.1)).rotation_degrees(fx3!(1, 2, 3), fx!(40))
        };
        // Without damping, a capsule would roll along a crease for ever.
        let body = setup.dynamic(mixed(index, 1.0), |body| dropped(body).angular_damping(fx!(3)));
        let mut sim = setup.start();
        let start = sim.energy(body);
        sim.watch(15.0, |sim| assert!(sim.energy(body) <= start, "shape {index}"));
        assert!(sim.body(body).is_asleep(), "shape {index} in a funnel of {steepness}");
        assert!(sim.position(body).1 > 0.3);
    }
}

#[test]
fn a_box_balances_on_a_ridge_and_a_ball_rolls_off_it() {
    let mut setup = Setup::new();
    setup.fixed(grid(10, 1.0, |x, _| -x.abs()), |body| body);
    let plank =
        setup.dynamic(Shape::cuboid(fx3!(2, 0.2, 1.5)), |body| body.position(fx3!(0, 0.1, 0.3)));
    let sphere = setup.dynamic(ball(0.5), |body| body.position(fx3!(0.05, 0.5, 3)));
    let mut sim = setup.start();
    sim.run(1.5);
    assert_near!((sim.position(plank) - V(0.0, 0.1, 0.3)).length(), 0.0, 0.003);
    assert!(sim.position(sphere).0 > 1.0);
}

#[test]
fn two_hundred_bodies_stay_on_rough_ground_across_a_rollback() {
    let height = |x: f64, z: f64| (x * 1.1).sin() * (z * 0.8).cos() * 0.6 + (x * x + z * z) * 0.03;
    let (mut setup, mut rng) = (Setup::new(), scene_rng(2));
    setup.fixed(grid(50, 0.8, height), |body| body);
    for index in 0..200 {
        let place = at(
            f64::from(index % 7) * 2.0 - 6.0,
            6.0 + f64::from(index / 49) * 2.0,
            f64::from(index / 7 % 7) * 2.0 - 6.0,
        );
        setup.dynamic(mixed(index, 1.0), |body| {
            body.position(place).rotation_degrees(rng.direction(), fx!(50))
        });
    }
    let mut sim = setup.start();
    sim.run(1.5);
    let saved = sim.frame.clone();
    sim.watch(6.0, |sim| {
        for V(x, y, z) in (1..=200).map(|body| sim.position(body)) {
            assert!(y > height(x, z) + 0.1, "a body is at {x}, {y}, {z}");
        }
    });
    let expected = std::mem::replace(&mut sim.frame, saved).checksum();
    sim.run(6.0);
    assert_eq!(sim.frame.checksum(), expected);
}

#[test]
fn thin_bodies_do_not_escape_a_room_at_its_corners() {
    let corners: Vec<_> = (0..8)
        .map(|i| [1, 2, 4].map(|bit| if i & bit == 0 { fx!(-3) } else { fx!(3) }).into())
        .collect();
    let walls =
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let room = Shape::mesh(corners, walls.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).concat());
    let shapes = [
        Shape::capsule(fx!(0.05), fx!(1)),
        Shape::cuboid(fx3!(1, 0.02, 1)),
        Shape::cuboid(fx3!(0.04, 2, 0.04)),
    ];
    let mut rng = scene_rng(1);
    for case in 0..900 {
        let mut setup = Setup::new().rate([60, 30, 10][case / 3 % 3]);
        setup.fixed(room.clone(), |body| body);
        let thrown = |body: Body| {
            body.rotation_degrees(rng.direction(), fx!(70))
                .velocity(rng.direction() * rng.range(fx!(20)..fx!(120)))
        };
        let body = setup.dynamic(shapes[case % 3].clone(), thrown);
        setup.start().watch(2.0, |sim| {
            assert!(sim.body(body).position().abs().max_element() < 3, "case {case}")
        });
    }
}

#[test]
fn bodies_as_thin_as_coins_do_not_fall_through_a_mesh() {
    let mut rng = scene_rng(5);
    for thickness in [0.002, 0.003] {
        let mut setup = Setup::new();
        setup.fixed(grid(4, 50.0, |_, _| 0.0), |b| b);
        let shapes = [cylinder(0.012, thickness), Shape::cuboid(at(0.1, thickness, 0.1))];
        let drop = |index: usize| {
            let (axis, angle) = (rng.direction(), rng.range(fx!(0)..fx!(180)));
            setup.dynamic(shapes[index % 2].clone(), |b| {
                let placed =
                    b.position(at(index as f64 - 20.0, 2.0, 3.0)).rotation_degrees(axis, angle);
                placed.mass(fx!(0.01)).velocity(at(0.0, -((index % 3) as f64) * 10.0, 0.0))
            })
        };
        let bodies: Vec<_> = (0..40).map(drop).collect();
        let mut sim = setup.start();
        sim.run(1.5);
        assert!(bodies.iter().all(|&body| sim.position(body).1 > 0.0), "{thickness} m");
    }
}

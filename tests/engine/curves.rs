//! Contacts that roll, slide or rock along a curve.

use crate::rates::assert_rate;
use crate::support::*;

/// The height of a ball's highest point in the last two of some seconds, from the bottom of a bowl of 2 m.
fn late_height_in_a_bowl(setup: Setup, ball: Shape, angle: f64, solver: SolverKind) -> f64 {
    let mut setup = setup.made_of(friction(0.0));
    setup.add(Body::fixed(Surface::InsideSphere { radius: fx!(2) }));
    let start = V(angle.sin(), -angle.cos(), 0.0) * 1.75;
    let ball = setup.dynamic(ball, |b| b.position(start.fx()).solver(solver));
    let (mut sim, mut highest) = (setup.start(), f64::MIN);
    sim.run(17.0);
    sim.watch(3.0, |sim| highest = highest.max(sim.position(ball).1 + 1.75));
    highest
}

#[test]
fn a_ball_in_a_smooth_bowl_keeps_its_height() {
    for shape in [ball(0.25), Shape::compound([Child::new(1, ball(0.25))])] {
        for (angle, hertz, solver) in [
            (1.2, 60, SolverKind::Iterative),
            (0.7, 120, SolverKind::Iterative),
            (1.2, 60, SolverKind::Direct),
        ] {
            let height =
                late_height_in_a_bowl(Setup::new().rate(hertz), shape.clone(), angle, solver);
            let start = 1.75 * (1.0 - angle.cos());
            assert_near!(height, start, start * 0.03, "{angle} rad at {hertz} Hz, {solver:?}");
        }
    }
}

#[test]
fn a_ball_slides_off_a_dome_at_two_thirds_of_its_height() {
    let mut setup = Setup::new().made_of(friction(0.0));
    setup.fixed(ball(2.0), |b| b);
    let start = V(0.05f64.sin(), 0.05f64.cos(), 0.0) * 2.25;
    let bead = setup.dynamic(ball(0.25), |b| b.position(start.fx()));
    let mut sim = setup.start();
    let energy = sim.energy(bead);
    sim.watch(3.0, |sim| {
        if sim.position(bead).1 > 0.0 {
            assert_near!(sim.energy(bead), energy, energy * 0.01);
        }
    });
    // It leaves at a speed of √(g·h), where h is two thirds of its first height.
    let cosine = 2.0 / 3.0 * 0.05f64.cos();
    let across = (G * 2.25 * cosine).sqrt() * cosine;
    assert_near!(sim.velocity(bead).0, across, across * 0.01);
}

#[test]
fn bodies_rest_on_a_huge_ball_as_on_a_floor() {
    let lying = |b: Body| b.rotation_degrees(FxVec3::X, fx!(90));
    let shapes = [
        (Shape::cuboid(fx3!(2, 0.5, 1)), false),
        (cylinder(0.6, 0.5), false),
        (prism(7, 0.6, 0.5), false),
        (Shape::capsule(fx!(0.25), fx!(1)), true),
    ];
    for (shape, lies) in shapes {
        let mut setup = Setup::new();
        setup.fixed(ball(1000.0), |b| b.position(fx3!(0, -1000, 0)));
        let body = setup.dynamic(shape.clone(), |b| {
            if lies { lying(b) } else { b }.position(fx3!(0, 0.26, 0.03))
        });
        let mut sim = setup.start();
        sim.watch(10.0, |sim| assert!(sim.position(body).1 > 0.248, "{shape:?}"));
        assert!(sim.body(body).is_asleep(), "{shape:?}");
    }
}

#[test]
fn a_weighted_ball_rocks_with_its_period_and_never_higher() {
    for shape in [ball(0.5), Shape::compound([Child::new(1, ball(0.5))])] {
        let mut setup = Setup::new().made_of(friction(1.0)).ground();
        let toy = setup.dynamic(shape, |b| {
            let weighted = b.local_center_of_mass(fx3!(0, -0.2, 0));
            weighted.position(fx3!(0, 0.5, 0)).rotation_degrees(FxVec3::Z, fx!(10))
        });
        let mut sim = setup.start();
        let tilt = |sim: &Sim| -V(0.0, 1.0, 0.0).rotated(sim.body(toy).rotation()).0.asin();
        let (mut last, mut crossings) = (tilt(&sim), Vec::new());
        sim.watch(30.0, |sim| {
            assert!(tilt(sim).abs() < 10.1f64.to_radians());
            if tilt(sim) * std::mem::replace(&mut last, tilt(sim)) < 0.0 {
                crossings.push(sim.frame.tick().0 as f64 / 60.0);
            }
        });
        // It rolls about its lowest point, 0.3 m under its centre of mass.
        let period = std::f64::consts::TAU * ((0.4 * 0.25 + 0.09) / (G * 0.2)).sqrt();
        assert_near!((crossings[8] - crossings[0]) / 4.0, period, period * 0.02);
    }
}

#[test]
fn a_spinning_coin_gains_no_energy() {
    for (tilt, rate) in
        [0.9, 1.35, 1.45].into_iter().flat_map(|tilt| [30.0, 60.0, 120.0].map(|r| (tilt, r)))
    {
        let mut setup = Setup::new().made_of(friction(0.0)).ground();
        let height = 0.1 * f64::sin(tilt) + 0.005 * f64::cos(tilt);
        let coin = setup.dynamic(cylinder(0.1, 0.01), |b| {
            let tilted = b.rotation_degrees(FxVec3::Z, fx(tilt.to_degrees()));
            tilted.position(at(0.0, height, 0.0)).angular_velocity(at(0.0, rate, 0.0))
        });
        let mut sim = setup.start();
        let energy = sim.energy(coin);
        sim.watch(20.0, |sim| {
            assert!(sim.energy(coin) < energy * 1.01, "{tilt} rad at {rate} rad/s")
        });
    }
}

#[test]
fn heaps_of_flat_round_pieces_sleep() {
    assert_rate(40, 7, |seed, trial| {
        let shape = if seed % 2 == 0 { cylinder(0.5, 0.03) } else { prism(32, 0.5, 0.03) };
        let (mut setup, mut rng) = (Setup::new(), scene_rng(seed));
        setup.fixed(grid(16, 1.0, |x, z| (x * x + z * z) / 8.0), |b| b);
        for i in 0..18 {
            let place =
                V(f64::from(i % 3 - 1), f64::from(i / 9) + 1.5, f64::from(i / 3 % 3 - 1)) * 1.26;
            let (axis, degrees) = (rng.direction(), rng.range(fx!(0)..fx!(180)));
            setup
                .dynamic(shape.clone(), |b| b.position(place.fx()).rotation_degrees(axis, degrees));
        }
        let mut sim = setup.start();
        sim.run(15.0);
        trial.check("all sleep", sim.frame.awake_count() == 0);
    });
}

#[test]
fn a_symmetrical_car_runs_straight_on_cylinders() {
    let mut setup = Setup::new().made_of(friction(1.0)).ground();
    let body = |b: Body| b.position(fx3!(-900, 0.63, 0)).mass(fx!(1200));
    let chassis = setup.dynamic(Shape::cuboid(fx3!(4, 0.5, 1.4)), body);
    let hubs = [(1.3, 0.85), (1.3, -0.85), (-1.3, 0.85), (-1.3, -0.85)]
        .map(|(x, z)| at(x - 900.0, 0.33, z));
    let wheels = hubs.map(|hub| {
        let upright = |b: Body| b.position(hub).rotation_degrees(FxVec3::X, fx!(90)).mass(fx!(20));
        setup.dynamic(cylinder(0.33, 0.22), upright)
    });
    let mut sim = setup.start();
    let springs =
        Freedom::FREE.limits(fx!(-0.2), fx!(0.2)).spring(Spring::new(fx!(36000), fx!(3000)));
    for (wheel, hub) in wheels.into_iter().zip(hubs) {
        let joint = Joint::wheel(hub, -FxVec3::Z, FxVec3::Y).suspension(springs);
        sim.join(chassis, wheel, joint.motor(Motor::new(fx(45.0 / 0.33), fx!(400))));
    }
    sim.run(27.0);
    assert_near!(sim.velocity(chassis).0, 45.0, 0.5);
    assert_near!(sim.position(chassis).2, 0.0, 0.1);
}

#[test]
fn a_slender_body_that_spins_tilted_on_a_floor_gains_no_energy() {
    let shapes = [
        cylinder(0.05, 1.0),
        Shape::cone(fx!(0.05), fx!(1)),
        Shape::capsule(fx!(0.05), fx!(1)),
        Shape::tapered_capsule(fx!(0.05), fx!(0.01), fx!(1)),
    ];
    for shape in shapes {
        for (degrees, rate, grip) in
            [(20, 30.0, 0.0), (160, 12.0, 0.0), (50, 8.0, 0.0), (35, 20.0, 0.5)]
        {
            let mut setup = Setup::new().made_of(friction(grip)).ground();
            let rod = setup.dynamic(shape.clone(), |b| {
                let tilted = b.rotation_degrees(FxVec3::Z, Fx::from(degrees));
                tilted.position(at(0.0, 0.6, 0.0)).angular_velocity(at(0.1, rate, 0.2))
            });
            let mut sim = setup.start();
            let (start, lift) = (sim.energy(rod), sim.mass(rod) * G * 0.05);
            sim.watch(10.0, |sim| {
                assert!(sim.energy(rod) < start + lift, "{shape:?} at {degrees}° and {rate} rad/s");
            });
        }
    }
}

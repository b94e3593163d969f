//! Bodies that touch nothing.

use crate::support::*;

/// Every rate with a 3 cm die, a crate and a 150 m block, as the rate, the edge and the mass.
fn cases() -> impl Iterator<Item = (u32, f64, f64)> {
    let bodies = [(0.03, 0.027), (1.0, 1000.0), (150.0, 1e9)];
    [30, 60, 144].into_iter().flat_map(move |rate| bodies.map(|(edge, mass)| (rate, edge, mass)))
}

fn lone_cube(
    setup: Setup,
    (rate, edge, mass): (u32, f64, f64),
    finish: impl FnOnce(Body) -> Body,
) -> Sim {
    let mut setup = setup.rate(rate);
    setup.dynamic(cube(edge), |body| finish(body.mass(fx(mass))));
    setup.start()
}

#[test]
fn free_fall_follows_the_parabola() {
    for case in cases() {
        let mut sim = lone_cube(Setup::new(), case, |body| body);
        sim.run(3.0);
        assert_near!(sim.velocity(0).1, -G * 3.0, 1e-4, "{case:?}");
        // Semi-implicit Euler runs half a sub-step ahead.
        let sub_step = 1.0 / f64::from(case.0 * sim.frame.settings().sub_steps());
        assert_near!(sim.position(0).1, -G * 3.0 * (3.0 + sub_step) / 2.0, 1e-4, "{case:?}");
    }
}

#[test]
fn damping_scales_both_velocities_down_to_rest() {
    for case in cases() {
        let moving = |body: Body| body.velocity(fx3!(2, 0, -2)).angular_velocity(fx3!(0, 1, 0));
        let mut sim = lone_cube(Setup::weightless(), case, |b| {
            moving(b).linear_damping(fx!(0.5)).angular_damping(fx!(1))
        });
        let kept = |damping: f64| (1.0 - damping / f64::from(case.0)).powi(4 * case.0 as i32);
        sim.run(4.0);
        assert_near!(sim.velocity(0).0, 2.0 * kept(0.5), 2e-5, "{case:?}");
        assert_near!(sim.spin(0).1, kept(1.0), 2e-5, "{case:?}");
        assert_eq!(sim.velocity(0).0, -sim.velocity(0).2);
        sim.run(30.0);
        assert_eq!((sim.velocity(0), sim.spin(0)), Default::default());
        assert!(sim.body(0).is_asleep(), "{case:?}");
    }
}

#[test]
fn weak_damping_does_not_stall_and_strong_damping_does_not_reverse() {
    let mut setup = Setup::weightless();
    let weak =
        setup.dynamic(ball(0.5), |body| body.velocity(fx3!(0.04, 0, 0)).linear_damping(fx!(0.01)));
    let strong = setup.dynamic(ball(0.5), |body| {
        body.position(fx3!(0, 5, 0)).velocity(fx3!(9, 0, 0)).linear_damping(fx!(100))
    });
    let mut sim = setup.start();
    sim.run(100.0);
    assert_near!(sim.velocity(weak).0, 0.04 * (-1f64).exp(), 5e-5);
    assert_eq!(sim.position(strong), V(0.0, 5.0, 0.0));
}

#[test]
fn a_slow_drift_and_a_slow_spin_add_up() {
    for case in cases() {
        let mut sim = lone_cube(Setup::weightless(), case, |b| {
            b.velocity(fx3!(0.01, 0, 0)).angular_velocity(fx3!(0, 0, 0.002))
        });
        let (speed, spin) = (sim.velocity(0).0, sim.spin(0).2);
        sim.run(60.0);
        assert_near!(sim.position(0).0, speed * 60.0, 2e-5, "{case:?}");
        assert_near!(
            sim.body(0).rotation().to_axis_angle().1.to_num(),
            spin * 60.0,
            5e-5,
            "{case:?}"
        );
    }
}

#[test]
fn an_off_centre_impulse_gives_speed_and_spin() {
    for case @ (_, edge, _) in cases() {
        let mut sim = lone_cube(Setup::weightless(), case, |body| body);
        let (mass, lever) = (sim.body(0).mass().unwrap(), fx(edge / 2.0));
        sim.edit(0).apply_impulse_at(FxVec3::Y * mass, FxVec3::X * lever);
        sim.run(1.0);
        let spin = lever.to_num::<f64>() / (fx(edge).to_num::<f64>().powi(2) / 6.0);
        assert_near!(sim.velocity(0).1, 1.0, 1e-5, "{case:?}");
        assert_near!(sim.spin(0).2, spin, 1e-4 * spin + 1e-5, "{case:?}");
    }
}

#[test]
fn forces_and_torques_act_for_one_step() {
    let mut setup = Setup::weightless();
    setup.dynamic(Shape::cuboid(fx3!(1, 2, 3)), |body| body.mass(fx!(12)));
    let mut sim = setup.start();
    sim.edit(0).apply_force(fx3!(0, 0, 360));
    sim.edit(0).apply_force_at(fx3!(0, 720, 0), fx3!(0.5, 0, 0));
    sim.edit(0).apply_torque(fx3!(0, 0, 240));
    sim.run(1.0);
    assert_eq!(sim.velocity(0), V(0.0, 1.0, 0.5));
    // The moment of inertia about Z is 12·(1² + 2²)/12.
    assert_near!(sim.spin(0).2, (360.0 + 240.0) / 60.0 / 5.0, 1e-4);
}

#[test]
fn a_tumbling_body_keeps_its_angular_momentum_and_energy() {
    let wedge = Shape::hull([fx3!(0, 0, 0), fx3!(2, 0, 0), fx3!(0, 1, 0), fx3!(0.3, 0.2, 0.5)]);
    let shapes = [
        Shape::cuboid(fx3!(0.2, 1, 2)),
        Shape::cuboid(fx3!(3, 0.05, 0.1)),
        Shape::capsule(fx!(0.1), fx!(2)),
        wedge,
    ];
    for (shape, rate) in shapes.iter().flat_map(|shape| [30, 60, 144].map(|rate| (shape, rate))) {
        for spin in [fx3!(0.1, 6, 0.1), fx3!(12, -9, 20)] {
            let mut setup = Setup::weightless().rate(rate);
            setup.dynamic(shape.clone(), |body| body.angular_velocity(spin));
            let mut sim = setup.start();
            let (momentum, energy, center) =
                (sim.momentum(0), sim.energy(0), sim.body(0).center_of_mass());
            sim.watch(10.0, |sim| {
                assert_near!(
                    (sim.momentum(0) - momentum).length() / momentum.length(),
                    0.0,
                    0.002,
                    "{shape:?}"
                );
                assert_near!(sim.energy(0) / energy, 1.0, 0.01, "{shape:?} at {rate} Hz");
                assert!(sim.body(0).center_of_mass().distance(center) < fx!(0.0001));
            });
        }
    }
}

#[test]
fn a_box_spun_about_its_middle_axis_flips() {
    let mut setup = Setup::weightless();
    setup.dynamic(Shape::cuboid(fx3!(0.2, 1, 2)), |body| body.angular_velocity(fx3!(0.1, 6, 0.1)));
    let (mut sim, mut lowest) = (setup.start(), 1f64);
    sim.watch(5.0, |sim| lowest = lowest.min(V(0.0, 1.0, 0.0).rotated(sim.body(0).rotation()).1));
    assert!(lowest < -0.99, "{lowest}");
}

#[test]
fn a_kinematic_body_keeps_its_velocity_and_ignores_forces() {
    let mut setup = Setup::new().ground();
    let mover = setup.body(BodyKind::Kinematic, cube(1.0), |b| {
        b.position(fx3!(0, 2, 0)).velocity(fx3!(1, -2, 0))
    });
    let mut sim = setup.start();
    sim.edit(mover).apply_impulse(fx3!(1000, 0, 0));
    sim.run(3.0);
    assert_eq!(sim.position(mover), V(3.0, -4.0, 0.0));
}

//! Rolling and spinning resistance, and friction in joints, against their formulas.

use crate::support::*;

/// A ball of radius 0.5 on the ground.
fn ball_on(
    setup: Setup,
    material: PhysicsMaterial,
    finish: impl FnOnce(Body) -> Body,
) -> (Sim, usize) {
    let mut setup = setup.made_of(material).ground();
    let ball = setup.dynamic(ball(0.5), |body| finish(body.position(fx3!(0, 0.5, 0))));
    (setup.start(), ball)
}

#[test]
fn a_rolling_ball_slows_by_its_resistance_and_then_sleeps() {
    for (solver, resistance) in SOLVERS.into_iter().flat_map(|s| [0.0, 0.02, 0.1].map(|r| (s, r))) {
        let material = friction(0.8).rolling_resistance(fx(resistance));
        let (mut sim, ball) = ball_on(Setup::new(), material, |body| {
            body.velocity(fx3!(2, 0, 0)).angular_velocity(fx3!(0, 0, -4)).solver(solver)
        });
        sim.run(2.0);
        // The torque c·m·g·r acts on the inertia about the contact, 1.4·m·r².
        assert_near!(sim.velocity(ball).0, 2.0 - 2.0 * resistance * G / 1.4, 0.02, "{solver:?}");
        sim.run(15.0);
        assert_eq!(sim.body(ball).is_asleep(), resistance > 0.0);
    }
}

#[test]
fn a_ball_stays_on_a_slope_up_to_its_rolling_resistance() {
    for solver in SOLVERS {
        for (slope, stays) in [(0.09, true), (0.11, false)] {
            let material = friction(0.8).rolling_resistance(fx!(0.1));
            let (mut sim, ball) =
                ball_on(Setup::new().slope(f64::atan(slope)), material, |body| body.solver(solver));
            sim.run(3.0);
            assert_eq!(sim.position(ball).0.abs() < 0.02, stays, "{solver:?} at {slope}");
        }
    }
}

#[test]
fn a_spinning_ball_slows_by_its_spinning_resistance() {
    for solver in SOLVERS {
        let material = friction(0.8).spinning_resistance(fx!(0.05));
        let (mut sim, ball) = ball_on(Setup::new(), material, |body| {
            body.angular_velocity(fx3!(0, 10, 0)).solver(solver)
        });
        sim.run(2.0);
        assert_near!(sim.spin(ball).1, 10.0 - 2.0 * 0.05 * G / (0.4 * 0.5), 0.1, "{solver:?}");
    }
}

#[test]
fn friction_brakes_a_hinge_a_ball_and_a_slider_and_then_holds_them() {
    let joints = [
        (Joint::hinge(FxVec3::ZERO, FxVec3::X), JointAxis::RotationX),
        (Joint::ball(FxVec3::ZERO).axis(FxVec3::X), JointAxis::RotationX),
        (Joint::slider(FxVec3::ZERO, FxVec3::X), JointAxis::X),
    ];
    for (solver, (joint, axis)) in SOLVERS.into_iter().flat_map(|s| joints.clone().map(|j| (s, j)))
    {
        let mut setup = Setup::weightless();
        let post = setup.anchor();
        let body = setup.dynamic(cube(1.0), |body| match axis {
            JointAxis::X => body.mass(fx!(1)).velocity(fx3!(4, 0, 0)),
            _ => body.mass(fx!(6)).angular_velocity(fx3!(4, 0, 0)),
        });
        let mut sim = setup.start();
        let joint = sim.join(post, body, joint.friction(fx!(2)).solver(solver));
        sim.run(1.0);
        assert_near!(sim.joint(joint).velocity(axis).to_num::<f64>(), 2.0, 0.01, "{axis:?}");
        sim.run(3.0);
        assert!(sim.body(body).is_asleep());
    }
}

#[test]
fn a_motor_must_overcome_the_friction_of_its_joint() {
    for (torque, acceleration) in [(1.5, 0.0), (3.0, 1.0)] {
        let mut setup = Setup::weightless();
        let (post, wheel) = (setup.anchor(), setup.dynamic(cube(1.0), |body| body.mass(fx!(6))));
        let mut sim = setup.start();
        let hinge = Joint::hinge(FxVec3::ZERO, FxVec3::X).motor(Motor::new(fx!(50), fx(torque)));
        sim.join(post, wheel, hinge.friction(fx!(2)));
        sim.run(1.0);
        assert_near!(sim.spin(wheel).0, acceleration, 0.01);
    }
}

#[test]
fn values_out_of_range_are_refused() {
    assert!(AssetDb::builder().material("m", friction(0.5).rolling_resistance(fx!(1.1))).is_err());
    assert!(AssetDb::builder().material("m", friction(0.5).spinning_resistance(fx!(-1))).is_err());
    assert!(Settings::default().with_bounce_threshold(fx!(-0.1)).is_err());

    let mut setup = Setup::new();
    let (post, wheel) = (setup.anchor(), setup.dynamic(cube(1.0), |body| body));
    let mut sim = setup.start();
    let hinge = sim.join(post, wheel, Joint::hinge(FxVec3::ZERO, FxVec3::X));
    let error = sim.refusal(|sim| sim.frame.joint_mut(hinge).unwrap().set_friction(fx!(-1)));
    assert!(matches!(error, FrameError::OutOfRange(_)));
}

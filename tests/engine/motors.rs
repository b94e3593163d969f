//! Springs, motors, wheels and breaking.

use std::f64::consts::TAU;

use crate::support::*;

/// A cube of 1 m and 10 kg at the origin, on a joint to the world.
fn mounted(setup: Setup, joint: Joint) -> (Sim, JointId) {
    let mut setup = setup;
    let (base, block) = (setup.anchor(), setup.dynamic(cube(1.0), |body| body.mass(fx!(10))));
    let mut sim = setup.start();
    let joint = sim.join(base, block, joint);
    (sim, joint)
}

const BLOCK: usize = 1;

#[test]
fn a_motor_accelerates_with_its_greatest_force_and_no_more() {
    for solver in SOLVERS {
        // The hinge is 2 m from the centre of mass.
        let kinds = [
            (Joint::slider(FxVec3::ZERO, FxVec3::Z), 10.0),
            (Joint::hinge(fx3!(2, 0, 0), FxVec3::Z), 10.0 * (4.0 + 1.0 / 6.0)),
        ];
        for (joint, inertia) in kinds {
            let (mut sim, joint) = mounted(
                Setup::weightless(),
                joint.motor(Motor::new(fx!(-3), fx!(50))).solver(solver),
            );
            let axis = sim.joint(joint).kind().main_axis();
            let effort = |sim: &Sim| {
                if axis == JointAxis::X {
                    sim.joint(joint).force()
                } else {
                    sim.joint(joint).torque()
                }
                .z
                .to_num::<f64>()
            };
            sim.watch(0.5, |sim| assert_near!(effort(sim), -50.0, 0.01));
            assert_near!(sim.joint(joint).velocity(axis).to_num(), -50.0 / inertia * 0.5, 0.003);
            sim.run(3.0);
            assert_near!(sim.joint(joint).velocity(axis).to_num(), -3.0, 0.001);
        }
    }
}

#[test]
fn a_winch_lifts_what_it_can_and_yields_to_what_it_cannot() {
    for solver in SOLVERS {
        for (force, acceleration) in [(120.0, None), (80.0, Some(8.0 - G))] {
            let winch = Joint::distance(fx3!(0, 10, 0), FxVec3::ZERO)
                .motor(Motor::new(fx!(-0.5), fx(force)));
            let (mut sim, _) = mounted(Setup::new(), winch.solver(solver));
            sim.run(2.0);
            assert_near!(
                sim.velocity(BLOCK).1,
                acceleration.map_or(0.5, |acceleration| acceleration * 2.0),
                0.002
            );
        }
    }
}

#[test]
fn a_brake_holds_a_lever_without_creep_and_a_slow_motor_keeps_it_awake() {
    for solver in SOLVERS {
        let hinge = Joint::hinge(fx3!(-3, 0, 0), FxVec3::Z).motor(Motor::new(fx!(0), fx!(400)));
        let (mut sim, joint) = mounted(Setup::new().sleepless(), hinge.solver(solver));
        sim.run(20.0);
        assert_near!(sim.coordinate(joint, JointAxis::RotationX), 0.0, 0.0002, "{solver:?}");
        sim.frame.set_settings(Settings::default()).unwrap();
        sim.frame
            .joint_mut(joint)
            .unwrap()
            .set_motor(JointAxis::RotationX, Motor::new(fx!(0.001), fx!(400)))
            .unwrap();
        sim.run(10.0);
        assert_near!(sim.coordinate(joint, JointAxis::RotationX), 0.01, 0.0005, "{solver:?}");
    }
}

#[test]
fn a_limit_holds_against_any_motor_also_past_a_whole_turn() {
    for solver in SOLVERS {
        let hinge = Joint::hinge(FxVec3::X, FxVec3::Y)
            .limits(fx!(-1), fx!(8))
            .motor(Motor::new(fx!(10), fx!(1e9)));
        let (mut sim, joint) = mounted(Setup::new(), hinge.solver(solver));
        // The stop takes 10 m/s from the block, of which a joint of 60 Hz may yield 10 / (2π · 60) m.
        let give = if solver == SolverKind::Direct { 0.001 } else { 10.0 / (TAU * 60.0) };
        sim.watch(3.0, |sim| assert!(sim.coordinate(joint, JointAxis::RotationX) < 8.0 + give));
        assert_near!(sim.coordinate(joint, JointAxis::RotationX), 8.0, 0.001);
        assert!(sim.body(BLOCK).is_asleep());
    }
}

#[test]
fn a_servo_goes_to_its_target_at_its_speed_and_stays() {
    for solver in SOLVERS {
        let hinge =
            Joint::hinge(-FxVec3::X, FxVec3::Z).motor(Motor::servo(fx!(1), fx!(0.5), fx!(1000)));
        let (mut sim, joint) = mounted(Setup::new(), hinge.solver(solver));
        sim.run(1.0);
        assert_near!(sim.coordinate(joint, JointAxis::RotationX), 0.5, 0.005);
        sim.run(3.0);
        assert_near!(sim.coordinate(joint, JointAxis::RotationX), 1.0, 0.0005);
        assert!(sim.body(BLOCK).is_asleep());
    }
}

#[test]
fn springs_swing_at_their_frequency_and_decay_by_their_damping() {
    let (hertz, inertia) = (1.0, 10.0 * (1.0 + 1.0 / 6.0));
    for (solver, ratio) in
        SOLVERS.into_iter().flat_map(|solver| [0.0, 0.05].map(|ratio| (solver, ratio)))
    {
        let physical = |mass: f64| {
            Spring::new(fx(mass * (TAU * hertz).powi(2)), fx(2.0 * ratio * mass * TAU * hertz))
        };
        let (tuned, slider, hinge) = (
            Spring::tuned(fx(hertz), fx(ratio)),
            Joint::slider(FxVec3::ZERO, FxVec3::Y),
            Joint::hinge(FxVec3::X, FxVec3::Y),
        );
        let distance = Joint::distance(fx3!(0, 0, -2), FxVec3::ZERO);
        let cases = [
            (&slider, physical(10.0), 0.0),
            (&slider, tuned, 0.0),
            (&hinge, physical(inertia), 0.0),
            (&hinge, tuned, 0.0),
            (&distance, physical(10.0), 2.0),
        ];
        for (case, (joint, spring, start)) in cases.into_iter().enumerate() {
            let (mut sim, joint) = mounted(
                Setup::weightless(),
                joint.clone().spring(spring.target(fx(start + 0.5))).solver(solver),
            );
            let axis = sim.joint(joint).kind().main_axis();
            sim.watch(3.0, |sim| {
                let angle = TAU * hertz * sim.frame.tick().0 as f64 / 60.0;
                let expected = start + 0.5
                    - 0.5 * (-ratio * angle).exp() * (angle.cos() + ratio * angle.sin());
                assert_near!(
                    sim.coordinate(joint, axis),
                    expected,
                    0.015,
                    "{solver:?}, case {case}"
                );
            });
        }
    }
}

#[test]
fn a_spring_of_any_stiffness_sags_by_hookes_law() {
    for (solver, stiffness) in
        SOLVERS.into_iter().flat_map(|solver| [200.0, 1e5, 1e12].map(|k: f64| (solver, k)))
    {
        let spring = Spring::new(fx(stiffness), fx((stiffness * 10.0).sqrt()));
        let (mut sim, joint) = mounted(
            Setup::new().sleepless(),
            Joint::distance(fx3!(0, 2, 0), FxVec3::ZERO).spring(spring).solver(solver),
        );
        sim.run(6.0);
        assert_near!(sim.coordinate(joint, JointAxis::X), 2.0 + 10.0 * G / stiffness, 0.0002);
    }
}

#[test]
fn a_joint_breaks_just_above_its_threshold_with_an_event() {
    for (solver, margin) in
        SOLVERS.into_iter().flat_map(|solver| [0.95, 1.05].map(|margin| (solver, margin)))
    {
        let weld = Joint::fixed().anchor(fx3!(-2, 0, 0)).solver(solver).tag(7);
        for weld in [
            weld.clone().break_force(fx(10.0 * G * margin)),
            weld.break_torque(fx(20.0 * G * margin)),
        ] {
            let ((mut sim, joint), mut events) = (mounted(Setup::new(), weld), Vec::new());
            sim.watch(1.0, |sim| events.extend(sim.frame.events()));
            if margin > 1.0 {
                assert!(events.is_empty() && sim.body(BLOCK).is_asleep(), "{solver:?}");
                continue;
            }
            let [PhysicsEvent::JointBroke(event)] = events[..] else { panic!("{events:?}") };
            assert_eq!(
                (event.joint, event.tag, &event.bodies[..]),
                (joint, UserTag(7), &sim.ids[..])
            );
            assert_near!(event.force.y.to_num(), 10.0 * G, 5.0);
            assert_eq!(sim.frame.joint(joint).unwrap_err(), FrameError::StaleJoint(joint));
            assert!(sim.velocity(BLOCK).1 < -9.0);
        }
    }
}

#[test]
fn a_weak_joint_takes_no_more_from_an_impact_than_it_can_bear() {
    for solver in SOLVERS {
        let (mut sim, _) =
            mounted(Setup::weightless(), Joint::fixed().break_force(fx!(600)).solver(solver));
        sim.edit(BLOCK).set_velocity(fx3!(20, 0, 0));
        sim.run(0.5);
        assert_near!(sim.velocity(BLOCK).0, 20.0 - 600.0 / 60.0 / 10.0, 0.01);
    }
}

#[test]
fn a_car_sits_on_its_springs_drives_at_its_wheels_speed_and_steers_round_a_circle() {
    for solver in SOLVERS {
        let mut setup = Setup::new().made_of(friction(1.0)).ground();
        let chassis = setup.dynamic(Shape::cuboid(fx3!(1.6, 0.4, 3)), |body| {
            body.position(fx3!(0, 0.7, 0)).mass(fx!(800))
        });
        let hubs = [(-1.0, 1.2), (1.0, 1.2), (-1.0, -1.2), (1.0, -1.2)].map(|(x, z)| at(x, 0.4, z));
        let wheels = hubs.map(|hub| {
            setup.dynamic(cylinder(0.4, 0.2), |body| {
                body.position(hub).rotation_degrees(FxVec3::Z, fx!(90)).mass(fx!(20))
            })
        });
        let mut sim = setup.start();
        let suspension =
            Freedom::FREE.limits(fx!(-0.2), fx!(0.2)).spring(Spring::new(fx!(30000), fx!(3000)));
        let joints = [0, 1, 2, 3].map(|i| {
            sim.join(
                chassis,
                wheels[i],
                Joint::wheel(hubs[i], FxVec3::X, FxVec3::Y).suspension(suspension).solver(solver),
            )
        });
        sim.run(3.0);
        assert!(sim.body(chassis).is_asleep());
        assert_near!(sim.coordinate(joints[0], JointAxis::Y), 200.0 * G / 30000.0, 0.001);

        let drive = |sim: &mut Sim, wheels: &[JointId], axis: JointAxis, motor: Motor| {
            wheels.iter().for_each(|&wheel| {
                sim.frame
                    .joint_mut(wheel)
                    .unwrap()
                    .set_freedom(axis, Freedom::FREE.motor(motor))
                    .unwrap()
            });
        };
        drive(&mut sim, &joints[2..], JointAxis::RotationX, Motor::new(fx!(75), fx!(600)));
        sim.run(14.0);
        assert_near!(sim.velocity(chassis).2, 30.0, 0.3, "{solver:?}");
        assert_near!(sim.velocity(chassis).0, 0.0, 0.3, "{solver:?}");

        drive(&mut sim, &joints[2..], JointAxis::RotationX, Motor::new(fx!(10), fx!(300)));
        sim.run(18.0);
        drive(&mut sim, &joints[2..3], JointAxis::RotationX, Motor::new(fx!(0), fx!(0)));
        drive(
            &mut sim,
            &joints[..2],
            JointAxis::RotationY,
            Motor::servo(fx!(0.2), fx!(1), fx!(2000)),
        );
        sim.run(4.0);
        let radius = sim.velocity(chassis).length() / sim.spin(chassis).1;
        assert_near!(radius, 2.4 / 0.2f64.tan(), 1.8, "{solver:?}");
    }
}

#[test]
fn an_arm_of_servos_holds_still_and_sleeps() {
    for (solver, links) in
        SOLVERS.into_iter().flat_map(|solver| [2, 3, 5].map(|links| (solver, links)))
    {
        let mut setup = Setup::new();
        setup.anchor();
        for link in 0..links {
            setup.dynamic(Shape::cuboid(fx3!(1, 0.2, 0.2)), |body| {
                body.position(at(link as f64 + 0.5, 0.0, 0.0)).mass(fx!(10))
            });
        }
        let (mut sim, servo) = (setup.start(), Motor::servo(fx!(0), fx!(2), fx!(1e4)));
        for link in 0..links {
            sim.join(
                link,
                link + 1,
                Joint::hinge(at(link as f64, 0.0, 0.0), FxVec3::Z).motor(servo).solver(solver),
            );
        }
        sim.watch(30.0, |sim| assert!(sim.position(links).1 < 0.001, "{solver:?}, {links} links"));
        assert!(sim.body(links).is_asleep(), "{solver:?}, {links} links");
    }
}

//! What each kind of joint holds, with either solver.

use std::f64::consts::{PI, TAU};

use crate::ragdoll::{Articulation, Link, ragdoll};
use crate::rates::assert_rate;
use crate::support::*;

/// The period of a pendulum over that of a small swing, by the arithmetic-geometric mean.
fn lengthening(amplitude: f64) -> f64 {
    let (mean, _) = (0..8).fold((1.0, (amplitude / 2.0).cos()), |(a, b): (f64, f64), _| {
        ((a + b) / 2.0, (a * b).sqrt())
    });
    1.0 / mean
}

#[test]
fn a_pendulum_has_the_period_of_the_formula_and_keeps_its_swing() {
    for solver in SOLVERS {
        for (length, radius, degrees) in [
            (1.0, 0.1, 10.0),
            (2.0, 0.02, 45.0),
            (0.5, 0.1, 90.0),
            (20.0, 0.05, 30.0),
            (0.2, 0.04, 90.0),
        ] {
            let amplitude = f64::to_radians(degrees);
            let start = V(amplitude.sin(), -amplitude.cos(), 0.0) * length;
            let joints = [
                (Joint::ball(FxVec3::ZERO), 0.4),
                (Joint::hinge(FxVec3::ZERO, FxVec3::Z), 0.4),
                (Joint::rod(FxVec3::ZERO, start.fx()), 0.0),
            ];
            for (joint, own_inertia) in joints {
                let mut setup = Setup::new();
                let (pivot, bob) =
                    (setup.anchor(), setup.dynamic(ball(radius), |body| body.position(start.fx())));
                let mut sim = setup.start();
                let joint = sim.join(pivot, bob, joint.solver(solver));
                let (mut last, mut crossings, before) =
                    (start.0, Vec::new(), sim.energy(bob) + sim.mass(bob) * G * length);
                let period = TAU
                    * ((length + own_inertia * radius * radius / length) / G).sqrt()
                    * lengthening(amplitude);
                let mut highest: f64 = 0.0;
                sim.watch(25.0 + period, |sim| {
                    let (V(x, y, _), time) = (sim.position(bob), sim.frame.tick().0 as f64 / 60.0);
                    crossings.extend((x * last < 0.0).then(|| time - x / (x - last) / 60.0));
                    last = x;
                    highest = if time > 25.0 { highest.max(x.atan2(-y).abs()) } else { 0.0 };
                });
                let context =
                    format!("{solver:?} {} of {length} m from {degrees}°", sim.joint(joint).kind());
                assert_near!(
                    (crossings[4] - crossings[0]) / 2.0,
                    period,
                    period * 0.005,
                    "{context}"
                );
                assert!(highest > amplitude * 0.95, "{context} keeps {}", highest / amplitude);
                assert!(sim.energy(bob) + sim.mass(bob) * G * length < before * 1.03, "{context}");
            }
        }
    }
}

#[test]
fn a_slider_runs_at_g_sin_theta_and_bears_the_rest() {
    for (solver, angle) in
        SOLVERS.into_iter().flat_map(|solver| [0.1, 0.5, 1.2].map(|angle: f64| (solver, angle)))
    {
        let axis = V(angle.cos(), -angle.sin(), 0.0);
        let mut setup = Setup::new();
        let (rail, cart) = (
            setup.anchor(),
            setup.dynamic(Shape::cuboid(fx3!(1, 0.4, 0.2)), |body| body.position(fx3!(0, 0.5, 1))),
        );
        let mut sim = setup.start();
        let joint =
            sim.join(rail, cart, Joint::slider(FxVec3::ZERO, (axis * 1000.0).fx()).solver(solver));
        sim.run(3.0);
        assert_near!((sim.velocity(cart) - axis * (G * angle.sin() * 3.0)).length(), 0.0, 0.005);
        assert_near!(
            sim.joint(joint).velocity(JointAxis::X).to_num(),
            G * angle.sin() * 3.0,
            0.005
        );
        assert_near!(sim.coordinate(joint, JointAxis::X), G * angle.sin() * 4.5, 0.1);
        assert_near!(sim.spin(cart).length(), 0.0, 0.001);
        let weight = sim.mass(cart) * G;
        assert_near!(
            V::of(sim.joint(joint).force()).length(),
            weight * angle.cos(),
            weight * 0.002
        );
    }
}

#[test]
fn a_fixed_joint_keeps_the_pose_that_it_was_made_with_and_the_momenta_of_both() {
    for solver in SOLVERS {
        let mut setup = Setup::weightless();
        let plank = setup.dynamic(Shape::cuboid(fx3!(2, 0.2, 0.6)), |body| {
            body.rotation_degrees(fx3!(1, 2, 3), fx!(70))
        });
        let can = setup.dynamic(cylinder(0.2, 0.9), |body| {
            body.position(fx3!(1.2, 0.7, -0.3)).rotation_degrees(fx3!(-2, 1, 0), fx!(160))
        });
        let mut sim = setup.start();
        sim.join(plank, can, Joint::fixed().solver(solver));
        let relative = |sim: &Sim| sim.body(plank).pose().inverse() * sim.body(can).pose();
        let momenta = |sim: &Sim| {
            let of = |body: usize| {
                [
                    sim.velocity(body),
                    sim.momentum(body) + sim.position(body).cross(sim.velocity(body)),
                ]
                .map(|part| part * sim.mass(body))
            };
            [of(plank)[0] + of(can)[0], of(plank)[1] + of(can)[1]]
        };
        sim.edit(can).apply_impulse_at(fx3!(0, 200, 500), fx3!(1.3, 0.9, 0));
        let (pose, before) = (relative(&sim), momenta(&sim));
        sim.run(0.2);
        let energy = sim.energy(plank) + sim.energy(can);
        sim.watch(10.0, |sim| {
            assert_near!(V::of(relative(sim).position - pose.position).length(), 0.0, 0.002);
            assert_near!(relative(sim).rotation.angle_between(pose.rotation).to_num(), 0.0, 0.002);
        });
        for (now, before) in momenta(&sim).into_iter().zip(before) {
            assert_near!((now - before).length(), 0.0, before.length() * 0.003, "{solver:?}");
        }
        assert_near!(sim.energy(plank) + sim.energy(can), energy, energy * 0.02, "{solver:?}");
    }
}

#[test]
fn a_joint_reports_the_force_and_the_torque_of_a_cantilever_also_in_sleep() {
    for (solver, kilograms) in
        SOLVERS.into_iter().flat_map(|solver| [0.01, 50.0, 1e8].map(|mass| (solver, mass)))
    {
        let mut setup = Setup::new();
        let (wall, beam) = (
            setup.anchor(),
            setup.dynamic(Shape::cuboid(fx3!(4, 0.2, 0.2)), |body| {
                body.position(fx3!(2, 0, 0)).mass(fx(kilograms))
            }),
        );
        let mut sim = setup.start();
        let joint = sim.join(wall, beam, Joint::fixed().anchor(FxVec3::ZERO).solver(solver));
        sim.run(2.0);
        let weight = sim.mass(beam) * G;
        assert!(sim.body(beam).is_asleep());
        assert_near!(
            (V::of(sim.joint(joint).force()) - V(0.0, weight, 0.0)).length(),
            0.0,
            weight * 0.002
        );
        assert_near!(
            (V::of(sim.joint(joint).torque()) - V(0.0, 0.0, weight * 2.0)).length(),
            0.0,
            weight * 0.004
        );
        assert_near!(sim.position(beam).1, 0.0, 0.0005);
    }
}

#[test]
fn limits_hold_against_an_impact_and_against_weight() {
    for solver in SOLVERS {
        let kinds = [
            Joint::hinge(FxVec3::ZERO, FxVec3::Z),
            Joint::slider(FxVec3::ZERO, FxVec3::Y),
            Joint::ball(FxVec3::ZERO).axis(FxVec3::Z).swing_limit(fx!(0)),
        ];
        for joint in kinds {
            let mut setup = Setup::new();
            let (pivot, bob) = (
                setup.anchor(),
                setup.dynamic(ball(0.05), |body| {
                    body.position(fx3!(2, 0, 0)).velocity(fx3!(0, 30, 0))
                }),
            );
            let mut sim = setup.start();
            let joint = sim.join(pivot, bob, joint.limits(fx!(-0.4), fx!(0.7)).solver(solver));
            let (axis, mut highest) = (sim.joint(joint).kind().main_axis(), 0.0f64);
            sim.watch(4.0, |sim| {
                assert_near!(
                    sim.coordinate(joint, axis),
                    0.15,
                    0.555,
                    "{solver:?} {}",
                    sim.joint(joint).kind()
                );
                highest = highest.max(sim.coordinate(joint, axis));
            });
            assert_near!(highest, 0.7, 0.005);
            assert_near!(sim.coordinate(joint, axis), -0.4, 0.001);
            assert!(sim.body(bob).is_asleep());
        }
    }
}

#[test]
fn a_ball_joint_keeps_within_its_cone_and_its_twist() {
    assert_rate(60, 9, |seed, trial| {
        let solver = SOLVERS[seed as usize % 2];
        let mut setup = Setup::new();
        let (pivot, arm) = (
            setup.anchor(),
            setup
                .dynamic(Shape::capsule(fx!(0.1), fx!(0.8)), |body| body.position(fx3!(0, 0.5, 0))),
        );
        let (mut sim, mut rng, mut extremes) = (setup.start(), scene_rng(seed), [0.0f64; 2]);
        let joint = sim.join(
            pivot,
            arm,
            Joint::ball(FxVec3::ZERO)
                .axis(FxVec3::Y)
                .swing_limit(fx!(0.8))
                .limits(fx!(-0.3), fx!(0.3))
                .solver(solver),
        );
        let mut fastest = 0.0f64;
        sim.watch(20.0, |sim| {
            let spin = sim.body(arm).angular_velocity() + rng.direction() * fx!(3);
            sim.edit(arm).set_angular_velocity(spin);
            let swing = V(0.0, 1.0, 0.0).rotated(sim.body(arm).rotation()).1.min(1.0).acos();
            let parts = [JointAxis::RotationY, JointAxis::RotationZ]
                .map(|axis| sim.coordinate(joint, axis));
            assert_near!(parts[0].hypot(parts[1]), swing, 0.001);
            extremes = [
                extremes[0].max(swing),
                extremes[1].max(sim.coordinate(joint, JointAxis::RotationX).abs()),
            ];
            // A joint of 60 Hz yields this much when its limit stops the arm.
            fastest = fastest.max(sim.velocity(arm).length());
            assert_near!(sim.gap(joint), 0.0, 0.001 + fastest / (TAU * 60.0));
        });
        let give = if solver == SolverKind::Direct { 0.02 } else { fastest / (TAU * 60.0) / 0.5 };
        trial.check("the swing stops at its limit", (extremes[0] - 0.8).abs() <= give);
        trial.check("the twist stops at its limit", (extremes[1] - 0.3).abs() <= give);
    });
}

#[test]
fn a_rope_lets_its_load_fall_freely_and_then_stops_it() {
    for solver in SOLVERS {
        let mut setup = Setup::new();
        let (hook, load) =
            (setup.anchor(), setup.dynamic(cube(0.5), |body| body.position(fx3!(0, 1, 0))));
        let mut sim = setup.start();
        let rope =
            sim.join(hook, load, Joint::rope(FxVec3::ZERO, fx3!(0, 1, 0), fx!(3)).solver(solver));
        sim.run(0.8);
        assert_near!(sim.velocity(load).1, -G * 0.8, 0.001);
        assert_eq!(sim.joint(rope).force(), FxVec3::ZERO);
        sim.watch(2.0, |sim| assert!(sim.position(load).1 > -3.001));
        assert_near!(sim.coordinate(rope, JointAxis::X), 3.0, 0.001);
        assert_near!(sim.joint(rope).force().y.to_num(), sim.mass(load) * G, 1.0);
    }
}

#[test]
fn a_six_axis_joint_frees_just_the_axes_that_it_is_told_to() {
    for (solver, (index, axis)) in SOLVERS
        .into_iter()
        .flat_map(|solver| JointAxis::ALL.into_iter().enumerate().map(move |axis| (solver, axis)))
    {
        let mut setup = Setup::weightless();
        let (base, block) = (
            setup.anchor(),
            setup.dynamic(cube(1.0), |body| {
                body.velocity(fx3!(1, 1, 1)).angular_velocity(fx3!(1, 1, 1))
            }),
        );
        let mut sim = setup.start();
        let joint = sim.join(
            base,
            block,
            Joint::six_axis(FxVec3::ZERO, FxVec3::Y, FxVec3::Z)
                .freedom(axis, Freedom::FREE)
                .solver(solver),
        );
        sim.run(2.0);
        for (other, axis) in JointAxis::ALL.into_iter().enumerate() {
            let speed = f64::from(u8::from(other == index));
            assert_near!(
                sim.coordinate(joint, axis),
                speed * 2.0,
                0.002,
                "{axis} with {index} free"
            );
            assert_near!(sim.joint(joint).velocity(axis).to_num(), speed, 0.002);
        }
    }
}

#[test]
fn a_fast_lopsided_rotor_keeps_its_speed_and_counts_its_turns() {
    for solver in SOLVERS {
        let mut setup = Setup::weightless();
        let plank = |body: Body| {
            body.rotation_degrees(fx3!(1, 0, 1), fx!(30)).angular_velocity(fx3!(0, 20, 0))
        };
        let (stand, rotor) =
            (setup.anchor(), setup.dynamic(Shape::cuboid(fx3!(2, 0.2, 0.6)), plank));
        let mut sim = setup.start();
        let joint = sim.join(stand, rotor, Joint::hinge(FxVec3::ZERO, FxVec3::Y).solver(solver));
        sim.run(10.0);
        assert_near!(sim.spin(rotor).1, 20.0, 0.2, "{solver:?}");
        assert_near!(sim.coordinate(joint, JointAxis::RotationX), 200.0, PI / 2.0);
    }
}

#[test]
fn a_spinning_top_precesses_as_the_formula_says() {
    let mut setup = Setup::new();
    let wheel = |body: Body| {
        body.position(fx3!(0.3, 0, 0))
            .rotation_degrees(FxVec3::Z, fx!(90))
            .angular_velocity(fx3!(60, 0, 0))
    };
    let (pivot, top) = (setup.anchor(), setup.dynamic(cylinder(0.5, 0.05), wheel));
    let mut sim = setup.start();
    sim.join(pivot, top, Joint::ball(FxVec3::ZERO));
    sim.run(3.0);
    let V(x, y, z) = sim.position(top);
    assert_near!((-z).atan2(x), 3.0 * G * 0.3 / (0.125 * 60.0), 0.03);
    assert_near!(y, 0.0, 0.01);
}

#[test]
fn a_short_rod_keeps_its_swing_in_lanes_and_out_of_them() {
    for (length, degrees) in [(0.3, 90.0), (0.2, 45.0), (0.1, 30.0)] {
        let (hinge, amplitude) = (Joint::hinge(FxVec3::ZERO, FxVec3::Z), f64::to_radians(degrees));
        // A joint that can break stays out of the lanes.
        for joint in [hinge.clone(), hinge.break_force(fx!(1e9))] {
            let (mut setup, center) =
                (Setup::new(), V(amplitude.sin(), -amplitude.cos(), 0.0) * (length / 2.0));
            let pivot = setup.anchor();
            let rod = setup.dynamic(Shape::cuboid(at(0.03, length, 0.03)), |body| {
                body.position(center.fx()).rotation_degrees(FxVec3::Z, fx(degrees))
            });
            let (mut sim, mut highest) = (setup.start(), 0f64);
            sim.join(pivot, rod, joint);
            sim.run(25.0);
            sim.watch(3.0, |sim| {
                highest = highest.max(sim.position(rod).0.atan2(-sim.position(rod).1))
            });
            assert_near!(highest / amplitude, 0.98, 0.03, "{length} m from {degrees}°");
        }
    }
}

#[test]
fn a_whipping_chain_gains_no_energy() {
    for solver in SOLVERS {
        for count in [3, 10] {
            let (mut setup, along) = (Setup::new(), |place: f64| at(place * 0.5, 0.0, 0.0));
            setup.anchor();
            for link in 0..count {
                setup.dynamic(Shape::cuboid(fx3!(0.5, 0.1, 0.1)), |body| {
                    body.position(along(link as f64 + 0.5)).mass(fx!(1)).mask(Layers::NONE)
                });
            }
            let (mut sim, drop) = (setup.start(), G * 0.25 * (count * count) as f64);
            for link in 0..count {
                sim.join(link, link + 1, Joint::ball(along(link as f64)).solver(solver));
            }
            sim.watch(25.0, |sim| {
                let energy: f64 = (1..=count).map(|link| sim.energy(link)).sum();
                assert!(energy < drop * 0.03, "{count} {solver:?} links gain {energy} J");
            });
        }
    }
}

#[test]
fn a_dropped_ragdoll_holds_together_comes_to_rest_and_sleeps() {
    assert_rate(64, 7, |seed, trial| {
        let solver = SOLVERS[seed as usize % 2];
        let (mut setup, mut rng, (bodies, links)) =
            (Setup::new().ground(), scene_rng(seed), ragdoll());
        let (lift, has_limits) = (fx3!(0, 1.5, 0), seed % 4 < 2);

        let limbs: Vec<_> = bodies
            .into_iter()
            .map(|(shape, at)| {
                setup.dynamic(shape, |body| body.position(at + lift).velocity(rng.direction()))
            })
            .collect();
        let mut sim = setup.start();
        let join = |link: &Link| {
            let joint = match link.articulation {
                _ if has_limits => link.joint(),
                Articulation::Ball { .. } => Joint::ball(link.anchor),
                Articulation::Hinge { axis, .. } => Joint::hinge(link.anchor, axis),
            };
            let [first, second] = link.bodies.map(|body| limbs[body]);
            sim.join(first, second, joint.anchor(link.anchor + lift).solver(solver))
        };
        let joints: Vec<_> = links.iter().map(join).collect();
        let energy = |sim: &Sim| limbs.iter().map(|&limb| sim.energy(limb)).sum::<f64>();
        let (start, mut least) = (energy(&sim), f64::MAX);
        sim.watch(15.0, |sim| {
            let is_whole = joints.iter().all(|&joint| sim.gap(joint) <= 0.1);
            trial.check("the anchors stay within the thinnest limb", is_whole);
            trial.check("a rebound is small", energy(sim) < least + start * 0.1);
            least = least.min(energy(sim));
        });
        assert!(limbs.iter().all(|&limb| sim.position(limb).1 > 0.04), "seed {seed}");
        trial.check("it sleeps", limbs.iter().all(|&limb| sim.body(limb).is_asleep()));
        // At worst a forearm bears the whole body.
        let load = limbs.iter().map(|&limb| sim.mass(limb)).sum::<f64>() / sim.mass(limbs[6]);
        let is_tight = joints.iter().all(|&joint| sim.gap(joint) < 0.0002 * load);
        trial.check("the joints close at rest", is_tight);
    });
}

#[test]
fn a_head_is_braked_through_an_arm_that_was_joined_after_it() {
    let mut setup = Setup::new().ground();
    let [arm, chest, head] = [(cube(1.0), 0.5, 0.0), (cube(0.3), 1.5, 0.0), (ball(0.1), 1.5, 0.4)]
        .map(|(shape, y, x)| setup.dynamic(shape, |body| body.position(at(x, y, 0.0))));
    let mut sim = setup.start();
    sim.join(chest, head, Joint::ball(fx3!(0.3, 1.7, 0)).swing_limit(fx!(2)));
    sim.join(chest, arm, Joint::ball(fx3!(0, 1.2, 0)).swing_limit(fx!(0.01)));
    sim.run(8.0);
    assert!(sim.body(head).is_asleep(), "it swings at {:?}", sim.velocity(head));
}

#[test]
fn a_flywheel_on_a_figure_that_lies_on_the_ground_is_not_braked() {
    let mut setup = Setup::new().ground();
    let [first, second] =
        [0.0, 1.5].map(|x| setup.dynamic(cube(1.0), |body| body.position(at(x, 0.5, 0.0))));
    let wheel = setup.dynamic(cylinder(0.3, 0.1), |body| {
        body.position(fx3!(0, 1.2, 0)).angular_velocity(fx3!(0, 10, 0))
    });
    let mut sim = setup.start();
    sim.join(first, second, Joint::ball(fx3!(0.75, 0.5, 0)));
    sim.join(first, wheel, Joint::hinge(fx3!(0, 1.2, 0), FxVec3::Y));
    sim.run(8.0);
    assert_near!(sim.spin(wheel).1, 10.0, 0.05);
}

#[test]
fn a_planar_double_pendulum_stays_in_its_plane_and_swings_like_one_on_hinges() {
    for solver in SOLVERS {
        let planar = (Body::planar as fn(Body) -> Body, Joint::ball(fx3!(0, 0, 0.2)), solver);
        // Joints on bodies with locks are direct whatever they ask, and so their reference is.
        let top = Joint::hinge(FxVec3::ZERO, FxVec3::Z);
        let [planar, hinged] =
            [planar, (|body| body, top, SolverKind::Direct)].map(|(confine, top, solver)| {
                let mut setup = Setup::new();
                let pivot = setup.anchor();
                let links = [0.5, 1.5].map(|x| {
                    setup.dynamic(Shape::cuboid(fx3!(1, 0.1, 0.1)), |body| {
                        confine(body.position(at(x, 0.0, 0.0)))
                    })
                });
                let mut sim = setup.start();
                sim.join(pivot, links[0], top.solver(solver));
                sim.join(links[0], links[1], Joint::hinge(FxVec3::X, FxVec3::Z).solver(solver));
                sim.run(1.5);
                sim.position(links[1])
            });
        assert!(planar.2 == 0.0 && planar.0 < 0.0);
        assert_near!((planar - hinged).length(), 0.0, 0.002);
    }
}

#[test]
fn contradictory_joints_stay_bounded() {
    let frames = |first: FxVec3, second: FxVec3| {
        [first, second].map(|anchor| FxPose::new(anchor, FxQuat::IDENTITY))
    };
    for solver in SOLVERS {
        let turned = [
            FxPose::IDENTITY,
            FxPose::new(fx3!(0, 1, 0), FxQuat::from_axis_angle(fx3!(1, 1, 0), fx!(2))),
        ];
        let contradictions = [
            [-3, 3].map(|x| {
                Joint::from_local_frames(
                    JointKind::Ball,
                    frames(FxVec3::from_ints(x, 0, 0), FxVec3::from_ints(x, 0, 0) / fx!(6)),
                )
            }),
            [-3, 3].map(|x| {
                Joint::distance(FxVec3::from_ints(x, 0, 0), FxVec3::ZERO).limits(fx!(1), fx!(1))
            }),
            [Joint::fixed(), Joint::from_local_frames(JointKind::Fixed, turned)],
            [
                Joint::fixed(),
                Joint::hinge(FxVec3::X, FxVec3::Z).motor(Motor::new(fx!(20), fx!(1e12))),
            ],
        ];
        for (case, joints) in contradictions.into_iter().enumerate() {
            let mut setup = Setup::new();
            let (wall, block) = (
                setup.anchor(),
                setup
                    .dynamic(Shape::cuboid(fx3!(1, 0.3, 0.5)), |body| body.velocity(fx3!(0, 1, 2))),
            );
            let mut sim = setup.start();
            joints.into_iter().for_each(|joint| _ = sim.join(wall, block, joint.solver(solver)));
            sim.watch(10.0, |sim| {
                let figures = [
                    sim.position(block).length(),
                    sim.velocity(block).length(),
                    sim.spin(block).length(),
                ];
                assert!(
                    figures[0] < 4.0 && figures[1].max(figures[2]) < 150.0,
                    "{solver:?}, case {case}: {figures:?}"
                );
            });
        }
    }
}

#[test]
fn a_small_body_that_is_loaded_through_long_levers_gains_no_energy() {
    for (edge, lever, kilograms) in [(0.1, 1.0, 10.0), (0.2, 1.0, 50.0), (0.5, 2.0, 100.0)] {
        let hook = at(lever * 2.0, 0.0, 0.0);
        for hanger in [Joint::ball(hook), Joint::rope(hook, hook - fx3!(0, 2, 0), fx!(2))] {
            let mut setup = Setup::new();
            let (wall, boom) = (
                setup.anchor(),
                setup.dynamic(cube(edge), |body| body.position(hook / fx!(2)).mass(fx!(10))),
            );
            let load = setup
                .dynamic(cube(1.0), |body| body.position(hook - fx3!(0, 2, 0)).mass(fx(kilograms)));
            let mut sim = setup.start();
            sim.join(wall, boom, Joint::fixed().anchor(FxVec3::ZERO));
            sim.join(boom, load, hanger);
            sim.watch(20.0, |sim| {
                assert!(sim.position(load).1 < -1.99, "{edge} m, {kilograms} kg")
            });
        }
    }
}

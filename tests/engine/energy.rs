//! Nothing gains energy without a source: generated scenes, and the kinds of scene that are hardest.

use std::f64::consts::PI;

use crate::passive::assert_gains_no_energy;
use crate::support::*;

#[test]
fn no_generated_scene_gains_more_than_its_allowance() {
    let mut stepper = Stepper::new();
    for seed in 0..96 {
        assert_gains_no_energy(scene_rng(seed).next_u64(), &mut stepper);
    }
}

#[test]
fn a_bouncy_crate_on_a_pallet_never_rises_above_its_drop_with_any_mix_of_solvers() {
    for [lower, upper] in SOLVERS.into_iter().flat_map(|lower| SOLVERS.map(|upper| [lower, upper]))
    {
        let mut setup = Setup::new().made_of(friction(0.5).restitution(fx!(0.8))).ground();
        setup.dynamic(Shape::cuboid(fx3!(1.2, 0.1, 1.2)), |body| {
            body.position(fx3!(0, 0.05, 0)).mass(fx!(20)).solver(lower)
        });
        let load = setup
            .dynamic(cube(0.8), |body| body.position(fx3!(0, 2, 0)).mass(fx!(400)).solver(upper));
        let mut sim = setup.start();
        let start = sim.energy(load);
        sim.watch(4.0, |sim| assert!(sim.energy(load) < start * 1.001, "{lower:?} {upper:?}"));
    }
}

#[test]
fn a_body_that_is_locked_along_a_push_stops_a_far_heavier_one() {
    for (mass, speed) in [(1000.0, 2.0), (100.0, 20.0)] {
        let mut setup = Setup::weightless();
        setup.dynamic(cube(1.0), |body| body.mass(fx!(1)).locks(Locks::TRANSLATION_X));
        let ram = setup.dynamic(cube(1.0), |body| {
            body.position(fx3!(-2, 0, 0)).mass(fx(mass)).velocity(at(speed, 0.0, 0.0))
        });
        let mut sim = setup.start();
        sim.watch(2.0, |sim| assert!(sim.position(ram).0 < -0.98, "{mass} kg"));
    }
}

#[test]
fn a_planar_arm_on_a_leaning_hinge_keeps_its_energy() {
    for solver in SOLVERS {
        let mut setup = Setup::new();
        let post = setup.anchor();
        let arm = setup.dynamic(Shape::cuboid(fx3!(1, 0.1, 0.1)), |body| {
            body.position(fx3!(0.5, 0, 0)).planar()
        });
        let mut sim = setup.start();
        sim.join(post, arm, Joint::hinge(FxVec3::ZERO, fx3!(0, 0.3, 1)).solver(solver));
        sim.watch(3.0, |sim| assert!(sim.energy(arm) / sim.mass(arm) < 0.01 * G));
    }
}

#[test]
fn each_free_axis_of_a_joint_coasts_through_whole_turns() {
    let axes = [
        (JointAxis::RotationX, V(1.0, 0.0, 0.0)),
        (JointAxis::RotationY, V(0.0, 1.0, 0.0)),
        (JointAxis::RotationZ, V(0.0, 0.0, 1.0)),
    ];
    for (solver, (axis, direction)) in SOLVERS.into_iter().flat_map(|s| axes.map(|axis| (s, axis)))
    {
        let mut setup = Setup::weightless();
        let post = setup.anchor();
        let wheel = setup.dynamic(cube(1.0), |body| body.angular_velocity((direction * 3.0).fx()));
        let mut sim = setup.start();
        let joint =
            Joint::six_axis(FxVec3::ZERO, FxVec3::X, FxVec3::Y).freedom(axis, Freedom::FREE);
        sim.join(post, wheel, joint.solver(solver));
        sim.watch(5.0, |sim| {
            assert_near!((sim.spin(wheel) - direction * 3.0).length(), 0.0, 0.003, "{axis:?}");
        });
    }
}

#[test]
fn a_hinge_that_is_put_past_a_limit_comes_back_the_short_way() {
    for (solver, angle) in SOLVERS.into_iter().flat_map(|s| [(s, 2.0), (s, -2.5)]) {
        let mut setup = Setup::weightless();
        let (post, door) = (setup.anchor(), setup.dynamic(cube(1.0), |body| body));
        let mut sim = setup.start();
        let hinge = Joint::hinge(FxVec3::ZERO, FxVec3::Z).limits(fx!(-1), fx!(1)).solver(solver);
        let hinge = sim.join(post, door, hinge);
        sim.edit(door).set_rotation(FxQuat::from_axis_angle(FxVec3::Z, fx(angle))).unwrap();
        sim.watch(2.0, |sim| assert!(sim.coordinate(hinge, JointAxis::RotationX).abs() < PI - 0.5));
        assert!(sim.coordinate(hinge, JointAxis::RotationX).abs() < 1.01);
    }
}

#[test]
fn a_cube_slides_without_hopping_while_its_friction_cannot_tip_it() {
    for coefficient in [0.5, 0.75, 0.9] {
        let mut setup = Setup::new().made_of(friction(coefficient)).ground();
        let slider = setup
            .dynamic(cube(1.0), |body| body.position(fx3!(0, 0.5, 0)).velocity(fx3!(10, 0, 0)));
        let mut sim = setup.start();
        sim.watch(1.0, |sim| assert_near!(sim.position(slider).1, 0.5, 0.003));
        assert_near!(sim.velocity(slider).0, 10.0 - coefficient * G, 0.1);
    }
}

#[test]
fn a_bouncy_box_on_a_rod_never_rises_above_its_release() {
    for (seed, restitution) in (0..12).zip([0.9, 0.95, 1.0].into_iter().cycle()) {
        let place = fx3!(1.25, 1.5, 0) + scene_rng(seed).direction() * fx!(0.3);
        let mut setup = Setup::new().made_of(friction(0.5).restitution(fx(restitution))).ground();
        let post = setup.anchor();
        let load = setup.dynamic(Shape::cuboid(fx3!(0.6, 0.59, 0.47)), |body| body.position(place));
        let mut sim = setup.start();
        sim.join(post, load, Joint::rod(FxVec3::ZERO, place));
        let most = sim.energy(load) + 0.05 * G * sim.mass(load);
        sim.watch(3.0, |sim| assert!(sim.energy(load) < most, "seed {seed}"));
    }
}

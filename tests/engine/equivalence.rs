//! Scenes that are the same in physics, and differ in spelling, behave alike.

use crate::ragdoll::{Articulation, Link, ragdoll};
use crate::rates::assert_rate;
use crate::support::*;

/// An arm that swings from the origin for a second. Returns where it ends.
fn swing(joint: Joint, place: FxVec3, spin: FxVec3) -> V {
    let mut setup = Setup::new();
    let post = setup.anchor();
    let arm = setup.dynamic(Shape::cuboid(fx3!(0.6, 0.3, 0.4)), |body| {
        body.position(place).angular_velocity(spin).velocity(spin.cross(place))
    });
    let mut sim = setup.start();
    sim.join(post, arm, joint);
    sim.run(1.0);
    sim.position(arm)
}

#[test]
fn a_joint_moves_as_its_six_axis_spelling_does() {
    for seed in 0..16 {
        let mut rng = scene_rng(seed);
        let (axis, place, spin) = (rng.direction(), rng.direction() * fx!(0.5), rng.direction());
        let six_axis = |free: &[JointAxis]| {
            let locked = Joint::six_axis(FxVec3::ZERO, axis, axis.cross(rng.clone().direction()));
            free.iter().fold(locked, |joint, &axis| joint.freedom(axis, Freedom::FREE))
        };
        for (joint, free) in [
            (Joint::fixed().anchor(FxVec3::ZERO), &[][..]),
            (Joint::hinge(FxVec3::ZERO, axis), &[JointAxis::RotationX]),
            (Joint::slider(FxVec3::ZERO, axis), &[JointAxis::X]),
            (Joint::ball(FxVec3::ZERO), &JointAxis::ALL[3..]),
        ] {
            let apart = swing(joint, place, spin) - swing(six_axis(free), place, spin);
            assert_near!(apart.length(), 0.0, 0.001, "seed {seed}, {free:?}");
        }
    }
}

#[test]
fn a_joint_moves_alike_in_lanes_and_in_scalar_code() {
    for seed in 0..16 {
        let mut rng = scene_rng(seed);
        let (axis, mut place) = (rng.direction(), rng.direction() * fx!(0.5));
        // The arm hangs, since one that stood upright would amplify any difference.
        place.y = -place.y.abs();
        // A spin that every joint here allows, so that none starts with an impact.
        let spin = axis;
        let hinge = Joint::hinge(FxVec3::ZERO, axis);
        for (name, joint) in [
            ("ball", Joint::ball(FxVec3::ZERO)),
            ("hinge", hinge.clone()),
            ("spring", hinge.clone().spring(Spring::tuned(fx!(1), fx!(0.2)))),
            ("motor", hinge.clone().motor(Motor::new(fx!(1), fx!(100)))),
            ("friction", hinge.clone().friction(fx!(50))),
        ] {
            let [lanes, scalar] =
                SOLVERS.map(|solver| swing(joint.clone().solver(solver), place, spin));
            assert_near!((lanes - scalar).length(), 0.0, 0.01, "seed {seed}, {name}");
        }
    }
}

/// Where a sliding box, a bouncing ball and a double pendulum are after a second, with X times `hand`.
fn mirrored(seed: u64, hand: f64, solver: SolverKind) -> Vec<V> {
    let mut rng = scene_rng(seed);
    let mirror = |V(x, y, z): V| V(x * hand, y, z);
    let mut velocity = || mirror(V::of(rng.direction()).each(V(3.0, 0.0, 3.0), |a, b| a * b)).fx();
    let mut setup = Setup::new().made_of(friction(0.4).restitution(fx!(0.5))).ground();
    let post = setup.anchor();
    let bodies = [
        (cube(1.0), V(8.0, 0.5, 0.0)),
        (ball(0.3), V(-8.0, 1.0, 0.0)),
        (cube(0.3), V(0.5, 4.0, 0.0)),
        (cube(0.3), V(1.5, 4.0, 0.0)),
    ]
    .map(|(shape, place)| {
        setup.dynamic(shape, |body| {
            body.position(mirror(place).fx()).velocity(velocity()).solver(solver)
        })
    });
    let mut sim = setup.start();
    sim.join(post, bodies[2], Joint::ball(fx3!(0, 4, 0)).solver(solver));
    sim.join(bodies[2], bodies[3], Joint::hinge(at(hand, 4.0, 0.0), FxVec3::Z).solver(solver));
    sim.run(1.0);
    bodies.iter().map(|&body| mirror(sim.position(body))).collect()
}

#[test]
fn a_scene_moves_as_its_mirror_image_does() {
    for (seed, solver) in (0..16).zip(SOLVERS.into_iter().cycle()) {
        let [right, left] = [1.0, -1.0].map(|hand| mirrored(seed, hand, solver));
        for (body, (right, left)) in right.into_iter().zip(left).enumerate() {
            assert_near!((right - left).length(), 0.0, 0.005, "seed {seed}, body {body}");
        }
    }
}

#[test]
fn contacts_act_alike_in_lanes_and_in_scalar_code() {
    for seed in 0..8 {
        let [lanes, scalar] = SOLVERS.map(|solver| mirrored(seed, 1.0, solver));
        for body in 0..2 {
            assert_near!(
                (lanes[body] - scalar[body]).length(),
                0.0,
                0.02,
                "seed {seed}, body {body}"
            );
        }
    }
}

#[test]
fn a_ragdoll_of_six_axis_joints_sleeps_too() {
    assert_rate(16, 4, |seed, trial| {
        let (mut setup, mut rng, (bodies, links)) =
            (Setup::new().ground(), scene_rng(seed), ragdoll());
        let lift = fx3!(0, 0.5, 0);
        let mut spawn = |(shape, place)| {
            setup.dynamic(shape, |body| body.position(place + lift).velocity(rng.direction()))
        };
        let limbs: Vec<_> = bodies.into_iter().map(&mut spawn).collect();
        let mut sim = setup.start();
        for Link { bodies, anchor, articulation, .. } in links {
            let (axis, free) = match articulation {
                Articulation::Ball { .. } => (FxVec3::X, &JointAxis::ALL[3..]),
                Articulation::Hinge { axis, .. } => (axis, &JointAxis::ALL[3..4]),
            };
            let locked = Joint::six_axis(anchor + lift, axis, axis.cross(FxVec3::ONE));
            let joint = free.iter().fold(locked, |joint, &axis| joint.freedom(axis, Freedom::FREE));
            sim.join(limbs[bodies[0]], limbs[bodies[1]], joint);
        }
        sim.run(15.0);
        trial.check("it sleeps", sim.body(limbs[0]).is_asleep());
    });
}

/// Where a body that is thrown along a floor, just above it, lies after half a second.
fn toss(shape: Shape, height: f64, seed: u64) -> V {
    let (mut setup, mut rng) = (Setup::new(), scene_rng(seed));
    if seed.is_multiple_of(2) {
        setup = setup.ground();
    } else {
        setup.fixed(grid(8, 1.0, |_, _| 0.0), |b| b);
    }
    let (axis, velocity, spin) =
        (rng.direction(), rng.direction() * fx!(2), rng.direction() * fx!(2));
    let body = setup.dynamic(shape, |b| {
        let tilted = b.position(at(0.0, height + 0.1, 0.0)).rotation_degrees(axis, fx!(8));
        tilted.velocity(FxVec3 { y: Fx::ZERO, ..velocity }).angular_velocity(spin)
    });
    let mut sim = setup.start();
    sim.run(0.5);
    sim.position(body)
}

/// A landing magnifies which of several equally deep points are kept, so single tosses may part farther.
fn assert_tossed_alike(shapes: [&Shape; 2], height: f64) {
    let apart = |seed| {
        (toss(shapes[0].clone(), height, seed) - toss(shapes[1].clone(), height, seed)).length()
    };
    let distances: Vec<_> = (0..40).map(apart).collect();
    assert!(distances.iter().all(|&distance| distance < 0.05), "{shapes:?}: {distances:?}");
    assert!(distances.iter().sum::<f64>() / 40.0 < 0.005, "{shapes:?}: {distances:?}");
}

#[test]
fn a_shape_moves_as_its_compound_of_one_child_does() {
    let shapes = [
        ball(0.3),
        cube(0.6),
        cylinder(0.4, 0.6),
        prism(7, 0.4, 0.6),
        Shape::capsule(fx!(0.2), fx!(0.2)),
        Shape::cone(fx!(0.4), fx!(0.6)),
        Shape::tapered_capsule(fx!(0.2), fx!(0.15), fx!(0.2)),
    ];
    for shape in shapes {
        let wrapped = Shape::compound([Child::new(1, shape.clone())]);
        assert_tossed_alike([&shape, &wrapped], 0.3);
    }
}

#[test]
fn a_box_moves_as_the_hull_of_its_corners_does() {
    let corner = |i: i32| {
        FxVec3::from_ints((i & 1) * 4 - 2, (i & 2) - 1, (i >> 2) * 3) / fx!(4) - fx3!(0, 0, 0.375)
    };
    assert_tossed_alike(
        [&Shape::cuboid(fx3!(1, 0.5, 0.75)), &Shape::hull((0..8).map(corner))],
        0.25,
    );
}

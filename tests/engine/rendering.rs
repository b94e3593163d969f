//! Interpolation, smoothing and floats.

use lockframe::kit::blocks::{self, Part};
use lockframe::kit::{Interpolation, PoseHistory, Smoother};

use crate::support::*;

fn glider(origin: FxVec3) -> Sim {
    let mut setup = Setup::weightless();
    setup.dynamic(cube(1.0), |body| {
        body.position(origin).velocity(fx3!(60, 0, 0)).angular_velocity(fx3!(0, 60, 0))
    });
    setup.start()
}

#[test]
fn poses_are_blended_and_exported_from_the_camera() {
    let camera = fx3!(1.5e9, 0, -1e9);
    let (before, mut poses) = (glider(camera).frame, Vec::new());
    Interpolation::new(&before, &step(&before), fx!(0.25))
        .export(camera - FxVec3::Y * fx!(0.125), &mut poses);
    assert_eq!((poses.len(), poses[0].position), (1, [0.25, 0.125, 0.0]));
    assert_near!(poses[0].rotation[1].into(), 0.125f64.sin(), 2e-5);
}

#[test]
fn a_blend_turns_at_a_steady_rate_however_fast_the_spin() {
    let mut rng = FxRng::new(1);
    for spin in 1..100 {
        let mut setup = Setup::weightless();
        let start = FxQuat::from_axis_angle(rng.direction(), rng.range(fx!(0)..fx!(6)));
        let spin = rng.direction() * Fx::from(spin) / fx!(4);
        setup.dynamic(ball(1.0), |body| body.rotation(start).angular_velocity(spin));
        let before = setup.start().frame;
        let after = step(&before);
        let [from, to] = [&before, &after].map(|frame| frame.bodies().next().unwrap());
        let fraction = rng.range(fx!(0)..fx!(1));
        let drawn = Interpolation::new(&before, &after, fraction).pose(to.id()).unwrap().rotation;
        let exact = from.rotation().slerp(to.rotation(), fraction);
        assert!(drawn.angle_between(exact) <= Fx::DELTA * 5, "{drawn} for {exact}");
    }
}

#[test]
fn nothing_sweeps_across_a_teleport_a_spawn_or_a_reused_handle() {
    let mut sim = glider(FxVec3::ZERO);
    let (start, collider) = (sim.frame.clone(), sim.body(0).collider());
    let drawn_x = |from: &Frame, to: &Frame, id| {
        Interpolation::new(from, to, fx!(0.5)).pose(id).map(|pose| pose.position.x)
    };
    sim.edit(0).set_position(fx3!(0.25, 0, 0)).unwrap();
    assert_eq!(drawn_x(&start, &step(&sim.frame), sim.ids[0]), Some(fx!(1.25)));

    let [(predicted, id), (corrected, same_id)] = [fx3!(10, 0, 0), fx3!(20, 0, 0)].map(|place| {
        let mut frame = start.clone();
        let id = frame.spawn(Body::dynamic(collider.clone()).position(place)).unwrap();
        (step(&frame), id)
    });
    assert_eq!(id, same_id);
    assert_eq!(
        [drawn_x(&start, &predicted, id), drawn_x(&predicted, &step(&corrected), id)],
        [Some(fx!(10)), Some(fx!(20))]
    );
    assert_eq!(drawn_x(&predicted, &start, id), None);
}

#[test]
fn a_correction_fades_over_the_given_frames_unless_it_is_large() {
    for (sideways, expected) in [(fx!(60), [0.0, 0.25, 0.5, 0.75, 1.0, 1.0]), (fx!(240), [4.0; 6])]
    {
        let mut sim = glider(FxVec3::ZERO);
        let predicted = step(&sim.frame);
        sim.edit(0).set_velocity(fx3!(60, 0, 0) + FxVec3::Z * sideways);
        sim.edit(0).set_angular_velocity(FxVec3::ZERO);
        let (corrected, mut smoother) = (step(&sim.frame), Smoother::new(4, fx!(2)));
        smoother.correct(&predicted, &corrected);
        for z in expected {
            let pose = Interpolation::new(&corrected, &corrected, Fx::ONE)
                .smoothed(&smoother)
                .pose(sim.ids[0])
                .unwrap();
            assert_near!(pose.position.z.to_num(), z, 1e-4);
            assert_near!(pose.rotation.to_axis_angle().1.to_num(), f64::max(1.0 - z, 0.0), 1e-3);
            smoother.advance();
        }
    }
}

#[test]
#[cfg(all(feature = "glam_0_32", feature = "glam_0_34", feature = "mint_0_5"))]
fn glam_and_mint_agree_with_the_engine() {
    let (vector, rotation) = (fx3!(1, -2.5, 3), FxQuat::from_axis_angle(fx3!(1, 1, 0), fx!(1)));
    let turned = glam_0_34::Quat::from(rotation) * glam_0_34::Vec3::from(vector);
    assert!(FxVec3::try_from(turned).unwrap().distance(rotation * vector) < fx!(0.0001));
    assert_eq!(FxVec3::try_from(glam_0_32::Vec3::from(vector)), Ok(vector));
    assert_eq!(mint::Quaternion::<f32>::from(rotation).s, rotation.to_f32()[3]);
    assert_eq!(mint::Point3::<f32>::from(vector).y, -2.5);
    assert!(FxVec3::try_from(glam_0_34::Vec3::NAN).is_err());
}

/// A frame with a rotor on a hinge, whose origin lies metres from the hub, and a sensor on the rotor.
fn rotor(length: i64) -> (Frame, [BodyId; 2], JointId, FxVec3) {
    let mut frame = Setup::weightless().start().frame;
    let mast = blocks::spawn(
        &mut frame,
        Body::fixed(BodyCollider::None),
        &[Part::new(1, [0; 3], [13, 1, 3])],
    )
    .unwrap();
    let (hub, blade) = (fx3!(3.125, 1.125, 0.625), Part::new(2, [12, 4, 2], [length, 1, 1]));
    let (hinge, body) = (Joint::hinge(hub, FxVec3::Z), Body::dynamic(BodyCollider::None));
    let (rotor, bearing) = blocks::spawn_on_joint(&mut frame, mast, hinge, body, &[blade]).unwrap();
    let sensor = Body::fixed(BakedShape::new(ball(0.1)).unwrap()).sensor().parent(rotor);
    let sensor = frame.spawn(sensor).unwrap();
    (frame, [rotor, sensor], bearing, hub)
}

#[test]
fn a_spinning_part_is_drawn_smoothed_and_rewound_on_its_bearing() {
    for length in [1, 8] {
        let (predicted, bodies, bearing, hub) = rotor(length);
        let mut frame = predicted.clone();
        frame
            .joint_mut(bearing)
            .unwrap()
            .set_motor(JointAxis::RotationX, Motor::new(fx!(30), fx!(50000)))
            .unwrap();
        (0..4).for_each(|_| frame = step(&frame));
        let (mut smoother, mut history) = (Smoother::new(10, fx!(5)), PoseHistory::new(2));
        smoother.correct(&predicted, &frame);
        history.record(&frame, bodies);
        for _ in 0..10 {
            let next = step(&frame);
            history.record(&next, bodies);
            let plain = Interpolation::new(&frame, &next, fx!(0.5));
            for id in bodies {
                assert_eq!(history.pose(id, frame.tick(), fx!(0.5)), Ok(plain.pose(id)));
                for pose in [plain, plain.smoothed(&smoother)].map(|drawn| drawn.pose(id).unwrap())
                {
                    assert_near!(
                        V::of(pose.transform_point(hub) - hub).length(),
                        0.0,
                        0.005,
                        "{length} blocks"
                    );
                }
            }
            smoother.advance();
            frame = next;
        }
    }
}

#[test]
fn a_tumbling_body_is_drawn_along_the_way_of_its_centre() {
    let mut setup = Setup::weightless();
    let shape = Shape::compound([Child::new(0, cube(0.5)).position(fx3!(4, 0, 0))]);
    setup.dynamic(shape, |body| body.velocity(fx3!(60, 0, 0)).angular_velocity(fx3!(0, 60, 0)));
    let Sim { frame, ids, .. } = setup.start();
    let drawn = Interpolation::new(&frame, &step(&frame), fx!(0.25)).pose(ids[0]).unwrap();
    assert_near!(
        (V::of(drawn.transform_point(fx3!(4, 0, 0))) - V(4.25, 0.0, 0.0)).length(),
        0.0,
        0.001
    );
}

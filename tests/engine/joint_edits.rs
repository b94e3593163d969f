//! Making, changing and removing joints in play.

use lockframe::snapshot::diff;

use crate::support::*;

const HOOK: usize = 0;
const UPPER: usize = 1;
const LOWER: usize = 2;

/// Two overlapping balls that sleep under a hook.
fn mobile(hook: BodyKind) -> (Sim, [JointId; 2]) {
    let mut setup = Setup::new();
    setup.add(Body::new(hook, BodyCollider::None));
    [-1.0, -1.6]
        .into_iter()
        .for_each(|y| _ = setup.dynamic(ball(0.5), |body| body.position(at(0.0, y, 0.0))));
    let mut sim = setup.start();
    let joints = [
        sim.join(HOOK, UPPER, Joint::hinge(FxVec3::ZERO, FxVec3::Z)),
        sim.join(UPPER, LOWER, Joint::slider(FxVec3::ZERO, FxVec3::Y).limits(fx!(0), fx!(0))),
    ];
    sim.run(1.5);
    assert!(sim.body(UPPER).is_asleep() && sim.body(LOWER).is_asleep());
    (sim, joints)
}

#[test]
fn joined_bodies_do_not_collide_unless_asked() {
    let (mut sim, [_, slider]) = mobile(BodyKind::Static);
    sim.frame.joint_mut(slider).unwrap().set_limits(JointAxis::X, [fx!(-0.1), fx!(0)]).unwrap();
    assert!(sim.contacts(1.0)[0].is_empty());
    let second = sim.join(LOWER, UPPER, Joint::distance(FxVec3::ZERO, FxVec3::ZERO));
    sim.frame.joint_mut(slider).unwrap().set_collide(true);
    assert!(sim.contacts(1.0)[0].is_empty(), "one joint is enough to part them");
    sim.frame.remove_joint(second).unwrap();
    assert_eq!(sim.contacts(1.0)[0].len(), 1);
    sim.frame.joint_mut(slider).unwrap().set_collide(false);
    assert_eq!(sim.contacts(1.0)[1].len(), 1);
}

#[test]
fn joined_bodies_wake_together_and_with_what_they_hang_on() {
    let edits: [fn(&mut Sim, [JointId; 2]); 6] = [
        |sim, _| sim.edit(UPPER).apply_impulse(fx3!(900, 0, 0)),
        |sim, _| sim.edit(HOOK).set_velocity(fx3!(0, 1, 0)),
        |sim, _| sim.edit(HOOK).set_position(fx3!(0, 1, 0)).unwrap(),
        |sim, _| sim.edit(HOOK).set_enabled(false),
        |sim, [hinge, _]| sim.frame.remove_joint(hinge).unwrap(),
        |sim, [hinge, _]| {
            sim.frame
                .joint_mut(hinge)
                .unwrap()
                .set_motor(JointAxis::RotationX, Motor::new(fx!(1), fx!(1e6)))
                .unwrap()
        },
    ];
    for (case, edit) in edits.into_iter().enumerate() {
        let (mut sim, joints) = mobile(BodyKind::Kinematic);
        let before = sim.position(LOWER);
        edit(&mut sim, joints);
        sim.run(0.5);
        assert!((sim.position(LOWER) - before).length() > 0.1, "case {case}");
    }
}

#[test]
fn a_slow_kinematic_body_keeps_what_it_holds_awake_until_it_stops() {
    let (mut sim, _) = mobile(BodyKind::Kinematic);
    sim.edit(HOOK).set_velocity(fx3!(0, 0.002, 0));
    sim.run(10.0);
    assert_near!(sim.position(LOWER).1, -1.58, 0.002);
    sim.edit(HOOK).set_velocity(FxVec3::ZERO);
    sim.run(1.0);
    assert!(sim.body(LOWER).is_asleep());
}

#[test]
fn a_teleported_hook_reels_its_load_in_at_no_more_than_thirty_metres_a_second() {
    for solver in SOLVERS {
        let (mut sim, joints) = mobile(BodyKind::Static);
        joints.iter().for_each(|&joint| sim.frame.joint_mut(joint).unwrap().set_solver(solver));
        sim.edit(HOOK).set_position(fx3!(30, 5, 0)).unwrap();
        sim.watch(2.0, |sim| {
            assert!(sim.velocity(LOWER).length() <= 30.0, "{solver:?}: {:?}", sim.velocity(LOWER))
        });
        assert!(joints.iter().all(|&joint| sim.gap(joint) < 0.01));
    }
}

#[test]
fn a_joint_goes_with_its_body_and_rests_while_they_are_in_different_worlds() {
    let (mut sim, [hinge, slider]) = mobile(BodyKind::Static);
    assert_eq!(sim.body(UPPER).joints(), [hinge, slider]);
    let saved = sim.frame.clone();
    sim.frame.remove(sim.ids[UPPER]).unwrap();
    assert_eq!((sim.frame.joint_count(), sim.body(LOWER).joints()), (0, &[][..]));
    assert_eq!(sim.refusal(|sim| sim.frame.remove_joint(hinge)), FrameError::StaleJoint(hinge));
    assert!(sim.join(HOOK, LOWER, Joint::fixed()) > slider);

    sim.frame = saved;
    sim.edit(LOWER).set_world(1);
    sim.frame = Frame::from_bytes(&sim.frame.to_bytes(), sim.frame.assets()).unwrap();
    sim.run(0.2);
    assert_near!(sim.velocity(LOWER).1, -G * 0.2, 0.001);
    assert_eq!(sim.joint(slider).force(), FxVec3::ZERO);
    [HOOK, UPPER].into_iter().for_each(|body| sim.edit(body).set_world(1));
    sim.run(2.0);
    assert!(sim.gap(slider) < 0.001);
}

#[test]
fn anchors_follow_their_bodys_scale_and_not_its_centre_of_mass() {
    let (mut sim, [_, slider]) = mobile(BodyKind::Static);
    sim.frame.remove_joint(slider).unwrap();
    sim.edit(UPPER).set_local_center_of_mass(fx3!(0, -0.3, 0)).unwrap();
    sim.edit(UPPER).set_scale(fx!(2)).unwrap();
    sim.edit(LOWER).set_enabled(false);
    sim.run(2.0);
    assert_near!(sim.position(UPPER).1, -2.0, 0.001);
}

#[test]
fn setting_what_a_joint_shows_changes_nothing() {
    let (mut sim, [hinge, _]) = mobile(BodyKind::Static);
    let before = sim.frame.clone();
    let mut joint = sim.frame.joint_mut(hinge).unwrap();
    JointAxis::ALL
        .into_iter()
        .for_each(|axis| joint.set_freedom(axis, joint.freedom(axis)).unwrap());
    joint.set_local_frames(joint.local_frames()).and(joint.set_bodies(joint.bodies())).unwrap();
    joint.set_collide(joint.collide());
    assert_eq!(sim.frame.to_bytes(), before.to_bytes());

    sim.frame.joint_mut(hinge).unwrap().set_break_force(fx!(5)).unwrap();
    assert_eq!(
        diff(&before, &sim.frame)[0].to_string(),
        "joint 1 of body 1 and body 2: break_force: none | 5"
    );
}

#[test]
fn bad_joints_are_refused_and_change_nothing() {
    use FrameError::*;
    let (mut sim, [hinge, _]) = mobile(BodyKind::Static);
    let (hook, upper, stale) = (sim.ids[HOOK], sim.ids[UPPER], BodyId::from_bits(99 << 24));
    let alien = sim.frame.spawn(Body::fixed(BodyCollider::None).world(3)).unwrap();
    let (origin, x) = (FxVec3::ZERO, FxVec3::X);
    let cases = [
        (upper, Joint::fixed(), SameBody(upper)),
        (stale, Joint::fixed(), StaleBody(stale)),
        (alien, Joint::fixed(), DifferentWorlds([upper, alien])),
        (hook, Joint::hinge(origin, origin), ZeroDirection),
        (hook, Joint::wheel(origin, x, -x), ParallelAxes),
        (
            hook,
            Joint::slider(origin, x).limits(fx!(1), fx!(-1)),
            InvertedLimits { min: fx!(1), max: fx!(-1) },
        ),
        (
            hook,
            Joint::fixed().motor(Motor::new(fx!(1), fx!(1))),
            NoSuchAxis { kind: JointKind::Fixed, axis: JointAxis::X },
        ),
        (
            hook,
            Joint::from_local_frames(
                JointKind::Ball,
                [FxPose::new(origin, FxQuat::from_xyzw(fx!(0), fx!(0), fx!(0), fx!(0))); 2],
            ),
            ZeroRotation,
        ),
    ];
    for (other, joint, error) in cases {
        assert_eq!(sim.refusal(|sim| sim.frame.join(upper, other, joint)), error);
    }
    let out_of_range = [
        Joint::ball(fx3!(1e5, 0, 0)),
        Joint::ball(FxVec3::splat(Fx::MAX)),
        Joint::ball(origin).swing_limit(fx!(-1)),
        Joint::ball(origin).limits(fx!(-4), fx!(4)),
        Joint::rod(FxVec3::splat(Fx::MIN), FxVec3::splat(Fx::MAX)),
        Joint::distance(origin, x).limits(fx!(-1), fx!(1)),
        Joint::hinge(origin, x).spring(Spring::new(fx!(-1), fx!(0))),
        Joint::hinge(origin, x).motor(Motor::new(fx!(1), fx!(-1))),
        Joint::fixed().break_force(fx!(-1)),
    ];
    for joint in out_of_range {
        assert!(matches!(sim.refusal(|sim| sim.frame.join(upper, hook, joint)), OutOfRange(_)));
    }
    let inverted = sim.refusal(|sim| {
        sim.frame.joint_mut(hinge)?.set_limits(JointAxis::RotationX, [fx!(2), fx!(1)])
    });
    assert!(matches!(inverted, InvertedLimits { .. }));
    assert_eq!(
        sim.refusal(|sim| sim.frame.joint_mut(hinge)?.set_bodies([hook; 2])),
        SameBody(hook)
    );
}

//! The kit's ragdoll.

use lockframe::kit::{Humanoid, Limb, Ragdoll};

use crate::support::*;

fn spawn(sim: &mut Sim, build: Humanoid, pose: FxPose, velocity: FxVec3) -> Ragdoll {
    let like = Body::dynamic(BodyCollider::None).velocity(velocity).tag(7);
    let ragdoll = build.spawn(&mut sim.frame, pose, like).unwrap();
    sim.ids = ragdoll.bodies.into();
    ragdoll
}

#[test]
fn it_has_its_lengths_and_its_mass_and_starts_without_strain() {
    let stocky = Humanoid::new(fx!(1.3))
        .leg_length(fx!(0.4))
        .arm_length(fx!(0.6))
        .chest_width(fx!(0.5))
        .mass(fx!(90));
    let lanky =
        Humanoid::new(fx!(4)).leg_length(fx!(2.55)).arm_length(fx!(0.85)).chest_width(fx!(0.62));
    for build in
        [Humanoid::new(fx!(1.8)), Humanoid::new(fx!(0.3)), Humanoid::new(fx!(50)), stocky, lanky]
    {
        let mut sim = Setup::weightless().start();
        let ragdoll = spawn(&mut sim, build, FxPose::IDENTITY, FxVec3::ZERO);
        let aabb = |limb: Limb| sim.frame.body(ragdoll[limb]).unwrap().aabb();
        let (height, mass) = (build.height.to_num::<f64>(), build.mass.to_num::<f64>());
        let lengths = [
            (aabb(Limb::Head).max.y - aabb(Limb::LeftShin).min.y, build.height),
            (aabb(Limb::RightThigh).max.y, build.leg_length),
            (aabb(Limb::LeftUpperArm).union(aabb(Limb::LeftForearm)).size().y, build.arm_length),
            (aabb(Limb::Chest).size().x, build.chest_width),
        ];
        lengths
            .iter()
            .for_each(|(got, wanted)| assert_near!(got.to_num(), wanted.to_num(), 0.001 * height));
        assert!(aabb(Limb::LeftForearm).max.x < 0 && ragdoll.joint(Limb::Pelvis).is_none());
        assert_near!((0..11).map(|limb| sim.mass(limb)).sum(), mass, 0.001 * mass);
        let start: Vec<_> = (0..11).map(|limb| sim.position(limb)).collect();
        sim.run(1.0);
        for (limb, start) in start.into_iter().enumerate() {
            assert_near!(
                (sim.position(limb) - start).length(),
                0.0,
                0.001 * height,
                "{limb} of {build:?}"
            );
        }
    }
    assert_near!(Humanoid::new(fx!(1.8)).mass.to_num(), 80.0, 0.01);
}

#[test]
fn knees_bend_backwards_and_elbows_forwards() {
    for (limb, push, bends) in [
        (Limb::LeftShin, 1, true),
        (Limb::RightShin, -1, false),
        (Limb::LeftForearm, -1, true),
        (Limb::RightForearm, 1, false),
    ] {
        let mut sim = Setup::weightless().start();
        let ragdoll = spawn(&mut sim, Humanoid::new(fx!(1.8)), FxPose::IDENTITY, FxVec3::ZERO);
        sim.edit(limb as usize - 1).set_kind(BodyKind::Static).unwrap();
        sim.edit(limb as usize).set_velocity(FxVec3::from_ints(0, 0, push));
        sim.run(0.3);
        let angle = sim.coordinate(ragdoll.joint(limb).unwrap(), JointAxis::RotationX);
        assert_eq!(angle.abs() > 0.3, bends, "{limb:?}: {angle}");
    }
}

/// An iterative joint opens by 0.6·h²·F/m, and the end of a rod has a quarter of its mass. An arm under the chest bears enough
/// for 5 mm.
fn opening_under_load(sim: &Sim, id: JointId) -> f64 {
    let joint = sim.joint(id);
    let mass = |body| sim.frame.body(body).unwrap().mass().unwrap().to_num::<f64>();
    let inverse_mass: f64 = joint.bodies().map(|body| 4.0 / mass(body)).iter().sum();
    0.6 * V::of(joint.force()).length() * inverse_mass / 240f64.powi(2)
}

#[test]
fn it_falls_in_one_piece_and_comes_to_rest() {
    crate::rates::assert_rate(20, 4, |seed, trial| {
        let (mut sim, mut rng) = (Setup::new().ground().start(), scene_rng(seed));
        let pose = FxPose::new(
            fx3!(0, 2, 0),
            FxQuat::from_axis_angle(rng.direction(), rng.range(fx!(0)..fx!(3))),
        );
        let ragdoll = spawn(&mut sim, Humanoid::new(fx!(1.8)), pose, rng.direction() * fx!(5));
        sim.watch(8.0, |sim| assert!(ragdoll.joints.iter().all(|&joint| sim.gap(joint) < 0.1)));
        for joint in ragdoll.joints {
            assert!(sim.gap(joint) < opening_under_load(&sim, joint) + 0.003, "seed {seed}");
        }
        assert!((0..11).all(|limb| (0.0..1.0).contains(&sim.position(limb).1)));
        trial.check("it sleeps", sim.frame.awake_count() == 0);
    });
}

#[test]
fn a_build_out_of_range_is_refused() {
    let mut sim = Setup::new().start();
    let far = FxPose::new(fx3!(0, 1999999999, 0), FxQuat::IDENTITY);
    let usual = Humanoid::new(fx!(1.8));
    for (build, pose) in [
        (Humanoid::new(Fx::MAX), FxPose::IDENTITY),
        (usual.leg_length(fx!(2)), FxPose::IDENTITY),
        (usual, far),
    ] {
        let error =
            sim.refusal(|sim| build.spawn(&mut sim.frame, pose, Body::dynamic(BodyCollider::None)));
        assert!(matches!(error, FrameError::OutOfRange(_)));
    }
}

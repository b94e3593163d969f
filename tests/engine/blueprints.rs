//! Storing machines, and pasting them.

use lockframe::kit::blocks::{self, Blueprint};

use crate::blocks::car;
use crate::forgery::reseal;
use crate::support::*;

fn track() -> Sim {
    Setup::new().made_of(friction(1.0)).ground().start()
}

#[test]
fn a_pasted_machine_has_the_stored_origins_and_drives_like_its_original() {
    let (mut original, mut copy) = (track(), track());
    let (chassis, _) = car(&mut original);
    let blueprint = Blueprint::of_machine(&original.frame, chassis).unwrap();
    let loaded = Blueprint::from_bytes(&blueprint.to_bytes()).unwrap();
    assert_eq!(loaded, blueprint);

    let offset = fx3!(-30.1, 0, 7.3);
    let pasted = loaded.paste(&mut copy.frame, FxPose::new(offset, FxQuat::IDENTITY)).unwrap();
    assert_eq!((pasted.bodies.len(), pasted.joints.len()), (5, 4));
    assert_eq!(copy.frame.body(pasted.bodies[0]).unwrap().position(), fx3!(4, 0, 4) + offset);
    [&mut original, &mut copy].into_iter().for_each(|sim| sim.run(2.0));
    let [first, second] =
        [original.frame.body(chassis), copy.frame.body(pasted.bodies[0])].map(Result::unwrap);
    assert_eq!(blocks::parts(&first), blocks::parts(&second));
    assert!(first.velocity().z > 4);
    assert_near!(V::of(second.position() - first.position() - offset).length(), 0.0, 0.002);
}

#[test]
fn a_blueprint_holds_no_motion_and_no_solver_state() {
    let mut sim = track();
    let (chassis, _) = car(&mut sim);
    let poses: Vec<_> = sim.frame.bodies().map(|body| (body.id(), body.pose())).collect();
    let start = sim.frame.clone();
    let [sooner, later] = [0.1, 0.2].map(|seconds| {
        sim.frame = start.clone();
        sim.run(seconds);
        poses
            .iter()
            .for_each(|&(id, pose)| sim.frame.body_mut(id).unwrap().set_pose(pose).unwrap());
        Blueprint::of_machine(&sim.frame, chassis).unwrap()
    });
    assert_eq!(sooner, later);
}

#[test]
fn a_damaged_blueprint_is_refused_and_a_forged_one_is_harmless() {
    let mut sim = track();
    let (chassis, _) = car(&mut sim);
    let bytes = Blueprint::of_machine(&sim.frame, chassis).unwrap().to_bytes();
    assert!(Blueprint::from_bytes(&sim.frame.to_bytes()).is_err());
    let (empty, mut refusals) = (track().frame, 0);
    for place in 0..bytes.len() {
        assert!(Blueprint::from_bytes(&bytes[..place]).is_err());
        let mut altered = bytes.clone();
        altered[place] ^= 1 << (place % 8);
        assert!(Blueprint::from_bytes(&altered).is_err());
        reseal(&mut altered);
        let (Ok(forged), mut frame) = (Blueprint::from_bytes(&altered), empty.clone()) else {
            continue;
        };
        if forged.paste(&mut frame, FxPose::IDENTITY).is_ok() {
            Frame::from_bytes(&step(&frame).to_bytes(), frame.assets()).unwrap();
        } else {
            refusals += 1;
            assert_eq!(frame.checksum(), empty.checksum());
        }
    }
    assert!(refusals > 0);
}

#[test]
fn pasting_needs_the_assets_that_a_blueprint_names() {
    let mut setup = Setup::new();
    setup.anchor();
    setup.dynamic(ball(1.0), |body| body);
    let sim = setup.start();
    let blueprint = Blueprint::of(&sim.frame, sim.ids.clone()).unwrap();
    let error =
        Setup::new().start().refusal(|bare| blueprint.paste(&mut bare.frame, FxPose::IDENTITY));
    assert!(error.to_string().contains("collider"), "{error}");
}

#[test]
fn a_pasted_hinge_keeps_its_whole_turns() {
    let mut setup = Setup::weightless();
    let (base, drum) = (setup.anchor(), setup.dynamic(cube(1.0), |body| body));
    let mut sim = setup.start();
    let winch = Joint::hinge(FxVec3::ZERO, FxVec3::X).limits(fx!(7), fx!(9)).motor(Motor::servo(
        fx!(8),
        fx!(5),
        fx!(1e5),
    ));
    sim.join(base, drum, winch);
    sim.run(3.0);
    let blueprint =
        Blueprint::from_bytes(&Blueprint::of(&sim.frame, sim.ids.clone()).unwrap().to_bytes())
            .unwrap();
    let copy =
        blueprint.paste(&mut sim.frame, FxPose::new(fx3!(5, 0, 0), FxQuat::IDENTITY)).unwrap();
    sim.watch(0.2, |sim| {
        assert_near!(sim.coordinate(copy.joints[0], JointAxis::RotationX), 8.0, 0.001)
    });
}

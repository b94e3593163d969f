//! Gears between hinges and sliders.

use crate::support::*;

const TURN: JointAxis = JointAxis::RotationX;

/// Two wheels with an inertia of 1 kg·m² on hinges, of which the first is driven by 10 N·m.
struct Train {
    sim: Sim,
    wheels: [usize; 2],
    hinges: [JointId; 2],
    gear: JointId,
}

impl Train {
    fn new(ratio: f64) -> Self {
        let mut setup = Setup::weightless();
        let (case, hubs) = (setup.anchor(), [FxVec3::ZERO, fx3!(2, 0, 0)]);
        let wheels =
            hubs.map(|hub| setup.dynamic(cube(1.0), |body| body.position(hub).mass(fx!(6))));
        let mut sim = setup.start();
        let hinges = [0, 1].map(|i| sim.join(case, wheels[i], Joint::hinge(hubs[i], FxVec3::Z)));
        let motor = Motor::new(fx!(100), fx!(10));
        sim.frame.joint_mut(hinges[0]).unwrap().set_motor(TURN, motor).unwrap();
        let gear = sim.join(wheels[0], wheels[1], Joint::gear(hinges[0], hinges[1], fx(ratio)));
        Self { sim, wheels, hinges, gear }
    }
}

#[test]
fn a_gear_keeps_its_ratio_through_many_turns_and_passes_on_the_inertia() {
    for ratio in [-1.0, 0.25, -3.0, 40.0, 0.0] {
        let Train { mut sim, wheels, hinges, .. } = Train::new(ratio);
        sim.watch(3.0, |sim| {
            let [first, second] = hinges.map(|hinge| sim.coordinate(hinge, TURN));
            assert_near!(second, first * ratio, 0.002, "at {ratio}");
        });
        let speed = 30.0 / (1.0 + ratio * ratio);
        assert_near!(sim.spin(wheels[0]).2, speed, speed * 0.01, "at {ratio}");
    }
}

#[test]
fn a_rack_falls_as_fast_as_its_pinion_lets_it() {
    let mut setup = Setup::new();
    let case = setup.anchor();
    let pinion = setup.dynamic(cube(1.0), |body| body.mass(fx!(6)));
    let rack = setup.dynamic(cube(0.2), |body| body.position(fx3!(2, 0, 0)).mass(fx!(4)));
    let mut sim = setup.start();
    let hinge = sim.join(case, pinion, Joint::hinge(FxVec3::ZERO, FxVec3::Z));
    let slider = sim.join(case, rack, Joint::slider(fx3!(2, 0, 0), FxVec3::Y));
    sim.join(pinion, rack, Joint::gear(hinge, slider, fx!(0.5)));
    sim.run(1.0);
    // The pinion counts as a mass of I/r² = 4 kg.
    assert_near!(sim.velocity(rack).1, -G / 2.0, 0.01);
    assert_near!(sim.coordinate(slider, JointAxis::X), 0.5 * sim.coordinate(hinge, TURN), 0.001);
}

#[test]
fn a_new_ratio_goes_on_from_the_present_pose() {
    let Train { mut sim, hinges, gear, .. } = Train::new(1.0);
    sim.run(1.0);
    let before = hinges.map(|hinge| sim.coordinate(hinge, TURN));
    sim.frame.joint_mut(gear).unwrap().set_ratio(fx!(0.5)).unwrap();
    sim.run(1.0);
    let [first, second] = [0, 1].map(|i| sim.coordinate(hinges[i], TURN) - before[i]);
    assert_near!(second, first * 0.5, 0.002);
    assert_eq!((sim.joint(gear).ratio(), sim.joint(gear).geared()), (Some(fx!(0.5)), Some(hinges)));
}

#[test]
fn a_gear_goes_with_either_joint() {
    for removed in 0..2 {
        let Train { mut sim, hinges, gear, .. } = Train::new(2.0);
        sim.frame.remove_joint(hinges[removed]).unwrap();
        assert!(sim.frame.joint(gear).is_err() && sim.frame.joint(hinges[1 - removed]).is_ok());
    }
}

#[test]
fn joints_that_do_not_suit_a_gear_are_refused() {
    let Train { mut sim, wheels, hinges, .. } = Train::new(2.0);
    let socket = sim.join(wheels[0], wheels[1], Joint::ball(FxVec3::X));
    let [a, b] = wheels.map(|wheel| sim.ids[wheel]);
    let mut refusal = |first, second| {
        sim.refusal(|sim| sim.frame.join(a, b, Joint::gear(first, second, Fx::ONE)))
    };
    assert_eq!(refusal(hinges[0], socket), FrameError::NotGearable { joint: socket, body: b });
    assert_eq!(
        refusal(hinges[1], hinges[0]),
        FrameError::NotGearable { joint: hinges[1], body: a }
    );
    assert_eq!(refusal(hinges[0], hinges[0]), FrameError::GearWithoutJoints);
    let error = sim.refusal(|sim| sim.frame.joint_mut(socket).unwrap().set_ratio(Fx::ONE));
    assert!(matches!(error, FrameError::NotAGear(_)));
}

#[test]
fn a_diff_names_a_ratio() {
    let [first, second] = [1.0, 2.0].map(|ratio| Train::new(ratio).sim.frame);
    let differences = format!("{:?}", lockframe::snapshot::diff(&first, &second));
    assert!(differences.contains("ratio"), "{differences}");
}

#[cfg(feature = "scene")]
#[test]
fn a_scene_file_has_gears_friction_resistances_and_the_bounce_threshold() {
    let scene = r#"
        world = { gravity = [0, 0, 0], bounce_threshold = 0.125 }
        materials.felt = { rolling_resistance = 0.25, spinning_resistance = 0.5 }
        body = [
            { name = "case", kind = "static", shape = { sphere = 0.1 }, position = [0, 5, 0] },
            { name = "a", shape = { sphere = 0.5 }, material = "felt" },
            { name = "b", shape = { sphere = 0.5 }, position = [2, 0, 0] },
        ]
        joint = [
            { name = "in", kind = "hinge", bodies = ["case", "a"], anchor = [0, 0, 0], axis = [0, 0, 1] },
            { name = "out", kind = "hinge", bodies = ["case", "b"], anchor = [2, 0, 0], axis = [0, 0, 1], friction = 3 },
            { kind = "gear", bodies = ["a", "b"], joints = ["in", "out"], ratio = -2 },
        ]
    "#;
    let frame = lockframe::scene::Scene::parse(scene, "gears.toml").unwrap().start().frame;
    assert_eq!(frame.settings().bounce_threshold(), fx!(0.125));
    let joints: Vec<_> = frame.joints().collect();
    assert_eq!(joints[1].freedom(TURN).friction, Some(fx!(3)));
    assert_eq!(joints[2].geared(), Some([joints[0].id(), joints[1].id()]));
    assert_eq!(joints[2].ratio(), Some(fx!(-2)));
}

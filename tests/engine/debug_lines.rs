//! Polygons, contact points and overlays.

use std::f64::consts::TAU;

use lockframe::frame::SpatialMap;
use lockframe::kit::blocks::{self, Part};
use lockframe::kit::{DebugLine, Overlay};

use crate::director::Director;
use crate::support::*;

fn length(lines: &[DebugLine]) -> f64 {
    lines.iter().map(|line| V::of(line.ends[1] - line.ends[0]).length()).sum()
}

#[test]
fn polygons_face_outwards_and_enclose_the_volume() {
    let pair = [
        Child::new(1, cube(1.0))
            .position(fx3!(3, 0, 0))
            .rotation(FxQuat::from_axis_angle(FxVec3::ONE, fx!(1))),
        Child::new(2, prism(5, 1.0, 2.0)),
    ];
    let sixteen_sides = (TAU / 16.0).sin() / (TAU / 16.0);
    // A ball's facets cut it short in two directions.
    let shapes = [
        (cube(2.0), 1.0, 0.001),
        (Shape::compound(pair), 1.0, 0.001),
        (cylinder(1.0, 3.0), sixteen_sides, 0.001),
        (ball(2.0), sixteen_sides.powi(2), 0.015),
        (Shape::capsule(fx!(1), fx!(2)), sixteen_sides, 0.02),
    ];
    for (shape, part, tolerance) in shapes {
        let baked = BakedShape::new(shape).unwrap();
        let cones = |polygon: &Vec<FxVec3>| {
            let cone =
                |side: &[FxVec3]| V::of(polygon[0]).dot(V::of(side[0]).cross(V::of(side[1]))) / 6.0;
            polygon[1..].windows(2).map(cone).sum::<f64>()
        };
        let volume: f64 = baked.polygons().iter().map(cones).sum();
        assert_near!(
            volume / baked.volume().to_num::<f64>(),
            part,
            tolerance,
            "{:?}",
            baked.shape()
        );
    }
    assert_eq!(BakedShape::new(grid(3, 1.0, |_, _| 0.0)).unwrap().polygons().len(), 18);
}

#[test]
fn the_contacts_under_a_stack_bear_its_weight_awake_and_asleep() {
    let mut setup = Setup::new().ground();
    let [lower, upper] =
        [0.5, 1.5].map(|y| setup.dynamic(cube(1.0), |body| body.position(at(0.0, y, 0.0))));
    let mut sim = setup.start();
    for is_asleep in [false, true] {
        sim.run(if is_asleep { 3.0 } else { 0.4 });
        assert_eq!(sim.body(upper).is_asleep(), is_asleep);
        for (below, height, load) in [(0, 0.0, 2000.0), (lower, 1.0, 1000.0)] {
            let mut contacts = sim.frame.contacts();
            contacts.retain(|contact| contact.bodies == [sim.ids[below], sim.ids[below + 1]]);
            assert_eq!(contacts.len(), 4);
            assert_near!(
                contacts.iter().map(|contact| contact.force.to_num::<f64>()).sum(),
                load * G,
                load * 0.1
            );
            for contact in contacts {
                assert_near!((V::of(contact.normal) - V(0.0, 1.0, 0.0)).length(), 0.0, 0.001);
                assert_near!(V::of(contact.point).1, height, 0.01);
            }
        }
    }
    sim.frame.remove(sim.ids[upper]).unwrap();
    assert_eq!(sim.frame.contacts().len(), 4);
}

#[test]
fn overlays_trace_what_they_name() {
    let mut setup = Setup::new().ground();
    let crate_ = setup.dynamic(cube(1.0), |body| body.position(fx3!(1, 1, 1)).scale(fx!(2)));
    let mut sim = setup.start();
    let of_crate = |sim: &Sim, overlay: Overlay| {
        let mut lines = overlay.lines(&sim.frame);
        lines.retain(|line| line.body == Some(sim.ids[crate_]));
        lines
    };
    assert_eq!(of_crate(&sim, Overlay::Sleep), []);
    sim.run(2.0);
    for overlay in [Overlay::Shapes, Overlay::Boxes, Overlay::Sleep] {
        let lines = of_crate(&sim, overlay);
        assert_near!(length(&lines), 24.0, 0.001, "{overlay}");
        assert!(
            lines
                .iter()
                .flat_map(|line| line.ends)
                .all(|end| (end - fx3!(1, 1, 1)).abs().min_element() > 0.99)
        );
    }
    assert!(
        of_crate(&sim, Overlay::Origins)
            .iter()
            .all(|line| line.ends[0] == sim.body(crate_).position())
    );
    assert!(of_crate(&sim, Overlay::Contacts).iter().all(|line| line.ends[0].y.abs() < 0.05));
    assert_eq!(of_crate(&sim, Overlay::Contacts).len(), 16);

    sim.join(0, crate_, Joint::ball(fx3!(1, 5, 1)));
    assert_near!(length(&of_crate(&sim, Overlay::Joints)), 4.0 + 6.0 * 0.125, 0.01);

    // Two by one by one blocks have the edges of their box, and one ring. Their cell has edges of 4 m.
    blocks::spawn(
        &mut sim.frame,
        Body::dynamic(BodyCollider::None),
        &[Part::new(1, [40, 0, 0], [2, 1, 1])],
    )
    .unwrap();
    assert_near!(length(&Overlay::Blocks.lines(&sim.frame)), 4.0 + 1.0 + 48.0, 0.001);
}

#[test]
fn the_cells_of_a_vast_map_take_few_lines() {
    let mut setup = Setup::new();
    setup.dynamic(ball(0.2), |body| body.position(fx3!(0.5, 0.5, 0.5)));
    let mut frame = setup.start().frame;
    frame.set_map(SpatialMap::new(FxVec3::ZERO, fx!(1), [65536, 2, 65536]).unwrap()).unwrap();
    let lines = Overlay::Cells.lines(&frame);
    let is_of_its_cell = |line: &&DebugLine| {
        line.ends.iter().all(|&end| FxAabb::new(FxVec3::ZERO, FxVec3::ONE).contains(end))
    };
    assert_eq!(lines.iter().filter(is_of_its_cell).count(), 12);
    assert!(lines.len() < 500, "{}", lines.len());
}

#[test]
fn every_overlay_draws_generated_scenes_and_changes_nothing() {
    let mut drawn = vec![0; Overlay::ALL.len()];
    for seed in [8, 9, 40, 49, 139] {
        let mut state = Director::game(seed);
        for _ in 0..8 {
            (0..50).for_each(|_| drop(state.advance(&mut Stepper::new(), &[])));
            let before = state.frame.checksum();
            drawn
                .iter_mut()
                .zip(Overlay::ALL)
                .for_each(|(count, overlay)| *count += overlay.lines(&state.frame).len());
            assert_eq!(state.frame.checksum(), before);
        }
    }
    assert!(!drawn.contains(&0), "{drawn:?}");
}

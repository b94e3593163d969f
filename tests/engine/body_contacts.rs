//! The contacts of one body.

use std::collections::BTreeSet;

use crate::director::Director;
use crate::support::*;

#[test]
fn a_table_tells_which_legs_stand_and_what_lies_on_it() {
    let mut setup = Setup::new().ground();
    let leg = |key: u64| {
        let corner = |bit: u64| if key & bit == 0 { -0.4 } else { 0.4 };
        Child::new(key, cube(0.2)).position(at(corner(1), 0.1, corner(2)))
    };
    let top = Child::new(9, Shape::cuboid(fx3!(1, 0.1, 1))).position(fx3!(0, 0.25, 0));
    let table = setup.dynamic(Shape::compound((0..4).map(leg).chain([top])), |b| b.mass(fx!(20)));
    let vase = setup.dynamic(cube(0.2), |b| b.position(fx3!(0, 0.4, 0)).mass(fx!(4)).tag(7));
    let mut sim = setup.start();
    for state in ["awake", "asleep", "woken"] {
        match state {
            "woken" => sim.edit(vase).set_velocity(fx3!(0.1, 0, 0)),
            _ => sim.run(0.45),
        }
        assert_eq!(sim.body(table).is_asleep(), state == "asleep");
        let contacts = sim.frame.contacts_of(sim.ids[table]).unwrap();
        let [legs @ .., load] = &contacts[..] else { panic!("{state}") };
        assert!(
            legs.iter().map(|leg| leg.child).eq((0..4).map(|key| Some(ChildKey(key)))),
            "{state}"
        );
        for leg in legs {
            assert_eq!((leg.other, leg.other_child, leg.normal), (sim.ids[0], None, FxVec3::Y));
            assert_near!(leg.force.to_num::<f64>(), 6.0 * G, 0.5);
        }
        assert_eq!((load.other_tag, load.child), (UserTag(7), Some(ChildKey(9))));
        assert_near!(V::of(load.normal).1, -1.0, 1e-4);
        assert_near!(load.force.to_num::<f64>(), 4.0 * G, 0.5);
    }
    let gone = sim.ids[vase];
    sim.frame.remove(gone).unwrap();
    assert_eq!(sim.frame.contacts_of(gone), Err(FrameError::StaleBody(gone)));
    assert_eq!(sim.frame.contacts_of(sim.ids[table]).unwrap().len(), 4);
}

#[test]
fn the_point_is_the_centre_of_pressure() {
    let mut setup = Setup::new().ground();
    let weighted = |b: Body| b.position(fx3!(0, 0.5, 0)).local_center_of_mass(fx3!(0.2, 0, -0.1));
    let block = setup.dynamic(cube(1.0), weighted);
    let mut sim = setup.start();
    sim.run(1.0);
    let [contact] = sim.frame.contacts_of(sim.ids[block]).unwrap()[..] else { panic!() };
    assert_near!((V::of(contact.point) - V(0.2, 0.0, -0.1)).length(), 0.0, 0.002);
    assert_near!(contact.force.to_num::<f64>(), 1000.0 * G, 10.0);
}

#[test]
fn it_lists_just_what_the_events_say_is_touching() {
    for seed in 0..6 {
        let (mut state, mut stepper) = (Director::game(seed), Stepper::new());
        let mut touching = BTreeSet::new();
        for _ in 0..300 {
            state.advance(&mut stepper, &[]);
            let frame = &state.frame;
            for event in frame.events() {
                if let PhysicsEvent::ContactBegan(contact) = event {
                    touching.insert((contact.bodies, contact.children));
                } else if let PhysicsEvent::ContactEnded(contact) = event {
                    touching.remove(&(contact.bodies, contact.children));
                }
            }
            let mut listed = BTreeSet::new();
            for id in frame.bodies().map(|body| body.id()) {
                let contacts = frame.contacts_of(id).unwrap().into_iter().filter(|c| id < c.other);
                listed.extend(contacts.map(|c| ([id, c.other], [c.child, c.other_child])));
            }
            // A paused step leaves the edits before it unreported.
            if frame.settings().time_scale() != TimeScale::Paused {
                // Bodies that meet and fly apart within a step have their end reported in the next.
                let have_parted = |bodies: [BodyId; 2]| {
                    let [a, b] = bodies.map(|id| frame.body(id).unwrap().aabb());
                    !a.overlaps(b)
                };
                let mut left_out = touching.difference(&listed);
                assert!(
                    listed.is_subset(&touching) && left_out.all(|pair| have_parted(pair.0)),
                    "seed {seed}, {:?}: {listed:?} and {touching:?}",
                    frame.tick()
                );
            }
        }
    }
}

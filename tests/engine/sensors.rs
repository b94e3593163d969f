//! Sensors.

use crate::support::*;

/// Runs, and lists who entered and who left, by index, with the tick.
fn crossings(sim: &mut Sim, seconds: f64) -> Vec<(u64, bool, usize)> {
    let mut found = Vec::new();
    sim.watch(seconds, |sim| {
        for event in sim.frame.events() {
            if let PhysicsEvent::SensorEntered(crossing) | PhysicsEvent::SensorExited(crossing) =
                event
            {
                let index = sim.ids.iter().position(|&id| id == crossing.body).unwrap();
                found.push((
                    sim.frame.tick().0,
                    matches!(event, PhysicsEvent::SensorEntered(_)),
                    index,
                ));
            }
        }
    });
    found
}

#[test]
fn bodies_enter_and_leave_undisturbed_on_the_right_ticks() {
    for kind in [BodyKind::Dynamic, BodyKind::Kinematic] {
        let mut setup = Setup::weightless();
        let zone = setup.fixed(cube(2.0), |b| b.sensor());
        let visitor =
            setup.body(kind, ball(0.5), |b| b.position(fx3!(-2.55, 0, 0)).velocity(fx3!(6, 0, 0)));
        setup.body(kind, ball(0.5), |b| b.position(fx3!(-3, 1.51, 0)).velocity(fx3!(6, 0, 0)));
        setup.body(kind, ball(0.1), |b| b.position(fx3!(0, -0.9, 0.9)).mask(Layers::NONE));
        setup.fixed(cube(0.1), |b| b.position(fx3!(0, -0.9, 0)));
        let mut sim = setup.start();
        assert_eq!(crossings(&mut sim, 0.5), [(11, true, visitor)]);
        assert_eq!(sim.body(zone).occupants(), [sim.ids[visitor]]);
        assert_eq!(crossings(&mut sim, 0.5), [(41, false, visitor)]);
        assert_eq!(
            (sim.body(zone).occupants(), sim.body(visitor).velocity()),
            (&[][..], fx3!(6, 0, 0))
        );
    }
}

#[test]
fn a_ball_that_crosses_within_a_tick_enters_and_leaves() {
    let mut setup = Setup::weightless().made_of(elastic());
    setup.fixed(Shape::cuboid(fx3!(0.02, 9, 9)), |b| b.sensor());
    setup.fixed(Shape::cuboid(fx3!(1, 2, 2)), |b| b.position(fx3!(1, 3, 0)));
    let [through, rebounding] = [0.0, 3.0].map(|y| {
        setup.dynamic(ball(0.03), |b| b.position(at(-3.0, y, 0.0)).velocity(fx3!(400, 0, 0)))
    });
    let mut sim = setup.start();
    assert_eq!(
        crossings(&mut sim, 0.2),
        [(1, true, through), (1, false, through), (1, true, rebounding), (1, false, rebounding)]
    );
    assert!(sim.velocity(rebounding).0 < -399.0);
}

#[test]
fn a_sensor_sees_sleepers_and_wakes_none() {
    let mut setup = Setup::new().ground();
    let sleeper = setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 0.5, 0)));
    let zone = setup.fixed(cube(1.0), |b| b.sensor().position(fx3!(0, 1, 0)));
    let scanner = setup.body(BodyKind::Kinematic, ball(0.3), |b| {
        b.sensor().position(fx3!(-9, 0.5, 0)).velocity(fx3!(3, 0, 0))
    });
    let mut sim = setup.start();
    assert_eq!(crossings(&mut sim, 2.0), [(1, true, sleeper)]);
    sim.run(1.0);
    assert!(sim.body(sleeper).is_asleep());
    assert_eq!(
        [sim.body(zone).occupants(), sim.body(scanner).occupants()],
        [[sim.ids[sleeper]]; 2]
    );
    sim.edit(zone).set_position(fx3!(0, 5, 0)).unwrap();
    assert_eq!(crossings(&mut sim, 0.1), [(181, false, sleeper)]);
    assert!(sim.body(sleeper).is_asleep());
}

#[test]
fn every_edit_that_parts_a_body_from_a_sensor_reports_its_exit() {
    let edits: [fn(&mut Sim); 7] = [
        |sim| sim.frame.remove(sim.ids[0]).unwrap(),
        |sim| sim.frame.remove(sim.ids[1]).unwrap(),
        |sim| sim.edit(0).set_enabled(false),
        |sim| sim.edit(1).set_enabled(false),
        |sim| sim.edit(1).set_world(1),
        |sim| sim.edit(0).set_sensor(false).unwrap(),
        |sim| sim.frame.set_ignored(sim.ids[0], sim.ids[1], Ignore::Always).unwrap(),
    ];
    for edit in edits {
        let mut setup = Setup::new();
        setup.fixed(cube(2.0), |b| b.sensor().tag(4));
        setup.body(BodyKind::Kinematic, ball(0.5), |b| b.tag(5));
        let mut sim = setup.start();
        sim.run(0.5);
        edit(&mut sim);
        let next = step(&Frame::from_bytes(&sim.frame.to_bytes(), sim.frame.assets()).unwrap());
        assert!(
            matches!(next.events()[..], [PhysicsEvent::SensorExited(exit)] if exit.tags == [UserTag(4), UserTag(5)])
        );
    }
}

#[test]
fn a_sensor_sees_other_sensors_only_if_told_to() {
    let mut setup = Setup::weightless();
    let hurt_box = setup.fixed(cube(1.0), |b| b.sensor());
    let flying = |b: Body| b.sensor().position(fx3!(-2, 0, 0)).velocity(fx3!(4, 0, 0));
    let blind = setup.body(BodyKind::Kinematic, cube(0.5), flying);
    let hit_box = setup.body(BodyKind::Kinematic, cube(0.5), |b| flying(b).sees_sensors(true));
    let mut sim = setup.start();
    sim.run(0.5);
    let occupants = |sim: &Sim, body: usize| sim.body(body).occupants().to_vec();
    assert_eq!(occupants(&sim, hit_box), [sim.ids[hurt_box], sim.ids[blind]]);
    assert!(occupants(&sim, blind).is_empty() && occupants(&sim, hurt_box).is_empty());

    sim.edit(hit_box).set_sees_sensors(false);
    sim.edit(hurt_box).set_sees_sensors(true);
    sim.tick();
    assert_eq!(occupants(&sim, hurt_box), [sim.ids[blind], sim.ids[hit_box]]);
    assert!(occupants(&sim, hit_box).is_empty());
    sim.run(0.5);
    assert!(occupants(&sim, hurt_box).is_empty());
}

#[test]
fn sensors_ride_on_a_dynamic_body_with_layers_of_their_own() {
    let start = |has_boxes: bool| {
        let mut setup = Setup::new().ground();
        let fighter = setup.dynamic(cube(1.0), |b| {
            b.position(fx3!(0, 2, 0)).velocity(fx3!(3, 0, 0)).angular_velocity(fx3!(0, 3, 1))
        });
        let shape = setup.collider(ball(0.3));
        let mut sim = setup.start();
        for layers in [Layers(2), Layers(4)].into_iter().filter(|_| has_boxes) {
            let sensor =
                Body::fixed(shape).sensor().sees_sensors(true).layers(layers).mask(Layers(6));
            let attached = sensor.parent(sim.ids[fighter]).position(fx3!(0.6, 0, 0));
            sim.ids.push(sim.frame.spawn(attached).unwrap());
        }
        (sim, fighter, shape)
    };
    let ((mut sim, fighter, shape), (mut bare, ..)) = (start(true), start(false));
    let (fist, head) = (fighter + 1, fighter + 2);
    sim.watch(5.0, |sim| {
        bare.tick();
        assert_eq!(sim.body(fighter).pose(), bare.body(fighter).pose());
        let place = sim.position(fighter) + V(0.6, 0.0, 0.0).rotated(sim.body(fighter).rotation());
        assert_near!((sim.position(fist) - place).length(), 0.0, 1e-4);
        assert!(sim.body(fist).occupants().is_empty(), "it sees neither its body nor its sibling");
    });
    assert_eq!(sim.frame.awake_count(), 0);

    let above = sim.body(head).position() + FxVec3::Y * fx!(3);
    let query = sim.frame.query(0).including_sensors().mask(Layers(4));
    assert_eq!(
        query.ray(above, -FxVec3::Y, fx!(9)).unwrap().nearest().unwrap().body,
        sim.ids[head]
    );

    // The body is knocked out of its sleep, and its fist crosses a target within that very tick.
    let target = Body::fixed(shape).sensor().layers(Layers(2)).position(above - FxVec3::Y * fx!(2));
    let target = sim.frame.spawn(target).unwrap();
    sim.tick();
    sim.edit(fighter).set_velocity(fx3!(0, 150, 0));
    sim.tick();
    let is_hit = |event: &PhysicsEvent| matches!(event, PhysicsEvent::SensorEntered(e) if e.sensor == sim.ids[fist] && e.body == target);
    assert!(sim.frame.events().iter().any(is_hit));
    assert_eq!(sim.refusal(|sim| sim.edit(fist).set_sensor(false)), FrameError::DynamicParent);
}

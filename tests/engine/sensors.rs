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

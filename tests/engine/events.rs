//! Contact events.

use crate::support::*;

fn events_in(sim: &mut Sim, seconds: f64) -> Vec<PhysicsEvent> {
    let mut events = Vec::new();
    sim.watch(seconds, |sim| events.extend(sim.frame.events()));
    events
}

#[test]
fn a_landing_is_reported_once_with_its_place_speed_and_impulse() {
    for (shape, drop) in [(ball(0.5), 2.0), (cube(1.0), 1.23), (ball(0.5), 31.0)] {
        let mut setup = Setup::new();
        let body = setup
            .dynamic(shape, |body| body.position(at(3.0, 0.5 + drop, 4.0)).mass(fx!(10)).tag(7));
        let mut sim = setup.ground().start();
        let [PhysicsEvent::ContactBegan(contact)] = events_in(&mut sim, 5.0)[..] else {
            panic!("one beginning is due")
        };
        assert!(sim.body(body).is_asleep());
        assert_eq!(
            (contact.bodies, contact.tags),
            ([sim.ids[0], sim.ids[1]], [UserTag(7), UserTag(0)])
        );
        assert_eq!(contact.normal, -FxVec3::Y);
        let speed = (2.0 * G * drop).sqrt();
        assert_near!((V::of(contact.point) - V(3.0, 0.0, 4.0)).length(), 0.0, 0.003);
        assert_near!(contact.approach_speed.to_num(), speed, 0.03);
        assert_near!(contact.impulse.to_num(), 10.0 * speed, 10.0 * G / 60.0);
    }
}

#[test]
fn a_bounce_begins_and_ends() {
    let mut setup = Setup::weightless().made_of(PhysicsMaterial::new().restitution(fx!(0.5)));
    setup.dynamic(ball(0.5), |body| body.mass(fx!(3)).velocity(fx3!(4, 0, 0)));
    setup.dynamic(ball(0.5), |body| body.mass(fx!(6)).position(fx3!(2.03, 0, 0)));
    let [PhysicsEvent::ContactBegan(began), PhysicsEvent::ContactEnded(ended)] =
        events_in(&mut setup.start(), 1.0)[..]
    else {
        panic!("a beginning and an end are due")
    };
    assert_eq!(
        (began.approach_speed, began.normal, ended.normal, ended.impulse),
        (fx!(4), FxVec3::X, FxVec3::X, Fx::ZERO)
    );
    assert_near!(began.point.x.to_num(), 1.53, 0.001);
    assert_near!(began.impulse.to_num(), 1.5 * 2.0 * 4.0, 0.01);
}

#[test]
fn removing_a_body_ends_its_contacts_even_if_its_place_is_taken() {
    for removed in [0, 1] {
        let mut setup = Setup::new();
        setup.fixed(cube(2.0), |body| body.tag(1));
        setup.dynamic(cube(1.0), |body| body.position(fx3!(0, 1.5, 0)).tag(2));
        let mut sim = setup.start();
        sim.run(1.0);
        let collider = sim.body(1).collider();
        sim.frame.remove(sim.ids[removed]).unwrap();
        sim.frame.spawn(Body::fixed(collider).position(fx3!(50, 0, 0)).tag(3)).unwrap();
        let [PhysicsEvent::ContactEnded(contact)] = events_in(&mut sim, 1.0)[..] else {
            panic!("one end is due")
        };
        assert_eq!(
            (contact.bodies, contact.tags),
            ([sim.ids[0], sim.ids[1]], [UserTag(1), UserTag(2)])
        );
        assert!(contact.point.distance(FxVec3::Y) < fx!(0.001));
    }
}

//! Falling asleep and waking.

use crate::rates::assert_rate;
use crate::support::*;

/// Two stacked cubes asleep on a plinth, which is body 1. A third sleeps apart.
fn sleeping_stack(plinth: BodyKind) -> Sim {
    let mut setup = Setup::new().ground();
    setup.body(plinth, Shape::cuboid(fx3!(4, 2, 4)), |body| body.position(fx3!(0, 1, 0)));
    for place in [fx3!(0, 2.5, 0), fx3!(0, 3.5, 0), fx3!(9, 0.5, 0)] {
        setup.dynamic(cube(1.0), |body| body.position(place));
    }
    let mut sim = setup.start();
    sim.run(2.0);
    assert!((2..=4).all(|body| sim.body(body).is_asleep()));
    sim
}

const KINDS: [BodyKind; 3] = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];

#[test]
fn a_sleeper_falls_when_its_support_is_removed_or_moved() {
    for (kind, remove) in KINDS.into_iter().flat_map(|kind| [(kind, true), (kind, false)]) {
        let mut sim = sleeping_stack(kind);
        if remove {
            sim.frame.remove(sim.ids[1]).unwrap();
        } else {
            sim.edit(1).set_position(fx3!(-20, 1, 0)).unwrap();
        }
        assert!(!sim.body(3).is_asleep() && sim.body(4).is_asleep());
        sim.run(3.0);
        assert_near!(sim.position(3).1, 1.5, 0.005, "{kind}");
    }
}

#[test]
fn a_sleeper_follows_a_support_that_starts_to_move_however_slowly() {
    for velocity in [V(0.0, -0.0005, 0.0), V(0.0, 0.002, 0.0), V(0.001, 0.0, 0.0)] {
        let mut sim = sleeping_stack(BodyKind::Kinematic);
        let start = sim.position(3);
        sim.edit(1).set_velocity(velocity.fx());
        sim.watch(20.0, |sim| assert!(!sim.body(3).is_asleep()));
        assert_near!((sim.position(3) - start - sim.velocity(1) * 20.0).length(), 0.0, 0.0005);
        sim.edit(1).set_velocity(FxVec3::ZERO);
        sim.run(1.0);
        assert!(sim.body(3).is_asleep());
    }
}

#[test]
fn a_struck_sleeper_takes_the_impact_in_that_very_tick() {
    let mut setup = Setup::weightless();
    let target = setup.dynamic(ball(0.5), |body| body);
    let bullet =
        setup.dynamic(ball(0.5), |body| body.position(fx3!(-20, 0, 0)).velocity(fx3!(10, 0, 0)));
    let mut sim = setup.start();
    sim.run(1.0);
    assert!(sim.body(target).is_asleep());
    sim.watch(2.0, |sim| assert_near!(sim.velocity(target).0 + sim.velocity(bullet).0, 10.0, 1e-4));
    assert_near!(sim.velocity(target).0, 5.0, 1e-3);
}

#[test]
fn a_static_body_that_appears_inside_a_sleeper_wakes_it() {
    let mut sim = sleeping_stack(BodyKind::Static);
    let collider = sim.body(4).collider();
    sim.frame.spawn(Body::fixed(collider).position(fx3!(9, -0.3, 0))).unwrap();
    sim.run(2.0);
    assert_near!(sim.position(4).1, 0.7, 0.002);
}

#[test]
fn changes_of_gravity_material_and_collider_wake() {
    let mut sim = sleeping_stack(BodyKind::Static);
    let small = sim.body(4).collider();
    sim.edit(1).set_collider(small).unwrap();
    sim.run(2.0);
    assert_near!(sim.position(2).1, 2.0, 0.005);
    sim.frame.set_settings(sim.frame.settings().with_gravity(fx3!(0, 1, 0)).unwrap()).unwrap();
    sim.run(1.0);
    assert_near!(sim.position(4).1, 1.0, 0.01);

    let mut setup = Setup::new().slope(0.2).ground();
    let ice = setup.material(friction(0.0).friction_combine(Combine::Min));
    let body = setup.dynamic(cube(1.0), |body| body.position(fx3!(0, 0.5, 0)));
    let mut sim = setup.start();
    sim.run(1.0);
    assert!(sim.body(body).is_asleep());
    sim.edit(0).set_material(ice).unwrap();
    sim.run(1.0);
    assert_near!(sim.velocity(body).0, G * 0.2f64.sin(), 0.01);
}

#[test]
fn a_body_that_is_only_turning_round_stays_awake() {
    for (degrees, speed) in [(1.0, 0.3), (0.05, 0.02), (0.005, 0.002)] {
        let angle = f64::to_radians(degrees);
        let mut setup = Setup::new().slope(angle).ground();
        let uphill = |b: Body| {
            b.position(fx3!(0, 0.5, 0)).velocity(at(-speed, 0.0, 0.0)).angular_velocity(at(
                0.0,
                0.0,
                2.0 * speed,
            ))
        };
        let body = setup.dynamic(ball(0.5), uphill);
        let mut sim = setup.start();
        sim.watch(12.0, |sim| assert!(!sim.body(body).is_asleep(), "on {degrees}°"));
        assert!(sim.velocity(body).0 > speed);
    }
    for gravity in [0.1, 0.001, 0.00002] {
        let mut setup = Setup::new().gravity(V(0.0, -gravity, 0.0));
        setup.dynamic(cube(1.0), |body| body.velocity(at(0.0, gravity * 2.0, 0.0)));
        setup.start().watch(6.0, |sim| assert!(!sim.body(0).is_asleep(), "under {gravity} m/s²"));
    }
}

#[test]
fn a_heap_and_a_pyramid_fall_asleep() {
    assert_rate(12, 2, |seed, trial| {
        let (mut setup, mut rng) = (Setup::new().ground(), scene_rng(seed));
        for index in 0..60 {
            let place = rng.direction() * fx!(0.4)
                + at(
                    f64::from(index % 2) * 1.9,
                    1.5 + f64::from(index / 4) * 1.9,
                    f64::from(index / 2 % 2) * 1.9,
                );
            setup.dynamic(Shape::cuboid(fx3!(1.2, 0.5, 0.8)), |body| {
                body.position(place).rotation_degrees(rng.direction(), fx!(30))
            });
        }
        for (level, column) in (0..12)
            .flat_map(|level| (level..12).map(move |column| (f64::from(level), f64::from(column))))
        {
            setup.dynamic(cube(1.0), |body| {
                body.position(at(column - level / 2.0, level + 0.5, 40.0))
            });
        }
        let mut sim = setup.start();
        sim.run(10.0);
        trial.check("all sleep", sim.frame.bodies().skip(1).all(|body| body.is_asleep()));
    });
}

//! Cones and tapered capsules.

use std::f64::consts::PI;

use crate::support::*;

#[test]
fn a_cone_has_its_mass_centre_and_inertia() {
    let mut setup = Setup::new();
    let cone = setup.dynamic(Shape::cone(fx!(0.5), fx!(2)), |b| b);
    let sim = setup.start();
    let mass = 1000.0 * PI * 0.25 * 2.0 / 3.0;
    assert_near!(sim.mass(cone), mass, 1e-3);
    assert_near!(V::of(sim.body(cone).center_of_mass()).1, -0.5, 1e-4);
    assert_near!(sim.inertia(cone, V(0.0, 1.0, 0.0)), mass * 0.3 * 0.25, 0.02);
    assert_near!(sim.inertia(cone, V(1.0, 0.0, 0.0)), mass * (0.15 * 0.25 + 0.0375 * 4.0), 0.05);
}

#[test]
fn a_tapered_capsule_has_the_mass_of_the_balls_between_its_ends() {
    for (bottom, top, length) in
        [(0.5, 0.25, 1.0), (0.125, 0.5, 0.5), (0.25, 0.25, 1.0), (0.5, 0.125, 0.25)]
    {
        let (mut volume, mut moment) = (0.0, 0.0);
        for y in (-1500..1500).map(|step| (f64::from(step) + 0.5) / 1000.0) {
            let square = |part: f64| {
                f64::powi(bottom + (top - bottom) * part, 2) - (y - length * (part - 0.5)).powi(2)
            };
            let area = PI * (0..=400).map(|i| square(f64::from(i) / 400.0)).fold(0.0, f64::max);
            (volume, moment) = (volume + area / 1000.0, moment + area * y / 1000.0);
        }
        let mut setup = Setup::new();
        let body = setup.dynamic(Shape::tapered_capsule(fx(bottom), fx(top), fx(length)), |b| b);
        let sim = setup.start();
        assert_near!(sim.mass(body), volume * 1000.0, volume * 0.2);
        assert_near!(V::of(sim.body(body).center_of_mass()).1, moment / volume, 1e-3);
    }
}

#[test]
fn they_come_to_rest_on_their_sides_on_any_floor() {
    // The centre's height over a floor that the side lies on.
    let shapes = [
        (Shape::cone(fx!(0.3), fx!(1)), 0.5 * 0.3 / 1.09f64.sqrt()),
        (Shape::tapered_capsule(fx!(0.3), fx!(0.1), fx!(1)), 0.2),
    ];
    let floors = [
        BodyCollider::from(Surface::Plane { normal: FxVec3::Y }),
        BakedShape::new(grid(40, 0.5, |_, _| 0.0)).unwrap().into(),
        BakedShape::new(cylinder(20.0, 0.001)).unwrap().into(),
    ];
    for (shape, height) in shapes {
        for floor in floors.clone() {
            let mut setup = Setup::new();
            setup.add(Body::fixed(floor));
            let body = setup.dynamic(shape.clone(), |b| {
                b.position(fx3!(0.1, 0.6, 0.2))
                    .rotation_degrees(FxVec3::Z, fx!(95))
                    .angular_damping(fx!(1))
            });
            let mut sim = setup.start();
            sim.run(8.0);
            assert_near!(sim.position(body).1, height, 0.001, "{shape:?}");
            assert!(sim.body(body).is_asleep(), "{shape:?}");
        }
    }
}

#[test]
fn a_cone_rolls_in_a_circle_about_its_tip() {
    let mut setup = Setup::new().made_of(friction(1.0)).ground();
    let half_angle = 0.3f64.atan();
    let cone = setup.dynamic(Shape::cone(fx!(0.3), fx!(1)), |b| {
        let lying = b.rotation_degrees(FxVec3::Z, fx(90.0 + half_angle.to_degrees()));
        lying.position(at(0.0, 0.5 * half_angle.sin(), 0.0)).angular_velocity(fx3!(8, 0, 0))
    });
    let mut sim = setup.start();
    let tip = |sim: &Sim| sim.position(cone) + V(0.0, 0.5, 0.0).rotated(sim.body(cone).rotation());
    sim.run(1.0);
    let (pivot, energy) = (tip(&sim), sim.energy(cone));
    sim.watch(6.0, |sim| {
        assert_near!((tip(sim) - pivot).length(), 0.0, 0.02);
        assert!(sim.energy(cone) < energy * 1.001);
    });
    assert!(sim.spin(cone).length() > 1.0);
}

#[test]
fn a_mirrored_cone_points_the_other_way() {
    let deformed =
        Shape::cone(fx!(0.5), fx!(1)).deformed(FxMat3::from_scale(fx3!(2, -3, 2))).unwrap();
    assert_eq!((&deformed.shape, deformed.is_approximate), (&Shape::cone(fx!(1), fx!(3)), false));
    assert_near!(V(0.0, 1.0, 0.0).rotated(deformed.rotation).1, -1.0, 1e-4);
}

#[test]
fn their_sizes_are_checked() {
    for shape in [
        Shape::cone(fx!(0), fx!(1)),
        Shape::cone(fx!(1), fx!(-1)),
        Shape::tapered_capsule(fx!(1), fx!(0), fx!(1)),
        Shape::tapered_capsule(fx!(1), fx!(2), fx!(0)),
        Shape::tapered_capsule(fx!(9000), fx!(9000), fx!(9000)),
    ] {
        assert!(matches!(BakedShape::new(shape), Err(ShapeError::OutOfRange(_))));
    }
}

#[test]
fn a_tapered_capsule_whose_one_ball_holds_the_other_is_that_ball() {
    for (bottom, top, length) in [(0.1, 0.6, 0.5), (0.1, 0.6, 0.2), (0.6, 0.1, 0.2)] {
        let shape = Shape::tapered_capsule(fx(bottom), fx(top), fx(length));
        let center = if top > bottom { length / 2.0 } else { -length / 2.0 };
        let mut setup = Setup::new().ground();
        setup.fixed(shape.clone(), |b| b.position(at(5.0, 2.0, 0.0)));
        let on_top = setup.dynamic(ball(0.25), |b| b.position(at(5.0, 3.5, 0.0)));
        let on_floor = setup.dynamic(shape, |b| b.position(at(0.0, 1.0, 0.0)));
        let mut sim = setup.start();
        let ray = sim.frame.query(0).ray(at(5.0, 0.5, 0.0), FxVec3::Y, fx!(9)).unwrap().nearest();
        assert_near!(ray.unwrap().distance.to_num(), 1.5 + center - 0.6, 1e-4);
        sim.run(1.0);
        assert_near!(sim.position(on_top).1, 2.0 + center + 0.6 + 0.25, 2e-3);
        assert_near!(sim.position(on_floor).1, 0.6 - center, 2e-3);
    }
}

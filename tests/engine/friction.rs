//! Sliding, sticking and rolling.

use crate::support::*;

/// How far a box slides from `speed` along a heading, and how far it strays from that line.
fn slide(
    mut setup: Setup,
    size: V,
    material: Option<MaterialId>,
    speed: f64,
    heading: f64,
) -> (f64, f64) {
    let direction = V(heading.cos(), 0.0, heading.sin());
    let start = V(0.0, size.1 / 2.0, 0.0);
    let slider = setup.dynamic(Shape::cuboid(size.fx()), |body| {
        body.position(start.fx()).velocity((direction * speed).fx()).material(material)
    });
    let mut sim = setup.start();
    sim.run(8.0);
    assert!(sim.body(slider).is_asleep());
    let way = sim.position(slider) - start;
    (way.dot(direction), way.cross(direction).1)
}

#[test]
fn a_box_stops_at_the_same_distance_in_every_direction() {
    for size in [V(1.0, 1.0, 1.0), V(2.0, 0.4, 0.5), V(0.03, 0.03, 0.03), V(40.0, 20.0, 30.0)] {
        for (rate, degrees) in [(60, 0.0), (60, 22.0), (30, 45.0), (144, 113.0), (60, 200.0)] {
            let (distance, stray) =
                slide(Setup::new().rate(rate).ground(), size, None, 5.0, f64::to_radians(degrees));
            let expected = 25.0 / (2.0 * 0.5 * G);
            assert_near!(distance, expected, 0.01 * expected, "{size:?} at {degrees}°");
            assert_near!(stray, 0.0, 0.01, "{size:?} at {degrees}°");
        }
    }
}

type Formula = fn(f64, f64) -> f64;

/// Each function with its meaning, from the highest precedence down.
pub const COMBINES: [(Combine, Formula); 4] = [
    (Combine::Max, f64::max),
    (Combine::Min, f64::min),
    (Combine::Average, f64::midpoint),
    (Combine::Multiply, |a, b| a * b),
];

#[test]
fn the_combine_function_of_higher_precedence_sets_the_friction() {
    for (i, j) in (0..4).flat_map(|i| (0..4).map(move |j| (i, j))) {
        let floor = friction(0.7).friction_combine(COMBINES[i].0).restitution_combine(Combine::Max);
        let mut setup = Setup::new().made_of(floor).ground();
        let material = setup.material(friction(0.3).friction_combine(COMBINES[j].0));
        let expected = 16.0 / (2.0 * COMBINES[i.min(j)].1(0.7, 0.3) * G);
        let (distance, _) = slide(setup, V(1.0, 0.5, 1.0), Some(material), 4.0, 0.6);
        assert_near!(
            distance,
            expected,
            0.01 * expected,
            "{:?} and {:?}",
            COMBINES[i].0,
            COMBINES[j].0
        );
    }
}

#[test]
fn between_the_friction_angles_a_resting_box_stays_and_a_pushed_one_runs_on() {
    let angle = 25f64.to_radians();
    for (rate, lift) in [(30, 0.0), (60, 0.0), (60, 0.001), (144, 0.0)] {
        let material = PhysicsMaterial::new().static_friction(fx!(0.6)).dynamic_friction(fx!(0.3));
        let mut setup = Setup::new().rate(rate).slope(angle).made_of(material).sleepless().ground();
        let resting = setup.dynamic(cube(1.0), |body| body.position(at(0.0, 0.5 + lift, 0.0)));
        let pushed = setup
            .dynamic(cube(1.0), |body| body.position(fx3!(0, 0.5, 5)).velocity(fx3!(0.3, 0, 0)));
        let mut sim = setup.start();
        sim.run(10.0);
        assert_near!(sim.position(resting).0, 0.0, 0.002, "{rate} Hz");
        let expected = 0.3 + 10.0 * G * (angle.sin() - 0.3 * angle.cos());
        assert_near!(sim.velocity(pushed).0, expected, 0.01 * expected, "{rate} Hz");
    }
}

#[test]
fn a_sphere_rolls_downhill_at_five_sevenths() {
    for (radius, degrees) in [(0.5, 20.0), (0.015, 10.0), (40.0, 30.0), (0.5, 0.5)] {
        let angle = f64::to_radians(degrees);
        let mut setup = Setup::new().slope(angle).ground();
        let sphere = setup.dynamic(ball(radius), |body| body.position(at(0.0, radius, 0.0)));
        let mut sim = setup.start();
        sim.run(4.0);
        let expected = 4.0 * 5.0 / 7.0 * G * angle.sin();
        assert_near!(sim.velocity(sphere).0, expected, 0.003 * expected, "radius {radius}");
        assert_near!(-sim.spin(sphere).2 * radius, expected, 0.003 * expected, "radius {radius}");
    }
}

#[test]
fn round_bodies_keep_rolling_at_speed() {
    for (shape, radius) in
        [(ball(0.5), 0.5), (ball(0.0625), 0.0625), (Shape::capsule(fx!(0.25), fx!(1)), 0.25)]
    {
        let mut setup = Setup::new().ground();
        let roller = setup.dynamic(shape, |body| {
            let lying = body.position(at(0.0, radius, 0.0)).rotation_degrees(FxVec3::X, fx!(90));
            lying.velocity(fx3!(30, 0, 0)).angular_velocity(at(0.0, 0.0, -30.0 / radius))
        });
        setup.start().watch(10.0, |sim| {
            assert_near!(sim.velocity(roller).0, 30.0, 0.03, "radius {radius}");
            assert_near!(sim.position(roller).1, radius, 0.001);
        });
    }
}

#[test]
fn a_spinning_box_is_braked() {
    let mut setup = Setup::new().ground();
    let top = setup
        .dynamic(cube(1.0), |body| body.position(fx3!(0, 0.5, 0)).angular_velocity(fx3!(0, 10, 0)));
    let mut sim = setup.start();
    sim.run(0.25);
    // The weight rests on the corners, √½ from the axis, and k² is 1/6.
    assert_near!(sim.spin(top).1, 10.0 - 0.25 * 0.5 * G * 0.5f64.sqrt() * 6.0, 0.1);
    sim.run(2.0);
    assert!(sim.body(top).is_asleep());
}

#[test]
fn a_small_body_slides_true_on_a_tilted_slab_14_km_wide() {
    let (sin, cos) = 20f64.to_radians().sin_cos();
    let (downhill, normal) = (V(-cos, -sin, 0.0), V(-sin, cos, 0.0));
    let corners = (0..8).map(|i| [1, 2, 4].map(|bit| if i & bit == 0 { -1.0 } else { 1.0 }));
    let hull = Shape::hull(corners.map(|[x, y, z]| at(x * 7000.0, y - 1.0, z * 7000.0)));
    let slabs = [
        (Shape::cuboid(fx3!(14000, 2, 14000)), 1.0),
        (hull, 0.0),
        (grid(1, 14000.0, |_, _| 0.0), 0.0),
    ];
    for ((slab, top), along) in
        slabs.iter().flat_map(|slab| [0.0, 6500.0, -6500.0].map(|along| (slab, along)))
    {
        let mut setup = Setup::new().made_of(friction(0.2));
        let tilted = |body: Body| body.rotation_degrees(FxVec3::Z, fx!(20));
        setup.fixed(slab.clone(), tilted);
        let start = downhill * along + normal * (top + 0.03) + V(0.0, 0.0, 6000.0);
        let slider = setup.dynamic(cube(0.06), |body| tilted(body).position(start.fx()));
        let mut sim = setup.start();
        sim.watch(4.0, |sim| assert_near!((sim.position(slider) - start).dot(normal), 0.0, 0.0005));
        let expected = 4.0 * G * (sin - 0.2 * cos);
        assert_near!(sim.velocity(slider).dot(downhill), expected, 0.003 * expected);
        assert_near!(sim.position(slider).2, 6000.0, 0.002);
    }
}

#[test]
fn a_moving_platform_carries_a_box() {
    let mut setup = Setup::new();
    let platform = setup
        .body(BodyKind::Kinematic, Shape::cuboid(fx3!(10, 1, 10)), |b| b.velocity(fx3!(2, 0.5, 0)));
    let cargo = setup.dynamic(cube(1.0), |body| body.position(fx3!(0, 1, 0)));
    let mut sim = setup.start();
    sim.run(5.0);
    assert_near!((sim.velocity(cargo) - sim.velocity(platform)).length(), 0.0, 0.001);
    assert_near!(sim.position(cargo).1 - sim.position(platform).1, 1.0, 0.001);
}

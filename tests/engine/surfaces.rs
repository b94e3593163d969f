//! Planes, boxes, spheres and the inside of a sphere, which act on every dynamic body.

use lockframe::frame::SpatialMap;

use crate::support::*;

/// Each is a metre tall.
fn shapes() -> [Shape; 5] {
    [
        cube(1.0),
        ball(0.5),
        cylinder(0.5, 1.0),
        prism(6, 0.6, 1.0),
        Shape::compound([Child::new(1, cube(1.0))]),
    ]
}

#[test]
fn surfaces_bear_bodies_of_any_world_and_layer_inside_the_map_or_not() {
    let surfaces = [
        (Surface::Plane { normal: fx3!(0, 3, 0) }, 0.0),
        (Surface::Cuboid { size: fx3!(4, 2, 4) }, -1.0),
        (Surface::Sphere { radius: fx!(50) }, -50.0),
        (Surface::InsideSphere { radius: fx!(500) }, 500.0),
    ];
    for ((surface, height), shape) in
        surfaces.into_iter().flat_map(|surface| shapes().map(|shape| (surface, shape)))
    {
        let mut setup = Setup::new();
        setup.add(Body::fixed(surface).position(at(100.0, height, 0.0)));
        let body = setup
            .dynamic(shape.clone(), |b| b.position(fx3!(100, 3, 0)).world(4).mask(Layers::NONE));
        let mut sim = setup.start();
        sim.frame.set_map(SpatialMap::default()).unwrap();
        assert_eq!(sim.contacts(3.0).map(|events| events.len()), [1, 0], "{surface:?}, {shape:?}");
        assert_near!(
            (sim.position(body) - V(100.0, 0.5, 0.0)).length(),
            0.0,
            0.003,
            "{surface:?}, {shape:?}"
        );
        sim.frame.remove(sim.ids[0]).unwrap();
        sim.run(0.5);
        assert!(sim.position(body).1 < -0.5);
    }
}

#[test]
fn a_plane_has_its_material_and_no_end() {
    let mut setup = Setup::new();
    let ice = setup.material(friction(0.1).friction_combine(Combine::Min));
    setup.add(
        Body::fixed(Surface::Plane { normal: FxVec3::Y })
            .position(fx3!(-2e9, 0, -2e9))
            .material(ice),
    );
    let sled =
        setup.dynamic(cube(1.0), |b| b.position(fx3!(1.9e9, 0.5, 1.9e9)).velocity(fx3!(3, 0, 0)));
    let buried = setup.dynamic(ball(0.5), |b| b.position(fx3!(0, -2, 0)));
    let mut sim = setup.start();
    sim.run(4.0);
    assert_near!(sim.position(sled).0 - 1.9e9, 9.0 / (2.0 * 0.1 * G), 0.02);
    assert_near!(sim.position(buried).1, 0.5, 0.002);
    let hit = sim
        .frame
        .query(7)
        .ray(fx3!(0, 1e9, 9), fx3!(1, -1, 0), Fx::MAX)
        .unwrap()
        .nearest()
        .unwrap();
    assert_eq!(
        (hit.body, hit.material, hit.point.y, hit.normal),
        (sim.ids[0], Some(ice), fx!(0), FxVec3::Y)
    );
}

#[test]
fn a_ball_rolls_down_a_tilted_plane_and_swings_in_a_bowl() {
    let mut setup = Setup::new();
    let normal = V(0.28, 0.96, 0.0);
    setup.add(Body::fixed(Surface::Plane { normal: fx3!(7, 24, 0) }));
    let roller = setup.dynamic(ball(0.5), |b| b.position((normal * 0.5).fx()));
    let mut sim = setup.start();
    sim.run(2.0);
    assert_near!(sim.velocity(roller).length(), 5.0 / 7.0 * G * 0.28 * 2.0, 0.01);

    let mut setup = Setup::new().made_of(friction(0.0));
    setup.add(Body::fixed(Surface::InsideSphere { radius: fx!(5) }));
    let bob =
        setup.dynamic(ball(0.5), |b| b.position(at(4.5 * 0.1f64.sin(), -4.5 * 0.1f64.cos(), 0.0)));
    let mut sim = setup.start();
    sim.run(std::f64::consts::TAU * (4.5 / G).sqrt());
    assert_near!(sim.position(bob).0, 4.5 * 0.1f64.sin(), 0.01);
}

#[test]
fn nothing_escapes_from_a_sphere_and_casts_stop_at_it() {
    let (mut setup, mut rng) =
        (Setup::new().made_of(friction(0.3).restitution(fx!(0.7))), scene_rng(1));
    setup.add(Body::fixed(Surface::InsideSphere { radius: fx!(5) }));
    let bodies = shapes().map(|shape| {
        setup.dynamic(shape, |b| {
            b.position(rng.direction() * fx!(3)).velocity(rng.direction() * fx!(300))
        })
    });
    let mut sim = setup.start();
    let (query, probe) = (sim.frame.query(1), BakedShape::new(cylinder(3.0, 2.0)).unwrap());
    assert_eq!(
        query.ray(fx3!(3, 0, 0), FxVec3::Y, fx!(9)).unwrap().nearest().map(|hit| hit.distance),
        Some(fx!(4))
    );
    assert_eq!(
        query
            .cast(&probe, FxPose::IDENTITY, FxVec3::Y, fx!(9))
            .unwrap()
            .nearest()
            .map(|hit| hit.distance),
        Some(fx!(3))
    );
    assert_eq!(
        query.closest(fx3!(0, 0, 1), fx!(9)).unwrap().nearest().map(|hit| hit.point),
        Some(fx3!(0, 0, 5))
    );
    sim.watch(5.0, |sim| assert!(bodies.iter().all(|&body| sim.position(body).length() < 5.0)));
}

#[test]
fn a_surface_needs_a_static_body_and_a_normal() {
    let mut sim = Setup::new().start();
    let plane = Surface::Plane { normal: FxVec3::Y };
    for body in [Body::dynamic(plane), Body::kinematic(plane), Body::fixed(plane).sensor()] {
        assert_eq!(sim.refusal(|sim| sim.frame.spawn(body)), FrameError::MisplacedSurface);
    }
    assert_eq!(
        sim.refusal(|sim| sim.frame.spawn(Body::fixed(Surface::Plane { normal: FxVec3::ZERO }))),
        ShapeError::ZeroNormal.into()
    );
}

//! Uniform scale at run time, and matrices that are baked into shapes.

use crate::support::*;

const SHEAR: FxMat3 =
    FxMat3::from_columns(fx3!(1.5, 0.2, 0), fx3!(0.7, 1, -0.3), fx3!(0.1, 0.4, -0.8));

/// Each is a metre tall, around its origin.
fn upright_shapes() -> [Shape; 6] {
    let half = |key: u64| {
        Child::new(key, Shape::cuboid(fx3!(0.8, 0.5, 0.8))).position(at(
            0.0,
            key as f64 * 0.5 - 0.25,
            0.0,
        ))
    };
    [
        cube(1.0),
        ball(0.5),
        cylinder(0.4, 1.0),
        Shape::capsule(fx!(0.25), fx!(0.5)),
        prism(7, 0.6, 1.0),
        Shape::compound([half(0), half(1)]),
    ]
}

#[test]
fn mass_follows_the_cube_of_the_scale_and_inertia_its_fifth_power() {
    for (shape, scale) in upright_shapes()
        .into_iter()
        .flat_map(|shape| [0.25f64, 3.0].map(|scale| (shape.clone(), scale)))
    {
        let mut setup = Setup::new();
        let bodies =
            [setup.dynamic(shape.clone(), |b| b), setup.dynamic(shape, |b| b.mass(fx!(40)))];
        let mut sim = setup.start();
        for body in bodies {
            let (axis, collider) = (V(0.6, 0.8, 0.0), sim.body(body).collider());
            let (mass, inertia) = (sim.mass(body), sim.inertia(body, axis));
            sim.edit(body).set_scale(fx(scale)).unwrap();
            assert_near!(sim.mass(body) / mass / scale.powi(3), 1.0, 1e-4);
            assert_near!(sim.inertia(body, axis) / inertia / scale.powi(5), 1.0, 1e-3);
            assert_eq!(sim.body(body).collider(), collider);
        }
    }
}

#[test]
fn a_tiny_asset_scaled_up_has_its_true_inertia() {
    let mut setup = Setup::new();
    let body = setup.dynamic(cube(1.0 / 256.0), |b| b.scale(fx!(512)));
    let sim = setup.start();
    assert_near!(sim.mass(body), 8000.0, 0.1);
    assert_near!(sim.inertia(body, V(1.0, 0.0, 0.0)), 8000.0 * 4.0 / 6.0, 2.0);
}

#[test]
fn scaled_bodies_rest_on_scaled_floors() {
    let slab = Shape::cuboid(fx3!(4, 0.5, 4));
    let floors = [
        grid(4, 1.0, |_, _| 0.25),
        slab.clone(),
        cylinder(2.0, 0.5),
        Shape::compound([Child::new(0, slab)]),
    ];
    for (floor, shape) in
        floors.iter().flat_map(|floor| upright_shapes().map(|shape| (floor, shape)))
    {
        for (floor_scale, scale) in [(8.0, 2.5), (0.5, 0.25)] {
            let mut setup = Setup::new();
            setup.fixed(floor.clone(), |b| b.scale(fx(floor_scale)));
            let rest = V(floor_scale * 1.3, floor_scale / 4.0 + scale / 2.0, 0.1);
            let body = setup.dynamic(shape.clone(), |b| {
                b.scale(fx(scale)).position((rest + V(0.0, 0.05, 0.0)).fx())
            });
            let mut sim = setup.start();
            sim.run(0.5);
            assert_near!((sim.position(body) - rest).length(), 0.0, 0.003, "{shape:?} at {scale}");
        }
    }
}

#[test]
fn a_change_of_scale_wakes_the_sleepers_that_it_touches_or_leaves() {
    for (scale, height) in [(1.2, 1.7), (0.5, 1.0)] {
        let mut setup = Setup::new();
        let support = setup.fixed(cube(2.0), |b| b);
        let load = setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 1.5, 0)));
        let beside =
            setup.dynamic(ball(0.5), |b| b.position(fx3!(1.6, 0, 0)).gravity_factor(fx!(0)));
        let mut sim = setup.start();
        sim.run(2.0);
        assert!(sim.body(load).is_asleep() && sim.body(beside).is_asleep());
        sim.edit(support).set_scale(fx(scale)).unwrap();
        sim.run(2.0);
        assert_near!(sim.position(load).1, height, 0.003);
        assert_near!(sim.position(beside).0, (scale + 0.5f64).max(1.6), 0.003);
    }
}

#[test]
fn a_sheared_hull_has_the_inertia_of_an_integration() {
    let wedge = Shape::hull([
        fx3!(0, 0, 0),
        fx3!(1, 0, 0),
        fx3!(0, 1, 0),
        fx3!(0, 0, 1),
        fx3!(1, 0, 1),
        fx3!(0, 1, 1),
    ]);
    let halves = Shape::compound([0, 1].map(|key| {
        Child::new(key, Shape::cuboid(fx3!(0.5, 1, 1))).position(at(
            0.25 + key as f64 / 2.0,
            0.5,
            0.5,
        ))
    }));
    // How much of a cell of the unit cube each fills, by the sum of its X and Y, and where that cube starts.
    type Fill = fn(u32) -> f64;
    let cases: [(Shape, Fill, f64); 3] = [
        (wedge, |sum| (80.0 - f64::from(sum) - 0.5).clamp(0.0, 1.0), 0.0),
        (cube(1.0), |_| 1.0, -0.5),
        (halves, |_| 1.0, 0.0),
    ];
    for (shape, fill, start) in cases {
        let deformed = shape.deformed(SHEAR).unwrap();
        assert_eq!(
            (deformed.is_approximate, deformed.rotation, deformed.leftover),
            (false, FxQuat::IDENTITY, SHEAR)
        );
        let mut setup = Setup::new();
        let body = setup.dynamic(deformed.shape, |b| b);
        let sim = setup.start();

        let [x, y, z] = SHEAR.columns.map(V::of);
        let (along, cell) = (
            |i: u32| (f64::from(i) + 0.5) / 80.0 + start,
            1000.0 * x.cross(y).dot(z).abs() / 80f64.powi(3),
        );
        let cells = || {
            (0..80 * 80 * 80).map(|i| {
                (
                    x * along(i % 80) + y * along(i / 80 % 80) + z * along(i / 6400),
                    cell * fill(i % 80 + i / 80 % 80),
                )
            })
        };
        let mass: f64 = cells().map(|(_, mass)| mass).sum();
        let center = cells().fold(V::default(), |sum, (place, part)| sum + place * (part / mass));
        assert_near!(sim.mass(body), mass, mass * 1e-4);
        assert_near!((V::of(sim.body(body).center_of_mass()) - center).length(), 0.0, 3e-4);
        for axis in [
            V(1.0, 0.0, 0.0),
            V(0.0, 1.0, 0.0),
            V(0.0, 0.0, 1.0),
            V(0.6, 0.8, 0.0),
            V(0.0, 0.6, 0.8),
            V(0.8, 0.0, 0.6),
        ] {
            let inertia: f64 = cells()
                .map(|(place, mass)| mass * (place - center).cross(axis).length().powi(2))
                .sum();
            assert_near!(sim.inertia(body, axis), inertia, inertia * 1e-3);
        }
    }
}

#[test]
fn round_shapes_say_when_they_are_approximate() {
    let (capsule, turn) = (
        Shape::capsule(fx!(0.5), fx!(1)),
        FxMat3::from_rotation(FxQuat::from_axis_angle(fx3!(1, 2, 3), fx!(1))),
    );
    let cases = [
        (ball(1.0), fx3!(-2, 2, 2), ball(2.0), false),
        (ball(1.0), fx3!(1, 8, 1), ball(2.0), true),
        (cylinder(1.0, 1.0), fx3!(2, 3, 2), cylinder(2.0, 3.0), false),
        (cylinder(1.0, 1.0), fx3!(1, 3, 4), cylinder(2.0, 3.0), true),
        (capsule.clone(), fx3!(2, 2, 2), Shape::capsule(fx!(1), fx!(2)), false),
        (capsule, fx3!(1, 2, 1), Shape::capsule(fx!(0.5), fx!(3)), true),
        (cube(1.0), fx3!(1, -2, 3), Shape::cuboid(fx3!(1, 2, 3)), false),
    ];
    for (shape, factors, expected, is_approximate) in cases {
        let stretch = FxMat3::from_scale(factors);
        let deformed = shape.deformed(stretch).unwrap();
        assert_eq!(
            (deformed.shape, deformed.is_approximate, deformed.leftover),
            (expected, is_approximate, stretch)
        );

        let turned = shape.deformed(turn * stretch).unwrap();
        assert_eq!(turned.is_approximate, is_approximate);
        let error = turned.rotation * (turned.leftover * FxVec3::ONE) - turn * factors;
        assert!(
            error.length() < fx!(0.001)
                && (turned.leftover.columns[1].y.abs() - factors.y.abs()).abs() < fx!(0.001)
        );
    }
}

#[test]
fn a_mirrored_mesh_still_faces_outward() {
    let mut setup = Setup::new();
    setup.fixed(
        grid(4, 1.0, |_, _| 0.5).deformed(FxMat3::from_scale(fx3!(-1, 2, 1))).unwrap().shape,
        |b| b,
    );
    let load = setup.dynamic(cube(1.0), |b| b.position(fx3!(0, 2, 0)));
    let mut sim = setup.start();
    sim.run(2.0);
    assert_near!(sim.position(load).1, 1.5, 0.002);
}

#[test]
fn one_body_is_deformed_in_play_and_that_is_saved_and_rolled_back() {
    let mut setup = Setup::new().ground();
    let asset = setup.collider(cube(1.0));
    let [body, twin] =
        [0.0, 5.0].map(|x| setup.add(Body::dynamic(asset).position(at(x, 0.5, 0.0)).mass(fx!(10))));
    let mut sim = setup.start();
    sim.run(2.0);
    let before = sim.frame.clone();
    let [squash, lean] = [
        FxMat3::from_scale(fx3!(2, 0.5, 2)),
        FxMat3::from_columns(FxVec3::X, fx3!(1, 1, 0), FxVec3::Z),
    ];
    for matrix in [squash, lean] {
        sim.edit(body).deform(matrix).unwrap();
    }
    assert_eq!(
        (sim.body(body).leftover(), sim.mass(body), sim.body(twin).collider()),
        (lean * squash, 20.0, asset.into())
    );
    assert!(
        lockframe::snapshot::diff(&before, &sim.frame)
            .iter()
            .any(|difference| difference.field == "shape")
    );
    sim.frame = Frame::from_bytes(&sim.frame.to_bytes(), before.assets()).unwrap();
    sim.run(2.0);
    assert_near!(sim.position(body).1, 0.25, 0.002);
    assert!(
        sim.body(twin).position() == before.body(sim.ids[twin]).unwrap().position()
            && before.body(sim.ids[body]).unwrap().collider() == asset.into()
    );
}

#[test]
fn bad_scales_and_matrices_are_refused_and_change_nothing() {
    let mut setup = Setup::new();
    let body = setup.dynamic(cube(1.0), |b| b);
    let mut sim = setup.start();
    for scale in [fx!(0), fx!(-1), fx!(0.01), fx!(201), Fx::MAX] {
        assert!(matches!(
            sim.refusal(|sim| sim.edit(body).set_scale(scale)),
            FrameError::OutOfRange(_)
        ));
    }
    let dependent =
        FxMat3::from_columns(fx3!(0.1, 0.2, 0.3), fx3!(0.4, 0.5, 0.6), fx3!(0.7, 0.8, 0.9));
    for matrix in [FxMat3::from_scale(fx3!(1, 0, 1)), dependent] {
        assert_eq!(
            sim.refusal(|sim| sim.edit(body).deform(matrix)),
            ShapeError::SingularMatrix.into()
        );
    }
    for factors in [fx3!(300, 1, 1), FxVec3::splat(Fx::MIN)] {
        sim.refusal(|sim| sim.edit(body).deform(FxMat3::from_scale(factors)));
    }
}

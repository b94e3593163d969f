//! The asset database, and what shapes bake to.

use std::f64::consts::PI;

use lockframe::assets::{AssetError, AssetKind};
use lockframe::geometry::ShapeError;

use crate::support::*;

fn database(names: &[&str], radius: f64) -> std::sync::Arc<AssetDb> {
    let mut assets = AssetDb::builder();
    for name in names {
        assets.collider(name, ball(radius + name.len() as f64)).unwrap();
        assets.material(name, friction(name.len() as f64)).unwrap();
    }
    assets.build()
}

#[test]
fn the_order_of_loading_changes_nothing_and_content_does() {
    let (a, b) = (database(&["x", "yy"], 1.0), database(&["yy", "x"], 1.0));
    assert_eq!(
        (a.fingerprint(), a.to_bytes(), a.collider_id("x")),
        (b.fingerprint(), b.to_bytes(), b.collider_id("x"))
    );
    assert_eq!(a.material(a.material_id("yy").unwrap()), Ok(&friction(2.0)));
    assert_ne!(a.fingerprint(), database(&["x", "yy"], 1.0001).fingerprint());
    assert_ne!(a.fingerprint(), database(&["x", "zz"], 1.0).fingerprint());
    assert_eq!(
        a.material_id("z"),
        Err(AssetError::UnknownName { kind: AssetKind::Material, name: "z".into() })
    );
}

#[test]
fn bad_assets_are_refused_by_cause_and_leave_nothing() {
    let mut assets = AssetDb::builder();
    assets.collider("taken", ball(1.0)).unwrap();
    let tilted_square =
        (0..9).map(|i| at(f64::from(i % 3), f64::from(i % 3 + i / 3) * 0.37, f64::from(i / 3)));
    let cases = [
        (ball(0.0), "the radius (m) is 0"),
        (Shape::cuboid(fx3!(1, -1, 1)), "an edge's length (m) is -1"),
        (Shape::cuboid(fx3!(1, 1, 20001)), "must be from 0.001 to 20000"),
        (Shape::capsule(fx!(1), fx!(0)), "the capsule's length (m) is 0"),
        (Shape::hull([]), "the hull is empty"),
        (Shape::hull([FxVec3::ONE; 9]), "the hull is flat"),
        (Shape::hull(tilted_square), "the hull is flat"),
        (Shape::hull([fx3!(1e9, 0, 0)]), "a coordinate within a shape (m) is 1000000000"),
        (Shape::mesh([FxVec3::X, FxVec3::Y], [[0, 1, 1]]), "the mesh is empty"),
        (Shape::mesh([FxVec3::X, FxVec3::Y], [[0, 1, 2]]), "triangle 0 uses vertex 2"),
    ];
    for (shape, cause) in cases {
        let error = assets.collider("bad", shape).unwrap_err();
        assert!(
            matches!(error, AssetError::InvalidShape { .. }) && error.to_string().contains(cause),
            "{error}"
        );
    }
    let too_many = assets.collider("bad", Shape::hull(vec![FxVec3::ZERO; Shape::MAX_ELEMENTS + 1]));
    assert!(matches!(
        too_many,
        Err(AssetError::InvalidShape { cause: ShapeError::TooManyElements(_), .. })
    ));
    assert!(matches!(assets.collider("taken", ball(2.0)), Err(AssetError::DuplicateName { .. })));
    assert!(matches!(
        assets.material("bad", friction(-1.0)),
        Err(AssetError::InvalidMaterial { .. })
    ));
    assert!(matches!(
        assets.material("bad", friction(1.0).restitution(fx!(1.1))),
        Err(AssetError::InvalidMaterial { .. })
    ));

    let mut clean = AssetDb::builder();
    clean.collider("taken", ball(1.0)).unwrap();
    assert_eq!(assets.build().fingerprint(), clean.build().fingerprint());
}

/// The volume, the centre, and the moment of inertia over mass about an axis through that.
fn baked(shape: Shape, axis: V) -> (f64, V, f64) {
    let mut setup = Setup::weightless();
    setup.dynamic(shape, |body| body.angular_velocity(axis.fx()));
    let sim = setup.start();
    let body = sim.body(0);
    (
        body.mass().unwrap().to_num::<f64>() / 1000.0,
        V::of(body.center_of_mass()),
        sim.momentum(0).dot(axis),
    )
}

/// The same, by summing over a grid of the cube from −1 to 1.
fn integrated(is_inside: impl Fn(V) -> bool, axis: V) -> (f64, V, f64) {
    const CELLS: i32 = 120;
    let coordinate = |i: i32| (f64::from(i % CELLS) + 0.5) * 2.0 / f64::from(CELLS) - 1.0;
    let points = (0..CELLS.pow(3))
        .map(|i| V(coordinate(i), coordinate(i / CELLS), coordinate(i / CELLS / CELLS)));
    let inside: Vec<_> = points.filter(|&point| is_inside(point)).collect();
    let count = inside.len() as f64;
    let center = inside.iter().fold(V::default(), |sum, &point| sum + point) * (1.0 / count);
    let moment =
        inside.iter().map(|&point| (point - center).cross(axis).length().powi(2)).sum::<f64>()
            / count;
    (8.0 * count / f64::from(CELLS.pow(3)), center, moment)
}

#[test]
fn mass_properties_match_numerical_integration() {
    let mut rng = FxRng::new(1);
    let cloud: Vec<_> = (0..12)
        .map(|_| V::of(rng.direction()).each(V(0.9, 0.4, 0.6), |a, b| a * b) + V(0.1, 0.3, 0.0))
        .collect();
    let triples =
        (0..12 * 12 * 12).map(|i| [i % 12, i / 12 % 12, i / 144].map(|index| cloud[index]));
    let planes = triples
        .map(|[a, b, c]| (a, (b - a).cross(c - a)))
        .filter(|(_, normal)| normal.length() > 1e-9);
    let faces: Vec<_> =
        planes.filter(|&(a, normal)| cloud.iter().all(|&p| normal.dot(p - a) < 1e-9)).collect();
    let cases: [(Shape, &dyn Fn(V) -> bool); 4] = [
        (ball(0.9), &|p| p.length() < 0.9),
        (Shape::cuboid(fx3!(2, 0.5, 1)), &|p| p.1.abs() < 0.25 && p.2.abs() < 0.5),
        (Shape::capsule(fx!(0.5), fx!(0.8)), &|p| {
            V(p.0, (p.1.abs() - 0.4).max(0.0), p.2).length() < 0.5
        }),
        (Shape::hull(cloud.iter().map(|point| point.fx())), &|p| {
            faces.iter().all(|&(a, normal)| normal.dot(p - a) < 0.0)
        }),
    ];
    for (shape, is_inside) in cases {
        for axis in [V(1.0, 0.0, 0.0), V(0.0, 0.6, 0.8), V(0.48, -0.6, 0.64)] {
            let (found, expected) = (baked(shape.clone(), axis), integrated(is_inside, axis));
            assert_near!(found.0 / expected.0, 1.0, 0.004, "{shape:?}");
            assert_near!((found.1 - expected.1).length(), 0.0, 0.001, "{shape:?}");
            assert_near!(found.2 / expected.2, 1.0, 0.004, "{shape:?}");
        }
    }
}

#[test]
fn any_cloud_makes_a_hull() {
    let up = V(0.0, 1.0, 0.0);
    // A grid is full of repeated, collinear and coplanar points, and turning it makes them nearly so.
    for rotation in [FxQuat::IDENTITY, FxQuat::from_axis_angle(fx3!(1, 2, 3), fx!(1))] {
        let lattice = (0..2000)
            .map(|i| rotation * FxVec3::from_ints(i % 10, i / 10 % 10, i / 100 % 10) / fx!(9));
        let (volume, _, moment) = baked(Shape::hull(lattice), up);
        assert_near!(volume, 1.0, 1e-4);
        assert_near!(moment, 1.0 / 6.0, 1e-4);
    }
    let mut rng = FxRng::new(2);
    let (volume, center, moment) = baked(Shape::hull((0..20_000).map(|_| rng.direction())), up);
    assert_near!(volume, 4.0 / 3.0 * PI, 0.04);
    assert_near!(center.length(), 0.0, 0.001);
    assert_near!(moment, 0.4, 0.004);
}

//! Rays, casts, overlaps and closest points, against brute force.

use lockframe::query::{Hit, QueryError};

use crate::reference::Convex;
use crate::support::*;

/// Within this of touching, in metres, either answer is right.
const DOUBT: f64 = 0.0002;

fn any_shape(rng: &mut FxRng) -> Shape {
    let mut size = || rng.range(fx!(0.1)..fx!(1));
    let (a, b, c) = (size(), size(), size());
    match rng.below(11) {
        9 => Shape::cone(a, b * 2),
        10 => Shape::tapered_capsule(a / 2, c / 2, b),
        0 => Shape::sphere(a),
        1 => Shape::capsule(a / 2, b),
        2..=4 => Shape::cylinder(a, b * 2),
        5 => Shape::cuboid(FxVec3::new(a, b, c) * fx!(2)),
        6 => Shape::hull((0..9).map(|_| rng.direction() * (a + b))),
        7 => Shape::two_sided_mesh(
            [0; 4].map(|_| rng.direction() * fx!(1.5)),
            [[0, 1, 2], [2, 1, 3]],
        ),
        _ => Shape::compound(
            [Shape::cylinder(a / 2, b), Shape::cuboid(FxVec3::splat(c))].into_iter().zip(5..).map(
                |(shape, key)| {
                    Child::new(key, shape)
                        .position(rng.direction())
                        .rotation(any_pose(rng).rotation)
                },
            ),
        ),
    }
}

fn any_pose(rng: &mut FxRng) -> FxPose {
    FxPose::new(
        rng.direction() * rng.range(fx!(0)..fx!(3)),
        FxQuat::from_axis_angle(rng.direction(), rng.range(fx!(0)..fx!(3))),
    )
}

/// A scene, and each of its convex parts with its body.
fn scene(rng: &mut FxRng) -> (Frame, Vec<(BodyId, Convex)>) {
    let (mut frame, mut parts) =
        (Frame::new(AssetDb::builder().build(), Settings::default()), Vec::new());
    for kind in [BodyKind::Static, BodyKind::Kinematic].repeat(4) {
        let (shape, pose, scale) =
            (any_shape(rng), any_pose(rng), [1.0, 1.0, 0.5, 1.5][rng.below(4) as usize]);
        let body =
            Body::new(kind, BakedShape::new(shape.clone()).unwrap()).pose(pose).scale(fx(scale));
        let id = frame
            .spawn(if kind == BodyKind::Static { body } else { body.velocity(FxVec3::X) })
            .unwrap();
        parts.extend(Convex::parts(&shape, pose, scale).into_iter().map(|part| (id, part)));
    }
    (frame, parts)
}

/// Checks a search's hits against `distance`, which takes a part and a margin around it.
fn check(
    search: lockframe::query::Search<'_>,
    parts: &[(BodyId, Convex)],
    distance: impl Fn(&Convex, f64) -> Option<f64>,
) -> Vec<Hit> {
    let hits = search.all();
    assert_eq!((search.nearest(), search.any()), (hits.first().copied(), !hits.is_empty()));
    assert!(hits.is_sorted_by_key(|hit| (hit.distance, hit.body, hit.child)));
    for group in parts.chunk_by(|a, b| (a.0, a.1.child) == (b.0, b.1.child)) {
        let least = |margin: f64| {
            group.iter().filter_map(|part| distance(&part.1, margin)).reduce(f64::min)
        };
        let hit = hits.iter().find(|hit| (hit.body, hit.child) == (group[0].0, group[0].1.child));
        let (found, earliest, sure) =
            (hit.map(|hit| hit.distance.to_num::<f64>()), least(DOUBT), least(1e-8));
        assert!(
            found.is_none_or(|found| earliest.is_some_and(|earliest| found >= earliest - DOUBT)),
            "{hit:?} is before {earliest:?}"
        );
        // What only grazes is within the doubt all along.
        let is_clear = sure.zip(earliest).is_some_and(|(sure, earliest)| sure - earliest < 0.01);
        assert!(
            !is_clear || found.is_some_and(|found| found <= sure.unwrap() + DOUBT),
            "{hit:?} is after {sure:?} on {}",
            group[0].0
        );
    }
    hits
}

/// The hits whose point lies 2 mm or more off the body that they name.
fn stray_points(hits: &[Hit], parts: &[(BodyId, Convex)]) -> Vec<Hit> {
    let is_on_its_body = |hit: &Hit| {
        let point = Convex::point(V::of(hit.point));
        let mut own =
            parts.iter().filter(|(body, part)| (*body, part.child) == (hit.body, hit.child));
        own.any(|(_, part)| part.distance(&point, V::default()) < 0.002)
    };
    hits.iter().filter(|hit| hit.distance > 0 && !is_on_its_body(hit)).copied().collect()
}

#[test]
fn rays_agree_with_brute_force() {
    let (mut rng, mut count) = (scene_rng(1), 0);
    for _ in 0..60 {
        let (frame, parts) = scene(&mut rng);
        for _ in 0..10 {
            let (from, to) = (any_pose(&mut rng).position * fx!(2), any_pose(&mut rng).position);
            let (origin, way) = (Convex::point(V::of(from)), V::of(to - from));
            let direction = way * (1.0 / way.length());
            let hits = check(frame.query(0).line(from, to).unwrap(), &parts, |part, margin| {
                part.first_within(&origin, direction, way.length(), margin.max(2e-6))
            });
            assert_eq!(stray_points(&hits, &parts), []);
            for hit in hits.iter().filter(|hit| hit.distance > 0) {
                let touches = |(_, part): &&(BodyId, Convex)| {
                    part.separation(
                        &Convex::point(V::of(hit.point)),
                        V::default(),
                        V::of(hit.normal),
                    )
                    .abs()
                        < 0.001
                };
                assert!(
                    parts.iter().filter(|part| part.0 == hit.body).any(|part| touches(&part)),
                    "{hit:?} has no true normal"
                );
                count += 1;
            }
        }
    }
    assert!(count > 200, "{count}");
}

#[test]
fn casts_and_overlaps_of_any_shape_agree_with_brute_force() {
    let (mut rng, mut counts, mut strays) = (scene_rng(2), [0; 2], Vec::new());
    for _ in 0..50 {
        let (frame, parts) = scene(&mut rng);
        for _ in 0..4 {
            let (shape, pose, direction) =
                (any_shape(&mut rng), any_pose(&mut rng), rng.direction());
            let (baked, own) =
                (BakedShape::new(shape.clone()).unwrap(), Convex::parts(&shape, pose, 1.0));
            let overlaps =
                check(frame.query(0).overlap(&baked, pose).unwrap(), &parts, |part, margin| {
                    own.iter().any(|own| part.distance(own, V::default()) <= margin).then_some(0.0)
                });
            let (start, unit) = (
                FxPose { position: pose.position - direction * fx!(5), ..pose },
                V::of(direction) * (1.0 / V::of(direction).length()),
            );
            let own = Convex::parts(&shape, start, 1.0);
            let casts = check(
                frame.query(0).cast(&baked, start, direction, fx!(7)).unwrap(),
                &parts,
                |part, margin| {
                    own.iter()
                        .filter_map(|own| part.first_within(own, unit, 7.0, margin))
                        .reduce(f64::min)
                },
            );
            assert_eq!(stray_points(&overlaps, &parts), []);
            strays.extend(stray_points(&casts, &parts));
            counts = [counts[0] + overlaps.len(), counts[1] + casts.len()];
        }
    }
    assert!(counts[0] > 200 && counts[1] > 400, "{counts:?}");
    // In rare cases a cast has the right distance and a wrong point: see docs/limits.md.
    println!("{} of {} casts have a stray point", strays.len(), counts[1]);
    assert!(strays.len() <= 6, "{strays:?}");
}

/// The search for an axis skips most edges, and must never skip the one that parts two shapes best.
#[test]
fn hulls_and_cylinders_of_any_proportions_part_by_the_shortest_way() {
    let (mut rng, mut count) = (scene_rng(7), 0);
    for _ in 0..1500 {
        let [(first, first_pose), (second, pose)] = [(); 2].map(|()| {
            let size = FxVec3::from([(); 3].map(|()| Fx::ONE * 2 / (1 + rng.below(24) as i64)));
            let stretched = |v: FxVec3| FxVec3::new(v.x * size.x, v.y * size.y, v.z * size.z);
            let shape = match rng.below(5) {
                0 => Shape::cuboid(size),
                1 | 2 => Shape::cylinder(size.x / 2, size.y),
                _ => Shape::hull((0..6 + rng.below(40)).map(|_| stretched(rng.direction()))),
            };
            (shape, FxPose { position: rng.direction() * size.z / fx!(2), ..any_pose(&mut rng) })
        });
        let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
        frame.spawn(Body::fixed(BakedShape::new(first.clone()).unwrap()).pose(first_pose)).unwrap();
        let (still, baked) = (
            Convex::parts(&first, first_pose, 1.0).remove(0),
            BakedShape::new(second.clone()).unwrap(),
        );
        let direction = rng.direction();
        let placed = |way: f64| {
            let pose = FxPose { position: pose.position + direction * fx(way - 6.0), ..pose };
            (pose, Convex::parts(&second, pose, 1.0).remove(0))
        };
        let Some(touch) = still.first_within(&placed(0.0).1, V::of(direction), 12.0, 1e-7) else {
            continue;
        };
        // A cylinder's way out of a deeper overlap is true, but at times not the shortest: see docs/limits.md.
        let has_cylinder =
            [&first, &second].iter().any(|shape| matches!(shape, Shape::Cylinder { .. }));
        for past in [-0.1, -0.01, -0.001, 0.001, 0.01, 0.03] {
            let (pose, moved) = placed(touch + past);
            let Some(hit) = frame.query(0).overlap(&baked, pose).unwrap().nearest() else {
                continue;
            };
            let (depth, normal) = (hit.depth.to_num::<f64>(), V::of(hit.normal));
            let along = |normal: V| {
                -still.separation(&moved, V::default(), normal * (1.0 / normal.length()))
            };
            let tried =
                (0..200).map(|i| along(normal + V::of(rng.direction()) * 0.96f64.powi(i) * 4.0));
            let least = tried.fold(past.max(0.0), f64::min);
            assert!(
                depth <= least + DOUBT || (has_cylinder && past > 0.001),
                "{hit:?} is deeper than {least} in {first:?} and {second:?}"
            );
            assert!((along(normal) - depth).abs() < DOUBT, "{hit:?} has no true normal");
            count += 1;
        }
    }
    assert!(count > 1500, "{count}");
}

#[test]
fn closest_points_agree_with_brute_force() {
    let mut rng = scene_rng(3);
    for _ in 0..60 {
        let (frame, parts) = scene(&mut rng);
        for reach in [1.0, 3.0, 50.0] {
            let point = any_pose(&mut rng).position * fx(reach / 2.0);
            let distance = |part: &Convex, margin: f64| {
                Some(part.distance(&Convex::point(V::of(point)), V::default()).max(0.0))
                    .filter(|&d| d <= reach + margin)
            };
            let hits = check(frame.query(0).closest(point, fx(reach)).unwrap(), &parts, distance);
            assert_eq!(stray_points(&hits, &parts), []);
            for hit in hits {
                assert_near!(
                    V::of(hit.point - point).length(),
                    (hit.distance + hit.depth).to_num(),
                    1e-4
                );
            }
        }
    }
}

#[test]
fn filters_choose_the_bodies_and_ties_go_to_the_oldest() {
    let mut setup = Setup::weightless();
    let (ice, wall) = (setup.material(friction(0.0)), |b: Body| b.position(fx3!(5, 0, 0)));
    let plain = setup.fixed(cube(2.0), |b| wall(b).tag(9).layers(Layers(2)));
    let moving = setup.body(
        BodyKind::Kinematic,
        Shape::compound([Child::new(4, cube(2.0)).material(ice)]),
        wall,
    );
    let elsewhere = setup.fixed(cube(2.0), |b| wall(b).world(3));
    let sensor = setup.fixed(cube(4.0), |b| wall(b).sensor());
    setup.fixed(cube(6.0), |b| wall(b).enabled(false));
    let sim = setup.start();
    let first = |query: lockframe::query::Query<'_>| {
        query.ray(FxVec3::ZERO, FxVec3::X, Fx::MAX).unwrap().nearest()
    };
    let query = sim.frame.query(0);
    let hit = first(query).unwrap();
    assert_eq!(
        (hit.body, hit.tag, hit.point, hit.normal, hit.distance),
        (sim.ids[plain], UserTag(9), fx3!(4, 0, 0), -FxVec3::X, fx!(4))
    );
    for query in [
        query.mask(Layers::FIRST),
        query.kinds(&[BodyKind::Kinematic]),
        query.excluding(&sim.ids[..1]),
    ] {
        assert_eq!(
            first(query).map(|hit| (hit.body, hit.child, hit.material)),
            Some((sim.ids[moving], Some(ChildKey(4)), Some(ice)))
        );
    }
    assert_eq!(
        [first(sim.frame.query(3)), first(query.including_sensors())].map(|hit| hit.unwrap().body),
        [sim.ids[elsewhere], sim.ids[sensor]]
    );
    assert_eq!(first(sim.frame.query(4)), None);
}

#[test]
fn a_cast_that_starts_inside_hits_at_once_unless_it_escapes() {
    let mut setup = Setup::new();
    setup.fixed(cube(2.0), |b| b);
    let (frame, probe) = (setup.start().frame, BakedShape::new(ball(0.5)).unwrap());
    let (query, inside) = (frame.query(0), FxPose::new(fx3!(0, 0.75, 0), FxQuat::IDENTITY));
    let ray = query.ray(inside.position, FxVec3::X, fx!(9)).unwrap().nearest().unwrap();
    assert_eq!((ray.distance, ray.point, ray.normal), (fx!(0), inside.position, -FxVec3::X));
    let cast = query.cast(&probe, inside, FxVec3::Y, fx!(9)).unwrap().nearest().unwrap();
    assert_eq!(
        (cast.distance, cast.depth, cast.normal, cast.point),
        (fx!(0), fx!(0.75), FxVec3::Y, FxVec3::Y)
    );
    assert!(!query.escaping().ray(inside.position, FxVec3::X, fx!(9)).unwrap().any());
    assert_eq!(
        [FxVec3::Y, -FxVec3::Y].map(|way| query
            .escaping()
            .cast(&probe, inside, way, fx!(9))
            .unwrap()
            .any()),
        [false, true]
    );

    let touching = FxPose::new(fx3!(0, 1.5, 0), FxQuat::IDENTITY);
    assert_eq!(
        [FxVec3::X, -FxVec3::Y]
            .map(|way| query.cast(&probe, touching, way, fx!(0.5)).unwrap().any()),
        [false, true]
    );
    assert_eq!(
        [FxVec3::Y, -FxVec3::Y].map(|way| query.ray(FxVec3::Y, way, fx!(9)).unwrap().any()),
        [false, true]
    );
    assert!(!query.overlap(&probe, touching).unwrap().any());
}

#[test]
fn no_ray_slips_between_the_triangles_of_a_mesh_and_none_sees_its_back() {
    let mut setup = Setup::new();
    setup.fixed(grid(12, 0.5, |x, z| (x * 2.0).sin() * z.cos() * 0.2), |b| b);
    let frame = setup.start().frame;
    for index in 0..21 * 21 {
        let (x, z) = (f64::from(index % 21) * 0.25 - 2.5, f64::from(index / 21) * 0.25 - 2.5);
        let hits = |from: f64| frame.query(0).line(at(x, from, z), at(x, -from, z)).unwrap().any();
        assert_eq!([hits(3.0), hits(-3.0)], [true, false], "{x}, {z}");
    }
}

#[test]
fn a_cast_crosses_the_whole_world() {
    let mut setup = Setup::new();
    setup.fixed(ball(1.0), |b| b.position(fx3!(2e9, 7, 0)));
    let (frame, probe, from) =
        (setup.start().frame, BakedShape::new(cube(2.0)).unwrap(), fx3!(-2e9, 7, 0));
    let ray = frame.query(0).ray(from, FxVec3::X, Fx::MAX).unwrap().nearest().unwrap();
    let cast = frame
        .query(0)
        .cast(&probe, FxPose::new(from, FxQuat::IDENTITY), FxVec3::X, Fx::MAX)
        .unwrap()
        .nearest()
        .unwrap();
    assert_eq!(
        (ray.distance, ray.point, cast.distance),
        (fx!(3999999999), fx3!(1999999999, 7, 0), fx!(3999999998))
    );
}

#[test]
fn bad_queries_are_refused() {
    let (frame, probe) = (Setup::new().start().frame, BakedShape::new(ball(1.0)).unwrap());
    let (query, zero) = (frame.query(0), FxVec3::ZERO);
    assert_eq!(query.ray(zero, zero, fx!(1)).unwrap_err(), QueryError::ZeroDirection);
    assert_eq!(query.line(FxVec3::X, FxVec3::X).unwrap_err(), QueryError::ZeroDirection);
    assert_eq!(
        query
            .overlap(&probe, FxPose::new(zero, FxQuat::from_xyzw(fx!(0), fx!(0), fx!(0), fx!(0))))
            .unwrap_err(),
        QueryError::ZeroRotation
    );
    for refused in [query.ray(zero, FxVec3::X, fx!(-1)), query.closest(fx3!(3e9, 0, 0), fx!(1))] {
        assert!(matches!(refused, Err(QueryError::OutOfRange(_))));
    }
}

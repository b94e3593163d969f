//! Flat floors that are made of pieces.

use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Floor {
    Mesh,
    /// Triangles that share no vertices, with corners in the middle of their neighbours' edges.
    Patchwork,
    Tiles,
}

fn lay(setup: &mut Setup, floor: Floor) {
    let squares = (0..40 * 40).map(|i| (f64::from(i % 40 - 20), f64::from(i / 40 - 20)));
    match floor {
        Floor::Mesh => drop(setup.fixed(grid(60, 0.7, |_, _| 0.0), |body| body)),
        Floor::Patchwork => {
            let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)];
            let vertices = squares
                .flat_map(|(x, z)| corners.map(|(u, v)| at(x + u + z % 2.0 * 0.37, 0.0, z + v)));
            let triangles = (0..40 * 40)
                .flat_map(|i| [[0, 1, 2], [2, 1, 3]].map(|t| t.map(|corner| 4 * i + corner)));
            setup.fixed(
                Shape::mesh(vertices.collect::<Vec<_>>(), triangles.collect::<Vec<_>>()),
                |body| body,
            );
        }
        Floor::Tiles => {
            let tile = setup.collider(cube(1.0));
            for (x, z) in squares {
                setup.add(Body::fixed(tile).position(at(x, -0.5, z)));
            }
        }
    }
}

/// Each shape with its height at rest, and its turn about X in degrees.
fn sliders() -> [(Shape, f64, i32); 7] {
    let capsule = || Shape::capsule(fx!(0.25), fx!(1));
    [
        (ball(0.5), 0.5, 0),
        (ball(0.03125), 0.03125, 0),
        (cube(1.0), 0.5, 0),
        (cube(0.0625), 0.03125, 0),
        (capsule(), 0.25, 90),
        (Shape::cuboid(fx3!(2.5, 0.25, 1.5)), 0.125, 0),
        (prism(10, 0.5, 0.5), 0.25, 0),
    ]
}

#[test]
fn nothing_snags_or_hops_without_friction() {
    for floor in [Floor::Mesh, Floor::Patchwork, Floor::Tiles] {
        for (speed, heading, rate) in
            [(8.0, 0.0, 60), (8.0, 0.6, 30), (0.3, 0.0, 60), (1.0, 2.4, 60), (30.0, 0.2, 60)]
        {
            for (shape, height, degrees) in sliders() {
                let mut setup = Setup::new().rate(rate).made_of(friction(0.0));
                lay(&mut setup, floor);
                let velocity = V(f64::cos(heading), 0.0, f64::sin(heading)) * speed;
                let body = setup.dynamic(shape.clone(), |body| {
                    let placed =
                        body.position((velocity * (-10.0 / speed) + V(0.0, height, 0.0)).fx());
                    placed.rotation_degrees(FxVec3::X, degrees.into()).velocity(velocity.fx())
                });
                setup.start().watch(f64::min(24.0 / speed, 8.0), |sim| {
                    let context =
                        format!("{shape:?} at {speed} m/s on {floor:?}, tick {}", sim.frame.tick());
                    assert_near!((sim.velocity(body) - velocity).length(), 0.0, 0.02, "{context}");
                    assert_near!(sim.position(body).1, height, 0.001, "{context}");
                });
            }
        }
    }
}

#[test]
fn friction_gives_the_same_way_on_pieces_as_on_one_slab() {
    for floor in [Floor::Mesh, Floor::Patchwork, Floor::Tiles] {
        for (shape, height, _) in sliders().into_iter().filter(|slider| slider.2 == 0) {
            let [pieces, slab] = [Some(floor), None].map(|floor| {
                let mut setup = Setup::new().made_of(friction(0.3));
                match floor {
                    Some(floor) => lay(&mut setup, floor),
                    None => setup = setup.ground(),
                }
                let body = setup.dynamic(shape.clone(), |b| {
                    b.position(at(-12.0, height, -3.0)).velocity(fx3!(7, 0, 2))
                });
                let mut sim = setup.start();
                sim.watch(3.0, |sim| {
                    assert_near!(sim.position(body).1, height, 0.001, "{shape:?} on {floor:?}")
                });
                sim.position(body)
            });
            assert_near!((pieces - slab).length(), 0.0, 0.05, "{shape:?} on {floor:?}");
        }
    }
}

#[test]
fn a_box_at_rest_before_a_seam_can_be_pushed_over_it() {
    let mut setup = Setup::new();
    lay(&mut setup, Floor::Tiles);
    let body = setup.dynamic(cube(1.0), |body| body.position(fx3!(0, 0.5, 0)).mass(fx!(1)));
    let mut sim = setup.start();
    sim.run(1.0);
    sim.watch(3.0, |sim| sim.edit(body).apply_force(fx3!(6, 0, 0)));
    assert_near!(sim.velocity(body).0, 3.0 * (6.0 - 0.5 * G), 0.06);
}

#[test]
fn a_near_miss_changes_no_bit() {
    for obstacle in [cube(1.0), ball(0.5), grid(1, 1.0, |_, _| 0.5)] {
        for (shape, speed) in [(ball(0.25), 40.0), (cube(0.5), 40.0), (ball(0.25), 2.0)] {
            let [passing, alone] = [0.0, 100.0].map(|away| {
                let mut setup = Setup::weightless();
                setup.fixed(obstacle.clone(), |body| body.position(at(0.0, 0.0, away)));
                let body = setup.dynamic(shape.clone(), |b| {
                    b.position(fx3!(-1.9, 0.755, 0)).velocity(at(speed, 0.0, 0.0))
                });
                let mut sim = setup.start();
                sim.run(2.0);
                (sim.position(body), sim.velocity(body), sim.spin(body))
            });
            assert_eq!(passing, alone, "{shape:?} past {obstacle:?}");
        }
    }
}

#[test]
fn nothing_snags_when_it_lands_before_a_seam() {
    for floor in [Floor::Mesh, Floor::Patchwork, Floor::Tiles] {
        for (shape, height, _) in sliders().into_iter().filter(|slider| slider.2 == 0) {
            for (speed, drop) in [(8.0, 0.5), (1.0, 2.0)] {
                let mut setup = Setup::new().made_of(friction(0.0));
                lay(&mut setup, floor);
                let start = |i: u32| {
                    at(
                        f64::from(i / 12) * 4.0 + f64::from(i) * 0.027 - 18.0,
                        height + drop,
                        f64::from(i % 12) * 3.0 - 17.0,
                    )
                };
                let bodies: Vec<_> = (0..36)
                    .map(|i| {
                        setup.dynamic(shape.clone(), |b| {
                            b.position(start(i)).velocity(at(speed, 0.0, 0.0))
                        })
                    })
                    .collect();
                let mut sim = setup.start();
                sim.run((2.0 * drop / G).sqrt() + 0.05);
                for body in bodies {
                    assert_near!(sim.velocity(body).0, speed, 0.02, "{shape:?} on {floor:?}");
                    assert_near!(sim.position(body).1, height, 0.001, "{shape:?} on {floor:?}");
                }
            }
        }
    }
}

#[test]
fn a_loaded_box_slides_over_tiles() {
    for (edge, load) in [(0.1, 6.0), (1.0, 20.0), (0.2, 12.0)] {
        let mut setup = Setup::new().made_of(friction(0.0));
        lay(&mut setup, Floor::Tiles);
        let mut add = |y: f64, mass: f64| {
            setup.dynamic(cube(edge), |b| {
                b.position(at(0.0, y * edge, 0.0)).mass(fx(mass)).velocity(fx3!(3, 0, 0.5))
            })
        };
        let [sledge, _] = [add(0.5, 1.0), add(1.5, load)];
        let mut sim = setup.start();
        sim.run(1.5);
        assert_near!(sim.velocity(sledge).0, 3.0, 0.1, "{edge} m under {load} times its mass");
    }
}

/// A slab of cubes of 25 cm, around the origin and with its top at 0.
fn slab_of_cubes([x, y, z]: [i32; 3]) -> Shape {
    Shape::compound((0..x * y * z).map(|i| {
        let halves = [i % x * 2 + 1 - x, -(i / x % y) * 2 - 1, i / x / y * 2 + 1 - z];
        Child::new(i as u64, cube(0.25)).position(FxVec3::from(halves.map(Fx::from)) / fx!(8))
    }))
}

#[test]
fn a_plate_of_cubes_spins_on_a_deck_of_cubes_without_catching() {
    for (edge, rate) in [(5, 6.0), (3, 2.0), (4, 15.0)] {
        let mut setup = Setup::new().made_of(friction(0.0));
        setup.fixed(slab_of_cubes([11, 1, 11]), |b| b);
        let plate = setup.dynamic(slab_of_cubes([edge, 1, edge]), |b| {
            b.position(fx3!(0, 0.25, 0)).angular_velocity(at(0.0, rate, 0.0))
        });
        let mut sim = setup.start();
        sim.run(2.0);
        assert_near!(sim.spin(plate).1, rate, 0.05, "{edge} cubes wide");
    }
}

#[test]
fn a_fast_beam_of_cubes_does_not_lodge_in_a_floor_of_cubes() {
    let mut setup = Setup::new();
    setup.fixed(slab_of_cubes([40, 2, 40]), |b| b);
    let beam = setup.collider(slab_of_cubes([10, 1, 1]));
    let start = setup.start().frame;
    for seed in 0..40 {
        let (mut frame, mut rng, mut stepper) = (start.clone(), scene_rng(seed), Stepper::new());
        let body = Body::dynamic(beam).position(fx3!(0, 4, 0)).velocity(fx3!(0, -45, 0));
        let body = body.rotation_degrees(rng.direction(), rng.range(fx!(0)..fx!(180)));
        let id = frame.spawn(body.angular_velocity(rng.direction() * fx!(5))).unwrap();
        (0..150).for_each(|_| stepper.advance(&mut frame));
        let aabb = frame.body(id).unwrap().aabb();
        let is_over_floor = aabb.min.abs().max(aabb.max.abs()).to_array().iter().all(|&c| c < 5);
        assert!(aabb.min.y > fx!(-0.02) || !is_over_floor, "seed {seed}: {aabb:?}");
    }
}

#[test]
fn a_cast_along_a_floor_hits_no_seam() {
    let shapes = [ball(0.5), cube(1.0), cylinder(0.3, 1.0), Shape::capsule(fx!(0.25), fx!(0.5))];
    // A body that has come to rest lies a little low.
    for (floor, heights) in
        [(grid(12, 1.0, |_, _| 0.0), &[0.5, 0.4995][..]), (slab_of_cubes([40, 1, 8]), &[0.5])]
    {
        let mut setup = Setup::new();
        setup.fixed(floor, |b| b);
        let frame = setup.start().frame;
        for (shape, &height) in shapes.iter().flat_map(|s| heights.iter().map(move |h| (s, h))) {
            let (baked, query) =
                (BakedShape::new(shape.clone()).unwrap(), frame.query(0).escaping());
            let start = FxPose::new(at(-3.1, height, 0.07), FxQuat::IDENTITY);
            let hit = query.cast(&baked, start, fx3!(1, 0, 0.05), fx!(6)).unwrap().nearest();
            assert_eq!(hit, None, "{shape:?} at {height}");
        }
    }
}

//! Compounds: their mass, their children's materials and events, and edits in play.

use crate::support::*;

fn child(key: u64, shape: Shape, x: f64, y: f64, z: f64) -> Child {
    Child::new(key, shape).position(at(x, y, z))
}

/// A square of quarter-metre blocks around the origin.
fn plate(side: u64) -> Shape {
    let coordinate = |index: u64| (index as f64 - (side - 1) as f64 / 2.0) * 0.25;
    Shape::compound(
        (0..side * side)
            .map(|key| child(key, cube(0.25), coordinate(key % side), 0.0, coordinate(key / side))),
    )
}

fn table() -> Shape {
    let leg = |key: u64| {
        child(
            key,
            cylinder(0.05, 0.8),
            [-0.6, 0.6][key as usize % 2],
            0.4,
            [-0.4, 0.4][key as usize / 2],
        )
    };
    Shape::compound((0..4).map(leg).chain([child(
        9,
        Shape::cuboid(fx3!(1.5, 0.1, 1)),
        0.0,
        0.85,
        0.0,
    )]))
}

fn keys(events: &[ContactEvent]) -> Vec<u64> {
    let mut keys: Vec<_> =
        events.iter().flat_map(|event| event.children).flatten().map(|key| key.0).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn a_compound_has_the_mass_of_its_parts_and_spins_about_their_centre() {
    let turned = child(2, Shape::cuboid(fx3!(2, 1, 1)), 3.0, 1.0, 0.0)
        .rotation(FxQuat::from_axis_angle(FxVec3::Z, Fx::FRAC_PI_2));
    let nested = child(1, Shape::compound([child(1, ball(0.5), 0.5, 0.0, 0.0)]), -0.5, 0.0, 0.0);
    let mut setup = Setup::weightless();
    let body =
        setup.dynamic(Shape::compound([nested, turned]), |b| b.angular_velocity(fx3!(1, 2, 3)));
    let mut sim = setup.start();
    let (light, heavy) = (1000.0 * std::f64::consts::PI / 6.0, 2000.0);
    let (center, reduced) =
        (V(3.0, 1.0, 0.0) * (heavy / (light + heavy)), light * heavy / (light + heavy));
    assert_near!(sim.mass(body), light + heavy, 1e-3);
    assert_near!(
        sim.inertia(body, V(0.0, 1.0, 0.0)),
        light * 0.1 + heavy * 2.0 / 12.0 + reduced * 9.0,
        0.5
    );
    assert_near!(
        sim.inertia(body, V(1.0, 0.0, 0.0)),
        light * 0.1 + heavy * 5.0 / 12.0 + reduced,
        0.5
    );
    let momentum = sim.momentum(body);
    sim.watch(5.0, |sim| {
        assert_near!((V::of(sim.body(body).center_of_mass()) - center).length(), 0.0, 1e-4);
        assert_near!(sim.position(body).each(center, |a, b| a - b).length(), center.length(), 1e-3);
    });
    assert_near!((sim.momentum(body) - momentum).length(), 0.0, momentum.length() * 1e-3);
}

#[test]
fn each_leg_of_a_table_reports_its_own_contact() {
    let mut setup = Setup::new().ground();
    let table = setup.dynamic(table(), |b| b.position(fx3!(0, 0.3, 0)));
    let mut sim = setup.start();
    let [began, ended] = sim.contacts(2.0);
    assert_eq!((keys(&began), keys(&ended)), (vec![0, 1, 2, 3], vec![]));
    assert!(began.iter().all(|event| event.children[0].is_none() && event.normal == FxVec3::Y));
    assert_near!(began[1].point.x.to_num(), 0.6, 0.051);
    assert_near!(began[1].approach_speed.to_num(), (0.6 * G).sqrt(), 0.1);
    assert!(sim.body(table).is_asleep());
    assert_near!(sim.position(table).length(), 0.0, 0.001);

    sim.edit(table).remove_child(1).unwrap();
    assert_eq!(sim.contacts(1.0 / 60.0).map(|events| keys(&events)), [vec![], vec![1]]);
    sim.frame.remove(sim.ids[table]).unwrap();
    assert_eq!(keys(&sim.contacts(0.1)[1]), [0, 2, 3]);
}

#[test]
fn a_ball_rolls_over_a_floor_of_children_without_a_hop_and_names_each() {
    let mut setup = Setup::new().made_of(friction(0.0));
    setup.fixed(
        Shape::compound((0..20).map(|key| child(key, cube(1.0), key as f64, -0.5, 0.0))),
        |b| b,
    );
    let roller = setup.dynamic(ball(0.3), |b| b.position(fx3!(0, 0.3, 0)).velocity(fx3!(5, 0, 0)));
    let slider = setup.dynamic(cube(0.3), |b| b.position(fx3!(2, 0.15, 0)).velocity(fx3!(5, 0, 0)));
    let mut sim = setup.start();
    let [mut began, _] = sim.contacts(2.0);
    began.retain(|event| event.bodies[1] == sim.ids[roller]);
    assert_eq!(keys(&began), (0..=10).collect::<Vec<_>>());
    for body in [roller, slider] {
        assert_near!((sim.velocity(body) - V(5.0, 0.0, 0.0)).length(), 0.0, 0.01);
    }
}

#[test]
fn a_contact_takes_the_childs_material_before_the_bodys() {
    let mut setup = Setup::new();
    let [ice, grit] = [0.1, 0.9].map(|grip| setup.material(friction(grip)));
    let lane = |key: u64| child(key, Shape::cuboid(fx3!(40, 1, 2)), 0.0, -0.5, key as f64 * 2.0);
    setup.fixed(Shape::compound([lane(0).material(ice), lane(1)]), |b| b.material(grit));
    let sleds = [0.0, 2.0].map(|z| {
        setup.dynamic(Shape::cuboid(fx3!(1, 0.2, 1)), |b| {
            b.position(at(0.0, 0.1, z)).velocity(fx3!(4, 0, 0))
        })
    });
    let mut sim = setup.start();
    sim.run(3.0);
    for (sled, grip) in sleds.into_iter().zip([0.3, 0.7]) {
        assert_near!(sim.position(sled).0, 16.0 / (2.0 * grip * G), 0.03);
    }
}

#[test]
fn plates_of_many_blocks_stack_on_a_mesh_and_sleep() {
    let mut setup = Setup::new();
    setup.fixed(grid(10, 1.0, |_, _| 0.0), |b| b);
    let plates = [0, 1, 2].map(|i| {
        setup.dynamic(plate(8), |b| {
            b.position(at(0.0, 0.2 + 0.3 * f64::from(i), 0.0))
                .rotation_degrees(FxVec3::Y, (i * 20).into())
        })
    });
    let mut sim = setup.start();
    sim.run(3.0);
    for (level, plate) in plates.into_iter().enumerate() {
        assert_near!(
            (sim.position(plate) - V(0.0, 0.125 + 0.25 * level as f64, 0.0)).length(),
            0.0,
            0.005
        );
        assert!(sim.body(plate).is_asleep());
    }
}

#[test]
fn a_ring_falls_around_a_pole_and_a_cup_holds_a_ball() {
    let wall = |key: u64| {
        let turn = FxQuat::from_axis_angle(FxVec3::Y, Fx::FRAC_PI_2 * key as i64);
        Child::new(key, Shape::cuboid(fx3!(1.2, 0.6, 0.1)))
            .position(turn * fx3!(0, 0.3, 0.55))
            .rotation(turn)
    };
    let mut setup = Setup::new().ground();
    setup.fixed(cylinder(0.2, 8.0), |b| b);
    let ring = setup.dynamic(Shape::compound((0..4).map(wall)), |b| {
        b.position(fx3!(0, 5, 0)).velocity(fx3!(0, -20, 0))
    });
    let base = child(4, Shape::cuboid(fx3!(1, 0.1, 1)), 0.0, 0.05, 0.0);
    let cup = setup
        .dynamic(Shape::compound((0..4).map(wall).chain([base])), |b| b.position(fx3!(5, 0, 0)));
    let pea = setup.dynamic(ball(0.1), |b| b.position(fx3!(5, 0.3, 0)).velocity(fx3!(30, 0, 10)));
    let mut sim = setup.start();
    sim.run(3.0);
    assert_near!(sim.position(ring).length(), 0.0, 0.01);
    let inside = sim.position(pea) - sim.position(cup);
    assert!(
        inside.0.abs().max(inside.2.abs()) < 0.41 && (inside.1 - 0.2).abs() < 0.01,
        "{inside:?}"
    );
}

#[test]
fn edits_in_any_order_give_the_compound_that_baking_gives_and_leave_the_asset_alone() {
    let mut setup = Setup::weightless();
    let asset = setup.collider(plate(3));
    let [edited, twin] =
        [0, 9].map(|y| setup.add(Body::dynamic(asset).position(FxVec3::from_ints(0, y, 0))));
    let (mut sim, mut rng) = (setup.start(), scene_rng(3));
    let mut children: Vec<_> =
        sim.body(edited).baked_shape().unwrap().children().cloned().collect();
    for _ in 0..300 {
        if children.len() > 1 && rng.chance(fx!(0.4)) {
            sim.edit(edited)
                .remove_child(children.swap_remove(rng.below(children.len() as u64) as usize).key)
                .unwrap();
        } else {
            children.push(
                Child::new(rng.next_u64() >> rng.below(30), ball(0.2))
                    .position(rng.direction() * fx!(3)),
            );
            sim.edit(edited).add_child(children.last().unwrap().clone()).unwrap();
        }
    }
    let baked = BakedShape::new(Shape::compound(children)).unwrap();
    assert_eq!(sim.body(edited).collider(), baked.clone().into());
    sim.ids.push(sim.frame.spawn(Body::dynamic(baked)).unwrap());
    let properties = |body: usize| {
        (sim.body(body).mass(), sim.body(body).local_center_of_mass(), sim.body(body).gyration())
    };
    assert_eq!(properties(edited), properties(2));
    assert_eq!((sim.body(twin).collider(), sim.mass(twin)), (asset.into(), 9.0 * 1000.0 / 64.0));
}

#[test]
fn adding_a_child_keeps_the_origin_and_the_velocity_of_every_point() {
    let mut setup = Setup::weightless();
    let body = setup.dynamic(Shape::compound([child(0, cube(1.0), 0.0, 0.0, 0.0)]), |b| {
        b.angular_velocity(fx3!(0, 0, 2))
    });
    let mut sim = setup.start();
    sim.edit(body).add_child(child(1, cube(1.0), 1.0, 0.0, 0.0)).unwrap();
    sim.edit(body).replace_child(child(1, cube(1.0), 2.0, 0.0, 0.0)).unwrap();
    let shown = sim.body(body);
    assert_eq!(
        (shown.position(), shown.center_of_mass(), shown.mass()),
        (FxVec3::ZERO, FxVec3::X, Some(fx!(2000)))
    );
    assert_eq!((shown.velocity(), shown.velocity_at(FxVec3::ZERO)), (fx3!(0, 2, 0), FxVec3::ZERO));
}

#[test]
fn bad_compounds_are_refused_and_change_nothing() {
    let nest = |depth: usize| {
        (0..depth).fold(ball(1.0), |inner, _| Shape::compound([Child::new(0, inner)]))
    };
    let error = |shape: Shape| BakedShape::new(shape).unwrap_err();
    assert_eq!(error(Shape::compound([])), ShapeError::EmptyCompound);
    assert!(BakedShape::new(nest(Shape::MAX_NESTING)).is_ok());
    assert_eq!(error(nest(Shape::MAX_NESTING + 1)), ShapeError::TooDeep);
    assert_eq!(
        error(Shape::compound((0..=1 << 16).map(|key| Child::new(key, ball(1.0))))),
        ShapeError::TooManyChildren
    );

    let mut setup = Setup::new();
    let [lone, plain] = [nest(1), ball(1.0)].map(|shape| setup.dynamic(shape, |b| b));
    let mut sim = setup.start();
    let mut adding = |body: usize, child: Child| sim.refusal(|sim| sim.edit(body).add_child(child));
    assert_eq!(
        adding(lone, Child::new(0, ball(1.0))),
        ShapeError::DuplicateChild(ChildKey(0)).into()
    );
    assert_eq!(adding(lone, Child::new(1, nest(Shape::MAX_NESTING))), ShapeError::TooDeep.into());
    assert_eq!(adding(lone, Child::new(1, grid(1, 1.0, |_, _| 0.0))), FrameError::DynamicMesh);
    assert_eq!(adding(plain, Child::new(1, ball(1.0))), ShapeError::NotCompound.into());
    assert!(matches!(
        adding(lone, child(1, ball(1.0), 500.0, 0.0, 0.0)),
        FrameError::OutOfRange(_)
    ));
    assert!(matches!(
        adding(lone, Child::new(1, ball(1.0)).material(MaterialId::from_name("?"))),
        FrameError::Asset(_)
    ));
    assert_eq!(sim.refusal(|sim| sim.edit(lone).remove_child(0)), ShapeError::EmptyCompound.into());
    assert_eq!(
        sim.refusal(|sim| sim.edit(lone).remove_child(4)),
        ShapeError::UnknownChild(ChildKey(4)).into()
    );
}

#[test]
fn tangled_compounds_come_apart() {
    let mut setup = Setup::new();
    setup.fixed(Shape::cuboid(fx3!(9, 1, 9)), |b| b.position(fx3!(0, -0.5, 0)));
    let tower = setup.dynamic(Shape::compound([child(0, cube(1.0), 0.0, 0.0, 0.0)]), |b| {
        b.position(fx3!(0, 0.5, 0))
    });
    let half =
        |key: u64| child(key, Shape::cuboid(fx3!(0.5, 1, 0.02)), key as f64 * 0.5 - 0.25, 0.0, 0.0);
    let pair = [0.0, 0.3].map(|x| {
        setup.dynamic(Shape::compound([half(0), half(1)]), |b| {
            b.planar().position(at(x, 9.0, 0.0)).gravity_factor(fx!(0))
        })
    });
    let mut sim = setup.start();
    sim.edit(tower).add_child(child(1, cube(1.0), 0.0, -1.0, 0.0)).unwrap();
    sim.run(3.0);
    assert_near!(sim.position(tower).1, 1.5, 0.005);
    assert!((sim.position(pair[1]) - sim.position(pair[0])).length() > 0.99);
}

//! The direct solver.

use crate::rates::assert_rate;
use crate::support::*;

fn direct(body: Body) -> Body {
    body.solver(SolverKind::Direct)
}

#[test]
fn a_stack_at_ten_thousand_to_one_hardly_sinks_and_sleeps() {
    for (light, drop) in [(1, 0.0), (5, 0.0), (10, 0.0), (3, 0.5)] {
        let (mut setup, mut rng) = (Setup::new().ground(), scene_rng(1));
        let mut askew = |level: f64| {
            at(0.0, level + 0.5, 0.0) + FxVec3 { y: fx!(0), ..rng.direction() } * fx!(0.03)
        };
        (0..light).for_each(|level| {
            _ = setup
                .dynamic(cube(1.0), |body| direct(body).position(askew(level.into())).mass(fx!(1)))
        });
        let start = askew(f64::from(light) + drop);
        let heavy = setup.dynamic(cube(1.0), |body| direct(body).position(start).mass(fx!(10000)));
        let mut sim = setup.start();
        sim.watch(5.0, |sim| {
            assert!(
                sim.position(heavy).1 > f64::from(light) + 0.495,
                "{light} cubes: {:?}",
                sim.position(heavy)
            )
        });
        assert_near!(
            (sim.position(heavy) - V::of(start) + V(0.0, drop, 0.0)).length(),
            0.0,
            0.002,
            "{light} cubes"
        );
        assert!(sim.body(heavy).is_asleep() && sim.frame.diagnostics().direct_fallbacks == 0);
    }
}

/// A chain that starts level from the origin, with a load at its end. Returns the load and the joints.
fn chain(
    links: u32,
    ratio: f64,
    joint: fn(FxVec3) -> Joint,
    solver: impl Fn(u32) -> SolverKind,
) -> (Sim, usize, Vec<JointId>) {
    let (mut setup, along) = (Setup::new(), |place: f64| at(place * 0.4, 0.0, 0.0));
    setup.anchor();
    for link in 0..links {
        setup.dynamic(Shape::capsule(fx!(0.04), fx!(0.3)), |body| {
            body.position(along(f64::from(link) + 0.5))
                .rotation_degrees(FxVec3::Z, fx!(90))
                .mass(fx!(1))
        });
    }
    let load = setup
        .dynamic(ball(0.4), |body| body.position(along(f64::from(links) + 1.0)).mass(fx(ratio)));
    let mut sim = setup.start();
    let joints = (0..=links)
        .map(|link| {
            sim.join(
                link as usize,
                link as usize + 1,
                joint(along(link.into())).solver(solver(link)),
            )
        })
        .collect();
    (sim, load, joints)
}

#[test]
fn a_swinging_chain_with_a_heavy_load_hardly_stretches_and_keeps_its_energy() {
    let hinge = |anchor| Joint::hinge(anchor, FxVec3::Z);
    for (ratio, joint) in
        [(1500.0, Joint::ball as fn(FxVec3) -> Joint), (1500.0, hinge), (10000.0, Joint::ball)]
    {
        let (mut sim, load, joints) = chain(25, ratio, joint, |_| SolverKind::Direct);
        let mut leftmost = 0.0f64;
        sim.watch(12.0, |sim| {
            let stretch: f64 = joints.iter().map(|&joint| sim.gap(joint)).sum();
            assert!(stretch < 10.0 * 0.005, "{stretch} m at {ratio}:1, tick {}", sim.frame.tick());
            assert!(sim.position(load).1 < 0.1);
            leftmost = leftmost.min(sim.position(load).0);
        });
        assert!(leftmost < -10.2, "{leftmost}");
    }
}

#[test]
fn a_chain_of_rods_bears_a_heavy_load_too() {
    let mut setup = Setup::new();
    let place = |bead: usize| at(0.3, -0.3, 0.0) * Fx::from_num(bead);
    setup.anchor();
    (1..=20).for_each(|bead| {
        _ = setup.dynamic(ball(0.05), |body| {
            body.position(place(bead)).mass(fx(if bead == 20 { 1500.0 } else { 1.0 }))
        })
    });
    let mut sim = setup.start();
    let rods: Vec<_> = (0..20)
        .map(|bead| {
            sim.join(
                bead,
                bead + 1,
                Joint::rod(place(bead), place(bead + 1)).solver(SolverKind::Direct),
            )
        })
        .collect();
    let length = sim.position(20).length();
    sim.watch(10.0, |sim| {
        assert_near!(rods.iter().map(|&rod| sim.gap(rod)).sum(), length, length * 0.005);
        assert_near!(sim.position(20).length(), length, length * 0.005);
    });
}

/// A joint yields 0.2 mm for each of its lighter body's weights. At the bottom of a level swing the
/// load pulls with three times its weight, and the chain's own bounce adds as much again.
#[test]
fn an_iterative_chain_yields_by_its_load_and_stays_calm_far_beyond_a_hundred_to_one() {
    for ratio in [1.0, 100.0, 1500.0] {
        let (mut sim, load, joints) = chain(10, ratio, Joint::ball, |_| SolverKind::Iterative);
        let stretch = |sim: &Sim| joints.iter().map(|&joint| sim.gap(joint)).sum::<f64>();
        let at_rest = 0.0002 * (0..=10).map(|links| ratio + f64::from(links)).sum::<f64>();
        sim.watch(15.0, |sim| {
            assert!(sim.position(load).1 < 0.3);
            assert!(
                ratio > 100.0 || stretch(sim) < at_rest * 6.0 + 0.02,
                "{} m at {ratio}:1",
                stretch(sim)
            );
        });
        (1..=load).for_each(|body| sim.edit(body).set_linear_damping(fx!(2)).unwrap());
        sim.run(20.0);
        assert!(ratio > 100.0 || stretch(&sim) < at_rest * 1.5, "{} m at {ratio}:1", stretch(&sim));
    }
}

#[test]
fn a_slack_chain_snaps_taut_without_throwing_its_load() {
    for (degrees, kilograms) in [(35.0, 1500.0), (40.0, 1500.0), (45.0, 1500.0), (45.0, 10000.0)] {
        snap(degrees, kilograms);
    }
}

/// Drops a load on a chain that hangs in a zigzag.
fn snap(degrees: f64, kilograms: f64) {
    let mut setup = Setup::new();
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let knot = |i: u32| V(f64::from(i % 2) * sine, -f64::from(i) * cosine, 0.0) * 0.4;
    setup.anchor();
    for link in 0..25 {
        let (middle, tilt) = (
            (knot(link) + knot(link + 1)) * 0.5,
            fx(if link % 2 == 0 { degrees } else { -degrees }),
        );
        setup.dynamic(Shape::capsule(fx!(0.04), fx!(0.3)), |body| {
            body.position(middle.fx()).rotation_degrees(FxVec3::Z, tilt).mass(fx!(1))
        });
    }
    let load = setup.dynamic(ball(0.4), |body| {
        body.position(knot(25).fx() - fx3!(0, 0.4, 0)).mass(fx(kilograms))
    });
    let mut sim = setup.start();
    for i in 0..=25 {
        sim.join(i as usize, i as usize + 1, Joint::ball(knot(i).fx()).solver(SolverKind::Direct));
    }
    sim.run(1.0);
    sim.watch(4.0, |sim| {
        assert_near!(sim.position(load).length(), 10.4, 0.05, "{kilograms} kg at {degrees}°")
    });
}

#[test]
fn direct_and_iterative_joints_share_one_chain() {
    let (mut sim, load, joints) =
        chain(10, 20.0, Joint::ball, |link| SOLVERS[link as usize / 3 % 2]);
    (1..=load).for_each(|body| sim.edit(body).set_linear_damping(fx!(2)).unwrap());
    sim.run(20.0);
    assert!(sim.body(load).is_asleep());
    for (above, &joint) in joints.iter().enumerate() {
        assert_near!(sim.joint(joint).force().y.to_num(), (30.0 - above as f64) * G, 1.0);
    }
}

#[test]
fn static_friction_holds_a_heavy_load_on_a_light_plate_without_creep() {
    let mut setup = Setup::new().sleepless().slope(0.45f64.atan()).ground();
    setup.dynamic(Shape::cuboid(fx3!(3, 0.2, 3)), |body| {
        direct(body).position(fx3!(0, 0.1, 0)).mass(fx!(1))
    });
    let load = setup.dynamic(Shape::cuboid(fx3!(2, 0.5, 2)), |body| {
        direct(body).position(fx3!(0, 0.45, 0)).mass(fx!(10000))
    });
    let mut sim = setup.start();
    sim.run(1.0);
    let settled = sim.position(load);
    assert_near!(settled.0, 0.0, 0.001);
    sim.run(30.0);
    assert_near!((sim.position(load) - settled).length(), 0.0, 0.00005);
}

#[test]
fn direct_contacts_slide_roll_and_bounce_by_the_formulas() {
    let mut setup = Setup::new().made_of(friction(0.4)).ground();
    let block = setup.dynamic(Shape::cuboid(fx3!(1, 0.4, 2)), |body| {
        direct(body).position(fx3!(0, 0.2, 0)).velocity(fx3!(3, 0, 4))
    });
    let roller = setup
        .dynamic(ball(0.5), |body| direct(body).position(fx3!(0, 0.5, -9)).velocity(fx3!(7, 0, 0)));
    let rubber = setup
        .material(PhysicsMaterial::new().restitution(fx!(0.8)).restitution_combine(Combine::Max));
    let bouncer =
        setup.dynamic(ball(0.5), |body| direct(body).position(fx3!(-9, 2.5, 0)).material(rubber));
    let (mut sim, mut apex) = (setup.start(), 0.0f64);
    sim.run(0.7);
    sim.watch(1.3, |sim| apex = apex.max(sim.position(bouncer).1 - 0.5));
    assert_near!(
        (sim.position(block) - V(0.0, 0.2, 0.0) - V(0.6, 0.0, 0.8) * (25.0 / (0.8 * G))).length(),
        0.0,
        0.03
    );
    assert_near!(sim.velocity(roller).0, 5.0, 0.01);
    assert_near!(apex, 2.0 * 0.64, 0.01);
}

#[test]
fn a_heavy_load_slides_on_a_light_plate_that_stays() {
    let mut setup = Setup::new().ground();
    let ice = setup.material(friction(0.2).friction_combine(Combine::Min));
    let plate = setup.dynamic(Shape::cuboid(fx3!(12, 0.2, 3)), |body| {
        direct(body).position(fx3!(0, 0.1, 0)).mass(fx!(1))
    });
    let load = setup.dynamic(cube(1.0), |body| {
        direct(body).position(fx3!(0, 0.7, 0)).mass(fx!(5000)).material(ice).velocity(fx3!(4, 0, 0))
    });
    let mut sim = setup.start();
    sim.run(3.0);
    assert_near!(sim.position(load).0, 16.0 / (0.4 * G), 0.05);
    assert_near!(sim.position(plate).0, 0.0, 0.002);
}

#[test]
fn a_closed_loop_of_redundant_hinges_moves_freely() {
    let mut setup = Setup::new();
    let (wall, corners) = (
        setup.anchor(),
        [at(0.0, 0.0, 0.0), at(0.6, -0.8, 0.0), at(2.6, -0.8, 0.0), at(2.0, 0.0, 0.0)],
    );
    let bars = [0, 1, 2].map(|bar| {
        setup.dynamic(ball(0.1), |body| {
            let mass = if bar == 1 { fx!(1000) } else { fx!(1) };
            body.position(corners[bar].lerp(corners[bar + 1], fx!(0.5)))
                .mass(mass)
                .gyration(fx3!(0.4, 0.4, 0.4), FxQuat::IDENTITY)
        })
    });
    let (mut sim, ring) = (setup.start(), [wall, bars[0], bars[1], bars[2], wall]);
    // Each hinge is there twice, too.
    let hinges: Vec<_> = (0..8)
        .map(|i| {
            sim.join(
                ring[i / 2],
                ring[i / 2 + 1],
                Joint::hinge(corners[i / 2], FxVec3::Z).solver(SolverKind::Direct),
            )
        })
        .collect();
    let mut leftmost = 9.0f64;
    sim.run(10.0);
    sim.watch(3.0, |sim| {
        assert!(
            hinges.iter().all(|&hinge| sim.gap(hinge) < 0.0005)
                && sim.spin(bars[1]).length() < 0.01
        );
        leftmost = leftmost.min(sim.position(bars[1]).0);
    });
    assert_near!(leftmost, 0.4, 0.02);
}

#[test]
fn a_contact_is_direct_only_if_both_ask_and_the_solvers_act_on_each_other() {
    let sinking = |solvers: [SolverKind; 2], ratio: f64| {
        let mut setup = Setup::new().ground();
        setup.dynamic(cube(1.0), |body| {
            body.solver(solvers[0]).position(fx3!(0, 0.5, 0)).mass(fx!(1))
        });
        let top = setup.dynamic(cube(1.0), |body| {
            body.solver(solvers[1]).position(fx3!(0, 1.5, 0)).mass(fx(ratio))
        });
        let mut sim = setup.start();
        sim.run(3.0);
        1.5 - sim.position(top).1
    };
    let [iterative, direct] = SOLVERS;
    assert!(sinking([direct, direct], 1000.0) < 0.0005);
    for mixed in [[direct, iterative], [iterative, direct]] {
        // More sub-steps carry the load, but stay softer than the direct solver.
        assert!((0.001..0.03).contains(&sinking(mixed, 1000.0)) && sinking(mixed, 10.0) < 0.003);
    }

    let mut setup = Setup::weightless().made_of(elastic());
    let struck = [0.0, 3.0]
        .map(|y| setup.dynamic(ball(0.5), |body| body.solver(direct).position(at(0.0, y, 0.0))));
    let striker =
        setup.dynamic(ball(0.5), |body| body.position(fx3!(0, -3, 0)).velocity(fx3!(0, 6, 0)));
    let mut sim = setup.start();
    sim.join(struck[0], struck[1], Joint::fixed().solver(direct));
    sim.run(1.0);
    assert_near!(sim.velocity(striker).1 + sim.velocity(struck[0]).1 * 2.0, 6.0, 0.001);
    assert_near!(sim.velocity(struck[1]).1, 4.0, 0.3);
}

#[test]
fn an_island_that_is_too_large_falls_back_and_says_so() {
    let most = SolverKind::MAX_DIRECT_CONSTRAINTS as u32;
    for (links, fallbacks) in [(most - 1, 0), (most, 3)] {
        let (mut sim, load, _) = chain(links, 1.0, Joint::ball, |_| SolverKind::Direct);
        sim.run(0.05);
        assert_eq!(sim.frame.diagnostics().direct_fallbacks, fallbacks);
        assert_near!(sim.velocity(load).1, -G * 0.05, 0.01);
    }
}

#[test]
fn a_heap_of_mixed_masses_settles_without_a_kick() {
    assert_rate(30, 14, |seed, trial| {
        let (mut setup, mut rng) = (Setup::new().ground(), scene_rng(seed));
        let heap: Vec<_> = (0..12)
            .map(|index| {
                let shape = [cube(1.0), Shape::cuboid(fx3!(2, 0.3, 1.2)), prism(6, 0.6, 0.5)]
                    [index % 3]
                    .clone();
                let (mass, place) = (
                    fx(10f64.powi(rng.below(4) as i32)),
                    at(0.0, 1.0 + 1.3 * index as f64, 0.0) + rng.direction() * fx!(0.3),
                );
                setup.dynamic(shape, |body| direct(body).position(place).mass(mass))
            })
            .collect();
        let mut sim = setup.start();
        let energy = |sim: &Sim| heap.iter().map(|&body| sim.energy(body)).sum::<f64>();
        let (start, mut least) = (energy(&sim), f64::MAX);
        sim.watch(15.0, |sim| {
            trial.check("it gains no energy", energy(sim) < least + start * 0.003);
            trial.check("none sinks", heap.iter().all(|&body| sim.position(body).1 > 0.1));
            least = least.min(energy(sim));
        });
        trial.check("it sleeps", heap.iter().all(|&body| sim.body(body).is_asleep()));
    });
}

//! What holds with the default settings, because each island gets the solve that it needs.

use crate::support::*;

/// Spawns `count` bodies in a row, from the origin along `step`.
fn row(setup: &mut Setup, count: u32, shape: &Shape, step: V, mass: f64) -> Vec<usize> {
    let place = |index: u32| (step * (f64::from(index) + 0.5)).fx();
    (0..count)
        .map(|index| {
            setup.dynamic(shape.clone(), |body| body.position(place(index)).mass(fx(mass)))
        })
        .collect()
}

/// Joins each body to the next, by a joint at the place where they meet.
fn link(sim: &mut Sim, bodies: &[usize], step: V, joint: impl Fn(FxVec3) -> Joint) {
    for (index, pair) in (0..).zip(bodies.windows(2)) {
        sim.join(pair[0], pair[1], joint((step * f64::from(index)).fx()));
    }
}

#[test]
fn a_bridge_of_planks_carries_a_walker_and_comes_to_rest() {
    let (mut setup, step) = (Setup::new(), V(0.5, 0.0, 0.0));
    let bank = setup.anchor();
    let planks = row(&mut setup, 20, &Shape::cuboid(fx3!(0.48, 0.05, 1)), step, 5.0);
    let walker = setup.dynamic(cube(0.4), |body| body.position(fx3!(5.25, 0.23, 0)).mass(fx!(80)));
    let mut sim = setup.start();
    let bodies = [&[bank], &planks[..], &[bank]].concat();
    link(&mut sim, &bodies, step, |anchor| Joint::hinge(anchor, FxVec3::Z));
    sim.watch(3.0, |sim| assert!(sim.position(planks[10]).1 > -0.1));
    assert!(sim.position(walker).1 > sim.position(planks[10]).1 + 0.2);
    sim.run(5.0);
    assert!(sim.body(walker).is_asleep(), "it moves at {:?}", sim.velocity(planks[10]));
}

#[test]
fn a_welded_beam_stays_level() {
    let (mut setup, step) = (Setup::new(), V(0.5, 0.0, 0.0));
    let wall = setup.anchor();
    let pieces = row(&mut setup, 12, &Shape::cuboid(fx3!(0.5, 0.2, 0.2)), step, 20.0);
    let mut sim = setup.start();
    link(&mut sim, &[&[wall], &pieces[..]].concat(), step, |anchor| Joint::fixed().anchor(anchor));
    sim.run(3.0);
    assert_near!(sim.position(pieces[11]).1, 0.0, 0.01);
}

#[test]
fn a_boom_of_sliders_stays_level() {
    let (mut setup, step) = (Setup::new(), V(1.0, 0.0, 0.0));
    let wall = setup.anchor();
    let mut stages = row(&mut setup, 3, &Shape::cuboid(fx3!(1, 0.2, 0.2)), step, 10.0);
    stages.push(setup.dynamic(cube(0.4), |body| body.position(fx3!(3.5, 0, 0)).mass(fx!(80))));
    let mut sim = setup.start();
    link(&mut sim, &[&[wall], &stages[..]].concat(), step, |anchor| {
        Joint::slider(anchor, FxVec3::X).motor(Motor::servo(fx!(0.5), fx!(1), fx!(10000)))
    });
    sim.run(3.0);
    assert_near!((sim.position(stages[3]) - V(5.5, 0.0, 0.0)).length(), 0.0, 0.01);
}

#[test]
fn a_chain_keeps_its_length_under_any_load() {
    for load in [10.0, 100.0, 3000.0] {
        let (mut setup, step) = (Setup::new(), V(0.0, -0.3, 0.0));
        let hook = setup.anchor();
        let mut links = row(&mut setup, 10, &Shape::capsule(fx!(0.04), fx!(0.2)), step, 1.0);
        links.push(
            setup.dynamic(ball(0.15), |body| body.position(fx3!(0, -3.15, 0)).mass(fx(load))),
        );
        let mut sim = setup.start();
        link(&mut sim, &[&[hook], &links[..]].concat(), step, Joint::ball);
        sim.watch(2.0, |sim| assert_near!(sim.position(links[10]).1, -3.15, 0.03, "{load} kg"));
    }
}

#[test]
fn a_short_pendulum_keeps_its_energy() {
    let mut setup = Setup::new();
    let pivot = setup.anchor();
    let bob = setup.dynamic(ball(0.02), |body| body.position(fx3!(0.1, 0, 0)));
    let mut sim = setup.start();
    sim.join(pivot, bob, Joint::ball(FxVec3::ZERO));
    sim.run(25.0);
    assert_near!(sim.energy(bob) / (sim.mass(bob) * G * 0.1), 0.0, 0.03);
}

#[test]
fn a_tower_of_toy_blocks_keeps_its_height() {
    let mut setup = Setup::new().ground();
    let blocks = row(&mut setup, 12, &cube(0.03), V(0.0, 0.03, 0.0), 0.02);
    let mut sim = setup.start();
    sim.run(4.0);
    assert_near!((sim.position(blocks[11]) - V(0.0, 0.345, 0.0)).length(), 0.0, 0.0036);
}

#[test]
fn a_stack_stands_under_a_box_300_times_as_heavy() {
    let mut setup = Setup::new().ground();
    row(&mut setup, 4, &cube(1.0), V(0.0, 1.0, 0.0), 10.0);
    let top = setup.dynamic(cube(1.0), |body| body.position(fx3!(0.05, 4.5, 0)).mass(fx!(3000)));
    let mut sim = setup.start();
    sim.run(6.0);
    assert_near!((sim.position(top) - V(0.05, 4.5, 0.0)).length(), 0.0, 0.1);
}

#[test]
fn one_box_carries_another_up_to_1000_times_as_heavy() {
    for mass in [100.0, 300.0, 800.0, 1000.0] {
        let mut setup = Setup::new().ground();
        row(&mut setup, 1, &cube(1.0), V(0.0, 1.0, 0.0), 1.0);
        let top = setup.dynamic(cube(1.0), |body| body.position(fx3!(0, 1.5, 0)).mass(fx(mass)));
        let mut sim = setup.start();
        sim.run(20.0);
        assert_near!((sim.position(top) - V(0.0, 1.5, 0.0)).length(), 0.0, 0.03, "{mass} kg");
    }
}

#[test]
fn what_one_island_needs_changes_no_bit_of_another() {
    let [alone, beside] = [false, true].map(|has_neighbor| {
        let mut setup = Setup::new().ground();
        let tumbler = setup.dynamic(cube(0.5), |body| {
            body.position(fx3!(10, 1, 0)).angular_velocity(fx3!(1, 2, 3))
        });
        if has_neighbor {
            row(&mut setup, 12, &cube(0.03), V(0.0, 0.03, 0.0), 0.02);
        }
        let mut sim = setup.start();
        sim.run(1.0);
        (sim.body(tumbler).pose(), sim.velocity(tumbler))
    });
    assert_eq!(alone, beside);
}

//! Bodies that are struck within a tick meet their neighbours where they should.

use crate::support::*;

const RADIUS: f64 = 0.028575;

/// A cue ball strikes one at the origin along X, some part of a tick early or late.
fn table(speed: f64, phase: f64, sleeps: bool, others: &[V]) -> Sim {
    let mut setup = Setup::weightless().made_of(elastic());
    let pool_ball = setup.collider(ball(RADIUS));
    for place in [V(-0.3 - speed / 60.0 * phase, 0.0, 0.0), V::default()].iter().chain(others) {
        setup.add(Body::dynamic(pool_ball).mass(fx!(0.17)).position(place.fx()));
    }
    let mut sim = setup.start();
    sim.run(if sleeps { 1.0 } else { 0.0 });
    sim.edit(0).set_velocity(at(speed, 0.0, 0.0));
    sim
}

/// Where a ball must lie to be met along `degrees` by one that goes `gap` from `start` along `heading`.
fn neighbor(start: V, heading: f64, gap: f64, degrees: f64) -> (V, V) {
    let direction = |degrees: f64| V(degrees.to_radians().cos(), 0.0, degrees.to_radians().sin());
    (start + direction(heading) * gap + direction(degrees) * (2.0 * RADIUS), direction(degrees))
}

#[test]
fn a_combination_leaves_along_the_line_of_centres() {
    for seed in 0..200 {
        let mut rng = scene_rng(seed);
        let mut between = |low: f64, high: f64| rng.range(fx(low)..fx(high)).to_num::<f64>();
        let (gap, degrees, speed) =
            (between(0.004, 0.08), between(-50.0, 50.0), between(1.5, 12.0));
        let (place, line) = neighbor(V::default(), 0.0, gap, degrees);
        let mut sim = table(speed, between(0.0, 1.0), seed % 2 == 0, &[place]);
        sim.run(0.4 / speed + 0.1);
        let wanted = line * (speed * degrees.to_radians().cos());
        assert_near!((sim.velocity(2) - wanted).length(), 0.0, speed * 0.009, "seed {seed}");
    }
}

#[test]
fn an_impact_passes_through_three_balls_within_a_tick() {
    for phase in [0.1, 0.4, 0.7] {
        let (third, _) = neighbor(V::default(), 0.0, 0.01, 25.0);
        let (fourth, line) = neighbor(third, 25.0, 0.012, 55.0);
        let mut sim = table(10.0, phase, true, &[third, fourth]);
        sim.run(0.1);
        let speed = 10.0 * 25f64.to_radians().cos() * 30f64.to_radians().cos();
        assert_near!((sim.velocity(3) - line * speed).length(), 0.0, 0.1, "phase {phase}");
    }
}

#[test]
fn a_struck_ball_passes_a_neighbour_that_it_misses() {
    for phase in [0.1, 0.4, 0.7] {
        let mut sim = table(6.0, phase, false, &[V(0.03, 0.0, 2.0 * RADIUS + 0.002)]);
        sim.run(0.2);
        assert_near!(sim.velocity(2).length(), 0.0, 0.001, "phase {phase}");
        assert_near!((sim.velocity(1) - V(6.0, 0.0, 0.0)).length(), 0.0, 0.01);
    }
}

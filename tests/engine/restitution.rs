//! Bouncing.

use crate::friction::COMBINES;
use crate::support::*;

fn bouncy(restitution: f64) -> PhysicsMaterial {
    PhysicsMaterial::new().restitution(fx(restitution))
}

/// The height of a body's first rebound above `rest`.
fn rebound(sim: &mut Sim, body: usize, rest: f64) -> f64 {
    let deadline = sim.frame.tick().0 + 2000;
    while sim.velocity(body).1 <= 0.0 && sim.frame.tick().0 < deadline {
        sim.tick();
    }
    let mut top = sim.position(body).1;
    while sim.velocity(body).1 > 0.0 {
        sim.tick();
        top = top.max(sim.position(body).1);
    }
    top - rest
}

#[test]
fn a_body_rebounds_to_restitution_squared_of_its_drop() {
    let shapes = [
        (ball(0.5), 0.5),
        (ball(0.015), 0.015),
        (cube(1.0), 0.5),
        (Shape::capsule(fx!(0.3), fx!(1)), 0.8),
    ];
    for (shape, rest) in shapes {
        for (rate, drop) in [(60, 2.0), (30, 0.37), (144, 1.1), (60, 0.25), (60, 40.0)] {
            for (e, is_mesh) in [(0.3, false), (0.6, true), (0.9, false), (1.0, true)] {
                let mut setup = Setup::new().rate(rate).made_of(bouncy(e));
                if is_mesh {
                    setup.fixed(grid(8, 0.7, |_, _| 0.0), |body| body);
                } else {
                    setup = setup.ground();
                }
                let body =
                    setup.dynamic(shape.clone(), |body| body.position(at(0.1, rest + drop, 0.2)));
                let ratio = rebound(&mut setup.start(), body, rest) / drop;
                assert_near!(ratio, e * e, 0.01, "{shape:?} from {drop} m at {rate} Hz");
            }
        }
    }
}

#[test]
fn restitution_combines_apart_from_friction() {
    for (i, j) in (0..4).flat_map(|i| (0..4).map(move |j| (i, j))) {
        let floor = bouncy(0.9).restitution_combine(COMBINES[i].0).friction_combine(Combine::Max);
        let mut setup = Setup::new().made_of(floor).ground();
        let material = setup.material(bouncy(0.5).restitution_combine(COMBINES[j].0));
        let body =
            setup.dynamic(ball(0.5), |body| body.position(fx3!(0, 2.5, 0)).material(material));
        let e = COMBINES[i.min(j)].1(0.9, 0.5);
        assert_near!(rebound(&mut setup.start(), body, 0.5) / 2.0, e * e, 0.01);
    }
}

#[test]
fn restitution_acts_from_half_a_metre_a_second() {
    for (speed, expected) in [(0.45, 0.0), (0.5, 0.4), (0.7, 0.56), (300.0, 240.0)] {
        let mut setup = Setup::weightless().made_of(bouncy(0.8)).ground();
        let body = setup.dynamic(ball(0.5), |body| {
            body.position(fx3!(0, 0.63, 0)).velocity(at(0.0, -speed, 0.0))
        });
        let mut sim = setup.start();
        sim.run(1.0);
        assert_near!(sim.velocity(body).1, expected, 0.001 + 1e-4 * speed);
        assert_near!(
            sim.position(body).1,
            0.5 + expected * (1.0 - 0.13 / speed),
            0.001 + 1e-4 * speed
        );
    }
}

#[test]
fn an_impact_passes_down_a_row_of_balls() {
    for (count, gap, wait) in
        [(5, 0.0, 0.0), (5, 0.001, 1.0), (12, 0.0, 1.0), (4, 0.03, 0.0), (4, 0.1, 1.0)]
    {
        let mut setup = Setup::new().made_of(bouncy(1.0).friction(Fx::ZERO)).ground();
        let row: Vec<_> = (0..count)
            .map(|i| {
                setup.dynamic(ball(0.5), |b| b.position(at(f64::from(i) * (1.0 + gap), 0.5, 0.0)))
            })
            .collect();
        let striker = setup.dynamic(ball(0.5), |body| body.position(fx3!(-1.7, 0.5, 0)));
        let mut sim = setup.start();
        sim.run(wait);
        sim.edit(striker).set_velocity(fx3!(3, 0, 0));
        sim.run(1.0);
        let (&last, others) = row.split_last().unwrap();
        assert_near!(sim.velocity(last).0, 3.0, 0.01, "{count} balls {gap} apart");
        for &body in others.iter().chain([&striker]) {
            assert_near!(sim.velocity(body).0, 0.0, 0.01, "{count} balls {gap} apart");
        }
    }
}

#[test]
fn unequal_masses_collide_by_the_formula() {
    for (mass, e) in [(1.0, 0.0), (3.0, 0.5), (1000.0, 1.0), (1e9, 0.7)] {
        let mut setup = Setup::weightless().made_of(bouncy(e));
        let light = setup.dynamic(ball(0.5), |body| body.mass(fx!(1)).velocity(fx3!(4, 0, 0)));
        let heavy = setup.dynamic(cube(2.0), |body| body.mass(fx(mass)).position(fx3!(3, 0, 0)));
        let mut sim = setup.start();
        sim.run(1.0);
        assert_near!(sim.velocity(light).0, 4.0 * (1.0 - e * mass) / (1.0 + mass), 0.001);
        assert_near!(sim.velocity(heavy).0, 4.0 * (1.0 + e) / (1.0 + mass), 0.001);
    }
}

#[test]
fn a_box_that_lands_on_a_narrower_one_gains_no_energy() {
    for (width, offset, kind) in [
        (0.5, 0.0, BodyKind::Static),
        (0.1, 0.0, BodyKind::Static),
        (0.3, 0.2, BodyKind::Static),
        (0.5, 0.0, BodyKind::Dynamic),
        (0.4, 0.1, BodyKind::Dynamic),
    ] {
        for e in [0.5, 0.9, 1.0] {
            let mut setup = Setup::new().made_of(bouncy(e)).ground();
            let post = setup.body(kind, Shape::cuboid(at(width, 1.0, width)), |body| {
                body.position(fx3!(0, 0.5, 0))
            });
            let top = setup.dynamic(Shape::cuboid(fx3!(2, 0.5, 2)), |body| {
                body.position(at(offset, 3.0, 0.0))
            });
            let mut sim = setup.start();
            let energy = |sim: &Sim| {
                sim.energy(top) + if kind == BodyKind::Dynamic { sim.energy(post) } else { 0.0 }
            };
            let start = energy(&sim);
            sim.watch(6.0, |sim| {
                assert!(
                    energy(sim) <= start * 1.01,
                    "{} times, {width} {kind} e {e} at {}",
                    energy(sim) / start,
                    sim.frame.tick()
                )
            });
        }
    }
}

#[test]
fn an_elastic_ball_neither_gains_nor_loses_height() {
    let mut setup = Setup::new().made_of(bouncy(1.0)).ground();
    let body = setup.dynamic(ball(0.5), |body| body.position(fx3!(0, 1.5, 0)));
    let mut sim = setup.start();
    sim.run(60.0);
    assert_near!(rebound(&mut sim, body, 0.5).max(rebound(&mut sim, body, 0.5)), 1.0, 0.02);
}

#[test]
fn an_impact_bounces_from_the_threshold_of_the_settings() {
    for (threshold, passed_on) in [(0.5, 0.1), (0.02, 0.2)] {
        let mut setup = Setup::weightless().made_of(elastic());
        setup.settings = setup.settings.with_bounce_threshold(fx(threshold)).unwrap();
        setup.dynamic(ball(0.1), |body| body.velocity(fx3!(0.2, 0, 0)));
        let struck = setup.dynamic(ball(0.1), |body| body.position(fx3!(0.3, 0, 0)));
        let mut sim = setup.start();
        sim.run(1.0);
        assert_near!(sim.velocity(struck).0, passed_on, 0.002);
    }
}

#[test]
fn a_ball_that_strikes_two_at_once_sends_them_off_alike() {
    for solver in SOLVERS {
        let mut setup = Setup::weightless().made_of(elastic());
        let cue = setup.dynamic(ball(0.5), |body| body.velocity(fx3!(5, 0, 0)).solver(solver));
        let pair = [0.5, -0.5].map(|z| {
            setup.dynamic(ball(0.5), |body| body.position(at(2.0, 0.0, z)).solver(solver))
        });
        let mut sim = setup.start();
        sim.run(1.0);
        // Momentum and energy leave the cue ball −1/5 of its speed, and give each other one 2·√3/5.
        assert_near!((sim.velocity(cue) - V(-1.0, 0.0, 0.0)).length(), 0.0, 0.05);
        for struck in pair {
            assert_near!(sim.velocity(struck).length(), 2.0 * 3f64.sqrt(), 0.05);
        }
    }
}

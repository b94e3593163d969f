//! Bullets, paddles and near misses.

use lockframe::frame::{SpatialMap, Tier, TierLimits};

use crate::support::*;

fn pellets() -> [Shape; 4] {
    [ball(0.03), cube(0.06), cylinder(0.03, 0.06), Shape::capsule(fx!(0.015), fx!(0.03))]
}

#[test]
fn a_small_body_at_full_speed_stops_at_a_thin_wall_of_any_kind() {
    let slab = Shape::cuboid(fx3!(9, 0.02, 9));
    let walls = [
        (BodyKind::Static, slab.clone()),
        (BodyKind::Static, grid(6, 1.5, |_, _| 0.0)),
        (BodyKind::Kinematic, slab.clone()),
        (BodyKind::Dynamic, slab),
    ];
    let mut rng = scene_rng(1);
    for ((kind, wall), pellet) in
        walls.iter().flat_map(|wall| pellets().map(|pellet| (wall, pellet)))
    {
        for _ in 0..8 {
            let mut setup = Setup::weightless();
            let wall = setup.body(*kind, wall.clone(), |b| b);
            let (height, spin) =
                (rng.range(fx!(0.1)..fx!(12)), rng.direction() * rng.range(fx!(0)..fx!(60)));
            let shot = setup.dynamic(pellet.clone(), |b| {
                b.position(FxVec3::Y * height)
                    .rotation_degrees(rng.direction(), fx!(50))
                    .velocity(fx3!(0, -500, 0))
                    .angular_velocity(spin)
            });
            setup.start().watch(0.1, |sim| {
                let local =
                    sim.body(wall).pose().inverse_transform_point(sim.body(shot).position());
                assert!(
                    local.y > 0 || local.x.abs().max(local.z.abs()) > 4.4,
                    "{kind}, {pellet:?}: {local}"
                );
            });
        }
    }
}

#[test]
fn two_bullets_meet_and_keep_their_momentum() {
    for (start, restitution) in [(3.0, 0.0), (7.9, 1.0), (20.0, 0.5)] {
        let mut setup = Setup::weightless().made_of(friction(0.5).restitution(fx(restitution)));
        let [light, heavy] = [(-1.0, 1.0), (1.0, 3.0)].map(|(side, mass)| {
            setup.dynamic(ball(0.03), |b| {
                b.position(at(side * start, 0.0, 0.0))
                    .velocity(at(-side * 240.0, 0.0, 0.0))
                    .mass(fx(mass))
            })
        });
        let mut sim = setup.start();
        sim.run(0.2);
        assert_near!(sim.velocity(light).0 + 3.0 * sim.velocity(heavy).0, -480.0, 0.01);
        assert_near!(sim.velocity(heavy).0 - sim.velocity(light).0, 480.0 * restitution, 0.5);
    }
}

#[test]
fn a_near_miss_is_not_deflected() {
    for pellet in pellets() {
        let mut setup = Setup::weightless();
        setup.fixed(cube(1.0), |b| b.position(fx3!(0, -0.5, 0)));
        let shots = [-1.0, 1.0].map(|side| {
            setup.dynamic(pellet.clone(), |b| {
                b.position(at(side * 11.0, 0.066 + side * 0.033, 0.0)).velocity(at(
                    -side * 500.0,
                    0.0,
                    0.0,
                ))
            })
        });
        let mut sim = setup.start();
        assert_eq!(sim.contacts(0.1), [[], []]);
        assert_eq!(
            shots.map(|shot| sim.body(shot).velocity()),
            [fx3!(500, 0, 0), fx3!(-500, 0, 0)]
        );
    }
}

/// A paddle of 2 m × 2 cm that turns about Z, and a resting ball at a radius and an angle.
fn paddle_and_ball(kind: BodyKind, spin: f64, restitution: f64, radius: f64, angle: f64) -> Sim {
    let mut setup = Setup::weightless().made_of(friction(0.0).restitution(fx(restitution)));
    setup.body(kind, Shape::cuboid(fx3!(2, 0.02, 0.5)), |b| {
        b.angular_velocity(at(0.0, 0.0, spin)).mass(fx!(500))
    });
    setup.dynamic(ball(0.03), |b| b.position(at(radius * angle.cos(), radius * angle.sin(), 0.0)));
    setup.start()
}

#[test]
fn a_thin_spinning_paddle_hits_a_small_ball_and_never_passes_through_it() {
    let mut rng = scene_rng(2);
    for round in 0..120 {
        let (kind, restitution) =
            ([BodyKind::Kinematic, BodyKind::Dynamic][round % 2], [0.0, 0.8][round / 2 % 2]);
        let (radius, angle, spin) = (
            rng.range(fx!(0.2)..fx!(0.99)).to_num(),
            rng.range(fx!(0.3)..fx!(2.8)).to_num::<f64>(),
            [25.0, 25.0, 60.0][round % 3],
        );
        let mut sim = paddle_and_ball(kind, spin, restitution, radius, angle);
        let mut has_left = false;
        sim.watch(((angle / spin * 60.0).ceil() + 6.0) / 60.0, |sim| {
            has_left |= sim.position(1).length() > 1.0;
            let lead = sim.position(1).1.atan2(sim.position(1).0)
                - spin * sim.frame.tick().0 as f64 / 60.0;
            let is_due = spin * sim.frame.tick().0 as f64 / 60.0 > angle;
            assert!(
                has_left || !is_due || lead.sin() > 0.0,
                "round {round}, tick {}",
                sim.frame.tick()
            );
        });
        assert!(
            sim.velocity(1).length() > 0.9 * spin * radius * (1.0 + restitution),
            "round {round}: {:?} at {radius}",
            sim.velocity(1)
        );
    }
}

#[test]
fn a_paddle_leaves_alone_a_ball_just_beyond_its_tip() {
    for step in 0..40 {
        let mut sim =
            paddle_and_ball(BodyKind::Kinematic, 25.0, 0.5, 1.036, f64::from(step) * 0.077);
        assert_eq!(sim.contacts(1.0), [[], []]);
        assert_eq!(sim.body(1).velocity(), FxVec3::ZERO);
    }
}

#[test]
fn a_body_that_is_struck_within_a_tick_stops_at_a_thin_moving_or_sleeping_wall() {
    for (kind, speed) in
        [(BodyKind::Kinematic, 1.0), (BodyKind::Dynamic, 1.0), (BodyKind::Dynamic, 0.0)]
    {
        let mut setup = Setup::weightless().made_of(elastic());
        let wall = setup.body(kind, Shape::cuboid(fx3!(0.02, 9, 9)), |b| {
            b.position(fx3!(2, 0, 0)).velocity(at(0.0, speed, 0.0))
        });
        let [cue, target] =
            [-1.0, 0.0].map(|x| setup.dynamic(ball(0.03), |b| b.position(at(x, 0.0, 0.0))));
        let mut sim = setup.start();
        sim.run(1.0);
        sim.edit(cue).set_velocity(fx3!(400, 0, 0));
        sim.watch(0.05, |sim| {
            assert!(sim.position(target).0 < sim.position(wall).0, "{kind} at {speed}")
        });
    }
}

#[test]
fn a_thin_wall_sweeps_up_a_row_of_balls_and_loses_none() {
    let mut rng = scene_rng(3);
    let roomy = SpatialMap::new(FxVec3::ZERO, fx!(8), [128; 3])
        .unwrap()
        .with_tiers([Tier::new(Fx::MAX, TierLimits::NONE.pairs_per_body(99))])
        .unwrap();
    for round in 0..90 {
        let (kind, speed) =
            ([BodyKind::Dynamic, BodyKind::Kinematic][round % 2], [30.0, 100.0, 400.0][round % 3]);
        let mut setup = Setup::weightless();
        let wall = setup.body(kind, Shape::cuboid(fx3!(0.02, 2, 2)), |b| {
            b.position(FxVec3::X * rng.range(fx!(-5)..fx!(-0.5))).velocity(at(speed, 0.0, 0.0))
        });
        let balls = [fx!(0), rng.range(fx!(0.1)..fx!(1)), rng.range(fx!(2)..fx!(6))]
            .map(|x| setup.dynamic(ball(0.03), |b| b.position(FxVec3::X * x)));
        let mut sim = setup.start();
        sim.frame.set_map((round % 5 == 0).then_some(roomy)).unwrap();
        sim.watch(0.6, |sim| {
            for ball in balls {
                let ahead = sim.position(ball) - sim.position(wall);
                assert!(
                    ahead.0 > 0.0 || ahead.1.abs().max(ahead.2.abs()) > 1.0,
                    "round {round}, tick {}: {ahead:?}",
                    sim.frame.tick()
                );
            }
        });
    }
}

//! The character mover.

use lockframe::kit::{Character, CharacterMover, MoverSettings};

use crate::support::*;

/// The height of a default character's centre over the ground.
const WAIST: f64 = 0.902;

struct Walker {
    sim: Sim,
    mover: CharacterMover,
    hero: Character,
}

impl Walker {
    /// With its feet at `place`, and settled.
    fn new(setup: Setup, place: V) -> Self {
        let (mover, hero) = (
            CharacterMover::new(MoverSettings::default()).unwrap(),
            Character::new((place + V(0.0, WAIST, 0.0)).fx()),
        );
        let mut walker = Self { sim: setup.start(), mover, hero };
        walker.walk(0.1, V::default(), |_| {});
        walker
    }

    fn walk(&mut self, seconds: f64, velocity: V, mut look: impl FnMut(&Character)) {
        let Self { sim, mover, hero } = self;
        sim.watch(seconds, |sim| {
            mover.advance(&mut sim.frame, hero, velocity.fx()).unwrap();
            look(hero);
        });
    }

    fn feet(&self) -> V {
        V::of(self.hero.position) - V(0.0, WAIST, 0.0)
    }
}

fn block(setup: &mut Setup, low: V, high: V) -> usize {
    setup.fixed(Shape::cuboid((high - low).fx()), |b| b.position(((low + high) * 0.5).fx()))
}

fn stays_grounded(hero: &Character) {
    assert!(hero.grounded, "{hero:?}");
}

#[test]
fn it_slides_along_a_wall_and_stops_in_a_corner() {
    let mut setup = Setup::new().ground();
    block(&mut setup, V(1.0, 0.0, -9.0), V(2.0, 3.0, 9.0));
    block(&mut setup, V(-9.0, 0.0, 5.0), V(9.0, 3.0, 6.0));
    let mut walker = Walker::new(setup, V::default());
    walker.walk(2.0, V(2.0, 0.0, 2.0), stays_grounded);
    assert_near!((walker.feet() - V(0.7, 0.0, 4.0)).length(), 0.0, 0.01);
    walker.walk(2.0, V(2.0, 0.0, 2.0), stays_grounded);
    assert_near!((walker.feet() - V(0.7, 0.0, 4.7)).length(), 0.0, 0.01);
}

#[test]
fn it_climbs_steps_up_to_its_limit_at_any_speed_and_keeps_to_them_going_down() {
    for (rise, speed) in [0.05, 0.18, 0.34, 0.37]
        .into_iter()
        .flat_map(|rise| [0.3, 2.0, 8.0].map(|speed| (rise, speed)))
    {
        let mut setup = Setup::new().ground();
        for step in 0..5 {
            block(
                &mut setup,
                V(1.0 + 0.4 * f64::from(step), 0.0, -2.0),
                V(20.0, rise * f64::from(step + 1), 2.0),
            );
        }
        let mut walker = Walker::new(setup, V::default());
        walker.walk(4.0 / speed, V(speed, 0.0, 0.0), stays_grounded);
        let expected = if rise < 0.35 { V(4.0, 5.0 * rise, 0.0) } else { V(0.7, 0.0, 0.0) };
        assert_near!(walker.feet().1, expected.1, 0.005, "{rise} at {speed}");
        assert_near!(walker.feet().0, expected.0, 0.25, "{rise} at {speed}");
        walker.walk(4.0 / speed, V(-speed, 0.0, 0.0), stays_grounded);
        assert_near!(walker.feet().1, 0.0, 0.005);
    }
}

#[test]
fn it_keeps_to_its_slope_limit() {
    for degrees in [20.0f64, 44.0, 47.0, 70.0] {
        let slope = degrees.to_radians().tan();
        let mut setup = Setup::new();
        setup.fixed(grid(20, 1.0, |x, _| x.max(0.0) * slope), |b| b);
        let mut walker = Walker::new(setup, V(-1.0, 0.0, 0.3));
        walker.walk(2.0, V(2.0, 0.0, 0.0), stays_grounded);
        let reached = walker.feet();
        assert_near!(reached.0, if degrees < 45.0 { 3.0 } else { -0.17 }, 0.06, "{degrees}°");
        walker.walk(1.0, V::default(), stays_grounded);
        assert_near!((walker.feet() - reached).length(), 0.0, 0.003, "{degrees}°");

        walker.hero = Character::new(at(3.0, 3.0 * slope + 2.0, 0.3));
        walker.walk(3.0, V::default(), |_| {});
        assert!(walker.hero.grounded && (walker.feet().0 > 2.9) == (degrees < 45.0), "{degrees}°");
    }
}

#[test]
fn it_jumps_by_the_formula_and_a_ceiling_stops_it() {
    let mut setup = Setup::new().ground();
    block(&mut setup, V(3.0, 2.3, -2.0), V(9.0, 3.0, 2.0));
    let mut walker = Walker::new(setup, V::default());
    for height in [25.0 / (2.0 * G), 0.5] {
        let mut highest = 0.0f64;
        walker.hero.vertical_speed = fx!(5);
        walker.walk(1.2, V::default(), |hero| {
            highest = highest.max(hero.position.y.to_num::<f64>() - WAIST)
        });
        assert_near!(highest, height, 0.05);
        walker.walk(1.0, V(5.0, 0.0, 0.0), stays_grounded);
    }
}

#[test]
fn it_rides_a_platform_that_moves_and_turns() {
    for rise in [-3.0, 2.0] {
        let mut setup = Setup::new();
        let platform = setup.body(BodyKind::Kinematic, Shape::cuboid(fx3!(6, 1, 6)), |b| {
            b.position(fx3!(0, -0.5, 0)).one_way((rise > 0.0).then_some(FxVec3::Y))
        });
        let mut walker = Walker::new(setup, V(2.0, 0.0, 0.0));
        walker.sim.edit(platform).set_velocity(at(3.0, rise, 0.0));
        walker.sim.edit(platform).set_angular_velocity(fx3!(0, 1, 0));
        walker.walk(3.0, V::default(), stays_grounded);
        assert_near!(
            (walker.feet() - V(9.0 + 2.0 * 3f64.cos(), 3.0 * rise, -2.0 * 3f64.sin())).length(),
            0.0,
            0.01
        );
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_stands_on_it_and_drops_through() {
    let mut setup = Setup::new().ground();
    setup.fixed(Shape::cuboid(fx3!(4, 0.2, 4)), |b| b.position(fx3!(3, 1.4, 0)).one_way(FxVec3::Y));
    let mut walker = Walker::new(setup, V::default());
    walker.walk(1.0, V(3.0, 0.0, 0.0), stays_grounded);
    assert!(!walker.hero.drop_through(&walker.sim.frame));
    walker.hero.vertical_speed = fx!(6.5);
    walker.walk(2.0, V::default(), |_| {});
    assert_near!((walker.feet() - V(3.0, 1.5, 0.0)).length(), 0.0, 0.005);
    assert!(walker.hero.drop_through(&walker.sim.frame));
    walker.walk(1.0, V::default(), |_| {});
    assert_near!(walker.feet().1, 0.0, 0.005);
}

#[test]
fn it_pushes_what_it_is_strong_enough_for_and_its_body_follows_it() {
    for (mass, moves) in [(20.0, true), (2000.0, false)] {
        let mut setup = Setup::new().ground();
        let load = setup
            .dynamic(Shape::cuboid(fx3!(2, 1, 2)), |b| b.position(fx3!(2, 0.5, 0)).mass(fx(mass)));
        let mut walker = Walker::new(setup, V::default());
        let body = walker
            .sim
            .frame
            .spawn(Body::kinematic(walker.mover.capsule().clone()).position(walker.hero.position))
            .unwrap();
        walker.hero.body = Some(body);
        walker.walk(3.0, V(1.5, 0.0, 0.0), stays_grounded);
        assert_near!(
            walker.sim.position(load).0,
            if moves { 5.6 } else { 2.0 },
            if moves { 0.4 } else { 0.01 }
        );
        assert_eq!(step(&walker.sim.frame).body(body).unwrap().position(), walker.hero.position);
    }
}

#[test]
fn a_long_random_walk_neither_sticks_nor_falls_through_and_rolls_back() {
    let (mut setup, mut rng) = (Setup::new(), scene_rng(5));
    let height = |x: f64, z: f64| {
        0.6 * (x * 0.9).sin() * (z * 0.7).cos() + 4.0 * (x.abs().max(z.abs()) - 7.0).max(0.0)
    };
    setup.fixed(grid(40, 0.5, height), |b| b);
    for shape in
        [cube(1.5), cylinder(0.3, 3.0), ball(0.8), prism(3, 1.0, 0.6)].iter().cycle().take(12)
    {
        let place = V::of(rng.direction()).each(V(6.0, 0.3, 6.0), |a, b| a * b);
        setup.fixed(shape.clone(), |b| {
            b.position(place.fx()).rotation_degrees(rng.direction(), fx!(30))
        });
    }
    let mut walker = Walker::new(setup, V(0.0, 5.0, 0.0));
    for leg in 0..150 {
        walker.hero.vertical_speed =
            if walker.hero.grounded && leg % 4 == 0 { fx!(5) } else { walker.hero.vertical_speed };
        let (frame, mover) = (walker.sim.frame.clone(), walker.mover.clone());
        walker.walk(1.0, V::of(rng.direction()) * 6.0, |hero| {
            let overlaps = frame
                .query(0)
                .overlap(mover.capsule(), FxPose::new(hero.position, FxQuat::IDENTITY))
                .unwrap()
                .all();
            assert!(
                overlaps.iter().all(|hit| hit.depth < fx!(0.005)) && hero.position.y > -0.5,
                "leg {leg}: {hero:?}, {overlaps:?}"
            );
        });
        // Some way out must be open, by a walk or a jump.
        let saved = walker.hero;
        let gets_away = |turn: i32| {
            let (mut hero, mut frame) = (saved, frame.clone());
            hero.vertical_speed += if hero.grounded && turn >= 8 { fx!(5) } else { fx!(0) };
            let heading =
                FxQuat::from_axis_angle(FxVec3::Y, Fx::FRAC_PI_4 * i64::from(turn)) * fx3!(3, 0, 0);
            (0..30).for_each(|_| drop(mover.advance(&mut frame, &mut hero, heading).unwrap()));
            hero.position.distance(saved.position) > 0.5
        };
        assert!((0..16).any(gets_away), "leg {leg}: {saved:?}");
        walker.hero = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
        assert_eq!(walker.hero, saved);
    }
}

#[test]
fn it_lands_on_a_one_way_platform_that_rises_to_meet_it() {
    for height in 0..20 {
        let mut setup = Setup::new();
        let lift = setup.body(BodyKind::Kinematic, Shape::cuboid(fx3!(4, 0.1, 4)), |b| {
            b.velocity(fx3!(0, 4, 0)).one_way(FxVec3::Y)
        });
        let mut walker = Walker::new(setup, V(0.0, 1.0 + f64::from(height) * 0.013, 0.0));
        walker.walk(1.0, V::default(), |_| {});
        assert_near!(walker.feet().1, walker.sim.position(lift).1 + 0.05, 0.005);
    }
}

#[test]
fn it_keeps_pushing_a_crate_that_rocks() {
    for mass in [30, 40, 50, 100] {
        let mut setup = Setup::new().ground();
        setup.dynamic(cube(0.8), |b| b.position(fx3!(0.8, 0.4, 0)).mass(mass.into()));
        let mut walker = Walker::new(setup, V::default());
        walker.walk(3.0, V(2.0, 0.0, 0.0), |_| {});
        assert!(walker.feet().0 > 4.0, "{mass} kg: {:?}", walker.feet());
    }
}

#[test]
fn its_body_does_not_crush_the_crate_that_a_lift_raises_it_on() {
    let mut setup = Setup::new();
    let lift = setup
        .body(BodyKind::Kinematic, Shape::cuboid(fx3!(4, 1, 4)), |b| b.position(fx3!(0, -0.5, 0)));
    let stand = setup
        .dynamic(Shape::cuboid(fx3!(1, 0.5, 1)), |b| b.position(fx3!(0, 0.25, 0)).mass(fx!(50)));
    let mut walker = Walker::new(setup, V(0.0, 0.5, 0.0));
    walker.hero.body = walker
        .sim
        .frame
        .spawn(Body::kinematic(walker.mover.capsule().clone()).position(walker.hero.position))
        .ok();
    walker.walk(1.0, V::default(), stays_grounded);
    walker.sim.edit(lift).set_velocity(fx3!(0, 3, 0));
    walker.walk(3.0, V::default(), stays_grounded);
    assert_near!(walker.sim.position(stand).1 - walker.sim.position(lift).1, 0.75, 0.002);
}

#[test]
fn it_stays_grounded_in_a_wedge() {
    for degrees in [50.0f64, 60.0, 75.0] {
        let mut setup = Setup::new();
        setup.fixed(grid(4, 2.0, |x, _| x.abs() * degrees.to_radians().tan()), |b| b);
        let mut walker = Walker::new(setup, V(0.1, 2.0, 0.3));
        walker.walk(2.0, V::default(), |_| {});
        walker.walk(1.0, V::default(), stays_grounded);
    }
}

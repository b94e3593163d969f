//! What a repeated step spares, and the links that it must follow. `laws.rs` checks its bits on generated scenes.

use lockframe::frame::{SpatialMap, Tier, TierLimits};
use lockframe::kit::{CharacterMover, MoverSettings};
use lockframe::rollback::TimelineOptions;
use lockframe::snapshot::{Difference, Subject, diff};

use crate::bumpers::{self, Bumpers};
use crate::support::*;
use crate::timeline::input;

const CRATES: usize = 64;

fn baked(shape: Shape) -> BakedShape {
    BakedShape::new(shape).unwrap()
}

/// Awake crates that stand 3 m apart, from the origin along +X and +Z.
fn field() -> (Frame, Vec<BodyId>) {
    let mut assets = AssetDb::builder();
    assets.material("rubber", PhysicsMaterial::new().restitution(fx!(0.9))).unwrap();
    let mut frame = Frame::new(assets.build(), Settings::default().with_sleep(false));
    let floor = baked(Shape::cuboid(fx3!(200, 2, 200)));
    frame.spawn(Body::fixed(floor).position(fx3!(0, -1, 0))).unwrap();
    let place = |i: usize| at((i % 8 * 3) as f64, 0.5, (i / 8 * 3) as f64);
    let spawn = |i| frame.spawn(Body::dynamic(baked(cube(1.0))).position(place(i))).unwrap();
    let crates = (0..CRATES).map(spawn).collect();
    (step(&step(&frame)), crates)
}

/// Plays some ticks as predicted, and again as corrected. `edit` is told the tick from 0, and whether the run
/// is the corrected one. Returns the last frame, and the most bodies that one repeated step has simulated.
fn correct(start: &Frame, ticks: u64, edit: impl Fn(&mut Frame, u64, bool)) -> (Frame, usize) {
    let (mut predicted, mut corrected) = (start.clone(), start.clone());
    let (mut stepper, mut most) = (Stepper::new(), 0);
    for tick in 0..ticks {
        edit(&mut predicted, tick, false);
        edit(&mut corrected, tick, true);
        let (record, whole) = (stepper.advance_recorded(&mut predicted), step(&corrected));
        let repeated = stepper.repeat(&mut corrected, &record);
        assert_eq!(diff(&whole, &corrected), [], "at tick {tick}");
        assert_eq!(
            (whole.checksum(), whole.to_bytes()),
            (corrected.checksum(), corrected.to_bytes())
        );
        assert_eq!(repeated.stepped_bodies().len(), repeated.stepped_count());
        most = most.max(repeated.stepped_count());
    }
    (corrected, most)
}

/// An edit of the corrected run's first tick alone.
fn once(edit: impl Fn(&mut Frame)) -> impl Fn(&mut Frame, u64, bool) {
    move |frame, tick, is_corrected| {
        if tick == 0 && is_corrected {
            edit(frame);
        }
    }
}

fn kick(id: BodyId, velocity: FxVec3) -> impl Fn(&mut Frame, u64, bool) {
    once(move |frame| frame.body_mut(id).unwrap().set_velocity(velocity))
}

#[test]
fn only_what_a_difference_reaches_is_stepped_again() {
    let (frame, crates) = field();
    assert_eq!(correct(&frame, 8, |_, _, _| {}).1, 0);
    assert_eq!(correct(&frame, 30, kick(crates[9], fx3!(0, 3, 0))).1, 1);
    // The last crate but one of a row slides into the last.
    let (end, most) = correct(&frame, 40, kick(crates[6], fx3!(9, 0, 0)));
    assert!(end.body(crates[7]).unwrap().position().x > fx!(21.1));
    assert_eq!(most, 2);
}

#[test]
fn an_unpredicted_shot_dirties_the_later_shots_and_not_the_world() {
    let (frame, _) = field();
    let (end, most) = correct(&frame, 8, |frame, tick, is_corrected| {
        if tick > 0 || is_corrected {
            let shot = Body::dynamic(baked(ball(0.1))).position(at(tick as f64, 5.0, 0.0));
            frame.spawn(shot.velocity(fx3!(0, 0, 40))).unwrap();
        }
    });
    assert_eq!((end.body_count(), most), (1 + CRATES + 8, 8));
}

#[test]
fn a_character_a_door_and_a_removal_dirty_only_what_they_touch() {
    let (mut frame, crates) = field();
    let mover = CharacterMover::new(MoverSettings::default()).unwrap();
    let walker = mover.spawn(&mut frame, fx3!(-1.5, 0.05, 0), 0).unwrap();
    let walkers = std::cell::Cell::new([walker; 2]);
    let (end, most) = correct(&frame, 40, |frame, _, is_corrected| {
        let (mut both, speed) = (walkers.get(), if is_corrected { fx!(3) } else { fx!(-3) });
        mover.advance(frame, &mut both[usize::from(is_corrected)], FxVec3::X * speed).unwrap();
        walkers.set(both);
    });
    assert!(end.body(walker.body.unwrap()).unwrap().position().x > fx!(-1));
    assert!((1..=2).contains(&most), "{most}");

    let door = frame.spawn(Body::fixed(baked(cube(1.0))).position(fx3!(-9, 0.5, 0))).unwrap();
    let shut = once(|frame| frame.body_mut(door).unwrap().set_position(fx3!(3.9, 0.5, 3)).unwrap());
    let (end, most) = correct(&frame, 30, shut);
    assert!(end.body(crates[9]).unwrap().position().x < fx!(2.95) && most == 1, "{most}");
    assert_eq!(correct(&frame, 8, once(|frame| frame.remove(crates[20]).unwrap())).1, 0);
}

#[test]
fn a_sensor_does_not_link_what_is_inside_it() {
    let (mut frame, crates) = field();
    let zone = frame.spawn(Body::fixed(baked(Shape::cuboid(fx3!(60, 3, 60)))).sensor()).unwrap();
    let aura = frame.spawn(Body::fixed(baked(ball(7.0))).sensor().parent(crates[27])).unwrap();
    let (end, most) = correct(&step(&frame), 30, kick(crates[27], fx3!(0, 12, 0)));
    let count = |frame: &Frame, sensor| frame.body(sensor).unwrap().occupants().len();
    assert_eq!(count(&end, zone), CRATES - 1);
    assert!(count(&end, aura) < count(&step(&frame), aura));
    assert_eq!(most, 2, "the crate and its aura");
}

#[test]
fn joints_break_in_either_run_and_in_both() {
    let (mut frame, _) = field();
    let beam = frame.spawn(Body::fixed(BodyCollider::None)).unwrap();
    let lamps = [0.0, 3.0, 6.0].map(|x| {
        let lamp = Body::dynamic(baked(ball(0.2))).mass(fx!(1)).position(at(x, 5.0, -5.0));
        let lamp = frame.spawn(lamp).unwrap();
        frame.join(beam, lamp, Joint::ball(at(x, 6.0, -5.0)).break_force(fx!(100))).unwrap();
        lamp
    });
    let (end, most) = correct(&frame, 8, |frame, tick, is_corrected| {
        for lamp in [lamps[usize::from(is_corrected)], lamps[2]].into_iter().filter(|_| tick == 2) {
            frame.body_mut(lamp).unwrap().set_velocity(fx3!(0, -30, 0));
        }
    });
    assert_eq!(lamps.map(|lamp| end.body(lamp).unwrap().joints().len()), [1, 0, 0]);
    assert_eq!(most, 2);
}

#[test]
fn islands_fall_asleep_and_wake_in_one_run_alone() {
    let (mut frame, crates) = field();
    frame.set_settings(frame.settings().with_sleep(true)).unwrap();
    for index in 0..30 {
        let top = Body::kinematic(BodyCollider::None).position(at(f64::from(index), 9.0, 0.0));
        frame.spawn(top.angular_velocity(FxVec3::Y)).unwrap();
    }
    let (end, most) = correct(&frame, 150, |frame, tick, is_corrected| {
        if tick == if is_corrected { 20 } else { 50 } {
            frame.body_mut(crates[6]).unwrap().set_velocity(fx3!(7, 0, 0));
        }
    });
    assert!(end.body(crates[7]).unwrap().is_asleep() && most == 2, "{most}");
}

#[test]
fn diagnostics_that_rise_and_a_map_without_limits_take_no_whole_step() {
    let (mut frame, crates) = field();
    frame.set_map(SpatialMap::new(FxVec3::ZERO, fx!(4), [16; 3]).unwrap()).unwrap();
    let meteor = Body::dynamic(baked(ball(0.1))).position(fx3!(0, -50, 0));
    frame.spawn(meteor.velocity(fx3!(0, -500, 0))).unwrap();
    let (end, most) = correct(&frame, 8, kick(crates[0], fx3!(0, 1, 0)));
    assert_eq!((end.diagnostics().clamped_speeds, most), (8, 1));
}

#[test]
fn any_record_gives_the_bits_of_a_whole_step() {
    let (frame, _) = field();
    let with = |settings: Settings| {
        let mut other = frame.clone();
        other.set_settings(settings).unwrap();
        other
    };
    let others = [
        with(frame.settings().with_gravity(fx3!(0, -1, 0)).unwrap()),
        with(frame.settings().with_time_scale(TimeScale::Double)),
        with(frame.settings().with_time_scale(TimeScale::Paused)),
        Frame::from_bytes(&frame.to_bytes(), frame.assets()).unwrap(),
        step(&step(&frame)),
        bumpers::start(2).unwrap().frame,
    ];
    let mut stepper = Stepper::new();
    for other in others {
        for [mut first, mut second] in [[frame.clone(), other.clone()], [other, frame.clone()]] {
            let (record, whole) = (stepper.advance_recorded(&mut first), step(&second));
            stepper.repeat(&mut second, &record);
            assert_eq!(second.to_bytes(), whole.to_bytes());
        }
    }
}

#[test]
fn a_timeline_repeats_steps_unless_told_not_to() {
    let [repeating, whole] = [true, false].map(|repeats| {
        let mut start = bumpers::start(2).unwrap();
        for index in 0..CRATES {
            let rock =
                Body::dynamic(baked(ball(0.5))).position(at(99.0 + 2.0 * index as f64, 0.0, 0.0));
            start.frame.spawn(rock).unwrap();
        }
        let options = TimelineOptions::default();
        let options = if repeats { options } else { options.with_repeated_steps(false) };
        let (mut timeline, mut stepped, mut ticks) =
            (Timeline::<Bumpers>::new(start, 2, options), 0, 0);
        for tick in (0..120).map(Tick) {
            for (player, sent) in [(PlayerId(0), tick), (PlayerId(1), tick - 5)] {
                timeline.add_input(player, sent, input(player, sent)).unwrap();
            }
            let progress = timeline.advance().unwrap();
            assert_eq!(progress.correction.is_some(), progress.bodies_stepped_again > 0);
            let bodies = progress.correction.iter().flat_map(|rollback| &rollback.stepped_bodies);
            let is_far = |&id| timeline.state().frame.body(id).is_ok_and(|b| b.position().x > 90);
            let far = bodies.clone().filter(|id| is_far(*id)).count();
            assert_eq!(far, if repeats || progress.correction.is_none() { 0 } else { CRATES });
            assert!(bodies.is_sorted_by(|a, b| a < b));
            ticks += progress.correction.map_or(0, |rollback| tick.since(rollback.from)) as usize;
            stepped += progress.bodies_stepped_again;
        }
        (timeline.state().checksum().unwrap(), stepped / ticks)
    });
    assert_eq!(repeating.0, whole.0);
    assert!(repeating.1 < 8 && whole.1 > CRATES, "{repeating:?} and {whole:?} bodies a tick");
}

fn poses(frame: &Frame, ids: &[BodyId]) -> Vec<(FxPose, FxVec3)> {
    ids.iter()
        .map(|&id| frame.body(id).map(|body| (body.pose(), body.velocity())).unwrap())
        .collect()
}

#[test]
fn a_shot_that_leaves_its_owner_changes_none_of_its_motion() {
    let [slow, fast] = [fx!(5), fx!(15)].map(|speed| {
        let (mut frame, _) = field();
        let shot = Body::dynamic(baked(ball(0.1))).position(fx3!(-20, 0.5, 0));
        let shot = frame.spawn(shot.gravity_factor(fx!(0)).velocity(FxVec3::Z * speed)).unwrap();
        let place = |level: i32| at(-20.0 + 0.3 * f64::from(level), 0.5 + f64::from(level), 0.0);
        let spawn = |level| frame.spawn(Body::dynamic(baked(cube(1.0))).position(place(level)));
        let stack: Vec<_> = (0..6).map(spawn).map(Result::unwrap).collect();
        frame.set_ignored(shot, stack[0], Ignore::UntilSeparated).unwrap();
        (0..120).for_each(|_| frame = step(&frame));
        assert_eq!(frame.ignored(shot, stack[0]), Ok(None));
        poses(&frame, &stack)
    });
    assert_eq!(slow, fast);
}

#[test]
fn a_far_heap_over_the_maps_limit_lets_nothing_through_a_plank() {
    let [alone, with_heap] = [0, 6].map(|heap| {
        let (mut frame, crates) = field();
        crates.into_iter().for_each(|id| frame.remove(id).unwrap());
        let tier = Tier::new(Fx::MAX, TierLimits::NONE.moving_per_cell(4));
        let map = SpatialMap::new(FxVec3::ZERO, fx!(4), [64; 3]).unwrap();
        frame.set_map(map.with_tiers([tier]).unwrap()).unwrap();
        let rubber = MaterialId::from_name("rubber");
        let bat = Body::dynamic(baked(ball(0.2))).mass(fx!(100)).velocity(fx3!(60, 0, 0));
        let bodies = [
            bat.material(rubber).position(fx3!(-0.27, 5, 0)),
            Body::dynamic(baked(ball(0.05))).material(rubber).position(fx3!(0, 5, 0)),
            Body::dynamic(baked(Shape::cuboid(fx3!(0.05, 2, 2)))).position(fx3!(1.4, 5, 0)),
        ];
        let ids = bodies.map(|body| frame.spawn(body).unwrap());
        for index in 0..heap {
            let place = at(101.0 + 0.3 * f64::from(index), 5.0, 1.0);
            frame.spawn(Body::dynamic(baked(ball(0.1))).position(place)).unwrap();
        }
        frame = step(&frame);
        assert_eq!(frame.diagnostics().dropped_moving_bodies > 0, heap > 0);
        poses(&frame, &ids)
    });
    assert!(alone[1].0.position.x < alone[2].0.position.x);
    assert_eq!(alone, with_heap);
}

#[test]
fn a_long_lever_on_a_turning_hub_changes_nothing_else_that_is_joined_to_it() {
    let [alone, shared] = [false, true].map(|has_other| {
        let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
        let hub = Body::kinematic(BodyCollider::None).angular_velocity(fx3!(0.1, 0.7, 0.2));
        let hub = frame.spawn(hub).unwrap();
        let mut hang = |x: f64| {
            let load = Body::dynamic(baked(cube(0.5))).position(at(x, -1.0, 0.0));
            let load = frame.spawn(load).unwrap();
            frame.join(hub, load, Joint::ball(at(x, 0.0, 0.0)).solver(SolverKind::Direct)).unwrap();
            load
        };
        let near = hang(1.0);
        has_other.then(|| hang(97.0));
        (0..120).for_each(|_| frame = step(&frame));
        (frame, near)
    });
    let is_of_near = |difference: &Difference| matches!(&difference.subject, Subject::Body(body) if body.id == alone.1);
    assert_eq!(diff(&alone.0, &shared.0).into_iter().find(is_of_near), None);
}

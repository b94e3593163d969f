//! The laws, over generated scenes.

use std::process::Command;

use lockframe::math::InstructionSet;
use proptest::prelude::*;

use crate::checks::{
    assert_queries_are_current, assert_repeated_steps_equal_whole_ones,
    assert_setting_what_shows_changes_nothing, outcome,
};
use crate::director::{ASSETS, Director, empty_frame, furnish, has_planar_bodies};
use crate::support::*;

const TICKS: u64 = 400;

/// Calls `look` before each tick's edits and again before its step.
fn play(seed: u64, mut look: impl FnMut(&Frame)) {
    let (GameState { mut frame, mut game }, mut stepper) = (Director::game(seed), Stepper::new());
    for _ in 0..TICKS {
        look(&frame);
        game.edit(&mut frame);
        look(&frame);
        stepper.advance(&mut frame);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn pure_the_next_frame_depends_on_this_one_alone(seed: u64) {
        let mut steppers: Vec<_> = InstructionSet::available().into_iter().map(|set| Stepper::new().with_instruction_set(set)).collect();
        let mut other = Director::game(!seed);
        play(seed, |frame| {
            let (before, expected) = (frame.checksum(), step(frame).checksum());
            for stepper in &mut steppers {
                assert_eq!(stepper.step(frame).checksum(), expected);
            }
            assert_eq!(Frame::from_bytes(&frame.to_bytes(), &ASSETS).unwrap().checksum(), before);
            // The next call finds the buffers full of another scene.
            steppers.rotate_left(1);
            other.advance(&mut steppers[0], &[]);
        });
    }

    #[test]
    fn complete_a_loaded_frame_has_the_same_future(seed: u64) {
        let assets = AssetDb::from_bytes(&ASSETS.to_bytes()).unwrap();
        play(seed, |frame| {
            let mut pair = [frame.clone(), Frame::from_bytes(&frame.to_bytes(), &assets).unwrap()];
            for frame in &mut pair {
                frame.spawn(Body::dynamic(ColliderId::from_name("cube"))).unwrap();
                *frame = step(&step(frame));
            }
            assert_eq!(pair[0].to_bytes(), pair[1].to_bytes());
        });
    }

    #[test]
    fn canonical_setting_what_shows_changes_nothing_and_any_change_shows(seed: u64) {
        let mut turn = 0;
        play(seed, |frame| {
            assert_setting_what_shows_changes_nothing(frame);
            let mut changed = frame.clone();

            turn += 1;
            let id = frame.bodies().nth(turn % frame.body_count()).unwrap().id();
            let (mut body, nudge) = (changed.body_mut(id).unwrap(), FxVec3::Z * Fx::DELTA);
            match turn % 3 {
                0 if body.kind() != BodyKind::Static => body.set_velocity(body.velocity() + nudge),
                1 => body.set_position(body.position() + nudge).unwrap(),
                _ => body.set_tag(body.tag().0 ^ 1),
            }
            assert!(changed.checksum() != frame.checksum() && changed.to_bytes() != frame.to_bytes());
        });
    }

    #[test]
    fn uniform_an_offset_changes_no_relative_bit(seed: u64, offset in prop::array::uniform3(-1_999_990_000i64 << 16..1_999_990_000i64 << 16)) {
        let offset = FxVec3::from(offset.map(Fx::from_bits));
        let offset = if has_planar_bodies(seed) { FxVec3 { z: Fx::ZERO, ..offset } } else { offset };
        let mut runs = [FxVec3::ZERO, offset].map(|origin| {
            let mut frame = empty_frame(seed);
            furnish(seed, origin, &mut frame);
            (Director::new(seed, origin, &mut frame), frame)
        });
        for _ in 0..TICKS {
            let [here, there] = runs.each_mut().map(|(director, frame)| {
                director.edit(frame);
                *frame = step(frame);
                outcome(frame, director)
            });
            prop_assert_eq!(here, there);
        }
    }

    #[test]
    fn current_a_query_sees_every_edit_and_not_the_shape_of_a_tree(seed: u64) {
        let mut rng = FxRng::new(seed);
        play(seed, |frame| {
            if frame.tick().0 % 4 == 0 {
                assert_queries_are_current(frame, &mut rng);
            }
        });
    }

    #[test]
    fn repeatable_a_repeated_step_equals_a_whole_one(seed: u64) {
        let state = Director::game(seed);
        let has_limits = state.frame.map().is_some_and(|map| map.tiers().next().is_some());
        let may_be_whole = has_limits || state.frame.settings().time_scale() != TimeScale::Normal;
        let partial = assert_repeated_steps_equal_whole_ones(state, TICKS, &mut FxRng::new(seed));
        prop_assert!(may_be_whole || partial > fx!(0.9), "only {partial} were repeated in part");
    }

    #[test]
    fn local_distant_bodies_change_no_bit(seed: u64, other_seed: u64) {
        // Surfaces act on strangers too, and a map's limits waive this law.
        let (mut alone, mut crowded) = (empty_frame(seed), empty_frame(seed));
        let mut director = Director::new(seed, FxVec3::ZERO, &mut alone);
        let mut stranger = Director::new(other_seed, fx3!(5000, 0, 0), &mut crowded);
        // Holes among the slots put the bodies in another order in memory.
        stranger.bodies.drain(..6).rev().for_each(|id| crowded.remove(id).unwrap());
        let mut twin = Director::new(seed, FxVec3::ZERO, &mut crowded);
        for _ in 0..TICKS {
            director.edit(&mut alone);
            stranger.edit(&mut crowded);
            twin.edit(&mut crowded);
            (alone, crowded) = (step(&alone), step(&crowded));
            prop_assert_eq!(outcome(&alone, &director), outcome(&crowded, &twin));
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_frame_makes_the_step_panic_or_overflow(seed: u64) {
        let mut rng = FxRng::new(seed);
        crate::extremes::torment(150, || rng.next_u64() as u8);
    }
}

#[test]
fn generated_scenes_sleep_wake_collide_and_break() {
    let (mut wakings, mut events, mut last) = (0, 0, 0);
    let (mut loaded_joints, mut breaks) = (0, 0);
    for seed in 0..8 {
        play(seed, |frame| {
            let asleep = frame.bodies().filter(BodyRef::is_asleep).count();
            wakings += usize::from(asleep < std::mem::replace(&mut last, asleep));
            events += frame.events().len();
            loaded_joints += frame.joints().filter(|joint| joint.force() != FxVec3::ZERO).count();
            breaks += frame
                .events()
                .into_iter()
                .filter(|event| matches!(event, PhysicsEvent::JointBroke(_)))
                .count();
        });
    }
    assert!(wakings > 30 && events > 1000, "{wakings} wakings and {events} events");
    assert!(
        loaded_joints > 1000 && breaks > 0,
        "{loaded_joints} loaded joints and {breaks} breaks"
    );
}

#[test]
fn a_fresh_process_continues_a_saved_frame() {
    let future = |mut state: GameState<Director>| {
        (0..150).for_each(|_| drop(state.advance(&mut Stepper::new(), &[])));
        state
    };
    if let Some(path) = std::env::var_os("SAVED_FRAME") {
        let state = GameState::from_bytes(&std::fs::read(path).unwrap(), &*ASSETS).unwrap();
        return println!("{}", future(state).checksum().unwrap());
    }
    let (saved, file) = (future(Director::game(1)), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, saved.to_bytes().unwrap()).unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child
        .args(["a_fresh_process_continues", "--nocapture"])
        .env("SAVED_FRAME", file.path())
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .contains(&future(saved).checksum().unwrap().to_string())
    );
}

/// When these change, so must `SIMULATION_VERSION`.
#[test]
fn golden() {
    insta::assert_snapshot!(crate::golden::checksums(InstructionSet::best()));
}

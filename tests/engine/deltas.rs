//! Deltas: exact, small, and safe against any bytes.

use lockframe::codec::DecodeError;
use lockframe::snapshot::{SnapshotError, delta_base};
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::checks::assert_queries_are_current;
use crate::director::{ASSETS, Director};
use crate::forgery::reseal;
use crate::support::*;

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_chain_of_deltas_gives_the_same_bytes_and_the_same_future(seed: u64) {
        let (mut state, mut stepper, mut rng) = (Director::game(seed), Stepper::new(), FxRng::new(seed));
        let assets = AssetDb::from_bytes(&ASSETS.to_bytes()).unwrap();
        let mut received = GameState::<Director>::from_bytes(&state.to_bytes().unwrap(), &assets).unwrap();
        let mut sent = state.clone();
        for _ in 0..400 {
            // Some deltas end between the edits and the step, and some span several ticks.
            stepper.advance(&mut state.frame);
            if rng.chance(fx!(0.5)) {
                state.game.edit(&mut state.frame);
            }
            if rng.chance(fx!(0.3)) {
                continue;
            }
            received = GameState::from_delta(&received, &state.to_delta(&sent).unwrap()).unwrap();
            sent = state.clone();
            prop_assert_eq!(received.to_bytes(), state.to_bytes());
            prop_assert_eq!(received.checksum(), state.checksum());
            if rng.chance(fx!(0.2)) {
                assert_queries_are_current(&received.frame, &mut rng);
                let [mut own, mut theirs] = [state.clone(), received.clone()];
                for GameState { frame, game } in [&mut own, &mut theirs] {
                    (0..3).for_each(|_| game.edit_once(frame));
                    stepper.advance(frame);
                }
                prop_assert_eq!(own.checksum(), theirs.checksum());
            }
        }
    }

    #[test]
    fn any_frame_with_the_same_assets_is_a_base(seeds: [u64; 2], ticks in [0..250u32, 0..250]) {
        let [a, b] = [0, 1].map(|side| played(seeds[side], ticks[side]).frame);
        for [base, frame] in [[&a, &b], [&b, &a], [&step(&a), &a]] {
            let received = Frame::from_delta(base, &frame.to_delta(base)).unwrap();
            prop_assert_eq!(received.to_bytes(), frame.to_bytes());
            prop_assert_eq!(step(&received).checksum(), step(frame).checksum());
        }
    }
}

fn played(seed: u64, ticks: u32) -> GameState<Director> {
    let (mut state, mut stepper) = (Director::game(seed), Stepper::new());
    (0..ticks).for_each(|_| drop(state.advance(&mut stepper, &[])));
    state
}

#[test]
fn twenty_bodies_among_three_thousand_sleepers_take_under_a_hundredth_of_a_snapshot() {
    let mut setup = Setup::new();
    setup.fixed(Shape::cuboid(fx3!(400, 2, 400)), |b| b.position(at(0.0, -1.0, 0.0)));
    let shape = setup.collider(cube(1.0));
    for index in 0..3020 {
        setup.add(Body::dynamic(shape).position(at(
            f64::from(index % 55) * 3.0,
            0.5,
            f64::from(index / 55) * 3.0,
        )));
    }
    let mut sim = setup.start();
    sim.run(1.0);
    for index in 0..20 {
        sim.edit(1 + 150 * index).set_velocity(fx3!(3, 0, 1));
    }
    sim.run(0.1);
    let base = sim.frame.clone();
    sim.tick();
    assert_eq!(sim.frame.awake_count(), 20);
    let sizes = [sim.frame.to_delta(&base).len(), sim.frame.to_bytes().len()];
    assert!(sizes[0] * 100 <= sizes[1], "{sizes:?}");
}

#[derive(Clone, Serialize, Deserialize)]
struct Army(Vec<(u32, FxVec3)>);

impl Game for Army {
    const NAME: &str = "army";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, _: &mut Turn<Self>) {}
}

#[test]
fn a_games_delta_follows_what_changed_in_it() {
    let mut rng = FxRng::new(1);
    let army = Army((0..2000).map(|id| (id, rng.direction())).collect());
    let base = GameState::new(Setup::new().start().frame, army);
    let mut next = base.clone();
    next.game.0.drain(40..45);
    next.game.0.insert(700, (7, FxVec3::ZERO));
    next.game.0[1500].1.y = fx!(100000);
    let delta = next.to_delta(&base).unwrap();
    assert!(delta.len() < 500 && next.to_bytes().unwrap().len() > 60_000, "{}", delta.len());
    assert_eq!(GameState::from_delta(&base, &delta).unwrap().to_bytes(), next.to_bytes());
}

#[test]
fn a_wrong_base_and_a_damaged_delta_are_refused() {
    let (base, next) = (played(3, 20), played(3, 21));
    let delta = next.to_delta(&base).unwrap();
    let refusal =
        |base: &GameState<Director>, bytes: &[u8]| GameState::from_delta(base, bytes).unwrap_err();
    let wrong_base = |found| SnapshotError::WrongBase { expected: Tick(20), found: Tick(found) };
    assert_eq!((delta_base(&delta), refusal(&next, &delta)), (Ok(Tick(20)), wrong_base(21)));
    let mut other_game = base.clone();
    other_game.game.origin.x += Fx::DELTA;
    assert_eq!(refusal(&other_game, &delta), wrong_base(20));
    let other_assets = Setup::new().start().frame.to_delta(&base.frame);
    assert_eq!(Frame::from_delta(&base.frame, &other_assets).unwrap_err(), wrong_base(20));

    assert_eq!(refusal(&base, &next.frame.to_delta(&base.frame)), SnapshotError::NoGame);
    assert_eq!(Frame::from_delta(&base.frame, &delta).unwrap().checksum(), next.frame.checksum());
    let foreign = DecodeError::WrongKind { expected: "delta" };
    assert_eq!(refusal(&base, &next.to_bytes().unwrap()), foreign.into());
    let mut older = delta.clone();
    older[12] = 1;
    reseal(&mut older);
    assert_eq!(refusal(&base, &older), SnapshotError::SimulationChanged(1));
    for index in 12..delta.len() {
        let mut damaged = delta.clone();
        damaged[index] ^= 4;
        for bytes in [&damaged, &delta[..index]] {
            assert_eq!(refusal(&base, bytes), DecodeError::Damaged.into());
        }
    }
}

/// A delta's checks look only at what it changes, and must refuse all that a snapshot's would.
#[test]
fn whatever_a_forged_delta_gives_is_a_sound_frame() {
    let (mut rng, mut accepted) = (FxRng::new(4), 0);
    for seed in [3, 9, 139] {
        let mut next = played(seed, 95);
        let base = next.frame.clone();
        (0..12).for_each(|_| next.game.edit_once(&mut next.frame));
        let delta = next.frame.to_delta(&base);
        for _ in 0..1500 {
            let mut forged = delta.clone();
            forged[16 + rng.below(delta.len() as u64 - 24) as usize] ^= 1 << rng.below(8);
            reseal(&mut forged);
            let Ok(frame) = Frame::from_delta(&base, &forged) else { continue };
            let loaded = Frame::from_bytes(&frame.to_bytes(), &ASSETS).unwrap();
            assert_eq!(step(&frame).checksum(), step(&loaded).checksum());
            accepted += 1;
        }
    }
    assert!(accepted > 500, "{accepted}");
}

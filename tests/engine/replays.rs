//! Recording, seeking and verifying.

use lockframe::codec::Ending;
use lockframe::rollback::{
    Recorder, RecorderOptions, Replay, ReplayError, Verdict, sync_test, trace,
};
use lockframe::snapshot::{AssetSource::Embedded, GameId};

use crate::bumpers::{self, Bumpers};
use crate::director::Director;
use crate::forgery::reseal_replay;
use crate::support::*;
use crate::timeline::inputs;

/// Records two players. `meddle` may change the inputs and the state before each tick. Also returns
/// the file's length after the start and after each tick.
pub fn record(
    ticks: u64,
    mut meddle: impl FnMut(&mut GameState<Bumpers>, &mut [PlayerInput<Bumpers>]),
) -> (Vec<u8>, Vec<usize>) {
    let (mut state, mut stepper) = (bumpers::start(2).unwrap(), Stepper::new());
    let mut recorder = Recorder::new(
        &state,
        RecorderOptions::default().with_assets(true).with_key_frame_interval(50),
    )
    .unwrap();
    let mut bytes = recorder.take_bytes();
    let mut lengths = vec![bytes.len()];
    for _ in 0..ticks {
        let mut inputs = inputs(2, state.tick());
        meddle(&mut state, &mut inputs);
        state.advance(&mut stepper, &inputs);
        recorder.record(&inputs, &state).unwrap();
        bytes.extend(recorder.take_bytes());
        lengths.push(bytes.len());
    }
    assert!(matches!(recorder.record(&[], &state), Err(ReplayError::OutOfOrder { .. })));
    bytes.extend(recorder.finish());
    (bytes, lengths)
}

#[test]
fn a_finished_replay_has_one_key_frame_of_its_last_state() {
    for (ticks, keys) in [(0, &[0][..]), (70, &[0, 50, 70]), (100, &[0, 50, 100])] {
        let (bytes, _) = record(ticks, |_, _| {});
        let replay = Replay::open(&bytes).unwrap();
        assert_eq!(replay.key_ticks().map(|tick| tick.0).collect::<Vec<_>>(), keys);
    }
}

#[test]
fn a_replay_seeks_to_any_tick_in_any_order() {
    let (bytes, _) = record(230, |_, _| {});
    let replay = Replay::open(&bytes).unwrap();
    let mut playback = replay.play::<Bumpers>(Embedded).unwrap();
    for tick in [230, 0, 99, 100, 101, 49, 180, 181, 3].map(Tick) {
        assert_eq!(playback.seek(tick).unwrap().checksum().ok(), replay.checksum(tick));
    }
    assert!(matches!(playback.seek(Tick(231)), Err(ReplayError::NoSuchTick { .. })));
    assert_eq!(replay.ending(), Ending::Complete);
}

#[test]
fn a_replay_that_is_cut_or_damaged_opens_up_to_its_last_whole_tick() {
    let (bytes, lengths) = record(40, |_, _| {});
    for place in (0..bytes.len()).step_by(7) {
        let mut damaged = bytes.clone();
        damaged[place] ^= 4;
        let whole = lengths.iter().rposition(|&length| length <= place);
        for file in [&bytes[..place], &damaged] {
            let replay = Replay::open(file).ok();
            assert_eq!(
                replay.as_ref().map(|replay| replay.last_tick().0 as usize),
                whole,
                "at byte {place}"
            );
            assert!(replay.is_none_or(|replay| replay.ending() != Ending::Complete));
        }
    }
    let cut = Replay::open(&bytes[..lengths[25] + 3]).unwrap();
    assert_eq!(
        (cut.verify::<Bumpers>(Embedded), cut.ending()),
        (Ok(Verdict::Match), Ending::CutShort)
    );
}

#[test]
fn verifying_tells_a_desync_from_a_change_of_simulation_assets_or_game() {
    let verify = |bytes: &[u8]| Replay::open(bytes).unwrap().verify::<Bumpers>(Embedded).unwrap();
    let (mut bytes, _) =
        record(60, |state, _| state.game.scores[1] += u32::from(state.tick() == Tick(41)));
    assert!(matches!(verify(&bytes), Verdict::Desync(desync) if desync.tick == Tick(42)));

    let replay = Replay::open(&bytes).unwrap();
    assert_eq!(
        replay.verify::<Director>(Embedded),
        Ok(Verdict::GameChanged(GameId::of::<Bumpers>()))
    );
    let Ok(Verdict::AssetsChanged(changes)) = replay.verify::<Bumpers>(&*crate::director::ASSETS)
    else {
        panic!()
    };
    assert!(changes.iter().any(|change| change.to_string() == r#"collider "crate" is gone"#));

    bytes[12] = 77;
    reseal_replay(&mut bytes).unwrap();
    assert_eq!(verify(&bytes), Verdict::SimulationChanged(77));
}

#[test]
fn a_sync_test_and_a_trace_take_a_line_each() {
    sync_test(bumpers::start(2).unwrap(), 120, |tick| inputs(2, tick)).unwrap();
    insta::assert_snapshot!(
        trace(bumpers::start(2).unwrap(), 150, 60, |tick| inputs(2, tick)).unwrap()
    );
}

#[test]
fn a_key_frame_of_another_match_is_refused() {
    let (mut bytes, lengths) = record(60, |_, _| {});
    let scores = bytes[..lengths[50]].windows(6).rposition(|window| window == b"scores").unwrap();
    bytes[scores + 7] ^= 1;
    reseal_replay(&mut bytes).unwrap();
    let replay = Replay::open(&bytes).unwrap();
    assert!(
        replay
            .verify::<Bumpers>(Embedded)
            .unwrap_err()
            .to_string()
            .contains("key frame of tick 50")
    );
    assert!(replay.play::<Bumpers>(Embedded).unwrap().seek(Tick(55)).is_err());
}

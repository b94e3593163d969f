//! Peers on a bad network.

use std::collections::BTreeMap;

use lockframe::rollback::{
    CueStatus, Recorder, RecorderOptions, Replay, TimelineError, TimelineOptions, Verdict,
};
use proptest::prelude::*;

use crate::bumpers::{self, Bumpers, DropCrates, Stick};
use crate::support::*;

const LAST: Tick = Tick(150);

pub fn input(player: PlayerId, tick: Tick) -> PlayerInput<Bumpers> {
    let input = PlayerInput::new(bumpers::wander(player, tick));
    let is_due = tick.0 % 70 == 20 + u64::from(player.0) * 5;
    if is_due {
        input.with_command(DropCrates(vec![FxVec3::from_ints(player.0.into(), 3, 1)]))
    } else {
        input
    }
}

pub fn inputs(players: u8, tick: Tick) -> Vec<PlayerInput<Bumpers>> {
    (0..players).map(|player| input(PlayerId(player), tick)).collect()
}

/// The checksum of every tick of a straight run, and the number of its cues.
fn straight_run(players: u8) -> (Vec<Checksum>, usize) {
    let (mut state, mut stepper) = (bumpers::start(players).unwrap(), Stepper::new());
    let (mut checksums, mut cues) = (vec![state.checksum().unwrap()], 0);
    while state.tick() < LAST {
        cues += state.advance(&mut stepper, &inputs(players, state.tick())).len();
        checksums.push(state.checksum().unwrap());
    }
    (checksums, cues)
}

/// Peers send their recent inputs again and again, through delay, reordering, repeats and loss. One
/// more, who only watches, joins late.
fn play_match(players: u8, options: TimelineOptions, seed: u64) {
    let (expected, expected_cues) = straight_run(players);
    let start = bumpers::start(players).unwrap();
    let mut peers: Vec<_> =
        (0..players).map(|_| Timeline::new(start.clone(), players, options)).collect();
    let mut recorder = Recorder::new(&start, RecorderOptions::default()).unwrap();
    let (mut rng, mut flying, mut cues, mut rollbacks) =
        (FxRng::new(seed), Vec::new(), BTreeMap::<_, Vec<_>>::new(), 0);
    for now in 0.. {
        assert!(now < 5000, "the match is stuck");
        if peers.iter().all(|peer| peer.confirmed_tick() == LAST) {
            break;
        }
        if peers.len() == usize::from(players) && peers[0].confirmed_tick() >= Tick(40) {
            let bytes = peers[0].confirmed_state().to_bytes().unwrap();
            peers.push(Timeline::new(
                GameState::from_bytes(&bytes, start.frame.assets()).unwrap(),
                players,
                options,
            ));
        }
        for (from, to) in (0..players).flat_map(|from| (0..peers.len()).map(move |to| (from, to))) {
            let (sender, is_local) = (&peers[usize::from(from)], usize::from(from) == to);
            let ticks = peers[to].confirmed_tick().0..(sender.tick().0 + 1).min(LAST.0);
            let checksum =
                (sender.confirmed_tick(), sender.checksum(sender.confirmed_tick()).unwrap());
            for _ in 0..if is_local { 1 } else { rng.below(3) } {
                flying.push((
                    now + if is_local { 0 } else { rng.below(12) },
                    PlayerId(from),
                    to,
                    ticks.clone(),
                    checksum,
                ));
            }
        }
        for (_, from, to, ticks, (tick, checksum)) in
            flying.extract_if(.., |packet| packet.0 <= now)
        {
            // Even within a packet, some inputs are lost and the rest come backwards.
            let arrived = ticks.rev().filter(|_| rng.chance(fx!(0.9))).map(Tick);
            let mut results: Vec<_> =
                arrived.map(|tick| peers[to].add_input(from, tick, input(from, tick))).collect();
            results.push(peers[to].add_checksum(from, tick, checksum));
            assert!(
                results
                    .iter()
                    .all(|result| matches!(result, Ok(()) | Err(TimelineError::TooOld { .. })))
            );
        }
        for (index, peer) in peers.iter_mut().enumerate() {
            let progress =
                if peer.tick() < LAST { peer.advance() } else { peer.correct() }.unwrap();
            assert_eq!(progress.desync, None);
            assert_eq!(
                peer.checksum(peer.confirmed_tick()),
                Ok(expected[peer.confirmed_tick().0 as usize])
            );
            assert!(
                peer.tick().0 - peer.confirmed_tick().0 <= 8
                    && peer.tick().0 - peer.oldest_tick().0 <= 20 + 9
            );
            rollbacks += u32::from(progress.correction.is_some());
            progress
                .cues
                .iter()
                .filter(|_| index == 0)
                .for_each(|event| cues.entry(event.id).or_default().push(event.status));
        }
        peers[0].record(&mut recorder).unwrap();
    }
    assert_eq!(rollbacks == 0, options == TimelineOptions::lockstep().with_history(20));
    assert!(cues.values().all(|life| matches!(
        life[..],
        [CueStatus::New] | [CueStatus::New, CueStatus::Confirmed | CueStatus::Cancelled]
    )));
    assert_eq!(
        cues.values().filter(|life| life.contains(&CueStatus::Confirmed)).count(),
        expected_cues
    );
    let bytes = recorder.finish();
    let replay = Replay::open(&bytes).unwrap();
    assert_eq!(
        (replay.verify::<Bumpers>(start.frame.assets()), replay.last_tick()),
        (Ok(Verdict::Match), LAST)
    );
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn two_to_eight_peers_and_a_late_joiner_end_as_a_straight_run_does(seed: u64) {
        (2..=8).for_each(|players| play_match(players, TimelineOptions::default().with_history(20), seed));
    }

    #[test]
    fn lockstep_never_rolls_back(seed: u64) {
        play_match(3, TimelineOptions::lockstep().with_history(20), seed);
    }
}

#[test]
fn a_right_prediction_costs_no_rollback_and_the_window_makes_a_peer_wait() {
    let mut timeline = Timeline::new(
        bumpers::start(1).unwrap(),
        1,
        TimelineOptions::default().with_max_prediction(3),
    );
    let held = || PlayerInput::new(Stick { x: 9, z: 0 });
    timeline.add_input(PlayerId(0), Tick(0), held()).unwrap();
    let advanced: Vec<_> = (0..6).map(|_| timeline.advance().unwrap().has_advanced).collect();
    assert_eq!(
        (advanced, timeline.confirmed_tick()),
        (vec![true, true, true, true, false, false], Tick(1))
    );
    assert!(matches!(timeline.checksum(Tick(2)), Err(TimelineError::Unconfirmed { .. })));
    timeline.add_input(PlayerId(0), Tick(1), held()).unwrap();
    assert!(timeline.advance().unwrap().correction.is_none());
    timeline.add_input(PlayerId(0), Tick(3), PlayerInput::default()).unwrap();
    assert_eq!(timeline.advance().unwrap().correction.unwrap().from, Tick(3));
}

#[test]
fn inputs_out_of_reach_or_in_conflict_are_refused() {
    let mut timeline =
        Timeline::new(bumpers::start(1).unwrap(), 1, TimelineOptions::default().with_history(10));
    let me = PlayerId(0);
    for tick in (0..50).map(Tick) {
        timeline.add_input(me, tick, input(me, tick)).unwrap();
        timeline.advance().unwrap();
    }
    let mut refusal = |player: u8, tick: u64| {
        timeline.add_input(PlayerId(player), Tick(tick), PlayerInput::default()).unwrap_err()
    };
    assert_eq!(refusal(0, 30), TimelineError::TooOld { tick: Tick(30), oldest: Tick(39) });
    assert_eq!(refusal(0, 45), TimelineError::ConflictingInput { player: me, tick: Tick(45) });
    assert_eq!(refusal(1, 50), TimelineError::UnknownPlayer(PlayerId(1)));
    assert!(matches!(refusal(0, u64::MAX), TimelineError::TooNew { .. }));
}

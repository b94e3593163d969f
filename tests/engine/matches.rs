//! What a real match asks of a timeline: seats, late joiners, input delay, time sync and recovery.

use std::collections::VecDeque;

use lockframe::codec::DecodeError;
use lockframe::rollback::{
    CueStatus, Recorder, RecorderOptions, Replay, SyncError, TimelineError, TimelineOptions,
    Verdict, sync_test,
};
use lockframe::snapshot::SnapshotError;
use proptest::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::*;

/// Folds all that it is given into a number, and cues each tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Tally {
    sum: u64,
    commands: Vec<u32>,
}

impl Game for Tally {
    const NAME: &str = "tally";
    const VERSION: u32 = 1;
    type Input = u8;
    type Command = u32;
    type Cue = Tick;

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        for player in turn.inputs {
            let value = if player.is_present() { player.input.into() } else { 999 };
            self.sum = FxRng::new(self.sum ^ value).next_u64();
            self.commands.extend(&player.commands);
        }
        turn.emit(turn.tick());
    }
}

fn start() -> GameState<Tally> {
    GameState::new(Setup::new().start().frame, Tally::default())
}

fn timeline(players: u8) -> Timeline<Tally> {
    Timeline::new(start(), players, TimelineOptions::default())
}

fn input(player: u8, tick: u64) -> PlayerInput<Tally> {
    PlayerInput::new((tick / (2 + u64::from(player))) as u8)
}

/// The state after some ticks of players who are present when told.
fn straight(players: u8, ticks: u64, is_present: impl Fn(u8, u64) -> bool) -> GameState<Tally> {
    let (mut state, mut stepper) = (start(), Stepper::new());
    for tick in 0..ticks {
        let of = |player| {
            if is_present(player, tick) { input(player, tick) } else { PlayerInput::absent() }
        };
        state.advance(&mut stepper, &(0..players).map(of).collect::<Vec<_>>());
    }
    state
}

/// Gives the inputs of two players up to some ticks, and advances until it has to wait or reaches `until`.
fn feed(timeline: &mut Timeline<Tally>, ends: [u64; 2], until: u64) -> Vec<(Tick, CueStatus)> {
    for (player, end) in (0..).zip(ends) {
        for tick in timeline.confirmed_tick().0..end {
            timeline.add_input(PlayerId(player), Tick(tick), input(player, tick)).unwrap();
        }
    }
    let mut cues = timeline.correct().unwrap().cues;
    for _ in timeline.tick().0..until {
        cues.extend(timeline.advance().unwrap().cues);
    }
    cues.into_iter().map(|event| (event.cue, event.status)).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn seats_and_inputs_in_any_order_give_one_match_that_replays(seed: u64) {
        const CHANGES: [(u8, u64, bool); 5] = [(2, 0, false), (2, 20, true), (1, 33, false), (1, 60, true), (2, 61, false)];
        let is_present = |player: u8, tick: u64| {
            CHANGES.iter().rfind(|change| change.0 == player && change.1 <= tick).is_none_or(|change| change.2)
        };
        let (mut peer, mut rng) = (timeline(3), FxRng::new(seed));
        let mut recorder = Recorder::new(peer.state(), RecorderOptions::default()).unwrap();
        while peer.confirmed_tick() < Tick(90) {
            let (player, tick) = (rng.below(3) as u8, (peer.confirmed_tick().0 + rng.below(14)).saturating_sub(3));
            // The first player announces each change with its input, so none is confirmed without it.
            for &(whose, _, joins) in CHANGES.iter().filter(|change| player == 0 && change.1 == tick) {
                let change = if joins { Timeline::join } else { Timeline::leave };
                change(&mut peer, PlayerId(whose), Tick(tick)).unwrap();
            }
            if is_present(player, tick) || rng.below(9) == 0 {
                peer.add_input(PlayerId(player), Tick(tick), input(player, tick)).unwrap();
            }
            peer.advance().unwrap();
            peer.record(&mut recorder).unwrap();
        }
        prop_assert_eq!(peer.checksum(Tick(90)).ok(), straight(3, 90, is_present).checksum().ok());
        let bytes = recorder.finish();
        let replay = Replay::open(&bytes).unwrap();
        prop_assert_eq!(replay.verify::<Tally>(peer.state().frame.assets()), Ok(Verdict::Match));
        let present = replay.inputs::<Tally>(Tick(40)).unwrap().iter().map(PlayerInput::is_present).collect::<Vec<_>>();
        prop_assert_eq!(present, [true, false, true]);
    }

    #[test]
    fn a_changing_input_delay_fills_every_tick_and_keeps_every_command(seed: u64) {
        let (mut local, mut remote, mut rng) = (timeline(1), timeline(1), FxRng::new(seed));
        for frame in 0..200 {
            if frame < 180 && rng.below(8) == 0 {
                local.set_input_delay(rng.below(7) as u32);
            }
            let input = PlayerInput::new(frame as u8);
            let input = if frame < 190 { input.with_command(frame) } else { input };
            let sent = local.add_local_input(PlayerId(0), input).unwrap();
            let due = local.tick() + local.input_delay().into();
            prop_assert!(sent.last().is_none_or(|last| last.0 == due));
            sent.into_iter().for_each(|(tick, input)| remote.add_input(PlayerId(0), tick, input).unwrap());
            for peer in [&mut local, &mut remote] {
                let progress = peer.advance().unwrap();
                prop_assert!(progress.correction.is_none() && peer.confirmed_tick() == peer.tick());
            }
        }
        prop_assert_eq!(&remote.state().game.commands, &(0..190).collect::<Vec<_>>());
        prop_assert_eq!(local.state().checksum(), remote.state().checksum());
    }
}

#[test]
fn a_player_whose_link_dies_holds_up_the_match_until_it_leaves() {
    let mut peer = timeline(2);
    feed(&mut peer, [60, 10], 50);
    let (dead, tick) = (PlayerId(1), Tick(10));
    assert_eq!((peer.tick(), peer.first_missing_input(dead)), (Tick(18), Some(tick)));
    let too_late = TimelineError::TooLate { player: dead, tick: Tick(9), confirmed: tick };
    assert_eq!(peer.leave(dead, Tick(9)), Err(too_late));
    peer.leave(dead, tick).unwrap();
    assert_eq!((peer.first_missing_input(dead), peer.ready_ticks()), (None, 42));
    feed(&mut peer, [60, 10], 50);
    assert_eq!(
        peer.checksum(Tick(50)).ok(),
        straight(2, 50, |player, tick| player == 0 || tick < 10).checksum().ok()
    );
    assert!(peer.is_present(dead, Tick(9)) && !peer.is_present(dead, tick));
    assert_eq!(peer.leave(dead, tick), Ok(()));
    assert_eq!(peer.join(PlayerId(2), Tick(60)), Err(TimelineError::UnknownPlayer(PlayerId(2))));
}

#[test]
fn a_late_joiner_gets_the_seats_and_the_real_inputs_and_no_prediction() {
    let mut host = timeline(2);
    feed(&mut host, [36, 30], 36);
    host.leave(PlayerId(0), Tick(40)).unwrap();
    let (bytes, assets) = (host.to_bytes().unwrap(), host.state().frame.assets().clone());
    let open =
        |bytes: &[u8]| Timeline::<Tally>::from_bytes(bytes, &assets, TimelineOptions::default());
    let mut joiner = open(&bytes).unwrap();
    assert_eq!((joiner.tick(), joiner.players()), (Tick(30), 2));
    assert_eq!(
        [0, 1].map(|player| joiner.first_missing_input(PlayerId(player))),
        [36, 30].map(|tick| Some(Tick(tick)))
    );
    // What was under way when it joined is no error.
    joiner.add_input(PlayerId(1), Tick(28), input(1, 28)).unwrap();
    joiner.add_checksum(PlayerId(1), Tick(28), Checksum::from_bits(1)).unwrap();
    feed(&mut joiner, [40, 70], 70);
    assert_eq!(
        joiner.checksum(Tick(70)).ok(),
        straight(2, 70, |player, tick| player == 1 || tick < 40).checksum().ok()
    );

    assert_eq!(open(&bytes[..bytes.len() - 1]).unwrap_err(), DecodeError::Damaged.into());
    let other_assets = Setup::new().ground().start().frame.assets().clone();
    let refused = Timeline::<Tally>::from_bytes(&bytes, other_assets, TimelineOptions::default());
    assert!(matches!(refused, Err(SnapshotError::AssetsDiffer(_))));
}

#[test]
fn a_desynced_peer_adopts_a_state_and_keeps_its_inputs_and_cues() {
    // The state is older than the confirmed tick, at it, among the predictions, and beyond the present.
    for tick in [22, 30, 33, 45] {
        let mut spoiled = start();
        spoiled.game.sum = 1;
        let mut peer = Timeline::new(spoiled, 2, TimelineOptions::default());
        let mut cues = feed(&mut peer, [50, 30], 36);
        let authority = straight(2, tick, |_, _| true);
        let progress = peer.adopt(authority.clone()).unwrap();
        assert_eq!((peer.tick(), progress.correction.is_some()), (Tick(tick.max(36)), tick < 36));
        cues.extend(progress.cues.iter().map(|event| (event.cue, event.status)));
        peer.add_checksum(PlayerId(1), Tick(20), Checksum::from_bits(1)).unwrap();
        peer.add_checksum(PlayerId(1), Tick(tick), authority.checksum().unwrap()).unwrap();
        assert_eq!(peer.correct().unwrap().desync, None);

        cues.extend(feed(&mut peer, [0, 50], 50));
        assert_eq!(peer.checksum(Tick(50)).ok(), straight(2, 50, |_, _| true).checksum().ok());
        let ticks = |status| cues.iter().filter(move |cue| cue.1 == status).map(|cue| cue.0.0);
        let played = (0..36).chain(tick.max(36)..50);
        assert!(ticks(CueStatus::New).eq(played.clone()), "after tick {tick}");
        let unverified = 30..tick.min(36);
        assert!(ticks(CueStatus::Cancelled).eq(unverified.clone()), "after tick {tick}");
        assert!(ticks(CueStatus::Confirmed).eq(played.filter(|tick| !unverified.contains(tick))));
    }
    let mut peer = timeline(1);
    let foreign = GameState::new(Setup::new().ground().start().frame, Tally::default());
    assert_eq!(peer.adopt(foreign).unwrap_err(), TimelineError::OtherAssets);
}

/// Cues each tick in which a player's input is not 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Horn;

impl Game for Horn {
    const NAME: &str = "horn";
    const VERSION: u32 = 1;
    type Input = u8;
    type Command = ();
    type Cue = Tick;

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        if turn.inputs.iter().any(|player| player.input != 0) {
            turn.emit(turn.tick());
        }
    }
}

#[test]
fn adopting_a_state_confirms_the_cues_of_the_real_inputs_alone() {
    let real = [1, 0, 0, 0, 1, 0].map(PlayerInput::new);
    let mut authority = GameState::new(start().frame, Horn);
    let mut peer = Timeline::new(authority.clone(), 1, TimelineOptions::default());
    peer.add_input(PlayerId(0), Tick(0), real[0].clone()).unwrap();
    let mut cues: Vec<_> = (0..6).flat_map(|_| peer.advance().unwrap().cues).collect();
    for (tick, input) in (0..).zip(real) {
        peer.add_input(PlayerId(0), Tick(tick), input.clone()).unwrap();
        authority.advance(&mut Stepper::new(), &[input]);
    }
    cues.extend(peer.adopt(authority).unwrap().cues);
    let confirmed = cues.iter().filter(|event| event.status == CueStatus::Confirmed);
    assert_eq!(confirmed.map(|event| event.cue).collect::<Vec<_>>(), [Tick(0), Tick(4)]);
}

#[test]
fn a_wild_pace_report_is_soon_forgotten() {
    let (mut peers, players) = ([timeline(2), timeline(2)], [PlayerId(0), PlayerId(1)]);
    let wild = Timeline::new(straight(2, 1000, |_, _| true), 2, TimelineOptions::default());
    peers[0].add_pace_report(players[1], wild.pace_report(players[0])).unwrap();
    for tick in 1..100 {
        for (me, other) in [(0, 1), (1, 0)] {
            let report = peers[other].pace_report(players[me]);
            peers[me].add_pace_report(players[other], report).unwrap();
        }
        peers.iter_mut().for_each(|peer| _ = feed(peer, [tick; 2], tick));
    }
    assert!(peers.iter().all(|peer| peer.ticks_ahead().abs() < fx!(0.5)));
}

/// Two peers on a link of 4 ticks, of whom one has started 4 ticks early and has a faster clock. Returns
/// each one's mean depth of rollback in the second half.
fn rollback_depths(heeds_advice: bool) -> [f64; 2] {
    let (mut peers, mut due) = ([timeline(2), timeline(2)], [0.0, 4.0]);
    let (mut links, mut depths) = ([VecDeque::new(), VecDeque::new()], [0.0; 2]);
    for _ in 0..4000 {
        let me = usize::from(due[1] < due[0]);
        let (peer, now, [own, other]) =
            (&mut peers[me], due[me], [me, 1 - me].map(|index| PlayerId(index as u8)));
        while let Some((_, inputs, report)) =
            links[me].pop_front_if(|packet: &mut (f64, Vec<_>, _)| packet.0 <= now)
        {
            inputs
                .into_iter()
                .for_each(|(tick, input)| peer.add_input(other, tick, input).unwrap());
            peer.add_pace_report(other, report).unwrap();
        }
        let inputs = peer.add_local_input(own, PlayerInput::new(peer.tick().0 as u8)).unwrap();
        links[1 - me].push_back((now + 4.0, inputs, peer.pace_report(other)));
        if let Some(rollback) = peer.advance().unwrap().correction.filter(|_| now > 1000.0) {
            depths[me] += rollback.predicted.tick().since(rollback.from) as f64 / 1000.0;
        }
        let slowdown: f64 = if heeds_advice { peer.slowdown().to_num() } else { 0.0 };
        due[me] += [0.998, 1.0][me] * (1.0 + slowdown);
    }
    depths
}

#[test]
fn peers_that_heed_the_advice_share_the_rollbacks() {
    let ([early, late], [first, second]) = (rollback_depths(false), rollback_depths(true));
    assert!(early > late + 5.0, "{early} and {late}");
    assert!((first - second).abs() < 1.5 && first > 3.0, "{first} and {second}");
}

#[test]
fn limits_on_lead_and_size_bound_what_a_peer_can_claim() {
    let options = TimelineOptions::default().with_max_lead(10).with_max_input_bytes(40);
    let (mut peer, player) = (Timeline::new(start(), 1, options), PlayerId(0));
    let too_new = Err(TimelineError::TooNew { tick: Tick(11), present: Tick(0) });
    assert_eq!(peer.add_input(player, Tick(11), input(0, 0)), too_new);
    assert_eq!(peer.join(player, Tick(11)), too_new);
    let absent = peer.add_input(player, Tick(0), PlayerInput::absent());
    assert_eq!(absent, Err(TimelineError::AbsentInput(player)));
    let flood = (0..30).fold(input(0, 0), PlayerInput::with_command);
    assert!(matches!(peer.add_local_input(player, flood), Err(TimelineError::TooLarge { .. })));
    assert_eq!(peer.add_local_input(player, input(0, 0)), Ok(vec![(Tick(0), input(0, 0))]));
}

/// Keeps the order of insertion, and is written as serde's maps are.
#[derive(Clone, Debug)]
struct InOrder(Vec<(u8, u8)>);

impl Serialize for InOrder {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

impl<'de> Deserialize<'de> for InOrder {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The saved order is that of the keys.
        std::collections::BTreeMap::deserialize(deserializer)
            .map(|map| Self(map.into_iter().collect()))
    }
}

/// Serves whoever has come first.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Queue(InOrder);

impl Game for Queue {
    const NAME: &str = "queue";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, _: &mut Turn<Self>) {
        self.0.0[0].1 += 1;
    }
}

#[test]
fn a_sync_test_finds_a_map_whose_order_saving_loses() {
    let run = |entries| {
        sync_test(GameState::new(start().frame, Queue(InOrder(entries))), 3, |_| Vec::new())
    };
    assert!(run(vec![(1, 0), (2, 0)]).is_ok());
    assert!(matches!(run(vec![(2, 0), (1, 0)]), Err(SyncError::Desync { tick: Tick(1), .. })));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn packets_that_are_lost_repeated_and_overtaken_carry_a_match(seed: u64, delay in 0..40u32, history in 0..20u32) {
        const LAST: Tick = Tick(300);
        let options = TimelineOptions::default().with_history(history);
        let (mut rng, mut peers) = (FxRng::new(seed), [3; 3].map(|seats| Timeline::new(start(), seats, options)));
        let mut checksums = [None; 3];
        let mut flying: Vec<(u64, PlayerId, PlayerId, Vec<u8>)> = Vec::new();
        peers[0].set_input_delay(delay);
        for now in 0.. {
            prop_assert!(now < 20 * LAST.0, "the match is stuck");
            if checksums.iter().all(Option::is_some) {
                break;
            }
            for (own, peer) in (0..).map(PlayerId).zip(&mut peers) {
                for (.., sender, _, packet) in flying.iter().filter(|sent| sent.0 == now && sent.2 == own) {
                    peer.read_packet(*sender, own, packet)?;
                }
                let given = input(own.0, now);
                peer.add_local_input(own, if now == 50 { given.with_command(own.0.into()) } else { given })?;
                prop_assert_eq!(peer.advance()?.desync, None);
                checksums[own.index()] = checksums[own.index()].or(peer.checksum(LAST).ok());
                for other in (0..3).map(PlayerId).filter(|&other| other != own) {
                    let packet = peer.write_packet(own, other)?;
                    for _ in 0..rng.below(3) {
                        flying.push((now + 1 + rng.below(12), own, other, packet.clone()));
                    }
                }
            }
            flying.retain(|sent| sent.0 > now);
        }
        prop_assert_eq!(checksums, [checksums[0]; 3]);
        for peer in &peers {
            let mut commands = peer.confirmed_state().game.commands.clone();
            commands.sort_unstable();
            prop_assert_eq!(commands, [0, 1, 2]);
        }
    }
}

#[test]
fn packets_report_each_desync_once_and_damaged_ones_are_refused() {
    let (me, other) = (PlayerId(0), PlayerId(1));
    let strayed = GameState::new(start().frame, Tally { sum: 1, ..Tally::default() });
    let (mut own, mut peer) = (timeline(2), Timeline::new(strayed, 2, TimelineOptions::default()));
    let mut desyncs = Vec::new();
    for tick in 0..25 {
        own.add_local_input(me, input(0, tick)).unwrap();
        peer.add_local_input(other, input(1, tick)).unwrap();
        let packet = peer.write_packet(other, me).unwrap();
        for cut in 0..packet.len() {
            let refusal = own.read_packet(other, me, &packet[..cut]);
            assert_eq!(refusal, Err(TimelineError::DamagedPacket));
        }
        let swapped = TimelineError::MisaddressedPacket { sender: other, receiver: me };
        assert_eq!(own.read_packet(me, other, &packet), Err(swapped));
        own.read_packet(other, me, &packet).unwrap();
        peer.read_packet(me, other, &own.write_packet(me, other).unwrap()).unwrap();
        desyncs.extend(own.advance().unwrap().desync.map(|desync| desync.tick.0));
        peer.advance().unwrap();
    }
    assert_eq!(desyncs, [0, 10, 20]);
    assert_eq!(own.write_packet(me, PlayerId(2)), Err(TimelineError::UnknownPlayer(PlayerId(2))));
}

#[test]
fn packets_fit_a_datagram_and_do_not_slow_a_match_on_a_long_link() {
    const DELAY: usize = 30;
    let options = TimelineOptions::default().with_max_prediction(2 * DELAY as u32);
    let (mut peers, mut sent) =
        ([2; 2].map(|seats| Timeline::new(start(), seats, options)), Vec::new());
    for now in 0..400 {
        let arrived: Option<&[Vec<u8>; 2]> = usize::checked_sub(now, DELAY).map(|then| &sent[then]);
        let packets = [0, 1].map(|seat| {
            let (peer, own, other) =
                (&mut peers[usize::from(seat)], PlayerId(seat), PlayerId(1 - seat));
            if let Some(arrived) = arrived {
                peer.read_packet(other, own, &arrived[other.index()]).unwrap();
            }
            let mut given = input(seat, now as u64);
            given.commands = vec![u32::MAX; if now == 350 { 200 } else { 0 }];
            peer.add_local_input(own, given).unwrap();
            assert!(peer.advance().unwrap().has_advanced || now >= 350, "it waits at {now}");
            peer.write_packet(own, other).unwrap()
        });
        assert!(packets.iter().all(|packet| packet.len() < 1200));
        sent.push(packets);
    }
}

#[test]
fn inputs_are_passed_on_to_a_spectator_who_has_not_fallen_behind_the_history() {
    let (mut player, mut spectator, mut sleeper) = (timeline(2), timeline(2), timeline(2));
    for end in (50..=200).step_by(50) {
        feed(&mut player, [end; 2], end);
        for seat in [0, 1].map(PlayerId) {
            let from = spectator.first_missing_input(seat).unwrap();
            spectator.read_inputs(&player.write_inputs(seat, from).unwrap()).unwrap();
        }
        for _ in 0..spectator.ready_ticks() {
            spectator.advance().unwrap();
        }
    }
    assert_eq!(spectator.checksum(Tick(200)), player.checksum(Tick(200)));
    let refusal = sleeper.read_inputs(&player.write_inputs(PlayerId(0), Tick(0)).unwrap());
    assert_eq!(refusal, Err(TimelineError::TooOld { tick: Tick(0), oldest: player.oldest_tick() }));
}

#[test]
fn packets_reach_a_player_who_joins_again_after_a_long_time() {
    let (me, friend, mut host) = (PlayerId(0), PlayerId(1), timeline(2));
    host.read_packet(friend, me, &timeline(2).write_packet(friend, me).unwrap()).unwrap();
    host.leave(friend, Tick(0)).unwrap();
    feed(&mut host, [300, 0], 300);
    assert!(host.oldest_tick() > Tick(170), "an empty seat holds no history back");
    host.join(friend, Tick(300)).unwrap();
    let (bytes, assets) = (host.to_bytes().unwrap(), start().frame.assets().clone());
    let mut guest =
        Timeline::<Tally>::from_bytes(&bytes, assets, TimelineOptions::default()).unwrap();
    host.add_local_input(me, input(0, 300)).unwrap();
    guest.read_packet(me, friend, &host.write_packet(me, friend).unwrap()).unwrap();
    assert_eq!(guest.first_missing_input(me), Some(Tick(301)));
}

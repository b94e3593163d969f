//! What GGRS alone would get wrong in silence, or panic at.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use lockframe::rollback::ggrs_0_13::ggrs::{
    DesyncDetection, P2PSession, PlayerType, SessionBuilder, SessionState,
};
use lockframe::rollback::ggrs_0_13::{Driver, DriverError, GameConfig, Padded};
use lockframe::rollback::{Desync, TimelineOptions};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use crate::network::{Packets, Socket};
use crate::support::*;

trait Pad:
    Copy + Default + PartialEq + Serialize + DeserializeOwned + Debug + Send + Sync + 'static
{
}
impl<T: Copy + Default + PartialEq + Serialize + DeserializeOwned + Debug + Send + Sync + 'static>
    Pad for T
{
}

/// Folds every input into a number.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(bound = "")]
struct Tally<I> {
    sum: u64,
    absences: u32,
    /// Joins the sum at tick 150.
    #[serde(skip)]
    fault: u64,
    #[serde(serialize_with = "count", skip_deserializing)]
    encodings: Arc<AtomicU64>,
    input: PhantomData<I>,
}

fn count<S: Serializer>(counter: &Arc<AtomicU64>, serializer: S) -> Result<S::Ok, S::Error> {
    counter.fetch_add(1, Ordering::Relaxed);
    serializer.serialize_unit()
}

impl<I: Pad> Game for Tally<I> {
    const NAME: &str = "tally";
    const VERSION: u32 = 1;
    type Input = I;
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        self.sum ^= if turn.tick() == Tick(150) { self.fault } else { 0 };
        self.absences += turn.inputs.iter().filter(|player| !player.is_present()).count() as u32;
        for byte in format!("{:?}", turn.inputs).bytes() {
            self.sum = self.sum.wrapping_mul(31).wrapping_add(byte.into());
        }
    }
}

type Builder<I> = SessionBuilder<GameConfig<Tally<I>, u8>>;

fn driver<I: Pad>(fault: u64) -> Driver<Tally<I>> {
    let start = GameState::new(Setup::new().start().frame, Tally { fault, ..Tally::default() });
    Driver::new(start, TimelineOptions::default().with_history(1000))
}

struct Peer<I: Pad> {
    driver: Driver<Tally<I>>,
    session: P2PSession<GameConfig<Tally<I>, u8>>,
    /// As `desync` and as `desync_in` tell them.
    desyncs: Vec<[Desync; 2]>,
}

impl<I: Pad> Peer<I> {
    /// `homes` has the address of each player.
    fn new(
        socket: Socket,
        homes: &[u8],
        fault: u64,
        tune: impl Fn(Builder<I>) -> Builder<I>,
    ) -> Self {
        let driver = driver(fault);
        let mut builder = driver.session_builder().with_num_players(homes.len()).unwrap();
        for (player, &home) in homes.iter().enumerate() {
            let kind = if home == socket.0 { PlayerType::Local } else { PlayerType::Remote(home) };
            builder = builder.add_player(kind, player).unwrap();
        }
        Self {
            driver,
            session: tune(builder).start_p2p_session(socket).unwrap(),
            desyncs: Vec::new(),
        }
    }

    fn play(&mut self, input: impl Fn(usize, u64) -> I) -> Result<(), DriverError> {
        self.session.poll_remote_clients();
        for event in self.session.events().collect::<Vec<_>>() {
            let desyncs =
                self.driver.desync(&event).zip(self.driver.desync_in(&self.session, &event));
            self.desyncs.extend(desyncs.map(<[_; 2]>::from));
        }
        if self.session.current_state() == SessionState::Running {
            for player in self.session.local_player_handles() {
                self.session
                    .add_local_input(player, input(player, self.driver.state().tick().0))?;
            }
            self.driver.advance(&mut self.session)?;
        }
        Ok(())
    }
}

fn wiggle(player: usize, tick: u64) -> u8 {
    (tick / (3 + player as u64) % 5) as u8
}

/// Plays with a spectator of the first peer if asked, and checks that all agree on tick 100.
fn play_match<I: Pad>(
    homes: &[u8],
    is_watched: bool,
    input: impl Fn(usize, u64) -> I + Copy,
) -> Result<(), DriverError> {
    let network = Packets::default();
    let mut peers = [0, 1].map(|me| {
        Peer::new(Socket(me, network.clone(), 2), homes, 0, |builder| match me == 0 && is_watched {
            true => builder.add_player(PlayerType::Spectator(9), homes.len()).unwrap(),
            false => builder,
        })
    });
    let mut watcher = driver::<I>(0);
    let builder = watcher.session_builder().with_num_players(homes.len()).unwrap();
    let mut session = builder.start_spectator_session(0, Socket(9, network, 2));
    for _ in 0..160 {
        peers.iter_mut().try_for_each(|peer| peer.play(input))?;
        watcher.advance(&mut session)?;
    }
    let expected = peers[0].driver.checksum(Tick(100)).unwrap();
    assert_eq!(peers[1].driver.checksum(Tick(100)), Ok(expected));
    assert!(!is_watched || watcher.checksum(Tick(100)) == Ok(expected));
    Ok(())
}

#[test]
fn inputs_of_unequal_size_in_one_packet_are_an_error_unless_padded() {
    let aim = |player: usize, tick: u64| (player == 1 && tick >= 20).then_some(256u16);
    for (homes, is_watched) in [(&[0, 1][..], true), (&[0, 0, 1], false), (&[0, 1, 1], false)] {
        let refusal = play_match(homes, is_watched, aim).unwrap_err();
        assert!(matches!(refusal, DriverError::UnequalInputs(Tick(20))), "{refusal}");
        play_match(homes, is_watched, |player, tick| Padded::<_, 8>(aim(player, tick))).unwrap();
        let too_tight =
            play_match(homes, is_watched, |player, tick| Padded::<_, 2>(aim(player, tick)));
        assert!(matches!(too_tight, Err(DriverError::UnequalInputs(_))));
    }
    // Alone in its packet, an input may have any size.
    play_match(&[0, 1], false, aim).unwrap();
    play_match(&[0, 1], true, |player, tick| Some(wiggle(player, tick))).unwrap();
}

#[test]
fn an_input_that_leaves_out_a_field_is_an_error() {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Stick {
        x: i8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        aim: Option<i8>,
    }
    let refusal = play_match(&[0, 1], false, |_, _| Stick { x: 1, aim: None });
    assert!(matches!(refusal, Err(DriverError::UnreadableInput(Tick(0)))));
}

#[test]
fn a_desync_is_noticed_with_sparse_saving_too_and_names_the_other_player() {
    for run in 0..64 {
        let (network, is_sparse) = (Packets::default(), run >= 4);
        let mut peers = [0, 1].map(|me| {
            let lag = 1 + (run >> (2 * me)) % 4 * 2;
            Peer::new(Socket(me, network.clone(), lag), &[0, 1], me.into(), |builder| {
                builder.with_sparse_saving_mode(is_sparse).with_input_delay(run / 16 % 2 * 2)
            })
        });
        for round in 0..400 {
            let playing = if round == 90 && run >= 32 { 1 } else { 2 };
            peers[..playing].iter_mut().for_each(|peer| peer.play(wiggle).unwrap());
        }
        for (peer, other) in peers.iter().zip([1, 0]) {
            let [first, same] = *peer.desyncs.first().unwrap_or_else(|| panic!("run {run}"));
            assert!((151..=160).contains(&first.tick.0), "run {run}: {first}");
            assert_eq!((first.player, same), (Some(PlayerId(other)), first));
        }
    }
}

#[test]
fn among_three_peers_the_session_names_the_one_that_differs() {
    let network = Packets::default();
    let mut peers = [0, 1, 2]
        .map(|me| Peer::new(Socket(me, network.clone(), 2), &[0, 1, 2], u64::from(me == 2), |b| b));
    for _ in 0..220 {
        peers.iter_mut().for_each(|peer| peer.play(wiggle).unwrap());
    }
    assert_eq!(peers[0].desyncs[0].map(|desync| desync.player), [None, Some(PlayerId(2))]);
}

#[test]
fn a_player_who_is_sent_away_is_absent_or_the_match_goes_on_from_the_confirmed_state() {
    let mut failures = 0;
    for (lag, delay) in (1..4).flat_map(|lag| (0..4).map(move |delay| (lag, delay))) {
        let network = Packets::default();
        let mut peers = [0, 1].map(|me| {
            Peer::new(Socket(me, network.clone(), lag), &[0, 1], 0, |b| b.with_input_delay(delay))
        });
        for _ in 0..80 {
            peers.iter_mut().for_each(|peer| peer.play(wiggle).unwrap());
        }
        let [host, _] = &mut peers;
        let confirmed = host.driver.confirmed_tick();
        host.session.disconnect_player(1).unwrap();
        if let Err(error) = (0..40).try_for_each(|_| host.play(wiggle)) {
            assert!(matches!(
                [error, host.play(wiggle).unwrap_err()],
                [DriverError::SessionFailed(_), DriverError::SessionFailed(_)]
            ));
            let state = host.driver.confirmed_state().clone();
            let mut timeline = Timeline::new(state, 2, TimelineOptions::default());
            assert!(timeline.tick() >= confirmed);
            timeline.leave(PlayerId(1), timeline.tick()).unwrap();
            timeline.add_local_input(PlayerId(0), PlayerInput::default()).unwrap();
            timeline.advance().unwrap();
            assert_eq!(timeline.confirmed_state().game.absences, 1);
            failures += 1;
        } else {
            assert!(host.driver.confirmed_state().game.absences > 30);
        }
    }
    assert!((1..12).contains(&failures), "{failures}");
}

#[test]
fn a_frame_that_the_driver_has_missed_is_noticed_in_lockstep() {
    let socket = Socket(0, Packets::default(), 1);
    let mut alone = Peer::new(socket, &[0], 0, |builder| builder.with_max_prediction_window(0));
    alone.play(wiggle).unwrap();
    alone.session.add_local_input(0, 9).unwrap();
    alone.session.advance_frame().unwrap();
    assert!(matches!(alone.play(wiggle), Err(DriverError::OutOfStep(Tick(2)))));
}

#[test]
fn the_game_is_hashed_once_a_tick_and_never_without_detection() {
    for (detection, most) in [(DesyncDetection::On { interval: 1 }, 1), (DesyncDetection::Off, 0)] {
        let network = Packets::default();
        let mut peers = [0, 1].map(|me| {
            Peer::new(Socket(me, network.clone(), 5), &[0, 1], 0, |b| {
                b.with_desync_detection_mode(detection)
            })
        });
        for _ in 0..300 {
            peers.iter_mut().for_each(|peer| peer.play(|_, tick| tick as u8).unwrap());
        }
        let state = peers[0].driver.state();
        assert!(state.tick() > Tick(200) && peers[0].desyncs.is_empty());
        assert!(state.game.encodings.load(Ordering::Relaxed) <= most * state.tick().0);
    }
}

//! The GGRS adapter, over a network in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use lockframe::rollback::CueStatus::New;
use lockframe::rollback::ggrs_0_13::ggrs::{GgrsError, PlayerType, SessionState};
use lockframe::rollback::ggrs_0_13::{Driver, DriverError};
use lockframe::rollback::{Desync, Replay, TimelineOptions};
use lockframe::snapshot::AssetSource::Embedded;
use serde::{Deserialize, Serialize};

use crate::bumpers::{self, Bumpers, wander};
use crate::network::Socket;
use crate::support::*;

const LAST: Tick = Tick(120);

/// Two players, and a spectator of the first. Also returns each player's first desync.
fn play(
    starts: [GameState<Bumpers>; 3],
    prediction: usize,
) -> ([Driver<Bumpers>; 3], [Option<Desync>; 2]) {
    // In lockstep GGRS repeats a delayed input only after real time has passed.
    let delay = prediction.max(1);
    let (network, mut desyncs) = (Arc::default(), [None; 2]);
    let mut drivers =
        starts.map(|start| Driver::new(start, TimelineOptions::default().with_history(1000)));
    let mut sessions = [0u8, 1].map(|me| {
        let builder = drivers[0].session_builder().with_max_prediction_window(prediction);
        let builder = builder.add_player(PlayerType::Local, me.into()).unwrap();
        let builder = builder.add_player(PlayerType::Remote(1 - me), (1 - me).into()).unwrap();
        let builder = if me == 0 {
            builder.add_player(PlayerType::Spectator(2), 2).unwrap()
        } else {
            builder
        };
        builder.start_p2p_session(Socket(me, Arc::clone(&network), delay)).unwrap()
    });
    let mut spectator =
        drivers[2].session_builder().start_spectator_session(0, Socket(2, network, delay));
    for _ in 0..5000 {
        for (me, session) in sessions.iter_mut().enumerate() {
            session.poll_remote_clients();
            desyncs[me] =
                desyncs[me].or(session.events().find_map(|event| drivers[me].desync(&event)));
            if session.current_state() == SessionState::Running {
                session
                    .add_local_input(me, wander(PlayerId(me as u8), drivers[me].state().tick()))
                    .unwrap();
                drivers[me].advance(session).unwrap();
            }
        }
        drivers[2].advance(&mut spectator).unwrap();
        if drivers.iter().all(|driver| driver.confirmed_tick() >= LAST) {
            break;
        }
    }
    (drivers, desyncs)
}

#[test]
fn peers_and_a_spectator_end_as_a_straight_run_does() {
    let mut straight = bumpers::start(2).unwrap();
    while straight.tick() < LAST {
        let inputs =
            [0, 1].map(|player| PlayerInput::new(wander(PlayerId(player), straight.tick())));
        straight.advance(&mut Stepper::new(), &inputs);
    }
    for prediction in [8, 0] {
        let (drivers, desyncs) = play([(); 3].map(|()| bumpers::start(2).unwrap()), prediction);
        assert_eq!(desyncs, [None; 2]);
        assert_eq!(
            drivers.map(|driver| driver.checksum(LAST).unwrap()),
            [straight.checksum().unwrap(); 3]
        );
    }
}

#[test]
fn a_planted_desync_is_caught_and_named() {
    let mut starts = [(); 3].map(|()| bumpers::start(2).unwrap());
    let GameState { frame, game } = &mut starts[1];
    frame.body_mut(game.balls[1]).unwrap().set_linear_damping(Fx::DELTA).unwrap();
    let (drivers, desyncs) = play(starts, 8);
    let reports = [0, 1].map(|me| drivers[me].desync_report(desyncs[me].unwrap()).unwrap());
    let diff = Replay::open(&reports[0])
        .unwrap()
        .diff_recorded(&Replay::open(&reports[1]).unwrap(), Embedded)
        .unwrap();
    assert!(diff.unwrap().to_string().contains("tick 0: body 13: damping"));
}

/// Reads a counter that does not roll back, if it is told to.
#[derive(Clone, Serialize, Deserialize)]
struct Leaky(bool, u32);

impl Game for Leaky {
    const NAME: &str = "leaky";
    const VERSION: u32 = 1;
    type Input = u8;
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        self.1 += if self.0 { CALLS.fetch_add(1, Ordering::Relaxed) } else { 1 };
        turn.emit(());
    }
}

#[test]
fn sparse_saving_plays_no_cue_twice() {
    let (network, frame) = (Arc::default(), bumpers::start(1).unwrap().frame);
    let mut peers = [0u8, 1].map(|me| {
        let driver =
            Driver::new(GameState::new(frame.clone(), Leaky(false, 0)), TimelineOptions::default());
        let builder = driver.session_builder().with_sparse_saving_mode(true);
        let builder = builder.add_player(PlayerType::Local, me.into()).unwrap();
        let builder = builder.add_player(PlayerType::Remote(1 - me), (1 - me).into()).unwrap();
        (driver, builder.start_p2p_session(Socket(me, Arc::clone(&network), 3)).unwrap(), 0)
    });
    for _ in 0..300 {
        for (me, (driver, session, played)) in peers.iter_mut().enumerate() {
            session.add_local_input(me, 0).unwrap();
            *played += driver
                .advance(session)
                .unwrap()
                .cues
                .iter()
                .filter(|cue| cue.status == New)
                .count();
        }
    }
    assert!(
        peers
            .iter()
            .all(|(driver, _, played)| *played > 100 && *played as u64 == driver.state().tick().0)
    );
}

#[test]
fn the_sync_test_mode_passes_a_sound_game_and_catches_a_leak() {
    let run = |leaks: bool| {
        let mut driver = Driver::new(
            GameState::new(bumpers::start(1).unwrap().frame, Leaky(leaks, 0)),
            TimelineOptions::default().with_history(0),
        );
        let builder =
            driver.session_builder::<u8>().with_num_players(1).unwrap().with_check_distance(4);
        let (mut session, mut new_cues) = (builder.start_synctest_session().unwrap(), 0);
        for _ in 0..30 {
            session.add_local_input(0, 0).unwrap();
            new_cues +=
                driver.advance(&mut session)?.cues.iter().filter(|cue| cue.status == New).count();
        }
        Ok::<_, DriverError>((driver.state().game.1, new_cues))
    };
    assert_eq!(run(false).unwrap(), (30, 30));
    assert!(matches!(run(true), Err(DriverError::Ggrs(GgrsError::MismatchedChecksum { .. }))));
}

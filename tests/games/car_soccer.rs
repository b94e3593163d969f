#[path = "../../examples/car_soccer/game.rs"]
mod game;

use game::{Cue, Pad, Phase, Soccer};
use lockframe::prelude::*;

use crate::play;

const AHEAD: Pad = Pad { throttle: 1, steer: 0, hop: false };

/// The first player charges, and the second backs out of the way.
fn pads(tick: Tick) -> [Pad; 2] {
    [AHEAD, if tick.0 < 150 { Pad { throttle: -1, steer: 1, hop: false } } else { Pad::default() }]
}

fn chassis(state: &GameState<Soccer>) -> FxPose {
    state.frame.body(state.game.cars[0].chassis).unwrap().pose()
}

#[test]
fn a_goal_counts_once_and_is_followed_by_a_kick_off() {
    let (states, cues) = play(game::start().unwrap(), 420, |state| pads(state.tick()));
    assert_eq!(cues[..2], [Cue::Whistle, Cue::Kick(PlayerId(0))]);
    assert_eq!(
        cues.iter().filter(|cue| matches!(cue, Cue::Goal(_))).collect::<Vec<_>>(),
        [&Cue::Goal(PlayerId(0))]
    );
    let is_restart = |state: &&GameState<Soccer>| {
        state.game.score == [1, 0] && matches!(state.game.phase, Phase::KickOff { .. })
    };
    let restart = states.iter().find(is_restart).unwrap();
    assert_eq!(restart.frame.body(restart.game.ball).unwrap().position(), FxVec3::Y);
    assert_eq!(chassis(restart), chassis(&states[0]));
}

#[test]
fn a_car_turns_left_at_full_throttle_and_stays_on_its_wheels() {
    let (states, _) =
        play(game::start().unwrap(), 300, |_| [Pad { steer: 1, ..AHEAD }, Pad::default()]);
    assert!((chassis(&states[110]).rotation * FxVec3::X).z < -0.3);
    assert!(states.iter().all(|state| (chassis(state).rotation * FxVec3::Y).y > 0.9));
}

#[test]
fn a_hop_rights_a_car() {
    let mut start = game::start().unwrap();
    let (id, roll) = (
        start.game.cars[0].chassis,
        FxPose::new(fx3!(0, 1.2, 0), FxQuat::from_axis_angle(FxVec3::X, fx!(3.1))),
    );
    let joints = start.frame.body(id).unwrap().joints().to_vec();
    let wheels: Vec<_> =
        joints.iter().map(|&joint| start.frame.joint(joint).unwrap().bodies()[1]).collect();
    for id in wheels.into_iter().chain([id]) {
        let mut body = start.frame.body_mut(id).unwrap();
        body.set_pose(roll * body.pose()).unwrap();
    }
    let is_over = |state: &GameState<Soccer>| (chassis(state).rotation * FxVec3::Y).y < 0.5;
    let (states, _) =
        play(start, 300, |state| [Pad { hop: is_over(state), ..Pad::default() }, Pad::default()]);
    assert!(is_over(&states[60]) && !is_over(&states[300]));
}

#[cfg(feature = "ggrs_0_13")]
#[test]
fn over_ggrs_both_peers_hear_the_goal_once_through_their_rollbacks() {
    use lockframe::rollback::ggrs_0_13::Driver;
    use lockframe::rollback::ggrs_0_13::ggrs::{PlayerType, SessionState};
    use lockframe::rollback::{CueStatus, TimelineOptions};

    let network = std::sync::Arc::default();
    let mut peers = [0u8, 1].map(|me| {
        let driver = Driver::new(game::start().unwrap(), TimelineOptions::default());
        let builder = driver.session_builder().add_player(PlayerType::Local, me.into()).unwrap();
        let builder = builder.add_player(PlayerType::Remote(1 - me), (1 - me).into()).unwrap();
        let socket = crate::network::Socket(me, std::sync::Arc::clone(&network), 10);
        (driver, builder.start_p2p_session(socket).unwrap(), Vec::new(), 0)
    });
    for _ in 0..2000 {
        for (me, (driver, session, goals, rollbacks)) in peers.iter_mut().enumerate() {
            session.poll_remote_clients();
            assert_eq!(session.events().find_map(|event| driver.desync(&event)), None);
            if session.current_state() == SessionState::Running && driver.state().tick() < Tick(420)
            {
                // The game reads only the sign of the throttle, so this only makes predictions wrong.
                let (tick, pad) = (driver.state().tick(), pads(driver.state().tick())[me]);
                session
                    .add_local_input(
                        me,
                        Pad { throttle: pad.throttle * (1 + (tick.0 % 2) as i8), ..pad },
                    )
                    .unwrap();
                let progress = driver.advance(session).unwrap();
                *rollbacks += u32::from(progress.correction.is_some());
                goals.extend(
                    progress
                        .cues
                        .iter()
                        .filter(|event| matches!(event.cue, Cue::Goal(_)))
                        .map(|event| event.status),
                );
            }
        }
    }
    for (driver, _, goals, rollbacks) in &peers {
        assert_eq!(
            (&goals[..], driver.state().game.score),
            (&[CueStatus::New, CueStatus::Confirmed][..], [1, 0])
        );
        assert!(*rollbacks > 20, "{rollbacks} rollbacks");
    }
    assert_eq!(peers[0].0.checksum(Tick(400)).unwrap(), peers[1].0.checksum(Tick(400)).unwrap());
}

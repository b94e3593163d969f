//! Car soccer for two, over GGRS.
//!
//! ```sh
//! cargo run --release --features viewer,ggrs_0_13 --example car_soccer                           # on one keyboard
//! cargo run --release --features viewer,ggrs_0_13 --example car_soccer -- 0 7000 127.0.0.1:7001  # player, port, peer
//! cargo run --release --features viewer,ggrs_0_13 --example car_soccer -- 1 7001 127.0.0.1:7000
//! ```

mod game;
#[path = "../common/replay_file.rs"]
mod replay_file;
#[path = "../common/window.rs"]
mod window;

use std::error::Error;
use std::net::SocketAddr;
use std::path::PathBuf;

use clap::{Parser, value_parser};
use game::{Cue, Pad, Phase, Soccer};
use lockframe::kit::{Interpolation, Smoother};
use lockframe::prelude::*;
use lockframe::rollback::ggrs_0_13::Driver;
use lockframe::rollback::ggrs_0_13::ggrs::{
    GgrsEvent, PlayerType, SessionState, UdpNonBlockingSocket,
};
use lockframe::rollback::{CueEvent, CueStatus, Progress, TimelineOptions};
use macroquad::prelude::{
    BLUE, DARKGREEN, GRAY, KeyCode, ORANGE, WHITE, is_key_down, next_frame, vec3,
};
use replay_file::ReplayFile;

type Outcome<T> = Result<T, Box<dyn Error>>;

const HELP: &str = "Blue: W A S D and Space. Orange: the arrows and Enter.";

fn pad(player: usize) -> Pad {
    use KeyCode::*;
    let [back, ahead, right, left, hop] =
        [[S, W, D, A, Space], [Down, Up, Right, Left, Enter]][player];
    Pad {
        throttle: window::axis(back, ahead),
        steer: window::axis(right, left),
        hop: is_key_down(hop),
    }
}

/// Draws and plays. `tick` gives a session the local inputs and advances it, unless it has to wait.
async fn play(
    mut driver: Driver<Soccer>,
    mut replay: ReplayFile<Soccer>,
    mut tick: impl FnMut(&mut Driver<Soccer>) -> Outcome<Option<Progress<Cue>>>,
) -> Outcome<()> {
    let (mut pace, mut smoother) = (window::Pace::default(), Smoother::new(10, fx!(3)));
    let mut banner: Option<CueEvent<Cue>> = None;
    while !window::is_closing() {
        for _ in 0..pace.ticks_due() {
            let Some(progress) = tick(&mut driver)? else { continue };
            replay.record(&driver)?;
            progress.correction.inspect(|fix| smoother.correct(&fix.predicted, &fix.corrected));
            for event in progress.cues {
                match event.status {
                    // A kick in the net does not interrupt the call of a goal.
                    CueStatus::New
                        if matches!(
                            (event.cue, driver.state().game.phase),
                            (Cue::Kick(_), Phase::Goal { .. })
                        ) => {}
                    CueStatus::New => banner = Some(event),
                    CueStatus::Cancelled => drop(banner.take_if(|shown| shown.id == event.id)),
                    CueStatus::Confirmed => {}
                }
            }
        }
        let GameState { frame, game } = driver.state();
        let poses = Interpolation::new(&driver.previous_state().frame, frame, pace.fraction());
        window::draw_bodies(
            frame,
            poses.smoothed(&smoother),
            [vec3(0.0, 36.0, 34.0), vec3(0.0, 0.0, 1.0)],
            |body| {
                Some(match body.tag() {
                    UserTag(1) => BLUE,
                    UserTag(2) => ORANGE,
                    _ if body.is_sensor() => return None,
                    _ if body.id() == game.ball => WHITE,
                    _ if body.collider() == ColliderId::from_name("grass").into() => DARKGREEN,
                    _ => GRAY,
                })
            },
        );
        let call = match banner
            .as_ref()
            .filter(|shown| frame.tick() < shown.tick + 60)
            .map(|shown| shown.cue)
        {
            Some(Cue::Whistle) => "Go!".into(),
            Some(Cue::Kick(player)) => format!("{} kicks", window::name(player)),
            Some(Cue::Goal(player)) => format!("{} scores!", window::name(player)),
            None if frame.tick() == Tick(0) => "Waiting for the other player".into(),
            None => String::new(),
        };
        window::draw_captions(&format!("{} : {}  {call}", game.score[0], game.score[1]), HELP);
        smoother.advance();
        next_frame().await;
    }
    replay.finish()
}

/// Car soccer for two. Without arguments, both play on one keyboard.
#[derive(Parser)]
#[command(name = "car_soccer", after_help = HELP)]
struct Options {
    /// Who plays here: 0 or 1.
    #[arg(requires = "peer", value_parser = value_parser!(u8).range(..2))]
    player: Option<u8>,
    /// The UDP port to listen on.
    port: Option<u16>,
    /// The other player's IP address and port, such as 127.0.0.1:7001.
    peer: Option<SocketAddr>,
    /// Where the match is recorded. The default is car_soccer.replay, with the player's number if given.
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
}

fn main() {
    window::open("Car soccer", connect(Options::parse()));
}

async fn connect(options: Options) -> Outcome<()> {
    let driver = Driver::new(game::start()?, TimelineOptions::default());
    let suffix = options.player.map(|player| format!("-{player}")).unwrap_or_default();
    let path = options.replay.unwrap_or_else(|| format!("car_soccer{suffix}.replay").into());
    let replay = ReplayFile::create(&path, driver.state())?;
    let builder = driver.session_builder();
    let (Some(me), Some(port), Some(peer)) =
        (options.player.map(usize::from), options.port, options.peer)
    else {
        // GGRS's sync test rolls back on every tick, so a desync shows without a network.
        let mut session = builder.start_synctest_session()?;
        return play(driver, replay, |driver| {
            (0..2).try_for_each(|player| session.add_local_input(player, pad(player)))?;
            Ok(Some(driver.advance(&mut session)?))
        })
        .await;
    };
    let builder =
        builder.add_player(PlayerType::Local, me)?.add_player(PlayerType::Remote(peer), 1 - me)?;
    let mut session =
        builder.with_input_delay(2).start_p2p_session(UdpNonBlockingSocket::bind_to_port(port)?)?;
    let mut ticks_to_skip = 0;
    play(driver, replay, |driver| {
        session.poll_remote_clients();
        for event in session.events() {
            match event {
                GgrsEvent::WaitRecommendation { skip_frames } => ticks_to_skip = skip_frames,
                GgrsEvent::Disconnected { .. } => return Err("the other player has left".into()),
                _ => {}
            }
            if let Some(desync) = driver.desync(&event) {
                let path = format!("desync-{me}.replay");
                std::fs::write(&path, driver.desync_report(desync)?)?;
                return Err(
                    format!("{desync}. Give {path} and the peer's to `lockframe diff`").into()
                );
            }
        }
        if session.current_state() != SessionState::Running || ticks_to_skip > 0 {
            ticks_to_skip = ticks_to_skip.saturating_sub(1);
            return Ok(None);
        }
        session.add_local_input(me, pad(me))?;
        Ok(Some(driver.advance(&mut session)?))
    })
    .await
}

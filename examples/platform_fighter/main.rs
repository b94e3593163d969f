//! A platform fighter for two on one keyboard: `cargo run --release --features viewer --example platform_fighter`.
//!
//! The second player's inputs reach the timeline four ticks late, as over a network, so it rolls back.

mod game;
#[path = "../common/replay_file.rs"]
mod replay_file;
#[path = "../common/window.rs"]
mod window;

use std::collections::VecDeque;
use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use game::{Cue, Pad};
use lockframe::kit::Interpolation;
use lockframe::prelude::*;
use lockframe::rollback::{CueStatus, TimelineOptions};
use macroquad::prelude::{
    BLUE, BROWN, GRAY, KeyCode, ORANGE, YELLOW, is_key_down, next_frame, vec3,
};
use replay_file::ReplayFile;

const LAG: usize = 4;
const HELP: &str = "Blue: A D, W jumps, S drops, Space shoots. Orange: the arrows and Enter.";

fn pad(player: usize) -> Pad {
    use KeyCode::*;
    let [left, right, jump, drop, shoot] =
        [[A, D, W, S, Space], [Left, Right, Up, Down, Enter]][player];
    let [jump, drop, shoot] = [jump, drop, shoot].map(is_key_down);
    Pad { walk: window::axis(left, right), jump, drop, shoot }
}

/// A platform fighter for two.
#[derive(Parser)]
#[command(name = "platform_fighter", after_help = HELP)]
struct Options {
    /// Where the match is recorded.
    #[arg(long, value_name = "FILE", default_value = "platform_fighter.replay")]
    replay: PathBuf,
}

fn main() {
    window::open("Platform fighter", play(Options::parse()));
}

async fn play(options: Options) -> Result<(), Box<dyn Error>> {
    let mut timeline = Timeline::new(game::start()?, 2, TimelineOptions::default());
    let mut replay = ReplayFile::create(&options.replay, timeline.state())?;
    let (mut pace, mut in_flight, mut call) =
        (window::Pace::default(), VecDeque::new(), String::new());
    while !window::is_closing() {
        for _ in 0..pace.ticks_due() {
            timeline.add_input(PlayerId(0), timeline.tick(), PlayerInput::new(pad(0)))?;
            in_flight.push_back((timeline.tick(), pad(1)));
            for (tick, pad) in in_flight.drain(..in_flight.len().saturating_sub(LAG)) {
                timeline.add_input(PlayerId(1), tick, PlayerInput::new(pad))?;
            }
            for event in timeline.advance()?.cues {
                call = match (event.cue, event.status) {
                    (Cue::Hit(player), CueStatus::New) => {
                        format!("{} is hit", window::name(player))
                    }
                    (Cue::Fell(player), CueStatus::Confirmed) => {
                        format!("{} fell", window::name(player))
                    }
                    _ => call,
                };
            }
            replay.record(&timeline)?;
        }
        let GameState { frame, game } = timeline.state();
        let poses = Interpolation::new(&timeline.previous_state().frame, frame, pace.fraction());
        window::draw_bodies(frame, poses, [vec3(0.0, 5.0, 24.0), vec3(0.0, 2.0, 0.0)], |body| {
            Some(match body.tag() {
                game::FIGHTER if game.fighters[0].character.body == Some(body.id()) => BLUE,
                game::FIGHTER => ORANGE,
                game::SHOT => YELLOW,
                game::CRATE => BROWN,
                _ => GRAY,
            })
        });
        let [blue, orange] = &game.fighters;
        window::draw_captions(&format!("{} : {}  {call}", orange.falls, blue.falls), HELP);
        next_frame().await;
    }
    replay.finish()
}

//! Cues across corrections.

use lockframe::rollback::CueStatus::{self, Cancelled, Confirmed, New};
use lockframe::rollback::TimelineOptions;
use serde::{Deserialize, Serialize};

use crate::support::*;

/// Rings when the fuse, which each input lengthens, has burnt down.
#[derive(Clone, Serialize, Deserialize)]
struct Bell(i64);

impl Game for Bell {
    const NAME: &str = "bell";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = i64;
    type Cue = &'static str;

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        self.0 += turn.inputs[0].commands.iter().sum::<i64>();
        if turn.tick().0 as i64 == self.0 {
            turn.emit("ring");
        }
    }
}

/// The bell is predicted to ring at tick 5. Then the inputs of ticks 0, 1, … arrive one at a time.
fn reports(delays: &[i64]) -> Vec<(CueStatus, u64)> {
    let start = GameState::new(Setup::new().start().frame, Bell(5));
    let mut timeline = Timeline::new(start, 1, TimelineOptions::default().with_max_prediction(6));
    let mut events: Vec<_> = (0..6).flat_map(|_| timeline.advance().unwrap().cues).collect();
    for tick in 0..30 {
        let input = delays
            .get(tick)
            .copied()
            .into_iter()
            .fold(PlayerInput::new(()), PlayerInput::with_command);
        timeline.add_input(PlayerId(0), Tick(tick as u64), input).unwrap();
        events.extend(timeline.advance().unwrap().cues);
    }
    events.iter().map(|event| (event.status, event.tick.0)).collect()
}

#[test]
fn a_cue_that_a_correction_keeps_or_moves_a_little_plays_once() {
    assert_eq!(reports(&[0]), [(New, 5), (Confirmed, 5)]);
    assert_eq!(reports(&[-1]), [(New, 5), (Confirmed, 4)]);
    assert_eq!(reports(&[1]), [(New, 5), (Confirmed, 6)]);
    assert_eq!(reports(&[3, 1, -2]), [(New, 5), (Confirmed, 7)]);
}

#[test]
fn a_cue_that_one_correction_removes_and_the_next_restores_plays_once() {
    assert_eq!(reports(&[100, 0, 0, 0, -99]), [(New, 5), (Confirmed, 6)]);
}

#[test]
fn a_cue_that_does_not_happen_is_cancelled() {
    assert_eq!(reports(&[100]), [(New, 5), (Cancelled, 5)]);
    assert_eq!(reports(&[15]), [(New, 5), (Cancelled, 5), (New, 20), (Confirmed, 20)]);
}

#[test]
fn the_end_of_a_match_cancels_what_is_in_doubt() {
    let start = GameState::new(Setup::new().start().frame, Bell(0));
    let mut timeline = Timeline::new(start, 1, TimelineOptions::default());
    assert_eq!(timeline.advance().unwrap().cues[0].status, New);
    timeline.add_input(PlayerId(0), Tick(0), PlayerInput::default().with_command(9)).unwrap();
    assert!(timeline.correct().unwrap().cues.is_empty());
    assert_eq!(timeline.finish()[0].status, Cancelled);
}

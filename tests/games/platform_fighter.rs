#[path = "../../examples/platform_fighter/game.rs"]
mod game;

use game::{Brawl, Cue, Pad};
use lockframe::prelude::*;

use crate::play;

fn first(state: &GameState<Brawl>) -> lockframe::kit::Character {
    state.game.fighters[0].character
}

#[test]
fn a_fighter_jumps_up_through_a_ledge_rides_the_lift_and_drops_back() {
    let is_on_lift = |state: &GameState<Brawl>| {
        first(state).ground.is_some_and(|ground| ground.body == state.game.lift)
    };
    // The lift passes over the first player's ledge around tick 360.
    let (states, _) = play(game::start().unwrap(), 560, |state| {
        let tick = state.tick().0;
        [
            Pad { jump: tick == 20 || tick == 320, drop: tick == 450, ..Pad::default() },
            Pad::default(),
        ]
    });
    let feet = |tick: usize| (first(&states[tick]).position.y - fx!(0.9)).to_num::<f64>();
    assert!((feet(300) - 2.4).abs() < 0.01, "{}", feet(300));
    assert!(is_on_lift(&states[380]) && is_on_lift(&states[440]));
    let from_lift = |state: &GameState<Brawl>| {
        first(state).position - state.frame.body(state.game.lift).unwrap().position()
    };
    assert!(from_lift(&states[380]).distance(from_lift(&states[440])) < 0.01);
    assert!(feet(560) < 2.5 && first(&states[560]).grounded, "{}", feet(560));
}

#[test]
fn shots_knock_a_fighter_off_the_stage_and_all_stays_in_the_plane() {
    let (states, cues) = play(game::start().unwrap(), 700, |state| {
        let is_near = first(state).position.x > 2;
        [
            Pad {
                walk: (!is_near).into(),
                jump: !is_near && first(state).position.x > -2.5,
                shoot: true,
                drop: false,
            },
            Pad::default(),
        ]
    });
    assert!(
        cues.contains(&Cue::Hit(PlayerId(1))) && cues.contains(&Cue::Fell(PlayerId(1))),
        "{cues:?}"
    );
    assert!(!cues.contains(&Cue::Hit(PlayerId(0))));
    assert!(states[700].game.fighters[1].falls > 0);
    for GameState { frame, .. } in &states {
        assert!(frame.bodies().all(|body| body.position().z.abs() < 0.05));
        assert!(frame.bodies().filter(|body| body.tag() == game::SHOT).count() < 12);
    }
}

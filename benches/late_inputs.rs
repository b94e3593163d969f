//! What a late input costs on a timeline: `cargo bench --bench late_inputs [alone]`.
//!
//! Eight players play in a scene. Some are always 7 ticks late and never as predicted, so each frame repeats
//! seven ticks and runs a new one. It is measured in plain ticks of the same game, and beside Rapier's
//! rollback frame in the same scene unless `alone` is given.

mod common;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use common::engine::{DEPTH, Run};
use common::ours::Lockframe;
use common::peers::{Peers, ask_peer};
use common::scenes::Scene;
use lockframe::kit::{Character, CharacterMover, MoverSettings};
use lockframe::prelude::*;
use lockframe::rollback::TimelineOptions;
use serde::{Deserialize, Serialize};

const PLAYERS: u8 = 8;
const LATENESS: u64 = DEPTH as u64 - 1;
const FRAMES: u64 = 150;
const ROUNDS: usize = 3;
/// A player who may shoot does so in one tick of so many.
const TICKS_PER_SHOT: u64 = 8;
/// A shot is removed once there are so many newer ones.
const MAX_SHOTS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Play {
    /// Each player steers a dynamic body.
    Bodies,
    Shooters,
    /// Each player is a character with a sensor around it, among 16 static sensors.
    Characters,
}

/// A title, a scene, how it is played, and how many players are late.
const CASES: [(&str, &str, Play, u8); 8] = [
    ("`field`: 900 awake props", "field", Play::Bodies, 1),
    ("`field`, with unpredicted shots", "field", Play::Shooters, 1),
    ("`arena`", "arena", Play::Bodies, 1),
    ("`terrain`", "terrain", Play::Bodies, 1),
    ("`ragdolls`", "ragdolls", Play::Bodies, 1),
    ("`arena`, with characters and sensors", "arena", Play::Characters, 1),
    ("`arena`, with seven players late", "arena", Play::Bodies, 7),
    ("`debris`: one heap", "debris", Play::Bodies, 1),
];

/// What no tick changes.
struct Level {
    scene: Scene,
    bodies: Vec<BodyId>,
    mover: CharacterMover,
    shot: BakedShape,
}

#[derive(Clone, Serialize, Deserialize)]
struct Match {
    #[serde(skip)]
    level: Option<Rc<Level>>,
    steered: Vec<BodyId>,
    characters: Vec<Character>,
    shots: VecDeque<BodyId>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Input {
    /// The velocity that the player wants.
    heading: FxVec3,
    shoots: bool,
}

impl Game for Match {
    const NAME: &str = "late inputs";
    const VERSION: u32 = 1;
    type Input = Input;
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        let (level, frame) = (self.level.as_deref().unwrap(), &mut *turn.frame);
        for (index, kick) in level.scene.kicks(frame.tick().0) {
            let mut body = frame.body_mut(level.bodies[index]).unwrap();
            body.set_velocity(body.velocity() + kick);
        }
        for (character, player) in self.characters.iter_mut().zip(turn.inputs) {
            level.mover.advance(frame, character, player.input.heading).unwrap();
        }
        for (&id, PlayerInput { input, .. }) in self.steered.iter().zip(turn.inputs) {
            let mut body = frame.body_mut(id).unwrap();
            let change = (input.heading - body.velocity()) / fx!(8);
            body.set_velocity(body.velocity() + FxVec3 { y: Fx::ZERO, ..change });
            if input.shoots {
                let shot = Body::dynamic(level.shot.clone()).position(body.position());
                let shot =
                    frame.spawn(shot.velocity(input.heading * fx!(8) + fx3!(0, 2, 0))).unwrap();
                frame.set_ignored(id, shot, Ignore::UntilSeparated).unwrap();
                self.shots.push_back(shot);
            }
        }
        let surplus = self.shots.len().saturating_sub(MAX_SHOTS);
        self.shots.drain(..surplus).for_each(|shot| frame.remove(shot).unwrap());
    }
}

/// A player runs at 3 m/s, turns each second, and wavers in each tick.
fn input(play: Play, player: u8, tick: Tick) -> PlayerInput<Match> {
    let seeded = |count: u64| FxRng::new(count * u64::from(PLAYERS) + u64::from(player));
    let heading = seeded(tick.0 / 60).direction() * fx!(3) + seeded(tick.0).direction() / fx!(2);
    let shoots =
        play == Play::Shooters && (tick.0 + u64::from(player)).is_multiple_of(TICKS_PER_SHOT);
    PlayerInput::new(Input { heading: FxVec3 { y: Fx::ZERO, ..heading }, shoots })
}

fn inputs(play: Play, tick: Tick) -> Vec<PlayerInput<Match>> {
    (0..PLAYERS).map(|player| input(play, player, tick)).collect()
}

/// The players are spread over a settled scene, and have played for a second.
fn start(scene: &str, play: Play) -> GameState<Match> {
    let Run { scene, engine: Lockframe { mut frame, bodies, .. } } = Run::settled(scene);
    let ball = |radius| BakedShape::new(Shape::sphere(radius)).unwrap();
    let mover = CharacterMover::new(MoverSettings::default()).unwrap();
    let (mut steered, mut characters) = (Vec::new(), Vec::new());
    for player in 0..i32::from(PLAYERS) {
        if play != Play::Characters {
            steered.push(bodies[bodies.len() * (2 * player as usize + 1) / 16]);
            continue;
        }
        let place = FxVec3::from_ints(player % 4 * 8 - 12, 2, player / 4 * 16 - 8);
        let character = mover.spawn(&mut frame, place, 0).unwrap();
        frame.spawn(Body::fixed(ball(fx!(1.5))).sensor().parent(character.body.unwrap())).unwrap();
        characters.push(character);
        for offset in [fx3!(2, -2, -4), fx3!(2, -2, 4)] {
            frame.spawn(Body::fixed(ball(fx!(3))).sensor().position(place + offset)).unwrap();
        }
    }
    let level = Some(Rc::new(Level { scene, bodies, mover, shot: ball(fx!(0.1)) }));
    let game = Match { level, steered, characters, shots: VecDeque::new() };
    let (mut state, mut stepper) = (GameState::new(frame, game), Stepper::new());
    for _ in 0..60 {
        state.advance(&mut stepper, &inputs(play, state.tick()));
    }
    state
}

/// The microseconds of a plain tick and of a late frame, which take turns, and the part of the awake bodies
/// that is stepped again.
fn measure(start: &GameState<Match>, play: Play, late_players: u8) -> [f64; 3] {
    let (mut plain, mut stepper) = (start.clone(), Stepper::new());
    let mut timeline = Timeline::new(start.clone(), PLAYERS, TimelineOptions::default());
    let (mut seconds, mut stepped, mut awake) = ([0.0; 2], 0, 0);
    for frame in 0..LATENESS + FRAMES {
        let tick = timeline.tick();
        for player in 0..PLAYERS {
            let sent = if player < late_players { tick - LATENESS } else { tick };
            if sent >= start.tick() {
                timeline.add_input(PlayerId(player), sent, input(play, player, sent)).unwrap();
            }
        }
        let (inputs, before) = (inputs(play, tick), Instant::now());
        plain.advance(&mut stepper, &inputs);
        let between = Instant::now();
        let progress = timeline.advance().unwrap();
        if frame >= LATENESS {
            seconds[0] += (between - before).as_secs_f64();
            seconds[1] += between.elapsed().as_secs_f64();
            stepped += progress.bodies_stepped_again;
            awake += plain.frame.awake_count() * LATENESS as usize;
        }
    }
    let [plain, late] = seconds.map(|seconds| seconds * 1e6 / FRAMES as f64);
    [plain, late, stepped as f64 / awake as f64]
}

fn main() {
    let peers = (!std::env::args().any(|argument| argument == "alone")).then(Peers::build);
    println!(
        "| Scene | Stepped again | Plain tick (µs) | Late frame (µs) | In plain ticks | Rapier (µs) | Beside Rapier |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (title, scene, play, late_players) in CASES {
        let (start, mut best) = (start(scene, play), [f64::INFINITY; 4]);
        for _ in 0..ROUNDS {
            let [plain, late, share] = measure(&start, play, late_players);
            let ask = |peers: &Peers| ask_peer(&peers.deterministic_rapier, scene, "rollback")[0];
            let figures = [plain, late, share, peers.as_ref().map_or(f64::INFINITY, ask)];
            best = [0, 1, 2, 3].map(|index| best[index].min(figures[index]));
        }
        let [plain, late, share, rapier] = best;
        print!(
            "| {title} | {:.1}% | {plain:.0} | {late:.0} | {:.1} |",
            share * 100.0,
            late / plain
        );
        match peers {
            Some(_) => println!(" {rapier:.0} | {:.2} |", late / rapier),
            None => println!(" | |"),
        }
    }
}

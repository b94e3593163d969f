//! The costs of the netcode around the step: `cargo bench --bench netcode`.

mod common;

use std::hint::black_box;
use std::time::Instant;

use common::engine::{Engine, Run};
use common::ours::Lockframe;
use lockframe::prelude::*;
use lockframe::rollback::{Recorder, RecorderOptions, Replay, TimelineOptions};
use serde::{Deserialize, Serialize};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// Each player kicks the body that the input names.
#[derive(Clone, Serialize, Deserialize)]
struct Kicks;

impl Game for Kicks {
    const NAME: &str = "kicks";
    const VERSION: u32 = 1;
    type Input = Option<(BodyId, FxVec3)>;
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        for (id, kick) in turn.inputs.iter().filter_map(|player| player.input) {
            let mut body = turn.frame.body_mut(id).unwrap();
            body.set_velocity(body.velocity() + kick);
        }
    }
}

const PLAYERS: u8 = 8;

type Inputs = Vec<PlayerInput<Kicks>>;

/// A settled scene, and the inputs of the ticks that follow.
fn prepare(name: &str, ticks: u64) -> (GameState<Kicks>, Vec<Inputs>) {
    let Run { scene, engine, .. } = Run::<Lockframe>::settled(name);
    let inputs = |tick: u64| {
        let mut kicks = scene.kicks(tick).map(|(index, kick)| (engine.bodies[index], kick));
        (0..PLAYERS).map(|_| PlayerInput::new(kicks.next())).collect()
    };
    (GameState::new(engine.frame.clone(), Kicks), (0..ticks).map(inputs).collect())
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn play(timeline: &mut Timeline<Kicks>, inputs: &[Inputs]) {
    for tick in inputs {
        for (player, input) in (0..).zip(tick) {
            timeline.add_input(PlayerId(player), timeline.tick(), input.clone()).unwrap();
        }
        timeline.advance().unwrap();
    }
}

/// The percentage that the timeline adds to the same steps, when each leaves its frame as `step`
/// does, and when each overwrites it.
fn timeline_overhead(name: &str) -> [f64; 2] {
    let (start, inputs) = prepare(name, 600);
    let bare = |keeps_frame: bool| {
        let (mut state, mut stepper) = (start.clone(), Stepper::new());
        for inputs in &inputs {
            let _previous = keeps_frame.then(|| state.clone());
            state.advance(&mut stepper, inputs);
        }
    };
    let mut best = [f64::INFINITY; 3];
    for _ in 0..5 {
        let mut timeline = Timeline::new(start.clone(), PLAYERS, TimelineOptions::default());
        let times = [
            seconds(|| play(&mut timeline, &inputs)),
            seconds(|| bare(true)),
            seconds(|| bare(false)),
        ];
        best = [0, 1, 2].map(|i| best[i].min(times[i]));
    }
    [best[1], best[2]].map(|bare| 100.0 * (best[0] / bare - 1.0))
}

/// The memory of a timeline that keeps 600 ticks, beyond the scene itself, in snapshots.
fn history_in_snapshots() -> f64 {
    let (start, inputs) = prepare("sleepy", 700);
    let (snapshot, before) = (start.frame.to_bytes().len(), HEAP.current_usage());
    let mut timeline = Timeline::new(start, PLAYERS, TimelineOptions::default().with_history(600));
    play(&mut timeline, &inputs);
    (HEAP.current_usage() - before) as f64 / snapshot as f64
}

/// Opening ten minutes of `arena` and seeking to its worst tick, in steps.
fn seek_in_steps() -> f64 {
    let ((mut state, inputs), mut stepper) = (prepare("arena", 36_000), Stepper::new());
    let (mut recorder, mut stepping) =
        (Recorder::new(&state, RecorderOptions::default()).unwrap(), 0.0);
    for inputs in &inputs {
        stepping += seconds(|| drop(state.advance(&mut stepper, inputs)));
        recorder.record(inputs, &state).unwrap();
    }
    let bytes = recorder.finish();
    let seeking = seconds(|| {
        let replay = Replay::open(&bytes).unwrap();
        replay.play::<Kicks>(state.frame.assets()).unwrap().seek(Tick(state.tick().0 - 1)).unwrap();
    });
    seeking / (stepping / inputs.len() as f64)
}

#[derive(Clone, Serialize, Deserialize)]
struct Unit {
    target: FxVec3,
    health: u16,
    team: u8,
    is_hidden: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Army(Vec<Unit>);

impl Game for Army {
    const NAME: &str = "army";
    const VERSION: u32 = 1;
    type Input = ();
    type Command = ();
    type Cue = ();

    fn before_step(&mut self, _: &mut Turn<Self>) {}
}

/// The microseconds of the checksum of a game of 256 small structs, with an empty frame.
fn game_checksum() -> f64 {
    let mut rng = FxRng::new(1);
    let unit = |team| Unit { target: rng.direction(), health: 900, team, is_hidden: false };
    let frame = Frame::new(AssetDb::builder().build(), Settings::default());
    let state = GameState::new(frame, Army((0..=u8::MAX).map(unit).collect()));
    seconds(|| (0..1000).for_each(|_| _ = black_box(state.checksum()))) * 1e3
}

/// Prints the size and the costs of one tick's delta, with 32 bodies moving among 12,000.
fn print_delta() {
    let Run { scene, mut engine } = Run::<Lockframe>::settled("sleepy");
    let mut client = Frame::from_bytes(&engine.frame.to_bytes(), engine.frame.assets()).unwrap();
    black_box((client.checksum(), engine.frame.checksum()));
    let (mut times, mut bytes) = ([0.0; 3], 0);
    for _ in 0..100 {
        let (base, mut delta) = (engine.frame.clone(), Vec::new());
        times[0] += seconds(|| engine.step(&scene));
        times[1] += seconds(|| delta = engine.frame.to_delta(&base));
        times[2] += seconds(|| client = Frame::from_delta(&client, &delta).unwrap());
        bytes += delta.len();
    }
    let ([step, make, apply], snapshot) = (times.map(|time| time * 1e4), client.to_bytes().len());
    println!(
        "a delta of sleepy has {} of its {snapshot} bytes, and takes {make:.0} µs to make and {apply:.0} µs to apply, beside a step of {step:.0} µs",
        bytes / 100
    );
}

fn main() {
    for name in ["arena", "pyramids", "terrain", "sleepy"] {
        let [pure, in_place] = timeline_overhead(name);
        println!(
            "{name}: the timeline adds {pure:.1}% to pure steps, and {in_place:.1}% to steps in place"
        );
    }
    print_delta();
    println!("a game of 256 small structs is hashed in {:.0} µs", game_checksum());
    println!("600 ticks of sleepy take the memory of {:.1} snapshots", history_in_snapshots());
    println!(
        "the worst seek in ten minutes of arena takes the time of {:.0} steps",
        seek_in_steps()
    );
}

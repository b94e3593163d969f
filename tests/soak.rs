//! Generated scenes against all eight laws and the bound on energy, for as long as you like, and then one
//! endless match whose memory must stay flat. It counts for the whole process, and so is a test program of its own.
//!
//! `SOAK_TICKS=1000000 cargo test --all-features --test soak -- --nocapture`

#[path = "generated/checks.rs"]
mod checks;
#[path = "generated/director.rs"]
mod director;
#[path = "generated/passive.rs"]
mod passive;

use std::env;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use checks::{
    assert_queries_are_current, assert_repeated_steps_equal_whole_ones,
    assert_setting_what_shows_changes_nothing, outcome,
};
use director::{ASSETS, Director, empty_frame, furnish, has_planar_bodies};
use lockframe::math::InstructionSet;
use lockframe::prelude::*;
use lockframe::rollback::TimelineOptions;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SHORT_TICKS: u64 = 4000;
/// The kept frames vary by 2 MB with what goes on. In an endless match of this length, each quarter has a quiet moment.
const LEAST_LONG_MATCH: u64 = 50_000;
const TICKS_PER_SCENE: u64 = 1000;
const PASSIVE_SCENES_PER_SCENE: u64 = 4;
/// A seed with one of these bits has surfaces or a map, which would act on strangers.
const FURNISHED: u64 = 16 | 32;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

/// The same scene far away, and if it can be, among strangers.
struct Twin {
    frame: Frame,
    director: Director,
    stranger: Option<Director>,
}

impl Twin {
    fn new(seed: u64, rng: &mut FxRng) -> Self {
        let [x, y, z] = [(); 3].map(|()| rng.range(fx!(-1.99e9)..fx!(1.99e9)));
        let origin = FxVec3::new(x, y, if has_planar_bodies(seed) { Fx::ZERO } else { z });
        let mut frame = empty_frame(seed);
        furnish(seed, origin, &mut frame);
        let stranger = (seed & FURNISHED == 0)
            .then(|| Director::new(!seed, origin + fx3!(50000, 0, 0), &mut frame));
        Self { director: Director::new(seed, origin, &mut frame), frame, stranger }
    }

    fn advance(&mut self, stepper: &mut Stepper) {
        self.stranger
            .iter_mut()
            .chain([&mut self.director])
            .for_each(|director| director.edit(&mut self.frame));
        stepper.advance(&mut self.frame);
    }
}

/// Returns the scene's last checksum.
fn soak_scene(seed: u64, [stepper, other_stepper]: &mut [Stepper; 2]) -> Checksum {
    let (mut state, mut rng) = (Director::game(seed), FxRng::new(seed));
    assert_repeated_steps_equal_whole_ones(
        state.clone(),
        TICKS_PER_SCENE / 4,
        &mut FxRng::new(!seed),
    );
    let (mut twin, mut saved) = (Twin::new(seed, &mut rng), state.clone());
    for tick in 1..=TICKS_PER_SCENE {
        state.advance(stepper, &[]);
        twin.advance(stepper);
        let [here, there] =
            [outcome(&state.frame, &state.game), outcome(&twin.frame, &twin.director)];
        assert_eq!(here, there, "uniform and local, at tick {tick}");
        match rng.below(24) {
            0 => assert_setting_what_shows_changes_nothing(&state.frame),
            1 => assert_queries_are_current(&state.frame, &mut rng),
            2..=4 => saved = state.clone(),
            5 => {
                // A rollback through bytes, on the portable lanes, from which the scene goes on.
                let mut again =
                    GameState::<Director>::from_bytes(&saved.to_bytes().unwrap(), &*ASSETS)
                        .unwrap();
                while again.tick() < state.tick() {
                    again.advance(other_stepper, &[]);
                }
                assert_eq!(
                    again.diff(&state).unwrap(),
                    [],
                    "pure, complete and portable, at tick {tick}"
                );
                assert_eq!(again.checksum(), state.checksum(), "canonical, at tick {tick}");
                (saved, state) = (again.clone(), again);
            }
            _ => {}
        }
    }
    state.frame.checksum()
}

/// A director who clears away the oldest bodies, so that the scene stays of one size.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Endless(Director);

impl Game for Endless {
    const NAME: &str = "endless scene";
    const VERSION: u32 = 1;
    type Input = bool;
    type Command = ();
    type Cue = [BodyId; 2];

    fn before_step(&mut self, turn: &mut Turn<Self>) {
        let Self(director) = self;
        director.edit(turn.frame);
        if turn.inputs[0].input {
            director.spawn(turn.frame);
        }
        let surplus = director.bodies.len().saturating_sub(16);
        director.bodies.drain(..surplus).for_each(|id| turn.frame.remove(id).unwrap());
    }

    fn after_step(&mut self, turn: &mut Turn<Self>) {
        for event in turn.frame.events() {
            if let PhysicsEvent::ContactBegan(contact) = event {
                turn.emit(contact.bodies);
            }
        }
    }
}

/// The least heap in each quarter of a match whose inputs come late. A leak would raise that floor.
fn heap_floors(ticks: u64) -> [usize; 4] {
    let GameState { frame, game } = Director::game(139);
    let mut timeline =
        Timeline::new(GameState::new(frame, Endless(game)), 1, TimelineOptions::default());
    let mut floors = [usize::MAX; 4];
    for tick in 0..ticks {
        if let Some(late) = tick.checked_sub(3) {
            timeline.add_input(PlayerId(0), Tick(late), PlayerInput::new(late % 30 == 0)).unwrap();
        }
        assert!(timeline.advance().unwrap().has_advanced);
        let floor = &mut floors[(tick * 4 / ticks) as usize];
        *floor = HEAP.current_usage().min(*floor);
    }
    floors
}

#[test]
fn soak() {
    let (ticks, first) = (setting("SOAK_TICKS", SHORT_TICKS), setting("SOAK_FIRST_SCENE", 0));
    let (next, end) = (AtomicU64::new(first), first + ticks.div_ceil(TICKS_PER_SCENE));
    let work = || {
        let mut steppers =
            [Stepper::new(), Stepper::new().with_instruction_set(InstructionSet::PORTABLE)];
        let scenes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&scene| scene < end);
        scenes.fold(0, |digest, scene| {
            let _context = Context(scene);
            if scene.is_multiple_of(50) {
                eprintln!("scene {scene} of {end}");
            }
            for seed in scene * PASSIVE_SCENES_PER_SCENE..(scene + 1) * PASSIVE_SCENES_PER_SCENE {
                passive::assert_gains_no_energy(seed, &mut steppers[0]);
            }
            digest ^ soak_scene(FxRng::new(scene).next_u64(), &mut steppers).to_bits()
        })
    };
    let digest = thread::scope(|scope| {
        let workers: Vec<_> = (0..thread::available_parallelism().map_or(1, usize::from))
            .map(|_| scope.spawn(work))
            .collect();
        workers.into_iter().fold(0, |digest, worker| digest ^ worker.join().unwrap())
    });
    println!(
        "scenes {first} to {}: digest {digest:016x}, which is the same on every platform",
        end - 1
    );

    if env::var_os("SOAK_FIRST_SCENE").is_some() {
        return;
    }
    // The first quarter fills the history and the buffers.
    let length = if ticks > SHORT_TICKS { (ticks / 5).max(LEAST_LONG_MATCH) } else { SHORT_TICKS };
    let [_, floors @ ..] = heap_floors(length);
    println!("heap of the endless match, at its least in each later quarter: {floors:?} bytes");
    // A leak raises the floor in every quarter. The stepper's buffers raise it once, for the largest step so far.
    let rises = [1, 2].map(|quarter| floors[quarter].saturating_sub(floors[quarter - 1]));
    assert!(rises.iter().any(|&rise| rise < 1 << 19), "the heap grows");
}

/// Names the scene that a panic comes from.
struct Context(u64);

impl Drop for Context {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("to repeat this scene alone: SOAK_FIRST_SCENE={} SOAK_TICKS=1", self.0);
        }
    }
}

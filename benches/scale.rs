//! How whole scenes scale with their size and with threads: `cargo bench --features rayon --bench scale`.

mod common;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use common::engine::{Engine, Run};
use common::ours::Lockframe;
use common::scenes::{NAMES, Scene};
use lockframe::prelude::*;
use lockframe::step::Stage;

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

const ROUNDS: usize = 5;

fn microseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e6
}

/// The least of each figure over several rounds. Figures of one round take turns, and so meet the same noise.
fn least<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    (0..ROUNDS).fold([f64::INFINITY; N], |best, _| {
        let figures = round();
        std::array::from_fn(|i| best[i].min(figures[i]))
    })
}

/// The mean step, after which the scene is as it was.
fn step_of(run: &mut Run<Lockframe>) -> f64 {
    let (start, time) = (run.engine.frame.clone(), run.time_step());
    run.engine.frame = start;
    time
}

/// A settled scene, and the bytes that its frame, assets and stepper hold.
fn weighed(scene: Scene) -> (Run<Lockframe>, f64) {
    let before = HEAP.current_usage();
    let run = Run::of(scene);
    (run, (HEAP.current_usage() - before) as f64)
}

fn sizes() {
    println!(
        "| Scene | Bodies | Step for each body (ns) | Memory for each body (bytes) |\n|---|--:|--:|--:|"
    );
    for (name, copies) in NAMES.map(|name| (name, 10)).into_iter().chain([("arena", 400)]) {
        let mut runs = [1, copies].map(|copies| weighed(Scene::named(name).repeated(copies)));
        runs[1].0.scene.measured_ticks = (runs[0].0.scene.measured_ticks / copies as u64).max(10);
        let counts = runs.each_ref().map(|run| run.0.scene.bodies.len());
        let times = least(|| [0, 1].map(|i| step_of(&mut runs[i].0) * 1e3 / counts[i] as f64));
        let cell = |[few, many]: [f64; 2]| format!("{few:.0} → {many:.0} = {:.2}", many / few);
        let memory = [0, 1].map(|i| runs[i].1 / counts[i] as f64);
        println!(
            "| `{name}` | {} → {} | {} | {} |",
            counts[0],
            counts[1],
            cell(times),
            cell(memory)
        );
    }
}

fn idle_bodies() {
    println!(
        "\n| Static and sleeping bodies | Step (µs) | Clone (µs) | Checksum (µs) |\n|--:|--:|--:|--:|"
    );
    let mut runs =
        [1, 10].map(|copies| Run::<Lockframe>::of(Scene::named("sleepy").with_idle_copies(copies)));
    let figures = least(|| {
        let [few, many] = runs.each_mut().map(|run| {
            let (start, step) = (run.engine.frame.clone(), step_of(run));
            let clone =
                microseconds(|| (0..1000).for_each(|_| drop(black_box(start.clone())))) / 1e3;
            let mut checksum = 0.0;
            start.checksum();
            for _ in 0..300 {
                run.engine.step(&run.scene);
                checksum += microseconds(|| run.engine.frame.checksum()) / 300.0;
            }
            run.engine.frame = start;
            [step, clone, checksum]
        });
        [few[0], few[1], few[2], many[0], many[1], many[2]]
    });
    for (run, row) in runs.iter().zip(figures.chunks(3)) {
        println!(
            "| {} | {:.1} | {:.2} | {:.1} |",
            run.scene.bodies.len() - 32,
            row[0],
            row[1],
            row[2]
        );
    }
}

fn worst_ticks() {
    println!("\n| Tick | Edits or load (µs) | Step (µs) | The next step (µs) |\n|---|--:|--:|--:|");
    let report = |label: &str, scene: &str, edit: &dyn Fn(&mut Lockframe, &[u8])| {
        let Run { mut engine, scene, .. } = Run::<Lockframe>::settled(scene);
        let (start, bytes) = (engine.frame.clone(), engine.frame.to_bytes());
        let [edits, first, next] = least(|| {
            engine.frame = start.clone();
            [
                microseconds(|| edit(&mut engine, &bytes)),
                microseconds(|| engine.step(&scene)),
                microseconds(|| engine.step(&scene)),
            ]
        });
        println!("| {label} | {edits:.0} | {first:.0} | {next:.0} |");
    };
    report("2,000 sleepers of `sleepy` are kicked awake", "sleepy", &|engine, _| {
        for &id in &engine.bodies[10_000..12_000] {
            engine.frame.body_mut(id).unwrap().set_velocity(FxVec3::X);
        }
    });
    report("1,000 cubes are spawned over `arena`", "arena", &|engine, _| {
        for i in 0..1000 {
            let place = FxVec3::from_ints(i % 10 * 2 - 9, i / 100 * 2 + 4, i / 10 % 10 * 2 - 9);
            engine.frame.spawn(Body::dynamic(ColliderId::from_name("0")).position(place)).unwrap();
        }
    });
    for scene in ["pile", "sleepy"] {
        report(&format!("`{scene}` is loaded, and has a new stepper"), scene, &|engine, bytes| {
            engine.frame = Frame::from_bytes(bytes, engine.frame.assets()).unwrap();
            engine.stepper = Stepper::new();
        });
    }
}

fn threads() {
    let count = rayon::current_num_threads();
    println!("\n| Scene | Step on one thread (µs) | On {count} | Speed-up |\n|---|--:|--:|--:|");
    for name in NAMES {
        let mut run = Run::<Lockframe>::settled(name);
        let mut other = Stepper::new().parallel();
        let [one, all] = least(|| {
            [(); 2].map(|()| {
                let time = step_of(&mut run);
                std::mem::swap(&mut run.engine.stepper, &mut other);
                time
            })
        });
        println!("| `{name}` | {one:.0} | {all:.0} | {:.2} |", one / all);
    }
}

fn stages() {
    for name in NAMES {
        let (Run { mut engine, scene, .. }, mut times) =
            (Run::<Lockframe>::settled(name), BTreeMap::<Stage, f64>::new());
        for _ in 0..scene.measured_ticks * 3 {
            engine.kick(&scene);
            let mut last = Instant::now();
            engine.stepper.advance_in_stages(&mut engine.frame, &mut |stage| {
                *times.entry(stage).or_default() +=
                    std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64();
            });
        }
        if name == NAMES[0] {
            let names: String = times.keys().map(|stage| format!(" {stage} |")).collect();
            println!("\n| Scene |{names}\n|---|{}", "--:|".repeat(times.len()));
        }
        let total: f64 = times.values().sum();
        let shares: String =
            times.values().map(|time| format!(" {:.0}% |", time / total * 100.0)).collect();
        println!("| `{name}` |{shares}");
    }
}

fn main() {
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let tables: [(&str, fn()); 5] = [
        ("sizes", sizes),
        ("idle", idle_bodies),
        ("worst", worst_ticks),
        ("threads", threads),
        ("stages", stages),
    ];
    for (_, table) in
        tables.iter().filter(|table| chosen.is_empty() || chosen.iter().any(|word| word == table.0))
    {
        table();
    }
}

//! The step and the rollback frame on each scene: `cargo bench`.

mod common;

use std::time::{Duration, Instant};

use common::engine::{Engine, FullEngine, Run, Saves};
use common::ours::Lockframe;
use criterion::{Criterion, SamplingMode};

type Work = fn(&mut Run<Lockframe>, &mut Saves<Lockframe>);

/// Times `work`, going back to the settled scene now and then so that every sample sees the same.
fn repeat(run: &mut Run<Lockframe>, count: u64, work: Work) -> Duration {
    let (mut settled, mut total) = (None, Duration::ZERO);
    run.engine.save(&mut settled);
    for done in (0..count).step_by(run.scene.measured_ticks as usize) {
        let mut saves = run.mark();
        let start = Instant::now();
        (done..count.min(done + run.scene.measured_ticks)).for_each(|_| work(run, &mut saves));
        total += start.elapsed();
        run.engine.restore(&settled);
    }
    total
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    for name in common::scenes::NAMES {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        let mut run = None;
        let mut measure = |label: &str, work: Work| {
            group.bench_function(label, |bencher| {
                let run = run.get_or_insert_with(|| Run::settled(name));
                bencher.iter_custom(|count| repeat(run, count, work));
            });
        };
        measure("step", |run, _| run.engine.step(&run.scene));
        measure("rollback frame", Run::rollback_frame);
        group.finish();
    }
    criterion.final_summary();
}

//! Runs the scenes beside Rapier and prints the ratios: `cargo bench --bench compare [SCENE|rays]...`.
//! Without arguments it runs them all, and ends with the mean and the range that the README gives.
//! With `--features scene`, a scene may be an OBJ file.
//!
//! Rapier is built twice, for this processor: with `simd8` for the step, and with
//! `enhanced-determinism` for the rollback frame. The engines take turns, and the best of each
//! counts. `LOCKFRAME_CHART=FILE` also draws the ratios as an SVG.

#[path = "common/chart.rs"]
mod chart;
mod common;

use std::path::{Path, PathBuf};
use std::process::Command;

use common::engine::{Engine, Run};
use common::ours::{Lockframe, instruction_set};
use common::scenes::{NAMES, OTHERS};

const ROUNDS: usize = 3;

fn build_peer(feature: &str) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/rapier");
    let target = package.join("target").join(feature);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(package).env("RUSTFLAGS", "-C target-cpu=native");
    cargo.args(["build", "--release", "--features", feature, "--target-dir"]).arg(&target);
    assert!(cargo.status().expect("cargo runs").success(), "Rapier did not build");
    target.join("release/rapier-peer")
}

fn ask_peer(peer: &Path, scene: &str, measure: &str) -> Vec<f64> {
    let output = Command::new(peer).args([scene, measure]).output().expect("the peer runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

/// Ours and Rapier's, of the step, the rollback frame and the snapshot.
fn measure(scene: &str, [fast, deterministic]: &[PathBuf; 2]) -> [[f64; 2]; 3] {
    let mut best = [[f64::INFINITY; 2]; 3];
    for _ in 0..ROUNDS {
        let mut run = Run::<Lockframe>::settled(scene);
        let ours = [run.time_step(), run.time_rollback(), run.engine.snapshot_bytes() as f64];
        let theirs =
            [ask_peer(fast, scene, "step"), ask_peer(deterministic, scene, "rollback")].concat();
        for (best, (ours, theirs)) in best.iter_mut().zip(ours.into_iter().zip(theirs)) {
            *best = [best[0].min(ours), best[1].min(theirs)];
        }
    }
    best
}

fn compare_rays(scenes: &[&str], peer: &Path) {
    println!("\n| Scene | Ray (ns) | Share that hit |\n|---|--:|--:|");
    for scene in scenes {
        let run = Run::<Lockframe>::settled(scene);
        let rounds: Vec<_> =
            (0..ROUNDS).map(|_| [run.time_rays().into(), ask_peer(peer, scene, "rays")]).collect();
        let best = |side: usize, figure: usize| {
            rounds
                .iter()
                .map(|round: &[Vec<f64>; 2]| round[side][figure])
                .fold(f64::INFINITY, f64::min)
        };
        let [ours, theirs] = [0, 1].map(|side| best(side, 0) * 1e3);
        println!(
            "| `{scene}` | {ours:.0} / {theirs:.0} = {:.2} | {:.3} / {:.3} |",
            ours / theirs,
            best(0, 1),
            best(1, 1)
        );
    }
}

/// Prints a row with the geometric mean of each measure's ratios, and their range.
fn print_summary(title: &str, scenes: &[(&str, [f64; 3])]) {
    print!("| Geometric mean of {title} |");
    for measure in 0..3 {
        let (mut log_sum, mut least, mut greatest) = (0.0, f64::INFINITY, 0.0f64);
        for (_, ratios) in scenes {
            log_sum += ratios[measure].ln();
            least = least.min(ratios[measure]);
            greatest = greatest.max(ratios[measure]);
        }
        let mean = (log_sum / scenes.len() as f64).exp();
        print!(" {} ({} to {}) |", rounded(mean), rounded(least), rounded(greatest));
    }
    println!();
}

/// A ratio to two decimals, or to three where two would hide it.
fn rounded(ratio: f64) -> String {
    if ratio < 0.02 { format!("{ratio:.3}") } else { format!("{ratio:.2}") }
}

fn main() {
    let chosen: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let peers = ["simd8", "deterministic"].map(build_peer);
    println!("lockframe with {} / Rapier = ratio", instruction_set().name());
    if chosen.is_empty() || chosen.iter().any(|word| word == "rays") {
        compare_rays(&["terrain", "sleepy"], &peers[0]);
    }
    let scenes: Vec<&str> = if chosen.is_empty() {
        NAMES.into_iter().chain(OTHERS).collect()
    } else {
        chosen.iter().map(String::as_str).filter(|&word| word != "rays").collect()
    };
    if scenes.is_empty() {
        return;
    }

    println!("\n| Scene | Step (µs) | Rollback frame (µs) | Snapshot (bytes) |\n|---|--:|--:|--:|");
    let mut ratios = Vec::new();
    for scene in scenes {
        let figures = measure(scene, &peers);
        let cells = figures
            .map(|[ours, theirs]| format!("{ours:.0} / {theirs:.0} = {}", rounded(ours / theirs)));
        println!("| `{scene}` | {} |", cells.join(" | "));
        ratios.push((scene, figures.map(|[ours, theirs]| ours / theirs)));
    }
    // The rollback frame of `sleepy` is so cheap that it alone would carry the mean.
    let busy: Vec<_> = ratios.iter().copied().filter(|&(scene, _)| scene != "sleepy").collect();
    if !busy.is_empty() && busy.len() < ratios.len() {
        print_summary("all but `sleepy`", &busy);
    }
    print_summary("all", &ratios);
    if let Some(path) = std::env::var_os("LOCKFRAME_CHART") {
        std::fs::write(path, chart::draw(&ratios)).expect("the chart can be written");
    }
}

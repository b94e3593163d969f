//! Runs the scenes beside Rapier and Box3D and prints the ratios: `cargo bench --bench compare [SCENE|rays]...`.
//! Without arguments it runs them all, and ends with the mean and the range that the README gives.
//! With `--features scene`, a scene may be an OBJ file.
//!
//! Rapier is built twice, for this processor: with `simd8` for the step, and with
//! `enhanced-determinism` for the rollback frame. The engines take turns, and the best of each
//! counts. `LOCKFRAME_CHART=FILE` also draws the ratios as an SVG.

#[path = "common/chart.rs"]
mod chart;
mod common;

use std::path::Path;

use common::engine::{Engine, FullEngine, Run};
use common::ours::{Lockframe, instruction_set};
use common::peers::{Peers, ask_peer};
use common::scenes::{NAMES, OTHERS};

const ROUNDS: usize = 3;

/// Ours and the peer's: of the step, the rollback frame and the snapshot beside Rapier, and of the step
/// beside Box3D.
fn measure(scene: &str, peers: &Peers) -> [[f64; 2]; 4] {
    let mut best = [[f64::INFINITY; 2]; 4];
    for _ in 0..ROUNDS {
        let mut run = Run::<Lockframe>::settled(scene);
        let step = run.time_step();
        let ours = [step, run.time_rollback(), run.engine.snapshot_bytes() as f64, step];
        let theirs = [
            ask_peer(&peers.rapier, scene, "step"),
            ask_peer(&peers.deterministic_rapier, scene, "rollback"),
            ask_peer(&peers.box3d, scene, "step"),
        ];
        for (best, (ours, theirs)) in best.iter_mut().zip(ours.into_iter().zip(theirs.concat())) {
            *best = [best[0].min(ours), best[1].min(theirs)];
        }
    }
    best
}

fn compare_casts(scene: &str, peers: &Peers) {
    let run = Run::<Lockframe>::settled(scene);
    let (rays, casts) =
        (|| run.time_casts(Lockframe::cast_ray), || run.time_casts(Lockframe::cast_ball));
    let columns: [(&dyn Fn() -> [f64; 2], &Path, &str); 3] = [
        (&rays, &peers.rapier, "rays"),
        (&casts, &peers.rapier, "casts"),
        (&rays, &peers.box3d, "rays"),
    ];
    let cells = columns.map(|(time_ours, peer, measure)| {
        let mut best = [f64::INFINITY; 2];
        for _ in 0..ROUNDS {
            let (ours, theirs) = (time_ours(), ask_peer(peer, scene, measure));
            assert!((ours[1] - theirs[1]).abs() < 0.02, "the engines hit differently often");
            best = [best[0].min(ours[0] * 1e3), best[1].min(theirs[0] * 1e3)];
        }
        cell(best)
    });
    println!("| `{scene}` | {} |", cells.join(" | "));
}

fn cell([ours, theirs]: [f64; 2]) -> String {
    format!("{ours:.0} / {theirs:.0} = {}", rounded(ours / theirs))
}

/// Prints a row with the geometric mean of each measure's ratios, and their range.
fn print_summary(title: &str, scenes: &[(&str, [f64; 4])]) {
    print!("| Geometric mean of {title} |");
    for measure in 0..4 {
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
    let peers = Peers::build();
    println!("lockframe with {} / peer = ratio", instruction_set().name());
    if chosen.is_empty() || chosen.iter().any(|word| word == "rays") {
        println!(
            "\n| Scene | Ray (ns) | Cast of a ball (ns) | Ray beside Box3D (ns) |\n|---|--:|--:|--:|"
        );
        ["terrain", "sleepy"].into_iter().for_each(|scene| compare_casts(scene, &peers));
    }
    let scenes: Vec<&str> = if chosen.is_empty() {
        NAMES.into_iter().chain(OTHERS).collect()
    } else {
        chosen.iter().map(String::as_str).filter(|&word| word != "rays").collect()
    };
    if scenes.is_empty() {
        return;
    }

    println!(
        "\n| Scene | Step (µs) | Rollback frame (µs) | Snapshot (bytes) | Step beside Box3D (µs) |\n|---|--:|--:|--:|--:|"
    );
    let mut ratios = Vec::new();
    for scene in scenes {
        let figures = measure(scene, &peers);
        let cells = figures.map(cell);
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
        let beside_rapier: Vec<_> =
            ratios.iter().map(|&(scene, [a, b, c, _])| (scene, [a, b, c])).collect();
        std::fs::write(path, chart::draw(&beside_rapier)).expect("the chart can be written");
    }
}

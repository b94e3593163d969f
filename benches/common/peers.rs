//! Builds and runs the programs of the other engines.

use std::path::{Path, PathBuf};
use std::process::Command;

/// The peers' programs.
pub struct Peers {
    pub rapier: PathBuf,
    pub deterministic_rapier: PathBuf,
    pub box3d: PathBuf,
}

impl Peers {
    pub fn build() -> Self {
        let package = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers");
        let release = package.join("target/release");
        let build = |features: &str| {
            let mut cargo = Command::new(env!("CARGO"));
            cargo.current_dir(&package).env("RUSTFLAGS", "-C target-cpu=native");
            cargo.args(["build", "--release", "--features", features, "--target-dir", "target"]);
            assert!(cargo.status().expect("cargo runs").success(), "the peers did not build");
        };
        let [rapier, deterministic_rapier, box3d] =
            ["rapier", "deterministic-rapier", "box3d"].map(|name| release.join(name));
        build("deterministic");
        std::fs::copy(&rapier, &deterministic_rapier).expect("the program can be copied");
        build("simd8,box3d");
        Self { rapier, deterministic_rapier, box3d }
    }
}

pub fn ask_peer(peer: &Path, scene: &str, measure: &str) -> Vec<f64> {
    let output = Command::new(peer).args([scene, measure]).output().expect("the peer runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

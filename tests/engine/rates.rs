//! Tests of what holds for most random scenes, but not yet for all.
//!
//! Such a test on a few lucky seeds would fail at any change of a result bit. So it tries many, and
//! bounds the number that miss. `--nocapture` shows the rate.

/// The checks of one seed's scene that may miss now and then. What must always hold is asserted.
#[derive(Default)]
pub struct Trial {
    first_miss: Option<&'static str>,
}

impl Trial {
    /// Counts this seed as a miss unless `claim` holds.
    pub fn check(&mut self, claim: &'static str, holds: bool) {
        if !holds && self.first_miss.is_none() {
            self.first_miss = Some(claim);
        }
    }
}

/// Runs a scene for each of `seeds` seeds, prints the rate of misses, and fails above `most_misses`.
///
/// Choose that so that the measured rate exceeds it by chance less than once in 1,000 runs.
#[track_caller]
pub fn assert_rate(seeds: u64, most_misses: usize, scene: impl Fn(u64, &mut Trial)) {
    let mut misses = Vec::new();
    for seed in 0..seeds {
        let mut trial = Trial::default();
        scene(seed, &mut trial);
        if let Some(claim) = trial.first_miss {
            misses.push((seed, claim));
        }
    }
    let report = format!("{} of {seeds} seeds miss: {misses:?}", misses.len());
    println!("{report}");
    assert!(misses.len() <= most_misses, "{report}, and at most {most_misses} may");
}

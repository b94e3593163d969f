//! Progress on standard error. It shows on a terminal alone, and is gone when the work is.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Counts ticks.
pub fn bar(ticks: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} ticks, {eta} left");
    ProgressBar::new(ticks)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

/// For work that does not tell how far it is.
pub fn during<T>(name: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner =
        ProgressBar::new_spinner().with_message(name).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    work()
}

//! The `lockframe` tool: runs scenes, and checks and compares what they leave.

mod bench;
mod check;
mod failure;
mod print;
mod run;
mod threads;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::failure::{Failure, Finding};

/// Deterministic fixed-point 3D physics for lockstep and rollback games.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 for success, 1 when a check finds a difference, 2 for bad input or usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Step a scene, and print its last frame.
    Run(run::Options),
    /// At every tick, roll back 8, pass the frame through bytes, re-simulate and compare.
    Synctest {
        /// The scene file.
        scene: PathBuf,
        /// How many ticks to check.
        #[arg(long, value_name = "N")]
        ticks: u64,
    },
    /// Measure a step, its stages, a rollback frame and a snapshot on a scene.
    Bench(bench::Options),
    /// Play a scene's replay, and name the first tick whose checksum differs.
    Verify {
        /// A file from `run --record`.
        replay: PathBuf,
    },
    /// Name the bodies and fields in which two snapshots, or two replays, first differ.
    Diff {
        /// A snapshot, replay or desync report.
        a: PathBuf,
        /// Another of the same kind.
        b: PathBuf,
        /// An asset file, for files that were saved without their assets.
        #[arg(long, value_name = "FILE")]
        assets: Option<PathBuf>,
        /// List every difference, not only the first 40.
        #[arg(long)]
        all: bool,
    },
}

fn execute(command: Command, out: &mut impl Write) -> Result<Finding, Failure> {
    match command {
        Command::Run(options) => run::run(&options, out),
        Command::Synctest { scene, ticks } => check::sync_test(&scene, ticks, out),
        Command::Bench(options) => bench::bench(&options, out),
        Command::Verify { replay } => check::verify(&replay, out),
        Command::Diff { a, b, assets, all } => {
            check::diff([&a, &b], assets.as_deref(), if all { usize::MAX } else { 40 }, out)
        }
    }
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = execute(Arguments::parse().command, &mut out);
    match out.flush().map_err(Failure::Output).and(result) {
        Ok(Finding::Same) => ExitCode::SUCCESS,
        Ok(Finding::Different) => ExitCode::from(1),
        // The reader, such as `head`, has all that it wants.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(failure) => {
            eprintln!("error: {}", print::Plain(&failure.to_string()));
            ExitCode::from(2)
        }
    }
}

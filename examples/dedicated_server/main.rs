//! A dedicated server and its clients, as separate processes on loopback, through loss and jitter.
//!
//! ```sh
//! cargo run --release --example dedicated_server                          # a whole match, played by bots
//! cargo run --release --example dedicated_server -- server match.replay   # prints its address. Enter ends it
//! cargo run --release --example dedicated_server -- client ADDRESS
//! ```

mod authority;
mod bad_link;
mod client;
mod game;
mod protocol;
#[path = "../common/replay_file.rs"]
mod replay_file;
mod server;
mod show;

use std::path::Path;
use std::process::{Command, ExitCode};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn run(arguments: &[&str]) -> Outcome<()> {
    if !arguments.is_empty() {
        return show::run_part(arguments);
    }
    let program = std::env::current_exe()?;
    show::run(Path::new("dedicated_server.replay"), |arguments| {
        let mut command = Command::new(&program);
        command.args(arguments);
        command
    })
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

//! Plays a whole match in separate processes, with all that can happen to one.

use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lockframe::rollback::{Replay, Verdict};
use lockframe::snapshot::AssetSource;

use super::game::Tag;
use super::{Outcome, client, server};

const PATIENCE: Duration = Duration::from_secs(120);

/// Runs the part that some arguments name.
pub fn run_part(arguments: &[&str]) -> Outcome<()> {
    match arguments {
        ["server", replay] => server::run(Path::new(replay)),
        ["client", address] => client::run(address.parse()?, false),
        ["client", address, "desync"] => client::run(address.parse()?, true),
        _ => Err("give no arguments, or `server REPLAY`, or `client ADDRESS [desync]`".into()),
    }
}

/// A process, which is killed when this is dropped.
struct Part {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    seen: Vec<String>,
}

impl Part {
    fn start(mut command: Command) -> Outcome<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or("no pipe")?).lines();
        Ok(Self { child, output, seen: Vec::new() })
    }

    /// What follows some words in the first line that has them, and that was not asked for before.
    fn wait_for(&mut self, words: &str) -> Outcome<String> {
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            if let Some(place) = self.seen.iter().position(|line| line.contains(words)) {
                return Ok(self.seen.remove(place).split_once(words).unwrap_or_default().1.into());
            }
            let line = self.output.next().ok_or(format!("a process ended before `{words}`"))??;
            println!("{line}");
            self.seen.push(line);
        }
        Err(format!("no `{words}` came in time").into())
    }

    /// Lets the server confirm at least a second of play.
    fn wait_a_second(&mut self) -> Outcome<()> {
        self.seen.retain(|line| !line.contains("is confirmed"));
        self.wait_for("is confirmed").and(self.wait_for("is confirmed")).map(drop)
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        self.child.kill().and(self.child.wait()).ok();
    }
}

/// `command` makes a process that calls [`run_part`]. All must end on one checksum, and the replay must verify.
pub fn run(replay: &Path, command: impl Fn(&[&str]) -> Command) -> Outcome<()> {
    let mut server = Part::start(command(&["server", &replay.to_string_lossy()]))?;
    let address = &server.wait_for("listening on ")?;
    let join = |server: &mut Part, arguments: &[&str]| -> Outcome<Part> {
        let client = Part::start(command(arguments))?;
        server.wait_for("joins at tick").map(|_| client)
    };
    let first = join(&mut server, &["client", address])?;
    let doomed = join(&mut server, &["client", address])?;
    server.wait_a_second()?;

    println!("-- a third joins late, and will spoil its own state");
    let late = join(&mut server, &["client", address, "desync"])?;
    server.wait_for("is repaired")?;

    println!("-- the second is killed, and comes back");
    drop(doomed);
    server.wait_for("leaves at tick")?;
    let revived = join(&mut server, &["client", address])?;
    server.wait_a_second()?;

    drop(server.child.stdin.take());
    let end = server.wait_for("end: ")?;
    for mut client in [first, late, revived] {
        if client.wait_for("end: ")? != end {
            return Err("a client has ended on another checksum".into());
        }
    }
    match Replay::open(&std::fs::read(replay)?)?.verify::<Tag>(AssetSource::Embedded)? {
        Verdict::Match => println!("all four agree, and the replay verifies"),
        other => return Err(format!("the replay does not verify: {other}").into()),
    }
    Ok(())
}

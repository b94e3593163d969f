//! One match between Rust, JavaScript and C#.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::network::{Packets, Peer, RustPeer, play_match};

/// For each frame it reads a line, and writes one. A line has a packet for each seat in hexadecimal, with commas between.
/// An answer has the checksum as one more field.
struct Process {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Process {
    fn start(folder: &str, command: &[&str]) -> Self {
        let folder = format!("{}/../{folder}", env!("CARGO_MANIFEST_DIR"));
        let mut command = Command::new("env")
            .args(command)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let answers = BufReader::new(command.as_mut().unwrap().stdout.take().unwrap());
        Self { child: command.unwrap(), answers }
    }
}

impl Peer for Process {
    fn play(&mut self, arrived: &Packets) -> (Packets, Option<String>) {
        let fields: Vec<_> = arrived.iter().map(hex::encode).collect();
        writeln!(self.child.stdin.as_ref().unwrap(), "{}", fields.join(",")).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        let (packets, checksum) = answer.trim_end().rsplit_once(',').expect("the peer answers");
        let packets = packets.split(',').map(|field| hex::decode(field).unwrap()).collect();
        (packets, (!checksum.is_empty()).then(|| checksum.into()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input, at which it ends.
        self.child.wait().unwrap();
    }
}

#[test]
#[ignore = "it needs Node with the built package, and .NET"]
fn a_rust_a_javascript_and_a_csharp_peer_agree() {
    let mut rust = RustPeer::new(0);
    let mut javascript = Process::start("js", &["npx", "tsx", "test/peer.ts", "1"]);
    let mut csharp = Process::start("csharp", &["./run", "peer", "2"]);
    let checksums = play_match(&mut [&mut rust, &mut javascript, &mut csharp]);
    assert_eq!(checksums[1..], [checksums[0].as_str(); 2]);
    assert!(rust.rollbacks > 20 && rust.timeline.desync().is_none());
}

//! Two processes play over UDP on loopback, through delay, jitter and loss, and end on the same
//! checksum: `cargo run --release --features ggrs_0_13 --example ggrs_udp`.

#[path = "common/bumpers.rs"]
mod bumpers;

use std::error::Error;
use std::io::{BufRead, BufReader, Write, stdin};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use lockframe::prelude::*;
use lockframe::rollback::TimelineOptions;
use lockframe::rollback::ggrs_0_13::Driver;
use lockframe::rollback::ggrs_0_13::ggrs::{
    GgrsEvent, Message, NonBlockingSocket, PlayerType, SessionState,
};

const LAST_TICK: Tick = Tick(300);
const FRAME: Duration = Duration::from_micros(16_667);
const PATIENCE: Duration = Duration::from_secs(60);

/// Loses a tenth of the packets, and holds the others back for 20 to 60 ms.
struct BadNetwork {
    socket: UdpSocket,
    rng: FxRng,
    held: Vec<(Instant, Vec<u8>, SocketAddr)>,
}

impl NonBlockingSocket<SocketAddr> for BadNetwork {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        if !self.rng.chance(fx!(0.1)) {
            let due = Instant::now() + Duration::from_millis(20 + self.rng.below(40));
            self.held.extend(serde_json::to_vec(message).map(|bytes| (due, bytes, *address)));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        for (_, bytes, address) in self.held.extract_if(.., |packet| packet.0 <= Instant::now()) {
            self.socket.send_to(&bytes, address).ok();
        }
        let (mut buffer, mut messages) = ([0; 16_384], Vec::new());
        while let Ok((length, address)) = self.socket.recv_from(&mut buffer) {
            messages.extend(
                serde_json::from_slice(&buffer[..length]).map(|message| (address, message)),
            );
        }
        messages
    }
}

/// One peer. It prints its address, reads the other's, and prints its last checksum.
fn play(me: PlayerId) -> Result<(), Box<dyn Error>> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_nonblocking(true)?;
    println!("{}", socket.local_addr()?);
    let other: SocketAddr = stdin().lines().next().ok_or("no address")??.parse()?;

    let mut driver = Driver::new(bumpers::start(2)?, TimelineOptions::default());
    let builder = driver.session_builder().add_player(PlayerType::Local, me.index())?;
    let network = BadNetwork { socket, rng: FxRng::new(me.0.into()), held: Vec::new() };
    let mut session = builder
        .add_player(PlayerType::Remote(other), 1 - me.index())?
        .start_p2p_session(network)?;

    let (started, mut rollbacks, mut frames_to_skip) = (Instant::now(), 0, 0);
    while driver.confirmed_tick() < LAST_TICK {
        if started.elapsed() > PATIENCE {
            return Err("the match did not finish".into());
        }
        session.poll_remote_clients();
        for event in session.events() {
            if let GgrsEvent::WaitRecommendation { skip_frames } = event {
                frames_to_skip = skip_frames;
            } else if let Some(desync) = driver.desync(&event) {
                let path = format!("desync-{}.replay", me.0);
                lockframe::codec::save_file(path, &driver.desync_report(desync)?)?;
                return Err(desync.into());
            }
        }
        // A peer that is ahead waits for the other, or it would do all the rolling back.
        if frames_to_skip > 0 {
            frames_to_skip -= 1;
        } else if session.current_state() == SessionState::Running {
            session.add_local_input(me.index(), bumpers::wander(me, driver.state().tick()))?;
            rollbacks += u32::from(driver.advance(&mut session)?.correction.is_some());
        }
        std::thread::sleep(FRAME);
    }
    let scores = &driver.confirmed_state().game.scores;
    eprintln!("{me}: {rollbacks} rollbacks, scores {scores:?}");
    println!("{}", driver.checksum(LAST_TICK)?);

    // The other peer may still lack the last inputs.
    for _ in 0..180 {
        session.poll_remote_clients();
        std::thread::sleep(FRAME);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(player) = std::env::args().nth(1) {
        return play(PlayerId(player.parse().or(Err("this example takes no arguments"))?));
    }
    let program = std::env::current_exe()?;
    let launch = |player: &str| {
        Command::new(&program).arg(player).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
    };
    let mut peers = [launch("0")?, launch("1")?];
    let mut outputs: Vec<_> = peers
        .iter_mut()
        .filter_map(|peer| Some(BufReader::new(peer.stdout.take()?).lines()))
        .collect();
    let mut next_lines = || {
        outputs
            .iter_mut()
            .map(|lines| Ok(lines.next().ok_or("a peer failed")??))
            .collect::<Result<Vec<_>, Box<dyn Error>>>()
    };

    for (peer, address) in peers.iter_mut().zip(next_lines()?.iter().rev()) {
        writeln!(peer.stdin.as_mut().ok_or("no pipe")?, "{address}")?;
    }
    let checksums = next_lines()?;
    peers.iter_mut().try_for_each(|peer| peer.wait().map(drop))?;
    println!("tick {LAST_TICK}: {} and {}", checksums[0], checksums[1]);
    if checksums[0] == checksums[1] { Ok(()) } else { Err("the checksums differ".into()) }
}

//! The server's process: it joins the authority to a socket, a clock and a replay file.

use std::collections::BTreeMap;
use std::net::UdpSocket;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};
use std::{io, thread};

use renet::{ClientId, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use super::Outcome;
use super::authority::Authority;
use super::game::{self, SEATS};
use super::protocol::{self, CHANNEL, Notice, PROTOCOL_ID};
use super::replay_file::ReplayFile;

/// How long a client may hold up the match, or stay connected without a word.
const PATIENCE: Duration = Duration::from_secs(2);

struct Server {
    authority: Authority,
    connections: RenetServer,
    transport: NetcodeServerTransport,
    /// When each client was last heard.
    heard: BTreeMap<ClientId, Instant>,
    last_update: Instant,
}

/// Serves until a line or the end of its input arrives. It prints its address first, and its checksum last.
pub fn run(replay: &Path) -> Outcome<()> {
    let mut server = Server::bind()?;
    let mut replay = ReplayFile::create(replay, server.authority.timeline.state())?;
    let stop = thread::spawn(|| io::stdin().read_line(&mut String::new()));
    let mut last_progress = Instant::now();
    loop {
        let (is_ending, before) = (stop.is_finished(), server.authority.timeline.confirmed_tick());
        server.receive()?;
        server.authority.advance(is_ending)?;
        // Laggards are judged right after their messages are read, so that a slow disk here blames nobody.
        let confirmed = server.authority.timeline.confirmed_tick();
        if confirmed > before {
            last_progress = Instant::now();
        } else if last_progress.elapsed() > PATIENCE {
            for client in server.authority.laggards() {
                server.dismiss(client, "it holds up the match")?;
            }
        }
        replay.record(&server.authority.timeline)?;
        server.send_and_wait();

        if is_ending && confirmed == server.authority.timeline.tick() {
            break;
        } else if confirmed.0 / 60 > before.0 / 60 {
            println!("tick {} is confirmed", confirmed.0 / 60 * 60);
        }
    }
    replay.finish()?;

    let timeline = &server.authority.timeline;
    let (tick, checksum) = (timeline.tick(), timeline.checksum(timeline.tick())?);
    println!("hits: {:?}", &timeline.state().game.hits[1..]);
    server.authority.broadcast(&Notice::End(tick, checksum));
    while server.connections.has_connections() {
        server.receive()?;
        server.authority.advance(true)?;
        server.send_and_wait();
    }
    println!("end: tick {tick}, {checksum}");
    Ok(())
}

impl Server {
    fn bind() -> Outcome<Self> {
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        println!("listening on {}", socket.local_addr()?);
        let config = ServerConfig {
            current_time: SystemTime::UNIX_EPOCH.elapsed()?,
            max_clients: 2 * usize::from(SEATS),
            protocol_id: PROTOCOL_ID,
            public_addresses: vec![socket.local_addr()?],
            // A real game hands out tokens from its matchmaker.
            authentication: ServerAuthentication::Unsecure,
        };
        Ok(Self {
            authority: Authority::new(game::start()?)?,
            connections: RenetServer::new(protocol::connection()),
            transport: NetcodeServerTransport::new(config, socket)?,
            heard: BTreeMap::new(),
            last_update: Instant::now(),
        })
    }

    fn receive(&mut self) -> Outcome<()> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_update, now);
        self.connections.update(elapsed);
        self.transport.update(elapsed, &mut self.connections)?;
        while let Some(event) = self.connections.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => _ = self.heard.insert(client_id, now),
                ServerEvent::ClientDisconnected { client_id, .. } => {
                    self.heard.remove(&client_id);
                    self.authority.remove(client_id)?;
                }
            }
        }
        for client in self.connections.clients_id() {
            while let Some(message) = self.connections.receive_message(client, CHANNEL) {
                self.heard.insert(client, now);
                if let Err(refusal) = self.authority.receive(client, &message) {
                    self.dismiss(client, &refusal.to_string())?;
                }
            }
            if self.heard.get(&client).is_some_and(|&heard| now - heard > PATIENCE) {
                self.dismiss(client, "it is silent")?;
            }
        }
        Ok(())
    }

    fn dismiss(&mut self, client: ClientId, reason: &str) -> Outcome<()> {
        println!("client {client:x} is sent away: {reason}");
        self.connections.disconnect(client);
        Ok(self.authority.remove(client)?)
    }

    fn send_and_wait(&mut self) {
        for (client, message) in self.authority.outbox.drain(..) {
            self.connections.send_message(client, CHANNEL, message);
        }
        self.transport.send_packets(&mut self.connections);
        thread::sleep(
            protocol::tick_time(&self.authority.timeline)
                .saturating_sub(self.last_update.elapsed()),
        );
    }
}

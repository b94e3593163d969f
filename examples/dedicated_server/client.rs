//! A client's process, played by a bot.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::thread;
use std::time::{Instant, SystemTime};

use lockframe::prelude::*;
use lockframe::rollback::{Compatibility, Desync};
use renet::RenetClient;
use renet_netcode::{ClientAuthentication, NetcodeClientTransport, generate_random_bytes};

use super::game::{self, SERVER, Tag};
use super::protocol::{self, CHANNEL, MAX_NOTICE_BYTES, Notice, PROTOCOL_ID, Request, TICK};
use super::{Outcome, bad_link};

const INPUT_DELAY: u32 = 2;
/// How often a client connects before it gives up.
const ATTEMPTS: u32 = 3;

/// A client with a seat.
pub struct Player {
    me: PlayerId,
    timeline: Timeline<Tag>,
    /// The tick that the bot saw last.
    seen: Option<Tick>,
    /// The tick after which this client spoils its own state, to show the repair.
    spoils_at: Option<Tick>,
    awaits_repair: bool,
    end: Option<Tick>,
    pub outbox: Vec<Request>,
}

/// Plays until the match ends, and prints its checksum. If it `desyncs`, it does so after a second of play.
pub fn run(server: SocketAddr, desyncs: bool) -> Outcome<()> {
    for _ in 0..ATTEMPTS {
        if let Some((tick, checksum)) = play(bad_link::open(server)?, desyncs)? {
            println!("end: tick {tick}, {checksum}");
            return Ok(());
        }
    }
    Err("the server cannot be reached, or sends this client away".into())
}

/// Returns `None` if the connection is lost.
fn play(server_addr: SocketAddr, desyncs: bool) -> Outcome<Option<(Tick, Checksum)>> {
    let client_id = u64::from_le_bytes(generate_random_bytes());
    let authentication = ClientAuthentication::Unsecure {
        protocol_id: PROTOCOL_ID,
        client_id,
        server_addr,
        user_data: None,
    };
    let (now, socket) = (SystemTime::UNIX_EPOCH.elapsed()?, UdpSocket::bind("127.0.0.1:0")?);
    let mut transport = NetcodeClientTransport::new(now, authentication, socket)?;
    let mut connection = RenetClient::new(protocol::connection());

    let frame = game::start()?.frame;
    let compatibility = Compatibility::new::<Tag>(frame.assets(), frame.settings());
    connection.send_message(CHANNEL, protocol::encode(&Request::Join(compatibility)));
    let (mut player, mut last_update) = (None::<Player>, Instant::now());
    loop {
        let elapsed = std::mem::replace(&mut last_update, Instant::now()).elapsed();
        connection.update(elapsed);
        if transport.update(elapsed, &mut connection).is_err() {
            return Ok(None);
        }
        while let Some(message) = connection.receive_message(CHANNEL) {
            match (protocol::decode::<_, MAX_NOTICE_BYTES>(&message)?, &mut player) {
                (Notice::Welcome(me, bytes), None) => {
                    player = Some(Player::new(me, &bytes, frame.assets(), desyncs)?);
                }
                (notice, Some(player)) => player.receive(notice)?,
                (_, None) => return Err("the server has spoken before its welcome".into()),
            }
        }
        if let Some(player) = &mut player {
            if let Some(end) = player.advance()? {
                transport.disconnect();
                return Ok(Some(end));
            }
            for request in player.outbox.drain(..) {
                connection.send_message(CHANNEL, protocol::encode(&request));
            }
        }
        if connection.is_connected() && transport.send_packets(&mut connection).is_err() {
            return Ok(None);
        }
        let tick_time =
            player.as_ref().map_or(TICK, |player| protocol::tick_time(&player.timeline));
        thread::sleep(tick_time.saturating_sub(last_update.elapsed()));
    }
}

impl Player {
    pub fn new(me: PlayerId, bytes: &[u8], assets: &Arc<AssetDb>, desyncs: bool) -> Outcome<Self> {
        let mut timeline = Timeline::from_bytes(bytes, assets, protocol::options())?;
        timeline.set_input_delay(INPUT_DELAY);
        let spoils_at = timeline.first_missing_input(me).filter(|_| desyncs).map(|join| join + 60);
        let outbox = Vec::new();
        Ok(Self { me, timeline, seen: None, spoils_at, awaits_repair: false, end: None, outbox })
    }

    pub fn receive(&mut self, notice: Notice) -> Outcome<()> {
        let timeline = &mut self.timeline;
        match notice {
            Notice::Welcome(..) => return Err("the server has sent a second welcome".into()),
            Notice::Joins(player, tick) => timeline.join(player, tick)?,
            Notice::Leaves(player, tick) => timeline.leave(player, tick)?,
            Notice::Input(player, tick, input) => timeline.add_input(player, tick, input)?,
            Notice::Pace(report) => timeline.add_pace_report(SERVER, report)?,
            Notice::Checksum(tick, checksum) => timeline.add_checksum(SERVER, tick, checksum)?,
            Notice::State(bytes) => {
                let state = GameState::from_bytes(&bytes, timeline.state().frame.assets())?;
                self.awaits_repair = false;
                let desync = timeline.adopt(state)?.desync;
                self.ask_for_repair(desync);
            }
            Notice::End(tick, checksum) => {
                timeline.add_checksum(SERVER, tick, checksum)?;
                self.end = Some(tick);
            }
        }
        Ok(())
    }

    /// Runs a tick, or several to catch up. Returns the end of the match once it has reached that.
    pub fn advance(&mut self) -> Outcome<Option<(Tick, Checksum)>> {
        for _ in 0..=self.timeline.ready_ticks().saturating_sub(INPUT_DELAY.into()) {
            let (mut input, tick) =
                (game::bot(self.me, self.timeline.state()), self.timeline.tick());
            // A waiting timeline shows one tick again and again, and keeps every command for the next input.
            if self.seen.replace(tick) == Some(tick) {
                input.commands.clear();
            }
            let inputs = self.timeline.add_local_input(self.me, input)?;
            self.outbox.extend(inputs.into_iter().map(|(tick, input)| Request::Input(tick, input)));
            let desync = self.timeline.advance()?.desync;
            self.ask_for_repair(desync);
        }
        self.outbox.push(Request::Pace(self.timeline.pace_report(SERVER)));

        let confirmed = self.timeline.confirmed_tick();
        if self.spoils_at.take_if(|tick| *tick <= confirmed).is_some() {
            let mut spoiled = self.timeline.confirmed_state().clone();
            spoiled.game.hits[self.me.index()] += 100;
            self.timeline.adopt(spoiled)?;
        }
        match self.end {
            Some(tick) if tick <= confirmed && !self.awaits_repair => {
                Ok(Some((tick, self.timeline.checksum(tick)?)))
            }
            _ => Ok(None),
        }
    }

    fn ask_for_repair(&mut self, desync: Option<Desync>) {
        if let Some(desync) = desync.filter(|_| !self.awaits_repair) {
            eprintln!("{}: {desync}", self.me);
            self.awaits_repair = true;
            self.outbox.push(Request::Repair);
        }
    }
}

//! The server's rules, without a transport: it seats clients, checks and relays their inputs, and repairs them.

use std::collections::BTreeMap;

use lockframe::codec::EncodeError;
use lockframe::prelude::*;
use lockframe::rollback::{Compatibility, Incompatibility, TimelineError};
use renet::ClientId;

use super::game::{SEATS, SERVER, Tag};
use super::protocol::{self, CHECKSUM_INTERVAL, MAX_REQUEST_BYTES, MessageError, Notice, Request};

/// A joiner gets so many ticks to load the match and catch up.
const TICKS_TO_JOIN: u64 = 30;

/// Why a client is sent away.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Message(#[from] MessageError),
    #[error(transparent)]
    Incompatible(#[from] Incompatibility),
    #[error(transparent)]
    Timeline(#[from] TimelineError),
    #[error(transparent)]
    Encode(#[from] EncodeError),
    #[error("every seat is taken")]
    Full,
    #[error("the match is over")]
    Over,
    #[error("a message came out of turn")]
    OutOfTurn,
}

pub struct Authority {
    pub timeline: Timeline<Tag>,
    compatibility: Compatibility,
    players: BTreeMap<ClientId, PlayerId>,
    /// The clients that have asked for the state in this tick. Each gets it once, however often it asks.
    to_repair: BTreeMap<ClientId, PlayerId>,
    /// The next tick whose checksum is sent.
    next_checksum: Tick,
    is_ending: bool,
    /// The messages to send, in order.
    pub outbox: Vec<(ClientId, Vec<u8>)>,
}

impl Authority {
    pub fn new(start: GameState<Tag>) -> Result<Self, TimelineError> {
        let compatibility = Compatibility::new::<Tag>(start.frame.assets(), start.frame.settings());
        let (tick, mut timeline) = (start.tick(), Timeline::new(start, SEATS, protocol::options()));
        (1..SEATS).try_for_each(|seat| timeline.leave(PlayerId(seat), tick))?;
        let (players, to_repair, is_ending, outbox) = Default::default();
        Ok(Self {
            timeline,
            compatibility,
            players,
            to_repair,
            next_checksum: tick,
            is_ending,
            outbox,
        })
    }

    /// Nothing of a refused message has any effect.
    pub fn receive(&mut self, client: ClientId, bytes: &[u8]) -> Result<(), Refusal> {
        match (protocol::decode::<_, MAX_REQUEST_BYTES>(bytes)?, self.players.get(&client).copied())
        {
            (Request::Join(_), None) if self.is_ending => return Err(Refusal::Over),
            (Request::Join(theirs), None) => self.seat(client, &theirs)?,
            (Request::Input(tick, input), Some(player))
                if Some(tick) == self.timeline.first_missing_input(player) =>
            {
                self.timeline.add_input(player, tick, input.clone())?;
                self.broadcast(&Notice::Input(player, tick, input));
            }
            (Request::Pace(report), Some(player)) => {
                self.timeline.add_pace_report(player, report)?
            }
            (Request::Repair, Some(player)) => _ = self.to_repair.insert(client, player),
            _ => return Err(Refusal::OutOfTurn),
        }
        Ok(())
    }

    fn seat(&mut self, client: ClientId, theirs: &Compatibility) -> Result<(), Refusal> {
        self.compatibility.check(theirs)?;
        let tick = self.timeline.tick() + TICKS_TO_JOIN;
        // A player who has gone may have sent inputs far ahead, and keeps the seat until those are played.
        let is_free = |&seat: &PlayerId| !self.timeline.is_present(seat, tick);
        let player = (1..SEATS).map(PlayerId).find(is_free).ok_or(Refusal::Full)?;
        self.timeline.join(player, tick)?;
        self.broadcast(&Notice::Joins(player, tick));
        self.players.insert(client, player);
        self.send(client, &Notice::Welcome(player, self.timeline.to_bytes()?));
        println!("{player} joins at tick {tick}");
        Ok(())
    }

    /// Empties a client's seat after its last input, which every other client has been sent.
    pub fn remove(&mut self, client: ClientId) -> Result<(), TimelineError> {
        if let Some(player) = self.players.remove(&client)
            && let Some(tick) = self.timeline.first_missing_input(player)
        {
            self.timeline.leave(player, tick)?;
            self.broadcast(&Notice::Leaves(player, tick));
            println!("{player} leaves at tick {tick}");
        }
        Ok(())
    }

    /// The clients whose inputs the confirmed tick waits for.
    pub fn laggards(&self) -> Vec<ClientId> {
        let confirmed = Some(self.timeline.confirmed_tick());
        let lags = |player: PlayerId| self.timeline.first_missing_input(player) == confirmed;
        self.players
            .iter()
            .filter(|&(_, &player)| lags(player))
            .map(|(&client, _)| client)
            .collect()
    }

    /// Runs a tick, unless the match is ending or must wait.
    pub fn advance(&mut self, is_ending: bool) -> Result<(), TimelineError> {
        self.is_ending = is_ending;
        if is_ending {
            self.timeline.correct()?;
        } else {
            for (tick, input) in self.timeline.add_local_input(SERVER, PlayerInput::default())? {
                self.broadcast(&Notice::Input(SERVER, tick, input));
            }
            self.timeline.advance()?;
        }
        while self.next_checksum <= self.timeline.confirmed_tick() {
            let tick = self.next_checksum;
            self.broadcast(&Notice::Checksum(tick, self.timeline.checksum(tick)?));
            self.next_checksum = tick + CHECKSUM_INTERVAL;
        }
        for (client, player) in std::mem::take(&mut self.to_repair) {
            self.send(client, &Notice::State(self.timeline.confirmed_state().to_bytes()?));
            println!("{player} is repaired at tick {}", self.timeline.confirmed_tick());
        }
        for (client, player) in self.players.clone() {
            self.send(client, &Notice::Pace(self.timeline.pace_report(player)));
        }
        Ok(())
    }

    pub fn broadcast(&mut self, notice: &Notice) {
        let bytes = protocol::encode(notice);
        self.outbox.extend(self.players.keys().map(|&client| (client, bytes.clone())));
    }

    fn send(&mut self, client: ClientId, notice: &Notice) {
        self.outbox.push((client, protocol::encode(notice)));
    }
}

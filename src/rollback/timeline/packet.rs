//! Packets that carry all that two peers must tell each other, over a transport that promises nothing.
//!
//! Each packet repeats the inputs that its receiver has not acknowledged, so a lost one costs no round trip.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{PaceReport, Timeline, TimelineError};
use crate::codec::{Checksum, Document};
use crate::frame::Tick;
use crate::rollback::{Game, PlayerId, PlayerInput};

/// Packets carry the checksum of each tick that is a multiple of this.
const CHECKSUM_INTERVAL: u64 = 10;
/// The most inputs in a packet, which keeps one of small inputs within a datagram.
const MAX_INPUTS: usize = 32;

/// A tuple, so that no field's name is sent.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Packet<G: Game>(
    /// The sender's inputs that the receiver may lack, with their commands.
    Vec<(Tick, G::Input, Vec<G::Command>)>,
    /// The first tick for which the sender lacks the receiver's input.
    Tick,
    Option<(Tick, Checksum)>,
    PaceReport,
);

/// What one player's packets have told another.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// The first tick for which their sender may lack the other's input.
    wanted: Tick,
    /// The tick of the latest checksum. Many packets repeat it, and it is compared once.
    checked: Option<Tick>,
}

impl<G: Game> Timeline<G> {
    /// What a player at this peer sends to another in each frame: its inputs, an acknowledgement, a checksum and a
    /// [pace report](Self::pace_report). The transport may lose, repeat and reorder packets.
    ///
    /// # Errors
    /// A player is unknown, an input that the receiver lacks has left the history, or something cannot be encoded.
    pub fn write_packet(
        &mut self,
        sender: PlayerId,
        receiver: PlayerId,
    ) -> Result<Vec<u8>, TimelineError> {
        self.check(sender, self.tick())?;
        self.check(receiver, self.tick())?;
        let (oldest, confirmed) = (self.oldest_tick(), self.confirmed_tick());
        let first = self.links.get(&(receiver, sender)).map_or(oldest, |link| link.wanted);
        self.check(sender, first.min(confirmed))?;

        let applied = (first.max(oldest).0..confirmed.0).map(Tick).filter_map(|tick| {
            let input = &self.inputs_at(tick)?[sender.index()];
            input.is_present().then_some((tick, input))
        });
        let waiting = self.seats[sender.index()].inputs.range(first.max(confirmed)..);
        let inputs = applied
            .chain(waiting.map(|(&tick, input)| (tick, input)))
            .take(MAX_INPUTS)
            .map(|(tick, input)| (tick, input.input, input.commands.clone()))
            .collect();
        let wanted = self.first_missing_input(receiver).unwrap_or(confirmed);
        let packet = Packet::<G>(inputs, wanted, self.due_checksum()?, self.pace_report(receiver));
        Ok(Document::new(&packet)?.0)
    }

    /// Takes what [`write_packet`](Self::write_packet) gave for the same two players.
    ///
    /// # Errors
    /// The bytes are no packet of this game, or as for [`add_input`](Self::add_input). The packet's inputs
    /// before a refused one count.
    pub fn read_packet(
        &mut self,
        sender: PlayerId,
        receiver: PlayerId,
        bytes: &[u8],
    ) -> Result<(), TimelineError> {
        self.check(sender, self.tick())?;
        self.check(receiver, self.tick())?;
        let Packet::<G>(inputs, wanted, checksum, pace) =
            Document::decode(bytes).or(Err(TimelineError::DamagedPacket(sender)))?;
        let oldest = self.oldest_tick();
        for (tick, input, commands) in inputs.into_iter().filter(|&(tick, ..)| tick >= oldest) {
            let mut input = PlayerInput::new(input);
            input.commands = commands;
            self.add_input(sender, tick, input)?;
        }
        let mut link = self.links.get(&(sender, receiver)).copied().unwrap_or_default();
        link.wanted = link.wanted.max(wanted);
        if let Some((tick, checksum)) = checksum
            && tick >= oldest
            && Some(tick) > link.checked
        {
            self.add_checksum(sender, tick, checksum)?;
            link.checked = Some(tick);
        }
        self.links.insert((sender, receiver), link);
        self.add_pace_report(sender, pace)
    }

    /// The latest checksum to send. Each is worked out once.
    fn due_checksum(&mut self) -> Result<Option<(Tick, Checksum)>, TimelineError> {
        let due = Tick(self.confirmed_tick().0 / CHECKSUM_INTERVAL * CHECKSUM_INTERVAL);
        if due >= self.oldest_tick() && self.sent_checksum.is_none_or(|(tick, _)| tick != due) {
            self.sent_checksum = Some((due, self.checksum(due)?));
        }
        Ok(self.sent_checksum)
    }
}

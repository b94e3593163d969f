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
/// What inputs may take of a packet. With the rest that is under 1,200 bytes, which any network carries in one datagram.
const INPUT_BYTES: usize = 1100;

/// Some of one player's real inputs. Like a packet, it is a tuple, so that no field's name is sent.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Inputs<G: Game>(
    PlayerId,
    /// The first tick that the writer still has.
    Tick,
    Vec<(Tick, G::Input, Vec<G::Command>)>,
);

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct Packet<G: Game>(
    /// The receiver.
    PlayerId,
    /// The sender's inputs that the receiver may lack.
    Inputs<G>,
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
    /// [pace report](Self::pace_report). The transport may lose, repeat and reorder packets. One has under 1,200 bytes,
    /// unless the input and the commands of a single tick take more than 1,100.
    ///
    /// # Errors
    /// A player is unknown, or something cannot be encoded.
    pub fn write_packet(
        &mut self,
        sender: PlayerId,
        receiver: PlayerId,
    ) -> Result<Vec<u8>, TimelineError> {
        self.check(receiver, self.tick())?;
        let link = self.links.get(&(receiver, sender)).copied().unwrap_or_default();
        let inputs = self.real_inputs(sender, link.wanted)?;
        let wanted = self.first_missing_input(receiver).unwrap_or(self.confirmed_tick());
        let packet =
            Packet(receiver, inputs, wanted, self.due_checksum()?, self.pace_report(receiver));
        Ok(Document::new(&packet)?.0)
    }

    /// Takes what [`write_packet`](Self::write_packet) gave for the same two players.
    ///
    /// # Errors
    /// The packet is between other players, or as for [`read_inputs`](Self::read_inputs).
    pub fn read_packet(
        &mut self,
        sender: PlayerId,
        receiver: PlayerId,
        bytes: &[u8],
    ) -> Result<(), TimelineError> {
        self.check(receiver, self.tick())?;
        let Packet(addressee, inputs, wanted, checksum, pace) =
            Document::decode(bytes).or(Err(TimelineError::DamagedPacket))?;
        if (inputs.0, addressee) != (sender, receiver) {
            return Err(TimelineError::MisaddressedPacket {
                sender: inputs.0,
                receiver: addressee,
            });
        }
        self.add_inputs(inputs)?;
        let mut link = self.links.get(&(sender, receiver)).copied().unwrap_or_default();
        link.wanted = link.wanted.max(wanted);
        if let Some((tick, checksum)) = checksum
            && tick >= self.oldest_tick()
            && Some(tick) > link.checked
        {
            self.add_checksum(sender, tick, checksum)?;
            link.checked = Some(tick);
        }
        self.links.insert((sender, receiver), link);
        self.add_pace_report(sender, pace)
    }

    /// Any player's real inputs from a tick on, as many as fit a packet. They are for a spectator, or for a peer who lacks
    /// the last ones of a player who has gone. That peer names its [`first_missing_input`](Self::first_missing_input).
    ///
    /// # Errors
    /// The player is unknown, or an input cannot be encoded.
    pub fn write_inputs(&self, player: PlayerId, from: Tick) -> Result<Vec<u8>, TimelineError> {
        Ok(Document::new(&self.real_inputs(player, from)?)?.0)
    }

    /// Takes what [`write_inputs`](Self::write_inputs) gave. It may speak for any player, so it must come from a trusted peer.
    ///
    /// # Errors
    /// The bytes are damaged or of another game, or their writer has forgotten an input that this peer lacks. Or as for
    /// [`add_input`](Self::add_input), and the inputs before the refused one then count.
    pub fn read_inputs(&mut self, bytes: &[u8]) -> Result<(), TimelineError> {
        self.add_inputs(Document::decode(bytes).or(Err(TimelineError::DamagedPacket))?)
    }

    fn real_inputs(&self, player: PlayerId, from: Tick) -> Result<Inputs<G>, TimelineError> {
        self.check(player, self.tick())?;
        let (oldest, confirmed) = (self.oldest_tick(), self.confirmed_tick());
        let applied = (from.max(oldest).0..confirmed.0).map(Tick).filter_map(|tick| {
            let input = &self.inputs_at(tick)?[player.index()];
            input.is_present().then_some((tick, input))
        });
        let waiting = self.seats[player.index()].inputs.range(from.max(confirmed)..);

        let (mut entries, mut bytes) = (Vec::new(), 0);
        for (tick, input) in applied.chain(waiting.map(|(&tick, input)| (tick, input))) {
            let entry = (tick, input.input, input.commands.clone());
            bytes += Document::new(&entry)?.0.len();
            if bytes > INPUT_BYTES && !entries.is_empty() {
                break;
            }
            entries.push(entry);
        }
        Ok(Inputs(player, oldest, entries))
    }

    fn add_inputs(
        &mut self,
        Inputs(player, writers_oldest, entries): Inputs<G>,
    ) -> Result<(), TimelineError> {
        self.check(player, self.tick())?;
        let oldest = self.oldest_tick();
        if let Some(tick) = self.first_missing_input(player).filter(|&tick| tick < writers_oldest) {
            return Err(TimelineError::TooOld { tick, oldest: writers_oldest });
        }
        for (tick, input, commands) in entries.into_iter().filter(|&(tick, ..)| tick >= oldest) {
            let mut input = PlayerInput::new(input);
            input.commands = commands;
            self.add_input(player, tick, input)?;
        }
        Ok(())
    }

    /// The first tick whose inputs a player may still need from this peer's packets. The lead bounds what one can claim.
    pub(super) fn first_unacknowledged_tick(&self) -> Tick {
        let confirmed = self.confirmed_tick();
        let of_players =
            self.links.iter().filter(|((player, _), _)| self.is_present(*player, confirmed));
        let first = of_players.map(|(_, link)| link.wanted).min().unwrap_or(confirmed);
        first.max(confirmed - self.options.max_lead.into())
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

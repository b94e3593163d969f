//! What a timeline refuses.

use crate::codec::EncodeError;
use crate::frame::Tick;
use crate::rollback::PlayerId;

/// Why a timeline refused something. It is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimelineError {
    /// The match has fewer players.
    #[error("there is no {0} in this match")]
    UnknownPlayer(PlayerId),
    /// The tick has left the history.
    #[error("tick {tick} is older than the history, which starts at {oldest}")]
    TooOld {
        /// The tick that was given.
        tick: Tick,
        /// The oldest that is kept.
        oldest: Tick,
    },
    /// The tick is farther ahead of the present than the options allow, which by default is 4,096.
    #[error("tick {tick} is too far ahead of the present, {present}")]
    TooNew {
        /// The tick that was given.
        tick: Tick,
        /// The latest state's.
        present: Tick,
    },
    /// The tick may still change, so it has no checksum to compare.
    #[error("tick {tick} is not confirmed yet: {confirmed} is the latest that is")]
    Unconfirmed {
        /// The tick that was given.
        tick: Tick,
        /// The latest confirmed one.
        confirmed: Tick,
    },
    /// A player sent two different inputs for one tick.
    #[error("{player} already gave another input for tick {tick}")]
    ConflictingInput {
        /// The sender.
        player: PlayerId,
        /// The input's tick.
        tick: Tick,
    },
    /// An input is larger than the options allow.
    #[error("the input of {player} takes {bytes} bytes, which is more than allowed")]
    TooLarge {
        /// The sender.
        player: PlayerId,
        /// Its size, with its commands.
        bytes: usize,
    },
    /// An input is marked as that of an empty seat. Only [`leave`](super::Timeline::leave) empties one.
    #[error("the input of {0} is marked as absent")]
    AbsentInput(PlayerId),
    /// A player was to join or leave at a tick that has been confirmed otherwise.
    #[error("{player} cannot join or leave at tick {tick}, since {confirmed} is confirmed already")]
    TooLate {
        /// Whose seat it is.
        player: PlayerId,
        /// The tick that was given.
        tick: Tick,
        /// The latest confirmed one.
        confirmed: Tick,
    },
    /// A state to adopt has other assets than the match.
    #[error("the state has other assets than this match")]
    OtherAssets,
    /// The game's state cannot be encoded.
    #[error(transparent)]
    Encode(#[from] EncodeError),
    /// Bytes are not what [`write_packet`](super::Timeline::write_packet) gives in this game.
    #[error("this is a damaged packet, or one of another game")]
    DamagedPacket,
    /// A packet was read for other players than it was written for.
    #[error("this packet is from {sender} to {receiver}")]
    MisaddressedPacket {
        /// Who wrote it.
        sender: PlayerId,
        /// Whom it is for.
        receiver: PlayerId,
    },
}

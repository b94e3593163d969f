//! What the driver needs to know of each kind of session.

use std::vec::Vec;

use ggrs::{DesyncDetection, P2PSession, PlayerHandle, SpectatorSession, SyncTestSession};

use crate::rollback::PlayerId;

/// Which states' checksums a session looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hashing {
    #[default]
    Never,
    Confirmed,
    EverySave,
}

#[derive(Debug, Default)]
pub struct Status {
    /// The frame that the session will simulate next.
    pub frame: ggrs::Frame,
    pub max_prediction: usize,
    pub hashing: Hashing,
    /// The local players, if their inputs go to other players.
    pub senders: Vec<PlayerHandle>,
    pub has_spectators: bool,
    /// The other player, if there is just one.
    pub lone_remote: Option<PlayerId>,
}

pub trait Sealed {
    fn status(&self) -> Status;
}

impl<C: ggrs::Config> Sealed for P2PSession<C> {
    fn status(&self) -> Status {
        let remotes = self.remote_player_handles();
        let is_compared = self.desync_detection() != DesyncDetection::Off;
        Status {
            frame: self.current_frame(),
            max_prediction: self.max_prediction(),
            hashing: if is_compared { Hashing::Confirmed } else { Hashing::Never },
            senders: if remotes.is_empty() { Vec::new() } else { self.local_player_handles() },
            has_spectators: self.num_spectators() > 0,
            lone_remote: match remotes[..] {
                [only] => u8::try_from(only).ok().map(PlayerId),
                _ => None,
            },
        }
    }
}

impl<C: ggrs::Config> Sealed for SpectatorSession<C> {
    fn status(&self) -> Status {
        // A spectator counts the frame that it has last simulated.
        Status { frame: self.current_frame() + 1, ..Status::default() }
    }
}

impl<C: ggrs::Config> Sealed for SyncTestSession<C> {
    fn status(&self) -> Status {
        Status {
            frame: self.current_frame(),
            max_prediction: self.max_prediction(),
            hashing: Hashing::EverySave,
            ..Status::default()
        }
    }
}

//! Tells before a match whether two peers would stay in step.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::Game;
use crate::assets::AssetDb;
use crate::codec::{Checksum, SIMULATION_VERSION, hash_bytes, hash_record, hash_value};
use crate::frame::Settings;

/// All that peers must share, in a few bytes for a lobby to exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Compatibility {
    simulation_version: u32,
    game: u64,
    game_version: u32,
    assets: Checksum,
    settings: u64,
}

/// Why a peer would desync.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Incompatibility {
    /// It runs another game.
    #[error("the peer runs another game")]
    Game,
    /// It runs this version of the game.
    #[error("the peer runs another version of the game, {0}")]
    GameVersion(u32),
    /// It has this [`SIMULATION_VERSION`].
    #[error("the peer has another simulation version, {0}")]
    SimulationVersion(u32),
    /// Its assets differ.
    #[error("the peer has other materials or colliders")]
    Assets,
    /// Its settings differ.
    #[error("the peer has other physics settings")]
    Settings,
}

impl Compatibility {
    /// The value of this build of a game, with these assets and settings.
    pub fn new<G: Game>(assets: &AssetDb, settings: Settings) -> Self {
        Self {
            simulation_version: SIMULATION_VERSION,
            game: hash_bytes(G::NAME.as_bytes()),
            game_version: G::VERSION,
            assets: assets.fingerprint(),
            settings: hash_record(&settings),
        }
    }

    /// The value as one number, for a matchmaker that can only compare.
    pub fn checksum(&self) -> Checksum {
        Checksum::from_bits(hash_value(self, &mut Vec::new()))
    }

    /// Accepts a peer, or says why not.
    ///
    /// # Errors
    /// The first thing in which the peer differs.
    pub fn check(&self, peer: &Self) -> Result<(), Incompatibility> {
        let checks = [
            (self.game == peer.game, Incompatibility::Game),
            (
                self.game_version == peer.game_version,
                Incompatibility::GameVersion(peer.game_version),
            ),
            (
                self.simulation_version == peer.simulation_version,
                Incompatibility::SimulationVersion(peer.simulation_version),
            ),
            (self.assets == peer.assets, Incompatibility::Assets),
            (self.settings == peer.settings, Incompatibility::Settings),
        ];
        checks
            .into_iter()
            .try_for_each(|(agrees, reason)| if agrees { Ok(()) } else { Err(reason) })
    }
}

//! Tells before a match whether two peers would stay in step.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::Game;
use crate::assets::AssetDb;
use crate::codec::{Checksum, Document, SIMULATION_VERSION, hash_bytes, hash_record, hash_value};
use crate::frame::Settings;
use crate::math::Fx;

/// All that peers must share, in a few bytes for a lobby to exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Compatibility {
    simulation_version: u32,
    game: u64,
    game_version: u32,
    assets: Checksum,
    settings: u64,
    /// The hash of a number as it stands in a game's state, which features of `fixed` can change.
    #[serde(default)]
    number_encoding: u64,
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
    /// It writes numbers in another way, and so has other checksums for the same game. Some crate in just
    /// one of the two builds turns on the feature `serde-str` of `fixed`.
    #[error(
        "the peer writes numbers in another way: one build has the feature `serde-str` of `fixed`"
    )]
    NumberEncoding,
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
            number_encoding: Document::new(&Fx::ONE).map_or(0, |one| hash_bytes(&one.0)),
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
            (self.number_encoding == peer.number_encoding, Incompatibility::NumberEncoding),
        ];
        checks
            .into_iter()
            .try_for_each(|(agrees, reason)| if agrees { Ok(()) } else { Err(reason) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rollback::Turn;

    #[derive(Clone, Serialize, Deserialize)]
    struct Nothing;

    impl Game for Nothing {
        const NAME: &str = "nothing";
        const VERSION: u32 = 1;
        type Input = ();
        type Command = ();
        type Cue = ();

        fn before_step(&mut self, _: &mut Turn<'_, Self>) {}
    }

    #[test]
    fn a_peer_that_writes_a_number_as_its_bare_bits_is_refused() {
        let own = Compatibility::new::<Nothing>(&AssetDb::builder().build(), Settings::default());
        let as_with_serde_str = Document::new(&Fx::ONE.to_bits()).unwrap();
        let peer = Compatibility { number_encoding: hash_bytes(&as_with_serde_str.0), ..own };
        assert_eq!(own.check(&peer), Err(Incompatibility::NumberEncoding));
        assert_ne!(own.checksum(), peer.checksum());
    }
}

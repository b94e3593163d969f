//! Levels, snapshots, deltas and diffs.

use std::sync::Arc;

use lockframe::prelude::{Game, GameState};
use lockframe::snapshot::{AssetSource, Snapshot, SnapshotError};

use crate::game::HostGame;
use crate::{Assets, BodyId, Error, Frame, Result};

impl Frame {
    /// The bodies and joints of a level that `lockframe bake` wrote. To spawn what it lacks, give it assets that were read
    /// from the same bytes, and then added to.
    pub fn from_level(bytes: &[u8], assets: Option<&Assets>) -> Result<Self> {
        let level = Snapshot::from_level_bytes(bytes)?;
        let Some(assets) = assets else { return Self::of_snapshot(&level) };
        let source = AssetSource::Migrate(assets.database()?);
        Self::of_snapshot(&Snapshot::from_bytes(&level.to_bytes(), source)?)
    }

    /// Reads a snapshot, with the assets that it was saved with. Without those, it must hold them itself. Of one that a
    /// Rust game or an engine has saved, it reads the physics alone.
    pub fn from_bytes(bytes: &[u8], assets: Option<&Assets>) -> Result<Self> {
        let source = match assets {
            Some(assets) => AssetSource::Exactly(assets.database()?),
            None => AssetSource::Embedded,
        };
        Self::of_snapshot(&Snapshot::from_bytes(bytes, source)?)
    }

    /// A snapshot to send or to store. With its assets in it, the tool can view, run and diff it.
    pub fn to_bytes(&self, with_assets: bool) -> Result<Vec<u8>> {
        Ok(self.snapshot()?.with_assets(with_assets).to_bytes())
    }

    /// The bytes that turn a base into this frame. Their number follows what differs.
    pub fn to_delta(&self, base: &Self) -> Result<Vec<u8>> {
        if !self.has_game() && !base.has_game() {
            return Ok(self.state.frame.to_delta(&base.state.frame));
        }
        Ok(self.state.to_delta(&base.state)?)
    }

    /// Applies a delta whose base equals this frame.
    pub fn apply_delta(&mut self, delta: &[u8]) -> Result<()> {
        match GameState::from_delta(&self.state, delta) {
            Err(SnapshotError::NoGame) if !self.has_game() => {
                self.state.frame = lockframe::frame::Frame::from_delta(&self.state.frame, delta)?;
            }
            state => self.state = state?,
        }
        Ok(())
    }

    /// Each field in which another frame differs, a line each. It is empty for equal frames.
    pub fn diff(&self, other: &Self) -> Result<String> {
        let own = self.state.to_snapshot()?.with_names((*self.names).clone());
        let differences = own.diff(&other.state.to_snapshot()?);
        Ok(differences.iter().map(|difference| format!("{difference}\n")).collect())
    }

    /// The assets that it was made with.
    pub fn assets(&self) -> Result<Assets> {
        Assets::of(self.state.frame.assets().clone())
    }

    /// The body of a name in the level or snapshot that the frame was read from. Names are no state: a rule's frame and a
    /// late joiner's have none. So look them up in the level, before a match.
    pub fn find_body(&self, name: &str) -> Result<BodyId> {
        let found = self.names.iter().find(|(_, own)| *own == name).map(|(&id, _)| id.into());
        found.ok_or_else(|| Error::not_found(format!("this frame has no body named {name:?}")))
    }

    fn snapshot(&self) -> Result<Snapshot> {
        let snapshot = match self.has_game() {
            true => self.state.to_snapshot()?,
            false => Snapshot::new(self.state.frame.clone()),
        };
        Ok(snapshot.with_names((*self.names).clone()))
    }

    pub(crate) fn of_snapshot(snapshot: &Snapshot) -> Result<Self> {
        let frame = match snapshot.game() {
            Some(game) if game.name == HostGame::NAME => {
                Self::of(GameState::from_snapshot(snapshot)?)
            }
            _ => snapshot.frame().clone().into(),
        };
        Ok(frame.with_names(&Arc::new(snapshot.names().clone())))
    }
}

//! Binds saved state to an asset database.

use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::SnapshotError;
use crate::assets::{AssetChange, AssetDb, AssetKind, Change, ColliderId, Manifest, MaterialId};
use crate::frame::Frame;
use crate::frame::state::{Caches, State};

/// Where a loaded frame gets its assets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AssetSource {
    /// From the file, which must have been saved with them.
    Embedded,
    /// This database, which must equal the one that the file was saved with.
    Exactly(Arc<AssetDb>),
    /// This database, which may have been patched since. Bodies keep their assets by name, masses
    /// that came from a density follow the new shapes, and an asset in use must not be gone. If one
    /// in use was altered, every body wakes. Contacts that still touch go on without an event.
    Migrate(Arc<AssetDb>),
}

impl From<Arc<AssetDb>> for AssetSource {
    fn from(assets: Arc<AssetDb>) -> Self {
        Self::Exactly(assets)
    }
}

impl From<&Arc<AssetDb>> for AssetSource {
    fn from(assets: &Arc<AssetDb>) -> Self {
        Self::Exactly(assets.clone())
    }
}

impl AssetSource {
    pub(super) fn bind(
        self,
        saved: &Manifest<'_>,
        embedded: Option<&[u8]>,
        mut state: State,
        caches: Option<Caches>,
    ) -> Result<Frame, SnapshotError> {
        let (assets, may_differ) = match self {
            Self::Embedded => {
                (AssetDb::from_bytes(embedded.ok_or(SnapshotError::NoAssets)?)?, false)
            }
            Self::Exactly(assets) => (assets, false),
            Self::Migrate(assets) => (assets, true),
        };
        let mut changes = saved.changes_to(&assets.manifest());
        let mut is_altered = false;
        if may_differ {
            keep_those_in_use(&mut changes, &state, &assets);
            is_altered = !changes.is_empty();
            changes.retain(|asset| asset.change == Change::Removed);
            if (is_altered || caches.is_none()) && changes.is_empty() {
                state.adapt_to(&assets).map_err(SnapshotError::Migration)?;
            }
        }
        if !changes.is_empty() {
            return Err(SnapshotError::AssetsDiffer(changes));
        }
        let mut frame = Frame::assemble(assets, state, caches)?;
        if is_altered {
            frame.refit_all();
        }
        Ok(frame)
    }
}

fn keep_those_in_use(changes: &mut Vec<AssetChange>, state: &State, assets: &AssetDb) {
    let identities = || state.identities.iter().map(|(_, identity)| identity);
    let colliders: BTreeSet<_> = identities().filter_map(|body| body.collider).collect();
    let shapes = colliders
        .iter()
        .filter_map(|&id| assets.baked_shape(id).ok())
        .chain(state.shapes.iter().map(|(_, shape)| shape));
    let named = identities().map(|body| body.material).chain([state.settings.default_material()]);
    let named = named.chain(state.material_rules.0.keys().flatten().copied()).flatten();
    let materials: BTreeSet<_> =
        named.chain(shapes.flat_map(|shape| shape.collider().materials())).collect();
    changes.retain(|asset| match asset.kind {
        AssetKind::Material => materials.contains(&MaterialId::from_name(&asset.name)),
        AssetKind::Collider => colliders.contains(&ColliderId::from_name(&asset.name)),
    });
}

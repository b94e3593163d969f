//! The list of a database's assets, which files hold so that they can say what has changed.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::AssetKind;
use crate::codec::records;

/// Each asset's name and the hash of its content, in order of name.
#[derive(Debug)]
pub(crate) struct Manifest<'a> {
    pub materials: Vec<(&'a str, u64)>,
    pub colliders: Vec<(&'a str, u64)>,
}

records! {
    Manifest<'a> { materials, colliders }
}

/// What became of an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Only the newer database has it.
    Added,
    /// Only the older database has it.
    Removed,
    /// Both have the name, with different content.
    Altered,
}

/// One asset in which two databases differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssetChange {
    /// The asset's kind.
    pub kind: AssetKind,
    /// The asset's name.
    pub name: String,
    /// What became of it.
    pub change: Change,
}

impl fmt::Display for AssetChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let change = match self.change {
            Change::Added => "is new",
            Change::Removed => "is gone",
            Change::Altered => "was altered",
        };
        write!(f, "{} {:?} {change}", self.kind, self.name)
    }
}

impl Manifest<'_> {
    /// In order of kind and name.
    pub fn changes_to(&self, newer: &Manifest<'_>) -> Vec<AssetChange> {
        let mut hashes = BTreeMap::<_, [Option<u64>; 2]>::new();
        for (side, [materials, colliders]) in
            [[&self.materials, &self.colliders], [&newer.materials, &newer.colliders]]
                .into_iter()
                .enumerate()
        {
            for (kind, assets) in
                [(AssetKind::Material, materials), (AssetKind::Collider, colliders)]
            {
                assets.iter().for_each(|&(name, hash)| {
                    hashes.entry((kind, name)).or_default()[side] = Some(hash)
                });
            }
        }
        let changed = hashes.into_iter().filter(|(_, [old, new])| old != new);
        let changes = changed.map(|((kind, name), hashes)| {
            let change = match hashes {
                [None, _] => Change::Added,
                [_, None] => Change::Removed,
                _ => Change::Altered,
            };
            AssetChange { kind, name: name.into(), change }
        });
        changes.collect()
    }
}

//! The keys by which a `[[body]]` names others, which may come later in the file.

use std::collections::BTreeMap;
use std::vec::Vec;

use super::bodies::Spawned;
use super::table::{Parsed, Table};
use crate::frame::{Frame, FrameError, Ignore};

pub(super) const IGNORES: [(&str, Ignore); 2] =
    [("ignore", Ignore::Always), ("ignore_until_separated", Ignore::UntilSeparated)];

pub(super) fn connect(
    tables: &[Table<'_>],
    Spawned { ids, orphans }: &Spawned<'_>,
    frame: &mut Frame,
) -> Parsed<()> {
    let mut waiting = BTreeMap::new();
    for table in tables {
        let id = table.require("name")?.body(ids)?;
        if let Some(item) = table.get("parent").filter(|_| orphans.contains(&id)) {
            waiting.insert(id, (item.body(ids)?, item));
        }
        for (item, ignore) in
            IGNORES.into_iter().filter_map(|(key, ignore)| Some((table.get(key)?, ignore)))
        {
            if item.bodies(ids)?.contains(&id) {
                return Err(item.error("a body cannot ignore itself"));
            }
            item.bodies(ids)?
                .into_iter()
                .try_for_each(|other| item.blame(frame.set_ignored(id, other, ignore)))?;
        }
    }
    // Each body is put in place after its parent.
    while let Some(first) = waiting.pop_first() {
        let mut chain = Vec::from([first]);
        while let Some(next) =
            chain.last().and_then(|(_, (parent, _))| waiting.remove_entry(parent))
        {
            chain.push(next);
        }
        if let Some((_, (top, item))) = chain.last()
            && chain.iter().any(|(id, _)| id == top)
        {
            return Err(item.error(FrameError::ParentCycle));
        }
        for (id, (parent, item)) in chain.into_iter().rev() {
            item.blame(frame.body_mut(id).and_then(|mut body| body.settle_under(parent)))?;
        }
    }
    Ok(())
}

//! The bodies in a cell of the spatial map.

use alloc::vec::Vec;

use super::{Query, QueryError};
use crate::frame::{BodyId, BodyKind, Cell};
use crate::geometry::Item;
use crate::math::precise::{Bounds, real};

impl Query<'_> {
    /// The dynamic and kinematic bodies whose boxes reach into a cell, in order of creation. The
    /// map's limits hide none.
    ///
    /// # Errors
    /// There is no map, or it has no such cell.
    pub fn moving_in(self, cell: Cell) -> Result<Vec<BodyId>, QueryError> {
        self.in_cell(cell, false)
    }

    /// As [`moving_in`](Self::moving_in), for static bodies. Surfaces are in no cell.
    ///
    /// # Errors
    /// There is no map, or it has no such cell.
    pub fn static_in(self, cell: Cell) -> Result<Vec<BodyId>, QueryError> {
        self.in_cell(cell, true)
    }

    fn in_cell(self, cell: Cell, is_static: bool) -> Result<Vec<BodyId>, QueryError> {
        let frame = self.frame;
        let (map, aabb) = frame
            .map()
            .and_then(|map| Some((map, map.cell_aabb(cell)?)))
            .ok_or(QueryError::NoSuchCell)?;
        let mut found = Vec::new();
        for tree in self.trees() {
            tree.overlapping_with(
                self.tags(),
                &Bounds::from_fx(aabb).expand(real!(0.0001)),
                &mut |proxy| found.push(proxy.id),
            );
        }
        // Bodies without a collider are in no tree.
        for identity in
            frame.derived.shapeless.slots().filter_map(|slot| frame.state.identities.get(slot))
        {
            let filter = frame.state.filters.value(identity.id.slot());
            if frame.proxy(identity).tags().meet(self.tags())
                && filter.world == self.world
                && (self.sees_sensors || !filter.is_sensor)
                && !frame.state.disabled.contains(identity.id.slot())
            {
                found.push(identity.id);
            }
        }
        found.retain(|&id| {
            let is_wanted =
                self.admit(id).is_some_and(|body| (body.kind == BodyKind::Static) == is_static);
            let range = frame.body(id).ok().and_then(|body| map.range_of(body.aabb()));
            is_wanted
                && !frame.state.surfaces.contains(id.slot())
                && range.is_some_and(|range| range.contains(cell))
        });
        found.sort_unstable();
        Ok(found)
    }
}

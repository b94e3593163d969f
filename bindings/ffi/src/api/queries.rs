//! Rays, casts and overlaps.

use bytemuck::CheckedBitPattern;
use lockframe::prelude as lf;
use lockframe::query::{self, Query};

use crate::{BodyId, Frame, Fx, FxPose, FxVec3, Layers, MaterialId, Result, Shape, UserTag};

/// Which bodies a query sees.
#[derive(Clone, Copy, Debug, Default, CheckedBitPattern)]
#[repr(C)]
pub struct QueryFilter {
    /// Only those in one of these layers. With 0, the default, all are seen.
    pub mask: Layers,
    /// One that is left out, or 0.
    pub excluded: BodyId,
    /// Whether sensors are seen. By default they are not.
    pub includes_sensors: bool,
}

/// What a query has found.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Hit {
    /// The body.
    pub body: BodyId,
    /// Its tag.
    pub tag: UserTag,
    /// Its material there.
    pub material: MaterialId,
    /// On its surface, in the world.
    pub point: FxVec3,
    /// Of its surface there.
    pub normal: FxVec3,
    /// How far the ray or the shape has gone, in metres.
    pub distance: Fx,
    /// How deep a shape overlaps it.
    pub depth: Fx,
}

impl From<query::Hit> for Hit {
    fn from(hit: query::Hit) -> Self {
        Self {
            body: hit.body.into(),
            tag: hit.tag.into(),
            material: hit.material.map(Into::into).unwrap_or_default(),
            point: hit.point.into(),
            normal: hit.normal.into(),
            distance: hit.distance,
            depth: hit.depth,
        }
    }
}

impl Frame {
    /// The nearest hit of a ray within a distance. Its direction may have any length but zero.
    pub fn cast_ray(
        &self,
        origin: FxVec3,
        direction: FxVec3,
        distance: Fx,
        filter: QueryFilter,
    ) -> Result<Option<Hit>> {
        self.query(filter, |query| {
            Ok(query.ray(origin.lf(), direction.lf(), distance)?.nearest().map(Into::into))
        })
    }

    /// Every hit of a ray, nearest first: one for each body, or for each child of a compound.
    pub fn cast_ray_all(
        &self,
        origin: FxVec3,
        direction: FxVec3,
        distance: Fx,
        filter: QueryFilter,
    ) -> Result<Vec<Hit>> {
        self.query(filter, |query| {
            Ok(hits(query.ray(origin.lf(), direction.lf(), distance)?.all()))
        })
    }

    /// The nearest hit of a shape that moves, and does not turn.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        start: FxPose,
        direction: FxVec3,
        distance: Fx,
        filter: QueryFilter,
    ) -> Result<Option<Hit>> {
        self.query(filter, |query| {
            let search = query.cast(&shape.baked, start.lf(), direction.lf(), distance)?;
            Ok(search.nearest().map(Into::into))
        })
    }

    /// All that a shape overlaps.
    pub fn overlap(&self, shape: &Shape, pose: FxPose, filter: QueryFilter) -> Result<Vec<Hit>> {
        self.query(filter, |query| Ok(hits(query.overlap(&shape.baked, pose.lf())?.all())))
    }

    /// The closest point of all that lies within a distance of a point, nearest first.
    pub fn closest_points(
        &self,
        point: FxVec3,
        distance: Fx,
        filter: QueryFilter,
    ) -> Result<Vec<Hit>> {
        self.query(filter, |query| Ok(hits(query.closest(point.lf(), distance)?.all())))
    }

    fn query<T>(&self, filter: QueryFilter, ask: impl FnOnce(Query<'_>) -> T) -> T {
        let excluded = [filter.excluded.into()];
        let mask = super::ids::optional(filter.mask).unwrap_or(lf::Layers::ALL);
        let query = self.state.frame.query(0).mask(mask).excluding(&excluded);
        ask(if filter.includes_sensors { query.including_sensors() } else { query })
    }
}

fn hits(found: Vec<query::Hit>) -> Vec<Hit> {
    found.into_iter().map(Into::into).collect()
}

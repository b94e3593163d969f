//! Shapes as users describe them.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::math::{Fx, FxVec3, RangeError};

/// The description of a collider, in metres. It is checked and baked by
/// [`AssetDbBuilder::collider`](crate::assets::AssetDbBuilder::collider).
///
/// A shape may be from 1 mm thin to 20 km wide. One that moves must be from 2 cm to 200 m along
/// its longest side.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the constructors describe the fields")]
pub enum Shape {
    /// See [`Shape::sphere`].
    #[non_exhaustive]
    Sphere { radius: Fx },
    /// See [`Shape::cuboid`].
    #[non_exhaustive]
    Cuboid { size: FxVec3 },
    /// See [`Shape::capsule`].
    #[non_exhaustive]
    Capsule { radius: Fx, length: Fx },
    /// See [`Shape::hull`].
    #[non_exhaustive]
    Hull { points: Vec<FxVec3> },
    /// See [`Shape::mesh`] and [`Shape::two_sided_mesh`].
    #[non_exhaustive]
    Mesh { vertices: Vec<FxVec3>, triangles: Vec<[u32; 3]>, two_sided: bool },
}

impl Shape {
    /// The most points of a hull, and the most vertices or triangles of a mesh.
    pub const MAX_ELEMENTS: usize = 1 << 21;

    /// A ball around the origin.
    pub const fn sphere(radius: Fx) -> Self {
        Self::Sphere { radius }
    }

    /// A box around the origin, given by its full edge lengths.
    pub const fn cuboid(size: FxVec3) -> Self {
        Self::Cuboid { size }
    }

    /// A capsule along Y. `length` lies between the centres of its caps.
    pub const fn capsule(radius: Fx, length: Fx) -> Self {
        Self::Capsule { radius, length }
    }

    /// The convex hull of any cloud of points. Of a hull with more than 1,024 corners, the 1,024
    /// that stand out most are kept.
    pub fn hull(points: impl IntoIterator<Item = FxVec3>) -> Self {
        Self::Hull { points: points.into_iter().collect() }
    }

    /// A triangle mesh, for bodies that are not dynamic. A triangle collides on the side from
    /// which its corners run counter-clockwise. Vertices at the same place are welded, and
    /// triangles without area are left out.
    pub fn mesh(vertices: impl Into<Vec<FxVec3>>, triangles: impl Into<Vec<[u32; 3]>>) -> Self {
        Self::Mesh { vertices: vertices.into(), triangles: triangles.into(), two_sided: false }
    }

    /// As [`mesh`](Self::mesh), but triangles collide on both sides.
    pub fn two_sided_mesh(
        vertices: impl Into<Vec<FxVec3>>,
        triangles: impl Into<Vec<[u32; 3]>>,
    ) -> Self {
        Self::Mesh { vertices: vertices.into(), triangles: triangles.into(), two_sided: true }
    }
}

/// Why a [`Shape`] cannot be baked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A size or a coordinate is zero, negative or too large.
    #[error(transparent)]
    OutOfRange(#[from] RangeError),
    /// A hull has no points.
    #[error("the hull is empty: it needs at least four points")]
    EmptyHull,
    /// A hull's points enclose no volume.
    #[error("the hull is flat: it needs four points that do not lie in one plane")]
    FlatHull,
    /// A mesh has no triangle with an area.
    #[error("the mesh is empty: it needs at least one triangle with an area")]
    EmptyMesh,
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} uses vertex {vertex}, which the mesh does not have")]
    MissingVertex {
        /// The triangle's index.
        triangle: usize,
        /// The index that it names.
        vertex: u32,
    },
    /// There are more points or triangles than [`Shape::MAX_ELEMENTS`].
    #[error("the shape has {0} points or triangles, but at most {max} are allowed", max = Shape::MAX_ELEMENTS)]
    TooManyElements(usize),
}

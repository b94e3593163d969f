//! Shapes as users describe them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::collider::COORDINATE;
use super::{Child, ChildKey, FacetMaterials, HeightField, hull};
use crate::codec::asset_id::MaterialId;
use crate::fx;
use crate::math::{Fx, FxAabb, FxVec3, Range, RangeError};

/// The description of a collider, in metres. It is checked and baked by
/// [`AssetDbBuilder::collider`](crate::assets::AssetDbBuilder::collider).
///
/// A shape may be from 1 mm thin to 20 km wide. One that moves must be from 2 cm to 200 m along
/// its longest side.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    Mesh {
        vertices: Vec<FxVec3>,
        triangles: Vec<[u32; 3]>,
        two_sided: bool,
        materials: FacetMaterials,
    },
    /// See [`Shape::cylinder`].
    #[non_exhaustive]
    Cylinder { radius: Fx, length: Fx },
    /// See [`Shape::compound`].
    #[non_exhaustive]
    Compound { children: Vec<Child> },
    /// See [`Shape::cone`].
    #[non_exhaustive]
    Cone { radius: Fx, length: Fx },
    /// See [`Shape::tapered_capsule`].
    #[non_exhaustive]
    TaperedCapsule { bottom_radius: Fx, top_radius: Fx, length: Fx },
    /// See [`Shape::height_field`].
    #[non_exhaustive]
    HeightField { field: HeightField },
}

impl Shape {
    /// The most points of a hull, and the most vertices or triangles of a mesh.
    pub const MAX_ELEMENTS: usize = 1 << 21;
    /// The most corners that a hull keeps.
    pub const MAX_HULL_POINTS: usize = 1024;
    /// The most children of one compound, those of the compounds within it included.
    pub const MAX_CHILDREN: usize = 1 << 16;
    /// How many compounds may lie one within the other.
    pub const MAX_NESTING: usize = 8;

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

    /// A cylinder along Y, around the origin.
    pub const fn cylinder(radius: Fx, length: Fx) -> Self {
        Self::Cylinder { radius, length }
    }

    /// A cone along Y with its tip up. The origin lies half way between its base and its tip.
    pub const fn cone(radius: Fx, length: Fx) -> Self {
        Self::Cone { radius, length }
    }

    /// A capsule along Y whose caps differ in radius. `length` lies between their centres, and the
    /// origin half way.
    pub const fn tapered_capsule(bottom_radius: Fx, top_radius: Fx, length: Fx) -> Self {
        Self::TaperedCapsule { bottom_radius, top_radius, length }
    }

    /// Several shapes that move as one. Its mass is spread evenly over those without a density of their own, and counts
    /// twice where two overlap. It may be dynamic unless it holds a mesh.
    pub fn compound(children: impl IntoIterator<Item = Child>) -> Self {
        let mut children: Vec<_> = children.into_iter().collect();
        children.sort_by_key(|child| child.key);
        Self::Compound { children }
    }

    /// The convex hull of any cloud of points. Of a hull with more than 1,024 corners, the 1,024
    /// that stand out most are kept.
    pub fn hull(points: impl IntoIterator<Item = FxVec3>) -> Self {
        Self::Hull { points: points.into_iter().collect() }
    }

    /// The hull of up to `max_points` of a cloud's points, from 4 to 1,024: those that stand out most. It lies
    /// within the whole hull, and is quicker to collide and smaller to store.
    ///
    /// # Errors
    /// The points are flat or out of range, or `max_points` is.
    pub fn simplified_hull(points: &[FxVec3], max_points: usize) -> Result<Self, ShapeError> {
        const POINTS: Range = Range::new("the most points of a hull", fx!(4), fx!(1024));
        POINTS.check(Fx::saturating_from_num(max_points))?;
        let bounds = FxAabb::from_points(points.iter().copied()).ok_or(ShapeError::EmptyHull)?;
        COORDINATE.check_each(bounds.min).and(COORDINATE.check_each(bounds.max))?;
        Ok(Self::Hull { points: hull::corners(points, max_points)? })
    }

    /// A triangle mesh, for bodies that are not dynamic. A triangle collides on the side from
    /// which its corners run counter-clockwise. Vertices at the same place are welded, and
    /// triangles without area are left out.
    pub fn mesh(vertices: impl Into<Vec<FxVec3>>, triangles: impl Into<Vec<[u32; 3]>>) -> Self {
        Self::sided_mesh(vertices.into(), triangles.into(), false)
    }

    /// As [`mesh`](Self::mesh), but triangles collide on both sides.
    pub fn two_sided_mesh(
        vertices: impl Into<Vec<FxVec3>>,
        triangles: impl Into<Vec<[u32; 3]>>,
    ) -> Self {
        Self::sided_mesh(vertices.into(), triangles.into(), true)
    }

    /// A [mesh](Self::mesh) of triangles that each list their own corners. A corner that several share counts
    /// once towards [`MAX_ELEMENTS`](Self::MAX_ELEMENTS).
    pub fn mesh_from_triangles(
        triangles: impl IntoIterator<Item = [FxVec3; 3]>,
        two_sided: bool,
    ) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), BTreeMap::new());
        let mut index = |corner: FxVec3| {
            *indices.entry(corner.to_array()).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let triangles = triangles.into_iter().map(|corners| corners.map(&mut index)).collect();
        Self::sided_mesh(vertices, triangles, two_sided)
    }

    pub(crate) fn sided_mesh(
        vertices: Vec<FxVec3>,
        triangles: Vec<[u32; 3]>,
        two_sided: bool,
    ) -> Self {
        Self::Mesh { vertices, triangles, two_sided, materials: FacetMaterials::default() }
    }

    /// Gives each triangle of a mesh a material, in their order. One that gets `None` has that of what
    /// it lies in.
    ///
    /// # Errors
    /// This is no mesh, the numbers of triangles and materials differ, or more than 255 are different.
    pub fn with_materials(
        self,
        materials: impl IntoIterator<Item = impl Into<Option<MaterialId>>>,
    ) -> Result<Self, ShapeError> {
        let Self::Mesh { vertices, triangles, two_sided, .. } = self else {
            return Err(ShapeError::NotMesh);
        };
        let given = Vec::from_iter(materials.into_iter().take(triangles.len() + 1).map(Into::into));
        if given.len() != triangles.len() {
            return Err(ShapeError::MaterialCount {
                facets: triangles.len(),
                materials: given.len(),
            });
        }
        let materials = FacetMaterials::new(given.into_iter())?;
        Ok(Self::Mesh { vertices, triangles, two_sided, materials })
    }

    /// Terrain, for bodies that are not dynamic. It acts as a [`mesh`](Self::mesh) of the same triangles
    /// does, in a hundredth of the memory.
    pub fn height_field(field: HeightField) -> Self {
        Self::HeightField { field }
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
    /// A compound has no children.
    #[error("the compound is empty: it needs at least one child")]
    EmptyCompound,
    /// Two children of a compound have the same key.
    #[error("the compound has {0} already: each child needs a key of its own")]
    DuplicateChild(ChildKey),
    /// Children were added to or taken from a shape that is no compound.
    #[error("the collider is not a compound")]
    NotCompound,
    /// A compound has no child with this key.
    #[error("the compound has no {0}")]
    UnknownChild(ChildKey),
    /// A compound has more than [`Shape::MAX_CHILDREN`].
    #[error("a compound may have at most {} children", Shape::MAX_CHILDREN)]
    TooManyChildren,
    /// Compounds lie deeper within each other than [`Shape::MAX_NESTING`].
    #[error("compounds may be nested at most {} deep", Shape::MAX_NESTING)]
    TooDeep,
    /// A child's rotation is the zero quaternion.
    #[error("the rotation of {0} has no direction: its axis or quaternion is zero")]
    ZeroRotation(ChildKey),
    /// A plane's normal is the zero vector.
    #[error("the plane's normal is zero")]
    ZeroNormal,
    /// A matrix flattens a shape, or very nearly.
    #[error("the matrix is singular, or nearly: it would flatten the shape a thousandfold")]
    SingularMatrix,
    /// A shape is placed with the zero quaternion.
    #[error("the shape's rotation has no direction: its quaternion is zero")]
    ZeroPose,
    /// A height field's samples are no grid, or too large a one.
    #[error("{samples} samples in rows of {columns} are no height field: it needs from 2 to {max} whole rows and columns", max = HeightField::MAX_SIDE)]
    SampleCount {
        /// The samples in each row.
        columns: usize,
        /// All samples.
        samples: usize,
    },
    /// Triangles' materials were given to a shape that is no mesh.
    #[error("the shape is not a mesh")]
    NotMesh,
    /// There is not one material for each triangle or cell.
    #[error("the shape has {facets} triangles or cells and needs a material for each, but {} are given", if materials > facets { "more" } else { "fewer" })]
    MaterialCount {
        /// The triangles or cells.
        facets: usize,
        /// The materials, counted up to one too many.
        materials: usize,
    },
    /// A shape's triangles or cells have more than [`FacetMaterials::MAX_DISTINCT`] materials.
    #[error("a shape may have at most {} different materials", FacetMaterials::MAX_DISTINCT)]
    TooManyMaterials,
}

//! Colliders from Bevy's meshes.

use bevy::prelude::*;
use lockframe::prelude::{BakedShape, FxVec3, Shape};

use crate::error::report;
use crate::{Collider, PhysicsError};

/// The most points of a hull that is made from a mesh.
const HULL_POINTS: usize = 128;

/// Three for each triangle.
fn corners_of(mesh: &Mesh) -> Result<Vec<FxVec3>, PhysicsError> {
    let triangles = mesh.triangles().map_err(|cause| PhysicsError::Mesh(cause.to_string()))?;
    let corners = triangles.flat_map(|triangle| triangle.vertices).map(FxVec3::try_from);
    Ok(corners.collect::<Result<_, _>>()?)
}

/// Peers must have the same vertices, so load such a mesh from a file. Bevy makes its round meshes with
/// sines that differ between platforms.
impl Collider {
    /// The mesh's triangles, for a body that is not dynamic.
    ///
    /// # Errors
    /// The mesh has no triangles, or its data has left the main world.
    pub fn trimesh_from_mesh(mesh: &Mesh) -> Result<Self, PhysicsError> {
        let corners = corners_of(mesh)?;
        let shape = Shape::mesh_from_triangles(corners.as_chunks().0.iter().copied(), false);
        Ok(BakedShape::new(shape)?.into())
    }

    /// The mesh's convex hull, of at most 128 points.
    ///
    /// # Errors
    /// As for [`trimesh_from_mesh`](Self::trimesh_from_mesh), or it is flat.
    pub fn convex_hull_from_mesh(mesh: &Mesh) -> Result<Self, PhysicsError> {
        Ok(BakedShape::new(Shape::simplified_hull(&corners_of(mesh)?, HULL_POINTS)?)?.into())
    }
}

/// Gives each `Mesh3d` at or below its entity a [`Collider`], such as those of a glTF scene. It waits until there
/// are any and all have loaded, and then removes itself.
///
/// That takes longer on one peer than on another, so start a match only when none is left.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColliderConstructor {
    /// See [`Collider::trimesh_from_mesh`].
    Trimesh,
    /// See [`Collider::convex_hull_from_mesh`].
    ConvexHull,
}

pub(crate) fn construct(
    mut commands: Commands,
    constructors: Query<(Entity, &ColliderConstructor)>,
    children: Query<&Children>,
    handles: Query<&Mesh3d>,
    meshes: Option<Res<Assets<Mesh>>>,
) {
    let Some(meshes) = meshes else { return };
    for (top, constructor) in &constructors {
        let entities = [top].into_iter().chain(children.iter_descendants(top));
        let wanted = entities.filter_map(|entity| Some((entity, handles.get(entity).ok()?)));
        let loaded: Option<Vec<_>> =
            wanted.map(|(entity, handle)| Some((entity, meshes.get(handle)?))).collect();
        let Some(loaded) = loaded.filter(|loaded| !loaded.is_empty()) else { continue };
        for (entity, mesh) in loaded {
            let collider = match constructor {
                ColliderConstructor::Trimesh => Collider::trimesh_from_mesh(mesh),
                ColliderConstructor::ConvexHull => Collider::convex_hull_from_mesh(mesh),
            };
            match collider {
                Ok(collider) => _ = commands.entity(entity).insert(collider),
                Err(error) => commands.queue(move |world: &mut World| report(world, entity, error)),
            }
        }
        commands.entity(top).remove::<ColliderConstructor>();
    }
}

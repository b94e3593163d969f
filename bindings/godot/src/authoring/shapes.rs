//! `Shape3D` resources, and the colliders that a body's `CollisionShape3D` children make.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionShape3D, ConcavePolygonShape3D, ConvexPolygonShape3D,
    CylinderShape3D, HeightMapShape3D, Shape3D, SphereShape3D, WorldBoundaryShape3D,
};
use godot::prelude::*;
use lockframe::math::{FloatError, from_f64};
use lockframe::prelude::{
    BakedShape, BodyCollider, Child, Fx, FxMat3, FxPose, FxQuat, FxVec3, HeightField, Shape,
    Surface, fx,
};

use super::placement::{Placement, vector};
use crate::Outcome;

/// The colliders of one node.
pub(crate) struct Colliders {
    /// All convex shapes together.
    pub solid: BodyCollider,
    /// Meshes, height maps and planes. Each needs a body of its own, at a pose in the node's.
    pub surfaces: Vec<(BodyCollider, FxPose)>,
}

fn number(value: f32) -> Result<Fx, FloatError> {
    from_f64(value.into())
}

/// Those that are enabled and have a shape.
pub(crate) fn children(node: &Gd<Node>) -> Vec<(Gd<CollisionShape3D>, Gd<Shape3D>)> {
    let all = node.get_children();
    let holders = all.iter_shared().filter_map(|child| child.try_cast::<CollisionShape3D>().ok());
    holders
        .filter(|holder| !holder.is_disabled())
        .filter_map(|holder| Some((holder.clone(), holder.get_shape()?)))
        .collect()
}

pub(crate) fn colliders(node: &Gd<Node>, body: &Placement) -> Outcome<Colliders> {
    let mut holders = children(node);
    holders.sort_by_cached_key(|(holder, _)| holder.get_name().to_string());
    let (mut solids, mut surfaces) = (Vec::new(), Vec::new());
    for (holder, resource) in holders {
        let place = body.of_child(&holder.upcast())?;
        if let Ok(boundary) = resource.clone().try_cast::<WorldBoundaryShape3D>() {
            let plane = boundary.get_plane();
            let normal = vector(plane.normal)?.normalize_or_zero();
            let offset = FxPose::new(normal * number(plane.d)?, FxQuat::IDENTITY);
            surfaces.push((Surface::Plane { normal }.into(), place.pose * offset));
            continue;
        }
        let (shape, pose) = placed(&resource, &place)?;
        if matches!(shape, Shape::Mesh { .. } | Shape::HeightField { .. }) {
            surfaces.push((BakedShape::new(shape)?.into(), pose));
        } else {
            solids.push(
                Child::new(solids.len() as u64, shape)
                    .position(pose.position)
                    .rotation(pose.rotation),
            );
        }
    }
    let solid = match &solids[..] {
        [] => BodyCollider::None,
        [only] if only.pose == FxPose::IDENTITY => BakedShape::new(only.shape.clone())?.into(),
        _ => BakedShape::new(Shape::compound(solids))?.into(),
    };
    Ok(Colliders { solid, surfaces })
}

fn placed(resource: &Gd<Shape3D>, place: &Placement) -> Outcome<(Shape, FxPose)> {
    let ((shape, origin), deformation) = (converted(resource)?, place.deformation()?);
    let position = place.pose.transform_point(deformation * origin);
    if deformation == FxMat3::IDENTITY {
        return Ok((shape, FxPose::new(position, place.pose.rotation)));
    }
    let deformed = shape.deformed(deformation)?;
    Ok((deformed.shape, FxPose::new(position, place.pose.rotation * deformed.rotation)))
}

/// The shape, and where its origin lies in the resource's axes.
pub(crate) fn converted(resource: &Gd<Shape3D>) -> Outcome<(Shape, FxVec3)> {
    let shape = match_class! { resource.clone(),
        cuboid @ BoxShape3D => Shape::cuboid(vector(cuboid.get_size())?),
        sphere @ SphereShape3D => Shape::sphere(number(sphere.get_radius())?),
        capsule @ CapsuleShape3D => {
            // Godot's height includes the caps.
            let radius = number(capsule.get_radius())?;
            let length = number(capsule.get_height())?.saturating_sub(radius.saturating_mul_int(2));
            if length > 0 { Shape::capsule(radius, length) } else { Shape::sphere(radius) }
        },
        cylinder @ CylinderShape3D => Shape::cylinder(number(cylinder.get_radius())?, number(cylinder.get_height())?),
        hull @ ConvexPolygonShape3D => Shape::simplified_hull(&points(&hull.get_points())?, Shape::MAX_HULL_POINTS)?,
        faces @ ConcavePolygonShape3D => mesh(&faces)?,
        map @ HeightMapShape3D => return height_field(&map),
        other => func_bail!("a {} is not supported here", other.get_class()),
    };
    Ok((shape, FxVec3::ZERO))
}

fn points(points: &PackedVector3Array) -> Result<Vec<FxVec3>, FloatError> {
    points.as_slice().iter().copied().map(vector).collect()
}

/// Godot lists each triangle's own corners, clockwise.
fn mesh(faces: &Gd<ConcavePolygonShape3D>) -> Outcome<Shape> {
    let corners = points(&faces.get_faces())?;
    let triangles = corners.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b]);
    Ok(Shape::mesh_from_triangles(triangles, faces.is_backface_collision_enabled()))
}

/// The samples lie 1 m apart. One that is not a number makes holes of the cells around it.
fn height_field(map: &Gd<HeightMapShape3D>) -> Outcome<(Shape, FxVec3)> {
    let (columns, rows) = (map.get_map_width(), map.get_map_depth());
    let heights: Vec<_> =
        map.get_map_data().as_slice().iter().map(|&height| number(height).ok()).collect();
    let known = || heights.iter().flatten().copied();
    let low = known().min().unwrap_or_default();
    let span = known().max().unwrap_or_default().saturating_sub(low).max(fx!(0.01));
    let sample = |height: &Option<Fx>| {
        let rise = height.unwrap_or(low).saturating_sub(low);
        lockframe::math::mul_div(rise, u16::MAX.into(), span).saturating_round().saturating_to_num()
    };
    let size = FxVec3::new((columns - 1).into(), span, (rows - 1).into());
    let field = HeightField::new(
        columns as usize,
        Vec::<u16>::from_iter(heights.iter().map(sample)),
        size,
    )?;
    let is_hole = |column: u16, row: u16| {
        let first = usize::from(row) * columns as usize + usize::from(column);
        [first, first + columns as usize]
            .iter()
            .any(|&left| heights[left..=left + 1].contains(&None))
    };
    Ok((Shape::height_field(field.with_holes(is_hole)), FxVec3::Y * low))
}

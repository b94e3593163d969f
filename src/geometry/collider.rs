//! Baked shapes.

use super::mesh::Mesh;
use super::polytope::Solid;
use super::{MassProperties, Shape, ShapeError, hull};
use crate::fx;
use crate::math::precise::{Bounds, Real, Transform, Vector};
use crate::math::{Fx, FxAabb, FxVec3, Range, RangeError};

const RADIUS: Range = Range::new("the radius (m)", fx!(0.0005), fx!(10000));
const EDGE: Range = Range::new("an edge's length (m)", fx!(0.001), fx!(20000));
const CAPSULE_LENGTH: Range = Range::new("the capsule's length (m)", Fx::DELTA, fx!(20000));
const COORDINATE: Range = Range::new("a vertex's coordinate (m)", fx!(-20000), fx!(20000));
const SIZE: Range = Range::new("the collider's size (m)", Fx::ZERO, fx!(20000));
const MOVING_SIZE: Range = Range::new("a moving collider's size (m)", fx!(0.02), fx!(200));

#[derive(Debug)]
pub(super) enum Form {
    /// All points within `radius` of a segment along Y: a capsule, or with no length a sphere.
    Rounded {
        half_length: Real,
        radius: Real,
    },
    Solid(Solid),
    Mesh(Mesh),
}

/// A shape that is ready for collision.
#[derive(Debug)]
pub(crate) struct Collider {
    pub(super) form: Form,
    bounds: Bounds,
    /// For a shape that cannot be dynamic, only the centre has a meaning.
    pub mass: MassProperties,
    /// The distance of the farthest point from the centre of mass.
    pub reach: Real,
    /// As `reach`, for the core of a rounded shape: how far a turn of one radian moves the outline.
    pub swing: Real,
    /// The radius of the largest ball around the centre of mass that fits inside.
    pub inner_radius: Real,
}

impl Collider {
    pub fn bake(shape: &Shape) -> Result<Self, ShapeError> {
        let collider = match *shape {
            Shape::Sphere { radius } => {
                RADIUS.check(radius)?;
                Self::capsule(Real::ZERO, Real::from_fx(radius))
            }
            Shape::Capsule { radius, length } => {
                RADIUS.check(radius)?;
                CAPSULE_LENGTH.check(length)?;
                Self::capsule(Real::from_fx(length).half(), Real::from_fx(radius))
            }
            Shape::Cuboid { size } => {
                EDGE.check_each(size)?;
                let half = Vector::from_fx(size) / 2;
                let bounds = Bounds::around(Vector::ZERO, half);
                Self::solid(Solid::cuboid(half), bounds, MassProperties::cuboid(half))
            }
            Shape::Hull { ref points } => {
                let bounds = checked_bounds(points)?.ok_or(ShapeError::EmptyHull)?;
                let (solid, mass) = hull::bake(points)?;
                Self::solid(solid, bounds, mass)
            }
            Shape::Mesh { ref vertices, ref triangles, two_sided } => {
                check_count(triangles.len())?;
                let bounds = checked_bounds(vertices)?.ok_or(ShapeError::EmptyMesh)?;
                Self::mesh(Mesh::bake(vertices, triangles, two_sided)?, bounds)
            }
        };
        SIZE.check(collider.size())?;
        Ok(collider)
    }

    /// A ball that is no asset, for sweeps.
    pub fn ball(radius: Real) -> Self {
        Self::rounded(Real::ZERO, radius, MassProperties::NONE)
    }

    fn capsule(half_length: Real, radius: Real) -> Self {
        Self::rounded(half_length, radius, MassProperties::capsule(half_length, radius))
    }

    fn rounded(half_length: Real, radius: Real, mass: MassProperties) -> Self {
        Self {
            form: Form::Rounded { half_length, radius },
            bounds: Bounds::around(Vector::ZERO, Vector::new(radius, half_length + radius, radius)),
            mass,
            reach: half_length + radius,
            swing: half_length,
            inner_radius: radius,
        }
    }

    fn solid(solid: Solid, bounds: Bounds, mass: MassProperties) -> Self {
        let polytope = solid.polytope();
        let (reach, inner_radius) = (polytope.reach_from(mass.center), polytope.inner_radius);
        Self { form: Form::Solid(solid), bounds, mass, reach, swing: reach, inner_radius }
    }

    fn mesh(mesh: Mesh, bounds: Bounds) -> Self {
        let reach = bounds.min.abs().max(bounds.max.abs()).length();
        let (mass, inner_radius) = (MassProperties::NONE, Real::ZERO);
        Self { form: Form::Mesh(mesh), bounds, mass, reach, swing: reach, inner_radius }
    }

    #[inline]
    pub fn is_rounded(&self) -> bool {
        matches!(self.form, Form::Rounded { .. })
    }

    pub fn is_mesh(&self) -> bool {
        matches!(self.form, Form::Mesh(_))
    }

    /// The longest side of the box around the shape.
    fn size(&self) -> Fx {
        (self.bounds.max - self.bounds.min).max_element().to_fx()
    }

    pub fn check_movable(&self) -> Result<(), RangeError> {
        // Twice the nearest `Fx` to 1 cm is one step short of 2 cm, and such a ball must pass.
        let size = self.size();
        MOVING_SIZE.check(if size + Fx::DELTA == MOVING_SIZE.min {
            MOVING_SIZE.min
        } else {
            size
        })?;
        // A mesh turns about its origin, which may lie far outside it.
        let limit = Range::new("a moving collider's reach from its centre (m)", Fx::ZERO, fx!(350));
        limit.check(self.reach.to_fx())
    }

    /// The greatest height along a unit vector, or for a mesh a bound on it.
    #[inline]
    pub fn extent(&self, direction: Vector) -> Real {
        match &self.form {
            Form::Rounded { half_length, radius } => direction.y.abs() * *half_length + *radius,
            Form::Solid(solid) => solid.polytope().extent(direction),
            Form::Mesh(_) => self.reach,
        }
    }

    /// A box around the shape, placed by `transform`.
    #[inline]
    pub fn bounds(&self, transform: &Transform) -> Bounds {
        let Transform { rotation, translation } = transform;
        match self.form {
            Form::Rounded { half_length, radius } => {
                let core = rotation.column(1).abs() * half_length;
                Bounds::around(*translation, core + Vector::splat(radius))
            }
            _ => {
                let half_size = rotation.enclose(self.bounds.half_size());
                Bounds::around(transform.apply(self.bounds.center()), half_size)
            }
        }
    }
}

fn check_count(count: usize) -> Result<(), ShapeError> {
    if count > Shape::MAX_ELEMENTS { Err(ShapeError::TooManyElements(count)) } else { Ok(()) }
}

fn checked_bounds(points: &[FxVec3]) -> Result<Option<Bounds>, ShapeError> {
    check_count(points.len())?;
    points.iter().try_for_each(|&point| COORDINATE.check_each(point))?;
    Ok(FxAabb::from_points(points.iter().copied()).map(Bounds::from_fx))
}

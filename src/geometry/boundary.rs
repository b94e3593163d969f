//! Solids without end, which bound a world.

use serde::{Deserialize, Serialize};

use super::collider::{Form, RADIUS};
use super::{Collider, Shape, ShapeError};
use crate::math::precise::{Bounds, Real, Transform, Vector, Wide, real};
use crate::math::{Fx, FxVec3};

/// Beyond this distance, in metres, a boundary is taken to be just so far, which keeps sums in range.
const HORIZON: Real = real!(1000000);

/// A collider that acts on every dynamic body: in every world and layer, and inside the spatial map
/// or not. Give it to a static body, whose pose and material it takes.
///
/// ```
/// use lockframe::prelude::*;
/// let mut frame = Frame::new(AssetDb::builder().build(), Settings::default());
/// frame.spawn(Body::fixed(Surface::Plane { normal: FxVec3::Y }).position(fx3!(0, -5, 0)))?;
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Surface {
    /// All that lies behind a plane through the origin.
    Plane {
        /// Points away from the solid. It may have any length but zero.
        normal: FxVec3,
    },
    /// A solid box around the origin.
    Cuboid {
        /// The full edge lengths.
        size: FxVec3,
    },
    /// A solid ball around the origin.
    Sphere {
        /// In metres.
        radius: Fx,
    },
    /// All that lies outside a ball around the origin, so that bodies stay within it.
    InsideSphere {
        /// In metres.
        radius: Fx,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Boundary {
    Plane(Vector),
    /// The inside of a sphere of this radius.
    Dome(Real),
}

impl Boundary {
    pub fn scaled(self, scale: Real) -> Self {
        if let Self::Dome(radius) = self { Self::Dome(radius * scale) } else { self }
    }

    /// The boundary's normal where it is nearest to a point, and that point's height over it.
    pub fn nearest_to(self, point: Vector) -> (Vector, Real) {
        match self {
            Self::Plane(normal) => (normal, normal.dot(point)),
            Self::Dome(radius) => {
                let (outward, distance) =
                    point.direction_and_length().unwrap_or((-Vector::Y, Real::ZERO));
                (-outward, radius - distance)
            }
        }
    }

    /// How far a ball that lies clear of the boundary goes along a unit direction before it touches.
    pub fn room(self, center: Vector, radius: Real, direction: Vector) -> Option<Real> {
        let room = match self {
            Self::Plane(normal) => {
                let closing =
                    Some(-normal.dot(direction)).filter(|closing| closing.is_positive())?;
                (normal.dot(center) - radius) / closing
            }
            Self::Dome(outer) => {
                let inner = outer - radius;
                (inner.times(inner) - center.reject_from(direction).length_squared()).sqrt()
                    - center.dot(direction)
            }
        };
        Some(room.max(Real::ZERO))
    }
}

impl Collider {
    pub fn surface(surface: Surface) -> Result<Self, ShapeError> {
        let (boundary, radius) = match surface {
            Surface::Cuboid { size } => return Self::bake(&Shape::cuboid(size)),
            Surface::Sphere { radius } => return Self::bake(&Shape::sphere(radius)),
            Surface::Plane { normal } => (
                Boundary::Plane(Vector::direction_of(normal).ok_or(ShapeError::ZeroNormal)?),
                Real::ZERO,
            ),
            Surface::InsideSphere { radius } => {
                RADIUS.check(radius)?;
                (Boundary::Dome(Real::from_fx(radius)), Real::from_fx(radius))
            }
        };
        // The box only limits the scale.
        let bounds = Bounds::around(Vector::ZERO, Vector::splat(radius));
        Ok(Self {
            form: Form::Boundary(boundary),
            bounds,
            reach: Real::ONE,
            inner_radius: Real::ONE,
            is_curved: matches!(boundary, Boundary::Dome(_)),
            ..Self::EMPTY
        })
    }

    #[inline]
    pub(super) fn boundary(&self) -> Option<Boundary> {
        if let Form::Boundary(boundary) = self.form {
            Some(boundary.scaled(self.scale))
        } else {
            None
        }
    }

    #[inline]
    pub fn is_endless(&self) -> bool {
        matches!(self.form, Form::Boundary(_))
    }

    /// For a plane, its normal and the height over it of any point in the world.
    pub fn plane_under(&self, transform: &Transform, point: Vector) -> Option<(Vector, Wide)> {
        let Boundary::Plane(normal) = self.boundary()? else { return None };
        let normal = &transform.rotation * normal;
        Some((normal, (normal * 2).wide_dot(point.half_way_from(transform.translation))))
    }

    /// A transform that puts the collider in the same place as seen from `point`, and whose origin
    /// is near enough to subtract from that. Only an endless collider needs another than its own.
    #[inline]
    pub fn anchored(&self, transform: Transform, point: Vector) -> Transform {
        if !self.is_endless() {
            return transform;
        }
        let offset = match self.plane_under(&transform, point) {
            Some((normal, height)) => normal * height.saturate().clamp(-HORIZON, HORIZON),
            None => {
                let half_way = point.half_way_from(transform.translation);
                if half_way.is_within(HORIZON.half()) {
                    return transform;
                }
                // Across the world, even its square would overflow.
                (half_way / 2).try_normalize().unwrap_or_default() * HORIZON
            }
        };
        Transform { translation: point - offset, ..transform }
    }

    /// False only if an endless collider is clear of a box in the world.
    pub fn may_reach(&self, transform: Transform, bounds: &Bounds) -> bool {
        let Some(boundary) = self.boundary() else { return true };
        let center = bounds.center();
        boundary.nearest_to(self.anchored(transform, center).unapply(center)).1
            <= bounds.half_size().length()
    }
}

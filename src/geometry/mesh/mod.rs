//! Triangle meshes.

mod index;
mod triangle;

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::ControlFlow;

use self::index::TriangleIndex;
pub(super) use self::triangle::Triangle;
use super::ShapeError;
use super::polytope::CRACK;
use crate::math::FxVec3;
use crate::math::lattice::Lattice;
use crate::math::narrow::{Narrow3, UNIT};
use crate::math::precise::{Bounds, Distance, Ray, Real, Vector, real};

/// A triangle lower than this, in metres, owes its normal partly to the rounding of its corners.
const SLIVER_HEIGHT: Real = real!(0.002);
/// The most triangles that are weighed as the neighbour across one edge.
const MAX_TRIANGLES_AT_EDGE: usize = 16;

/// A triangle as it is stored. Edge `i` runs from corner `i` to the next.
#[derive(Clone, Debug)]
struct Packed {
    corners: [u32; 3],
    normal: Narrow3<UNIT>,
    directions: [Narrow3<UNIT>; 3],
    /// The direction from each edge into the triangle beyond it, or back into this one where there is none.
    neighbors: [Narrow3<UNIT>; 3],
    is_sliver: bool,
}

#[derive(Debug)]
pub(super) struct Mesh {
    vertices: Vec<Vector>,
    triangles: Vec<Packed>,
    index: TriangleIndex,
    two_sided: bool,
}

impl Mesh {
    pub fn bake(
        points: &[FxVec3],
        faces: &[[u32; 3]],
        two_sided: bool,
    ) -> Result<Self, ShapeError> {
        let mut welded: Vec<_> = points.iter().map(|point| point.to_array()).collect();
        welded.sort_unstable();
        welded.dedup();
        let mut triangles = Vec::with_capacity(faces.len());
        for (triangle, face) in faces.iter().enumerate() {
            if let Some(&vertex) = face.iter().find(|&&vertex| vertex as usize >= points.len()) {
                return Err(ShapeError::MissingVertex { triangle, vertex });
            }
            let face = face.map(|vertex| points[vertex as usize]);
            let corners =
                face.map(|point| welded.partition_point(|p| *p < point.to_array()) as u32);
            triangles.extend(Packed::new(corners, face));
        }
        if triangles.is_empty() {
            return Err(ShapeError::EmptyMesh);
        }
        link_neighbors(&mut triangles, two_sided);
        let corners = triangles.iter().map(|t| t.corners.map(|i| FxVec3::from(welded[i as usize])));
        let index = TriangleIndex::build(corners);
        let vertices = welded.iter().map(|&point| Vector::from_fx(point.into())).collect();
        Ok(Self { vertices, triangles, index, two_sided })
    }

    /// The corners of each triangle.
    pub fn corners(&self) -> impl Iterator<Item = [Vector; 3]> {
        self.triangles
            .iter()
            .map(|triangle| triangle.corners.map(|index| self.vertices[index as usize]))
    }

    /// Replaces `found` by the triangles whose boxes overlap `bounds`, in the mesh's order.
    pub fn find(&self, bounds: &Bounds, found: &mut Vec<u32>) {
        found.clear();
        let _ = self.index.visit(bounds.to_fx(), &mut |triangle| {
            found.push(triangle);
            ControlFlow::Continue(())
        });
        found.sort_unstable();
    }

    /// As [`find`](Self::find), for those along a ray's path.
    pub fn find_along(&self, ray: &Ray, length: Real, found: &mut Vec<u32>) {
        found.clear();
        self.index.cast(ray, &Cell::new(Distance::from_real(length)), &mut |triangle| {
            found.push(triangle)
        });
        found.sort_unstable();
    }

    /// Where a ray first meets a side that collides: the distance, and that side's normal.
    pub fn cast_ray(
        &self,
        origin: Vector,
        direction: Vector,
        length: Real,
    ) -> Option<(Real, Vector)> {
        let (ray, limit) = (
            Ray::new(origin, direction, &Bounds::around(Vector::ZERO, Vector::splat(CRACK))),
            Cell::new(Distance::from_real(length)),
        );
        let mut nearest: Option<(Real, u32, Vector)> = None;
        self.index.cast(&ray, &limit, &mut |index| {
            let packed = &self.triangles[index as usize];
            let (normal, corner) = (packed.normal.get(), |i: usize| {
                self.vertices[packed.corners[i] as usize] - origin
            });
            let closing = -normal.dot(direction);
            if closing == Real::ZERO || (closing.is_negative() && !self.two_sided) {
                return;
            }
            let distance = -normal.wide_dot(corner(0)) / closing;
            if !(-CRACK..=length).contains(&distance)
                || nearest.is_some_and(|best| (best.0, best.1) < (distance, index))
            {
                return;
            }
            let point = direction * distance;
            if (0..3)
                .all(|i| packed.directions[i].get().cross(normal).dot(point - corner(i)) <= CRACK)
            {
                nearest =
                    Some((distance, index, if closing.is_negative() { -normal } else { normal }));
                limit.set(Distance::from_real(distance));
            }
        });
        nearest.map(|(distance, _, normal)| (distance.max(Real::ZERO), normal))
    }

    /// Whether any triangle's box overlaps `bounds`.
    pub fn any_overlaps(&self, bounds: &Bounds) -> bool {
        self.index.visit(bounds.to_fx(), &mut |_| ControlFlow::Break(())).is_break()
    }

    #[inline]
    fn vertex(&self, index: u32, scale: Real) -> Vector {
        let vertex = self.vertices[index as usize];
        if scale == Real::ONE { vertex } else { vertex * scale }
    }

    /// The normal and offset of the side of a triangle that `viewpoint` sees, if that side collides
    /// or `sees_backs` is set.
    #[inline]
    pub fn plane_seen_from(
        &self,
        index: u32,
        scale: Real,
        viewpoint: Vector,
        sees_backs: bool,
    ) -> Option<(Vector, Real)> {
        let packed = &self.triangles[index as usize];
        let normal = packed.normal.get();
        let offset = normal.dot(self.vertex(packed.corners[0], scale));
        if normal.dot(viewpoint) >= offset {
            Some((normal, offset))
        } else {
            (self.two_sided || sees_backs).then_some((-normal, -offset))
        }
    }

    #[inline]
    pub fn corners_of(&self, index: u32, scale: Real) -> [Vector; 3] {
        let [a, b, c] = self.triangles[index as usize].corners;
        [self.vertex(a, scale), self.vertex(b, scale), self.vertex(c, scale)]
    }

    /// Unpacks a triangle, with `front` as the normal of its first face.
    #[inline]
    pub fn triangle(&self, index: u32, scale: Real, front: Vector) -> Triangle {
        Triangle::new(&self.triangles[index as usize], self.corners_of(index, scale), front)
    }
}

impl Packed {
    /// `None` for a triangle without area.
    fn new(corners: [u32; 3], points: [FxVec3; 3]) -> Option<Self> {
        let normal = Lattice::normal_of(points.map(Lattice::new)).direction()?;
        let edges = [0, 1, 2].map(|i| Vector::from_fx(points[(i + 1) % 3] - points[i]));
        let directions = edges.map(|edge| edge.try_normalize().unwrap_or_default());
        let inward = directions.map(|direction| normal.cross(direction));
        Some(Self {
            corners,
            normal: Narrow3::new(normal),
            directions: directions.map(Narrow3::new),
            neighbors: inward.map(Narrow3::new),
            is_sliver: (0..3).any(|i| inward[i].dot(edges[(i + 1) % 3]) < SLIVER_HEIGHT),
        })
    }
}

/// Finds what lies beyond each edge. Of several triangles, the one that rises most shields it.
fn link_neighbors(triangles: &mut [Packed], two_sided: bool) {
    struct HalfEdge {
        ends: [u32; 2],
        is_reversed: bool,
        triangle: usize,
        side: usize,
        inward: Narrow3<UNIT>,
    }
    let mut halves = Vec::with_capacity(3 * triangles.len());
    for (triangle, packed) in triangles.iter().enumerate() {
        halves.extend((0..3).map(|side| {
            let (from, to) = (packed.corners[side], packed.corners[(side + 1) % 3]);
            let (ends, inward) = ([from.min(to), from.max(to)], packed.neighbors[side]);
            HalfEdge { ends, is_reversed: from > to, triangle, side, inward }
        }));
    }
    halves.sort_by_key(|half| half.ends);
    for shared in halves.chunk_by(|a, b| a.ends == b.ends) {
        for half in shared {
            let packed = &mut triangles[half.triangle];
            // A one-sided neighbour shields the edge only if it faces the same way.
            let candidates = shared.iter().take(MAX_TRIANGLES_AT_EDGE).filter(|other| {
                other.inward != half.inward && (two_sided || other.is_reversed != half.is_reversed)
            });
            let rise = |other: &&HalfEdge| other.inward.get().dot(packed.normal.get());
            if let Some(neighbor) = candidates.max_by_key(rise) {
                packed.neighbors[half.side] = neighbor.inward;
            }
        }
    }
}

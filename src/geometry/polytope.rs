//! Convex shapes with flat faces: boxes, hulls and single triangles.

use alloc::vec::Vec;
use core::ops::Range;

use super::hull::Graph;
use super::segment::Segment;
use crate::math::precise::{Real, Vector, real};

/// A point this far outside a face still counts as over it, so that rounding opens no cracks.
pub(super) const CRACK: Real = real!(0.00005);
/// An outline with so many sides rocks like a circle.
const RIM_SIDES: usize = 11;

#[derive(Clone, Debug)]
pub(super) struct Face {
    pub normal: Vector,
    /// The plane's height along the normal.
    pub offset: Real,
    /// The outline, counter-clockwise from outside.
    pub sides: Range<usize>,
}

impl Face {
    /// A box has its faces in the order +X, −X, +Y, −Y, +Z, −Z, each with four sides.
    #[inline(always)]
    fn box_index(&self) -> usize {
        self.sides.start / 4
    }
}

/// One straight piece of a face's outline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    pub segment: Segment,
    /// The unit vector in the face's plane that points away from the face.
    pub outward: Vector,
    /// The side's height along `outward`.
    pub offset: Real,
}

impl Side {
    #[inline]
    pub fn new(segment: Segment, face_normal: Vector) -> Self {
        let outward = segment.direction.cross(face_normal);
        Self { segment, outward, offset: outward.dot(segment.start) }
    }
}

/// A view of any polytope.
#[derive(Clone, Copy)]
pub(super) struct Polytope<'a> {
    pub vertices: &'a [Vector],
    pub faces: &'a [Face],
    pub sides: &'a [Side],
    /// The edges of a box or a triangle. A hull needs none.
    pub edges: &'a [Segment],
    /// The half extents, if this is a box around the origin, which has quicker answers.
    pub half_size: Option<&'a Vector>,
    /// Which vertices are neighbours, if this is a hull.
    pub graph: Option<&'a Graph>,
    /// A ball that lies inside.
    pub center: &'a Vector,
    pub inner_radius: Real,
}

impl<'a> Polytope<'a> {
    #[inline]
    pub fn outline(&self, face: &Face) -> &'a [Side] {
        &self.sides[face.sides.clone()]
    }

    /// Whether this is neither a box nor a triangle.
    #[inline(always)]
    pub fn is_hull(&self) -> bool {
        self.graph.is_some()
    }

    /// How far a point lies above a face's plane.
    #[inline(always)]
    pub fn height_over(&self, face: &Face, point: Vector) -> Real {
        if self.half_size.is_none() {
            return face.normal.dot(point) - face.offset;
        }
        let (index, along) = (face.box_index(), point[face.box_index() / 2]);
        (if index % 2 == 0 { along } else { -along }) - face.offset
    }

    /// Applies `measure` to the faces, and returns the result of greatest `separation`. A face is
    /// skipped if its upper `bound` on the separation is too low.
    #[inline(always)]
    pub fn best_face<T>(
        &self,
        bound: impl Fn(&Face) -> Real,
        measure: impl Fn(&'a Face) -> T,
        separation: impl Fn(&T) -> Real,
    ) -> T {
        let likely = self.faces.iter().max_by_key(|face| bound(face)).unwrap_or(&self.faces[0]);
        let mut best = measure(likely);
        for face in self.faces {
            if !core::ptr::eq(face, likely) && bound(face) > separation(&best) {
                let found = measure(face);
                if separation(&found) > separation(&best) {
                    best = found;
                }
            }
        }
        best
    }

    /// Whether a point lies over, on or under a face.
    #[inline]
    pub fn is_over(&self, face: &Face, point: Vector) -> bool {
        if let Some(&half) = self.half_size {
            let (beyond, axis) = (point.abs() - half, face.box_index() / 2);
            return (0..3).all(|i| i == axis || beyond[i] <= CRACK);
        }
        self.outline(face).iter().all(|side| side.outward.dot(point) <= side.offset + CRACK)
    }

    /// Whether a shape with the given extents reaches less than `slop` past one side of a face.
    /// `ball`, a centre and a radius, lies within that shape.
    #[inline]
    pub fn is_grazed(
        &self,
        face: &Face,
        ball: (Vector, Real),
        extent: impl Fn(Vector) -> Real,
        slop: Real,
    ) -> bool {
        self.outline(face).iter().any(|side| {
            let limit = side.offset - slop;
            side.outward.dot(ball.0) - ball.1 >= limit && -extent(-side.outward) >= limit
        })
    }

    /// The vertex that lies farthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Vector) -> Vector {
        if let Some(half) = self.half_size {
            return half.zip(direction, Real::times_sign_of);
        }
        if let Some(graph) = self.graph {
            return self.vertices[graph.farthest(self.vertices, direction)];
        }
        let farthest = self.vertices.iter().max_by_key(|v| v.wide_dot(direction));
        farthest.copied().unwrap_or_default()
    }

    /// The greatest height along `direction`.
    #[inline]
    pub fn extent(&self, direction: Vector) -> Real {
        self.support(direction).dot(direction)
    }

    /// Of the faces at the support point, the one whose normal is nearest to `direction`.
    #[inline]
    pub fn facing(&self, direction: Vector) -> &'a Face {
        if self.half_size.is_some() {
            let size = direction.abs();
            let axis = if size.z == size.max_element() { 2 } else { usize::from(size.y >= size.x) };
            return &self.faces[2 * axis + usize::from(direction[axis].is_negative())];
        }
        let alignment = |face: &&Face| face.normal.wide_dot(direction);
        let nearest = match self.graph {
            Some(graph) => {
                let links = graph.links(graph.farthest(self.vertices, direction));
                links.iter().map(|link| &self.faces[usize::from(link.face)]).max_by_key(alignment)
            }
            None => self.faces.iter().max_by_key(alignment),
        };
        nearest.unwrap_or(&self.faces[0])
    }

    /// Whether the outline of any face bends so slightly at its corners that it stands for a curve.
    pub fn has_rim(&self) -> bool {
        self.faces.iter().any(|face| face.sides.len() >= RIM_SIDES)
    }

    pub fn reach_from(&self, point: Vector) -> Real {
        self.vertices.iter().map(|&vertex| (vertex - point).length()).max().unwrap_or_default()
    }
}

/// A polytope with a volume.
#[derive(Debug, Default)]
pub(super) struct Solid {
    vertices: Vec<Vector>,
    faces: Vec<Face>,
    sides: Vec<Side>,
    edges: Vec<Segment>,
    half_size: Option<Vector>,
    graph: Option<Graph>,
    center: Vector,
    inner_radius: Real,
}

impl Solid {
    /// A hull without faces so far. `center` is any point inside.
    pub fn hull(vertices: Vec<Vector>, graph: Graph, center: Vector) -> Self {
        Self { vertices, graph: Some(graph), center, ..Self::default() }
    }

    pub fn cuboid(half: Vector) -> Self {
        // The corner with these signs along `axis` and the two axes that follow it.
        let corner =
            |axis: usize, signs: [i32; 3]| Vector::from_fn(|i| half[i] * signs[(i + 3 - axis) % 3]);
        const SQUARE: [[i32; 2]; 4] = [[1, 1], [-1, 1], [-1, -1], [1, -1]];
        let vertices = [1, -1].iter().flat_map(|&x| SQUARE.map(|[y, z]| corner(0, [x, y, z])));
        let mut solid =
            Self { vertices: vertices.collect(), half_size: Some(half), ..Self::default() };
        for axis in 0..3 {
            for sign in [1, -1] {
                let outline = SQUARE.map(|[u, v]| corner(axis, [sign, u * sign, v]));
                solid.add_face(Vector::AXES[axis] * sign, &outline);
            }
            for [u, v] in SQUARE {
                let segment = Segment::between(corner(axis, [-1, u, v]), corner(axis, [1, u, v]));
                solid.edges.push(segment);
            }
        }
        solid
    }

    pub fn add_face(&mut self, normal: Vector, outline: &[Vector]) {
        let first = self.sides.len();
        let ends = outline.iter().zip(outline.iter().cycle().skip(1));
        self.sides
            .extend(ends.map(|(&start, &end)| Side::new(Segment::between(start, end), normal)));
        let offset = self.polytope().extent(normal);
        let depth = offset - normal.dot(self.center);
        self.inner_radius =
            if self.faces.is_empty() { depth } else { depth.min(self.inner_radius) };
        self.faces.push(Face { normal, offset, sides: first..self.sides.len() });
    }

    /// The polytope at some scale. Unless that is 1, it is laid out in `spare`.
    #[inline]
    pub fn scaled<'a>(&'a self, scale: Real, spare: &'a mut Self) -> Polytope<'a> {
        if scale == Real::ONE {
            return self.polytope();
        }
        spare.copy_scaled(self, scale);
        Polytope { graph: self.graph.as_ref(), ..spare.polytope() }
    }

    fn copy_scaled(&mut self, source: &Self, scale: Real) {
        fn refill<T>(list: &mut Vec<T>, source: &[T], change: impl Fn(&T) -> T) {
            list.clear();
            list.extend(source.iter().map(change));
        }
        let segment =
            |s: Segment| Segment { start: s.start * scale, length: s.length * scale, ..s };
        refill(&mut self.vertices, &source.vertices, |&vertex| vertex * scale);
        refill(&mut self.faces, &source.faces, |face| Face {
            offset: face.offset * scale,
            ..face.clone()
        });
        refill(&mut self.sides, &source.sides, |&side| Side {
            segment: segment(side.segment),
            offset: side.offset * scale,
            ..side
        });
        refill(&mut self.edges, &source.edges, |&edge| segment(edge));
        self.half_size = source.half_size.map(|half| half * scale);
        (self.center, self.inner_radius) = (source.center * scale, source.inner_radius * scale);
    }

    #[inline]
    pub fn polytope(&self) -> Polytope<'_> {
        Polytope {
            vertices: &self.vertices,
            faces: &self.faces,
            sides: &self.sides,
            edges: &self.edges,
            half_size: self.half_size.as_ref(),
            graph: self.graph.as_ref(),
            center: &self.center,
            inner_radius: self.inner_radius,
        }
    }
}

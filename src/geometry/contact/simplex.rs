//! The simplex of the GJK algorithm (Gilbert, Johnson and Keerthi): up to three points of the
//! Minkowski difference B − A, which span its part that is nearest to a target.
//!
//! Directions come from cross products of edges, and never from the nearest point itself. So they
//! are as exact beside an edge of 20 km as beside one of a millimetre.

use crate::math::precise::{Real, Vector, Wide};

#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    /// A point of B less a point of A.
    pub difference: Vector,
    /// That point of B.
    pub on_b: Vector,
}

#[derive(Clone, Copy)]
pub(super) struct Simplex {
    vertices: [Vertex; 3],
    count: usize,
}

/// The part of a simplex that is nearest to the target.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub simplex: Simplex,
    /// The unit vector from the target to there.
    pub direction: Vector,
    pub distance: Real,
}

impl Simplex {
    #[inline]
    pub fn point(vertex: Vertex) -> Self {
        Self { vertices: [vertex; 3], count: 1 }
    }

    #[inline]
    pub fn contains(&self, vertex: &Vertex) -> bool {
        self.vertices[..self.count].iter().any(|own| own.difference == vertex.difference)
    }

    /// The part of this simplex that is nearest to a target outside it.
    #[inline]
    pub fn nearest_to(&self, target: Vector) -> Option<Nearest> {
        let [a, b, c] = &self.vertices;
        match self.count {
            1 => nearest_of_point(a, target),
            2 => nearest_of_segment([a, b], target),
            _ => nearest_of_triangle([a, b, c], target),
        }
    }

    /// The same with one more vertex.
    #[inline]
    pub fn grown_towards(&self, new: &Vertex, target: Vector) -> Option<Nearest> {
        let [a, b, c] = &self.vertices;
        match self.count {
            1 => nearest_of_segment([new, a], target),
            2 => nearest_of_triangle([new, a, b], target),
            _ => nearest_of_tetrahedron([new, a, b, c], target),
        }
    }

    /// The point of B that goes with the projection of the target.
    pub fn point_on_b(&self, target: Vector) -> Vector {
        let [a, b, c] = &self.vertices;
        let share = |part: Wide, whole: Wide| part.over(whole).clamp(Real::ZERO, Real::ONE);
        let edge = b.difference - a.difference;
        match self.count {
            1 => a.on_b,
            2 => {
                let along = share(edge.wide_dot(target - a.difference), edge.length_squared());
                a.on_b + (b.on_b - a.on_b) * along
            }
            _ => {
                let normal = edge.scaled_cross(c.difference - a.difference);
                let [of_a, of_b, of_c] =
                    [[b, c], [c, a], [a, b]].map(|edge| signed_area(edge, normal, target));
                let whole = of_a + of_b + of_c;
                a.on_b
                    + (b.on_b - a.on_b) * share(of_b, whole)
                    + (c.on_b - a.on_b) * share(of_c, whole)
            }
        }
    }
}

impl Nearest {
    /// `way` leads from the target to the simplex, and may have any length but zero.
    #[inline]
    fn along(way: Vector, simplex: Simplex, target: Vector) -> Option<Self> {
        let direction = way.try_normalize()?;
        let distance = direction.dot(simplex.vertices[0].difference - target);
        Some(Self { simplex, direction, distance })
    }

    #[inline]
    fn keep_nearer(best: &mut Option<Self>, other: Option<Self>) {
        if other.is_some_and(|other| best.is_none_or(|best| other.distance < best.distance)) {
            *best = other;
        }
    }
}

/// A multiple of the area that an edge spans with the target's projection: positive on its left.
#[inline]
fn signed_area([from, to]: [&Vertex; 2], normal: Vector, target: Vector) -> Wide {
    normal.cross(to.difference - from.difference).wide_dot(target - from.difference)
}

#[inline]
fn nearest_of_point(a: &Vertex, target: Vector) -> Option<Nearest> {
    Nearest::along(a.difference - target, Simplex::point(*a), target)
}

#[inline]
fn nearest_of_segment([a, b]: [&Vertex; 2], target: Vector) -> Option<Nearest> {
    let (edge, to_a) = (b.difference - a.difference, a.difference - target);
    if edge.wide_dot(to_a) >= Wide::ZERO {
        return nearest_of_point(a, target);
    }
    if edge.wide_dot(b.difference - target) <= Wide::ZERO {
        return nearest_of_point(b, target);
    }
    let way = edge.scaled_cross(to_a).scaled_cross(edge);
    Nearest::along(way, Simplex { vertices: [*a, *b, *b], count: 2 }, target)
}

#[inline]
fn nearest_of_triangle([a, b, c]: [&Vertex; 3], target: Vector) -> Option<Nearest> {
    let normal = (b.difference - a.difference).scaled_cross(c.difference - a.difference);
    nearest_of_face([a, b, c], normal, target)
}

#[inline]
fn nearest_of_face([a, b, c]: [&Vertex; 3], normal: Vector, target: Vector) -> Option<Nearest> {
    let (mut best, mut is_inside) = (None::<Nearest>, true);
    for edge in [[a, b], [c, a], [b, c]] {
        if signed_area(edge, normal, target) <= Wide::ZERO {
            is_inside = false;
            Nearest::keep_nearer(&mut best, nearest_of_segment(edge, target));
            // Beyond an edge and between its ends, no other part is nearer.
            if best.is_some_and(|best| best.simplex.count == 2) {
                break;
            }
        }
    }
    if !is_inside {
        return best;
    }
    let is_ahead = normal.wide_dot(a.difference - target).is_positive();
    let way = if is_ahead { normal } else { -normal };
    Nearest::along(way, Simplex { vertices: [*a, *b, *c], count: 3 }, target)
}

/// Only the faces at the new vertex are tried, since that was chosen to improve on the fourth.
fn nearest_of_tetrahedron([new, a, b, c]: [&Vertex; 4], target: Vector) -> Option<Nearest> {
    let mut best = None;
    for [left, right, opposite] in [[a, b, c], [b, c, a], [c, a, b]] {
        let from_new = |point: Vector| point - new.difference;
        let normal = from_new(left.difference).scaled_cross(from_new(right.difference));
        let [of_target, of_opposite] =
            [target, opposite.difference].map(|point| normal.wide_dot(from_new(point)));
        let faces_away =
            of_opposite != Wide::ZERO && of_target.is_positive() == of_opposite.is_positive();
        if !faces_away {
            Nearest::keep_nearer(&mut best, nearest_of_face([new, left, right], normal, target));
        }
    }
    best
}

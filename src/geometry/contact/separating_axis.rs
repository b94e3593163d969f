//! The separating-axis test: two polytopes are farthest apart along the normal of a face, or
//! across an edge of each.

use super::sweep::Axis;
use crate::geometry::polytope::{Edge, Face, Polytope};
use crate::math::precise::{Heading, Real, Transform, Vector, real};

/// Edges that meet at a smaller sine are parallel, and a face separates them as well.
const PARALLEL: Real = real!(0.005);
/// Edges that stay this far, in metres, outside the other polytope's best face are not tried.
const EDGE_REACH: Real = real!(0.03);

/// The face of one polytope that the other is farthest above.
#[derive(Clone, Copy)]
pub(super) struct FaceAxis<'a> {
    pub face: &'a Face,
    pub separation: Real,
    /// The other polytope's lowest vertex, in the space of the face.
    pub lowest: Vector,
}

impl<'a> FaceAxis<'a> {
    /// `placement` takes the other polytope into the space of the face.
    #[inline]
    pub fn of(face: &'a Face, other: &Polytope<'_>, placement: &Transform) -> Self {
        let lowest = placement.apply(other.support(placement.rotation.unrotate(-face.normal)));
        Self { face, separation: face.normal.dot(lowest) - face.offset, lowest }
    }

    #[inline]
    pub fn best(owner: &Polytope<'a>, other: &Polytope<'_>, placement: &Transform) -> Self {
        // The other's inner ball bounds each face's separation, which rules most of them out.
        let center = placement.apply(*other.center);
        let bound = |face: &Face| owner.height_over(face, center) - other.inner_radius;
        owner.best_face(bound, |face| Self::of(face, other, placement), |axis| axis.separation)
    }
}

/// An axis across one edge of each polytope, which are given by index.
#[derive(Clone, Copy)]
pub(super) struct EdgeAxis {
    pub axis: Axis,
    pub edges: [usize; 2],
}

/// A plane, as its normal and its height along that.
pub(super) type Plane = (Vector, Real);

/// Reports the axis of each pair of edges that can touch. `planes` are the best faces of
/// A and of B, each in the other's space, which overlap by up to `depth`.
pub(super) fn edge_axes(
    [a, b]: [&Polytope<'_>; 2],
    placement: &Transform,
    planes: [Plane; 2],
    depth: Real,
    mut report: impl FnMut(EdgeAxis),
) {
    let is_near = |edge: &Edge, (normal, offset): Plane| {
        edge.segment.reaches_below(normal, offset + depth + EDGE_REACH)
    };
    // A's near edges are listed once, in B's axes. Large hulls take several rounds.
    let rotation = &placement.rotation;
    let mut candidates = a.edges.iter().enumerate().filter(|(_, edge)| is_near(edge, planes[1]));
    loop {
        let (mut near, mut count) = ([(0, GaussArc::default()); 16], 0);
        for (index, edge) in candidates.by_ref().take(near.len()) {
            let wings = [rotation.unrotate(edge.wings[0]), rotation.unrotate(edge.wings[1])];
            near[count] = (index, GaussArc::of(rotation.unrotate(edge.segment.direction), wings));
            count += 1;
        }
        if count == 0 {
            return;
        }
        for (j, edge) in b.edges.iter().enumerate().filter(|(_, edge)| is_near(edge, planes[0])) {
            let other = GaussArc::of(edge.segment.direction, edge.wings);
            for &(i, ref arc) in &near[..count] {
                let Some(is_reversed) = arc.crosses(&other) else { continue };
                let (own, placed) = (&a.edges[i].segment, edge.segment.transformed(placement));
                let cross = own.direction.cross(placed.direction).direction_and_length();
                if let Some((cross, sine)) = cross
                    && sine > PARALLEL
                {
                    let normal = if is_reversed { -cross } else { cross };
                    let separation = normal.dot(placed.start - own.start);
                    report(EdgeAxis { axis: Axis { normal, separation }, edges: [i, j] });
                }
            }
        }
    }
}

/// An edge as an arc on the Gauss map: its direction, and the normals of its two faces but for their
/// signs. Each normal is the cross product of a wing and the direction.
#[derive(Clone, Copy, Default)]
struct GaussArc {
    direction: Heading,
    normals: [Heading; 2],
}

impl GaussArc {
    #[inline(always)]
    fn of(direction: Vector, [left, right]: [Vector; 2]) -> Self {
        let (direction, left, right) =
            (Heading::of(direction), Heading::of(left), Heading::of(right));
        Self { direction, normals: [left.cross(direction), right.cross(direction)] }
    }

    /// `None` unless the arcs cross, which makes the cross product of the two directions a normal of
    /// both edges. Then, whether that product points into this edge's polytope. Since
    /// (u × v)·w = v·(w × u), both show without forming it.
    #[inline(always)]
    fn crosses(&self, other: &Self) -> Option<bool> {
        let leans = |normal: Heading| normal.agrees_with(other.direction);
        let other_leans = |normal: Heading| normal.agrees_with(-self.direction);
        let is_reversed = leans(self.normals[0]);
        let is_normal = (leans(self.normals[1]) == is_reversed)
            & (other_leans(other.normals[0]) != is_reversed)
            & (other_leans(other.normals[1]) != is_reversed);
        is_normal.then_some(is_reversed)
    }
}

/// The best axis across the edges of two boxes, if it separates them by more than `to_beat`.
/// A box has only three directions, so nine axes stand for all 144 pairs of edges.
pub(super) fn box_edge_axis(
    [half_a, half_b]: [&Vector; 2],
    placement: &Transform,
    to_beat: Real,
) -> Option<EdgeAxis> {
    let Transform { rotation, translation } = placement;
    let r = &rotation.rows;
    let mut best: Option<(Real, [usize; 2])> = None;
    for (i, u, v) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        for (j, p, q) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            // All three are measured along eᵢ × rⱼ, whose length is the sine between the two.
            let apart = (translation[v] * r[u][j] - translation[u] * r[v][j]).abs();
            let reach = half_a[u].times(r[v][j].abs())
                + half_a[v].times(r[u][j].abs())
                + half_b[p].times(r[i][q].abs())
                + half_b[q].times(r[i][p].abs());
            let scaled = apart - reach.round();
            let to_beat = best.map_or(to_beat, |(separation, _)| separation);
            // The sine is at most 1, so an overlap can only look smaller before it is divided out.
            if scaled.is_positive() || scaled > to_beat {
                let sine = (r[u][j].times(r[u][j]) + r[v][j].times(r[v][j])).sqrt();
                if sine > PARALLEL && scaled > to_beat * sine {
                    best = Some((scaled / sine, [i, j]));
                }
            }
        }
    }
    let (separation, [i, j]) = best?;
    let cross = Vector::AXES[i].cross(rotation.column(j)).try_normalize()?;
    let normal = if cross.dot(*translation).is_negative() { -cross } else { cross };
    let edges = [support_edge(i, normal), support_edge(j, rotation.unrotate(-normal))];
    Some(EdgeAxis { axis: Axis { normal, separation }, edges })
}

/// The index of the box's edge along `axis` that lies farthest along `direction`.
fn support_edge(axis: usize, direction: Vector) -> usize {
    let is_behind = |step: usize| direction[(axis + step) % 3].is_negative();
    4 * axis + [[0, 3], [1, 2]][usize::from(is_behind(1))][usize::from(is_behind(2))]
}

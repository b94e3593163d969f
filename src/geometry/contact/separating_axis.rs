//! The separating-axis test: boxes and triangles are farthest apart along the normal of a face, or
//! across an edge of each.

use super::sweep::Axis;
use crate::geometry::polytope::{Face, Polytope, Side};
use crate::math::precise::{Real, Transform, Vector, real};

/// Edges that meet at a smaller sine are parallel, and a face separates them as well.
const PARALLEL: Real = real!(0.005);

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

/// Reports the axes across a side of a triangle and an edge of a box that separate them by more than
/// `to_beat`. A box has only three directions, so nine axes stand for all pairs.
pub(super) fn triangle_edge_axes(
    sides: &[Side],
    half: &Vector,
    placement: &Transform,
    to_beat: Real,
    mut report: impl FnMut(EdgeAxis),
) {
    let rotation = &placement.rotation;
    for (i, side) in sides.iter().enumerate() {
        // In the box's axes, where eⱼ × d needs no product.
        let (d, outward) =
            (rotation.unrotate(side.segment.direction), rotation.unrotate(side.outward));
        let to_box = -placement.unapply(side.segment.start);
        for (j, p, q) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            // The axis is measured by its own length, which is the sine, and leads out of the triangle.
            let is_reversed = outward[q].times(d[p]) < outward[p].times(d[q]);
            let (along_p, along_q) = if is_reversed { (d[q], -d[p]) } else { (-d[q], d[p]) };
            let scaled = along_p.times(to_box[p]) + along_q.times(to_box[q])
                - along_p.abs().times(half[p])
                - along_q.abs().times(half[q]);
            let scaled = scaled.round();
            if !scaled.is_positive() && scaled <= to_beat {
                continue;
            }
            let mut axis = [Real::ZERO; 3];
            (axis[p], axis[q]) = (along_p, along_q);
            if let Some((axis, sine)) =
                Vector::new(axis[0], axis[1], axis[2]).direction_and_length()
                && sine > PARALLEL
                && scaled > to_beat * sine
            {
                let edges = [i, support_edge(j, -axis)];
                report(EdgeAxis {
                    axis: Axis { normal: rotation * axis, separation: scaled / sine },
                    edges,
                });
            }
        }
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

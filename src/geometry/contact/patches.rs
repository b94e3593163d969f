//! Collects contact points, and boils them down to a few patches of at most four.

use alloc::vec::Vec;
use core::ops::Range;

use super::Approach;
use crate::math::precise::{Real, Vector, Wide, real};

pub(crate) const MAX_POINTS: usize = 4;

/// Triangles join a patch within 1° of their normal. Once there are `FINE_PATCHES`, within 20°,
/// so that a bumpy floor cannot crowd out a wall.
const SAME_PLANE: Real = real!(0.99985);
const SAME_SURFACE: Real = real!(0.94);
const FINE_PATCHES: usize = 6;
const MAX_PATCHES: usize = 16;
/// Points nearer together than this, in metres, are one.
const SAME_POINT: Real = real!(0.0005);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    /// On the second shape's surface, from that shape's origin.
    pub position: Vector,
    /// The separation along the normal at the start of the tick.
    pub gap: Real,
}

/// Contact points that share a normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    /// From the first shape to the second.
    pub normal: Vector,
    /// How far the second shape moves across the normal before the points meet the first.
    pub slide: Vector,
    points: [Point; MAX_POINTS],
    count: usize,
}

impl Patch {
    /// The patch of the few points that best stand for all.
    pub fn spanning(normal: Vector, points: &[Point]) -> Self {
        let mut patch = Self { normal, slide: Vector::ZERO, points: Default::default(), count: 0 };
        select_points(points, &mut patch);
        patch
    }

    #[inline]
    pub fn points(&self) -> &[Point] {
        &self.points[..self.count]
    }

    #[inline]
    fn push(&mut self, point: Point) {
        self.points[self.count] = point;
        self.count += 1;
    }
}

/// The points that one convex pair gave.
#[derive(Debug)]
struct Draft {
    normal: Vector,
    slide: Vector,
    points: Range<usize>,
    least_gap: Real,
    patch: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Patches {
    points: Vec<Point>,
    drafts: Vec<Draft>,
    pooled: Vec<Point>,
    merged: Vec<Patch>,
}

impl Patches {
    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.drafts.clear();
        self.merged.clear();
    }

    /// Adds a point, in the first shape's space, to the open patch.
    #[inline]
    pub(super) fn add(&mut self, position: Vector, gap: Real) {
        self.points.push(Point { position, gap });
    }

    #[inline]
    fn open_start(&self) -> usize {
        self.drafts.last().map_or(0, |draft| draft.points.end)
    }

    /// The least gap of the open patch.
    #[inline]
    pub(super) fn least_gap(&self) -> Option<Real> {
        self.points[self.open_start()..].iter().map(|point| point.gap).min()
    }

    /// Empties the open patch.
    #[inline]
    pub(super) fn discard(&mut self) {
        self.points.truncate(self.open_start());
    }

    /// Closes the open patch, which was taken with the second shape moved by `offset`. Its points
    /// are referred to the start of the tick, and those that stay out of reach are dropped.
    #[inline]
    pub(super) fn close_patch(&mut self, normal: Vector, offset: Vector, approach: &Approach) {
        let (start, advance) = (self.open_start(), normal.dot(offset));
        let reach = approach.margin - normal.dot(approach.travel).min(Real::ZERO);
        let origin = approach.placement.translation + offset;
        let mut end = start;
        for index in start..self.points.len() {
            let Point { position, gap } = self.points[index];
            let gap = gap - advance.min(Real::ZERO);
            self.points[end] = Point { position: position - origin, gap };
            end += usize::from(gap <= reach);
        }
        self.points.truncate(end);
        if let Some(least_gap) = self.least_gap() {
            let slide = offset - normal * advance;
            self.drafts.push(Draft { normal, slide, points: start..end, least_gap, patch: None });
        }
    }

    /// Merges the closed patches by normal. The deepest lend theirs.
    pub(super) fn merge(&mut self) -> &[Patch] {
        self.drafts.sort_unstable_by_key(|draft| (draft.least_gap, draft.points.start));
        for draft in &mut self.drafts {
            let count = self.merged.len();
            let alignments = self.merged.iter().map(|patch| patch.normal.dot(draft.normal));
            let needed = if count < FINE_PATCHES { SAME_PLANE } else { SAME_SURFACE };
            draft.patch =
                alignments.zip(0..).max().filter(|best| best.0 >= needed).map(|best| best.1);
            if draft.patch.is_none() && count < MAX_PATCHES {
                draft.patch = Some(count);
                let (normal, slide) = (draft.normal, draft.slide);
                self.merged.push(Patch { normal, slide, points: Default::default(), count: 0 });
            }
        }
        for (index, patch) in self.merged.iter_mut().enumerate() {
            self.pooled.clear();
            for draft in self.drafts.iter().filter(|draft| draft.patch == Some(index)) {
                self.pooled.extend_from_slice(&self.points[draft.points.clone()]);
            }
            select_points(&self.pooled, patch);
        }
        &self.merged
    }
}

/// Keeps the deepest point, and the three that span the most area with it.
fn select_points(points: &[Point], patch: &mut Patch) {
    if let [only] = points {
        return patch.push(*only);
    }
    // A slight tilt makes a corner win among equally deep points, and not the middle of an edge.
    const TILT: Vector = Vector::new(real!(0.0011), real!(0.0017), real!(0.0023));
    let tilted_gap = |point: &&Point| point.gap + TILT.dot(point.position);
    let Some(&first) = points.iter().min_by_key(tilted_gap) else { return };
    patch.push(first);

    // Of two points that are about as far out, the one that touches is worth more.
    let worth =
        |point: &Point| Real::ONE - (point.gap - first.gap).clamp(Real::ZERO, real!(0.002)) * 100;
    let distance =
        |point: &&Point| ((point.position - first.position) * worth(point)).length_squared();
    let Some(&second) = points.iter().max_by_key(distance) else { return };
    let line = second.position - first.position;
    if !line.reject_from(patch.normal).is_longer_than(SAME_POINT) {
        return;
    }
    patch.push(second);

    // Twice the area of the triangle that a point makes with two others, positive on their left.
    let normal = patch.normal;
    let area = |from: &Point, to: &Point, point: &Point| {
        normal
            .cross(to.position - from.position)
            .dot(point.position - from.position)
            .times(worth(point))
    };
    let negligible = line.length_bound().times(SAME_POINT);
    let either_side =
        |point: &&Point| area(&first, &second, point).max(-area(&first, &second, point));
    let Some(&third) =
        points.iter().max_by_key(either_side).filter(|point| either_side(point) > negligible)
    else {
        return;
    };
    patch.push(third);

    let is_left = area(&first, &second, &third) > Wide::ZERO;
    let [a, b, c] = if is_left { [first, second, third] } else { [first, third, second] };
    let outside =
        |point: &&Point| area(&b, &a, point).max(area(&c, &b, point)).max(area(&a, &c, point));
    if let Some(&fourth) =
        points.iter().max_by_key(outside).filter(|point| outside(point) > negligible)
    {
        patch.push(fourth);
    }
}

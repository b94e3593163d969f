//! Collects contact points, and boils them down to a few patches of at most four.

use alloc::vec::Vec;
use core::ops::Range;

use super::sweep::Axis;
use super::{Approach, Touch};
use crate::codec::asset_id::MaterialId;
use crate::geometry::ChildKey;
use crate::math::precise::{Real, Transform, Vector, Wide, real};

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
    pub separation: Real,
}

/// Which child of a compound a convex shape is, if any, and the material that it has from there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label {
    pub key: Option<ChildKey>,
    pub material: Option<MaterialId>,
}

/// The deepest point of two convex shapes, at least one of which is a child of a compound.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChildPoint {
    pub keys: [Option<ChildKey>; 2],
    /// The index of the patch that it went into.
    pub patch: usize,
    pub point: Point,
}

/// Contact points that share a normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    /// From the first shape to the second.
    pub normal: Vector,
    /// How far the second shape moves across the normal before the points meet the first.
    pub slide: Vector,
    /// Of the first and the second shape, where they are children that have one.
    pub materials: [Option<MaterialId>; 2],
    points: [Point; MAX_POINTS],
    count: usize,
}

impl Patch {
    #[inline]
    fn new(normal: Vector, slide: Vector, materials: [Option<MaterialId>; 2]) -> Self {
        Self { normal, slide, materials, points: Default::default(), count: 0 }
    }

    /// The patch of the few points that best stand for all.
    pub fn spanning(normal: Vector, points: &[Point]) -> Self {
        let mut patch = Self::new(normal, Vector::ZERO, [None; 2]);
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
    min_separation: Real,
    /// Of a probe, whose `slide` is its whole way.
    time: Real,
    /// An index into the labels, for children.
    labels: Option<u32>,
    patch: Option<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Patches {
    points: Vec<Point>,
    drafts: Vec<Draft>,
    labels: Vec<[Label; 2]>,
    pooled: Vec<Point>,
    merged: Vec<Patch>,
}

impl Patches {
    pub(super) fn clear(&mut self) {
        self.points.clear();
        self.drafts.clear();
        self.labels.clear();
        self.merged.clear();
    }

    /// Adds a point, in the first shape's space, to the open patch.
    #[inline]
    pub(super) fn add(&mut self, position: Vector, separation: Real) {
        self.points.push(Point { position, separation });
    }

    #[inline]
    fn open_start(&self) -> usize {
        self.drafts.last().map_or(0, |draft| draft.points.end)
    }

    /// The least separation of the open patch.
    #[inline]
    pub(super) fn min_separation(&self) -> Option<Real> {
        self.points[self.open_start()..].iter().map(|point| point.separation).min()
    }

    /// Empties the open patch.
    #[inline]
    pub(super) fn discard(&mut self) {
        self.points.truncate(self.open_start());
    }

    /// Empties the open patch unless it has a point at most this far apart, and tells if it has.
    #[inline]
    pub(super) fn keep_if_deepest(&mut self, separation: Real) -> bool {
        let is_deepest = self.min_separation().is_some_and(|least| least <= separation);
        if !is_deepest {
            self.discard();
        }
        is_deepest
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
            let Point { position, separation } = self.points[index];
            let separation = separation - advance.min(Real::ZERO);
            self.points[end] = Point { position: position - origin, separation };
            end += usize::from(separation <= reach);
        }
        self.points.truncate(end);
        if let Some(min_separation) = self.min_separation() {
            let slide = offset - normal * advance;
            self.drafts.push(Draft {
                normal,
                slide,
                points: start..end,
                min_separation,
                time: Real::ZERO,
                labels: None,
                patch: None,
            });
        }
    }

    /// The mean of the open patch's points that are about as deep as any.
    pub(super) fn middle_of_deepest(&self) -> Option<Vector> {
        let limit = self.min_separation()? + real!(0.0001);
        let deepest =
            self.points[self.open_start()..].iter().filter(|point| point.separation <= limit);
        Some(deepest.clone().map(|point| point.position).sum::<Vector>() / deepest.count() as i32)
    }

    /// Closes the open patch as the answer to a probe, with one point, from the second shape's origin.
    pub(super) fn close_touch(
        &mut self,
        time: Real,
        slide: Vector,
        Axis { normal, separation }: Axis,
        position: Vector,
    ) {
        self.discard();
        let points = self.points.len()..self.points.len() + 1;
        self.add(position, separation);
        self.drafts.push(Draft {
            normal,
            slide,
            points,
            min_separation: separation,
            time,
            labels: None,
            patch: None,
        });
    }

    /// The answers to a probe whose second shape started at `origin`.
    pub(super) fn touches(&self, origin: Vector) -> impl Iterator<Item = Touch> {
        self.drafts.iter().map(
            move |&Draft { normal, slide, ref points, min_separation, time, labels, .. }| Touch {
                time,
                separation: min_separation,
                normal,
                point: origin + slide + self.points[points.start].position
                    - normal * min_separation,
                labels: labels.map(|index| self.labels[index as usize]).unwrap_or_default(),
            },
        )
    }

    /// How many patches are closed.
    #[inline]
    pub(super) fn count(&self) -> usize {
        self.drafts.len()
    }

    /// The normal and the least separation of each closed patch from `first` on.
    pub(super) fn since(&self, first: usize) -> impl Iterator<Item = (Vector, Real)> {
        self.drafts[first..].iter().map(|draft| (draft.normal, draft.min_separation))
    }

    /// Drops the closed patches from `first` on.
    pub(super) fn rewind(&mut self, first: usize) {
        self.drafts.truncate(first);
        self.discard();
    }

    /// Refers the patches from `first` on, which were found from `offset` away, to where the second
    /// shape really is.
    pub(super) fn shift_back(&mut self, first: usize, offset: Vector) {
        for draft in &mut self.drafts[first..] {
            let advance = draft.normal.dot(offset);
            draft.slide = Vector::ZERO;
            draft.min_separation -= advance;
            self.points[draft.points.clone()]
                .iter_mut()
                .for_each(|point| point.separation -= advance);
        }
    }

    /// Restates the patches from `first` on for the same two shapes in the other order. They stay in
    /// the same axes, in which the second shape's origin lies at `second`.
    pub(super) fn turn_round(&mut self, first: usize, second: Vector) {
        for draft in &mut self.drafts[first..] {
            for point in &mut self.points[draft.points.clone()] {
                point.position += second + draft.slide - draft.normal * point.separation;
            }
            (draft.normal, draft.slide) = (-draft.normal, -draft.slide);
        }
    }

    /// Restates the patches from `first` on, which are between two children, for their compounds.
    pub(super) fn lift(&mut self, first: usize, transform: &Transform, labels: [Label; 2]) {
        for draft in &mut self.drafts[first..] {
            (draft.normal, draft.slide) =
                (&transform.rotation * draft.normal, &transform.rotation * draft.slide);
            draft.labels = Some(self.labels.len() as u32);
            for point in &mut self.points[draft.points.clone()] {
                point.position = transform.apply(point.position);
            }
        }
        self.labels.extend((first < self.count()).then_some(labels));
    }

    /// After [`merge`](Self::merge), what the children gave, deepest first.
    #[inline]
    pub(super) fn child_points(&self) -> impl Iterator<Item = ChildPoint> {
        self.drafts.iter().filter_map(|draft| {
            let keys = self.labels[draft.labels? as usize].map(|label| label.key);
            let point =
                *self.points[draft.points.clone()].iter().min_by_key(|point| point.separation)?;
            Some(ChildPoint { keys, patch: draft.patch?, point })
        })
    }

    pub(super) fn merged(&self) -> &[Patch] {
        &self.merged
    }

    /// Merges the closed patches by normal and material. The deepest lend theirs.
    pub(super) fn merge(&mut self) {
        self.drafts.sort_unstable_by_key(|draft| (draft.min_separation, draft.points.start));
        for draft in &mut self.drafts {
            let count = self.merged.len();
            let materials = draft
                .labels
                .map_or([None; 2], |index| self.labels[index as usize].map(|label| label.material));
            let needed = if count < FINE_PATCHES { SAME_PLANE } else { SAME_SURFACE };
            // Once patches run short, holding the bodies apart counts for more than the material.
            let alike = self.merged.iter().zip(0..).filter(|(patch, _)| {
                patch.materials == materials || count >= MAX_PATCHES - FINE_PATCHES
            });
            let best = alike.map(|(patch, index)| (patch.normal.dot(draft.normal), index)).max();
            draft.patch = best.filter(|best| best.0 >= needed).map(|best| best.1);
            if draft.patch.is_none() && count < MAX_PATCHES {
                draft.patch = Some(count);
                self.merged.push(Patch::new(draft.normal, draft.slide, materials));
            }
        }
        for (index, patch) in self.merged.iter_mut().enumerate() {
            self.pooled.clear();
            for draft in self.drafts.iter().filter(|draft| draft.patch == Some(index)) {
                self.pooled.extend_from_slice(&self.points[draft.points.clone()]);
            }
            select_points(&self.pooled, patch);
        }
    }
}

/// Keeps the deepest point, and the three that span the most area with it.
fn select_points(points: &[Point], patch: &mut Patch) {
    if let [only] = points {
        return patch.push(*only);
    }
    // A slight tilt makes a corner win among equally deep points, and not the middle of an edge.
    const TILT: Vector = Vector::new(real!(0.0011), real!(0.0017), real!(0.0023));
    let tilted_separation = |point: &&Point| point.separation + TILT.dot(point.position);
    let Some(&first) = points.iter().min_by_key(tilted_separation) else { return };
    patch.push(first);

    // Of two points that are about as far out, the one that touches is worth more.
    let worth = |point: &Point| {
        Real::ONE - (point.separation - first.separation).clamp(Real::ZERO, real!(0.002)) * 100
    };
    let distance =
        |point: &&Point| ((point.position - first.position) * worth(point)).length_squared();
    let farthest = if let [a, b] = points {
        Some(if a.position == first.position { b } else { a })
    } else {
        points.iter().max_by_key(distance)
    };
    let Some(&second) = farthest else { return };
    let line = second.position - first.position;
    if !line.reject_from(patch.normal).is_longer_than(SAME_POINT) {
        return;
    }
    patch.push(second);
    if points.len() == 2 {
        return;
    }

    // Twice the area of the triangle that a point makes with two others, positive on their left.
    let normal = patch.normal;
    let area = |from: &Point, to: &Point, point: &Point| {
        normal
            .cross(to.position - from.position)
            .dot(point.position - from.position)
            .times(worth(point))
    };
    let negligible = line.length_bound().times(SAME_POINT);
    let either_side = |point: &&Point| {
        let area = area(&first, &second, point);
        area.max(-area)
    };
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

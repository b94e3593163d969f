//! Cuts polygons and segments down to the part that lies over a face.

use alloc::vec::Vec;
use core::mem::swap;

use crate::geometry::polytope::Side;
use crate::geometry::segment::Segment;
use crate::math::precise::{Real, Vector};

#[derive(Debug, Default)]
pub(super) struct Clipper {
    polygon: Vec<Vector>,
    spare: Vec<Vector>,
    heights: Vec<Real>,
}

/// Sutherland and Hodgman's algorithm, for a convex polygon.
impl Clipper {
    #[inline]
    pub fn start(&mut self, corners: impl IntoIterator<Item = Vector>) {
        self.polygon.clear();
        self.polygon.extend(corners);
    }

    #[inline]
    pub fn corners(&self) -> &[Vector] {
        &self.polygon
    }

    #[inline]
    pub fn cut_to(&mut self, outline: &[Side]) {
        for side in outline {
            self.cut(side.outward, side.offset);
        }
    }

    /// Cuts off what lies higher than `offset` along `outward`.
    fn cut(&mut self, outward: Vector, offset: Real) {
        self.heights.clear();
        self.heights.extend(self.polygon.iter().map(|&corner| outward.dot(corner) - offset));
        if !self.heights.iter().any(|height| height.is_positive()) {
            return;
        }
        let last = self.polygon.len() - 1;
        let (mut from, mut from_height) = (self.polygon[last], self.heights[last]);
        self.spare.clear();
        for (&to, &height) in self.polygon.iter().zip(&self.heights) {
            if from_height.is_positive() != height.is_positive() {
                self.spare.push(from + (to - from) * (from_height / (from_height - height)));
            }
            if !height.is_positive() {
                self.spare.push(to);
            }
            (from, from_height) = (to, height);
        }
        swap(&mut self.polygon, &mut self.spare);
    }
}

/// The ends of the part of a segment that lies within an outline.
pub(super) fn clip_segment(segment: &Segment, outline: &[Side]) -> Option<[Vector; 2]> {
    let (mut enter, mut leave) = (Real::ZERO, segment.length);
    for side in outline {
        let [start, end] = segment.heights(side.outward).map(|height| height - side.offset);
        let crossing = || segment.length.times(start) / (start - end);
        match (start.is_positive(), end.is_positive()) {
            (true, true) => return None,
            (true, false) => enter = enter.max(crossing()),
            (false, true) => leave = leave.min(crossing()),
            (false, false) => {}
        }
    }
    (enter <= leave).then(|| [segment.at(enter), segment.at(leave)])
}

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
}

impl Clipper {
    /// Sutherland and Hodgman's algorithm, for a convex polygon.
    pub fn clip(&mut self, corners: impl Iterator<Item = Vector>, outline: &[Side]) -> &[Vector] {
        self.polygon.clear();
        self.polygon.extend(corners);
        for side in outline {
            let beyond = |point: Vector| side.outward.dot(point) - side.offset;
            let Some(&last) = self.polygon.last() else { break };
            let (mut from, mut from_beyond) = (last, beyond(last));
            self.spare.clear();
            for &to in &self.polygon {
                let to_beyond = beyond(to);
                if from_beyond.is_positive() != to_beyond.is_positive() {
                    self.spare.push(from + (to - from) * (from_beyond / (from_beyond - to_beyond)));
                }
                if !to_beyond.is_positive() {
                    self.spare.push(to);
                }
                (from, from_beyond) = (to, to_beyond);
            }
            swap(&mut self.polygon, &mut self.spare);
        }
        &self.polygon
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

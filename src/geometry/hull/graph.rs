//! Which corners of a hull are neighbours. A support point is then found by climbing from a nearby
//! corner, at a cost that hardly grows with the hull.

use alloc::vec::Vec;

use crate::math::precise::{Real, Vector};

/// An edge that leaves a corner.
#[derive(Clone, Copy, Debug)]
pub(in crate::geometry) struct Link {
    /// The corner at its other end.
    pub corner: u16,
    /// The face on its left.
    pub face: u16,
}

#[derive(Debug)]
pub(in crate::geometry) struct Graph {
    /// Where each corner's links start, and after them their number.
    first_links: Vec<u16>,
    links: Vec<Link>,
    /// The farthest corner in the middle of each [`sector`].
    starts: [u16; 27],
}

/// Sorts a direction by whether each of its components is negative, small or positive.
#[inline(always)]
fn sector(direction: Vector) -> usize {
    let small = direction.abs().max_element().half();
    let class = |c: Real| usize::from(c >= -small) + usize::from(c > small);
    9 * class(direction.x) + 3 * class(direction.y) + class(direction.z)
}

impl Graph {
    /// `links` are in order of the corners that they leave, which come with them.
    pub(super) fn new(corners: &[Vector], links: &[(u16, Link)]) -> Self {
        let first_link = |corner| links.partition_point(|&(from, _)| usize::from(from) < corner);
        let farthest = |sector: usize| {
            let sign = |digit: usize| Real::from_int((digit % 3) as i32 - 1);
            let middle = Vector::new(sign(sector / 9), sign(sector / 3), sign(sector));
            (0..corners.len()).max_by_key(|&corner| corners[corner].wide_dot(middle))
        };
        Self {
            first_links: (0..=corners.len()).map(|corner| first_link(corner) as u16).collect(),
            links: links.iter().map(|&(_, link)| link).collect(),
            starts: core::array::from_fn(|sector| farthest(sector).unwrap_or_default() as u16),
        }
    }

    #[inline]
    pub fn links(&self, corner: usize) -> &[Link] {
        &self.links[self.first_links[corner].into()..self.first_links[corner + 1].into()]
    }

    /// The index of the corner that lies farthest along `direction`. On a convex hull, that is any which
    /// no neighbour beats.
    #[inline]
    pub fn farthest(&self, corners: &[Vector], direction: Vector) -> usize {
        let mut best = usize::from(self.starts[sector(direction)]);
        let mut height = corners[best].wide_dot(direction);
        loop {
            let from = best;
            for link in self.links(from) {
                let neighbor = usize::from(link.corner);
                let own_height = corners[neighbor].wide_dot(direction);
                (best, height) = core::hint::select_unpredictable(
                    own_height > height,
                    (neighbor, own_height),
                    (best, height),
                );
            }
            if best == from {
                return best;
            }
        }
    }
}

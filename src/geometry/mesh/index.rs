//! A tree of boxes over a mesh's triangles, built once. Each node holds eight boxes side by side,
//! so that the compiler tests them together.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::ControlFlow;

use crate::geometry::tree::nearest_first;
use crate::math::precise::{Distance, Ray, Span};
use crate::math::{FxAabb, FxVec3};

const BRANCHES: usize = 8;

/// `Fx` bits, which fit since a mesh lies within 20 km of its origin.
type Corner = [i32; 3];

#[inline(always)]
fn corner_of_bits([x, y, z]: [i64; 3]) -> Corner {
    let narrow = |bits: i64| bits.clamp(i64::from(i32::MIN + 1), i64::from(i32::MAX - 1)) as i32;
    [narrow(x), narrow(y), narrow(z)]
}

#[inline]
fn corner(point: FxVec3) -> Corner {
    corner_of_bits([point.x.to_bits(), point.y.to_bits(), point.z.to_bits()])
}

#[derive(Clone, Copy)]
struct Item {
    min: Corner,
    max: Corner,
    triangle: u32,
}

#[derive(Debug)]
struct Node {
    min: [[i32; BRANCHES]; 3],
    max: [[i32; BRANCHES]; 3],
    /// Triangles in a leaf, nodes elsewhere.
    children: [u32; BRANCHES],
    is_leaf: bool,
}

impl Node {
    /// Bit `i` is set if branch `i` overlaps a box.
    #[inline(always)]
    fn overlaps(&self, min: &Corner, max: &Corner) -> u32 {
        let mut hits = 0;
        for branch in 0..BRANCHES {
            let overlaps = |axis: usize| {
                (self.min[axis][branch] <= max[axis]) & (min[axis] <= self.max[axis][branch])
            };
            hits |= u32::from(overlaps(0) & overlaps(1) & overlaps(2)) << branch;
        }
        hits
    }
}

/// The root is the last node.
#[derive(Debug)]
pub(super) struct TriangleIndex(Vec<Node>);

impl TriangleIndex {
    pub fn build(triangles: impl Iterator<Item = [FxVec3; 3]>) -> Self {
        let item = |(triangle, [a, b, c]): (u32, [FxVec3; 3])| Item {
            min: corner(a.min(b).min(c)),
            max: corner(a.max(b).max(c)),
            triangle,
        };
        let mut items: Vec<_> = (0..).zip(triangles).map(item).collect();
        let mut index = Self(Vec::new());
        index.add_node(&mut items);
        index
    }

    fn add_node(&mut self, items: &mut [Item]) -> u32 {
        let per_child = BRANCHES.pow((items.len().max(2) - 1).ilog(BRANCHES));
        group(items, per_child);
        let mut node = Node {
            min: [[i32::MAX; BRANCHES]; 3],
            max: [[i32::MIN; BRANCHES]; 3],
            children: [0; BRANCHES],
            is_leaf: per_child == 1,
        };
        for (branch, items) in items.chunks_mut(per_child).enumerate() {
            node.children[branch] =
                if node.is_leaf { items[0].triangle } else { self.add_node(items) };
            for item in items.iter() {
                for axis in 0..3 {
                    node.min[axis][branch] = node.min[axis][branch].min(item.min[axis]);
                    node.max[axis][branch] = node.max[axis][branch].max(item.max[axis]);
                }
            }
        }
        self.0.push(node);
        self.0.len() as u32 - 1
    }

    /// Reports the triangles whose boxes overlap `aabb`, in no particular order.
    pub fn visit(
        &self,
        aabb: FxAabb,
        report: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.descend(self.0.len() - 1, &corner(aabb.min), &corner(aabb.max), report)
    }

    /// Reports the triangles whose boxes a ray meets within `limit`, which `report` may lower.
    pub fn cast(&self, ray: &Ray, limit: &Cell<Distance>, report: &mut impl FnMut(u32)) {
        self.cast_from(self.0.len() - 1, ray, Span::up_to(limit.get()), limit, report);
    }

    /// `span` is the ray's within the node.
    fn cast_from(
        &self,
        node: usize,
        ray: &Ray,
        span: Span,
        limit: &Cell<Distance>,
        report: &mut impl FnMut(u32),
    ) {
        let [min, max] = ray.corridor(Span { exit: span.exit.min(limit.get()), ..span });
        let (mut node, min, max) = (&self.0[node], corner_of_bits(min), corner_of_bits(max));
        let mut near = node.overlaps(&min, &max);
        // Where there is no choice, the corridor needs no narrowing.
        while near.is_power_of_two() && !node.is_leaf {
            node = &self.0[node.children[near.trailing_zeros() as usize] as usize];
            near = node.overlaps(&min, &max);
        }
        let bits = |corners: &[[i32; BRANCHES]; 3], branch: usize| {
            [corners[0][branch].into(), corners[1][branch].into(), corners[2][branch].into()]
        };
        nearest_first::<BRANCHES>(
            near,
            |branch| {
                ray.span_of_bits(bits(&node.min, branch), bits(&node.max, branch), limit.get())
            },
            limit,
            |branch, span| match node.children[branch] {
                triangle if node.is_leaf => report(triangle),
                child => self.cast_from(child as usize, ray, span, limit, report),
            },
        );
    }

    fn descend(
        &self,
        node: usize,
        min: &Corner,
        max: &Corner,
        report: &mut impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let node = &self.0[node];
        let mut hits = node.overlaps(min, max);
        while hits != 0 {
            let child = node.children[hits.trailing_zeros() as usize];
            hits &= hits - 1;
            if node.is_leaf {
                report(child)?;
            } else {
                self.descend(child as usize, min, max, report)?;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Reorders items so that each run of `size` lies close together, by halving along the widest axis.
fn group(items: &mut [Item], size: usize) {
    if items.len() <= size {
        return;
    }
    let middle = |item: &Item, axis: usize| item.min[axis].midpoint(item.max[axis]);
    let spread = |&axis: &usize| {
        let middles = items.iter().map(|item| middle(item, axis));
        middles.clone().max().zip(middles.min()).map(|(max, min)| max.abs_diff(min))
    };
    let axis = (0..3).max_by_key(spread).unwrap_or_default();
    let split = items.len().div_ceil(size) / 2 * size;
    items.select_nth_unstable_by_key(split, |item| middle(item, axis));
    let (low, high) = items.split_at_mut(split);
    group(low, size);
    group(high, size);
}

//! Union-find.

use alloc::vec::Vec;

/// Sets of the numbers below some count. Each is known by its least member, its *root*.
#[derive(Default)]
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    /// Makes each number a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// Merges the sets of two numbers, and tells whether they were different ones.
    #[inline]
    pub fn unite(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b) as u32;
        a != b
    }

    /// Halves the path to the root on its way.
    #[inline]
    fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    /// Ends the merging. A parent is below its child, so one pass points each at its root.
    pub fn flatten(&mut self) {
        for member in 0..self.parents.len() {
            self.parents[member] = self.parents[self.parents[member] as usize];
        }
    }

    /// After [`flatten`](Self::flatten).
    #[inline]
    pub fn root(&self, member: usize) -> usize {
        let root = self.parents[member] as usize;
        debug_assert_eq!(self.parents[root] as usize, root);
        root
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_is_known_by_its_least_member() {
        let mut sets = DisjointSets::default();
        sets.reset(7);
        assert!([(5, 6), (3, 4), (4, 6), (1, 3)].into_iter().all(|(a, b)| sets.unite(a, b)));
        assert!(!sets.unite(1, 5), "a loop");
        sets.flatten();
        assert!((0..7).map(|member| sets.root(member)).eq([0, 1, 2, 1, 1, 1, 1]));
    }
}

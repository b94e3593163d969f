//! Flags by which a search passes over whole branches. Each node has the flags of all items below it.

use core::ops::BitOr;

/// Three sets of flags.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tags(pub [u64; 3]);

impl Tags {
    pub const ALL: Self = Self([u64::MAX; 3]);

    /// Whether each set has a flag of the same set of `wanted`.
    #[inline(always)]
    pub fn meet(self, wanted: Self) -> bool {
        let meets = |set: usize| self.0[set] & wanted.0[set] != 0;
        meets(0) & meets(1) & meets(2)
    }
}

impl BitOr for Tags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self([0, 1, 2].map(|set| self.0[set] | other.0[set]))
    }
}

/// What a tree can hold.
pub(crate) trait Item: Copy + PartialEq {
    #[inline(always)]
    fn tags(&self) -> Tags {
        Tags::ALL
    }
}

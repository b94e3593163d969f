//! A persistent binary trie of a compound's children (Morrison's PATRICIA). Its shape depends on
//! the keys alone, so rounded sums over it do not depend on the order of edits.

use alloc::vec;

use triomphe::Arc;

use super::{Part, Summary};
use crate::geometry::ChildKey;

#[derive(Debug)]
pub(super) struct Node {
    pub summary: Summary,
    /// The least key below this node.
    key: u64,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Leaf(Arc<Part>),
    /// The keys agree above `bit`, and that bit picks the half.
    Fork {
        bit: u32,
        halves: [Arc<Node>; 2],
    },
}

fn half_of(key: u64, bit: u32) -> usize {
    (key >> bit & 1) as usize
}

impl Node {
    pub fn leaf(part: Part) -> Arc<Self> {
        Arc::new(Self {
            summary: part.summary(),
            key: part.child.key.0,
            content: Content::Leaf(Arc::new(part)),
        })
    }

    fn fork(a: Arc<Self>, b: Arc<Self>) -> Arc<Self> {
        let halves = if a.key < b.key { [a, b] } else { [b, a] };
        let [low, high] = &halves;
        let (summary, key, bit) =
            (low.summary.join(&high.summary), low.key, (low.key ^ high.key).ilog2());
        Arc::new(Self { summary, key, content: Content::Fork { bit, halves } })
    }

    /// A trie with one more leaf, whose key must be new.
    pub fn with(node: &Arc<Self>, leaf: Arc<Self>) -> Arc<Self> {
        match &node.content {
            Content::Fork { bit, halves } if (node.key ^ leaf.key) >> bit <= 1 => {
                let half = half_of(leaf.key, *bit);
                Self::fork(Self::with(&halves[half], leaf), halves[1 - half].clone())
            }
            _ => Self::fork(node.clone(), leaf),
        }
    }

    /// A trie without a key, which must be in it. `None` if that was the last.
    pub fn without(&self, key: ChildKey) -> Option<Arc<Self>> {
        let Content::Fork { bit, halves } = &self.content else { return None };
        let half = half_of(key.0, *bit);
        let other = halves[1 - half].clone();
        Some(match halves[half].without(key) {
            Some(rest) => Self::fork(rest, other),
            None => other,
        })
    }

    pub fn get(&self, key: ChildKey) -> Option<&Part> {
        match &self.content {
            Content::Leaf(part) => (self.key == key.0).then_some(part),
            Content::Fork { bit, halves } => halves[half_of(key.0, *bit)].get(key),
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        let mut pending = vec![self];
        core::iter::from_fn(move || {
            loop {
                match &pending.pop()?.content {
                    Content::Leaf(part) => return Some(&**part),
                    Content::Fork { halves: [low, high], .. } => pending.extend([&**high, &**low]),
                }
            }
        })
    }
}

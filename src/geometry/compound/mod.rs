//! Compounds. Children stand in a trie by key, which sums up their mass and their hash, and in a
//! tree by place. Both are persistent, so an edit copies one path of each and shares the rest.

mod trie;

use alloc::vec::Vec;

use triomphe::Arc;

use self::trie::Node;
use super::collider::{COORDINATE, check_bounds};
use super::mass::Moments;
use super::{Child, ChildKey, Collider, Item, Shape, ShapeError, Tree};
use crate::codec::asset_id::MaterialId;
use crate::codec::hash_value;
use crate::math::precise::{Bounds, Real, Rotation, Transform, Vector};

/// A child, baked.
#[derive(Debug)]
pub(super) struct Part {
    pub child: Child,
    pub transform: Transform,
    pub collider: Collider,
}

/// What some children amount to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub bounds: Bounds,
    pub moments: Moments,
    /// The radius and centre of the largest inner ball.
    pub core: (Real, Vector),
    pub has_mesh: bool,
    pub is_curved: bool,
    pub hash: u64,
    /// Nested children count too.
    count: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Compound {
    by_key: Arc<Node>,
    by_place: Tree<ChildKey>,
}

impl Item for ChildKey {}

impl Part {
    fn bake(child: Child, depth: usize) -> Result<Self, ShapeError> {
        COORDINATE.check_each(child.pose.position)?;
        let rotation =
            Rotation::from_fx(child.pose.rotation).ok_or(ShapeError::ZeroRotation(child.key))?;
        let transform = Transform {
            rotation: rotation.to_matrix(),
            translation: Vector::from_fx(child.pose.position),
        };
        let collider = Collider::bake_nested(&child.shape, depth + 1)?;
        check_bounds(&collider.bounds(&transform), Real::ONE)?;
        Ok(Self { child, transform, collider })
    }

    pub fn bounds(&self) -> Bounds {
        self.collider.bounds(&self.transform)
    }

    pub fn materials(&self) -> Vec<MaterialId> {
        self.collider.materials().into_iter().chain(self.child.material).collect()
    }

    fn summary(&self) -> Summary {
        let Self { child: Child { key, shape, pose, material }, transform, collider } = self;
        Summary {
            bounds: self.bounds(),
            moments: collider.moments.placed(&transform.rotation, transform.translation),
            core: (collider.inner_radius, transform.apply(collider.core)),
            has_mesh: collider.has_mesh(),
            is_curved: collider.is_curved,
            hash: hash_value(&(key, shape, pose, material), &mut Vec::new()),
            count: 1 + collider.as_compound().map_or(0, |nested| nested.summary().count),
        }
    }
}

impl Summary {
    fn join(&self, other: &Self) -> Self {
        Self {
            bounds: self.bounds.union(&other.bounds),
            moments: self.moments.join(&other.moments),
            core: if other.core.0 > self.core.0 { other.core } else { self.core },
            has_mesh: self.has_mesh || other.has_mesh,
            is_curved: self.is_curved || other.is_curved,
            hash: hash_value(&(self.hash, other.hash), &mut Vec::new()),
            count: self.count + other.count,
        }
    }
}

impl Compound {
    /// `depth` counts the compounds that this one lies in.
    pub fn bake(children: &[Child], depth: usize) -> Result<Self, ShapeError> {
        if depth == Shape::MAX_NESTING {
            return Err(ShapeError::TooDeep);
        }
        if children.len() > Shape::MAX_CHILDREN {
            return Err(ShapeError::TooManyChildren);
        }
        let (first, rest) = children.split_first().ok_or(ShapeError::EmptyCompound)?;
        let first = Part::bake(first.clone(), depth)?;
        let mut compound = Self { by_place: Tree::default(), by_key: Node::leaf(first) };
        compound.by_place.insert(compound.summary().bounds, children[0].key);
        rest.iter().try_for_each(|child| compound.insert(child.clone(), depth))?;
        if compound.summary().count > Shape::MAX_CHILDREN {
            Err(ShapeError::TooManyChildren)
        } else {
            Ok(compound)
        }
    }

    pub fn insert(&mut self, child: Child, depth: usize) -> Result<(), ShapeError> {
        let key = child.key;
        if self.get(key).is_some() {
            return Err(ShapeError::DuplicateChild(key));
        }
        let leaf = Node::leaf(Part::bake(child, depth)?);
        if self.summary().count + leaf.summary.count > Shape::MAX_CHILDREN {
            return Err(ShapeError::TooManyChildren);
        }
        check_bounds(&self.summary().bounds.union(&leaf.summary.bounds), Real::ONE)?;
        self.by_place.insert(leaf.summary.bounds, key);
        self.by_key = Node::with(&self.by_key, leaf);
        Ok(())
    }

    pub fn remove(&mut self, key: ChildKey) -> Result<(), ShapeError> {
        let bounds = self.get(key).ok_or(ShapeError::UnknownChild(key))?.bounds();
        self.by_key = self.by_key.without(key).ok_or(ShapeError::EmptyCompound)?;
        self.by_place.remove(&bounds, key);
        Ok(())
    }

    pub fn summary(&self) -> &Summary {
        &self.by_key.summary
    }

    pub fn get(&self, key: ChildKey) -> Option<&Part> {
        self.by_key.get(key)
    }

    /// The children, in order of key.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.by_key.parts()
    }

    pub fn by_place(&self) -> &Tree<ChildKey> {
        &self.by_place
    }
}

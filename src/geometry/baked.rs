//! A collider together with the description that it was baked from.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use triomphe::Arc;

use super::compound::{Compound, Part};
use super::{Child, ChildKey, Collider, Shape, ShapeError};
use crate::codec::asset_id::MaterialId;
use crate::codec::hash_value;
use crate::math::precise::Bounds;
use crate::math::{Fx, FxAabb};

/// A shape that is checked and ready for collision, and cheap to clone.
///
/// A body may have one in place of an asset. It then belongs to the frame, and is saved with each
/// body that has it, so use an asset for what is known in advance.
#[derive(Clone)]
pub struct BakedShape(Arc<Baked>);

struct Baked {
    /// `None` for a compound, whose children each keep their own.
    source: Option<Shape>,
    collider: Collider,
    hash: u64,
}

impl BakedShape {
    /// Checks and bakes a shape.
    ///
    /// # Errors
    /// The shape is invalid.
    pub fn new(shape: Shape) -> Result<Self, ShapeError> {
        if let Shape::Compound { children } = &shape {
            return Ok(Self::of_compound(Compound::bake(children, 0)?));
        }
        let (collider, hash) = (Collider::bake(&shape)?, hash_value(&shape, &mut Vec::new()));
        Ok(Self(Arc::new(Baked { source: Some(shape), collider, hash })))
    }

    /// The description that this was baked from. That of a compound is put together anew.
    pub fn shape(&self) -> Cow<'_, Shape> {
        self.0
            .source
            .as_ref()
            .map_or_else(|| Cow::Owned(Shape::compound(self.children().cloned())), Cow::Borrowed)
    }

    /// In cubic metres. A compound's is the sum of its children's, and a mesh has none.
    pub fn volume(&self) -> Fx {
        self.collider().volume().to_fx()
    }

    /// The children of a compound, in order of key. Any other shape has none.
    pub fn children(&self) -> impl Iterator<Item = &Child> {
        self.compound().into_iter().flat_map(Compound::parts).map(|part| &part.child)
    }

    /// One child of a compound.
    pub fn child(&self, key: impl Into<ChildKey>) -> Option<&Child> {
        Some(&self.compound()?.get(key.into())?.child)
    }

    /// The children of a compound whose boxes overlap or touch a box in its axes, in order of key. The
    /// cost grows with the logarithm of the number of the others.
    pub fn children_near(&self, aabb: FxAabb) -> Vec<&Child> {
        let mut keys = Vec::new();
        if let Some(compound) = self.compound() {
            compound.by_place().overlapping(&Bounds::from_fx(aabb), &mut |key| keys.push(key));
        }
        keys.sort_unstable();
        keys.into_iter().filter_map(|key| self.child(key)).collect()
    }

    fn of_compound(compound: Compound) -> Self {
        Self(Arc::new(Baked {
            source: None,
            hash: compound.summary().hash,
            collider: Collider::compound(compound),
        }))
    }

    fn compound(&self) -> Option<&Compound> {
        self.0.collider.as_compound()
    }

    /// The materials that one child names, with those of its own children.
    pub(crate) fn materials_of(&self, key: ChildKey) -> Vec<MaterialId> {
        self.compound()
            .and_then(|compound| compound.get(key))
            .map(Part::materials)
            .unwrap_or_default()
    }

    /// This compound with one more child.
    pub(crate) fn with_child(&self, child: Child) -> Result<Self, ShapeError> {
        let mut compound = self.compound().ok_or(ShapeError::NotCompound)?.clone();
        compound.insert(child, 0)?;
        Ok(Self::of_compound(compound))
    }

    /// This compound with one child fewer.
    pub(crate) fn without_child(&self, key: ChildKey) -> Result<Self, ShapeError> {
        let mut compound = self.compound().ok_or(ShapeError::NotCompound)?.clone();
        compound.remove(key)?;
        Ok(Self::of_compound(compound))
    }

    #[inline]
    pub(crate) fn collider(&self) -> &Collider {
        &self.0.collider
    }

    /// A portable hash of the description.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.0.hash
    }
}

/// Compares 64-bit hashes, so the size of the shapes does not matter.
impl PartialEq for BakedShape {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl Eq for BakedShape {}

impl Hash for BakedShape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.fingerprint().hash(hasher);
    }
}

impl fmt::Debug for BakedShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BakedShape({:016x})", self.fingerprint())
    }
}

impl Serialize for BakedShape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.shape().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BakedShape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Shape::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

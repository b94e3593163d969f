//! What a body is, apart from where it is and how it moves.

use serde::{Deserialize, Serialize};

use super::kinds::BodyKind;
use super::options::Options;
use crate::assets::{ColliderId, MaterialId};
use crate::codec::{enum_records, records};
use crate::geometry::{BakedShape, Surface};

/// What a body collides with. A [`ColliderId`], a [`BakedShape`] and a [`Surface`] each convert to this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyCollider {
    /// Nothing: the body moves, and touches no other.
    None,
    /// A collider of the asset database.
    Asset(ColliderId),
    /// A shape that belongs to the frame, and is saved with it.
    Own(BakedShape),
    /// A surface, for a static body that no parent moves.
    Surface(Surface),
}

impl From<Surface> for BodyCollider {
    fn from(surface: Surface) -> Self {
        Self::Surface(surface)
    }
}

impl From<ColliderId> for BodyCollider {
    fn from(id: ColliderId) -> Self {
        Self::Asset(id)
    }
}

impl From<BakedShape> for BodyCollider {
    fn from(shape: BakedShape) -> Self {
        Self::Own(shape)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BodyDef {
    pub kind: BodyKind,
    pub collider: BodyCollider,
    pub material: Option<MaterialId>,
    pub is_enabled: bool,
    pub options: Options,
}

enum_records! {
    BodyCollider { 0 => None, 1 => Asset(id), 2 => Own(shape), 3 => Surface(surface) }
}

records! {
    BodyDef { kind, collider, material, is_enabled, options }
}

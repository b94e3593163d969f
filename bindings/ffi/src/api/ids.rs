//! Numbers with types of their own.

use bytemuck::{Pod, Zeroable};
use lockframe::prelude as lf;

/// A body. No body has the id 0. After a rollback, another body may get the id that an abandoned tick gave out, so
/// recognise a body across rollbacks by its tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct BodyId(pub u64);

/// A joint. All that holds for a `BodyId` holds for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct JointId(pub u64);

/// A collider among the assets, or 0 for none. It follows from the name alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ColliderId(pub u64);

/// A material among the assets, or 0 for the default one. It follows from the name alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct MaterialId(pub u64);

/// A number of the game's choosing, such as an entity's id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct UserTag(pub u64);

/// Ties together the reports of one cue. It is local to a peer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct CueId(pub u64);

/// A player's seat, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PlayerId(pub u8);

/// The number of steps that led to a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Tick(pub u64);

/// A set of the 32 collision layers, one to each bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Layers(pub u32);

/// A hash that is the same in every language and on every platform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Checksum(pub u64);

impl Checksum {
    /// Its 16 hexadecimal digits, as the tool prints them.
    pub fn to_hex(self) -> String {
        lf::Checksum::from(self).to_string()
    }
}

/// Converts both ways between a type here and the library's of the same name.
macro_rules! same_as_library {
    ($($Id:ident: $from_bits:expr, $to_bits:expr;)*) => {$(
        impl From<$Id> for lf::$Id {
            fn from(id: $Id) -> Self {
                $from_bits(id.0)
            }
        }

        impl From<lf::$Id> for $Id {
            fn from(id: lf::$Id) -> Self {
                Self($to_bits(id))
            }
        }
    )*};
}

same_as_library! {
    BodyId: lf::BodyId::from_bits, lf::BodyId::to_bits;
    JointId: lf::JointId::from_bits, lf::JointId::to_bits;
    ColliderId: lf::ColliderId::from_bits, lf::ColliderId::to_bits;
    MaterialId: lf::MaterialId::from_bits, lf::MaterialId::to_bits;
    Checksum: lf::Checksum::from_bits, lf::Checksum::to_bits;
    UserTag: lf::UserTag, |lf::UserTag(bits)| bits;
    PlayerId: lf::PlayerId, |lf::PlayerId(bits)| bits;
    Tick: lf::Tick, |lf::Tick(bits)| bits;
    Layers: lf::Layers, |lf::Layers(bits)| bits;
}

/// The library's id, unless this is the 0 that stands for none.
pub(crate) fn optional<Id: Default + PartialEq + Into<T>, T>(id: Id) -> Option<T> {
    (id != Id::default()).then(|| id.into())
}

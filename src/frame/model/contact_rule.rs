//! What a game can rule about a pair of bodies or of materials.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::assets::{Coefficients, MaterialId, PhysicsMaterial};
use crate::codec::{DecodeError, Encoding, Reader, Record, compared_records};
use crate::math::precise::Real;
use crate::math::{Fx, RangeError};

/// For how long two bodies pass through each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ignore {
    /// Until the game says otherwise.
    Always,
    /// Until a step begins with the two apart, as a projectile ignores its owner.
    UntilSeparated,
}

/// Coefficients for the contacts of two given materials. Those that are not set combine as usual.
///
/// ```
/// # use lockframe::prelude::*;
/// # let mut assets = AssetDb::builder();
/// # let tyre = assets.material("tyre", PhysicsMaterial::new())?;
/// # let mud = assets.material("mud", PhysicsMaterial::new())?;
/// # let mut frame = Frame::new(assets.build(), Settings::default());
/// frame.set_contact_rule(tyre, mud, ContactRule::new().friction(fx!(0.3)))?;
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct ContactRule {
    /// The friction of a contact that does not slip, from 0 to 16.
    pub static_friction: Option<Fx>,
    /// The friction of a contact that slips, from 0 to 16.
    pub dynamic_friction: Option<Fx>,
    /// From 0 to 1.
    pub restitution: Option<Fx>,
    /// From 0 to 1.
    #[serde(default)]
    pub rolling_resistance: Option<Fx>,
    /// From 0 to 1.
    #[serde(default)]
    pub spinning_resistance: Option<Fx>,
}

impl ContactRule {
    /// The rule that sets nothing.
    pub const fn new() -> Self {
        Self {
            static_friction: None,
            dynamic_friction: None,
            restitution: None,
            rolling_resistance: None,
            spinning_resistance: None,
        }
    }

    /// Sets both friction coefficients.
    pub const fn friction(self, friction: Fx) -> Self {
        self.static_friction(friction).dynamic_friction(friction)
    }

    /// Sets the static friction. A contact never holds with less than it slides with.
    pub const fn static_friction(self, friction: Fx) -> Self {
        Self { static_friction: Some(friction), ..self }
    }

    /// Sets the dynamic friction.
    pub const fn dynamic_friction(self, friction: Fx) -> Self {
        Self { dynamic_friction: Some(friction), ..self }
    }

    /// Sets the restitution.
    pub const fn restitution(self, restitution: Fx) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// Sets the [rolling resistance](PhysicsMaterial::rolling_resistance).
    pub const fn rolling_resistance(self, resistance: Fx) -> Self {
        Self { rolling_resistance: Some(resistance), ..self }
    }

    /// Sets the [spinning resistance](PhysicsMaterial::spinning_resistance).
    pub const fn spinning_resistance(self, resistance: Fx) -> Self {
        Self { spinning_resistance: Some(resistance), ..self }
    }

    pub(crate) fn check(self) -> Result<(), RangeError> {
        PhysicsMaterial::new()
            .static_friction(self.static_friction.unwrap_or_default())
            .dynamic_friction(self.dynamic_friction.unwrap_or_default())
            .restitution(self.restitution.unwrap_or_default())
            .rolling_resistance(self.rolling_resistance.unwrap_or_default())
            .spinning_resistance(self.spinning_resistance.unwrap_or_default())
            .check()
    }

    pub(crate) fn apply(self, usual: Coefficients) -> Coefficients {
        let dynamic_friction = self.dynamic_friction.map_or(usual.dynamic_friction, Real::from_fx);
        Coefficients {
            restitution: self.restitution.map_or(usual.restitution, Real::from_fx),
            static_friction: self
                .static_friction
                .map_or(usual.static_friction, Real::from_fx)
                .max(dynamic_friction),
            dynamic_friction,
            rolling_resistance: self
                .rolling_resistance
                .map_or(usual.rolling_resistance, Real::from_fx),
            spinning_resistance: self
                .spinning_resistance
                .map_or(usual.spinning_resistance, Real::from_fx),
        }
    }
}

/// Two materials, the lesser first.
pub(crate) type MaterialPair = [Option<MaterialId>; 2];

/// All rules of a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MaterialRules(pub BTreeMap<MaterialPair, ContactRule>);

/// One rule, as files and diffs list it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MaterialRule {
    materials: MaterialPair,
    rule: ContactRule,
}

impl MaterialRules {
    pub fn to_list(&self) -> Vec<MaterialRule> {
        self.0.iter().map(|(&materials, &rule)| MaterialRule { materials, rule }).collect()
    }
}

impl Record<'_> for MaterialRules {
    fn version(&self) -> u32 {
        self.to_list().version()
    }

    fn write<E: Encoding>(&self, version: u32, out: &mut Vec<u8>) {
        self.to_list().write::<E>(version, out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let list = Vec::<MaterialRule>::read(input)?;
        if !list.is_sorted_by(|a, b| a.materials < b.materials) {
            return Err(DecodeError::invalid("a contact rule is invalid"));
        }
        Ok(Self(list.into_iter().map(|entry| (entry.materials, entry.rule)).collect()))
    }
}

compared_records! {
    MaterialRule { materials, rule }
    ContactRule {
        static_friction, dynamic_friction, restitution,
        rolling_resistance since 2 = None, spinning_resistance since 2 = None,
    }
}

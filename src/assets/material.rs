//! Surface materials, and how two of them meet.

use serde::{Deserialize, Serialize};

use crate::codec::{enum_records, records};
use crate::fx;
use crate::math::precise::Real;
use crate::math::{Fx, Range, RangeError};

const RESTITUTION: Range = Range::new("restitution", Fx::ZERO, Fx::ONE);
const STATIC_FRICTION: Range = Range::new("static friction", Fx::ZERO, fx!(16));
const DYNAMIC_FRICTION: Range = Range { quantity: "dynamic friction", ..STATIC_FRICTION };
const ROLLING_RESISTANCE: Range = Range::new("rolling resistance", Fx::ZERO, Fx::ONE);
const SPINNING_RESISTANCE: Range = Range { quantity: "spinning resistance", ..ROLLING_RESISTANCE };

/// How the coefficients of two materials make that of their contact.
///
/// Where the two materials disagree, the greater in this order decides: `Max`, then `Min`, then
/// `Average`, then `Multiply`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[non_exhaustive]
pub enum Combine {
    /// `a × b`.
    Multiply,
    /// `(a + b) / 2`.
    #[default]
    Average,
    /// The lesser.
    Min,
    /// The greater.
    Max,
}

impl Combine {
    #[inline]
    fn apply(self, a: Fx, b: Fx) -> Real {
        let (a, b) = (Real::from_fx(a), Real::from_fx(b));
        match self {
            Self::Multiply => a * b,
            Self::Average => (a + b).half(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }
}

/// How a surface grips and bounces.
///
/// ```
/// use lockframe::prelude::*;
/// let ice = PhysicsMaterial::new().friction(fx!(0.05)).friction_combine(Combine::Min);
/// assert_eq!(ice.static_friction, fx!(0.05));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct PhysicsMaterial {
    /// The share of its approach speed with which a body rebounds.
    pub restitution: Fx,
    /// Of a contact that does not slip.
    pub static_friction: Fx,
    /// Of one that slips.
    pub dynamic_friction: Fx,
    /// How restitution combines with another material's.
    pub restitution_combine: Combine,
    /// How both frictions do.
    pub friction_combine: Combine,
    /// The torque against rolling, over the contact's load times the body's radius.
    #[serde(default)]
    pub rolling_resistance: Fx,
    /// The same against a spin about the contact's normal.
    #[serde(default)]
    pub spinning_resistance: Fx,
}

enum_records! {
    Combine { 0 => Multiply, 1 => Average, 2 => Min, 3 => Max }
}

records! {
    PhysicsMaterial {
        restitution, static_friction, dynamic_friction, restitution_combine, friction_combine,
        rolling_resistance since 2 = Fx::ZERO, spinning_resistance since 2 = Fx::ZERO,
    }
}

/// The coefficients of a contact.
#[derive(Clone, Copy)]
pub(crate) struct Coefficients {
    pub restitution: Real,
    pub static_friction: Real,
    pub dynamic_friction: Real,
    pub rolling_resistance: Real,
    pub spinning_resistance: Real,
}

impl PhysicsMaterial {
    /// The built-in default: friction 0.5 and restitution 0, both combined by average.
    pub const fn new() -> Self {
        Self {
            restitution: Fx::ZERO,
            static_friction: fx!(0.5),
            dynamic_friction: fx!(0.5),
            restitution_combine: Combine::Average,
            friction_combine: Combine::Average,
            rolling_resistance: Fx::ZERO,
            spinning_resistance: Fx::ZERO,
        }
    }

    /// Sets the share of its approach speed with which a body rebounds, from 0 to 1.
    pub const fn restitution(self, restitution: Fx) -> Self {
        Self { restitution, ..self }
    }

    /// Sets both friction coefficients.
    pub const fn friction(self, friction: Fx) -> Self {
        self.static_friction(friction).dynamic_friction(friction)
    }

    /// Sets the friction of a contact that does not slip, from 0 to 16. A contact never holds with
    /// less than it slides with, since it would then chatter between the two.
    pub const fn static_friction(self, static_friction: Fx) -> Self {
        Self { static_friction, ..self }
    }

    /// Sets the friction of a contact that slips, from 0 to 16.
    pub const fn dynamic_friction(self, dynamic_friction: Fx) -> Self {
        Self { dynamic_friction, ..self }
    }

    /// Sets the coefficient of rolling resistance, from 0 to 1: the slope on which a ball just stays.
    /// It is about 0.01 for a pool ball on cloth, and 0.1 for a ball on grass. Of two materials, the
    /// greater counts.
    pub const fn rolling_resistance(self, rolling_resistance: Fx) -> Self {
        Self { rolling_resistance, ..self }
    }

    /// Sets the same against a spin about the contact's normal, which stops a top.
    pub const fn spinning_resistance(self, spinning_resistance: Fx) -> Self {
        Self { spinning_resistance, ..self }
    }

    /// Sets how restitution combines with another material's.
    pub const fn restitution_combine(self, restitution_combine: Combine) -> Self {
        Self { restitution_combine, ..self }
    }

    /// Sets how both frictions combine with another material's.
    pub const fn friction_combine(self, friction_combine: Combine) -> Self {
        Self { friction_combine, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), RangeError> {
        RESTITUTION.check(self.restitution)?;
        STATIC_FRICTION.check(self.static_friction)?;
        DYNAMIC_FRICTION.check(self.dynamic_friction)?;
        ROLLING_RESISTANCE.check(self.rolling_resistance)?;
        SPINNING_RESISTANCE.check(self.spinning_resistance)
    }

    #[inline]
    pub(crate) fn against(&self, other: &Self) -> Coefficients {
        let restitution = self.restitution_combine.max(other.restitution_combine);
        let friction = self.friction_combine.max(other.friction_combine);
        let dynamic_friction = friction.apply(self.dynamic_friction, other.dynamic_friction);
        Coefficients {
            restitution: restitution.apply(self.restitution, other.restitution),
            static_friction: friction
                .apply(self.static_friction, other.static_friction)
                .max(dynamic_friction),
            dynamic_friction,
            rolling_resistance: Combine::Max
                .apply(self.rolling_resistance, other.rolling_resistance),
            spinning_resistance: Combine::Max
                .apply(self.spinning_resistance, other.spinning_resistance),
        }
    }
}

impl Default for PhysicsMaterial {
    fn default() -> Self {
        Self::new()
    }
}

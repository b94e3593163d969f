//! Surface materials, and how two of them meet.

use serde::{Deserialize, Serialize};

use crate::codec::{enum_records, records};
use crate::fx;
use crate::math::precise::Real;
use crate::math::{Fx, Range, RangeError};

const RESTITUTION: Range = Range::new("restitution", Fx::ZERO, Fx::ONE);
const STATIC_FRICTION: Range = Range::new("static friction", Fx::ZERO, fx!(16));
const DYNAMIC_FRICTION: Range = Range { quantity: "dynamic friction", ..STATIC_FRICTION };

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
}

enum_records! {
    Combine { 0 => Multiply, 1 => Average, 2 => Min, 3 => Max }
}

records! {
    PhysicsMaterial {
        restitution, static_friction, dynamic_friction, restitution_combine, friction_combine,
    }
}

/// The coefficients of a contact.
#[derive(Clone, Copy)]
pub(crate) struct Coefficients {
    pub restitution: Real,
    pub static_friction: Real,
    pub dynamic_friction: Real,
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
        DYNAMIC_FRICTION.check(self.dynamic_friction)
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
        }
    }
}

impl Default for PhysicsMaterial {
    fn default() -> Self {
        Self::new()
    }
}

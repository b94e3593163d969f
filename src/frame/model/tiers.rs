//! Levels of detail, which bound the cost of a crowd in the spatial map.

use serde::{Deserialize, Serialize};

use super::settings::TimeScale;
use crate::codec::{compare_whole, compared_records, enum_records};
use crate::math::Fx;

/// One of a map's tiers, nearest first. One beyond the map's last stands for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum TierId {
    First,
    Second,
    Third,
    Fourth,
}

impl TierId {
    /// All four, in order.
    pub const ALL: [Self; 4] = [Self::First, Self::Second, Self::Third, Self::Fourth];
}

/// What a body of some tier may cost in each pass. `None`, the default, is no limit.
///
/// Nearer tiers are served first, and within a tier the older bodies. Surfaces never count, and are
/// never dropped. All that is dropped is counted in the [`Diagnostics`](crate::frame::Diagnostics).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct TierLimits {
    /// The body enters a cell only if that holds fewer moving bodies. It meets the cell's static
    /// bodies either way.
    pub moving_per_cell: Option<u32>,
    /// It meets so many of each cell's static bodies, the oldest.
    pub static_per_cell: Option<u32>,
    /// If it spans more cells, it takes a sample of so many, drawn from the map's seed.
    pub cells_per_body: Option<u32>,
    /// It is tested against so many bodies, static ones first.
    pub pairs_per_body: Option<u32>,
    /// It has contacts with so many bodies, those that are not dynamic first.
    pub contacts_per_body: Option<u32>,
}

macro_rules! setters {
    ($($limit:ident),*) => {
        impl TierLimits {
            /// No limit on anything.
            pub const NONE: Self = Self { $($limit: None),* };

            $(
                #[doc = concat!("Sets [`", stringify!($limit), "`](field@Self::", stringify!($limit), ").")]
                pub const fn $limit(self, most: u32) -> Self {
                    Self { $limit: Some(most), ..self }
                }
            )*
        }
    };
}

setters!(moving_per_cell, static_per_cell, cells_per_body, pairs_per_body, contacts_per_body);

/// A level of detail.
///
/// ```
/// use lockframe::frame::{TierLimits, SpatialMap, Tier};
/// use lockframe::prelude::*;
///
/// let lean = TierLimits::NONE.moving_per_cell(8).pairs_per_body(12);
/// let far = Tier::new(Fx::MAX, lean).with_limits_at(TimeScale::Quadruple, lean.pairs_per_body(4));
/// let map = SpatialMap::default().with_tiers([Tier::new(fx!(5), TierLimits::NONE), far])?;
/// # Ok::<(), lockframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[must_use]
pub struct Tier {
    pub(in crate::frame) distance: Fx,
    /// At 1, 2 and 4 passes a tick.
    pub(in crate::frame) limits: [TierLimits; 3],
}

impl Tier {
    /// The tier of bodies up to a distance from the nearest focus point, with the same limits at
    /// every time scale. A map's last tier also takes all that lies beyond it.
    pub const fn new(distance: Fx, limits: TierLimits) -> Self {
        Self { distance, limits: [limits; 3] }
    }

    /// Sets the limits at one time scale. A pause has none to set.
    pub fn with_limits_at(mut self, time_scale: TimeScale, limits: TierLimits) -> Self {
        if let Some(index) = time_scale.passes().checked_ilog2() {
            self.limits[index as usize] = limits;
        }
        self
    }

    /// How far it reaches from a focus point, in metres.
    pub fn distance(&self) -> Fx {
        self.distance
    }

    /// The limits at one time scale.
    pub fn limits_at(&self, time_scale: TimeScale) -> TierLimits {
        time_scale
            .passes()
            .checked_ilog2()
            .map_or(TierLimits::NONE, |index| self.limits[index as usize])
    }
}

enum_records! {
    TierId { 0 => First, 1 => Second, 2 => Third, 3 => Fourth }
}

compared_records! {
    Tier { distance, limits }
    TierLimits {
        moving_per_cell, static_per_cell, cells_per_body, pairs_per_body, contacts_per_body
    }
}

compare_whole!(TierId);

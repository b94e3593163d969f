//! The immutable asset database: materials and colliders, by name.
//!
//! ```
//! use lockframe::prelude::*;
//!
//! let mut assets = AssetDb::builder();
//! let rubber = assets.material("rubber", PhysicsMaterial::new().restitution(fx!(0.8)))?;
//! let ball = assets.collider("ball", Shape::sphere(fx!(0.5)))?;
//! let assets = assets.build();
//!
//! assert_eq!(assets.material_id("rubber")?, rubber);
//! assert_eq!(ColliderId::from_name("ball"), ball);
//! # Ok::<(), lockframe::Error>(())
//! ```

mod catalog;
mod database;
mod error;
mod file;
mod manifest;
mod material;
mod shape_records;

pub(crate) use catalog::AssetIndex;
pub use database::{AssetDb, AssetDbBuilder};
pub use error::{AssetError, AssetKind};
pub(crate) use manifest::Manifest;
pub use manifest::{AssetChange, Change};
pub(crate) use material::Coefficients;
pub use material::{Combine, PhysicsMaterial};

pub use crate::codec::asset_id::{ColliderId, MaterialId};

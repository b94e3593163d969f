//! Shapes, their mass properties, contacts between them, and search trees. Nothing here knows
//! of bodies.

mod collider;
pub(crate) mod contact;
mod hull;
mod mass;
mod mesh;
mod polytope;
mod segment;
mod shape;
mod tree;

pub(crate) use collider::Collider;
pub(crate) use mass::MassProperties;
pub use shape::{Shape, ShapeError};
pub(crate) use tree::Tree;

//! Shapes, their mass properties, contacts between them, and search trees. Nothing here knows
//! of bodies.

mod baked;
mod child;
mod collider;
mod compound;
pub(crate) mod contact;
mod cylinder;
mod deform;
mod hull;
mod mass;
mod mesh;
mod polytope;
mod segment;
mod shape;
mod tree;
mod wire;

pub use baked::BakedShape;
pub use child::{Child, ChildKey};
pub(crate) use collider::{Collider, MassOverride};
pub use deform::Deformed;
pub(crate) use mass::{MassProperties, SpinFrame};
pub use shape::{Shape, ShapeError};
pub(crate) use tree::Tree;

//! The engine's private format: [`Fx`](super::Fx) with 16 guard bits.
//!
//! State and all scalar work use it. Sums of products are taken in 128 bits and rounded once.
//! Callers keep operands inside the supported range, where nothing overflows; debug builds
//! assert that. Division, and conversion from the API, saturate.

mod bounds;
mod divisor;
#[cfg(any(target_family = "wasm", test))]
mod halves;
mod inverse_root;
mod matrix;
mod products;
mod ray;
mod real;
mod rotation;
mod vector;

pub(crate) use bounds::Bounds;
pub(crate) use divisor::Divisor;
pub(crate) use matrix::{Matrix, Transform};
pub(crate) use ray::{Distance, Ray, Span};
pub(crate) use real::{Real, Wide, real};
pub(crate) use rotation::Rotation;
pub(crate) use vector::Vector;

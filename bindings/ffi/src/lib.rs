//! The API of lockframe's packages for C, C# and JavaScript.
//!
//! `api` is safe Rust, and is the one description that the packages are generated from. A Rust program that plays in
//! a match with them calls it directly. `abi` carries its values across the C boundary, and has all the `unsafe`.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod abi;
mod api;
mod error;
mod game;

pub use api::*;
pub use error::{Error, Result};
pub use game::Rules;
pub use lockframe;
pub use lockframe::math::Fx;

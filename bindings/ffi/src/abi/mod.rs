//! The C boundary. The generated `exports` check each argument with these helpers, and then call the safe API.
//!
//! A caller can break only one rule unseen: a pointer that is not null must lead to as many values as it is said to.

mod arguments;
mod handles;
mod outcome;
mod results;
mod rules;
#[cfg(target_family = "wasm")]
mod wasm;

#[allow(clippy::all, clippy::undocumented_unsafe_blocks, reason = "generated")]
mod exports {
    use super::arguments::{Unchecked, optional_slice, slice, text};
    use super::handles::{Handle, Object};
    use super::outcome::{guard, guard_value};
    use super::results::{ListOut, Out};
    use super::rules::Callbacks;
    use crate::*;

    include!(concat!(env!("OUT_DIR"), "/exports.rs"));
}

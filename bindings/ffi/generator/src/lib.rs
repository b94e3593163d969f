//! Reads the API from its Rust source, and writes it in each language.
//!
//! Diplomat and cbindgen give the host raw pointers, so a stale one or a second free would crash it. And what is
//! generated with cbindgen, csbindgen and wasm-bindgen still leaves each method to be wrapped three times by hand.

/// Appends a formatted line to a `String`.
macro_rules! emit {
    ($text:expr) => { $text.push('\n') };
    ($text:expr, $($format:tt)*) => {{
        $text.push_str(&format!($($format)*));
        $text.push('\n');
    }};
}

pub mod c;
pub mod csharp;
mod layout;
mod model;
mod parse;
pub mod rust;
pub mod typescript;

pub use model::Api;
pub use parse::read;

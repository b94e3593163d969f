//! The description. Each `pub` item here is in every language, in this order, with its doc comment.
//!
//! | In Rust | In the other languages |
//! |---|---|
//! | A struct of one unnamed number | A number with a type of its own |
//! | A struct of `pub` fields, or an enum without fields | The same, passed by value. `default` is exported |
//! | A struct of private fields | An object behind a handle. `new` is its constructor |
//! | A free function | A function of `Fx` |
//!
//! A method takes those, `bool`, integers, floats, slices, `&str` and `&mut dyn Rules`. An object or a slice may be an
//! `Option`. It returns one of them, an `Option` or a `Vec` of values, or a `String`, perhaps in a `Result`. One that
//! returns a `Vec` or a `String` is called again if the buffer was too short, so it must give the same twice.

mod status;

mod ids;

mod fx;

mod vectors;

mod assets;

mod frame;

mod snapshots;

mod bodies;

mod joints;

mod queries;

mod events;

mod characters;

mod vehicles;

mod drawing;

mod turn;

mod timeline;

mod replay;

pub use self::{
    assets::*, bodies::*, characters::*, drawing::*, events::*, frame::*, fx::*, ids::*, joints::*,
    queries::*, replay::*, status::*, timeline::*, turn::*, vectors::*, vehicles::*,
};

/// A quantity for which 0 stands for none.
fn nonzero(value: crate::Fx) -> Option<crate::Fx> {
    (value != 0).then_some(value)
}

/// A count for the other languages, whose sizes differ.
fn count(length: usize) -> u32 {
    length.try_into().unwrap_or(u32::MAX)
}

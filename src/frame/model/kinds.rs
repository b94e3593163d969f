//! The kinds of body and of solver.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::codec::{compare_whole, enum_records};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BodyKind {
    /// Nothing but a parent, though it can be put elsewhere.
    Static,
    /// Its own velocity, which only the game changes: its mass is infinite. It pushes dynamic
    /// bodies, and passes through all others.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    Dynamic,
}

impl fmt::Display for BodyKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Static => "static",
            Self::Kinematic => "kinematic",
            Self::Dynamic => "dynamic",
        })
    }
}

/// How a joint or a contact is solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SolverKind {
    /// One after another, again and again, which is fast. An island that needs more gets more sub-steps
    /// or the direct solver by itself.
    #[default]
    Iterative,
    /// Always all at once, by a factorisation. It carries loads of 10,000 to 1 and more, and costs more.
    Direct,
}

impl SolverKind {
    /// The most joints and contacts that are solved directly as one. A larger group, or one that is
    /// as tangled as a heap of some 60 boxes, is solved iteratively and counted in
    /// [`Diagnostics::direct_fallbacks`](crate::frame::Diagnostics::direct_fallbacks).
    pub const MAX_DIRECT_CONSTRAINTS: usize = 1024;
}

enum_records! {
    BodyKind { 0 => Static, 1 => Kinematic, 2 => Dynamic }
    SolverKind { 0 => Iterative, 1 => Direct }
}

compare_whole!(BodyKind, SolverKind);

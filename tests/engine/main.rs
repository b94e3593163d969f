//! The library through its public API, one behaviour to a file. Physics is checked against
//! formulas and `f64` references.

mod flight;
mod friction;
mod meshes;
mod resting;
mod restitution;
mod seams;
mod sleep;
mod support;

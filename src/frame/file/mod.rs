//! State that leaves a frame, or comes from outside: a blueprint's records, and the checks on loading.

mod admit;
mod blueprint;
mod revision;
mod validate;

pub(crate) use self::blueprint::{BodyRecord, JointRecord};

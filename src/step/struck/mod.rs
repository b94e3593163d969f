//! Bodies that are struck within the tick. The narrow phase has taken each body along its present
//! velocity, so one that an impact sends elsewhere has the wrong contacts, or none. This stage foresees the
//! impacts in the order of their times, and collides each struck body again along its new way.
//!
//! The forecast only chooses contacts, and moves nothing. It passes an impact on only through a manifold,
//! which stays in the list, so it links no bodies that the islands do not.

mod forecast;
mod path;
mod revisions;

pub use self::forecast::Forecast;

//! What the solver reads.

use crate::frame::{Effort, Frame, Manifold};
use crate::step::bodies::{BodyIndex, StepBodies};
use crate::step::clock::Clock;

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub frame: &'a Frame,
    pub bodies: &'a StepBodies,
    /// Those of all pairs of this pass.
    pub manifolds: &'a [Manifold],
    pub clock: &'a Clock,
}

impl Input<'_> {
    #[inline]
    pub fn effort_of(&self, body: BodyIndex) -> Effort {
        self.frame.caches.efforts.value(self.bodies.flags(body).id.slot())
    }
}

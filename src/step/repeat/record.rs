//! What is kept of a step, so that it can be repeated in part.

use alloc::vec::Vec;
use core::fmt;

use crate::frame::{BodyId, Frame, Slot};
use crate::step::trace::Trace;

/// A step that was taken, for [`Stepper::repeat`](crate::step::Stepper::repeat) to draw on.
///
/// It shares the frames before and after the step, so it takes about the memory of one kept frame.
/// Drop it once its tick is confirmed.
#[derive(Clone)]
pub struct StepRecord {
    /// The frame once the pass had begun.
    pub(super) start: Frame,
    pub(super) results: Option<Results>,
    /// `None` if the step was a whole one.
    pub(super) dirty: Option<Vec<Slot>>,
}

#[derive(Clone)]
pub(super) struct Results {
    pub end: Frame,
    pub trace: Trace,
}

impl StepRecord {
    /// The record of a step that nothing can be taken from.
    pub(crate) fn without_results(start: &Frame) -> Self {
        Self { start: start.clone(), results: None, dirty: None }
    }

    /// How many of the bodies that were awake the step has simulated, and not taken from an earlier run.
    pub fn stepped_count(&self) -> usize {
        match &self.dirty {
            Some(dirty) => dirty.iter().filter(|&&slot| self.was_awake(slot)).count(),
            None => self.start.awake_count(),
        }
    }

    /// Those bodies, in order of creation.
    pub fn stepped_bodies(&self) -> Vec<BodyId> {
        let state = &self.start.state;
        let slots = self.dirty.clone().unwrap_or_else(|| state.motions.slots().collect());
        let awake = slots.into_iter().filter(|&slot| self.was_awake(slot));
        let mut ids: Vec<_> =
            awake.filter_map(|slot| Some(state.identities.get(slot)?.id)).collect();
        ids.sort_unstable();
        ids
    }

    fn was_awake(&self, slot: Slot) -> bool {
        self.start.state.motions.contains(slot)
    }
}

impl fmt::Debug for StepRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StepRecord")
            .field("tick", &self.start.tick())
            .field("stepped", &self.stepped_count())
            .finish_non_exhaustive()
    }
}

//! The parts of a step, as a profiler sees them.

use core::fmt;

/// A part of the step. See [`Stepper::advance_in_stages`](super::Stepper::advance_in_stages).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Unpacks the awake bodies, and applies damping and forces.
    Gather,
    /// Finds the pairs of bodies whose boxes overlap.
    BroadPhase,
    /// Keeps or makes their contacts, and wakes what they touch.
    NarrowPhase,
    /// Orders contacts and joints, and loads them into the solver.
    Prepare,
    /// The sub-steps.
    Solve,
    /// Moves the bodies, and writes them and their contacts to the frame.
    Integrate,
    /// Sensors, sleep, and what has become of the joints.
    Finish,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gather => "gather",
            Self::BroadPhase => "broad phase",
            Self::NarrowPhase => "narrow phase",
            Self::Prepare => "prepare",
            Self::Solve => "solve",
            Self::Integrate => "integrate",
            Self::Finish => "finish",
        })
    }
}

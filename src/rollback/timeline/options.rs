//! The choices of one peer. No bit of the game depends on them.

/// How a [`Timeline`](super::Timeline) predicts, and how much it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct TimelineOptions {
    pub(super) max_prediction: u32,
    pub(super) max_lead: u32,
    pub(super) max_input_bytes: Option<usize>,
    pub(in crate::rollback) history: u32,
    pub(in crate::rollback) cue_tolerance: u32,
    pub(in crate::rollback) repeats_steps: bool,
}

impl Default for TimelineOptions {
    /// Predicts up to 8 ticks, keeps 120 confirmed ones, lets a cue move by 3, and repeats steps.
    fn default() -> Self {
        Self {
            max_prediction: 8,
            max_lead: 4096,
            max_input_bytes: None,
            history: 120,
            cue_tolerance: 3,
            repeats_steps: true,
        }
    }
}

impl TimelineOptions {
    /// Plain lockstep: no tick runs until all its inputs are in.
    pub fn lockstep() -> Self {
        Self::default().with_max_prediction(0)
    }

    /// Sets how far the present may run ahead of the confirmed tick: the deepest rollback.
    pub fn with_max_prediction(self, ticks: u32) -> Self {
        Self { max_prediction: ticks, ..self }
    }

    /// Sets how far ahead of the present a peer's inputs, checksums and seats may be. The default is 4,096.
    pub fn with_max_lead(self, ticks: u32) -> Self {
        Self { max_lead: ticks, ..self }
    }

    /// Refuses an input that takes more bytes than this in a replay, with its commands. With
    /// [`with_max_lead`](Self::with_max_lead), that bounds the memory that a peer can claim. By default
    /// there is no limit.
    pub fn with_max_input_bytes(self, bytes: usize) -> Self {
        Self { max_input_bytes: Some(bytes), ..self }
    }

    /// Sets how many ticks before the confirmed one are kept, for checksums and desync reports.
    pub fn with_history(self, ticks: u32) -> Self {
        Self { history: ticks, ..self }
    }

    /// Sets by how many ticks a correction may move a cue without making it a new one.
    pub fn with_cue_tolerance(self, ticks: u32) -> Self {
        Self { cue_tolerance: ticks, ..self }
    }

    /// Sets whether a rollback [repeats](crate::step::Stepper::repeat) only what the late inputs reach, or
    /// takes whole steps. The bits are the same, so peers need not agree on it.
    pub fn with_repeated_steps(self, repeats_steps: bool) -> Self {
        Self { repeats_steps, ..self }
    }
}

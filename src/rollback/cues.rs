//! Follows cues through rollbacks, so that none plays twice.

use alloc::vec::Vec;

use crate::frame::Tick;

/// Ties together the reports of one cue. Ids are local to a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CueId(u64);

impl CueId {
    /// The id as an integer.
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

/// What has become of a cue. Each is `New` once, and later `Confirmed` or `Cancelled` once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CueStatus {
    /// Play it now. It may rest on a prediction.
    New,
    /// It did not happen after all: stop it, if it still plays.
    Cancelled,
    /// It happened on every peer.
    Confirmed,
}

/// A report on a cue.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CueEvent<C> {
    /// The same in all reports on this cue.
    pub id: CueId,
    /// What has become of it.
    pub status: CueStatus,
    /// The tick that last emitted it.
    pub tick: Tick,
    /// The cue, as it was last emitted.
    pub cue: C,
}

/// A cue that was reported as new, and is not settled.
struct Open<C> {
    id: CueId,
    tick: Tick,
    cue: C,
    /// Its tick was rolled back, and no tick has emitted it since.
    is_in_doubt: bool,
}

pub(super) struct CueLedger<C> {
    /// By how many ticks a correction may move a cue.
    tolerance: u64,
    next_id: u64,
    /// The cues of earlier ticks are settled. GGRS may play such a tick again.
    confirmed: Tick,
    open: Vec<Open<C>>,
    pub reports: Vec<CueEvent<C>>,
}

impl<C: Clone + PartialEq> CueLedger<C> {
    pub fn new(tolerance: u32) -> Self {
        Self {
            tolerance: tolerance.into(),
            next_id: 0,
            confirmed: Tick(0),
            open: Vec::new(),
            reports: Vec::new(),
        }
    }

    pub fn rewind(&mut self, to: Tick) {
        self.open.iter_mut().for_each(|open| open.is_in_doubt |= open.tick >= to);
    }

    pub fn emit(&mut self, tick: Tick, cue: C) {
        if tick < self.confirmed {
            return;
        }
        let is_match = |open: &&mut Open<C>| {
            open.is_in_doubt && open.tick.0.abs_diff(tick.0) <= self.tolerance && open.cue == cue
        };
        if let Some(open) = self.open.iter_mut().filter(is_match).min_by_key(|open| open.tick) {
            *open = Open { id: open.id, tick, cue, is_in_doubt: false };
            return;
        }
        let id = CueId(self.next_id);
        self.next_id += 1;
        self.reports.push(CueEvent { id, status: CueStatus::New, tick, cue: cue.clone() });
        self.open.push(Open { id, tick, cue, is_in_doubt: false });
    }

    /// Settles cues, given that all ticks before `confirmed` are final. One in doubt is cancelled
    /// only when no later correction could bring it back, or it would then play a second time.
    pub fn confirm(&mut self, confirmed: Tick) {
        self.confirmed = self.confirmed.max(confirmed);
        let wait = |open: &Open<C>| if open.is_in_doubt { self.tolerance } else { 0 };
        let settled =
            self.open.extract_if(.., |open| open.tick.0.saturating_add(wait(open)) < confirmed.0);
        self.reports.extend(settled.map(|Open { id, tick, cue, is_in_doubt }| CueEvent {
            id,
            status: if is_in_doubt { CueStatus::Cancelled } else { CueStatus::Confirmed },
            tick,
            cue,
        }));
    }

    /// Cancels all that is not confirmed, and returns the last reports.
    pub fn finish(mut self) -> Vec<CueEvent<C>> {
        self.rewind(Tick(0));
        self.confirm(Tick(u64::MAX));
        self.reports
    }
}

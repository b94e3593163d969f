//! The recent states of a match, and the inputs that led from each to the next.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};

use super::cues::CueLedger;
use super::{
    CueEvent, DesyncNote, Game, GameState, PlayerId, PlayerInput, Recorder, RecorderOptions,
    ReplayError, TimelineError, TimelineOptions,
};
use crate::codec::Checksum;
use crate::frame::{BodyId, Frame, Tick};
use crate::snapshot::BodyNames;
use crate::step::{StepRecord, Stepper};

/// A report holds the states of this many ticks up to the desync, and of its own start.
const REPORTED_STATES: u64 = 64;

/// Two peers' checksums of one confirmed tick, which differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("desync at tick {tick}: the checksum is {local} here and {remote} there")]
#[non_exhaustive]
pub struct Desync {
    /// The tick of the state.
    pub tick: Tick,
    /// This peer's checksum.
    pub local: Checksum,
    /// The other's.
    pub remote: Checksum,
    /// The other, if that is known.
    pub player: Option<PlayerId>,
}

/// One tick's frame before and after a rollback: what a [`Smoother`](crate::kit::Smoother) takes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Correction {
    /// The tick that was rolled back to.
    pub from: Tick,
    /// The latest frame, as it had been predicted.
    pub predicted: Frame,
    /// The frame of the same tick now.
    pub corrected: Frame,
    /// The awake bodies that were stepped again in any of its ticks, in order of creation.
    pub stepped_bodies: Vec<BodyId>,
}

/// What a call to advance did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress<C> {
    /// Whether the game reached a new tick. If not, it waits for inputs.
    pub has_advanced: bool,
    /// The rollback, if there was one.
    pub correction: Option<Correction>,
    /// How many awake bodies the rollback has stepped again, summed over its ticks. With whole steps that
    /// is all of them, in each tick.
    pub bodies_stepped_again: usize,
    /// What became of cues, in order.
    pub cues: Vec<CueEvent<C>>,
    /// The first desync, if this call found any.
    pub desync: Option<Desync>,
}

/// A bounded run of states, of which the older are confirmed and the newer predicted.
pub struct History<G: Game> {
    /// Each past state, with the inputs that were applied to it.
    past: VecDeque<(GameState<G>, Vec<PlayerInput<G>>)>,
    present: GameState<G>,
    confirmed: Tick,
    kept: u64,
    stepper: Stepper,
    /// The last run of each tick that may yet be rolled back, unless rollbacks take whole steps.
    steps: Option<BTreeMap<Tick, StepRecord>>,
    cues: CueLedger<G::Cue>,
    /// Since the last progress report: the earliest tick rewound to, and the frame before that.
    rewound: Option<(Tick, Frame)>,
    /// Since the last progress report: the bodies of each step that was taken again.
    stepped_again: Vec<BodyId>,
    reported: Tick,
}

impl<G: Game> History<G> {
    pub(super) fn new(start: GameState<G>, options: &TimelineOptions) -> Self {
        Self {
            past: VecDeque::new(),
            confirmed: start.tick(),
            reported: start.tick(),
            present: start,
            kept: options.history.into(),
            stepper: Stepper::new(),
            steps: options.repeats_steps.then(BTreeMap::new),
            cues: CueLedger::new(options.cue_tolerance),
            rewound: None,
            stepped_again: Vec::new(),
        }
    }

    /// The latest state, which may rest on predictions. This is the one to draw.
    pub fn state(&self) -> &GameState<G> {
        &self.present
    }

    /// The state before the latest, to interpolate from. At the start it is the latest.
    pub fn previous_state(&self) -> &GameState<G> {
        self.past.back().map_or(&self.present, |(state, _)| state)
    }

    /// The latest state that rests on real inputs alone. This is the one for a desynced peer to
    /// [adopt](super::Timeline::adopt).
    pub fn confirmed_state(&self) -> &GameState<G> {
        self.state_at(self.confirmed).unwrap_or(&self.present)
    }

    /// The tick of [`confirmed_state`](Self::confirmed_state).
    pub fn confirmed_tick(&self) -> Tick {
        self.confirmed
    }

    /// The oldest tick that is still kept.
    pub fn oldest_tick(&self) -> Tick {
        Tick(self.present.tick().0 - self.past.len() as u64)
    }

    /// The state at a tick, if it is kept.
    pub fn state_at(&self, tick: Tick) -> Option<&GameState<G>> {
        if tick == self.present.tick() { Some(&self.present) } else { Some(&self.past_at(tick)?.0) }
    }

    /// The inputs that were applied at a tick, if it is kept. From the confirmed tick on, some may
    /// be predictions, so never send these to a peer.
    pub fn inputs_at(&self, tick: Tick) -> Option<&[PlayerInput<G>]> {
        Some(&self.past_at(tick)?.1)
    }

    fn past_at(&self, tick: Tick) -> Option<&(GameState<G>, Vec<PlayerInput<G>>)> {
        self.past.get(usize::try_from(tick.0.checked_sub(self.oldest_tick().0)?).ok()?)
    }

    /// The checksum of a confirmed tick, to send to peers.
    ///
    /// # Errors
    /// The tick is not confirmed or no longer kept, or the game's state cannot be encoded.
    pub fn checksum(&self, tick: Tick) -> Result<Checksum, TimelineError> {
        Ok(self.confirmed_at(tick)?.checksum()?)
    }

    /// Compares a peer's checksum of a confirmed tick with this one's.
    ///
    /// # Errors
    /// As for [`checksum`](Self::checksum).
    pub fn compare(&self, tick: Tick, remote: Checksum) -> Result<Option<Desync>, TimelineError> {
        let local = self.checksum(tick)?;
        Ok((local != remote).then_some(Desync { tick, local, remote, player: None }))
    }

    fn confirmed_at(&self, tick: Tick) -> Result<&GameState<G>, TimelineError> {
        if tick > self.confirmed {
            return Err(TimelineError::Unconfirmed { tick, confirmed: self.confirmed });
        }
        self.state_at(tick).ok_or(TimelineError::TooOld { tick, oldest: self.oldest_tick() })
    }

    /// Records the ticks that were confirmed since the last call. Call it after each advance.
    ///
    /// # Errors
    /// The recorder has fallen behind the history, or something cannot be encoded.
    pub fn record(&self, recorder: &mut Recorder<G>) -> Result<(), ReplayError> {
        (recorder.tick().0..self.confirmed.0)
            .try_for_each(|tick| self.record_tick(Tick(tick), recorder))
    }

    fn record_tick(&self, tick: Tick, recorder: &mut Recorder<G>) -> Result<(), ReplayError> {
        let gone = ReplayError::OutOfOrder { expected: tick.next(), found: self.oldest_tick() };
        let (inputs, next) = self.inputs_at(tick).zip(self.state_at(tick.next())).ok_or(gone)?;
        recorder.record(inputs, next)
    }

    /// All that a developer needs from this machine, as a [`Replay`](super::Replay) with a
    /// [`DesyncNote`]: the assets, every confirmed tick that is kept, and the very states of the
    /// ticks up to the desync. The diff of two peers' reports names the cause.
    ///
    /// # Errors
    /// Something cannot be encoded.
    pub fn desync_report(&self, desync: Desync) -> Result<Vec<u8>, ReplayError> {
        self.named_desync_report(desync, BodyNames::new())
    }

    /// As [`desync_report`](Self::desync_report), with names by which a diff calls the bodies.
    ///
    /// # Errors
    /// Something cannot be encoded.
    pub fn named_desync_report(
        &self,
        desync: Desync,
        names: BodyNames,
    ) -> Result<Vec<u8>, ReplayError> {
        let start = self.past.front().map_or(&self.present, |(state, _)| state);
        let options = RecorderOptions::default().with_assets(true).with_names(names);
        let mut recorder = Recorder::new(start, options)?;
        recorder.note(&DesyncNote::here(desync))?;
        let held = desync.tick.0.saturating_sub(REPORTED_STATES)..=desync.tick.0;
        for tick in start.tick().0..self.confirmed.0 {
            recorder.wants_key_frame = held.contains(&(tick + 1));
            self.record_tick(Tick(tick), &mut recorder)?;
        }
        Ok(recorder.finish())
    }

    pub(super) fn advance(&mut self, inputs: Vec<PlayerInput<G>>) {
        let (before, tick) = (self.present.clone(), self.present.tick());
        let Self { present, stepper, steps, .. } = self;
        let (cues, record) = present.advance_by(&inputs, |frame| match steps {
            Some(steps) => match steps.get(&tick) {
                Some(earlier) => stepper.repeat(frame, earlier),
                None => stepper.advance_recorded(frame),
            },
            None => {
                let record = StepRecord::without_results(frame);
                stepper.advance(frame);
                record
            }
        });
        if tick < self.reported {
            self.stepped_again.extend(record.stepped_bodies());
        }
        if let Some(steps) = &mut self.steps {
            steps.insert(tick, record);
        }
        cues.into_iter().for_each(|cue| self.cues.emit(tick, cue));
        self.past.push_back((before, inputs));
    }

    /// Drops the records of the steps that no rollback will go back to.
    pub(super) fn forget_steps_before(&mut self, tick: Tick) {
        if let Some(steps) = &mut self.steps {
            steps.retain(|&recorded, _| recorded >= tick);
        }
    }

    /// Goes back to a tick. Tells whether that is still kept.
    pub(super) fn rewind(&mut self, to: Tick) -> bool {
        if self.past_at(to).is_none() {
            return to == self.present.tick();
        }
        let (earliest, _) = self.rewound.get_or_insert_with(|| (to, self.present.frame.clone()));
        *earliest = to.min(*earliest);
        let index = (to.0 - self.oldest_tick().0) as usize;
        if let Some((state, _)) = self.past.drain(index..).next() {
            self.present = state;
        }
        self.cues.rewind(to);
        self.confirmed = self.confirmed.min(to);
        true
    }

    /// Starts anew from a final state, and plays some ticks from there. The cues from `unverified` on are
    /// in doubt.
    pub(super) fn restart(
        &mut self,
        state: GameState<G>,
        inputs: Vec<Vec<PlayerInput<G>>>,
        unverified: Tick,
    ) {
        let (tick, replaced) = (state.tick(), core::mem::replace(&mut self.present, state));
        let predicted = self.rewound.take().map_or(replaced.frame, |(_, frame)| frame);
        self.rewound = Some((tick, predicted));
        self.past.clear();
        self.cues.rewind(unverified);
        self.confirmed = self.confirmed.max(tick);
        inputs.into_iter().for_each(|inputs| self.advance(inputs));
    }

    /// Marks all states up to `confirmed` as final, and reports what happened since the last call.
    pub(super) fn settle(&mut self, confirmed: Tick) -> Progress<G::Cue> {
        let mut stepped_bodies = core::mem::take(&mut self.stepped_again);
        let bodies_stepped_again = stepped_bodies.len();
        stepped_bodies.sort_unstable();
        stepped_bodies.dedup();
        let correction = self.rewound.take().and_then(|(from, predicted)| {
            Some(Correction {
                from,
                corrected: self.state_at(predicted.tick())?.frame.clone(),
                predicted,
                stepped_bodies,
            })
        });
        self.confirmed = confirmed.min(self.present.tick()).max(self.confirmed);
        self.cues.confirm(self.confirmed);
        let has_advanced =
            core::mem::replace(&mut self.reported, self.present.tick()) < self.present.tick();
        Progress {
            has_advanced,
            correction,
            bodies_stepped_again,
            cues: core::mem::take(&mut self.cues.reports),
            desync: None,
        }
    }

    pub(super) fn finish(self) -> Vec<CueEvent<G::Cue>> {
        self.cues.finish()
    }

    /// Forgets what is too old. It comes first in an advance, so that all ticks which the last one
    /// confirmed could still be recorded and compared. The ticks from `needed` on stay in any case.
    pub(super) fn trim(&mut self, needed: Tick) {
        let excess = (self.confirmed - self.kept).min(needed).since(self.oldest_tick());
        self.past.drain(..excess as usize);
    }
}

impl<G: Game> fmt::Debug for History<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History")
            .field("tick", &self.present.tick())
            .field("confirmed", &self.confirmed)
            .finish_non_exhaustive()
    }
}

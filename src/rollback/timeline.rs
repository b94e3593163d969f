//! Prediction, rollback and confirmation, for inputs that arrive by any means and in any order.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

use super::{CueEvent, Desync, Game, GameState, History, PlayerId, PlayerInput, Progress};
use crate::codec::{Checksum, EncodeError};
use crate::frame::Tick;

/// Inputs and checksums may arrive this many ticks ahead of the present.
const MAX_LEAD: u64 = 4096;

/// How a [`Timeline`] predicts, and how much it keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct TimelineOptions {
    max_prediction: u32,
    pub(super) history: u32,
    pub(super) cue_tolerance: u32,
    pub(super) repeats_steps: bool,
}

impl Default for TimelineOptions {
    /// Predicts up to 8 ticks, keeps 120 confirmed ones, lets a cue move by 3, and repeats steps.
    fn default() -> Self {
        Self { max_prediction: 8, history: 120, cue_tolerance: 3, repeats_steps: true }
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

/// Why a timeline refused something. It is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimelineError {
    /// The match has fewer players.
    #[error("there is no {0} in this match")]
    UnknownPlayer(PlayerId),
    /// The tick has left the history.
    #[error("tick {tick} is older than the history, which starts at {oldest}")]
    TooOld {
        /// The tick that was given.
        tick: Tick,
        /// The oldest that is kept.
        oldest: Tick,
    },
    /// The tick is more than 4,096 ahead of the present.
    #[error("tick {tick} is more than {MAX_LEAD} ahead of the present, {present}")]
    TooNew {
        /// The tick that was given.
        tick: Tick,
        /// The latest state's.
        present: Tick,
    },
    /// The tick may still change, so it has no checksum to compare.
    #[error("tick {tick} is not confirmed yet: {confirmed} is the latest that is")]
    Unconfirmed {
        /// The tick that was given.
        tick: Tick,
        /// The latest confirmed one.
        confirmed: Tick,
    },
    /// A player sent two different inputs for one tick.
    #[error("{player} already gave another input for tick {tick}")]
    ConflictingInput {
        /// The sender.
        player: PlayerId,
        /// The input's tick.
        tick: Tick,
    },
    /// The game's state cannot be encoded.
    #[error(transparent)]
    Encode(#[from] EncodeError),
}

/// Runs a match from the inputs that it is given. It has no transport and no clock.
///
/// Each frame of the game, add the local input and whatever has arrived, and call
/// [`advance`](Self::advance). The input for tick `t` leads from the state at `t` to that at
/// `t + 1`. States and checksums are read through the [`History`] that a timeline dereferences to.
pub struct Timeline<G: Game> {
    history: History<G>,
    max_prediction: u64,
    /// Each player's real inputs, from the last confirmed one on.
    received: Vec<BTreeMap<Tick, PlayerInput<G>>>,
    /// The first tick for which an input has arrived since the last advance.
    first_news: Option<Tick>,
    remote_checksums: BTreeSet<(Tick, PlayerId, Checksum)>,
}

impl<G: Game> Timeline<G> {
    /// Starts from a state at any tick, which counts as confirmed.
    pub fn new(start: GameState<G>, players: u8, options: TimelineOptions) -> Self {
        Self {
            history: History::new(start, &options),
            max_prediction: options.max_prediction.into(),
            received: (0..players).map(|_| BTreeMap::new()).collect(),
            first_news: None,
            remote_checksums: BTreeSet::new(),
        }
    }

    /// The tick of the latest state, which is also that of the next input to be applied.
    pub fn tick(&self) -> Tick {
        self.state().tick()
    }

    /// Gives a player's real input for a tick. Any order will do, and repeats are harmless.
    ///
    /// # Errors
    /// The player is unknown, the tick is out of the timeline's reach, or the player has given
    /// another input for it.
    pub fn add_input(
        &mut self,
        player: PlayerId,
        tick: Tick,
        input: PlayerInput<G>,
    ) -> Result<(), TimelineError> {
        self.check(player, tick)?;
        let confirmed = self.inputs_at(tick).filter(|_| tick < self.confirmed_tick());
        match confirmed.map(|all| &all[player.index()]).or(self.received[player.index()].get(&tick))
        {
            Some(known) if *known != input => {
                return Err(TimelineError::ConflictingInput { player, tick });
            }
            Some(_) => {}
            None => {
                self.received[player.index()].insert(tick, input);
                self.first_news = Some(self.first_news.map_or(tick, |first| first.min(tick)));
            }
        }
        Ok(())
    }

    /// Gives a peer's checksum of a tick. It is compared once that tick is confirmed here too, and
    /// [`Progress::desync`] reports a difference.
    ///
    /// # Errors
    /// The player is unknown, or the tick is out of the timeline's reach.
    pub fn add_checksum(
        &mut self,
        player: PlayerId,
        tick: Tick,
        checksum: Checksum,
    ) -> Result<(), TimelineError> {
        self.check(player, tick)?;
        let of_player = |bits: u64| (tick, player, Checksum::from_bits(bits));
        if self.remote_checksums.range(of_player(0)..=of_player(u64::MAX)).next().is_none() {
            self.remote_checksums.insert((tick, player, checksum));
        }
        Ok(())
    }

    fn check(&self, player: PlayerId, tick: Tick) -> Result<(), TimelineError> {
        let (oldest, present) = (self.oldest_tick(), self.tick());
        if player.index() >= self.received.len() {
            Err(TimelineError::UnknownPlayer(player))
        } else if tick < oldest {
            Err(TimelineError::TooOld { tick, oldest })
        } else if tick.0.saturating_sub(present.0) > MAX_LEAD {
            Err(TimelineError::TooNew { tick, present })
        } else {
            Ok(())
        }
    }

    /// Corrects what was predicted wrongly, and then runs one more tick, unless that would go
    /// further past the confirmed tick than the options allow.
    ///
    /// # Errors
    /// A peer's checksum is due, and the game's state cannot be encoded.
    pub fn advance(&mut self) -> Result<Progress<G::Cue>, TimelineError> {
        self.update(true)
    }

    /// As [`advance`](Self::advance), without the further tick: for a pause, or the match's end.
    ///
    /// # Errors
    /// As for [`advance`](Self::advance).
    pub fn correct(&mut self) -> Result<Progress<G::Cue>, TimelineError> {
        self.update(false)
    }

    /// Ends the match, and cancels every cue that is not confirmed.
    pub fn finish(self) -> Vec<CueEvent<G::Cue>> {
        self.history.finish()
    }

    fn update(&mut self, may_advance: bool) -> Result<Progress<G::Cue>, TimelineError> {
        let earlier_desync = self.compare_checksums()?;
        self.history.trim();
        let present = self.tick();
        let mut suspects = (self.first_news.take().unwrap_or(present).0..present.0).map(Tick);
        if let Some(wrong) =
            suspects.find(|&tick| self.inputs_at(tick) != Some(&self.best_inputs(tick)))
        {
            self.history.rewind(wrong);
        }
        let is_complete =
            |tick: &u64| self.received.iter().all(|inputs| inputs.contains_key(&Tick(*tick)));
        let complete = (self.confirmed_tick().0..=present.0)
            .find(|tick| !is_complete(tick))
            .map_or(present.next(), Tick);
        let is_allowed = may_advance && present.next().0 - complete.0 <= self.max_prediction;
        while self.tick() < if is_allowed { present.next() } else { present } {
            self.history.advance(self.best_inputs(self.tick()));
        }

        let mut progress = self.history.settle(complete);
        let confirmed = self.confirmed_tick();
        self.history.forget_steps_before(confirmed);
        for inputs in &mut self.received {
            while inputs.keys().nth(1).is_some_and(|&second| second < confirmed) {
                inputs.pop_first();
            }
        }
        progress.desync = earlier_desync.or(self.compare_checksums()?);
        Ok(progress)
    }

    /// The real inputs of a tick, and for those that are missing, each player's last before it.
    fn best_inputs(&self, tick: Tick) -> Vec<PlayerInput<G>> {
        let best = |inputs: &BTreeMap<Tick, PlayerInput<G>>| match inputs.range(..=tick).next_back()
        {
            Some((&given, input)) if given == tick => input.clone(),
            Some((_, last)) => PlayerInput::new(last.input),
            None => PlayerInput::default(),
        };
        self.received.iter().map(best).collect()
    }

    fn compare_checksums(&mut self) -> Result<Option<Desync>, TimelineError> {
        let mut first = None;
        while let Some(&(tick, player, remote)) =
            self.remote_checksums.first().filter(|due| due.0 <= self.confirmed_tick())
        {
            first = first.or(self
                .compare(tick, remote)?
                .map(|desync| Desync { player: Some(player), ..desync }));
            self.remote_checksums.pop_first();
        }
        Ok(first)
    }
}

impl<G: Game> Deref for Timeline<G> {
    type Target = History<G>;

    fn deref(&self) -> &History<G> {
        &self.history
    }
}

impl<G: Game> fmt::Debug for Timeline<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline").field("history", &self.history).finish_non_exhaustive()
    }
}

//! Prediction, rollback and confirmation, for inputs that arrive by any means and in any order.

mod error;
mod joining;
mod options;
mod pace;
mod packet;
mod seat;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

pub use self::error::TimelineError;
pub use self::options::TimelineOptions;
pub use self::pace::PaceReport;
use self::pace::PeerClock;
use self::packet::Link;
use self::seat::Seat;
use super::{CueEvent, Desync, Game, GameState, History, PlayerId, PlayerInput, Progress};
use crate::codec::{Checksum, Document};
use crate::frame::Tick;

/// Runs a match from the inputs that it is given. It has no transport and no clock.
///
/// Each frame of the game, add the local input and whatever has arrived, and call
/// [`advance`](Self::advance). The input for tick `t` leads from the state at `t` to that at
/// `t + 1`. States and checksums are read through the [`History`] that a timeline dereferences to.
pub struct Timeline<G: Game> {
    history: History<G>,
    options: TimelineOptions,
    seats: Vec<Seat<G>>,
    /// The first tick for which an input, a join or a leave has arrived since the last advance.
    first_news: Option<Tick>,
    remote_checksums: BTreeSet<(Tick, PlayerId, Checksum)>,
    /// The tick of the last state that was taken from another peer. What was under way for earlier
    /// ticks still arrives, and is no error.
    taken_over: Option<Tick>,
    input_delay: u32,
    /// The commands of local inputs that have found no tick yet.
    waiting_commands: BTreeMap<PlayerId, Vec<G::Command>>,
    clocks: BTreeMap<PlayerId, PeerClock>,
    /// By the sender and the receiver of packets.
    links: BTreeMap<(PlayerId, PlayerId), Link>,
    sent_checksum: Option<(Tick, Checksum)>,
}

impl<G: Game> Timeline<G> {
    /// Starts from a state at any tick, which counts as confirmed. The match has a seat for each of
    /// `players`, and all are taken until a player [leaves](Self::leave).
    pub fn new(start: GameState<G>, players: u8, options: TimelineOptions) -> Self {
        Self {
            history: History::new(start, &options),
            options,
            seats: (0..players).map(|_| Seat::new()).collect(),
            first_news: None,
            remote_checksums: BTreeSet::new(),
            taken_over: None,
            input_delay: 0,
            waiting_commands: BTreeMap::new(),
            clocks: BTreeMap::new(),
            links: BTreeMap::new(),
            sent_checksum: None,
        }
    }

    /// The number of seats, taken or not.
    pub fn players(&self) -> u8 {
        self.seats.len() as u8
    }

    /// The tick of the latest state, which is also that of the next input to be applied.
    pub fn tick(&self) -> Tick {
        self.state().tick()
    }

    /// Gives a player's real input for a tick. Any order will do, and repeats are harmless. So is an input
    /// for a tick at which the seat is empty.
    ///
    /// # Errors
    /// The player is unknown, the tick is out of the timeline's reach, the input is too large or
    /// [absent](PlayerInput::absent), or the player has given another input for that tick.
    pub fn add_input(
        &mut self,
        player: PlayerId,
        tick: Tick,
        input: PlayerInput<G>,
    ) -> Result<(), TimelineError> {
        self.check(player, tick)?;
        self.check_input(player, &input)?;
        let known = if tick < self.confirmed_tick() {
            let applied = self.inputs_at(tick).map(|all| &all[player.index()]);
            Some(applied.filter(|applied| applied.is_present()).unwrap_or(&input))
        } else {
            self.seats[player.index()].inputs.get(&tick)
        };
        match known {
            Some(known) if *known != input => {
                return Err(TimelineError::ConflictingInput { player, tick });
            }
            Some(_) => {}
            None => {
                self.seats[player.index()].inputs.insert(tick, input);
                self.note_news(tick);
            }
        }
        Ok(())
    }

    /// Gives what a player at this peer does now, to take effect after the [input delay](Self::set_input_delay).
    /// Returns the ticks and inputs to send to the other peers.
    ///
    /// Mostly that is one. When the delay has grown, the input also fills the ticks in between. When it has
    /// shrunk, or the timeline waits, or the seat is empty, there is none. Commands are never lost or doubled:
    /// they go with the next input that finds a tick, and count towards its size.
    ///
    /// # Errors
    /// The player is unknown, the delay is longer than a peer may lead, or the input is too large or absent.
    pub fn add_local_input(
        &mut self,
        player: PlayerId,
        mut input: PlayerInput<G>,
    ) -> Result<Vec<(Tick, PlayerInput<G>)>, TimelineError> {
        let due = self.tick() + self.input_delay.into();
        self.check(player, due)?;
        input
            .commands
            .splice(..0, self.waiting_commands.get(&player).into_iter().flatten().cloned());
        self.check_input(player, &input)?;
        let mut added = Vec::new();
        for tick in (self.confirmed_tick().0..=due.0).map(Tick) {
            if self.seats[player.index()].is_missing(tick) {
                let rest = input.without_commands();
                self.add_input(player, tick, input.clone())?;
                added.push((tick, core::mem::replace(&mut input, rest)));
            }
        }
        self.waiting_commands.insert(player, input.commands);
        Ok(added)
    }

    /// The ticks by which [`add_local_input`](Self::add_local_input) delays an input. At first it is 0.
    pub fn input_delay(&self) -> u32 {
        self.input_delay
    }

    /// Sets that delay, at any time. Each tick of it spares the other peers a tick of rollback. They need
    /// not be told.
    pub fn set_input_delay(&mut self, ticks: u32) {
        self.input_delay = ticks;
    }

    /// Has a player take a seat from a tick on, for the first time or again.
    ///
    /// Every peer must make the same call before it has confirmed that tick. Joins and leaves may arrive in
    /// any order, and repeats are harmless. Of two for one tick, the last counts.
    ///
    /// # Errors
    /// The player is unknown, the tick is out of the timeline's reach, or it was confirmed with the seat empty.
    pub fn join(&mut self, player: PlayerId, tick: Tick) -> Result<(), TimelineError> {
        self.change_seat(player, tick, true)
    }

    /// Empties a seat from a tick on. It then needs no inputs and holds nobody up, and the game sees
    /// [`PlayerInput::absent`]. The rules of [`join`](Self::join) hold.
    ///
    /// # Errors
    /// The player is unknown, the tick is out of the timeline's reach, or it was confirmed with the seat taken.
    pub fn leave(&mut self, player: PlayerId, tick: Tick) -> Result<(), TimelineError> {
        self.change_seat(player, tick, false)
    }

    fn change_seat(
        &mut self,
        player: PlayerId,
        tick: Tick,
        is_taken: bool,
    ) -> Result<(), TimelineError> {
        self.check(player, tick)?;
        let confirmed = self.confirmed_tick();
        if tick >= confirmed {
            self.seats[player.index()].changes.insert(tick, is_taken);
            self.note_news(tick);
        } else if tick >= self.oldest_tick() && self.is_present(player, tick) != is_taken {
            return Err(TimelineError::TooLate { player, tick, confirmed });
        }
        Ok(())
    }

    /// Whether a player is in the match at a tick that is kept or yet to come, as far as this peer knows.
    pub fn is_present(&self, player: PlayerId, tick: Tick) -> bool {
        match self.inputs_at(tick).filter(|_| tick < self.confirmed_tick()) {
            Some(applied) => applied.get(player.index()).is_some_and(PlayerInput::is_present),
            None => self
                .seats
                .get(player.index())
                .is_some_and(|seat| seat.best_input(tick).is_present()),
        }
    }

    /// The first tick that lacks a player's input, unless none will. A player whose link has died leaves at
    /// that tick, once every peer has the inputs before it.
    pub fn first_missing_input(&self, player: PlayerId) -> Option<Tick> {
        let (seat, confirmed) = (self.seats.get(player.index())?, self.confirmed_tick());
        // A gap can only begin at once, after an input, or with a join.
        let after_inputs = seat.inputs.range(confirmed..).map(|(tick, _)| tick.next());
        let joins = seat.changes.range(confirmed..).map(|(&tick, _)| tick);
        let starts = [confirmed].into_iter().chain(after_inputs).chain(joins);
        starts.filter(|&tick| seat.is_missing(tick)).min()
    }

    /// How many ticks from the present on have all their inputs. A late joiner or a spectator catches up by
    /// advancing so many times at once. It is 0 if no seat will ever be taken.
    pub fn ready_ticks(&self) -> u64 {
        let players = (0..self.players()).map(PlayerId);
        let first_missing = players.filter_map(|player| self.first_missing_input(player)).min();
        first_missing.map_or(0, |tick| tick.since(self.tick()))
    }

    fn note_news(&mut self, tick: Tick) {
        self.first_news = Some(self.first_news.map_or(tick, |first| first.min(tick)));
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
        let is_new =
            self.remote_checksums.range(of_player(0)..=of_player(u64::MAX)).next().is_none();
        if is_new && tick >= self.oldest_tick() {
            self.remote_checksums.insert((tick, player, checksum));
        }
        Ok(())
    }

    fn check(&self, player: PlayerId, tick: Tick) -> Result<(), TimelineError> {
        let (oldest, present) = (self.oldest_tick(), self.tick());
        if player.index() >= self.seats.len() {
            Err(TimelineError::UnknownPlayer(player))
        } else if tick < oldest && self.taken_over != Some(oldest) {
            Err(TimelineError::TooOld { tick, oldest })
        } else if tick.since(present) > u64::from(self.options.max_lead) {
            Err(TimelineError::TooNew { tick, present })
        } else {
            Ok(())
        }
    }

    fn check_input(&self, player: PlayerId, input: &PlayerInput<G>) -> Result<(), TimelineError> {
        if !input.is_present() {
            return Err(TimelineError::AbsentInput(player));
        }
        let Some(most) = self.options.max_input_bytes else { return Ok(()) };
        let bytes = Document::new(&input.recorded())?.0.len();
        if bytes <= most { Ok(()) } else { Err(TimelineError::TooLarge { player, bytes }) }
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
        self.history.trim(self.first_unacknowledged_tick());
        let present = self.tick();
        self.rewind_mispredictions();
        let complete = self.complete_until(present.next());
        let is_allowed =
            may_advance && present.next().since(complete) <= u64::from(self.options.max_prediction);
        self.play_until(if is_allowed { present.next() } else { present });

        let mut progress = self.history.settle(complete);
        let confirmed = self.confirmed_tick();
        self.history.forget_steps_before(confirmed);
        self.seats.iter_mut().for_each(|seat| seat.forget_before(confirmed));
        progress.desync = earlier_desync.or(self.compare_checksums()?);
        Ok(progress)
    }

    /// Goes back to the first tick whose inputs have turned out otherwise, if there is one.
    fn rewind_mispredictions(&mut self) {
        let present = self.tick();
        let mut suspects = (self.first_news.take().unwrap_or(present).0..present.0).map(Tick);
        if let Some(wrong) =
            suspects.find(|&tick| self.inputs_at(tick) != Some(&self.best_inputs(tick)))
        {
            self.history.rewind(wrong);
        }
    }

    /// The first tick before `end` that lacks an input, or else `end`.
    fn complete_until(&self, end: Tick) -> Tick {
        let mut open = (self.confirmed_tick().0..end.0).map(Tick);
        open.find(|&tick| self.seats.iter().any(|seat| seat.is_missing(tick))).unwrap_or(end)
    }

    fn play_until(&mut self, end: Tick) {
        while self.tick() < end {
            self.history.advance(self.best_inputs(self.tick()));
        }
    }

    /// The real inputs of a tick, and for those that are missing, each player's last before it.
    fn best_inputs(&self, tick: Tick) -> Vec<PlayerInput<G>> {
        self.seats.iter().map(|seat| seat.best_input(tick)).collect()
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

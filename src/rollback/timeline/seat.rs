//! What is known of one player: when the seat is taken, and the inputs that have arrived.

use alloc::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::frame::Tick;
use crate::rollback::{Game, PlayerInput};

/// Each map reaches back to its last entry before the confirmed tick.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Seat<G: Game> {
    pub inputs: BTreeMap<Tick, PlayerInput<G>>,
    /// Whether the seat is taken from each of these ticks on. Before the first it is.
    pub changes: BTreeMap<Tick, bool>,
}

impl<G: Game> Seat<G> {
    pub fn new() -> Self {
        Self { inputs: BTreeMap::new(), changes: BTreeMap::new() }
    }

    /// The tick from which the seat has been taken, unless it is empty at `tick`.
    fn taken_since(&self, tick: Tick) -> Option<Tick> {
        match self.changes.range(..=tick).next_back() {
            Some((&since, &is_taken)) => is_taken.then_some(since),
            None => Some(Tick(0)),
        }
    }

    /// Whether a tick must wait for this player's input.
    pub fn is_missing(&self, tick: Tick) -> bool {
        self.taken_since(tick).is_some() && !self.inputs.contains_key(&tick)
    }

    /// The real input of a tick, or else the last one since the player has joined, without its commands.
    pub fn best_input(&self, tick: Tick) -> PlayerInput<G> {
        let Some(since) = self.taken_since(tick) else { return PlayerInput::absent() };
        match self.inputs.range(since..=tick).next_back() {
            Some((&given, input)) if given == tick => input.clone(),
            Some((_, last)) => last.without_commands(),
            None => PlayerInput::default(),
        }
    }

    pub fn forget_before(&mut self, confirmed: Tick) {
        keep_last_before(&mut self.inputs, confirmed);
        keep_last_before(&mut self.changes, confirmed);
    }
}

fn keep_last_before<T>(entries: &mut BTreeMap<Tick, T>, tick: Tick) {
    while entries.keys().nth(1).is_some_and(|&second| second < tick) {
        entries.pop_first();
    }
}

//! The [`Game`] whose code is in another language, and whose state is that code's bytes.

use std::collections::BTreeMap;

use lockframe::kit::vehicle::Vehicle;
use lockframe::kit::{Character, CharacterMover};
use lockframe::prelude::{BodyId, FxRng, Game, GameState};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use crate::{Cue, Error, Frame, Result, Status, Turn};

/// The most bytes of an input.
pub(crate) const MAX_INPUT_SIZE: usize = 32;

/// A game's code. It may read the frame and the turn, and nothing else that changes.
pub trait Rules {
    /// Runs before each step: the place to apply inputs.
    fn before_step(&mut self, frame: &mut Frame, turn: &mut Turn);

    /// Runs after each step: the place to read its events, and to move characters.
    fn after_step(&mut self, _frame: &mut Frame, _turn: &mut Turn) {}
}

// A `Game` is cloned and saved, so it cannot hold the rules.
scoped_tls_hkt::scoped_thread_local!(static mut RULES: for<'a> &'a mut (dyn Rules + 'a));

/// Runs something that may play ticks.
pub(crate) fn with_rules<T>(rules: &mut dyn Rules, play: impl FnOnce() -> T) -> T {
    RULES.set(rules, play)
}

/// All that rolls back beside the physics. Its fields are those of stored files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct HostGame {
    /// Empty until a match begins.
    pub name: String,
    pub input_size: u8,
    pub data: Vec<u8>,
    pub random: Option<FxRng>,
    pub characters: BTreeMap<BodyId, MovedCharacter>,
    pub vehicles: BTreeMap<BodyId, Vehicle>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MovedCharacter {
    pub mover: CharacterMover,
    pub state: Character,
}

impl HostGame {
    pub fn is_empty(&self) -> bool {
        let Self { name, input_size, data, random, characters, vehicles } = self;
        name.is_empty()
            && *input_size == 0
            && data.is_empty()
            && random.is_none()
            && characters.is_empty()
            && vehicles.is_empty()
    }

    /// Refuses a file of another game.
    pub fn check_name(&self, expected: &str) -> Result<()> {
        if self.name == expected {
            return Ok(());
        }
        let message = format!("this is of the game {:?}, and not of {expected:?}", self.name);
        Err(Error::new(Status::InvalidData, message))
    }

    fn run(
        &mut self,
        turn: &mut lockframe::rollback::Turn<'_, Self>,
        rule: fn(&mut dyn Rules, &mut Frame, &mut Turn),
    ) {
        let mut host_turn = Turn::of(turn, self.input_size);
        let (name, input_size) = (self.name.clone(), self.input_size);
        let mut frame = Frame::of(GameState::new(turn.frame.clone(), std::mem::take(self)));
        RULES.with(|rules| rule(rules, &mut frame, &mut host_turn));
        // A rule may begin a new round from any frame, and the match is still this one.
        (*turn.frame, *self) = (frame.state.frame, Self { name, input_size, ..frame.state.game });
        host_turn.cues.into_iter().for_each(|cue| turn.emit(MatchedCue(cue)));
    }
}

impl Game for HostGame {
    const NAME: &str = "lockframe_ffi";
    const VERSION: u32 = 1;
    type Input = Input;
    type Command = ByteBuf;
    type Cue = MatchedCue;

    fn before_step(&mut self, turn: &mut lockframe::rollback::Turn<'_, Self>) {
        self.run(turn, |rules, frame, turn| rules.before_step(frame, turn));
    }

    fn after_step(&mut self, turn: &mut lockframe::rollback::Turn<'_, Self>) {
        self.run(turn, |rules, frame, turn| rules.after_step(frame, turn));
    }
}

/// A cue that equals another wherever a correction has moved it.
#[derive(Clone)]
pub(crate) struct MatchedCue(pub Cue);

impl PartialEq for MatchedCue {
    fn eq(&self, other: &Self) -> bool {
        (self.0.kind, self.0.tag) == (other.0.kind, other.0.tag)
    }
}

/// A player's bytes, padded with zeros. Those at the end are neither sent nor stored.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Input(pub [u8; MAX_INPUT_SIZE]);

impl Input {
    pub fn padded(bytes: &[u8]) -> Option<Self> {
        let mut input = Self::default();
        input.0.get_mut(..bytes.len())?.copy_from_slice(bytes);
        Some(input)
    }
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let length = self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        serializer.serialize_bytes(&self.0[..length])
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Self::padded(&ByteBuf::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("an input is too long"))
    }
}
